"""The seats, tops, shelves and hollows of a likeness, found by sounding its solids from above."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Asset, Surface
from scenewright.assets.labels import kind_labelled
from scenewright.core.arrays import Floats, Ints, vec3
from scenewright.scene.convex import Convex

_SIDE = 24
_LEVEL = 0.045  # of the height, or less for what is slender: what differs by less is one surface
_HEADROOM = 0.04
_LEAST_SHARE, _LEAST_SHELF, _LEAST_SHARE_ON_TOP = 0.12, 0.22, 0.03  # of the footprint
_MOST_LEVELS = 16


def surfaces_of(asset: Asset, solids: Sequence[Convex]) -> tuple[Surface, ...]:
    """The most natural first: a seat, then a top, then shelves from the bottom."""
    low, high = np.array(asset.bounds)
    size = high - low
    steps = (np.arange(_SIDE) + 0.5) / _SIDE
    places = low[:2] + np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1).reshape(-1, 2) * size[:2]
    bottoms, tops = np.array([solid.heights(places) for solid in solids]).transpose(1, 0, 2)
    height = max(size[2], 1e-3)
    covered = ((tops > tops[:, None] + 1e-3 * height) & (bottoms < tops[:, None] + _HEADROOM * height)).any(1)
    free, roof = np.where(covered, -np.inf, tops), tops.max(0).reshape(_SIDE, _SIDE)
    found, window = [], _LEVEL * min(height, 1.2 * size[:2].min())
    for _ in range(_MOST_LEVELS):
        if not len(levels := np.sort(free[np.isfinite(free)])):
            break
        start = levels[(levels.searchsorted(levels + window) - np.arange(len(levels))).argmax()]
        taken = (start <= free) & (free <= start + window)
        heights = np.where(taken, free, -np.inf).max(0).reshape(_SIDE, _SIDE)
        free = np.where(taken, -np.inf, free)
        found += [each for area in _areas(heights) if (each := _surface(area, heights, roof, low, size))]
    return _named(asset, found)


def _areas(heights: Floats) -> list[Ints]:
    from scipy import ndimage

    labels, count = ndimage.label(np.isfinite(heights))
    areas = (labels == number for number in range(1, count + 1))
    return [area for area in areas if area.mean() >= _LEAST_SHARE_ON_TOP]


def _surface(area: Ints, heights: Floats, roof: Floats, low: Floats, size: Floats) -> Surface | None:
    cells = np.argwhere(area)
    first, last, levels = cells.min(0), cells.max(0), heights[area]
    fill, level = len(cells) / (last - first + 1).prod(), float(levels.max())
    higher = roof > level + _HEADROOM * size[2]
    row, column = (first + last) // 2
    around = (higher[:row, column], higher[row:, column], higher[row, :column], higher[row, column:])
    is_covered = higher[area].mean() > 0.8
    if fill < (0.3 if is_covered else 0.6) or (last - first).min() < 1:  # A rim, or a slope's contour.
        return None
    is_walled = not is_covered and all(side.any() for side in around)
    is_flat_top = not higher.any() and np.ptp(levels) < 0.1 * _LEVEL * size[2] + 1e-3
    if area.mean() < (_LEAST_SHELF if is_covered else _LEAST_SHARE) and not (is_walled or is_flat_top):
        return None
    # It is known to reach only the middles of its outer cells, unless those are at the edge of the whole.
    ends = np.array([np.where(first == 0, 0, first + 0.5), np.where(last == _SIDE - 1, _SIDE, last + 0.5)])
    ends = low[:2] + ends / _SIDE * size[:2]
    if np.ptp(ends, axis=0).min() < max(0.05 * min(size[2], size[:2].max()), 0.1 * size[:2].min()):  # An edge.
        return None
    return Surface(
        name="shelf" if is_covered else "inside" if is_walled else "top",
        center=vec3((*ends.mean(0), min(level, low[2] + size[2]))),
        size=vec3((*np.ptp(ends, axis=0), 0))[:2],
        round=bool(fill < 0.86 and not area[np.ix_((first[0], last[0]), (first[1], last[1]))].any()),
        inside=bool(is_covered or is_walled),
        uneven=float(np.ptp(levels)),
    )


def _named(asset: Asset, found: list[Surface]) -> tuple[Surface, ...]:
    kind = KINDS.get(kind_labelled(asset.name) or "")
    (_, _, foot), (_, _, top) = asset.bounds
    uncovered = sorted((each for each in found if each.name != "shelf"), key=lambda each: -each.size[0] * each.size[1])
    shelves = sorted((each for each in found if each.name == "shelf"), key=lambda each: each.center[2])
    if uncovered and uncovered[0].inside:  # The rest is its rim.
        uncovered = [each for each in uncovered if each.inside or np.prod(each.size) > np.prod(uncovered[0].size) / 4]
    if uncovered and asset.shape_from != "bounds":
        level = uncovered[0].center[2]
        has_backrest = asset.has_front and not asset.front_assumed and 0.3 < (level - foot) / (top - foot + 1e-9) < 0.7
        if (kind.category == "seating" and "bed" not in kind.name) if kind else has_backrest:
            seats = [each for each in uncovered if abs(each.center[2] - level) < 0.1 * (top - foot)]
            return tuple(replace(each, name="seat", inside=False) for each in seats)
    if (kind and "shel" in kind.name) or "shel" in asset.name.casefold():
        return (*_numbered(shelves), *uncovered)
    return (*uncovered, *_numbered(shelves))


def _numbered(shelves: list[Surface]) -> list[Surface]:
    levels = sorted({round(each.center[2], 1) for each in shelves})
    return [replace(each, name=f"shelf {levels.index(round(each.center[2], 1)) + 1}") for each in shelves]
