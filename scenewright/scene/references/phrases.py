"""From one noun with its adjectives to actors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scenewright.assets import synonyms
from scenewright.assets.catalogue import KINDS
from scenewright.assets.materials import MATERIALS
from scenewright.assets.names import ROOMS, VAGUE, catalogue_words, kind_named, measured, mended, with_room_word
from scenewright.core.arrays import Vec3
from scenewright.core.colors import COLOR_NAMES
from scenewright.core.words import joined, singular, stems
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references import grammar, places, qualifiers
from scenewright.scene.references.grammar import NounPhrase
from scenewright.scene.references.nouns import Directory, in_order, names_of, number_in, unnumbered
from scenewright.scene.references.places import Place

_RECENT = {"added", "changed", "selected"}
_ADJECTIVES = {*qualifiers.EXTREMES, *qualifiers.STATES, *qualifiers.ORDINALS, *qualifiers.MIDDLE, *grammar.OTHERS}
_ADJECTIVES |= _RECENT | VAGUE | {"not", "corner"}
_SPELLINGS = {word for word in _ADJECTIVES | grammar.ANY_THING if len(word) > 4}
_SPELLINGS |= {*COLOR_NAMES, *ROOMS.values(), *MATERIALS, "wooden", "metal", "the", "left", "near", "next", "except"}
_SPELLINGS |= {"above", "behind", "below", "beside", "between", "inside", "under", "underneath"}
_MOST_OWN_NOUNS = 200


@dataclass(frozen=True)
class Found:
    actors: list[Actor]
    count: int | None = 1  # how many the words ask for; None is all that fit


class Missing(Exception):
    """Nothing fits these words. The message for a person is only written once every reading has failed."""

    def __init__(self, text: str, message: str = "") -> None:
        self.text, self.message = text, message


def is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or qualifiers.is_rank(word) or qualifiers.is_look(word)


def among(actors: Sequence[Actor], others: Sequence[Actor], *, keep: bool = True) -> list[Actor]:
    ids = {actor.id for actor in others}
    return [actor for actor in actors if (actor.id in ids) == keep]


@dataclass(frozen=True)
class Chooser:
    geometry: Geometry
    view: View
    directory: Directory
    subjects: list[Actor]
    selection: list[Actor]
    within: Sequence[Actor] = ()  # what "one" stands for, as in "the biggest one of the lamps"
    lenient: bool = False  # whether unlisted synonyms count
    point: Vec3 | None = None  # a marked place

    def choose(self, text: str, said: list[str], where: Sequence[Place] = ()) -> Found:
        for phrase, number in self._readings(said):
            for adjectives, pool in self._pools(phrase):
                if number is not None:  # Beside "chair 2", the plain "chair" is the first.
                    pool = [actor for actor in pool if (number_in(actor.label) or 1) == number]
                if actors := self._narrowed(pool, adjectives, phrase, where):
                    return self._counted(text, replace(phrase, count=1) if number else phrase, actors)
        raise Missing(text)

    def respelt(self, text: str) -> str:
        """With each slip for a word of this scene's names or of the grammar put right."""
        known = self.directory.vocabulary | _SPELLINGS

        def spelling(word: str) -> str:
            sound = word in grammar.WORDS or word in known or singular(word) in known or is_adjective(word)
            return word if sound else mended(word, known)

        return re.sub(r"\b[a-z]{3,}\b", lambda found: spelling(found[0]), text)

    def limited_to(self, actors: Sequence[Actor]) -> "Chooser":
        return replace(self, within=actors)

    def named(self, noun: list[str]) -> list[Actor]:
        close, loose = self.directory.named(self.geometry, noun)
        return close + loose

    def _readings(self, said: list[str]) -> Iterator[tuple[NounPhrase, int | None]]:
        """Ways to take the words, each with the number that ends a label."""
        if len(said) > 1 and said[-1] in grammar.NUMBERS and not is_adjective(said[-2]) and self.named(said[-2:-1]):
            yield NounPhrase.of(said[:-1]), grammar.NUMBERS[said[-1]]
        yield (phrase := NounPhrase.of(said)), None
        if numbered := re.fullmatch(r"(.*[^\W\d]) ?(\d{1,9})", " ".join(said)):
            yield NounPhrase.of(numbered[1].split()), int(numbered[2])
        for words in measured(phrase.words):
            yield replace(phrase, words=words), None
        compares = said[:1] == ["the"] and said[-1].endswith(("st", "er")) and said[-1] not in ("corner", "center")
        counts = len(said) > 1 and any(word in qualifiers.ORDINALS for word in said)
        if (compares or counts) and all(map(is_adjective, phrase.words)):
            yield NounPhrase.of([*said, "one"]), None  # "the second", "the biggest"

    def _pools(self, phrase: NounPhrase) -> Iterator[tuple[list[str], list[Actor]]]:
        """Where to look, in turn, each with the words that are left to narrow it."""
        words = with_room_word(phrase.words)
        if words[-1] == "one" and words[-2:] == ["else", "one"] and len(words) > 2:
            words = [*words[:-3], "else", words[-3]]  # "everything else"
        for start in (at for at, word in enumerate(words) if word != "of"):
            close, loose = self.directory.named(self.geometry, words[start:])
            enough = phrase.count == 1 or (len(close) > 1 and singular(words[-1]) not in grammar.UNCOUNTED)
            for pool in (close, in_order(close + loose)) if enough and loose else (in_order(close + loose),):
                yield words[:start], pool
        if singular(words[-1]) in grammar.ANY_THING:
            for pool in [list(self.within)] if self.within else self._unnamed(words):
                yield words[:-1], pool
        elif self.lenient:
            yield from self._by_meaning(words)

    def _unnamed(self, words: list[str]) -> Iterator[list[Actor]]:
        """What "one" or "thing" may stand for: "the red one" is first of all of the sort just spoken of."""
        spoken, others = self.subjects or self.selection, grammar.OTHERS & set(map(singular, words))
        if {"hidden", "invisible", "locked", "selected", "changed", "added"} & set(words):
            yield list(self.geometry.snapshot)
            return
        if singular(words[-1]) == "one":
            fresh = {"new", "newest", "latest"} & set(words)
            if len(spoken) > 1 or words[:-1] in (["last"], []):
                yield spoken
            ranks = any(map(qualifiers.is_rank, words))
            for pool in () if fresh else self._of_one_sort(spoken):
                if len(pool) > ranks:  # "The bigger one" compares.
                    yield pool
            if others:
                return
        yield self.directory.things(self.geometry)

    def _of_one_sort(self, spoken: list[Actor]) -> Iterator[list[Actor]]:
        """Ever wider: their kind, their head noun, their category."""
        geometry, alike = self.geometry, self.directory.by_names
        heads = {head for actor in spoken for head in names_of(actor).heads}
        kin = in_order(actor for names in alike if names.heads & heads for actor in alike[names])
        kinds = {geometry.kind(actor) or actor.class_name for actor in spoken}
        yield [actor for actor in kin if (geometry.kind(actor) or actor.class_name) in kinds]
        yield kin

        def category(actor: Actor) -> tuple[str, str, str] | None:
            kind = KINDS.get(geometry.kind(actor) or "")
            return (kind.category, kind.mount, kind.role) if kind and kind.category != "architecture" else None

        categories = set(map(category, spoken)) - {None}
        yield in_order(actor for actors in alike.values() if category(actors[0]) in categories for actor in actors)

    def _by_meaning(self, words: list[str]) -> Iterator[tuple[list[str], list[Actor]]]:
        """Only for a noun that neither the catalogue nor the scene knows."""
        start = next((at for at, word in enumerate(words[:-1]) if not is_adjective(word)), len(words) - 1)
        noun, directory = " ".join(words[start:]), self.directory
        if kind_named(noun) or is_adjective(words[-1]) or joined(words[start:]) in directory.vocabulary:
            return
        if kind := synonyms.kind_meant(noun):
            yield words[:start], directory.named(self.geometry, list(stems(kind)))[0]
        elif (head := singular(words[-1])) not in catalogue_words() | directory.vocabulary and (
            meant := synonyms.word_meant(head, directory.uncatalogued[:_MOST_OWN_NOUNS])
        ):
            yield words[:-1], self.named([meant])

    def _counted(self, text: str, phrase: NounPhrase, actors: list[Actor]) -> Found:
        if phrase.count or phrase.pointing:
            pointed = among(actors, self.selection)
            if phrase.pointing and not pointed:
                pointed = among(actors, self._marked()) or among(actors, self.subjects)
            actors = pointed if len(pointed) >= (phrase.count or 1) else actors
        if phrase.count and len(actors) < phrase.count:
            raise Missing(text, f"asks for {phrase.count}, but the scene has only {len(actors)}.")
        return Found(actors if phrase.definite else actors[: phrase.count], phrase.count)

    def _marked(self) -> list[Actor]:
        """The walls and floors at the marked place, which are pointed at without being selected."""
        near = self.geometry.meshes_near(np.array([self.point, self.point])) if self.point else []
        return [actor for actor in near if self.geometry.role(actor) != "object"]

    def _narrowed(
        self, actors: list[Actor], adjectives: list[str], phrase: NounPhrase, where: Sequence[Place]
    ) -> list[Actor]:
        ranks: list[str] = []
        words = list(adjectives)
        while words and actors:
            negated = words[0] == "not" and len(words) > 1
            words = words[negated:]
            size = 2 if words[1:] and qualifiers.is_look(" ".join(words[:2])) else 1
            word, words = " ".join(words[:size]), words[size:]
            if qualifiers.is_rank(word) and not negated:
                labelled = [actor for actor in actors if word in names_of(actor).own]
                is_order = any(qualifiers.ordinal(each) is not None for each in adjectives if each != word)
                actors, ranks = (labelled, ranks) if labelled and not is_order else (actors, [*ranks, word])
            else:
                fitting = self._described(actors, word, phrase)
                actors = among(actors, fitting, keep=False) if negated else fitting
        nth = next((at for at in map(qualifiers.ordinal, ranks) if at is not None), None)
        # "The lamp on the desk nearest the door" compares only those on the desk.
        for place in sorted(where, key=lambda each: each.relation in ("near", "nearest", "far")):
            if actors and nth is not None and place.relation in ("nearest", "far"):
                in_turn = places.by_distance(self.geometry, among(actors, place.anchors, keep=False), place)
                return [actor for _, actor in in_turn[nth : nth + (phrase.count or 1)]]
            if actors:
                actors = places.related(self.geometry, self.view, actors, place, None if ranks else phrase.count)
        return self._by_rank(actors, ranks, nth, phrase.count) if actors and ranks else actors

    def _described(self, actors: list[Actor], word: str, phrase: NounPhrase) -> list[Actor]:
        geometry, stem = self.geometry, singular(word)
        if stem in grammar.OTHERS:
            spoken = among(self.subjects, actors) or among(self.selection, actors) or self.subjects or self.selection
            return among(actors, spoken, keep=False) if spoken or phrase.words[-1] != "everything" else []
        if word in _RECENT:
            return self._recent(actors, word, singular(phrase.words[-1]) in grammar.ANY_THING)
        labelled = [actor for actor in actors if stem in names_of(actor).own]
        if qualifiers.is_look(word):  # A "red cube" that has been painted blue still answers to its label.
            return qualifiers.of_look(geometry, actors, word) or labelled
        if test := qualifiers.STATES.get(word):
            return in_order([*labelled, *(actor for actor in actors if test(geometry, actor))])
        if by_name := labelled or [actor for actor in actors if stem in names_of(actor).words]:
            return by_name
        if word in VAGUE:
            return actors
        if word == "corner":
            return places.related(geometry, self.view, actors, Place(word, self.named(["floor"])), None)
        kind = kind_named(f"{word} {phrase.words[-1]}")
        if word in ROOMS.values():
            return _in_room(actors, word, singular(phrase.words[-1]), kind)
        holders = [] if kind else self.directory.named(geometry, [word])[0]  # "the sofa cushions"
        return places.related(geometry, self.view, actors, Place("on", holders), None) if holders else []

    def _recent(self, actors: list[Actor], word: str, unnamed: bool) -> list[Actor]:
        if word == "selected":
            return among(actors, self.selection)
        changed = among(actors, self.subjects)
        if word == "changed":  # Only the last change is known, so an earlier one leaves a question.
            return changed or ([] if unnamed else actors)
        return changed if actors[-1] in changed else actors[-1:]

    def _by_rank(self, actors: list[Actor], ranks: list[str], nth: int | None, count: int | None) -> list[Actor]:
        extremes = [word for word in ranks if word in qualifiers.EXTREMES]
        if extremes == ["new"] and count is None and actors[-1] in self.subjects:
            return among(actors, self.subjects)
        if nth is not None:
            if extremes:
                actors = [actor for _, actor in qualifiers.ranked(self.geometry, self.view, actors, extremes[0])]
            elif len({unnumbered(actor.label) for actor in actors}) == 1:
                actors = sorted(actors, key=lambda actor: number_in(actor.label) or 1)
            return actors[nth : nth + (count or 1)]
        if any(word in qualifiers.MIDDLE for word in ranks):
            line, count = qualifiers.in_line(self.geometry, actors), min(count or 1, len(actors))
            return in_order(line[(len(line) - count) // 2 : (len(line) + count + 1) // 2])
        for word in extremes:
            order = qualifiers.ranked(self.geometry, self.view, actors, word)
            actors = qualifiers.leaders(order, count if word is extremes[-1] else None)
        return actors


def _in_room(actors: list[Actor], room: str, noun: str, kind: str | None) -> list[Actor]:
    """A scene does not say which room it is, so the word only rules out what is named for another room or kind."""
    if kind and stems(kind) == (room, noun):
        return []
    fitting = [actor for actor in actors if not names_of(actor).own & set(ROOMS.values())]
    return [actor for actor in fitting if names_of(actor).own == {noun}] if kind else fitting
