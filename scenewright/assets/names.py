"""Finds catalogue kinds and materials by what people call them."""

import difflib
import functools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from scenewright.assets import synonyms
from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Mount
from scenewright.assets.materials import MATERIALS
from scenewright.core.colors import color_named
from scenewright.core.errors import InvalidInput, NotFound, did_you_mean, near_matches, quoted
from scenewright.core.meaning import meaning
from scenewright.core.words import folded, is_slip_of, joined, listed, plural, singular, stems, tokens

_FILLER = {"a", "an", "the", "some", "another", "new", "more", "one", "of", "made", "coloured", "colored"}
_IDLE = {"something", "thing", "somewhere", "to", "for", "on", "in", "with", "and", "that", "it", "up", "my"}
_OWNING = {"imported", "my", "own"}
_SIZES = {"tiny": 0.5, "small": 0.7, "little": 0.7, "big": 1.4, "large": 1.4, "huge": 2.0, "giant": 3.0}
_PORTIONS = {"roll", "bar", "loaf", "slice", "piece", "head", "sheet", "stick", "set", "pair", "bunch", "pack", "deck"}
_VESSELS = {"bottle", "box", "cup", "mug", "glass", "can", "tin", "jar", "bowl", "plate", "pot", "pan", "bag", "carton"}
_VESSELS |= {"tube", "jug", "vase", "basket", "tray", "bucket", "crate"}
# Praise and condition, which no scene can confirm or deny.
VAGUE = {"nice", "pretty", "lovely", "beautiful", "ugly", "comfy", "comfortable", "cosy", "cozy", "fancy", "cute"}
VAGUE |= {"simple", "plain", "ordinary", "normal", "regular", "basic", "single", "decorative", "stylish", "modern"}
VAGUE |= {"clean", "dirty", "fresh", "used"}
# Each with the word that stands for it in a name such as "dining table".
ROOMS = {room: room for room in ("kitchen", "bathroom", "bedroom", "office", "garden", "garage", "workshop", "hallway")}
ROOMS |= {"living room": "lounge", "sitting room": "lounge", "lounge": "lounge", "dining room": "dining"}
ROOMS |= {"home office": "office", "study": "office", "hall": "hallway", "livingroom": "lounge", "diningroom": "dining"}


class Wanted(NamedTuple):
    """What words such as "small red wooden chair" ask for."""

    kind: str
    color: str | None = None
    material: str | None = None
    scale: float = 1.0


@functools.cache
def _kinds_by_name() -> dict[str, str]:
    """Keyed without spaces, since "book shelf" and "bookshelf" are one word to most people."""
    others = {joined(tokens(phrase)): name for name, kind in list(KINDS.items())[::-1] for phrase in kind.synonyms}
    return others | {joined(tokens(name)): name for name in KINDS}


@functools.cache
def catalogue_words() -> frozenset[str]:
    words = {word for kind in KINDS.values() for phrase in kind.synonyms for word in stems(phrase)}
    return frozenset(words | set(_kinds_by_name()))


@functools.cache
def _materials_by_name() -> dict[str, str]:
    return {"".join(stems(phrase)): name for name, recipe in MATERIALS.items() for phrase in (*recipe.synonyms, name)}


def kind_named(words: str) -> str | None:
    return _kinds_by_name().get(joined(tokens(words)))


def material_named(words: str) -> str | None:
    return _materials_by_name().get("".join(stems(words)))


def is_color(words: str) -> bool:
    return color_named(words) is not None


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
    if wanted := _as_catalogued(said := tokens(words)[:12], mount):
        return wanted
    for start in reversed(range(len(said))):
        if looks := described(Wanted(""), said[:start]):
            if kind := synonyms.kind_meant(" ".join(said[start:])):
                return looks._replace(kind=kind)
            break
    near = list(dict.fromkeys([*near_matches("_".join(said), KINDS, 1, cutoff=0.75), *search_kinds(words, 3)]))[:3]
    hint = f"Did you mean {listed(map(repr, near), 'or')}?" if near else "Search the catalogue, or compose it."
    raise NotFound(f"There is no asset named {quoted(words)}. {hint}", near=near)


def _as_catalogued(said: list[str], mount: Mount | None) -> Wanted | None:
    for reading in _readings(said):
        for start in range(len(reading)):
            noun = " ".join(reading[start:])
            kind = kind_named(noun)
            if kind and (wanted := described(Wanted(_for_mount(kind, noun, mount)), reading[:start])):
                return wanted
    return None


