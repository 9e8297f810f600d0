"""The two vectors of motion matching. A place on the ground is a complex number, X + iY, in centimetres.

The root is a point under the chest, facing as the hips do. Features and poses are as seen from it.
"""

from dataclasses import dataclass

import numpy as np

from scenewright.assets.figure import BONES
from scenewright.core.arrays import Floats, cross

Points = np.typing.NDArray[np.complexfloating]
RATE = 60  # frames a second
AHEAD = np.array([20, 40, 60])  # frames, at which the features tell where it will be
# Features: 27 numbers, in groups that are each scaled as one.
FEET, FOOT_SPEEDS, HIP_SPEED, PATH, FACINGS = np.s_[0:6], np.s_[6:12], np.s_[12:15], np.s_[15:21], np.s_[21:27]
WEIGHTS = ((FEET, 0.75), (FOOT_SPEEDS, 1.0), (HIP_SPEED, 1.0), (PATH, 1.0), (FACINGS, 1.5))
TRAJECTORY, FEATURES = np.s_[15:27], 27
# A pose: the root's speed and rate of turning, the toes' contacts, the hips' place, and two axes of each bone.
SPEED, TURNING, CONTACTS, HIPS, AXES = np.s_[0:2], 2, np.s_[3:5], np.s_[5:8], np.s_[8:]
POSE = 8 + 6 * len(BONES)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Makes plain distances between features the weighted ones."""

    mean: Floats
    scale: Floats

    def __call__(self, features: Floats) -> Floats:
        return ((features - self.mean) / self.scale).astype(np.float32)


def pairs(points: Points) -> Floats:
    """(..., K) as (..., 2K)."""
    return np.ascontiguousarray(points, np.complex128).view(np.float64)


def wrapped(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi


def two_axes(rotations: Floats) -> Floats:
    return rotations[..., :2].swapaxes(-1, -2).reshape(*rotations.shape[:-3], -1)


def rotations_of(axes: Floats) -> Floats:
    """(N, B, 3, 3) from two axes of each bone, which need be neither square nor of unit length."""
    both = axes.reshape(len(axes), -1, 2, 3)
    first, second = both[:, :, 0], both[:, :, 1]
    first = first / np.sqrt(np.einsum("nbi,nbi->nb", first, first) + 1e-12)[..., None]
    second = second - first * np.einsum("nbi,nbi->nb", first, second)[..., None]
    second /= np.sqrt(np.einsum("nbi,nbi->nb", second, second) + 1e-12)[..., None]
    return np.stack([first, second, cross(first, second)], -1)
