"""What names say of a function, where the engine tells no flags."""

import re

_LIBRARY = re.compile(r"(?:Library|Statics|Extensions|Helpers|Utils|Utilities|BlueprintAccess)$")
_EDITOR_SUBSYSTEM = re.compile(r"Editor\w*Subsystem$")
_ARITHMETIC = re.compile(r"Kismet(?:Math|String|Text|Guid)Library|BlueprintTypeConversions")
_ASKS = re.compile(
    r"(?:K2_|BP_)?(?:Get|Is|Has|Can|Does|Was|Are|Contains|(?:Actor|Component)Has|Conv_|(?:Not)?Equal(?:Equal)?_"
    r"|(?:Line|Sphere|Box|Capsule)(?:Trace|Overlap))(?![a-z])"
)
_ACTS_TOO = re.compile(
    r"(?:Or|And)(?:Create|Add|Spawn|Load|Make|Set|Reset|Clear|Remove|Consume|Increment|Update|Register)(?![a-z])"
    r"|Async|Dynamic(?:Font)?Material|EffectMaterial|Blocking$"  # The materials are made on first asking.
)


def is_library(class_name: str, base: str | None) -> bool:
    """Whether all of the class's functions are static."""
    return base == "BlueprintFunctionLibrary" or bool(_LIBRARY.search(class_name))


def is_editor_subsystem(class_name: str, base: str | None) -> bool:
    """The editor has one of each, so its functions are called on the class."""
    return base == "EditorSubsystem" or bool(_EDITOR_SUBSYSTEM.search(class_name))


def only_reads(class_name: str, function: str) -> bool:
    """Errs towards no, because a call that is taken to only read needs no consent and is never undone."""
    if _ARITHMETIC.fullmatch(class_name):
        return "Stream" not in function
    return bool(_ASKS.match(function)) and not _ACTS_TOO.search(function)
