"""Things in random places, where they neither collide nor float."""

import math
from collections.abc import Collection, Sequence
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from scenewright.assets.catalogue import KINDS
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import Rotator, matrix_to_rotator, normalize_degrees, quat_to_matrix
from scenewright.placement.adjust import in_the_way
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item, size_of
from scenewright.placement.patches import FLOORS, Patch, floor_under, patches_of, patches_under
from scenewright.scene.geometry import Geometry, enclosing
from scenewright.scene.records import Actor
from tools.context import Context
from tools.datasets.chance import Dice
from tools.datasets.recipe import Layout, Scatter
from tools.editing import set_poses
from tools.spawning import Looks, blueprint_of, new_items, spawn

Near: TypeAlias = Sequence[Actor] | Floats  # some things, or a point over the ground
_TRIES = 30
_FALL = 1.0  # cm, for what is let go in any pose
_CLUTTER = ("food", "gadgets", "groceries", "hand_tools", "play", "shapes", "stationery", "tableware", "toiletries")
_LITTER = ("barrel", "bucket", "cardboard_box", "crate", "traffic_cone", "tyre", "suitcase", "backpack", "basket")
_NEAR_A_TARGET = 2.0  # how far from it distractors lie, in its own sizes


def rearrange(context: Context, layout: Layout, dice: Dice, generated: Collection[str]) -> None:
    """Furniture shifts and turns a little, with its load. What stands on it goes anywhere on the same surface."""
    snapshot = context.draft.snapshot
    actors = context.actors(layout.target) if layout.target else [each for each in snapshot if each.id not in generated]
    loose = [each for each in actors if _is_loose(context.geometry, each)]
    for actor in sorted(loose, key=lambda each: round(context.geometry.box(each)[0, 2])):
        geometry, stream = context.geometry, dice.of(actor.id).stream()
        item = Item.of(geometry, actor := geometry.snapshot[actor.id])
        here, (pitch, yaw, roll) = np.array(actor.transform.location), actor.transform.rotation
        foot = np.array([*here[:2], geometry.box(actor)[0, 2]])
        own = {each.id for each in item.actors}
        patch = next((each for each in patches_under(geometry, foot) if each.owner.id not in own), None)
        if patch is None or patch.slope or foot[2] - patch.level > 3:  # It hangs, leans or lies on a heap.
            continue
        is_furniture = geometry.role(patch.owner) in FLOORS and item.mount != "surface"
        is_near = geometry.role(patch.owner) in FLOORS or patch.uneven
        for _ in range(_TRIES):
            turn = stream.uniform(-1, 1) * (layout.turn if is_furniture or patch.uneven else 180)
            rotation = (pitch, round(normalize_degrees(yaw + turn), 2), roll)
            place = _place(patch, stream, here[:2], layout.shift if is_near else math.inf)
            moved = item.standing((*place, here[2]), rotation)
            if patch.holds(item.outline(rotation).corners + place).all() and not in_the_way(geometry, moved):
                set_poses(context, [moved])
                break


def _is_loose(geometry: Geometry, actor: Actor) -> bool:
    asset = geometry.asset(actor)
    if not (asset and actor.mesh and actor.mesh.instances is None) or actor.parent or actor.locked or actor.hidden:
        return False
    return asset.role == "object" and asset.mount in ("floor", "surface") and not asset.bolted


def _place(patch: Patch, stream: np.random.Generator, near: Floats, reach: float) -> Floats:
    """A point of the patch, within `reach` of `near` along its sides."""
    middle = np.clip((near - patch.center[:2]) @ patch.axes.T, -patch.half, patch.half)
    local = stream.uniform(np.maximum(middle - reach, -patch.half), np.minimum(middle + reach, patch.half))
    return np.asarray(local @ patch.axes + patch.center[:2])


