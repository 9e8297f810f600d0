"""Gets a thing into a container on whose floor it cannot simply stand: onto the heap, or leaning on the side."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scenewright.core.arrays import Floats
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix
from scenewright.placement.items import Item, Outline, heading
from scenewright.placement.patches import Patch
from scenewright.placement.standing import rest_height
from scenewright.scene.convex import Convex
from scenewright.scene.geometry import DOWN, Body, Geometry

_CELLS_ACROSS_ITEM = 16
_MOST_CELLS = 100
_TILTS = (0.0, 3.0, 6.0, 10.0, 14.0, 18.0, 23.0, 28.0, 34.0, 40.0, 47.0, 54.0, 62.0, 70.0)


def heaped(geometry: Geometry, item: Item, outline: Outline, patch: Patch) -> Item | None:
    """At the lowest place that it would roll or slide to. Height maps find it, and one exact sweep the height."""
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


def leaning(geometry: Geometry, item: Item, patch: Patch) -> Item | None:
    """As a pen in a mug: its foot at one side, and tilted as far towards the other as it will go."""
    flat = item.outline((0.0, 0.0, 0.0))
    if not flat.body.solids or item.load:
        return None
    longest, thinnest = int(flat.size.argmax()), int(flat.size.argmin())
    # Its length is stood on end, and it leans the way that it is thinnest.
    upright = np.eye(3)[[thinnest, 3 - longest - thinnest, longest]] if longest != thinnest else np.eye(3)
    upright[1] *= np.linalg.det(upright)
    wider = patch.yaw + 90 * int(patch.half[1] > patch.half[0])
    for yaw in wider + np.array([0, 180, 90, 270, 45, 135, 225, 315]):
        found = None
        for tilt in _TILTS:
            outline = item.outline(matrix_to_rotator(rotator_to_matrix((-tilt, yaw, 0.0)) @ upright))
            back = float(np.abs(patch.axes @ heading(yaw)) @ patch.half) if not patch.round else patch.half.min()
            foot = outline.base.mean(0)
            for share in (1.0, 0.85, 0.7, 0.5, 0.25, 0.0):
                point = patch.center[:2] - heading(yaw) * back * share - foot
                if (height := rest_height(geometry, item, outline, patch, point)) is not None:
                    found = item.standing(np.array([*point, height]), outline.rotation)
                    break
            else:
                if found or tilt == _TILTS[2]:
                    break
        if found:
            return found
    return None


def _grid(corner: Floats, size: Floats, cell: float) -> Floats:
    """(rows, columns, 2)."""
    lines = (start + cell * np.arange(int(length / cell) + 1) for start, length in zip(corner, size, strict=True))
    return np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)


def _highest(solids: Iterable[Convex], grid: Floats) -> Floats:
    return Body.of(list(solids)).tops(grid.reshape(-1, 2)).reshape(grid.shape[:2])
