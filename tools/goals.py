"""From a tool's words about where something goes to placement's goals."""

import dataclasses
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from scenewright.core.arrays import Vec3, vec3
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.words import folded, tokens
from scenewright.placement.anywhere import one_floor
from scenewright.placement.goal import Goal, Relation, focus_of
from scenewright.placement.items import Item
from scenewright.placement.patches import patches_of, with_role
from scenewright.placement.regions import REGION, region_of
from scenewright.placement.shelves import SHELF, shelves_among
from scenewright.scene.geometry import enclosing
from scenewright.scene.records import Actor
from tools.arguments import Where
from tools.context import CLOSE, Context
from tools.targets import grouped, owners_of_part

HERE = ("here", "there", "over here", "over there", "this spot", "that spot")
_STEP = 30.0
_INWARDS = ("it", "them", "in", "inwards", "inward", "each other", "the centre", "the center", "the middle")
VIEWER = ("viewer", "the viewer", "me", "camera", "the camera", "us")


def point_named(context: Context, words: str, apart_from: Sequence[Actor] = ()) -> Vec3:
    """The middle of a thing, the viewer's eye, or the point that was clicked."""
    if folded(words) in HERE:
        if context.viewpoint.point is None:
            raise InvalidInput(f'No point was clicked, so "{folded(words)}" is unclear. Click one, or name a thing.')
        return context.viewpoint.point
    if folded(words) in VIEWER and not any(folded(each.label) == "camera" for each in context.draft.snapshot):
        return context.view.location
    actors = [actor for actor in context.actors(words) if actor not in apart_from]
    if not actors:
        raise InvalidInput(f"The {apart_from[0].label} cannot be its own anchor. Name something else.")
    return vec3(np.mean([context.geometry.box(actor) for actor in actors], axis=(0, 1)))


def goals_of(context: Context, where: Where, moving: Sequence[Actor] = ()) -> list[Goal]:
    """One goal, or one for each of several anchors. An anchor without a relation leaves that to `with_relation`."""
    goals = _goals(context, where, moving)
    if context.engine.level:
        context.survey([anchor for goal in goals for anchor in goal.anchors], goals[0].near, CLOSE)
    return goals


def one_goal(context: Context, anchor: str | None, moving: Sequence[Actor] = ()) -> Goal:
    goal, *others = goals_of(context, Where(anchor=anchor), moving)
    if others:
        raise context.resolver.ambiguity(anchor or "", [each.anchors[0] for each in (goal, *others)])
    return goal


def _goals(context: Context, where: Where, moving: Sequence[Actor]) -> list[Goal]:
    facing = point_named(context, where.facing) if where.facing and not _faces_inwards(context, where) else None
    surface = where.surface and folded(where.surface)
    goal = Goal(context.view, where.relation, (), where.gap, surface, where.arrangement, facing=facing)
    if where.anchor is None:
        return [goal]
    if isinstance(where.anchor, str) and folded(where.anchor) in HERE:
        return [dataclasses.replace(goal, relation=None, near=point_named(context, where.anchor))]
    if isinstance(where.anchor, str) and (shelf := _shelf_named(context, where.anchor)):
        is_upon = where.relation in ("on", "in", None)
        return [
            dataclasses.replace(goal, relation="on" if is_upon else where.relation, anchors=shelf[:1], surface=shelf[1])
        ]
    if isinstance(where.anchor, str) and (drawer := _drawer_named(context, where.anchor)):
        is_within = where.relation in ("in", None)
        surface, relation = (drawer[1], "in") if is_within else (goal.surface, where.relation)
        return [dataclasses.replace(goal, relation=relation, anchors=drawer[:1], surface=surface)]
    if isinstance(where.anchor, str) and (regional := _in_region(context, goal, where.anchor, moving)):
        return [regional]
    if isinstance(where.anchor, str) and where.relation != "between":
        resolver = context.resolver
        fitting = one_floor(context.geometry, context.view, resolver.fitting(where.anchor))
        others = [actor for actor in fitting if actor not in moving] or fitting
        if where.relation in ("in", "on", None) and (among := _among(context, others)):
            return [dataclasses.replace(goal, relation=None, near=among)]
        # Any wall will do for "the wall", and "the cube" that a cube goes on is the other one.
        if all(context.geometry.role(actor) == "wall" for actor in fitting) or len(others) == 1:
            return [dataclasses.replace(goal, anchors=tuple(others))]
    anchors = context.actors(where.anchor)
    return [dataclasses.replace(goal, anchors=group) for group in _anchor_groups(context, where, anchors)]


def _among(context: Context, anchors: Sequence[Actor]) -> Vec3 | None:
    """ "In the forest" is on the ground there: where the viewer looks, if that is well within it."""
    geometry = context.geometry
    if not all(each.yields or (each.pcg and geometry.snapshot.children(each.id)) for each in anchors):
        return None
    boxes = np.array([geometry.box(each) for each in anchors])
    low, high = enclosing(boxes)
    level = max(low[2], anchors[0].transform.location[2])
    focus, middle = focus_of(geometry, context.view, level), (low + high)[:2] / 2
    is_within = (np.abs(focus - middle) < (high - low)[:2] / 3).all()
    return vec3((*(focus if is_within else middle), level + _STEP))


