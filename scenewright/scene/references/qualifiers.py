"""Adjectives that choose among actors of one name: colour, material, shape, state, size and order."""

import colorsys
import functools
import itertools
import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from scenewright.assets.catalogue import KINDS
from scenewright.assets.materials import MATERIALS
from scenewright.assets.names import is_color, material_named
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.colors import color_family, linear_to_srgb, parse_color, srgb_to_linear
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import ZERO, Actor, View
from scenewright.scene.references.nouns import in_order
from scenewright.scene.whereabouts import material_of

Ranking = list[tuple[float, Actor]]  # the most fitting first; scores within about 2 of each other tie

_ORDINALS = (
    "first 1st",
    "second 2nd",
    "third 3rd",
    "fourth 4th",
    "fifth 5th",
    "sixth 6th",
    "seventh 7th",
    "eighth 8th",
)
ORDINALS = {word: at for at, words in enumerate((*_ORDINALS, "ninth 9th", "tenth 10th")) for word in words.split()}
# Each measure, with the words for its greatest and for its least.
_EXTREMES = {
    "volume": (
        "big bigger biggest large larger largest huge giant",
        "small smaller smallest little littlest tiny tiniest mini",
    ),
    "height": ("tall taller tallest", "short shorter shortest"),
    "length": ("long longer longest wide wider widest", "narrow narrower narrowest"),
    "thickness": ("thick thicker thickest fat", "thin thinner thinnest slim"),
    "mass": ("heavy heavier heaviest", ""),
    "level": ("top topmost upper uppermost high higher highest", "bottom bottommost low lower lowest"),
    "right": ("right rightmost righthand", "left leftmost lefthand"),
    "depth": (
        "far farther farthest further furthest distant back rear",
        "near nearer nearest close closer closest front frontmost",
    ),
    "centring": ("ahead", ""),
    "age": ("new newer newest last latest final recent", "old older oldest original"),
    "brightness": ("light lighter lightest pale paler palest bright brighter brightest", "dark darker darkest dim"),
}
EXTREMES = {
    word: (measure, sign)
    for measure, ends in _EXTREMES.items()
    for sign, words in zip((1, -1), ends, strict=True)
    for word in words.split()
}
MIDDLE = ("middle", "centre", "center", "central")
_FAMILIES = {"wood", "wooden", "timber", "metal", "metallic", "fabric", "cloth", "textile", "stone", "ceramic"}


def _shines(actor: Actor) -> bool:
    return any(light.visible and light.intensity > 0 for light in actor.lights)


def _is_round(geometry: Geometry, actor: Actor) -> bool:
    if (asset := geometry.asset(actor)) and asset.source:
        return any(surface.round for surface in asset.surfaces[:1]) or "round" in actor.label.casefold()
    kind = KINDS.get(geometry.kind(actor) or "")
    return bool(kind and re.search(r"\b(round|circular|oval)\b", kind.description))


def _is_even(geometry: Geometry, actor: Actor) -> bool:
    depth, width, _ = _own_size(geometry, actor)
    return 0.85 * width < depth < width / 0.85


_STATES: dict[str, Callable[[Geometry, Actor], bool]] = {
    "hidden invisible": lambda _, actor: actor.hidden,
    "visible unhidden": lambda _, actor: not actor.hidden,
    "locked": lambda _, actor: actor.locked,
    "unlocked": lambda _, actor: not actor.locked,
    "lit on glowing": lambda _, actor: _shines(actor),
    "unlit off": lambda _, actor: bool(actor.lights) and not _shines(actor),
    "empty bare free": lambda geometry, actor: not geometry.carried_by(actor),
    "full": lambda geometry, actor: bool(geometry.carried_by(actor)),
    "round circular": _is_round,
    "square": lambda geometry, actor: _is_even(geometry, actor) and not _is_round(geometry, actor),
    "rectangular oblong": lambda geometry, actor: not _is_even(geometry, actor) and not _is_round(geometry, actor),
}
STATES = {word: test for words, test in _STATES.items() for word in words.split()}


def ordinal(word: str) -> int | None:
    """From nought."""
    if found := re.fullmatch(r"([1-9][0-9]{0,5})(st|nd|rd|th)", word):
        return int(found[1]) - 1
    return ORDINALS.get(word)


def is_rank(word: str) -> bool:
    return word in EXTREMES or word in MIDDLE or ordinal(word) is not None


def is_look(phrase: str) -> bool:
    return bool(material_named(phrase)) or is_color(phrase)


def _color(geometry: Geometry, actor: Actor) -> Vec3 | None:
    return geometry.color(actor) or next((light.color for light in actor.lights), None)


