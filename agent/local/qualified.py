"""Phrases that run on past their noun, as "the mug on the desk" may. The words could also say where it is to go."""

from collections.abc import Iterator
from dataclasses import replace

from agent.local import lexicon, mechanics
from agent.local.phrases import Phrase
from agent.local.things import Things
from agent.local.wording import Wording
from scenewright.assets.names import material_named

_LINKS = lexicon.PREPOSITIONS | lexicon.words(
    "that which is are 's the left right front top but not apart other than far further farther away out hand side "
    "standing sitting lying hanging resting leaning holding has there do we i you have called named"
)
_DESTINATIONS = lexicon.words("to onto into for between towards toward face faces until till closer nearer")
_RELATIVE = lexicon.words("that which i you we on at in with made furthest farthest")
_ENDINGS = lexicon.words("left right middle centre center corner back front end side it them me camera top put there")
_LONGEST_TAIL = 7


def qualified(wording: Wording, things: Things, simple: list[Phrase]) -> list[Phrase]:
    found = [*_by_others(wording, things, simple), *_with_tails(wording, things, simple)]
    return [*found, *_with_exceptions(wording, things, simple, simple + found)]


def _extended(wording: Wording, things: Things, first: Phrase, end: int) -> Phrase:
    """The words that only a question has, as in "how many mugs are there on the desk", are left out."""
    more = range(first.end, end)
    is_asking = wording[first.end] in ("is", "are", "do")
    kept = (at for at in more if not (is_asking and wording[at] in ("is", "are", "there", "do", "we", "i", "have")))
    reference = f"{first.reference} {wording.text(kept)}".replace(" 's", "'s")
    return replace(first, end=end, words=first.words | set(more), definite=True).as_reference(reference, things)


def _by_others(wording: Wording, things: Things, simple: list[Phrase]) -> Iterator[Phrase]:
    """Such as "the mug on the desk by the window"."""
    destinations = _DESTINATIONS | ({"at"} if wording.find(lexicon.AIMING | mechanics.ACTING) else set())
    for index, first in enumerate(simple):
        end = first.end
        is_label = wording[first.start - 1] in ("called", "named")
        for other in simple[index + 1 : index + 4] if not (first.pronoun or first.fresh or is_label) else ():
            link = [wording[at] for at in range(end, other.start)]
            if not link or not set(link) <= _LINKS | lexicon.PARTS or other.pronoun:
                break
            is_side = link[0] == "to" and link[-1] == "of" and end > first.start and index > 0
            if link[0] in destinations and not is_side and not wording.find({"nearest", "closest"}, first.words):
                break
            yield _extended(wording, things, first, end := other.end)
        if wording[first.end] == "between" and (ends := simple[index + 1 : index + 3]):
            yield from filter(lambda each: each.present, [_extended(wording, things, first, ends[-1].end)])


def _with_tails(wording: Wording, things: Things, simple: list[Phrase]) -> Iterator[Phrase]:
    """Such as "the lamp on the left", "the one you just added" or "the mug that is blue"."""
    for first in simple:
        if first.pronoun or wording[first.end] not in _RELATIVE | {"nearest", "closest"}:
            continue
        for last in range(first.end + 1, min(first.end + _LONGEST_TAIL, len(wording.words))):
            word = wording[last]
            if word in lexicon.JOINERS:
                break
            is_look = any(last in span for _, span in wording.values) and wording[first.end] in (
                "that",
                "which",
                "made",
            )
            if (word in _ENDINGS or word.endswith("ed") or is_look) and wording[last + 1] != "of":
                longer = _extended(wording, things, first, last + 1)
                is_place = word in ("it", "them", "there", "top") and wording[first.end] in lexicon.PLACES
                if (longer.present or (is_look and not material_named(word))) and not is_place:
                    yield longer


def _with_exceptions(wording: Wording, things: Things, simple: list[Phrase], every: list[Phrase]) -> Iterator[Phrase]:
    """Such as "paint the chairs red, except the left one", where other words come between."""
    marks = wording.find(lexicon.EXCEPTIONS)
    for spared in (each for each in every if each.start - 1 in marks):
        listed = [spared]
        for each in simple:
            if wording.text(range(listed[-1].end, each.start)) in ("and", ",", ", and", "or"):
                listed.append(each)
        for whole in (each for each in every if each.end <= min(marks) and len(each.actors) > 1):
            names = " and ".join(each.reference for each in listed)
            words = whole.words | marks | set(range(spared.start, listed[-1].end))
            yield replace(whole, end=listed[-1].end, words=words).as_reference(
                f"{whole.reference} except {names}", things
            )
