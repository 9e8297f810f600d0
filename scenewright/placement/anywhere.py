"""Where a thing goes when no relation is given: where it belongs, and in sight."""

import dataclasses
import functools
from collections.abc import Sequence

import numpy as np

from scenewright.assets.catalogue import KINDS
from scenewright.core.arrays import Vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.placement import backed, hanging
from scenewright.placement.goal import Task, focus_of, snapped
from scenewright.placement.items import Item, size_of
from scenewright.placement.patches import FLOORS, Patch, is_floor, patches_of, patches_under, with_role
from scenewright.placement.patterns import slot
from scenewright.placement.standing import MARGIN, spots_near, stand
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.tracing import trace

_HAND_SIZED = 50.0
_LARGE = 100.0
_FITTED_CATEGORIES, _FITTED_KINDS = ("storage", "appliances"), ("toilet", "radiator")  # by a wall at any size
_ELBOW_ROOM = 15.0
_IN_THE_OPEN, _GROUNDS = ("lake", "cabin"), 1200.0  # These keep a walk away from other things, if they can.
_TABLE_REACH = 250.0
_KNEE = 30.0
_MOST_FLOORS = 100
_SIGHT = 5000.0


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
    if _belongs_by_a_wall(task) and not (task.goal.arrangement or task.goal.facing):
        for wall in hanging.walls_in_sight(task):
            if placed := backed.at_wall(task, wall):
                return placed
    return on_floor(task, floor)


def _belongs_by_a_wall(task: Task) -> bool:
    item = task.item
    if item.mount != "floor" or not item.has_front or (item.asset and (item.asset.creature or item.asset.stature)):
        return False
    kind = KINDS.get(task.geometry.built_in(item.actor) or "")
    is_fitting = kind is not None and (kind.category in _FITTED_CATEGORIES or kind.name in _FITTED_KINDS)
    return is_fitting or bool(size_of(task.geometry, item.actor).max() > _LARGE)


def on_floor(task: Task, floor: Patch) -> Item:
    roomy = min(_ELBOW_ROOM, size_of(task.geometry, task.item.actor)[:2].max() / 2)
    ample = (_GROUNDS,) if task.geometry.built_in(task.item.actor) in _IN_THE_OPEN else ()
    for margin in (*ample, roomy, MARGIN) if task.goal.gap is None else (task.goal.gap,):
        if placed := _near_focus(task, floor, margin):
            return placed
    raise task.no_room()


def _near_focus(task: Task, patch: Patch, margin: float, point: np.ndarray | None = None) -> Item | None:
    is_room = task.geometry.role(patch.owner) == "floor" and not task.geometry.is_foreign(patch.owner)
    is_laid_out = task.goal.arrangement and not task.goal.near and is_room
    patch = in_view(task.geometry, task.goal.view, patch, task.goal.near) if point is None else patch
    point = (patch.center[:2] if is_laid_out else task.focus(patch.level)) if point is None else point
    # In the open, a new thing keeps its asset's own heading, which scripts can count on.
    yaw = 0.0 if task.geometry.role(patch.owner) == "ground" else snapped(task.viewer_yaw, patch.yaw)
    options = []
    for outline in task.outlines(yaw, yaw + 90):
        wanted = point - outline.middle + slot(task, outline, patch)
        origin = np.array([*point, patch.level + _KNEE])
        options.append(dataclasses.replace(spots_near(outline, patch, wanted), margin=margin, origin=origin))
    return stand(task.geometry, task.item, options)


