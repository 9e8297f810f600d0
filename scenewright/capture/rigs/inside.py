"""Cameras within a room, which together see all of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scenewright.capture.rigs.around import Stands
from scenewright.capture.rigs.framing import Setting, box_around, level_axes
from scenewright.capture.rigs.solids import Solids, is_shown
from scenewright.core.arrays import Flags, Floats
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Refused
from scenewright.scene.geometry import corners_of
from scenewright.scene.records import Actor

ROOM_FOV = 75.0
_EYE_HEIGHTS = (115.0, 180.0)
_AIM_HEIGHTS = (45.0, 135.0)
_ELBOW_ROOM = (25.0, 10.0)  # from any solid, and then less in a cramped room
_JUDGED = 1500  # candidates, of which a few views are the best and the farthest apart
_MOST_SIGHTS = 40
_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


@dataclass(frozen=True)
class Interior:
    box: Floats  # from the floor up to the top of the walls
    floors: Solids
    solids: Solids
    sights: Floats  # the boxes (N, 2, 3) of the largest things in it

    @classmethod
    def of(cls, setting: Setting, floors: Sequence[Actor] = ()) -> "Interior | None":
        """The space over these floors, or over any, if walls stand round it."""
        geometry = setting.geometry
        if not (floors := floors or list(filter(is_shown, geometry.with_role("floor")))):
            return None
        box = box_around(np.array([geometry.box(each) for each in floors]))
        box[:, 2] = min(geometry.box(each)[1, 2] for each in floors), box[1, 2] + 10
        walls = [each for each in geometry.meshes_near(box, 30) if geometry.role(each) == "wall" and is_shown(each)]
        if len(walls) < 3:
            return None
        box[1, 2] = max(geometry.box(each)[1, 2] for each in walls)
        things = [each for each in geometry.meshes_near(box, -1) if geometry.role(each) == "object" and is_shown(each)]
        sights = sorted(map(geometry.box, things), key=lambda each: -np.linalg.norm(each[1] - each[0]))
        near = box + np.array([[-50.0], [50.0]])
        largest = np.array(sights[:_MOST_SIGHTS]).reshape(-1, 2, 3)
        return cls(box, Solids(geometry, floors, near), setting.sweeps(near), largest)

    def holds(self, points: Floats, margin: float) -> Flags:
        is_over_floor = self.floors.reach(points, points - (0, 0, float(np.ptp(self.box[:, 2])) + 1)) < 1
        return np.asarray(is_over_floor & (points[:, 2] < self.box[1, 2]) & self.solids.are_clear(points, margin))

    def height(self, over_floor: Floats | float) -> Floats:
        """A low room has lower eyes."""
        return np.asarray(self.box[0, 2] + over_floor * min(float(np.ptp(self.box[:, 2])) / 230, 1.0))

    def stands(self, count: int, fov: float, aspect: float, span: float, seed: int, cancel: CancelToken) -> Stands:
        """The first is the best picture of the room. Each has room for cameras within `span` of it."""
        slopes = math.tan(math.radians(fov) / 2) / np.array([1, aspect])
        for margin in _ELBOW_ROOM:
            cancel.check()
            eyes, forwards = self._candidates(max(5 * count, 3 * _JUDGED), slopes, margin + span, seed)
            if len(eyes) >= count:
                break
        else:
            raise Refused("The room is too full or too small for these cameras. Use cutaway, or give poses.")
        rows = np.arange(count)
        if 3 * count <= _JUDGED:
            eyes, forwards = eyes[:_JUDGED], forwards[:_JUDGED]
            # A few views keep to where there is most to see, and many cover the bare corners too.
            ranked = np.argsort(-self._interest(eyes, forwards, slopes), kind="stable")[: 60 * count]
            size = float(np.ptp(self.box[:, :2], axis=0).max())
            rows = ranked[_farthest_apart(np.hstack([2 * eyes / size, forwards])[ranked], count)]
        yaws = np.arctan2(forwards[rows, 1], forwards[rows, 0])
        rows = rows[np.argsort((yaws - yaws[0]) % math.tau, kind="stable")]
        return Stands(eyes[rows], forwards[rows], fov)

    def _candidates(self, count: int, slopes: Floats, margin: float, seed: int) -> tuple[Floats, Floats]:
        """From places all over the room towards others, with nothing close before the lens."""
        shares = (np.random.default_rng(seed).random(6) + np.outer(np.arange(count), np.sqrt([2, 3, 5, 7, 11, 13]))) % 1
        eyes, aims = self._within(shares[:, :3], _EYE_HEIGHTS), self._within(shares[:, 3:], _AIM_HEIGHTS)
        depth = min(0.45 * float(np.ptp(self.box[:, :2], axis=0).min()), 250.0)
        lengths = np.linalg.norm(aims - eyes, axis=1)
        kept = np.flatnonzero(np.linalg.norm((aims - eyes)[:, :2], axis=1) > depth)
        kept = kept[self.holds(eyes[kept], margin)]
        eyes, forwards = eyes[kept], (aims - eyes)[kept] / lengths[kept, None]
        rays = np.array([(1, 0, 0), *((0.45, 0.3 * x * slopes[0], 0.25 * y * slopes[1]) for x, y in _AROUND)])
        ends = eyes[:, None] + depth * rays @ level_axes(forwards)
        is_open = (self.solids.reach(eyes[:, None], ends) == 1).all(1)
        return eyes[is_open], forwards[is_open]

    def _within(self, shares: Floats, heights: tuple[float, float]) -> Floats:
        places = self.box[0, :2] + shares[:, :2] * np.ptp(self.box[:, :2], axis=0)
        return np.column_stack([places, self.height(np.interp(shares[:, 2], (0, 1), heights))])

    def _interest(self, eyes: Floats, forwards: Floats, slopes: Floats) -> Floats:
        """How much of the furniture each picture holds. That of an empty room should hold its corners."""
        boxes = self.sights if len(self.sights) else self.box[None]
        local = (np.array(list(map(corners_of, boxes)))[None] - eyes[:, None, None]) @ level_axes(forwards)[:, None].mT
        framed = (np.abs(local[..., 1:]) < local[..., :1] * slopes).all(-1).mean(-1)
        nearest = np.clip(eyes[:, None], boxes[:, 0], boxes[:, 1])
        is_seen = self.solids.reach(eyes[:, None], (nearest + boxes.mean(1)) / 2) > 0.7
        sizes = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1)
        return np.asarray((framed * is_seen) @ sizes * (1 - np.abs(forwards[:, 2] + 0.15)))


def _farthest_apart(points: Floats, count: int) -> list[int]:
    chosen, gaps = [0], np.full(len(points), np.inf)
    while len(chosen) < count:
        gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
        chosen.append(int(gaps.argmax()))
    return chosen
