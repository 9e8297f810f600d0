"""Tools that make one thing like another, or put it in another's place."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from scenewright.core.arrays import vec3
from scenewright.core.errors import InvalidInput, Refused
from scenewright.placement.goal import Goal
from scenewright.placement.hanging import is_set_in_wall
from scenewright.placement.items import Item, size_of
from scenewright.placement.mending import goal_in_place_of
from scenewright.placement.plan import plan
from scenewright.placement.spacing import continued
from scenewright.reflection.calls import Call, invoke
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.references.nouns import unnumbered
from tools.arguments import MAX_COUNT, Count, Target, Where
from tools.context import Context
from tools.editing import copy_looks, overlap_warning, poses_of, set_down, set_poses, settling
from tools.goals import goals_of, planned, with_relation
from tools.organising import unlocked
from tools.registry import Example, Outcome, tool
from tools.spawning import Looks, blueprint_of, free_labels, new_items, spawn
from tools.targets import grouped, items_of
from tools.values import Strict, Words


class _Copies(Strict):
    target: Target
    count: Count = Field(1, description="How many more of each.")


class Duplicate(Where, _Copies):
    pass


@tool(
    Example("make two more of the stool", {"target": "stool", "count": 2}),
)
def duplicate(context: Context, args: Duplicate) -> Outcome:
    """Copies things or a group, with their size and look. The copies go beside the original, or where you say."""
    geometry = context.geometry
    groups, singles = grouped(geometry, context.actors(args.target))
    originals = [Item.together(geometry, group, loaded=False) for group in groups]
    originals += [Item.of(geometry, actor, loaded=False) for actor in singles]
    goals, ids = goals_of(context, args), list[str]()
    if (total := sum(len(each.actors) for each in originals) * len(goals) * args.count) > MAX_COUNT:
        raise InvalidInput(f"That would make {total:,} things, and one call makes at most {MAX_COUNT:,}.")
    with settling(context):
        for original in originals:
            for goal in goals:
                for copy in _placed_copies(context, original, goal, args):
                    ids += (made := _made(context, original, copy))
                    set_down(context, made if original.load and not args.location else [])
    return Outcome(
        {"ids": ids, **poses_of(context, ids)}, tuple(ids), overlap_warning(context, ids[:1]) if args.location else ""
    )


def _placed_copies(context: Context, original: Item, goal: Goal, args: Duplicate) -> list[Item]:
    geometry, actor = context.geometry, original.actor
    copies = [_stand_in(geometry, original, number) for number in range(args.count)]
    if args.location:
        first = copies[0].at(replace(actor.transform, location=args.location.values()))
        rest = plan(
            geometry.including(first.actors), copies[1:], dataclasses.replace(goal, near=args.location.values())
        )
        return [first, *planned(context, rest, args.count)]
    if geometry.role(actor) not in ("object", "covering", None):
        raise Refused(f"A copy of the {actor.label} needs a location.")
    if goal.anchors or goal.near:
        return planned(context, plan(geometry, copies, with_relation(context, goal, copies[0])), args.count)
    if not original.asset:  # A light or a camera has no sides, and is never in the way. Nor is a generator.
        pitch = (args.gap or 50) + float(np.ptp(geometry.box(actor)[:, 1]))
        poses = (np.add(actor.transform.location, (0, pitch * step, 0)) for step in range(1, args.count + 1))
        return [copy.at(replace(actor.transform, location=vec3(at))) for copy, at in zip(copies, poses, strict=True)]
    if args.arrangement in (None, "row") and (row := continued(geometry, context.view, original, copies, args.gap)):
        return row
    there = goal_in_place_of(geometry, context.view, actor)
    there = dataclasses.replace(there, gap=args.gap, arrangement=args.arrangement, rotation=actor.transform.rotation)
    if args.arrangement == "stack":
        there = dataclasses.replace(there, relation="on", anchors=(actor,), surface=None)
    beside = dataclasses.replace(there, relation="next_to", anchors=(actor,), surface=None, near=None)
    anywhere = Goal(context.view, near=there.near, rotation=there.rotation)
    is_single = args.count == 1 and not original.load and not args.arrangement and not actor.parent
    failure = None
    for attempt in [beside] if original.is_covering else [beside] * is_single + [there, anywhere]:
        try:
            return planned(context, plan(geometry, copies, attempt), args.count)
        except Refused as error:
            failure = error
    assert failure
    raise failure


def _stand_in(geometry: Geometry, original: Item, number: int) -> Item:
    ids = {each.id: f"new{number}_{each.id}" for each in original.actors}
    actor, *load = (
        replace(each, id=ids[each.id], parent=ids.get(each.parent or "", each.parent)) for each in original.actors
    )
    return Item(geometry, actor, tuple(load), new=True)


def _made(context: Context, original: Item, copy: Item) -> list[str]:
    ids = context.engine.submit(
        [invoke("EditorActorSubsystem", "DuplicateActor", ActorToDuplicate=each.id) for each in original.actors]
    )
    real = dict(zip((each.id for each in copy.actors), ids, strict=True))
    is_group = any(each.folder and not each.parent for each in original.load)
    folder = next(free_labels(context, unnumbered(original.actor.folder))) if is_group else ""
    for each in copy.actors:
        wanted = replace(each, id=real[each.id], parent=real.get(each.parent or "", each.parent))
        calls: list[Call] = [
            invoke(wanted.id, "SetActorLabel", NewActorLabel=_next_label(context, each)),
            invoke(wanted.id, "SetFolderPath", NewFolderPath=folder or each.folder * context.geometry.is_foreign(each)),
            {"target": wanted.id, "property": "Tags", "value": unlocked(each)},
        ]
        context.engine.submit(calls)
        set_poses(context, [Item(context.geometry, wanted)])
    return ids


def _next_label(context: Context, actor: Actor) -> str:
    """A user's labels go on in their own style: after "SM_Chair_02" comes "SM_Chair_03"."""
    if not (context.geometry.is_foreign(actor) and (found := re.fullmatch(r"(.*?)(\d{0,6})", actor.label))):
        return next(free_labels(context, unnumbered(actor.label)))
    taken = {each.label for each in context.draft.snapshot.unordered()}
    labels = (f"{found[1]}{number:0{len(found[2])}}" for number in itertools.count(int(found[2] or 2)))
    return next(label for label in labels if label not in taken)


