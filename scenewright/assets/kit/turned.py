"""Round solids. A profile is a list of (radius, z) that starts at the bottom and keeps the material on its left."""

import itertools
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from scenewright.assets.form import Shape
from scenewright.assets.kit.boxes import Span
from scenewright.assets.kit.sheets import grid
from scenewright.assets.kit.solid import Solid, box_around, hull_of, unit
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.rotations import look_along

_CREASE = np.cos(np.radians(52))
_COLLIDER_TOLERANCE = 0.8


def _sides_for(radius: float) -> int:
    return int(np.clip(4 * round(1.9 * radius**0.5 + 0.4), 8, 40))


def _swept(profile: Floats, turns: Floats) -> Floats:
    radius, z = profile.T
    x, y = np.outer(np.cos(turns), radius), np.outer(np.sin(turns), radius)
    return np.stack([x, y, np.broadcast_to(z, x.shape)], axis=-1)


def _turns(sides: int) -> Floats:
    return np.linspace(0, 2 * np.pi, sides + 1)


def _quarters(sides: int, apart: Floats) -> tuple[Floats, Floats]:
    """The turns of a circle whose quarters are moved out by `apart` (X, Y), and the offset (N, 1, 3) at each."""
    steps = sides // 4
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, steps + 1)).ravel() * np.pi / 2
    offsets = np.repeat([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)], steps + 1, axis=0) * np.append(apart, 0)
    return np.append(turns, 2 * np.pi), np.vstack([offsets, offsets[0]])[:, None]


def _revolved(profile: Floats, sides: int | None, apart: Floats | None = None) -> Solid:
    profile = profile[np.append(True, np.abs(np.diff(profile, axis=0)).max(axis=1) > 1e-6)]
    # Left as long as their edges, so that a bevel takes the curvature and the flat beside it stays flat.
    edges = np.diff(profile, axis=0)[:, ::-1] * (1, -1)
    rows = []
    for point, before, after in zip(profile, [edges[0], *edges], [*edges, edges[-1]], strict=True):
        if point[0] == 0 and abs(unit(after)[1]) > 0.9:
            rows.append((point, after * (0, 1)))
        elif unit(before) @ unit(after) > _CREASE:
            rows.append((point, before + after))
        else:
            rows += [(point, before), (point, after)]
    points, normals = np.array(rows).transpose(1, 0, 2)
    sides = sides or _sides_for(profile[:, 0].max())
    turns, offsets = (_turns(sides), np.zeros(3)) if apart is None else _quarters(sides, apart)
    return grid(_swept(points, turns) + offsets * (points[:, :1] > 0), _swept(normals, turns))


def _simplified(line: Floats) -> Floats:
    """The fewest of the points that stay near the line through them all."""
    along, offsets = unit(line[-1] - line[0]), line - line[0]
    distances = np.abs(offsets[:, 0] * along[1] - offsets[:, 1] * along[0])
    if distances[worst := int(distances.argmax())] <= _COLLIDER_TOLERANCE:
        return line[[0, -1]]
    return np.concatenate([_simplified(line[: worst + 1])[:-1], _simplified(line[worst:])])


def _cylinder_around(profile: Floats) -> Shape:
    (_, low), (radius, high) = profile.min(axis=0), profile.max(axis=0)
    return Shape(
        kind="cylinder", center=vec3((0, 0, (low + high) / 2)), size=vec3((radius * 2, radius * 2, high - low))
    )


def _convex_runs(outline: Floats) -> list[Floats]:
    """The outline in pieces of two or three points that each sweep a convex solid."""
    runs: list[Floats] = []
    for start, end in itertools.pairwise(outline):
        if runs and len(runs[-1]) == 2 and np.linalg.det([start - runs[-1][0], end - start]) > 0:
            runs[-1] = np.vstack([runs[-1], end])
        elif end[1] - start[1] > 0.05:
            runs.append(np.array([start, end]))
    return runs


