"""What an engine, or a file, says of its classes: plain data, from which a catalogue is made."""

from msgspec import Struct


class FieldInfo(Struct, frozen=True, omit_defaults=True):
    """A property or a parameter."""

    name: str
    type: str = ""  # as C++ spells it, such as "TArray<AActor*>"; empty until it has been fetched
    out: bool = False
    writable: bool = True
    members: tuple[str, ...] = ()  # an enum's values, where the engine tells them
    description: str = ""


class FunctionInfo(Struct, frozen=True, omit_defaults=True):
    name: str
    params: tuple[FieldInfo, ...] | None = None  # None until they have been fetched
    returns: str | None = None
    static: bool | None = None  # None where the engine does not tell
    pure: bool | None = None
    partial: bool = False  # out parameters, inputs passed by reference and the result are not told
    description: str = ""


class ClassInfo(Struct, frozen=True, omit_defaults=True):
    """A class, with the members that it declares itself."""

    path: str  # "/Script/Engine.PointLight", or "/Game/Props/BP_Lamp.BP_Lamp_C"
    base: str | None = None  # a path too
    functions: tuple[FunctionInfo, ...] = ()
    properties: tuple[FieldInfo, ...] = ()
