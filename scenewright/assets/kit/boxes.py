"""Boxes, hard and soft.

Each extent is a span: `(low, high)`, or a size. A size is centred on 0 along X and Y, and rises from 0 along Z.
"""

import functools
import itertools
from typing import TypeAlias

import numpy as np

from scenewright.assets.kit.sheets import grid
from scenewright.assets.kit.solid import Solid, face_normals, join, unit
from scenewright.core.arrays import Floats, Ints

Span: TypeAlias = float | tuple[float, float]


def ends(span: Span) -> tuple[float, float]:
    return span if isinstance(span, tuple) else (-span / 2, span / 2)


def _extent(x: Span, y: Span, z: Span) -> tuple[Floats, Floats]:
    low, high = np.array([ends(x), ends(y), z if isinstance(z, tuple) else (0, z)], dtype=float).T
    if not (high > low).all():
        raise ValueError(f"the spans {x}, {y}, {z} enclose nothing")
    return (low + high) / 2, (high - low) / 2


@functools.cache
def _chamfered() -> tuple[Floats, Floats, Ints]:
    """For the 24 vertices of a box with cut edges, the corner and the face of each; then its faces' triangles first."""
    signs = np.repeat(list(itertools.product((-1.0, 1.0), repeat=3)), 3, axis=0)
    normals = signs * np.tile(np.eye(3), (8, 1))
    points = signs + normals
    triangles = []
    for direction in sorted(itertools.product((-1, 0, 1), repeat=3), key=np.count_nonzero)[1:]:
        reach = points @ direction
        a, b, c, *last = np.flatnonzero(reach == reach.max())
        triangles.append([a, b, c])
        for d in last:  # The fourth vertex joins the two that are not opposite it.
            beside = sorted((a, b, c), key=lambda index: float(np.linalg.norm(points[index] - points[d])))
            triangles.append([d, *beside[:2]])
    faces = np.array(triangles)
    inward = np.sum(face_normals(points, faces) * points[faces[:, 0]], axis=1) < 0
    faces[inward] = faces[inward, ::-1]
    return signs, normals, faces


def box(x: Span, y: Span, z: Span, bevel: float = 0.3, grain: int | None = None) -> Solid:
    """A box with softened edges: 44 triangles, or 12 with no bevel. Grain runs along its length or the axis given."""
    center, half = _extent(x, y, z)
    signs, normals, triangles = _chamfered()
    bevel = min(bevel, float(half.min()) * 0.9)
    positions = center + signs * (half - bevel) + normals * bevel
    return Solid(positions, normals, positions[:, :2], triangles if bevel else triangles[:12]).projected(grain).as_box()


def pad(x: Span, y: Span, z: Span, radius: float = 3.0, puff: float = 0.0) -> Solid:
    """An upholstered block with round edges. Its two broad faces swell by `puff`, within the spans given."""
    center, half = _extent(x, y, z)
    thin = int(np.argmin(half))
    broad = np.arange(3) != thin
    half[thin] -= puff
    radius = min(radius, float(half.min()) * 0.95)
    core = half - radius
    corner = radius * np.array([0.0, 0.414, 1.0] if radius > 3.5 else [0.0, 1.0])
    lines = []
    for axis in range(3):
        middle = np.array([-0.6, 0.0, 0.6] if puff and axis != thin else []) * core[axis]
        lines.append(np.concatenate([-core[axis] - corner[::-1], middle, core[axis] + corner]))
    faces = []
    for axis, side in itertools.product(range(3), (1, -1)):
        first, second = (axis + 1) % 3, (axis + 2) % 3
        points = np.full((len(lines[first]), len(lines[second]), 3), side * half[axis])
        points[..., first], points[..., second] = np.meshgrid(lines[first][::side], lines[second], indexing="ij")
        inner = points.clip(-core, core)
        normals = unit(points - inner)
        points = inner + normals * radius
        across = points[..., broad] / half[broad]
        dome = 1 - across**2
        outward = points[..., thin] / half[thin]
        points[..., thin] += outward * puff * dome.prod(axis=-1)
        normals[..., broad] += (
            (outward * normals[..., thin] * puff)[..., None] * 2 * across * dome[..., ::-1] / half[broad]
        )
        faces.append(grid(points + center, normals))
    return join(faces).projected().as_box()


def frame(x: Span, y: Span, z: Span, bar: float, bevel: float = 0.3) -> Solid:
    """Four bars around an upright opening that faces X."""
    (left, right), (bottom, top) = ends(y), z if isinstance(z, tuple) else (0.0, z)
    stiles = [box(x, span, z, bevel) for span in ((left, left + bar), (right - bar, right))]
    rails = [box(x, (left + bar, right - bar), span, bevel) for span in ((bottom, bottom + bar), (top - bar, top))]
    return join(stiles + rails)


def tray(depth: float, width: float, z: Span, wall: float, bevel: float = 0.2) -> Solid:
    """Four walls with no floor or lid."""
    sides = box(depth, (width / 2 - wall, width / 2), z, bevel).pair()
    front = box((depth / 2 - wall, depth / 2), width - 2 * wall, z, bevel)
    return sides + front.ring(2)


def carcass(x: Span, y: Span, z: tuple[float, float], wall: float = 1.8, *, lid: bool = True) -> Solid:
    """A cupboard's boards: two sides, a back, a floor and perhaps a lid. It is open towards +X."""
    (back, _), (left, right), (bottom, top) = ends(x), ends(y), z
    between = (left + wall, right - wall)
    levels = [(bottom, bottom + wall), (top - wall, top)][: 1 + lid]
    return join(
        [
            *(box(x, side, z) for side in ((left, left + wall), (right - wall, right))),
            *(box(x, between, level) for level in levels),
            box((back, back + wall), between, (bottom + wall, top - wall * lid), 0),
        ]
    )
