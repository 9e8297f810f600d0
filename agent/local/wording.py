"""A request as numbered words, with the values that they spell out."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator

from agent.local import cues, lexicon
from agent.local.quantities import quantities
from scenewright.assets.names import is_color, kind_named, material_named, mended
from scenewright.core.colors import COLOR_NAMES
from scenewright.core.units import CENTIMETRES_PER_UNIT
from tools.lighting import HOURS, KELVINS

_WORD = re.compile(
    r"""(?:(?<!\w)-)?(?:\d+(?:[.,:]\d+)*|(?<!\w)\.\d+)(?:st|nd|rd|th)?  # a number, apart from its unit
    | (?:[ck]?m|ft)/[sh]2?\b | \#\w+ | 's\b | \w+(?:-\w+|'(?!s\b)\w+)* | [,.;:!?&%°]""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"\b([^\W_]+_\w*)")  # SM_Wall_400x300 holds no size
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        ("’", "'"),
        (r"\b([a-z])\.([a-z])\.(?= [a-z]|$)", r"\1\2"),
        (r"\b(the|an?|on|in|to|of) \1\b", r"\1"),
        (r"(?<=ty)-(?=one|two|three|four|five|six|seven|eight|nine)", " "),
        (rf"-(?=(?:{'|'.join(CENTIMETRES_PER_UNIT)}|by|at|a|time|tall|high|wide|long|deep)\b)|(?<=\bby)-", " "),
        (r"(\d ?(?:c?m|ft)?) ?[x×] ?(?=\d)", r"\1 by "),
        (r" ?(?:-+>|→) ?", " to "),
        (r" [-–—]+ |—", ", "),
        (r"(?<=\ws)'(?= (?:colou?r|material|place|position))", "'s"),
        (r"\b(in|on) to\b(?= (?:the|an?)\b)", r"\1to"),
        (r"\b(?:(c)enti)?met(?:re|er)s? (?:per|a) sec(?:ond)?\b", r"\1m/s"),
        (r"/s(?:\^2|²| squared)", "/s2"),
        (r"\bwithout(?: any)? (?=gravity|friction)", "with no "),
        (r"\b(?:zero[- ]g(?:ravity)?|microgravity)\b", "zero gravity"),
        (r"\bany more(?=[.!?,]|$)", "anymore"),
        (r"(?:(?<=and )|(?<=[,.] ))after that\b", "then"),
        (r"\blunar\b", "moon"),
        (r"\bmartian\b", "mars"),
        (r"\b(on|in)(top|front)\b", r"\1 \2"),
    )
]
_SPELLINGS = cues.VOCABULARY | set(COLOR_NAMES)
_INFLECTING = cues.VOCABULARY - (lexicon.FUNCTION_WORDS - {"need", "want", "go", "face", "look", "let"})
_LONGEST_EXPRESSION = 4


