"""The point that words such as "the back left corner" or "the middle" mean, on a surface, floor or wall."""

import re
from collections.abc import Collection

import numpy as np

from scenewright.core.arrays import Vec3, vec3
from scenewright.placement.goal import snapped
from scenewright.placement.hanging import EYE_LEVEL
from scenewright.placement.items import box_along, heading, level_axes
from scenewright.placement.patches import Patch, patches_of
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View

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
    yaw = owner.transform.rotation[1]
    towards_viewer = snapped(view.rotation[1] + 180, yaw)
    front = yaw if asset and asset.has_front else towards_viewer
    turns = {"left": towards_viewer + 90, "right": towards_viewer - 90, "near": towards_viewer, "front": front}
    turns |= {"far": towards_viewer + 180, "back": front + 180, "rear": front + 180}
    axes = level_axes(yaw)
    asked = sum((axes[:2, :2] @ heading(turns[word]) for word in words & turns.keys()), np.zeros(2)).round()
    box, reach = box_along(geometry, owner, axes), max(_REACH.get(word, 0.6) for word in words)
    signs = np.array([[x, y] for x in (-1, 0, 1) for y in (-1, 0, 1)])
    wanted = 2 if "corner" in words else 0 if words & {"middle", "centre", "center"} else 1
    signs = signs[(np.abs(signs).sum(1) == wanted) & ((signs == asked) | (asked == 0)).all(1)]
    if "end" in words and not asked.any():
        signs = signs[signs[:, np.ptp(box, axis=0)[:2].argmax()] != 0]
    is_wall, tops = geometry.role(owner) == "wall", patches_of(geometry, owner)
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
    outer = [patch for patch in tops if patch.inside == tops[0].inside and not patch.inside]
    return vec3(point), min(outer, key=lambda patch: float(np.linalg.norm((patch.center - point)[:2])), default=None)
