"""Whether two calls say the same. One is the model's; the other may be spelt out by the request's own words."""

from collections.abc import Iterable
from typing import Any

from agent.local.grammar import Choice
from agent.local.lexicon import DETERMINERS
from agent.local.things import Things
from agent.local.trained.shorthand import PUT, Call, tool_of
from scenewright.assets.names import is_color, material_named
from scenewright.core.words import tokens

_THINGS = ("target", "anchor", "to", "facing", "like")
_CLOSED = ("relation", "direction", "arrangement", "what", "side", "edge", "action", "generator")


def backing(call: Call, offered: Iterable[Choice], things: Things) -> list[Choice]:
    """The words' own calls account for every thing and number, so they are exact where a model may slip."""
    fitting = [
        each
        for each in offered
        if each.cued
        and agrees(call, Call(each.tool, each.call.arguments), things)
        and not _strays(call.arguments, each, things)
    ]
    return sorted(fitting, key=lambda each: (not each.call.present, -_shared(call.arguments, each.call.arguments)))


def agrees(own: Call, other: Call, things: Things) -> bool:
    """`other` may say more, or be more exact, but does nothing else and leaves nothing out."""
    if (own.tool, other.tool) == ("undo", "restore"):  # The model does not know the checkpoints' names.
        return "name" in other.arguments
    if tool_of(own.tool) != tool_of(other.tool):
        return own.tool == PUT and other.tool == "move" and agrees(_as_move(own), other, things)
    return own.tool == "call_api" or all(
        _is_same(name, value, other.arguments.get(name), things) for name, value in own.arguments.items()
    )


def means_the_same(one: Call, other: Call, things: Things) -> bool:
    """Of two of the model's own calls, as "put mug" and "add mug" or "the sofa" and "that sofa" do."""
    return agrees(one, other, things) and all(
        value == other.arguments.get(name) for name, value in one.arguments.items() if name not in (*_THINGS, "asset")
    )


def _as_move(put: Call) -> Call:
    return Call("move", {"target" if name == "asset" else name: value for name, value in put.arguments.items()})


def _is_same(name: str, own: Any, other: Any, things: Things) -> bool:
    if other is None:
        return False
    if name in _THINGS and not isinstance(own, int):  # `explore` takes a number for its `like`.
        meant, spelt = ids_of(own, things), ids_of(other, things)
        return not meant or meant == spelt or _has_lost_a_look(own, other) or bool(spelt and _lost(own, other))
    if isinstance(own, dict) and isinstance(other, dict):
        return {key.replace("_", " ") for key in own} <= {key.replace("_", " ") for key in other}
    if name in _CLOSED or isinstance(own, bool):
        return bool(own == other)
    if name in ("factor", "degrees") and isinstance(own, int | float) and isinstance(other, int | float):
        return (own > (name == "factor")) == (other > (name == "factor"))
    return True


def _strays(own: dict[str, Any], choice: Choice, things: Things) -> bool:
    """Where words mislead: an "off" that is no switch, an idle word in a name, or a usual amount for a stated one."""
    other, stated = choice.call.arguments, {each.value for each in choice.passage.wording.quantities}
    if choice.adjustment:
        return False
    if not choice.call.present and not any(_has_lost_a_look(own.get(name), other.get(name)) for name in _THINGS):
        return True
    is_stated = own.get("factor") in stated and other.get("factor") not in stated
    return is_stated or bool({"on", "train"} & other.keys() - own.keys())


def _lost(own: Any, other: Any) -> set[str]:
    said, fuller = (set(tokens(str(each))) for each in (own, other))
    return fuller - said if said < fuller else set()


def _has_lost_a_look(own: Any, other: Any) -> bool:
    """ "The red sofa" is never a blue one."""
    lost = _lost(own, other) - DETERMINERS
    return bool(lost) and all(is_color(word) or material_named(word) or word in ("dark", "light") for word in lost)


def ids_of(words: Any, things: Things) -> set[str]:
    every = words if isinstance(words, list) else [words]
    return {actor.id for each in every for actor in things.fitting(str(each)) or ()}


def _shared(own: dict[str, Any], other: dict[str, Any]) -> int:
    return 3 * sum(own.get(name) == value for name, value in other.items()) - len(other)
