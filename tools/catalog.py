"""Every tool, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from scenewright.core.errors import NotFound, did_you_mean, quoted
from tools.capturing import capture
from tools.characters.breeding import make_creature, remove_leg
from tools.characters.crowds import crowd
from tools.characters.going import go
from tools.characters.steering import steer
from tools.characters.training import train
from tools.checking import check, would_fit
from tools.composing import compose
from tools.copying import duplicate, replace_with, swap
from tools.correcting.tool import correct_asset
from tools.datasets.tool import make_dataset
from tools.describing import describe, find_assets
from tools.downloading import download
from tools.exploring.asking import apply_variant, explore
from tools.forces import push, throw, topple
from tools.generating import bake, find_generators, generate, regenerate
from tools.history import checkpoint, redo, restore, undo
from tools.housekeeping import level
from tools.joints import open_or_close, set_joints
from tools.layouts.applying import apply_layout
from tools.lighting import light
from tools.motion import drop, pour, settle, simulate
from tools.objects import add, paint, remove
from tools.organising import group, hide, lock, rename, ungroup
from tools.parity import parity
from tools.poses import move, resize, turn
from tools.properties import set_physics
from tools.reflected import call_api, describe_api, search_api
from tools.registry import Tool
from tools.repeating import repeat
from tools.robots import pick_and_place
from tools.spacing import align, distribute
from tools.viewing import look, see
from tools.whatif.applying import apply_outcome
from tools.whatif.asking import what_if

_FAMILIES = (
    (describe, find_assets, would_fit, check, see),
    (add, move, turn, resize, paint, remove, duplicate, replace_with, swap, align, distribute),
    (open_or_close, set_joints),
    (compose, generate, regenerate, bake, find_generators),
    (explore, apply_variant),
    (apply_layout, correct_asset, download),
    (rename, group, ungroup, hide, lock),
    (light, look, drop, simulate),
    (settle, pour, throw, push, topple, set_physics, parity),
    (pick_and_place,),
    (go, crowd, steer, make_creature, train, remove_leg),
    (what_if, apply_outcome),
    (capture, make_dataset),
    (undo, redo, repeat, checkpoint, restore, level),
    (search_api, describe_api, call_api),
)
TOOLS: Mapping[str, Tool] = MappingProxyType({each.name: each for family in _FAMILIES for each in family})


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        hint = did_you_mean(name, TOOLS, f"Choose from {', '.join(TOOLS)}.")
        raise NotFound(f"There is no tool {quoted(name)}.{hint}")
    return TOOLS[name]
