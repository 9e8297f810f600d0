"""Physical quantities as arguments: a number in Unreal's unit, or text with any usual one."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from scenewright.core.errors import InvalidInput, quoted
from scenewright.core.units import parse_number
from scenewright.core.words import listed
from scenewright.physics.bodies import EARTH
from tools.values import NUMBER_OR_TEXT, not_boolean

SPEEDS = {"cm/s": 1.0, "m/s": 100.0, "km/h": 100 / 3.6, "kph": 100 / 3.6, "mph": 44.704, "ft/s": 30.48}
MASSES = {"kg": 1.0, "kilo": 1.0, "kilogram": 1.0, "g": 0.001, "gram": 0.001, "lb": 0.45359237, "pound": 0.45359237}
MASSES |= {"oz": 0.028349523, "t": 1000.0, "tonne": 1000.0}
GRAVITIES = {"earth": 1.0, "normal": 1.0, "moon": 162 / EARTH, "mars": 371 / EARTH, "jupiter": 2479 / EARTH}
GRAVITIES |= {"zero": 0.0, "none": 0.0, "off": 0.0}


def _reader(units: Mapping[str, float], words: Mapping[str, float], shown: str) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if not isinstance(not_boolean(value), str):
            return value
        text = value.strip().casefold().replace("²", "2").replace("^", "").removeprefix("the ")
        if text in words:
            return words[text]
        found = re.fullmatch(r"(\d[\d.,]*|\.\d+) *(\D.*)?", text)
        unit = (found[2] or "") if found else "?"
        if not found or (unit and unit not in units and unit.removesuffix("s") not in units):
            choices = f", or {listed(words, 'or')}" if words else ""
            raise ValueError(f"{quoted(value)} cannot be read. Give a number, or text such as {shown}{choices}")
        try:
            return parse_number(found[1], value) * (units.get(unit) or units.get(unit.removesuffix("s"), 1.0))
        except InvalidInput as error:
            raise ValueError(str(error)) from None

    return read


Speed = Annotated[
    float,
    Field(gt=0, le=5000, description='cm/s, or text such as "3 m/s".'),
    BeforeValidator(_reader(SPEEDS, {}, '"3 m/s"')),
    NUMBER_OR_TEXT,
]
Mass = Annotated[
    float,
    Field(ge=1e-4, le=1e7, description='kg, or text such as "250 g".'),
    BeforeValidator(_reader(MASSES, {}, '"250 g"')),
    NUMBER_OR_TEXT,
]
Gravity = Annotated[
    float,
    Field(ge=0, le=5, description='A multiple of the Earth\'s, or text such as "1.62 m/s2", "moon", "mars" or "zero".'),
    BeforeValidator(_reader({"g": 1.0, "m/s2": 100 / EARTH, "cm/s2": 1 / EARTH}, GRAVITIES, '"1.62 m/s2"')),
    NUMBER_OR_TEXT,
]
Seed = Annotated[
    int, Field(ge=0, le=2**53, description="The same seed gives the same result."), BeforeValidator(not_boolean)
]
