"""Names that no list holds, understood by their meaning.

An embedding puts a lampshade as close to a lamp as a synonym, so likeness alone never decides: the words must also
agree one by one, and no other kind may fit nearly as well. `benchmarks/synonyms.py` measures the outcome.
"""

import contextlib
import functools
import logging
import threading
from collections.abc import Collection, Sequence

import numpy as np

from scenewright.assets.catalogue import KINDS
from scenewright.core.arrays import Floats
from scenewright.core.errors import Unavailable
from scenewright.core.meaning import Embedder, meaning
from scenewright.core.words import stems

_SAME_WORD = 0.82  # similarities, from -1 to 1
_SAME_MODIFIER = 0.7
_SAME_PHRASE = 0.7  # where the words agree one by one
_SAME_DESPITE_A_WORD = 0.88  # "wax candle"
_TYPICAL = 0.4  # of such a further word, to the kind's name
_MARGIN = 0.1
_WORTH_NAMING = 0.6
_WORTH_LISTING, _WORTH_LISTING_FOR_A_WISH = 0.45, 0.33
_EMPTY_HEADS = {"unit", "set", "system", "piece"}
_log = logging.getLogger(__name__)


class _Catalogue:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.phrases = {name: [stems(each) for each in kind.synonyms] for name, kind in KINDS.items()}
        self.words = {word for phrases in self.phrases.values() for phrase in phrases for word in phrase}
        for phrases in self.phrases.values():
            phrases += [parts for each in phrases if len(each) == 1 and len(parts := self.parted(each[0])) > 1]
        names = [phrase for kind in KINDS.values() for phrase in kind.synonyms]
        about = [f"{kind.synonyms[0]}: {kind.description} ({kind.category})" for kind in KINDS.values()]
        self._names, self._about = np.split(embedder.table(names + about), [len(names)])
        self._starts = np.cumsum([0, *(len(kind.synonyms) for kind in KINDS.values())])[:-1]

    def by_name(self, text: str) -> Floats:
        """For each kind, the likeness of its closest name."""
        return np.asarray(np.maximum.reduceat(self._names @ self.embedder.vector(text), self._starts))

    def by_description(self, text: str) -> Floats:
        return np.asarray(self._about @ self.embedder.vector(text))

    def likeness(self, word: str, others: Collection[str]) -> float:
        vector = self.embedder.vector
        others = [other for other in others if not _works_with(word, other)]
        return 1.0 if word in others else max((float(vector(word) @ vector(other)) for other in others), default=0.0)

    def is_among(self, word: str, others: Collection[str], least: float) -> bool:
        """A word that the catalogue knows stands only for itself."""
        return word in others or (word not in self.words and self.likeness(word, others) >= least)

    def parted(self, word: str) -> tuple[str, ...]:
        """A "lampshade" is a shade, and is judged as one."""
        for at in range(len(word) - 3, 2, -1):
            first, rest = word[:at], word[at:]
            known = [first in self.words, rest in self.words]
            if any(known) and rest != "ing" and all(map(self.embedder.is_word, (first, rest))):
                return first, rest
        return (word,)

    def agrees(self, words: Sequence[str], kind: str, likeness: float) -> bool:
        phrases = self.phrases[kind]
        wholes = {phrase[0] for phrase in phrases if len(phrase) == 1}
        *modifiers, head = words
        if not modifiers:
            return self.is_among(head, {" ".join(each) for each in phrases}, _SAME_WORD)
        heads = {phrase[-1] for phrase in phrases}
        if head in _EMPTY_HEADS and head not in heads:
            return likeness >= _SAME_DESPITE_A_WORD and tuple(modifiers) in phrases
        if not self.is_among(head, heads, _SAME_WORD):
            return False
        usual = wholes | {word for phrase in phrases for word in phrase[:-1]}
        odd = [word for word in modifiers if not self.is_among(word, usual, _SAME_MODIFIER)]
        return not odd or (
            likeness >= _SAME_DESPITE_A_WORD and all(self.likeness(word, [head]) >= _TYPICAL for word in odd)
        )


def _works_with(word: str, other: str) -> bool:
    """A painter is no painting, and a planter no plant."""
    return word != other and word.endswith(("er", "or", "ist")) and other.startswith(word[:-3])


_catalogue_for = functools.lru_cache(maxsize=1)(_Catalogue)


def _catalogue() -> _Catalogue | None:
    embedder = meaning.embedder()
    return _catalogue_for(embedder) if embedder else None


def prepare() -> bool:
    """Downloads and loads whatever is missing, and tells whether the model runs. Raises `Unavailable` when offline."""
    meaning.download()
    return _catalogue() is not None


def prepare_in_background() -> None:
    def download_then_load() -> None:
        try:
            meaning.download()
        except Unavailable as error:
            _log.warning("%s", error)
            return
        # Python waits for this one at exit, since ending a thread inside ONNX Runtime would abort the process.
        with contextlib.suppress(RuntimeError):  # It is exiting already.
            threading.Thread(target=_catalogue, name="load word model", daemon=False).start()

    threading.Thread(target=download_then_load, name="download word model", daemon=True).start()


def kind_meant(text: str) -> str | None:
    """The kind that an unlisted name surely stands for."""
    words = stems(text)
    if not (0 < len(words) < 4 and text.isascii() and (catalogue := _catalogue())):
        return None
    scores = catalogue.by_name(" ".join(words))
    words = (*words[:-1], *(words[-1:] if words[-1] in catalogue.words else catalogue.parted(words[-1])))
    likely = _best(scores, _SAME_PHRASE, 6)
    agreeing = [kind for kind, score in likely.items() if catalogue.agrees(words, kind, score)]
    if not agreeing:
        return None
    best = agreeing[0]
    # Unless its own names hold every word, as a bin's do for "rubbish can", every other kind is a rival.
    literal = len(words) > 1 and set(words) <= {word for phrase in catalogue.phrases[best] for word in phrase}
    rivals = [score for kind, score in likely.items() if kind != best and (kind in agreeing or not literal)]
    return best if likely[best] - max(rivals, default=0.0) >= _MARGIN else None


def word_meant(word: str, others: Sequence[str]) -> str | None:
    """The one of `others`, which the catalogue lacks, that a word surely stands for."""
    others = [other for other in others if other.isascii() and other not in word and word not in other]
    if not (others and word.isascii() and (catalogue := _catalogue())):
        return None
    *_, (second, _), (first, meant) = [(0.0, ""), *sorted((catalogue.likeness(word, [each]), each) for each in others)]
    rival = max(second, float(catalogue.by_name(word).max()))
    return meant if first >= _SAME_WORD and first - rival >= _MARGIN else None


def kinds_like(text: str) -> list[str]:
    """Kinds that a name may stand for, best first: enough to ask about, and not to act on."""
    catalogue = _catalogue() if text.isascii() else None
    return list(_best(catalogue.by_name(text), _WORTH_NAMING, 5)) if catalogue else []


def kinds_about(text: str) -> dict[str, float]:
    """How well kinds answer a wish such as "something to sit on"."""
    if not (text.isascii() and (catalogue := _catalogue())):
        return {}
    least = _WORTH_LISTING if len(text.split()) == 1 else _WORTH_LISTING_FOR_A_WISH
    return _best((catalogue.by_name(text) + catalogue.by_description(text)) / 2, least, 20)


def _best(scores: Floats, least: float, limit: int) -> dict[str, float]:
    names = list(KINDS)
    return {names[at]: float(scores[at]) for at in np.argsort(-scores)[:limit] if scores[at] >= least}
