"""Tools that put a generator into the scene, change it, and turn its output into ordinary actors."""

import json
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from scenewright.core.errors import InvalidInput, NotFound, Refused, did_you_mean, quoted
from scenewright.core.words import folded, listed, stems
from scenewright.engines.engine import Spawn
from scenewright.pcg.generator import Generator
from scenewright.pcg.graph import reference
from scenewright.pcg.registry import GENERATORS
from scenewright.scene.records import Actor, PcgComponent, Transform, recorded_params
from tools.arguments import exactly_one
from tools.context import Context
from tools.goals import HERE, point_named
from tools.growing.baking import baked
from tools.growing.choosing import owner_meant
from tools.growing.documents import description_of
from tools.growing.memory import generator_for, generator_named, made_by, outputs_of, pcg_of, record
from tools.growing.running import Surroundings, is_loose, run
from tools.growing.siting import beside_its_like, free_site, origin_at, view_of
from tools.growing.telling import contents, counts_of, name_of
from tools.growing.values import changed, settled_values
from tools.registry import Example, Outcome, tool
from tools.spawning import free_labels
from tools.values import Strict, Vector, View, Whole, Words, not_boolean
from tools.viewing import Look, look

_RELATION = re.compile(
    r"(?:(on top of|on|onto|over|across|in|inside)|all round|a?round|about|near|by|beside|next to) +(.+)", re.I
)
_ROOM_PARAMETERS = {
    name: {key: value for key, value in each.schema().items() if key in ("type", "enum", "format", "description")}
    for name, each in GENERATORS["room"].parameters.items()
}
_SIZES = ("width", "depth")


def _generator(value: Any) -> Any:
    if isinstance(value, str) and (name := generator_named(value)):
        return name
    hint = did_you_mean(str(value), GENERATORS, f"Choose from {', '.join(GENERATORS)}.")
    raise ValueError(f"{quoted(value)} is not a generator.{hint}")


def _seed(value: Any) -> Any:
    return value if isinstance(value, str) else not_boolean(value)


Name = Annotated[str, BeforeValidator(_generator), WithJsonSchema({"type": "string", "enum": list(GENERATORS)})]
Target = Annotated[Words, Field(description="The generator, or a part of what it made. Left out, the obvious one.")]


class Generate(Strict):
    generator: Name | None = None
    graph: dict[str, Any] | None = Field(None, description="Your own, in place of a generator: see find_generators.")
    seed: Whole = Field(0, description="Another seed gives another layout.")
    params: Annotated[dict[str, Any], WithJsonSchema({"type": "object", "properties": _ROOM_PARAMETERS})] = Field(
        default_factory=dict, description="These are a room's. find_generators lists those of the others."
    )
    anchor: Words | None = Field(None, description='Such as "around the cabin" or "on the table".')
    location: Vector | None = Field(None, description="Of its middle, in place of an anchor.")

    @model_validator(mode="after")
    def _one_of_each(self) -> "Generate":
        exactly_one(self, "generator", "graph")
        if self.anchor and self.location:
            raise ValueError("Give an anchor or a location, but not both")
        return self


@tool(
    Example("build me a kitchen", {"generator": "room", "params": {"kind": "kitchen"}}),
    Example(
        "plant a birch wood around the bench",
        {"generator": "forest", "params": {"around": "bench", "species": "birch"}},
    ),
    Example(
        "make a bedroom, 3.5 by 4 m, with two windows, in the morning",
        {
            "generator": "room",
            "params": {"kind": "bedroom", "width": "3.5 m", "depth": "4 m", "windows": 2, "time": "morning"},
        },
    ),
    slow=True,
)
def generate(context: Context, args: Generate) -> Outcome:
    """Builds a whole furnished room beside what is there, or a landscape, street or scatter of things that fits in
    around it, and points the saved view at it. Change it afterwards with regenerate."""
    graph = GENERATORS[args.generator].graph if args.generator else args.graph
    pcg = PcgComponent(name="", generator=args.generator or "", graph=_text_of(graph), seed=args.seed)
    generator = generator_for(pcg)
    params, origin = _anchored(context, generator, args)
    pcg = PcgComponent(name="", graph=pcg.graph, seed=args.seed, params=recorded_params(params))
    around, beside = Surroundings.of(context, None), False
    if is_unplaced := generator.reads_scene and origin is None:
        origin, beside = beside_its_like(context.geometry, generator.name)
    plan = around.plan(generator, pcg, origin or Transform())
    if is_unplaced and plan.apart:
        origin, beside = free_site(context.geometry, plan, Transform())
        plan = around.plan(generator, pcg, origin)
    if origin is None or not (generator.reads_scene or args.location or params.keys() & {"on", "around"}):
        origin, beside = free_site(context.geometry, plan, origin or Transform())
    loose = is_loose(generator, plan)
    if loose and not generator.reads_scene:  # Another seed is another layout of the same room.
        params = {side: plan.values[side] for side in _SIZES if side in plan.values} | params
    name = "rock field" if generator.name == "rocks" else generator.name.replace("_", " ")  # Its output is "rocks".
    label = next(free_labels(context, f"{name} generator" if loose else name))
    (made,) = context.engine.spawn([Spawn("PCGVolume", label, origin)])
    fields = {"generator": generator.name, "graph": pcg.graph, "seed": args.seed, "params": recorded_params(params)}
    with context.engine.transaction() as journal:
        said = run(context, record(context, made, **fields, generated=True), (plan, around))
    look.function(context, Look(view=View.of(view_of(context.geometry, plan.view, origin))))
    owner, where = context.draft.snapshot[made], " beside what was there" if beside else ""
    ids, what = tuple(pcg_of(owner).output_ids), contents(context.draft.snapshot, owner)
    built, is_counted = plan.summary.replace(f"the {generator.name} ", f"the {name} ", 1), " with " in plan.summary
    headline = f"Built {built}{f' of {what}' * (loose and not is_counted)}{where}, from seed {quoted(args.seed)}"
    lights = tuple(each for each in journal.actors if _is_daylight(context.draft.snapshot.get(each)))
    return Outcome(
        _result(context, owner),
        (*ids, *lights) if loose and ids else (made,),
        said,
        f"{headline}." if loose or is_counted else f"{headline}: {what}.",
        also_told=(made, *ids, *lights),
    )


