"""Our own assets as Unreal can show them with nothing imported: basic shapes attached to an empty actor."""

import math
from collections.abc import Sequence

import numpy as np

from scenewright.assets.form import Asset, Shape
from scenewright.core.arrays import vec3
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix
from scenewright.scene.merging import alike
from scenewright.scene.records import ZERO, Transform

_MOST_PARTS = 48
_SHAPE_SIZE = 100.0
_MESHES = {"sphere": "Sphere", "cylinder": "Cylinder"}


def parts_of(asset: Asset) -> list[Shape]:
    """The largest first."""
    low, high = np.array(asset.bounds)
    shapes = asset.proxy or (Shape(kind="box", center=vec3((low + high) / 2), size=vec3(high - low)),)
    return sorted(shapes, key=lambda shape: -math.prod(sorted(shape.size)[1:]))[:_MOST_PARTS]


def mesh_of(part: Shape) -> str:
    name = _MESHES.get(part.kind, "Cube")
    return f"/Engine/BasicShapes/{name}.{name}"


def pose_of(part: Shape, owner: Transform) -> Transform:
    """In the world. Unreal cannot shear, so a tilted part of a stretched thing takes the nearest box."""
    turn = rotator_to_matrix(part.rotation)
    stretch = np.linalg.norm(np.array(owner.scale)[:, None] * turn, axis=0)
    return Transform(
        vec3(owner.apply(np.array(part.center))),
        matrix_to_rotator(rotator_to_matrix(owner.rotation) @ turn),
        vec3(np.maximum(stretch * part.size / _SHAPE_SIZE, 1e-4)),
    )


def pose_shown(parts: Sequence[Shape], poses: Sequence[Transform | None], root: Transform) -> Transform | None:
    """Where the thing is, as its parts show: in the viewport a person drags those, and not the empty actor.

    None if they no longer agree.
    """
    if _fits(parts, poses, root):
        return root
    if (first := poses[0]) is None:
        return None
    part = parts[0]
    rotation = matrix_to_rotator(rotator_to_matrix(first.rotation) @ rotator_to_matrix(part.rotation).T)
    is_square = part.rotation == ZERO and min(part.size) > 0
    scale = vec3(np.multiply(first.scale, _SHAPE_SIZE) / part.size) if is_square else root.scale
    offset = Transform(ZERO, rotation, scale).apply(np.array(part.center))
    moved = Transform(vec3(first.location - offset), rotation, scale)
    return moved if _fits(parts, poses, moved) else None


def _fits(parts: Sequence[Shape], poses: Sequence[Transform | None], owner: Transform) -> bool:
    return all(alike(pose_of(part, owner), pose) for part, pose in zip(parts, poses, strict=False))
