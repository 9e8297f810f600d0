"""A generator's typed, ranged parameters. One description gives the checks, the messages and the JSON Schema."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from scenewright.core.errors import InvalidInput, did_you_mean, quoted
from scenewright.core.units import parse_length
from scenewright.core.words import folded, is_slip_of, listed


@dataclass(frozen=True)
class Length:
    """Centimetres, or text with a unit. Left out, the seed chooses."""

    description: str
    low: float
    high: float
    default: None = None

    def checked(self, name: str, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise InvalidInput(f'The {name} must be a length such as "4 m", not {quoted(value)}.')
        length = parse_length(value)
        if not self.low <= length <= self.high:
            meant = self.low <= length * 100 <= self.high
            hint = f' A bare number is centimetres: write "{length:g} m".' if meant else ""
            raise InvalidInput(f"The {name} must be from {self._range()}, not {length:g} cm.{hint}")
        return round(length, 1)

    def schema(self) -> dict[str, Any]:
        return {"type": ["number", "string"], "format": "length", "description": f"{self.description} {self._range()}."}

    def _range(self) -> str:
        return f"{self.low / 100:g} m to {self.high / 100:g} m"


@dataclass(frozen=True)
class Count:
    description: str
    low: int
    high: int
    default: int

    def checked(self, name: str, value: object) -> int:
        number = int(value) if isinstance(value, str) and value.isdecimal() and len(value) < 10 else value
        if isinstance(number, bool) or not isinstance(number, int | float) or number not in self._allowed():
            raise InvalidInput(f"{name} must be a whole number from {self.low} to {self.high}, not {quoted(value)}.")
        return int(number)

    def schema(self) -> dict[str, Any]:
        limits = {"minimum": self.low, "maximum": self.high, "default": self.default}
        return {"type": "integer", **limits, "description": self.description}

    def _allowed(self) -> range:
        return range(self.low, self.high + 1)


@dataclass(frozen=True)
class Choice:
    description: str
    options: Mapping[str, str]  # each with its other names, parted by commas
    default: str

    def checked(self, name: str, value: object) -> str:
        typed = folded(str(value)[:200].replace("-", " ")).removeprefix("a ").removeprefix("an ").replace(" ", "")
        spellings = {
            folded(words).replace(" ", ""): option
            for option, others in self.options.items()
            for words in (option, *filter(None, others.split(", ")))
        }
        slips = (option for words, option in spellings.items() if is_slip_of(typed, words))
        if option := spellings.get(typed) or next(slips, None):
            return option
        raise InvalidInput(f"The {name} must be {listed(self.options, 'or')}, not {quoted(value)}.")

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.options), "default": self.default, "description": self.description}


@dataclass(frozen=True)
class Hour:
    """A time of day, from 0 to 24. Tools turn words such as "evening" into one."""

    description: str
    default: None = None

    def checked(self, name: str, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 24:
            raise InvalidInput(f"The {name} must be an hour from 0 to 24, not {quoted(value)}.")
        return float(value)

    def schema(self) -> dict[str, Any]:
        return {"type": ["number", "string"], "description": self.description}


Parameter: TypeAlias = Length | Count | Choice | Hour


def checked(owner: str, parameters: Mapping[str, Parameter], given: Mapping[str, object]) -> dict[str, Any]:
    """Every parameter's value, with defaults for those that are left out or null."""
    for name in sorted(given.keys() - parameters.keys()):
        hint = did_you_mean(name, parameters, f"It takes {listed(parameters)}.")
        raise InvalidInput(f"{owner} has no parameter {quoted(name)}.{hint}")
    return {
        name: parameter.default if given.get(name) is None else parameter.checked(name, given[name])
        for name, parameter in parameters.items()
    }