def own_name(words: str) -> str:
    """What an asset that a user makes or imports is known by. It may not hide one of the catalogue's."""
    name = "_".join(re.findall(r"[^\W_]+", folded(words)))[:60]
    if not name:
        raise InvalidInput(f"The name {quoted(words)} has no letter or digit. Give it some.")
    if (kind := kind_named(name)) and not KINDS[kind].gives_way:
        raise InvalidInput(f"{quoted(words)} is the catalogue's {kind}. Add that, or choose another name.")
    return name


def spaced(name: str) -> str:
    """A file's name in words: "tree_pineSmallC" gives "tree_pine Small C"."""
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", name)


class _OwnNames(NamedTuple):
    spelt: dict[str, str]  # by its letters, whatever the spacing or the plurals
    worded: dict[frozenset[str], str]  # by its words in any order, with and without a variant's letter or number


@functools.lru_cache(maxsize=8)
def _own_names(names: tuple[str, ...]) -> _OwnNames:
    spelt = {"".join(words(name)): name for words in (stems, tokens) for name in names}
    worded: dict[frozenset[str], str] = {}
    for name in sorted(names):
        words = frozenset(stems(name)) - {"imported"}
        worded.setdefault(frozenset(word for word in words if len(word) > 1 and not word.isdigit()), name)
        worded[words] = name
    return _OwnNames(spelt, worded)


def own_named(words: str, names: Collection[str]) -> str | None:
    """The user's asset that has just this name."""
    spelt = _own_names(tuple(names)).spelt
    return spelt.get("".join(tokens(words))) or spelt.get("".join(stems(words)))


def own_kind(words: str, names: Collection[str]) -> Wanted | None:
    """The same for the assets that users have made. Their very names go before the catalogue's words.

    Their words in another order go after, unless the thing is called "imported" or "my". Then a part of a name will do.
    """
    said, names = tokens(words)[:30], tuple(names)
    if not names:
        return None
    plain = [word for word in said if word not in _OWNING]
    for reading, prefix in ((said, ""), (plain, "imported "), (plain, ""))[: 1 if plain == said else 3]:
        for start in range(len(reading)):
            name = own_named(prefix + " ".join(reading[start:]), names)
            if name and (wanted := described(Wanted(name), reading[:start])):
                return wanted
    worded = _own_names(names).worded
    for start in range(len(plain)):
        bag = frozenset(map(singular, plain[start:]))
        name = worded.get(bag) or next(iter(own_like(bag, names) if plain != said else ()), None)
        if name and (wanted := described(Wanted(name), plain[:start])):
            return wanted if plain != said or not _as_catalogued(said, None) else None
    return None


def own_like(words: Collection[str], names: Collection[str]) -> list[str]:
    """The user's assets whose names have all these singular words, the shortest first."""
    worded, wanted = _own_names(tuple(names)).worded, set(words)
    found = [(len(bag), name) for bag, name in worded.items() if wanted and wanted <= bag]
    return list(dict.fromkeys(name for _, name in sorted(found)))


def require_asset(words: str, names: Collection[str], mount: Mount | None = None) -> Wanted:
    """One of the user's, or else one of the catalogue's."""
    try:
        return own_kind(words, names) or require_kind(words, mount)
    except NotFound:
        like = own_like(set(stems(spaced(words))) - _FILLER - _OWNING, names)
        if not (near := like[:4] or near_matches("_".join(tokens(spaced(words))), names, cutoff=0.8)):
            raise
    hint = f"Did you mean {listed(map(repr, near), 'or')}?"
    raise NotFound(f"There is no asset named {quoted(words)}. {hint}", near=near)


def _readings(said: list[str]) -> Iterator[list[str]]:
    if (plainer := measured(said)) and not any(kind_named(" ".join(said[at:])) for at in range(said.index("of", 1))):
        yield from plainer  # Read as it stands, "a glass of milk" would be milk made of glass.
        return
    yield said
    if (unroomed := with_room_word(said)) != said:
        yield unroomed
    yield [word for word in unroomed[:-1] if word not in ROOMS.values()] + unroomed[-1:]
    known = catalogue_words()
    spelt = [word if described(Wanted(""), [word]) else mended(word, known, surely=True) for word in said]
    if spelt != said:
        yield spelt


