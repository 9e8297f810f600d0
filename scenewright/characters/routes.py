"""Finds a way over a floor, to a place or up to a thing, or says what bars it."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import scipy

from scenewright.characters.floors import DROP, FREE, Build, Floor
from scenewright.core.arrays import Floats, Ints, Vec3
from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor

MAX_DISTANCE = 10_000.0
SPACING = 5.0  # of a path's points
_DETOURS = (300.0, 1500.0)  # how far beyond the start and the goal a way is looked for
_NEAR_ENOUGH = 25.0  # for a place that is too close to something
_SHYNESS = 6.0  # how much longer a way may be, to avoid brushing past


class Ending(NamedTuple):
    """Of a journey."""

    how: Literal["arrived", "fell", "stuck"]
    seconds: float
    place: Vec3


class Blocked(Refused):
    is_final = False  # A wider map would show no way either.


def floors_around(
    geometry: Geometry,
    build: Build,
    starts: Floats,
    goals: Sequence[Floats | Actor],
    ignore: Collection[str],
    supports: Collection[str] = (),
) -> Iterator[Floor]:
    """Maps of the first start's storey, each wider than the last. What is to be ignored is not on them."""
    start, ends = starts[0], [starts]
    for goal in goals:
        aim = geometry.box(goal) if isinstance(goal, Actor) else np.array([goal, goal])
        if (distance := math.dist(start[:2], start[:2].clip(*aim[:, :2]))) > MAX_DISTANCE:
            raise Refused(f"That is {distance / 100:,.0f} m away, and a journey is at most {MAX_DISTANCE / 100:g} m.")
        ends.append(aim.clip(start - MAX_DISTANCE, start + MAX_DISTANCE))
    span = np.array([np.vstack(ends).min(0), np.vstack(ends).max(0)])
    for detour in _DETOURS:
        box = span + np.outer((-1, 1), (detour + build.room,) * 2 + (2000,))
        yield Floor(geometry, build, start, box, ignore, supports)


def way(geometry: Geometry, floor: Floor, start: Floats, goal: Floats | Actor) -> Floats:
    """(N, 3) on the ground, 5 cm apart."""
    finder = _Finder(geometry, floor, start)
    costs = finder.near_thing(goal) if isinstance(goal, Actor) else finder.near_place(goal)
    if (cells := finder.cheapest(costs)) is None:
        blocked = Blocked(finder.obstruction(costs))
        blocked.is_final = finder.is_shut_in
        raise blocked
    return finder.smoothed(cells, goal)


def routes(
    geometry: Geometry, floors: Iterable[Floor], starts: Floats, goals: Sequence[Floats | Actor]
) -> tuple[Floor, list[Floats]]:
    """For each start, a way past every goal in turn, on the first of the floors that has them all."""
    for floor in floors:
        paths = []
        try:
            for start in starts:
                legs = [start[None]]
                for goal in goals:
                    legs.append(way(geometry, floor, legs[-1][-1], goal))
                paths.append(np.vstack(legs[1:]))
            return floor, paths
        except Blocked as blocked:
            refusal = Blocked(str(blocked), mover=len(paths), stop=len(legs) - 1)
            if blocked.is_final:
                break
    raise refusal


def evenly(line: Floats) -> Floats:
    """Points (N, 2) along it, 5 cm apart."""
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))
    stations = np.linspace(0, along[-1], math.ceil(along[-1] / SPACING) + 1)
    return np.column_stack([np.interp(stations, along, axis) for axis in line.T])


def tolls_of(floor: Floor) -> Floats:
    """What a centimetre costs in each cell."""
    return np.asarray(1 + _SHYNESS * np.square((1 - floor.clearance / floor.build.room).clip(0)))


