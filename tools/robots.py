"""Has a robot arm move something. The plan is only servo targets, and physics decides what comes of it."""

import dataclasses
from collections.abc import Iterator

import numpy as np
from pydantic import Field, model_validator

from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.physics.bodies import EARTH
from scenewright.physics.script import Script
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item, heading
from scenewright.placement.patches import patches_of
from scenewright.placement.plan import plan
from scenewright.robots.paths import CONTROL_PERIOD
from scenewright.robots.picking import TIMESTEP, Picker, Place, Plan
from scenewright.robots.station import Station, arm_in
from scenewright.scene.geometry import DOWN, REST, Geometry
from scenewright.scene.records import Actor
from tools.arguments import Relation, Things, Where, exactly_one
from tools.context import Context
from tools.goals import goals_of, with_relation
from tools.playing import SolverChoice, play
from tools.registry import Example, Outcome, tool
from tools.values import Strict, Vector, Words

_SETTLING = 4.0  # seconds after the arm has stopped
_NEAR_ENOUGH = 2.0  # centimetres from a place that was named exactly
_NUDGED = 0.5
_ELBOW_ROOM = 2.5
_WIDE = 12.0  # a surface that reaches this far from its middle may be in reach only in part


class PickAndPlace(Strict):
    target: Words = Field(description="The one small thing to pick up.")
    relation: Relation | None = None
    anchor: Things | None = Field(None, description='What the relation is to: two for "between".')
    location: Vector | None = Field(None, description="In place of an anchor: where the middle of its base goes.")
    robot: Words | None = Field(None, description="Needed only if there are several arms.")
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_place(self) -> "PickAndPlace":
        exactly_one(self, "anchor", "location")
        Where(relation=self.relation, anchor=self.anchor, location=self.location)
        return self


@tool(
    Example("have the robot put the egg in the cup", {"target": "egg", "relation": "in", "anchor": "cup"}),
    slow=True,
)
def pick_and_place(context: Context, args: PickAndPlace) -> Outcome:
    """Has a robot arm grip one small thing and set it down elsewhere, under physics. Only for when a robot or an arm
    is to do it."""
    robot, target = _robot(context, args.robot), context.resolver.one(args.target)
    if context.engine.level:
        context.survey([robot, target])
    station = Station(geometry := context.geometry, robot)
    _check_loose(context, station, target)
    picker = Picker(station, target)
    if load := geometry.carried_by(target):
        raise Refused(f"The {load[0].label} rests on the {target.label}. Move it off first.")
    goal = None if args.location else _goal(context, args, target)
    places = _places(station, target, goal) if goal else _spot(geometry, target, args.location)
    place, planned = _first_plan(context, picker, places)
    _check_weight(context, station, target, planned)
    played = play(
        context,
        float(planned.drive.times[-1]) + _SETTLING,
        solver=args.solver,
        moving={robot.id, target.id, *_bystanders(context, station)},
        script=Script(drives=(planned.drive,), control_period=CONTROL_PERIOD),
        until_rest=True,
        timestep=TIMESTEP,
    )
    after = context.geometry
    underside = _underside(after, after.snapshot[target.id])
    if fault := _fault(after, robot, target, goal, place, is_still=played.last.at_rest):
        raise Refused(
            f"The {robot.label} tried, but did not get the {target.label} {place.words}: {fault}. Nothing was changed."
        )
    nudged = [
        actor
        for actor in map(after.snapshot.__getitem__, played.last.ids)
        if actor.id != target.id
        and np.abs(after.box(actor) - geometry.box(geometry.snapshot[actor.id])).max() > _NUDGED
    ]
    outcome = played.outcome(
        context,
        f"It also moved {listed(f'the {each.label}' for each in nudged[:4])}." if nudged else "",
        list(dict.fromkeys([target.id, robot.id, *played.last.ids])),
        robot=robot.id,
        missed_by=round(float(np.linalg.norm(np.subtract(underside, place.point))), 2),
        nudged=[each.id for each in nudged],
    )
    headline = f"The {robot.label} put the {target.label} {place.words} in {played.last.time:.1f} s."
    return dataclasses.replace(outcome, headline=headline)