@functools.lru_cache(maxsize=1024)
def _color_words(linear: Vec3) -> tuple[str, frozenset[str]]:
    """A colour's basic word, and those that people might also use: the words for colours a shade away."""
    hue, saturation, value = colorsys.rgb_to_hsv(*map(linear_to_srgb, linear))
    near = (
        colorsys.hsv_to_rgb((hue + turn) % 1, min(saturation * purity, 1), min(max(value + lift, 0), 1))
        for turn, purity, lift in itertools.product((-0.02, 0.02), (0.55, 1.5), (-0.15, 0.15))
    )
    return color_family(linear), frozenset(color_family(vec3(map(srgb_to_linear, each))) for each in near)


def of_look(geometry: Geometry, actors: Sequence[Actor], phrase: str) -> list[Actor]:
    """Those of a material or a colour."""
    found = []
    if material := material_named(phrase):
        family = MATERIALS[material].family if phrase in _FAMILIES else None
        alike = {name for name, each in MATERIALS.items() if name == material or each.family == family}
        found = [actor for actor in actors if material_of(actor) in alike]
    if found or not is_color(phrase):
        return found
    wanted = parse_color(phrase)
    family = color_family(wanted)
    colored = [(color, actor) for actor in actors if (color := _color(geometry, actor))]
    fitting = [pair for pair in colored if _color_words(pair[0])[0] == family]
    fitting = fitting or [pair for pair in colored if family in _color_words(pair[0])[1]]
    if fitting and phrase.replace("gray", "grey") != family:  # "Navy" is the closest of the blue ones.
        gaps = np.linalg.norm(np.sqrt(np.abs([color for color, _ in fitting])) - np.sqrt(wanted), axis=1)
        fitting = [pair for pair, gap in zip(fitting, gaps, strict=True) if gap <= gaps.min() + 0.15]
    return [actor for _, actor in fitting]


def boxes_of(geometry: Geometry, actors: Sequence[Actor]) -> Floats:
    return np.array([geometry.box(actor) for actor in actors]).reshape(-1, 2, 3)


def ranking(actors: Sequence[Actor], scores: Floats) -> Ranking:
    return [(float(scores[at]), actors[at]) for at in np.argsort(-scores, kind="stable")]


def ranked(geometry: Geometry, view: View, actors: Sequence[Actor], word: str) -> Ranking:
    measure, sign = EXTREMES[word]
    if measure == "age":
        return ranking(in_order(actors), sign * 10.0 * np.arange(len(actors)))
    boxes = boxes_of(geometry, actors)
    sizes, offsets = boxes[:, 1] - boxes[:, 0], boxes.mean(1) - view.location
    forward, right, _ = rotator_to_matrix((0.0, view.rotation[1], 0.0)).T

    def percent(values: Floats | list[float]) -> Floats:
        return np.asarray(100 * np.log(np.add(values, 1e-9)))

    measures: dict[str, Callable[[], Floats]] = {
        "volume": lambda: percent([math.prod(_own_size(geometry, actor)) for actor in actors]) / 3,
        "height": lambda: percent(sizes[:, 2]),
        "length": lambda: percent([max(_own_size(geometry, actor)[:2]) for actor in actors]),
        "thickness": lambda: percent([min(_own_size(geometry, actor)) for actor in actors]),
        "mass": lambda: percent([geometry.mass(actor) for actor in actors]),
        "level": lambda: offsets[:, 2],
        "right": lambda: offsets @ right,
        "centring": lambda: -np.abs(np.degrees(np.arctan2(offsets @ right, offsets @ forward))),
        "depth": lambda: np.linalg.norm(offsets, axis=1),
        "brightness": lambda: percent([_brightness(geometry, actor) for actor in actors]) / 5,
    }
    return ranking(actors, sign * measures[measure]())


def _own_size(geometry: Geometry, actor: Actor) -> list[float]:
    """Along its own axes, so that turning a chair does not make it the bigger one."""
    asset = geometry.asset(actor)
    (low, high), scale = asset.bounds if asset else (ZERO, ZERO), actor.transform.scale
    return [abs((high[axis] - low[axis]) * scale[axis]) for axis in range(3)]


def _brightness(geometry: Geometry, actor: Actor) -> float:
    if actor.lights:
        return sum(light.candelas() for light in actor.lights if light.visible)
    red, green, blue = geometry.color(actor) or (0.0, 0.0, 0.0)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def in_line(geometry: Geometry, actors: Sequence[Actor]) -> list[Actor]:
    """From one end to the other, along the direction in which they are most spread."""
    middles = boxes_of(geometry, actors).mean(1)
    middles -= middles.mean(0)
    return [actor for _, actor in ranking(actors, middles @ np.linalg.eigh(middles.T @ middles)[1][:, -1])]


def leaders(ranks: Ranking, count: int | None, tie: float = 2) -> list[Actor]:
    """The best `count` with any that tie with them; without a count, those nearer the best than the worst."""
    least = (ranks[0][0] + ranks[-1][0]) / 2 - 1 if count is None else ranks[min(count, len(ranks)) - 1][0] - tie
    return [actor for value, actor in ranks if value >= least]
