"""Finds the best of many spots at which an item can stand.

Boxes rule out most spots at once. Only the few that are left meet the exact test, which also gives the height.
"""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.placement.items import Item, Outline, box_along, level_axes
from scenewright.placement.patches import FLOORS, Patch, is_floor, patches_of
from scenewright.placement.slopes import on_slope
from scenewright.scene.geometry import DOWN, REST, TOUCH, Geometry, boxes_overlap
from scenewright.scene.records import Actor
from scenewright.scene.walls import parted_by_walls

MARGIN = 1.5  # centimetres left between things
CLIMB = 4.0  # how far a covering may lift what stands on it
DOORWAY = 80.0  # kept clear on both sides of a door
_SINK = 2.0
_STRADDLING_COST = 45.0
_FRONT_ROOM = 45.0
_BLOCKING_COST = 40.0
_LATTICE_HALF = 20
_EXACT_TRIES = 24
_TIGHT_SPOTS = 2500
_HOVER = 110.0  # how high a light or a camera stays above what it is put on


@dataclass(frozen=True)
class Spots:
    """Places (N, 2) for an item's pivot on a patch, each with a cost in centimetres."""

    outline: Outline
    patch: Patch
    points: Floats
    costs: Floats
    margin: float = MARGIN
    close: tuple[Actor, ...] = ()  # actors that it may come as near to as their solids allow
    overhang: bool = False  # only its middle need be over the patch
    origin: Floats | None = None  # (3,): it stays on this side of a user's walls, whose floor may go on beyond


@functools.cache
def _unit_lattice() -> Floats:
    steps = np.arange(-_LATTICE_HALF, _LATTICE_HALF + 1.0)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


def lattice(outline: Outline, reach: float) -> Floats:
    """Offsets (N, 2) along an outline's axes, out to `reach`, finest near the origin."""
    step = float(np.clip(min(outline.size[:2].min() / 4, reach / 6), 0.25, 8))
    unit = _unit_lattice()
    levels, outer = [unit * step], unit[np.abs(unit).max(1) > _LATTICE_HALF / 3]
    while step * _LATTICE_HALF < reach:
        step *= 3
        levels.append(outer * step)
    offsets = np.vstack(levels)
    return np.asarray(offsets[np.linalg.norm(offsets, axis=1) <= reach] @ outline.axes[:2, :2])


def spots_near(
    outline: Outline, patch: Patch, point: Floats, *, reach: float = math.inf, margin: float = MARGIN
) -> Spots:
    """Everywhere on a patch within `reach` of a place for the pivot, the nearest first."""
    start = patch.clamp(point, outline.corners)
    offsets = lattice(outline, min(reach, 2 * float(np.linalg.norm(patch.half)), 3000 + 60 * outline.size.max()))
    points = start + offsets
    # Those just past the edge are pulled back onto it, where the last free room often is.
    edge = patch.clamp(points, outline.base)
    points = edge[np.abs(edge - points).max(1) < 9]
    costs = np.linalg.norm(points - point, axis=1)
    over_edge = ~patch.holds(points[:, None] + outline.corners).all(1)
    keep = costs <= reach
    return Spots(outline, patch, points[keep], (costs + over_edge * outline.size[:2].max())[keep], margin)


def stand(geometry: Geometry, item: Item, options: Iterable[Spots]) -> Item | None:
    """The item at the cheapest spot of the first option that has a roomy one; else at one where it just fits."""
    ranked = []
    for spots in options:
        ranked.append((spots, points := _ranked(geometry, spots)))
        if placed := _first_resting(geometry, item, spots, _roomy(geometry, item, spots, points)):
            return placed
    for spots, points in ranked:
        if placed := _first_resting(geometry, item, spots, _tight(geometry, item, spots, points[:_TIGHT_SPOTS])):
            return placed
    return None