def graph_of(tolls: Floats, cell: float) -> Any:
    """Each cell joined to its eight neighbours, but for those whose toll is infinite."""
    numbers, edges = np.arange(tolls.size).reshape(tolls.shape), []
    for first, second, length in (
        (np.s_[:-1], np.s_[1:], 1.0),
        (np.s_[:, :-1], np.s_[:, 1:], 1.0),
        (np.s_[:-1, :-1], np.s_[1:, 1:], math.sqrt(2)),
        (np.s_[:-1, 1:], np.s_[1:, :-1], math.sqrt(2)),
    ):
        weights = (tolls[first] + tolls[second]) / 2 * length * cell
        kept = np.isfinite(weights)
        edges.append((weights[kept], numbers[first][kept], numbers[second][kept]))
    weights, starts, ends = map(np.concatenate, zip(*edges, strict=True))
    return scipy.sparse.csr_array((weights, (starts, ends)), shape=(tolls.size, tolls.size))


def traced(before: Ints, last: int) -> Ints:
    cells = [last]
    while before[cells[-1]] >= 0:
        cells.append(int(before[cells[-1]]))
    return np.array(cells[::-1])


def in_words(goal: Floats | Actor) -> str:
    return f"the {goal.label}" if isinstance(goal, Actor) else "({:g}, {:g})".format(*np.round(goal[:2]) + 0.0)


def length_of(path: Floats) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


