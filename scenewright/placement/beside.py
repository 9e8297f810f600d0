"""Next to, around, between and against: at the level that the anchor stands on."""

import math
from collections.abc import Iterator

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.placement import hanging
from scenewright.placement.goal import Task, snapped
from scenewright.placement.items import Item, Outline, box_along, heading, level_axes, size_of, yaw_of
from scenewright.placement.patches import FLOORS, Patch, floor_under, is_floor, patches_of, patches_under
from scenewright.placement.patterns import seats_around, slot
from scenewright.placement.standing import CLIMB, MARGIN, Spots, lattice, spots_near, stand
from scenewright.scene.geometry import Geometry, boxes_overlap
from scenewright.scene.records import Actor

_FLUSH = 1.0  # the gap of "against", which leaves room for skirting
_LEG_ROOM = 38.0
_OFF_SIDE_COST = 60.0
_ADJOINING = 40.0
_IN_ITS_WAY_COST = 120.0


def is_seat(geometry: Geometry, actor: Actor) -> bool:
    asset = geometry.asset(actor)
    return bool(asset and any(surface.name == "seat" for surface in asset.surfaces))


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
            raise task.no_room(_free_stretch(task))
    if item.mount == "ceiling" and (placed := _beside_overhead(task)):
        return placed
    if (
        item.mount == "wall"
        and task.goal.relation != "in_front_of"
        and (wall_near := hanging.nearest_wall(geometry, anchor))
    ):
        if placed := hanging.beside_on_wall(task, wall_near):
            return placed
        raise task.no_room(f"the {wall_near.label} has no free space there")
    for patch in _levels(task):
        options = [_spots_at_side(task, outline, patch, yaw) for yaw, outline in _sides(task)]
        # Each way of turning it tries all its sides at once, so that the cheapest side wins.
        if placed := stand(geometry, item, _merged(options)):
            return placed
    holder = _levels(task)[0].owner
    raise task.no_room(f"the {holder.label} has no free space there" if geometry.role(holder) == "object" else "")


def at_wall(task: Task, wall: Actor, beneath: Actor | None = None) -> Item | None:
    """Standing with its back to a wall, anywhere along it or `beneath` something that hangs there."""
    geometry, yaw = task.geometry, wall.transform.rotation[1]
    axes = level_axes(yaw)
    box = box_along(geometry, wall, axes)
    span = box_along(geometry, beneath, axes) if beneath else box
    floor = floor_under(geometry, np.array([box[1, 0] + 20, span[:, 1].mean(), box[0, 2] + CLIMB]) @ axes)
    if floor is None:
        return None
    options = []
    depth, width, _ = size_of(geometry, task.item.actor)
    # A bed may also stand lengthwise.
    for outline in task.outlines(
        yaw, *([yaw + 90] if depth > width * 1.1 or not task.item.has_front else []), insist=True
    ):
        origin = task.goal.near or (None if task.item.new or beneath else task.item.actor.transform.location)
        wanted = float(axes[1] @ origin) if origin else span[:, 1].mean()
        wanted += (task.index - (task.count - 1) / 2) * (outline.width_along(axes[1, :2]) + 8)
        along = wanted + np.arange(-600, 601) * max(2.0, float(np.ptp(span[:, 1])) / 600)
        along = along[(span[0, 1] <= along) & (along <= span[1, 1])]
        gap = _FLUSH if task.goal.gap is None else task.goal.gap
        # Curtains and radiators keep it a little way off.
        across, extra = (
            grid.ravel() for grid in np.meshgrid(along, [0.0, 6.0, 12.0] if task.goal.gap is None else 0.0)
        )
        out = box[1, 0] + gap + extra - (outline.corners @ axes[0, :2]).min()
        costs = np.abs(across - wanted) + extra * 30
        for other in geometry.snapshot.children(wall.id):
            hung = box_along(geometry, other, axes)
            if other is not beneath and hung[0, 2] < floor.level + outline.size[2]:
                costs += 400 * (np.abs(across - hung[:, 1].mean()) < (np.ptp(hung[:, 1]) + outline.size[1]) / 2)
        options.append(Spots(outline, floor, np.column_stack([out, across]) @ axes[:2, :2], costs))
    return stand(geometry, task.item, options)


