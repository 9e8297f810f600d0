"""The parts of bodies."""

import math

import numpy as np

from scenewright.assets.kit.solid import Solid
from scenewright.assets.kit.turned import lathe
from scenewright.core.arrays import Vec3
from scenewright.core.rotations import look_along


def along(solid: Solid, start: Vec3, end: Vec3) -> Solid:
    """From upright at the origin to along a line, so that what faced -X faces upwards."""
    pitch, yaw, _ = look_along(np.subtract(end, start))
    return solid.turned(pitch - 90, yaw).at(*start)


def lean_of(near: float, far: float, length: float) -> float:
    """The angle, in radians, of the cone that touches two balls."""
    return math.asin(float(np.clip((near - far) / length, -0.95, 0.95)))


def limb(start: Vec3, end: Vec3, near: float, far: float, sides: int) -> Solid:
    """The hull of a ball of each radius about each end. It has no collider."""
    lean, rings = lean_of(near, far, length := math.dist(start, end)), sides // 3 + 1
    arcs = (near, 0, np.linspace(-np.pi / 2, lean, rings)), (far, length, np.linspace(lean, np.pi / 2, rings))
    profile = np.vstack([np.column_stack([r * np.cos(turns).round(9), z + r * np.sin(turns)]) for r, z, turns in arcs])
    return along(lathe(profile, sides).trim(), start, end)
