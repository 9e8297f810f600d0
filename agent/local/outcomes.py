"""A reply to the answer of `what_if`, which picks one of its outcomes."""

import re
from collections.abc import Sequence
from typing import Any

from agent.local import lexicon
from agent.verdict import PastTurn
from scenewright.core.words import stems
from scenewright.scene.references.qualifiers import ORDINALS

_PICKING = lexicon.words("apply do go pick choose take use keep play show make try run want like give happen")
_SMALL = (lexicon.POLITE - {"first"}) | lexicon.words(
    "the a that it this one with for me i i'd i'll we let s let's us can could you ahead then so and of those them "
    "number option outcome case result version world scenario real really out most yeah sure great good cool"
)
_CLAUSE = re.compile(r"\b(?:where|in which|when|(?<=one )(?:that|which|with))\b")
_FAILING = frozenset(stems("fail failed failure failing miss missed bad worst unsuccessful"))
_FALLING = frozenset(stems("fall fell fallen topple toppled tip collapse collapsed"))
_WORKING = frozenset(stems("success successful succeed succeeded work worked working best winning"))
_STANDING = frozenset(stems("survive survived stay stand hold land hit in"))
_LIKELY = frozenset(stems("likely likeliest typical common probable"))


def outcome_picked(text: str, history: Sequence[PastTurn]) -> str | None:
    """As `apply_outcome` takes it, if `text` only picks one, and nothing else was done since they were found."""
    steps = (step for turn in reversed(history) for step in reversed(turn.steps) if step.ok)
    latest = next((step for step in steps if step.tool not in ("apply_outcome", "undo", "describe", "look")), None)
    if not (latest and latest.tool == "what_if" and (outcomes := latest.result.get("outcomes"))):
        return None
    head, *tail = _CLAUSE.split(text.casefold(), maxsplit=1)
    said = set(re.findall(r"[\w'-]+", head))
    telling = {stem for word in said - _SMALL - _PICKING for stem in stems(word)}
    if tail:
        return None if telling else _described(set(stems(tail[0])), outcomes)
    if numbers := [
        str(ORDINALS[word] + 1) if word in ORDINALS else word
        for word in telling
        if word in ORDINALS or word.isdecimal()
    ]:
        return numbers[0] if len(telling) == 1 else None
    if telling == {"last"}:
        return str(len(outcomes))
    if telling:
        return _described(telling, outcomes) if telling <= _FAILING | _FALLING | _WORKING | _LIKELY else None
    if history[-1].steps[-1:] != [latest] or not said & (_PICKING - {"like", "want", "show", "run", "try"}):
        return None
    # A bare "do that" wants what a throw or a push was to achieve, and else what would most likely happen.
    return _described(
        _WORKING if "anchor" in latest.arguments and latest.result["action"] != "bump" else _LIKELY, outcomes
    )


def _described(said: frozenset[str] | set[str], outcomes: list[dict[str, Any]]) -> str | None:
    if said & _LIKELY:
        return str(max(range(len(outcomes)), key=lambda index: outcomes[index]["share"]) + 1)
    is_denied = bool(said & {"not", "t", "doesn", "doesn't", "nothing", "no", "never"})
    if said & (_FAILING | _WORKING):
        return "success" if bool(said & _WORKING) != is_denied else "failure"
    if not said & (_FALLING | _STANDING | {"end", "roll", "slide"}):
        return None
    captions = [set(stems(each["caption"])) for each in outcomes]
    has_fallen = [bool(each & _FALLING) and "nothing" not in each for each in captions]
    if said & _FALLING:
        fitting = [index for index, each in enumerate(has_fallen) if each != is_denied]
    elif is_denied:
        return "failure"
    else:
        fitting = list(range(len(outcomes)))
    best = max(fitting, key=lambda index: len(said & captions[index]), default=None)
    return None if best is None else str(best + 1)
