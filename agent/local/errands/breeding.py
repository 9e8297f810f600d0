"""Requests to make a creature from its legs and lengths, to train one, or to take a leg from one."""

import re
from typing import Any

from agent.local import cues, lexicon
from agent.local.errands.errand import Errand, Said, small_words
from agent.local.errands.sending import bare, is_character
from agent.local.lexicon import words
from agent.local.quantities import quantities
from scenewright.assets.names import is_color, kind_named
from scenewright.characters.creatures.course import HOPPING, WALKING

_MAKING = cues.MAKING | words("design invent breed grow")
_TEACHING = words("teach train retrain learn")
_LEGS = {"quadruped": 4, "hexapod": 6, "octopod": 8, "insect": 6, "bug": 6, "beetle": 6, "ant": 6, "crab": 8}
_ANIMALS = words("creature animal beast monster critter alien walker") | _LEGS.keys()
_PARTS = {"leg": "leg_length", "tail": "tail_length", "neck": "neck_length", "body": "body_length"}
_USUAL = {"leg_length": 22, "tail_length": 30, "neck_length": 12, "body_length": 40}
_FACTORS = dict.fromkeys(words("long longer big large tall"), 1.8) | dict.fromkeys(
    words("short stubby small little"), 0.6
)
_STANCES = {
    "upright": words("upright dog horse"),
    "radial": words("radial spider crab"),
    "sprawling": words("sprawling lizard"),
}
_TAKING = words("remove pull rip cut take break snap tear lose amputate chop detach delete")
_GIVING = words("give restore regrow reattach heal mend put")
_SIDES = words("left right front back hind rear middle first second third fourth last")
_MOVING = words("to how walk walking move moving hop hopping run crawl again for steps step with weight reward seed")


def creature_at(said: Said, start: int) -> Errand | None:
    if said[start] not in _MAKING:
        return None
    span = said.reach(start)
    teaching = said.first(_TEACHING, range(start, len(said)))
    span = range(start, teaching if teaching is not None and teaching in span else span.stop)
    legs, counting = _leg_count(said, span)
    animal = next((at for at in span if said.noun(at) in _ANIMALS), None)
    if said[start + 1] in lexicon.DEFINITE or (animal is None and (legs is None or teaching is None)):
        return None
    head = animal if animal is not None else _head(said, span, counting)
    if head is None or (kind_named(said.noun(head)) and said.noun(head) not in _ANIMALS):
        return None
    if legs is None and said.noun(head) in said.things.own:
        return None
    called = said.first({"called", "named"}, span)
    arguments: dict[str, Any] = {"name": said[called + 1] if called else said.noun(head)}
    arguments |= {"legs": count} if (count := legs or _LEGS.get(said.noun(head))) else {}
    arguments |= _lengths(said, span, counting)
    if stance := next((name for name, known in _STANCES.items() if said.first(known, span) is not None), None):
        arguments["stance"] = stance
    if color := next((said[at] for at in span if said[at].isalpha() and is_color(said[at])), None):
        arguments["color"] = color
    if teaching is not None and not set(map(said.__getitem__, range(span.stop, teaching))) - {"and", "then", ","}:
        arguments["train"], span = True, range(start, said.clause(teaching).stop)
    return Errand("make_creature", arguments, frozenset(span), frozenset(span))


def _leg_count(said: Said, span: range) -> tuple[int | None, set[int]]:
    """From "six-legged", "6 legged" or "six long legs", with the words that count them."""
    for at in span:
        if joined := re.fullmatch(r"(\w+)-legged", said[at]):
            return next((round(each.value) for each in quantities([joined[1]])), None), {at}
        if (number := said.number_at(at)) and number.measure is None:
            after = range(number.span.stop, number.span.stop + 3)
            if said.first({"legs", "legged", "feet"}, after) is not None:
                return round(number.value), set(number.span)
    return None, set()


def _head(said: Said, span: range, counting: set[int]) -> int | None:
    stop = said.first({"with", "that", "which", "and", ",", "called", "named"}, span) or span.stop
    return stop - 1 if stop - 1 not in counting | small_words(said, span) else None


def _lengths(said: Said, span: range, counting: set[int]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for at in span:
        if name := _PARTS.get(said.noun(at)):
            before = range(at - 1, max(at - 5, span.start), -1)
            before = range(at - 1, said.first({"and", ",", "with"}, before) or before.stop, -1)
            numbers = (said.number_at(each) for each in (*before, at + 2) if each not in counting)
            sizes = [_FACTORS[said[each]] for each in before if said[each] in _FACTORS]
            if length := next((each for each in numbers if each and each.measure == "length"), None):
                found[name] = length.text
            elif said.first({"no", "without"}, before) is None and (sizes or name in ("tail_length", "neck_length")):
                is_very = said.first({"very", "really", "extra"}, before) is not None
                found[name] = round(_USUAL[name] * (sizes[0] ** (1.5 if is_very else 1) if sizes else 1))
    return found


def training_at(said: Said, start: int) -> Errand | None:
    span = said.clause(start)
    if (verb := said.first(_TEACHING, span)) is None or said[verb - 1] in lexicon.DETERMINERS:
        return None
    naming = said.name_at(verb + 1) if said[verb] != "learn" else range(start, verb)
    name = said.text(at for at in naming if said[at] not in _MOVING | lexicon.MODALS | words("have make let"))
    is_kind = said.things.is_character_kind(name.rpartition(" ")[2])
    if not (is_character(said, name, start) or is_kind):
        return None
    arguments: dict[str, Any] = {"target": bare(name)} if is_character(said, name, start) else {"asset": name}
    rewards = {}
    for number in (each for each in said.wording.quantities if each.span.start in span):
        near = said.text(range(max(number.span.start - 4, naming.stop), number.span.start)).split()
        if said.noun(number.span.stop) == "step":
            arguments["steps"] = round(number.value)
        elif "seed" in near[-2:]:
            arguments["seed"] = round(number.value)
        elif term := next((word for word in reversed(near) if word in WALKING | HOPPING), None):
            rewards[term] = number.value
        else:
            return None
    return Errand("train", arguments | ({"rewards": rewards} if rewards else {}), frozenset(span), frozenset(span))


def leg_at(said: Said, start: int) -> Errand | None:
    span = said.clause(start)
    if said.first({"leg", "legs"}, span) is None or (verb := said.first(_TAKING | _GIVING, span)) is None:
        return None
    names = [f"the {said[at]}" for at in span if said[at] not in lexicon.FUNCTION_WORDS | _SIDES | _TAKING | _GIVING]
    names += ["it"] * (said.first({"its", "his", "her", "it"}, span) is not None)
    if not (target := next((name for name in names if is_character(said, name, start)), None)):
        return None
    if said[verb] in _GIVING:
        is_restoring = said[verb] not in ("give", "put") or said.first({"back"}, span) is not None
        return (
            Errand("remove_leg", {"target": bare(target), "restore": True}, frozenset(span), frozenset(span))
            if is_restoring
            else None
        )
    if any(each.value != 1 for each in said.wording.quantities if each.span.start in span):
        return None
    leg = said.text(at for at in span if said[at] in _SIDES)
    return Errand(
        "remove_leg", {"target": bare(target)} | ({"leg": leg} if leg else {}), frozenset(span), frozenset(span)
    )
