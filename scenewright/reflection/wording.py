"""The words of Unreal's names and of people's queries, and the glossary that joins the two."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from importlib import resources
from typing import NamedTuple

from scenewright.core.words import singular

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_MARKERS = re.compile(r"^(?:K2_|BP_|Blueprint_|DEPRECATED_|Kismet|b(?=[A-Z]))|_C$|['’]s\b")
_SCRIPTED, _ACCESSOR = re.compile("^(?:K2|BP)_"), re.compile("^(?:Set|Get|Is|b)(?=[A-Z])")
_GLOSSARY = resources.files("scenewright.reflection") / "glossary"
_FILLER = frozenset(
    """
    a an the of to in it its for and or this that these those my me i we our you your with so be been being on at
    from by as into onto please make makes some something too very s t do does did are was were have what which how
    when who can could should would will want need itself them they their there than then given certain
    """.split()  # noqa: SIM905
)


class Purpose(NamedTuple):
    centrality: int  # 1 to 3
    text: str


@functools.lru_cache(maxsize=65536)
def words_of(text: str) -> tuple[str, ...]:
    """ "K2_SetActorLocation" as set, actor, location."""
    return tuple(word.lower() for word in _WORD.findall(_MARKERS.sub("", text)))


@functools.lru_cache(maxsize=32768)
def stem(word: str) -> str:
    word = singular(word.replace("colour", "color"))
    if word != "setting" and (cut := re.fullmatch(r"(.*[aeiouy].*)(?:ing|(?<!e)ed)", word)) and len(cut[1]) > 2:
        word = re.sub(r"(?<=..)([bdgmnprt])\1$", r"\1", cut[1])
    return re.sub(r"(?<=...)e$", "", word)


def is_filler(word: str) -> bool:
    return word in _FILLER


@functools.lru_cache(maxsize=65536)
def terms_of(text: str) -> tuple[str, ...]:
    """The stems of the words that carry meaning, each once."""
    return tuple(dict.fromkeys(stem(word) for word in words_of(text) if word not in _FILLER))


def _entries(file: str) -> Iterator[tuple[str, str]]:
    for line in (_GLOSSARY / file).read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            head, _, plain = line.partition(": ")
            yield head, plain


@functools.cache
def senses() -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    """For the stems of a plain word or phrase, each group of Unreal's terms that it can stand for."""
    found = defaultdict(list)
    for head, plain in _entries("terms.txt"):
        for phrase in plain.split(", "):
            found[tuple(map(stem, words_of(phrase)))].append(terms_of(head))
    return dict(found)


@functools.cache
def plain_words() -> list[str]:
    """The glossary's single words."""
    return sorted({word for _, plain in _entries("terms.txt") for word in plain.split(", ") if word.isalpha()})


@functools.cache
def purposes() -> dict[str, Purpose]:
    """By class name."""
    return {name: Purpose(int(head[0]), text) for head, text in _entries("classes.txt") for name in head.split()[1:]}


@functools.cache
def explanations() -> dict[str, dict[str, str]]:
    """What members do, by class name and then by a member's name or a pattern of names."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    owners: list[str] = []
    for file in sorted(each.name for each in (_GLOSSARY / "members").iterdir()):
        for head, text in _entries(f"members/{file}"):
            if not text:
                owners = head.strip("[]").split()
            for owner in owners if text else ():
                found[owner] |= dict.fromkeys(head.split(), text)
    return dict(found)


@functools.cache
def _patterns(owner: str) -> list[str]:
    return [key for key in explanations()[owner] if not key.isidentifier()]


def explanation(owner: str, member: str) -> str:
    """Empty where none is written. That of "Mass" also serves SetMass, K2_GetMass, IsMass and bMass."""
    if not (texts := explanations().get(owner)):
        return ""
    name = _SCRIPTED.sub("", member)
    written = texts.get(name) or texts.get(_ACCESSOR.sub("", name))
    return written or next((texts[pattern] for pattern in _patterns(owner) if fnmatchcase(name, pattern)), "")
