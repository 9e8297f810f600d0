"""The shape of a mesh that has no simple collision, carved out of its bounds by line traces.

A first cast finds the planes in which its faces lie, so that thin legs and shelves get cells of their own. A second
goes through every row of cells from both ends. What no line passes through is solid, and is cut into convex pieces.
"""

import heapq
import itertools
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from scenewright.assets.form import Asset, Part, Shape
from scenewright.assets.kit.solid import box_around
from scenewright.core.arrays import Floats, Ints
from scenewright.engines.unreal.likeness.assembly import stretched, studied
from scenewright.engines.unreal.likeness.shapes import corners_of, faces_of, hull, mesh_of

# Takes starts and ends (N, 3), and gives the points that are hit, or NaN. All are in the asset's own space.
Cast: TypeAlias = Callable[[Floats, Floats], Floats]

_CELLS = 21
_MOST_FACES = 14  # on each axis
_MOST_PIECES = 48
_PROBES = np.array([0.015, 0.05, 0.12, 0.25, 0.42, 0.58, 0.75, 0.88, 0.95, 0.985])
_SOUNDINGS = np.array(
    [[0.5, 0.5], [0.27, 0.31], [0.73, 0.69], [0.3, 0.74], [0.7, 0.26], [0.045, 0.045], [0.955, 0.955]]
)
_STAGES = 12
_OUTSIDE = 0.02
_SAME = 0.002
_WASTE = 0.001  # of the bounds' volume: a hollow this small is filled
_SQUARE = 0.8  # a piece that fills this much of its box is that box


class _Cells(NamedTuple):
    """Arrays over the grid, in a space where the bounds are the unit cube."""

    solid: NDArray[np.bool_]
    centers: Floats  # (..., 3)
    volumes: Floats
    boxes: Floats  # (..., 2, 3), cut back to the surface where a line met it


def traced(asset: Asset, cast: Cast) -> Asset | None:
    """The same asset with colliders that follow its mesh, from two casts. None if nothing is hit."""
    box = np.array(asset.bounds)
    low, size = box[0], np.ptp(box, axis=0)
    if size.min() < 1e-3 * size.max():  # A sheet is its bounds.
        return replace(asset, shape_from="traces")

    def unit_cast(starts: Floats, ends: Floats) -> Floats:
        return np.asarray((cast(low + starts * size, low + ends * size) - low) / size)

    if not (planes := _planes(unit_cast)) or not (cells := _carve(planes, unit_cast)).solid.any():
        return None
    colliders = tuple(_shape_of(cells, piece, low, size) for piece in _convex_pieces(cells))
    drawn = Part(name="traced", mesh=mesh_of(stretched(np.vstack([*map(faces_of, colliders)]), box)), slot=0)
    return studied(replace(asset, colliders=colliders, parts=(drawn,), shape_from="traces"))


def _lines(axis: int, across: Floats, start: float, end: float) -> Floats:
    """(N, 2, 3): lines along an axis, through places (N, 2) on the other two."""
    return np.stack([np.insert(across, axis, each, axis=1) for each in (start, end)], axis=1)


def _through(axis: int, first: Floats, second: Floats) -> Floats:
    """Lines through a grid, upwards along the axis and then downwards."""
    across = np.stack(np.meshgrid(first, second, indexing="ij"), axis=-1).reshape(-1, 2)
    lines = _lines(axis, across, -_OUTSIDE, 1 + _OUTSIDE)
    return np.vstack([lines, lines[:, ::-1]])


def _planes(cast: Cast) -> list[Floats]:
    """The cells' borders on each axis, or nothing if no line hits."""
    stages = list(itertools.pairwise(np.linspace(-_OUTSIDE, 1 + _OUTSIDE, _STAGES + 1)))
    groups = []
    for axis in range(3):
        # Short lines, which start inside the bounds, find the faces that others hide.
        short = np.vstack([_lines(axis, _SOUNDINGS, *stage) for stage in stages])
        groups.append(np.vstack([_through(axis, _PROBES, _PROBES), short, short[:, ::-1]]))
    lines = np.vstack(groups)
    hits = cast(lines[:, 0], lines[:, 1])
    if np.isnan(hits).all():
        return []
    hits[np.abs(hits - lines[:, 0]).max(1) < 1e-6] = np.nan  # It started inside.
    inner = np.arange(len(groups[0])) >= 2 * len(_PROBES) ** 2
    return [_borders(each[:, axis], np.where(inner, 2, 1)) for axis, each in enumerate(np.split(hits, 3))]


def _borders(depths: Floats, weights: Ints) -> Floats:
    met = np.isfinite(depths)
    depths, weights, borders = depths[met], weights[met], [0.0, 1.0]
    votes = (np.abs(depths[:, None] - depths) < _SAME) @ weights
    for index in np.argsort(-votes, kind="stable"):
        if votes[index] < 3 or len(borders) > _MOST_FACES:
            break
        if 0 < depths[index] < 1 and np.abs(np.array(borders) - depths[index]).min() > 2 * _SAME:
            borders.append(float(depths[index]))
    borders.sort()
    gaps, counts = np.diff(borders), np.ones(len(borders) - 1, int)
    for _ in range(_CELLS - len(gaps)):
        counts[(gaps / counts).argmax()] += 1
    steps = zip(borders, borders[1:], counts, strict=False)
    return np.concatenate([*(np.linspace(start, end, count, endpoint=False) for start, end, count in steps), [1.0]])


