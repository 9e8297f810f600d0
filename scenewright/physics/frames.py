"""Motion as it is reported: only what has really moved, and whether it has stopped."""

import math
from collections.abc import Generator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from scenewright.core.arrays import Floats
from scenewright.physics.bodies import Body

FRAME_RATE = 30
_MOVED = (0.2, 0.5)  # centimetres, degrees
_STILL = (0.03, 0.15)
_STILL_SECONDS = 0.4


class MotionFrame(Struct, frozen=True, eq=False):
    """The world poses, at `time` seconds, of every actor that has left its starting pose so far."""

    time: float
    ids: tuple[str, ...]
    locations: Floats  # (N, 3), centimetres
    quats: Floats  # (N, 4), Unreal's X, Y, Z, W
    solver: str
    at_rest: bool
    joints: dict[str, tuple[float, ...]] = {}  # the values of every actor that has moved a joint so far


class LiveState(Struct, frozen=True, eq=False):
    """All that moves, whether or not it has moved yet."""

    frame: MotionFrame
    ids: tuple[str, ...]
    bodies: Floats  # (N, 13): location, quaternion XYZW, the pivot's cm/s, and degrees a second about the world's axes
    joints: dict[str, Floats]  # (2, J): values, and their rates


class Tracker:
    """Turns the poses of all bodies, given in order of time, into frames."""

    def __init__(self, bodies: Sequence[Body], solver: str, joints: Mapping[str, Floats]) -> None:
        self._ids, self._solver = [body.id for body in bodies], solver
        self._start = (
            np.reshape([body.location for body in bodies], (-1, 3)),
            np.reshape([body.quat for body in bodies], (-1, 4)),
        )
        self._first_joints = self._still_joints = joints
        self._bent: dict[str, None] = {}
        self._moved = np.zeros(len(bodies), bool)
        self._still_pose, self._still_since = self._start, 0.0

    def frame(
        self,
        time: float,
        locations: Floats,
        quats: Floats,
        joints: Mapping[str, Floats],
        *,
        asleep: bool,
        is_driven: bool,
    ) -> MotionFrame:
        pose = (locations, quats)
        self._moved |= _apart(pose, self._start, _MOVED)
        # A pile may tremble for ever without going anywhere, so rest is judged by poses and not by speeds.
        self._bent |= dict.fromkeys(_bent(joints, self._first_joints, _MOVED))
        if is_driven or _apart(pose, self._still_pose, _STILL).any() or _bent(joints, self._still_joints, _STILL):
            self._still_pose, self._still_joints, self._still_since = pose, joints, time
        at_rest = not is_driven and (asleep or time - self._still_since >= _STILL_SECONDS)
        ids = tuple(self._ids[index] for index in np.flatnonzero(self._moved))
        values = {each: tuple(joints[each].tolist()) for each in self._bent}
        return MotionFrame(time, ids, locations[self._moved], quats[self._moved], self._solver, at_rest, values)


def stillness(seconds: float, solver: str) -> Generator[MotionFrame, None, None]:
    """The frames of a scene in which nothing is free to move."""
    times = [number / FRAME_RATE for number in range(1, math.ceil(seconds * FRAME_RATE - 1e-6))]
    for time in [*times, seconds]:
        yield MotionFrame(time, (), np.empty((0, 3)), np.empty((0, 4)), solver, at_rest=True)


def _bent(joints: Mapping[str, Floats], others: Mapping[str, Floats], limits: tuple[float, float]) -> list[str]:
    return [each for each, values in joints.items() if np.abs(values - others[each]).max() > limits[0]]


def _apart(
    pose: tuple[Floats, Floats], other: tuple[Floats, Floats], limits: tuple[float, float]
) -> np.typing.NDArray[np.bool_]:
    distances = np.linalg.norm(pose[0] - other[0], axis=1)
    alignments = np.abs((pose[1] * other[1]).sum(axis=1)) / np.linalg.norm(pose[1], axis=1)
    alignments /= np.linalg.norm(other[1], axis=1)
    return np.asarray((distances > limits[0]) | (alignments < np.cos(np.radians(limits[1]) / 2)))
