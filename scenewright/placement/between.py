"""In the gap between two anchors."""

import numpy as np

from scenewright.core.errors import Refused
from scenewright.placement import hanging
from scenewright.placement.goal import Task, snapped
from scenewright.placement.items import Item, box_along, level_axes, yaw_of
from scenewright.placement.levels import is_seat, suited
from scenewright.placement.patches import patches_under
from scenewright.placement.patterns import slot
from scenewright.placement.standing import Spots, spots_near, stand
from scenewright.scene.walls import fixed_to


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
    if task.item.mount == "wall" and (wall := fixed_to(geometry, first)) and wall is fixed_to(geometry, second):
        boxes = np.array(
            [box_along(geometry, each, level_axes(task.wall_yaw(wall, first))) for each in (first, second)]
        )
        strip = np.array([[boxes[:, 1, 1].min(), -np.inf], [boxes[:, 0, 1].max(), np.inf]])
        if placed := hanging.on_wall(task, wall, np.array([strip[:, 0].mean(), boxes[..., 2].mean()]), strip, first):
            return placed
        raise task.no_room()
    for patch in suited(task, patches_under(geometry, middle)):
        options = []
        for outline in task.outlines(
            yaw := task.front_yaw(first), yaw + 90, insist=is_seat(geometry, first) and task.item.mount == "floor"
        ):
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
