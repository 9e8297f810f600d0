"""Tools that let things fall."""

import dataclasses
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from scenewright.core.errors import Refused
from scenewright.core.words import tokens
from scenewright.physics import actions
from scenewright.physics.bodies import EARTH
from scenewright.physics.script import Script
from scenewright.physics.simulator import MAX_SECONDS
from scenewright.placement.adjust import shifted
from scenewright.placement.dropping import release_poses
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item
from scenewright.placement.patches import patches_of
from scenewright.scene.geometry import DOWN
from scenewright.scene.whereabouts import is_inside
from tools.arguments import Color, Count, Material, Size, Things, exactly_one
from tools.context import Context
from tools.editing import set_poses, settling
from tools.forces import aim_of, require_free
from tools.goals import one_goal, planned
from tools.playing import LONGEST_FALL, SolverChoice, play
from tools.quantities import Gravity, Seed
from tools.registry import Example, Outcome, tool
from tools.spawning import NewThings, blueprint_of, new_items, spawn
from tools.values import Number, Strict, Words

_DROP_HEIGHT, _POURING_HEIGHT = 45.0, 8.0
_LONGEST_SETTLING = 30.0
_LIQUIDS = {"water", "milk", "wine", "beer", "juice", "tea", "coffee", "soda", "oil", "soup", "liquid"}


class Settle(Strict):
    target: Things | None = Field(None, description="If given, nothing else moves.")
    solver: SolverChoice = "auto"


class Simulate(Settle):
    seconds: Annotated[Number, Field(gt=0, le=MAX_SECONDS)] = 3.0
    gravity: Gravity | None = None
    paused: bool = Field(False, description="Starts held, to be stepped through on the page.")


@tool(Example("run the physics for 4 seconds", {"seconds": 4}), slow=True)
def simulate(context: Context, args: Simulate) -> Outcome:
    """Lets gravity and collisions act for a time. A gravity that is given holds for this run alone."""
    moving = [actor.id for actor in context.actors(args.target)] if args.target else None
    gravity = None if args.gravity is None else args.gravity * EARTH
    played = play(context, args.seconds, solver=args.solver, moving=moving, gravity=gravity, paused=args.paused)
    last = played.last
    ending = "All is at rest" if last.at_rest else "Some things were still moving"
    return played.outcome(
        context, f"{ending if last.ids or last.joints else 'Nothing moved'} after {last.time:g} s of physics."
    )


@tool(Example("let everything come to rest", {}), slow=True)
def settle(context: Context, args: Settle) -> Outcome:
    """Runs physics until nothing moves any more."""
    moving = [actor.id for actor in context.actors(args.target)] if args.target else None
    played = play(context, _LONGEST_SETTLING, solver=args.solver, moving=moving, until_rest=True)
    return played.outcome(
        context, played.ending if played.last.ids or played.last.joints else "All was at rest already."
    )


class Drop(Strict):
    asset: Words | None = Field(None, description="What to make and drop.")
    target: Things | None = Field(None, description="In place of an asset: things that are in the scene already.")
    count: Count = 1
    color: Color | None = None
    material: Material | None = None
    anchor: Words | None = Field(None, description="What to drop them onto or into.")
    height: Size | None = Field(None, description="How far they fall.")
    seed: Seed = 0
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_kind(self) -> "Drop":
        exactly_one(self, "asset", "target")
        return self


@tool(Example("let six oranges fall into the crate", {"asset": "oranges", "count": 6, "anchor": "crate"}), slow=True)
def drop(context: Context, args: Drop) -> Outcome:
    """Lets things fall onto or into an anchor, and runs physics until they settle. Nothing else is disturbed."""
    ids = hold_up(context, args)
    played = play(context, LONGEST_FALL, solver=args.solver, moving=ids, until_rest=True)
    last = played.last
    fell = f"{'It' if len(ids) == 1 else 'They'} fell, and {'settled in' if last.at_rest else 'had not settled after'}"
    return played.outcome(context, f"{fell} {last.time:.1f} s." if last.ids else "Nothing fell.", ids, ids=list(ids))