def measured(said: list[str]) -> list[list[str]]:
    """Plainer words for "X of Y", best first: a box of tissues is a tissue box, and a bar of soap is soap."""
    if "of" not in said[1:-1]:
        return []
    at = said.index("of", 1)
    before, measure, content = said[: at - 1], said[at - 1], said[at + 1 :]
    if singular(measure) not in _PORTIONS | _VESSELS:
        return []
    several = singular(measure) != measure
    last = plural(content[-1]) if several else content[-1] if measure in ("set", "pair") else singular(content[-1])
    compound, alone = [*before, *content, measure], [*before, *content[:-1], last]
    whole, held, vessel = (kind_named(" ".join(words)) for words in ([*content, measure], content, [measure]))
    if singular(measure) in _PORTIONS or (held and not vessel):
        return [compound, alone]
    # Drinks come only in their packaging, so a glass of milk is a glass. A box of books is more than a box.
    solid = held and held.rpartition("_")[2] not in _VESSELS
    return [compound] if solid or whole not in (None, vessel) else [compound, [*before, measure]]


def with_room_word(said: list[str]) -> list[str]:
    """With one word for each room before the noun: "dining room table" gives "dining table"."""
    text = f" {' '.join(said)}"
    for room, word in ROOMS.items():
        text = text.replace(f" {room} ", f" {word} ")
    return text.split()


def mended(word: str, known: Iterable[str], *, surely: bool = False) -> str:
    """The one known word that `word` is a slip for, or else `word`. A real word stays: a planet is no plant.

    Only the embedding model knows real words. Without it there is less mending, and none if it must be done `surely`.
    """
    stem = singular(word)
    if stem in catalogue_words() or word.isdigit():
        return word
    near = [each for each in known if is_slip_of(word, each, boldly=True) or is_slip_of(stem, each, boldly=True)]
    embedder = meaning.embedder() if near else None
    if embedder and (embedder.is_word(word) or (embedder.is_word(stem) and len(stem) > 3)):
        return word
    if not embedder:
        near = [each for each in near if not surely and (is_slip_of(word, each) or is_slip_of(stem, each))]
    if len(near) != 1:
        return word
    return near[0] if stem == word or (len(word) == len(near[0]) and near[0][-1] != stem[-1]) else plural(near[0])


def _for_mount(kind: str, noun: str, mount: Mount | None) -> str:
    if mount in (None, KINDS[kind].mount) or stems(noun) == stems(kind):
        return kind
    suited = (name for name, each in KINDS.items() if each.mount == mount and stems(name)[1:] == stems(noun))
    return min(suited, key=lambda name: not name.startswith("table"), default=kind)


def described(wanted: Wanted, adjectives: list[str]) -> Wanted | None:
    words = [word for word in adjectives if word not in _FILLER and word not in VAGUE]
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
    """Kinds that share words with the query, are spelt like it or mean much the same, best first."""
    words = [word for word in stems(query)[:20] if word not in _FILLER | _IDLE and len(word) > 1]
    scores = dict.fromkeys(KINDS, 0.0)
    for word in words:
        for name, weight in _kinds_by_word().get(word, {}).items():
            scores[name] += weight * (2 if word == words[-1] else 1)
    typed = joined(word for word in tokens(query)[:20] if word not in _FILLER)
    for key in difflib.get_close_matches(typed, _kinds_by_name(), 5, 0.75):
        scores[_kinds_by_name()[key]] += 12 * difflib.SequenceMatcher(None, typed, key).ratio()
    for name, likeness in synonyms.kinds_about(query).items() if words else ():
        scores[name] += 40 * (likeness - 0.25)
    if exact := kind_named(query):
        scores[exact] += 100
    return [name for name in sorted(scores, key=lambda name: -scores[name]) if scores[name]][:limit]


@functools.cache
def _kinds_by_word() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = {}
    for name, kind in KINDS.items():
        for text, weight in ((name, 4), (" ".join(kind.synonyms), 2), (kind.category, 2), (kind.description, 0.5)):
            for word in set(stems(text)):
                if weight > 1 or len(word) > 3:
                    kinds = weights.setdefault(word, {})
                    kinds[name] = kinds.get(name, 0) + weight
    return weights
