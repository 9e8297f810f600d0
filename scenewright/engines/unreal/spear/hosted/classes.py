"""A class's own members, asked of the engine when they are first needed."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from scenewright.engines.unreal.spear.hosted.wire import Spoiled, Wire

_OWN = ["IncludeDeprecated"]
# Outside the editor a name keeps the spelling that was registered first, by whatever code. Most come right with a
# capital; these are the ones with capitals inside that reading a level depends on.
_NAMES = """ReturnValue Scale3D BoxExtent SphereRadius OutActors OutHit OutAssetData PackageName PackagePath AssetName
HitLocation HitNormal BoneName ImpactPoint ImpactNormal TraceStart TraceEnd IsValid StaticMesh MaterialInterface
MaterialSlotName AggGeom BoxElems SphereElems SphylElems ConvexElems VertexData IndexData ElemBox bBlockingHit bHidden
bVisible FOVAngle WorldContextObject"""
_SPELLINGS = {name.lower(): name for name in _NAMES.split()}


class Field(NamedTuple):
    name: str
    type: str
    flags: frozenset[str]

    @property
    def is_input(self) -> bool:
        """Unreal flags whatever is passed by reference as an out parameter."""
        by_reference = bool(self.flags & {"CPF_ConstParm", "CPF_ReferenceParm"})
        return "CPF_ReturnParm" not in self.flags and (by_reference or "CPF_OutParm" not in self.flags)

    @property
    def is_output(self) -> bool:
        return "CPF_ReturnParm" in self.flags or ("CPF_OutParm" in self.flags and "CPF_ConstParm" not in self.flags)


class Members:
    """The properties of a class or a struct, or the parameters of a function. Names match in any case."""

    def __init__(self, wire: Wire, owner: Any, respelt: bool, inherited: bool = False) -> None:
        self._wire, self._owner, self._respelt = wire, owner, respelt
        self._scope = ["Default"] if inherited else _OWN
        self._fields: dict[str, Field] = {}

    @cached_property
    def handles(self) -> dict[str, tuple[str, Any]]:
        found = self._wire.service.find_properties_as_dict(ustruct=self._owner, field_iteration_flags=self._scope)
        return {name.lower(): (_spelt(name) if self._respelt else name, handle) for name, handle in found.items()}

    def get(self, name: str) -> Field | None:
        if (key := name.lower()) not in self._fields and key in self.handles:
            service, (spelling, handle) = self._wire.service, self.handles[key]
            if not (kind := service.get_type_for_property_as_string(prop=handle)):
                raise Spoiled
            self._fields[key] = Field(spelling, kind.strip(), frozenset(service.get_property_flags(prop=handle)))
        return self._fields.get(key)

    def in_order(self) -> list[Field]:
        names = {handle.ptr: key for key, (_, handle) in self.handles.items()}
        listed = self._wire.service.find_properties(ustruct=self._owner, field_iteration_flags=self._scope)
        return [field for handle in listed if (field := self.get(names.get(handle.ptr, "")))]


class Function:
    def __init__(self, wire: Wire, name: str, handle: Any, respelt: bool) -> None:
        self.name, self.handle, self._wire, self._respelt = name, handle, wire, respelt

    @cached_property
    def params(self) -> dict[str, Field]:
        """A Blueprint's function lists its local variables too."""
        fields = Members(self._wire, self.handle, self._respelt).in_order()
        return {field.name.lower(): field for field in fields if "CPF_Parm" in field.flags}

    @cached_property
    def flags(self) -> frozenset[str]:
        return frozenset(self._wire.service.get_function_flags(ufunction=self.handle))

    @property
    def pure(self) -> bool:
        return bool(self.flags & {"FUNC_BlueprintPure", "FUNC_Const"})


class Class:
    def __init__(self, wire: Wire, handle: Any, path: str, base: "Class | None", respelt: bool) -> None:
        self._wire, self._respelt = wire, respelt
        self.handle, self.path, self.base = handle, path, base
        self.name = path.rpartition(".")[2]
        self.lineage: list[Class] = [self, *(base.lineage if base else ())]
        self.properties = Members(wire, handle, respelt)

    @cached_property
    def functions(self) -> dict[str, Function]:
        scope = [*_OWN, "IncludeInterfaces"]
        found = self._wire.service.find_functions_as_dict(uclass=self.handle, field_iteration_flags=scope)
        # What the class declares comes last, and so replaces its interface's function of that name.
        keys = sorted(found, key=lambda key: key[1:].lower().startswith(f"{self.name.lower()}::"))
        names = {key.rpartition("::")[2]: found[key] for key in keys}
        return {name.lower(): Function(self._wire, name, each, self._respelt) for name, each in names.items()}

    def is_a(self, name: str) -> bool:
        """`name` has no prefix."""
        return any(each.name.lower() == name.lower() for each in self.lineage)

    def function(self, name: str) -> Function | None:
        return next(filter(None, (each.functions.get(name.lower()) for each in self.lineage)), None)

    def property(self, name: str) -> Field | None:
        return next(filter(None, (each.properties.get(name) for each in self.lineage)), None)


def _spelt(name: str) -> str:
    return _SPELLINGS.get(name.lower()) or (name if re.match("b[A-Z]", name) else name[:1].upper() + name[1:])
