"""Pinhole and parallel projections.

Clip space has x to the right and y DOWN, so that row 0 of a framebuffer is the top of the picture, and an outward
triangle of the left-handed world winds anticlockwise.
"""

import math

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.records import View


class Camera:
    def __init__(self, view: View, width: int, height: int, aspect: float) -> None:
        self.view, self.width, self.height, self.aspect = view, width, height, aspect
        self.eye = np.array(view.location, dtype=float)
        self.axes = rotator_to_matrix(view.rotation)  # columns: forward, right, up
        tangent = math.tan(math.radians(view.fov) / 2)
        self.tangents = (tangent, tangent / aspect)

    def pixel_rays(self, supersample: int = 1) -> Floats:
        """The matrix from (x, y, 1), in pixels from the top left corner, to a ray that goes 1 cm forward."""
        across, down = self.tangents
        step_x, step_y = 2 * across / (self.width * supersample), 2 * down / (self.height * supersample)
        return np.asarray(self.axes @ np.array([[0, 0, 1], [step_x, 0, -across], [0, -step_y, down]]))


def perspective(axes: Floats, tangents: tuple[float, float], near: float) -> Floats:
    """From points relative to the eye to clip space. There is no far plane: stored depth is 1 - near / distance."""
    matrix = np.zeros((4, 4))
    forward, right, up = axes.T
    matrix[:, :3] = right / tangents[0], -up / tangents[1], forward, forward
    matrix[2, 3] = -2 * near
    return matrix


def parallel(axes: Floats, half_size: Floats) -> Floats:
    """From points relative to a box's centre to clip space. `half_size` is along forward, right and up."""
    matrix = np.eye(4)
    forward, right, up = axes.T / half_size[:, None]
    matrix[:3, :3] = right, -up, forward
    return matrix
