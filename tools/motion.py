"""Tools that run physics. Each frame of it reaches the scene as reflected calls."""

import contextlib
import dataclasses
import time
from collections.abc import Collection
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.physics.simulator import MAX_SECONDS, MotionFrame, Solver
from scenewright.placement.adjust import shifted
from scenewright.placement.dropping import release_poses
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item
from scenewright.placement.patches import patches_of
from scenewright.reflection.calls import invoke
from scenewright.scene.geometry import DOWN
from tools.arguments import Color, Count, Material, Size, Things, Where, exactly_one
from tools.context import Context
from tools.editing import path_of, set_poses, settling
from tools.goals import goals_of, planned
from tools.registry import Example, Outcome, tool
from tools.spawning import NewThings, blueprint_of, new_items, spawn
from tools.values import Number, Strict, Words

_DROP_HEIGHT = 45.0
_LONGEST_DROP = 12.0
_NEARBY = 5.0
_LONGEST_SHOW = 12.0  # seconds of motion that viewers see at its own speed


class Simulate(Strict):
    seconds: Annotated[Number, Field(gt=0, le=MAX_SECONDS)] = 3.0
    solver: Solver = Field("auto", description="auto takes MuJoCo Warp on CUDA, and else MuJoCo's C engine.")
    target: Things | None = Field(None, description="If given, nothing else moves.")


@tool(Example("run the physics for 4 seconds", {"seconds": 4}), slow=True)
def simulate(context: Context, args: Simulate) -> Outcome:
    """Lets gravity and collisions act for a time."""
    moving = [actor.id for actor in context.actors(args.target)] if args.target else None
    if moving is None and (level := context.engine.level):  # Nothing of the user's falls over unasked.
        made = {*level.made(), *context.draft.issued}
        moving = [
            each.id for each in context.draft.snapshot if each.id in made and each.components[0].mobility == "Movable"
        ]
        if not moving:
            raise Refused("In your level only what you name is moved by physics, or else what was added here. Name it.")
    last, rough = _play(context, args.seconds, args.solver, moving, until_rest=False)
    ending = "Nothing moved" if not last.ids else "All is at rest" if last.at_rest else "Some things were still moving"
    return _outcome(context, last, rough, {}, last.ids, f"{ending} after {last.time:g} s of physics.")


class Drop(Strict):
    asset: Words | None = Field(None, description="What to make and drop.")
    target: Things | None = Field(None, description="In place of an asset: things that are in the scene already.")
    count: Count = 1
    color: Color | None = None
    material: Material | None = None
    anchor: Words | None = Field(None, description="What to drop them onto or into.")
    height: Size | None = Field(None, description="How far they fall.")
    solver: Solver = "auto"

    @model_validator(mode="after")
    def _one_kind(self) -> "Drop":
        exactly_one(self, "asset", "target")
        return self


@tool(Example("let six oranges fall into the crate", {"asset": "oranges", "count": 6, "anchor": "crate"}), slow=True)
def drop(context: Context, args: Drop) -> Outcome:
    """Lets things fall onto or into an anchor, and runs physics until they settle. Nothing else is disturbed."""
    geometry, height = context.geometry, args.height or _DROP_HEIGHT
    actors = context.actors(args.target or [])
    goal, *others = goals_of(context, Where(anchor=args.anchor), actors)
    if others:
        raise context.resolver.ambiguity(args.anchor or "", [each.anchors[0] for each in (goal, *others)])
    goal = _onto(context, goal)
    if args.asset:
        things = NewThings(count=args.count, color=args.color, material=args.material)
        blueprint = blueprint_of(context, args.asset, things, goal)
        items = new_items(context, blueprint, args.count, None)
    else:
        items = [Item.of(geometry, actor, loaded=False) for actor in actors]
    if weightless := next((item for item in items if geometry.role(item.actor) not in ("object", "covering")), None):
        raise Refused(f"The {weightless.actor.label} is not something that can fall.")
    if args.asset or args.anchor:
        items = planned(context, release_poses(geometry, items, goal, height), len(items))
    elif args.height:
        items = [shifted(geometry, item, -DOWN, args.height) for item in items]
    if args.asset:
        ids = spawn(context, blueprint, items)
    else:
        ids = tuple(actor.id for actor in actors)
        with settling(context):
            set_poses(
                context, [item.standing(item.actor.transform.location, item.actor.transform.rotation) for item in items]
            )
    last, rough = _play(context, _LONGEST_DROP, args.solver, ids, until_rest=True)
    fell = f"{'It' if len(ids) == 1 else 'They'} fell, and {'settled in' if last.at_rest else 'had not settled after'}"
    ending = f"{fell} {last.time:.1f} s." if last.ids else "Nothing fell."
    return _outcome(context, last, rough, {"ids": list(ids)}, ids, ending)


