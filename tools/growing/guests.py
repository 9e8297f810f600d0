"""Finds a sound place for the user's own things when what they stood in, or on, has been generated anew."""

import contextlib
import dataclasses
from collections.abc import Collection, Iterator

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.words import abridged, listed
from scenewright.placement.adjust import settled
from scenewright.placement.goal import Goal
from scenewright.placement.hanging import is_set_in_wall
from scenewright.placement.items import Item
from scenewright.placement.mending import Fault, faults_of
from scenewright.placement.plan import plan
from scenewright.scene.geometry import REST, Geometry, boxes_overlap
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Diff
from scenewright.scene.transforms import compose, relative_to
from tools.context import Context
from tools.editing import cut_openings, set_poses, settling

_LOOSE = ("object", "covering")
_SAMPLES = np.array([[x, y] for x in np.linspace(0, 1, 7) for y in np.linspace(0, 1, 7)])
_ALL_HEIGHTS = np.array([[0, 0, -1e6], [0, 0, 1e6]])
_MOST_NAMED = 4
_MOST_TILT = 36.0


def _faults(geometry: Geometry, actor: Actor) -> list[Fault]:
    """But for running into what is about to make way."""
    return [fault for fault in faults_of(geometry, actor) if not (fault.other and fault.other.yields)]


def ground_levels(geometry: Geometry, box: Floats) -> Floats:
    """The height of the ground at points all over a box, as far as there is any."""
    places = box[0, :2] + _SAMPLES * np.ptp(box, axis=0)[:2]
    grounds = (each for each in geometry.with_role("ground") if each.collision)
    levels = np.max([np.full(len(places), -np.inf), *(geometry.body(each).tops(places) for each in grounds)], axis=0)
    return np.asarray(levels[np.isfinite(levels)])


def rehouse(context: Context, before: Geometry, diff: Diff, own: Collection[str]) -> str:
    """`diff` is what has happened to a generator's `own` output. Tells of anything that is still at fault."""
    after = context.geometry
    pairs = [(old, new) for old, new in diff.actors.values() if (old or new).id in own]  # type: ignore[union-attr]
    lands = [
        geometry.box(each) + _ALL_HEIGHTS
        for pair in pairs
        for geometry, each in zip((before, after), pair, strict=True)
        if each and geometry.role(each) == "ground"
    ]
    guests = _near(before, after, pairs, lands, own)
    sound = {each.id for each in guests if not any(_faults(before, before.snapshot[each.id]))}
    if lands:
        _lift_buildings(context, before, guests)
    done: set[str] = set()
    for guest in guests:
        context.cancel.check()
        was, now = before.snapshot[guest.id], context.draft.snapshot[guest.id]
        if guest.id in done or before.role(was) not in _LOOSE or (was.parent and was.parent not in own):
            continue
        load = [each.id for each in Item.of(before, was).load if each.id not in own]
        item = Item(context.geometry, now, tuple(map(context.draft.snapshot.__getitem__, load)))
        done.update(load)
        if placed := _placed(context, before, item, own, was_sound=guest.id in sound, on_land=bool(lands)):
            with settling(context) if was.parent else contextlib.nullcontext():
                set_poses(context, [placed])
    if any(is_set_in_wall(before, each) for each in guests):
        open_walls(context, own)
    geometry = context.geometry
    faulty = [each.label for each in guests if each.id in sound and any(_faults(geometry, geometry.snapshot[each.id]))]
    if not faulty:
        return ""
    names = abridged((f"the {label}" for label in faulty), _MOST_NAMED)
    return f"No sound place was found for {listed(names)}: use check to see what collides or floats."


def open_walls(context: Context, ids: Collection[str]) -> None:
    """For the doors and windows that they have, which may be more or fewer than were planned."""
    actors = filter(None, map(context.draft.snapshot.get, ids))
    cut_openings(context, context.geometry, Diff({each.id: (each, each) for each in actors}))


def _near(
    before: Geometry,
    after: Geometry,
    pairs: list[tuple[Actor | None, Actor | None]],
    lands: list[Floats],
    own: Collection[str],
) -> list[Actor]:
    """What is not generated along with something, and is where the output has changed. The lowest come first."""
    found: dict[str, Actor] = {}
    for old, new in pairs:
        shown = [(geometry, each) for geometry, each in ((before, old), (after, new)) if each and geometry.asset(each)]
        for box in [geometry.box(each) for geometry, each in shown] + lands:
            for other in before.meshes_near(box):
                if (
                    other.id in own
                    or other.id in found
                    or other.instance_count is not None
                    or before.role(other) == "ground"
                    or before.is_grown(other)
                ):
                    continue
                if other.id in after.snapshot and (lands or _has_changed_at(shown, before.box(other))):
                    found[other.id] = other
    return sorted(found.values(), key=lambda each: before.box(each)[0, 2])


def _has_changed_at(shown: list[tuple[Geometry, Actor]], box: Floats) -> bool:
    if any(each.instance_count is None for _, each in shown):
        return True
    near = [boxes[boxes_overlap(boxes, box, REST)] for boxes in (geometry.mesh_boxes(each) for geometry, each in shown)]
    return not np.array_equal(near[0], near[1]) if len(near) == 2 else any(map(len, near))