def _carve(planes: list[Floats], cast: Cast) -> _Cells:
    middles = [(each[1:] + each[:-1]) / 2 for each in planes]
    lines = np.vstack([_through(axis, *middles[:axis], *middles[axis + 1 :]) for axis in range(3)])
    hits = cast(lines[:, 0], lines[:, 1]).reshape(3, 2, _CELLS, _CELLS, 3)
    lows, highs = (np.stack(np.meshgrid(*(p[cut] for p in planes), indexing="ij"), -1) for cut in np.s_[:-1, 1:])
    centers, boxes = (lows + highs) / 2, np.stack([lows, highs], axis=-2)
    unseen, struck = np.ones((_CELLS,) * 3, bool), np.zeros((_CELLS,) * 3, bool)
    for axis in range(3):
        first, last = (np.expand_dims(each[..., axis].clip(0, 1), axis) for each in hits[axis])
        first, last = np.where(np.isnan(first), last, first), np.where(np.isnan(last), first, last)
        low, high = lows[..., axis], highs[..., axis]
        unseen &= (first <= centers[..., axis]) & (centers[..., axis] <= last)
        # A shell thinner than a cell is kept by the cells in which it was hit.
        inside = np.minimum(_SAME, np.abs(last - first) / 2)
        for side, (depth, within) in enumerate(((first, first + inside), (last, last - inside))):
            here = (low <= within) & (within <= high)
            struck |= here
            boxes[..., side, axis] = np.where(here, depth, boxes[..., side, axis])
    return _Cells(unseen | struck, centers, (highs - lows).prod(-1), boxes)


_Piece: TypeAlias = tuple[slice, ...]


def _convex_pieces(cells: _Cells) -> list[_Piece]:
    """Cuts the piece whose hull takes in the most empty space, again and again."""
    order = itertools.count()
    heap: list[tuple[float, int, _Piece]] = []

    def keep(piece: _Piece) -> None:
        if len(found := np.argwhere(cells.solid[piece])):
            spans = zip(piece, found.min(0), found.max(0), strict=True)
            tight = tuple(slice(whole.start + first, whole.start + last + 1) for whole, first, last in spans)
            heapq.heappush(heap, (-_waste(cells, tight), next(order), tight))

    keep((slice(0, _CELLS),) * 3)
    while len(heap) < _MOST_PIECES and -heap[0][0] > _WASTE:
        for half in _halves(cells, heapq.heappop(heap)[2]):
            keep(half)
    return [piece for _, _, piece in heap]


def _waste(cells: _Cells, piece: _Piece) -> float:
    from scipy.spatial import ConvexHull

    solid = cells.solid[piece]
    if solid.all():
        return 0.0
    # Tiny cubes give the hull a volume even where the piece is one cell thick.
    centers = cells.centers[piece][solid]
    faces = ConvexHull(corners_of(np.stack([centers - 1e-4, centers + 1e-4], axis=1)).reshape(-1, 3)).equations
    inside = (cells.centers[piece][~solid] @ faces[:, :3].T + faces[:, 3] < 0).all(1)
    return float(cells.volumes[piece][~solid][inside].sum())


def _halves(cells: _Cells, piece: _Piece) -> list[_Piece]:
    """At the plane that best parts solid from empty, or near the middle where none does."""
    volumes, best = cells.volumes[piece], (np.inf, 0, 0)
    for axis in range(3):
        others = tuple(each for each in range(3) if each != axis)
        whole, full = (each.sum(others).cumsum() for each in (volumes, volumes * cells.solid[piece]))
        if len(whole) > 1:
            sides = ((whole[:-1], full[:-1]), (whole[-1] - whole[:-1], full[-1] - full[:-1]))
            mixed = sum(solid * (1 - solid / both) for both, solid in sides)
            length = np.ptp(cells.centers[piece][..., axis])
            score = mixed * (1 - 0.4 * length * whole[:-1] * (whole[-1] - whole[:-1]) / whole[-1] ** 2)
            if axis == 2:  # A shelf is little of the whole, and the very thing that must come out right.
                layers = cells.solid[piece].mean((0, 1))
                score *= np.where((np.abs(np.diff(layers)) > 0.3) & (np.maximum(layers[1:], layers[:-1]) == 1), 0.3, 1)
            best = min(best, (score.min(), axis, int(score.argmin()) + 1))
    _, axis, at = best
    span = piece[axis]
    cuts = (slice(span.start, span.start + at), slice(span.start + at, span.stop))
    return [(*piece[:axis], cut, *piece[axis + 1 :]) for cut in cuts]


def _shape_of(cells: _Cells, piece: _Piece, low: Floats, size: Floats) -> Shape:
    solid = cells.solid[piece]
    boxes = cells.boxes[piece][solid]
    points = low + corners_of(boxes).reshape(-1, 3) * size
    around = box_around(points)
    filled = np.ptp(boxes * size, axis=1).prod(1).sum()
    return around if filled > _SQUARE * np.prod(around.size) > 0 else hull(points)
