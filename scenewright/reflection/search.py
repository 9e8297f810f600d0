"""Finds functions and properties by name, and by what plain words mean.

Meaning needs vectors, which are made in the background. Until they are ready, or without the model, words serve.
"""

import contextlib
import dataclasses
import re
import threading
import weakref
from collections import Counter
from collections.abc import Iterable

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, Unavailable
from scenewright.core.meaning import meaning
from scenewright.reflection.catalog import Catalog, Function, Member, Property
from scenewright.reflection.ranking import Index
from scenewright.reflection.wording import explanation, words_of

_PATIENCE = 1.0  # seconds that a first search waits, which is enough for vectors that are on disk
_EXACT, _WHOLE, _PART = 300, 200, 8  # added to the score of a name that the query spells
_NAMESAKE, _TWIN = 0.6, 0.3  # taken from a score for each better member of the same name, or the same explanation
_NAME = re.compile(r"(?:(\w+)(?:\.|::))?(\w+)(?:\(\))?")


class _Searcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._index: Index | None = None
        self._embedding: threading.Thread | None = None
        self._spellings: list[str] = []

    def index(self, catalog: Catalog, cancel: CancelToken, patience: float | None) -> tuple[Index, list[str]]:
        """With each of its names as `_spelling` gives it."""
        with self._lock:
            if self._index is None or self._index.classes is not catalog.classes:
                self._index, self._embedding = Index(catalog.classes), None
                self._spellings = [_spelling(name) for name in self._index.names]
            index, spellings, waited_for = self._index, self._spellings, self._embedding if patience is None else None
            if self._embedding is None and index.members and meaning.downloaded:
                # Python waits for it at exit, since ending a thread inside ONNX Runtime would abort the process.
                waited_for = threading.Thread(target=self._embed, args=(index, cancel), name="embed API", daemon=False)
                self._embedding = waited_for
                waited_for.start()
        if waited_for:
            waited_for.join(patience)
        return index, spellings

    def _embed(self, index: Index, cancel: CancelToken) -> None:
        def check() -> None:
            if cancel.cancelled or self._index is not index or not threading.main_thread().is_alive():
                raise Cancelled("The vectors are no longer wanted.")

        try:
            if embedder := meaning.embedder():
                index.embed(embedder, check)
        except Cancelled:
            with self._lock:
                if self._index is index:
                    self._embedding = None


_searchers: weakref.WeakKeyDictionary[Catalog, _Searcher] = weakref.WeakKeyDictionary()


def prepare(catalog: Catalog, cancel: CancelToken | None = None) -> bool:
    """Waits until searches are at their best, and tells whether they go by meaning. It never uses the network."""
    index, _ = _searchers.setdefault(catalog, _Searcher()).index(catalog, cancel or CancelToken(), None)
    return index.vectors is not None


def search(catalog: Catalog, query: str, limit: int, by_meaning: bool = True) -> tuple[list[Function], list[Property]]:
    """The best `limit` of each kind, with their signatures. An empty query lists what is known, in order."""
    if query.strip():
        index, spellings = _searchers.setdefault(catalog, _Searcher()).index(catalog, CancelToken(), _PATIENCE)
        scores = _with_names(index, spellings, query.strip(), index.scores(query, by_meaning))
        kinds = (index.is_function, ~index.is_function)
        found = [index.members[number] for kind in kinds for number in _best(index, scores, kind, limit)]
    else:
        found = list(catalog.members())
    functions = [member for member in found if isinstance(member, Function)][:limit]
    properties = [member for member in found if isinstance(member, Property)][:limit]
    if query.strip():
        return _completed(catalog, functions), _completed(catalog, properties)
    return functions, properties


def explained(member: Member) -> Member:
    """With the glossary's words as its description, where the engine gives none."""
    text = "" if member.description else explanation(member.owner, member.name)
    return dataclasses.replace(member, description=f"{text}.") if text else member


def _spelling(name: str) -> str:
    """The same for any case, and with or without K2_ and the like."""
    return "".join(words_of(name)) or name.casefold()


def _with_names(index: Index, spellings: list[str], query: str, scores: Floats) -> Floats:
    """Lifts the members whose name the query is, or is a part of, above all on the class that it names."""
    if not (named := _NAME.fullmatch(query)):
        return scores
    owner, typed = (named[1] or "").casefold(), named[2].casefold()
    wanted = _spelling(re.sub("^(?:k2|bp)_", "", typed))
    lift = np.zeros(len(spellings))
    # One plain word is matched as a word, so that "light" does not find "Flight".
    in_part = len(wanted) > 7 or len(words_of(named[2])) > 1
    for number in (number for number, spelling in enumerate(spellings) if wanted in spelling):
        exact = index.names[number].casefold() == typed
        lift[number] = _EXACT if exact else _WHOLE if spellings[number] == wanted else _PART * in_part
    lift = lift[index.name_of]
    for number in np.flatnonzero(lift).tolist() if owner else ():
        lift[number] += _EXACT * (index.members[number].owner.casefold() in (owner, owner[1:]))
    return np.where(lift > 0, np.maximum(scores, -5) + lift, scores)


def _best(index: Index, scores: Floats, among: np.ndarray, limit: int) -> list[int]:
    numbers = np.flatnonzero(among & np.isfinite(scores))
    numbers = numbers[np.argsort(-scores[numbers], kind="stable")][: limit + 500]
    names: Counter[int] = Counter()
    twins: Counter[int] = Counter()
    ranked = []
    for number in numbers.tolist():
        name, twin = int(index.name_of[number]), int(index.explanation_of[number])
        ranked.append((max(names[name] * _NAMESAKE, twins[twin] * _TWIN) - scores[number], number))
        names[name] += 1
        twins[twin] += twin > 0
    return [number for _, number in sorted(ranked)[:limit]]


def _completed(catalog: Catalog, members: Iterable[Member]) -> list[Member]:
    found = list(members)
    with contextlib.suppress(Unavailable):  # Names are still worth having while the engine is away.
        for number, member in enumerate(found):
            found[number] = catalog.complete(member)
    return [explained(member) for member in found]
