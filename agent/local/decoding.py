"""Greedy decoding under a grammar, in which the model is asked only where the allowed texts part ways."""

import itertools
import json
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os.path import commonprefix

from agent.local.server import Token

# Byte-level tokenizers never join across these, so text that is cut between two is read as it would have been written.
_PIECE = re.compile(r" ?[^\W\d_]+| ?\d+| ?(?:[^\w\s]|_)+|\s")


@dataclass(frozen=True)
class Reply:
    """`decisions` has the place in `text` and the probability of each token that the model chose."""

    text: str
    decisions: list[tuple[int, float]]

    def probability(self, length: int, after: int = 0) -> float:
        """That the model would have chosen so with no grammar, in the first `length` characters but `after` some."""
        return math.prod(chance for at, chance in self.decisions if after <= at < length)


def choose(texts: Iterable[str], next_token: Callable[[str, str], Token]) -> Reply:
    """`next_token` takes the text so far and a grammar for the rest. What is forced is read, at a third of the cost
    of writing it, and a forced ending costs nothing. The first word is always asked for, to learn its probability."""
    left, written = sorted(set(texts)), ""
    decisions: list[tuple[int, float]] = []
    while len(left) > 1 or not decisions:
        shared = commonprefix([_PIECE.findall(text) for text in left])  # noqa: RUF071 - of text, not of paths
        written = max(written, "".join(shared if decisions else itertools.takewhile(str.isspace, shared)), key=len)
        token = next_token(written, gbnf(text[len(written) :] for text in left))
        decisions.append((len(written), token.probability))
        written += token.text
        # No text is the end of the reply, or else part of a character, of which the first that fits is taken.
        fitting = [text for text in left if text.startswith(written)]
        left = fitting if token.text and fitting else left[:1]
    return Reply(left[0], decisions)


def gbnf(texts: Iterable[str]) -> str:
    """With shared beginnings written once, since llama.cpp tests every token against every open alternative."""
    return f"root ::= {_alternatives(sorted(set(texts)))}"


def _alternatives(texts: list[str]) -> str:
    shared = commonprefix(texts)  # noqa: RUF071
    literal = json.dumps(shared, ensure_ascii=False)
    if len(texts) == 1:
        return literal
    groups = itertools.groupby((text[len(shared) :] for text in texts), key=lambda text: text[:1])
    return f"{literal} ({' | '.join(_alternatives(list(group)) for _, group in groups)})"
