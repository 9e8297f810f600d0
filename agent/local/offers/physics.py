"""How hard, how fast and which way; mass, friction, bounce and gravity; and which solver."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from agent.local import lexicon, mechanics
from agent.local.offers.offer import Offer
from agent.local.passage import Passage
from agent.local.phrases import Phrase
from agent.local.quantities import Quantity, plain
from scenewright.physics.bodies import EARTH, gravity_of
from scenewright.placement.adjust import free_distance
from scenewright.placement.items import Item
from scenewright.scene.records import Actor
from scenewright.scene.references.qualifiers import ORDINALS
from scenewright.scene.whereabouts import holder_of
from tools.poses import ways_of
from tools.quantities import GRAVITIES
from tools.registry import Tool

# The argument that takes each measure, and whether it is given with its unit.
_ARGUMENTS = {"speed": ("speed", True), "degrees": ("angle", False), "worlds": ("worlds", False)}
_USUAL = {"frictionless": 0.0, "slippery": 0.05, "slick": 0.05, "grippy": 1.0, "sticky": 2.0, "bouncy": 0.8}
_MOST = {"mass": 1e7, "friction": 5.0, "bounce": 0.9, "gravity": 5.0}
_NONE = lexicon.words("no not off disable remove kill stop rid")
_NORMAL = lexicon.words("normal usual regular standard default back restore reset")
_LESS = lexicon.words("less lower low reduce decrease lighter weaker down")
_MORE = lexicon.words("more higher high raise increase stronger up heavy heavier stickier bouncier")
_LEVEL_WAYS: tuple[Literal["left", "right", "forward", "back"], ...] = ("left", "right", "forward", "back")
_EVERYTHING = ("everything", "thing", "things", "objects", "all objects", "all the objects")


def physics(tool: Tool, passage: Passage) -> Iterator[Offer]:
    wording, takes = passage.wording, tool.schema["properties"]
    for each in passage.quantities:
        if each.measure in _ARGUMENTS:
            name, has_unit = _ARGUMENTS[each.measure]
            yield Offer({name: each.text if has_unit else plain(each.value)}, frozenset(each.span))
        elif wording[each.span.start - 1] == "seed" and not each.measure:
            yield Offer({"seed": plain(each.value)}, frozenset(each.span))
    for strength, words in mechanics.STRENGTHS.items() if "strength" in takes else ():
        if found := frozenset(at for at in passage.find(words) if wording[at - 1] != "how"):
            yield Offer({"strength": strength}, found)
    if found := passage.find(mechanics.SOLVERS):
        yield Offer({"solver": "warp" if passage.find({"warp"}) else "mujoco"}, found)
    if found := passage.find({"paused"}):
        yield Offer({"paused": True}, found)
    if "gravity" in takes:
        yield from _gravity(passage)
    match tool.name:
        case "set_physics":
            yield from _properties(passage)
        case "push":
            yield from _over_the_edge(passage)
        case "throw" if missiles := missiles_of(passage):
            yield Offer.naming("anchor", passage.simple[0]) | Offer(
                {"asset": missiles[0].noun} if missiles[0].indefinite else {"target": missiles[0].reference},
                missiles[0].words,
            )
        case "throw" if found := passage.find({"up", "straight up", "upwards", "in the air", "into the air"}):
            yield Offer({"direction": {"X": 0, "Y": 0, "Z": 1}}, found | wording.find({"air", "the air"}))
        case "pour":
            yield from _vessels(passage)
        case "parity":
            yield Offer({}, passage.notions.taken & passage.positions)  # "the two solvers"
        case "apply_outcome":
            yield from _outcomes(passage)
    if tool.name in ("settle", "simulate", "drop") and not any(_gravity(passage)):  # "let gravity act"
        yield from [Offer({}, found)] if (found := passage.find({"gravity"})) else []
    if tool.name in ("settle", "simulate", "parity"):
        yield from (Offer({}, each.words) for each in passage.simple if is_everything(each))
        yield from [Offer({}, found)] if (found := wording.find({"it all"}, passage.positions)) else []


def is_everything(phrase: Phrase) -> bool:
    return phrase.reference in _EVERYTHING


def missiles_of(passage: Passage) -> list[Phrase]:
    """The ball of "hit the vase with the ball"."""
    is_struck = passage.says(mechanics.STRIKING | mechanics.TOPPLING)
    return [each for each in passage.simple[1:] if is_struck and passage.lead(each)[-1:] == ["with"] and each.familiar]


def _gravity(passage: Passage) -> Iterator[Offer]:
    wording, word = passage.wording, passage.find({"gravity"})
    switches = passage.find({"on", "off"})
    now = gravity_of(passage.context.draft.snapshot) / EARTH
    bodies = [at for at in passage.notions.needed & passage.positions if wording[at] in GRAVITIES]
    numbers = [each for each in passage.quantities if each.measure not in ("seconds", "length", "speed")]
    if word and numbers:
        number = numbers[0]
        is_stated = number.measure in ("mass", "acceleration")  # "0.5 g"
        value = (
            number.text if is_stated else _changed(passage, number, GRAVITIES[wording[bodies[0]]] if bodies else now)
        )
        yield Offer({"gravity": value}, word | set(number.span) | set(bodies))
    elif bodies:
        yield Offer({"gravity": wording[bodies[-1]]}, word | switches | set(bodies))
    elif word and (found := passage.find(_NONE)):
        yield Offer({"gravity": "zero"}, word | found | switches)
        if passage.simple:
            yield Offer({"weightless": True}, word | found | switches)
    elif word and (found := passage.find(_NORMAL | {"on", "enable"})):
        if any(actor.mesh and not actor.mesh.gravity for each in passage.simple for actor in each.actors):
            yield Offer({"weightless": False}, word | found)
        elif now != 1 or passage.find(_NORMAL):  # Otherwise "turn on gravity" is to let things fall.
            yield Offer({"gravity": "earth"}, word | found)
    elif word and (found := passage.find(_LESS | _MORE)):
        yield Offer({"gravity": _stepped(passage, "gravity", now)}, word | found)


def _properties(passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    weights = [each for each in passage.quantities if each.measure == "mass"]
    actors = [actor for each in passage.phrases[:1] for actor in each.actors]
    actors = actors or [each for each in passage.context.draft.snapshot if each.id in passage.context.draft.subjects]
    for name, words in mechanics.PROPERTIES.items():
        found = passage.find(words) | (passage.find({"lighter"}) if name == "mass" and passage.values else frozenset())
        if not (found or (name == "mass" and weights)):
            continue
        now = _present_value(passage, actors[0], name) if actors else 0.0
        numbers = [each for each in passage.quantities if each.measure in (None, "times", "percent")]
        numbers = weights if name == "mass" and weights else numbers
        numbers = [each for each in numbers if each.span.start > min(found, default=0)] or numbers[::-1]
        if name == "weightless":
            yield Offer({name: not passage.wording.find({"not", "no longer"}, passage.positions)}, found)
        elif numbers:
            value = _changed(passage, numbers[0], now, is_mass=name == "mass")
            yield Offer({name: value}, found | set(numbers[0].span))
        elif passage.find(_NONE) and name != "mass" and not passage.find({"slippery", "slick"}):
            yield Offer({name: 0}, found)
        elif usual := [_USUAL[wording[at]] for at in found if wording[at] in _USUAL]:
            is_reversed = passage.find({"less", "not"})
            factor = 0.5 if (usual[0] < 0.5) != bool(is_reversed) else 2
            is_relative = is_reversed or passage.find({"more"})
            yield Offer({name: plain(min(now * factor, _MOST[name]) if is_relative else usual[0])}, found)
        elif passage.find(_LESS | _MORE):
            yield Offer({name: _stepped(passage, name, now)}, found)


def _present_value(passage: Passage, actor: Actor, name: str) -> float:
    geometry = passage.context.geometry
    if name in ("mass", "weightless") or not (actor.mesh and actor.mesh.slots):
        return geometry.mass(actor)
    own = getattr(actor.mesh, name)
    return float(getattr(geometry.library.material(actor.mesh.slots[0].material), name) if own is None else own)


def _changed(passage: Passage, number: Quantity, now: float, is_mass: bool = False) -> float | str:
    """As in "to 0.3", "by 20%", "twice as heavy" and "2 kg heavier"."""
    wording = passage.wording
    before, after = wording[number.span.start - 1], wording[number.span.stop]
    sign = -1 if passage.find(_LESS) else 1
    is_change = before == "by" or after in (_LESS | _MORE) - {"heavy"}
    if number.measure == "percent":
        share = number.value / 100
        return plain(now * (1 + sign * share) if is_change else now * share if is_mass or after == "of" else share)
    if number.measure == "times" or (wording[number.span.start] in ("half", "quarter") and not number.measure):
        return plain(now / number.value if sign < 0 and number.value > 1 else now * number.value)
    if is_change:
        return plain(now + sign * number.value * number.scale)
    return number.text if number.measure else plain(number.value)


def _stepped(passage: Passage, name: str, now: float) -> float:
    step = 1.4 if passage.find(lexicon.SLIGHTLY) else 4 if passage.find(lexicon.GREATLY) else 2
    return plain(min(now / step if passage.find(_LESS) else (now or 0.2) * step, _MOST[name]))


def _over_the_edge(passage: Passage) -> Iterator[Offer]:
    """For "off the table": the way to the nearest edge that is clear, and far enough to go over it."""
    context, geometry, off = passage.context, passage.context.geometry, passage.find({"off", "over the edge"})
    things = [each for each in passage.phrases if each.start == passage.simple[0].start and len(each.actors) == 1]
    if not (off and things) or not (holder := holder_of(geometry, actor := things[0].actors[0])):
        return
    named = (each.words for each in passage.simple[1:] if holder in each.actors)
    words, item = off.union(*named), Item.of(geometry, actor)
    said = [name for name in _LEVEL_WAYS if passage.find(lexicon.DIRECTIONS[name])]
    ways = [ways_of(context, item, name, None)[0] for name in said] or [*np.eye(3)[:2], *-np.eye(3)[:2]]
    own, under = geometry.vertices(actor), geometry.vertices(holder)
    # Its middle ends beyond the edge by a third of its length.
    lengths = [float((under @ way).max() - (own @ way).min() - np.ptp(own @ way) / 6) for way in ways]
    blocked = [free_distance(geometry, item, way, far)[0] < far - 1 for way, far in zip(ways, lengths, strict=True)]
    best = min(range(len(ways)), key=lambda index: (blocked[index], lengths[index]))
    vector = dict(zip("XYZ", map(plain, ways[best].tolist()), strict=True))
    arguments: dict[str, Any] = {"direction": said[best] if said else vector}
    if not (passage.values or passage.find(mechanics.STRENGTHS["hard"])):
        arguments["distance"] = round(lengths[best]) + 1
    if geometry.role(holder) == "object":
        yield Offer(arguments, words)


def _vessels(passage: Passage) -> Iterator[Offer]:
    """To pour things that are there already is to tip out what holds them."""
    geometry = passage.context.geometry
    for phrase in passage.phrases:
        if phrase.start != passage.simple[0].start or phrase.indefinite:
            continue
        if len(phrase.actors) <= 1 and (not phrase.actors or is_container(passage, phrase.actors[0])):
            yield from [Offer.naming("target", phrase)] if phrase.definite else []
        elif phrase.definite and (holder := holder_of(geometry, phrase.actors[0])) and is_container(passage, holder):
            named = (each.words for each in passage.simple if holder in each.actors)
            yield Offer({"target": holder.label}, phrase.words.union(*named))
    for first, phrase in zip(passage.simple, passage.simple[1:], strict=False):  # "the contents of the bowl"
        is_vague = is_everything(first) or (first.definite and not (first.actors or first.kind))
        if is_vague and passage.lead(phrase)[-1:] in (["of"], ["from"]):
            yield Offer.naming("target", phrase) | Offer({}, first.words)


def is_container(passage: Passage, actor: Actor) -> bool:
    asset = passage.context.geometry.asset(actor)
    return bool(asset and asset.surfaces and asset.surfaces[0].inside)


def _outcomes(passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    for at in passage.positions:
        word = wording[at]
        if (
            word in ORDINALS
            or word.isdecimal()
            or word in ("success", "failure")
            or word[1:].replace("-", "").isdigit()
        ):
            yield Offer({"outcome": str(ORDINALS[word] + 1) if word in ORDINALS else word}, passage.positions)
