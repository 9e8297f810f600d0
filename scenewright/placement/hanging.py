"""Things that do not stand: on walls, from ceilings, and in the air above an anchor."""

from collections.abc import Sequence

import numpy as np

from scenewright.assets.catalogue.architecture import FITTINGS
from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.placement.goal import Task, focus_of, snapped
from scenewright.placement.items import Item, Outline, box_along, heading, level_axes
from scenewright.placement.patches import FLOORS, Patch, floor_under, with_role
from scenewright.placement.patterns import slot
from scenewright.placement.standing import DOORWAY, lattice
from scenewright.scene.geometry import TOUCH, Geometry, boxes_overlap
from scenewright.scene.records import Actor, View
from scenewright.scene.walls import fixed_to, parted_by_walls, yaw_towards

EYE_LEVEL = 150.0
_WALL_MARGIN = 6.0
_IN_PLAIN_SIGHT = 45.0  # nothing stands this close in front of a picture
_TRIES = 60
_MOST_WALLS = 16
_PIER = 10.0  # the least wall that is left beside and above an opening


def walls_in_sight(task: Task, walls: Sequence[Actor] = ()) -> list[Actor]:
    """These walls, or all, with those that face the viewer first."""
    towards = heading(task.viewer_yaw)
    walls = walls or with_role(task.geometry, "wall")
    if any(map(task.geometry.is_foreign, walls)):
        return _nearest_walls(task, walls)
    return sorted(walls, key=lambda wall: -round(float(heading(task.wall_yaw(wall)) @ towards), 3))


def _nearest_walls(task: Task, walls: Sequence[Actor]) -> list[Actor]:
    """A level has walls in many rooms. Those of the room in view come first, and the farthest are left out."""
    geometry, towards = task.geometry, heading(task.viewer_yaw)
    eye = np.array(task.goal.near or task.goal.view.location)

    def distance(wall: Actor, point: Floats) -> float:
        return float(np.linalg.norm(point.clip(*geometry.box(wall)) - point))

    foot = geometry.box(min(walls, key=lambda wall: distance(wall, eye)))[0, 2]
    focus = np.array([*task.focus(foot), foot + EYE_LEVEL / 2])

    def remoteness(wall: Actor) -> float:
        way = heading(task.wall_yaw(wall))
        before = geometry.box(wall).mean(0)[:2] + way * _IN_PLAIN_SIGHT
        is_elsewhere = parted_by_walls(geometry, focus, before[None])[0]
        return float(distance(wall, focus) - 300 * (way @ towards) + 2000 * is_elsewhere)

    return sorted(sorted(walls, key=lambda wall: distance(wall, focus))[:_MOST_WALLS], key=remoteness)


def is_set_in_wall(geometry: Geometry, actor: Actor) -> bool:
    """Whether it is a door or a window whose opening goes wherever it does, so that its wall is never in its way."""
    wall = geometry.snapshot.get(actor.parent or "")
    return wall is not None and geometry.built_in(actor) in FITTINGS and geometry.built_in(wall) == "wall"


def wall_of(geometry: Geometry, actor: Actor) -> Actor | None:
    """The wall that an actor hangs on."""
    holder = fixed_to(geometry, actor)
    return holder if holder and geometry.role(holder) == "wall" else None


def wall_axes(geometry: Geometry, wall: Actor, actor: Actor) -> Floats:
    """Out of a wall on an actor's side of it, along it, and up."""
    return level_axes(yaw_towards(geometry, wall, geometry.box(actor).mean(0)))


def nearest_wall(geometry: Geometry, actor: Actor) -> Actor | None:
    """The wall that an actor hangs on, or else the closest, by preference the one behind it."""
    if own := wall_of(geometry, actor):
        return own

    def distance(wall: Actor) -> float:
        axes = wall_axes(geometry, wall, actor)
        own, its = box_along(geometry, actor, axes), box_along(geometry, wall, axes)
        behind = float(axes[0, :2] @ heading(geometry.facing(actor)))
        return float(np.linalg.norm(np.maximum(0, np.maximum(own[0] - its[1], its[0] - own[1])))) - 20 * behind

    return min(with_role(geometry, "wall"), key=distance, default=None)


