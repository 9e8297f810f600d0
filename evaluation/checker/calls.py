"""Whether the right calls were made, for requests whose outcome is a file, a job or a whole landscape."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from evaluation.cases import Call
from scenewright.core.errors import InvalidInput
from scenewright.core.units import parse_length
from scenewright.core.words import stems


def wrong_calls(wanted: Sequence[Call], made: Sequence[Call]) -> Iterator[str]:
    tools = [[name for call in calls for name in call] for calls in (wanted, made)]
    if tools[0] != tools[1]:
        yield f"the calls were {tools[1]}, not {tools[0]}"
        return
    for tool, asked, got in zip(tools[0], wanted, made, strict=True):
        for name, value in asked[tool].items():
            if not _holds(got[tool].get(name), value):
                yield f"{tool} got {name}={got[tool].get(name)!r}, not {value!r}"


def _holds(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(_holds(got.get(name), value) for name, value in wanted.items())
    if isinstance(wanted, list) or isinstance(got, list):
        return all(any(_holds(one, each) for one in _listed(got)) for each in _listed(wanted))
    if got is None or wanted is None or isinstance(got, bool) or isinstance(wanted, bool):
        return got is wanted
    return any(_is_same(str(got), each) for each in str(wanted).split("|"))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_same(got: str, wanted: str) -> bool:
    try:
        return math.isclose(parse_length(got), parse_length(wanted), rel_tol=0.01)
    except InvalidInput:
        return set(stems(wanted)) <= set(stems(got))
