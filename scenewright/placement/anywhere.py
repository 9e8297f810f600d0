"""Where a thing goes when no relation is given: where it belongs, and in sight."""

import dataclasses

import numpy as np

from scenewright.core.errors import Refused
from scenewright.placement import backed, hanging
from scenewright.placement.goal import Task, snapped
from scenewright.placement.items import Item, size_of
from scenewright.placement.patches import FLOORS, Patch, is_floor, patches_of, patches_under, with_role
from scenewright.placement.patterns import slot
from scenewright.placement.standing import MARGIN, spots_near, stand

_HAND_SIZED = 50.0
_ELBOW_ROOM = 15.0
_TABLE_REACH = 250.0


def anywhere(task: Task) -> Item:
    geometry, item = task.geometry, task.item
    if item.mount == "wall" and with_role(geometry, "wall"):
        return hanging.on_any_wall(task)
    if item.mount == "ceiling" and (placed := hanging.overhead(task)):
        return placed
    if task.goal.near:
        patches = patches_under(geometry, np.add(task.goal.near, (0, 0, 1)))
        for patch in patches[:-1] if item.mount != "floor" else ():
            if placed := _near_focus(task, patch, MARGIN):
                return placed
        if patches:
            return on_floor(task, patches[-1])
    floor = _floor_in_view(task)
    size = size_of(geometry, item.actor)
    if item.mount == "surface" and size.max() <= _HAND_SIZED and task.count <= 8:
        for table in _tables(task, floor):
            if placed := _near_focus(task, table, MARGIN, table.center[:2]):
                return placed
    if (
        item.mount == "floor"
        and item.has_front
        and size.max() > 100
        and not (task.goal.arrangement or task.goal.facing)
    ):
        for wall in hanging.walls_in_sight(task):
            if placed := backed.at_wall(task, wall):
                return placed
    return on_floor(task, floor)


def on_floor(task: Task, floor: Patch) -> Item:
    roomy = min(_ELBOW_ROOM, size_of(task.geometry, task.item.actor)[:2].max() / 2)
    for margin in (roomy, MARGIN) if task.goal.gap is None else (task.goal.gap,):
        if placed := _near_focus(task, floor, margin):
            return placed
    raise task.no_room()


def _near_focus(task: Task, patch: Patch, margin: float, point: np.ndarray | None = None) -> Item | None:
    is_laid_out = task.goal.arrangement and not task.goal.near and task.geometry.role(patch.owner) == "floor"
    point = (patch.center[:2] if is_laid_out else task.focus(patch.level)) if point is None else point
    # In the open, a new thing keeps its asset's own heading, which scripts can count on.
    yaw = 0.0 if task.geometry.role(patch.owner) == "ground" else snapped(task.viewer_yaw, patch.yaw)
    options = []
    for outline in task.outlines(yaw, yaw + 90):
        wanted = point - outline.middle + slot(task, outline, patch)
        options.append(dataclasses.replace(spots_near(outline, patch, wanted), margin=margin))
    return stand(task.geometry, task.item, options)


def _floor_in_view(task: Task) -> Patch:
    """A room's floor before the ground around it, unless the view is of somewhere else."""
    geometry = task.geometry
    floors = [patch for actor in with_role(geometry, *FLOORS) for patch in patches_of(geometry, actor)[:1]]
    if not floors:
        label = task.item.actor.label
        raise Refused(f"There is no floor or ground for the {label} to stand on. Add one, or give a location.")

    def remoteness(floor: Patch) -> float:
        focus = task.focus(floor.level)
        away = float(np.linalg.norm(floor.clamp(focus, np.zeros((1, 2))) - focus))
        return away + (200 if geometry.role(floor.owner) == "ground" else 0)

    return min(floors, key=remoteness)


def _tables(task: Task, floor: Patch) -> list[Patch]:
    """Roomy tops of furniture near the middle of the view, the nearest first."""
    geometry, focus = task.geometry, np.array([*task.focus(floor.level), floor.level + 60])
    tops = [
        patch
        for actor in geometry.meshes_near(np.array([focus, focus]), _TABLE_REACH)
        if (asset := geometry.asset(actor)) and asset.mount == "floor" and asset.role == "object"
        for patch in patches_of(geometry, actor)[:1]
        if patch.name == "top" and not is_floor(geometry, patch) and 25 < patch.level - floor.level < 115
    ]
    return sorted(tops, key=lambda patch: float(np.linalg.norm(patch.center[:2] - focus[:2])))[:3]