def on_wall(
    task: Task, wall: Actor, wanted: Floats | None = None, limits: Floats | None = None, beside: Actor | None = None
) -> Item | None:
    """Fixes the item to a wall's inner face, with its middle near `wanted` and its box within `limits`.

    Both are measured along the wall's axes, without the first: across, then up. A door or a window goes into the
    wall, whose opening has yet to be cut.
    """
    geometry, yaw = task.geometry, task.wall_yaw(wall, beside)
    _require_cuttable(task, [wall])
    outline, axes = task.item.facing(yaw), level_axes(yaw)
    solid = np.array(geometry.body(wall).extent(axes))
    half = outline.size[1:] / 2
    set_in = geometry.built_in(task.item.actor) in FITTINGS and geometry.built_in(wall) == "wall"
    is_door = set_in and geometry.kind(task.item.actor) == "door"
    whole = solid[:, 1:] + (np.array([[_PIER, 0], [-_PIER, -_PIER / 2]]) if set_in else 0)
    area = whole if limits is None else np.clip(limits, *whole)
    low, high = area[0] + half, area[1] - half
    if is_door:
        low[1] = whole[0, 1] + half[1]
        high[1] = min(low[1], whole[1, 1] - half[1])
    if (low > high).any():
        return None
    if wanted is None:
        wanted = np.array([solid[:, 1].mean(), _usual_level(task, wall)])
        wanted = (axes @ task.goal.near)[1:] if task.goal.near else wanted
        pitch = 2 * half[0] + (15.0 if task.goal.gap is None else task.goal.gap)
        wanted[0] += (task.index - (task.count - 1) / 2) * pitch
    steps = np.stack(np.meshgrid(np.arange(-150, 151), np.arange(-25, 26)), axis=-1).reshape(-1, 2)
    middles = np.unique(
        np.clip(np.clip(wanted, low, high) + steps * np.maximum(4, (high - low) / 150), low, high), axis=0
    )
    middles = middles[np.argsort((np.abs(middles - wanted) * [1, 3]).sum(1), kind="stable")]
    room = geometry.meshes_near(geometry.box(wall), DOORWAY + outline.size[0])
    room = [each for each in room if not (is_door and geometry.role(each) in (*FLOORS, "covering"))]
    room = [each for each in room if not (geometry.role(each) == "ground" and geometry.is_foreign(each))]
    others = np.array([box_along(geometry, each, axes) for each in room if each is not wall]).reshape(-1, 2, 3)
    others = others[~((others[:, 0] <= solid[0] + 1) & (solid[1] - 1 <= others[:, 1])).all(1)]  # as a whole house
    face = solid[1, 0]
    for ahead, margin in ((DOORWAY, 2.0),) if is_door else ((_IN_PLAIN_SIGHT, _WALL_MARGIN), (0.0, -TOUCH)):
        boxes = np.empty((len(middles), 2, 3))
        boxes[:, :, 0] = face - 3, face + outline.size[0] + ahead  # Reaching into the wall finds doors and windows.
        boxes[:, 0, 1:], boxes[:, 1, 1:] = middles - half - margin, middles + half + margin
        for middle in middles[~boxes_overlap(boxes[:, None], others).any(1)][:_TRIES]:
            back = outline.body.extent(axes)[0][0] if outline.body.solids else outline.box[0, 0]
            out = solid[:, 0].mean() if set_in else face - back
            location = np.array([out, *(middle - outline.box[:, 1:].mean(0))]) @ axes
            if set_in or (_is_free(geometry, outline, location) and _is_backed(geometry, outline, location, wall)):
                return task.item.standing(location, outline.rotation, wall)
    return None


def on_any_wall(task: Task, walls: Sequence[Actor] = ()) -> Item:
    """At its usual height on any of them, before it is squeezed in higher or lower."""
    walls = _require_cuttable(task, walls_in_sight(task, walls))
    for wall in walls if walls[1:] else ():
        level, half = _usual_level(task, wall), task.item.facing(0.0).size[2] / 2
        if placed := on_wall(task, wall, limits=np.array([[-np.inf, level - half - 15], [np.inf, level + half + 15]])):
            return placed
    for wall in walls:
        if placed := on_wall(task, wall):
            return placed
    raise task.no_room()


