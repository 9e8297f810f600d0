"""Unreal's rotations: rotators (pitch, yaw, roll) in degrees, quaternions (X, Y, Z, W) and matrices.

A matrix's columns are the forward, right and up axes, so `matrix @ local` is a world vector.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from scenewright.core.arrays import Floats, Vec3

Rotator: TypeAlias = Vec3


def normalize_degrees(angle: float) -> float:
    """The same angle in (-180, 180]."""
    wrapped = math.remainder(angle, 360.0) + 0.0
    return 180.0 if wrapped == -180.0 else wrapped


def rotator_to_matrix(rotator: Rotator) -> Floats:
    pitch, yaw, roll = map(math.radians, rotator)
    sp, cp, sy, cy = math.sin(pitch), math.cos(pitch), math.sin(yaw), math.cos(yaw)
    sr, cr = math.sin(roll), math.cos(roll)
    return np.array(
        [
            [cp * cy, sr * sp * cy - cr * sy, -(cr * sp * cy + sr * sy)],
            [cp * sy, sr * sp * sy + cr * cy, cy * sr - cr * sp * sy],
            [sp, -sr * cp, cr * cp],
        ]
    )


def matrix_to_rotator(matrix: Floats) -> Rotator:
    (fx, rx, _), (fy, ry, _), (fz, rz, uz) = matrix.tolist()
    level = math.hypot(fx, fy)
    pitch = math.atan2(fz, level)
    if level < 1e-7:  # Straight up or down: yaw and roll share an axis, so yaw takes it all.
        yaw, roll = math.atan2(-rx, ry), 0.0
    else:
        yaw, roll = math.atan2(fy, fx), math.atan2(-rz, uz)
    # Rounding keeps 90 from coming back as 90.00000000000001.
    p, y, r = (normalize_degrees(round(math.degrees(angle), 9)) for angle in (pitch, yaw, roll))
    return (p, y, r)


def rotator_to_quat(rotators: ArrayLike) -> Floats:
    """Rotators (..., 3) as quaternions (..., 4)."""
    half = np.moveaxis(np.radians(np.asarray(rotators, dtype=float)) / 2, -1, 0)
    (sp, sy, sr), (cp, cy, cr) = np.sin(half), np.cos(half)
    x, y = cr * sp * sy - sr * cp * cy, -cr * sp * cy - sr * cp * sy
    z, w = cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy
    return np.stack([x, y, z, w], axis=-1)


def quat_to_matrix(quats: ArrayLike) -> Floats:
    """Quaternions (..., 4) of any non-zero length as matrices (..., 3, 3)."""
    q = np.asarray(quats, dtype=float)
    x, y, z, w = np.moveaxis(q / np.linalg.norm(q, axis=-1, keepdims=True), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def quat_to_rotator(quat: ArrayLike) -> Rotator:
    return matrix_to_rotator(quat_to_matrix(quat))


def look_along(direction: ArrayLike) -> Rotator:
    """The rotator, without roll, whose forward axis points along `direction`."""
    x, y, z = np.asarray(direction, dtype=float).tolist()
    return (math.degrees(math.atan2(z, math.hypot(x, y))) + 0.0, math.degrees(math.atan2(y, x)) + 0.0, 0.0)
