"""Where things go, and which way they face."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from agent.local import cues, lexicon
from agent.local.offers.offer import Offer
from agent.local.passage import Passage
from agent.local.phrases import Phrase
from agent.local.things import is_class
from scenewright.assets.catalogue import KINDS
from scenewright.placement.regions import REGION
from scenewright.scene.whereabouts import holder_of
from tools.arguments import Where
from tools.registry import Tool

_TOUCHING, _ALMOST_TOUCHING = 0.2, 2
# Beyond the ways to say a relation that the tools themselves know.
_ALSO = {
    "on": "atop, across, top of, middle of, centre of, center of, edge of, corner of, surface of, seat of",
    "in": "within, bottom of",
    "next_to": "alongside, adjacent to, end of, nearby",
    "in_front_of": "opposite, opposite to, across from, front of, foot of",
    "behind": "back of, rear of",
    "around": "round, surrounding, surround, encircling, circling",
}
_RELATIONS = {words: name for name, listing in _ALSO.items() for words in listing.split(", ")}
_NEARLY = lexicon.words("almost nearly barely about not")
_FURNISHING = lexicon.words("need want use give have get decorate furnish fill surround top with enough_for")
_LIT = lexicon.words("on onto at light illuminate")
_AIMED = ("throw", "push", "topple")
_SIDES = ("left_of", "right_of", "in_front_of", "behind", "next_to")


def places(tool: Tool, passage: Passage) -> Iterator[Offer]:
    for phrase in passage.phrases:
        lead = passage.lead(phrase)
        if top := passage.things.top_of_stack(phrase.reference):
            phrase = replace(phrase, reference=top.label)
        for way in _ways_to(tool, passage, phrase, lead):
            yield Offer.naming("anchor", phrase, **way) | Offer({}, _holder_words(passage, phrase, way))
        yield from _facing(tool, passage, phrase, lead)
    for group in passage.lists:
        lead = passage.lead(group[0])
        if lead[-1:] == ["between"]:
            yield Offer.listing("anchor", group, relation="between")
        elif tool.name in ("add", "duplicate") and (relation := _relation(lead)):
            yield Offer.listing("anchor", group, relation=relation)
    if tool.name == "turn" and passage.find({"each other", "one another"}):
        for group in [*passage.lists, *([each] for each in passage.simple if len(each.actors) > 1)]:
            yield Offer({"facing": " and ".join(each.reference for each in group)})  # Each faces the rest.
    if passage.spot:
        yield Offer({"anchor": "there"}, passage.spot)
    yield from _regions(passage)
    if viewer := passage.find(lexicon.VIEWER):
        before = passage.wording[min(viewer) - 1 - (passage.wording[min(viewer) - 1] == "the")]
        if before in lexicon.FACING | {"faces"} or (
            tool.name == "turn" and before in ("at", "to", "towards", "toward")
        ):
            yield Offer({"facing": "viewer"}, viewer)
        for direction, words in (("towards", lexicon.TOWARDS), ("away", lexicon.AWAY)):
            if found := passage.find(words):
                yield Offer({"direction": direction, "anchor": "viewer"}, viewer | found)
    if tool.name in ("move", "what_if", *_AIMED):
        yield from _directions(passage)


def _ways_to(tool: Tool, passage: Passage, phrase: Phrase, lead: list[str]) -> Iterator[dict[str, Any]]:
    """How a thing may serve as the anchor, after the words that `lead` up to it."""
    relation, last = _relation(lead), lead[-1] if lead else ""
    if passage.wording[phrase.end] == "'s" and passage.wording[phrase.end + 1] in ("left", "right"):
        relation = f"{passage.wording[phrase.end + 1]}_of"
    is_first = phrase.start == passage.simple[0].start
    if phrase.fresh or last in lexicon.FACING | {"faces", "'s"}:
        return
    if tool.name == "what_if":
        return
    if tool.name in (*_AIMED, "pour"):
        if not is_first and (relation in ("on", "in", "against") or last in ("at", "to", "towards", "toward")):
            yield {}
        elif last == "from" and passage.find(lexicon.AWAY):
            yield {"direction": "away"}
        elif tool.name == "pour" and not is_first and relation == "above":
            yield {}
    elif tool.name == "align":
        if last in ("with", "to", "against") or relation in ("above", "under", "in_front_of", "behind"):
            yield {}
    elif tool.name == "drop":
        if relation in ("on", "in", "above") or last == "to":
            yield {}
    elif tool.name == "move" and passage.find(lexicon.AIMING - {"point"}):
        return
    elif passage.is_complaint:
        yield from [] if is_first else [{"direction": "towards" if "far" in lead else "away"}]
    elif tool.name == "move" and not is_first and set(lead) & {"touch", "touches", "touching", "meets"}:
        yield {"direction": "towards", "gap": _ALMOST_TOUCHING if passage.find(_NEARLY) else _TOUCHING}
    elif relation == "between":
        yield from [{"relation": relation}] if len(phrase.actors) != 1 and len(passage.simple) < 3 else []
    elif any(is_class(each.noun) and not each.definite for each in passage.simple) and last in _LIT:
        yield {"relation": "above"}  # A spotlight on the vase shines on it.
    elif relation == "on" and lead[-2:] == ["top", "of"] and _has_top_besides(passage, phrase):
        yield {"relation": relation, "surface": "top"}
    elif relation:
        yield {"relation": relation}
    elif tool.name == "move" and lexicon.TOWARDS & set(lead):
        yield {"direction": "towards"}
    elif last == "from":
        if tool.name == "move" and passage.find(lexicon.AWAY | {"back", "out"}):
            yield {"direction": "away"}
        elif passage.values and any(each.measure == "length" for each in passage.wording.quantities):
            yield {"relation": "next_to"}
        elif passage.find({"hang", "suspend"}):
            yield {}
    elif not is_first and (last in ("to", "at", "for", "with") or (last == "of" and len(lead) > 1)):
        yield {"relation": "in"} if last == "to" and _is_held(passage, phrase, inside=True) else {}
    elif tool.name in ("add", "would_fit") and is_first and not phrase.indefinite and passage.find(_FURNISHING):
        relations = (name for word, name in (("surround", "around"), ("fill", "in")) if passage.find({word}))
        yield next(({"relation": name} for name in relations), {})
    elif not is_first and len(last) < 3 and last not in ("as", "is", "be") and passage.says(cues.PUTTING):
        yield {}  # The preposition is missing or misspelt.


def _regions(passage: Passage) -> Iterator[Offer]:
    """Such as "in the corner" or "at the left end of the desk", but not "to the left of the desk"."""
    wording = passage.wording
    for start in (at + 1 for at in passage.find({"in", "into", "on", "onto", "at", "to", "along", "near"})):
        ends = (end for end in range(start + 4, start, -1) if end - 1 in passage.positions and wording[end - 1] != "of")
        saids = ((end, REGION.fullmatch(wording.text(range(start, end)))) for end in ends)
        end = next((end for end, said in saids if said and not said["owner"]), None)
        if end is None or wording[start] == "front":
            continue
        region, words = wording.text(range(start, end)), frozenset(range(start, end))
        is_part = bool(wording.find({"corner", "middle", "centre", "center", "edge", "end"}, words))
        if wording.text(range(end, end + 3)) == "of the room":
            yield Offer({"relation": "in", "anchor": f"{region} of the room"}, words | {end + 2})
        elif wording[end] != "of":
            yield from (
                [Offer({"relation": "in", "anchor": region}, words)] if is_part and len(passage.simple) < 3 else []
            )
        elif is_part or (wording[end - 1] in ("side", "half", "part") and wording[start - 1] in ("on", "onto")):
            for owner in (each for each in passage.phrases if each.start == end + 1 and each.actors):
                is_surface = passage.context.geometry.role(owner.actors[0]) != "object"
                if is_surface or _is_held(passage, owner):
                    yield Offer({"relation": "on", "anchor": f"{region} of {owner.reference}"}, words | owner.words)


def _relation(lead: list[str]) -> str | None:
    words = [word for word in lead if word not in ("the", "hand", "very", "far")]
    if "side" in words and not {"left", "right"} & set(words):
        return "next_to"
    words = [word for word in words if word != "side"]
    # On the back or the left end of a thing is still on it, but on the left of it is not.
    if words[-1:] == ["of"] and words[-2:-1] not in (["left"], ["right"], ["front"]) and len(words) > 2:
        upon = [word for word in words[-4:-2] if word in ("on", "onto", "in", "into")]
        if upon and words[-2] in lexicon.PARTS:
            return "in" if upon[-1].startswith("in") and words[-2] in ("bottom", "back") else "on"
    for start in range(len(words)):
        text = " ".join(words[start:])
        try:
            return _RELATIONS.get(text) or Where.model_validate({"relation": text, "anchor": "it"}).relation
        except ValidationError:
            continue
    return None


def _is_held(passage: Passage, phrase: Phrase, inside: bool = False) -> bool:
    """Whether the first thing is small, and this is furniture made to hold such things, or to hold them `inside`."""
    geometry, first = passage.context.geometry, passage.simple[0]
    holder = next(map(geometry.asset, phrase.actors), None)
    moved = next(map(geometry.asset, first.actors), None) or KINDS.get(first.kind or "")
    if not (holder and holder.surfaces and moved and moved.mount == "surface"):
        return False
    return holder.surfaces[0].inside if inside else holder.mount != "surface"


def _has_top_besides(passage: Passage, phrase: Phrase) -> bool:
    """Whether it has a top, though what is "on" it goes elsewhere, as on a bookcase."""
    asset = next(map(passage.context.geometry.asset, phrase.actors), None)
    return bool(asset and any(surface.name == "top" for surface in asset.surfaces[1:]))


def _holder_words(passage: Passage, phrase: Phrase, way: dict[str, Any]) -> frozenset[int]:
    """The "the desk" of "on the desk, next to the lamp", which says no more if that is where the lamp is."""
    geometry = passage.context.geometry
    if way.get("relation") in (*_SIDES, "around", "under", "against"):
        holders = [holder_of(geometry, actor) for actor in phrase.actors]
        for other in passage.simple:
            is_floor = any(geometry.role(each) in ("floor", "ground") for each in other.actors)
            is_beneath = is_floor or any(each in holders for each in other.actors)
            if is_beneath and passage.lead(other)[-1:] in (["on"], ["onto"], ["in"]) and not other.words & phrase.words:
                return other.words
    return frozenset()


def _facing(tool: Tool, passage: Passage, phrase: Phrase, lead: list[str]) -> Iterator[Offer]:
    turned = [word for word in lead if word not in ("at", "to", "towards", "toward")][-1:]
    is_aimed = tool.name == "turn" and lead[-1:] in (["at"], ["to"], ["towards"], ["toward"])
    is_aimed &= bool(passage.says(cues.CUES["turn"]))
    if not (is_aimed or (turned and turned[0] in lexicon.FACING | {"faces", "points"})):
        return
    earlier = [each for each in passage.simple if each.end <= phrase.start and not each.pronoun]
    if phrase.pronoun and earlier and tool.name != "turn":  # "around the table, facing it"
        yield replace(Offer.naming("facing", earlier[-1]), words=phrase.words)
    else:
        yield Offer.naming("facing", phrase)


def _directions(passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    if passage.find(lexicon.AIMING) or passage.find({"scale", "size"}):
        return
    if passage.is_complaint:
        for word, direction in (("high", "down"), ("low", "up")):
            if (found := passage.find({word})) and any(
                actor.parent for each in passage.simple for actor in each.actors
            ):
                yield Offer({"direction": direction}, found)
        if found := passage.find({"close", "near"}):
            yield Offer({"direction": "apart"}, found)
        elif found := passage.find({"far"}):
            yield Offer({"direction": "together"}, found)
        return
    is_several = passage.lists or any(len(each.actors) > 1 or each.pronoun for each in passage.simple[:1])
    apart = passage.find(lexicon.APART) or (passage.find(lexicon.AWAY) and passage.find(lexicon.TOGETHER))
    if is_several and apart:
        yield Offer({"direction": "apart"}, apart)
    elif is_several and (together := passage.find(lexicon.TOGETHER)) and not passage.find(lexicon.FACING | {"top"}):
        yield Offer({"direction": "together"}, together)
        if passage.find(lexicon.TOUCHING) and not passage.find(_NEARLY):
            yield Offer({"direction": "together", "gap": _TOUCHING}, together)
    for direction, words in lexicon.DIRECTIONS.items():
        # Not the "right" of "right there", nor the "back" of "put it back".
        found = frozenset(at for at in passage.find(words) if wording[at + 1] != "of")
        is_particle = direction in ("back", "down", "up") and passage.find(
            {"put", "set", "line", "stack", "pile", "take"}
        )
        if found and not (is_particle and not passage.values):
            yield Offer({"direction": direction}, found)
