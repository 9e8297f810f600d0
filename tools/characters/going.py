"""The `go` tool: who goes, and where to."""

import numpy as np
from pydantic import Field, model_validator

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.core.words import folded
from scenewright.scene.records import Actor
from tools.arguments import exactly_one
from tools.characters import creature_journeys
from tools.characters.kinds import character_of
from tools.context import Context
from tools.goals import HERE, VIEWER, point_named
from tools.playing import SolverChoice
from tools.registry import Example, Outcome, tool
from tools.values import Strict, Vector, Words


class Go(Strict):
    target: Words = Field(description="A creature.")
    anchor: Words | None = Field(None, description='A thing to go up to, "there" or "viewer".')
    location: Vector | None = Field(None, description="In place of an anchor. Its Z is that of the ground there.")
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_goal(self) -> "Go":
        exactly_one(self, "anchor", "location")
        return self


@tool(Example("have the lizard walk to the crate", {"target": "lizard", "anchor": "crate"}), slow=True)
def go(context: Context, args: Go) -> Outcome:
    """Has a creature walk or hop somewhere by itself, under physics. It goes round furniture and pushes light things
    aside. To put a thing somewhere, use move."""
    mover = context.resolver.one(args.target)
    if not character_of(context.geometry, mover):
        raise Refused(f"The {mover.label} cannot go anywhere by itself. Move it, or add a creature, such as a lizard.")
    return creature_journeys.journey(context, mover, _goal(context, args, mover), args.solver)


def _goal(context: Context, args: Go, mover: Actor) -> Floats | Actor:
    if args.location or not args.anchor:
        assert args.location
        return np.array(args.location.values())
    if folded(args.anchor) in (*HERE, *VIEWER):
        return np.array(point_named(context, args.anchor))
    others = [each for each in context.resolver.fitting(args.anchor) if each.id != mover.id]
    if (anchor := others[0] if len(others) == 1 else context.resolver.one(args.anchor)).id == mover.id:
        raise Refused(f"The {mover.label} is where it is already. Name something else for it to go to.")
    geometry = context.geometry
    is_stood_on = not anchor.mesh or geometry.role(anchor) in ("covering", "floor", "ground")
    return geometry.box(anchor).mean(0) if is_stood_on else anchor