def rest_height(geometry: Geometry, item: Item, outline: Outline, patch: Patch, point: Floats) -> float | None:
    """The pivot's height when the item stands on the patch at `point`, or None if something is in the way."""
    if not outline.body.solids:
        return patch.level + (_HOVER if is_floor(geometry, patch) else _HOVER / 3)
    height = patch.level - outline.bottom
    body, slides_beneath = outline.body.moved(np.array([*point, height])), item.is_covering and not item.load
    near = () if slides_beneath else geometry.obstacles(body.box())
    if any(geometry.role(actor) != "covering" and body.pierces(other, REST) for actor, other in near):
        return None
    contacts = geometry.contacts(body, DOWN, -CLIMB, _SINK + patch.uneven)
    if slides_beneath:  # What stands there is lifted afterwards.
        contacts = [pair for pair in contacts if pair[1] is patch.owner or geometry.role(pair[1]) != "object"]
    below = [(contact, actor) for contact, actor in contacts if contact.leave > TOUCH]
    if not below:
        return None
    first, support = below[0]
    if first.enter < -CLIMB or first.normal[2] < 0.7:
        return None
    is_own = support.id == patch.owner.id or (patch.tiling is not None and geometry.role(support) in FLOORS)
    if first.enter < -((REST + patch.uneven) if is_own else 4 * TOUCH) and geometry.role(support) != "covering":
        return None
    if any(contact.enter < first.enter - TOUCH < contact.leave - 2 * TOUCH for contact, _ in contacts):
        return None  # Lifting it has pushed it into something above.
    return height - first.enter


def resting(geometry: Geometry, item: Item, outline: Outline, patch: Patch, point: Floats) -> Item | None:
    """The item standing on the patch with its pivot over `point`, unless something is in the way."""
    if patch.slope and outline.body.solids:
        return on_slope(geometry, item, outline, patch, point)
    height = rest_height(geometry, item, outline, patch.at(point), point)
    return None if height is None else item.standing(np.array([*point, height]), outline.rotation)


def _first_resting(geometry: Geometry, item: Item, spots: Spots, points: Iterator[Floats]) -> Item | None:
    for _, point in zip(range(_EXACT_TRIES), points, strict=False):
        if placed := resting(geometry, item, spots.outline, spots.patch, point):
            return placed
    return None


def _ranked(geometry: Geometry, spots: Spots) -> Floats:
    outline, patch = spots.outline, spots.patch
    held = patch.holds(spots.points[:, None] + (outline.middle[None] if spots.overhang else outline.base)).all(1)
    if held.any() and (origin := spots.origin) is not None:
        held &= ~parted_by_walls(geometry, origin, spots.points + outline.middle)
    points, costs = spots.points[held], spots.costs[held]
    if len(points):
        for actor in geometry.meshes_near(_region(spots, points), _FRONT_ROOM):
            if geometry.role(actor) == "covering" and actor.id != patch.owner.id:
                for top in patches_of(geometry, actor)[:1]:
                    feet = top.holds(points[:, None] + outline.base)
                    costs = costs + _STRADDLING_COST * (feet.any(1) & ~feet.all(1))
            elif (
                actor not in spots.close and is_floor(geometry, patch) and (front := _front_of(geometry, actor, patch))
            ):
                costs = costs + _BLOCKING_COST * front.holds(points + outline.middle)
    return np.asarray(points[np.argsort(costs.round(6), kind="stable")])


def _front_of(geometry: Geometry, actor: Actor, floor: Patch) -> Patch | None:
    """The floor that is needed to sit on a piece of furniture, or to reach into it."""
    asset, yaw = geometry.asset(actor), geometry.facing(actor)
    if not (asset and asset.has_front and asset.surfaces and asset.mount == "floor" and asset.role == "object"):
        return None
    box = box_along(geometry, actor, axes := level_axes(yaw))
    center = np.array([box[1, 0] + _FRONT_ROOM / 2, box[:, 1].mean(), floor.level]) @ axes
    return Patch(actor, "front", center, yaw, np.array([_FRONT_ROOM, np.ptp(box[:, 1])]) / 2)


