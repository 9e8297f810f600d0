"""Our values and the engine's text, each in terms of the other, by the C++ type.

An object is a handle at the top of a value and in its containers, but inside a struct it is Unreal's exported path.
"""

import json
import math
import re
from functools import cache
from typing import Any, NamedTuple

from scenewright.core.errors import did_you_mean, quoted
from scenewright.engines.unreal.spear.hosted.objects import Objects
from scenewright.engines.unreal.spear.hosted.wire import NULL, Refusal

_TEMPLATE = re.compile(r"(\w+)<(.+)>")
_INTEGER = re.compile(r"(u?)int(8|16|32|64)")
_PLAIN = {"bool": "bool", "float": "float", "double": "float", "FString": "text", "FText": "text", "FName": "name"}
_TEMPLATES = {
    **dict.fromkeys(["TObjectPtr", "TWeakObjectPtr", "TLazyObjectPtr"], "object"),
    **dict.fromkeys(["TSoftObjectPtr", "TSoftClassPtr", "TFieldPath"], "soft"),
    **dict.fromkeys(["TArray", "TSet"], "list"),
    "TSubclassOf": "class",
    "TScriptInterface": "interface",
    "TEnumAsByte": "enum",
    "TMap": "map",
}
_POINTERS = ("object", "class", "interface")
_UNQUOTED = ("text", "name", "soft", "enum", *_POINTERS)  # Sent and received bare, not as JSON.
_FORMS = {
    "soft": re.compile(r"[^\"\\\x00-\x1f]{0,1000}"),
    "enum": re.compile(r"[\w:]+"),
    "name": re.compile("(?s).{0,1023}"),
}


class Type(NamedTuple):
    kind: str
    name: str
    items: tuple["Type", ...] = ()
    length: int | None = None


@cache
def parse(cpp: str) -> Type:
    cpp = re.sub(r"\b(const|class|struct|enum)\b|[&\s]", "", cpp)
    if fixed := re.fullmatch(r"(.+)\[(\d+)\]", cpp):
        return Type("list", cpp, (parse(fixed[1]),), int(fixed[2]))
    if template := _TEMPLATE.fullmatch(cpp):
        kind, inner = _TEMPLATES.get(template[1], "unsupported"), template[2]
        if kind in ("list", "map"):
            return Type(kind, cpp, tuple(map(parse, inner.split(",", 1) if kind == "map" else [inner])))
        return Type(kind, cpp if kind == "unsupported" else inner)
    if cpp.endswith("*"):
        return Type("object", cpp[:-1])
    if _INTEGER.fullmatch(cpp):
        return Type("int", cpp)
    return Type(_PLAIN.get(cpp) or ("struct" if cpp.startswith("F") else "enum"), cpp)


