"""What a suite is made of. docs/evaluation.md describes each field."""

import re
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

Point: TypeAlias = tuple[float, float, float]
Amount: TypeAlias = float | tuple[float, float]  # about so much, or from one to the other
Dimension: TypeAlias = Literal["width", "depth", "height", "length", "all"]
Call: TypeAlias = Annotated[dict[str, dict[str, Any]], Field(min_length=1, max_length=1)]  # a tool and its arguments
Hue: TypeAlias = Literal[
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "beige", "black", "white", "grey"
]
_Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Texts: TypeAlias = Annotated[list[Annotated[str, Field(coerce_numbers_to_str=True)]], _Listed]
_COUNTED = re.compile(r"(new|any) (?:([1-9]\d*) )?(.+)")


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Checks(_Record):
    """What must be true of some things afterwards. Whatever no check speaks of must stay as it was."""

    on: str | None = None
    inside: str | None = Field(None, alias="in")
    at: str | None = None
    under: str | None = None
    above: str | None = None
    next_to: str | None = None
    left_of: str | None = None
    right_of: str | None = None
    in_front_of: str | None = None
    behind: str | None = None
    against: str | None = None
    around: str | None = None
    between: tuple[str, str] | None = None
    surface: str | None = None
    gap: tuple[str, Amount] | None = None
    there: Literal[True] | None = None
    place_of: str | None = None
    moved: Literal["left", "right", "forward", "back", "up", "down"] | None = None
    closer: str | None = None
    farther: str | None = None
    by: Amount | None = None
    arranged: Literal["row", "even row", "grid", "ring", "stack"] | None = None
    spacing: Amount | None = None
    aligned: Literal["left", "right", "front", "back"] | None = None
    facing: str | None = None
    turned: Annotated[list[float], _Listed] | None = None
    size: dict[Dimension, Amount] | None = None
    times: dict[Dimension, Amount] | None = None
    plus: dict[Dimension, Amount] | None = None
    color: Hue | None = None
    shade: Literal["dark", "light"] | None = None
    color_of: str | None = None
    material: str | None = None
    material_of: str | None = None
    light: Literal["on", "off", "brighter", "dimmer", "warmer", "cooler"] | None = None
    light_color: Hue | None = None
    lumens: Amount | None = None
    kelvin: Amount | None = None
    time: Literal["night", "low sun", "high sun"] | None = None
    label: str | None = None
    hidden: bool | None = None
    locked: bool | None = None
    group: str | None = None
    joints: dict[str, Amount] | None = None
    physics: dict[Literal["mass", "friction", "bounce"], Amount] | None = None
    toppled: Literal[True] | None = None
    gone: Literal[True] | None = None
    restored: Literal[True] | None = None
    may_move: Literal[True] | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None}


class Subject(NamedTuple):
    """A key of `expect`: "mug & bowl" by label, "new 3 chair|stool" by kind, or "any 2 mug", moved or new."""

    origin: str  # "old", "new" or "any"
    number: int
    names: list[str]

    @classmethod
    def of(cls, key: str) -> "Subject":
        if counted := _COUNTED.fullmatch(key):
            return cls(counted[1], int(counted[2] or 1), counted[3].split("|"))
        return cls("old", key.count(" & ") + 1, key.split(" & "))


class Answer(_Record):
    says: Texts = []
    omits: Texts = []
    distance: tuple[str, str] | None = None
    size: tuple[str, Literal["width", "depth", "height"]] | None = None
    affirms: bool | None = None


class Room(_Record):
    has: Texts
    size: tuple[float, float] | None = None
    time: Literal["night", "low sun", "high sun"] | None = None


class Turn(_Record):
    say: str = Field(min_length=1, coerce_numbers_to_str=True)
    calls: list[Call] = []


class Case(Turn):
    setup: list[Call] = []
    earlier: list[Turn] = []
    select: Texts = []
    click: Point | None = None
    uses: str | None = None
    expect: dict[str, Checks] | None = Field(None, min_length=1)
    room: Room | None = None
    called: list[Call] | None = Field(None, min_length=1)
    answer: Answer | None = None
    asks: Texts | None = None
    unchanged: Literal[True] | None = None

    @field_validator("expect")
    @classmethod
    def _says_something(cls, expect: dict[str, Checks] | None) -> dict[str, Checks] | None:
        for key, checks in (expect or {}).items():
            if Subject.of(key).origin != "new" and not checks.given():
                raise ValueError(f"nothing is expected of {key!r}")
        return expect

    @model_validator(mode="after")
    def _one_outcome(self) -> "Case":
        outcomes = (self.expect, self.room, self.called, self.answer, self.asks, self.unchanged)
        if sum(each is not None for each in outcomes) != 1:
            raise ValueError("a case needs exactly one of expect, room, called, answer, asks and unchanged")
        return self


class Start(_Record):
    """A starting scene. `view` is the eye and the point that it looks at."""

    template: str
    view: tuple[Point, Point] | None = None
    setup: list[Call] = []


class Entry(NamedTuple):
    """A case in its suite."""

    where: str  # a file and a line
    part: str
    category: str
    scene: str
    case: Case


class Suite(NamedTuple):
    starts: dict[str, Start]
    entries: list[Entry]
    skipped: dict[str, int]  # how many sentences of an outside file could not be scored, by reason
