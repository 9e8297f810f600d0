"""The editor reports an enum's value by its display name. This gives back the identifier, for those that we know.

Any other keeps its display name, in descriptions and values alike, and the editor takes that for a write too.
"""

import re
from typing import Any

_IDENTIFIERS = {
    "ECollisionEnabled": {
        "No Collision": "NoCollision",
        "Query Only (No Physics Collision)": "QueryOnly",
        "Physics Only (No Query Collision)": "PhysicsOnly",
        "Collision Enabled (Query and Physics)": "QueryAndPhysics",
        "Probe Only (Contact Data, No Query or Physics Collision)": "ProbeOnly",
        "Query and Probe (Query Collision and Contact Data, No Physics Collision)": "QueryAndProbe",
    },
    "ESceneCaptureSource": {
        "SceneColor (HDR) in RGB, Inv Opacity in A": "SCS_SceneColorHDR",
        "SceneColor (HDR) in RGB, 0 in A": "SCS_SceneColorHDRNoAlpha",
        "Final Color (LDR) in RGB": "SCS_FinalColorLDR",
        "SceneColor (HDR) in RGB, SceneDepth in A": "SCS_SceneColorSceneDepth",
        "SceneDepth in R": "SCS_SceneDepth",
        "DeviceDepth in RGB": "SCS_DeviceDepth",
        "Normal in RGB (Deferred Renderer only)": "SCS_Normal",
        "BaseColor in RGB (Deferred Renderer only)": "SCS_BaseColor",
        "Final Color (HDR) in Linear Working Color Space": "SCS_FinalColorHDR",
        "Final Color (with tone curve) in Linear sRGB gamut": "SCS_FinalToneCurveHDR",
    },
    "EAttachmentRule": {"Keep Relative": "KeepRelative", "Keep World": "KeepWorld", "Snap to Target": "SnapToTarget"},
    "EDetachmentRule": {"Keep Relative": "KeepRelative", "Keep World": "KeepWorld"},
}
# Properties, struct fields and functions whose value is one of those enums.
_ENUM_OF = {
    "CollisionEnabled": "ECollisionEnabled",
    "GetCollisionEnabled": "ECollisionEnabled",
    "CaptureSource": "ESceneCaptureSource",
}
_COMMA_OUTSIDE_BRACKETS = re.compile(r", (?![^()]{0,200}\))")


def with_identifiers(member: str, value: Any) -> Any:
    if isinstance(value, str) and member in _ENUM_OF:
        return _IDENTIFIERS[_ENUM_OF[member]].get(value, value)
    if isinstance(value, dict):
        return {key: with_identifiers(member if key == "ReturnValue" else key, part) for key, part in value.items()}
    return value


def enum_members(cpp_type: str, listed: str) -> tuple[str, ...]:
    """From a description's `EnumValues`, which joins display names with commas though some hold commas themselves."""
    for enum in _IDENTIFIERS.keys() & set(re.findall(r"\w+", cpp_type)):
        for shown, identifier in _IDENTIFIERS[enum].items():
            listed = listed.replace(shown, identifier)
    return tuple(_COMMA_OUTSIDE_BRACKETS.split(listed)) if listed else ()