def _require_cuttable(task: Task, walls: list[Actor]) -> list[Actor]:
    """Those that will do: a door or a window needs an opening, which only a built-in wall can be given."""
    geometry, actor = task.geometry, task.item.actor
    if geometry.sort(actor) not in FITTINGS or not walls:
        return walls
    if own := [wall for wall in walls if not geometry.is_foreign(wall)]:
        return own
    raise Refused(
        f"The {walls[0].label} is your project's own mesh, so no opening can be cut in it for the {actor.label}. "
        "Use a wall mesh that has one, or give a location."
    )


def _usual_level(task: Task, wall: Actor) -> float:
    """Of its middle. A window has its top level with another's."""
    geometry, foot = task.geometry, task.geometry.box(wall)[0, 2]
    half = task.item.facing(0.0).size[2] / 2
    if (kind := geometry.kind(task.item.actor)) == "window":
        others = (each for each in geometry.meshes_near(geometry.box(wall), 1000) if geometry.kind(each) == kind)
        return float(next((geometry.box(each)[1, 2] - half for each in others), foot + EYE_LEVEL))
    return float(foot + (half if kind == "door" else EYE_LEVEL))


def beside_on_wall(task: Task, wall: Actor) -> Item | None:
    """On a wall: above, under or to one side of the anchor."""
    yaw = task.wall_yaw(wall, task.anchor)
    axes, relation = level_axes(yaw), task.goal.relation
    anchor = box_along(task.geometry, task.anchor, axes)[:, 1:]
    size = task.item.facing(yaw).size[1:]
    gap = 18.0 if task.goal.gap is None else task.goal.gap
    rightwards = 1 if axes[1, :2] @ heading(task.goal.view.rotation[1] + 90) >= 0 else -1
    sides = {"above": [(1, 1)], "under": [(1, -1)], "left_of": [(0, -rightwards)], "right_of": [(0, rightwards)]}
    for axis, sign in sides.get(relation or "", [(0, rightwards), (0, -rightwards)]):
        wanted, limits = anchor.mean(0), anchor + np.array([-size, size]) * 0.9
        if wall_of(task.geometry, task.anchor) != wall:
            wanted[1], limits[:, 1] = task.geometry.box(wall)[0, 2] + EYE_LEVEL, (-np.inf, np.inf)
        edge = anchor[int(sign > 0), axis]
        wanted[axis] = max(wanted[axis] * sign, edge * sign + gap + size[axis] / 2) * sign
        limits[:, axis] = sorted([edge, edge + sign * (size[axis] + gap + 150)])
        if placed := on_wall(task, wall, wanted, limits, task.anchor):
            return placed
    return None


def crowding(task: Task, wall: Actor) -> str:
    """Why nothing more fits on a wall by the anchor."""
    near = task.geometry.meshes_near(task.geometry.box(task.anchor), 100)
    hung = [
        f"the {each.label}"
        for each in near
        if wall_of(task.geometry, each) == wall and each is not task.anchor and not each.id.startswith("new")
    ]
    return f"the {wall.label} has no free space there" + (f", beside {listed(hung[:4])}" if hung else "")


def from_ceiling(task: Task, point: Floats, reach: float) -> Item | None:
    """Hangs the item from the ceiling over a point (3,), or within `reach` of there."""
    geometry = task.geometry
    column = np.array([point, point + np.array([0, 0, 2000])])
    ceilings = [actor for actor in geometry.meshes_near(column) if _is_ceiling(geometry, actor, point[2])]
    if not ceilings:
        return None
    ceiling = min(ceilings, key=lambda actor: geometry.box(actor)[0, 2])
    box, outline = geometry.box(ceiling), task.outlines(snapped(task.viewer_yaw, 0))[0]
    top = outline.body.box()[1, 2] if outline.body.solids else outline.box[1, 2]
    underside = Patch(ceiling, "underside", box.mean(0), 0.0, np.ptp(box, axis=0)[:2] / 2)
    off_centre = outline.middle * geometry.is_foreign(task.item.actor)
    start = np.array([*(point[:2] - off_centre + slot(task, outline, underside)), box[0, 2] - top])
    location = _free_near(geometry, outline, start, reach)
    return None if location is None else task.item.standing(location, outline.rotation, ceiling)


