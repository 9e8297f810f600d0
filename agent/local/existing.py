"""From the model's choice to the calls that are made: whether "a mug" is a new one, and if not, which it is."""

from collections.abc import Sequence
from typing import Any

from agent.local import cues, lexicon
from agent.local.answers import Request
from agent.local.grammar import Choice
from agent.local.phrases import Phrase
from agent.local.things import Things
from agent.local.trained.shorthand import Call
from scenewright.core.errors import Ambiguous, NotFound
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import holder_of, is_inside

_HEAVIEST = 4.0  # kg, of what a person would fetch instead of getting another
PLACING = {"relation", "anchor", "surface", "facing", "gap"}


def calls_for(choice: Choice, request: Request) -> list[Call]:
    calls = [Call(tool, request.clarified(tool, arguments)) for tool, arguments in _meant(choice)]
    if choice.adjustment is None:
        return calls
    context, target = choice.passage.context, calls[0].arguments["target"]
    try:
        actors = context.actors(target)
    except (Ambiguous, NotFound):
        return [Call("check", {"target": target})]  # It takes words, unlike `call_api`, and so asks which is meant.
    return [Call("call_api", choice.adjustment.arguments(context, actors))]


def _meant(choice: Choice) -> list[Call]:
    arguments, phrases = choice.call.arguments, choice.call.phrases
    if errand := choice.passage.errand:
        return [*(Call("add", {"asset": each}) for each in errand.lacking), Call(choice.tool, arguments)]
    if choice.tool == "add" and "anchor" in arguments and choice.passage.find(lexicon.BOTH_SIDES):
        is_shared = arguments.get("count") == 2 and not choice.passage.find({"each side", "each end"})
        each = arguments | ({"count": 1} if is_shared else {})
        return [Call("add", each | {"relation": side}) for side in ("left_of", "right_of")]
    thing, anchor = phrases.get("asset") or phrases.get("target"), phrases.get("anchor")
    if thing and anchor and anchor.actors and (fetched := _fetched(choice, thing, anchor)):
        return [moving(fetched, arguments)]
    return [Call(choice.tool, arguments)]


def moving(actors: Sequence[Actor], arguments: dict[str, Any]) -> Call:
    """The call that takes these things to where `arguments` would have put some."""
    ids = [each.id for each in actors]
    kept = {name: value for name, value in arguments.items() if name not in ("asset", "count")}
    return Call("move", kept | {"target": ids if ids[1:] else ids[0]})


def _fetched(choice: Choice, thing: Phrase, anchor: Phrase) -> list[Actor]:
    """The things in the scene that "a mug" or "two mugs" stands for, if there are enough."""
    if choice.tool == "add" and _may_be_old(choice, thing, anchor):
        is_bare = not thing.indefinite and thing.count == len(thing.actors) == 1
        free = at_hand(choice.passage.context.geometry, _elsewhere(choice, thing, anchor), is_bare)
    elif choice.tool == "move" and thing.indefinite and not thing.definite:
        free = _elsewhere(choice, thing, anchor)
    else:
        return []
    is_any_number = not thing.indefinite and thing.count > 1 and len(free) > 1  # "put mugs in the sink"
    count = len(free) if is_any_number else int(thing.count)
    return free[:count] if count <= len(free) else []


def at_hand(geometry: Geometry, free: list[Actor], is_bare: bool) -> list[Actor]:
    """Those that "put" fetches: small things, or the only one that a bare noun fits, as in "stool by the desk"."""
    return free if is_bare and len(free) == 1 else [each for each in free if is_portable(geometry, each)]


def _may_be_old(choice: Choice, thing: Phrase, anchor: Phrase) -> bool:
    passage = choice.passage
    is_bare = not thing.indefinite and thing.count == 1  # "keys in the bowl"
    is_put = passage.says(cues.PUTTING - {"stack", "pile", "arrange", "line"}) or (passage.is_verbless and is_bare)
    is_put |= passage.opens_strangely
    is_plain = choice.call.arguments.keys() <= PLACING | {"asset", "count"}
    is_for_each = len(anchor.actors) > 1 and bool(passage.wording.find({"each", "every", "both", "all"}, anchor.words))
    return is_put and is_plain and not (thing.fresh or is_for_each or passage.says(cues.MAKING))


def _elsewhere(choice: Choice, thing: Phrase, anchor: Phrase) -> list[Actor]:
    things = choice.passage.things
    places = things.fitting(anchor.noun) if anchor.indefinite else anchor.actors
    is_beside = thing.indefinite and choice.call.arguments.get("relation") not in ("on", "in", None)
    return not_yet_at(things, thing.noun, places or (), is_beside)


def not_yet_at(things: Things, noun: str, places: Sequence[Actor], is_beside: bool) -> list[Actor]:
    """The things of that name which are not at one of these places."""
    geometry, is_pile = things.context.geometry, things.kind(noun) == "book_stack"
    named = (actor for actor in things.fitting(noun) or () if is_pile or geometry.kind(actor) != "book_stack")
    return [actor for actor in named if not _is_at(geometry, actor, places, is_beside) and not actor.locked]


def _is_at(geometry: Geometry, actor: Actor, places: Sequence[Actor], is_beside: bool) -> bool:
    holder = holder_of(geometry, actor)
    return any(
        place in (actor, holder)
        or is_inside(geometry, actor, place)
        or actor in geometry.carried_by(place)
        or (is_beside and holder_of(geometry, place) is holder)
        for place in places
    )


def is_portable(geometry: Geometry, actor: Actor) -> bool:
    asset = geometry.asset(actor)
    is_small = asset is not None and asset.mount == "surface" and asset.mass <= _HEAVIEST
    return is_small and not (actor.lights or actor.hidden or actor.parent)
