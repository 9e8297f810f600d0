"""What has one right place: a wall at a floor's edge, a ceiling on walls, a curtain at a window."""

import numpy as np

from scenewright.assets.catalogue.architecture import WALL_THICKNESS
from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.placement.adjust import in_the_way
from scenewright.placement.anywhere import one_floor
from scenewright.placement.goal import Goal, Task
from scenewright.placement.items import Item, box_along, heading, level_axes
from scenewright.placement.patches import patches_of, with_role
from scenewright.scene.geometry import Geometry, boxes_overlap
from scenewright.scene.records import Actor

_CURTAIN_SIDE, _CURTAIN_TOP, _CURTAIN_HEM = 40.0, 16.0, 12.0


def fitted_sizes(geometry: Geometry, kind: str, goal: Goal) -> dict[str, float]:
    """The sizes that make a new thing fill its place, if it has one."""
    if kind == "wall" and (edge := _free_edge(geometry, goal)):
        return {"width": float(np.ptp(edge[1][:, 1]))}
    if kind == "ceiling" and (floor := _floor(geometry, goal)):
        depth, width, _ = np.ptp(_floor_box(geometry, floor, level_axes(floor.transform.rotation[1])), axis=0)
        return {"width": float(width), "depth": float(depth)}
    if kind == "curtain" and (window := _window(geometry, goal)):
        box, wall = _curtain_box(geometry, window), geometry.snapshot[str(window.parent)]
        # It ends above any furniture that stands beneath the window.
        drape = box + np.array([[1, 0, -box[0, 2]], [_CURTAIN_HEM, 0, 0]])
        near = geometry.meshes_near(geometry.box(wall), _CURTAIN_HEM)
        boxes = (box_along(geometry, each, level_axes(wall.transform.rotation[1])) for each in near if each is not wall)
        hem = max(
            [geometry.box(wall)[0, 2] + _CURTAIN_HEM, *(each[1, 2] + 2 for each in boxes if boxes_overlap(each, drape))]
        )
        return {"width": float(np.ptp(box[:, 1])), "height": max(float(box[1, 2] - hem), 100.0)}
    return {}


def fitted(task: Task) -> Item | None:
    """None for anything else, and where the goal asks for another place."""
    geometry, goal, kind = task.geometry, task.goal, task.geometry.built_in(task.item.actor)
    if kind == "wall" and (edge := _free_edge(geometry, goal)):
        yaw, box = edge
        return _checked(task, np.array([*box.mean(0)[:2], box[0, 2]]) @ level_axes(yaw), yaw)
    if kind == "ceiling" and (floor := _floor(geometry, goal)):
        box = _floor_box(geometry, floor, np.eye(3)) if geometry.is_foreign(floor) else geometry.box(floor)
        walls = [each for each in geometry.meshes_near(box, WALL_THICKNESS) if geometry.role(each) == "wall"]
        if not walls:
            raise Refused("A ceiling needs a wall to rest on. Add one first.")
        top = max(geometry.box(wall)[1, 2] for wall in walls)
        return _checked(task, np.array([*box.mean(0)[:2], top]), floor.transform.rotation[1])
    if kind == "curtain" and (window := _window(geometry, goal)):
        wall = geometry.snapshot[str(window.parent)]
        box, yaw = _curtain_box(geometry, window), wall.transform.rotation[1]
        outline = task.item.outline((0.0, yaw, 0.0))
        location = np.array([box[0, 0] - outline.box[0, 0], box[:, 1].mean(), box[1, 2] - outline.box[1, 2]])
        return _checked(task, location @ level_axes(yaw), yaw, wall)
    return None


def _checked(task: Task, location: Floats, yaw: float, parent: Actor | None = None) -> Item:
    placed = task.item.standing(location, (0.0, (yaw + 180) % 360 - 180, 0.0), parent)
    if met := in_the_way(task.geometry, placed):
        raise task.no_room(f"the {met[0].label} is in the way")
    return placed


def _floor(geometry: Geometry, goal: Goal) -> Actor | None:
    if goal.near or goal.rotation:
        return None
    if goal.anchors:
        return goal.anchors[0] if geometry.role(goal.anchors[0]) == "floor" else None
    return next(reversed(one_floor(geometry, goal.view, with_role(geometry, "floor"))), None)


def _floor_box(geometry: Geometry, floor: Actor, axes: Floats) -> Floats:
    """Of a user's floor, with all its tiles."""
    box = box_along(geometry, floor, axes)
    for patch in patches_of(geometry, floor) if geometry.is_foreign(floor) else ():
        half = np.abs(axes[:2, :2] @ patch.axes.T) @ patch.half
        box[:, :2] = (axes @ patch.center)[:2] + np.array([-half, half])
    return box


def _free_edge(geometry: Geometry, goal: Goal) -> tuple[float, Floats] | None:
    """The way that a wall there would face, and its foot along those axes. Those that the viewer sees come first."""
    if (floor := _floor(geometry, goal)) is None:
        return None
    yaws = floor.transform.rotation[1] + np.arange(0.0, 360, 90)
    for yaw in sorted(yaws.tolist(), key=lambda each: float(heading(each) @ heading(goal.view.rotation[1]))):
        box = _floor_box(geometry, floor, axes := level_axes(yaw))
        foot = np.array([[*box[0, :2], box[1, 2]], [box[0, 0] + WALL_THICKNESS, box[1, 1], box[1, 2] + 50]])
        walls = (np.array(geometry.body(each).extent(axes)) for each in with_role(geometry, "wall"))
        for other in (each for each in walls if boxes_overlap(each, foot, -1)):
            side = int(other[:, 1].mean() > foot[:, 1].mean())  # It stops short of a wall at the corner.
            foot[side, 1] = other[1 - side, 1]
        if foot[1, 1] - foot[0, 1] > np.ptp(box[:, 1]) / 2:
            return yaw, foot
    return None


def _window(geometry: Geometry, goal: Goal) -> Actor | None:
    """The anchor, or else a window that has no curtain yet."""
    if goal.relation in ("next_to", "left_of", "right_of", "under", "between") or goal.near:
        return None
    windows = [each for each in geometry.snapshot if geometry.built_in(each) == "window" and each.parent]
    if named := [each for each in windows if each in goal.anchors]:
        return named[0]
    hosts = {each.id for each in goal.anchors}
    for window in (each for each in windows if not hosts or each.parent in hosts):
        if all(geometry.built_in(each) != "curtain" for each in geometry.meshes_near(geometry.box(window), 10)):
            return window
    return None


def _curtain_box(geometry: Geometry, window: Actor) -> Floats:
    """Along its wall's axes: wider and higher than the window, as far as the wall and what hangs there allow."""
    wall = geometry.snapshot[str(window.parent)]
    axes = level_axes(wall.transform.rotation[1])
    box, solid = box_along(geometry, window, axes), np.array(geometry.body(wall).extent(axes))
    side = min(_CURTAIN_SIDE, box[0, 1] - solid[0, 1] - WALL_THICKNESS, solid[1, 1] - box[1, 1] - WALL_THICKNESS)
    for other in (
        box_along(geometry, each, axes) for each in geometry.snapshot.children(wall.id) if each is not window
    ):
        side = min(side, max(box[0, 1] - other[1, 1], other[0, 1] - box[1, 1], 1) - 1)
    top = min(box[1, 2] + _CURTAIN_TOP, solid[1, 2] - 1)
    return np.array([[solid[1, 0], box[0, 1] - max(side, 0), box[0, 2]], [solid[1, 0], box[1, 1] + max(side, 0), top]])
