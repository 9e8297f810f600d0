"""The solver process's side of a training. It is a task of a `SolverHost`."""

import contextlib
import os
import time
from collections.abc import Generator
from pathlib import Path

import msgspec

from scenewright.assets.creatures.bodies import skeleton_of, without
from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.assets.files import write_atomically
from scenewright.characters.creatures import records, trials
from scenewright.characters.creatures.course import Lesson
from scenewright.characters.creatures.learner import Learner
from scenewright.characters.creatures.policy import Policy
from scenewright.characters.creatures.records import Order, Point
from scenewright.characters.creatures.shelf import Policies
from scenewright.core.errors import Unavailable
from scenewright.physics.host import SolverHost

_SAVE_SECONDS = 5.0
_GOOD_ENOUGH = 0.8  # A policy that reaches this share of its goals replaces even a better one.
_PREVIEW = Lesson("preview", distance=5, spread=0)
_CLIP = (3.2, 40)  # seconds, stills


def train(host: SolverHost, order: Order, folder: Path) -> Generator[Point | str | Policy, None, None]:
    """Yields a point for each update, and ends with the policy, whose record tells how it did."""
    with contextlib.suppress(AttributeError, OSError):  # Editing goes first. The process is closed afterwards.
        os.nice(10)
    yield "Starting"
    text, course = without(order.creature, ()), order.course
    skeleton, learner = skeleton_of(text), Learner(skeleton_of(text), course, host.solver, folder / records.CHECKPOINT)
    curve, saved = [each for each in records.curve(folder) if each.steps <= learner.steps], 0.0

    def policy() -> Policy:
        made = {"name": order.name, "command": order.command, "seed": course.seed, "steps": learner.steps}
        return learner.policy(made | {"seconds": round(learner.seconds), "device": learner.device})

    while learner.steps < course.steps:
        curve.append(learner.update())
        if time.monotonic() > saved + _SAVE_SECONDS or learner.steps >= course.steps:
            records.save_curve(folder, curve)
            learner.save()
            write_atomically(folder / records.POLICY, policy().encode())
            clip = trials.clip_of(trials.episodes_for(skeleton, policy(), _PREVIEW, 1, 0), policy(), 0, *_CLIP)
            write_atomically(folder / records.CLIP, msgspec.json.encode(clip))
            saved = time.monotonic()
        yield curve[-1]
    final, scores = policy(), {}
    for lesson in trials.usual_trials(skeleton)[: 2 if course.rough or not skeleton.legs else 1]:
        yield f"Trial: {lesson.name}"
        scores[lesson.name] = msgspec.structs.asdict(trials.trial(skeleton, final, lesson, order.trials))
    final.record["scores"] = scores
    write_atomically(folder / records.POLICY, final.encode())
    yield final


def adopt(host: SolverHost, creature: str, policy: Policy) -> bool:
    """Makes it the body's policy, unless it is poor and the one in use does better."""
    skeleton, policies = skeleton_of(without(creature, ())), Policies(host.library.folder)
    reached = next(iter(policy.record["scores"].values()))["reached"]
    if reached < _GOOD_ENOUGH and _reach_of(skeleton, policies) >= reached:
        return False
    policies.keep(skeleton, policy)
    return True


def _reach_of(skeleton: Skeleton, policies: Policies) -> float:
    with contextlib.suppress(Unavailable):  # A damaged file is worth nothing.
        if policy := policies.find(skeleton):
            return trials.trial(skeleton, policy, trials.usual_trials(skeleton)[0], 40).reached
    return 0.0