def _is_ceiling(geometry: Geometry, actor: Actor, level: float) -> bool:
    """In a user's level, the floor of the storey above is one too."""
    if geometry.role(actor) == "floor" and geometry.is_foreign(actor):
        return bool(geometry.box(actor)[0, 2] > level)
    return geometry.role(actor) == "ceiling"


def above(task: Task) -> Item:
    """Over the anchor: on the wall or from the ceiling if it belongs there, and else in the air."""
    geometry, item, anchor = task.geometry, task.item, task.anchor
    box = geometry.box(anchor)
    top, reach = np.array([*box.mean(0)[:2], box[1, 2]]), float(np.ptp(box, axis=0)[:2].min() / 2)
    if item.mount == "wall" or (fixed_to(geometry, anchor) and item.asset and item.mount != "ceiling"):
        wall = nearest_wall(geometry, anchor)
        if wall is None:
            raise Refused(f"There is no wall to hang the {item.actor.label} on. Add one, or give a location.")
        if placed := beside_on_wall(task, wall):
            return placed
        raise task.no_room(crowding(task, wall))
    if item.mount == "ceiling" and task.goal.gap is None and (placed := from_ceiling(task, top, reach)):
        return placed
    outline = task.outlines(task.front_yaw(anchor))[0]
    plane = Patch(anchor, "top", top, anchor.transform.rotation[1], np.ptp(box, axis=0)[:2] / 2)
    usual = 30.0 if item.asset and item.mount != "ceiling" else 100.0
    for gap in np.linspace(usual, 2, 8) if task.goal.gap is None else [task.goal.gap]:
        start = top + np.array([*(slot(task, outline, plane) - outline.middle), gap - outline.bottom])
        location = _free_near(geometry, outline, start, reach)
        if location is not None and not _past_ceiling(geometry, top, location):
            return item.standing(location, outline.rotation)
    raise task.no_room()


def overhead(task: Task) -> Item | None:
    """From the ceiling, in the middle of the view."""
    ceilings = [anchor for anchor in task.goal.anchors if task.geometry.role(anchor) == "ceiling"]
    ceilings = ceilings or with_role(task.geometry, "ceiling")
    if any(map(task.geometry.is_foreign, ceilings)):  # They may be many tiles.
        ceilings = ceilings_in_view(task.geometry, task.goal.view, ceilings)
    for ceiling in ceilings:
        box = task.geometry.box(ceiling)
        floor = floor_under(task.geometry, box.mean(0))
        point = np.clip(task.focus(floor.level if floor else 0), box[0, :2] + 60, box[1, :2] - 60)
        if placed := from_ceiling(task, np.array([*point, box[0, 2] - 1]), float(np.ptp(box, axis=0).max() / 2)):
            return placed
    return None


def ceilings_in_view(geometry: Geometry, view: View, ceilings: Sequence[Actor]) -> list[Actor]:
    """The one over the middle of the view first."""
    focus = np.array([*focus_of(geometry, view, view.location[2] - EYE_LEVEL), view.location[2]])
    return sorted(ceilings, key=lambda each: float(np.linalg.norm(focus.clip(*geometry.box(each)) - focus)))


def _past_ceiling(geometry: Geometry, start: Floats, end: Floats) -> bool:
    return any(geometry.role(actor) == "ceiling" for actor in geometry.meshes_near(np.sort([start, end], axis=0), 5))


def _free_near(geometry: Geometry, outline: Outline, start: Floats, reach: float) -> Floats | None:
    offsets = lattice(outline, max(reach, 1.0))
    offsets = offsets[np.argsort(np.linalg.norm(offsets, axis=1), kind="stable")]
    for offset in offsets[np.unique(np.geomspace(1, len(offsets), _TRIES).astype(int)) - 1]:
        if _is_free(geometry, outline, location := start + np.array([*offset, 0])):
            return np.asarray(location)
    return None


def _is_free(geometry: Geometry, outline: Outline, location: Floats) -> bool:
    return next(geometry.collisions(outline.body.moved(location)), None) is None


def _is_backed(geometry: Geometry, outline: Outline, location: Floats, wall: Actor) -> bool:
    """Whether there is wall behind it, and not an empty opening."""
    backwards = -outline.axes[0]
    return not outline.body.solids or bool(outline.body.moved(location).contacts(geometry.body(wall), backwards, -1, 1))