def _lift_buildings(context: Context, before: Geometry, guests: list[Actor]) -> None:
    """A floor that lay on the ground goes onto the highest ground beneath it, with all that is in its room."""
    for floor in (each for each in guests if before.role(each) == "floor" and not before.is_foreign(each)):
        box = before.box(floor)
        was, now = (ground_levels(geometry, box) for geometry in (before, context.geometry))
        bottom, top, level = *box[:, 2], now.max(initial=-np.inf)
        is_left_in_the_air = len(now) and level + REST < bottom <= was.max(initial=-np.inf) + REST
        if level > top + REST or is_left_in_the_air:
            rise, free = level - bottom, (each for each in guests if not each.parent)
            inside = (each for each in free if _is_over(before, each, floor))
            items = [Item(context.geometry, each) for each in inside if context.draft.snapshot[each.id] is each]
            set_poses(context, [_raised(item, rise) for item in items])


def _raised(item: Item, rise: float) -> Item:
    pose = item.actor.transform
    return item.at(replace(pose, location=vec3(np.add(pose.location, (0, 0, rise)).round(6))))


def _placed(
    context: Context, before: Geometry, item: Item, own: Collection[str], *, was_sound: bool, on_land: bool
) -> Item | None:
    """Where it goes, or None if it stays."""
    geometry, was = context.geometry, before.snapshot[item.actor.id]
    below = [before.snapshot[was.parent]] if was.parent else before.supports(was)
    is_outdoors = on_land and all(before.role(each) == "ground" for each in below) and item.actor is was
    if is_outdoors and any(_faults(geometry, was)):
        old, new = (ground_levels(each, before.box(was)) for each in (before, geometry))
        is_buried = len(new) and new.max() > before.box(was)[0, 2]
        if len(old) and len(new) and not np.array_equal(old, new) and (below or is_buried):
            lifted = _raised(item, new.mean() - old.mean())
            pitch, yaw, roll = (pose := lifted.actor.transform).rotation
            if below and max(abs(pitch), abs(roll)) < _MOST_TILT:  # It leant with the old slope.
                lifted = lifted.at(replace(pose, rotation=(0.0, yaw, 0.0)))
            return settled(geometry, lifted) or _first_fit(geometry, lifted, _goals(context, lifted, None)) or lifted
    old_holder = next((each for each in below if each.id in own and each.instance_count is None), None)
    holder = geometry.snapshot.get(old_holder.id) if old_holder else None
    if old_holder and holder and not was.parent and holder.transform != old_holder.transform:
        carried = compose(holder.transform, relative_to(old_holder.transform, was.transform))
        if before.role(old_holder) == "object":
            item = item.at(replace(carried, scale=was.transform.scale))
    floor = next((each for each in geometry.with_role("floor") if each.id in own), None)
    was_indoors = any(_is_over(before, was, each) for each in before.with_role("floor") if each.id in own)
    there = geometry.including(item.actors)
    is_astray = floor is not None and was_indoors and not _is_over(there, item.actor, floor)
    is_fitting = bool(was.parent) and is_set_in_wall(before, was)
    has_fault = any(was_sound or fault.other for fault in _faults(there, item.actor))
    is_new_fault = has_fault and (was_sound or not any(fault.other for fault in _faults(before, was)))
    if not (is_astray or is_new_fault or is_fitting):
        return item if item.actor is not geometry.snapshot[was.id] else None
    goals = _goals(context, item, holder if holder and geometry.role(holder) in ("object", "wall") else None)
    if was_indoors and floor:
        goals = [
            *goals[:-1],
            *([] if was.parent else [dataclasses.replace(goals[-1], relation="on", anchors=(floor,))]),
            goals[-1],
        ]
    elif not was.parent and (lowered := settled(geometry, item)):
        return lowered
    return _first_fit(geometry, item, goals)


def _is_over(geometry: Geometry, actor: Actor, floor: Actor) -> bool:
    return bool(boxes_overlap(np.array([geometry.box(actor).mean(0)[:2]] * 2), geometry.box(floor)[:, :2]))


def _goals(context: Context, item: Item, holder: Actor | None) -> list[Goal]:
    """On what held it, if that is still there, and else anywhere; as near to where it is as can be."""
    box = item.geometry.box(item.actor)
    anywhere = Goal(context.view, near=vec3(box.mean(0) if item.mount == "wall" else (*box.mean(0)[:2], box[0, 2] + 1)))
    return [dataclasses.replace(anywhere, relation="on", anchors=(holder,))] * bool(holder) + [anywhere]  # type: ignore[arg-type]


def _first_fit(geometry: Geometry, item: Item, goals: list[Goal]) -> Item | None:
    def fits() -> Iterator[Item]:
        for goal in goals:
            with contextlib.suppress(Refused):
                yield next(plan(geometry, [item], goal))

    return next(fits(), None)
