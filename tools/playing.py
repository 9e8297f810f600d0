"""Runs physics into a draft. Each frame reaches the scene as reflected calls, and viewers see it as it goes."""

import contextlib
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.physics.bodies import MAX_BODIES
from scenewright.physics.script import Script
from scenewright.physics.simulator import MotionFrame, Solver
from scenewright.reflection.calls import invoke
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Snapshot
from scenewright.session.playback import Trajectory
from tools.context import Context
from tools.editing import path_of
from tools.registry import Outcome

SolverChoice = Annotated[Solver, Field(description="auto takes MuJoCo Warp on CUDA, and else MuJoCo's C engine.")]
LONGEST_FALL = 12.0  # seconds for which things are given to come to rest
_NEARBY = 5.0
_LONGEST_SHOW, _LONGEST_JOURNEY = 20.0, 60.0  # seconds of motion that viewers see at its own speed


class Played(NamedTuple):
    last: MotionFrame
    rough: list[str]  # the ids of what was near with no more than its box for a shape, or not even that

    def outcome(self, context: Context, says: str, subjects: Sequence[str] = (), **result: Any) -> Outcome:
        last, rough = self
        result |= {"seconds": last.time, "solver": last.solver, "at_rest": last.at_rest, "moved": list(last.ids)}
        if rough:
            labels = listed(context.draft.snapshot[each].label for each in rough[:4])
            says += f" This is approximate: the true shape of {labels} is not known."
        return Outcome(result | ({"approximate": rough} if rough else {}), tuple(subjects or last.ids), says)

    @property
    def ending(self) -> str:
        state = "All was at rest" if self.last.at_rest else "Some things were still moving"
        return f"{state} after {self.last.time:.1f} s."


def play(
    context: Context,
    seconds: float,
    *,
    solver: Solver = "auto",
    moving: Collection[str] | None = None,
    script: Script | None = None,
    until_rest: bool = False,
    gravity: float | None = None,
    timestep: float | None = None,
    paused: bool = False,
) -> Played:
    with freed(context, moving, script.ids if script else ()) as (moving, actors):
        context.show()
        frames = context.simulator.run(
            _within_reach(context.draft.snapshot, actors) if moving is None else context.draft.snapshot,
            seconds,
            solver=solver,
            moving=moving,
            until_rest=until_rest,
            script=script,
            gravity=gravity,
            timestep=timestep,
            cancel=context.cancel,
            on_progress=lambda text: context.progress(text, None),
        )
        last = _stream(context, frames, None if until_rest else seconds, paused)
    return Played(last, _rough(context, actors) if context.engine.level else [])


def perform(
    context: Context, moving: Collection[str], frames: Callable[[], Iterator[MotionFrame]], doing: str
) -> Played:
    """Plays the frames of a journey, whose length is not known. They are asked for once the `moving` are free."""
    with freed(context, moving, moving) as (_, actors):
        context.show()
        earlier = context.draft.trajectory
        last = _stream(context, frames(), None, False, doing, _LONGEST_JOURNEY)
        if earlier and (latest := context.draft.trajectory) and latest is not earlier:
            context.draft.trajectory = earlier.followed_by(latest)  # The legs of one request are filmed as one.
    return Played(last, _rough(context, actors) if context.engine.level else [])


def replay(context: Context, frames: Sequence[MotionFrame]) -> Played:
    """Plays frames that were recorded. No solver runs."""
    with freed(context, frames[-1].ids, frames[-1].ids) as (_, actors):
        context.show()
        last = _stream(context, iter(frames), frames[-1].time, paused=False)
    return Played(last, _rough(context, actors) if context.engine.level and actors else [])


