"""Overlap and support by linear programming over Qhull's planes, as a reference for the separating-axis code."""

import functools

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from scenewright.assets.posing import posed

_CUBE = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_CYLINDER = np.array([[np.cos(turn) / 2, np.sin(turn) / 2, z] for turn in _TURNS for z in (-0.5, 0.5)])
_SPHERE = np.array(
    [
        [np.cos(turn) * np.cos(tilt) / 2, np.sin(turn) * np.cos(tilt) / 2, np.sin(tilt) / 2]
        for turn in _TURNS
        for tilt in np.linspace(-np.pi / 2, np.pi / 2, 17)
    ]
)


def rotation_of(rotator):
    """Unreal's pitch and roll turn against the right-hand rule."""
    pitch, yaw, roll = rotator
    return Rotation.from_euler("ZYX", [yaw, -pitch, -roll], degrees=True)


@functools.lru_cache(maxsize=2048)
def hulls(asset, transform):
    found = []
    for shape in asset.colliders:
        unit = {"box": _CUBE, "cylinder": _CYLINDER, "sphere": _SPHERE}.get(shape.kind)
        points = rotation_of(shape.rotation).apply(np.array(shape.points, float) if unit is None else unit * shape.size)
        found.append(
            ConvexHull(
                rotation_of(transform.rotation).apply((points + shape.center) * transform.scale) + transform.location
            )
        )
    return found


def overlap(first, second, shift=(0, 0, 0)):
    """The diameter of the largest ball in both hulls, once the first is shifted. Negative if they are apart."""
    if (first.min_bound + shift > second.max_bound).any() or (second.min_bound > first.max_bound + shift).any():
        return -1.0
    planes = np.vstack([first.equations - np.outer(first.equations[:, :3] @ shift, [0, 0, 0, 1]), second.equations])
    constraints = np.column_stack([planes[:, :3], np.ones(len(planes))])
    return -2 * linprog([0, 0, 0, -1], A_ub=constraints, b_ub=-planes[:, 3], bounds=(None, None)).fun


def met_by(snapshot, library, actor, deeper_than, shift=(0, 0, 0)):
    def of(each):
        if not (each.mesh and each.mesh.mesh):
            return []
        return hulls(posed(library.mesh(each.mesh.mesh), each.mesh.joints, each.transform.scale), each.transform)

    return [
        other.label
        for other in snapshot
        if other.id != actor.id and any(overlap(a, b, shift) > deeper_than for b in of(other) for a in of(actor))
    ]


def faults(snapshot, library, actor):
    """What is wrong with a pose: an overlap of 2 mm, or nothing within 3 mm beneath."""
    found = [f"{actor.label} overlaps {label}" for label in met_by(snapshot, library, actor, 0.2)]
    if not actor.parent and not met_by(snapshot, library, actor, 0.0, (0, 0, -0.3)):
        found.append(f"{actor.label} floats")
    return found
