"""What the engine says of its classes and assets, as plain data."""

import contextlib
from typing import Any

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.spear.hosted.classes import Class, Field
from scenewright.engines.unreal.spear.hosted.objects import NATIVE, Objects
from scenewright.engines.unreal.spear.hosted.ops import Ops
from scenewright.engines.unreal.spear.hosted.values import parse
from scenewright.engines.unreal.spear.hosted.wire import Refusal

_REGISTRY_HELPERS = "/Script/AssetRegistry.Default__AssetRegistryHelpers"
_NODES = "/Script/Engine.Default__KismetNodeHelperLibrary"
_SCRAPS = ("SKEL_", "REINST_", "TRASHCLASS_", "HOTRELOADED_", "PLACEHOLDER-")
_NAMES_PER_FRAME = 1000


class Survey:
    def __init__(self, objects: Objects, ops: Ops) -> None:
        self._objects, self._ops = objects, ops
        self._named: dict[str, str] = {}
        self._enums: dict[str, tuple[str, ...]] = {}

    def class_paths(self) -> list[str] | None:
        """None until enough frames have been spent on it."""
        wire = self._objects.wire
        handles = [wire.text(each) for each in wire.service.find_static_classes(as_handle=True)]
        unnamed = [each for each in handles if each not in self._named]
        self._named |= {each: self._objects.path(each) for each in unnamed[:_NAMES_PER_FRAME]}
        if len(unnamed) > _NAMES_PER_FRAME:
            return None
        paths = (self._named[each] for each in handles)
        return sorted(path for path in paths if not path.rpartition(".")[2].startswith(_SCRAPS))

    def describe(self, paths: list[str], known: set[str]) -> list[tuple[str, str | None, list[str], list[str]]]:
        """Each class's path, base, functions and properties. Bases come first."""
        found: dict[str, Class] = {}
        for cls in filter(None, map(self._objects.class_at, paths)):
            found |= {each.path: each for each in reversed(cls.lineage) if each.path not in known}
        return [
            (
                path,
                cls.base.path if cls.base else None,
                [function.name for function in cls.functions.values()],
                [name for name, _ in cls.properties.handles.values()],
            )
            for path, cls in found.items()
        ]

    def signature(self, class_path: str, name: str) -> dict[str, Any] | None:
        cls = self._objects.class_at(class_path)
        if not cls or not (function := cls.function(name)):
            return None
        result = function.params.get("returnvalue")
        return {
            "params": [
                {"name": each.name, "type": each.type, "out": not each.is_input, "members": self._members(cls, each)}
                for each in function.params.values()
                if each != result
            ],
            "returns": result.type if result else None,
            "static": "FUNC_Static" in function.flags,
            "pure": function.pure,
        }

    def field(self, class_path: str, name: str) -> dict[str, Any] | None:
        """SPEAR would write anything. What neither the editor nor a Blueprint may write counts as read-only."""
        cls = self._objects.class_at(class_path)
        if not cls or not (field := cls.property(name)):
            return None
        pairs = (("CPF_Edit", "CPF_EditConst"), ("CPF_BlueprintVisible", "CPF_BlueprintReadOnly"))
        return {
            "type": field.type,
            "members": self._members(cls, field),
            "writable": any(may in field.flags and bar not in field.flags for may, bar in pairs),
        }

    def _members(self, owner: Class, field: Field) -> tuple[str, ...]:
        """An enum's, if it can be found: a type names no module. A wrong member would fail an assertion."""
        kind = parse(field.type)
        if kind.kind != "enum" or not field.is_input:
            return ()
        modules = (each.path.partition(".")[0] for each in owner.lineage)
        paths = (f"{module}.{kind.name.partition('::')[0]}" for module in dict.fromkeys([*modules, "/Script/Engine"]))
        path = next((each for each in paths if each.startswith(NATIVE) and self._objects.find(each)), None)
        if path and path not in self._enums:
            self._enums[path] = self._enumerators(path)
        return self._enums[path] if path else ()

    def _enumerators(self, path: str) -> tuple[str, ...]:
        """Nothing unless the list is known to be whole, which the _MAX that Unreal puts last shows."""
        names: list[str] = []
        with contextlib.suppress(Refusal):
            for value in range(256):
                told = self._ops.one("call", _NODES, "GetEnumeratorName", {"Enum": path, "EnumeratorValue": value})
                if (name := told["ReturnValue"].rpartition("::")[2]).endswith("_MAX"):
                    return tuple(names)
                names += [name] * (told["ReturnValue"] != "None")
        return ()

    def assets(self, class_path: str) -> list[str]:
        package, _, name = class_path.partition(".")
        wanted = {"ClassPathName": {"PackageName": package, "AssetName": name}, "bSearchSubClasses": True}
        try:
            registry = self._ops.one("call", _REGISTRY_HELPERS, "GetAssetRegistry", {})["ReturnValue"]
            found = self._ops.one("call", registry, "GetAssetsByClass", wanted)["OutAssetData"]
        except Refusal as refusal:
            raise Unavailable(f"The engine did not list the project's assets. {refusal.args[1]}") from None
        paths = (f"{each['PackageName']}.{each['AssetName']}" for each in found)
        return sorted(path for path in paths if path.startswith("/Game/"))
