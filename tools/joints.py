"""Tools that open and close doors and drawers, and pose robots."""

import math
import re
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from scenewright.assets.form import Joint
from scenewright.core.errors import InvalidInput, NotFound, Refused, Unavailable, did_you_mean, quoted
from scenewright.core.units import parse_length, parse_number
from scenewright.core.words import folded, listed
from scenewright.physics.script import Drive, Script
from scenewright.physics.simulator import Solver
from scenewright.placement.mending import faults_of
from scenewright.placement.parts import joint_names, parts_named
from scenewright.placement.swinging import Stop, Swing
from scenewright.reflection.calls import invoke
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from tools.arguments import Target
from tools.characters.kinds import character_of
from tools.context import CLOSE, Context
from tools.editing import path_of, set_poses, settling
from tools.joint_words import part_of, value_in_words
from tools.playing import SolverChoice, play
from tools.registry import Example, Outcome, tool
from tools.targets import owners_of_part
from tools.values import Number, Strict, Words

Amount = Annotated[Number | Words, Field(description='Degrees or centimetres, or text with a unit: "30°", "4 in".')]
_ANGLE = re.compile(
    r"(?P<sign>[-+]?)(?P<number>\d[\d.,]{0,20}|\.\d+) ?(?P<unit>|°|deg|degrees?|(?P<radians>rad|radians?))"
)
_SETTLING = 3.0  # seconds for which servos may go on after their targets have stopped
_ARRIVED = {"hinge": 2.0, "slide": 0.5}
_NEAR = 2.0


class Open(Strict):
    target: Target
    part: Words | None = Field(None, description='Such as "top drawer", "left door" or "doors". Left out, it is all.')
    close: bool = Field(False, description="Closes it: fully, or by the amount.")
    fraction: Annotated[Number, Field(ge=0, le=1)] | None = Field(
        None, description="How far to open or close it: 0.5 is halfway."
    )
    amount: Amount | None = Field(None, description='How far open, such as "30°" or "10 cm".')

    @model_validator(mode="after")
    def _one_way(self) -> "Open":
        if self.fraction is not None and self.amount is not None:
            raise ValueError("Give a fraction or an amount, but not both")
        return self


@tool(
    Example("open the top drawer of the dresser", {"target": "dresser", "part": "top drawer"}),
    Example("shut the wardrobe", {"target": "wardrobe", "close": True}),
    name="open",
)
def open_or_close(context: Context, args: Open) -> Outcome:
    """Opens or closes doors, drawers and lids. Each stops at what is in the way, and a drawer takes its contents."""
    found = owners_of_part(context, args.target) if isinstance(args.target, str) else None
    actors = _jointed(context.geometry, found[0] if found else context.actors(args.target))
    words = args.part or (found[1] if found else None)
    if context.engine.level:
        context.survey(actors, within=CLOSE)
    before, remarks, failure = context.geometry, [], None
    for actor in actors:
        for number in _chosen(context.geometry, actor, words, args.close):
            context.cancel.check()
            now = context.draft.snapshot[actor.id]
            joints, values = zip(*context.geometry.joints(now), strict=True)
            goal = [*values[:number], _opening(joints[number], values[number], args), *values[number + 1 :]]
            swing = Swing(context.geometry, now, _coupled(context.geometry, now, goal))
            share, stop = swing.farthest()
            is_stuck = stop and abs(swing.values(share)[number] - values[number]) < _ARRIVED[joints[number].kind]
            if stop:
                verb = "open" if goal[number] > values[number] else "close"
                extent = f"cannot {verb}" if is_stuck else f"could {verb} no further"
                remarks.append(f"The {part_of(now, joints[number])} {extent}: {_cause(now, stop)}.")
            if is_stuck:
                failure = Refused(" ".join(remarks[:4]))
            else:
                _carry_out(context, now, swing, share)
    if failure and all(context.draft.snapshot[each.id] == each for each in actors):
        raise failure
    return _outcome(context, before, actors, remarks[:4])


def _jointed(geometry: Geometry, actors: list[Actor]) -> list[Actor]:
    """Of several, those that have joints."""
    jointed = [each for each in actors if geometry.joints(each)]
    if not jointed:
        foreign = " Joints are known only in built-in and imported assets." * geometry.is_foreign(actors[0])
        raise Refused(f"The {actors[0].label} has no door, drawer or other joint.{foreign}")
    if instanced := next((each for each in jointed if each.mesh and each.mesh.instances is not None), None):
        raise Refused(f"The {instanced.label} is many instances, whose joints cannot be moved one by one.")
    return jointed