def _free_stretch(task: Task) -> str:
    """How much of the walls is clear for the item's depth and height."""
    geometry, longest, (depth, _, height) = task.geometry, 0.0, size_of(task.geometry, task.item.actor)
    for wall in task.goal.anchors:
        box = box_along(geometry, wall, axes := level_axes(wall.transform.rotation[1]))
        strip = np.array(
            [[box[1, 0] - 3, box[0, 1], box[0, 2] + CLIMB], [box[1, 0] + depth, box[1, 1], box[0, 2] + height]]
        )
        near = (
            box_along(geometry, each, axes)
            for each in geometry.meshes_near(geometry.box(wall), depth)
            if each is not wall
        )
        start = box[0, 1]
        for low, high in [*sorted(tuple(each[:, 1]) for each in near if boxes_overlap(each, strip)), (box[1, 1], 0)]:
            longest, start = max(longest, low - start), max(start, high)
    return f"the longest free stretch that is {depth:.0f} cm deep is {longest:.0f} cm"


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
    box, axes = np.array([boxes[:, 0].min(0), boxes[:, 1].max(0)]), level_axes(yaw)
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
    for patch in _levels(task):
        options = []
        for outline in task.outlines(outward + 180, insist=True):
            offsets = lattice(outline, max(width, depth, 20))
            costs = np.linalg.norm(offsets, axis=1) + np.abs(offsets @ heading(outward))
            keep = offsets @ heading(outward) >= -gap
            options.append(
                Spots(outline, patch, (point - outline.middle + offsets)[keep], costs[keep], close=(anchor,))
            )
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


def between(task: Task) -> Item:
    geometry = task.geometry
    first, second = task.goal.anchors
    line = (geometry.box(second).mean(0) - geometry.box(first).mean(0))[:2]
    if np.linalg.norm(line) < 1:
        raise Refused(f"The {first.label} and the {second.label} are in one place, so nothing is between them.")
    # Where their sides face each other, that is the gap. Otherwise it lies along the line between them.
    for yaw in (snapped(yaw_of(line), first.transform.rotation[1]), yaw_of(line)):
        axes = level_axes(yaw)
        near, far = box_along(geometry, first, axes), box_along(geometry, second, axes)
        shared = max(near[0, 1], far[0, 1]), min(near[1, 1], far[1, 1])
        if shared[0] < shared[1] and near[1, 0] < far[0, 0]:
            break
    ends, centres = (near[1, 0], far[0, 0]), (near[:, 0].mean(), far[:, 0].mean())
    limits = ends if ends[0] < ends[1] else centres
    middle = np.array([np.mean(limits), np.mean(shared), min(near[0, 2], far[0, 2]) + 1]) @ axes
    lane = max((shared[1] - shared[0]) / 2, (ends[1] - ends[0]) / 4)
    if task.item.mount == "wall" and first.parent and first.parent == second.parent:
        wall = geometry.snapshot[first.parent]
        boxes = np.array(
            [box_along(geometry, each, level_axes(wall.transform.rotation[1])) for each in (first, second)]
        )
        strip = np.array([[boxes[:, 1, 1].min(), -np.inf], [boxes[:, 0, 1].max(), np.inf]])
        if placed := hanging.on_wall(task, wall, np.array([strip[:, 0].mean(), boxes[..., 2].mean()]), strip):
            return placed
        raise task.no_room()
    for patch in _suited(task, patches_under(geometry, middle)):
        options = []
        for outline in task.outlines(yaw := task.front_yaw(first), yaw + 90):
            wanted = middle[:2] - outline.middle + slot(task, outline, patch)
            spots = spots_near(outline, patch, wanted, reach=float(np.linalg.norm(line)))
            along, across = ((spots.points + outline.middle - middle[:2]) @ axes[:2, :2].T).T
            along += middle @ axes[0]
            keep = (limits[0] < along) & (along < limits[1]) & (np.abs(across) <= lane)
            options.append(Spots(outline, patch, spots.points[keep], (spots.costs + np.abs(across))[keep]))
        if placed := stand(geometry, task.item, options):
            return placed
    there = [
        each
        for each in geometry.meshes_near(np.array([middle, middle + [0, 0, 30]]), 5)
        if geometry.role(each) == "object"
    ]
    taken = next((f", and the {each.label} is there" for each in there if each not in (first, second)), "")
    raise task.no_room(f"they are {max(ends[1] - ends[0], 0):.0f} cm apart{taken}")


def _require_sides(task: Task) -> None:
    if task.geometry.role(task.anchor) in (*FLOORS, "ceiling"):
        raise Refused(f"The {task.anchor.label} has no side for anything to stand at. Try on it.")


def _suited(task: Task, patches: list[Patch]) -> list[Patch]:
    """Furniture stays on the floor."""
    return patches[-1:] if task.item.mount == "floor" else patches


def _levels(task: Task) -> list[Patch]:
    """What the anchor stands on, with what adjoins that. Only what hangs, or is furniture, is also beside the floor."""
    geometry, anchor = task.geometry, task.anchor
    box = geometry.box(anchor)
    foot = np.array([*box.mean(0)[:2], box[0, 2] + 1])
    if anchor.parent:  # It may sit in a wall, past the floor's edge.
        foot[:2] += heading(anchor.transform.rotation[1]) * 20
    patches = [patch for patch in patches_under(geometry, foot) if patch.owner is not anchor]
    if not patches:
        raise Refused(f"There is nothing beneath the {anchor.label} for the {task.item.actor.label} to stand on.")
    level = patches[0].level
    if task.item.mount == "surface" and not is_floor(geometry, patches[0]) and box[0, 2] < level + CLIMB:
        nearby = (patch for each in geometry.meshes_near(box, _ADJOINING) for patch in patches_of(geometry, each))
        others = [
            each for each in nearby if abs(each.level - level) < CLIMB and each.owner not in (anchor, patches[0].owner)
        ]
        return [patches[0], *(each for each in others if each.inside == patches[0].inside)]
    if task.goal.relation == "in_front_of" and task.item.mount == "surface" and is_seat(geometry, anchor):
        reach = heading(task.front_yaw(anchor)) * (size_of(geometry, anchor)[0] / 2 + 30)
        tables = patches_under(geometry, foot + np.array([*reach, 120]))
        patches = [table for table in tables if table.name == "top" and not is_floor(geometry, table)][:1] + patches
    return _suited(task, patches)


