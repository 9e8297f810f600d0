"""Next to, around and against: at the level that the anchor stands on."""

import dataclasses
import math
from collections.abc import Iterator

import numpy as np

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.placement import hanging
from scenewright.placement.backed import FLUSH, at_wall, free_stretch
from scenewright.placement.goal import Task, snapped
from scenewright.placement.items import Item, Outline, box_along, heading, level_axes, size_of
from scenewright.placement.levels import has_worktop, is_at_table, is_seat, levels_beside
from scenewright.placement.patches import FLOORS, Patch, is_floor, patches_of
from scenewright.placement.patterns import seats_around
from scenewright.placement.standing import MARGIN, Spots, lattice, stand
from scenewright.scene.geometry import enclosing
from scenewright.scene.walls import fixed_to

_LEG_ROOM = 38.0
_OFF_SIDE_COST = 60.0
_IN_ITS_WAY_COST = 120.0


def at_side(task: Task) -> Item:
    """Next to, against, left of, right of, in front of or behind."""
    geometry, item, anchor = task.geometry, task.item, task.anchor
    _require_sides(task)
    if geometry.role(anchor) == "wall":
        if item.mount == "wall":
            return hanging.on_any_wall(task, task.goal.anchors)
        if task.goal.relation in ("next_to", "against", "in_front_of"):
            for wall in hanging.walls_in_sight(task, task.goal.anchors):
                if placed := at_wall(task, wall):
                    return placed
            raise task.no_room(free_stretch(task))
    if item.mount == "ceiling" and (placed := _beside_overhead(task)):
        return placed
    if (
        item.mount == "wall"
        and task.goal.relation != "in_front_of"
        and (wall_near := hanging.nearest_wall(geometry, anchor))
    ):
        if placed := hanging.beside_on_wall(task, wall_near):
            return placed
        raise task.no_room(hanging.crowding(task, wall_near))
    for patch in levels_beside(task):
        options = [_spots_at_side(task, outline, patch, yaw) for yaw, outline in _sides(task)]
        # Each way of turning it tries all its sides at once, so that the cheapest side wins.
        if placed := stand(geometry, item, _merged(options)):
            return placed
    holder = levels_beside(task)[0].owner
    raise task.no_room(f"the {holder.label} has no free space there" if geometry.role(holder) == "object" else "")


def _beside_overhead(task: Task) -> Item | None:
    """From the ceiling, to one side of the anchor."""
    box, size = task.geometry.box(task.anchor), size_of(task.geometry, task.item.actor)[:2].max()
    reach = (np.ptp(box, axis=0)[:2].max() + size) / 2 + (20.0 if task.goal.gap is None else task.goal.gap)
    points = (box.mean(0) + np.array([*heading(side) * reach, 0]) for side, _ in _sides(task))
    return next(filter(None, (hanging.from_ceiling(task, point, size) for point in points)), None)


