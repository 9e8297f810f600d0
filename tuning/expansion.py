"""Reads the phrasings, and fills one in. docs/tuning.md has their syntax."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scenewright.core.errors import InvalidInput
from scenewright.core.words import plural
from tuning import nouns

FOLDER = Path(__file__).with_name("phrasings")
_WEIGHT = re.compile(r"(\d+(?:\.\d+)?)\* ")
_LINKED = re.compile(r"\{(\d):((?:[^{}]|\{[^{}]*\})*)\}")
_OUTER_BAR = re.compile(r"\|(?![^()\[\]]*[)\]])")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_SLOT = re.compile(r"\{((?:([a-z_]+)\d?)|(\d+\.\.\d+)[a-z]?)(?:\.([a-z]+))?\}")
_RANGE = re.compile(r"(\d+)\.\.(\d+)")
_SPELT = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)


class Phrasing(NamedTuple):
    where: str
    weight: float
    is_order: bool  # it begins with a bare verb, so that "could you" may come before it, or another order
    before: str
    said: str
    meant: str


class Filled(NamedTuple):
    said: str
    meant: str
    before: str = ""


@dataclass
class Phrasings:
    topics: dict[str, list[Phrasing]] = field(default_factory=dict)
    shares: dict[str, float] = field(default_factory=dict)
    slots: dict[str, list[Phrasing]] = field(default_factory=dict)

    def fill(self, phrasing: Phrasing, chance: random.Random, class_name: str = "any") -> Filled:
        values: dict[str, Filled] = {}
        linked: dict[str, str] = {}

        def pick(found: re.Match[str]) -> str:
            said, is_split, meant = chance.choice(_OUTER_BAR.split(found[2])).partition("=")
            linked[found[1]] = meant if is_split else said
            return said

        def invent(found: re.Match[str]) -> Filled:
            if found[1] not in values:
                values[found[1]] = self._slot(found[2] or found[3], found[4] or class_name, chance, phrasing.where)
            return values[found[1]]

        def recall(found: re.Match[str]) -> str:
            if found[1] not in values:
                raise InvalidInput(f"{phrasing.where}: {found[0]} is in the calls, but may be missing from the words.")
            return values[found[1]].meant

        def joined(text: str) -> str:
            return re.sub(r"\{(\d)\}", lambda found: linked.get(found[1], found[0]), text)

        said = _chosen(_LINKED.sub(pick, phrasing.said), chance)
        said = _SLOT.sub(lambda found: invent(found).said, said)
        if not phrasing.meant:
            return Filled(_tidy(said), _tidy(said))
        before = _SLOT.sub(lambda found: invent(found).meant, _chosen(joined(phrasing.before), chance))
        filled = Filled(_tidy(said), _tidy(_SLOT.sub(recall, joined(phrasing.meant))), _tidy(before))
        if stray := re.search(r"[{}|\[\]]", "".join(filled)):
            raise InvalidInput(f"{phrasing.where}: a {stray[0]} is left over in {filled}.")
        return filled

    def _slot(self, name: str, class_name: str, chance: random.Random, where: str) -> Filled:
        if name in self.slots:
            return self.fill(weighted(self.slots[name], chance), chance, class_name)
        if bounds := _RANGE.fullmatch(name):
            return _number(int(bounds[1]), int(bounds[2]), chance)
        words: dict[str, Callable[[], str]] = {
            "noun": lambda: nouns.noun(chance, class_name),
            "nouns": lambda: plural(nouns.noun(chance, class_name)),
            "hue": lambda: nouns.color(chance),
            "material": lambda: nouns.material(chance),
            "hex": lambda: f"#{chance.getrandbits(24):06x}",
            "digit": lambda: str(chance.randint(1, 9)),
        }
        try:
            return Filled(word := words[name](), word)
        except KeyError as error:
            raise InvalidInput(f"{where}: there is no slot or class {error}.") from None


def weighted(phrasings: list[Phrasing], chance: random.Random) -> Phrasing:
    return chance.choices(phrasings, [each.weight for each in phrasings])[0]


def read_phrasings(folder: Path = FOLDER) -> Phrasings:
    found = Phrasings()
    for path in sorted(folder.glob("*.txt")):
        section: list[Phrasing] = []
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("@"):
                section = found.slots.setdefault(line[1:].split()[0], [])
            elif topic := re.fullmatch(r"== (.+) (\d+(?:\.\d+)?)", line):
                section, found.shares[topic[1]] = found.topics.setdefault(topic[1], []), float(topic[2])
            elif line.strip() and not line.startswith("# "):
                section.append(_phrasing(line, f"{path.name}:{number}"))
    return found


def _phrasing(line: str, where: str) -> Phrasing:
    weight = _WEIGHT.match(line)
    words, _, meant = line[weight.end() if weight else 0 :].partition(" => ")
    before, _, said = words.rpartition(" >> ")
    return Phrasing(where, float(weight[1]) if weight else 1, said[:2] == "! ", before, said.removeprefix("! "), meant)


def _chosen(text: str, chance: random.Random) -> str:
    def pick(found: re.Match[str]) -> str:
        is_left_out = found[1] is None and chance.random() < 0.5
        return "" if is_left_out else chance.choice((found[1] or found[2] or "").split("|"))

    while (fewer := _CHOICE.sub(pick, text)) != text:
        text = fewer
    return text


def _number(low: int, high: int, chance: random.Random) -> Filled:
    """Small and round numbers are the likeliest, as in life."""
    value = round(max(low, 0.6) * ((high + 0.49) / max(low, 0.6)) ** chance.random())
    if value > 20 and chance.random() < 0.8:
        step = 5 if value < 100 else 10 ** (len(str(value)) - 2) * chance.choice((1, 5))
        value = min(max(round(value / step) * step, low), high)
    is_spelt = value <= 20 and chance.random() < (0.55 if value <= 12 else 0.15)
    digits = f"{value:,}" if chance.random() < 0.4 else str(value)
    return Filled(_SPELT.split()[value] if is_spelt else digits, str(value))


def _tidy(text: str) -> str:
    text = re.sub(r" (?=[,.;:?!](?: |$)|'s\b)", "", " ".join(text.split()))
    return re.sub(r"\ba (?=[aeio]|um|ur)(?!one)", "an ", text)
