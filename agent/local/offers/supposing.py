"""The parts of a question about what would happen: what is done, to what, and what is to become of which thing."""

from collections.abc import Iterator
from typing import Any

from agent.local import lexicon, mechanics
from agent.local.offers.offer import Offer
from agent.local.offers.physics import is_container
from agent.local.passage import Passage
from agent.local.phrases import Phrase
from tools.registry import Tool

_GOALS = lexicon.words("in into inside on onto at to towards toward against hit hits reach reaches near above")
_SWEEPS = {
    "height": lexicon.words("how_high what_height which_height"),
    "friction": mechanics.PROPERTIES["friction"],
    "mass": mechanics.PROPERTIES["mass"] | {"lighter"},
    "speed": lexicon.words("how_hard how_fast how_strong how_big what_speed which_speed force"),
}
_SUCCESSES = {"stays_put": lexicon.words("stay_put budge in_place"), "upright": lexicon.words("upright")}
_STEADINESS = lexicon.words("stable unstable stability steady sturdy")


def supposing(tool: Tool, passage: Passage) -> Iterator[Offer]:
    if tool.name != "what_if":
        return
    action, verb = _action(passage)
    for name, table in (("sweep", _SWEEPS), ("success", _SUCCESSES)):
        for value, words in table.items():
            is_usual = value == "speed" and action in ("throw", "push")
            yield from [Offer({name: value}, found)] if (found := passage.find(words)) and not is_usual else []
    is_conditional = passage.wording.find({"if i", "if we", "if you", "if someone", "what if"}, passage.positions)
    is_open_ended = is_conditional or not passage.find(mechanics.FATES | mechanics.ACTING)
    if action == "nothing" and is_open_ended and not passage.find(_SWEEPS["friction"] | _SWEEPS["mass"]):
        return  # Something is to be done that no action stands for.
    for things in _readings(passage):
        if cast := _cast(passage, action, verb, things):
            yield cast


def _action(passage: Passage) -> tuple[str, int]:
    """And the place of its word. In "would it roll off?" nothing is done, and in "to knock it over" no more is."""
    wording = passage.wording
    for action, words in mechanics.ACTIONS.items():
        for at in sorted(passage.find(words)):
            is_fate = wording.bases[at] in ("roll", "slide", "wobble") and at not in passage.notions.blows
            if not is_fate or wording[at + 1] in lexicon.DETERMINERS | lexicon.PRONOUNS:
                return action, at
    return "nudge" if passage.find(_STEADINESS) else "nothing", -1


def _readings(passage: Passage) -> Iterator[list[Phrase]]:
    """The things that are named, with "the vase on the table" as one and as two."""
    yield passage.simple
    for longer in (each for each in passage.phrases if each.present and each not in passage.simple):
        others = [each for each in passage.simple if not each.words & longer.words]
        yield sorted([*others, longer], key=lambda each: each.start)


def _cast(passage: Passage, action: str, verb: int, things: list[Phrase]) -> Offer | None:
    things = [each for each in things if each.needed or each.pronoun]
    if not things:
        return None
    named = [each for each in things if not each.pronoun]
    gaps = {verb + 1, verb + 1 + (passage.wording[verb + 1] in ("into", "against", "to", "of", "over", "on"))}
    is_passive = verb in passage.notions.blows or passage.wording[verb - 1] in ("is", "was", "were", "gets", "got")
    acted = next((each for each in things if each.start in gaps and verb >= 0), None)
    if acted is None or (action != "bump" and acted.start > verb + 1 and acted is not things[0]):
        earlier = [each for each in things if each.end <= verb]
        acted = earlier[-1] if is_passive and earlier else things[0]
    if acted.pronoun and named and (named[0].start < acted.start or not acted.present):
        acted = named[0] if not _GOALS & set(passage.lead(named[0])[-1:]) else acted
    others = [each for each in named if each is not acted]
    words = acted.words.union(*(each.words for each in others))
    # What it would fall off, or to, says no more.
    others = [each for each in others if not {"off", "from"} & set(passage.lead(each)[-4:])]
    if action == "bump" and len(others) == 2 and (place := passage.lead(others[1])[-1:]) in (["in"], ["on"]):
        kept = {"target": others[0].reference, "anchor": others[1].reference, "success": place[0]}
        return Offer({"action": action, **kept}, words, all(each.present for each in named))  # "stay in the bowl"
    if others[1:]:
        return None
    is_new = acted.indefinite and action in ("throw", "drop")
    arguments: dict[str, Any] = {"action": action, **({"asset": acted.noun} if is_new else {"target": acted.reference})}
    for other in others:
        is_goal = bool(_GOALS & set(passage.lead(other)[-3:]))
        is_borne = any(set(other.actors) & set(passage.context.geometry.carried_by(each)) for each in acted.actors)
        if action == "bump" or (not is_goal and (is_borne or (action == "nudge" and not other.actors))):
            shaken, watched = (other, acted) if is_goal and other.start > acted.start else (acted, other)
            arguments = {"action": "bump", "target": watched.reference, "anchor": shaken.reference}
        elif action in ("nothing", "nudge") and is_goal:
            arguments |= {"anchor": other.reference, "success": "in" if "in" in passage.lead(other) else "on"}
        elif action == "nothing":
            return None
        else:
            arguments |= {"action": "push" if action == "nudge" else action, "anchor": other.reference}
            is_hit = passage.find({"fall", "collapse", "survive"}) and passage.lead(other)[-1:] != ["in"]
            is_hit = is_hit and not any(is_container(passage, each) for each in other.actors)
            is_knocked = passage.find(mechanics.TOPPLING | {"knock", "over"})
            arguments |= (
                {"success": "topples"} if is_knocked else {} if is_goal and not is_hit else {"success": "survives"}
            )
    return Offer(
        arguments, words, all(each.present for each in others) and (acted.present or bool(is_new and acted.kind))
    )
