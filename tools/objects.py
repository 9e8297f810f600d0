"""Tools that make, restyle and remove things."""

import dataclasses
from typing import Literal

from msgspec.structs import replace
from pydantic import Field, model_validator

from scenewright.assets.names import is_color, kind_named, material_named
from scenewright.core.colors import parse_color
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import look_along
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item
from scenewright.placement.plan import plan
from scenewright.scene.records import ZERO
from tools.arguments import MAX_COUNT, Color, Material, Target, Where, at_least_one
from tools.characters.arriving import in_the_open
from tools.characters.kinds import character_of
from tools.context import Context
from tools.editing import copy_looks, overlap_warning, poses_of, require_surfaces, set_looks, settling
from tools.goals import goals_of, planned, with_relation
from tools.poses import fronts_note
from tools.registry import Example, Outcome, tool
from tools.spawning import NewThings, blueprint_of, new_items, spawn
from tools.targets import is_room, named_whole, with_output
from tools.values import Rotator, Strict, Words


class _Asset(Strict):
    asset: Words = Field(description='Such as "vase", "armchair", "spotlight" or "fog". See find_assets.')


class Add(Where, NewThings, _Asset):
    rotation: Rotator | None = None


@tool(
    Example("put a blue mug on the desk", {"asset": "blue mug", "relation": "on", "anchor": "desk"}),
    Example("three stools around the table", {"asset": "stools", "count": 3, "relation": "around", "anchor": "table"}),
)
def add(context: Context, args: Add) -> Outcome:
    """Adds new things. A relation to an anchor finds poses that neither collide nor float; with neither, they go
    where they belong, in view. Walls go to the floor's free edges, doors and windows into walls, a ceiling onto
    them, and curtains before a window."""
    goals = goals_of(context, args)
    if kind_named(args.asset) == "wall" and not args.location:  # Each is cut to its own edge of the floor.
        goals, args = goals * args.count, args.model_copy(update={"count": 1})
    if len(goals) * args.count > MAX_COUNT:
        raise InvalidInput(f"{args.count} at each of {len(goals)} anchors is more than the {MAX_COUNT:,} of one call.")
    ids: list[str] = []
    with settling(context):
        for goal in goals:
            goal = dataclasses.replace(goal, rotation=args.rotation.values() if args.rotation else None)
            blueprint = blueprint_of(context, args.asset, args, goal, is_placed=not args.location)
            items = new_items(context, blueprint, args.count, args.label)
            if args.location or blueprint.source == "ExponentialHeightFog":
                location = args.location.values() if args.location else ZERO
                ids += spawn(context, blueprint, [_as_given(items.pop(0), location, goal)])
                goal = dataclasses.replace(goal, near=location)  # The rest gather round the first.
            if items and character_of(context.geometry, items[0].actor):
                goal = in_the_open(context, items[0], goal)
            if items:
                poses = plan(context.geometry, items, with_relation(context, goal, items[0]))
                ids += spawn(context, blueprint, planned(context, poses, len(items)))
    return Outcome(
        {"ids": ids, **poses_of(context, ids)},
        tuple(ids),
        overlap_warning(context, ids[:1]) if args.location else fronts_note(context, args, ids),
    )


def _as_given(item: Item, location: tuple[float, float, float], goal: Goal) -> Item:
    rotation = goal.rotation or ((-90.0, 0.0, 0.0) if item.actor.class_name in ("SpotLight", "RectLight") else ZERO)
    if goal.facing and not goal.rotation:
        ahead = [to - at for to, at in zip(goal.facing, location, strict=True)]
        rotation = (0.0, look_along(ahead)[1], 0.0) if item.asset else look_along(ahead)
    return item.at(replace(item.actor.transform, location=location, rotation=rotation))


class Paint(Strict):
    target: Target
    color: Color | None = None
    material: Material | None = None
    like: Words | None = Field(None, description="Another thing, whose material and colour they take.")
    only: Literal["color"] | None = Field(None, description="With like: keeps their own material.")

    @model_validator(mode="after")
    def _something(self) -> "Paint":
        at_least_one(self, "color", "material", "like")
        return self


@tool(
    Example("make the rug dark blue", {"target": "rug", "color": "dark blue"}),
    Example("the floor should be marble", {"target": "floor", "material": "marble"}),
    Example("make the stool match the desk", {"target": "stool", "like": "desk"}),
)
def paint(context: Context, args: Paint) -> Outcome:
    """Changes the main colour or material of things. For the colour of a lamp's light, use light."""
    actors, color, material = named_whole(context, args.target), args.color, args.material
    if is_room(context.geometry, actors):  # To paint a room is to paint its walls.
        actors = [actor for actor in actors if context.geometry.role(actor) == "wall"]
    actors = with_output(context, actors)
    if color and not material and not is_color(color) and material_named(color):
        color, material = None, color
    elif material and not color and not material_named(material) and is_color(material):
        color, material = material, None
    require_surfaces(actors)
    if args.like:
        model = context.resolver.one(args.like)
        copy_looks(context, [(actor, model) for actor in actors], color_only=args.only == "color")
    set_looks(context, actors, parse_color(color) if color else None, material)
    return Outcome(subjects=tuple(actor.id for actor in actors))


class Remove(Strict):
    target: Target


@tool(Example("get rid of the ottoman", {"target": "ottoman"}))
def remove(context: Context, args: Remove) -> Outcome:
    """Deletes things, with what is attached to them. What stood on them is set down."""
    snapshot = context.draft.snapshot
    ids = tuple(
        {
            each.id: None
            for actor in named_whole(context, args.target)
            for each in (actor, *snapshot.descendants(actor.id))
        }
    )
    with settling(context):
        context.engine.destroy(ids)
    return Outcome(subjects=ids)
