"""The solver process's side of learning a person's motion. It is a task of a `SolverHost`."""

import contextlib
import math
import os
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from scenewright.assets.files import write_atomically
from scenewright.characters import checkpoints
from scenewright.characters.people.database import Database, PlainMatcher
from scenewright.characters.people.lessons import Decompressing, Lesson, Projecting, Stepping, bone_places
from scenewright.characters.people.networks import LearnedMatcher, decode
from scenewright.characters.people.orders import WEIGHTS, decoded
from scenewright.physics.stepping import usable_cores

_SHARES = {"decompressor": (0.0, 0.12), "stepper": (0.12, 0.5), "projector": (0.5, 1.0)}  # of the time
_SAVE_SECONDS, _TELL_SECONDS = 20.0, 0.5
Told = Generator[tuple[float, str] | dict[str, Any], None, None]


def train(_: object, order: Path, folder: Path) -> Told:
    """Yields the share that is done with what is being done, and ends with the record."""
    with contextlib.suppress(AttributeError, OSError):  # Editing goes first. The process is closed afterwards.
        os.nice(10)
    torch.set_num_threads(min(usable_cores(), 4))
    torch.set_flush_denormal(True)  # Dead units' moments would else slow every step.
    asked, clips = decoded(order.read_bytes())
    database, spent = Database([each for each in clips if each.name not in asked.held_out]), [0.0]

    def learned(lesson: Lesson) -> Told:
        yield from _taught(
            lesson, math.ceil(lesson.steps * asked.effort), asked.seed, folder / f"{lesson.name}.npz", spent
        )

    torch.manual_seed(asked.seed)
    yield from learned(first := Decompressing(database))
    states = first.states_of(database)
    torch.manual_seed(asked.seed)
    yield from learned(second := Stepping(database, states))
    torch.manual_seed(asked.seed)
    yield from learned(third := Projecting(database, states, asked.seed))
    networks = {each.name: each.layers() for each in (first, second, third)}
    matcher = decode(LearnedMatcher(networks, database.scaling, {}).encode())  # as it will be used, in half floats

    def error(frames: Database) -> float:
        poses = matcher.pose(first.states_of(frames).numpy())
        return round(float(np.linalg.norm(bone_places(poses) - bone_places(frames.poses), axis=2).mean()), 2)

    others = [each for each in clips if each.name in asked.held_out]
    matcher.record = {
        "command": asked.command,
        "seed": asked.seed,
        "seconds": round(spent[0]),
        "clips": [each.name for each in clips if each.name not in asked.held_out],
        "held_out": list(asked.held_out),
        "frames": len(database.poses),
        "database_bytes": PlainMatcher(database).nbytes,
        "joint_error": error(database),
        "held_out_joint_error": error(Database(others, database.scaling)) if others else None,
    }
    write_atomically(folder / WEIGHTS, matcher.encode())
    yield matcher.record


def _taught(lesson: Lesson, steps: int, seed: int, checkpoint: Path, spent: list[float]) -> Told:
    optimiser = torch.optim.AdamW(lesson.parameters(), lesson.rate, weight_decay=1e-3, fused=True)
    done, seconds = checkpoints.restore(checkpoint, lesson, optimiser) or (0, 0.0)
    torch.manual_seed(seed + done)
    (start, end), began = _SHARES[lesson.name], time.monotonic() - seconds
    saved = told = time.monotonic()
    for step in range(done, steps):
        warmth = min((step + 1) / 100, 1)
        optimiser.param_groups[0]["lr"] = (
            lesson.rate * warmth * (0.01 + 0.99 * math.cos(step / steps * math.pi / 2) ** 2)
        )
        optimiser.zero_grad()
        (loss := lesson.loss()).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(lesson.parameters(), 1.0)
        optimiser.step()
        seconds = (now := time.monotonic()) - began
        if now > saved + _SAVE_SECONDS or step == steps - 1:
            checkpoints.save(checkpoint, lesson, optimiser, [step + 1, seconds])
            saved = now
        if now > told + _TELL_SECONDS:
            yield start + (end - start) * step / steps, f"Training the {lesson.name.title()}: loss {loss.item():.3f}"
            told = now
    spent[0] += seconds
