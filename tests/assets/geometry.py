"""Plain geometry that shares no code with the asset kit, to check it against."""

import itertools

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from scenewright.core.rotations import rotator_to_matrix


def triangles_of(asset):
    return np.concatenate([part.mesh.positions[part.mesh.triangles] for part in asset.parts]).astype(float)


_TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1)
_TILTS = np.linspace(-np.pi / 2, np.pi / 2, 13)
_UNIT_POINTS = {
    "box": np.array(list(itertools.product((-1, 1), repeat=3))),
    "cylinder": np.array([(*point, z) for point in _CIRCLE for z in (-1, 1)]),
    "sphere": np.array([(*(point * np.cos(tilt)), np.sin(tilt)) for point in _CIRCLE for tilt in _TILTS]),
}


def shape_points(shape):
    """Points whose convex hull is the shape, to within 1% for round ones."""
    local = shape.points.astype(float) if shape.kind == "hull" else _UNIT_POINTS[shape.kind] * shape.size / 2
    return local @ rotator_to_matrix(shape.rotation).T + shape.center


def collider_hulls(asset):
    return [ConvexHull(shape_points(shape)) for shape in asset.colliders]


def triangles_of_hulls(hulls):
    return np.concatenate([hull.points[hull.simplices] for hull in hulls])


def collider_triangles(asset):
    return triangles_of_hulls(collider_hulls(asset))


def first_hit(triangles, origins, direction):
    """The distance to the nearest triangle, or infinity, along a ray from one origin or from each of many."""
    a, ab, ac = triangles[:, 0], triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    # Cramer's rule for origin - a = u ab + v ac - t direction.
    rows = np.stack([np.cross(direction, ac), np.cross(ab, direction), np.cross(ab, ac)])
    determinants = np.sum(rows[0] * ab, axis=1)
    solvable = np.abs(determinants) > 1e-9
    rows = rows[:, solvable] / determinants[solvable, None]
    u, v, t = (np.einsum("...k,nk->...n", origins, row) - np.sum(a[solvable] * row, axis=1) for row in rows)
    return t.min(axis=-1, where=(u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (t >= 0), initial=np.inf)


def overlap(first, second):
    """The diameter of the largest ball inside the hulls of both sets of points; not positive if they are apart."""
    if (first.min(axis=0) >= second.max(axis=0)).any() or (second.min(axis=0) >= first.max(axis=0)).any():
        return 0.0
    planes = np.concatenate([ConvexHull(points).equations for points in (first, second)])
    result = linprog([0, 0, 0, -1], np.c_[planes[:, :3], np.ones(len(planes))], -planes[:, 3], bounds=(None, None))
    return -2 * result.fun
