"""Turns typed Python classes into a reflected catalogue, so that each signature is written once.

A subclass of `Object` is a reflected class. `@function`, `@pure` and `@static` reflect its methods, and
`Accessor` its properties. A parameter typed `Out[T]` is an out parameter.
"""

import dataclasses
import functools
import inspect
import types
import typing
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, NewType, TypeVar

from scenewright.reflection import types as kinds
from scenewright.reflection.catalog import Catalog, Class, Function, Param, Property
from scenewright.reflection.structs import Default, Range

if TYPE_CHECKING:
    from scenewright.engines.stage.world import World

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])
ClassName = NewType("ClassName", str)
Name = Annotated[str, "Name"]

CLASSES: dict[str, type["Object"]] = {}
_MARKS: dict[Callable[..., Any], dict[str, bool]] = {}


class Object:
    """Anything that a path can name."""

    unreal: ClassVar[bool] = True

    def __init_subclass__(cls, unreal: bool = True) -> None:
        cls.unreal = unreal
        CLASSES[cls.__name__] = cls

    def __init__(self, world: "World", path: str) -> None:
        self.world, self.path = world, path


CLASSES["Object"] = Object


class Out(Generic[T]):
    value: T


def function(method: Method) -> Method:
    _MARKS.setdefault(method, {})
    return method


def pure(method: Method) -> Method:
    """Reflects a method that only reads."""
    _MARKS[function(method)]["pure"] = True
    return method


def static(method: Method) -> Method:
    """Reflects a method that is called on its class."""
    _MARKS[function(method)]["static"] = True
    return method


@dataclasses.dataclass(frozen=True)
class Accessor:
    """A reflected property. Without `write` it is read-only."""

    annotation: Any
    description: str
    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object] | None = None


def record_field(name: str, annotation: Any, description: str) -> Accessor:
    """A property that is simply a field of the object's record."""
    return Accessor(
        annotation,
        description,
        lambda self: getattr(self.record, name),
        lambda self, value: self.update(**{name: value}),
    )


def value_type(annotation: Any) -> kinds.ValueType:
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        kind = value_type(args[0])
        for note in args[1:]:
            if isinstance(note, Range) and isinstance(kind, kinds.Number):
                kind.minimum, kind.maximum = note.minimum, note.maximum
            elif isinstance(note, str):
                kind.name = note
        return kind
    if origin in (types.UnionType, typing.Union):
        return kinds.Reference(value_type(args[0]).name, nullable=True)
    if origin is Literal:
        return kinds.Enum("Enum", args)
    if origin in (list, Sequence):
        return kinds.Array(value_type(args[0]))
    if typing.is_typeddict(annotation):
        hints = typing.get_type_hints(annotation, include_extras=True)
        notes = [(name, note) for name, hint in hints.items() for note in getattr(hint, "__metadata__", ())]
        defaults = {name: note.value for name, note in notes if isinstance(note, Default)}
        return kinds.Struct(annotation.__name__, {name: value_type(hint) for name, hint in hints.items()}, defaults)
    if annotation is ClassName:
        return kinds.Reference("Class")
    if isinstance(annotation, str) or issubclass(annotation, Object):
        return kinds.Reference(annotation if isinstance(annotation, str) else annotation.__name__)
    scalars = {bool: kinds.Boolean(), float: kinds.Number(), int: kinds.Number("int"), str: kinds.Text()}
    return scalars[annotation]


def _describe_method(owner: str, method: Callable[..., Any]) -> Function:
    hints = typing.get_type_hints(method, localns=CLASSES, include_extras=True)
    params, defaults = [], {}
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        out = typing.get_origin(hints[name]) is Out
        params.append(Param(name, value_type(typing.get_args(hints[name])[0] if out else hints[name]), out))
        if parameter.default is not parameter.empty:
            defaults[name] = list(parameter.default) if isinstance(parameter.default, tuple) else parameter.default
    returns = None if hints["return"] is types.NoneType else value_type(hints["return"])
    description = " ".join((method.__doc__ or "").split())
    return Function(owner, method.__name__, tuple(params), returns, description, defaults, **_MARKS[method])


@functools.cache
def build_catalog() -> Catalog:
    return Catalog(
        Class(
            name,
            None if cls is Object else cls.__bases__[0].__name__,
            tuple(
                _describe_method(name, each)
                for each in vars(cls).values()
                if inspect.isfunction(each) and each in _MARKS
            ),
            tuple(
                Property(name, key, value_type(each.annotation), each.write is not None, each.description)
                for key, each in vars(cls).items()
                if isinstance(each, Accessor)
            ),
            " ".join((cls.__doc__ or "").split()),
            cls.unreal,
        )
        for name, cls in CLASSES.items()
    )
