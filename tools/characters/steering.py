"""The `steer` tool: a person goes the way that a stick points."""

import cmath
import dataclasses
import itertools
import math
import time
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from scenewright.characters.floors import Floor
from scenewright.characters.people.cast import Cast
from scenewright.characters.people.guides import BUILD, PACES, Terrain
from scenewright.characters.people.poses import RATE, Points
from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.session.playback import Stick
from tools.characters import walks
from tools.characters.kinds import Pace, character_of
from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.values import Number, Strict, Words

MAX_SECONDS = 600.0
_SILENCE = 5.0  # seconds without a word from the page, after which it is taken to be gone
_STOPPING = 108  # frames
_MAP, _MARGIN = 1200.0, 450.0  # how far to each side the floor is mapped, and how near its edge it is mapped anew


class Move(Strict):
    seconds: Annotated[Number, Field(gt=0, le=MAX_SECONDS)]
    heading: Number | None = Field(None, description="A yaw in degrees. Left out, the person stands.")
    pace: Pace = "walk"


class Steer(Strict):
    target: Words = Field(description="A person.")
    moves: Annotated[list[Move], Field(max_length=50_000)] | None = Field(
        None, description="Left out, the page's keys steer."
    )

    @model_validator(mode="after")
    def _not_too_long(self) -> "Steer":
        if sum(each.seconds for each in self.moves or ()) > MAX_SECONDS + 0.1:
            raise ValueError(f"The moves last at most {MAX_SECONDS:g} s in all")
        return self


@tool(Example("walk her east for 3 s", {"target": "person", "moves": [{"seconds": 3, "heading": 90}]}), slow=True)
def steer(context: Context, args: Steer) -> Outcome:
    """Moves a person by headings, as a joystick does. To reach a place, use go."""
    person = context.resolver.one(args.target)
    if character_of(context.geometry, person) != "person":
        raise Refused(f"The {person.label} is not a person, and only people are steered.")
    walks.check(context, [person])
    cast, sticks = Cast(context.geometry, [person]), list[Stick]()

    def mapped(place: complex, level: float) -> Floor:
        middle = np.array([place.real, place.imag, level])
        box = middle + np.outer((-1, 1), (_MAP, _MAP, 1000))
        if context.engine.level:
            context.engine.survey(box)
        return Floor(context.geometry, BUILD, middle, box, cast.ids, walks.stands_on(context, [person]))

    terrain = Terrain(mapped(middle := cast.start.places[0], cast.start.levels[0]))
    guides = cast.guides(terrain)

    def guidance() -> Iterator[tuple[Points, Floats]]:
        nonlocal middle
        facing, given = guides.headings.copy(), _live(context) if args.moves is None else _scripted(args.moves)
        for stick in itertools.chain(given, [Stick()] * _STOPPING):
            sticks.append(stick)
            if max(abs((away := guides.places[0] - middle).real), abs(away.imag)) > _MAP - _MARGIN:
                terrain.use(mapped(middle := guides.places[0], float(terrain.heights(guides.places)[0])))
            speed = 0.0 if stick.heading is None else PACES[stick.pace] * math.sqrt(cast.sizes[0])
            facing = facing if stick.heading is None else np.radians([stick.heading])
            guides.step(wanted := np.array([cmath.rect(speed, facing[0])]), facing, 1 / RATE)
            yield guides.foreseen(wanted, facing)

    result = walks.played(context, cast, terrain, guidance(), f"Steering the {person.label}")
    moves = [
        {"seconds": len(list(run)) / RATE, **stick._asdict()} for stick, run in itertools.groupby(sticks[:-_STOPPING])
    ]
    headline = f"Steered the {person.label} for {(len(sticks) - _STOPPING) / RATE:.1f} s."
    recorded = {"target": person.id, "moves": moves}
    return dataclasses.replace(result.outcome(context, "", cast.ids), headline=headline, recorded=recorded)


def _scripted(moves: list[Move]) -> Iterator[Stick]:
    return (Stick(each.heading, each.pace) for each in moves for _ in range(round(each.seconds * RATE)))


def _live(context: Context) -> Iterator[Stick]:
    playback, began = context.draft.playback, time.monotonic()
    playback.stick, playback.steered = Stick(), began
    try:
        for frame in range(round(MAX_SECONDS * RATE)):
            if (stick := playback.stick) is None or time.monotonic() > playback.steered + _SILENCE:
                return
            began = max(began, time.monotonic() - frame / RATE - 0.2)  # After a stall it does not race to catch up.
            context.cancel.sleep(began + frame / RATE - time.monotonic())
            yield stick
    finally:
        playback.stick = None
