"""The level on which a thing goes beside another, and what tells seats and tables."""

import numpy as np

from scenewright.assets.catalogue import KINDS
from scenewright.core.errors import Refused
from scenewright.placement.goal import Task
from scenewright.placement.items import heading, size_of
from scenewright.placement.patches import Patch, is_floor, patches_of, patches_under
from scenewright.placement.standing import CLIMB
from scenewright.scene.geometry import TOUCH, Geometry
from scenewright.scene.records import Actor
from scenewright.scene.walls import fixed_to

_ADJOINING = 40.0


def is_seat(geometry: Geometry, actor: Actor) -> bool:
    asset = geometry.asset(actor)
    return bool(asset and any(surface.name == "seat" for surface in asset.surfaces)) or _is_a(
        geometry, actor, "seating"
    )


def _is_a(geometry: Geometry, actor: Actor, category: str) -> bool:
    """For a foreign actor whose shape is too rough to tell."""
    kind = KINDS.get(geometry.sort(actor) or "") if geometry.is_foreign(actor) else None
    return kind is not None and kind.category == category and "bed" not in kind.name


def has_worktop(geometry: Geometry, actor: Actor) -> bool:
    """Whether it is like a table: a top at a height to sit at, with room for knees."""
    box, boxes = geometry.box(actor), geometry.body(actor).boxes
    tops = [patch for patch in patches_of(geometry, actor) if 58 < patch.level - box[0, 2] < 115]
    is_hollow = np.ptp(boxes, axis=1).prod(1).sum() < 0.6 * np.ptp(box, axis=0).prod()
    return bool(tops) and (is_hollow or _is_a(geometry, actor, "tables"))


def is_at_table(task: Task) -> bool:
    geometry, anchor = task.geometry, task.anchor
    return is_seat(geometry, task.item.actor) and not is_seat(geometry, anchor) and has_worktop(geometry, anchor)


def levels_beside(task: Task) -> list[Patch]:
    """What the anchor stands on, with what adjoins that. Only what hangs, or is furniture, is also beside the floor."""
    geometry, anchor = task.geometry, task.anchor
    box = geometry.box(anchor)
    foot = np.array([*box.mean(0)[:2], box[0, 2] + 1])
    if holder := fixed_to(geometry, anchor):  # It may sit in a wall, past the floor's edge.
        is_foreign_wall = geometry.role(holder) == "wall" and geometry.is_foreign(holder)
        foot[:2] += heading(task.wall_yaw(holder, anchor) if is_foreign_wall else anchor.transform.rotation[1]) * 20
    elif geometry.is_foreign(anchor):
        foot[2] += CLIMB  # It may be sunk a little.
    patches = [patch for patch in patches_under(geometry, foot) if patch.owner is not anchor]
    # Not a dish that has been pushed beneath it.
    patches = [patch for patch in patches if patch.level < box[0, 2] + 4 * TOUCH] or patches
    if not patches:
        raise Refused(f"There is nothing beneath the {anchor.label} for the {task.item.actor.label} to stand on.")
    level = patches[0].level
    if (
        task.item.mount == "surface"
        and task.goal.relation in ("next_to", "left_of", "right_of")
        and (run := _same_run(task))
    ):
        return run + patches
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
    return suited(task, patches)


def suited(task: Task, patches: list[Patch]) -> list[Patch]:
    """Furniture stays on the floor."""
    return patches[-1:] if task.item.mount == "floor" else patches


def _same_run(task: Task) -> list[Patch]:
    """The worktops that go on from the anchor's own, as on both sides of a sink. Small things go there."""
    geometry, anchor = task.geometry, task.anchor
    tops = [patch.level for patch in patches_of(geometry, anchor) if patch.name == "top"]
    if not tops or tops[0] - geometry.box(anchor)[0, 2] < 70 or size_of(geometry, task.item.actor).max() > 50:
        return []
    others = (each for each in geometry.meshes_near(geometry.box(anchor), 3) if each is not anchor)
    return [patch for each in others for patch in patches_of(geometry, each)[:1] if abs(patch.level - tops[0]) < CLIMB]
