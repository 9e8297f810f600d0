"""The tool that compares the two solvers on a scene. It changes nothing."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace
from pydantic import Field

from scenewright.core.arrays import vec3
from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.physics.bodies import gather
from scenewright.physics.parity import JITTER, PARTED, Gap, Parity, compare
from scenewright.physics.script import Kick, Script
from scenewright.placement.items import Item
from scenewright.scene.snapshot import Snapshot
from tools.arguments import Things
from tools.context import Context
from tools.forces import require_free
from tools.poses import ways_of
from tools.quantities import Speed
from tools.registry import Example, Outcome, tool
from tools.values import Number, Strict, Vector, Words

_NAMES = {"mujoco": "The C engine", "warp": "MuJoCo Warp"}
_MOST_NAMED = 3


class Compare(Strict):
    seconds: Annotated[Number, Field(gt=0, le=30)] = 1.0
    target: Things | None = Field(None, description="If given, nothing else moves.")
    nudge: Words | None = Field(None, description="A thing to set moving at the start.")
    speed: Speed = Field(50.0, description='Of the nudge: cm/s, or text such as "1 m/s".')
    direction: Literal["left", "right", "forward", "back"] | Vector = Field("right", description="Of the nudge.")


@tool(Example("do the two physics solvers agree on this scene?", {}), edits=False, slow=True)
def parity(context: Context, args: Compare) -> Outcome:
    """Runs the scene on both physics solvers, and tells how far they differ, how fast each is, and if it is chaotic."""
    named, kicks = context.actors(args.target or []), []
    nudged = [context.resolver.one(args.nudge)] if args.nudge else []
    for actor in nudged:
        require_free(context, actor, "nudged")
        way = ways_of(context, Item(context.geometry, actor), args.direction, None)[0]
        kicks.append(Kick(actor.id, velocity=vec3(way * args.speed)))
    if level := context.engine.level:
        if not (named or nudged):
            raise Refused("In your level, name the things to compare the solvers on. Nothing will be moved.")
        context.survey(named + nudged)
    snapshot = context.draft.snapshot
    freed = (snapshot[actor.id] for actor in (named + nudged if level else nudged))
    snapshot = snapshot.changed(
        {
            actor.id: replace(
                actor, components=(replace(actor.components[0], mobility="Movable"), *actor.components[1:])
            )
            for actor in freed
        }
    )
    moving = [actor.id for actor in named + nudged] if named or level else None
    report = compare(
        context.simulator,
        gather(snapshot, context.geometry.library, moving, Script(tuple(kicks))),
        args.seconds,
        tuple(kicks),
        cancel=context.cancel,
        on_progress=lambda text: context.progress(text, None),
    )
    result = _result(snapshot, report, args.seconds)
    speeds = (
        f"{_NAMES[name]} ({each['device']}) ran at {each['real_time']:g} times real time."
        for name, each in result["solvers"].items()
    )
    return Outcome(result, says=" ".join([_verdict(snapshot, report.gaps, args.seconds), *speeds]))


def _result(snapshot: Snapshot, report: Parity, seconds: float) -> dict[str, Any]:
    bodies = [
        {
            "id": gap.id,
            "label": snapshot[gap.id].label,
            "distance": round(gap.distance, 5),
            "degrees": round(gap.degrees, 3),
            "parts_at": gap.parts_at and round(gap.parts_at, 3),
            "travel": round(gap.travel, 3),
            "sensitivity": round(gap.sensitivity, 5),
        }
        for gap in report.gaps
    ]
    solvers = {
        name: {
            "device": trace.device,
            "steps_a_second": round(trace.steps / trace.seconds),
            "real_time": float(f"{trace.times[-1] / trace.seconds:.2g}"),
        }
        for name, trace in report.traces.items()
    }
    parts_at = min((body["parts_at"] for body in bodies if body["parts_at"] is not None), default=None)
    is_chaotic = any(gap.is_chaotic for gap in report.gaps)
    return {
        "seconds": seconds,
        "agree": parts_at is None,
        "parts_at": parts_at,
        "chaotic": is_chaotic,
        "solvers": solvers,
        "bodies": bodies,
    }


def _verdict(snapshot: Snapshot, gaps: list[Gap], seconds: float) -> str:
    widest, touchiest = gaps[0], max(gaps, key=lambda gap: gap.sensitivity)
    largest = f"{_millimetres(widest.distance)} and {max(gap.degrees for gap in gaps):.1f}°"
    chaos = (
        f"The scene is chaotic: on one solver, a start {_millimetres(JITTER)} off puts the "
        f"{snapshot[touchiest.id].label} {_millimetres(touchiest.sensitivity)} off. Trust many runs, not one."
        if touchiest.is_chaotic
        else "The scene is not chaotic."
    )
    if not (times := [gap.parts_at for gap in gaps if gap.parts_at is not None]):
        still = (
            " Nothing moved, so nudge something for a harder test." if all(g.travel < 2 * PARTED for g in gaps) else ""
        )
        return f"The solvers agree: over {seconds:g} s they differ by at most {largest}. {chaos}{still}"
    parting = (
        f"The solvers part by {_millimetres(PARTED)} after {min(times):.2f} s, and by up to {largest} within "
        f"{seconds:g} s, most of all over the {snapshot[widest.id].label}."
    )
    own = [f"the {snapshot[gap.id].label}" for gap in gaps if gap.parts_at is not None and not gap.is_chaotic]
    if len(own) > _MOST_NAMED:
        own[_MOST_NAMED - 1 :] = [f"{len(own) - _MOST_NAMED + 1} more"]
    blame = f" For {listed(own)}, the difference lies in the solvers; the C engine is the more precise." if own else ""
    return f"{parting} {chaos}{blame}"


def _millimetres(centimetres: float) -> str:
    return f"{10 * centimetres:,.0f} mm" if centimetres >= 1 else f"{round(10 * centimetres, 3):.2g} mm"
