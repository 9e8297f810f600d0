"""Turns a goal into poses that neither collide nor float. Nothing here changes a scene."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.rotations import look_along, normalize_degrees
from scenewright.placement import anywhere, beside, between, hanging, levels, shell, upon
from scenewright.placement.goal import Goal, Relation, Task, snapped
from scenewright.placement.items import Item, heading, size_of, yaw_of
from scenewright.scene.geometry import Geometry

_NEARLY_SQUARE = 7.0
_SOLVERS: dict[Relation | None, Callable[[Task], Item]] = {
    None: anywhere.anywhere,
    "on": upon.on,
    "in": upon.inside,
    "under": upon.under,
    "above": hanging.above,
    "around": beside.around,
    "between": between.between,
}


def plan(geometry: Geometry, items: Sequence[Item], goal: Goal) -> Iterator[Item]:
    """Each item in its new pose, in turn. Raises `Refused` at the first that does not fit."""
    check_goal(items, goal)
    geometry = geometry.without(actor.id for item in items if not item.new for actor in item.actors)
    is_beside = goal.relation in ("next_to", "against") and geometry.role(goal.anchors[0]) != "wall"
    if is_beside and goal.arrangement == "row" and goal.side is None:
        yield from _along_one_side(geometry, items, goal)
        return
    if (
        goal.facing
        and goal.arrangement in ("row", "grid")
        and not goal.rotation
        and goal.yaw is None
        and len(items) > 1
    ):
        # In ranks they all face one way: that of the whole towards the point.
        ranks = plan(geometry, items, dataclasses.replace(goal, facing=None))
        middle = np.mean([each.middle for each in ranks], axis=0)
        yaw = snapped(yaw_of(goal.facing - middle), goal.anchors[0].transform.rotation[1] if goal.anchors else 0)
        goal = dataclasses.replace(goal, facing=None, yaw=normalize_degrees(yaw))
    count = 1 if goal.arrangement == "stack" else len(items)
    for index, item in enumerate(items):
        placed = _solve(Task(geometry, item, goal, index % count, count, items[:count]))
        yield placed
        geometry = geometry.including(placed.actors)
        if goal.arrangement == "stack":
            goal = Goal(goal.view, "on", (placed.actor,), arrangement="stack")


def _along_one_side(geometry: Geometry, items: Sequence[Item], goal: Goal) -> list[Item]:
    """The longest side that has room for them all, and of equal ones the viewer's."""
    anchor = goal.anchors[0]
    depth, width, _ = size_of(geometry, anchor)
    sides = [(geometry.facing(anchor) + turn, depth if turn % 180 else width) for turn in (0, 90, 180, 270)]
    failures = []
    for yaw, _ in sorted(sides, key=lambda side: (-round(side[1]), heading(side[0]) @ heading(goal.view.rotation[1]))):
        try:
            return list(plan(geometry, items, dataclasses.replace(goal, side=yaw)))
        except Refused as error:
            failures.append(error)
    raise failures[0]


def check_goal(items: Sequence[Item], goal: Goal) -> None:
    if (goal.relation is None) != (not goal.anchors):
        raise InvalidInput("A relation and an anchor go together, as in relation 'on' with anchor 'table'.")
    if goal.relation == "between" and len({anchor.id for anchor in goal.anchors}) != 2:
        raise InvalidInput('"between" takes a list of two different anchors, such as ["sofa", "lamp"].')
    anchors = {anchor.id: anchor for anchor in goal.anchors}
    for item in items:
        if item.actor.id in anchors:
            raise Refused(f"The {item.actor.label} cannot be its own anchor. Name something else.")
        if aboard := next((anchors[each.id] for each in item.load if each.id in anchors), None):
            raise Refused(
                f"The {aboard.label} is on the {item.actor.label}, and would move along with it. Move it off first."
            )


def _solve(task: Task) -> Item:
    if task.goal.yaw is not None and task.goal.rotation is None:
        task = _turned(task, task.goal.yaw)
    solver, goal = _SOLVERS.get(task.goal.relation, beside.at_side), task.goal
    if placed := shell.fitted(task):
        return placed
    placed = solver(task)
    location = np.array(placed.actor.transform.location)
    if placed.asset is None and goal.rotation is None:  # A light or a camera is aimed.
        aim = goal.facing or (task.geometry.box(task.anchor).mean(0) if goal.anchors else location - [0, 0, 1])
        return placed.at(replace(placed.actor.transform, rotation=look_along(aim - location)))
    # Turning changes where it fits, and that changes where it must turn to.
    for _ in range(3 if goal.facing and not placed.actor.parent else 0):
        yaw = yaw_of(np.subtract(goal.facing or location, placed.middle))
        now = task.geometry.facing(placed.actor)
        # Square to its surroundings looks better than exactly aimed, and a chair stays square to its table.
        is_seated = goal.relation == "in_front_of" and levels.is_at_table(task)
        if abs(normalize_degrees(yaw - now)) < (50 if is_seated else 2):
            break
        yaw = normalize_degrees(snapped(yaw, 0)) if abs(yaw - snapped(yaw, 0)) < _NEARLY_SQUARE else yaw
        if abs(normalize_degrees(yaw - now)) < 2:
            break
        placed = solver(_turned(task, yaw))
    return placed


def _turned(task: Task, yaw: float) -> Task:
    return dataclasses.replace(task, goal=dataclasses.replace(task.goal, rotation=task.item.rotation_facing(yaw)))
