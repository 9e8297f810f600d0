"""The types of reflected values. Each gives its JSON Schema, and checks a value far faster than a validator would."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from scenewright.core.errors import InvalidInput, did_you_mean, quoted
from scenewright.core.units import MAX_LENGTH_CM

MAX_TEXT = 1000
MAX_ITEMS = 100_000
_NUMBERS = (int, float, np.integer, np.floating)

Schema: TypeAlias = dict[str, Any]
# Given a path and a class name, raises unless the path names an object of that class.
ObjectCheck: TypeAlias = Callable[[str, str], None]


class ValueType(ABC):
    name: str

    @abstractmethod
    def schema(self) -> Schema: ...

    @abstractmethod
    def check(self, value: Any, where: str, objects: ObjectCheck) -> Any:
        """The value as it is sent, with every field present. `where` names it in an error."""

    def _mismatch(self, value: Any, where: str, wanted: str) -> InvalidInput:
        return InvalidInput(f"{where} must be {wanted}, not {quoted(value)}.")


@dataclass
class Boolean(ValueType):
    name: str = "bool"

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> bool:
        if not isinstance(value, bool):
            raise self._mismatch(value, where, "true or false")
        return value


@dataclass
class Number(ValueType):
    name: str = "float"
    minimum: float = -MAX_LENGTH_CM
    maximum: float = MAX_LENGTH_CM

    def schema(self) -> Schema:
        kind = "number" if self.name == "float" else "integer"
        return {"type": kind, "minimum": self.minimum, "maximum": self.maximum}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> float:
        whole = self.name != "float"
        if (
            not (type(value) is float or (isinstance(value, _NUMBERS) and not isinstance(value, bool)))
            or not self.minimum <= value <= self.maximum
            or (whole and value != math.floor(value))
        ):
            wanted = f"a {'whole' if whole else 'finite'} number from {self.minimum:,g} to {self.maximum:,g}"
            raise self._mismatch(value, where, wanted)
        return math.floor(value) if whole else float(value)


@dataclass
class Text(ValueType):
    name: str = "String"

    def schema(self) -> Schema:
        return {"type": "string", "maxLength": MAX_TEXT}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> str:
        # A lone surrogate is valid in JSON, but cannot be stored or sent on.
        if not isinstance(value, str) or len(value) > MAX_TEXT or value.encode(errors="replace").decode() != value:
            raise self._mismatch(value, where, f"text of at most {MAX_TEXT} characters")
        return value


@dataclass
class Enum(ValueType):
    name: str
    members: tuple[str, ...]

    def schema(self) -> Schema:
        return {"type": "string", "enum": list(self.members)}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> str:
        if not isinstance(value, str) or value not in self.members:
            raise self._mismatch(value, where, f"one of {', '.join(self.members)}")
        return value


@dataclass
class Reference(ValueType):
    """The path of an object of the class `name`. A class's own name is an object of the class "Class"."""

    name: str
    nullable: bool = False

    def schema(self) -> Schema:
        kind = ["string", "null"] if self.nullable else "string"
        return {"type": kind, "description": "A class name." if self.name == "Class" else f"A path to a {self.name}."}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> str | None:
        if value is None and self.nullable:
            return None
        if not isinstance(value, str):
            raise self._mismatch(value, where, f"the path of a {self.name}")
        objects(value, self.name)
        return value


@dataclass
class Array(ValueType):
    item: ValueType

    def __post_init__(self) -> None:
        self.name = f"{self.item.name}[]"

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema(), "maxItems": MAX_ITEMS}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> list[Any]:
        if not isinstance(value, list | tuple) or len(value) > MAX_ITEMS:
            raise self._mismatch(value, where, f"a list of at most {MAX_ITEMS:,} {self.item.name} values")
        return [self.item.check(item, f"{where}[{index}]", objects) for index, item in enumerate(value)]


@dataclass
class Struct(ValueType):
    """Named fields. A function's inputs are one too."""

    name: str
    fields: Mapping[str, ValueType]
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def schema(self) -> Schema:
        properties = {name: kind.schema() for name, kind in self.fields.items()}
        for name, default in self.defaults.items():
            properties[name]["default"] = default
        required = [name for name in self.fields if name not in self.defaults]
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._mismatch(value, where, f"an object with {', '.join(self.fields) or 'no keys'}")
        if not value.keys() <= self.fields.keys():
            name = next(name for name in value if name not in self.fields)
            hint = did_you_mean(str(name), self.fields, f"It takes {', '.join(self.fields) or 'nothing'}.")
            raise InvalidInput(f"{where} has no {quoted(name)}.{hint}")
        checked = {}
        for name, kind in self.fields.items():
            if name in value:
                given = value[name]
                # Most values are the floats of vectors, which need no call and no name.
                plain = (
                    type(given) is float
                    and type(kind) is Number
                    and kind.name == "float"
                    and kind.minimum <= given <= kind.maximum
                )
                checked[name] = given if plain else kind.check(given, f"{where}.{name}", objects)
            elif name in self.defaults:
                checked[name] = self.defaults[name]
            else:
                raise InvalidInput(f"{where} needs {name} ({kind.name}).")
        return checked
