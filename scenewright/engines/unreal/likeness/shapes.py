"""Convex shapes made from points, moved, and drawn."""

import functools
import itertools

import numpy as np
from msgspec.structs import replace

from scenewright.assets.form import Mesh, Shape
from scenewright.assets.kit.solid import face_normals, hull_of, unit
from scenewright.core.arrays import Floats, Ints, vec3
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix

CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_MOST_POINTS = 32  # The cost of testing two hulls grows with the product of their edges.
_FLAT = 1e-4  # of a shape's length
_DIRECTIONS = np.array([each for each in itertools.product((-1, 0, 1), repeat=3) if any(each)])


def corners_of(box: Floats) -> Floats:
    """(..., 8, 3) for boxes (..., 2, 3)."""
    return np.asarray(box[..., CORNERS, [0, 1, 2]])


def box_of(points: Floats) -> Floats:
    return np.array([points.min(0), points.max(0)])


def hull(points: Floats) -> Shape:
    """A hull that has some volume and few corners."""
    from scipy.spatial import ConvexHull

    centred = points - points.mean(0)
    principal = np.linalg.eigh(centred.T @ centred).eigenvectors
    extents = np.ptp(centred @ principal, axis=0)
    least = max(_FLAT * extents.max(), 1e-3)
    for axis in principal.T[extents < least]:
        points = np.vstack([points - axis * least, points + axis * least])
    points = points[ConvexHull(points).vertices]
    if len(points) > _MOST_POINTS:
        evened = points / np.ptp(points, axis=0)
        # The slight tilts keep the corners of a flat top or base.
        directions = np.vstack([_DIRECTIONS, _DIRECTIONS[_DIRECTIONS.all(1)] * [1, 1, 50]])
        return hull_of(points[np.unique((evened @ directions.T).argmax(0))])
    return hull_of(points)


@functools.cache
def _unit_points(kind: str) -> Floats:
    if kind == "box":
        return np.asarray(CORNERS - 0.5)
    turns = np.arange(12) * np.pi / 6
    ring = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(12)]) / 2
    if kind == "cylinder":
        return np.vstack([ring + np.array([0, 0, z]) for z in (-0.5, 0.5)])
    rings = [ring * np.cos(up) + [0, 0, np.sin(up) / 2] for up in np.radians(np.arange(-60, 61, 30))]
    return np.vstack([*rings, [[0, 0, -0.5], [0, 0, 0.5]]])


def points_of(shape: Shape) -> Floats:
    """Its corners, or points all over it if it is round."""
    own = _unit_points(shape.kind) * shape.size if shape.points is None else shape.points.astype(float)
    return np.asarray(own @ rotator_to_matrix(shape.rotation).T + shape.center)


def moved(shape: Shape, linear: Floats, offset: Floats) -> Shape:
    """What a linear map leaves irregular becomes a hull."""
    edges = linear @ rotator_to_matrix(shape.rotation) * shape.size
    size = np.linalg.norm(edges, axis=0)
    axes = edges / np.maximum(size, 1e-12)
    if shape.points is None and np.allclose(axes.T @ axes, np.eye(3), atol=1e-4):
        axes[:, 0] *= np.sign(np.linalg.det(axes))  # These shapes are their own mirror images.
        center = vec3(linear @ shape.center + offset)
        return replace(shape, center=center, size=vec3(size), rotation=matrix_to_rotator(axes))
    return replace(hull(points_of(shape) @ linear.T + offset), slot=shape.slot)


def _outward_triangles(points: Floats) -> Ints:
    from scipy.spatial import ConvexHull

    found = ConvexHull(points)
    triangles = found.simplices
    inward = np.einsum("ij,ij->i", face_normals(points, triangles), found.equations[:, :3]) < 0
    return np.asarray(np.where(inward[:, None], triangles[:, ::-1], triangles))


@functools.cache
def _unit_triangles(kind: str) -> Ints:
    return _outward_triangles(_unit_points(kind))


def faces_of(shape: Shape) -> Floats:
    """(N, 3, 3): the corners of its triangles."""
    points = points_of(shape)
    return np.asarray(points[_unit_triangles(shape.kind) if shape.points is None else _outward_triangles(points)])


def mesh_of(faces: Floats) -> Mesh:
    """Flat-shaded triangles (N, 3, 3)."""
    positions = faces.reshape(-1, 3)
    triangles = np.arange(len(positions)).reshape(-1, 3)
    normals = unit(face_normals(positions, triangles))
    normals[~normals.any(1), 2] = 1
    return Mesh(
        positions=positions.astype(np.float32),
        normals=np.repeat(normals, 3, axis=0).astype(np.float32),
        uvs=(positions[:, :2] + positions[:, 2:]).astype(np.float32),
        triangles=triangles.astype(np.uint32),
    )
