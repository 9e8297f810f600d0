"""Writes the ids of the actors that a picture shows onto it, for a model to refer to."""

import math
from collections.abc import Collection

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scenewright.core.arrays import Floats, Pixels
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.cutaway import cut_away
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.tracing import trace

MOST_LABELS = 40
_MOST_TRIED = 120
_SPOTS = np.array([[0.5, 0.5, 0.5], [0.5, 0.5, 0.97], [0.25, 0.25, 0.7], [0.75, 0.75, 0.7], [0.5, 0.5, 0.12]])
_Rectangle = tuple[float, float, float, float]


def labelled(geometry: Geometry, view: View, pixels: Pixels, first: Collection[str]) -> tuple[Image.Image, list[Actor]]:
    """The picture, and the actors that got a label: those in `first`, and then the largest that are in sight."""
    picture, eye = Image.fromarray(pixels), np.array(view.location)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(13)
    gone = cut_away(geometry.snapshot, geometry.library, view.location)

    def is_shown(actor: Actor) -> bool:
        return not actor.hidden and actor.id not in gone

    def prominence(actor: Actor) -> tuple[bool, float]:
        box = geometry.box(actor)
        return actor.id in first, float(np.linalg.norm(box[1] - box[0]) / (np.linalg.norm(box.mean(0) - eye) + 1))

    things = (
        each for each in geometry.snapshot if is_shown(each) and geometry.role(each) in ("object", "covering", "wall")
    )
    framed = [each for each in things if _projected(view, geometry.box(each).mean(0), picture.size)]
    shown: list[Actor] = []
    taken: list[_Rectangle] = []
    for actor in sorted(framed, key=prominence, reverse=True)[:_MOST_TRIED]:
        low, high = geometry.box(actor)
        for point in low + _SPOTS * (high - low):
            hit = trace(geometry, eye, eye + (point - eye) * 1.2, is_shown, triangles=True)
            if hit and hit.actor is actor and (at := _projected(view, point, picture.size)):
                # The built-in font has only Latin letters.
                text = (
                    f"{actor.id} {actor.label[:18]}"
                    if actor.label.isascii() and actor.label.isprintable()
                    else actor.id
                )
                taken.append(_write(pen, font, text, at, taken))
                shown.append(actor)
                break
        if len(shown) == MOST_LABELS:
            break
    return picture, shown


def _projected(view: View, point: Floats, size: tuple[int, int]) -> tuple[float, float] | None:
    ahead, right, up = (point - view.location) @ rotator_to_matrix(view.rotation)
    scale = size[0] / 2 / math.tan(math.radians(view.fov) / 2) / max(ahead, 1e-6)
    x, y = size[0] / 2 + right * scale, size[1] / 2 - up * scale
    return (x, y) if ahead > 1 and 0 <= x < size[0] and 0 <= y < size[1] else None


def _write(
    pen: ImageDraw.ImageDraw,
    font: ImageFont.FreeTypeFont | ImageFont.ImageFont,
    text: str,
    at: tuple[float, float],
    taken: list[_Rectangle],
) -> _Rectangle:
    """Above or below its point, clear of earlier labels if it can be."""
    (x, y), half = at, pen.textlength(text, font) / 2 + 3
    tries = [(x - half, y + rise - 8, x + half, y + rise + 8) for rise in (-15, 15, -33, 33, -51, 51)]
    box = min(tries, key=lambda a: sum(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in taken))
    pen.line([at, (x, box[1] + 8)], "#ffe14d")
    pen.ellipse((x - 2, y - 2, x + 2, y + 2), "#ffe14d", "black")
    pen.rectangle(box, "#16181d")
    pen.text((x, box[1] + 8), text, "white", font, anchor="mm")
    return box
