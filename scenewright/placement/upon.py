"""On, in and under an anchor."""

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import NotFound, Refused, quoted
from scenewright.placement import anywhere, backed, hanging
from scenewright.placement.goal import Task
from scenewright.placement.heaping import heaped, leaning
from scenewright.placement.items import Item, Outline, box_along, heading, level_axes, size_in_words, size_of
from scenewright.placement.patches import FLOORS, Patch, patches_of, patches_under
from scenewright.placement.patterns import slot
from scenewright.placement.shelves import surfaces_named
from scenewright.placement.standing import MARGIN, Spots, spots_near, stand
from scenewright.scene.geometry import DOWN, Geometry
from scenewright.scene.records import Actor

_MOST_OVERHANG = 3.0  # how many times wider than a surface a thing may be, and still balance on it
_AJAR = 1.0  # a drawer that is out by more is where things go first
_GRASPABLE, _ARMS_LENGTH = 12.0, 25.0


def on(task: Task) -> Item:
    role = task.geometry.role(task.anchor)
    if role == "wall":
        return hanging.on_any_wall(task, task.goal.anchors)
    if role == "ceiling":
        if placed := hanging.overhead(task):
            return placed
        raise task.no_room()
    patches = _named(task, patches_of(task.geometry, task.anchor))
    if not patches:
        raise Refused(f"The {task.anchor.label} has no level surface to put anything on. Try next to it.")
    if role in FLOORS:
        return anywhere.on_floor(task, patches[0])
    is_shelving = any(word in str(task.geometry.sort(task.anchor)) for word in ("shel", "rack", "cart"))
    if not (is_shelving or task.goal.surface):  # "On the fridge" is never in it.
        patches = [patch for patch in patches if not patch.inside or patch.name == "tray"] or patches
    if len(patches) == 1 and patches[0].inside and (placed := _on_rim(task, patches[0])):
        return placed
    return _at_work(task, patches[0]) or _on_patches(task, patches)


def inside(task: Task) -> Item:
    if task.geometry.role(task.anchor) in (*FLOORS, "wall", "covering"):
        return on(task)
    patches = _named(task, patches_of(task.geometry, task.anchor))
    asset = task.geometry.asset(task.anchor)
    # People say "in" of chairs, beds, shelves and plates too, but not of tables.
    is_dish = asset is not None and asset.mount == "surface" and bool(asset.surfaces) and not asset.source
    hollows = [patch for patch in patches if patch.inside]
    hollows = hollows or [patch for patch in patches if patch.name != "top" or is_dish or task.goal.surface]
    if not hollows:
        if asset and asset.shape_from == "bounds":
            raise Refused(f"Only the bounds of the {task.anchor.label} are known, and they show no inside. Try on it.")
        other = "on it or next to it" if patches else "next to it"
        raise Refused(f"The {task.anchor.label} has no inside to put anything in. Try {other}.")
    opened = {joint.name for joint, value in task.geometry.joints(task.anchor) if value > _AJAR}
    return _on_patches(task, sorted(hollows, key=lambda patch: patch.name not in opened))


def under(task: Task) -> Item:
    geometry, item, anchor = task.geometry, task.item, task.anchor
    box, yaw = geometry.box(anchor), anchor.transform.rotation[1]
    if wall := hanging.wall_of(geometry, anchor):
        placed = hanging.beside_on_wall(task, wall) if item.mount == "wall" else backed.at_wall(task, wall, anchor)
        if placed:
            return placed
        raise task.no_room()
    own = box_along(geometry, anchor, axes := level_axes(yaw))
    middle = own.mean(0) @ axes
    for patch in patches_under(geometry, np.array([*middle[:2], box[0, 2] + 1])):
        if patch.owner is anchor or (item.mount == "floor" and geometry.role(patch.owner) == "object"):
            continue
        shadow = Patch(anchor, "shadow", middle, yaw, np.ptp(own, axis=0)[:2] / 2)
        options = []
        for outline in task.outlines(*_along(task, shadow)):
            spots = spots_near(outline, patch, middle[:2] - outline.middle + slot(task, outline, shadow))
            covered = shadow.holds(spots.points + outline.middle)
            options.append(Spots(outline, patch, spots.points[covered], spots.costs[covered], close=(anchor,)))
        placed = stand(geometry, item, options)
        if placed and (item.is_covering or _is_beneath(geometry, placed, anchor)):
            return placed
    clearance = _clearance(geometry, anchor, middle)
    raise task.no_room(f"it has {clearance:.0f} cm beneath it" if clearance < _height(item) else "")


def _named(task: Task, patches: list[Patch]) -> list[Patch]:
    if (wanted := task.goal.surface) is None:
        return patches
    if chosen := surfaces_named(patches, wanted):
        return chosen
    names = list(dict.fromkeys(patch.name for patch in patches))
    hint = f" It has: {', '.join(names)}." if names else ""
    raise NotFound(f"The {task.anchor.label} has no surface named {quoted(wanted)}.{hint}")


def _along(task: Task, patch: Patch) -> tuple[float, float]:
    """Two yaws at right angles: facing as the anchor does or, with no front, lying along the patch."""
    yaw = task.front_yaw(patch.owner)
    if not task.item.has_front:
        size = task.item.facing(yaw).size
        room = np.abs(patch.axes @ heading(yaw)) @ patch.half - np.abs(patch.axes @ heading(yaw + 90)) @ patch.half
        yaw += 90 if (size[0] - size[1]) * room < -1 else 0
    return yaw, yaw + 90


