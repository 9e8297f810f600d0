"""An asset with its joints at some values."""

import functools
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.assets.form import Asset, Joint, Part, Shape
from scenewright.core.arrays import Floats, vec3
from scenewright.core.rotations import matrix_to_rotator, quat_to_matrix, rotator_to_matrix


def link_frames(joints: Sequence[Joint], values: Sequence[float] | Floats) -> Floats:
    """(J, 4, 4): how each joint's link has moved, in the asset's space, from where it is with all values at 0."""
    frames = np.tile(np.eye(4), (len(joints), 1, 1))
    for index, (joint, value) in enumerate(zip(joints, values, strict=True)):
        own, axis = frames[index], np.array(joint.axis)
        if joint.kind == "slide":
            own[:3, 3] = axis * value
        else:
            half = np.radians(value) / 2
            own[:3, :3] = quat_to_matrix([*axis * np.sin(half), np.cos(half)])
            own[:3, 3] = joint.origin - own[:3, :3] @ joint.origin
        if joint.parent is not None:
            frames[index] = frames[joint.parent] @ own
    return frames


def posed(asset: Asset, values: tuple[float, ...]) -> Asset:
    """A rigid likeness of it, whose parts and colliders keep their numbers. Its `joints` are still those at 0."""
    return _posed(asset, values) if any(values) else asset


@functools.lru_cache(maxsize=64)
def _posed(asset: Asset, values: tuple[float, ...]) -> Asset:
    parts, colliders, proxy, surfaces = (
        list(asset.parts),
        list(asset.colliders),
        list(asset.proxy),
        list(asset.surfaces),
    )
    tilted = set()
    for joint, frame in zip(asset.joints, link_frames(asset.joints, values), strict=True):
        turn, shift = frame[:3, :3], frame[:3, 3]
        for index in joint.parts:
            parts[index] = _moved_part(parts[index], turn, shift)
        for shapes, indices in ((colliders, joint.colliders), (proxy, joint.proxy)):
            for index in indices:
                shapes[index] = _moved_shape(shapes[index], turn, shift)
        for index in joint.surfaces:
            surfaces[index] = replace(surfaces[index], center=vec3(turn @ surfaces[index].center + shift))
            tilted |= set() if np.allclose(turn, np.eye(3), atol=1e-3) else {index}
    points = np.vstack([part.mesh.positions for part in parts])
    return replace(
        asset,
        parts=tuple(parts),
        colliders=tuple(colliders),
        proxy=tuple(proxy),
        surfaces=tuple(each for index, each in enumerate(surfaces) if index not in tilted),
        bounds=(vec3(points.min(0)), vec3(points.max(0))),
    )


def _moved_part(part: Part, turn: Floats, shift: Floats) -> Part:
    positions, normals = part.mesh.positions @ turn.T + shift, part.mesh.normals @ turn.T
    return replace(
        part, mesh=replace(part.mesh, positions=positions.astype(np.float32), normals=normals.astype(np.float32))
    )


def _moved_shape(shape: Shape, turn: Floats, shift: Floats) -> Shape:
    rotation = matrix_to_rotator(turn @ rotator_to_matrix(shape.rotation))
    return replace(shape, center=vec3(turn @ shape.center + shift), rotation=rotation)
