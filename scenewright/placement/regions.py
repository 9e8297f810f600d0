"""The point that words such as "the back left corner" or "the middle" mean, on a surface, floor or wall."""

import re
from collections.abc import Collection

import numpy as np

from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.placement.anywhere import in_view
from scenewright.placement.goal import focus_of, snapped
from scenewright.placement.hanging import EYE_LEVEL
from scenewright.placement.items import box_along, heading, level_axes
from scenewright.placement.patches import Patch, is_floor, patches_of
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.walls import yaw_inwards

_SIDE = r"(?:left|right|front|back|rear|far|near)(?:[ -]hand)?"
REGION = re.compile(
    rf"(?:the |an? |one )?(?P<region>middle|cent(?:re|er)|(?:(?:{_SIDE}|empty|free)[ -]){{0,2}}(?:corner|edge|end)"
    rf"|{_SIDE}(?: side| part| half)?)(?: of (?P<owner>.+))?"
)
_REACH = {"corner": 1.0, "edge": 1.0, "end": 0.9}  # how far out from the middle; a mere side is less
_ROOMY = 120.0


def region_of(
    geometry: Geometry, view: View, owner: Actor, region: str, ignore: Collection[str]
) -> tuple[Vec3, Patch | None] | None:
    """With the surface that it lies on. Where the words leave a choice, the emptiest place is taken."""
    words, asset = set(re.split("[ -]", region)), geometry.asset(owner)
    yaw = yaw_inwards(geometry, owner, view.location) if geometry.role(owner) == "wall" else geometry.facing(owner)
    towards_viewer = snapped(view.rotation[1] + 180, yaw)
    front = yaw if asset and asset.has_front else towards_viewer
    turns = {"left": towards_viewer + 90, "right": towards_viewer - 90, "near": towards_viewer, "front": front}
    turns |= {"far": towards_viewer + 180, "back": front + 180, "rear": front + 180}
    axes = level_axes(yaw)
    asked = sum((axes[:2, :2] @ heading(turns[word]) for word in words & turns.keys()), np.zeros(2)).round()
    box, reach = box_along(geometry, owner, axes), max(_REACH.get(word, 0.6) for word in words)
    tops = [in_view(geometry, view, patch) for patch in patches_of(geometry, owner)]
    if tops and geometry.is_foreign(owner) and is_floor(geometry, tops[0]):
        box = _room(geometry, view, tops[0], axes)
    signs = np.array([[x, y] for x in (-1, 0, 1) for y in (-1, 0, 1)])
    wanted = 2 if "corner" in words else 0 if words & {"middle", "centre", "center"} else 1
    signs = signs[(np.abs(signs).sum(1) == wanted) & ((signs == asked) | (asked == 0)).all(1)]
    if "end" in words and not asked.any():
        signs = signs[signs[:, np.ptp(box, axis=0)[:2].argmax()] != 0]
    is_wall = geometry.role(owner) == "wall"
    if not (len(signs) and (tops or is_wall)):
        return None
    level = box[0, 2] + EYE_LEVEL if is_wall else tops[0].level
    points = [
        np.array([*(box.mean(0)[:2] + each * reach * np.ptp(box, axis=0)[:2] / 2), level]) @ axes for each in signs
    ]

    def roominess(point: np.ndarray) -> tuple[float, float]:
        near = geometry.meshes_near(np.array([point, point]) + [[0, 0, 1], [0, 0, 50]], _ROOMY)
        boxes = (geometry.box(each) for each in near if geometry.role(each) == "object" and each.id not in ignore)
        gaps = (np.linalg.norm(np.clip(point, *its) - point) for its in boxes if its[1, 2] > level + 1)
        return round(min([_ROOMY, *map(float, gaps)]), -1), float(np.linalg.norm(point - view.location))

    point = max(points, key=roominess)
    outer = [patch for patch in tops if not (patch.inside or tops[0].inside)]
    return vec3(point), min(outer, key=lambda patch: float(np.linalg.norm((patch.center - point)[:2])), default=None)


def _room(geometry: Geometry, view: View, floor: Patch, axes: Floats) -> Floats:
    """Along `axes`: the part of a user's floor that lies between the walls around the middle of the view."""
    seen = floor.clamp(focus_of(geometry, view, floor.level), np.zeros((1, 2)))
    point, half = axes @ [*seen, floor.level + EYE_LEVEL / 2], np.abs(axes[:2, :2] @ floor.axes.T) @ floor.half
    room = axes @ floor.center + np.array([[*-half, 0], [*half, 0]])
    if floor.slope:  # The middle of a landscape is where one looks.
        return np.asarray(np.clip(room, point - _ROOMY, point + _ROOMY))
    for wall in geometry.with_role("wall"):
        box = box_along(geometry, wall, axes)
        within = (box[0] <= point) & (point <= box[1])
        for axis in (0, 1):
            if within[1 - axis] and within[2] and not within[axis]:
                side = int(box[0, axis] > point[axis])
                room[side, axis] = (max, min)[side](room[side, axis], box[1 - side, axis] + (1, -1)[side])
    return np.asarray(room)
