"""Keeps the evaluation's sentences, and near copies of them, out of the training data."""

import difflib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from evaluation.suite_files import load_suite, text_of
from scenewright.core.words import singular

_IDLE = frozenset(["a", "an", "the", "please", "pls", "now", "just", "can", "could", "would", "you", "ok", "okay"])
_ALIKE = 0.85  # One word in seven may differ.
_TELLING = 5  # From this many words, a sentence counts even inside a longer one.


class Sentences:
    def __init__(self, texts: Iterable[str]) -> None:
        self._by_word: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for words in set(map(_words, texts)):
            for word in set(words):
                self._by_word[word].append(words)

    def has_one_like(self, text: str) -> bool:
        words = _words(text)
        shared = Counter(each for word in set(words) for each in self._by_word.get(word, ()))
        return any(_is_like(words, each) for each, count in shared.items() if count >= 0.7 * len(set(each)))


def evaluation_sentences(outside: Sequence[Path] = ()) -> Iterator[str]:
    """Those of every part of the suite, and of files or folders of JSON Lines with a `text`."""
    yield from (entry.case.say for entry in load_suite().entries)
    for path in (file for each in outside for file in (sorted(each.glob("*.jsonl")) if each.is_dir() else [each])):
        yield from (json.loads(line)["text"] for line in text_of(path).splitlines() if line.strip())


def _words(text: str) -> tuple[str, ...]:
    said = re.findall(r"\w+", re.sub("['’]", "", text.casefold()))
    return tuple(singular(word) for word in said if word not in _IDLE)


def _is_like(words: tuple[str, ...], kept: tuple[str, ...]) -> bool:
    is_inside = len(kept) >= _TELLING and f" {' '.join(kept)} " in f" {' '.join(words)} "
    return is_inside or difflib.SequenceMatcher(None, words, kept, autojunk=False).ratio() >= _ALIKE
