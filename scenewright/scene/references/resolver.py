"""Reads a reference: lists, exceptions and places first, then the noun and its adjectives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scenewright.assets.names import kind_named
from scenewright.core.errors import Ambiguous, NotFound, near_matches, quoted
from scenewright.core.words import folded, is_slip_of, listed, plural, singular, tokens
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references import nouns, qualifiers
from scenewright.scene.whereabouts import telling_description

_ARTICLES = {"the", "my", "our", "that", "this", "those", "these", "of", "hand", "most", "colored", "coloured"}
_ANY_ONE = {"a", "an", "any", "either", "one"}
_EVERY = {"all", "every", "each", "everything"}
_COUNTS = {
    word: number
    for number, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2)
} | {"both": 2}
_RECALLED = {"it", "them", "they", "itself", "both", "both of them", "all of them", "each", "each of them", "the same"}
_POINTED_AT = re.compile(r"(this|that|these|those)( ones?| things?| objects?| two)?|(the )?(selection|selected( \w+)?)")
_OTHERS = {"other", "rest", "remaining", "another", "else"}
_EXCEPT = re.compile(r" (?:except for|except|but not|but|apart from|other than|besides) ")
_PLACES = {
    "left": r"(?:to|on|at) the left of|left of",
    "right": r"(?:to|on|at) the right of|right of",
    "front": r"in front of",
    "behind": r"behind",
    "far": r"(?:far|farthest|furthest|farther|further)(?: away)? from",
    "near": r"(?:nearest|closest|nearer|closer|close|next|near) to|nearest|near|beside|by|around|against|at",
    "on": r"on top of|on|from|off",
    "in": r"inside of|inside|in",
    "under": r"underneath|under|beneath|below",
    "above": r"above|over",
    "with": r"with|holding",
}
_PLACE = re.compile(
    r"(?: (?:that|which) (?:is|are))?(?: standing| sitting| lying| hanging)? (?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PLACES.items())
    + ") "
)
_SIDE = re.compile(r" (?:on|at|in|to) (?:the )?(left|right|middle|centre|center|front|back|top|bottom)(?: side)?$")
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
        if (
            labelled := self._labelled(folded(words))
            or self._labelled(text)
            or self._labelled(text.removeprefix("the "))
        ):
            exact = [actor for actor in labelled if actor.label == words]
            return _Found(
                exact if exact and all(folded(each.label) == folded(words) for each in labelled) else labelled
            )
        if text in _RECALLED or _POINTED_AT.fullmatch(text):
            return self._pronoun(text)
        if len(parts := _EXCEPT.split(text, maxsplit=1)) == 2:
            spared = {actor.id for actor in self.many(parts[1])}
            whole = self._read(parts[0] if parts[0] != "all" else "everything")
            return self._some(text, [actor for actor in whole.actors if actor.id not in spared], whole.count)
        if len(parts := [part for part in re.split(r", and |, ?| and | & ", text) if part]) > 1:
            return self._list(parts)
        if side := _SIDE.search(text):
            return self._phrase(text, [side[1], *tokens(text[: side.start()])])
        for place in _PLACE.finditer(text):
            if set(said := tokens(text[: place.start()])) - _ARTICLES:
                assert place.lastgroup
                return self._phrase(text, said, (place.lastgroup, self.fitting(text[place.end() :])))
        return self._phrase(text, tokens(text))

    def _labelled(self, label: str) -> list[Actor]:
        """Beside "chair 2", the label "chair" is only the name of their kind, and "chair 1" is the first."""
        found = self._by_label.get(label, [])
        if found and all(kind_named(label) == self._geometry.kind(actor) != None for actor in found):  # noqa: E711
            return [
                each for other, actors in self._by_label.items() if nouns.unnumbered(other) == label for each in actors
            ]
        return found or (self._by_label.get(label[:-2], []) if label.endswith(" 1") else [])

    def _pronoun(self, text: str) -> _Found:
        if text in _RECALLED:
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
        counts = [
            _COUNTS.get(word) or int(word) for word in said[:-1] if word in _COUNTS or re.fullmatch("[0-9]{1,6}", word)
        ]
        words = [self._mended(word) for word in said if word not in _ARTICLES | {","}]
        any_one = bool(words[1:]) and words[0] in _ANY_ONE
        several = bool(_EVERY & set(said)) or (bool(words) and singular(words[-1]) != words[-1]) or "rest" in words
        count = counts[0] if counts else None if several and not any_one else 1
        words = [
            word
            for word in words[any_one:]
            if word == "everything" or not (word in _EVERY or word in _COUNTS or (counts and word == str(count)))
        ]
        if not words or singular(words[-1]) in _OTHERS:
            words.append("one")
        stemmed = [singular(word) for word in words]
        for start in range(len(words)):
            close, loose = nouns.named(self._geometry, tuple(stemmed[start:]))
            if stemmed[start:] == ["one"] and self._subjects:  # "the red one" is of the kind just spoken of
                kinds = {self._geometry.kind(actor) for actor in self._subjects}
                close = [actor for actor in self._geometry.snapshot if self._geometry.kind(actor) in kinds]
            for pool in (close, close + loose) if count == 1 or len(close) > 1 else (close + loose,):
                if actors := self._narrowed(pool, words[:start], place, count):
                    pointed = (
                        [actor for actor in actors if actor in self._selection]
                        if count == 1 or said[0] in ("these", "those")
                        else []
                    )
                    recalled = (
                        [actor for actor in actors if actor in self._subjects]
                        if said[0] in ("that", "those", "this", "these")
                        else []
                    )
                    actors = pointed or recalled or actors
                    if counts and len(actors) < counts[0]:
                        raise NotFound(f"{quoted(text)} asks for {count}, but the scene has only {len(actors)}.")
                    indefinite = any_one or (bool(counts) and said[0] not in ("the", "both", "all"))
                    return _Found(actors[:count] if indefinite else actors, count)
        raise self._missing(text, stemmed)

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
            elif word in _OTHERS:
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
        if known or qualifiers.of_look(self._geometry, [], word) is not None:
            return word
        meant = [each for each in self._vocabulary if is_slip_of(stem, each) or is_slip_of(word, each)]
        if len(meant) != 1:
            return word
        return plural(meant[0]) if stem != word and not is_slip_of(word, meant[0]) else meant[0]

    def _some(self, text: str, actors: list[Actor], count: int | None) -> _Found:
        if not actors:
            raise NotFound(f"Nothing in the scene fits {quoted(text)}.")
        return _Found(actors, count)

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
