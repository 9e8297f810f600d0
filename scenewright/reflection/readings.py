"""What a query's words can stand for, among the terms of one catalogue."""

import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from scenewright.core.words import is_slip_of
from scenewright.reflection.wording import is_filler, senses, stem

_BY_GLOSSARY, _BY_SLIP, _BY_PREFIX = 0.85, 0.9, 0.7  # how far each is trusted, where the word itself has 1
_PARTICLES = frozenset({"on", "off", "up", "down", "out", "back", "away"})
_PARTICLE_REACH = 5  # words, as in "turn the big red lamp off"


class Reading(NamedTuple):
    places: tuple[int, ...]  # of the query's words
    terms: tuple[str, ...]  # a member must have them all
    strength: float


class Reader:
    def __init__(self, terms: Mapping[str, int], words: Sequence[str]) -> None:
        """`words` are whole words, sorted."""
        self._terms, self._words = terms, words

    def read(self, words: Sequence[str], alike: Callable[[str], list[tuple[str, float]]]) -> Iterator[Reading]:
        """`alike` gives words of a like meaning, each with a strength."""
        stems = [stem(word) for word in words]
        for place, word in enumerate(words):
            if is_filler(word):
                continue
            for other, strength in [(word, 1.0), *alike(word), *self._mended(word)]:
                yield from self._meaning((place,), tuple(map(stem, other.split())), strength, literally=True)
        for place, word in enumerate(words):
            phrases: list[tuple[int, ...]] = [tuple(range(place - size, place + 1)) for size in (1, 2) if size <= place]
            if word in _PARTICLES:
                phrases += [(verb, place) for verb in range(max(place - _PARTICLE_REACH, 0), place - 1)]
            for places in phrases:
                counted = tuple(each for each in places if not is_filler(words[each])) or places[:1]
                yield from self._meaning(counted, tuple(stems[each] for each in places), 1.0, literally=False)
            if place and (compound := stem(words[place - 1] + word)) in self._terms:
                yield Reading((place - 1, place), (compound,), 1.0)

    def _meaning(
        self, places: tuple[int, ...], stems: tuple[str, ...], strength: float, literally: bool
    ) -> Iterator[Reading]:
        glossed = [(terms, strength * _BY_GLOSSARY) for terms in senses().get(stems, ())]
        for terms, trust in [(stems, strength), *glossed] if literally else glossed:
            if terms and all(term in self._terms for term in terms):
                yield Reading(places, terms, trust)

    def _mended(self, word: str) -> Iterator[tuple[str, float]]:
        """An unknown word as two words run together, as a slip, or as the start of a word."""
        if stem(word) in self._terms or (stem(word),) in senses() or not 3 <= len(word) <= 30:
            return
        for cut in range(3, len(word) - 2):
            if stem(word[:cut]) in self._terms and stem(word[cut:]) in self._terms:
                yield f"{word[:cut]} {word[cut:]}", _BY_SLIP
        first, last = (bisect.bisect_left(self._words, letter) for letter in (word[0], chr(ord(word[0]) + 1)))
        for known in self._words[first:last]:
            if is_slip_of(word, known, boldly=True):
                yield known, _BY_SLIP
            elif known.startswith(word):
                yield known, _BY_PREFIX
