"""Which actors a noun names."""

import functools
import re
from collections import Counter
from typing import NamedTuple

from scenewright.assets.catalogue import KINDS
from scenewright.core.words import stems
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor

Phrase = tuple[str, ...]
ANY_THING = {"thing", "object", "item", "one", "everything", "stuff", "anything"}
_CLASS_NOUNS = {
    "PointLight": "point light, light bulb, bulb",
    "SpotLight": "spot light, spotlight, spot",
    "RectLight": "rect light, area light, light panel",
    "DirectionalLight": "sun, sunlight, moon, daylight, directional light",
    "SkyLight": "sky, sky light, ambient light",
    "ExponentialHeightFog": "fog, mist, haze",
    "CameraActor": "camera",
}


class Names(NamedTuple):
    close: frozenset[str]  # its label and kind, their last words, and the kind's synonyms; all without spaces
    loose: frozenset[str]  # wider words, such as "chair" for an armchair
    words: frozenset[str]  # every word that may describe it


def unnumbered(label: str) -> str:
    return re.sub(r"[\s_-]*\d+$", "", label) or label


def _endings(phrase: Phrase) -> set[str]:
    return {"".join(phrase[start:]) for start in range(len(phrase))}


@functools.lru_cache(maxsize=8192)
def _names(label: str, kind: str | None, class_name: str) -> Names:
    own = [stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)), stems(kind or "")]
    listed = KINDS[kind].synonyms if kind and kind in KINDS else _CLASS_NOUNS.get(class_name, "").split(",")
    synonyms = [phrase for phrase in map(stems, listed) if phrase]
    close = {ending for phrase in own for ending in _endings(phrase)} | {"".join(phrase) for phrase in synonyms}
    # A last word that only one synonym has is an accident: a "tv table" does not make a TV stand "the table".
    heads = Counter(phrase[-1] for phrase in synonyms)
    loose = {head for head, count in heads.items() if count > 1}
    loose |= set(stems(KINDS[kind].category)) if kind and kind in KINDS else set()
    return Names(frozenset(close), frozenset(loose), frozenset(word for each in own + synonyms for word in each))


def names_of(geometry: Geometry, actor: Actor) -> Names:
    return _names(unnumbered(actor.label), geometry.kind(actor), actor.class_name)


def named(geometry: Geometry, noun: Phrase) -> list[list[Actor]]:
    """The actors that a noun fits closely, and then those that it fits loosely."""
    key, close, loose = "".join(noun), [], []
    for actor in geometry.snapshot:
        names = names_of(geometry, actor)
        if key in names.close and not (key == "light" and not _is_lamp(actor)):
            close.append(actor)
        elif key in names.loose or _is_a(geometry, actor, key):
            loose.append(actor)
    if key == "light":
        return [close + [actor for actor in loose if _is_lamp(actor)], []]
    return [close, loose]


def _is_lamp(actor: Actor) -> bool:
    return any(light.kind not in ("directional", "sky") for light in actor.lights)


def _is_a(geometry: Geometry, actor: Actor, noun: str) -> bool:
    if noun in ANY_THING:
        return geometry.role(actor) in ("object", "covering") and geometry.kind(actor) not in ("door", "window")
    if noun in ("floor", "ground", "room", "scene"):
        return geometry.role(actor) in ("floor", "ground")
    if noun == "furniture":
        asset = geometry.asset(actor)
        return bool(asset and asset.mount == "floor" and asset.role == "object" and asset.surfaces)
    return noun in ("light", "lighting") and _is_lamp(actor)
