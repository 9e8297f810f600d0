"""What the engine says of its classes and assets, as plain data."""

from typing import Any

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.spear.hosted.classes import Class
from scenewright.engines.unreal.spear.hosted.objects import Objects
from scenewright.engines.unreal.spear.hosted.ops import Ops
from scenewright.engines.unreal.spear.hosted.wire import Refusal

_REGISTRY_HELPERS = "/Script/AssetRegistry.Default__AssetRegistryHelpers"
_SCRAPS = ("SKEL_", "REINST_", "TRASHCLASS_", "HOTRELOADED_", "PLACEHOLDER-")
_NAMES_PER_FRAME = 1000


class Survey:
    def __init__(self, objects: Objects, ops: Ops) -> None:
        self._objects, self._ops = objects, ops
        self._named: dict[str, str] = {}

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
                (each.name, each.type, not each.is_input) for each in function.params.values() if each != result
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
            "writable": any(may in field.flags and bar not in field.flags for may, bar in pairs),
        }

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