def around(task: Task) -> Item:
    geometry, item, anchor = task.geometry, task.item, task.anchor
    if geometry.role(anchor) in FLOORS:
        raise Refused(f"Nothing can stand around the {anchor.label}, which has nothing beside it. Try on it.")
    yaw = anchor.transform.rotation[1]
    boxes = np.array([box_along(geometry, each, level_axes(yaw)) for each in task.goal.anchors])
    box, axes = enclosing(boxes), level_axes(yaw)
    middle, half = (box.mean(0) @ axes)[:2], np.ptp(box, axis=0)[:2] / 2
    depth, width, _ = size_of(geometry, item.actor)
    gap = min(8.0, max(depth, width) / 2) if task.goal.gap is None else task.goal.gap
    is_one = len(boxes) == 1
    tops = patches_of(geometry, anchor) if is_one else []
    edges = (
        None if not tops or tops[0].round or task.goal.arrangement == "ring" else seats_around(half, task.count, width)
    )
    if edges:
        edge, outward = edges[task.index]
        point = middle + edge @ axes[:2, :2] + heading(yaw + outward) * (gap + depth / 2)
        outward += yaw
    else:
        outward = task.front_yaw(anchor) + 360 * task.index / task.count
        own = half.max() if is_one and (not tops or tops[0].round) else float(np.hypot(*half))
        fitting = (width + 2 * MARGIN) / (2 * math.tan(math.pi / task.count)) if task.count > 2 else 0
        point = middle + heading(outward) * (max(own + gap, fitting) + depth / 2)
    for patch in levels_beside(task):
        options = []
        for outline in task.outlines(outward + 180, insist=True):
            offsets = lattice(outline, max(width, depth, 20))
            costs = np.linalg.norm(offsets, axis=1) + np.abs(offsets @ heading(outward))
            keep = offsets @ heading(outward) >= -gap
            places = (point - outline.middle + offsets)[keep]
            options.append(Spots(outline, patch, places, costs[keep], close=(anchor,), origin=box.mean(0) @ axes))
        if placed := stand(geometry, item, options):
            return placed
        # Its own place is taken, so any other side will do.
        sides = [
            _spots_at_side(task, outline, patch, side)
            for side in sorted(yaw + np.arange(0, 360, 90), key=lambda side: -heading(side) @ heading(outward))
            for outline in task.outlines(side + 180, insist=True)
        ]
        if placed := stand(geometry, item, sides):
            return placed
    raise task.no_room()


def _require_sides(task: Task) -> None:
    if task.geometry.role(task.anchor) in (*FLOORS, "ceiling"):
        raise Refused(f"The {task.anchor.label} has no side for anything to stand at. Try on it.")


def _sides(task: Task) -> Iterator[tuple[float, Outline]]:
    """The yaw of each side of the anchor that will do, with each way that the item may be turned there."""
    geometry, item, anchor, relation = task.geometry, task.item, task.anchor, task.goal.relation
    front, own, looking = task.front_yaw(anchor), anchor.transform.rotation[1], task.goal.view.rotation[1]
    one = {"in_front_of": front, "behind": front + 180, "left_of": looking - 90, "right_of": looking + 90}
    sides = [snapped(one[relation], own)] if relation in one else [front + 90, front - 90, front, front + 180]
    sides = sides if task.goal.side is None else [task.goal.side]
    anchor_asset = geometry.asset(anchor)
    at_table, is_hung = is_at_table(task), fixed_to(geometry, anchor) is not None
    for side in sides:
        if item.has_front and relation == "against":
            outlines = task.outlines(side, insist=True)
        elif item.has_front and (at_table or (relation == "in_front_of" and is_seat(geometry, anchor))):
            outlines = task.outlines(side + 180, insist=True)
        elif item.has_front and relation == "in_front_of" and is_seat(geometry, item.actor) and not is_hung:
            outlines = task.outlines(side + 180, insist=bool(anchor_asset and anchor_asset.has_front))
        elif item.has_front and relation == "next_to" and item.mount == "floor" and side == front + 180:
            outlines = task.outlines(side, insist=True)  # Back to back, so that it can still be used.
        else:
            outlines = task.outlines(front, front + 90)
        for outline in outlines:
            yield side, outline


