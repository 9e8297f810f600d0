"""A seeded scene and a case for one outside sentence."""

import random
from typing import Any, NamedTuple

from evaluation.cases import Call, Case, Start
from evaluation.outside.vocabulary import BY_LABEL, OBJECTS, PLACES, Noun, mentions
from scenewright.assets.catalogue import KINDS

OTHERS = 15
_FURNITURE = 5
_TOPS = ("diningtable", "desk", "countertop", "dresser", "bed")
_BULKY = ("box", "baseballbat", "tennisracket", "pillow", "plunger", "wateringcan", "pan", "bakingtray")
_SPOTS = [(x, y) for x in (-520, -260, 0) for y in (-300, 0, 300) if (x, y) != (0, 0)]


class Unscorable(Exception):
    """Says why a sentence is left out."""


class Named(NamedTuple):
    noun: Noun
    look: dict[str, str]  # a colour or material that the sentence gives it


class Errand(NamedTuple):
    """`number` things go to a place, perhaps in some relation to an anchor that is there already."""

    thing: Named
    number: int
    place: Named
    relation: str  # a relation of the tools; or "at", which is on or in
    anchor: Named | None = None
    side: str = ""


def _kind(noun: Noun) -> str:
    return next((kind for kind in noun.kinds if kind in KINDS), "")


def _label(noun: Noun) -> str:
    return _kind(noun).replace("_", " ")


def _add(noun: Noun, **arguments: Any) -> Call:
    return {"add": {"asset": _kind(noun), **arguments}}


def _at(x: float, y: float) -> dict[str, float]:
    return {"X": x, "Y": y, "Z": 0}


def staged(text: str, errand: Errand) -> tuple[Start, Case]:
    cast = [each.noun for each in (errand.thing, errand.place, errand.anchor) if each]
    if not all(map(_kind, cast)):
        raise Unscorable("the catalogue lacks a thing that it names")
    return _start(text, errand, cast), _case(text, errand)


def _start(text: str, errand: Errand, cast: list[Noun]) -> Start:
    """No other thing answers to a word of the sentence, so the request has one meaning."""
    chance = random.Random(text)
    taken = {_kind(noun) for noun in cast}
    taken |= {_kind(noun) for mention in mentions(text.casefold()) for noun in mention.nouns}

    def draw(nouns: list[Noun], count: int) -> list[Noun]:
        free = {_kind(noun): noun for noun in nouns if _kind(noun) and _kind(noun) not in taken}
        drawn = chance.sample(list(free.values()), count)
        taken.update(map(_kind, drawn))
        return drawn

    tops = draw([BY_LABEL[label] for label in _TOPS], 2)
    furniture = tops + draw(PLACES, _FURNITURE - len(tops))
    setup = [_add(errand.place.noun, location=_at(0, 0), **errand.place.look)]
    spots = chance.sample(_SPOTS, _FURNITURE)
    setup += [_add(noun, location=_at(*spot)) for noun, spot in zip(furniture, spots, strict=True)]
    if errand.anchor:
        setup.append(_add(errand.anchor.noun, relation="on", anchor=_label(errand.place.noun), **errand.anchor.look))
    source = _label(tops[0])
    setup.append(_add(errand.thing.noun, count=errand.number, relation="on", anchor=source, **errand.thing.look))
    small = draw([noun for noun in OBJECTS if noun.label not in _BULKY], OTHERS - _FURNITURE)
    for index, noun in enumerate(small):  # Three on each top, and the rest on the ground, so that there is always room.
        on_top = {"relation": "on", "anchor": _label(tops[index % 2])}
        is_on_top = index < 6 and noun.label != "newspaper"  # It can be too wide for what is left of a dresser.
        setup.append(_add(noun, **(on_top if is_on_top else {"location": _at(220, 150 * index - 1125)})))
    return Start(template="empty", view=((900, 0, 480), (-150, 0, 40)), setup=setup)


def _case(text: str, errand: Errand) -> Case:
    thing, place = _label(errand.thing.noun), _label(errand.place.noun)
    checks = {"at" if errand.relation == "on" else errand.relation: place}
    where = {"relation": errand.place.noun.relation if errand.relation == "at" else errand.relation, "anchor": place}
    if errand.anchor:
        checks[errand.side] = _label(errand.anchor.noun)
        where = {"relation": errand.side, "anchor": checks[errand.side]}
    target = thing if errand.number == 1 else f"all {thing}"
    expect = {f"any {errand.number} {_kind(errand.thing.noun)}": checks}
    return Case.model_validate({"say": text, "calls": [{"move": {"target": target, **where}}], "expect": expect})
