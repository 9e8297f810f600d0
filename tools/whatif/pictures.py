"""Pictures of typical outcomes, each framed on what matters, and one sheet of them all for a model."""

import io
import itertools
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scenewright.core.arrays import Floats
from scenewright.core.rotations import quat_to_matrix
from scenewright.render.labels import projected
from scenewright.scene.cutaway import cut_away
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.tracing import trace
from scenewright.whatif.batch import Typical
from tools.context import Context
from tools.viewing import fitted
from tools.whatif.questions import Question, box_around

_SIZE, _TILE, _CAPTION = (640, 360), (480, 270), 26
_FOV, _SMALLEST = 45.0, 30.0
_TRAIL, _GOOD, _BAD, _GROUND = "#f5a742", "#5ecf95", "#ff8a80", "#16171a"


def picture_of(context: Context, question: Question, typical: Typical) -> Image.Image:
    """`context` has the scene as every world began. A line shows the way that the thing came which went furthest."""
    start, end = context.geometry, typical.end
    watched = [end.snapshot[each.id] for each in question.watched]
    shown = watched + [end.snapshot[each.id] for each in (question.subject, question.anchor) if each]
    shown = [each for each in shown if end.role(each) == "object" and _is_small(end, each)] or watched
    path = max((_path(start, each.id, typical) for each in watched), key=lambda each: math.dist(each[0], each[-1]))
    corners = np.vstack([box_around(end, [*shown, *watched], 0), path[np.linalg.norm(path - path[-1], axis=1) < 250]])
    low, high = corners.min(0), corners.max(0)
    padding = np.maximum(_SMALLEST - (high - low), 0.08 * (high - low)) / 2
    view = _view(context, end, np.array([low - padding, high + padding]), [*shown, *watched], path)
    lit = [each.id for each in watched if not _is_seen(end, view, each) or len(watched) == 1]
    picture = Image.fromarray(context.draft.fork(end.snapshot).engine.read_pixels(view, *_SIZE, highlight=lit))
    trail = Image.new("RGBA", (2 * _SIZE[0], 2 * _SIZE[1]))  # Drawn large, for smooth edges.
    away = np.flatnonzero(np.linalg.norm(path - path[-1], axis=1) > np.ptp(end.box(watched[0]), axis=0).min() / 2)
    spots = [projected(view, point, trail.size) for point in path[: away.max(initial=0) + 1]]
    for color, width in (("#0007", 9), (_TRAIL, 5)):
        for is_framed, run in itertools.groupby(spots, bool):
            if is_framed:
                ImageDraw.Draw(trail).line([each for each in run if each], color, width, "curve")
    picture.paste(small := trail.reduce(2), mask=small)
    return picture


def contact_sheet(pictures: Sequence[Image.Image], captions: Sequence[tuple[bool, str]]) -> bytes:
    columns, (width, height) = min(len(pictures), 2 if len(pictures) == 4 else 3), _TILE
    sheet = Image.new("RGB", (columns * width, math.ceil(len(pictures) / columns) * (height + _CAPTION)), _GROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for index, (picture, (success, words)) in enumerate(zip(pictures, captions, strict=True)):
        x, y = index % columns * width, index // columns * (height + _CAPTION)
        sheet.paste(picture.resize((width - 2, height)), (x + 1, y + _CAPTION))
        pen.text((x + 6, y + _CAPTION / 2), words, _GOOD if success else _BAD, font, anchor="lm")
    return jpeg(sheet)


def jpeg(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "JPEG", quality=88)
    return file.getvalue()


def _is_small(geometry: Geometry, actor: Actor) -> bool:
    return bool(np.ptp(geometry.box(actor), axis=0).max() < 300)


def _path(start: Geometry, actor_id: str, typical: Typical) -> Floats:
    """Of its middle."""
    actor = start.snapshot[actor_id]
    pose, middle = actor.transform, start.box(actor).mean(0)
    local = (middle - pose.location) @ (pose.linear() / pose.scale)
    rows = [(each, each.ids.index(actor_id)) for each in typical.frames if actor_id in each.ids]
    return np.array([each.locations[row] + quat_to_matrix(each.quats[row]) @ local for each, row in rows] or [middle])


def _view(context: Context, end: Geometry, box: Floats, shown: Sequence[Actor], path: Floats) -> View:
    """From about the viewer's side, but across the motion, and past whatever is in the way."""
    yaw, (dx, dy, _) = context.view.rotation[1], path[-1] - path[0]
    if math.hypot(dx, dy) > _SMALLEST:
        across = math.degrees(math.atan2(dy, dx)) + 90
        yaw += math.remainder(across - yaw, 180)
    turns = (0, 35, -35, 180, 80, -80)
    views = [fitted(box, pitch, yaw + turn, _FOV, None, True) for pitch in (-28.0, -55.0) for turn in turns]
    some = list({each.id: each for each in shown}.values())[:4]
    clear = (view for view in views if all(_is_seen(end, view, each, shown) for each in some))
    return next(clear, None) or max(views, key=lambda view: sum(_is_seen(end, view, each, shown) for each in some))


def _is_seen(geometry: Geometry, view: View, actor: Actor, through: Sequence[Actor] = ()) -> bool:
    gone = {*cut_away(geometry.snapshot, geometry.library, view.location), actor.id, *(each.id for each in through)}
    eye, middle = np.array(view.location), geometry.box(actor).mean(0)
    return not trace(geometry, eye, middle, lambda each: not each.hidden and each.id not in gone, triangles=False)