class Values:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects

    def supported(self, kind: Type) -> bool:
        """A delegate's type is spelt like a struct's."""
        if kind.kind == "struct":
            return self._objects.struct(kind.name) is not None
        return kind.kind != "unsupported" and all(map(self.supported, kind.items))

    def encode(self, kind: Type, value: Any) -> str:
        plain = self._outward(kind, value, False)
        return plain if kind.kind in _UNQUOTED else json.dumps(plain, ensure_ascii=False)

    def decode(self, kind: Type, text: str) -> Any:
        if kind.kind in _UNQUOTED:
            return self._inward(kind, text, False)
        try:
            plain = json.loads(text, strict=False)
        except ValueError:
            raise Refusal("other", f"It ran, but gave {quoted(text)}, which is no {kind.name}.") from None
        return self._inward(kind, plain, False)

    def _outward(self, kind: Type, value: Any, in_struct: bool) -> Any:
        what = kind.kind
        if what in _POINTERS and isinstance(value, str | None):
            handle = self._pointer(kind, value) if value else NULL
            return value or "None" if in_struct else handle
        if what == "soft" and not value:
            return "None"
        if what in _UNQUOTED and isinstance(value, str):
            if what not in _FORMS or _FORMS[what].fullmatch(value):
                return value
        elif isinstance(value, int | float):
            if _fits(kind, value):
                return (
                    bool(value) if what == "bool" else value if isinstance(value, bool) or what != "int" else int(value)
                )
        elif what == "list" and isinstance(value, list | tuple) and kind.length in (None, len(value)):
            return [self._outward(kind.items[0], each, in_struct) for each in value]
        elif what == "map" and isinstance(value, dict) and len({str(key).lower() for key in value}) == len(value):
            keys, items = kind.items
            return {
                key if keys.kind == "int" else self._outward(keys, key, in_struct): self._outward(
                    items, each, in_struct
                )
                for key, each in value.items()
            }
        elif what == "struct" and isinstance(value, dict) and self.supported(kind):
            return {name: self._outward(self._field(kind, name), each, True) for name, each in value.items()}
        elif what == "struct" and isinstance(value, str) and in_struct:  # Such a struct is exported as text.
            return value
        raise Refusal("other", f"{quoted(value)} is not a {kind.name}.")

    def _field(self, kind: Type, name: str) -> Type:
        members = self._objects.struct(kind.name)
        assert members
        if (field := members.get(name)) is None:
            known = [spelling for spelling, _ in members.handles.values()]
            raise Refusal("other", f"{kind.name} has no field {quoted(name)}.{did_you_mean(name, known)}")
        return parse(field.type)

    def _pointer(self, kind: Type, path: str) -> str:
        """SPEAR takes any pointer for any other, and the engine would crash on it."""
        if kind.kind == "interface":
            raise Refusal("other", f"An argument of the interface {kind.name} cannot be checked, so it is not sent.")
        objects = self._objects
        if (handle := objects.find(path, load=kind.name != "UWorld")) is None:
            raise Refusal("no_object", f"The engine has no object {path}.")
        cls = objects.class_at(path) if kind.kind == "class" else objects.class_of(handle)
        if cls is None or not cls.is_a(kind.name[1:]):
            wanted = "a class derived from" if kind.kind == "class" else "an object of the class"
            raise Refusal("other", f"{path} is not {wanted} {kind.name[1:]}.")
        return handle

    def _inward(self, kind: Type, plain: Any, in_struct: bool) -> Any:
        what, objects = kind.kind, self._objects
        if what in (*_POINTERS, "soft") and isinstance(plain, str):
            if in_struct or what == "soft":
                return "" if plain == "None" else plain.rstrip("'\"").rpartition("'")[2].lstrip('"')
            return "" if objects.is_helper(plain) else objects.path(plain)
        if what == "list" and isinstance(plain, list):
            if kind.items[0].kind == "object" and not in_struct:
                plain = [each for each in plain if not objects.is_helper(each)]
            return [self._inward(kind.items[0], each, in_struct) for each in plain]
        if what == "map" and isinstance(plain, dict):
            keys, items = kind.items
            return {self._inward(keys, k, in_struct): self._inward(items, v, in_struct) for k, v in plain.items()}
        if what == "struct" and isinstance(plain, dict) and (members := objects.struct(kind.name)):
            fields = ((members.get(name), name, each) for name, each in plain.items())
            return dict(
                (field.name, self._inward(parse(field.type), each, True)) if field else (name, each)
                for field, name, each in fields
            )
        if isinstance(plain, int | float) and not isinstance(plain, bool):
            return float(plain) if what == "float" else int(plain) if what == "int" else plain
        return plain


def _fits(kind: Type, number: float) -> bool:
    """A bool that is a bit field has an integer's type."""
    if kind.kind == "bool":
        return number in (0, 1)
    if kind.kind == "float":
        return not isinstance(number, bool) and math.isfinite(number)
    if not (integer := _INTEGER.fullmatch(kind.name)) or number % 1:
        return False
    span = 1 << int(integer[2])
    return 0 <= number + (0 if integer[1] else span // 2) < span
