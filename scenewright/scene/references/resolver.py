"""Reads a reference: lists, exceptions and places first, then the noun and its adjectives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scenewright.assets.names import kind_named
from scenewright.core.errors import Ambiguous, NotFound, near_matches, quoted
from scenewright.core.words import folded, is_slip_of, listed, plural, singular, stems, tokens
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references import grammar, nouns, qualifiers
from scenewright.scene.references.grammar import NounPhrase
from scenewright.scene.whereabouts import telling_description

_MOST_CANDIDATES = 12


@dataclass(frozen=True)
class _Found:
    actors: list[Actor]
    count: int | None = 1  # how many the words ask for; None is all that fit


class Resolver:
    """`subjects` are what the last change was about, and `selection` what the user has selected."""

    def __init__(
        self, geometry: Geometry, view: View, subjects: Sequence[str] = (), selection: Sequence[str] = ()
    ) -> None:
        self._geometry, self._view = geometry, view
        self._subjects, self._selection = (
            [geometry.snapshot[each] for each in ids if each in geometry.snapshot] for ids in (subjects, selection)
        )

    def many(self, words: str) -> list[Actor]:
        """Every actor meant. Raises `NotFound`, or `Ambiguous` where the words fit more than they ask for."""
        found = self._read(words)
        if found.count is not None and len(found.actors) > found.count:
            raise self.ambiguity(words, found.actors)
        return found.actors

    def one(self, words: str) -> Actor:
        actors = self.many(words)
        if len(actors) > 1:
            raise self.ambiguity(words, actors)
        return actors[0]

    def fitting(self, words: str) -> list[Actor]:
        """All that the words could mean, however many."""
        return self._read(words).actors

    def ambiguity(self, words: str, actors: Sequence[Actor]) -> Ambiguous:
        candidates = [
            {"id": actor.id, "label": actor.label, "description": telling_description(self._geometry, actor)}
            for actor in actors[:_MOST_CANDIDATES]
        ]
        choices = [f"{each['label']} ({each['description']})" for each in candidates[:4]]
        choices += [f"one of {len(actors) - 4} more"] if len(actors) > 4 else []
        message = f"{quoted(words)} fits {len(actors)} things. Which do you mean: {listed(choices, 'or')}?"
        return Ambiguous(message, candidates=candidates, words=words)

    @cached_property
    def _by_label(self) -> dict[str, list[Actor]]:
        labels: dict[str, list[Actor]] = {}
        for actor in self._geometry.snapshot:
            labels.setdefault(folded(actor.label), []).append(actor)
        return labels

    def _read(self, words: str) -> _Found:
        if actor := self._geometry.snapshot.get(words.strip()):
            return _Found([actor])
        text = folded(words).strip("\"'“”‘’.?!")
        for label in (folded(words), text, text.removeprefix("the ")):
            if labelled := self._labelled(label):
                alike = all(folded(actor.label) == label for actor in labelled)  # They differ only in case.
                exact = [actor for actor in labelled if alike and actor.label == words]
                return _Found(exact or [actor for actor in labelled if actor in self._selection] or labelled)
        if text in grammar.RECALLED or grammar.POINTED_AT.fullmatch(text):
            return self._pronoun(text)
        if len(parts := grammar.EXCEPT.split(text, maxsplit=1)) == 2:
            return self._excepting(text, *parts)
        if len(parts := [part for part in re.split(r", and |, ?| and | & ", text) if part]) > 1:
            return self._list(parts)
        if side := grammar.SIDE.search(text):
            return self._phrase(text, [side[1], *tokens(text[: side.start()])])
        for place in grammar.PLACE.finditer(text):
            if set(said := tokens(text[: place.start()])) - grammar.ARTICLES:
                assert place.lastgroup
                return self._phrase(text, said, (place.lastgroup, self.fitting(text[place.end() :])))
        return self._phrase(text, tokens(text))

    def _excepting(self, text: str, whole: str, exception: str) -> _Found:
        found = self._read("everything" if whole == "all" else whole)
        spared = self._read(exception)
        among = [actor for actor in spared.actors if actor in found.actors]
        if spared.count is not None and len(among) > spared.count:
            raise self.ambiguity(exception, among)
        if not (rest := [actor for actor in found.actors if actor not in among]):
            raise NotFound(f"Nothing in the scene fits {quoted(text)}.")
        return _Found(rest, found.count)

    def _labelled(self, label: str) -> list[Actor]:
        """Beside "chair 2", the label "chair" is only the name of their kind, and "chair 1" is the first."""
        found = self._by_label.get(label, [])
        if found and all(stems(label) == stems(self._geometry.kind(actor) or "") for actor in found):
            return [
                each for other, actors in self._by_label.items() if nouns.unnumbered(other) == label for each in actors
            ]
        return found or (self._by_label.get(label[:-2], []) if label.endswith(" 1") else [])

    def _pronoun(self, text: str) -> _Found:
        if text in grammar.RECALLED:
            actors = self._subjects or self._selection
        else:
            actors = self._selection or ([] if "select" in text else self._subjects)
        if not actors:
            raise NotFound(f"Nothing is selected or has just changed, so {quoted(text)} is unclear. Name the thing.")
        return _Found(actors, None)

    def _list(self, parts: list[str]) -> _Found:
        actors: dict[str, Actor] = {}
        shared = singular(parts[-1].rpartition(" ")[2])
        for part in parts:
            # In "the red and blue cubes", each part is of one cube.
            lacks_noun = not any(nouns.named(self._geometry, (singular(part.rpartition(" ")[2]),)))
            try:
                found = self.many(part)
            except NotFound:
                if not lacks_noun or part is parts[-1]:
                    raise
                found = self.fitting(f"{part} {shared}")
            actors |= {actor.id: actor for actor in found}
        return _Found(list(actors.values()), None)

    def _phrase(self, text: str, said: list[str], place: tuple[str, list[Actor]] | None = None) -> _Found:
        phrase = NounPhrase.of([self._mended(word) for word in said])
        stemmed = [singular(word) for word in phrase.words]
        for start in range(len(stemmed)):
            for pool in self._pools(tuple(stemmed[start:]), phrase.count):
                if actors := self._narrowed(pool, phrase.words[:start], place, phrase.count):
                    return self._counted(text, phrase, actors)
        raise self._missing(text, stemmed)

    def _pools(self, noun: tuple[str, ...], count: int | None) -> list[list[Actor]]:
        """Where to look, in turn: those that the noun fits closely, then also those that it fits loosely."""
        close, loose = nouns.named(self._geometry, noun)
        if noun == ("one",):  # "The red one" is of the kind just spoken of.
            kinds = {self._geometry.kind(actor) for actor in self._subjects or self._selection}
            close = [actor for actor in loose if self._geometry.kind(actor) in kinds]
            return [close, loose]
        return [close, close + loose] if count == 1 or len(close) > 1 else [close + loose]

    def _counted(self, text: str, phrase: NounPhrase, actors: list[Actor]) -> _Found:
        if phrase.count == 1 or phrase.pointing:
            selected = [actor for actor in actors if actor in self._selection]
            actors = selected or [actor for actor in actors if phrase.pointing and actor in self._subjects] or actors
        if phrase.count and len(actors) < phrase.count:
            raise NotFound(f"{quoted(text)} asks for {phrase.count}, but the scene has only {len(actors)}.")
        return _Found(actors if phrase.definite else actors[: phrase.count], phrase.count)

    def _narrowed(
        self, actors: list[Actor], adjectives: list[str], place: tuple[str, list[Actor]] | None, count: int | None
    ) -> list[Actor]:
        geometry, ranks, words = self._geometry, [], list(adjectives)
        while words and actors:
            word = singular(words[0])
            pair = qualifiers.of_look(geometry, actors, " ".join(words[:2])) if words[1:] else None
            by_name = [actor for actor in actors if word in nouns.names_of(geometry, actor).words]
            if pair is not None:
                actors, words = pair, words[1:]
            elif word in grammar.OTHERS:
                actors = [actor for actor in actors if actor not in (self._subjects or self._selection)]
            elif word == "selected":
                actors = [actor for actor in actors if actor in self._selection]
            elif word in qualifiers.EXTREMES or word in qualifiers.ORDINALS or word in qualifiers.MIDDLE:
                labelled = [actor for actor in actors if word in tokens(actor.label)]
                actors, ranks = (labelled, ranks) if labelled else (actors, [*ranks, word])
            else:
                actors = qualifiers.of_look(geometry, actors, words[0]) or by_name
            words = words[1:]
        if place and actors:
            actors = qualifiers.related(geometry, self._view, actors, *place, None if ranks else count)
        return self._by_rank(actors, ranks, count) if actors and ranks else actors

    def _by_rank(self, actors: list[Actor], ranks: list[str], count: int | None) -> list[Actor]:
        extremes = [word for word in ranks if word in qualifiers.EXTREMES]
        nth = next((qualifiers.ORDINALS[word] for word in ranks if word in qualifiers.ORDINALS), None)
        middle = any(word in qualifiers.MIDDLE for word in ranks)
        if nth is None and not middle:
            for word in extremes:
                ranking = qualifiers.ranked(self._geometry, self._view, actors, word)
                actors = qualifiers.leaders(ranking, count if word is extremes[-1] else None)
            return actors
        order = extremes[0] if extremes else "left" if middle else "oldest"
        actors = [actor for _, actor in qualifiers.ranked(self._geometry, self._view, actors, order)]
        if nth is None:
            return actors[(len(actors) - 1) // 2 : len(actors) // 2 + 1]
        return actors[nth : nth + (count or 1)]

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {word for actor in self._geometry.snapshot for word in nouns.names_of(self._geometry, actor).words}

    def _mended(self, word: str) -> str:
        """A slip for a word of this scene's names, put right. A word that means something stays as it is."""
        stem = singular(word)
        known = stem in self._vocabulary or stem in qualifiers.EXTREMES or stem in nouns.ANY_THING or kind_named(word)
        if known or word in grammar.ARTICLES or qualifiers.of_look(self._geometry, [], word) is not None:
            return word
        meant = [each for each in self._vocabulary if is_slip_of(stem, each) or is_slip_of(word, each)]
        if len(meant) != 1:
            return word
        return plural(meant[0]) if stem != word and not is_slip_of(word, meant[0]) else meant[0]

    def _missing(self, text: str, stemmed: list[str]) -> NotFound:
        close, loose = ([], []) if stemmed[-1] in nouns.ANY_THING else nouns.named(self._geometry, (stemmed[-1],))
        labels = [actor.label for actor in self._geometry.snapshot]
        near = [actor.label for actor in (close or loose)[:3]] or near_matches(text.removeprefix("the "), labels)
        if close or loose:
            there = (f"{each.label} ({telling_description(self._geometry, each)})" for each in (close or loose)[:3])
            hint = f"Did you mean {listed(there, 'or')}?"
        else:
            hint = (
                f"Did you mean {listed(map(repr, near), 'or')}?" if near else "Describe the scene to see what is there."
            )
        return NotFound(f"Nothing in the scene fits {quoted(text)}. {hint}", near=near)
