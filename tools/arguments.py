"""Argument types that several tools share. They forgive the spellings that people and models use."""

from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field, model_validator

from scenewright.core.errors import did_you_mean, quoted
from scenewright.core.words import folded, listed
from scenewright.placement import goal
from tools.values import Length, Strict, Vector, Words, not_boolean

MAX_COUNT = 1000
_RELATIONS = {
    "on": "onto, on top of, upon",
    "in": "into, inside, inside of",
    "under": "below, beneath, underneath",
    "above": "over",
    "next_to": "beside, by, near, close to",
    "left_of": "left, to the left of",
    "right_of": "right, to the right of",
    "in_front_of": "front, before",
    "against": "along",
}
_RELATION_BY_WORDS = {words: name for name, listing in _RELATIONS.items() for words in listing.split(", ")}
_RELATION_BY_WORDS |= {folded(name): name for name in get_args(goal.Relation)}


def _relation(value: Any) -> Any:
    if isinstance(value, str) and (name := _RELATION_BY_WORDS.get(folded(value))):
        return name
    names = get_args(goal.Relation)
    hint = did_you_mean(str(value), names, f"Use {listed(names, 'or')}.")
    raise ValueError(f"{quoted(value)} is not a relation.{hint}")


Count = Annotated[int, Field(ge=1, le=MAX_COUNT), BeforeValidator(not_boolean)]
Relation = Annotated[goal.Relation, BeforeValidator(_relation)]
Size = Annotated[Length, Field(gt=0)]
Distance = Annotated[Length, Field(ge=0)]
Things = Words | Annotated[list[Words], Field(min_length=1, max_length=MAX_COUNT)]
Target = Annotated[Things, Field(description='An id, a label, or words such as "the red chair", "all cups" or "it".')]
Color = Annotated[Words, Field(description='A name such as "dark green", or #rrggbb.')]
Material = Annotated[Words, Field(description="Such as oak, marble, steel, gold, glass, leather or velvet.")]


class Where(Strict):
    relation: Relation | None = Field(
        None, description="Left and right are the viewer's. Front and behind are the anchor's own."
    )
    anchor: Things | None = Field(
        None, description='What the relation is to: two for "between". "Each chair" gives count at each.'
    )
    gap: Distance | None = Field(None, description="From the anchor, or between things on a surface.")
    surface: Words | None = Field(None, description='Of the anchor, such as "top" or "second shelf" (from the bottom).')
    arrangement: goal.Arrangement | None = Field(None, description="Of several. A row next to an anchor runs along it.")
    facing: Words | None = Field(None, description='A thing, or "viewer". A desk faces its own chair.')
    location: Vector | None = Field(
        None,
        description="Unchecked, in place of a relation: the middle of its base (a floor's top), in cm.",
    )

    @model_validator(mode="after")
    def _one_way(self) -> "Where":
        if self.location and (self.relation or self.anchor):
            raise ValueError("Give a location, or a relation and an anchor, but not both")
        if self.relation and not self.anchor:
            raise ValueError(f'The relation "{self.relation}" needs an anchor, such as "table"')
        return self


def exactly_one(arguments: Strict, *names: str) -> None:
    if sum(getattr(arguments, name) is not None for name in names) != 1:
        raise ValueError(f"Give one of {listed(names, 'or')}")


def at_least_one(arguments: Strict, *names: str) -> None:
    if all(getattr(arguments, name) is None for name in names):
        raise ValueError(f"Give {listed(names, 'or')}")