def _chosen(geometry: Geometry, actor: Actor, words: str | None, is_closing: bool) -> list[int]:
    joints = {joint.name: (number, joint, value) for number, (joint, value) in enumerate(geometry.joints(actor))}
    if character_of(geometry, actor):
        raise Refused(f"The {actor.label} has nothing that opens. Pose it with set_joints, or send it somewhere.")
    if words is None and any(joint.servo for _, joint, _ in joints.values()):
        words = next((name for name in joints if re.search("grip|jaw|finger", name, re.IGNORECASE)), None)
        if words is None:
            raise Refused(f"The {actor.label} is a robot. Name the joint to open, or use set_joints.")
    names, is_all = parts_named(joint_names(geometry, actor), words or "all")
    if not names:
        raise NotFound(f"The {actor.label} has no {quoted(words)}. It has: {', '.join(joints)}.")
    if not is_all:  # "The drawer" is the highest that there is something to do to, and room for.
        to_do = [name for name in names if (joints[name][2] > joints[name][1].limits[0]) == is_closing]
        free = (name for name in to_do[::-1] if is_closing or _can_open(geometry, actor, joints[name][0]))
        names = [next(free, (to_do or names)[-1])]
    return [joints[name][0] for name in names]


def _can_open(geometry: Geometry, actor: Actor, number: int) -> bool:
    """At least halfway."""
    goal = [sum(joint.limits) / 2 if at == number else now for at, (joint, now) in enumerate(geometry.joints(actor))]
    return Swing(geometry, actor, goal).farthest()[1] is None


def _opening(joint: Joint, now: float, args: Open) -> float:
    """The value to go to. A thing that is open by nature, as a laptop, opens as far as it usually is."""
    low, high = joint.limits
    full = joint.rest if joint.rest > low and not joint.servo else high
    if args.amount is None:
        if args.fraction is None:
            return low if args.close else max(full, now)
        way = (full - low) * args.fraction
        return min(full - way, now) if args.close else low + way
    if (amount := _parsed(joint, args.amount)) < 0:
        raise InvalidInput("An amount is never negative. To go the other way, set close.")
    return max(now - amount, low) if args.close else _within_limits(joint, low + amount)


def _parsed(joint: Joint, amount: float | str) -> float:
    if not isinstance(amount, str):
        return amount
    angle = _ANGLE.fullmatch(folded(amount))
    if joint.kind == "slide":
        if angle and angle["unit"]:
            raise InvalidInput(f"The {joint.name} slides, so it takes a length and not {quoted(amount)}.")
        return parse_length(amount)
    if angle is None:
        raise InvalidInput(f'The {joint.name} turns, so it takes an angle such as "30°", and not {quoted(amount)}.')
    number = parse_number(angle["number"], amount) * (-1 if angle["sign"] == "-" else 1)
    return math.degrees(number) if angle["radians"] else number


def _within_limits(joint: Joint, value: float) -> float:
    """A limit may be given as it is shown, rounded."""
    low, high = joint.limits
    if not low - 0.05 <= value <= high + 0.05:
        least, most, wanted = (value_in_words(joint, each) for each in (low, high, value))
        raise InvalidInput(f"The {joint.name} goes from {least} to {most}, and not to {wanted}.")
    return min(max(value, low), high)


def _cause(actor: Actor, stop: Stop) -> str:
    if stop.mover.id == actor.id or stop.obstacle.id == actor.id:
        return f"the {(stop.obstacle if stop.mover.id == actor.id else stop.mover).label} is in the way"
    return f"the {stop.mover.label} in it would hit the {stop.obstacle.label}"


def _carry_out(context: Context, actor: Actor, swing: Swing, share: float) -> None:
    pairs = zip(context.geometry.joints(actor), swing.values(share), strict=True)
    # A simulation may have left a joint just past its limit.
    changed = {joint.name: float(np.clip(new, *joint.limits)) for (joint, old), new in pairs if new != old}
    if not changed:
        return
    arguments = {"Component": path_of(actor), "JointNames": list(changed), "Values": list(changed.values())}
    with settling(context):
        context.engine.submit([invoke("MeshPhysicsLibrary", "SetJointValues", **arguments)])
        set_poses(context, swing.riders(share))
    if not changed.items() <= _values(context.geometry, actor.id).items():
        raise Unavailable(f"The engine did not move the joints of the {actor.label}, so nothing was kept.")


def _values(geometry: Geometry, actor_id: str) -> dict[str, float]:
    return {joint.name: value for joint, value in geometry.joints(geometry.snapshot[actor_id])}


def _outcome(context: Context, before: Geometry, actors: Sequence[Actor], remarks: Sequence[str]) -> Outcome:
    """Also tells of what has been left in the air, as what a gripper held is."""
    after = context.geometry

    def floats(geometry: Geometry, actor_id: str) -> bool:
        return any(fault.other is None for fault in faults_of(geometry, geometry.snapshot[actor_id]))

    near = {other.id: other for actor in actors for other in before.meshes_near(before.box(actor), _NEAR)}
    touched = [each for each in near.values() if any(_touches(before, each, actor) for actor in actors)]
    left = [f"the {each.label}" for each in touched if floats(after, each.id)]
    warning = [f"Nothing holds up {listed(left[:4])} now: simulate to let it fall."] if left else []
    joints = {actor.id: {name: round(value, 2) for name, value in _values(after, actor.id).items()} for actor in actors}
    return Outcome({"joints": joints}, tuple(joints), " ".join([*remarks, *warning]))


