"""Plain geometry that shares no code with the asset kit, to check it against."""

import itertools

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from scenewright.core.rotations import rotator_to_matrix


def triangles_of(asset):
    return np.concatenate([part.mesh.positions[part.mesh.triangles] for part in asset.parts]).astype(float)


def shape_points(shape):
    """Points whose convex hull is the shape, to within 1% for round ones."""
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    circle = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    half = np.array(shape.size) / 2
    if shape.kind == "hull":
        local = shape.points.astype(float)
    elif shape.kind == "box":
        local = np.array(list(itertools.product((-1, 1), repeat=3))) * half
    elif shape.kind == "cylinder":
        local = np.array([(*point, z) for point in circle for z in (-1, 1)]) * half
    else:
        tilts = np.linspace(-np.pi / 2, np.pi / 2, 13)
        local = np.array([(*(point * np.cos(tilt)), np.sin(tilt)) for point in circle for tilt in tilts]) * half
    return local @ rotator_to_matrix(shape.rotation).T + shape.center


def collider_triangles(asset):
    return np.concatenate([points[ConvexHull(points).simplices] for points in map(shape_points, asset.colliders)])


def first_hit(triangles, origin, direction):
    """The distance along a ray to the nearest triangle, or infinity."""
    a, ab, ac = triangles[:, 0], triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    systems = np.stack([ab, ac, np.broadcast_to(-np.asarray(direction, dtype=float), ab.shape)], axis=2)
    solvable = np.abs(np.linalg.det(systems)) > 1e-9
    u, v, t = np.linalg.solve(systems[solvable], (origin - a)[solvable][..., None])[..., 0].T
    return t[(u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (t >= 0)].min(initial=np.inf)


def overlap(first, second):
    """The diameter of the largest ball inside the hulls of both sets of points; not positive if they are apart."""
    if (first.min(axis=0) >= second.max(axis=0)).any() or (second.min(axis=0) >= first.max(axis=0)).any():
        return 0.0
    planes = np.concatenate([ConvexHull(points).equations for points in (first, second)])
    result = linprog([0, 0, 0, -1], np.c_[planes[:, :3], np.ones(len(planes))], -planes[:, 3], bounds=(None, None))
    return -2 * result.fun
