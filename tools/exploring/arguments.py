"""What `explore` and `apply_variant` are asked."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from scenewright.core.errors import quoted
from scenewright.core.words import folded
from tools.values import Strict, Whole, Words, not_boolean

MOST_VARIANTS = 200
MOST_TRIES = 1000
USUAL_COUNT = 12
_ENDS = {"max": "max maximum maximise maximize most highest", "min": "min minimum minimise minimize least lowest"}
_SAMPLINGS = {"grid": "grid", "quasi random": "quasi-random", "sobol": "quasi-random", "random": "quasi-random"}


def _number(value: Any) -> Any:
    """People say "number 7", and models copy them."""
    found = re.fullmatch(r"(?:variant|number|no\.?|#|\s)*([0-9]{1,9})\s*", value, re.I) if type(value) is str else None
    return int(found[1]) if found else not_boolean(value)


def _end(value: Any) -> Any:
    if isinstance(value, str):
        if end := next((end for end, words in _ENDS.items() if folded(value) in words.split()), None):
            return end
        try:
            return float(_percent(value))
        except ValueError:
            raise ValueError(f'give "max", "min" or a number, not {quoted(value)}') from None
    return not_boolean(value)


def _sampling(value: Any) -> Any:
    return _SAMPLINGS.get(folded(value.replace("-", " ")), value) if isinstance(value, str) else value


def _aim(value: Any) -> Any:
    if isinstance(value, str):
        measure, _, level = value.partition("=")
        if level:
            return {"measure": measure, "to": level}
        return {"measure": value.removeprefix("-"), "to": "min" if value.startswith("-") else "max"}
    return value


def _percent(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip()[:-1]) / 100
    return not_boolean(value)


def _conditions(value: Any) -> Any:
    """Also as text, as a shell or an address has them: "free_floor >= 0.6"."""
    if not isinstance(value, str | list):
        return value
    limits: dict[str, dict[str, str]] = {}
    for text in [value] if isinstance(value, str) else value:
        if not (found := re.fullmatch(r"([^<>=]{1,200})(>=|<=|==?)([^<>=]{1,40})", str(text))):
            raise ValueError(f'{quoted(text)} is not a condition such as "free_floor >= 0.6". Use >=, <= or =')
        ends = {">=": ["min"], "<=": ["max"]}.get(found[2], ["min", "max"])
        limits.setdefault(found[1].strip(), {}).update(dict.fromkeys(ends, found[3].strip()))
    return limits


def _object(description: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "object", "description": description})


VariantNumber = Annotated[int, Field(ge=1), BeforeValidator(_number)]


class Aim(Strict):
    measure: Words
    to: Annotated[
        Literal["max", "min"] | float,
        BeforeValidator(_end),
        WithJsonSchema({"type": ["string", "number"], "description": '"max", "min" or a value to reach.'}),
    ] = "max"


class Limits(Strict):
    min: Annotated[float, BeforeValidator(_percent)] | None = None
    max: Annotated[float, BeforeValidator(_percent)] | None = None

    @model_validator(mode="after")
    def _leaves_room(self) -> "Limits":
        if self.min is None and self.max is None:
            raise ValueError("give a min, a max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"its min, {self.min:g}, is above its max, {self.max:g}")
        return self


class Explore(Strict):
    target: Words | None = Field(None, description="What was generated. Left out: the selected or latest one.")
    generator: Words | None = Field(None, description="In place of a target, for a new one.")
    count: Annotated[Whole, Field(ge=1, le=MOST_VARIANTS)] | None = Field(None, description="12, or the whole grid.")
    like: VariantNumber | None = Field(None, description="The number of a variant, for more like it.")
    params: Annotated[dict[str, Any], _object("Parameters that are held fixed.")] = Field(default_factory=dict)
    vary: Annotated[
        dict[str, Any], _object('Each parameter, or "seed", with a list of values, {min, max, steps} or {} for any.')
    ] = Field(default_factory=dict)
    sampling: Annotated[Literal["grid", "quasi-random"], BeforeValidator(_sampling)] | None = None
    where: Annotated[
        dict[str, Limits],
        BeforeValidator(_conditions),
        _object(
            "Measures, each with {min, max}: objects, count.chair…, and from 0 to 1 coverage, free_floor, visibility "
            "and stability."
        ),
    ] = Field(default_factory=dict, max_length=10)
    rank: Annotated[Aim, BeforeValidator(_aim)] | None = Field(None, description="Orders the variants.")
    goal: Annotated[Aim, BeforeValidator(_aim)] | None = Field(None, description="Searches, and keeps the best.")
    budget: Annotated[Whole, Field(ge=1, le=MOST_TRIES)] | None = Field(None, description="A search's tries.")
    look_at: Words | None = Field(None, description="The thing whose visibility is measured.")
    seed: Whole | None = Field(None, description="Of the sampling.")
    exploration: Words | None = Field(None, description="The id that like refers to. Left out: the latest.")

    @model_validator(mode="after")
    def _one_way(self) -> "Explore":
        if self.rank and self.goal:
            raise ValueError("Give a rank to order a sweep, or a goal to search for, but not both")
        if self.sampling == "grid" and (self.goal or self.budget or self.like):
            raise ValueError("A grid is swept whole, so it takes no goal, budget or like. Order it with rank")
        if self.like and (self.goal or self.budget):
            raise ValueError("Give like for more of the same, or a goal to search for, but not both")
        if self.budget and not (self.goal or self.where):
            raise ValueError("A budget is for a search. Give a goal or where too")
        if both := sorted(self.params.keys() & self.vary.keys()):
            raise ValueError(f"{quoted(both[0])} cannot be both held in params and varied")
        return self


class ApplyVariant(Strict):
    variant: VariantNumber = Field(description="Its number in the gallery.")
    exploration: Words | None = Field(None, description="Its id. Left out: the scene's latest.")
