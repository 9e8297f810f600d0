"""Where each of several things belongs in a row, a grid or a ring."""

import math

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.placement.goal import Task
from scenewright.placement.items import Outline, heading
from scenewright.placement.patches import Patch, is_floor
from scenewright.placement.standing import MARGIN

_LONGEST_ROW = 6


def slot(task: Task, outline: Outline, patch: Patch) -> Floats:
    """This item's offset (2,) from the middle of its group."""
    count, gap, arrangement = task.count, task.goal.gap, task.goal.arrangement
    if count == 1:
        return np.zeros(2)
    axes, room = patch.axes, 2 * patch.half * (0.75 if patch.round else 1)
    open_floor = is_floor(task.geometry, patch)
    facing = np.abs(axes @ heading(task.viewer_yaw))
    # Rows run along a surface, and across the view on a floor.
    if facing[0] > facing[1] if open_floor else room[1] > room[0]:
        axes, room = axes[::-1], room[::-1]
    size = np.array([outline.width_along(axis) for axis in axes])
    least = size + (MARGIN if gap is None else gap)
    roomy = least if gap is not None else np.maximum(least, np.minimum(size * 2.2, size + 35))
    if arrangement == "ring":
        radius = float(np.hypot(*size) + (roomy - size).min() / 2) / (2 * math.sin(math.pi / count))
        return np.asarray(heading(360 * task.index / count) @ axes * radius)
    fitting = max(1, int((room[0] - size[0]) // least[0]) + 1)
    square = arrangement == "grid" or (arrangement is None and open_floor and count > _LONGEST_ROW)
    rows = math.ceil(count / min(fitting, math.ceil(math.sqrt(count)) if square else count))
    shape = np.array([math.ceil(count / rows), rows])
    pitch = np.maximum(least, np.minimum(roomy, room / shape))
    row, column = divmod(task.index, shape[0])
    return np.asarray(((np.array([column, row]) - (shape - 1) / 2) * pitch) @ axes)


def seats_around(half: Floats, count: int, width: float) -> list[tuple[Floats, float]] | None:
    """Points on a rectangle's edges with the yaw of each edge's outward normal; None if so many do not fit."""
    sides = sorted([(0.0, 0), (180.0, 0), (90.0, 1), (270.0, 1)], key=lambda side: -half[1 - side[1]])
    lengths, taken = np.array([2 * half[1 - axis] for _, axis in sides]), np.zeros(4, int)
    for number in range(count):
        taken[number if number < 4 else int((lengths / (taken + 1)).argmax())] += 1
    if ((taken > 1) & (taken * (width + MARGIN) > lengths)).any():
        return None
    return [
        (heading(yaw) * half[axis] + heading(yaw + 90) * length * ((place + 0.5) / share - 0.5), yaw)
        for (yaw, axis), length, share in zip(sides, lengths, taken, strict=True)
        for place in range(share)
    ]