class Wording:
    """`values` holds each colour, material, time of day and warmth, as the argument that takes it and its words.
    `names` are words that must not be taken for slips."""

    def __init__(self, request: str, names: Collection[str] = ()) -> None:
        for pattern, replacement in _RESPELLINGS:
            parts = _IDENTIFIER.split(request)
            request = "".join(part if at % 2 else pattern.sub(replacement, part) for at, part in enumerate(parts))
        self.as_typed: list[str] = _WORD.findall(request)
        self.words = [word.casefold() for word in self.as_typed]
        if not self.is_foreign:
            self.words = [word if word in names else _spelt(word) for word in self.words]
        self.bases = [_base(word) for word in self.words]
        self.everywhere = frozenset(range(len(self.words)))
        self._runs: dict[str, list[range]] = {}  # where each run of words is
        for at in self.everywhere:
            for end in range(at + 1, min(at + _LONGEST_EXPRESSION, len(self.words)) + 1):
                for first in {self.words[at], self.bases[at]}:
                    self._runs.setdefault(" ".join([first, *self.words[at + 1 : end]]), []).append(range(at, end))
        self.idioms = self.find(lexicon.IDIOMS)
        self.quantities = [
            each
            for each in quantities(self.words)
            if each.span.start not in self.idioms - self.find({"half"})
            and not (each.measure == "times" and kind_named(f"{each.text} {self[each.span.stop]}"))  # a double bed
        ]
        tests: dict[str, Callable[[str], object]] = {
            "color": is_color,
            "material": material_named,
            "time": lambda text: text in HOURS or text == "nighttime",
            "temperature": lambda text: text in KELVINS or text in ("warmer", "cooler"),
        }
        self.values = [(name, span) for name, test in tests.items() for span in self._spans(test)]

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def text(self, positions: Iterable[int]) -> str:
        return " ".join(self[at] for at in sorted(positions)).replace(" 's", "'s").strip()

    def find(self, expressions: Collection[str], among: Iterable[int] | None = None) -> frozenset[int]:
        """The words of each of `expressions` that begins `among` these. A verb may be in any of its forms."""
        starts = self.everywhere if among is None else frozenset(among)
        spans = (span for each in self._runs.keys() & expressions for span in self._runs[each])
        return frozenset(at for span in spans if span.start in starts for at in span)

    def starts_clause(self, at: int) -> bool:
        while self[at - 1] in lexicon.POLITE:
            at -= 1
        return at == 0 or self[at - 1] in lexicon.JOINERS

    @property
    def is_foreign(self) -> bool:
        english = sum(word.isalpha() and len(word) > 1 and word in cues.VOCABULARY for word in self.words)
        foreign = sum(word in lexicon.FOREIGN for word in self.words)
        letters = [unicodedata.name(letter, "") for word in self.words for letter in word if letter.isalpha()]
        other_script = not all(name.startswith("LATIN") for name in letters)
        return foreign > english or (other_script and not english)

    def _spans(self, test: Callable[[str], object]) -> Iterator[range]:
        """Each whole: "dark green", but not its "green"."""
        at = 0
        while at < len(self.words):
            spans = (range(at, at + size) for size in (3, 2, 1) if at + size <= len(self.words))
            span = next(
                (
                    span
                    for span in spans
                    if self[span[-1]][-1].isalnum() and self[at][-1].isalnum() and test(self.text(span))
                ),
                None,
            )
            # Not the verb of "clear the desk", nor the noun of "make the light blue".
            is_verb = self.starts_clause(at) and self[at + 1] in lexicon.DEFINITE | lexicon.PRONOUNS | {"everything"}
            if span and self[at] == "light" and self[at - 1] in ("the", "'s") and not self[span.stop].isalpha():
                span = None
            is_idiom = at in self.idioms or self.text(range(at - 3, at - 1)) == "have a"
            is_idiom |= (
                self[at] == "day" and self[at - 1] in lexicon.DETERMINERS and self[at - 2] not in ("in", "during", "of")
            )
            if span and not (is_verb and self[at] not in KELVINS) and not is_idiom:
                yield span
            at += len(span or [at])


def _spelt(word: str) -> str:
    """Slips in the names of things are the resolver's to mend."""
    is_sound = _base(word) in _SPELLINGS or not word.isalpha() or is_color(word) or material_named(word)
    return word if is_sound or word in CENTIMETRES_PER_UNIT else mended(word, _SPELLINGS, surely=True)


def _base(word: str) -> str:
    """The "move" of "moving", "moved" and "moves"."""
    is_own = word in cues.VOCABULARY and word not in ("needs", "wants", "goes", "faces")
    if is_own or not (ending := re.search(r"(?<=..)(ing|ed|es|s)$", word)):
        return word
    stem = word[: ending.start()]
    forms = (word[:-1], stem) if word.endswith("s") else (f"{stem}e", stem, stem[:-1], f"{stem[:-1]}y")
    return next((form for form in forms if form in _INFLECTING), word)
