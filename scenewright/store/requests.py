"""What is kept of a request, so that it can be made again without a model."""

from typing import Any

from msgspec import Struct

from scenewright.core.arrays import Vec3
from scenewright.scene.records import View


class ToolCall(Struct, frozen=True, omit_defaults=True):
    tool: str
    arguments: dict[str, Any] = {}
    ids: tuple[str, ...] = ()  # those given to the actors that it made


class Request(Struct, frozen=True, omit_defaults=True):
    """The calls that worked, with what "it", "left", "this" and "there" then meant."""

    title: str
    calls: tuple[ToolCall, ...]
    subjects: tuple[str, ...] = ()
    view: View | None = None
    selection: tuple[str, ...] = ()
    point: Vec3 | None = None
