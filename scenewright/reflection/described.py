"""A catalogue made from what an engine, or a file, says of its classes."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence

from scenewright.reflection import flags
from scenewright.reflection.catalog import Catalog, Class, Function, Param, Property
from scenewright.reflection.descriptions import ClassInfo, FieldInfo, FunctionInfo
from scenewright.reflection.spelling import parse_type, widened
from scenewright.reflection.types import Boolean, ValueType

WORLD_CONTEXT = "WorldContextObject"
ROOT = Class("Object", None, path="/Script/CoreUObject.Object")


def short_name(class_path: str) -> str:
    return class_path.rpartition(".")[2]


class DescribedCatalog(Catalog):
    """It can grow while other threads read it. `familiar` lends what it knows of the classes that both have."""

    def __init__(self, familiar: Catalog | None = None, enums: Mapping[str, Sequence[str]] | None = None) -> None:
        super().__init__([ROOT])
        self._familiar = familiar or Catalog(())
        self._enums = enums or {}
        self._changing = threading.RLock()
        self._names = {ROOT.path: ROOT.name}  # by path, also of bases that have not been described yet
        self._taken = {ROOT.name}
        self._types: dict[tuple[str, tuple[str, ...]], ValueType] = {}

    def add(self, infos: Iterable[ClassInfo]) -> None:
        """A class that is known already is replaced."""
        with self._changing:
            self.classes = self.classes | {cls.name: cls for cls in map(self._class, infos)}

    def lineage(self, class_name: str) -> list[Class]:
        classes = self.classes
        found = {class_name: classes[class_name]}
        base = classes[class_name].base
        while base and base not in found:
            cls = classes.get(base, ROOT)
            found[cls.name], base = cls, cls.base
        return list(found.values())

    def _name_of(self, path: str) -> str:
        """Of two Blueprints with one name, the second goes by its path."""
        if path not in self._names:
            self._names[path] = path if short_name(path) in self._taken else short_name(path)
            self._taken.add(self._names[path])
        return self._names[path]

    def _class(self, info: ClassInfo) -> Class:
        name = self._name_of(info.path)
        base = None if name == ROOT.name else self._name_of(info.base or ROOT.path)
        known = self._familiar.classes.get(name)
        return Class(
            name,
            base,
            tuple(self._function(name, base, each) for each in info.functions),
            tuple(self._property(name, each) for each in info.properties),
            known.description if known and known.unreal else "",
            path=info.path,
        )

    def _is_familiar(self, owner: str) -> bool:
        return owner in self._familiar.classes and self._familiar.classes[owner].unreal

    def _function(self, owner: str, base: str | None, info: FunctionInfo) -> Function:
        known = self._familiar.functions_of(owner).get(info.name) if self._is_familiar(owner) else None
        params = {each.name: Param(each.name, self._type(each), each.out) for each in info.params or ()}
        returns = self._type(FieldInfo("", info.returns)) if info.returns and info.returns != "void" else None
        partial = info.partial or info.params is None
        static, pure = info.static, info.pure
        if known:
            static, pure = known.static if static is None else static, known.pure or bool(pure)
            if partial:
                params = {each.name: Param(each.name, widened(each.type), each.out) for each in known.params} | params
                returns, partial = returns or (known.returns and widened(known.returns)), False
        return Function(
            owner,
            info.name,
            tuple(params.values()),
            returns,
            known.description if known and known.description else info.description,
            {WORLD_CONTEXT: None} if WORLD_CONTEXT in params else {},
            static=flags.is_editor_subsystem(owner, base)
            or (flags.is_library(owner, base) if static is None else static),
            pure=flags.only_reads(owner, info.name) if pure is None else pure,
            partial=partial,
        )

    def _property(self, owner: str, info: FieldInfo) -> Property:
        known = self._familiar.properties_of(owner).get(info.name) if self._is_familiar(owner) else None
        kind = known.type if known and isinstance(known.type, Boolean) else self._type(info)
        return Property(owner, info.name, kind, info.writable, (known and known.description) or info.description)

    def _type(self, info: FieldInfo) -> ValueType:
        if info.type in ("uint8", "uint32") and not info.members and re.match("b[A-Z]", info.name):
            return Boolean()  # A flag of one bit is spelt as the integer that holds it.
        if (key := (info.type, info.members)) not in self._types:
            self._types[key] = parse_type(info.type, info.members, self._enums)
        return self._types[key]
