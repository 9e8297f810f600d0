"""Calls and reads with every value as the engine's own text.

SPEAR's usual wrappers parse any text that looks like JSON, which turns the label `1.50` into a number for good.
Handles are text here too, as they are in arguments and results.
"""

from typing import Any

NULL = "0x0"
WORLD_CONTEXT = "WorldContextObject"


class Spoiled(Exception):
    """An assertion has failed in the engine, which gives blank answers for the rest of the block."""


class Refusal(Exception):
    """An op that would fail an assertion, and so is not sent. Its `args` are those of a `Failure`."""


class Wire:
    def __init__(self, spear: Any, service: Any) -> None:
        self.service = service
        self._spear, self._no_class = spear, spear.to_handle(obj=0)

    def text(self, handle: Any) -> str:
        return str(self._spear.to_long_string_from_handle(handle=handle)) if handle.ptr else NULL

    def handle(self, text: str) -> Any:
        return self._spear.to_handle(obj=text)

    def call(self, target: str, function: Any, args: dict[str, str]) -> dict[str, str]:
        """Every parameter after the call, by its name in lower case."""
        values = self._call(self.service, target, function, args)
        return {name.lower(): each.value for name, each in values.items()}

    def returned(self, target: str, function: Any, args: dict[str, str]) -> str:
        if (value := self.call(target, function, args).get("returnvalue")) is None:
            raise Spoiled
        return value

    def send(self, target: str, function: Any, args: dict[str, str]) -> None:
        self._call(self.service.send_async, target, function, args)

    def read(self, target: str, name: str) -> str:
        caller = self.service.entry_point_caller
        found = caller.call_on_game_thread("get_property_value_for_object_as_string", None, self.handle(target), name)
        if not found.type_id:
            raise Spoiled
        return str(found.value)

    def _call(self, service: Any, target: str, function: Any, args: dict[str, str]) -> Any:
        world, uobject = self.service.get_world(), self.handle(target)
        return service.entry_point_caller.call_on_game_thread(
            "call_function", None, world, uobject, self._no_class, function, args, WORLD_CONTEXT
        )


def is_null(handle: str) -> bool:
    return not int(handle.partition(":")[0], 16)
