"""Which things are too near each other, in time that grows with their number and not its square."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import cKDTree

from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.pcg.graph.lattice import TooMany
from scenewright.pcg.graph.limits import MAX_PAIRS
from scenewright.pcg.graph.points import Points

_FIRST_BATCH, _BATCH_GROWTH = 500, 4
_PROBES = 50


def close_pairs(places: Floats, radii: Floats, others: Floats, other_radii: Floats) -> tuple[Ints, Ints, Floats]:
    """The rows of each pair of discs or balls that meet, and the distance between their middles."""
    found = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
    theirs = list(_by_size(others, other_radii))
    mine = theirs if others is places else _by_size(places, radii)
    for rows, tree, radius in mine if theirs else ():
        for other_rows, other_tree, other_radius in theirs:
            if tree.n * other_tree.n > MAX_PAIRS:
                probes = tree.data[:: max(tree.n // _PROBES, 1)]
                around = other_tree.query_ball_point(probes, radius + other_radius, return_length=True)
                if np.mean(around) * tree.n > MAX_PAIRS:
                    raise TooMany(f"Over {MAX_PAIRS:,} pairs of things overlap. Lower a density, a size or a gap.")
            pairs = tree.sparse_distance_matrix(other_tree, radius + other_radius, output_type="ndarray")
            first, second = rows[pairs["i"]], other_rows[pairs["j"]]
            meet = pairs["v"] <= radii[first] + other_radii[second]
            found.append((first[meet], second[meet], pairs["v"][meet]))
    first, second, distances = map(np.concatenate, zip(*found, strict=True))
    return first, second, distances


def _by_size(places: Floats, radii: Floats) -> Iterator[tuple[Ints, "cKDTree[None]", float]]:
    """Apart, so that one giant does not make every blade of grass search as far as it reaches."""
    if len(radii):
        classes = np.log2((radii.max() + 1) / (radii + 1)).astype(int) // 2
        for each in np.flatnonzero(np.bincount(classes)):
            rows = np.flatnonzero(classes == each)
            yield rows, cKDTree(places[rows], balanced_tree=False, compact_nodes=False), float(radii[rows].max())


def clashes(points: Points, others: Points, spacing: float, size: float, gap: float = 0.0) -> tuple[Ints, Ints]:
    """Pairs nearer than `spacing`, or whose things, at `size` times their width, come within `gap` of each other.

    Only the heights that two things share count, so a fern may stand under a tree's crown.
    """
    layered = points.layered or others.layered

    def bounds(each: Points) -> tuple[Floats, Floats]:
        radii = each.radius() * size + gap / 2
        if layered:
            return each.position, np.maximum(np.hypot(radii, each.height if size else 0), spacing / 2)
        return each.xy, np.maximum(radii, spacing / 2)

    mine = bounds(points)
    first, second, distances = close_pairs(*mine, *(mine if others is points else bounds(others)))
    rise = others.position[second, 2] - points.position[first, 2]
    reach = np.minimum(points.height[first], rise + others.height[second])
    needed = (points.radius(reach, first) + others.radius(reach - rise, second)) * size + gap
    if layered:
        meet = (np.linalg.norm(points.xy[first] - others.xy[second], axis=1) < needed) & (reach > np.maximum(rise, 0))
    else:
        meet = distances < needed
    clash = meet | (distances < spacing - 1e-6)
    return first[clash], second[clash]


def crowded(points: Points, others: Points, spacing: float, size: float, gap: float) -> Flags:
    """Whether each clashes with any of the others. The nearest one settles most, however wide the spacing or gap."""
    out = np.zeros(len(points), bool)
    if (least := max(spacing - 1e-6, gap)) > 0 and not (points.layered or others.layered):
        out |= cKDTree(others.xy, balanced_tree=False).query(points.xy, distance_upper_bound=least)[0] < least
    rest = np.flatnonzero(~out)
    out[rest[clashes(points[rest], others, spacing, size, gap)[0]]] = True
    return out


def spaced(points: Points, spacing: float, size: float, gap: float) -> Ints:
    """The rows that stay if each in turn, by rank, stays unless it clashes with one that has.

    Batches grow, and each is first tried against what stays already, so that a crowd never meets all of itself.
    """
    order, kept = np.argsort(points.rank, kind="stable"), np.empty(0, int)
    start, end = 0, _FIRST_BATCH
    while start < len(order):
        rows = order[start:end]
        rows = np.delete(rows, clashes(points[rows], points[kept], spacing, size, gap)[0])
        batch = points[rows]
        earlier, later = clashes(batch, batch, spacing, size, gap)
        ordered = earlier < later
        kept = np.concatenate([kept, rows[_winners(len(rows), earlier[ordered], later[ordered])]])
        start, end = end, end * _BATCH_GROWTH
    return np.sort(kept)


def _winners(count: int, earlier: Ints, later: Ints) -> Flags:
    """In each round, whoever has no earlier rival left stays, and puts out its later ones."""
    stays = np.ones(count, bool)
    while len(earlier):
        waiting = np.zeros(count, bool)
        waiting[later] = True
        stays[later[~waiting[earlier]]] = False
        undecided = stays[earlier] & stays[later]
        earlier, later = earlier[undecided], later[undecided]
    return stays
