"""A request in clauses, each of which a call may answer, alone or with the clauses before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from agent.local import lexicon
from agent.local.phrases import Phrase, Phrases
from agent.local.wording import Wording
from scenewright.scene.references import Resolver

_MOST_JOINED = 3
_SWITCHING = {"turn", "switch", "flick", "flip"}


@dataclass(frozen=True)
class Passage:
    """One clause or a few. `phrases` are those that lie within it, and `lists` those joined by "and"."""

    wording: Wording
    positions: frozenset[int]
    simple: list[Phrase]
    phrases: list[Phrase]
    lists: list[list[Phrase]]
    follows_a_call: bool

    @cached_property
    def said(self) -> set[str]:
        return {self.wording[at] for at in self.positions}

    @cached_property
    def loose(self) -> frozenset[int]:
        """The words that are no part of a thing's name."""
        return self.positions.difference(*(phrase.words for phrase in self.simple if phrase.needed or phrase.pronoun))

    def find(self, words: frozenset[str] | set[str]) -> frozenset[int]:
        return frozenset(at for at in self.loose if self.wording[at] in words)

    @cached_property
    def needed(self) -> frozenset[int]:
        """The words that a call must account for: things, numbers, colours and the like."""
        wording = self.wording
        spans = [span for _, span in wording.values] + [each.span for each in wording.quantities]
        values = {at for span in spans for at in span if wording[at] != "one"} & self.loose
        things = {at for phrase in self.simple if phrase.needed for at in phrase.words}
        return frozenset(values | things | (self.find({"on", "off"}) if self.is_switching else set()))

    @property
    def is_switching(self) -> bool:
        """As in "turn on the lamp" or "lamp off", but not "turn the lamp on the desk" or "put it on the left"."""
        wording, starts = self.wording, {phrase.start for phrase in self.simple}
        switches = (wording[at - 1] in _SWITCHING or at + 1 not in starts for at in self.find({"on", "off"}))
        return any(switches) and not self.find({"left", "right", "top", "middle"})

    @property
    def opening(self) -> tuple[str, str]:
        first = min(self.positions, default=0)
        return self.wording[first], self.wording[first + 1]

    @property
    def is_question(self) -> bool:
        first, second = self.opening
        if first == "do":
            return second in ("you", "we", "i")
        return first in lexicon.QUESTIONS and second not in ("about", "not", "don't")  # Those propose something.


class Clauses:
    def __init__(self, wording: Wording, resolver: Resolver) -> None:
        self._wording, self._phrases = wording, Phrases(wording, resolver)
        self._lists = list(self._joined())
        self._clauses = [each for clause in self._split() for each in self._distributed(clause)]

    def __len__(self) -> int:
        return len(self._clauses)

    def passages(self, first: int) -> Iterator[tuple[int, Passage]]:
        """What the call after `first` clauses may answer, shortest first, each with the clauses then answered."""
        for last in range(first, min(first + _MOST_JOINED, len(self))):
            yield last + 1, self.passage(first, last + 1)

    def passage(self, first: int, end: int) -> Passage:
        clauses = self._clauses[first:end]
        positions = frozenset[int]().union(*clauses)
        simple = [each for each in self._phrases.simple if each.words <= positions]
        # In "take the mug and put it on the desk", "it" is the mug, and not what was last changed.
        named = [clause for clause in clauses if any(e.words <= clause and not e.pronoun for e in simple)]
        offered = [each for each in simple if not (each.pronoun and named and each.start > max(named[0]))]
        longer = [each for each in self._phrases.longer if each.words <= positions]
        lists = [group for group in self._lists if all(each in simple for each in group)]
        return Passage(self._wording, positions, simple, offered + longer, lists, first > 0)

    def _joined(self) -> Iterator[list[Phrase]]:
        """Lists of things, but not the middle of "move the mug to the desk and the plate to the shelf"."""
        wording, groups = self._wording, list[list[Phrase]]()
        for phrase in (each for each in self._phrases.simple if not each.pronoun):
            last = groups[-1][-1] if groups else None
            if last and wording.text(range(last.end, phrase.start)) in ("and", ",", ", and", "&"):
                before = wording[groups[-1][0].start - 1]
                goes_on = wording[phrase.end] in lexicon.PREPOSITIONS
                if before in ("between", "of") or not (before in lexicon.PREPOSITIONS and goes_on):
                    groups[-1].append(phrase)
                    continue
            groups.append([phrase])
        return (group for group in groups if len(group) > 1)

    def _split(self) -> Iterator[frozenset[int]]:
        wording = self._wording
        spans = [range(group[0].start, group[-1].end) for group in self._lists]
        spans += [range(each.start, each.end) for each in (*self._phrases.simple, *self._phrases.longer)]
        within = {at for span in (*spans, *(each.span for each in wording.quantities)) for at in span}
        within |= {at for at, word in enumerate(wording.words) if word == "so" and wording[at + 1] in ("that", "it")}
        clause: list[int] = []
        for at in range(len(wording.words) + 1):
            if wording[at] and (wording[at] not in lexicon.JOINERS or at in within):
                clause += [at] if clause or wording[at] not in lexicon.POLITE else []
            elif clause:
                forbids = wording[clause[0]] in lexicon.NEGATIONS or wording.text(clause[:2]) == "do not"
                if not forbids:
                    yield frozenset(clause)
                clause = []

    def _distributed(self, clause: frozenset[int]) -> Sequence[frozenset[int]]:
        """In "put a mug and a plate on the desk" there is a clause for each, as a call makes one kind of thing."""
        for group in self._lists:
            if group[0].start in clause and group[0].indefinite and self._wording[group[0].start - 1] != "between":
                shared = clause - set(range(group[0].start, group[-1].end))
                return [shared | each.words for each in group]
        return [clause]
