"""Marks things in a picture that another engine drew, where only their boxes are known."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from scenewright.core.arrays import Floats, Pixels
from scenewright.render.camera import Camera
from scenewright.render.outline import OUTLINE_COLOR
from scenewright.scene.geometry import BOX_EDGES, corners_of
from scenewright.scene.records import View

_NEAR = 1.0


def with_boxes(pixels: Pixels, view: View, boxes: Sequence[Floats]) -> Pixels:
    if not boxes:
        return pixels
    picture, (height, width) = Image.fromarray(np.ascontiguousarray(pixels)), pixels.shape[:2]
    camera, pen = Camera(view, width, height, width / height), ImageDraw.Draw(picture)
    to_pixels = np.linalg.inv(camera.pixel_rays())
    for box in boxes:
        corners = (corners_of(box) - camera.eye) @ to_pixels.T
        for edge in BOX_EDGES:
            far, near = sorted(corners[edge], key=lambda corner: -corner[2])
            if far[2] > _NEAR:
                near = near if near[2] >= _NEAR else far + (near - far) * (far[2] - _NEAR) / (far[2] - near[2])
                pen.line([tuple(end[:2] / end[2]) for end in (far, near)], OUTLINE_COLOR, 2)
    return np.asarray(picture)