def _region(spots: Spots, points: Floats) -> Floats:
    outline, levels = spots.outline, _levels(spots, points[:: 1 + len(points) // 64])
    low, high = points.min(0) + outline.corners.min(0), points.max(0) + outline.corners.max(0)
    return np.array([[*(low - spots.margin), levels.min()], [*(high + spots.margin), levels.max() + outline.size[2]]])


def _levels(spots: Spots, points: Floats) -> Floats:
    levels = spots.patch.levels(points + spots.outline.middle)
    return np.where(np.isfinite(levels), levels, spots.patch.level)


def _own_boxes(spots: Spots, points: Floats, margin: float) -> Floats:
    outline, levels = spots.outline, _levels(spots, points)
    boxes = np.empty((len(points), 2, 3))
    boxes[:, :, :2] = (points @ outline.axes[:2, :2].T)[:, None] + outline.box[:, :2] + [[-margin], [margin]]
    boxes[:, :, 2] = levels[:, None] + (min(0.3, outline.size[2] / 2), outline.box[1, 2] - outline.bottom)
    if spots.patch.slope:  # Something flat reaches higher on its uphill side.
        boxes[:, 1, 2] = np.maximum(boxes[:, 1, 2], levels + outline.size[:2].max() / 3)
    return boxes


def _obstacles(geometry: Geometry, item: Item, spots: Spots, points: Floats, tight: bool) -> tuple[Floats, Floats]:
    """Boxes along the outline's axes: those to keep a margin from, and those that may be touched."""
    axes, region = spots.outline.axes, _region(spots, points)
    close = {spots.patch.owner.id, *(actor.id for actor in spots.close)}
    apart: list[Floats] = [np.empty((0, 2, 3))]
    touchable = apart.copy()
    for actor in geometry.meshes_near(region):
        role = geometry.role(actor)
        if not (actor.collision and actor.mesh and actor.mesh.collision) or role in FLOORS:
            continue
        if actor.yields and (
            tight or np.ptp(geometry.mesh_boxes(actor)[:1], axis=1).prod() < spots.outline.size.prod()
        ):
            continue  # What would make way is left standing if it is the larger, and there is room elsewhere.
        if role == "covering" and (tight or not item.is_covering or actor.id in close):
            continue  # Only another rug keeps off a rug, and only while there is room elsewhere.
        if item.is_covering and role == "object" and not item.load and not spots.patch.slope:
            continue
        if spots.patch.slope and actor.id == spots.patch.owner.id:
            continue
        if tight or actor.id in close or role not in ("object", "covering") or actor.mesh.instances is not None:
            pieces = [solid.extent(axes) for solid in geometry.body(actor, region).solids]
            touchable.append(np.array(pieces).reshape(-1, 2, 3))
        else:
            apart.append(box_along(geometry, actor, axes)[None])
    return np.vstack(apart), np.vstack(touchable)


def _clear_of_doors(geometry: Geometry, item: Item, spots: Spots, points: Floats) -> Floats:
    if item.is_covering or not len(points) or not is_floor(geometry, spots.patch):
        return points
    for door in geometry.meshes_near(_region(spots, points), DOORWAY):
        if geometry.sort(door) == "door" and geometry.role(door) == "object" and door not in spots.close:
            way = level_axes(geometry.facing(door))[0] if geometry.is_foreign(door) else door.transform.linear()[:, 0]
            through = np.abs(spots.outline.axes @ way) * DOORWAY
            zone = box_along(geometry, door, spots.outline.axes) + np.array([-through, through])
            points = points[~boxes_overlap(_own_boxes(spots, points, 0), zone)]
    return points


def _roomy(geometry: Geometry, item: Item, spots: Spots, points: Floats) -> Iterator[Floats]:
    start, size = 0, 16
    while start < len(points):
        chunk = _clear_of_doors(geometry, item, spots, points[start : start + size])
        start, size = start + size, min(size * 4, 1024)
        if len(chunk):
            apart, touchable = _obstacles(geometry, item, spots, chunk, tight=False)
            roomy = _own_boxes(spots, chunk, spots.margin - TOUCH)
            roomy[:, 0, 2] = _levels(spots, chunk) + 0.01  # Even a card is in the way.
            blocked = boxes_overlap(roomy[:, None], apart).any(1)
            blocked |= boxes_overlap(_own_boxes(spots, chunk, -TOUCH)[:, None], touchable).any(1)
            yield from chunk[~blocked]


def _tight(geometry: Geometry, item: Item, spots: Spots, points: Floats) -> Iterator[Floats]:
    """Spots in order of how deeply the item's box reaches into the boxes of solids."""
    points = _clear_of_doors(geometry, item, spots, points)
    if len(points):
        _, pieces = _obstacles(geometry, item, spots, points, tight=True)
        own, depths = _own_boxes(spots, points, 0), np.zeros(len(points))
        for piece in pieces:
            overlap = np.minimum(own[:, 1, :2] - piece[0, :2], piece[1, :2] - own[:, 0, :2]).min(1)
            depths = np.maximum(depths, overlap * ((piece[1, 2] > own[:, 0, 2]) & (piece[0, 2] < own[:, 1, 2])))
        order = np.argsort(depths.round(1), kind="stable")
        yield from points[order[depths[order] < 0.6 * spots.outline.size[:2].max()]]
