"""Solids made from outlines and paths, and a way to give a thing of many small parts one collider."""

from dataclasses import replace

import manifold3d
import numpy as np
from numpy.typing import ArrayLike

from scenewright.assets.kit.assembly import Kit
from scenewright.assets.kit.boxes import Span, box, ends
from scenewright.assets.kit.sheets import grid, tube
from scenewright.assets.kit.solid import Solid, box_around, hull_of, join, unit
from scenewright.assets.kit.turned import sphere
from scenewright.core.arrays import Floats

_HULL_POINTS = 40
_DIRECTIONS = np.vstack([np.eye(3), -np.eye(3), unit(np.random.default_rng(1).normal(size=(300, 3)))])


def smoothed(points: ArrayLike, rounds: int = 2, closed: bool = False) -> Floats:
    """A line with its corners cut off, `rounds` times over. An open one keeps its ends."""
    line = np.asarray(points, dtype=float)
    for _ in range(rounds):
        after = np.roll(line, -1, axis=0)
        cut = np.stack([0.75 * line + 0.25 * after, 0.25 * line + 0.75 * after], axis=1).reshape(-1, line.shape[1])
        line = cut if closed else np.vstack([line[0], cut[1:-3], line[-1]])
    return line


def wire(radius: float, *points: tuple[float, float, float], sides: int = 6) -> Solid:
    """A pipe between two points, or bent smoothly past several. It has no collider."""
    return tube(smoothed(points), radius, sides)


def extruded(outline: ArrayLike, z: Span, bevel: float = 0.0) -> Solid:
    """An outline of (x, y) raised through the span `z`. It has no collider."""
    flat = np.asarray(outline, dtype=float)
    if np.linalg.det(np.stack([flat, np.roll(flat, -1, axis=0)], axis=1)).sum() < 0:
        flat = flat[::-1]
    low, high = z if isinstance(z, tuple) else (0.0, z)
    after = unit(np.roll(flat, -1, axis=0) - flat)[:, ::-1] * (1, -1)
    before = np.roll(after, 1, axis=0)
    bend = np.sum(before * after, axis=1, keepdims=True)
    inset = flat - (before + after) / np.maximum(1 + bend, 0.5) * bevel
    # Every corner is there twice, so that a sharp one can have two normals.
    outward = np.stack([np.where(bend > 0.75, before + after, edge) for edge in (before, after)], axis=1).reshape(-1, 2)
    order = np.arange(2 * len(flat) + 1) % (2 * len(flat))
    rows = [(flat, low + bevel, 0), (flat, high - bevel, 0)]
    if bevel:
        rows = [(inset, low, -9), *rows, (inset, high, 9)]
    points = np.stack([np.insert(ring[order // 2], 2, level, axis=1) for ring, level, _ in rows], axis=1)
    normals = np.stack([np.insert(unit(outward)[order], 2, tilt, axis=1) for _, _, tilt in rows], axis=1)
    triangles = np.asarray(manifold3d.triangulate([inset]), dtype=np.int64)
    caps = [
        Solid(np.insert(inset, 2, level, axis=1), np.tile((0.0, 0.0, up), (len(flat), 1)), inset, triangles[:, ::up])
        for level, up in ((low, -1), (high, 1))
    ]
    return join([grid(points, normals), *caps]).projected()


def prism(outline: ArrayLike, z: Span) -> Solid:
    """The same, colliding as a hull."""
    return extruded(outline, z).as_hull()


def side_view(outline: ArrayLike, y: Span, bevel: float = 0.0) -> Solid:
    """An outline of (x, z) drawn out through the span `y`. It has no collider."""
    left, right = ends(y)
    return extruded(outline, (-right, -left), bevel).turned(roll=-90)


def patch(x: Span, y: Span, z: Span) -> Solid:
    """A plain box with no collider, for print, keys and seams."""
    return box(x, y, z, bevel=0).trim()


def egg(x: float, y: float, z: float, sides: int = 12) -> Solid:
    """An ellipsoid with these radii around the origin. It has no collider."""
    return sphere(1, sides).trim().stretched(x, y, z)


def _hull_through(points: Floats) -> Floats:
    """The few points that best keep the reach of them all, starting with the extremes and the corners of the base."""
    base = points[points[:, 2] < points[:, 2].min() + 1e-6]
    chosen = points[np.argmax(points @ _DIRECTIONS[:6].T, axis=0)]
    chosen = np.unique(np.vstack([chosen, base[np.argmax(base[:, :2] @ _DIRECTIONS[6:24, :2].T, axis=0)]]), axis=0)
    outermost = points[np.argmax(points @ _DIRECTIONS.T, axis=0)]
    reach = np.sum(outermost * _DIRECTIONS, axis=1)
    while len(chosen) < _HULL_POINTS and (gaps := reach - (chosen @ _DIRECTIONS.T).max(axis=0)).max() > 0.1:
        chosen = np.vstack([chosen, outermost[gaps.argmax()]])
    return chosen


def snug(solid: Solid, flat_below: float = 0.0) -> Solid:
    """Colliding as one close hull. What is within `flat_below` of its lowest point counts as a flat base."""
    points, floor = solid.positions, solid.positions[:, 2].min()
    base = points[points[:, 2] <= floor + flat_below] * (1, 1, 0) + (0, 0, floor)
    hull = hull_of(_hull_through(np.vstack([points, base])))
    return replace(solid, colliders=(hull,), proxy=solid.proxy or (box_around(points),))


def add_as_one(kit: Kit, *parts: tuple[str, str | None, Solid], flat_below: float = 2.0) -> None:
    """Adds (material, colour, solid) parts, centred and grounded together, inside one hull that rests flat."""
    points = np.concatenate([solid.positions for _, _, solid in parts])
    low, high = points.min(axis=0), points.max(axis=0)
    placed = [solid.trim().at(-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2, -low[2]) for _, _, solid in parts]
    placed[0] = placed[0].shaped_like(snug(join(placed), flat_below))
    for (material, color, _), solid in zip(parts, placed, strict=True):
        kit.add(material, solid, color=color)
