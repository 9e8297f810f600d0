"""Changes to a thing where it is: shifting, turning and resizing it, and settling what that disturbs."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.placement.hanging import is_set_in_wall, wall_of
from scenewright.placement.items import Item, box_along, level_axes
from scenewright.placement.patches import Patch, is_floor, patches_under
from scenewright.placement.standing import CLIMB, rest_height, spots_near, stand
from scenewright.scene.geometry import DOWN, TOUCH, Body, Geometry
from scenewright.scene.records import Actor, Transform
from scenewright.scene.snapshot import Diff, creation_order

_LEAST_NUDGE = 30.0


def body_of_item(item: Item) -> Body:
    if is_set_in_wall(item.geometry, item.actor):
        return Body.of([])  # Its opening goes wherever it does, and is checked when it is cut.
    solid = (each for each in item.actors if each.collision and each.mesh and each.mesh.instances is None)
    return Body.of([piece for each in solid for piece in item.geometry.body(each).solids])


def in_the_way(geometry: Geometry, item: Item) -> list[Actor]:
    """What an item overlaps. A bare covering minds only what is fixed, since it slides beneath the rest."""
    met = geometry.collisions(body_of_item(item), {each.id for each in item.actors}, 4 * TOUCH)
    return [other for other in met if not (item.is_covering and not item.load and geometry.role(other) == "object")]


def free_distance(geometry: Geometry, item: Item, direction: Floats, limit: float) -> tuple[float, Actor | None]:
    """How far an item can go along a unit direction, and what then stops it."""
    ignored = {each.id for each in item.actors}
    for contact, other in geometry.contacts(body_of_item(item), direction, 0, limit, ignored):
        role, level = geometry.role(other), abs(direction[2]) < 0.1
        passable = role == "covering" or (item.is_covering and not item.load and role == "object")
        if contact.enter > -10 * TOUCH and not (level and passable):
            return max(contact.enter, 0.0), other
    return limit, None


def shifted(geometry: Geometry, item: Item, direction: Floats, distance: float) -> Item:
    """Moved by exactly this much. It may pass over things but not through walls, and stays supported if it was."""
    pose, label = item.actor.transform, item.actor.label
    moved = item.at(replace(pose, location=vec3((direction * distance + pose.location).round(6))))
    if item.asset is None or item.asset.role not in ("object", "covering"):
        return moved
    others = geometry.without(each.id for each in item.actors)
    if wall := wall_of(others, item.actor):
        axes = level_axes(wall.transform.rotation[1])
        span, middle = box_along(others, wall, axes), axes @ others.box(moved.actor).mean(0)
        if abs(direction @ axes[0]) > 1e-3 or not ((span[0] < middle) & (middle < span[1]))[1:].all():
            raise Refused(f"The {label} would come off the {wall.label}. Slide it along that, or say where to put it.")
    met = others.contacts(body_of_item(item), direction, 0, distance)
    walled = any(
        others.role(other) not in ("object", "covering") and hit.enter > -10 * TOUCH and hit.enter < distance - TOUCH
        for hit, other in met
    )
    if not walled:
        if abs(direction[2]) < 1e-6 and not item.actor.parent and geometry.supports(item.actor):
            result = _lowered(others, moved, only_first=True)
        else:
            result = None if in_the_way(others, moved) else moved
        if result:
            return result
    free, blocker = free_distance(geometry, item, direction, distance)
    if blocker:
        raise Refused(
            f"The {label} can move only {free:.0f} cm that way, not {distance:.0f}: the {blocker.label} is in the way."
        )
    raise Refused(
        f"The {label} would be left hanging over an edge {distance:.0f} cm that way. Choose another distance."
    )


def refitted(geometry: Geometry, item: Item, pose: Transform) -> Item:
    """At another rotation or scale, on the same level, and nudged aside if it must be."""
    changed = item.at(pose)
    if item.asset is None or item.asset.role not in ("object", "covering") or item.actor.mesh is None:
        return changed
    if item.actor.mesh.instances is not None or in_the_way(geometry, item):
        return changed  # It was put there as given, and so is this.
    others = geometry.without(each.id for each in item.actors)
    if item.actor.parent or not geometry.supports(item.actor):
        if result := _pushed_clear(others, _still_fixed(geometry, item, changed)):
            return result
    else:
        old, new = geometry.body(item.actor).box(), geometry.body(changed.actor).box()
        changed = changed.at(
            replace(pose, location=vec3(np.add(pose.location, (0, 0, old[0, 2] - new[0, 2])).round(6)))
        )
        if not in_the_way(others, changed) and others.supports(changed.actor):
            return changed
        patches = patches_under(others, np.array([*old.mean(0)[:2], old[0, 2] + 1]))
        if patches and (result := _nudged(others, changed, patches[0])):
            return result
    blockers = " and the ".join(other.label for other in in_the_way(others, changed)[:3])
    cause = f"it would run into the {blockers}" if blockers else "it would have nothing to stand on"
    raise Refused(f"There is no room for {changed.in_words()} like that: {cause}. Move it somewhere freer first.")


def settled(geometry: Geometry, item: Item) -> Item | None:
    """At the nearest place where it stands free: straight below if it can. None if there is none."""
    others = geometry.without(each.id for each in item.actors)
    if lowered := _lowered(others, item):
        return lowered
    nudged = (_nudged(others, item, patch) for patch in _patches_below(others, item))
    return next(filter(None, nudged), None)


def aftermath(before: Geometry, after: Geometry, diff: Diff) -> Iterator[Item]:
    """New poses for what a change has left without support, or sunk into what it stands on."""
    disturbed: dict[str, None] = {}
    for old, new in diff.actors.values():
        if old and (new is None or new.transform != old.transform) and before.role(old) in ("object", "covering"):
            for other in before.meshes_near(before.box(old)):
                if (
                    other is not old
                    and before.box(other)[0, 2] > before.box(old)[0, 2]
                    and old in before.supports(other)
                ):
                    disturbed[other.id] = None
        if new and after.role(new) == "covering":
            sunk = after.collisions(after.body(new), {new.id})
            disturbed |= {other.id: None for other in sunk if after.role(other) == "object"}
    waiting = [after.snapshot[each] for each in disturbed if each in after.snapshot]
    for actor_id in [
        each.id for each in sorted(waiting, key=lambda each: (after.box(each)[0, 2], creation_order(each.id)))
    ]:
        actor = after.snapshot[actor_id]
        if actor.parent or after.role(actor) not in ("object", "covering"):
            continue
        if after.supports(actor) and not in_the_way(after, Item.of(after, actor, loaded=False)):
            continue
        if result := settled(after, Item.of(after, actor)):
            yield result
            after = after.including(result.actors)


def _still_fixed(geometry: Geometry, old: Item, new: Item) -> Item:
    """With its back still on its wall, or its top on its ceiling."""
    holder, pose = geometry.snapshot.get(old.actor.parent or ""), new.actor.transform
    if holder is None or geometry.role(holder) not in ("wall", "ceiling"):
        return new
    is_wall = geometry.role(holder) == "wall"
    inwards = -level_axes(holder.transform.rotation[1])[0] if is_wall else -DOWN
    was_flat, is_flat = (
        rotator_to_matrix(each.actor.transform.rotation)[:, 0] @ inwards < -0.999 for each in (old, new)
    )
    if is_wall and was_flat and not is_flat:
        raise Refused(f"The {old.actor.label} hangs flat on the {holder.label}. Put it on another wall instead.")
    if is_set_in_wall(geometry, old.actor):
        return new
    was, now = ((geometry.vertices(each.actor) @ inwards).max() for each in (old, new))
    return new.at(replace(pose, location=vec3((inwards * (was - now) + pose.location).round(6))))


def _patches_below(others: Geometry, item: Item) -> list[Patch]:
    box = others.box(item.actor)
    return patches_under(others, np.array([*box.mean(0)[:2], box[0, 2] + max(CLIMB, np.ptp(box[:, 2]) / 2)]))


def _lowered(others: Geometry, item: Item, only_first: bool = False) -> Item | None:
    pose = item.actor.transform
    outline, point = item.outline(pose.rotation), np.array(pose.location[:2])
    patches = _patches_below(others, item)
    if only_first:  # It does not climb onto things by itself.
        patches = [patch for patch in patches if patch.level <= pose.location[2] + outline.bottom + 1][:1]
    for patch in patches:
        if (height := rest_height(others, item, outline, patch, point)) is not None:
            return item.standing(np.array([*point, height]), pose.rotation)
    return None


def _nudged(others: Geometry, item: Item, patch: Patch) -> Item | None:
    pose = item.actor.transform
    outline = item.outline(pose.rotation)
    reach = max(_LEAST_NUDGE * (2 if is_floor(others, patch) else 1), float(outline.size[:2].max()))
    return stand(others, item, [spots_near(outline, patch, np.array(pose.location[:2]), reach=reach, margin=0.5)])


def _pushed_clear(others: Geometry, item: Item) -> Item | None:
    """Something that hangs or floats, moved as little as it can be along one of the world's or its own axes."""
    if not in_the_way(others, item):
        return item
    pose, body = item.actor.transform, body_of_item(item)
    reach = float(np.ptp(body.box(), axis=0).max())
    parent = others.snapshot.get(item.actor.parent or "")
    axes = item.outline((parent or item.actor).transform.rotation).axes
    moves = []
    for direction in np.vstack([axes, -axes]):
        distance = 0.0
        for contact, _ in others.contacts(body, direction, 0, reach):
            distance = max(distance, contact.leave) if contact.enter < distance + TOUCH else distance
        stays_fixed = parent is None or others.role(parent) != "wall" or abs(direction @ axes[0]) < 0.5
        if distance < reach / 2 and stays_fixed:
            moves.append((distance, vec3((direction * distance + pose.location).round(6))))
    candidates = (item.at(replace(pose, location=location)) for _, location in sorted(moves))
    return next((each for each in candidates if not in_the_way(others, each)), None)
