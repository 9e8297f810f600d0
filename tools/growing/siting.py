"""Where a new generator goes, and the view of it."""

import numpy as np
from msgspec.structs import replace

from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Floats, vec3
from scenewright.core.rotations import normalize_degrees
from scenewright.pcg.generator import Plan
from scenewright.scene.geometry import Geometry, bounds_of, boxes_overlap, enclosing
from scenewright.scene.records import Actor, Transform, View
from scenewright.scene.snapshot import generators_in
from tools.growing.building import stand_in
from tools.growing.guests import ground_levels
from tools.growing.memory import pcg_of

_ELBOW_ROOM = 100.0  # between what is generated and what was there
_NEXT_DOOR = 400.0
_OVER_THE_GROUND = 170.0


def free_site(geometry: Geometry, plan: Plan, start: Transform) -> tuple[Transform, bool]:
    """For a plan that does not fit itself in: where its origin goes, and whether that is to one side of `start`."""
    library = geometry.library
    own = np.array(
        [
            bounds_of(at_rest(library.mesh(each.mesh)), each.transform)
            if each.instances is None
            else geometry.box(stand_in(each, Transform()))
            for each in plan.actors
        ]
        or [np.zeros((2, 3))]
    )
    box = enclosing(own)
    solid = (
        each
        for each in geometry.snapshot
        if geometry.role(each) != "ground" and (plan.apart or not _makes_way(geometry, each))
    )
    taken = np.array([bounds[:, :2] for each in solid if (bounds := geometry.bounds(each)) is not None])
    taken, offset = taken.reshape(-1, 2, 2), np.array(start.location)
    while (met := boxes_overlap(taken, (box + offset)[:, :2], _ELBOW_ROOM)).any():
        offset[1] = np.ceil(taken[met, 1, 1].max() + _NEXT_DOOR - box[0, 1])
    offset[2] = _highest_ground(geometry, box + offset)
    return Transform(vec3(offset)), bool(offset[1] != start.location[1])


def _makes_way(geometry: Geometry, actor: Actor) -> bool:
    return actor.yields or (geometry.is_grown(actor) and not actor.collision)


def beside_its_like(geometry: Geometry, name: str) -> tuple[Transform, bool]:
    """For one that fits itself in: the scene's origin, unless another of its kind is there."""
    boxes = [geometry.box(each) for each in generators_in(geometry.snapshot) if pcg_of(each).generator == name]
    if not any(boxes_overlap(box[:, :2], np.zeros((2, 2))) for box in boxes):
        return Transform(), False
    edge, width = max(box[1, 1] for box in boxes), max(np.ptp(box[:, 1]) for box in boxes)
    return Transform((0.0, float(np.ceil(edge + width / 2)), 0.0)), True


def _highest_ground(geometry: Geometry, box: Floats) -> float:
    beneath = [each for each in geometry.with_role("ground") if boxes_overlap(geometry.box(each)[:, :2], box[:, :2])]
    if lands := [each for each in beneath if geometry.is_relief(each) and geometry.is_grown(each)]:
        return lands[-1].transform.location[2]  # Its generator levels it under what stands at this height.
    if any(map(geometry.is_relief, beneath)):
        return float(max(ground_levels(geometry, box), default=0.0))
    return float(max((geometry.box(each)[1, 2] for each in beneath), default=0.0))


def origin_at(geometry: Geometry, anchors: list[Actor]) -> Transform:
    """Beneath the middle of some things."""
    boxes = np.array([geometry.box(each) for each in anchors])
    low, high = enclosing(boxes)
    is_underfoot = all(geometry.role(each) in ("ground", "floor") for each in anchors)
    if len(anchors) == 1 and (is_underfoot or anchors[0].pcg) and not geometry.is_foreign(anchors[0]):
        level = high[2] if geometry.role(anchors[0]) == "floor" else anchors[0].transform.location[2]
        return Transform(vec3((*anchors[0].transform.location[:2], round(level, 4))))
    return Transform(vec3(np.round([*(low + high)[:2] / 2, high[2] if is_underfoot else low[2]], 4)))


def view_of(geometry: Geometry, view: View, origin: Transform) -> View:
    """A plan's view in the world, and never from inside a hill."""
    pitch, yaw, roll = view.rotation
    eye = Transform(origin.location, (0.0, origin.rotation[1], 0.0)).apply(np.array(view.location))
    if any(map(geometry.is_relief, geometry.with_role("ground"))):
        level = max(ground_levels(geometry, np.array([eye, eye])), default=-np.inf)
        eye[2] = eye[2] if eye[2] > level + 10 else level + _OVER_THE_GROUND
    yaw = normalize_degrees(yaw + origin.rotation[1]) if origin.rotation[1] else yaw
    return replace(view, location=vec3(eye.round(2)), rotation=(pitch, yaw, roll))