def _onto(context: Context, goal: Goal) -> Goal:
    if not goal.anchors:
        return goal
    patches = patches_of(context.geometry, goal.anchors[0])
    top = next((patch.name for patch in patches if not patch.inside), None)  # Nothing falls onto a lower shelf.
    return dataclasses.replace(goal, relation="on", surface=top)


def _play(
    context: Context, seconds: float, solver: Solver, moving: Collection[str] | None, until_rest: bool
) -> tuple[MotionFrame, list[str]]:
    """Gives the last frame, and the ids of what was near with no more than its box for a shape, or not even that."""
    if not (context.engine.level and moving):
        return _streamed(context, seconds, solver, moving, until_rest), []
    actors = [context.draft.snapshot[each] for each in moving]
    context.survey(actors)
    fixed = {path_of(each): each.components[0].mobility for each in actors if each.components[0].mobility != "Movable"}
    context.engine.submit([invoke(path, "SetMobility", NewMobility="Movable") for path in fixed])
    last = _streamed(context, seconds, solver, moving, until_rest)
    context.engine.submit([invoke(path, "SetMobility", NewMobility=mobility) for path, mobility in fixed.items()])
    geometry = context.geometry
    boxes = np.array([geometry.box(each) for actor in actors for each in (actor, geometry.snapshot[actor.id])])
    swept = np.array([boxes[:, 0].min(0) - _NEARBY, boxes[:, 1].max(0) + _NEARBY])
    solid = (each for each in geometry.meshes_near(swept) if each.collision and each.mesh and each.mesh.collision)
    boxed = [each.id for each in solid if (asset := geometry.asset(each)) and asset.shape_from == "bounds"]
    return last, [*boxed, *context.engine.unshaped(swept)]


def _streamed(
    context: Context, seconds: float, solver: Solver, moving: Collection[str] | None, until_rest: bool
) -> MotionFrame:
    context.show()
    frames = context.simulator.run(
        context.draft.snapshot,
        seconds,
        solver=solver,
        moving=moving,
        until_rest=until_rest,
        cancel=context.cancel,
        on_progress=lambda text: context.progress(text, None),
    )
    last, started, told = None, None, -1.0
    with contextlib.closing(frame for frame in frames) as each_frame:
        for frame in each_frame:
            started = started or time.monotonic()
            if frame.time - told >= max(0.5, seconds / 50):
                context.progress("Running physics", None if until_rest else frame.time / seconds)
                told = frame.time
            if frame.ids and (frame.time == seconds or not (last and last.at_rest and frame.at_rest)):
                context.engine.write_poses(frame.ids, frame.locations, frame.quats)
                if (context.show() or context.engine.level) and frame.time < _LONGEST_SHOW:
                    context.cancel.sleep(frame.time - (time.monotonic() - started))
            last = frame
    assert last
    return last


def _outcome(
    context: Context,
    last: MotionFrame,
    rough: list[str],
    result: dict[str, object],
    subjects: tuple[str, ...],
    says: str,
) -> Outcome:
    result |= {"seconds": last.time, "solver": last.solver, "at_rest": last.at_rest, "moved": list(last.ids)}
    if rough:
        labels = listed(context.draft.snapshot[each].label for each in rough[:4])
        says += f" This is approximate: the true shape of {labels} is not known."
    return Outcome(result | ({"approximate": rough} if rough else {}), subjects, says)
