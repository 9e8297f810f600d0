"""Every tool, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from scenewright.core.errors import NotFound, did_you_mean, quoted
from tools.describing import describe, find_assets
from tools.history import redo, undo
from tools.lighting import light
from tools.motion import drop, simulate
from tools.objects import add, paint, remove, rename
from tools.poses import move, resize, turn
from tools.reflected import call_api, describe_api, search_api
from tools.registry import Tool
from tools.viewing import look

_ALL = (describe, find_assets, add, move, turn, resize, paint, remove, rename, light, look, drop, simulate, undo, redo)
TOOLS: Mapping[str, Tool] = MappingProxyType({each.name: each for each in (*_ALL, search_api, describe_api, call_api)})


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        hint = did_you_mean(name, TOOLS, f"Choose from {', '.join(TOOLS)}.")
        raise NotFound(f"There is no tool {quoted(name)}.{hint}")
    return TOOLS[name]
