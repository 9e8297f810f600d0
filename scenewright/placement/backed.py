"""Standing with its back to a wall."""

import numpy as np

from scenewright.core.arrays import vec3
from scenewright.core.words import listed
from scenewright.placement.goal import Task
from scenewright.placement.items import Item, box_along, level_axes, size_of
from scenewright.placement.patches import floor_under
from scenewright.placement.standing import CLIMB, Spots, stand
from scenewright.scene.geometry import boxes_overlap
from scenewright.scene.records import Actor
from scenewright.scene.walls import hung_on

FLUSH = 1.0  # the gap of "against", which leaves room for skirting
_FOOTING = 60.0  # how far below its floor a foreign wall may start


def at_wall(task: Task, wall: Actor, beneath: Actor | None = None) -> Item | None:
    """Standing with its back to a wall, anywhere along it or `beneath` something that hangs there."""
    geometry, yaw = task.geometry, task.wall_yaw(wall, beneath)
    axes = level_axes(yaw)
    box = box_along(geometry, wall, axes)
    span = box_along(geometry, beneath, axes) if beneath else box
    foot = box[0, 2] + (_FOOTING if geometry.is_foreign(wall) else CLIMB)
    floor = floor_under(geometry, np.array([box[1, 0] + 20, span[:, 1].mean(), foot]) @ axes)
    if floor is None:
        return None
    options, hung_there = [], hung_on(geometry, wall)
    depth, width, _ = size_of(geometry, task.item.actor)
    # A bed may also stand lengthwise.
    for outline in task.outlines(
        yaw, *([yaw + 90] if depth > width * 1.1 or not task.item.has_front else []), insist=True
    ):
        origin = task.goal.near or (None if task.item.new or beneath else vec3(task.item.middle))
        wanted = float(axes[1] @ origin) if origin else span[:, 1].mean()
        wanted += (task.index - (task.count - 1) / 2) * (outline.width_along(axes[1, :2]) + 8)
        along = wanted + np.arange(-600, 601) * max(2.0, float(np.ptp(span[:, 1])) / 600)
        along = along[(span[0, 1] <= along) & (along <= span[1, 1])]
        gap = FLUSH if task.goal.gap is None else task.goal.gap
        # Curtains and radiators keep it a little way off.
        across, extra = (
            grid.ravel() for grid in np.meshgrid(along, [0.0, 6.0, 12.0] if task.goal.gap is None else 0.0)
        )
        out = box[1, 0] + gap + extra - (outline.corners @ axes[0, :2]).min()
        costs = np.abs(across - wanted) + extra * 30
        for other in hung_there:
            hung = box_along(geometry, other, axes)
            if other is not beneath and hung[0, 2] < floor.level + outline.size[2]:
                costs += 400 * (np.abs(across - hung[:, 1].mean()) < (np.ptp(hung[:, 1]) + outline.size[1]) / 2)
        across = across - outline.middle @ axes[1, :2] * geometry.is_foreign(task.item.actor)
        options.append(Spots(outline, floor, np.column_stack([out, across]) @ axes[:2, :2], costs))
    return stand(geometry, task.item, options)


def free_stretch(task: Task) -> str:
    """How much of the walls is clear for the item, turned the way in which it is least deep."""
    geometry, (depth, width, height) = task.geometry, size_of(task.geometry, task.item.actor)
    depth, longest, blockers = min(depth, width), 0.0, []
    for wall in task.goal.anchors:
        box = box_along(geometry, wall, axes := level_axes(task.wall_yaw(wall)))
        strip = np.array(
            [[box[1, 0] - 3, box[0, 1], box[0, 2] + CLIMB], [box[1, 0] + depth, box[1, 1], box[0, 2] + height]]
        )
        near = {
            each.label: box_along(geometry, each, axes)
            for each in geometry.meshes_near(geometry.box(wall), depth)
            if each is not wall
        }
        met = {label: its for label, its in near.items() if boxes_overlap(its, strip)}
        blockers += [f"the {label}" for label, its in met.items() if np.ptp(its[:, 1]) > 15 and its[0, 2] < strip[0, 2]]
        start = box[0, 1]
        for low, high in [*sorted(tuple(each[:, 1]) for each in met.values()), (box[1, 1], 0)]:
            longest, start = max(longest, low - start), max(start, high)
    because = f", because of {listed(blockers[:5])}" if blockers else ""
    return f"the longest free stretch that is {depth:.0f} cm deep is {longest:.0f} cm{because}"