def _robot(context: Context, words: str | None) -> Actor:
    if words:
        return context.resolver.one(words)
    geometry = context.geometry
    robots = [
        each for each in geometry.snapshot if (asset := geometry.asset(each)) and asset.mjcf and not asset.creature
    ]
    if not robots:
        raise Refused('There is no robot in the scene. Add a "robot arm" first.')
    if len(arms := [each for each in robots if arm_in(geometry, each)]) > 1:
        raise context.resolver.ambiguity("the arm", arms)
    return (arms or robots)[0]


def _check_loose(context: Context, station: Station, target: Actor) -> None:
    geometry, mesh = station.geometry, target.mesh
    asset = geometry.asset(target)
    if target.id == station.robot.id:
        raise Refused(f"The {target.label} cannot pick itself up. Name something else.")
    if not (asset and mesh and mesh.instances is None and asset.role == "object") or asset.bolted:
        raise Refused(f"The {target.label} is not something that can be picked up.")
    hindrances = {
        "is locked. Unlock it": target.locked,
        "is attached to something. Detach it": target.parent,
        "is not Movable. Make it so": mesh.mobility != "Movable" and not context.engine.level,
        "has its collision turned off. Turn it on": not (target.collision and mesh.collision),
    }
    if hindrance := next((words for words, applies in hindrances.items() if applies), None):
        raise Refused(f"The {target.label} {hindrance} first.")


def _goal(context: Context, args: PickAndPlace, target: Actor) -> Goal:
    goal, *others = goals_of(context, Where(relation=args.relation, anchor=args.anchor), [target])
    if others:
        raise context.resolver.ambiguity(str(args.anchor), [each.anchors[0] for each in (goal, *others)])
    if bodiless := next((each for each in goal.anchors if not each.mesh), None):
        raise Refused(f"The {bodiless.label} has no shape to put anything by. Name a solid thing.")
    goal = with_relation(context, goal, Item.of(context.geometry, target))
    if goal.relation == "above":
        raise Refused(f"The {target.label} would fall if it were let go above something. Ask for on or in.")
    return goal


def _underside(geometry: Geometry, actor: Actor) -> Vec3:
    box = geometry.body(actor).box()
    return vec3((*box.mean(0)[:2], box[0, 2]))


def _spot(geometry: Geometry, target: Actor, location: Vector | None) -> Iterator[Place]:
    assert location
    point = np.array(location.values())
    words = "at ({:g}, {:g}, {:g})".format(*point.round(1))
    body = geometry.body(target).moved(point - _underside(geometry, target))
    if not (under := geometry.contacts(body, DOWN, -REST, 1000, {target.id})):
        raise Refused(f"There is nothing under the place {words} for the {target.label} to stand on.")
    if (gap := under[0][0].enter) > _NEAR_ENOUGH:
        raise Refused(f"The place {words} is in the air, {gap:.1f} cm above the {under[0][1].label}. Give a lower one.")
    if gap < -REST:
        raise Refused(f"The place {words} is taken by the {under[0][1].label}. Give another.")
    yield Place(point + DOWN * gap, words, target.transform.rotation[1])


def _places(station: Station, target: Actor, goal: Goal) -> Iterator[Place]:
    """Where placement would put it. On a wide surface, that is tried at several places before the arm."""
    geometry, goals = station.geometry, [goal]
    anchor = goal.anchors[0] if goal.anchors else None
    patches = patches_of(geometry, anchor) if anchor and goal.relation in ("on", "in") else []
    if patches and patches[0].half.max() > _WIDE and not goal.near:
        facing, distance = geometry.facing(station.robot), station.arm.chain.length / 2
        nears = (station.pivot[:2] + heading(facing + turn) * distance for turn in (0, 35, -35, 70, -70))
        goals = [dataclasses.replace(goal, near=vec3((*near, patches[0].level)), gap=_ELBOW_ROOM) for near in nears]
        goals.append(goal)
    elif goal.relation == "next_to" and anchor:
        goals += [dataclasses.replace(goal, side=geometry.facing(anchor) + turn) for turn in (0, 90, 180, 270)]
    refusals, is_hollow = [], bool(patches) and patches[0].inside
    for each in goals:
        try:
            (item,) = plan(geometry, [Item.of(geometry, target)], each)
        except Refused as refusal:
            refusals.append(refusal)
            continue
        yaw = anchor.transform.rotation[1] if anchor else None
        yield Place(np.array(_underside(geometry, item.actor)), goal.in_words(), yaw, may_drop=is_hollow)
    if len(refusals) < len(goals):
        return
    if not (anchor and is_hollow and (heap := _on_contents(geometry, target, anchor, patches[0].center)) is not None):
        raise refusals[0]
    yield Place(heap, goal.in_words(), may_drop=True)