def scatter(
    context: Context, wanted: Scatter, dice: Dice, *, near: Near = (), but: Collection[str] | None = None
) -> list[str]:
    """The new things' ids. Given `but`, they are distractors: of no such kind, and left out where they do not fit."""
    patches, middle, reach = _places(context, wanted, near)
    areas = np.array([np.minimum(each.half, reach).prod() for each in patches]) ** 0.75
    is_open = all(context.geometry.role(each.owner) in FLOORS for each in patches) and reach > 150
    usual = [name for name, kind in KINDS.items() if kind.category in _CLUTTER and kind.mount == "surface"]
    assets = wanted.asset or [each for each in (_LITTER if is_open else sorted(usual)) if each not in (but or ())]
    ids: list[str] = []
    for number in range(dice.of("count").whole(wanted.count) if assets else 0):
        asset, stream = dice.of(number, "asset").choice(assets), dice.of(number).stream()
        blueprint = blueprint_of(context, asset, Looks(), Goal(context.view))
        geometry, (item,) = context.geometry, new_items(context, blueprint, 1, None)
        scale = np.multiply(item.actor.transform.scale, dice.of(number, "scale").factor(wanted.scale))
        item = item.at(replace(item.actor.transform, scale=vec3(scale)))
        for _ in range(_TRIES):
            patch = patches[stream.choice(len(patches), p=areas / areas.sum())]
            outline = item.outline(_rotation(stream, wanted.pose == "any"))
            place = _place(patch, stream, patch.center[:2] if middle is None else middle, reach)
            level = patch.levels(outline.corners + place).max() - outline.bottom + _FALL * (wanted.pose == "any")
            if not (patch.holds(outline.corners + place).all() and np.isfinite(level)):
                continue
            if not in_the_way(geometry, placed := _upon_coverings(geometry, item, (*place, level), outline.rotation)):
                ids += spawn(context, blueprint, [placed])
                break
        else:
            if but is None:
                raise Refused(f"There is no room for {item.in_words()} on the {patches[0].owner.label}.")
    return ids


def _upon_coverings(geometry: Geometry, item: Item, location: tuple[float, ...], rotation: Rotator) -> Item:
    """On a rug or a lawn, if one lies there."""
    placed = item.standing(vec3(location), rotation)
    rugs = [each for each in in_the_way(geometry, placed) if geometry.role(each) == "covering"]
    lift = max((geometry.box(each)[1, 2] - geometry.box(placed.actor)[0, 2] for each in rugs), default=0.0)
    return item.standing(np.add(location, (0, 0, lift)), rotation) if 0 < lift < 25 else placed


def _rotation(stream: np.random.Generator, is_any: bool) -> Rotator:
    if not is_any:
        return (0.0, round(stream.uniform(-180, 180), 2), 0.0)
    quat = stream.normal(size=4)
    return vec3(np.round(matrix_to_rotator(quat_to_matrix(quat / np.linalg.norm(quat))), 2))


def _places(context: Context, wanted: Scatter, near: Near) -> tuple[list[Patch], Floats | None, float]:
    """The surfaces; the point round which things gather, if not each one's middle; and how far from it they go."""
    geometry, reach = context.geometry, wanted.spread or math.inf
    if wanted.on:
        owners = context.actors(wanted.on)
        if not (patches := [each for owner in owners for each in patches_of(geometry, owner)[:1]]):
            raise Refused(f"Nothing can stand on the {owners[0].label}.")
        is_ground = any(geometry.role(each) == "ground" for each in owners)
        return patches, None, min(reach, 300.0) if is_ground and not wanted.spread else reach
    if isinstance(near, np.ndarray):
        return _ground_at(geometry, near, wanted.spread or 300.0)
    if near:
        boxes = np.array([geometry.box(each) for each in near])
        (low, high), own = enclosing(boxes), {each.id for each in near}
        foot = np.array([*boxes[0].mean(0)[:2], boxes[0, 0, 2] + _FALL])
        patches = [each for each in patches_under(geometry, foot) if each.owner.id not in own][:1]
        tops = [each for owner in near for each in patches_of(geometry, owner)[:1] if each.half.min() > 15]
        if tops or patches:
            size = float(np.max(size_of(geometry, near[0])))
            around = max(float((high - low)[:2].max()) / 2 + 10, min(_NEAR_A_TARGET * size, size + 50), 25.0)
            return tops or patches, (low + high)[:2] / 2, wanted.spread or around
    furniture = [each for each in geometry.snapshot if geometry.role(each) == "object" and not each.hidden]
    furniture = [each for each in furniture if (asset := geometry.asset(each)) and asset.surfaces]
    tops = [top for each in furniture for top in patches_of(geometry, each)[:1] if top.half.min() > 15]
    patches = [each for each in tops if not (each.inside or each.uneven) and each.level - _foot(geometry, each) < 130]
    if patches and len(furniture) < 200:
        return patches, None, reach
    if floors := [each for floor in geometry.with_role("floor") for each in patches_of(geometry, floor)[:1]]:
        return floors, None, reach
    standing = [geometry.box(each).mean(0) for each in geometry.snapshot if geometry.role(each) == "object"]
    return _ground_at(
        geometry, np.median(standing or [np.zeros(3)], axis=0), wanted.spread or (300 if standing else 40)
    )


def _ground_at(geometry: Geometry, point: Floats, reach: float) -> tuple[list[Patch], Floats, float]:
    if (ground := floor_under(geometry, point + (0, 0, 10_000))) is None:
        raise Refused("There is no surface on which to put things. Add a table or a floor, and name it under `on`.")
    return [ground], point[:2], reach


def _foot(geometry: Geometry, patch: Patch) -> float:
    return float(geometry.box(patch.owner)[0, 2])
