"""Where each of several things belongs in a row, a grid or a ring."""

import math

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.placement.goal import Task
from scenewright.placement.items import Outline, heading
from scenewright.placement.patches import Patch, is_floor
from scenewright.placement.standing import MARGIN

_LONGEST_ROW = 6
_AISLE = 110.0  # between tables, for their chairs
_MOST_MEASURED = 100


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
    # They are taken in order from the viewer's left.
    axes = axes * [[1 if axes[0] @ heading(task.goal.view.rotation[1] + 90) >= 0 else -1], [1]]
    sizes = _sizes(task, outline, axes)
    size = sizes.max(0)
    asset = task.item.asset
    is_table = (
        open_floor and asset is not None and any(each.name == "top" for each in asset.surfaces) and size.max() > 70
    )
    least = size + (MARGIN if gap is None else gap)
    usual = size + _AISLE if is_table else np.minimum(size * 2.2, size + 35)
    roomy = least if gap is not None else np.maximum(least, usual)
    if arrangement == "ring":
        radius = float(np.hypot(*size) + (roomy - size).min() / 2) / (2 * math.sin(math.pi / count))
        return np.asarray(heading(360 * task.index / count) @ axes * radius)
    if arrangement == "scatter":
        # A sunflower's spiral, jittered, is even without looking ordered.
        jitter = np.random.default_rng(task.index).uniform(-0.3, 0.3, 2)
        spread = np.minimum(1.5 * least.max() * math.sqrt(count), np.maximum(room - size, 0) / 2)
        unit = (heading(137.5 * task.index) * math.sqrt(task.index + 0.5) + jitter) / math.sqrt(count)
        return np.asarray((unit * spread) @ axes)
    is_mixed = np.ptp(sizes[:, 0]) > 1 and arrangement != "grid"
    if is_mixed and (spare := (room[0] - sizes[:, 0].sum()) / (count - 1)) >= (least - size)[0]:
        between = min((roomy - size)[0], spare * 0.8 if gap is None else gap)
        middles = np.cumsum(sizes[:, 0] + between) - sizes[:, 0] / 2 - between
        return np.asarray(axes[0] * (middles[task.index] - (middles[-1] + sizes[-1, 0] / 2) / 2))
    fitting = max(1, int((room[0] - size[0]) // least[0]) + 1)
    square = arrangement == "grid" or (arrangement is None and open_floor and count > _LONGEST_ROW)
    rows = math.ceil(count / min(fitting, math.ceil(math.sqrt(count)) if square else count))
    shape = np.array([math.ceil(count / rows), rows])
    pitch = np.maximum(least, np.minimum(roomy, room / shape))
    row, column = divmod(task.index, shape[0])
    return np.asarray(((np.array([column, row]) - (shape - 1) / 2) * pitch) @ axes)


def _sizes(task: Task, outline: Outline, axes: Floats) -> Floats:
    """(N, 2): each peer's extent along the axes, or just this item's if they are all new and so alike."""
    peers = () if task.item.new or len(task.peers) > _MOST_MEASURED else task.peers
    outlines = [each.outline(task.goal.rotation or each.squared(each.actor.transform.rotation)) for each in peers]
    return np.array([[each.width_along(axis) for axis in axes] for each in outlines or [outline]])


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
