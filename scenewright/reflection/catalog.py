"""What an engine can be asked: its classes, with their functions and properties."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from scenewright.core.errors import NotFound, did_you_mean, quoted
from scenewright.reflection.types import Struct, ValueType


@dataclass(frozen=True)
class Param:
    name: str
    type: ValueType
    out: bool = False


@dataclass(frozen=True)
class Function:
    owner: str
    name: str
    params: tuple[Param, ...]
    returns: ValueType | None
    description: str = ""
    # Unreal zeroes what a call omits, so these are filled in before sending.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    static: bool = False
    pure: bool = False  # only reads
    partial: bool = False  # it may have parameters and a result that the engine has not told

    @cached_property
    def inputs(self) -> Struct:
        fields = {param.name: param.type for param in self.params if not param.out}
        return Struct(self.name, fields, self.defaults, open=self.partial)

    def summary(self) -> dict[str, Any]:
        return {
            "class": self.owner,
            "name": self.name,
            "params": [{"name": param.name, "type": param.type.name, "out": param.out} for param in self.params],
            "returns": self.returns.name if self.returns else None,
            "static": self.static,
            "pure": self.pure,
            "partial": self.partial,
            "description": self.description,
        }

    def describe(self) -> dict[str, Any]:
        """The summary, with JSON Schemas of the arguments and the result."""
        result = self.returns.schema() if self.returns else {} if self.partial else {"type": "null"}
        if outs := {param.name: param.type for param in self.params if param.out}:
            result = Struct("", {**outs, "ReturnValue": self.returns} if self.returns else outs).schema()
        return {**self.summary(), "schema": self.inputs.schema(), "result_schema": result}


@dataclass(frozen=True)
class Property:
    owner: str
    name: str
    type: ValueType
    writable: bool
    description: str = ""

    def summary(self) -> dict[str, Any]:
        return {
            "class": self.owner,
            "name": self.name,
            "type": self.type.name,
            "writable": self.writable,
            "description": self.description,
        }

    def describe(self) -> dict[str, Any]:
        return {**self.summary(), "schema": self.type.schema()}


@dataclass(frozen=True)
class Class:
    """A class with the members that it declares itself. Names drop Unreal's A and U prefixes."""

    name: str
    base: str | None
    functions: tuple[Function, ...] = ()
    properties: tuple[Property, ...] = ()
    description: str = ""
    unreal: bool = True  # False for what only Scenewright has
    path: str = ""  # where the engine tells it

    def summary(self) -> dict[str, Any]:
        return {"name": self.name, "base": self.base, "unreal": self.unreal, "description": self.description}


Member = TypeVar("Member", Function, Property)


class Catalog:
    """`classes` is never changed in place: a catalogue that grows replaces it, so any thread may read it."""

    def __init__(self, classes: Iterable[Class]) -> None:
        self.classes = {cls.name: cls for cls in classes}
        self._lineages: dict[str, list[Class]] = {}
        self._functions: dict[tuple[str, str], Function] = {}

    def members(self) -> Iterator[Function | Property]:
        for cls in self.classes.values():
            yield from cls.functions
            yield from cls.properties

    def complete(self, member: Member) -> Member:
        """A listed member with its whole signature, which a live engine may first have to be asked for."""
        return member

    def class_named(self, name: str) -> Class | None:
        """Takes "PointLight", "APointLight", "/Script/Engine.PointLight" or a class default object's path."""
        if name.startswith("/Script/"):
            name = name.rpartition(".")[2].removeprefix("Default__")
        return self.classes.get(name) or (self.classes.get(name[1:]) if name.startswith(("A", "U")) else None)

    def require_class(self, name: str) -> Class:
        if (cls := self.class_named(name)) is None:
            hint = did_you_mean(name, self.classes, "Search the reflected API for it.")
            raise NotFound(f"This engine has no class {quoted(name)}.{hint}")
        return cls

    def lineage(self, class_name: str) -> list[Class]:
        """The class, then its bases."""
        if class_name not in self._lineages:
            cls = self.classes[class_name]
            self._lineages[class_name] = [cls, *(self.lineage(cls.base) if cls.base else [])]
        return self._lineages[class_name]

    def is_a(self, class_name: str, base: str) -> bool:
        return any(cls.name == base for cls in self.lineage(class_name))

    def functions_of(self, class_name: str) -> dict[str, Function]:
        return {function.name: function for cls in reversed(self.lineage(class_name)) for function in cls.functions}

    def properties_of(self, class_name: str) -> dict[str, Property]:
        return {prop.name: prop for cls in reversed(self.lineage(class_name)) for prop in cls.properties}

    def function(self, class_name: str, name: str) -> Function:
        if (function := self._functions.get((class_name, name))) is None:
            functions = self.functions_of(class_name)
            if name not in functions:
                raise self._missing(class_name, name, Function, functions)
            function = self._functions[class_name, name] = functions[name]
        return function

    def property(self, class_name: str, name: str) -> Property:
        properties = self.properties_of(class_name)
        if name not in properties:
            raise self._missing(class_name, name, Property, properties)
        return properties[name]

    def _missing(self, class_name: str, name: str, kind: type, known: Iterable[str]) -> NotFound:
        owners = [member.owner for member in self.members() if member.name == name and isinstance(member, kind)]
        if owners:
            hint = f" It belongs to {' and '.join(owners[:3])}; a component is addressed as id.ComponentName."
        else:
            hint = did_you_mean(name, known, "Search the reflected API for it.")
        return NotFound(f"{class_name} has no {kind.__name__.lower()} {quoted(name)}.{hint}")
