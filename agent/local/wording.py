"""A request as numbered words, with the values that they spell out."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from agent.local import lexicon
from agent.local.quantities import quantities
from scenewright.assets.names import is_color, material_named
from tools.catalog import TOOLS
from tools.lighting import HOURS, KELVINS

_WORD = re.compile(
    r"""(?:(?<!\w)-)?(?:\d+(?:[.,:]\d+)*|(?<!\w)\.\d+)(?:st|nd|rd|th)?  # a number, apart from its unit
    | \#\w+ | 's\b | \w+(?:-\w+|'(?!s\b)\w+)* | [,.;:!?&%°]""",
    re.VERBOSE,
)
_TENS_AND_UNITS = re.compile(r"(?<=ty)-(?=one|two|three|four|five|six|seven|eight|nine)")


class Wording:
    """`values` holds each colour, material, time of day and warmth, as the argument that takes it and its words."""

    def __init__(self, request: str) -> None:
        self.as_typed: list[str] = _WORD.findall(_TENS_AND_UNITS.sub(" ", request.replace("’", "'")))
        self.words = [word.casefold() for word in self.as_typed]
        self.quantities = list(quantities(self.words))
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
        return " ".join(self.words[at] for at in sorted(positions))

    def starts_clause(self, at: int) -> bool:
        while self[at - 1] in lexicon.POLITE:
            at -= 1
        return at == 0 or self[at - 1] in lexicon.JOINERS

    @property
    def is_foreign(self) -> bool:
        known = [word for word in self.words if word in lexicon.FUNCTION_WORDS or word in TOOLS]
        english = sum(word.isalpha() and len(word) > 1 for word in known)
        foreign = sum(word in lexicon.FOREIGN for word in self.words)
        letters = [unicodedata.name(letter, "") for word in self.words for letter in word if letter.isalpha()]
        other_script = not all(name.startswith("LATIN") for name in letters)
        return foreign > english or (other_script and not english)

    def _spans(self, test: Callable[[str], object]) -> Iterator[range]:
        """Each whole: "dark green", but not its "green"."""
        at = 0
        while at < len(self.words):
            spans = (range(at, at + size) for size in (3, 2, 1) if at + size <= len(self.words))
            span = next((span for span in spans if test(self.text(span))), None)
            # Not the verb of "clear the desk", nor the times in "good morning" and "time of day".
            is_verb = self.starts_clause(at) and self[at + 1] in lexicon.DEFINITE | lexicon.PRONOUNS
            is_idiom = self[at - 1] == "good" or (self[at - 2], self[at - 1]) == ("time", "of")
            if span and not (is_verb and self[at] not in KELVINS) and not is_idiom:
                yield span
            at += len(span or [at])