class _Replacement(Strict):
    target: Target
    asset: Words = Field(description="What takes the place of each.")


class Replace(Looks, _Replacement):
    pass


@tool(Example("replace the bench with a sofa", {"target": "bench", "asset": "sofa"}), name="replace")
def replace_with(context: Context, args: Replace) -> Outcome:
    """Puts a new thing where each of these is, turned the same way. What stood on the old one goes onto the new."""
    ids: list[str] = []
    for old_id in [actor.id for actor in context.actors(args.target)]:
        context.cancel.check()
        geometry = context.geometry
        if old_id not in geometry.snapshot:  # It was attached to an earlier one.
            continue
        old = Item.of(geometry, geometry.snapshot[old_id])
        if geometry.role(old.actor) not in ("object", "covering"):
            raise Refused(f"The {old.actor.label} cannot be replaced. Paint it, or remove it and add another.")
        goal = goal_in_place_of(geometry, context.view, old.actor)
        blueprint = blueprint_of(context, args.asset, args, goal)
        on_top = [] if old.is_covering else [each for each in old.load if old.actor in geometry.supports(each)]
        stacks = [Item.of(geometry, each) for each in on_top if not each.parent]
        with settling(context):
            # A door's or a window's opening is closed before anything is fitted there.
            with settling(context) if is_set_in_wall(geometry, old.actor) else contextlib.nullcontext():
                context.engine.destroy([each.id for each in (old.actor, *geometry.snapshot.descendants(old_id))])
            goal = dataclasses.replace(goal, anchors=tuple(context.draft.snapshot[each.id] for each in goal.anchors))
            (item,) = new_items(context, blueprint, 1, args.label)
            cleared = context.geometry.without(each.id for stack in stacks for each in stack.actors)
            ids += spawn(context, blueprint, [_in_place(cleared, item, goal)])
            context.engine.submit([invoke(ids[-1], "SetFolderPath", NewFolderPath=old.actor.folder)])
            set_upon(context, stacks, context.draft.snapshot[ids[-1]])
    return Outcome({"ids": ids}, tuple(ids))


def _in_place(geometry: Geometry, item: Item, goal: Goal) -> Item:
    """There if it is the kind of thing that can be there, and else close by."""
    role = geometry.role(goal.anchors[0]) if goal.anchors else None
    belongs = role == item.mount if {role, item.mount} & {"wall", "ceiling"} else True
    return next(plan(geometry, [item], goal if belongs else Goal(goal.view, near=goal.near)))


def set_upon(context: Context, stacks: Sequence[Item], holder: Actor) -> None:
    geometry = context.geometry.without(each.id for stack in stacks for each in stack.actors)
    for stack in stacks:
        near = vec3(stack.geometry.box(stack.actor).mean(0))
        try:
            (placed,) = plan(geometry, [stack], Goal(context.view, "on", (holder,), near=near))
        except Refused:
            (placed,) = plan(geometry, [stack], Goal(context.view, near=(*near[:2], geometry.box(holder)[0, 2])))
        set_poses(context, [placed])
        geometry = geometry.including(placed.actors)


class Swap(Strict):
    target: Target = Field(description="Two things.")
    what: Literal["place", "material", "color"] = "place"


@tool(
    Example("let the bed and the desk change places", {"target": ["bed", "desk"]}),
    Example("exchange the colours of the two mugs", {"target": "the two mugs", "what": "color"}),
)
def swap(context: Context, args: Swap) -> Outcome:
    """Makes two things exchange their places, materials or colours."""
    items = items_of(context, args.target, apart=True)
    if len(items) != 2:
        raise InvalidInput(f"Swapping takes two things, not {len(items)}.")
    first, second = (item.actor for item in items)
    if args.what == "place":
        _exchange_places(context, items)
    else:
        copy_looks(context, [(first, second), (second, first)], color_only=args.what == "color")
    return Outcome(subjects=(first.id, second.id))


def _exchange_places(context: Context, items: list[Item]) -> None:
    geometry = context.geometry
    goals = [goal_in_place_of(geometry, context.view, item.actor) for item in reversed(items)]
    if any(item.actor in goal.anchors for item in items for goal in goals):
        raise Refused(f"The {items[0].actor.label} and the {items[1].actor.label} are one on the other. Use move.")
    if fitting := next((item.actor for item in items if is_set_in_wall(geometry, item.actor)), None):
        raise Refused(f"The {fitting.label} is built into a wall. Move it, and then the other thing.")
    others = geometry.without(each.id for item in items for each in item.actors)
    both_face = all(item.has_front for item in items)
    pairs = sorted(zip(items, goals, strict=True), key=lambda pair: -size_of(geometry, pair[0].actor).prod())
    placed: list[Item] = []
    for item, goal in pairs:
        placed.append(_in_place(others, item, goal if both_face else dataclasses.replace(goal, yaw=None)))
        others = others.including(placed[-1].actors)
    with settling(context):
        set_poses(context, placed)
