"""Scores every member of a catalogue against a query: by shared words, by meaning, and by what is usually wanted."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from scenewright.core.arrays import Floats
from scenewright.core.meaning import Embedder
from scenewright.reflection import priors, wording
from scenewright.reflection.catalog import Class, Function, Property
from scenewright.reflection.described import WORLD_CONTEXT
from scenewright.reflection.readings import Reader
from scenewright.reflection.vectors import store_of
from scenewright.reflection.wording import is_filler, stem, terms_of, words_of

# Each sign's weight by words alone, and with the model. Fitted to benchmarks/api_queries_dev.txt.
_WEIGHTS = {
    "centrality": (1.7, 1.9),
    "everyday_module": (1.3, 2.1),
    "internal_class": (-0.5, -0.6),
    "internal_member": (-1.3, -1.6),
    "explained": (0.7, 0.6),
    "matched": (3.1, 1.5),
    "share_matched": (3.9, 1.3),
    "explanation_matched": (1.2, 1.2),
    "name_unsaid": (-1.3, -1.0),
    "class_said": (2.3, 1.0),
    "reads_as_asked": (1.3, 1.2),
    "reads_unasked": (-1.6, -1.9),
    "sets_as_told": (0.6, 0.5),
    "sets_untold": (-1.5, -1.9),
    "salient_matched": (0.0, 2.6),
    "name_likeness": (0.0, 1.0),
    "class_likeness": (0.0, 1.9),
    "likeness": (0.0, 7.8),
}
# What a term counts for outside a member's name, where it counts for 1.
_IN_EXPLANATION, _IN_CLASS_NAME, _IN_PURPOSE, _IN_DETAILS = 0.9, 0.85, 0.7, 0.5
_UNRELATED, _SYNONYMOUS, _BY_LIKENESS = 0.42, 0.78, 0.75  # two similarities of words, and the strength at the second
_NEIGHBOURS = 12
_LEAST_LIKENESS = 0.4  # of a member that shares no word with the query
_MOST_WORDS = 32
_BOILERPLATE = frozenset({"component", "library", "blueprint", "base", "subsystem", "extensions"})


class _Vectors(NamedTuple):
    embedder: Embedder
    words: Floats
    names: Floats
    classes: Floats
    explanations: Floats
    lengths: Floats  # of each member's name plus half its class


class Index:
    """Many members share a name, a class or an explanation, so each is weighed once and spread over the members."""

    def __init__(self, classes: Mapping[str, Class]) -> None:
        self.classes = classes
        self.vectors: _Vectors | None = None
        self._owners = owners = [cls for cls in classes.values() if cls.functions or cls.properties]
        self.members: list[Function | Property] = [
            member for cls in owners for kind in (cls.functions, cls.properties) for member in kind
        ]
        names: dict[str, int] = {}
        self.name_of = np.array([names.setdefault(member.name, len(names)) for member in self.members], int)
        self.names = list(names)
        sizes = np.array([len(cls.functions) + len(cls.properties) for cls in owners], int)
        self._owner_of = np.repeat(np.arange(len(owners)), sizes)
        self.is_function = np.array([isinstance(member, Function) for member in self.members], bool)
        explanations = {"": 0}
        written = (wording.explanation(member.owner, member.name) for member in self.members)
        self.explanation_of = np.array([explanations.setdefault(text, len(explanations)) for text in written], int)
        self._explanations = list(explanations)
        self._index_terms()
        self._reads = np.array([isinstance(member, Function) and member.pure for member in self.members], bool)
        self._sets = np.array([words_of(name)[:1] == ("set",) for name in names], bool)[self.name_of]
        standing = np.array([priors.standing(cls) for cls in owners]).reshape(-1, len(priors.Standing._fields))
        self._priors = dict(zip(priors.Standing._fields, standing[self._owner_of].T, strict=True))
        self._priors["explained"] = self.explanation_of > 0
        self._priors["internal_member"] = np.array([priors.is_internal(member) for member in self.members])

    def _index_terms(self) -> None:
        of_names = [dict.fromkeys(terms_of(name), 1.0) for name in self.names]
        of_classes = [
            dict.fromkeys(terms_of(_purpose(cls)), _IN_PURPOSE) | dict.fromkeys(terms_of(cls.name), _IN_CLASS_NAME)
            for cls in self._owners
        ]
        of_details = [dict.fromkeys(_details(member), _IN_DETAILS) for member in self.members]
        of_explanations = [dict.fromkeys(terms_of(text), _IN_EXPLANATION) for text in self._explanations]
        fields = (of_names, of_classes, of_details, of_explanations)
        terms = dict.fromkeys(term for rows in fields for row in rows for term in row)
        self._terms = {term: number for number, term in enumerate(terms)}
        in_names, self._in_classes, in_details, in_explanations = map(self._matrix, fields)
        postings = in_names[self.name_of].maximum(self._in_classes[self._owner_of]).maximum(in_details)
        self._postings = postings.maximum(in_explanations[self.explanation_of]).tocsc()
        self._explanation_postings = in_explanations.tocsc()
        shared = np.r_[self._in_classes.indices, in_explanations.indices]  # Each stands for several names.
        uses = np.bincount(np.r_[in_names.indices, shared.repeat(3)], minlength=len(terms))
        self._rarity = np.log(1 + len(of_names) / (uses + len(of_names) / 1000 + 1)) / np.log(1000)
        self._in_names = in_names
        texts = [*self.names, *self._explanations, *(f"{cls.name} {_purpose(cls)}" for cls in self._owners)]
        words = {word for text in texts for word in words_of(text) if len(word) > 2 and stem(word) in terms}
        self._words = sorted(words.union(wording.plain_words()))
        self._word_rows = {word: row for row, word in enumerate(self._words)}
        self._reader = Reader(self._terms, self._words)

    def _matrix(self, rows: Sequence[Mapping[str, float]]) -> sparse.csr_array:
        weights = np.array([weight for row in rows for weight in row.values()], np.float32)
        columns = np.array([self._terms[term] for row in rows for term in row], int)
        starts = np.cumsum([0, *map(len, rows)])
        return sparse.csr_array((weights, columns, starts), (len(rows), len(self._terms)))

    def embed(self, embedder: Embedder, check: Callable[[], None]) -> None:
        """Seconds for a whole engine the first time. `check` may raise to stop it."""
        class_words = (" ".join(w for w in words_of(cls.name) if w not in _BOILERPLATE) for cls in self._owners)
        parts = (
            self._words,
            [" ".join(words_of(name)) for name in self.names],
            [f"{text}: {_purpose(cls)}".strip(": ") for text, cls in zip(class_words, self._owners, strict=True)],
            [text for number in range(len(self._explanations)) for text in self._halves(number)],
        )
        rows = store_of(embedder).rows([text for part in parts for text in part], check)
        words, names, classes, halves = np.split(rows, np.cumsum([len(part) for part in parts[:-1]]))
        lengths = np.sqrt(1.25 + np.einsum("ij,ij->i", names[self.name_of], classes[self._owner_of]))
        explanations = halves[::2] + halves[1::2]
        explanations /= np.linalg.norm(explanations, axis=1, keepdims=True)
        self.vectors = _Vectors(embedder, words, names, classes, explanations, lengths)

    def _halves(self, number: int) -> tuple[str, str]:
        """An explanation's definition and its uses, which are embedded apart so that neither drowns the other."""
        definition, _, uses = self._explanations[number].partition("; ")
        name = " ".join(words_of(self.members[np.argmax(self.explanation_of == number)].name))
        return definition, f"{name}: {uses}" if uses else name

    def scores(self, query: str, by_meaning: bool) -> Floats:
        """For each member. Minus infinity where it has nothing to do with the query."""
        vectors = self.vectors if by_meaning else None
        if vectors and not any(word in self._word_rows or vectors.embedder.is_word(word) for word in words_of(query)):
            vectors = None  # The model finds a likeness even in gibberish.
        signs = self.signs(query, vectors)
        total = np.zeros(len(self.members))
        for name, sign in signs.items():
            total += _WEIGHTS[name][vectors is not None] * sign
        related = (signs["matched"] > 0) | (signs.get("likeness", 0) > _LEAST_LIKENESS)
        return np.where(related, total, -np.inf)

    def signs(self, query: str, vectors: _Vectors | None) -> dict[str, np.ndarray]:
        words = words_of(query)[:_MOST_WORDS]
        meanings = {word: self._vector(word, vectors) for word in words if vectors and not is_filler(word)}
        matched = np.zeros((len(words), len(self.members)), np.float32)  # how well each member has each word
        explained = np.zeros((len(words), len(self._explanations)), np.float32)
        said = np.zeros(len(self._terms))
        for places, terms, strength in self._reader.read(
            words, lambda word: self._alike(meanings[word], vectors) if vectors else []
        ):
            numbers = [self._terms[term] for term in terms]
            said[numbers] = np.maximum(said[numbers], strength)
            for table, postings in ((matched, self._postings), (explained, self._explanation_postings)):
                holders, weights = _holding(postings, numbers)
                weights = weights * (strength * self._rarity[numbers].max())
                for place in places:
                    table[place, holders] = np.maximum(table[place, holders], weights)
        asks = priors.asks(query)
        signs = self._priors | {
            "matched": matched.sum(0),
            "explanation_matched": explained.sum(0)[self.explanation_of],
            "share_matched": matched.sum(0) / max(matched.max(1, initial=0).sum(), 1e-6),
            "name_unsaid": (self._in_names @ ((1 - said) * self._rarity))[self.name_of],
            "class_said": np.minimum(self._in_classes @ (said * self._rarity), 1)[self._owner_of],
            "reads_as_asked": self._reads & asks,
            "reads_unasked": self._reads & (not asks),
            "sets_as_told": self._sets & (not asks),
            "sets_untold": self._sets & asks,
        }
        if vectors and meanings:
            whole = vectors.embedder.vector(query if " " in query.strip() else " ".join(words))
            salience = np.array([max(meanings[word] @ whole, 0.02) if word in meanings else 0.02 for word in words])
            signs["salient_matched"] = _dots(matched.T, (salience / salience.max()).astype(np.float32))
            signs |= self._likenesses(whole, vectors)
        return signs

    def _likenesses(self, whole: Floats, vectors: _Vectors) -> dict[str, np.ndarray]:
        of_name, of_class = _dots(vectors.names, whole)[self.name_of], _dots(vectors.classes, whole)[self._owner_of]
        of_explanation = _dots(vectors.explanations, whole)[self.explanation_of]
        return {
            "name_likeness": of_name,
            "class_likeness": of_class,
            "likeness": np.where(self.explanation_of > 0, of_explanation, (of_name + of_class / 2) / vectors.lengths),
        }

    def _vector(self, word: str, vectors: _Vectors) -> Floats:
        return vectors.words[self._word_rows[word]] if word in self._word_rows else vectors.embedder.vector(word)

    def _alike(self, vector: Floats, vectors: _Vectors) -> list[tuple[str, float]]:
        strengths = (_dots(vectors.words, vector) - _UNRELATED) / (_SYNONYMOUS - _UNRELATED)
        strengths = np.minimum(strengths, 1) * _BY_LIKENESS
        nearest = np.argpartition(strengths, -_NEIGHBOURS)[-_NEIGHBOURS:]
        return [(self._words[row], float(strengths[row])) for row in nearest if strengths[row] > 0]


def _dots(rows: Floats, vector: Floats) -> Floats:
    """Not `@`, whose threads wait for each other twenty times as long as the work takes when the cores are busy."""
    return np.asarray(np.einsum("ij,j->i", rows, vector))


def _holding(postings: sparse.csc_array, terms: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have all the terms, and the weight of the weakest in each."""
    spans = [slice(*postings.indptr[term : term + 2]) for term in terms]
    holders, weights = postings.indices[spans[0]], postings.data[spans[0]]
    for span in spans[1:]:
        holders, ours, theirs = np.intersect1d(holders, postings.indices[span], True, True)
        weights = np.minimum(weights[ours], postings.data[span][theirs])
    return holders, weights


def _purpose(cls: Class) -> str:
    return purpose.text if (purpose := wording.purposes().get(cls.name)) else ""


def _details(member: Function | Property) -> list[str]:
    params = member.params if isinstance(member, Function) else ()
    texts = [member.description[:200], *(param.name for param in params if param.name != WORLD_CONTEXT)]
    return [term for text in texts for term in terms_of(text)]
