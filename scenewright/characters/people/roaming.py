"""Places to stand and ways to stroll, within part of a floor."""

import numpy as np
import scipy

from scenewright.characters.floors import Floor
from scenewright.characters.people.guides import BUILD
from scenewright.characters.people.poses import Points
from scenewright.characters.routes import evenly, graph_of, tolls_of, traced
from scenewright.core.arrays import Flags
from scenewright.core.errors import Refused

_ELBOW_ROOM = 85.0
_STRAYING = 8.0  # how much dearer a step outside the region is
_FURTHEST = 3000.0


class Roaming:
    def __init__(self, floor: Floor, region: Flags, seed: int) -> None:
        self._floor, self._random = floor, np.random.default_rng(seed)
        self._places: Points = (floor.places @ (1, 1j)).ravel()
        is_open = floor.clearance >= BUILD.radius + floor.cell / 2
        inside = scipy.ndimage.distance_transform_edt(region, floor.cell) > 25
        self._graph = graph_of(np.where(is_open, tolls_of(floor) * np.where(inside, 1, _STRAYING), np.inf), floor.cell)
        labels = scipy.ndimage.label(is_open, np.ones((3, 3)))[0]
        sizes = np.bincount(labels[inside], minlength=1)
        sizes[0] = 0
        # Pockets behind furniture are left out.
        self._spots = np.flatnonzero(
            inside
            & (floor.clearance > BUILD.radius + 15)
            & (sizes > 0.2 * sizes.max())[np.minimum(labels, len(sizes) - 1)]
        )
        self._open = np.flatnonzero(is_open)

    def standing_places(self, count: int) -> Points:
        found: list[complex] = []
        for place in self._places[self._random.permutation(self._spots)[:20_000]]:
            if len(found) < count and (not found or np.abs(np.subtract(found, place)).min() > _ELBOW_ROOM):
                found.append(place)
        if len(found) < count:
            raise Refused(f"There is room there for about {len(found)} people, and not {count}. Ask for fewer.")
        return np.array(found)

    def stroll(self, start: complex) -> Points:
        """To one of the farther places within reach."""
        first = int(self._open[np.abs(self._places[self._open] - start).argmin()]) if len(self._open) else 0
        costs, before, _ = scipy.sparse.csgraph.dijkstra(
            self._graph, False, [first], return_predecessors=True, limit=_FURTHEST, min_only=True
        )
        if not len(near := self._spots[np.isfinite(costs[self._spots])]):
            return np.array([start])
        far = near[costs[near] >= np.quantile(costs[near], 0.6)]
        line = np.append(start, self._places[traced(before, int(self._random.choice(far)))])
        rounded = scipy.ndimage.gaussian_filter1d(
            np.column_stack([line.real, line.imag]), 12 / self._floor.cell, 0, mode="nearest"
        )
        return np.asarray(evenly(rounded) @ (1, 1j))
