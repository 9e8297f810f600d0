"""Convex solids, and exact tests between them by separating axes."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from scenewright.assets.form import Shape
from scenewright.core.arrays import Floats, Ints, cross, distinct_rows
from scenewright.core.rotations import rotator_to_matrix

_CYLINDER_SIDES = 24
NO_DIRECTIONS = np.zeros((0, 3))


class Convex(NamedTuple):
    """The hull of `points`, or a sphere of `radius` around its single point."""

    points: Floats
    normals: Floats  # of the faces, each direction once
    edges: Floats  # directions, each once
    radius: float = 0.0

    def moved(self, offset: Floats) -> "Convex":
        return self._replace(points=self.points + offset)

    def transformed(self, linear: Floats, offset: Floats) -> "Convex":
        if not self.radius:
            normals = _unit(self.normals @ np.linalg.inv(linear))
            return Convex(self.points @ linear.T + offset, normals, _unit(self.edges @ linear.T))
        scales = np.linalg.norm(linear, axis=0)
        if np.ptp(scales) < 1e-4 * scales[0]:
            return self._replace(points=self.points @ linear.T + offset, radius=self.radius * float(scales[0]))
        return _faceted_sphere().transformed(linear * self.radius, linear @ self.points[0] + offset)

    def box(self) -> Floats:
        """(2, 3): the least and greatest corner."""
        return np.array([self.points.min(0) - self.radius, self.points.max(0) + self.radius])

    def extent(self, axes: Floats) -> tuple[Floats, Floats]:
        along = self.points @ np.ascontiguousarray(axes.T)
        return along.min(0) - self.radius, along.max(0) + self.radius

    def holds(self, points: Floats, depth: float) -> bool:
        """Whether any of the points lies at least this deep inside."""
        if self.radius:
            return bool((np.linalg.norm(points - self.points[0], axis=1) < self.radius - depth).any())
        along, (low, high) = points @ self.normals.T, self.extent(self.normals)
        return bool(((along > low + depth) & (along < high - depth)).all(1).any())

    def heights(self, places: Floats) -> tuple[Floats, Floats]:
        """Where upright lines through (N, 2) places enter and leave it: +inf and -inf for those that miss."""
        if self.radius:
            squared = self.radius**2 - ((places - self.points[0, :2]) ** 2).sum(1)
            half = np.where(squared >= 0, np.sqrt(np.abs(squared)), -np.inf)
            return self.points[0, 2] - half, self.points[0, 2] + half
        slopes = np.where(np.abs(self.normals[:, 2]) < 1e-9, 1e-9, self.normals[:, 2])
        low, high = ((bound - places @ self.normals[:, :2].T) / slopes for bound in self.extent(self.normals))
        bottom, top = np.minimum(low, high).max(1), np.maximum(low, high).min(1)
        return np.where(bottom <= top, bottom, np.inf), np.where(bottom <= top, top, -np.inf)


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray((vectors / np.maximum(lengths, 1e-9)[:, None]).compress(lengths > 1e-9, axis=0))


def _distinct(directions: Floats) -> Floats:
    directions = _unit(directions)
    directions = directions * np.where(directions @ [0.1234, 0.3571, 0.9257] < 0, -1.0, 1.0)[:, None]
    return np.asarray(directions[distinct_rows(directions.round(4))[0]])


def hull_of(points: Floats) -> Convex:
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points)
    normals = hull.equations[:, :3]
    # The edge opposite a triangle's corner is a real one unless the neighbour across it lies in the same plane.
    creased = np.einsum("fi,fki->fk", normals, normals[hull.neighbors]) < 1 - 1e-8
    corners = points[hull.simplices]
    edges = (corners[:, [2, 0, 1]] - corners[:, [1, 2, 0]])[creased]
    return Convex(points[hull.vertices], _distinct(normals), _distinct(edges))


def _ring(count: int) -> Floats:
    angles = np.arange(count) * (2 * math.pi / count)
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])


@functools.cache
def _faceted_sphere() -> Convex:
    latitudes = np.radians(np.arange(-60, 61, 30))
    rings = [_ring(12) * math.cos(latitude) + [0, 0, math.sin(latitude)] for latitude in latitudes]
    return hull_of(np.vstack([*rings, [[0, 0, 1], [0, 0, -1]]]))


UNIT_BOX = Convex(
    np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]), np.eye(3), np.eye(3)
)


@functools.cache
def _unit_cylinder() -> Convex:
    ring = _ring(_CYLINDER_SIDES) / 2
    return hull_of(np.vstack([ring + np.array([0, 0, z]) for z in (-0.5, 0.5)]))


def convex_of(shape: Shape) -> Convex:
    rotation, center = rotator_to_matrix(shape.rotation), np.array(shape.center)
    if shape.points is not None:
        return hull_of(shape.points.astype(float)).transformed(rotation, center)
    if shape.kind == "sphere":
        unit = Convex(np.zeros((1, 3)), NO_DIRECTIONS, NO_DIRECTIONS, 0.5)
    else:
        unit = UNIT_BOX if shape.kind == "box" else _unit_cylinder()
    return unit.transformed(rotation * shape.size, center)


_TRIANGLES = np.array(list(itertools.combinations(range(8), 3)))


class OnDemand(Sequence[Convex]):
    """Very many boxes and small hulls in the world, each made a solid only when it is asked for."""

    def __init__(self, shapes: Sequence[Shape], linear: Floats, offset: Floats) -> None:
        self._shapes, self._linear, self._offset = shapes, linear, offset
        self._solids: dict[int, Convex] = {}

    def __len__(self) -> int:
        return len(self._shapes)

    def __getitem__(self, index: Any) -> Any:
        if index not in self._solids:
            self._solids[index] = convex_of(self._shapes[index]).transformed(self._linear, self._offset)
        return self._solids[index]

    def boxes(self) -> Floats:
        """(N, 2, 3), of shapes that are not turned."""
        centers, sizes = np.array([(each.center, each.size) for each in self._shapes]).transpose(1, 0, 2)
        middles, halves = centers @ self._linear.T + self._offset, sizes @ np.abs(self._linear.T) / 2
        return np.stack([middles - halves, middles + halves], axis=1)

    def tops(self, indices: Ints, places: Floats) -> Floats:
        """The height of each of these solids over its own place, or -inf. It is the highest of the triangles
        between its corners, so no hull is needed."""
        chosen, back = np.unique(indices, return_inverse=True)
        corners = np.array([_corners(self._shapes[index]) for index in chosen]).reshape(-1, 8, 3)
        a, b, c = (corners @ self._linear.T + self._offset)[back][:, _TRIANGLES].transpose(2, 0, 1, 3)
        (ux, uy, uz), (vx, vy, vz) = np.moveaxis(b - a, -1, 0), np.moveaxis(c - a, -1, 0)
        x, y = np.moveaxis(places[:, None] - a[..., :2], -1, 0)
        area = ux * vy - uy * vx
        area = np.where(np.abs(area) > 1e-3, area, np.nan)
        s, t = (x * vy - y * vx) / area, (ux * y - uy * x) / area
        is_over = (s >= -1e-6) & (t >= -1e-6) & (s + t <= 1 + 1e-6)
        return np.asarray(np.where(is_over, a[..., 2] + s * uz + t * vz, -np.inf).max(1))


def _corners(shape: Shape) -> Floats:
    """(8, 3), of a box or of a hull that has no more."""
    points = UNIT_BOX.points * shape.size if shape.points is None else np.resize(shape.points, (8, 3))
    return np.asarray(points + shape.center)


def _axes(a: Convex, b: Convex) -> Iterator[Floats]:
    """Every direction along which the two could be apart, the cheap and likely ones first."""
    if a.radius and b.radius:
        yield _unit(np.vstack([a.points - b.points, [0, 0, 1]]))
        return
    yield np.vstack([a.normals, b.normals])
    if a.radius or b.radius:
        ball, other = (a, b) if a.radius else (b, a)
        to_corners = ball.points - other.points
        along_edges = (to_corners @ other.edges.T)[..., None] * other.edges
        yield _unit(np.vstack([to_corners, (to_corners[:, None] - along_edges).reshape(-1, 3)]))
    else:
        yield _unit(cross(a.edges[:, None], b.edges).reshape(-1, 3))


def penetration(a: Convex, b: Convex, ignore_below: float = 0.0) -> float:
    """The least move that would part the two, or 0 if that is at most `ignore_below`."""
    depth = math.inf
    for axes in _axes(a, b):
        (a_low, a_high), (b_low, b_high) = a.extent(axes), b.extent(axes)
        depth = float(np.minimum(a_high - b_low, b_high - a_low).min(initial=depth))
        if depth <= ignore_below:
            return 0.0
    return depth


class Contact(NamedTuple):
    """A solid moved by t times a direction overlaps another for `enter` < t < `leave`."""

    enter: float
    leave: float
    normal: Floats  # of the other solid, where they first meet


def sweep(
    a: Convex, b: Convex, direction: Floats, skin: float = 0.0, within: tuple[float, float] = (-math.inf, math.inf)
) -> Contact | None:
    """Where `a`, moving along a line, overlaps `b`. Sliding past at a depth of `skin` or less does not count.

    An overlap that lies outside `within` may be left out.
    """
    if a.radius or b.radius:
        return _sweep_round(a, b, direction, skin)
    contact: Contact | None = Contact(-math.inf, math.inf, direction)
    for axes in _axes(a, b):
        contact = contact and _clip(contact, a, b, axes, direction, skin)
        if contact is None or contact.enter > within[1] or contact.leave < within[0]:
            return None
    return contact


def _clip(contact: Contact, a: Convex, b: Convex, axes: Floats, direction: Floats, skin: float) -> Contact | None:
    (a_low, a_high), (b_low, b_high) = a.extent(axes), b.extent(axes)
    low, high, speed = b_low - a_high, b_high - a_low, axes @ direction
    moving = np.abs(speed) > 1e-4
    if ((low >= -skin) | (high <= skin))[~moving].any():
        return None
    if not moving.any():
        return contact
    speed = speed[moving]
    first, second = low[moving] / speed, high[moving] / speed
    enters = np.minimum(first, second)
    last = int(enters.argmax())
    if enters[last] > contact.enter:
        contact = Contact(
            float(enters[last]), contact.leave, axes[np.flatnonzero(moving)[last]] * -np.sign(speed[last])
        )
    contact = contact._replace(leave=min(contact.leave, float(np.maximum(first, second).min())))
    return contact if contact.enter < contact.leave else None


def _sweep_round(a: Convex, b: Convex, direction: Floats, skin: float) -> Contact | None:
    """A sphere's separating axes depend on where it is, so clip again from each end of the estimate."""
    contact = _clip(Contact(-math.inf, math.inf, direction), a, b, np.eye(3), direction, skin)
    for _ in range(12):
        if contact is None:
            return None
        earlier = contact
        axes = np.vstack([group for t in contact[:2] for group in _axes(a.moved(direction * t), b)])
        contact = _clip(contact, a, b, axes, direction, skin)
        if contact and contact.enter - earlier.enter + earlier.leave - contact.leave < 1e-4:
            break
    return contact
