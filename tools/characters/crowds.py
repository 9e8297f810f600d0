"""The `crowd` tool."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from scenewright.characters.floors import UNDERFOOT, Floor
from scenewright.characters.people import crowd as crowds
from scenewright.characters.people.cast import Cast
from scenewright.characters.people.guides import BUILD, PACES, Terrain
from scenewright.characters.people.roaming import Roaming
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.words import folded
from scenewright.engines.engine import Spawn
from scenewright.placement.goal import focus_of
from scenewright.scene.records import Actor, Transform
from tools.arguments import Count, Things, exactly_one
from tools.characters import walks
from tools.characters.kinds import Pace, character_of, someone
from tools.context import Context
from tools.quantities import Seed
from tools.registry import Example, Outcome, tool
from tools.spawning import free_labels
from tools.values import Number, Strict, Words

_WIDEST = 4000.0  # to each side of a region's middle
_AREA_EACH = 5e4


class Crowd(Strict):
    count: Count | None = Field(None, description=f"How many new people, at most {walks.MAX_PEOPLE}.")
    target: Things | None = Field(None, description="In place of a count, people who are there.")
    anchor: Words | None = Field(None, description="The street, floor or rug that they keep to. By default, in view.")
    seconds: Annotated[Number, Field(ge=0, le=180)] = Field(8, description="At 0 they only stand.")
    pace: Pace = "walk"
    seed: Seed = 0

    @model_validator(mode="after")
    def _some_people(self) -> "Crowd":
        exactly_one(self, "count", "target")
        return self


@tool(Example("fill the square with 12 pedestrians", {"count": 12, "anchor": "square"}), slow=True)
def crowd(context: Context, args: Crowd) -> Outcome:
    """Has people stroll about, avoiding things and each other, and leaves them in mid-stride. To film that, capture
    with motion "last"."""
    people = context.actors(args.target) if args.target else []
    if other := next((each for each in people if character_of(context.geometry, each) != "person"), None):
        raise Refused(f"The {other.label} is not a person. Name only people.")
    if (count := args.count or len(people)) > walks.MAX_PEOPLE or count * args.seconds > walks.MAX_PERSON_SECONDS:
        raise InvalidInput(
            f"A crowd is at most {walks.MAX_PEOPLE} people, and people times seconds at most "
            f"{walks.MAX_PERSON_SECONDS:,.0f}. Ask for fewer, or for less time."
        )
    walks.check(context, people)
    floor, roaming, where = _region(context, args, people, count)
    terrain, random = Terrain(floor), np.random.default_rng(args.seed)
    places = [complex(*it.transform.location[:2]) for it in people] or list(roaming.standing_places(count))
    paths = [roaming.stroll(place) for place in places]
    context.cancel.check()
    if not people:
        headings = [math.degrees(np.angle(path[min(len(path) - 1, 20)] - path[0])) for path in paths]
        levels, labels = terrain.heights(np.array(places)), free_labels(context, "person")
        poses = [
            Transform(vec3((at.real, at.imag, z)), (0, yaw, 0))
            for at, z, yaw in zip(places, levels, headings, strict=True)
        ]
        spawns = [
            Spawn(someone(context.draft.library, random), label, pose)
            for label, pose in zip(labels, poses, strict=False)
        ]
        with context.engine.frame():
            ids = context.engine.spawn(spawns)
        people = [context.draft.snapshot[each] for each in ids]
    cast, told = Cast(context.geometry, people), f"{count} {'people' if count > 1 else 'person'}"
    if args.seconds < 0.1:
        return Outcome({"ids": list(cast.ids)}, cast.ids, headline=f"Put {told} {where}.")
    speeds = PACES[args.pace] * np.sqrt(cast.sizes) * random.uniform(0.88, 1.12, count)
    guides, walkers = cast.guides(terrain), [crowds.Walker(*each) for each in zip(paths, speeds, strict=True)]

    def direct(_: float) -> bool:
        context.cancel.check()
        for walker, place in zip(walkers, guides.places, strict=True):
            if len(walker.path) > 1 and (walker.is_done or walker.is_stuck):
                walker.follow(roaming.stroll(place))
        return True

    tracks = crowds.planned(guides, walkers, args.seconds + 1, direct)
    result = walks.played(context, cast, terrain, tracks.guidance(args.seconds), "People are on their way")
    headline = f"{told} {walks.PAST[args.pace]} about {where} for {args.seconds:g} s."
    return dataclasses.replace(result.outcome(context, "", cast.ids, ids=list(cast.ids)), headline=headline)


def _region(context: Context, args: Crowd, people: Sequence[Actor], count: int) -> tuple[Floor, Roaming, str]:
    geometry = context.geometry
    middle = (
        np.mean([it.transform.location for it in people], axis=0)
        if people
        else np.append(focus_of(geometry, context.view, 0.0), 0)
    )
    is_named = folded(args.anchor or "scene").removeprefix("the ") not in ("scene", "room", "here")
    named = context.actors(args.anchor or "") if is_named else geometry.with_role(*UNDERFOOT)
    named += [child for each in named if each.pcg for child in geometry.snapshot.children(each.id)]
    if not (grounds := [each for each in named if geometry.role(each) in UNDERFOOT and each.collision]):
        raise Refused(
            f"There is nothing to walk on{f' in the {named[0].label}' if named else ''}. Name a floor or a street."
        )
    floors = [each for each in grounds if geometry.role(each) == "floor"]
    grounds = [each for each in grounds if each.label.startswith("pavement")] or floors or grounds
    boxes: Floats = np.array([geometry.box(each) for each in grounds])
    low, high = boxes[:, 0].min(0), boxes[:, 1].max(0)
    is_open_land = (high - low)[:2].min() > 2 * _WIDEST or geometry.is_relief(grounds[0])
    middle, least = middle.clip(low, high), 250 + 130 * math.sqrt(count)
    reach = least if is_open_land else _WIDEST
    corners = np.vstack(
        [np.maximum(low, middle - reach), np.minimum(high, middle + reach), *(it.transform.location for it in people)]
    )
    box = np.array([corners.min(0) - (100, 100, 100), corners.max(0) + (100, 100, 250)])
    if context.engine.level:
        context.engine.survey(box)
    level = np.array(
        [0, 0, boxes[np.linalg.norm(middle - middle.clip(boxes[:, 0], boxes[:, 1]), axis=1).argmin(), 1, 2]]
    )
    floor = Floor(context.geometry, BUILD, level, box, {it.id for it in people}, walks.stands_on(context, people))
    region = np.zeros(floor.shape, bool)
    for solid in (solid for each in grounds for solid in geometry.body(each, box).solids):
        region[floor.covered(solid)] = True
    region[[0, -1]] = region[:, [0, -1]] = False
    # No more than they need: a few people spread over a long street would be lost to view.
    away = np.abs(floor.places - middle[:2]).max(-1)
    needed = np.sort(away[region])[: round(count * _AREA_EACH / floor.cell**2)]
    theirs = (np.abs(it.transform.location - middle)[:2].max() for it in people)
    region &= away <= max(least, *needed[-1:], *theirs)
    return floor, Roaming(floor, region, args.seed), f"on the {grounds[0].label.rstrip(' 0123456789')}"