def hold_up(context: Context, args: Drop) -> tuple[str, ...]:
    """Puts the things where they are let go, and gives their ids."""
    geometry, height = context.geometry, args.height or _DROP_HEIGHT
    actors = context.actors(args.target or [])
    goal = _onto(context, one_goal(context, args.anchor, actors))
    if args.asset:
        things = NewThings(count=args.count, color=args.color, material=args.material)
        blueprint = blueprint_of(context, args.asset, things, goal)
        items = new_items(context, blueprint, args.count, None)
    else:
        items = [Item.of(geometry, actor, loaded=False) for actor in actors]
    if weightless := next((item for item in items if geometry.role(item.actor) not in ("object", "covering")), None):
        raise Refused(f"The {weightless.actor.label} is not something that can fall.")
    if args.asset or args.anchor:
        items = planned(context, release_poses(geometry, items, goal, height, args.seed), len(items))
    elif args.height:
        items = [shifted(geometry, item, -DOWN, args.height) for item in items]
    if args.asset:
        ids = spawn(context, blueprint, items)
    else:
        ids = tuple(actor.id for actor in actors)
        with settling(context):
            set_poses(
                context, [item.standing(item.actor.transform.location, item.actor.transform.rotation) for item in items]
            )
    return ids


def _onto(context: Context, goal: Goal) -> Goal:
    if not goal.anchors or goal.surface:
        aim_of(context.geometry, goal)  # It refuses a drawer that is shut.
        return goal
    patches = patches_of(context.geometry, goal.anchors[0])
    top = next((patch.name for patch in patches if not patch.inside), None)  # Nothing falls onto a lower shelf.
    return dataclasses.replace(goal, relation="on", surface=top)


class Pour(Strict):
    target: Words | None = Field(None, description="A container: it is lifted, tipped out and put back.")
    asset: Words | None = Field(None, description="In place of a container: what to make and pour.")
    count: Count = 12
    color: Color | None = None
    material: Material | None = None
    anchor: Words | None = Field(None, description="What to pour into or onto.")
    seed: Seed = 0
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_source(self) -> "Pour":
        exactly_one(self, "asset", "target")
        return self


@tool(Example("tip the bowl out into the crate", {"target": "bowl", "anchor": "crate"}), slow=True)
def pour(context: Context, args: Pour) -> Outcome:
    """Empties a container into or onto an anchor, or pours new small things there. There are no liquids."""
    if args.asset and (stuff := "".join(tokens(args.asset)[-1:])) in _LIQUIDS and " of " not in args.asset:
        raise Refused(f"There are no liquids, so {stuff} cannot be poured. Pour small things, such as dice or balls.")
    if args.target is None:
        return drop.function(context, Drop(**args.model_dump(), height=_POURING_HEIGHT))
    vessel = context.resolver.one(args.target)
    goal, geometry = one_goal(context, args.anchor, [vessel]), context.geometry
    require_free(context, vessel, "tipped out")
    load = geometry.carried_by(vessel)
    contents = {
        each.id
        for each in (*load, *geometry.meshes_near(geometry.box(vessel), 0))
        if each in load or is_inside(geometry, each, vessel)
    }
    if not (contents := contents - {vessel.id}):
        raise Refused(f"The {vessel.label} is empty, so there is nothing to pour. Put something in it first.")
    aim, _ = aim_of(geometry, goal)
    way = np.zeros(3) if aim is None else (aim - geometry.box(vessel).mean(0)) * [1, 1, 0]
    way = way / length if (length := np.linalg.norm(way)) > 1 else actions.along(context.view.rotation[1] + 90)
    guide = actions.pouring(geometry, vessel, aim, way, {vessel.id, *contents})
    moving, script = [vessel.id, *contents], Script(guides=(guide,))
    played = play(
        context, script.duration + LONGEST_FALL, solver=args.solver, moving=moving, script=script, until_rest=True
    )
    set_poses(context, [Item(context.geometry, vessel)])  # It is back to within rounding.
    return played.outcome(context, f"Tipped the {vessel.label} out, and put it back. {played.ending}", sorted(contents))
