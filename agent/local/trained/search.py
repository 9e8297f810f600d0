"""The model's readings of a request, likeliest first, with the probability that it gives to each."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from agent.local.server import Candidate
from agent.local.trained import shorthand
from agent.local.trained.prompt import END
from agent.local.trained.shorthand import Call

# From the tokens so far: for each further token of the likeliest way on, it and its rivals.
Continuation: TypeAlias = Callable[[Sequence[int]], list[list[Candidate]]]
_LEAST = 0.01
_MOST_TRIES = 6


class Reading(NamedTuple):
    lines: list[str]
    probability: float

    @property
    def calls(self) -> list[Call]:
        return list(map(shorthand.parsed, self.lines))


def readings(continuation: Continuation, allows: Callable[[str], bool]) -> Iterator[Reading]:
    """A best-first search, which asks the model again only when the next reading is wanted."""
    frontier: list[tuple[float, str, tuple[int, ...]]] = [(-1.0, "", ())]
    tries = 0
    while frontier:
        negated, text, tokens = heapq.heappop(frontier)
        if text.endswith(END):
            yield Reading([line.strip() for line in text.removesuffix(END).split("\n")], -negated)
        elif (tries := tries + 1) <= _MOST_TRIES:
            for likeliest, *rivals in continuation(tokens):
                for each in rivals:
                    if -negated * each.probability >= _LEAST and allows(text + each.text):
                        heapq.heappush(frontier, (negated * each.probability, text + each.text, (*tokens, each.id)))
                if not allows(text := text + likeliest.text):
                    break
                negated, tokens = negated * likeliest.probability, (*tokens, likeliest.id)
                if text.endswith(END):
                    heapq.heappush(frontier, (negated, text, tokens))
                    break
