"""Tools that point a camera: the scene's saved view, or a model's own."""

import io
import math
from typing import Literal

import numpy as np
from PIL import Image
from pydantic import Field, model_validator

from scenewright.core.arrays import Floats, vec3
from scenewright.core.rotations import rotator_to_matrix
from scenewright.reflection.calls import invoke
from scenewright.reflection.structs import rotator, vector
from scenewright.render.labels import write_labels
from scenewright.scene import records
from scenewright.scene.geometry import Geometry, enclosing
from scenewright.scene.tracing import pick
from tools.arguments import Size, Things
from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.values import Strict, View

_PICTURE = (1024, 576)
_ASPECT = 16 / 9
_OPEN_GROUND = np.array([[-150.0, -150.0, 0.0], [150.0, 150.0, 100.0]])
_TURNS = {"front": 180, "back": 0, "left": 90, "right": -90}
_SAMPLES = ((0.5, 0.5), (0.45, 0.42), (0.55, 0.42), (0.45, 0.6), (0.55, 0.6))


class Look(Strict):
    target: Things | None = Field(None, description="What to frame. Left out, it is the whole scene.")
    side: Literal["front", "back", "left", "right", "top"] | None = Field(None, description="Where to look from.")
    distance: Size | None = None
    view: View | None = Field(None, description="An exact camera, in place of the rest.")

    @model_validator(mode="after")
    def _one_way(self) -> "Look":
        if self.view and (self.target or self.side or self.distance):
            raise ValueError("Give a view alone, or else a target, side or distance")
        return self


@tool(
    Example("zoom in on the teapot", {"target": "teapot"}),
    Example("show the room from above", {"side": "top"}),
)
def look(context: Context, args: Look) -> Outcome:
    """Points the scene's saved view at things."""
    geometry = context.geometry
    named = [actor for actor in context.actors(args.target or []) if geometry.role(actor) != "ground"]
    view = args.view.record() if args.view else _framing(context, named, args)
    camera = {"CameraLocation": vector(view.location), "CameraRotation": rotator(view.rotation)}
    calls = [invoke("UnrealEditorSubsystem", "SetLevelViewportCameraInfo", **camera)]
    if view.fov != context.draft.snapshot.view.fov:
        calls.append(invoke("StageLibrary", "SetViewportFieldOfView", FieldOfView=view.fov))
    context.engine.submit(calls)
    return Outcome({"view": View.of(context.draft.snapshot.view).model_dump()}, tuple(actor.id for actor in named))


class See(Look):
    labels: bool = Field(True, description="False gives a clean picture, to judge how things look.")


@tool(Example("let me check how the desk looks", {"target": "desk"}), edits=False, slow=True)
def see(context: Context, args: See) -> Outcome:
    """Shows you a picture with ids written on it, to check your work. Given no argument, it is the user's view.
    The user's camera stays where it is."""
    geometry = context.geometry
    named = [actor for actor in context.actors(args.target or []) if geometry.role(actor) != "ground"]
    is_framed = args.target or args.side or args.distance
    view = args.view.record() if args.view else _framing(context, named, args) if is_framed else context.view
    picture = Image.fromarray(context.engine.read_pixels(view, *_PICTURE))
    shown = write_labels(picture, geometry, view, {each.id for each in named}) if args.labels else []
    picture.save(file := io.BytesIO(), "JPEG", quality=88)
    result = {"labels": {actor.id: actor.label[:60] for actor in shown}, "view": View.of(view).model_dump()}
    return Outcome(result, says="Took a picture.", picture=file.getvalue())


def _framing(context: Context, named: list[records.Actor], args: Look) -> records.View:
    geometry, now = context.geometry, context.view
    if len(named) == 1 and named[0].class_name == "CameraActor" and not args.side:
        pose = named[0].transform
        return records.View(pose.location, pose.rotation, getattr(named[0].components[0], "fov", now.fov))
    whole = not named or any(geometry.role(actor) == "floor" for actor in named)
    actors = [each for each in geometry.snapshot if geometry.role(each) not in (None, "ground")] if whole else named
    boxes = np.array([geometry.box(actor) for actor in actors] or [_OPEN_GROUND])
    box = enclosing(boxes)
    asset = None if whole else geometry.asset(named[0])
    front = named[0].transform.rotation[1] if asset and asset.has_front else None
    yaw = now.rotation[1]
    if args.side == "top":
        return fitted(box, -89.0, 90.0 * round(yaw / 90), now.fov, args.distance, whole)
    if args.side:
        ahead = front if front is not None and args.side in ("front", "back") else 90 * round(yaw / 90) + 180
        yaw = ahead + 180 + (_TURNS[args.side] if args.side in ("left", "right") else 180 - _TURNS[args.side])
    elif front is not None and math.cos(math.radians(yaw - front)) > -0.3:
        yaw = front + 205
    tries = [(pitch, yaw + turn) for pitch in (-20.0, -45.0) for turn in ((0,) if args.side else (0, 35, -35, 80, -80))]
    views = [fitted(box, pitch, each, now.fov, args.distance, whole) for pitch, each in tries]
    return views[0] if whole else next((view for view in views if _unobstructed(geometry, view, named, box)), views[0])


def fitted(box: Floats, pitch: float, yaw: float, fov: float, distance: float | None, snug: bool) -> records.View:
    rotation = (pitch, round(math.remainder(yaw, 360), 2), 0.0)
    axes, slope = rotator_to_matrix(rotation), math.tan(math.radians(fov) / 2)
    corners = (np.array([[x, y, z] for x in box[:, 0] for y in box[:, 1] for z in box[:, 2]]) - box.mean(0)) @ axes
    needed = np.maximum(np.abs(corners[:, 1]), np.abs(corners[:, 2]) * _ASPECT) / slope * (1.03 if snug else 1.5)
    distance = distance or max(float((needed - corners[:, 0]).max()), 40.0)
    return records.View(vec3((box.mean(0) - axes[:, 0] * distance).round(2)), rotation, fov)


def _unobstructed(geometry: Geometry, view: records.View, named: list[records.Actor], box: Floats) -> bool:
    nearest = float(np.linalg.norm(np.clip(view.location, *box) - view.location))
    hits = (pick(geometry, view, x, y, _ASPECT) for x, y in _SAMPLES)
    return not any(hit and hit.actor not in named and hit.distance < nearest for hit in hits)
