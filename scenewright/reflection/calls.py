"""Reflected calls as plain data.

A call is `{target, function, args}`, `{target, property}` to read, or `{target, property, value}` to write.
Anywhere in a target, argument or value, `{"result": 0}` stands for the result of the transaction's first call, and
`{"result": 0, "path": ["OutActors", 2]}` for a part of it.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from scenewright.core.errors import InvalidInput, quoted
from scenewright.reflection.catalog import Function, Property

Call: TypeAlias = Mapping[str, Any]
_SHAPES = (
    {"target", "function", "args"},
    {"target", "function"},
    {"target", "property", "value"},
    {"target", "property"},
)
_PLAIN = frozenset((float, int, str, bool))
_MAX_DEPTH = 16
_CONTAINERS = (dict, list, tuple)


class CheckedCall(NamedTuple):
    """What an engine is sent: a known member, with every argument present and of the right type."""

    target: str
    member: Function | Property
    args: dict[str, Any]  # for a property, empty to read and {"value": ...} to write

    @property
    def only_reads(self) -> bool:
        return self.member.pure if isinstance(self.member, Function) else not self.args

    def plain(self) -> dict[str, Any]:
        if isinstance(self.member, Function):
            return {"target": self.target, "function": self.member.name, "args": self.args}
        return {"target": self.target, "property": self.member.name, **self.args}


def invoke(target: Any, function: str, **args: Any) -> Call:
    return {"target": target, "function": function, "args": args}


def result_of(index: int, *path: str | int) -> dict[str, Any]:
    return {"result": index, "path": list(path)}


def check_shape(call: Any) -> None:
    if not (
        isinstance(call, dict)
        and call.keys() in _SHAPES
        and isinstance(call.get("function", call.get("property")), str)
    ):
        raise InvalidInput(
            f"{quoted(call)} is not a call. Give {{target, function, args}}, {{target, property}} to read, "
            "or {target, property, value} to write."
        )


def uses_results(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict):
        if "result" in value:
            return True
        value = value.values()
    elif not isinstance(value, _CONTAINERS):
        return False
    if _PLAIN.issuperset(map(type, value)):
        return False
    if depth > _MAX_DEPTH:
        raise InvalidInput(f"A call is nested more than {_MAX_DEPTH} levels deep, which no type is.")
    for item in value:  # noqa: SIM110 - a generator here costs a tenth of a whole call
        if isinstance(item, _CONTAINERS) and uses_results(item, depth + 1):
            return True
    return False


def with_results(value: Any, results: Sequence[Any]) -> Any:
    """`value` with each reference to an earlier result replaced by that result."""
    if not uses_results(value):
        return value
    if not isinstance(value, dict):
        return [with_results(item, results) for item in value]
    if "result" not in value:
        return {key: with_results(item, results) for key, item in value.items()}
    index, path = value["result"], value.get("path", [])
    if type(index) is not int or not 0 <= index < len(results) or not isinstance(path, list):
        raise InvalidInput(f'{quoted(value)} names no earlier call. Calls count from 0, as in {{"result": 0}}.')
    found = results[index]
    for key in path:
        try:
            found = found[key]
        except (KeyError, IndexError, TypeError):
            raise InvalidInput(f"The result of call {index} has no {quoted(key)} in {quoted(found)}.") from None
    return found