def _is_daylight(actor: Actor | None) -> bool:
    return actor is not None and actor.class_name in ("DirectionalLight", "SkyLight")


def _text_of(graph: Any) -> str:
    try:
        return "" if graph is None else json.dumps(graph, allow_nan=False, separators=(",", ":"))
    except (ValueError, TypeError, RecursionError):
        raise InvalidInput("The graph must be plain JSON, with finite numbers.") from None


def _anchored(context: Context, generator: Generator, args: Generate) -> tuple[dict[str, Any], Transform | None]:
    """Its parameters, with the anchor as the one that takes it; and its origin, if anything says where that is."""
    given, geometry = dict(args.params), context.geometry
    origin = Transform(args.location.values()) if args.location else None
    if args.anchor and folded(args.anchor) in HERE:
        origin = Transform(point_named(context, args.anchor))
    elif args.anchor:
        is_label = any(folded(each.label) == folded(args.anchor) for each in geometry.snapshot)
        said = None if is_label else _RELATION.fullmatch(args.anchor.strip())
        anchors = context.actors(said[2] if said else args.anchor)
        if bare := next((each for each in anchors if not (each.pcg or geometry.asset(each))), None):
            raise Refused(f"The {bare.label} has no shape to generate around or on. Name a thing, or give a location.")
        origin = origin_at(geometry, anchors)
        is_underfoot = all(each.pcg or geometry.role(each) == "ground" for each in anchors)
        names = ("on",) if is_underfoot else ("on", "around") if said and said[1] else ("around", "on")
        if name := next((each for each in names if each in generator.parameters), None):
            given[name] = anchors[0].id if len(anchors) == 1 else [each.id for each in anchors]
    params = {name: value for name, value in settled_values(generator, given, {}).items() if value is not None}
    if origin is None and (things := given.get("on") or given.get("around")) and isinstance(things, str | list):
        origin = origin_at(geometry, context.actors(things))
    return params, origin


def _result(context: Context, owner: Actor) -> dict[str, Any]:
    snapshot, pcg = context.draft.snapshot, pcg_of(owner)
    result = {"ids": [each.id for each in outputs_of(snapshot, owner).values()], "seed": pcg.seed}
    result["params"] = pcg.values if pcg.native else dict(made_by(owner).values)
    return result | ({} if made_by(owner).loose else {"id": owner.id, "counts": counts_of(snapshot, owner)})


class Regenerate(Strict):
    target: Target | None = None
    seed: Annotated[int | Words, BeforeValidator(_seed)] | None = Field(None, description='"+1" is another layout.')
    params: dict[str, Any] = Field(
        default_factory=dict,
        description='Only those that change: a new value, or "more", "less", "+5", "-1 m" or "x1.5". Null resets one.',
    )


