"""What lies between a policy and its body: the observations that it is given, and what its actions mean.

Training, trials and journeys all go through these. Changing them breaks every stored policy.
"""

import math
from abc import ABC, abstractmethod

import numpy as np

from scenewright.assets.creatures.luxo import LUXO
from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.characters.creatures.bearing import Bearing, directions
from scenewright.core.arrays import Flags, Floats

HOLD = np.array([0, math.pi / 4, -7 * math.pi / 8, 0, math.pi / 2])
STRETCH = np.array([0, math.pi / 16, -math.pi / 2, 0, 0])
UPRIGHT = math.cos(math.radians(40))  # At rest and tilted further, it is lying down.


class Gait(ABC):
    """For `count` copies of a body. A goal is (N, 2) from its place, along its heading; zero asks it to stand."""

    period: float  # seconds between actions
    substeps: int  # of physics in each
    stride: float  # seconds
    arrival: float  # metres within which a goal is reached
    fallen: float  # the cosine of the tilt at which it has fallen
    ready: Floats  # the pose from which it sets off
    observations: int
    actions: int

    def __init__(self, skeleton: Skeleton, count: int) -> None:
        self.skeleton = skeleton
        self.limits = np.radians([muscle.limits for muscle in skeleton.muscles]).T
        self.phase = np.zeros(count)

    def reset(self, which: Flags) -> None:
        self.phase[which] = 0

    @abstractmethod
    def observe(self, bearing: Bearing, goals: Floats, ground: Floats) -> Floats:
        """`ground` is the height of what lies under it."""

    @abstractmethod
    def act(self, actions: Floats, goals: Floats) -> Floats:
        """Every muscle's target for the next period."""

    def _clock(self) -> list[Floats]:
        return [np.sin(2 * np.pi * self.phase), np.cos(2 * np.pi * self.phase)]


class Hop(Gait):
    """Luxo's: 23 observations, and five targets, which are given as offsets from the key-framed hop."""

    period, substeps, stride, arrival, fallen = 0.02, 4, 1.0, 0.5, math.cos(math.radians(55))
    ready, observations, actions = HOLD, 23, 5
    _SPEEDS = np.array([4, 4, 4, 10, 10, 10, 12, 12, 12, 12, 12])
    sight = 1.5  # metres, beyond which all goals look equally far
    _TWIST = 0.7  # radians in one hop
    _WAITING = 0.2  # the phase at which it stands

    def __init__(self, skeleton: Skeleton, count: int, has_reference: bool = True) -> None:
        super().__init__(skeleton, count)
        self._has_reference = has_reference

    def reference(self, goals: Floats) -> Floats:
        """The paper's hop, with a turn added: it twists towards the goal, and brings its base round in the air."""
        pose = HOLD + np.outer(np.interp(self.phase, (0.4, 0.6, 1), (0, 1, 0)), STRETCH - HOLD)
        twist = np.arctan2(-goals[:, 1], goals[:, 0] + 1e-9).clip(-self._TWIST, self._TWIST)
        pose[:, 0] = twist * np.interp(self.phase, (0.05, 0.4, 0.55, 0.8), (0, 1, 1, 0))
        return np.asarray(pose)

    def observe(self, bearing: Bearing, goals: Floats, ground: Floats) -> Floats:
        low, high = self.limits
        speeds = np.hstack([bearing.levelled(bearing.velocity), bearing.spin, bearing.rates]) / self._SPEEDS
        seen = goals / np.maximum(np.linalg.norm(goals, axis=1, keepdims=True), self.sight)
        angles = (2 * bearing.angles - low - high) / (high - low)
        tilt, height = bearing.up[:, :2], bearing.place[:, 2] - ground
        return np.column_stack([tilt, height, angles.clip(-1, 1), speeds.clip(-1, 1), seen, *self._clock()])

    def act(self, actions: Floats, goals: Floats) -> Floats:
        waits = ~goals.any(axis=1) & (np.abs(self.phase - self._WAITING - 0.05) < 0.06)
        self.phase = (self.phase + ~waits * self.period / self.stride) % 1
        targets = self.reference(goals) + 0.4 * actions if self._has_reference else HOLD + 0.6 * actions
        return targets.clip(*self.limits)


class Walk(Gait):
    """Any body with legs. Its pace follows from their length, as a pendulum's does."""

    period, substeps, arrival, fallen = 0.04, 5, 0.3, math.cos(math.radians(60))
    _REACH = 0.5  # of a joint's range, for an action of 1
    _EAGERNESS = 0.6  # Targets go this share of the way to each new one, so muscles cannot buzz.

    def __init__(self, skeleton: Skeleton, count: int) -> None:
        super().__init__(skeleton, count)
        self.leg = skeleton.leg_length / 100
        tempo, reach = (4.4, 1.3) if skeleton.legs[2:] else (3.2, 1.0)  # Two legs stay up only by stepping briskly.
        self.stride = tempo * math.sqrt(self.leg / 9.81)
        self.speed = reach * self.leg / self.stride
        self.active = np.flatnonzero([muscle.is_active for muscle in skeleton.muscles])
        limbs = [link.limb for link in skeleton.links for _ in link.muscles]
        self.of_leg = np.array([[limb == leg.name for limb in limbs] for leg in skeleton.legs])
        self.lost = np.tile([leg.name in skeleton.lost for leg in skeleton.legs], (count, 1))
        self.ready, self.actions = np.zeros(len(limbs)), len(self.active)
        self.observations = 13 + 3 * self.actions + len(skeleton.legs)
        self.efforts = np.zeros((count, self.actions))

    @property
    def felt(self) -> Flags:
        """For each action, whether its leg is still there."""
        return ~np.asarray(self.lost @ self.of_leg)[:, self.active]

    def reset(self, which: Flags) -> None:
        super().reset(which)
        self.efforts[which] = 0

    def observe(self, bearing: Bearing, goals: Floats, ground: Floats) -> Floats:
        felt = self.felt
        ranges = self._REACH * self.limits[1, self.active]
        angles, rates = bearing.angles[:, self.active] / ranges, bearing.rates[:, self.active] / ranges
        body = [3 * bearing.up[:, :2], bearing.up[:, 2], bearing.levelled(bearing.velocity) / self.speed]
        joints = [angles * felt, rates * felt * self.stride / 8, self.efforts * felt]
        clock = [2 * hand * goals.any(axis=1) for hand in self._clock()]
        senses = [*body, bearing.spin * self.stride, *joints, 2 * directions(goals), *clock, self.lost]
        return np.column_stack(senses).clip(-5, 5)

    def act(self, actions: Floats, goals: Floats) -> Floats:
        self.phase = (self.phase + self.period / self.stride) % 1
        self.efforts += self._EAGERNESS * (actions.clip(-1 / self._REACH, 1 / self._REACH) - self.efforts)
        targets = np.zeros((len(actions), len(self.ready)))
        targets[:, self.active] = self.efforts * self._REACH * self.limits[1, self.active]
        return targets


def gait_of(skeleton: Skeleton, count: int, has_reference: bool = True) -> Gait:
    return Hop(skeleton, count, has_reference) if skeleton is LUXO else Walk(skeleton, count)
