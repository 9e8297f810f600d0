"""An arm's moves, each a run of postures (T, J) close enough together to be checked, and their timing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.physics.script import Drive
from scenewright.robots.station import Obstacles, Station

CONTROL_PERIOD = 0.02
_STRIDE = 0.75  # centimetres between the postures of a straight move
_SWING = 3.0  # degrees between those of a swing
_RISES = (3.0, 6.0, 10.5, 15.0)
# Centimetres kept from everything: where the arm must come close, and where it only passes.
_CLOSE, _PASSING = 0.1, 0.6
_JOINT_SPEED, _TOOL_SPEED = 110.0, 22.0  # on average over a move, in degrees and centimetres a second


class Blocked(Exception):
    """Its argument names what is in the way."""


class Move(NamedTuple):
    postures: Floats
    seconds: float = 0.35  # at least

    def backwards(self) -> "Move":
        return Move(self.postures[::-1], self.seconds)


def straight(station: Station, start: Floats, offset: Floats) -> Floats:
    """The tool goes along a line, and keeps its direction as well as the joints allow."""
    shares = np.linspace(0, 1, math.ceil(np.linalg.norm(offset) / _STRIDE) + 1)[1:]
    wanted = np.tile(station.poses(start), (len(shares), 1, 1))
    wanted[:, :3, 3] += np.outer(shares, offset)
    return np.vstack([start, station.solve(wanted, start).values])


def check(
    station: Station, postures: Floats, obstacles: Obstacles, load: Floats | None = None, *, passing: bool = False
) -> None:
    margin = _PASSING if passing else _CLOSE
    name = station.struck(postures, obstacles, margin)
    if not name and load is not None:  # What is carried starts and ends in touch with things.
        name = station.struck(postures, obstacles, margin if passing else -_CLOSE, load)
    if name:
        raise Blocked(name)


def route(station: Station, start: Floats, end: Floats, obstacles: Obstacles, load: Floats | None = None) -> list[Move]:
    """A swing from one posture to another, lifted by as little as clears everything. A load is always lifted."""

    def swing(first: Floats, last: Floats) -> Move:
        postures = np.linspace(first, last, math.ceil(np.abs(last - first).max() / _SWING) + 2)
        check(station, postures, obstacles, load, passing=True)
        return Move(postures)

    if load is None:
        try:
            return [swing(start, end)]
        except Blocked:
            pass
    lines = [straight(station, each, np.array([0, 0, _RISES[-1]])) for each in (start, end)]
    reasons = []
    for rise in _RISES:
        up, down = (line[: round(rise / _STRIDE) + 1] for line in lines)
        check(station, np.vstack([up, down]), obstacles, load)
        try:
            return [Move(up, 0.45), swing(up[-1], down[-1]), Move(down[::-1], 0.55)]
        except Blocked as reason:
            reasons.append(reason)
    raise reasons[-1]


def timed(station: Station, moves: Sequence[Move]) -> Drive:
    """A target for every control period. Each move starts and ends at rest, with the least jerk."""
    targets = [moves[0].postures[:1]]
    for postures, least in moves:
        turned = np.abs(np.diff(postures, axis=0)).max(1) / _JOINT_SPEED
        gone = np.linalg.norm(np.diff(station.poses(postures)[:, :3, 3], axis=0), axis=1) / _TOOL_SPEED
        marks = np.append(0, np.maximum(turned, gone).cumsum())
        share = np.linspace(0, 1, math.ceil(max(least, marks[-1]) / CONTROL_PERIOD) + 1)[1:]
        eased = share**3 * (10 - 15 * share + 6 * share**2) * marks[-1]
        targets.append(np.column_stack([np.interp(eased, marks, column) for column in postures.T]))
    every = np.vstack(targets)
    return Drive(station.robot.id, np.arange(len(every)) * CONTROL_PERIOD, every)
