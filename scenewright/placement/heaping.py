"""Lets a thing into an open container from above, at the lowest place that it would roll or slide to.

Height maps find that place, and one exact sweep then gives the height.
"""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scenewright.core.arrays import Floats
from scenewright.placement.items import Item, Outline
from scenewright.placement.patches import Patch
from scenewright.scene.convex import Convex
from scenewright.scene.geometry import DOWN, Geometry

_CELLS_ACROSS_ITEM = 16
_MOST_CELLS = 100


def heaped(geometry: Geometry, item: Item, outline: Outline, patch: Patch) -> Item | None:
    if not outline.body.solids:
        return None
    box, own = geometry.box(patch.owner), outline.body.box()
    size, room = np.ptp(own, axis=0)[:2], np.ptp(box, axis=0)[:2]
    if (size > 1.5 * room).any():
        return None
    cell = max(size.max() / _CELLS_ACROSS_ITEM, room.max() / _MOST_CELLS)
    footprint, field = _grid(own[0, :2], size, cell), _grid(box[0, :2] - size / 2, room + size, cell)
    underside = -_highest(
        (solid.transformed(np.diag([1, 1, -1.0]), np.zeros(3)) for solid in outline.body.solids), footprint
    )
    rim, reach = box[1, 2], box + np.array([[0, 0, 1], [0, 0, outline.size[2]]])
    solids = (solid for _, body in geometry.obstacles(reach) for solid in body.solids if solid.box()[0, 2] < rim)
    terrain = _highest(solids, field)
    levels = (sliding_window_view(terrain, underside.shape) - underside).max((2, 3))
    pivots = field[: levels.shape[0], : levels.shape[1]] - footprint[0, 0]
    # Only where its middle is over the container itself, and not beside it.
    over = np.isfinite(_highest(geometry.body(patch.owner).solids, pivots + own.mean(0)[:2]))
    off_centre = np.linalg.norm(pivots + own.mean(0)[:2] - patch.center[:2], axis=-1)
    best = np.unravel_index(np.where(over, levels + off_centre * 1e-3, np.inf).argmin(), levels.shape)
    if not (over[best] and np.isfinite(levels[best])):
        return None
    start = levels[best] + 4 * cell + 1
    contacts = geometry.contacts(outline.body.moved(np.array([*pivots[best], start])), DOWN, 0, 8 * cell + 2)
    if not contacts or contacts[0][0].enter < 0 or (height := start - contacts[0][0].enter) + outline.bottom > rim - 1:
        return None
    return item.standing(np.array([*pivots[best], height]), outline.rotation)


def _grid(corner: Floats, size: Floats, cell: float) -> Floats:
    """(rows, columns, 2)."""
    lines = (start + cell * np.arange(int(length / cell) + 1) for start, length in zip(corner, size, strict=True))
    return np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)


def _highest(solids: Iterable[Convex], grid: Floats) -> Floats:
    places = grid.reshape(-1, 2)
    tops = np.full(len(places), -np.inf)
    for solid in solids:
        low, high = solid.box()[:, :2]
        under = ((low <= places) & (places <= high)).all(1)
        tops[under] = np.maximum(tops[under], solid.heights(places[under])[1])
    return tops.reshape(grid.shape[:2])
