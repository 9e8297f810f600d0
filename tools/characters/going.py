"""The `go` tool: who goes, and where to."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from scenewright.characters.floors import UNDERFOOT
from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.words import folded
from scenewright.scene.records import Actor
from tools.arguments import Things
from tools.characters import creature_journeys, walks
from tools.characters.kinds import Pace, character_of
from tools.context import Context
from tools.goals import HERE, VIEWER, point_named
from tools.playing import SolverChoice
from tools.registry import Example, Outcome, tool
from tools.values import Strict, Vector, Words


class Go(Strict):
    target: Things = Field(description="A creature, or people.")
    anchor: Words | None = Field(None, description='A thing to go up to, "there" or "viewer".')
    location: Vector | None = Field(None, description="In place of an anchor. Its Z is that of the ground there.")
    via: Annotated[list[Words | Vector], Field(max_length=50)] = Field([], description="Things or places on the way.")
    pace: Pace = Field("walk", description="Of people.")
    facing: Words | None = Field(None, description="What people face at the end. By default the anchor.")
    after: Words | None = Field(None, description="Whom people follow. With a goal, that person goes there first.")
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_goal(self) -> "Go":
        if self.anchor and self.location:
            raise ValueError("Give one of anchor or location")
        if not (self.anchor or self.location or self.via or self.after):
            raise ValueError("Give one of anchor or location, or whom to go after")
        return self


@tool(
    Example("have the lizard walk to the crate", {"target": "lizard", "anchor": "crate"}),
    Example("let the woman jog to the gate", {"target": "woman", "anchor": "gate", "pace": "jog"}),
    slow=True,
)
def go(context: Context, args: Go) -> Outcome:
    """Has people or a creature walk, run or hop somewhere by themselves, round what is in the way. To put a thing
    somewhere, use move."""
    geometry, movers = context.geometry, context.actors(args.target)
    if other := next((each for each in movers if not character_of(geometry, each)), None):
        raise Refused(f"The {other.label} cannot go anywhere by itself. Move it, or add a person or a creature.")
    stops = [_stop(context, each, movers) for each in (*args.via, args.anchor, args.location) if each]
    leader = _stop(context, args.after, movers) if args.after else None
    if all(character_of(geometry, each) == "person" for each in movers):
        if (
            stops
            and leader is not None
            and not (isinstance(leader, Actor) and character_of(geometry, leader) == "person")
        ):
            raise InvalidInput("Only a person leads others to a goal. Send it first, and then have them go after it.")
        facing = np.array(point_named(context, args.facing, movers)) if args.facing else None
        if not isinstance(leader, Actor):
            stops, leader = stops or [each for each in [leader] if each is not None], None
        return walks.walk(context, movers, walks.Errand(stops, args.pace, facing, leader))
    if len(movers) > 1:
        raise context.resolver.ambiguity(str(args.target), movers)
    if args.facing or (stops and leader is not None):
        raise InvalidInput("A creature only goes to places and things. Leave out facing and after.")
    return creature_journeys.journey(
        context, movers[0], stops or [each for each in [leader] if each is not None], args.solver
    )


def _stop(context: Context, place: str | Vector, movers: Sequence[Actor]) -> Floats | Actor:
    if isinstance(place, Vector):
        return np.array(place.values())
    if folded(place) in (*HERE, *VIEWER):
        return np.array(point_named(context, place))
    others = [each for each in context.resolver.fitting(place) if each not in movers]
    if (anchor := others[0] if len(others) == 1 else context.resolver.one(place)) in movers:
        raise Refused(f"The {anchor.label} is where it is already. Name something else to go to.")
    geometry = context.geometry
    is_stood_on = not anchor.mesh or geometry.role(anchor) in UNDERFOOT
    return geometry.box(anchor).mean(0) if is_stood_on else anchor
