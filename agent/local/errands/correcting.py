"""Remarks that an imported model came in wrong: in other units, at another size, lying down or facing away."""

from collections.abc import Iterator
from typing import Any

from agent.local import lexicon
from agent.local.errands.errand import Errand, Found, Said, small_words
from agent.local.lexicon import words
from scenewright.assets.library import name_in
from scenewright.core.units import CENTIMETRES_PER_UNIT
from tools.correcting.tool import kit_named

_UNITS = {CENTIMETRES_PER_UNIT[unit]: unit for unit in ("mm", "cm", "m", "in", "ft", "yd")}
_KITS = words("kit pack collection")
_MODELS = words("model asset mesh file import")
_STATING = words("is 's are was were lies lie faces face looks look points came come comes has have uses use got")
_STATING |= words("should must ought needs need supposed meant stands sits seems")
_MENDING = words("correct fix rescale reimport re-import treat read interpret")
_CHANGING = words("make scale resize set double halve shrink enlarge flip turn stand")
_IDLE = _STATING | _MENDING | _CHANGING | _KITS | _MODELS
_IDLE |= words("whole entire imported actually really all everything every only real life true size scale unit be been")
_IDLE |= words("modelled modeled made exported drawn authored measured saved lying laying facing pointing sitting side")
_IDLE |= words("axis way wrong right proper intended reality instead hand front")
_PARTS = {"back": "back", "front": "front", "face": "front", "belly": "front", "side": "side", "head": "top"}
_PARTS |= {"top": "top", "roof": "top"}
_BIG, _SMALL = words("big large tall huge"), words("small tiny short little")
_SHARES = {"third": 1 / 3, "fifth": 0.2, "tenth": 0.1, "hundredth": 0.01, "thousandth": 0.001}


def correction_at(said: Said, start: int) -> Errand | None:
    """Only where every word is accounted for, since "make it 80 cm tall" is about one thing, and has another tool."""
    if not said.things.own:
        return None
    span = _sentence(said, start)
    found = [each for reader in (_units, _lying, _up, _front, _size) for each in list(reader(said, span))[:1]]
    used = {at for _, where in found for at in where}
    arguments: dict[str, Any] = {name: value for values, _ in found for name, value in values.items()}
    if "factor" in arguments and arguments["factor"] == int(arguments["factor"]):
        arguments["factor"] = int(arguments["factor"])
    is_of_a_file = bool(arguments.keys() & {"units", "up"})
    if not arguments or (subject := _subject(said, span, used, is_of_a_file)) is None:
        return None
    is_about_model = any(said.noun(at) in _KITS | _MODELS for at in span) or said[start] in _MENDING
    is_command = said.first(_STATING, span) is None or said[start] in _CHANGING
    rest = set(span) - used - set(subject[1]) - small_words(said, span)
    if (is_command and not is_about_model) or any(said[at] not in _IDLE and said.noun(at) not in _IDLE for at in rest):
        return None
    return Errand("correct_asset", subject[0] | arguments, frozenset(span), frozenset(span))


def _sentence(said: Said, start: int) -> range:
    """Its commas and its "and" belong to it while it goes on about the same thing: "in mm, not cm, and upside down"."""
    span = said.clause(start)
    while said[span.stop] in (",", "and", ":", ";", "so") and span.stop + 1 < len(said):
        following = said.clause(span.stop + 1)
        first = next((said[at] for at in following if said[at] not in ("and", "so", "also")), "")
        is_statement = first in ("it", "its", "they") or first in _STATING - {"have", "use", "look", "face"}
        if not (is_statement or first in ("not", "lying", "upside", "facing", "fix", "correct", "please")):
            break
        span = range(start, following.stop)
    return span


def _subject(said: Said, span: range, used: set[int], is_of_a_file: bool) -> Found | None:
    """What it is about, which must be the user's own: a kit, an asset or a thing that uses one."""
    things, free = said.things, [at for at in span if at not in used]
    is_kit = any(said.noun(at) in _KITS for at in free) or (
        said.first({"all", "every"}, free) is not None and any(said.noun(at) in _MODELS for at in free)
    )
    whole, kits = {"kit": True} if is_kit else {}, things.context.draft.library.kits()
    runs = (range(at, end) for size in range(8, 0, -1) for at in free if (end := at + size) <= span.stop)
    for run in (each for each in runs if used.isdisjoint(each)):
        first, last, text = said[run[0]], said.noun(run[-1]), said.text(run)
        is_small = last in lexicon.FUNCTION_WORDS | _IDLE or said[run[-1]] in _IDLE or not last.isalnum()
        is_kits = is_kit and not is_small and first not in lexicon.DETERMINERS and kit_named(text, kits)
        if things.own_named(text) or is_kits:
            return {"asset": text} | whole, run
        if not is_small and first not in lexicon.FUNCTION_WORDS | _STATING | _MENDING | _CHANGING | {"front"}:
            actors = things.fitting(text)
            if actors or things.kind(f"imported {text}") in things.own:
                is_own = not actors or any(each.mesh and name_in(each.mesh.mesh or "") in things.own for each in actors)
                return ({"asset": text} | whole, run) if is_own else None
    if is_kit or any(said.noun(at) in _MODELS for at in free):
        return whole, range(0)
    pronoun = said.first({"it", "its", "this", "that", "they", "their", "these", "those"}, free)
    reference = "them" if pronoun is not None and said[pronoun] in ("they", "their", "these", "those") else "it"
    actors = things.fitting(reference) or ()
    if pronoun is None:
        return None
    if actors and not any(name_in(each.mesh.mesh or "") in things.own for each in actors if each.mesh):
        return ({}, range(0)) if is_of_a_file else None  # Then "it" is the latest import.
    return {"asset": reference}, range(0)