@tool(
    Example("try another layout", {"seed": "+1"}),
    Example("make the room 1 m wider", {"target": "room", "params": {"width": "+1 m"}}),
    Example("thin out the forest", {"target": "forest", "params": {"density": "less"}}),
    slow=True,
)
def regenerate(context: Context, args: Regenerate) -> Outcome:
    """Rebuilds what a generator has made, in place, with another seed or other parameters. The user's own things
    stay. Given neither, it also takes back their changes to what was generated."""
    owner = owner_meant(context, args.target, args.params)
    pcg, was = pcg_of(owner), made_by(owner)
    seed = pcg.seed if args.seed is None else _next_seed(args.seed, pcg.seed)
    if pcg.native:
        unlisted = (name for name, value in args.params.items() if isinstance(value, str) and name not in pcg.values)
        known = pcg.values | {name: context.engine.graph_parameter(owner.id, name) for name in unlisted}
        given = {name: changed(name, value, known.get(name)) for name, value in args.params.items()}
        params = pcg.values | {name: value for name, value in given.items() if value is not None}
        owner = record(context, owner.id, seed=seed, params=recorded_params(params), generated=True, runs=pcg.runs + 1)
        return Outcome(_result(context, owner), (owner.id,))
    params = pcg.values | settled_values(generator_for(pcg), args.params, was.values)
    before, is_bare = context.draft.snapshot, args.seed is None and not args.params
    with context.engine.transaction() as journal:
        owner = record(context, owner.id, seed=seed, params=recorded_params(params), generated=True)
        said = run(context, owner, afresh=is_bare)
    owner = context.draft.snapshot[owner.id]
    now = made_by(owner)
    is_resized = any(was.values.get(side) != now.values.get(side) for side in (*_SIZES, "length"))
    if is_resized and was.view and now.view and before.view == view_of(context.geometry, was.view, owner.transform):
        look.function(context, Look(view=View.of(view_of(context.geometry, now.view, owner.transform))))
    if not context.engine.diff(journal):
        said = f"The {name_of(owner)} is as it was: {_why_unchanged(args)}"
    return Outcome(_result(context, owner), (owner.id,), said)


def _next_seed(wanted: int | str, now: int) -> int:
    if isinstance(wanted, int):
        return wanted
    if re.fullmatch(r"-?\d{1,18}", text := wanted.strip()):
        return int(text)
    if re.fullmatch(r"\+\d{1,9}", text) or folded(text) in ("next", "another", "new", "different", "random"):
        return now + (int(text) if text[0] == "+" else 1)
    raise InvalidInput(f'The seed must be a whole number, or "+1" for the next, not {quoted(wanted)}.')


def _why_unchanged(args: Regenerate) -> str:
    if args.params:
        return f"it has that {listed(args.params)} already, or can go no further that way."
    return 'the same seed gives the same layout. For another, give the seed "+1".'


class Bake(Strict):
    target: Target | None = None


@tool(Example("turn the forest into ordinary objects", {"target": "forest"}), slow=True)
def bake(context: Context, args: Bake) -> Outcome:
    """Turns what a generator has made into ordinary things, up to 10,000, which can be edited one by one. The
    generator is gone afterwards."""
    owner = owner_meant(context, args.target, may_adopt=False)
    if pcg_of(owner).native:
        raise Refused(f"The {owner.label} is generated by Unreal. Bake it there, with Clear PCG Link.")
    spent, ids = (owner.id, *pcg_of(owner).output_ids), baked(context, owner)
    headline = f"Baked the {name_of(owner)} into {len(ids):,} ordinary things. It no longer regenerates."
    return Outcome({"ids": ids}, (*ids, owner.id), headline=headline, also_told=spent)


class FindGenerators(Strict):
    name: Words | None = Field(None, description='A generator, a node type, or "graph" for how to write your own.')


@tool(Example("what can I set on a forest?", {"name": "forest"}), edits=False)
def find_generators(context: Context, args: FindGenerators) -> Outcome:
    """Lists the generators. Given one, tells its parameters."""
    if not args.name:
        every = {
            name: {"about": each.description, "params": list(each.parameters)} for name, each in GENERATORS.items()
        }
        return Outcome({"generators": every}, says=f"There are {listed(GENERATORS)}.")
    guide = reference()
    nodes = guide["nodes"]
    if args.name in GENERATORS or (args.name not in nodes and generator_named(args.name)):
        generator = GENERATORS[str(generator_named(args.name))]
        result = description_of(generator).model_dump() | ({"node": nodes[args.name]} if args.name in nodes else {})
        return Outcome(result, says=f"{generator.name} takes {listed(generator.parameters)}.")
    if args.name in nodes:
        node = nodes[args.name]
        records = {name: each for name, each in guide["records"].items() if name in json.dumps(node)}
        return Outcome(node | {"records": records}, says=f"{args.name}: {node['about']}")
    if stems(args.name)[:1] in (("graph",), ("node",)):
        brief = {name: node["about"].partition(". ")[0] for name, node in nodes.items()}
        result = {key: guide[key] for key in ("rules", "parameter", "example")} | {"nodes": brief}
        return Outcome(result, says=f"A graph has {len(nodes)} types of node. Name one to see its fields.")
    hint = did_you_mean(args.name, [*GENERATORS, *nodes], f'Name {", ".join(GENERATORS)}, or "graph".')
    raise NotFound(f"There is no generator or node type {quoted(args.name)}.{hint}")
