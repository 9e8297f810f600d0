"""Paths and handles, each in terms of the other.

Using a destroyed object's handle fails an assertion, and objects die unannounced: a person deletes them, a construction
script remakes them, the collector takes them. So only native things are remembered for long. The rest is forgotten
whenever the engine may have done any of that, which also means that nothing has to be pinned in the engine's memory.
"""

import re
from typing import Any

from scenewright.engines.unreal.spear.hosted.classes import Class, Members
from scenewright.engines.unreal.spear.hosted.wire import NULL, Spoiled, Wire, is_null

NATIVE = "/Script/"
# Unreal aborts on a doubled slash or an overlong name, and SPEAR asserts on anything that JSON would escape.
_PATH = re.compile(r"(?!.*//)/[^\"'\\\x00-\x1f]{1,1000}")
_PROXY = "__SP_PROXY_COMPONENT__"
_SPEAR_CLASS = re.compile(r"/Script/Sp(Core|Services|UnrealTypes)\w*\.")
_MOST_REMEMBERED = 200_000


class Objects:
    def __init__(self, wire: Wire, in_editor: bool) -> None:
        """`in_editor` tells of the process, whichever of its worlds is in use."""
        self.wire, self._service, self._in_editor = wire, wire.service, in_editor
        library = "UKismetSystemLibrary"
        self._library = wire.text(self._service.get_default_object(uclass=library, as_handle=True))
        self._namer, self._finder = (
            self._service.find_function_by_name(uclass=library, function_name=name)
            for name in ("GetPathName", "Conv_SoftObjectReferenceToObject")
        )
        # Each pair holds what lasts, then what does not.
        self._handles: tuple[dict[str, str], dict[str, str]] = {}, {}
        self._paths: tuple[dict[str, str], dict[str, str]] = {}, {}
        self._classes: tuple[dict[str, Class], dict[str, Class]] = {}, {}
        self._class_handles: dict[str, str] = {}  # A handle's serial number is never used again.
        self._structs: dict[str, Members | None] = {}

    def forget(self) -> None:
        for _, passing in (self._handles, self._paths, self._classes):
            passing.clear()
        if len(self._class_handles) > _MOST_REMEMBERED:
            self._class_handles.clear()

    def world_path(self) -> str:
        """Always asks, and so shows whether the block is still sound."""
        return self.wire.returned(self._library, self._namer, {"Object": self.wire.text(self._service.get_world())})

    def find(self, path: str, load: bool = True) -> str | None:
        """An asset is loaded if need be. An object inside one is not, since that could load a closed level."""
        if handle := self._handles[0].get(path) or self._handles[1].get(path):
            return handle
        if not _PATH.fullmatch(path):
            return None
        if ".Default__" in path and ":" not in path:
            handle = self._default(path.replace(".Default__", ".", 1))
        else:
            handle = self.wire.returned(self._library, self._finder, {"SoftObject": path})
            if is_null(handle) and load and ":" not in path and not path.startswith(NATIVE):
                flags = ["LOAD_NoWarn", "LOAD_Quiet"]
                found = self._service.load_object(uclass="UObject", name=path, load_flags=flags, as_handle=True)
                handle = self.wire.text(found)
        if is_null(handle):
            return None
        self._handles[not path.startswith(NATIVE) or path.endswith("Subsystem")][path] = handle
        return handle

    def path(self, handle: str) -> str:
        if is_null(handle):
            return ""
        if not (path := self._paths[0].get(handle) or self._paths[1].get(handle)):
            path = self.wire.returned(self._library, self._namer, {"Object": handle})
            self._paths[not path.startswith(NATIVE)][handle] = path
        return path

    def is_helper(self, handle: str) -> bool:
        """Whether SPEAR added it to the level for its own ends."""
        path = self.path(handle)
        if _PROXY in path:
            return True
        if ":" not in path or not path.rpartition(".")[2].startswith(("Sp", "__SP_")):
            return False
        cls = self.class_of(handle)
        return bool(_SPEAR_CLASS.match(cls.path)) and cls.is_a("Actor")

    def class_of(self, handle: str) -> Class:
        if handle not in self._class_handles:
            self._class_handles[handle] = self.wire.text(self._service.get_class(uobject=handle, as_handle=True))
        return self.as_class(self._class_handles[handle])

    def as_class(self, handle: str) -> Class:
        if not (cls := self._classes[0].get(handle) or self._classes[1].get(handle)):
            if is_null(handle):
                raise Spoiled
            path, base = self.path(handle), self._service.get_super_class(uclass=handle, as_handle=True)
            parent = self.as_class(self.wire.text(base)) if base.ptr else None
            cls = Class(self.wire, self.wire.handle(handle), path, parent, not self._in_editor)
            self._classes[not path.startswith(NATIVE)][handle] = cls  # Compiling a Blueprint replaces its members.
        return cls

    def class_at(self, path: str) -> Class | None:
        handle = self.find(path)
        if handle is None:
            return None
        known = handle in self._classes[0] or handle in self._classes[1]
        return self.as_class(handle) if known or self._is_class(handle) else None

    def struct(self, name: str) -> Members | None:
        if name not in self._structs:
            desc = self._service.get_static_struct_descs_by_name().get(name)
            self._structs[name] = desc and Members(self.wire, desc.static_struct, not self._in_editor, inherited=True)
        return self._structs[name]

    def _is_class(self, handle: str) -> bool:
        return self.class_of(handle).is_a("Class")

    def _default(self, class_path: str) -> str:
        """A subsystem's default object has none of its state, so the live one stands in for it."""
        if (cls := self.class_at(class_path)) is None:
            return NULL
        service = self._service
        found: Any
        if cls.is_a("EditorSubsystem"):
            if not self._in_editor:
                return NULL
            found = service.get_editor_subsystem(uclass=cls.handle, as_handle=True)
        elif cls.is_a("EngineSubsystem"):
            found = service.get_engine_subsystem(uclass=cls.handle, as_handle=True)
        elif cls.is_a("WorldSubsystem"):
            found = service.get_subsystem("UWorld", cls.handle, as_handle=True)
        else:
            found = service.get_default_object(uclass=cls.handle, as_handle=True)
        return self.wire.text(found)
