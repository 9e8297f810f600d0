"""Values that are said in words: looks, light, arrangements, and the switches of the tools that have one."""

import itertools
from collections.abc import Iterator, Mapping

from agent.local import cues, lexicon
from agent.local.offers.offer import Offer
from agent.local.passage import Passage
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import color_word
from tools.registry import Tool


def settings(tool: Tool, passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    for name, span in wording.values:
        is_stuff = wording[span.start - 1] in ("into", "of") and ("material", span) in wording.values  # "into gold"
        if name == "color" and is_stuff:
            continue
        if span[-1] in passage.loose or name == "temperature":
            # Not the old colour of "from blue to red", nor the warmth of "a warm yellow".
            is_tone = tool.name == "paint" and name == "temperature" and span.stop in passage.values
            is_old = wording[span.start - 1] == "from" and wording[span.stop] == "to"
            is_old |= wording[span.start - 1] in ("not", "than") or wording[span.start - 2] == "instead"
            yield Offer({} if is_tone or is_old else {name: wording.text(span)}, frozenset(span))
    yield from _from_table(passage, "side", lexicon.SIDES)
    yield from _from_table(passage, "edge", lexicon.EDGES)
    yield from _from_table(passage, "arrangement", lexicon.ARRANGEMENTS)
    yield from _from_table(passage, "what", lexicon.LOOKS)
    is_out = passage.is_verbless or passage.find({"put", "turn", "switch", "blow"})
    if found := passage.find({"off", "kill", "extinguish", *["out"] * bool(is_out)}):
        yield Offer({"on": False}, found)
    elif found := passage.find({"on"}) if passage.is_switching else wording.find({"light"}, [passage.opening]):
        yield Offer({"on": True}, found)
    if (found := passage.find(cues.SHOWING)) and not passage.find({"hide", "not", "invisible"}):
        yield Offer({"hidden": False}, found)
    if found := passage.find(cues.UNLOCKING):
        yield Offer({"locked": False}, found)
    if (found := passage.find(cues.MENDING)) and not passage.is_question:
        yield Offer({"mend": True}, found)
    if wording.find(cues.CORRECTING) and not wording.find({"too", "also", "as well", "same"}):
        yield Offer({"instead": True})
    if passage.room:
        yield Offer({"generator": "room", "params": passage.room.params}, passage.room.words)
    if tool.name == "turn":
        for words, roll in (({"upside down", "flip over"}, 180), ({"on its side", "on their sides", "tip"}, 90)):
            if found := passage.find(words):
                yield Offer({"rotation": {"Roll": roll}}, found)
    if tool.name == "paint":
        yield from _likenesses(passage)
        yield from _shades(passage)
        yield from _project_materials(passage)


def _from_table(passage: Passage, name: str, table: Mapping[str, frozenset[str]]) -> Iterator[Offer]:
    return (Offer({name: value}, found) for value, words in table.items() if (found := passage.find(words)))


def _likenesses(passage: Passage) -> Iterator[Offer]:
    """As in "the same colour as the rug", "like the rug" and "give it the rug's colour"."""
    if passage.find(cues.SIZING.union(*lexicon.DIMENSIONS.values())) or passage.find(cues.REQUIRED["swap"]):
        return
    colour, material = (passage.find(lexicon.LOOKS[name]) for name in ("color", "material"))
    only = {"only": "color"} if colour and not material else {}
    for phrase in passage.phrases:
        lead, is_first = passage.lead(phrase), phrase.start == passage.simple[0].start
        is_owner = bool(colour or material) and (passage.wording[phrase.end] == "'s" or lead[-1:] in (["of"], ["from"]))
        is_model = bool({"like", "match", "matches", *["as"] * bool(passage.find({"same"}))} & set(lead[-2:]))
        is_source = passage.find({"copy", "apply", "use", "transfer"})
        if (is_owner and bool(is_source) == is_first) or (is_model and not is_first):
            yield Offer.naming("like", phrase, **only)


def _project_materials(passage: Passage) -> Iterator[Offer]:
    """Words such as "rock" name things too, so they must be a material's very name or stand where one would."""
    wording, ends = passage.wording, {each.end for each in passage.phrases if each.present}
    content = passage.positions - wording.find(lexicon.FUNCTION_WORDS | lexicon.LOOKS["material"])
    for start, size in itertools.product(sorted(content), (1, 2, 3)):
        span, before = frozenset(range(start, start + size)), wording[start - 1]
        is_called_so = wording[start + size] in lexicon.LOOKS["material"] or (size == 1 and "_" in wording[start])
        is_placed = start in ends or (before in ("with", "in", "to", "into", "of") and start > min(ends, default=start))
        is_unknown = span <= content and not span <= passage.values
        if is_unknown and (is_called_so or is_placed) and passage.things.project_material(wording.text(span)):
            around = wording.find(lexicon.DETERMINERS, [start - 1]) | wording.find(
                lexicon.LOOKS["material"], [start + size]
            )
            yield Offer({"material": " ".join(wording.as_typed[start : start + size])}, span | around)


def _shades(passage: Passage) -> Iterator[Offer]:
    """For "darker", of what gives no light."""
    for word, shade in (("darker", "dark"), ("darken", "dark"), ("lighter", "light"), ("lighten", "light")):
        if (found := passage.find({word})) and not passage.values:
            for actor in (each.actors[0] for each in passage.simple[:1] if each.actors and not each.pronoun):
                if not actor.lights and (color := shaded(passage.context.geometry, actor, shade)):
                    yield Offer({"color": color}, found)


def shaded(geometry: Geometry, actor: Actor, shade: str) -> str | None:
    """Its own colour, "dark" or "light"."""
    color = color_word(geometry, actor)
    return f"{shade} {color.split()[-1]}" if color else None
