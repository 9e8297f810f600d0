"""Parameters as people and models give them: times in words, and changes such as "more", "+5" or "x1.5"."""

import math
import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from scenewright.core.errors import InvalidInput, quoted
from scenewright.core.units import parse_length
from scenewright.core.words import folded
from scenewright.pcg.generator import Generator
from scenewright.pcg.parameters import Hour, Length, Parameter, checked
from tools.lighting import HOURS, Light
from tools.registry import explained

_NUMBER = r"\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}"
_TIMES = re.compile(rf"[x×*] ?({_NUMBER})|({_NUMBER}) ?[x×]")
_PLUS = re.compile(rf"([+-]) ?({_NUMBER}) ?(\S{{0,12}})")
_VAGUE = re.compile(r"(?:(much|far|a lot) |(a (?:little|bit)|slightly) )?(\w+)")
_UP = ("more", "denser", "bigger", "larger", "wider", "deeper", "longer", "higher", "taller", "steeper", "thicker")
_DOWN = ("less", "fewer", "sparser", "smaller", "narrower", "shallower", "shorter", "lower", "flatter", "thinner")
_FACTORS = {"double": 2.0, "twice": 2.0, "half": 0.5}
_LENGTH_STEP, _STEP = 1.25, 1.5
_FROM_NOTHING = 10.0  # "more" of nothing is a fifth of the range, but at most this


def hour_in(value: object) -> float | None:
    """As the light tool reads it, or else by the time of day that it mentions: "warm evening light"."""
    try:
        return Light.model_validate({"time": value}).time
    except ValidationError as error:
        mentioned = [name for name in HOURS if isinstance(value, str) and f" {name} " in f" {folded(value)} "]
        if not mentioned:
            raise InvalidInput(f"generate: {explained(error.errors())}") from None
        return HOURS[max(mentioned, key=len)]


def settled_values(generator: Generator, given: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
    """Each given value, checked and in its parameter's own terms. Changes count from `now`, or else the default."""
    wanted = {}
    for name, value in given.items():
        if (parameter := generator.parameters.get(name)) and value is not None:
            value = changed(name, value, now.get(name, parameter.default), parameter)
            value = hour_in(value) if isinstance(parameter, Hour) else value
        wanted[name] = value
    values = checked(generator.name, generator.parameters, wanted)
    return {name: None if value is None else values[name] for name, value in wanted.items()}


def changed(name: str, value: Any, now: Any, parameter: Parameter | None = None) -> Any:
    """The value, unless it is a change to `now`. A vague change stops at the end of the parameter's range."""
    text = value.strip().casefold() if isinstance(value, str) and len(value) < 40 else ""
    times, plus, vague = _TIMES.fullmatch(text), _PLUS.fullmatch(text), _VAGUE.fullmatch(text)
    way = (vague[3] in _UP) - (vague[3] in _DOWN) if vague else 0
    if way and isinstance(now, bool):
        return way > 0
    if not (times or plus or way or text in _FACTORS) or (parameter and now is not None and not _is_number(now)):
        return value
    if not _is_number(now):
        if parameter is None or hasattr(parameter, "low"):
            unknown = "" if parameter else ", if the graph has such a parameter"
            raise InvalidInput(
                f"{name} has no number yet, so {quoted(value)} has nothing to count from. Give one{unknown}."
            )
        return value
    is_whole = parameter.schema()["type"] == "integer" if parameter else isinstance(now, int)
    if plus:
        result = now + _amount(name, plus[2], plus[3], now, parameter) * (1 if plus[1] == "+" else -1)
    elif times or not vague or not way:
        result = now * (float(times[1] or times[2]) if times else _FACTORS[text])
    else:
        result = _stepped(now, way * (2 if vague[1] else 0.5 if vague[2] else 1), parameter, is_whole)
    return round(result) if is_whole else float(f"{result:.6g}")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _amount(name: str, number: str, unit: str, now: float, parameter: Parameter | None) -> float:
    if unit == "%":
        return now * float(number) / 100
    if unit and parameter and not isinstance(parameter, Length):
        raise InvalidInput(f"{name} is a plain number, and takes no unit such as {quoted(unit)}.")
    return parse_length(f"{number} {unit}") if unit else float(number)


def _stepped(now: float, steps: float, parameter: Parameter | None, is_whole: bool) -> float:
    low, high = getattr(parameter, "low", -math.inf), getattr(parameter, "high", math.inf)
    is_length = isinstance(parameter, Length)
    result = now * (_LENGTH_STEP if is_length else _STEP) ** math.copysign(steps, steps * now)
    if not now and steps > 0:
        result = high / 5 if is_length else min(high / 5, _FROM_NOTHING)
    if is_whole and round(result) == now and (now or steps > 0):
        result = now + math.copysign(1, steps)
    return float(min(max(result if is_whole else float(f"{result:.3g}"), low), high))
