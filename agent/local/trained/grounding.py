"""From a call that the model wrote without seeing the scene to the call that is made on it."""

import math
import re
from typing import Any

from agent.local.existing import PLACING, at_hand, is_portable, moving, not_yet_at
from agent.local.offers.amounts import named_sizes
from agent.local.offers.settings import shaded
from agent.local.quantities import quantities
from agent.local.things import Things
from agent.local.trained.grammar import RELATIVE
from agent.local.trained.shorthand import PUT, Call
from scenewright.placement.items import size_of
from scenewright.placement.parts import parts_named
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import holder_of

_NEAR = ("next to", "beside", "by", "near")
_BESIDE = re.compile(rf"(.+?) ({'|'.join(_NEAR)}|behind|in front of|left of|right of|under) (.+)")
_SIZES = ("width", "depth", "height", "length")
_SHADES = {"darker": "dark", "lighter": "light"}


def grounded(call: Call, things: Things, request: str) -> Call:
    tool, arguments = placed(call, things)
    match tool:
        case "put":
            return _put(arguments, things, request)
        case "move":
            arguments["target"] = _any_of(arguments, things)
        case "resize":
            others = {name: said[2] for name in _SIZES if (said := RELATIVE.fullmatch(str(arguments.get(name))))}
            if unclear := next((each for each in others.values() if len(_actors(each, things)) != 1), None):
                return Call("describe", {"target": unclear, "to": unclear})  # It fails, or asks which is meant.
            for name, other in others.items():
                arguments[name] = named_sizes(size_of(things.context.geometry, _actors(other, things)[0]))[name]
        case "paint" if shade := _SHADES.get(arguments.get("color", "")):
            actor = next(iter(_actors(arguments["target"], things)), None)
            if actor and (color := shaded(things.context.geometry, actor, shade)):
                arguments["color"] = color
        case "generate" if (params := arguments.get("params", {})).get("around") == "this" and not things.has("this"):
            arguments["params"] = {name: params[name] for name in params if name != "around"}  # It fits in by itself.
        case "set_joints":
            arguments["values"] = _joint_values(arguments, things)
        case "light" if arguments.get("target") == "it" and not any(each.lights for each in _actors("it", things)):
            del arguments["target"]  # "make it darker"
        case "apply_layout":
            arguments["csv"] = request[request.rfind(":", 0, request.find(",")) + 1 :].strip()
        case "level" if arguments.get("action") == "save" and not things.context.engine.level:
            return Call("checkpoint", {"name": "checkpoint"})  # Every edit is stored already.
    return Call(tool, arguments)


def placed(call: Call, things: Things) -> Call:
    is_placing = call.tool in (PUT, "add", "move", "duplicate", "pick_and_place")
    has_anchor = isinstance(call.arguments.get("anchor"), str)
    return Call(call.tool, call.arguments | (_place(call.arguments, things) if is_placing and has_anchor else {}))


def _actors(words: str | list[str], things: Things) -> list[Actor]:
    return [actor for each in ([words] if isinstance(words, str) else words) for actor in things.fitting(each) or ()]


def _place(arguments: dict[str, Any], things: Things) -> dict[str, Any]:
    geometry, anchor, relation = things.context.geometry, arguments["anchor"], arguments.get("relation")
    # "On the desk by the lamp" is by the lamp, if that is on the desk. Otherwise it tells which desk.
    if relation in ("on", "in", None) and (said := _BESIDE.fullmatch(anchor)):
        holders, others = _actors(said[1], things), _actors(said[3], things)
        is_floor = any(geometry.role(each) in ("floor", "ground") for each in holders)
        if is_floor or any(holder_of(geometry, each) in holders for each in others):
            return {"relation": "next_to" if said[2] in _NEAR else said[2].replace(" ", "_"), "anchor": said[3]}
    if top := things.top_of_stack(anchor):
        return {"anchor": top.id}
    holder = next(map(geometry.asset, _actors(anchor, things)), None)
    moved = _actors(arguments.get("target", []), things)
    is_hollow = holder and holder.surfaces and holder.surfaces[0].inside and "direction" not in arguments
    is_taken_in = relation is None and is_hollow and moved and all(is_portable(geometry, each) for each in moved)
    return {"relation": "in"} if is_taken_in else {}


def _elsewhere(noun: str, arguments: dict[str, Any], things: Things) -> list[Actor]:
    places = _actors(arguments.get("anchor", []), things)
    return not_yet_at(things, noun, places, arguments.get("relation") not in ("on", "in", None))


def _put(arguments: dict[str, Any], things: Things, request: str) -> Call:
    noun, count, anchor = arguments["asset"], arguments.get("count", 1), arguments.get("anchor")
    if not anchor or not arguments.keys() <= PLACING | {"asset", "count"} or re.match("each |every ", str(anchor)):
        return Call("add", arguments)
    is_bare = count == 1 and not re.search(rf"\b(an?|one|some|another) (\w+ )?{re.escape(noun)}", request, re.I)
    free = at_hand(things.context.geometry, _elsewhere(noun, arguments, things), is_bare)
    return moving(free[:count], arguments) if 0 < count <= len(free) else Call("add", arguments)


def _any_of(arguments: dict[str, Any], things: Things) -> str | list[str]:
    """For "a mug" or "two mugs": those that are not where they should go yet."""
    target, found = arguments["target"], list[str]()
    for words in [target] if isinstance(target, str) else target:
        said = words.casefold().split()
        number = next((each for each in quantities(said) if each.span.start < 2 and not each.measure), None)
        start, count = (number.span.stop, int(number.value)) if number else (int(said[0] in ("a", "an")), 1)
        noun = " ".join(said[start:]).removeprefix("of ")
        free = _elsewhere(noun, arguments, things) if start and noun and "anchor" in arguments else []
        found += [each.id for each in free[:count]] if 0 < count <= len(free) else [words]
    return found if found[1:] else found[0]


def _joint_values(arguments: dict[str, Any], things: Things) -> dict[str, Any]:
    owners, values = _actors(arguments["target"], things), dict(arguments["values"])
    now = {joint.name: value for owner in owners[:1] for joint, value in things.context.geometry.joints(owner)}
    for name, value in values.items():
        if change := re.fullmatch(r"by (-?\d+(?:\.\d+)?)( deg\w*| rad\w*| cm)?", str(value)):
            amount = math.degrees(float(change[1])) if "rad" in value else float(change[1])
            names = parts_named(list(now), name)[0]
            values[name] = round(now[names[0]] + amount, 1) if len(names) == 1 else amount
    return values