def _at_work(task: Task, patch: Patch) -> Item | None:
    """A robot arm stands back from the small things on a surface, or else from its middle, and faces them."""
    geometry, item, goal = task.geometry, task.item, task.goal
    is_free = task.count == 1 and not (goal.near or goal.rotation)
    if not (is_free and item.asset and item.asset.bolted and item.has_front):
        return None
    boxes = (geometry.box(each) for each in geometry.carried_by(patch.owner))
    things = np.reshape([box.mean(0)[:2] for box in boxes if np.ptp(box, axis=0).max() < _GRASPABLE], (-1, 2))
    work = patch.center[:2]
    if len(things):  # Those with the most others near them.
        near = np.linalg.norm(things[:, None] - things, axis=2) < _ARMS_LENGTH
        work = things[near[near.sum(1).argmax()]].mean(0)
    found = []
    for turn in (0, 90, -90, 180):
        yaw = task.front_yaw(patch.owner) + turn
        wanted = work - heading(yaw) * _ARMS_LENGTH
        if placed := stand(geometry, item, [spots_near(task.outlines(yaw, insist=True)[0], patch, wanted)]):
            found.append((np.linalg.norm(wanted - placed.actor.transform.location[:2]) // 4, placed))
    return min(found, key=lambda each: each[0])[1] if found else None


def _on_patches(task: Task, patches: list[Patch]) -> Item:
    geometry, item = task.geometry, task.item
    margin = MARGIN if task.goal.gap is None else task.goal.gap
    for patch in patches:
        middle = np.array(task.goal.near[:2]) if task.goal.near else patch.center[:2]
        if geometry.built_in(item.actor) == "book" and "shelf" in patch.name and not (task.goal.rotation or item.load):
            upright = item.outline((0.0, geometry.facing(patch.owner), 90.0))  # Side by side, with their spines out.
            if task.goal.arrangement != "stack" and (
                placed := stand(geometry, item, [spots_near(upright, patch, middle - upright.middle, margin=0.2)])
            ):
                return placed
        options = [
            spots_near(outline, patch, middle - outline.middle + slot(task, outline, patch), margin=margin)
            for outline in task.outlines(*_along(task, patch))
        ]
        if placed := stand(geometry, item, options):
            return placed
    for patch in patches:
        outlines = task.outlines(*_along(task, patch))
        if placed := heaped(geometry, item, outlines[0], patch) if patch.inside else _balanced(task, outlines, patch):
            return placed
    for patch in (each for each in patches if each.inside):
        if placed := leaning(geometry, item, patch):
            return placed
    largest = max(patches, key=lambda patch: patch.half.prod())
    width, depth = sorted(2 * largest.half, reverse=True)
    base = sorted(np.ptp(item.facing(0.0).base, axis=0), reverse=True)
    if base[0] > width or base[1] > depth:
        raise task.no_room(f"its {largest.name} is only {width:.0f} × {depth:.0f} cm")
    if (headroom := max(_headroom(geometry, patch) for patch in patches)) < _height(item):
        raise task.no_room(f"it has only {headroom:.0f} cm of height there")
    if largest.inside and not task.index:
        raise task.no_room(f"it is full, or too small at {size_in_words(geometry, task.anchor)}")
    raise task.no_room()


def _on_rim(task: Task, hollow: Patch) -> Item | None:
    """Lowered straight onto an open container that it spans, as a plate on a pot, or nests in, as a bowl in a bowl."""
    geometry, outline = task.geometry, task.outlines(hollow.yaw, insist=True)[0]
    room, rim = size_of(geometry, task.anchor)[:2], geometry.box(task.anchor)[1, 2]
    if (
        not outline.body.solids
        or (outline.size[:2] < 0.98 * room).all()
        or (outline.size[:2] > _MOST_OVERHANG * room).any()
    ):
        return None
    start = np.array([*(geometry.box(task.anchor).mean(0)[:2] - outline.middle), rim + 1 - outline.bottom])
    contacts = geometry.contacts(outline.body.moved(start), DOWN, 0, rim - hollow.level + 2)
    if not contacts or contacts[0][0].enter < 0 or contacts[0][1].id != task.anchor.id:
        return None
    return task.item.standing(start + DOWN * contacts[0][0].enter, outline.rotation)


def _balanced(task: Task, outlines: list[Outline], patch: Patch) -> Item | None:
    """Centred on a surface that is smaller than its base, as a book on a cube."""
    options = []
    for outline in outlines:
        if (np.ptp(outline.base @ patch.axes.T, axis=0) <= _MOST_OVERHANG * 2 * patch.half).all():
            centred = (patch.center[:2] - outline.middle)[None]
            options.append(Spots(outline, patch, centred, np.zeros(1), overhang=True))
    return stand(task.geometry, task.item, options)


def _is_beneath(geometry: Geometry, placed: Item, anchor: Actor) -> bool:
    body = geometry.body(placed.actor)
    return not body.solids or bool(body.contacts(geometry.body(anchor), -DOWN, 0, 2000))


def _height(item: Item) -> float:
    return float(item.facing(0.0).size[2])


def _headroom(geometry: Geometry, patch: Patch) -> float:
    """From the middle of a surface up to the next part of its owner."""
    bottoms = np.array([solid.heights(patch.center[None, :2])[0][0] for solid in geometry.body(patch.owner).solids])
    return float(bottoms[bottoms > patch.level + 1].min(initial=np.inf) - patch.level)


def _clearance(geometry: Geometry, anchor: Actor, middle: Floats) -> float:
    """How high above its own foot an anchor's underside is, in the middle."""
    boxes = geometry.body(anchor).boxes
    over = boxes[((boxes[:, 0, :2] <= middle[:2]) & (middle[:2] <= boxes[:, 1, :2])).all(1)]
    return float(over[:, 0, 2].min() - boxes[:, 0, 2].min()) if len(over) else np.inf
