"""The room that a request asks to have built: its kind, sizes, openings and time of day."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from agent.local import cues, lexicon
from agent.local.wording import Wording
from scenewright.assets.names import kind_named
from scenewright.core.words import singular
from scenewright.pcg.rooms.room import KINDS

KIND_BY_NAME = {
    name: kind
    for kind, recipe in KINDS.items()
    for name in (kind.replace("_", " "), kind.replace("_", ""), *recipe.also_called.split(", "))
    if name not in ("living", "dining", "bath", "empty", "bare", "unfurnished", "none")
} | {"room": "empty", "workspace": "office"}
_ABOUT_IT = lexicon.words("light lighting sun sunlight daylight ceiling ceilings walls furniture metres meters m")
_OPENINGS = {"window": "windows", "door": "doors"}
_LARGE = lexicon.words("big large spacious huge")
_SMALL = lexicon.words("small tiny little compact")


class Room(NamedTuple):
    params: dict[str, Any]
    words: frozenset[int]
    at: int  # where its kind is named


def room_in(wording: Wording) -> Room | None:
    named = sorted(wording.find(KIND_BY_NAME))
    span = [at for index, at in enumerate(named) if at == named[0] + index]
    if not span or (start := _start(wording, span)) is None:
        return None
    name = next(name for first in range(len(span)) if (name := wording.text(span[first:])) in KIND_BY_NAME)
    params: dict[str, Any] = {"kind": KIND_BY_NAME[name]}
    # As far as the next thing to do, as in "and paint the walls blue".
    verbs = (at for at in wording.find(cues.VOCABULARY - cues.SHINING - lexicon.FUNCTION_WORDS) if at > span[-1])
    end = min((at for at in verbs if wording.starts_clause(at) and _takes_object(wording, at)), default=10**6)
    about = {at for at in wording.everywhere if start <= at < end}
    words = {*range(start, span[-1] + 1), *wording.find(_ABOUT_IT, about)}
    for found, where in (*_sizes(wording, about), *_openings(wording, about), *_hours(wording, about)):
        params |= found
        words.update(where)
    if wording.find({"empty", "bare", "unfurnished"}, about):
        params["kind"] = "empty"
    elif name == "room" and wording.find({"furnished", "furniture"}, about):
        params["kind"] = "living_room"
    if "width" not in params and "depth" not in params:
        least, most = KINDS[params["kind"]].usual
        side = most + 60 if wording.find(_LARGE, range(start, span[0])) else None
        if side := side or (least - 20 if wording.find(_SMALL, range(start, span[0])) else None):
            params |= {"width": side, "depth": side}
    return Room(params, frozenset(words), span[0])


def _takes_object(wording: Wording, at: int) -> bool:
    return wording[at + 1] in lexicon.DETERMINERS | lexicon.PRONOUNS | lexicon.PLACES


def _start(wording: Wording, span: list[int]) -> int | None:
    """Where its phrase begins, unless it is "the kitchen", "an office chair", "room for" or "in a kitchen"."""
    after, at = wording[span[-1] + 1], span[0] - 1
    if kind_named(after) or (wording.text(span) == "room" and after in ("for", "to", "between", "on", "in")):
        return None
    numbers = {at for each in wording.quantities for at in each.span}
    while at >= 0 and (at in numbers or wording[at] == "," or not _is_small(wording, at)):
        at -= 1
    if wording[at] in ("a", "an", "another"):
        return None if wording[at - 1] in lexicon.PLACES - {"into"} else at
    is_bare = at < 0 or wording[at] in ("me", "us") or wording.bases[at] in cues.MAKING
    return at + 1 if is_bare and (wording.text(span) != "room" or at + 1 < span[0]) else None


def _is_small(wording: Wording, at: int) -> bool:
    return wording[at] in lexicon.FUNCTION_WORDS or (wording.starts_clause(at) and wording[at] in cues.VOCABULARY)


def _sizes(wording: Wording, about: set[int]) -> Iterator[tuple[dict[str, Any], range]]:
    for each in wording.quantities:
        if each.span.start not in about:
            continue
        around = {wording[each.span.stop], wording[each.span.start - 1], wording[each.span.start - 2]}
        if each.sides:
            texts = (side.text if " " in side.text or side.value > 50 else f"{side.text} m" for side in each.sides)
            yield dict(zip(("width", "depth", "height"), texts, strict=False)), each.span
        elif each.measure == "area":
            side = round(math.sqrt(abs(each.value)) * (30.48 if wording[each.span.stop] in ("feet", "ft") else 100))
            yield {"width": side, "depth": side}, range(each.span.start, each.span.stop + 1)
        elif wording[each.span.start - 1] == "for":  # "a dining room for six"
            yield {}, range(each.span.start, each.span.stop + (wording[each.span.stop] in ("people", "guests")))
        elif each.measure == "length":
            names = [name for name, words in lexicon.DIMENSIONS.items() if wording[each.span.stop] in words]
            names = names or (["height"] if around & {"ceiling", "ceilings", "height"} else ["width", "depth"])
            yield {"depth" if name == "length" else name: each.text for name in names}, each.span


def _openings(wording: Wording, about: set[int]) -> Iterator[tuple[dict[str, Any], range]]:
    counts = {each.span.stop - 1: int(each.value) for each in wording.quantities if not each.measure}
    for at in sorted(about):
        if wording[at] == "windowless":
            yield {"windows": 0}, range(at, at + 1)
        elif name := _OPENINGS.get(singular(wording[at])):
            first = at - 1 - (wording[at - 1] in _LARGE | _SMALL | {"of", "any"})
            if wording[first] == "the":  # "with a desk under the window"
                continue
            usual = 0 if wording[first] in ("no", "without") else 2 if wording[at] == name else 1
            yield {name: counts.get(first, usual)}, range(first, at + 1)


def _hours(wording: Wording, about: set[int]) -> Iterator[tuple[dict[str, Any], range]]:
    values = [(name, span) for name, span in wording.values if span.start in about]
    times = [(wording.text(span), span) for name, span in values if name == "time"]
    times += [(each.text, each.span) for each in wording.quantities if each.measure == "hour"]
    for text, span in times:
        yield {"time": text}, span
    if times:  # The hour settles the warmth of "warm evening light".
        yield from (({}, span) for name, span in values if name == "temperature")