def _sides(task: Task) -> Iterator[tuple[float, Outline]]:
    """The yaw of each side of the anchor that will do, with each way that the item may be turned there."""
    geometry, item, anchor, relation = task.geometry, task.item, task.anchor, task.goal.relation
    front, own, looking = task.front_yaw(anchor), anchor.transform.rotation[1], task.goal.view.rotation[1]
    one = {"in_front_of": front, "behind": front + 180, "left_of": looking - 90, "right_of": looking + 90}
    sides = [snapped(one[relation], own)] if relation in one else [front + 90, front - 90, front, front + 180]
    sides = sides if task.goal.side is None else [task.goal.side]
    anchor_asset = geometry.asset(anchor)
    at_table = is_seat(geometry, item.actor) and not is_seat(geometry, anchor) and _has_worktop(geometry, anchor)
    for side in sides:
        if item.has_front and relation == "against":
            outlines = task.outlines(side, insist=True)
        elif item.has_front and (at_table or (relation == "in_front_of" and is_seat(geometry, anchor))):
            outlines = task.outlines(side + 180, insist=True)
        elif item.has_front and relation == "in_front_of" and is_seat(geometry, item.actor) and not anchor.parent:
            outlines = task.outlines(side + 180, insist=bool(anchor_asset and anchor_asset.has_front))
        elif item.has_front and relation == "next_to" and item.mount == "floor" and side == front + 180:
            outlines = task.outlines(side, insist=True)  # Back to back, so that it can still be used.
        else:
            outlines = task.outlines(front, front + 90)
        for outline in outlines:
            yield side, outline


def _has_worktop(geometry: Geometry, actor: Actor) -> bool:
    """Whether it is like a table: a top at a height to sit at, with room for knees."""
    box, boxes = geometry.box(actor), geometry.body(actor).boxes
    tops = [patch for patch in patches_of(geometry, actor) if 58 < patch.level - box[0, 2] < 115]
    return bool(tops) and np.ptp(boxes, axis=1).prod(1).sum() < 0.6 * np.ptp(box, axis=0).prod()


def _spots_at_side(task: Task, outline: Outline, patch: Patch, side: float) -> Spots:
    geometry, anchor, relation, goal = task.geometry, task.anchor, task.goal.relation, task.goal
    axes = level_axes(side)
    box, own = box_along(geometry, anchor, axes), outline.corners @ axes[:2, :2].T
    size, width, on_floor = np.ptp(own, axis=0), float(np.ptp(box[:, 1])), is_floor(geometry, patch)
    gap = _FLUSH if relation == "against" else float(np.clip(size.max() / 5, 2, 8))
    if relation == "in_front_of" and task.item.mount == "floor" and not _has_worktop(geometry, anchor):
        gap = _LEG_ROOM if not anchor.parent else gap
    least, gap = (min(gap, MARGIN), gap) if goal.gap is None else (goal.gap, goal.gap)
    further = {"against": 0.0, "next_to": 30.0, "around": 40.0}.get(relation or "", 200.0 if on_floor else 70.0)
    if is_seat(geometry, task.item.actor) and _has_worktop(geometry, anchor):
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
        origin = goal.near or (None if task.item.new else task.item.actor.transform.location)
        costs += 0.3 * np.linalg.norm(centres - origin[:2], axis=1) if origin else 0
    keep = np.isfinite(costs)
    return Spots(outline, patch, (centres - outline.middle)[keep], costs[keep], min(MARGIN, least), (anchor,))


def _merged(options: list[Spots]) -> list[Spots]:
    by_rotation: dict[tuple[float, float, float], list[Spots]] = {}
    for spots in options:
        by_rotation.setdefault(spots.outline.rotation, []).append(spots)
    merged = []
    for first, *others in by_rotation.values():
        points = np.vstack([each.points for each in (first, *others)])
        costs = np.concatenate([each.costs for each in (first, *others)])
        merged.append(Spots(first.outline, first.patch, points, costs, first.margin, first.close))
    return sorted(merged, key=_least_cost)


def _least_cost(spots: Spots) -> float:
    """Rounded coarsely, so that the preferred rotation keeps its place unless another is clearly better."""
    costs: Floats = spots.costs
    return float(costs.min(initial=1e9) // 20)
