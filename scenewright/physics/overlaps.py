"""Parts things that start inside each other. Left alone, a deep overlap would fire them across the room."""

from typing import Any

import mujoco
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused

# The geom group of floors, walls and ceilings, which nothing is moved through.
BUILDING = 1
# Metres. Shallower overlaps than _DEEP are left to the contacts themselves.
_DEEP = 0.01
_TOUCHING = 0.00025
# How far a body is moved at most: out of the building's own structure, and out of anything else.
_REACH_FROM_BUILDING, _REACH = 1.0, 4.0
_DISTANCES = np.geomspace(_DEEP, _REACH, 28)
_HALVINGS = 6
_EASING_STEPS = 200
# Every place tried costs a look at all overlaps, of which 64 things on one spot have about this many.
_MOST_DEEP_PAIRS = 2_000

_AROUND = [(1, 0), (-1, 0), (0, 1), (0, -1)]
# Up comes first, and sideways steps are shorter, so that a thing is put on top where that is nearly as close.
_DIRECTIONS = np.array(
    [(0, 0, 1), *((x * 0.7, y * 0.7, 0) for x, y in _AROUND), *((x * 0.5, y * 0.5, 0.5) for x, y in _AROUND)]
)


def untangle(model: Any) -> tuple[Floats, list[int]]:
    """A `qpos` without deep overlaps, and the bodies for which there is no room.

    Of two bodies the lighter gives way, to the nearest free place above or beside it.
    """
    probe = _Probe(model)
    if probe.deep_pairs() > _MOST_DEEP_PAIRS:
        raise Refused("Too many objects start inside each other. Spread them out, or move fewer at a time.")
    wedged = []
    for index in probe.heaviest_first:
        if probe.overlaps(index, _DEEP).size and not probe.move_clear(index):
            wedged.append(int(index))
    return np.array(probe.data.qpos), wedged


def ease_apart(model: Any, qpos: Floats) -> Floats:
    """`qpos` after contacts have pushed shallow overlaps apart, with no speed gained."""
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    gravity, flags = model.opt.gravity[2], model.opt.enableflags
    model.opt.gravity[2], model.opt.enableflags = 0.0, 0
    mujoco.mj_fwdPosition(model, data)
    for _ in range(_EASING_STEPS):
        if data.contact.dist.min(initial=0.0) > -_TOUCHING:
            break
        data.qvel[:] = 0
        mujoco.mj_step(model, data)
    model.opt.gravity[2], model.opt.enableflags = gravity, flags
    return np.array(data.qpos)


class _Probe:
    """Tries bodies in other places, against obstacles and heavier bodies."""

    def __init__(self, model: Any) -> None:
        self._model, self.data = model, mujoco.MjData(model)
        self.heaviest_first = np.argsort(-model.body_subtreemass[model.jnt_bodyid], kind="stable")
        self._owners = model.body_treeid[model.geom_bodyid]  # -1 for an obstacle
        self._ranks = np.append(np.argsort(self.heaviest_first), -1)[self._owners]
        self._positions = self.data.qpos.reshape(-1, 7)[:, :3]
        self._collide()

    def deep_pairs(self) -> int:
        owners = self._owners[self.data.contact.geom[self.data.contact.dist < -_DEEP]]
        return len(np.unique(np.sort(owners), axis=0))

    def overlaps(self, index: int, depth: float) -> Any:
        """The geoms that a body must give way to, and is more than `depth` inside."""
        pairs = self.data.contact.geom[self.data.contact.dist < -depth]
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
        own, others = pairs[self._owners[pairs[:, 0]] == index].T
        return others[self._ranks[others] < self._ranks[own]]

    def move_clear(self, index: int) -> bool:
        start = self._positions[index].copy()
        inside = self._building(self.overlaps(index, _TOUCHING))
        directions = list(_DIRECTIONS)
        for near, far in zip([0.0, *_DISTANCES], _DISTANCES, strict=False):
            if inside and far > _REACH_FROM_BUILDING:
                break
            open_directions = []
            for direction in directions:
                met = self._try(index, start + direction * far)
                if not met.size:
                    self._close_in(index, start + direction * near, start + direction * far)
                    return True
                if self._building(met) <= inside:
                    open_directions.append(direction)
            directions = open_directions
        self._try(index, start)
        return False

    def _close_in(self, index: int, blocked: Floats, free: Floats) -> None:
        for _ in range(_HALVINGS):
            middle = (blocked + free) / 2
            blocked, free = (middle, free) if self._try(index, middle).size else (blocked, middle)
        self._try(index, free)

    def _building(self, geoms: Any) -> set[int]:
        return set(geoms[self._model.geom_group[geoms] == BUILDING].tolist())

    def _try(self, index: int, position: Floats) -> Any:
        self._positions[index] = position
        self._collide()
        return self.overlaps(index, _TOUCHING)

    def _collide(self) -> None:
        mujoco.mj_kinematics(self._model, self.data)
        mujoco.mj_collision(self._model, self.data)