class _Finder:
    def __init__(self, geometry: Geometry, floor: Floor, start: Floats) -> None:
        self._geometry, self._floor, self._start, self._build = geometry, floor, start, floor.build
        self._clearance, first = floor.clearance, floor.cell_of(start)
        self._first = int(np.ravel_multi_index(first, floor.shape))
        # It may have been put down nearer to something than it would choose to walk.
        is_near = np.linalg.norm(floor.places - start[:2], axis=-1) <= self._build.room + floor.cell
        least = np.where(is_near, min(self._build.radius, self._clearance[first] * 0.9), self._build.radius)
        self._is_open = (self._clearance >= least) & (floor.owners == FREE)
        self._is_open[first] = True
        self._distances, self._before = self._spread(np.where(self._is_open, tolls_of(floor), np.inf), [self._first])
        edges = np.concatenate([self._distances[[0, -1]].ravel(), self._distances[:, [0, -1]].ravel()])
        self.is_shut_in = not np.isfinite(edges).any()

    def near_place(self, place: Floats) -> Floats:
        """The extra cost of ending in each cell."""
        floor, cell = self._floor, self._floor.cell_of(place)
        words = f"The place {in_words(place)}"
        gaps = np.linalg.norm(floor.places - place[:2], axis=-1)
        is_end = gaps <= max(_NEAR_ENOUGH, floor.cell)
        if not np.isfinite(floor.heights[cell]):
            raise Blocked(f"{words} has no ground on this level. Give another.")
        if not (is_end & self._is_open).any():
            nearest = np.where(floor.owners != FREE, gaps, np.inf).argmin()
            how = "is taken by" if floor.owners[cell] >= 0 else "is too close to"
            raise Blocked(f"{words} {how} {self._names([floor.owners.flat[nearest]])}. Give another.")
        return np.where(is_end, 30 * gaps, np.inf)

    def near_thing(self, thing: Actor) -> Floats:
        """Nearness is measured round walls, so the far side of one is not near. What it lies on is reached over."""
        floor, geometry, beneath = self._floor, self._geometry, [thing]
        for actor in beneath:
            beneath += [it for it in geometry.supports(actor) if geometry.role(it) == "object" and it not in beneath]
        own, body = np.zeros(floor.shape, bool), geometry.body(thing, self._box())
        margin = 12.0 if (asset := geometry.asset(thing)) and asset.mount == "wall" else 0.0
        for solid in body.solids:
            own[floor.covered(solid, margin)] = True
        own[floor.cell_of(geometry.box(thing).mean(0))] |= not own.any()
        level = geometry.box(thing)[0, 2]
        is_raised = level > self._start[2] + 30
        low = (it for it in floor.actors if is_raised and geometry.role(it) == "object")
        over = [*beneath, *(it for it in low if geometry.box(it)[1, 2] < level + 30)]
        passed = [index for index, actor in enumerate(floor.actors) if actor in over]
        is_clear = own | (floor.owners < 0) | np.isin(floor.owners, passed)
        apart = self._build.front + 15
        furthest = apart + floor.cell + (120 if is_raised else 60)
        gaps, _ = self._spread(np.where(is_clear, 1.0, np.inf), np.flatnonzero(own).tolist(), furthest)
        return np.where(np.isfinite(gaps), 30 * np.abs(np.nan_to_num(gaps, posinf=0) - apart), np.inf)

    def cheapest(self, costs: Floats) -> Ints | None:
        totals = self._distances + costs
        return traced(self._before, int(totals.argmin())) if np.isfinite(totals.min()) else None

    def smoothed(self, cells: Ints, goal: Floats | Actor) -> Floats:
        """Pulled straight wherever that comes no nearer to anything than it must."""
        floor, points = self._floor, self._floor.places.reshape(-1, 2)[cells]
        points = np.vstack([self._start[:2], points[1:], points[-1:]])
        if not isinstance(goal, Actor) and math.dist(goal[:2], points[-1]) <= floor.cell:
            points[-1] = goal[:2]
        room = np.minimum(self._clearance.flat[np.append(cells, cells[-1])], self._build.room)
        corners = [0]
        while (last := corners[-1]) < len(points) - 1:
            stops = np.unique(np.geomspace(1, len(points) - 1 - last, 24).round().astype(int))[::-1] + last
            seen = (stop for stop in stops if self._is_in_sight(points[last], points[stop], room[last : stop + 1]))
            corners.append(int(next(seen, last + 1)))
        line = evenly(points[corners])
        heights = floor.heights[self._cells_of(line)]
        return np.column_stack([line, np.where(np.isfinite(heights), heights, self._start[2])])

    def obstruction(self, costs: Floats) -> str:
        """Tells what lies across the way that meets least."""
        floor = self._floor
        distances, before = self._spread(np.where(self._is_open, 1.0, 200.0), [self._first])
        totals = distances + np.where(np.isfinite(costs), 0, np.inf)
        if not np.isfinite(totals.min()):
            return "There is no place near that from which to reach it."
        cells = traced(before, int(totals.argmin()))
        shut = cells[~self._is_open.flat[cells]]
        nearest = scipy.ndimage.distance_transform_edt(
            floor.owners == FREE, return_distances=False, return_indices=True
        )
        owners = floor.owners[tuple(nearest.reshape(2, -1)[:, shut])]
        return (
            f"The way is barred by {self._names(owners.tolist())}. It needs a gap of {2 * self._build.radius:.0f} cm, "
            f"and gets over edges of {self._build.step:.0f} cm."
        )

    def _names(self, owners: Sequence[int]) -> str:
        names = (
            "a drop or a steep rise" if each == DROP else f"the {self._floor.actors[each].label}" for each in owners
        )
        return listed(list(dict.fromkeys(names))[:3]) or "something"

    def _box(self) -> Floats:
        (x0, y0), (x1, y1) = self._floor.places[0, 0], self._floor.places[-1, -1]
        return np.array([(x0, y0, self._start[2] - 2000), (x1, y1, self._start[2] + 2000)])

    def _cells_of(self, points: Floats) -> tuple[Ints, Ints]:
        rows, columns = np.rint((points - self._floor.corner) / self._floor.cell).astype(int).T
        return rows, columns

    def _is_in_sight(self, start: Floats, end: Floats, room: Floats) -> bool:
        cells = self._cells_of(np.linspace(start, end, 2 * len(room)))
        is_roomy = self._clearance[cells] >= np.repeat(room, 2) - 0.6 * self._floor.cell
        return bool((self._is_open[cells] & is_roomy).all())

    def _spread(self, tolls: Floats, sources: list[int], limit: float = np.inf) -> tuple[Floats, Ints]:
        """The cost of getting to each cell, and the cell before it."""
        graph = graph_of(tolls, self._floor.cell)
        distances, before, _ = scipy.sparse.csgraph.dijkstra(
            graph, False, sources, return_predecessors=True, limit=limit, min_only=True
        )
        return distances.reshape(tolls.shape), before
