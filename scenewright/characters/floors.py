"""A map of where a body of some size can stand: the height of the ground, and what is in the way."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
import shapely

from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.pcg.land.survey import WATERS
from scenewright.scene.convex import Convex
from scenewright.scene.geometry import Body, Geometry
from scenewright.scene.records import Actor

FREE, DROP = -1, -2  # in `Floor.owners`
_FINEST, _MOST_CELLS = 4.0, 160_000
_FLAT = 2.5
UNDERFOOT = ("ground", "floor", "covering")


class Build(NamedTuple):
    """Of a body, in centimetres."""

    radius: float  # half of the narrowest gap that it can pass
    room: float  # the clearance that it would like, so as to turn
    front: float  # how far it reaches ahead of its middle
    height: float
    step: float  # the highest edge that it can get over
    slope: float  # rise over run
    treads: bool = True  # on things that are no higher than a step, or else only on the ground


class Floor:
    """Square cells over a box. It is one storey: that of `start`, where the body stands on `supports`."""

    def __init__(
        self,
        geometry: Geometry,
        build: Build,
        start: Floats,
        box: Floats,
        ignore: Collection[str],
        supports: Collection[str],
    ) -> None:
        self.build, self.corner = build, box[0, :2]
        self.cell = max(_FINEST, math.sqrt(np.prod(box[1, :2] - self.corner) / _MOST_CELLS))
        self.shape = tuple(np.ceil((box[1, :2] - self.corner) / self.cell).astype(int) + 1)
        self.places: Floats = self.corner + np.moveaxis(np.indices(self.shape), 0, -1) * self.cell
        self.heights, self.owners = np.full(self.shape, -np.inf), np.full(self.shape, FREE)
        self.actors: list[Actor] = []
        near = list(geometry.obstacles(box, ignore, yielding=True))
        for actor, body in near:
            if geometry.role(actor) in UNDERFOOT or actor.id in supports:
                self._lay(body, np.inf if self._is_land(geometry, actor) else start[2] + build.step)
        for actor, body in near:
            if not self._is_land(geometry, actor):
                is_trodden = build.treads or geometry.role(actor) in UNDERFOOT
                self._raise(
                    actor, body, -0.5 if geometry.sort(actor) in WATERS else build.step if is_trodden else _FLAT
                )
        self._mark_drops()

    def cell_of(self, point: Floats) -> tuple[int, int]:
        row, column = np.rint((point[:2] - self.corner) / self.cell).clip(0, np.subtract(self.shape, 1)).astype(int)
        return int(row), int(column)

    @cached_property
    def clearance(self) -> Floats:
        """From each cell's middle to the nearest that is not free."""
        if (is_free := self.owners == FREE).all():
            return np.full(self.shape, np.inf)
        return np.asarray(scipy.ndimage.distance_transform_edt(is_free, self.cell))

    def covered(self, solid: Convex, margin: float = 0.0) -> tuple[Ints, Ints]:
        """The cells that its outline touches, however thin it is."""
        reach = solid.radius + margin + self.cell * 0.6
        low, high = self.cell_of(solid.points.min(0) - reach), self.cell_of(solid.points.max(0) + reach)
        window = self.places[low[0] : high[0] + 1, low[1] : high[1] + 1]
        outline = shapely.MultiPoint(solid.points[:, :2]).convex_hull.buffer(reach, 2)
        rows, columns = np.nonzero(shapely.contains_xy(outline, window[..., 0], window[..., 1]))
        return rows + low[0], columns + low[1]

    @staticmethod
    def _is_land(geometry: Geometry, actor: Actor) -> bool:
        return geometry.role(actor) == "ground" and geometry.sort(actor) not in WATERS

    def _lay(self, body: Body, highest: float) -> None:
        for solid, (low, high) in zip(body.solids, body.boxes, strict=True):
            if low[2] <= highest:
                first, last = self.cell_of(low), self.cell_of(high)
                window = np.s_[first[0] : last[0] + 1, first[1] : last[1] + 1]
                tops = solid.heights(self.places[window].reshape(-1, 2) + 1e-4)[1].reshape(self.heights[window].shape)
                self.heights[window] = np.maximum(self.heights[window], np.where(tops <= highest, tops, -np.inf))

    def _raise(self, actor: Actor, body: Body, harmless: float) -> None:
        """Marks where it is in the way: where it rises more than is `harmless`, and is not overhead."""
        self.actors.append(actor)
        lowest, highest = self.heights[np.isfinite(self.heights)].min(initial=np.inf), self.heights.max()
        for index, (low, high) in enumerate(body.boxes[..., 2]):
            if high > lowest + harmless and low < highest + self.build.height:
                cells = self.covered(body.solids[index])
                ground = self.heights[cells]
                blocks = (high > ground + harmless) & (low < ground + self.build.height)
                self.owners[cells[0][blocks], cells[1][blocks]] = len(self.actors) - 1

    def _mark_drops(self) -> None:
        """Edges that are too high, slopes that are too steep, and places with no ground."""
        heights = np.where(np.isfinite(self.heights), self.heights, -1e7)
        is_drop = ~np.isfinite(self.heights)
        for cells in (1, max(round(40 / self.cell), 2)):
            rise = heights - scipy.ndimage.minimum_filter(heights, footprint=_cross(cells), mode="nearest")
            is_steep = rise > self.build.step + self.build.slope * cells * self.cell
            # Over the longer run, the top of a ledge is level and no slope.
            is_drop |= (
                is_steep if cells == 1 else is_steep & (np.hypot(*np.gradient(heights, self.cell)) > self.build.slope)
            )
        self.owners[is_drop & (self.owners == FREE)] = DROP


def _cross(reach: int) -> Flags:
    cross = np.zeros((2 * reach + 1,) * 2, bool)
    cross[reach, ::reach] = cross[::reach, reach] = True
    return cross
