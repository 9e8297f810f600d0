"""How many things a generator has made, in words."""

from collections import Counter
from collections.abc import Mapping

from scenewright.core.words import plural, singular

_UNCOUNTED = ("grass", "bracken", "moss", "heather", "undergrowth", "paving", "racking", "fencing")


def as_many(label: str) -> str:
    return label if singular(label) != label or label.endswith(_UNCOUNTED) or "_" in label else plural(label)


def tally(number: int, label: str) -> str:
    return f"{number:,} {singular(label) if number == 1 else as_many(label)}"


def _noun(label: str) -> str:
    last = label.rpartition(" ")[2]
    return singular(last) if len(last) > 1 else label  # A kit's "pine a" is no kind of "a".


def by_family(*countings: Mapping[str, int]) -> list[Counter[str]]:
    """Pine trees and birch trees count as trees, if there are both in any of the countings."""
    nouns = {label: _noun(label) for each in countings for label in each}
    sizes, merged = Counter(nouns.values()), [Counter[str]() for _ in countings]
    for counts, total in zip(countings, merged, strict=True):
        for label, number in counts.items():
            total[nouns[label] if sizes[nouns[label]] > 1 else label] += number
    return merged
