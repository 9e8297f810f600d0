"""The stretches of a request that may name things. Each is whole, so that "the pool table" is never "the table"."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent.local import lexicon
from agent.local.wording import Wording
from scenewright.assets.names import kind_named, require_kind
from scenewright.core.errors import Ambiguous, NotFound
from scenewright.core.words import singular
from scenewright.scene.references import Resolver
from tools.spawning import CLASSES

_LINKS = lexicon.PREPOSITIONS | {"that", "which", "is", "are", "'s", "the", "left", "right", "front", "top", "but"}
_DESTINATIONS = {"to", "onto", "into", "for", "of", "between", "towards", "toward", "facing", "face", "faces"}


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    words: frozenset[int]
    reference: str  # as a target or an anchor
    asset: str | None = None  # as something new; "the lamp" cannot be
    count: float = 1
    indefinite: bool = False  # "a lamp" or "two lamps"
    present: bool = False  # whether the scene has such a thing
    familiar: bool = False  # whether the scene or the catalogue has
    needed: bool = True  # whether a call that leaves it out would miss the point
    pronoun: bool = False
    shines: bool = False  # of a pronoun: whether it stands for a light


class Phrases:
    """`simple` are single nouns with their adjectives, and `longer` the other ways to read the same words."""

    def __init__(self, wording: Wording, resolver: Resolver) -> None:
        self._wording, self._resolver = wording, resolver
        self._present = functools.cache(self._resolves)
        self._numbers = {at: each for each in wording.quantities for at in each.span}
        self._valued = {at for _, span in wording.values for at in span}
        self.simple: list[Phrase] = []
        self.longer: list[Phrase] = []
        at = 0
        while at < len(wording.words):
            at = self._read(at)
        self.longer += list(self._qualified())

    def _read(self, start: int) -> int:
        """Notes the phrase that begins at `start`, if one does, and gives the place to go on from."""
        wording, head = self._wording, self._after_determiners(start)
        end = head
        while self._is_content(end):
            end += 1
        if end == head:
            if wording[start] in lexicon.PRONOUNS and wording[start + 1] not in ("is", "are", "'s"):
                word = wording[start]
                phrase = Phrase(start, start + 1, frozenset([start]), word, needed=False, pronoun=True)
                self.simple.append(replace(phrase, shines=self._shines(word)))
                return start + 1
            return max(head, start + 1)
        if head == start and self._is_verb(start, end):
            start = head = start + 1
        is_mood = head == start and end - 2 in self._valued and wording[end - 1] == "light"  # "morning light"
        if head == end or is_mood:
            return end
        if wording[end] in ("of", "and") and self._is_content(end + 1):  # "a stack of books", "the red and blue cubes"
            further = next(at for at in range(end + 1, len(wording.words) + 1) if not self._is_content(at))
            joins = wording[end] == "of" or end - 1 in self._valued
            if joins and (whole := self._longest_known(start, head, further)) and whole.end > end:
                self.simple.append(whole)
                return further
        if (
            (number := self._numbers.get(end))
            and not number.measure
            and self._present(wording.text(range(head, end + 1)))
        ):
            end += 1  # "chair 2"
        known, last = self._longest_known(start, head, end), end
        # A rock is a thing, though "rock" is a material too.
        least = known.end if known else head + (head > start and bool(kind_named(wording[head])))
        while last > least and self._names_nothing(last - 1):
            last -= 1
        if known and last > known.end and not kind_named(wording[last - 1]):
            self.simple.append(known)  # Only the model can tell "make the lamp glow" from "remove the lamp shade".
            self.longer.append(self._phrase(start, head, last))
        elif last > head:
            self.simple.append(self._phrase(start, head, last))
        return end

    def _after_determiners(self, start: int) -> int:
        wording, at = self._wording, start
        while True:
            word, number = wording[at], self._numbers.get(at)
            if number and not (word == "one" and at > start) and (not number.measure or at > start):
                at = number.span.stop
                at += bool(number.measure) and any(wording[at] in words for words in lexicon.DIMENSIONS.values())
            elif word in lexicon.PRONOUNS and wording[at + 1] in lexicon.DEFINITE | lexicon.INDEFINITE:
                return at
            elif word in lexicon.DEFINITE | lexicon.INDEFINITE or (word == "of" and at > start):
                at += 1
            else:
                return at

    def _is_content(self, at: int) -> bool:
        word = self._wording[at]
        is_number = at in self._numbers and (word != "one" or self._numbers[at].measure is not None)
        return word[-1:].isalnum() and word not in lexicon.FUNCTION_WORDS and not is_number

    def _is_verb(self, at: int, end: int) -> bool:
        """The first word of substance in a clause is, unless it begins a name, as in "table lamp off"."""
        wording, before = self._wording, at - 1
        while wording[before] in lexicon.FUNCTION_WORDS - lexicon.JOINERS - lexicon.PLACES:
            before -= 1
        if before >= 0 and wording[before] not in lexicon.JOINERS:
            return False
        known = self._longest_known(at, at, end)
        return not known or wording[known.end] in lexicon.DEFINITE | lexicon.INDEFINITE | {
            "it",
            "them",
            "me",
            "us",
            "up",
        }

    def _names_nothing(self, at: int) -> bool:
        word = self._wording[at]
        return at in self._valued or word in lexicon.NOT_THINGS or singular(word) in lexicon.NOT_THINGS | lexicon.IDLE

    def _longest_known(self, start: int, head: int, end: int) -> Phrase | None:
        for stop in range(end, head, -1):
            phrase, noun = self._phrase(start, head, stop), self._wording[stop - 1]
            # "In red" and "to glass" are looks, and "the room" is no one thing.
            if noun in ("room", "scene", "lighting") or (start == head and stop - 1 in self._valued):
                continue
            if phrase.present or (phrase.asset and _is_asset(phrase.asset)):
                return phrase
        return None

    def _phrase(self, start: int, head: int, end: int) -> Phrase:
        wording = self._wording
        measures = [at for at in range(start, head) if at in self._numbers and self._numbers[at].measure]
        words = frozenset(range(start, end)) - set(range(measures[0], head) if measures else ())
        determiners = {wording[at] for at in range(start, head)}
        numbers = [self._numbers[at] for at in words if at < head and at in self._numbers]
        noun = wording.text(at for at in range(head, end) if wording[at] not in lexicon.IDLE or at == end - 1)
        definite = bool(determiners & lexicon.DEFINITE)
        reference = wording.text(words) if numbers else wording.text(words).removeprefix("the ")
        present = self._present(reference)
        uncountable = "some" in determiners and singular(noun) == noun
        familiar = present or _is_asset(noun)
        is_label = present and head == start and not _is_asset(noun)
        needed = familiar or head > start or wording[start - 1] in lexicon.PLACES
        return Phrase(
            start,
            end,
            words,
            reference,
            asset=None if definite or is_label else noun,
            count=numbers[0].value if numbers and not uncountable else 1,
            indefinite=head > start and not definite,
            present=present,
            familiar=familiar,
            needed=needed and (present or wording[start - 1] != "for"),  # "for the guests"
        )

    def _qualified(self) -> Iterator[Phrase]:
        """Such as "the lamp on the left", or "the mug on the desk by the window"."""
        wording = self._wording
        destinations = _DESTINATIONS | ({"at"} if lexicon.AIMING & set(wording.words) else set())
        for index, first in enumerate(self.simple):
            if first.pronoun:
                continue
            ends, end = [], first.end
            for other in self.simple[index + 1 : index + 3]:
                link = [wording[at] for at in range(end, other.start)]
                if not link or not set(link) <= _LINKS or link[0] in destinations:
                    break
                ends.append(end := other.end)
            after = wording.text(range(first.end, min(first.end + 3, len(wording.words))))
            if after in ("on the left", "on the right", "in the middle") and wording[first.end + 3] != "of":
                ends.append(first.end + 3)
            for end in ends:
                reference = f"{first.reference} {wording.text(range(first.end, end))}"
                words = first.words | set(range(first.end, end))
                yield replace(
                    first, end=end, words=words, reference=reference, asset=None, present=self._present(reference)
                )

    def _shines(self, pronoun: str) -> bool:
        return self._present(pronoun) and any(actor.lights for actor in self._resolver.fitting(pronoun))

    def _resolves(self, words: str) -> bool:
        try:
            return bool(self._resolver.fitting(words))
        except NotFound:
            return False
        except Ambiguous:
            return True


@functools.lru_cache(maxsize=1024)
def _is_asset(words: str) -> bool:
    try:
        require_kind(words)
    except NotFound:
        return any(singular(words) in names for names in CLASSES.values())
    return True