def _spots_at_side(task: Task, outline: Outline, patch: Patch, side: float) -> Spots:
    geometry, anchor, relation, goal = task.geometry, task.anchor, task.goal.relation, task.goal
    axes = level_axes(side)
    box, own = box_along(geometry, anchor, axes), outline.corners @ axes[:2, :2].T
    size, width, on_floor = np.ptp(own, axis=0), float(np.ptp(box[:, 1])), is_floor(geometry, patch)
    gap = FLUSH if relation == "against" else float(np.clip(size.max() / 5, 2, 8))
    if relation == "in_front_of" and task.item.mount == "floor" and not has_worktop(geometry, anchor):
        gap = gap if fixed_to(geometry, anchor) else _LEG_ROOM
    least, gap = (min(gap, MARGIN), gap) if goal.gap is None else (goal.gap, goal.gap)
    further = {"against": 0.0, "next_to": 30.0, "around": 40.0}.get(relation or "", 200.0 if on_floor else 70.0)
    if is_at_table(task):
        further = min(further, _LEG_ROOM)  # Any further, and it is no longer at that table.
    if task.goal.arrangement == "row" and task.count > 1:
        further = min(further, 30.0)
    step = float(np.clip(size.min() / 5, 0.5, 5))
    gaps = gap + np.arange(-60, 61) * max(step, further / 60)
    gaps = gaps[(least <= gaps) & (gaps <= gap + (further if goal.gap is None else 0))]
    middle = wanted = box[:, 1].mean()
    anchor_asset = geometry.asset(anchor)
    backwards = -float(axes[1, :2] @ heading(task.front_yaw(anchor)))
    if task.count > 1 and goal.arrangement == "row":
        wanted += (task.index - (task.count - 1) / 2) * max(size[1] + MARGIN, width / task.count)
    elif anchor_asset and anchor_asset.has_front and task.item.mount == "floor" and abs(backwards) > 0.9:
        wanted += backwards * (width - size[1]) / 2  # Furniture side by side has its backs in line.
    elif task.count > 1 and relation not in ("next_to", "around"):
        wanted += (task.index - (task.count - 1) / 2) * (size[1] + gap)
    reach = (width + size[1]) / 2 + abs(wanted - middle)
    slides = wanted + np.arange(-25, 26) * max(step, reach / 20)
    across, out = (grid.ravel() for grid in np.meshgrid(slides[np.abs(slides - middle) <= reach], gaps))
    centres = np.column_stack([box[1, 0] + out + size[0] / 2, across]) @ axes[:2, :2]
    costs = np.abs(out - gap) * 1.5 + np.abs(across - wanted)
    offsets = centres - (box.mean(0) @ axes)[:2]
    if relation in ("left_of", "right_of"):
        # The anchor's sides need not be the viewer's, and it is the viewer who must agree.
        agreeing = offsets @ heading(goal.view.rotation[1] + (90 if relation == "right_of" else -90))
        agreeing /= np.linalg.norm(offsets, axis=1)
        costs = np.where(agreeing > 0.3, costs + _OFF_SIDE_COST * (agreeing < 0.72), np.inf)
    elif relation in ("next_to", "against"):
        costs += 25 * abs(float(heading(side) @ heading(task.front_yaw(anchor)))) * (anchor_asset is not None)
        is_used = anchor_asset is not None and anchor_asset.has_front and bool(anchor_asset.surfaces) and on_floor
        if is_used and heading(side) @ heading(task.front_yaw(anchor)) > 0.9 and not is_seat(geometry, task.item.actor):
            costs += _IN_ITS_WAY_COST
        costs += 10 * (heading(side) @ heading(task.viewer_yaw) < -0.5)
        origin = goal.near or (None if task.item.new else vec3(task.item.middle))
        costs += 0.3 * np.linalg.norm(centres - origin[:2], axis=1) if origin else 0
    keep = np.isfinite(costs)
    places, margin = (centres - outline.middle)[keep], min(MARGIN, least)
    return Spots(outline, patch, places, costs[keep], margin, (anchor,), origin=box.mean(0) @ axes)


def _merged(options: list[Spots]) -> list[Spots]:
    by_rotation: dict[tuple[float, float, float], list[Spots]] = {}
    for spots in options:
        by_rotation.setdefault(spots.outline.rotation, []).append(spots)
    merged = []
    for first, *others in by_rotation.values():
        points = np.vstack([each.points for each in (first, *others)])
        costs = np.concatenate([each.costs for each in (first, *others)])
        merged.append(dataclasses.replace(first, points=points, costs=costs))
    return sorted(merged, key=_least_cost)


def _least_cost(spots: Spots) -> float:
    """Rounded coarsely, so that the preferred rotation keeps its place unless another is clearly better."""
    costs: Floats = spots.costs
    return float(costs.min(initial=1e9) // 20)