def _touches(geometry: Geometry, thing: Actor, actor: Actor) -> bool:
    body, its = geometry.body(thing, geometry.box(actor)), geometry.body(actor)
    return (
        thing.id != actor.id
        and geometry.role(thing) == "object"
        and any(body.contacts(its, way, -0.5, 0.5) for way in np.eye(3))
    )


class SetJoints(Strict):
    target: Target
    values: dict[Words, Amount] = Field(min_length=1, max_length=200, description="By joint name. The others stay.")
    seconds: Annotated[Number, Field(gt=0, le=60)] | None = Field(
        None, description="Drives a robot's servos there in this time, through physics, so that it pushes things."
    )
    solver: SolverChoice = "auto"


@tool(
    Example("set the robot's elbow to 40 degrees", {"target": "robot", "values": {"elbow": 40}}),
    slow=True,
)
def set_joints(context: Context, args: SetJoints) -> Outcome:
    """Poses a robot or other jointed thing by its joints' names, which describe lists."""
    before = context.geometry
    actors = _jointed(before, context.actors(args.target))
    goals = [_goal(before, actor, args.values) for actor in actors]
    if args.seconds:
        return _driven(context, actors, goals, args.seconds, args.solver)
    if context.engine.level:
        context.survey(actors, within=CLOSE)
    for actor, goal in zip(actors, goals, strict=True):
        swing = Swing(context.geometry, now := context.draft.snapshot[actor.id], goal)
        if stop := swing.stop_at(1):
            is_robot = any(joint.servo for joint, _ in before.joints(actor))
            way = "Give seconds to drive it there" if is_robot else "Use open, which stops at it"
            raise Refused(f"The {actor.label} cannot be set so: {_cause(now, stop)}. {way}, or choose other values.")
        _carry_out(context, now, swing, 1)
    return _outcome(context, before, actors, [])


def _goal(geometry: Geometry, actor: Actor, wanted: dict[str, float | str]) -> list[float]:
    joints, values = {joint.name: joint for joint, _ in geometry.joints(actor)}, _values(geometry, actor.id)
    for words, amount in wanted.items():
        names, is_all = parts_named(joint_names(geometry, actor), words)
        if not names:
            hint = did_you_mean(words, joints, f"It has: {', '.join(joints)}.")
            raise NotFound(f"The {actor.label} has no joint named {quoted(words)}.{hint}")
        if names[1:] and not is_all:
            raise InvalidInput(f"{quoted(words)} fits {listed(map(repr, names))}. Name one of them.")
        values |= {name: _within_limits(joints[name], _parsed(joints[name], amount)) for name in names}
    return _coupled(geometry, actor, list(values.values()))


def _coupled(geometry: Geometry, actor: Actor, goal: Sequence[float]) -> list[float]:
    """Of two joints that are tied together, the one that was left alone goes with the other."""
    joints, start = zip(*geometry.joints(actor), strict=True)
    values, ties = list(goal), [(number, *joint.follows) for number, joint in enumerate(joints) if joint.follows]
    for follower, leader, ratio, offset in ties:
        if ratio and values[follower] != start[follower] and values[leader] == start[leader]:
            values[leader] = float(np.clip((values[follower] - offset) / ratio, *joints[leader].limits))
    for follower, leader, ratio, offset in ties * 2:  # Twice, for one that follows a follower.
        if values[leader] != start[leader] and values[follower] == start[follower]:
            values[follower] = float(np.clip(values[leader] * ratio + offset, *joints[follower].limits))
    return values


def _driven(context: Context, actors: list[Actor], goals: list[list[float]], seconds: float, solver: Solver) -> Outcome:
    before, drives = context.geometry, []
    for actor, goal in zip(actors, goals, strict=True):
        joints = before.joints(actor)
        if actor.locked:
            raise Refused(f"The {actor.label} is locked. Unlock it first.")
        moved = [joint for (joint, now), new in zip(joints, goal, strict=True) if new != now]
        if idle := [joint.name for joint in moved if not (joint.servo or joint.follows)]:
            raise Refused(f"No servo drives the {listed(idle)} of the {actor.label}. Leave out seconds to set it.")
        start, shares = np.array([value for _, value in joints]), np.linspace(0, 1, 21)
        eased = (1 - np.cos(np.pi * shares)) / 2
        drives.append(Drive(actor.id, shares * seconds, start + np.outer(eased, goal - start)))
    played = play(context, seconds + _SETTLING, solver=solver, script=Script(drives=tuple(drives)), until_rest=True)
    short = [
        f"The {part_of(actor, joint)} reached {value_in_words(joint, now)}, not {value_in_words(joint, wanted)}."
        for actor, goal in zip(actors, goals, strict=True)
        for (joint, now), wanted in zip(context.geometry.joints(context.draft.snapshot[actor.id]), goal, strict=True)
        if joint.servo and abs(now - wanted) > _ARRIVED[joint.kind]
    ]
    values = {actor.id: _values(context.geometry, actor.id) for actor in actors}
    return played.outcome(context, " ".join([*short[:4], played.ending]), list(values), joints=values)
