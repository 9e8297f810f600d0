"""Classes from the describe route, which lists one object's members, inherited ones too, and names no base."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from msgspec.structs import replace

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.link import Op, call, read
from scenewright.engines.unreal.remote_control import ops
from scenewright.engines.unreal.remote_control.classes import LIKELY
from scenewright.engines.unreal.remote_control.enums import enum_members
from scenewright.engines.unreal.remote_control.wire import Item, Wire
from scenewright.engines.unreal.rounds import required, returned
from scenewright.reflection.descriptions import ClassInfo, FieldInfo, FunctionInfo

_MATH = "/Script/Engine.Default__KismetMathLibrary"
_LIBRARY = "/Script/Engine.BlueprintFunctionLibrary"
_CLASS_PATH = re.compile(r"/Script/\w{1,200}\.\w{1,200}|/[^.:]{1,500}\.[^.:/]{1,400}_C")
_FEW = 20  # up to so many classes are described without following their members' types
_MOST_FOLLOWED = 200
_CLASSES_PER_BATCH = 25  # an actor's description runs to 100 kB
_BIT_FIELD_TYPES = ("uint8", "uint16", "uint32", "uint64")


class _Seen(NamedTuple):
    """A class with all its members."""

    functions: dict[str, FunctionInfo]
    properties: dict[str, FieldInfo]
    mentioned: list[str]  # the classes in its members' types

    def within(self, other: "_Seen") -> bool:
        return self.functions.keys() <= other.functions.keys() and self.properties.keys() <= other.properties.keys()


class Survey:
    """One call of `describe`. It takes `turn` for a batch at a time."""

    def __init__(
        self, wire: Wire, turn: Callable[[], AbstractContextManager[None]], known: Sequence[ClassInfo]
    ) -> None:
        self._wire, self._turn = wire, turn
        self._seen: dict[str, _Seen] = {}
        self._ancestors: dict[str, set[str]] = {}
        self._new: list[str] = []
        by_path = {info.path: info for info in known}
        for info in known:
            lineage: dict[str, ClassInfo] = {}
            step: ClassInfo | None = info
            while step and step.path not in lineage:
                lineage[step.path], step = step, by_path.get(step.base or "")
            self._ancestors[info.path] = lineage.keys() - {info.path}
            self._seen[info.path] = _Seen(
                {function.name: function for each in lineage.values() for function in each.functions},
                {field.name: field for each in lineage.values() for field in each.properties},
                [],
            )
        self._asked = set(by_path)

    def classes(self, paths: Sequence[str]) -> list[ClassInfo]:
        """Bases come before the classes that derive from them."""
        self._fetch(paths)
        if len(self._new) > _FEW:
            self._fetch(LIKELY)
            mentioned = (path for each in self._new for path in self._seen[each].mentioned)
            self._fetch([path for path in self._unasked(mentioned) if path.startswith("/Script/")][:_MOST_FOLLOWED])
        else:
            unread = self._unasked(LIKELY)
            self._fetch(base for _, base in self._derived([(path, base) for path in self._new for base in unread]))
        self._ancestors |= {path: set() for path in self._new}
        plausible = [
            (path, base)
            for path in self._new
            for base, seen in self._seen.items()
            if base != path and seen.within(self._seen[path])
        ]
        for path, base in self._derived(plausible):
            self._ancestors[path] |= {base, *(() if base in self._new else self._ancestors[base])}
        return self._with_booleans([self._declared(path) for path in sorted(self._new, key=self._depth)])

    def _unasked(self, paths: Iterable[str]) -> list[str]:
        return [path for path in dict.fromkeys(paths) if path not in self._asked and _CLASS_PATH.fullmatch(path)]

    def _fetch(self, paths: Iterable[str]) -> None:
        waiting = self._unasked(paths)
        while waiting:
            now = waiting[:_CLASSES_PER_BATCH]
            self._asked.update(now)
            blueprints = [path for path in now if not path.startswith("/Script/")]
            # An argument is loaded on demand, and an object to describe is not.
            self._derived([(path, path) for path in blueprints])
            items = [Item.of("/remote/object/describe", objectPath=_default_object(path)) for path in now]
            items += [ops.asset_search(10, PackageNames=[path.partition(".")[0]]) for path in blueprints]
            with self._turn():
                replies = self._wire.batch(items)
            parents = []
            for path, reply in zip(now, replies, strict=False):
                if reply.ok:
                    self._seen[path] = _parse(ops.fields_of(reply))
                    self._new.append(path)
                elif reply.busy:
                    raise Unavailable("The editor began to save while it was describing its classes. Try again.")
            for reply in replies[len(now) :]:
                for asset in ops.fields_of(reply).get("Assets", ()) if reply.ok else ():
                    # As in /Script/CoreUObject.Class'/Script/Engine.Actor'.
                    parents.append(asset.get("Metadata", {}).get("ParentClass", "").rstrip("'").rpartition("'")[2])
            waiting = self._unasked(waiting + parents)

    def _run(self, questions: Sequence[Op]) -> list[Any]:
        results = []
        for start in range(0, len(questions), ops.OPS_PER_BATCH):
            with self._turn():
                results += ops.run(self._wire, questions[start : start + ops.OPS_PER_BATCH])
        return results

    def _derived(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """Those pairs whose first class derives from the second."""
        answers = self._run([call(_MATH, "ClassIsChildOf", TestClass=path, ParentClass=base) for path, base in pairs])
        return [
            pair
            for pair, answer in zip(pairs, answers, strict=True)
            if returned(required(answer, "say how its classes are related"))
        ]

    def _depth(self, path: str) -> int:
        return len(self._ancestors[path])

    def _declared(self, path: str) -> ClassInfo:
        seen, ancestors = self._seen[path], self._ancestors[path]
        base = max(sorted(ancestors), key=self._depth, default=None)
        inherited = self._seen[base] if base else _Seen({}, {}, [])
        return ClassInfo(
            path,
            base,
            tuple(
                replace(function, static=True) if _LIBRARY in ancestors else function
                for name, function in seen.functions.items()
                if name not in inherited.functions
            ),
            tuple(field for name, field in seen.properties.items() if name not in inherited.properties),
        )

    def _with_booleans(self, infos: list[ClassInfo]) -> list[ClassInfo]:
        """A bool that is a bit field is described as the integer that holds it. Only its value gives it away."""
        doubtful = [
            (info.path, field.name) for info in infos for field in info.properties if field.type in _BIT_FIELD_TYPES
        ]
        values = self._run([read(_default_object(path), name) for path, name in doubtful])
        booleans = {place for place, value in zip(doubtful, values, strict=True) if isinstance(value, bool)}
        return [
            replace(
                info,
                properties=tuple(
                    replace(field, type="bool") if (info.path, field.name) in booleans else field
                    for field in info.properties
                ),
            )
            for info in infos
        ]


def _default_object(class_path: str) -> str:
    package, _, name = class_path.rpartition(".")
    return f"{package}.Default__{name}"


def _parse(description: dict[str, Any]) -> _Seen:
    seen = _Seen({}, {}, [])

    def field(entry: dict[str, Any]) -> FieldInfo:
        name, cpp, metadata = entry["Name"], entry.get("Type", ""), entry.get("Metadata") or {}
        if entry.get("TypePath", "").startswith("/"):
            seen.mentioned.append(entry["TypePath"])
            cpp = cpp if cpp.endswith(("*", ">")) else f"{cpp}*"
        members = enum_members(cpp, metadata.get("EnumValues", ""))
        if cpp in _BIT_FIELD_TYPES and re.match("b[A-Z]", name):
            cpp = "bool"
        if container := entry.get("ContainerType", "").partition("<")[0]:
            key = f"{entry['KeyType']}, " if entry.get("KeyType") else ""
            cpp = f"{'TArray' if container == 'CArray' else container}<{key}{cpp}>"
        return FieldInfo(
            name, cpp, members=members, description=entry.get("Description") or metadata.get("ToolTip", "")
        )

    for entry in description.get("Properties", ()):
        seen.properties[entry["Name"]] = field(entry)
    for entry in description.get("Functions", ()):
        params = tuple(map(field, entry.get("Arguments", ())))
        seen.functions[entry["Name"]] = FunctionInfo(
            entry["Name"], params, partial=True, description=entry.get("Description", "")
        )
    return seen
