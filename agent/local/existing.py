"""From the model's choice to the calls that are made: whether "a mug" is a new one, and if not, which it is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from agent.local import cues, lexicon
from agent.local.grammar import Choice
from agent.local.phrases import Phrase
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import holder_of, is_inside

_HEAVIEST = 4.0  # kg, of what a person would fetch instead of getting another
_PLACING = {"relation", "anchor", "surface", "facing", "gap"}


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]


def calls_for(choice: Choice) -> list[Call]:
    arguments = choice.call.arguments
    if choice.passage.find(lexicon.BOTH_SIDES) and choice.tool == "add" and "anchor" in arguments:
        count = (
            {"count": 1} if arguments.get("count") == 2 and choice.passage.find({"both sides", "either side"}) else {}
        )
        return [Call("add", arguments | count | {"relation": side}) for side in ("left_of", "right_of")]
    thing, anchor = (
        choice.call.phrases.get("asset") or choice.call.phrases.get("target"),
        choice.call.phrases.get("anchor"),
    )
    if not thing or thing.definite or choice.tool not in ("add", "move") or not (anchor and anchor.actors):
        return [Call(choice.tool, arguments)]
    geometry = choice.passage.context.geometry
    elsewhere = _elsewhere(choice, thing, anchor)
    if choice.tool == "add":
        elsewhere = (
            [actor for actor in elsewhere if _is_portable(geometry, actor)]
            if _may_be_old(choice, thing, anchor)
            else []
        )
    is_any_number = not thing.indefinite and thing.count > 1 and len(elsewhere) > 1  # "put mugs in the sink"
    count = len(elsewhere) if is_any_number else int(thing.count)
    is_unclear = choice.tool == "move" and not thing.indefinite  # "move mug to sink" is as "the mug"
    if not 0 < count <= len(elsewhere) or is_unclear:
        return [Call(choice.tool, arguments)]
    ids = [actor.id for actor in elsewhere[:count]]
    kept = {name: value for name, value in arguments.items() if name not in ("asset", "count")}
    return [Call("move", kept | {"target": ids[0] if count == 1 else ids})]


def _may_be_old(choice: Choice, thing: Phrase, anchor: Phrase) -> bool:
    passage = choice.passage
    is_bare = not thing.indefinite and thing.count == 1  # "keys in the bowl"
    is_put = passage.says(cues.PUTTING - {"stack", "pile", "arrange", "line"}) or (passage.is_verbless and is_bare)
    is_plain = choice.call.arguments.keys() <= _PLACING | {"asset", "count"}
    is_for_each = len(anchor.actors) > 1 and bool(passage.wording.find({"each", "every", "both", "all"}, anchor.words))
    return is_put and is_plain and not (thing.fresh or is_for_each or passage.says(cues.MAKING))


def _elsewhere(choice: Choice, thing: Phrase, anchor: Phrase) -> list[Actor]:
    """The things of that name which are not at such a place yet."""
    context = choice.passage.context
    geometry, things = context.geometry, choice.passage.things
    places = things.fitting(anchor.noun) if anchor.indefinite else anchor.actors
    is_beside = choice.call.arguments.get("relation") not in ("on", "in", None)
    named = things.fitting(thing.noun) or ()
    # A pile of books is no book.
    named = tuple(actor for actor in named if geometry.kind(actor) != "book_stack" or thing.kind == "book_stack")
    return [actor for actor in named if not _is_at(geometry, actor, places or (), is_beside) and not actor.locked]


def _is_at(geometry: Geometry, actor: Actor, places: Sequence[Actor], is_beside: bool) -> bool:
    holder = holder_of(geometry, actor)
    return any(
        place in (actor, holder)
        or is_inside(geometry, actor, place)
        or actor in geometry.carried_by(place)
        or (is_beside and holder_of(geometry, place) is holder)
        for place in places
    )


def _is_portable(geometry: Geometry, actor: Actor) -> bool:
    asset = geometry.asset(actor)
    is_small = asset is not None and asset.mount == "surface" and asset.mass <= _HEAVIEST
    return is_small and not (actor.lights or actor.hidden or actor.parent)
