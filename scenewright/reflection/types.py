"""The types of reflected values. Each gives its JSON Schema, and checks a value far faster than a validator would."""

import difflib
import math
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from scenewright.core.errors import InvalidInput, did_you_mean, near_matches, quoted
from scenewright.core.units import MAX_LENGTH_CM

MAX_TEXT = 1000
MAX_ITEMS = 100_000
MAX_DEPTH = 8
_WHOLE = "-?[0-9]{1,20}"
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


_TEXT = Text()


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
    base: str | None = None  # of a class: what it must derive from
    soft: bool = False  # a full path need not name anything that is loaded

    def schema(self) -> Schema:
        kind = ["string", "null"] if self.nullable else "string"
        of_class = f"The name of a class derived from {self.base}." if self.base else "A class name."
        return {"type": kind, "description": of_class if self.name == "Class" else f"A path to a {self.name}."}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> str | None:
        if value is None and self.nullable:
            return None
        if not isinstance(value, str):
            raise self._mismatch(value, where, f"the path of a {self.name}")
        if self.soft and value.startswith("/"):
            return _TEXT.check(value, where, objects)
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


class Set(Array):
    def __post_init__(self) -> None:
        self.name = f"Set<{self.item.name}>"

    def schema(self) -> Schema:
        return {**super().schema(), "uniqueItems": True}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> list[Any]:
        items = super().check(value, where, objects)
        if len(set(map(repr, items))) < len(items):
            raise self._mismatch(value, where, "a list without repeats")
        return items


@dataclass
class Map(ValueType):
    """Keys travel as text, as JSON has them."""

    key: ValueType
    item: ValueType

    def __post_init__(self) -> None:
        self.name = f"Map<{self.key.name}, {self.item.name}>"

    def schema(self) -> Schema:
        keys = {"pattern": f"^{_WHOLE}$"} if isinstance(self.key, Number) else self._text_key.schema()
        values = self.item.schema()
        return {"type": "object", "propertyNames": keys, "additionalProperties": values, "maxProperties": MAX_ITEMS}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> dict[str, Any]:
        if not isinstance(value, dict) or len(value) > MAX_ITEMS:
            raise self._mismatch(value, where, f"an object with at most {MAX_ITEMS:,} {self.item.name} values")
        for key in value:
            self._text_key.check(key, f"A key of {where}", objects)
            if isinstance(self.key, Number):
                self.key.check(int(key) if re.fullmatch(_WHOLE, key) else key, f"A key of {where}", objects)
        return {key: self.item.check(item, f"{where}[{quoted(key)}]", objects) for key, item in value.items()}

    @property
    def _text_key(self) -> ValueType:
        return self.key if isinstance(self.key, Enum | Reference) else _TEXT


@dataclass
class Json(ValueType):
    """A value whose shape the engine does not tell. Only its size, its depth and its numbers are checked."""

    name: str = "unknown"
    struct: bool = False  # it is at least known to be an object

    def schema(self) -> Schema:
        if self.struct:
            return {"type": "object", "description": f"The fields of a {self.name}, spelt as in C++."}
        return {"description": "The engine does not tell its type."}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> Any:
        if self.struct and not isinstance(value, dict):
            raise self._mismatch(value, where, f"an object with the fields of a {self.name}")
        level, size = [value], 0
        for _ in range(MAX_DEPTH + 1):
            inner: list[Any] = []
            for item in level:
                if isinstance(item, dict | list | tuple):
                    if (size := size + len(item)) > MAX_ITEMS:
                        raise InvalidInput(f"{where} holds more than {MAX_ITEMS:,} values.")
                    if isinstance(item, dict):
                        for key in item:
                            _TEXT.check(key, f"A key in {where}", objects)
                    inner.extend(item.values() if isinstance(item, dict) else item)
                elif isinstance(item, str):
                    _TEXT.check(item, f"Text in {where}", objects)
                elif item is not None and not (isinstance(item, int | float) and abs(item) <= sys.float_info.max):
                    raise self._mismatch(item, f"A value in {where}", "text, a finite number, true, false or null")
            if not (level := inner):
                return value
        raise InvalidInput(f"{where} is nested more than {MAX_DEPTH} levels deep.")


@dataclass
class Unsendable(ValueType):
    """A delegate, or another type that no transport carries."""

    name: str
    kind: str = "delegate"

    def schema(self) -> Schema:
        return {"not": {}, "description": f"A {self.kind}, which cannot be sent to the engine."}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> Any:
        raise InvalidInput(f"{where} is a {self.kind} ({self.name}), which cannot be sent to the engine.")


@dataclass
class Struct(ValueType):
    """Named fields. A function's inputs are one too."""

    name: str
    fields: Mapping[str, ValueType]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    open: bool = False  # it may have more fields than those listed

    def schema(self) -> Schema:
        properties = {name: kind.schema() for name, kind in self.fields.items()}
        for name, default in self.defaults.items():
            properties[name]["default"] = default
        required = [name for name in self.fields if name not in self.defaults]
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": self.open}

    def check(self, value: Any, where: str, objects: ObjectCheck) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._mismatch(value, where, f"an object with {', '.join(self.fields) or 'no keys'}")
        checked = {} if value.keys() <= self.fields.keys() else self._unlisted(value, where, objects)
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

    def _unlisted(self, value: dict[str, Any], where: str, objects: ObjectCheck) -> dict[str, Any]:
        unlisted = {name: given for name, given in value.items() if name not in self.fields}
        Json().check(unlisted if self.open else None, where, objects)
        absent = [name for name in self.fields if name not in value and name not in self.defaults]
        folded = [name.casefold() for name in self.fields]
        for name in map(str, unlisted):
            # Beside the name that it resembles, a name must be very close to count as a slip: End goes with Start.
            if (
                not self.open
                or near_matches(name, absent)
                or difflib.get_close_matches(name.casefold(), folded, 1, 0.9)
            ):
                hint = did_you_mean(name, self.fields, f"It takes {', '.join(self.fields) or 'nothing'}.")
                raise InvalidInput(f"{where} has no {quoted(name)}.{hint}")
        return unlisted
