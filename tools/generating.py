"""The tool that runs a generator, and builds its plan where there is room for it."""

from typing import Annotated, Any

import numpy as np
from msgspec.structs import replace
from pydantic import BeforeValidator, Field, ValidationError, WithJsonSchema

from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Floats, vec3
from scenewright.core.colors import parse_color
from scenewright.core.errors import InvalidInput, did_you_mean, quoted
from scenewright.core.words import folded, singular
from scenewright.pcg.generator import Plan
from scenewright.pcg.registry import GENERATORS
from scenewright.reflection.calls import invoke
from scenewright.scene.actors import mesh_actor
from scenewright.scene.geometry import Geometry, bounds_of, boxes_overlap
from tools.context import Context
from tools.editing import path_of
from tools.lighting import HOURS, Light, light
from tools.registry import Example, Outcome, explained, tool
from tools.spawning import Blueprint, new_items, spawn
from tools.values import Strict, View, not_boolean
from tools.viewing import Look, look

_ELBOW_ROOM = 100.0  # between what is generated and what was there
_NEXT_DOOR = 400.0
_SCHEMAS = {name: each.schema() for generator in GENERATORS.values() for name, each in generator.parameters.items()}


def _generator(value: Any) -> Any:
    if isinstance(value, str) and singular(folded(value)) in GENERATORS:
        return singular(folded(value))
    hint = did_you_mean(str(value), GENERATORS, f"Choose from {', '.join(GENERATORS)}.")
    raise ValueError(f"{quoted(value)} is not a generator.{hint}")


class Generate(Strict):
    generator: Annotated[
        str, BeforeValidator(_generator), WithJsonSchema({"type": "string", "enum": list(GENERATORS)})
    ] = Field(description="What to build.")
    seed: Annotated[int, BeforeValidator(not_boolean)] = Field(0, description="Another seed gives another layout.")
    params: Annotated[
        dict[str, Any], WithJsonSchema({"type": "object", "properties": _SCHEMAS, "additionalProperties": False})
    ] = Field(default_factory=dict)


@tool(
    Example("build me a kitchen", {"generator": "room", "params": {"kind": "kitchen"}}),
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
    """Builds a whole furnished room, with walls, doors, windows and lamps, beside whatever is there already, and
    points the saved view at it."""
    hour = None if args.params.get("time") is None else _hour_in(args.params["time"])
    params = args.params | {"time": hour}
    plan = GENERATORS[args.generator].plan(context.draft.library, args.seed, params)
    offset, beside = _site(context.geometry, plan)
    ids = _build(context, plan, offset)
    view = replace(plan.view, location=vec3((offset + plan.view.location).round(2)))
    look.function(context, Look(view=View.of(view)))
    lit = Outcome() if hour is None else light.function(context, Light(time=hour))
    where = " beside what was there" if beside else ""
    headline = f"Built {plan.summary} of {len(ids)} things{where}, from seed {quoted(args.seed)}."
    result = {"ids": ids, "seed": args.seed, "params": dict(plan.values)}
    return Outcome(result, (*ids, *lit.subjects), headline=f"{headline} {lit.headline}".strip())


def _hour_in(value: object) -> float | None:
    """As the light tool reads it, or else by the time of day that it mentions: "warm evening light"."""
    try:
        return Light.model_validate({"time": value}).time
    except ValidationError as error:
        mentioned = [name for name in HOURS if isinstance(value, str) and f" {name} " in f" {folded(value)} "]
        if not mentioned:
            raise InvalidInput(f"generate: {explained(error.errors())}") from None
        return HOURS[max(mentioned, key=len)]


def _site(geometry: Geometry, plan: Plan) -> tuple[Floats, bool]:
    """Where the plan's origin goes, and whether that is to one side because the scene's origin is taken."""
    own = np.array([bounds_of(at_rest(geometry.library.mesh(each.mesh)), each.transform) for each in plan.actors])
    box = np.array([own[:, 0].min(0), own[:, 1].max(0)])
    boxes = [
        (geometry.role(actor), bounds) for actor in geometry.snapshot if (bounds := geometry.bounds(actor)) is not None
    ]
    taken = np.array([bounds[:, :2] for role, bounds in boxes if role != "ground"]).reshape(-1, 2, 2)
    offset = np.zeros(3)
    while (met := boxes_overlap(taken, (box + offset)[:, :2], _ELBOW_ROOM)).any():
        offset[1] = np.ceil(taken[met, 1, 1].max() + _NEXT_DOOR - box[0, 1])
    beneath = (each for role, each in boxes if role == "ground" and boxes_overlap(each[:, :2], (box + offset)[:, :2]))
    offset[2] = max((each[1, 2] for each in beneath), default=0.0)
    return offset, bool(offset[1])


def _build(context: Context, plan: Plan, offset: Floats) -> list[str]:
    library, fixed = context.draft.library, []
    ids: list[str] = []
    for each in plan.actors:
        context.cancel.check()
        pose = replace(each.transform, location=vec3((offset + each.transform.location).round(6)))
        prototype = mesh_actor(library, "", each.label, each.mesh, pose)
        prototype = replace(prototype, parent=None if each.parent is None else ids[each.parent])
        blueprint = Blueprint(each.mesh, prototype, parse_color(each.color) if each.color else None, each.material)
        ids += spawn(context, blueprint, new_items(context, blueprint, 1, None))
        if library.mesh(each.mesh).role in ("floor", "wall", "ceiling"):
            fixed.append(invoke(path_of(context.draft.snapshot[ids[-1]]), "SetMobility", NewMobility="Static"))
    context.engine.submit(fixed)
    return ids
