"""Changes to a thing where it is: shifting, turning and resizing it, and settling what that disturbs."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.placement.hanging import is_set_in_wall, wall_axes, wall_of
from scenewright.placement.items import Item, box_along
from scenewright.placement.patches import FLOORS, Patch, is_floor, patches_of, patches_under
from scenewright.placement.slopes import BUILDING
from scenewright.placement.standing import CLIMB, resting, spots_near, stand
from scenewright.scene.geometry import DOWN, TOUCH, Body, Geometry
from scenewright.scene.records import Actor, Transform
from scenewright.scene.snapshot import Diff, creation_order
from scenewright.scene.walls import fixed_to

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
        passable |= _is_underfoot(geometry, other, direction)
        if contact.enter > -10 * TOUCH and not (level and passable):
            return max(contact.enter, 0.0), other
    return limit, None


def _is_underfoot(geometry: Geometry, other: Actor, direction: Floats) -> bool:
    """Land or a user's floor may rise, or have seams, without stopping what moves along it."""
    is_uneven = geometry.is_relief(other) or (geometry.role(other) in FLOORS and geometry.is_foreign(other))
    return abs(direction[2]) < 0.1 and is_uneven


def _stands(geometry: Geometry, actor: Actor) -> bool:
    return not fixed_to(geometry, actor) and bool(geometry.supports(actor))


def shifted(geometry: Geometry, item: Item, direction: Floats, distance: float) -> Item:
    """Moved by exactly this much. It may pass over things but not through walls, and stays supported if it was."""
    pose, label = item.actor.transform, item.actor.label
    moved = item.at(replace(pose, location=vec3((direction * distance + pose.location).round(6))))
    if item.asset is None or item.asset.role not in ("object", "covering"):
        return moved
    others = geometry.without(each.id for each in item.actors)
    if wall := wall_of(geometry, item.actor):
        axes = wall_axes(geometry, wall, item.actor)
        span, middle = box_along(others, wall, axes), axes @ others.box(moved.actor).mean(0)
        is_on = ((span[0] < middle) & (middle < span[1]))[1:].all()
        goes_on = not item.actor.parent and wall_of(others, moved.actor)  # onto the next piece of a user's wall
        if abs(direction @ axes[0]) > 1e-3 or not (is_on or goes_on):
            raise Refused(f"The {label} would come off the {wall.label}. Slide it along that, or say where to put it.")
    met = others.contacts(body_of_item(item), direction, 0, distance)
    walled = any(
        others.role(other) not in ("object", "covering")
        and -10 * TOUCH < hit.enter < distance - TOUCH
        and not _is_underfoot(others, other, direction)
        for hit, other in met
    )
    if not walled:
        # A user's actor may overlap its surroundings by design, as a picture does its wall.
        before = in_the_way(others, item) if geometry.is_foreign(item.actor) and (wall or not direction[2]) else []
        result = None if any(each not in before for each in in_the_way(others, moved)) else moved
        if abs(direction[2]) < 1e-6 and _stands(geometry, item.actor):
            as_it_was = result if before and others.supports(moved.actor) else None
            result = _lowered(others, moved, only_first=True) or as_it_was or _dug_in(others, moved)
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


def _dug_in(others: Geometry, item: Item) -> Item | None:
    """A building on a slope that is too steep for it, where a generator will level the land under it."""
    pose, box = item.actor.transform, item.geometry.box(item.actor)
    outline = item.outline(pose.rotation)
    if outline.size[:2].min() <= BUILDING or others.is_grown(item.actor) or pose.rotation[::2] != (0, 0):
        return None
    for land in others.with_role("ground"):
        if others.is_relief(land) and others.is_grown(land) and not land.locked:
            level = float(others.body(land).tops(box.mean(0)[None, :2])[0])
            if np.isfinite(level):
                dug = item.at(replace(pose, location=vec3((*pose.location[:2], round(level - outline.bottom, 1)))))
                return None if any(each.id != land.id and not each.yields for each in in_the_way(others, dug)) else dug
    return None


