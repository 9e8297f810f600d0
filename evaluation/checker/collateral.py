"""Changes that nobody asked for, and poses that could not exist."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from evaluation.cases import Checks
from evaluation.checker.relations import RELATIONS
from evaluation.checker.things import Scene, Thing

MAX_OVERLAP = 0.2
_NUDGE = 30.0  # how far a thing that turns or grows may step aside
_POSE = {"place", "nudge", "heading"}
_PLACING = "around between gap there place_of arranged spacing aligned may_move toppled"
_GRANTS: list[tuple[Collection[str], set[str]]] = [
    ({*RELATIONS, *_PLACING.split()} - {"facing"}, _POSE),
    (("moved", "closer", "farther"), {"place", "nudge"}),
    (("facing", "turned"), {"heading", "nudge"}),
    (("size", "times", "plus"), {"size", "nudge"}),
    (("color", "shade", "color_of"), {"colour"}),
    (("material", "material_of"), {"material", "colour"}),
    (("light", "light_color", "lumens", "kelvin"), {"light"}),
    (("time",), {"light", "heading"}),
    (("label",), {"label"}),
    (("hidden",), {"visibility"}),
    (("locked",), {"tags"}),
    (("group",), {"group"}),
    (("joints",), {"size"}),
    (("restored",), _POSE | {"size", "colour", "material", "light", "label", "visibility", "tags", "group"}),
]


def granted(checks: Checks) -> set[str]:
    """The aspects of a thing that these checks let change."""
    return {aspect for names, aspects in _GRANTS if checks.given().keys() & set(names) for aspect in aspects}


def changed(was: Thing, now: Thing) -> set[str]:
    old, new = was.actor, now.actor
    if old == new:
        return set()
    shift = np.linalg.norm(now.location - was.location)
    old_slots, new_slots = (actor.mesh.slots if actor.mesh else () for actor in (old, new))
    old_mesh, new_mesh = ((each.mesh.visible, each.mesh.collision) if each.mesh else () for each in (old, new))
    is_resized = not np.allclose(list(was.size.values()), list(now.size.values()), atol=0.05)
    if was.asset and (was.asset.stature or was.asset.creature):  # Its extents follow its pose.
        is_resized = old.transform.scale != new.transform.scale
    aspects = {
        "place": shift > _NUDGE,
        "nudge": shift > 0.05,
        "heading": not np.allclose(was.axes, now.axes, atol=1e-3),
        "size": is_resized,
        "colour": old_slots != new_slots,
        "material": [slot.material for slot in old_slots] != [slot.material for slot in new_slots],
        "light": old.lights != new.lights,
        "label": old.label != new.label,
        "visibility": (old.hidden, old.collision, old_mesh) != (new.hidden, new.collision, new_mesh),
        "tags": old.tags != new.tags,
        "group": old.folder != new.folder,
    }
    return {name for name, differs in aspects.items() if differs}


def _is_disturbed(thing: Thing, other: Scene) -> bool:
    same = other.same(thing)
    return same is None or bool(changed(thing, same) & {*_POSE, "size"})


def unasked(before: Scene, after: Scene, grants: dict[str, set[str]]) -> Iterator[str]:
    """`grants` has the aspects that may change, by id; "gone" lets a thing be removed, and "new" added."""
    if before.snapshot.view != after.snapshot.view:
        yield "the view was changed"
    for thing in after:
        if not before.same(thing) and "new" not in grants.get(thing.id, ()):
            yield f"{thing.label} was added"
    disturbed = [thing for thing in before if thing.id in grants and _is_disturbed(thing, after)]
    for was in before:
        allowed, now = grants.get(was.id, set()), after.same(was)
        if now is None:
            if "gone" not in allowed | grants.get(was.actor.parent or "", set()):
                yield f"{was.label} was removed"
        elif extra := changed(was, now) - allowed:
            if extra & _POSE and any(_went_with(before, after, was, now, host) for host in disturbed):
                extra -= _POSE
            if extra:
                aspects = sorted({"place" if each == "nudge" else each for each in extra})
                yield f"{was.label} changed its {' and '.join(aspects)}"


def _went_with(before: Scene, after: Scene, was: Thing, now: Thing, host: Thing) -> bool:
    """What rested on a thing may stay on it, or be set down if that thing has gone or was a rug."""
    if was.actor.parent == host.id:
        return True
    if host is was or not before.holds(host, was, through_furniture=True):
        return False
    host_now = after.same(host)
    return host_now is None or host.role == "covering" or after.holds(host_now, now, through_furniture=True)


def unsound(scene: Scene, things: Iterable[Thing], may_float: Collection[str] = ()) -> Iterator[str]:
    done: list[Thing] = []
    for thing in (each for each in things if each.role in ("object", "covering")):
        done.append(thing)
        for other in scene:
            if other not in done and (depth := thing.overlap(other)) >= MAX_OVERLAP:
                yield f"{thing.label} overlaps {other.label} by {depth * 10:.0f} mm"
        if thing.id not in may_float and scene.floats(thing):
            yield f"{thing.label} floats"


def made_unsound(before: Scene, after: Scene, may_float: Collection[str] = ()) -> Iterator[str]:
    """Faults of what was put somewhere, and of what lost its support."""
    placed = [thing for thing in after if _is_disturbed(thing, before)]
    yield from unsound(after, placed, may_float)
    left = [thing for thing in before if _is_disturbed(thing, after)]
    for now in after:
        stayed = before.same(now) if now not in placed and any(now.is_near(each) for each in left) else None
        if stayed and after.floats(now) and not before.floats(stayed):
            yield f"{now.label} was left floating"
