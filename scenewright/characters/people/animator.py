"""Moves any number of people, a frame at a time, as they are guided. It is the same with either matcher."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from scenewright.characters.people import poses, springs
from scenewright.characters.people.feet import Feet
from scenewright.characters.people.poses import AXES, CONTACTS, HIPS, RATE, TRAJECTORY, Points, Scaling, pairs
from scenewright.core.arrays import Flags, Floats

LEASH = 10.0  # centimetres that a person may stray from their guide
_SEARCH_FRAMES = 6
_BLEND = 0.1  # seconds: the half-life of the difference that a jump leaves
_MOST_TWIST = math.radians(50)
_PULL = 0.5  # of its own pace: the most by which it is drawn towards its guide, so that it never slides as it stands


class Matcher(Protocol):
    """A state is a row that stands for one frame of motion."""

    scaling: Scaling

    def features(self, states: Floats) -> Floats: ...

    def project(self, queries: Floats) -> Floats: ...

    def is_better(self, found: Floats, states: Floats, gain: Floats) -> Flags:
        """`gain` is how much nearer to the query each found state is."""

    def step(self, states: Floats) -> Floats: ...

    def pose(self, states: Floats) -> Floats: ...


class Posture(NamedTuple):
    """Of each person. The hips are as seen from the root, at the skeleton's own size."""

    places: Points
    levels: Floats
    headings: Floats
    hips: Floats
    rotations: Floats


class Animator:
    """`sizes` scale the skeleton. `ground` gives the heights under points, and without it the ground is level."""

    def __init__(
        self, matcher: Matcher, start: Posture, sizes: Floats, ground: Callable[[Points], Floats] | None = None
    ) -> None:
        self._matcher, self._sizes, self._ground = matcher, sizes, ground
        self._places, self._levels, self._headings = start.places.astype(complex), start.levels, start.headings
        self._mean, self._scale = matcher.scaling.mean[TRAJECTORY], matcher.scaling.scale[TRAJECTORY]
        self._states = np.repeat(self._standing(), len(sizes), 0)
        self._pose = matcher.pose(self._states)
        self._rate, self._offset, self._offset_rate = np.zeros((3, *self._pose.shape), np.float32)
        self._offset[:, HIPS] = start.hips - self._pose[:, HIPS]
        self._offset[:, AXES] = poses.two_axes(start.rotations) - self._pose[:, AXES]
        self._feet, self._frame = Feet(sizes), 0

    def step(self, places: Points, headings: Floats) -> Posture:
        """Each person's guide (N, 4): where it is now, and where it will be 20, 40 and 60 frames on."""
        matcher, before = self._matcher, self._pose
        if self._frame % _SEARCH_FRAMES == 0 and (jumps := self._search(places, headings)).any():
            before = before.copy()
            before[jumps] = matcher.pose(self._states[jumps])
            self._offset += self._pose - before
        else:
            jumps = None
        self._frame += 1
        self._states = matcher.step(self._states)
        self._pose, old_rate = matcher.pose(self._states), self._rate
        self._rate = (self._pose - before) * RATE
        if jumps is not None:  # Inertialization: the jump is taken up by an offset, which then dies away.
            self._offset_rate += (old_rate - self._rate) * jumps[:, None]
        self._offset, self._offset_rate = springs.decayed(self._offset, self._offset_rate, _BLEND, 1 / RATE)
        pose = self._pose + self._offset
        self._advance(pose, places[:, 0], headings[:, 0])
        posture = Posture(self._places, self._levels, self._headings, pose[:, HIPS], poses.rotations_of(pose[:, AXES]))
        self._feet.plant(posture, self._pose[:, CONTACTS] > 0.5, self._ground)
        return posture

    def _search(self, places: Points, headings: Floats) -> Flags:
        matcher, back = self._matcher, np.exp(-1j * self._headings)[:, None]
        path = (places[:, 1:] - self._places[:, None]) * back / self._sizes[:, None]
        queries = (now := matcher.features(self._states)).copy()
        queries[:, TRAJECTORY] = (
            pairs(np.hstack([path, np.exp(1j * headings[:, 1:]) * back])) - self._mean
        ) / self._scale
        found = matcher.project(queries)
        gain = np.linalg.norm(now - queries, axis=1) - np.linalg.norm(matcher.features(found) - queries, axis=1)
        jumps = matcher.is_better(found, self._states, gain)
        self._states = np.where(jumps[:, None], found, self._states)
        return jumps

    def _advance(self, pose: Floats, guides: Points, facings: Floats) -> None:
        """The motion moves the root, which is then drawn a little towards its guide, and kept near it."""
        stride = (pose[:, 0] + 1j * pose[:, 1]) * np.exp(1j * self._headings) * (self._sizes / RATE)
        turn, pace = pose[:, poses.TURNING] / RATE, np.abs(stride)
        behind = guides - self._places - stride
        gap = np.abs(behind) + 1e-9
        self._places = guides - behind * (np.minimum(gap - np.minimum(0.1 * gap, _PULL * pace), LEASH) / gap)
        twist = poses.wrapped(facings - self._headings - turn)
        most = _PULL * np.abs(turn) + 0.004 * pace
        self._headings = facings - (twist - (0.06 * twist).clip(-most, most)).clip(-_MOST_TWIST, _MOST_TWIST)
        if self._ground:
            self._levels = self._levels + 0.15 * (self._ground(self._places) - self._levels)

    def _standing(self) -> Floats:
        matcher, wanted = self._matcher, np.zeros((1, poses.FEATURES))
        wanted[0, poses.FEET], wanted[0, poses.FACINGS] = (-2, -11, 10, -2, 11, 10), (1, 0) * 3
        return matcher.project(matcher.scaling(wanted))