def _floor_in_view(task: Task) -> Patch:
    """A room's floor before the ground around it, unless the view is of somewhere else."""
    geometry = task.geometry
    floors = _floors_among(geometry, task.goal.view, with_role(geometry, *FLOORS), task.goal.near)
    if not floors and any(map(geometry.is_foreign, geometry.snapshot)):  # A level may stand on anything.
        eye = np.array(task.goal.view.location)
        hit = trace(
            geometry,
            eye,
            eye + rotator_to_matrix(task.goal.view.rotation)[:, 0] * 1e4,
            lambda each: not each.hidden,
            triangles=False,
        )
        below = patches_under(geometry, hit.point + hit.normal) if hit else []
        floors = [patch for patch in below[-1:] if patch.half.min() > _HAND_SIZED]
    if not floors:
        label = task.item.actor.label
        raise Refused(f"There is no floor or ground for the {label} to stand on. Add one, or give a location.")
    return _nearest_floor(geometry, task.goal.view, floors, task.goal.near)


def _floors_among(geometry: Geometry, view: View, actors: Sequence[Actor], near: Vec3 | None) -> list[Patch]:
    """Of a great many tiles, only those around the middle of the view."""
    if len(actors) > _MOST_FLOORS:
        level = view.location[2] - 2 * _HAND_SIZED
        point = np.array(near or (*focus_of(geometry, view, level), level))
        boxes = np.array([geometry.box(actor) for actor in actors])
        order = np.linalg.norm(point.clip(boxes[:, 0], boxes[:, 1]) - point, axis=1).argsort(kind="stable")
        actors = [actors[index] for index in order[:_MOST_FLOORS]]
    return [patch for actor in actors for patch in patches_of(geometry, actor)[:1]]


def in_view(geometry: Geometry, view: View, patch: Patch, near: Vec3 | None = None) -> Patch:
    """A slope has the level of the point that is preferred, or else of the one that is looked at."""
    if not patch.slope:
        return patch
    eye, ahead = np.array(view.location), rotator_to_matrix(view.rotation)[:, 0]
    if near:
        return patch.at(np.array(near[:2]))
    line = eye + np.geomspace(50, _SIGHT, 200)[:, None] * ahead
    sunk = line[patch.levels(line[:, :2]) >= line[:, 2]]
    return patch.at(sunk[0, :2] if len(sunk) else eye[:2])


def _nearest_floor(geometry: Geometry, view: View, floors: Sequence[Patch], near: Vec3 | None = None) -> Patch:
    """The one that is looked at. Of storeys, that is the first below the eye."""
    focus = functools.cache(lambda level: np.array(near[:2]) if near else focus_of(geometry, view, level))

    def remoteness(floor: Patch) -> float:
        point = focus(floor.level)
        away = float(np.linalg.norm(floor.clamp(point, np.zeros((1, 2))) - point))
        if geometry.is_foreign(floor.owner):
            drop = (near or view.location)[2] + 1 - floor.level
            away += drop / 2 if drop > 0 else _SIGHT
            away += float(np.linalg.norm(geometry.box(floor.owner).mean(0)[:2] - point)) / 1e3  # among its tiles
        if geometry.is_relief(floor.owner):  # It lies on the flat ground.
            return away + 100
        return away + (200 if geometry.role(floor.owner) == "ground" else 0)

    return min((in_view(geometry, view, floor, near) for floor in floors), key=remoteness)


def one_floor(geometry: Geometry, view: View, actors: Sequence[Actor]) -> list[Actor]:
    """As a place, the many tiles that "the floor" or "the ceiling" names in a user's level are the one in view."""
    if actors and all(geometry.role(actor) == "ceiling" and geometry.is_foreign(actor) for actor in actors):
        return hanging.ceilings_in_view(geometry, view, actors)[:1]
    is_flat = all(geometry.role(each) == "ground" and not geometry.is_relief(each) for each in actors)
    if actors and is_flat and (hills := list(filter(geometry.is_relief, geometry.with_role("ground")))):
        actors = [*actors, *hills]  # "The ground" is what lies on top.
    elif not all(geometry.role(actor) in FLOORS and geometry.is_foreign(actor) for actor in actors):
        return list(actors)
    floors = _floors_among(geometry, view, actors, None)
    return [_nearest_floor(geometry, view, floors).owner] if floors else list(actors)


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
