"""One scene on both solvers: how far they differ, and whether the scene itself would magnify any difference."""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from scenewright.core.arrays import Floats
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Refused
from scenewright.physics.bodies import World
from scenewright.physics.script import Kick
from scenewright.physics.simulator import Simulator, Solver

PARTED = 0.1  # centimetres
JITTER = 0.001  # centimetres by which a start is changed, to see whether the difference grows
_JITTERED_RUNS = 3


class Trace(Struct, frozen=True, eq=False):
    """The motion of every link of every actor that can move, in some runs on one solver."""

    ids: tuple[str, ...]  # the actor of each link
    times: Floats  # (T,)
    centres: Floats  # (runs, T, links, 3), centimetres
    quats: Floats  # (runs, T, links, 4)
    device: str
    steps: int
    seconds: float  # spent on stepping


class Gap(Struct, frozen=True):
    """Between one actor's motions on the two solvers."""

    id: str
    distance: float  # the largest, in centimetres
    degrees: float
    parts_at: float | None  # when the distance first passes `PARTED`
    travel: float  # the farthest that the C engine moves it
    sensitivity: float  # the largest distance that a start changed by `JITTER` makes in the C engine alone

    @property
    def is_chaotic(self) -> bool:
        return self.sensitivity > PARTED


class Parity(Struct, frozen=True, eq=False):
    gaps: list[Gap]  # the widest first
    traces: dict[str, Trace]  # by solver


def compare(
    simulator: Simulator,
    world: World,
    seconds: float,
    kicks: tuple[Kick, ...] = (),
    *,
    cancel: CancelToken,
    on_progress: Callable[[str], None],
) -> Parity:
    """The kicks come at the start, and servos hold their first targets."""

    def traced(solver: Solver, runs: int = 1, jitter: float = 0.0) -> Trace:
        task = "scenewright.physics.traces:trace", world, seconds, kicks, runs, jitter
        trace: Any = None
        with contextlib.closing(simulator.task(solver, *task, cancel=cancel)) as items:
            for item in items:
                if isinstance(item, str):
                    on_progress(item)
                else:
                    trace = item
        if not isinstance(trace, Trace):
            raise Refused("Nothing here is free to move, so there is nothing to compare. Name something Movable.")
        return trace

    reference, other = traced("mujoco"), traced("warp")
    jittered = traced("mujoco", _JITTERED_RUNS, JITTER)
    distances, spreads = (np.linalg.norm(each.centres - reference.centres, axis=-1) for each in (other, jittered))
    travels = np.linalg.norm(reference.centres - reference.centres[:, :1], axis=-1)
    alignments = np.abs((other.quats * reference.quats).sum(axis=-1)).clip(max=1)
    gaps = []
    for actor_id in dict.fromkeys(reference.ids):
        links = np.array(reference.ids) == actor_id
        over_time = distances[0][:, links].max(axis=1)
        parted = reference.times[over_time > PARTED]
        gaps.append(
            Gap(
                actor_id,
                distance=float(over_time.max()),
                degrees=math.degrees(2 * math.acos(alignments[..., links].min())),
                parts_at=float(parted[0]) if parted.size else None,
                travel=float(travels[..., links].max()),
                sensitivity=float(spreads[..., links].max()),
            )
        )
    return Parity(sorted(gaps, key=lambda gap: -gap.distance), {"mujoco": reference, "warp": other})