def _units(said: Said, span: range) -> Iterator[Found]:
    units = "|".join(name for name, size in CENTIMETRES_PER_UNIT.items() if size in _UNITS and name.isalpha())
    units = units.replace("|in|", "|")
    instead = rf"(?: (?:, )?(?:and )?not (?:in )?(?:{units}))?"
    pattern = rf"(?:in|uses|use|as|units (?:are|should be)|unit is|units to) ({units}){instead}"
    for found, where in said.matches(span, pattern):
        if said[where.start - 1] != "not":
            yield {"units": _UNITS[CENTIMETRES_PER_UNIT[found[1]]]}, where


def _lying(said: Said, span: range) -> Iterator[Found]:
    if _is_wish(said, span):  # "it should be on its side"
        return
    pattern = rf"on (?:its|their|it 's) (?:(left|right) )?({'|'.join(_PARTS)})s?|upside[ -]down|face[ -](up|down)"
    for found, where in said.matches(span, rf"{pattern}|(?:lying|laying) (?:down|flat)(?! on)|(?:tipped|fallen) over"):
        part = found[1] or _PARTS.get(found[2]) or {"up": "back", "down": "front"}.get(found[3])
        yield {"lying_on": part or ("top" if "upside" in found[0] else "side")}, where


def _up(said: Said, span: range) -> Iterator[Found]:
    pattern = r"([xyz])(?:[ -]| (?:axis )?(?:is|should be) )up(?: (?:, )?not [xyz](?:[ -]up)?)?"
    pattern += r"|up (?:axis )?(?:is|should be) ([xyz])"
    for found, where in said.matches(span, pattern):
        yield {"up": found[1] or found[2]}, where


def _front(said: Said, span: range) -> Iterator[Found]:
    if _is_wish(said, span):  # "it should face left"
        return
    there = r"(?:is|faces|points|facing|pointing|are)(?: actually| really)?(?: on| at| to| towards)?(?: the| its| my)?"
    pattern = rf"front(?: of .+?)? {there} (left|right|back|rear|behind)(?:wards?)?(?: side)?"
    for found, where in said.matches(span, pattern):
        named = range(where.start + 2, said.first(_STATING | {"facing", "pointing"}, where) or where.stop)
        side = found[1] if found[1] in ("left", "right") else "back"
        yield {"front": side}, range(named.stop, where.stop) if said[where.start + 1] == "of" else where
    for _, where in said.matches(span, r"backwards?|back[ -]to[ -]front|the wrong way(?: round| around)?(?! up)"):
        if said.first({"move", "moved", "push", "go"}, span) is None:
            yield {"front": "back"}, where


def _is_wish(said: Said, span: range) -> bool:
    stated = said.first({"is", "'s", "are", "came", "lies", "faces"}, span) is not None
    return not stated and said.first(lexicon.MODALS | _CHANGING | {"needs", "need", "ought"}, span) is not None


def _size(said: Said, span: range) -> Iterator[Found]:
    is_wanted = said.first(lexicon.MODALS | _CHANGING | _MENDING | words("needs need ought supposed meant"), span)
    for at in span:
        number = said.number_at(at)
        if said[at] in _SHARES and said.first({"size", "scale"}, range(at, span.stop)):
            yield (
                {"factor": round(1 / _SHARES[said[at]]) if is_wanted is None else _SHARES[said[at]]},
                range(at, at + 1),
            )
        if not number or at != number.span.start or number.value <= 0 or said[number.span.stop] in _SHARES:
            continue
        end, is_wish = number.span.stop, is_wanted is not None and is_wanted <= at
        if number.measure == "length":
            named = (each for each in (end, end + 1, at - 1, at - 2, at - 3) if each in span)
            sizes = ((name, each) for each in named for name, its in lexicon.DIMENSIONS.items() if said[each] in its)
            is_true = is_wish or said.first({"really", "actually", "real", "reality", "true"}, span) is not None
            if is_true and (size := next(sizes, None)):
                yield {size[0]: number.text}, range(min(at, size[1]), max(end, size[1] + 1))
        elif number.measure in (None, "times", "percent"):
            yield from _factor(
                said, range(at, end), number.value / (100 if number.measure == "percent" else 1), is_wish
            )


def _factor(said: Said, number: range, value: float, is_wish: bool) -> Iterator[Found]:
    """Of "ten times too big", "twice as large as it should be", "half size" and "scale it by 2"."""
    end = number.stop
    if said[end] in ("too", "as") and said[end + 1] in _BIG | _SMALL:
        is_less = (said[end + 1] in _BIG) != (is_wish and said[end] == "as")
        yield {"factor": 1 / value if is_less else value}, range(number.start, end + 2)
    elif is_wish and said[end] in ("bigger", "larger", "smaller"):
        yield {"factor": 1 / value if said[end] == "smaller" else value}, range(number.start, end + 1)
    elif said.first({"size", "sized", "scale"}, range(end, end + 4)) or (is_wish and said[number.start - 1] == "by"):
        yield {"factor": value if is_wish else 1 / value}, number
