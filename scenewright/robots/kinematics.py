"""Forward and inverse kinematics of a chain of an asset's joints, for many poses at once.

A pose is a 4×4 matrix in centimetres. Values are degrees or centimetres, one for each of the asset's joints.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scenewright.assets.form import Joint
from scenewright.assets.posing import link_frames
from scenewright.core.arrays import Floats

# A radian of misalignment counts as this many centimetres, so a chain that cannot give both keeps the position.
_TURN_WEIGHT = 1.0
_DAMPING = 0.01
_LONGEST_STEP = 0.35  # radians
_SETTLED = 3e-4
_ITERATIONS = 30
_SEEDS = 6000


class Solution(NamedTuple):
    values: Floats  # (N, J)
    poses: Floats  # (N, 4, 4): what those values really give
    misses: Floats  # (N,): centimetres from the wanted position


class Chain:
    """The joints from an asset's base to the joint `last`, whose link carries a `tool` pose, given with all at 0."""

    def __init__(self, joints: Sequence[Joint], last: int, tool: Floats) -> None:
        self.joints, self.tool = joints, tool
        self.indices = lineage(joints, last)
        own = [joints[index] for index in self.indices]
        self._origins, self._axes = np.array([each.origin for each in own]), np.array([each.axis for each in own])
        self._hinges = np.array([each.kind == "hinge" for each in own])
        self._units = np.where(self._hinges, np.pi / 180, 0.1)  # A slide of 10 cm is as large a step as a radian.
        self._low, self._high = np.array([each.limits for each in own]).T

    @cached_property
    def length(self) -> float:
        """The tool is never further than this from the first joint."""
        links = np.diff(np.vstack([self._origins, self.tool[:3, 3]]), axis=0)
        return float(np.linalg.norm(links, axis=1).sum() + (self._high - self._low)[~self._hinges].sum())

    def poses(self, values: Floats) -> Floats:
        """The tool's (..., 4, 4), from values (..., J)."""
        return np.asarray(link_frames(self.joints, values)[..., self.indices[-1], :, :] @ self.tool)

    def solve(self, wanted: Floats, near: Floats | None = None) -> Solution:
        """Values within the limits for poses (N, 4, 4), by damped least squares. It starts from `near`, if given."""
        values = np.array(
            np.broadcast_to(self._seeds(wanted) if near is None else near, (len(wanted), len(self.joints)))
        )
        active = np.arange(len(wanted))
        for _ in range(_ITERATIONS):
            if not active.size:
                break
            step, own = self._step(values[active], wanted[active]), (active[:, None], self.indices)
            values[own] = np.clip(values[own] + step / self._units, self._low, self._high)
            active = active[np.abs(step).max(1) > _SETTLED]
        poses = self.poses(values)
        return Solution(values, poses, np.linalg.norm((poses - wanted)[:, :3, 3], axis=1))

    def _step(self, values: Floats, wanted: Floats) -> Floats:
        frames = link_frames(self.joints, values)[:, self.indices]
        poses, turns = frames[:, -1] @ self.tool, frames[..., :3, :3]
        axes = (turns @ self._axes[..., None])[..., 0]
        arms = poses[:, None, :3, 3] - (turns @ self._origins[..., None])[..., 0] - frames[..., :3, 3]
        hinges = self._hinges[:, None]
        jacobian = np.concatenate([np.where(hinges, np.cross(axes, arms), axes * 10), axes * hinges * _TURN_WEIGHT], 2)
        between = wanted[:, :3, :3] @ poses[:, :3, :3].mT
        askew = (between - between.mT)[:, (2, 0, 1), (1, 2, 0)] / 2
        error = np.concatenate([(wanted - poses)[:, :3, 3], askew * _TURN_WEIGHT], 1)[..., None]
        own = values[:, self.indices]

        def least_squares(rows: Floats) -> Floats:
            return np.linalg.solve(rows @ rows.mT + _DAMPING * np.eye(len(self.indices)), rows @ error)[..., 0]

        step = least_squares(jacobian)
        if (stopped := np.where(step > 0, own >= self._high, own <= self._low)).any():
            step = least_squares(jacobian * ~stopped[..., None])
        return np.asarray(step / np.maximum(1, np.abs(step).max(1, keepdims=True) / _LONGEST_STEP))

    def _seeds(self, wanted: Floats) -> Floats:
        values, features, costs = self._table
        return np.asarray(values[(costs - 2 * _features(wanted) @ features.T).argmin(1)])

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Floats]:
        """Random postures, of which those near the middle of every joint's range are preferred."""
        shares = np.random.default_rng(0).uniform(-1, 1, (_SEEDS, len(self.indices)))
        values = np.zeros((_SEEDS, len(self.joints)))
        values[:, self.indices] = self._low + (self._high - self._low) * (shares + 1) / 2
        features = _features(self.poses(values))
        return values, features, np.square(features).sum(1) + 30 * (shares**4).sum(1)


def lineage(joints: Sequence[Joint], last: int) -> list[int]:
    """The joints that move the link of `last`, from the base outwards."""
    parent = joints[last].parent
    return [last] if parent is None else [*lineage(joints, parent), last]


def carried(poses: Floats, points: Floats) -> Floats:
    """Points (P, 3) under poses (..., 4, 4): (..., P, 3)."""
    return np.asarray(points @ poses[..., :3, :3].mT + poses[..., None, :3, 3])


def pose_of(turns: Floats, places: Floats) -> Floats:
    """(..., 4, 4) from rotations (..., 3, 3) and positions (..., 3)."""
    poses = np.tile(np.eye(4), (*places.shape[:-1], 1, 1))
    poses[..., :3, :3], poses[..., :3, 3] = turns, places
    return poses


def _features(poses: Floats) -> Floats:
    return np.asarray((poses[:, :3] * (8, 6, 0, 1)).reshape(-1, 12))