def _anchor_groups(context: Context, where: Where, anchors: list[Actor]) -> list[tuple[Actor, ...]]:
    """Each anchor by itself, unless they are meant as one."""
    geometry = context.geometry
    apart: list[tuple[Actor, ...]] = [(anchor,) for anchor in anchors]
    if where.relation == "between":
        return [tuple(anchors)]
    if len(anchors) == 1 or {"each", "every"} & set(tokens(str(where.anchor))):
        return apart
    groups, singles = grouped(geometry, anchors)
    is_group = len(groups) == 1 and not singles
    if where.relation == "around":
        are_tables = all(any(patch.name == "top" for patch in patches_of(geometry, each)) for each in anchors)
        return apart if are_tables and not is_group else [tuple(anchors)]
    return [(Item.together(geometry, groups[0], loaded=False).actor,)] if is_group else apart


def _faces_inwards(context: Context, where: Where) -> bool:
    """What stands around a table faces it anyway: squarely, and not its very middle."""
    if not (where.relation == "around" and where.facing and where.anchor):
        return False
    if folded(where.facing) in _INWARDS:
        return True
    return folded(where.facing) not in (*HERE, *VIEWER) and context.actors(where.facing) == context.actors(where.anchor)


def _in_region(context: Context, goal: Goal, words: str, moving: Sequence[Actor]) -> Goal | None:
    """For "the corner" or "the left end of the desk"."""
    geometry, said = context.geometry, REGION.fullmatch(folded(words))
    if not said or goal.relation not in ("on", "in", "next_to", None) or _is_label(context, words):
        return None
    if said["owner"]:
        fitting = one_floor(geometry, context.view, context.resolver.fitting(said["owner"]))
        floors = [each for each in fitting if geometry.role(each) == "floor"]
        owner = floors[0] if len(floors) == 1 else context.resolver.one(said["owner"])
    elif floors := with_role(geometry, "floor") or with_role(geometry, "ground"):
        floors = one_floor(geometry, context.view, floors)
        owner = min(floors, key=lambda floor: math.dist(floor.transform.location, context.view.location))
    else:
        return None
    role, is_middle = geometry.role(owner), said["region"] in ("middle", "centre", "center")
    if role == "ground" and not is_middle:
        raise Refused(f"Open ground has no {said['region']}. Name a thing to put it by, or click a point.")
    # "In front of the sofa" is a relation, and so is "next to the end of the bed".
    if role == "object" and (goal.relation == "next_to" or (goal.relation == "in" and said["region"] == "front")):
        return None
    if not (found := region_of(geometry, context.view, owner, said["region"], {each.id for each in moving})):
        return None
    surface = goal.surface or (found[1].name if found[1] else None)
    return dataclasses.replace(goal, relation="on", anchors=(owner,), surface=surface, near=found[0])


def _is_label(context: Context, words: str) -> bool:
    return any(folded(each.label) == folded(words).removeprefix("the ") for each in context.draft.snapshot)


def _shelf_named(context: Context, words: str) -> tuple[Actor, str] | None:
    """For "the second shelf" or "the top shelf of the bookcase": the piece of furniture, and the shelf's words."""
    geometry, text = context.geometry, folded(words)
    if not (said := SHELF.match(text)) or _is_label(context, words):
        return None
    if owner := re.fullmatch(r" (?:of|in|on) (.+)", text[said.end() :]):
        return context.resolver.one(owner[1]), said[0]
    if said.end() < len(text):
        return None
    owners = [each for each in geometry.snapshot if len(shelves_among(patches_of(geometry, each))) > 1]
    owners = [each for each in owners if "shel" in f"{geometry.kind(each)} {each.label}"] or owners
    owners = [each for each in owners if each.id in context.viewpoint.selection] or owners
    if len(owners) > 1:
        raise context.resolver.ambiguity(words, owners)
    return (owners[0], said[0]) if owners else None


def _drawer_named(context: Context, words: str) -> tuple[Actor, str] | None:
    """For "the top drawer of the dresser": the piece of furniture, and the drawer's words."""
    if "drawer" not in folded(words) or not (found := owners_of_part(context, words)):
        return None
    owners, part = found
    if len(owners) > 1:
        raise context.resolver.ambiguity(words, owners)
    return owners[0], part


def with_relation(context: Context, goal: Goal, item: Item) -> Goal:
    if goal.relation or not goal.anchors:
        return goal
    anchor = goal.anchors[0]
    role = context.geometry.role(anchor)
    patches = patches_of(context.geometry, anchor)
    if item.mount == "surface" and patches and patches[0].inside:  # To the fridge is into it.
        return dataclasses.replace(goal, relation="in")
    on_it = role in ("floor", "ground", "ceiling", "covering") or (item.mount, role) == ("wall", "wall")
    relation: Relation = "on" if on_it or (item.mount == "surface" and patches) else "next_to"
    return dataclasses.replace(goal, relation=relation)


def planned(context: Context, poses: Iterator[Item], count: int) -> list[Item]:
    """Draws on a plan, which can be stopped between items."""
    items = []
    for item in poses:
        context.cancel.check()
        items.append(item)
        if len(items) % 25 == 0:
            context.progress(f"Placing {len(items)} of {count}", len(items) / count)
    return items