@contextlib.contextmanager
def freed(
    context: Context, moving: Collection[str] | None, acted_on: Collection[str] = ()
) -> Iterator[tuple[Collection[str] | None, list[Actor]]]:
    """Gives what may move, and the actors that are Movable for the while.

    Without `moving`, all that is free moves or, in a user's level, only what is acted on and what we added.
    """
    engine = context.engine
    if moving is None and engine.level:
        made = {*engine.level.made(), *context.draft.issued}
        ours = (each.id for each in context.draft.snapshot if each.id in made and _is_loose(context, each))
        if not (moving := {*ours, *acted_on}):
            raise Refused("In your level only what you name is moved by physics, or else what was added here. Name it.")
    actors = [context.draft.snapshot[each] for each in ((moving or ()) if engine.level else acted_on)]
    if engine.level:
        context.survey(actors)
    fixed = {path_of(each): each.components[0].mobility for each in actors if each.components[0].mobility != "Movable"}
    engine.submit([invoke(path, "SetMobility", NewMobility="Movable") for path in fixed])
    yield moving, actors
    engine.submit([invoke(path, "SetMobility", NewMobility=mobility) for path, mobility in fixed.items()])


def write_frame(context: Context, frame: MotionFrame) -> None:
    if frame.ids or frame.joints:
        context.engine.write_poses(frame.ids, frame.locations, frame.quats, frame.joints)


def _is_loose(context: Context, actor: Actor) -> bool:
    return actor.components[0].mobility == "Movable" and context.geometry.role(actor) == "object" and not actor.parent


def _within_reach(snapshot: Snapshot, actors: Sequence[Actor]) -> Snapshot:
    """One push in a crowded scene is no reason to refuse: what is far from it stays fixed."""
    movable = [each for each in snapshot if each.mesh and each.mesh.mobility == "Movable"]
    if not actors or len(movable) <= MAX_BODIES:
        return snapshot
    places = np.array([each.transform.location for each in actors])
    movable.sort(key=lambda each: float(np.linalg.norm(places - each.transform.location, axis=1).min()))
    far = movable[max(MAX_BODIES // 2, len(actors)) :]
    return snapshot.changed(
        {each.id: replace(each, components=(replace(each.components[0], mobility="Static"),)) for each in far}
    )


def _stream(
    context: Context,
    frames: Iterator[MotionFrame],
    seconds: float | None,
    paused: bool,
    doing: str = "Running physics",
    longest_show: float = _LONGEST_SHOW,
) -> MotionFrame:
    playback, trajectory = context.draft.playback, Trajectory(context.draft.snapshot)
    last, started, told = None, 0.0, -1.0
    playback.begin(trajectory, paused)
    try:
        with contextlib.closing(frame for frame in frames) as each_frame:
            for frame in each_frame:
                if playback.wait_for_turn(trajectory, context.cancel) or last is None:
                    started = time.monotonic() - frame.time
                if frame.time - told >= max(0.5, (seconds or 0) / 50):
                    context.progress(doing, seconds and frame.time / seconds)
                    told = frame.time
                trajectory.add(frame)
                if (frame.ids or frame.joints) and (
                    frame.time == seconds or not (last and last.at_rest and frame.at_rest)
                ):
                    write_frame(context, frame)
                    if (context.show() or context.engine.level) and frame.time < longest_show:
                        context.cancel.sleep(frame.time - (time.monotonic() - started))
                last = frame
    finally:
        playback.end(trajectory)
    if last is None:
        raise Refused("Nothing could move.")
    context.draft.trajectory = trajectory if last.ids or last.joints else context.draft.trajectory
    return last


def _rough(context: Context, actors: Sequence[Actor]) -> list[str]:
    geometry = context.geometry
    boxes = np.array([geometry.box(each) for actor in actors for each in (actor, geometry.snapshot[actor.id])])
    swept = np.array([boxes[:, 0].min(0) - _NEARBY, boxes[:, 1].max(0) + _NEARBY])
    solid = (each for each in geometry.meshes_near(swept) if each.collision and each.mesh and each.mesh.collision)
    boxed = [each.id for each in solid if (asset := geometry.asset(each)) and asset.shape_from == "bounds"]
    return [*boxed, *context.engine.unshaped(swept)]
