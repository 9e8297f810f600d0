"""Words that choose among actors of one name: colour, material, size, order and place."""

from collections.abc import Callable, Sequence

import numpy as np

from scenewright.assets.materials import MATERIALS
from scenewright.assets.names import is_color, material_named
from scenewright.core.colors import color_family, parse_color
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.snapshot import creation_order
from scenewright.scene.whereabouts import color_word, gap_between, holder_of, is_inside, material_of

ORDINALS = {
    word: index
    for index, words in enumerate(
        ["first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th", "sixth 6th", "seventh 7th", "eighth 8th"]
    )
    for word in words.split()
}
# Each measure, with the words for its greatest and for its least.
_EXTREMES = {
    "volume": ("big bigger biggest large larger largest huge", "small smaller smallest little tiny"),
    "height": ("tall taller tallest", "short shorter shortest"),
    "length": ("long longer longest wide wider widest", "narrow narrower narrowest"),
    "level": ("top topmost upper high higher highest", "bottom low lower lowest"),
    "right": ("right rightmost", "left leftmost"),
    "depth": ("far farther farthest further furthest back rear", "near nearer nearest close closer closest front"),
    "age": ("new newer newest last latest", "old older oldest original"),
}
EXTREMES = {
    word: (measure, sign)
    for measure, ends in _EXTREMES.items()
    for sign, words in zip((1, -1), ends, strict=True)
    for word in words.split()
}
MIDDLE = ("middle", "centre", "center", "central")
# Colours that people name either way.
_CONFUSED = (
    "beige white",
    "beige brown",
    "beige yellow",
    "grey white",
    "grey black",
    "orange brown",
    "orange yellow",
    "purple pink",
)
_NEAR = 100.0


def of_look(geometry: Geometry, actors: Sequence[Actor], phrase: str) -> list[Actor] | None:
    """Those of a colour or material, or None if the phrase is neither."""
    found: list[Actor] | None = None
    if material := material_named(phrase):
        family = MATERIALS[material].family
        found = [actor for actor in actors if material_of(actor) == material]
        if phrase in (family, "wooden", "metallic") or not found:
            found = [
                each for each in actors if (own := MATERIALS.get(material_of(each) or "")) and own.family == family
            ]
    if not found and is_color(phrase):
        wanted = color_family(parse_color(phrase))
        alike = {name for pair in _CONFUSED if wanted in pair.split() for name in pair.split()}
        found = [actor for actor in actors if color_word(geometry, actor) == wanted]
        found = found or [actor for actor in actors if color_word(geometry, actor) in alike]
    return found


def ranked(geometry: Geometry, view: View, actors: Sequence[Actor], word: str) -> list[tuple[float, Actor]]:
    """The most fitting first, each with how well it fits."""
    measure, sign = EXTREMES[word]
    axes = rotator_to_matrix((0.0, view.rotation[1], 0.0))
    order = {actor.id: index for index, actor in enumerate(sorted(actors, key=lambda each: creation_order(each.id)))}

    def value(actor: Actor) -> float:
        box = geometry.box(actor)
        size, offset = box[1] - box[0], box.mean(0) - view.location
        values = {
            "volume": 100 * np.log(size.prod() + 1e-9) / 3,
            "height": 100 * np.log(size[2] + 1e-9),
            "length": 100 * np.log(size[:2].max() + 1e-9),
            "level": box.mean(0)[2],
            "right": offset @ axes[:, 1],
            "depth": np.linalg.norm(offset),
            "age": 10 * order[actor.id],
        }
        return sign * float(values[measure])

    return sorted(((value(actor), actor) for actor in actors), key=lambda pair: -pair[0])


def leaders(ranking: list[tuple[float, Actor]], count: int | None) -> list[Actor]:
    """The best `count` with any that tie with them; without a count, those nearer the best than the worst."""
    if count is None:
        return [actor for value, actor in ranking if value >= (ranking[0][0] + ranking[-1][0]) / 2 - 1]
    return [actor for value, actor in ranking if value >= ranking[min(count, len(ranking)) - 1][0] - 2]


def related(
    geometry: Geometry, view: View, actors: Sequence[Actor], relation: str, anchors: Sequence[Actor], count: int | None
) -> list[Actor]:
    """Those that stand in a relation to any of the anchors."""
    actors = [actor for actor in actors if actor not in anchors]
    if not actors:
        return []
    if relation in ("near", "far"):
        sign = -1 if relation == "near" else 1
        gaps = [(sign * min(gap_between(geometry, actor, anchor) for anchor in anchors), actor) for actor in actors]
        gaps.sort(key=lambda pair: -pair[0])
        if relation == "near" and count is None:
            return [actor for gap, actor in gaps if -gap <= max(_NEAR, -gaps[0][0])]
        return leaders(gaps, count)
    test = _test_for(geometry, view, relation)
    found = [actor for actor in actors if any(test(actor, anchor) for anchor in anchors)]
    if len(found) > 1 and count and relation in ("left", "right", "front", "behind"):
        return related(geometry, view, found, "near", anchors, count)
    return found


def _test_for(geometry: Geometry, view: View, relation: str) -> Callable[[Actor, Actor], bool]:
    def held(actor: Actor, anchor: Actor) -> bool:
        if is_inside(geometry, actor, anchor):
            return True
        holder, hops = holder_of(geometry, actor), 0
        # What is on a tray is on its table too, but what is on the table is not on the floor.
        through = "object" if geometry.role(anchor) == "object" else "covering"
        while holder and holder.id != anchor.id and geometry.role(holder) == through and (hops := hops + 1) < 20:
            holder = holder_of(geometry, holder)
        return holder is not None and holder.id == anchor.id

    def stacked(low: Actor, high: Actor) -> bool:
        a, b = geometry.box(low), geometry.box(high)
        return bool((a[0, :2] < b[1, :2] + 30).all() and (b[0, :2] < a[1, :2] + 30).all() and a[1, 2] < b[1, 2])

    def towards(actor: Actor, anchor: Actor) -> bool:
        asset, yaw = geometry.asset(anchor), view.rotation[1]
        front = anchor.transform.rotation[1] if asset and asset.has_front else yaw + 180
        yaw = {"left": yaw - 90, "right": yaw + 90, "front": front, "behind": front + 180}[relation]
        offset = (geometry.box(actor).mean(0) - geometry.box(anchor).mean(0))[:2]
        return bool(offset @ rotator_to_matrix((0.0, yaw, 0.0))[:2, 0] > 0.4 * np.linalg.norm(offset))

    tests: dict[str, Callable[[Actor, Actor], bool]] = {
        "on": held,
        "in": lambda actor, anchor: geometry.role(anchor) in ("floor", "ground") or held(actor, anchor),
        "under": lambda actor, anchor: stacked(actor, anchor) and (held(anchor, actor) or not held(actor, anchor)),
        "above": lambda actor, anchor: stacked(anchor, actor),
        "with": lambda actor, anchor: held(anchor, actor),
    }
    return tests.get(relation, towards)