def refitted(geometry: Geometry, item: Item, pose: Transform) -> Item:
    """At another rotation or scale, on the same level, and nudged aside if it must be."""
    changed = item.at(pose)
    if item.asset is None or item.asset.role not in ("object", "covering") or item.actor.mesh is None:
        return changed
    holder = fixed_to(geometry, item.actor)
    if item.asset.source:  # It turns and grows about its middle, wherever its pivot is.
        was, now = (geometry.box(each.actor).mean(0) if holder else each.middle for each in (item, changed))
        changed = item.at(pose := replace(pose, location=vec3((was - now + pose.location).round(6))))
    beneath = geometry.supports(item.actor) if item.asset.source else []
    if item.actor.mesh.instances is not None or any(each not in beneath for each in in_the_way(geometry, item)):
        return changed  # It was put there as given, and so is this.
    others = geometry.without(each.id for each in item.actors)
    if not _stands(geometry, item.actor):
        if result := _pushed_clear(others, _still_fixed(geometry, item, changed)):
            return result
    else:
        old, new = geometry.body(item.actor).box(), geometry.body(changed.actor).box()
        changed = changed.at(
            replace(pose, location=vec3(np.add(pose.location, (0, 0, old[0, 2] - new[0, 2])).round(6)))
        )
        patches = patches_under(others, np.array([*old.mean(0)[:2], old[0, 2] + (CLIMB if beneath else 1)]))
        is_clear = all(each in beneath for each in in_the_way(others, changed))
        if is_clear and others.supports(changed.actor) and not (patches and patches[0].slope):
            return changed
        if patches and patches[0].slope and (result := _lowered(others, changed)):
            return result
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
        if old and before.is_grown(old):  # Its generator sees to what stood on it.
            continue
        if old and (new is None or _pose(new) != _pose(old)) and before.role(old) in ("object", "covering"):
            for other in before.meshes_near(before.box(old), CLIMB / 2):
                if (
                    other is not old
                    and not other.parent
                    and before.box(other)[0, 2] > before.box(old)[0, 2]
                    and old in before.supports(other)
                ):
                    disturbed[other.id] = None
        if (
            new
            and after.role(new) == "covering"
            and not (old and after.is_foreign(new) and old.transform == new.transform)
        ):
            sunk = after.collisions(after.body(new), {new.id})
            disturbed |= {other.id: None for other in sunk if after.role(other) == "object"}
    waiting = [after.snapshot[each] for each in disturbed if each in after.snapshot]
    for actor_id in [
        each.id for each in sorted(waiting, key=lambda each: (after.box(each)[0, 2], creation_order(each.id)))
    ]:
        actor = after.snapshot[actor_id]
        if actor.parent or after.role(actor) not in ("object", "covering"):
            continue
        met, is_supported = in_the_way(after, Item.of(after, actor, loaded=False)), bool(after.supports(actor))
        if after.is_foreign(actor) and (is_supported or met or fixed_to(after, actor)):
            result = _set_straight(before, after, actor, bool(met))
        else:
            result = None if is_supported and not met else settled(after, Item.of(after, actor))
        if result and result.actor != actor:
            yield result
            after = after.including(result.actors)


def _pose(actor: Actor) -> tuple[Transform, tuple[float, ...]]:
    return actor.transform, actor.mesh.joints if actor.mesh else ()


def _set_straight(before: Geometry, after: Geometry, actor: Actor, is_sunk: bool) -> Item | None:
    """A user's actor that is still held only rises onto a rug or comes down off one, and only if it stood cleanly."""
    was = before.snapshot.get(actor.id)
    if not was or fixed_to(after, actor) or in_the_way(before, Item.of(before, was, loaded=False)):
        return None
    if not is_sunk and {each.id for each in before.supports(was)} & {each.id for each in after.supports(actor)}:
        return None
    item = Item.of(after, actor)
    return _lowered(after.without(each.id for each in item.actors), item)


def _still_fixed(geometry: Geometry, old: Item, new: Item) -> Item:
    """With its back still on its wall, or its top on its ceiling."""
    holder, pose = fixed_to(geometry, old.actor), new.actor.transform
    if holder is None or geometry.role(holder) not in ("wall", "ceiling"):
        return new
    is_wall = geometry.role(holder) == "wall"
    inwards = -wall_axes(geometry, holder, old.actor)[0] if is_wall else -DOWN
    was_flat, is_flat = (abs(_front(geometry, each.actor) @ inwards + 1) < 0.001 for each in (old, new))
    if is_wall and was_flat and not is_flat:
        raise Refused(f"The {old.actor.label} hangs flat on the {holder.label}. Put it on another wall instead.")
    if is_set_in_wall(geometry, old.actor):
        return new
    was, now = ((geometry.vertices(each.actor) @ inwards).max() for each in (old, new))
    return new.at(replace(pose, location=vec3((inwards * (was - now) + pose.location).round(6))))


def _front(geometry: Geometry, actor: Actor) -> Floats:
    rotation = (0.0, geometry.facing(actor), 0.0) if geometry.is_foreign(actor) else actor.transform.rotation
    return np.asarray(rotator_to_matrix(rotation)[:, 0])


def _patches_below(others: Geometry, item: Item) -> list[Patch]:
    box = others.box(item.actor)
    middle = box.mean(0)[:2]
    if patches := patches_under(others, np.array([*middle, box[0, 2] + max(CLIMB, np.ptp(box[:, 2]) / 2)])):
        return patches
    grounds = (patch for each in others.with_role("ground") for patch in patches_of(others, each))
    return [patch.at(middle) for patch in grounds if patch.slope and patch.holds(middle)]  # It has gone into a hill.


def _lowered(others: Geometry, item: Item, only_first: bool = False) -> Item | None:
    pose = item.actor.transform
    outline, point = item.outline(pose.rotation), np.array(pose.location[:2])
    patches = _patches_below(others, item)
    if only_first:  # It does not climb onto things by itself.
        foot = pose.location[2] + outline.bottom + (CLIMB if others.is_foreign(item.actor) else 1)
        patches = [patch for patch in patches if patch.slope or patch.level - patch.uneven <= foot][:1]
    for patch in patches:
        if placed := resting(others, item, outline, patch, point):
            return placed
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
    parent = fixed_to(others, item.actor)
    if parent and others.role(parent) == "wall":
        axes = wall_axes(others, parent, item.actor)
    else:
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
