"""Tools that run physics. Each frame of it reaches the scene as reflected calls."""

import contextlib
import dataclasses
import time
from collections.abc import Collection
from typing import Annotated

from pydantic import Field, model_validator

from scenewright.core.errors import Refused
from scenewright.physics.simulator import MAX_SECONDS, MotionFrame, Solver
from scenewright.placement.adjust import shifted
from scenewright.placement.dropping import release_poses
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item
from scenewright.placement.patches import patches_of
from scenewright.scene.geometry import DOWN
from tools.arguments import Color, Count, Material, Size, Things, Where, exactly_one
from tools.context import Context
from tools.editing import set_poses, settling
from tools.goals import goals_of, planned
from tools.registry import Example, Outcome, tool
from tools.spawning import NewThings, blueprint_of, new_items, spawn
from tools.values import Number, Strict, Words

_DROP_HEIGHT = 45.0
_LONGEST_DROP = 12.0
_LONGEST_SHOW = 12.0  # seconds of motion that viewers see at its own speed


class Simulate(Strict):
    seconds: Annotated[Number, Field(gt=0, le=MAX_SECONDS)] = 3.0
    solver: Solver = Field("auto", description="auto takes MuJoCo Warp on CUDA, and else MuJoCo's C engine.")
    target: Things | None = Field(None, description="If given, nothing else moves.")


@tool(Example("run the physics for 4 seconds", {"seconds": 4}), slow=True)
def simulate(context: Context, args: Simulate) -> Outcome:
    """Lets gravity and collisions act for a time."""
    moving = [actor.id for actor in context.actors(args.target)] if args.target else None
    last = _play(context, args.seconds, args.solver, moving, until_rest=False)
    ending = "Nothing moved" if not last.ids else "All is at rest" if last.at_rest else "Some things were still moving"
    return Outcome(_report(last), last.ids, f"{ending} after {last.time:g} s of physics.")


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
    last = _play(context, _LONGEST_DROP, args.solver, ids, until_rest=True)
    fell = f"{'It' if len(ids) == 1 else 'They'} fell, and {'settled in' if last.at_rest else 'had not settled after'}"
    ending = f"{fell} {last.time:.1f} s." if last.ids else "Nothing fell."
    return Outcome({"ids": list(ids), **_report(last)}, ids, ending)


def _onto(context: Context, goal: Goal) -> Goal:
    if not goal.anchors:
        return goal
    patches = patches_of(context.geometry, goal.anchors[0])
    top = next((patch.name for patch in patches if not patch.inside), None)  # Nothing falls onto a lower shelf.
    return dataclasses.replace(goal, relation="on", surface=top)


def _play(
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
                if context.show() and frame.time < _LONGEST_SHOW:
                    context.cancel.sleep(frame.time - (time.monotonic() - started))
            last = frame
    assert last
    return last


def _report(last: MotionFrame) -> dict[str, object]:
    return {"seconds": last.time, "solver": last.solver, "at_rest": last.at_rest, "moved": list(last.ids)}
