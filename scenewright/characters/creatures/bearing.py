"""What a creature can sense of itself. From here on, all is in MuJoCo's units, with a row for each world."""

import numpy as np

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.core.arrays import Floats
from scenewright.core.rotations import quat_to_matrix
from scenewright.core.units import points_to_metres


class Bearing:
    """From a free joint and then the joints that it still has. Those of a lost leg read 0."""

    def __init__(self, skeleton: Skeleton, qpos: Floats, qvel: Floats) -> None:
        axes = quat_to_matrix(qpos[:, [4, 5, 6, 3]])
        centre = points_to_metres(skeleton.centre)
        self.spin = qvel[:, 3:6]  # about its own axes
        self.place: Floats = qpos[:, :3] + axes @ centre
        self.velocity: Floats = qvel[:, :3] + np.einsum("nij,nj->ni", axes, self.spin @ np.cross(np.eye(3), centre))
        self.up = axes[:, 2]  # the world's, along its own axes
        # Of the twist about the upright, which is well defined however it pitches.
        self.heading: Floats = np.arctan2(axes[:, 1, 0] - axes[:, 0, 1], axes[:, 0, 0] + axes[:, 1, 1])
        self.angles, self.rates = np.zeros((2, len(qpos), len(skeleton.muscles)))
        self.angles[:, skeleton.is_present], self.rates[:, skeleton.is_present] = qpos[:, 7:], qvel[:, 6:]

    def levelled(self, vectors: Floats) -> Floats:
        """(N, 2) or (N, 3) in the world, as seen facing its heading."""
        cos, sin, turned = np.cos(self.heading), np.sin(self.heading), vectors.copy()
        turned[:, 0] = cos * vectors[:, 0] + sin * vectors[:, 1]
        turned[:, 1] = cos * vectors[:, 1] - sin * vectors[:, 0]
        return turned


def directions(vectors: Floats) -> Floats:
    """Zero stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