def _on_contents(geometry: Geometry, target: Actor, container: Actor, floor: Floats) -> Floats | None:
    """Where a thing first touches what already fills a container's floor, if that is not far over the rim."""
    rim = geometry.box(container)[1, 2]
    above = np.array([*floor[:2], rim + 1])
    hits = geometry.contacts(
        geometry.body(target).moved(above - _underside(geometry, target)), DOWN, 0, 50, {target.id}
    )
    is_inside = hits and hits[0][0].enter >= 0 and hits[0][1] in geometry.carried_by(container)
    return above + DOWN * hits[0][0].enter if is_inside else None


def _first_plan(context: Context, picker: Picker, places: Iterator[Place]) -> tuple[Place, Plan]:
    refusals = []
    for place in places:
        context.cancel.check()
        try:
            return place, picker.plan(place)
        except Refused as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _check_weight(context: Context, station: Station, target: Actor, planned: Plan) -> None:
    robot, chain, geometry = station.robot, station.arm.chain, station.geometry
    assert robot.mesh
    down = DOWN * EARTH @ robot.transform.linear()
    arguments = robot.mesh.mesh, chain.indices[-1], planned.laden, chain.poses(planned.laden)[:, :3, 3], down
    (most,) = context.simulator.task("mujoco", "scenewright.robots.strength:payload", *arguments, cancel=context.cancel)
    if (mass := sum(map(geometry.mass, Item.of(geometry, target).actors))) > most:
        raise Refused(
            f"The {target.label} is too heavy: it weighs {mass:.3g} kg, and along that path the servos of the "
            f"{robot.label} carry at most {most:.2g} kg."
        )


def _bystanders(context: Context, station: Station) -> set[str]:
    """What is free to be knocked over: small things in reach, but nothing that the arm stands on."""
    geometry, length = station.geometry, station.arm.chain.length
    beneath = geometry.supports(station.robot)
    for actor in beneath:
        beneath += [each for each in geometry.supports(actor) if each not in beneath]
    level = context.engine.level
    ours = {*level.made(), *context.draft.issued} if level else None
    small = {
        actor.id
        for actor, body in station.neighbours
        if actor not in beneath
        and geometry.role(actor) == "object"
        and actor.components[0].mobility == "Movable"
        and np.ptp(body.box(), axis=0).max() < length
        and (ours is None or actor.id in ours)
    }
    return {each for each in small if not ((asset := geometry.asset(geometry.snapshot[each])) and asset.joints)}


def _fault(
    geometry: Geometry, robot: Actor, before: Actor, goal: Goal | None, place: Place, *, is_still: bool
) -> str | None:
    """Why the scene, as it now is, does not show the thing in its place."""
    target = geometry.snapshot[before.id]
    supports, underside = geometry.supports(target), _underside(geometry, target)
    miss = float(np.linalg.norm(place.point - underside))
    if geometry.body(target).contacts(geometry.body(geometry.snapshot[robot.id]), DOWN, -0.1, 0.1):
        return "the arm was still touching it"
    if not (is_still and supports):
        return f"things were still moving {_SETTLING:g} s after the arm had stopped"
    if goal and goal.relation in ("on", "in") and not goal.near:
        anchor = geometry.snapshot[goal.anchors[0].id]
        holders = {anchor.id, *(each.id for each in geometry.carried_by(anchor) if place.may_drop)}
        is_sunk = not place.may_drop or underside[2] < geometry.box(anchor)[1, 2] - REST
        if is_sunk and all(each.id in holders for each in supports):
            return None
    elif miss <= _NEAR_ENOUGH:
        return None
    return f"it ended on the {supports[0].label}, {miss:.1f} cm from there"
