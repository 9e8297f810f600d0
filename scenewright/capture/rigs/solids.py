"""A scene's solids, for testing many thousands of points and lines at once."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenewright.core.arrays import Flags, Floats
from scenewright.scene.convex import Convex
from scenewright.scene.geometry import Body, Geometry, boxes_overlap
from scenewright.scene.records import Actor

_AXES = np.eye(3)
_ROUND = np.array([(x, y, z) for x in (0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if (x, y, z) > (0, 0, 0)])
_BATCH = 20_000  # lines at a time, which bounds the memory


class _Slabs(NamedTuple):
    """The space between pairs of parallel planes."""

    normals: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, solid: Convex) -> "_Slabs":
        own = _ROUND / np.linalg.norm(_ROUND, axis=1, keepdims=True) if solid.radius else solid.normals
        normals = np.vstack([_AXES, own[np.abs(own).max(1) < 1 - 1e-9]])
        return cls(normals, *solid.extent(normals))

    def entered(self, starts: Floats, ways: Floats, margin: float) -> Floats:
        """The share of each line that comes before it: 0 from inside, and infinite for a miss."""
        at, speeds = self.normals @ starts.T, self.normals @ ways.T
        speeds[np.abs(speeds) < 1e-12] = 1e-12
        first, second = (self.low[:, None] - margin - at) / speeds, (self.high[:, None] + margin - at) / speeds
        enter, leave = np.minimum(first, second).max(0).clip(0), np.maximum(first, second).min(0)
        return np.where(enter <= np.minimum(leave, 1), enter, np.inf)


class _Piece:
    """An actor, whose convex parts are worked out only if a line comes near."""

    def __init__(self, geometry: Geometry, actor: Actor, near: Floats) -> None:
        self._geometry, self.actor, self._near = geometry, actor, near

    @cached_property
    def body(self) -> Body:
        return self._geometry.body(self.actor, self._near)

    @cached_property
    def parts(self) -> list[_Slabs]:
        return [_Slabs.of(solid) for solid in self.body.solids]


def is_shown(actor: Actor) -> bool:
    return bool(actor.mesh and actor.mesh.mesh and actor.mesh.visible and not actor.hidden)


class Solids:
    """The colliders of some actors within the box `near`, and any `boxes` (N, 2, 3) besides."""

    def __init__(self, geometry: Geometry, actors: Iterable[Actor], near: Floats, boxes: Iterable[Floats] = ()) -> None:
        actors = [actor for actor in actors if geometry.bounds(actor) is not None]
        self._pieces = [_Piece(geometry, actor, near) for actor in actors]
        self._boxes = np.array([*map(geometry.box, actors), *boxes]).reshape(-1, 2, 3)

    def reach(self, starts: Floats, ends: Floats, margin: float = 0.0) -> Floats:
        """The share of each line (..., 3) that is free, to within `margin` of a solid: 1 if all of it is."""
        starts, ends = np.broadcast_arrays(starts, ends)
        shape, starts, ends = starts.shape[:-1], starts.reshape(-1, 3), ends.reshape(-1, 3)
        shares = np.ones(len(starts))
        for first in range(0, len(starts), _BATCH):
            batch = slice(first, first + _BATCH)
            for _, rows, entered in self._hits(starts[batch], ends[batch], margin):
                shares[first + rows] = np.minimum(shares[first + rows], entered)
        return shares.reshape(shape)

    def are_clear(self, points: Floats, margin: float) -> Flags:
        return np.asarray(self.reach(points, points, margin) == 1)

    def in_the_way(self, starts: Floats, ends: Floats, margin: float = 0.0) -> Actor | None:
        """The actor that most of these lines meet."""
        starts, ends = (each.reshape(-1, 3) for each in np.broadcast_arrays(starts, ends))
        hits = [(int(np.isfinite(entered).sum()), index) for index, _, entered in self._hits(starts, ends, margin)]
        count, index = max((hit for hit in hits if hit[1] < len(self._pieces)), default=(0, 0))
        return self._pieces[index].actor if count else None

    def _hits(self, starts: Floats, ends: Floats, margin: float) -> Iterator[tuple[int, NDArray[np.intp], Floats]]:
        ways, lows, highs = ends - starts, np.minimum(starts, ends).T.copy(), np.maximum(starts, ends).T.copy()
        span = np.array([lows.min(1), highs.max(1)])
        for index in np.flatnonzero(boxes_overlap(self._boxes, span, margin + 1e-6)).tolist():
            low, high = self._boxes[index]
            rows = np.flatnonzero(((lows <= high[:, None] + margin) & (highs >= low[:, None] - margin)).all(0))
            entered = _Slabs(_AXES, low, high).entered(starts[rows], ways[rows], margin)
            rows, entered = rows[np.isfinite(entered)], entered[np.isfinite(entered)]
            if len(rows) and index < len(self._pieces):
                entered, near_starts, near_ways = np.full(len(rows), np.inf), starts[rows], ways[rows]
                piece = self._pieces[index]
                for part in np.flatnonzero(boxes_overlap(piece.body.boxes, span, margin + 1e-6)):
                    entered = np.minimum(entered, piece.parts[part].entered(near_starts, near_ways, margin))
            yield index, rows, entered
