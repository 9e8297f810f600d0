"""Handles, and values as text. SPEAR writes the top level of a value itself, and leaves structs to Unreal's JSON."""

import json
import os
import re

from tests.unreal.standin.spear_client.spear._wire import NULL
from tests.unreal.standin.spear_engine.faults import EngineAssertion, check, crash
from tests.unreal.standin.unreal import UClass, UObject

_QUOTED = ("string", "name", "text", "soft", "enum", "object", "class")
_POINTER = re.compile(r"0x([0-9a-fA-F]+)(?::(-?\d+):(\d+))?")
# Outside the editor, a name is spelt as it was first registered, by whatever code.
_RESPELT = {"X", "Z", "Pitch", "Roll", "R", "Translation", "Origin", "Min", "Location", "Distance", "Value", "Color"}


class Handles:
    """Hands out a handle for anything. Pointers differ from one process to the next."""

    def __init__(self):
        self._base, self._things, self._handles = 0x7F0000000000 + (os.getpid() % 4096 << 28), {}, {}

    def of(self, thing):
        if thing is None:
            return NULL
        if id(thing) not in self._handles:
            pointer, number = self._base + 64 * len(self._things), len(self._things) + 1
            handle = (pointer, thing.index, number) if isinstance(thing, UObject) else (pointer, -1, 0)
            self._things[pointer], self._handles[id(thing)] = thing, handle
        return self._handles[id(thing)]

    def peek(self, handle):
        return self._things.get(handle[0])

    def resolve(self, handle, kind=object, optional=False):
        """Nothing checks the class of what a pointer points at, so one of the wrong kind brings the engine down."""
        if not handle[0]:
            check(optional, "A pointer is null")
            return None
        thing = self.peek(handle)
        check(thing is not None and handle[1:] in (NULL[1:], self.of(thing)[1:]), "A handle is not valid")
        check(getattr(thing, "valid", True), "A handle refers to a destroyed object")
        if not isinstance(thing, kind):
            crash(f"{getattr(thing, 'name', thing)} was used as {kind}")
        return thing


class Codec:
    def __init__(self, engine, handles):
        self.engine, self.handles = engine, handles

    def spelt(self, name):
        return name.lower() if name in _RESPELT and not self.engine.editor else name

    def write(self, value, type_):
        plain = self.plain(value, type_)
        if type_.kind in _QUOTED:
            return plain
        return json.dumps(_tidy(round(plain, 6)) if type_.kind == "float" else plain)

    def plain(self, value, type_, in_struct=False):
        kind = type_.kind
        check(kind != "delegate", f"{type_.cpp} is an unsupported type")
        if kind == "struct":
            return {self.spelt(name): self.plain(value[name], field, True) for name, field in type_.fields.items()}
        if kind == "array":
            return [self.plain(item, type_.item, in_struct) for item in value]
        if kind in ("object", "class"):
            if in_struct:
                return f"{value.cls.path}'{value.path}'" if value is not None and value.valid else "None"
            return "0x{:016x}:{}:{}".format(*self.handles.of(value))
        return {"float": _tidy, "int": int, "bool": bool}.get(kind, str)(value)

    def read(self, text, type_):
        return self.value(text if type_.kind in _QUOTED else parse(text), type_)

    def value(self, plain, type_, in_struct=False):
        kind = type_.kind
        check(kind != "delegate", f"{type_.cpp} is an unsupported type")
        if kind == "struct":
            check(isinstance(plain, dict), f"{plain!r} is not a {type_.cpp}")
            given = {key.lower(): item for key, item in plain.items()}  # A key that is no field is ignored.
            fields = [(name, field) for name, field in type_.fields.items() if name.lower() in given]
            return {name: self.value(given[name.lower()], field, True) for name, field in fields}
        if kind == "array":
            check(isinstance(plain, list), f"{plain!r} is not a {type_.cpp}")
            return [self.value(item, type_.item, in_struct) for item in plain]
        if kind in ("object", "class"):
            return self._by_path(plain) if in_struct else self._by_pointer(plain, type_)
        if kind == "enum":
            found = [member for member in type_.members if member.lower() == str(plain).rpartition("::")[2].lower()]
            check(found, f"{plain!r} is not a member of {type_.cpp}")
            return found[0]
        if kind in _QUOTED:
            return plain if isinstance(plain, str) else json.dumps(plain)
        check(isinstance(plain, int | float), f"{plain!r} is not a {type_.cpp}")
        return {"float": float, "int": int, "bool": bool}[kind](plain)

    def _by_pointer(self, text, type_):
        match = _POINTER.fullmatch(str(text))
        check(match, f"{text!r} is not a pointer")
        handle = (int(match[1], 16), int(match[2] or -1), int(match[3] or 0))
        thing = self.handles.resolve(handle, UClass if type_.kind == "class" else UObject, optional=True)
        if thing is not None and type_.kind == "object" and not thing.is_a(type_.uclass):
            crash(f"{thing.name} was used as {type_.cpp}")
        return thing

    def _by_path(self, text):
        if text in ("None", ""):
            return None
        thing = self.engine.find(str(text).rstrip("'").rpartition("'")[2], load=True)
        check(thing is not None, f"Inside a struct an object is a path, and {text!r} is none")
        return thing


def _tidy(number):
    """Unreal writes a whole float without a fraction, so Python reads an int."""
    return int(number) if float(number).is_integer() else float(number)


def parse(text):
    def refuse(constant):
        raise ValueError(constant)

    try:
        return json.loads(text, parse_constant=refuse)
    except ValueError:
        raise EngineAssertion(f"{text!r} is not JSON") from None
