"""Finds a way over the land, and lays a trail along it."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d, minimum_filter1d
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from scenewright.assets.form import Asset, Shape
from scenewright.assets.kit import Kit, grid, smoothed
from scenewright.assets.kit.solid import unit
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, vec3
from scenewright.core.rotations import look_along
from scenewright.pcg.graph.shapes import Area
from scenewright.pcg.land.relief import eased, places_of

Heights: TypeAlias = Callable[[Floats], Floats]
_STEPS = 64  # of the grid that is searched, each way
_MOVES = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2))
_EASY_GRADE = 0.12  # Twice as steep costs four times as much more.
_ELBOW_ROOM = 250.0
_WAVELENGTH = 1500.0
_ABOVE = 2.0
_PLANKS = 48


def evenly(line: Floats) -> Floats:
    """The same line through points that are about 30 cm apart, or farther on a very long one."""
    along = _along(line)
    stops = np.linspace(0, along[-1], int(np.clip(along[-1] / 30, 8, 3000)))
    return np.stack([np.interp(stops, along, values) for values in line.T], axis=1)


def _along(line: Floats) -> Floats:
    return np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())


def _sideways(line: Floats) -> Floats:
    return np.asarray(unit(np.gradient(line, axis=0))[:, ::-1] * (1, -1))


def route(
    first: Floats, final: Floats, bounds: Floats, heights: Heights, avoided: Area, width: float, seed: int
) -> Floats | None:
    """The easiest way within the box `bounds`, made to wind where there is room. None if all ways are barred.

    `first` and `final` (2, 2) are its straight ends.
    """
    start, end = first[1], final[0]

    def room(places: Floats) -> Floats:
        return avoided.distance(places, width / 2 + _ELBOW_ROOM) - width / 2

    between = np.array([np.minimum(start, end), np.maximum(start, end)])
    met = [
        Area(each).box for each in shapely.get_parts(avoided.shape) if each.intersects(shapely.LineString([start, end]))
    ]
    corners, spare = np.vstack([between, *met]), 600 + 0.25 * float(np.linalg.norm(end - start))
    low = np.maximum(corners.min(axis=0) - spare, np.minimum(bounds[0], between[0]))
    high = np.minimum(corners.max(axis=0) + spare, np.maximum(bounds[1], between[1]))
    places = places_of(*np.linspace(low, high, _STEPS).T).reshape(-1, 2)
    z, free = heights(places), room(places)
    toll = 1 + 4 * (1 - free / _ELBOW_ROOM) ** 2
    numbers = np.pad(np.where(free > 0, np.arange(len(places)), -1).reshape(_STEPS, -1), 2, constant_values=-1)
    pairs = np.hstack([np.stack([numbers, np.roll(numbers, move, (0, 1))]).reshape(2, -1) for move in _MOVES])
    here, there = pairs[:, (pairs >= 0).all(axis=0)]
    lengths = np.linalg.norm(places[here] - places[there], axis=1).clip(1e-9)
    costs = lengths * (toll[here] + toll[there] + ((z[here] - z[there]) / lengths / _EASY_GRADE) ** 2)
    source, last = (int(np.where(free > 0, np.hypot(*(places - at).T), np.inf).argmin()) for at in (start, end))
    ways = coo_array((costs, (here.astype(np.int32), there.astype(np.int32))), (len(places),) * 2)
    total, before = dijkstra(ways, False, np.array([source]), True)
    if not np.isfinite(total[0, last]) or free[source] <= 0:
        return None
    steps = [last]
    while steps[-1] != source:
        steps.append(before[0, steps[-1]])
    line = evenly(smoothed(np.vstack([first, places[steps[-3:1:-1]], final]), 2))
    return _wound(line, room, seed)


def _wound(line: Floats, room: Heights, seed: int) -> Floats:
    step, random = max(float(np.linalg.norm(line[1] - line[0])), 1.0), np.random.default_rng(seed)
    along, spread = np.arange(len(line)) * step, 130 / step
    ease = eased(np.minimum(along, along[-1] - along) / 450)[:, None]
    line = line + ease * (gaussian_filter1d(line, spread, axis=0, mode="nearest") - line)
    sway = sum(size * np.sin(along / _WAVELENGTH * 2 * np.pi / size + random.uniform(0, 7)) for size in (0.8, 1.9))
    allowed = gaussian_filter1d(minimum_filter1d(room(line).clip(0) / _ELBOW_ROOM, int(2 * spread) + 1), spread)
    return evenly(line + _sideways(line) * ease * (80 * sway * allowed)[:, None])


def trail_asset(library: AssetLibrary, line: Floats, width: float, heights: Heights, color: str) -> Asset:
    """A strip of trodden earth with ragged edges and round ends, just over the ground."""
    along = _along(line)
    blunt = np.sqrt((np.minimum(along, along[-1] - along) / (0.6 * width)).clip(0.2, 1))[:, None]
    rough = np.random.default_rng(0).normal(size=(len(line), 2))
    edges = (1 + 0.04 * rough + 0.3 * gaussian_filter1d(rough, 4, axis=0)).clip(0.7, 1.15) / 1.15 * blunt
    offsets = np.hstack([edges[:, :1] * (1, 0.5), 0 * blunt, edges[:, 1:] * (-0.5, -1)]) * width / 2
    places = line[:, None] + _sideways(line)[:, None] * offsets[..., None]
    z = heights(places.reshape(-1, 2)).reshape(offsets.shape)
    # Where a ridge runs between two rows, both rise by as much as it would show through.
    ridges = heights((places[1:] + places[:-1]).reshape(-1, 2) / 2).reshape(-1, 5) - (z[1:] + z[:-1]) / 2
    padded = np.pad(ridges.clip(0), ((1, 1), (0, 0)))
    kit = Kit(library.build_material, 1.0)
    strip = grid(np.dstack([places, z + np.maximum(padded[1:], padded[:-1]) + _ABOVE]))
    kit.add("soil", replace(strip, uvs=strip.positions[:, :2] / 5, proxy=_planks(line, z[:, 2], width)), color=color)
    return kit.finish("path", False, "floor", "covering")


def _planks(line: Floats, z: Floats, width: float) -> tuple[Shape, ...]:
    """Its likeness in boxes, laid end to end and half buried."""
    ends = np.column_stack([line, z])[np.linspace(0, len(line) - 1, min(len(line), _PLANKS + 1)).astype(int)]
    return tuple(
        Shape(
            kind="box",
            center=vec3((start + end) / 2),
            size=(float(np.linalg.norm(end - start)) + 0.1 * width, 0.85 * width, 10.0),
            rotation=look_along(end - start),
        )
        for start, end in itertools.pairwise(ends)
        if (start != end).any()
    )
