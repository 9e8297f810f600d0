"""An asset's colliders, stretched and placed, as the convex shapes that MuJoCo has."""

import itertools
from typing import Literal

import numpy as np
from msgspec import Struct

from scenewright.assets.form import Shape
from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_matrix
from scenewright.core.units import points_to_metres

# Anything thinner is thickened to this, in metres: a flat hull has no volume, and cannot be compiled.
_THINNEST = 0.001
_SAME = 1e-4


class Convex(Struct, frozen=True, eq=False):
    """A shape in right-handed metres. `axes` is a rotation, and `points` lie around `centre` along those axes."""

    kind: Literal["box", "sphere", "cylinder", "hull"]
    centre: Floats
    axes: Floats
    extents: Floats
    points: Floats | None = None


def _round_points(heights: Floats, radii: Floats, sides: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rings = np.broadcast_arrays(np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), heights[:, None])
    return np.unique(np.stack(rings, axis=-1).reshape(-1, 3).round(9) + 0.0, axis=0)


_LATITUDES = np.linspace(-np.pi / 2, np.pi / 2, 13)
_UNIT_POINTS: dict[str, Floats] = {
    "box": np.array(list(itertools.product((-0.5, 0.5), repeat=3))),
    "cylinder": _round_points(np.array([-0.5, 0.5]), np.array([0.5, 0.5]), 32),
    "sphere": _round_points(np.sin(_LATITUDES) / 2, np.cos(_LATITUDES) / 2, 24),
}


def place(shape: Shape, location: Floats, linear: Floats) -> Convex:
    """`shape` under a linear map and an offset in Unreal's units. What stretching leaves irregular becomes a hull."""
    centre = points_to_metres(linear @ shape.center + location)
    frame = linear @ rotator_to_matrix(shape.rotation)
    if shape.points is not None:
        return _hull(centre, points_to_metres(shape.points @ frame.T))
    edges = points_to_metres((frame * shape.size).T)
    extents = np.linalg.norm(edges, axis=1)
    if extents.min() > 0:
        directions = edges / extents[:, None]
        round_extents = extents[: {"sphere": 3, "cylinder": 2}.get(shape.kind, 1)]
        square = np.abs(directions @ directions.T - np.eye(3)).max() < _SAME
        if square and np.ptp(round_extents) < _SAME * round_extents[0]:
            # Each of these shapes is its own mirror image, so any right-handed set of its axes will do.
            axes = directions.T * np.sign(np.linalg.det(directions))
            return Convex(shape.kind, centre, axes, np.maximum(extents, _THINNEST))
    return _hull(centre, _UNIT_POINTS[shape.kind] @ edges)


def _hull(centre: Floats, points: Floats) -> Convex:
    middle = points.mean(axis=0)
    points = points - middle
    principal = np.linalg.eigh(points.T @ points).eigenvectors
    extents = np.ptp(points @ principal, axis=0)
    for axis in principal.T[extents < _THINNEST]:
        points = np.concatenate([points - axis * _THINNEST / 2, points + axis * _THINNEST / 2])
    return Convex("hull", centre + middle, np.eye(3), np.maximum(extents, _THINNEST), points)
