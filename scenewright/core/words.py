"""English words as people type them: in any case, in the plural, and with slips."""

import functools
import re
import unicodedata
from collections.abc import Iterable

_IRREGULAR = {
    "shelves": "shelf",
    "knives": "knife",
    "leaves": "leaf",
    "loaves": "loaf",
    "mice": "mouse",
    "people": "person",
    "snowmen": "snowman",
}
_IRREGULAR |= {"cacti": "cactus", "cactuses": "cactus", "buses": "bus", "tomatoes": "tomato", "potatoes": "potato"}
_IRREGULAR |= {"scarves": "scarf", "canvases": "canvas", "lenses": "lens", "skis": "ski", "children": "child"}
_SAME_PLURAL = ("dice", "fish", "sheep")
_NOT_PLURAL = ("ss", "us", "is", "canvas", "lens")
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"


def folded(text: str) -> str:
    """The same for any case, spacing or Unicode form of a text."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").replace("’", "'").split())


def tokens(text: str) -> list[str]:
    return re.findall(r"#?[^\W_]+|,", re.sub(r"'s\b", "", folded(text)))


@functools.lru_cache(maxsize=4096)
def singular(word: str) -> str:
    for plural, one in _IRREGULAR.items():
        if word.endswith(plural):
            return word.removesuffix(plural) + one
    if len(word) < 3 or not word.endswith("s") or word.endswith(_NOT_PLURAL):
        return word
    if word.endswith("ies") and len(word) > 4 and word != "cookies":
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]


def plural(name: str) -> str:
    if not name[-1:].isascii() or not name[-1:].isalpha() or singular(name) != name or name.endswith(_SAME_PLURAL):
        return name
    if name[-2:-1] == " ":  # a variant's letter, as in "chair a"
        return name
    for many, one in _IRREGULAR.items():
        if name.endswith(one):
            return name.removesuffix(one) + many
    if re.search(r"[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def stems(text: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in tokens(text))


def joined(words: Iterable[str]) -> str:
    """One key for "Book Shelves" and "bookshelf", or "chest of drawers" and "chest drawer"."""
    return "".join(singular(word) for word in words if word != "of")


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def abridged(items: Iterable[str], most: int) -> list[str]:
    """The first few, and then how many more there are."""
    every = list(items)
    return every if len(every) <= most else [*every[:most], f"{len(every) - most} more"]


def is_slip_of(typed: str, word: str, *, boldly: bool = False) -> bool:
    """One letter doubled, dropped, added or swapped. A changed letter counts only in long words: soda is no sofa.

    `boldly` is for what is known to be no word, and allows a letter added at the end and a neighbouring key.
    """
    if typed == word or len(word) < 3 or typed[:1] != word[:1] or abs(len(typed) - len(word)) > 1:
        return False
    at = next(
        (index for index, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word))
    )
    rest, its = typed[at:], word[at:]
    if (rest[:2] == its[1::-1] and rest[2:] == its[2:]) or typed == word + word[-1]:
        return True
    if len(word) < 4:
        return False
    if len(rest) != len(its):
        return rest == its[1:] or (rest[1:] == its and bool(its or boldly))
    neighbours = rest[0] + its[0] in _KEYBOARD or its[0] + rest[0] in _KEYBOARD
    return rest[1:] == its[1:] and (len(word) > 5 or (boldly and neighbours))
