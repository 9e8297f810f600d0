"""From a type as C++ spells it to a type that checks values."""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from scenewright.reflection.types import (
    Array,
    Boolean,
    Enum,
    Json,
    Map,
    Number,
    Reference,
    Set,
    Struct,
    Text,
    Unsendable,
    ValueType,
)

_FLOAT = Number("float", -3.4028234e38, 3.4028234e38)
_DOUBLE = Number("float", -sys.float_info.max, sys.float_info.max)
_INT = Number("int", -(2**31), 2**31 - 1)
_BYTE = Number("byte", 0, 255)


def _struct(name: str, fields: str, kind: ValueType, **defaults: Any) -> Struct:
    return Struct(name, dict.fromkeys(fields.split(), kind), defaults)


_VECTOR = _struct("Vector", "X Y Z", _DOUBLE)
_VECTOR_2D = _struct("Vector2D", "X Y", _DOUBLE)
_QUAT = _struct("Quat", "X Y Z W", _DOUBLE)
_PLANE = _struct("Plane", "X Y Z W", _DOUBLE)
_FRAME = _struct("FrameNumber", "Value", _INT)
_STRUCTS = (
    *(_VECTOR, _VECTOR_2D, _QUAT, _PLANE, _FRAME),
    _struct("Rotator", "Pitch Yaw Roll", _DOUBLE, Pitch=0.0, Yaw=0.0, Roll=0.0),
    Struct(
        "Transform",
        {"Rotation": _QUAT, "Translation": _VECTOR, "Scale3D": _VECTOR},
        {
            "Rotation": {"X": 0.0, "Y": 0.0, "Z": 0.0, "W": 1.0},
            "Translation": dict.fromkeys("XYZ", 0.0),
            "Scale3D": dict.fromkeys("XYZ", 1.0),
        },
    ),
    _struct("LinearColor", "R G B A", _FLOAT, A=1.0),  # Above 1 it glows.
    _struct("Color", "B G R A", _BYTE, A=255),
    Struct("Box", {"Min": _VECTOR, "Max": _VECTOR, "IsValid": Boolean()}, {"IsValid": True}),
    Struct("Box2D", {"Min": _VECTOR_2D, "Max": _VECTOR_2D, "bIsValid": Boolean()}, {"bIsValid": True}),
    _struct("Vector4", "X Y Z W", _DOUBLE),
    _struct("Vector2f", "X Y", _FLOAT),
    _struct("Vector3f", "X Y Z", _FLOAT),
    _struct("Vector4f", "X Y Z W", _FLOAT),
    _struct("IntPoint", "X Y", _INT),
    _struct("IntVector", "X Y Z", _INT),
    _struct("Matrix", "XPlane YPlane ZPlane WPlane", _PLANE),
    _struct("Margin", "Left Top Right Bottom", _FLOAT),
    _struct("FrameRate", "Numerator Denominator", _INT),
    Struct("FrameTime", {"FrameNumber": _FRAME, "SubFrame": _FLOAT}, {"SubFrame": 0.0}),
    _struct("GameplayTag", "TagName", Text("Name")),
    _struct("LightingChannels", "bChannel0 bChannel1 bChannel2", Boolean()),
)
_NAMED: dict[str, ValueType] = {
    "bool": Boolean(),
    "float": _FLOAT,
    "double": _DOUBLE,
    **{f"int{bits}": Number(f"int{bits}", -(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 64)},
    **{f"uint{bits}": Number(f"uint{bits}", 0, 2**bits - 1) for bits in (16, 32, 64)},
    "int32": _INT,
    "int": _INT,
    "uint8": _BYTE,
    "FString": Text(),
    "FName": Text("Name"),
    "FText": Text("Text"),
    "FSoftObjectPath": Reference("Object", nullable=True, soft=True),
    "FSoftClassPath": Reference("Class", nullable=True, soft=True),
    **{f"F{struct.name}": struct for struct in _STRUCTS},
    **{f"FVector_NetQuantize{suffix}": _VECTOR for suffix in ("", "10", "100", "Normal")},
}
_POINTERS = ("TObjectPtr", "TWeakObjectPtr", "TLazyObjectPtr", "TScriptInterface", "TSoftObjectPtr")
_DELEGATE = re.compile(r"Delegate$|Signature$|^FOn[A-Z]|^FGet[A-Z]")
_DECORATION = re.compile(r"\b(?:const|class|struct|enum)\s|::Type\b|[\s&]")
_LONGEST = 400  # characters, which also bounds the nesting


def without_prefix(cpp_name: str) -> str:
    """ "AActor" as "Actor"."""
    return cpp_name[1:] if re.match(r"[AUIF][A-Z]", cpp_name) else cpp_name


def parse_type(spelling: str, members: Sequence[str] = (), enums: Mapping[str, Sequence[str]] = {}) -> ValueType:
    """`members` are those of the enum in `spelling`, if they are known. Otherwise they are looked for in `enums`."""
    text = _DECORATION.sub("", spelling)
    if not text or len(text) > _LONGEST:
        return Json()
    template, _, inner = text.removesuffix(">").partition("<")
    if not inner:
        return _parse_plain(text, members, enums)
    if template in _POINTERS:
        return Reference(without_prefix(inner), nullable=True, soft="Soft" in template)
    if template in ("TSubclassOf", "TSoftClassPtr"):
        return Reference("Class", nullable=True, base=without_prefix(inner), soft="Soft" in template)
    if template == "TEnumAsByte":
        return _enum(inner, members or enums.get(inner, ()))
    if template in ("TArray", "TSet"):
        return (Array if template == "TArray" else Set)(parse_type(inner, members, enums))
    if template == "TMap":
        key, _, item = inner.partition(",")  # No key is a map, so the first comma is this one's.
        return Map(parse_type(key, (), enums), parse_type(item, (), enums))
    return Unsendable(text, "delegate" if _DELEGATE.search(template) else "kind of value")


def _parse_plain(text: str, members: Sequence[str], enums: Mapping[str, Sequence[str]]) -> ValueType:
    if members := members or enums.get(text, ()):
        return _enum(text, members)
    if text in _NAMED:
        return _NAMED[text]
    if text.endswith("*"):
        return Reference(without_prefix(text.rstrip("*")), nullable=True)
    if _DELEGATE.search(text):
        return Unsendable(text)
    if text.startswith("E"):
        return _enum(text, ())
    return Json(without_prefix(text), struct=text.startswith("F"))


def _enum(name: str, members: Sequence[str]) -> ValueType:
    values = tuple(member.rpartition("::")[2] for member in members if not member.upper().endswith("_MAX"))
    return Enum(name, values) if values else Text(name)


def widened(kind: ValueType) -> ValueType:
    """One of Stage's types without Stage's own limits, which Unreal does not share."""
    if isinstance(kind, Array):
        return Array(widened(kind.item))
    if isinstance(kind, Enum):
        return Text(kind.name)
    if isinstance(kind, Reference):
        return Reference(kind.name, nullable=True)
    if isinstance(kind, Struct):
        return parse_type(f"F{kind.name}")
    return _NAMED[kind.name] if isinstance(kind, Number) else kind
