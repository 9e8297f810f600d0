"""Finds functions and properties by the words in their names, classes and descriptions."""

import difflib
import functools
import math
import re
from collections import defaultdict

from scenewright.reflection.catalog import Catalog, Function, Property

_FILLER = frozenset({"a", "an", "the", "of", "to", "in", "it", "its", "is", "for", "and", "or", "k", "2", "b"})


def _terms(text: str) -> list[str]:
    words = (word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text))
    return [
        re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word.replace("colour", "color"))
        for word in words
        if word not in _FILLER
    ]


class _Index:
    def __init__(self, catalog: Catalog) -> None:
        self.members = list(catalog.members())
        self.weights: dict[str, dict[int, float]] = defaultdict(dict)
        for number, member in enumerate(self.members):
            name = _terms(member.name)
            # A word counts for most in a short name, and for least in a description.
            for terms, weight in (
                (_terms(member.description), 1.0),
                (_terms(member.owner), 1.5),
                (name, 2 + 2 / max(len(name), 1)),
            ):
                for term in terms:
                    self.weights[term][number] = weight


_index_of = functools.lru_cache(maxsize=4)(_Index)


def search(catalog: Catalog, query: str, limit: int) -> tuple[list[Function], list[Property]]:
    """The best `limit` of each kind. An empty query lists them in the catalogue's order."""
    index = _index_of(catalog)
    scores: dict[int, float] = defaultdict(float)
    for term in set(_terms(query)):
        for known in [term] if term in index.weights else difflib.get_close_matches(term, index.weights, 1, 0.8):
            postings = index.weights[known]
            rarity = math.log(1 + len(index.members) / len(postings))
            for number, weight in postings.items():
                scores[number] += weight * rarity
    exact = query.strip().casefold()
    ranked = sorted(
        scores, key=lambda number: (index.members[number].name.casefold() != exact, -scores[number], number)
    )
    found = [index.members[number] for number in ranked] if exact else index.members
    functions = [member for member in found if isinstance(member, Function)]
    return functions[:limit], [member for member in found if isinstance(member, Property)][:limit]


def prepare(catalog: Catalog, cancel: object = None) -> None:
    _index_of.cache_clear()
    _index_of(catalog)
