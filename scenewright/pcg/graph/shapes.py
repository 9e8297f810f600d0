"""Areas and splines, in the generator's own space."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright.core.arrays import Flags, Floats


@dataclass(frozen=True, eq=False)
class Area:
    """Part of the plan view."""

    shape: BaseGeometry
    open: bool = False  # A sampler may scale it up about its middle, to make a count.

    def __post_init__(self) -> None:
        shapely.prepare(self.shape)

    @classmethod
    def rectangle(cls, width: float, depth: float, x: float = 0.0, y: float = 0.0) -> "Area":
        """`depth` runs along X and `width` along Y, as an asset's do."""
        return cls(shapely.box(x - depth / 2, y - width / 2, x + depth / 2, y + width / 2))

    @classmethod
    def ellipse(cls, width: float, depth: float, x: float = 0.0, y: float = 0.0) -> "Area":
        turns = np.linspace(0, 2 * np.pi, 128, endpoint=False)
        return cls.within(np.column_stack([x + np.cos(turns) * depth / 2, y + np.sin(turns) * width / 2]))

    @classmethod
    def within(cls, outline: Floats) -> "Area":
        return cls(shapely.make_valid(shapely.Polygon(outline[:, :2])))

    @classmethod
    def union(cls, areas: Iterable["Area"]) -> "Area":
        return cls(shapely.union_all([area.shape for area in areas]))

    @property
    def empty(self) -> bool:
        return bool(self.shape.is_empty)

    @property
    def box(self) -> Floats:
        """(2, 2): the least and greatest corner."""
        return np.zeros((2, 2)) if self.empty else np.reshape(self.shape.bounds, (2, 2))

    def grown(self, by: float) -> "Area":
        return Area(self.shape.buffer(by), self.open) if by else self

    def holds(self, places: Floats) -> Flags:
        return np.asarray(shapely.intersects_xy(self.shape, places[:, 0], places[:, 1]))

    def near(self, places: Floats, reach: Floats | float) -> Flags:
        """Whether each of (N, 2) places is inside it or within its own `reach` of it."""
        reaches: Any = np.broadcast_to(reach, len(places))
        near = self.holds(places)
        if (most := float(reaches.max(initial=0))) > 0:
            rows = np.flatnonzero(self.grown(most * 1.05 + 1).holds(places) & ~near)
            near[rows] = shapely.dwithin(self.shape, shapely.points(places[rows, :2]), reaches[rows])
        return near

    def distance(self, places: Floats, limit: float = np.inf) -> Floats:
        """0 inside, and never more than `limit`, which saves measuring the far ones."""
        inside = self.holds(places)
        distances = np.where(inside, 0.0, limit)
        if not self.empty:
            rows = ~inside if limit == np.inf else ~inside & self.grown(limit * 1.05 + 1).holds(places)
            distances[rows] = np.minimum(shapely.distance(self.shape, shapely.points(places[rows, :2])), limit)
        return distances


@dataclass(frozen=True, eq=False)
class Spline:
    """A line through places so close together that it looks smooth. If it is closed, the last repeats the first."""

    places: Floats  # (N, 2) or (N, 3); only X and Y count
    width: float = 0.0

    @cached_property
    def _distances(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(self.places[:, :2], axis=0), axis=1))])

    @property
    def length(self) -> float:
        return float(self._distances[-1])

    @cached_property
    def area(self) -> Area:
        """The strip that it covers."""
        return Area(shapely.LineString(self.places[:, :2])).grown(self.width / 2)

    def along(self, distances: Floats) -> tuple[Floats, Floats]:
        """The places (N, 2) that far from its start, and its heading at each in degrees."""
        places = np.column_stack([np.interp(distances, self._distances, self.places[:, axis]) for axis in (0, 1)])
        pieces = np.clip(np.searchsorted(self._distances, distances, "right") - 1, 0, len(self.places) - 2)
        ways = self.places[pieces + 1] - self.places[pieces]
        return places, np.degrees(np.arctan2(ways[:, 1], ways[:, 0]))