def lathe(profile: ArrayLike, sides: int | None = None) -> Solid:
    """A profile turned about Z. It collides as a filled stack of cylinders and hulls."""
    points = np.asarray(profile, dtype=float)
    outside = points[int(points[1, 1] == points[0, 1]) : points[:, 1].argmax() + 1]
    runs = _convex_runs(_simplified(outside))
    colliders = [
        _cylinder_around(run) if np.ptp(run[:, 0]) < 0.3 else hull_of(_swept(run, _turns(12 if len(run) > 2 else 16)))
        for run in runs
    ]
    return replace(_revolved(points, sides), colliders=tuple(colliders), proxy=tuple(map(_cylinder_around, runs)))


def _hollowed(outer: Floats, wall: float, floor: float) -> tuple[Floats, Floats]:
    """A container's whole profile, and the part of its outside that is above its floor."""
    above = np.vstack([(np.interp(floor, outer[:, 1], outer[:, 0]), floor), outer[outer[:, 1] > floor + 0.05]])
    inner = above - (wall, 0)
    lip = outer[-1] - (wall / 2, 0)
    rounded = [outer[-1] - (0, wall * 0.3), lip, inner[-1] - (0, wall * 0.3)]
    return np.vstack([(0, 0), outer[:-1], *rounded, inner[-2::-1], (0, floor)]), above


def vessel(outside: ArrayLike, wall: float, floor: float, sides: int | None = None) -> Solid:
    """An open container, from the profile of its outside. It collides as a floor, `floor` high, in a ring of walls."""
    outer = np.asarray(outside, dtype=float)
    profile, above = _hollowed(outer, wall, floor)
    mesh = _revolved(profile, sides)
    staves = 8 if outer[:, 0].max() < 14 else 12
    colliders = [hull_of(_swept(np.array([outer[0], above[0]]), _turns(16)))]
    for band, stave in itertools.product(itertools.pairwise(_simplified(above)), range(staves)):
        turns = (stave + np.array([0.0, 0.5, 1.0])) * 2 * np.pi / staves
        colliders.append(hull_of([*_swept(np.array(band), turns), *_swept(np.array(band) - (wall, 0), turns[::2])]))
    return replace(mesh, colliders=tuple(colliders), proxy=(_cylinder_around(outer),))


def _rings(profile: ArrayLike, apart: Floats) -> Floats:
    """A profile at 13 coarse stations around a rounded rectangle, the last being the first."""
    turns, offsets = _quarters(8, apart)
    return _swept(np.asarray(profile), turns) + offsets


def oblong(profile: ArrayLike, depth: float, width: float) -> Solid:
    """A `lathe` drawn out to `depth` by `width`, so that its largest radius rounds the corners. Collides as a hull."""
    points = np.asarray(profile, dtype=float)
    apart = np.array([depth, width]) / 2 - points[:, 0].max()
    base, top = (max(points[points[:, 1] == z].tolist()) for z in (points[:, 1].min(), points[:, 1].max()))
    mesh = _revolved(points, 16 if points[:, 0].max() < 8 else 32, apart).projected()
    hull = hull_of(_rings([base, max(points.tolist()), top], apart))
    return replace(mesh, colliders=(hull,), proxy=(box_around(mesh.positions),))


def basin(outside: ArrayLike, depth: float, width: float, wall: float, floor: float) -> Solid:
    """A `vessel` drawn out as `oblong` draws out a lathe."""
    outer = np.asarray(outside, dtype=float)
    profile, above = _hollowed(outer, wall, floor)
    apart = np.array([depth, width]) / 2 - outer[:, 0].max()
    mesh = _revolved(profile, 16 if outer[:, 0].max() < 8 else 32, apart).projected()
    colliders = [hull_of(_rings([outer[0], above[0]], apart))]
    for band in itertools.pairwise(_simplified(above)):
        stations = _rings(np.vstack([band, np.subtract(band, (wall, 0))]), apart)
        colliders += [hull_of(ends) for ends in itertools.pairwise(stations) if not np.allclose(*ends)]
    return replace(mesh, colliders=tuple(colliders), proxy=(box_around(mesh.positions),))


