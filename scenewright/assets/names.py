"""Finds catalogue kinds and materials by what people call them."""

import contextlib
import difflib
import functools
from typing import NamedTuple

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Mount
from scenewright.assets.materials import MATERIALS
from scenewright.core.colors import parse_color
from scenewright.core.errors import InvalidInput, NotFound, did_you_mean, near_matches, quoted
from scenewright.core.words import listed, stems, tokens

_FILLER = {"a", "an", "the", "some", "another", "new", "more", "one", "of", "made", "coloured", "colored"}
_SIZES = {"tiny": 0.5, "small": 0.7, "little": 0.7, "big": 1.4, "large": 1.4, "huge": 2.0, "giant": 3.0}


class Wanted(NamedTuple):
    """What words such as "small red wooden chair" ask for."""

    kind: str
    color: str | None = None
    material: str | None = None
    scale: float = 1.0


@functools.cache
def _kinds_by_name() -> dict[str, str]:
    """Keyed without spaces, since "book shelf" and "bookshelf" are one word to most people."""
    synonyms = {"".join(stems(phrase)): name for name, kind in reversed(KINDS.items()) for phrase in kind.synonyms}
    return synonyms | {"".join(stems(name)): name for name in KINDS}


@functools.cache
def _materials_by_name() -> dict[str, str]:
    return {"".join(stems(phrase)): name for name, recipe in MATERIALS.items() for phrase in (*recipe.synonyms, name)}


def kind_named(words: str) -> str | None:
    return _kinds_by_name().get("".join(stems(words)))


def material_named(words: str) -> str | None:
    return _materials_by_name().get("".join(stems(words)))


def is_color(words: str) -> bool:
    with contextlib.suppress(InvalidInput):
        parse_color(words)
        return True
    return False


def require_material(words: str) -> str:
    if name := material_named(words):
        return name
    known = [phrase for recipe in MATERIALS.values() for phrase in recipe.synonyms]
    hint = did_you_mean(words, known, f"Choose from {', '.join(MATERIALS)}.")
    raise NotFound(f"There is no material named {quoted(words)}.{hint}")


def require_kind(words: str, mount: Mount | None = None) -> Wanted:
    """Every word must count: a "pool table" is not quietly taken for a table.

    `mount` is where it will go, which decides whether a "lamp" is for the floor, a table or the ceiling.
    """
    said = tokens(words)[:12]
    for start in range(len(said)):
        noun = " ".join(said[start:])
        if (kind := kind_named(noun)) and (wanted := _described(Wanted(_for_mount(kind, noun, mount)), said[:start])):
            return wanted
    near = search_kinds(words, 3)
    hint = f"Did you mean {listed(map(repr, near), 'or')}?" if near else "Use find_assets to see what there is."
    raise NotFound(f"There is no asset named {quoted(words)}. {hint}", near=near)


def _for_mount(kind: str, noun: str, mount: Mount | None) -> str:
    if mount in (None, KINDS[kind].mount) or stems(noun) == stems(kind):
        return kind
    suited = (name for name, each in KINDS.items() if each.mount == mount and stems(name)[1:] == stems(noun))
    return min(suited, key=lambda name: not name.startswith("table"), default=kind)


def _described(wanted: Wanted, adjectives: list[str]) -> Wanted | None:
    words = [word for word in adjectives if word not in _FILLER]
    while words:
        for size in (2, 1):
            phrase = " ".join(words[:size])
            if phrase in _SIZES:
                wanted = wanted._replace(scale=_SIZES[phrase])
            elif material := material_named(phrase):
                wanted = wanted._replace(material=material)
            elif is_color(phrase):
                wanted = wanted._replace(color=phrase)
            else:
                continue
            words = words[size:]
            break
        else:
            return None
    return wanted


def search_kinds(query: str, limit: int) -> list[str]:
    """Kinds that share words with the query or are spelt like it, best first."""
    words = [word for word in stems(query)[:20] if word not in _FILLER and len(word) > 1]
    scores = dict.fromkeys(KINDS, 0.0)
    for name, kind in KINDS.items():
        fields = ((name, 4), (" ".join(kind.synonyms), 2), (kind.category, 2), (kind.description, 0.5))
        for text, weight in fields:
            known = set(stems(text))
            scores[name] += weight * sum(
                (2 if word == words[-1] else 1) for word in words if word in known and (weight > 1 or len(word) > 3)
            )
    by_phrase = {phrase: name for name, kind in KINDS.items() for phrase in kind.synonyms}
    for phrase in near_matches(" ".join(words), by_phrase, 5):
        likeness = difflib.SequenceMatcher(None, " ".join(words), phrase).ratio()
        scores[by_phrase[phrase]] += 12 * likeness if likeness >= 0.75 else 0
    if exact := kind_named(query):
        scores[exact] += 100
    return [name for name in sorted(scores, key=lambda name: -scores[name]) if scores[name]][:limit]
