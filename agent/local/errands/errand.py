"""An errand, and the ways of looking at a request's words that its readers share."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from agent.local import cues, lexicon
from agent.local.quantities import Quantity
from agent.local.things import Things
from agent.local.wording import Wording
from scenewright.core.words import singular
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import generators_in
from tools.growing.choosing import owners_of

Found = tuple[dict[str, Any], range]

_LEADING = lexicon.MODALS | lexicon.POLITE | lexicon.words("you we i i'd we'd to let 's us want need like")
_ENDING_A_NAME = lexicon.JOINERS | lexicon.words("with using that which where please now at for to into from of")
_SMALL = lexicon.FUNCTION_WORDS | lexicon.POLITE | {"some", "several"}
_NEW_VERBS = cues.VOCABULARY - lexicon.FUNCTION_WORDS - {"seed"}


class Errand(NamedTuple):
    tool: str
    arguments: dict[str, Any]  # all, but for a target that is named as any other thing is
    words: frozenset[int]  # those that supplied them
    span: frozenset[int]  # all that is about it
    lacking: tuple[str, ...] = ()  # what must be added first, such as the cabin of "a forest around a cabin"


class Said:
    """The words as typed, so that no term is taken for a slip."""

    def __init__(self, wording: Wording, things: Things) -> None:
        self.wording, self.things = wording, things
        self._typed = [word.casefold() for word in wording.as_typed]

    def __len__(self) -> int:
        return len(self._typed)

    def __getitem__(self, at: int) -> str:
        return self._typed[at] if 0 <= at < len(self._typed) else ""

    def noun(self, at: int) -> str:
        return singular(self[at])

    def text(self, span: Iterable[int]) -> str:
        return " ".join(self[at] for at in span).strip()

    def first(self, words: Collection[str], span: Iterable[int]) -> int | None:
        return next((at for at in span if self[at] in words), None)

    def matches(self, span: range, pattern: str) -> Iterator[tuple[re.Match[str], range]]:
        """Each run of whole words that fits."""
        text = self.text(span)
        for found in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", text):
            first = span.start + text[: found.start()].count(" ")
            yield found, range(first, first + found[0].count(" ") + 1)

    def lead(self, verb: int) -> range:
        """The words that only lead up to it, such as "could you"."""
        at = verb
        while self.wording[at - 1] in _LEADING:
            at -= 1
        return range(at, verb)

    def may_be_verb(self, at: int) -> bool:
        return self.wording.starts_clause(self.lead(at).start)

    def number_at(self, at: int) -> Quantity | None:
        return next((each for each in self.wording.quantities if at in each.span), None)

    def clause(self, start: int) -> range:
        return range(start, self.first(lexicon.JOINERS - {"without"}, range(start + 1, len(self))) or len(self))

    def reach(self, start: int, own: Collection[int] = ()) -> range:
        """As far as the next thing to do. A verb among its `own` words goes on with this one."""
        for at in range(start + 1, len(self)):
            is_verb = self.wording.bases[at] in _NEW_VERBS and self.wording.starts_clause(at)
            has_object = self[at + 1] in lexicon.DETERMINERS | lexicon.PRONOUNS | {"me", "us"} or self.number_at(at + 1)
            if self[at] == "then" or (is_verb and has_object and not {at, at + 1, at + 2} & set(own)):
                return range(start, at)
        return range(start, len(self))

    def name_at(self, start: int) -> range:
        """The words for a thing that begin here: the most that the scene knows, or else all up to a small word."""
        limit = self.first(_ENDING_A_NAME, range(start + 1, len(self))) or len(self)
        spans = (range(start, end) for end in range(limit, start, -1) if self[end - 1] not in lexicon.PREPOSITIONS)
        known = next((span for span in spans if self.things.has(self.text(span))), None)
        plain = range(start, self.first(lexicon.PREPOSITIONS, range(start + 1, limit)) or limit)
        return known if known and known.stop >= plain.stop else plain

    @cached_property
    def generators(self) -> list[Actor]:
        """Those that are selected or spoken of come first."""
        context = self.things.context
        near = (*owners_of(context, context.viewpoint.selection), *owners_of(context, context.draft.subjects))
        return list(
            {each.id: each for each in (*near, *reversed(list(generators_in(context.draft.snapshot))))}.values()
        )


def small_words(said: Said, span: range) -> set[int]:
    """Those that name nothing."""
    return {at for at in span if said[at] in _SMALL or not said[at][-1:].isalnum()}
