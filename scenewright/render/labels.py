"""Writes the ids of the actors that a picture shows onto it, for a model to refer to."""

import itertools
import math
from collections.abc import Collection

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.cutaway import cut_away
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.tracing import trace

MOST_LABELS = 40
_MOST_TRIED = 120
_SPOTS = np.array([[0.5, 0.5, 0.5], [0.5, 0.5, 0.97], [0.25, 0.25, 0.7], [0.75, 0.75, 0.7], [0.5, 0.5, 0.12]])
_Rectangle = tuple[float, float, float, float]


def write_labels(picture: Image.Image, geometry: Geometry, view: View, first: Collection[str]) -> list[Actor]:
    """Returns the actors that got one: those in `first`, and then the largest that are in sight."""
    eye = np.array(view.location)
    pen, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(13)
    gone = cut_away(geometry.snapshot, geometry.library, view.location)

    def is_shown(actor: Actor) -> bool:
        return not actor.hidden and actor.id not in gone

    def prominence(actor: Actor) -> tuple[bool, float]:
        box = geometry.box(actor)
        return actor.id in first, float(np.linalg.norm(box[1] - box[0]) / (np.linalg.norm(box.mean(0) - eye) + 1))

    things = (
        each for each in geometry.snapshot if is_shown(each) and geometry.role(each) in ("object", "covering", "wall")
    )
    framed = [each for each in things if projected(view, geometry.box(each).mean(0), picture.size)]
    shown: list[Actor] = []
    taken: list[_Rectangle] = []
    for actor in sorted(framed, key=prominence, reverse=True)[:_MOST_TRIED]:
        low, high = geometry.box(actor)
        for point in low + _SPOTS * (high - low):
            hit = trace(geometry, eye, eye + (point - eye) * 1.2, is_shown, triangles=True)
            if hit and hit.actor is actor and (at := projected(view, point, picture.size)):
                # The built-in font has only Latin letters. In a crowd there is room for the id alone.
                texts = [f"{actor.id} {actor.label[:18]}"] * (actor.label.isascii() and actor.label.isprintable())
                if box := _written(pen, font, [*texts, actor.id], at, taken):
                    taken.append(box)
                    shown.append(actor)
                break
        if len(shown) == MOST_LABELS:
            break
    return shown


def projected(view: View, point: Floats, size: tuple[int, int]) -> tuple[float, float] | None:
    ahead, right, up = (point - view.location) @ rotator_to_matrix(view.rotation)
    scale = size[0] / 2 / math.tan(math.radians(view.fov) / 2) / max(ahead, 1e-6)
    x, y = size[0] / 2 + right * scale, size[1] / 2 - up * scale
    return (x, y) if ahead > 1 and 0 <= x < size[0] and 0 <= y < size[1] else None


def _written(
    pen: ImageDraw.ImageDraw,
    font: ImageFont.FreeTypeFont | ImageFont.ImageFont,
    texts: list[str],
    at: tuple[float, float],
    taken: list[_Rectangle],
) -> _Rectangle | None:
    """The first text that has room above or below its point."""
    x, y = at
    for text, rise in itertools.product(texts, (-13, 13)):
        half = pen.textlength(text, font) / 2 + 3
        box = (x - half, y + rise - 8, x + half, y + rise + 8)
        if not any(box[0] < its[2] and its[0] < box[2] and box[1] < its[3] and its[1] < box[3] for its in taken):
            pen.ellipse((x - 2, y - 2, x + 2, y + 2), "#ffe14d", "black")
            pen.rectangle(box, "#16181da0")
            pen.text((x, y + rise), text, "white", font, anchor="mm")
            return (box[0], min(box[1], y - 2), box[2], max(box[3], y + 2))
    return None
