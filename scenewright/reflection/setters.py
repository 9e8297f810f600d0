"""Pairs a setter with what holds its value, so that a call of it can be read back and undone."""

import re
from typing import NamedTuple

from scenewright.reflection.catalog import Catalog, Function, Param, Property
from scenewright.reflection.described import WORLD_CONTEXT
from scenewright.reflection.types import Json, Reference, Unsendable, ValueType

_SETTER = re.compile(r"(?:K2_|BP_)?Set([A-Z]\w*)")
# Where the property is not named after its setter. None marks a setter that does more than store its input.
_HELD_IN = {
    ("Actor", "SetActorHiddenInGame"): "bHidden",
    ("ExponentialHeightFogComponent", "SetFogInscatteringColor"): "FogInscatteringLuminance",
    ("ExponentialHeightFogComponent", "SetDirectionalInscatteringColor"): "DirectionalInscatteringLuminance",
    ("ExponentialHeightFogComponent", "SetVolumetricFog"): "bEnableVolumetricFog",
    ("Actor", "SetLifeSpan"): None,
}


class Setting(NamedTuple):
    parameter: str
    reader: Function | Property


def setting_of(catalog: Catalog, class_name: str, function: Function) -> Setting | None:
    """None unless a property, or a getter without inputs, has both the setter's name and its input's type."""
    named, params = _SETTER.fullmatch(function.name), _own_params(function)
    if not named or len(params) != 1 or params[0].out or isinstance(params[0].type, Json | Unsendable):
        return None
    what, (param,) = named[1], params
    held_in = _HELD_IN.get((function.owner, function.name), "")
    if held_in is None:
        return None
    # A member of a derived class may share the name by chance; the setter cannot have meant it.
    owner = function.owner if catalog.is_a(class_name, function.owner) else class_name
    properties, functions = catalog.properties_of(owner), catalog.functions_of(owner)
    for name in () if function.static else (held_in,) if held_in else (what, f"b{what}"):
        if name in properties:
            prop = catalog.complete(properties[name])
            if _alike(prop.type, param.type) and "deprecated" not in prop.description.lower():
                return Setting(param.name, prop)
    for name in (f"{prefix}{verb}{what}" for prefix in ("", "K2_", "BP_") for verb in ("Get", "Is")):
        if name in functions:
            getter = catalog.complete(functions[name])
            sure = getter.pure and not (getter.partial or _own_params(getter)) and getter.static == function.static
            if sure and getter.returns and _alike(getter.returns, param.type):
                return Setting(param.name, getter)
    return None


def _own_params(function: Function) -> list[Param]:
    return [param for param in function.params if param.name != WORLD_CONTEXT]


def _alike(held: ValueType, given: ValueType) -> bool:
    if isinstance(held, Reference) and isinstance(given, Reference):
        return (held.name, held.soft) == (given.name, given.soft)
    return held.name == given.name
