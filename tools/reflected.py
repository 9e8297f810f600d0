"""Tools that reach the engine's whole reflected API: search, describe and call."""

import contextlib
import json
from typing import Any

from pydantic import Field, model_validator

from scenewright.core.errors import InvalidInput, NotFound, Refused, did_you_mean, quoted
from scenewright.core.words import listed
from scenewright.engines.engine import Engine
from scenewright.reflection.calls import Call, invoke
from scenewright.reflection.catalog import Function, Property
from scenewright.reflection.search import explained, search
from scenewright.reflection.setters import setting_of
from scenewright.reflection.types import Number
from tools.arguments import Count, at_least_one
from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.values import Strict, Words

MAX_CALLS = 100_000


class SearchApi(Strict):
    query: Words
    limit: Count = 8


@tool(Example("which function sets the fog's density?", {"query": "fog density"}), edits=False)
def search_api(context: Context, args: SearchApi) -> Outcome:
    """Finds the engine's reflected functions and properties, under Unreal's names, for what no other tool does."""
    functions, properties = search(context.engine.catalog, args.query, args.limit)
    members: list[Function | Property] = [*functions[:4], *properties[:2]]
    names = [f"{each.owner}.{each.name}" for each in members]
    result = {
        "functions": [each.summary() for each in functions],
        "properties": [each.summary() for each in properties],
    }
    return Outcome(result, says=f"Found {listed(names)}." if names else f"Nothing reflected fits {quoted(args.query)}.")


class DescribeApi(Strict):
    target: Words | None = Field(None, description="A class, an actor id or id.Component: lists its members.")
    name: Words | None = Field(None, description="A function or property: gives its JSON Schema.")


@tool(Example("what does SetIntensity take?", {"target": "LightComponent", "name": "SetIntensity"}), edits=False)
def describe_api(context: Context, args: DescribeApi) -> Outcome:
    """Describes a reflected class or member. Given nothing, lists the classes."""
    catalog = context.engine.catalog
    if not (args.target or args.name):
        classes = [each.summary() for each in catalog.classes.values()]
        return Outcome({"classes": classes}, says=f"The engine reflects {len(classes)} classes.")
    target, name = args.target, args.name
    if not target and name:
        target, _, name = name.rpartition(".")
        if not target and catalog.class_named(name):
            target, name = name, None
    members: list[Function | Property] = list(catalog.members())
    if target:
        owner = context.engine.identify(target).class_name
        functions, properties = catalog.functions_of(owner), catalog.properties_of(owner)
        members = [*functions.values(), *properties.values()]
        if not name:
            actor = context.draft.snapshot.get(target)
            parts = {"components": [f"{actor.id}.{each.name}" for each in actor.components]} if actor else {}
            result = {
                **catalog.classes[owner].summary(),
                "functions": list(functions),
                "properties": list(properties),
                **parts,
            }
            return Outcome(result, says=f"{owner} has {len(functions)} functions and {len(properties)} properties.")
    if not (found := [member for member in members if member.name == name]):
        hint = did_you_mean(name or "", (member.name for member in members), "Use search_api to find it.")
        raise NotFound(f"{target or 'The engine'} has no member {quoted(name)}.{hint}")
    others = {"also_in": [member.owner for member in found[1:]]} if found[1:] else {}
    key, is_function = (found[0].owner, found[0].name), isinstance(found[0], Function)
    member = explained(catalog.function(*key)) if is_function else explained(catalog.property(*key))
    return Outcome({**member.describe(), **others}, says=f"{member.owner}.{member.name}: {member.description}")


class CallApi(Strict):
    target: Words | None = Field(None, description="An actor id, id.Component, a class or an asset path.")
    function: Words | None = None
    args: dict[str, Any] | None = None
    property: Words | None = Field(None, description="Read, or written if a value is given.")
    value: Any = Field(None, description="Any JSON value.")
    begin: list[dict[str, Any]] | None = Field(
        None,
        max_length=MAX_CALLS,
        description='In place of one call: several, in one frame. {"result": 0} stands for the first one\'s result.',
    )
    end: list[dict[str, Any]] | None = Field(None, max_length=MAX_CALLS, description="Calls that read after the tick.")

    @model_validator(mode="after")
    def _one_form(self) -> "CallApi":
        at_least_one(self, "target", "begin", "end")
        if self.model_fields_set & {"begin", "end"} and self.model_fields_set - {"begin", "end"}:
            raise ValueError("Give one call, or lists in begin and end, but not both")
        return self


@tool(Example("hide a7", {"target": "a7", "function": "SetActorHiddenInGame", "args": {"bNewHidden": True}}))
def call_api(context: Context, args: CallApi) -> Outcome:
    """Calls a reflected function, or reads or writes a property. Nothing checks for collisions. What cannot be
    undone is refused until the user consents."""
    if args.target:
        given = args.model_dump(include=args.model_fields_set - ({"value"} if args.function else set()))
        actor_id = args.target.partition(".")[0]
        before = context.draft.snapshot.get(actor_id)
        was = _number_set_by(context.engine, given) if before else None
        (value,) = context.engine.submit([given])
        if was is not None and context.draft.snapshot.get(actor_id) != before:
            return Outcome({"value": value}, says=f"It was {was:,.6g}.")
        text = json.dumps(value, ensure_ascii=False)
        shown = value is not None and len(text) < 200 and "SweepHitResult" not in text
        return Outcome({"value": value}, says=f"{args.function or args.property} gave {text}." if shown else "")
    return Outcome({"results": context.engine.submit(args.begin or [], args.end or [])})


def reading(target: str, holder: Function | Property) -> Call:
    return invoke(target, holder.name) if isinstance(holder, Function) else {"target": target, "property": holder.name}


def _number_set_by(engine: Engine, call: Call) -> float | None:
    """What it is before the call. Whatever is wrong with the call is left for sending it to tell."""
    with contextlib.suppress(NotFound, InvalidInput, Refused):
        class_name, catalog = engine.identify(call["target"]).class_name, engine.catalog
        if function := call.get("function"):
            setting = setting_of(catalog, class_name, catalog.function(class_name, function))
            holder = setting and setting.reader
        else:
            holder = catalog.property(class_name, call["property"]) if call.keys() >= {"property", "value"} else None
        if holder and isinstance(holder.returns if isinstance(holder, Function) else holder.type, Number):
            return float(engine.submit([reading(call["target"], holder)])[0])
    return None