def shade(profile: ArrayLike) -> Solid:
    """A thin shell, open at both ends, that collides as if filled."""
    outer = np.asarray(profile, dtype=float)
    return (_revolved(outer, None) + _revolved(outer[::-1] - (0.15, 0), None)).shaped_like(lathe(outer))


def disc(radius: float, z: Span, bevel: float = 0.3, sides: int | None = None) -> Solid:
    """An upright cylinder with softened rims."""
    low, high = z if isinstance(z, tuple) else (0.0, z)
    cut = min(bevel, radius * 0.4, (high - low) * 0.4)
    rim = [(radius - cut, low), (radius, low + cut), (radius, high - cut), (radius - cut, high)]
    profile = np.array([(0, low), *rim, (0, high)], dtype=float)
    shapes = (_cylinder_around(profile),)
    solid = replace(_revolved(profile, sides), colliders=shapes, proxy=shapes)
    return solid.projected() if radius > high - low else solid


def slab(depth: float, width: float, z: Span, corner: float, bevel: float = 0.3) -> Solid:
    """A level board whose corners are rounded, seen from above, to the radius `corner`."""
    # Half a step's turn leaves no vertex on an axis, so each moves out with its own quadrant.
    quarters = disc(corner, z, bevel, sides=24).turned(yaw=7.5)
    spread = np.array([depth / 2, width / 2, 0]) - quarters.positions.max(axis=0) * (1, 1, 0)
    return replace(quarters, positions=quarters.positions + np.sign(quarters.positions) * spread).projected().as_box()


def _globe(sides: int) -> Floats:
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 1)
    return _swept(np.stack([np.cos(latitudes).round(12), np.sin(latitudes)], axis=1), _turns(sides))


def sphere(radius: float, sides: int | None = None) -> Solid:
    """Centred on the origin."""
    normals = _globe(sides or _sides_for(radius))
    shapes = (Shape(kind="sphere", center=(0.0, 0.0, 0.0), size=vec3([radius * 2] * 3)),)
    return replace(grid(normals * radius, normals), colliders=shapes, proxy=shapes)


def lump(radius: float, seed: int, sides: int = 12, facets: int = 12) -> Solid:
    """A ball with random sides cut off it, centred on the origin. Collides as a hull."""
    random = np.random.default_rng(seed)
    directions = _globe(sides)
    reach = (directions @ unit(random.normal(size=(facets, 3))).T / random.uniform(0.68, 0.92, facets)).max(axis=-1)
    return grid(directions * radius / np.maximum(reach, 1)[..., None]).as_hull()


def hoop(radius: float, thickness: float, sides: int | None = None) -> Solid:
    """A level ring around the origin, `thickness` being the radius of its section. It has no collider."""
    around = _turns(6)
    return _revolved(np.stack([radius + thickness * np.sin(around), -thickness * np.cos(around)], axis=1), sides)


def rod(start: Vec3, end: Vec3, radius: float) -> Solid:
    """A cylinder between two points."""
    along = np.subtract(end, start)
    pitch, yaw, _ = look_along(along)
    return disc(radius, float(np.linalg.norm(along)), bevel=0).turned(pitch - 90, yaw).at(*start)


def leg(foot: Vec3, top: Vec3, foot_radius: float, top_radius: float) -> Solid:
    """A tapered, perhaps splayed, post whose ends are cut level."""
    height = top[2] - foot[2]
    lean = np.subtract(top, foot) / height * (1, 1, 0)
    profile = np.array([(0, 0), (foot_radius, 0), (top_radius, height), (0, height)], dtype=float)
    post = _revolved(profile, max(12, _sides_for(top_radius)))
    positions = post.positions + post.positions[:, 2:] * lean + foot
    normals = unit(post.normals - np.outer(post.normals @ lean, (0, 0, 1)))
    corners = _swept(profile[1:3], _turns(4 if top_radius < 2.5 else 12))
    hull = hull_of(corners + corners[..., 2:] * lean + foot)
    proxy = rod(foot, top, (foot_radius + top_radius) / 2).proxy if lean.any() else (box_around(positions),)
    return Solid(positions, normals, post.uvs, post.triangles, (hull,), proxy)
