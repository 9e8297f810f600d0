"""From the arguments of `what_if` to a batch: what is done in each world, what may move, and what counts."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Ambiguous, InvalidInput, NotFound, Refused
from scenewright.core.words import folded
from scenewright.physics import actions
from scenewright.physics.bodies import EARTH, gravity_of
from scenewright.physics.script import Kick
from scenewright.placement.adjust import free_distance
from scenewright.placement.items import Item, yaw_of
from scenewright.scene.geometry import DOWN, Geometry
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import holder_of
from scenewright.whatif.freeing import footing_of, load_of, stack_of, stacks_among
from scenewright.whatif.judging import PLACES, Success, rolls
from scenewright.whatif.trial import MAX_WORLDS, Dice
from tools.arguments import Size, Things, exactly_one
from tools.context import Context
from tools.forces import Push, Throw, require_free, way_of, wind_up
from tools.goals import one_goal
from tools.motion import Drop, hold_up
from tools.playing import SolverChoice
from tools.quantities import Seed, Speed
from tools.values import Number, Strict, Vector, Words, not_boolean

_NUDGES = {"gentle": 25.0, "normal": 60.0, "hard": 140.0}  # the fastest, in cm/s
_ROLLING = 0.08  # A ball that is sent sliding stops as if this were its friction.
_OPEN_PUSH, _USUAL_DROP, _LONGEST_DROP = 150.0, 50.0, 150.0
_STACK = re.compile(r"(?:\w+ )?(?:stack|tower|pile)(?: of (.+))?")
_TAKEN_BY = {"asset": ("throw", "drop"), "height": ("drop",), "direction": ("push", "throw"), "angle": ("throw",)}
_TAKEN_BY |= {"speed": ("nudge", "bump", "push", "throw"), "strength": ("nudge", "bump")}


class WhatIf(Strict):
    action: Literal["nudge", "bump", "push", "throw", "drop", "nothing"] = Field(
        "nudge", description="A nudge pokes a thing or its stack. A bump jolts the furniture that things are on."
    )
    target: Things | None = Field(None, description="What it is done to. One thing of a stack stands for all.")
    asset: Words | None = Field(None, description="In place of a target: what to make and throw or drop.")
    anchor: Words | None = Field(None, description="What it should end in, on or near, or what is to be hit.")
    success: Success | None = Field(
        None, description='Left out, it is to reach the anchor, or else "survives": nothing topples or falls.'
    )
    sweep: Literal["speed", "friction", "mass", "height"] | None = Field(
        None, description="What to try over a wide range. Throws and pushes sweep speed, and nothing sweeps friction."
    )
    strength: Literal["gentle", "normal", "hard"] | None = Field(None, description="Of nudges and bumps.")
    speed: Speed | None = None
    height: Size | None = Field(None, description="Of a drop.")
    direction: Literal["left", "right", "forward", "back"] | Vector | None = Field(None, description="As for push.")
    angle: Annotated[Number, Field(ge=-89, le=89)] | None = Field(None, description="Of a throw, above level.")
    scatter: Annotated[Number, Field(ge=0, le=4)] = Field(
        1.0, description="How unsure aim, friction and mass are: 1 is as for a person, and 0 is exact."
    )
    worlds: Annotated[int, Field(ge=1, le=MAX_WORLDS), BeforeValidator(not_boolean)] = 128
    seed: Seed = 0
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _fits_the_action(self) -> "WhatIf":
        exactly_one(self, "target", "asset")
        for name, takers in _TAKEN_BY.items():
            if (getattr(self, name) is not None or self.sweep == name) and self.action not in takers:
                raise ValueError(f'"{name}" goes with the action {" or ".join(takers)}, and not with {self.action}')
        if self.success in PLACES and not self.anchor:
            raise ValueError(f'The success "{self.success}" needs an anchor, such as "bin"')
        if self.action == "throw" and not (self.anchor or self.success):
            raise ValueError("Give an anchor to throw it at")
        if self.action == "throw" and self.anchor and self.direction:
            raise ValueError("A throw takes an anchor or a direction, but not both")
        return self

    @property
    def swept(self) -> str | None:
        by_speed = self.action in ("throw", "push") and not self.speed
        return self.sweep or ("speed" if by_speed else "friction" if self.action == "nothing" else None)


class Question(NamedTuple):
    subject: Actor  # what is acted on
    watched: list[Actor]
    success: Success
    anchor: Actor | None
    kicks: Sequence[Kick | None]
    reach: Floats  # a box around what may be hit
    lowered: Floats | None = None

    @property
    def fastest(self) -> float:
        return max(math.hypot(*kick.velocity) if kick else 0 for kick in self.kicks)


def targets_of(context: Context, target: str | list[str]) -> list[Actor]:
    """Unless something is called that, "the stack" or "the tower of cups" is whatever is piled up, by its top."""
    try:
        return context.actors(target)
    except (NotFound, Ambiguous):
        if not (said := _STACK.fullmatch(folded(str(target)))):
            raise
        geometry, resolver = context.geometry, context.resolver
        loose = resolver.fitting(said[1]) if said[1] else geometry.snapshot
        stacks = stacks_among(geometry, [each for each in loose if geometry.role(each) == "object"])
        for ids in (context.viewpoint.selection, context.draft.subjects):
            stacks = [stack for stack in stacks if any(each.id in ids for each in stack)] or stacks
        if len(tops := [max(stack, key=lambda each: geometry.box(each)[1, 2]) for stack in stacks]) > 1:
            raise resolver.ambiguity(str(target), tops) from None
        if not tops:
            raise
        return tops


def posed(context: Context, args: WhatIf, dice: Dice, targets: list[Actor]) -> Question:
    """What is thrown or dropped is put where it is let go, so the context must be a fork."""
    if len(targets) > 1 and args.action in ("push", "throw", "drop"):
        raise context.resolver.ambiguity(str(args.target), targets)
    goal = one_goal(context, args.anchor, targets)
    anchors = goal.anchors if args.anchor else (None,)
    if goal.relation == "in" and not args.success:  # A drawer was named.
        args = args.model_copy(update={"success": "in"})
    if not anchors:
        raise InvalidInput("Success is judged against a thing, and a point is none. Name one as the anchor.")
    if anchors[0] in targets:
        raise InvalidInput(f"The {targets[0].label} cannot be its own anchor. Name something else.")
    return _ACTIONS[args.action](context, args, dice, targets, anchors[0])


def _nothing(context: Context, args: WhatIf, dice: Dice, targets: list[Actor], anchor: Actor | None) -> Question:
    geometry = context.geometry
    watched = _at_stake(context, targets, "moved")
    subject = next((each for each in targets if each in watched), watched[0])
    reach = box_around(geometry, watched, 0.5 * float(np.ptp(box_around(geometry, watched, 0)[:, 2])))
    return Question(subject, watched, args.success or "survives", anchor, [None] * dice.count, reach)


def _nudge(context: Context, args: WhatIf, dice: Dice, targets: list[Actor], anchor: Actor | None) -> Question:
    """A finger comes from a random side at a random height, and pokes whichever thing of the stack it meets."""
    geometry, question = context.geometry, _nothing(context, args, dice, targets, anchor)
    for actor in targets:
        require_free(context, actor, "nudged")
    is_furniture = all(
        each in targets or geometry.mass(each) < geometry.mass(targets[0]) / 8 for each in question.watched
    )
    poked = targets if is_furniture else question.watched
    boxes = np.array([geometry.box(each) for each in poked])
    speeds, yaws = _jolts(args, dice)
    foot = boxes[:, 0, 2].min()
    heights = foot + dice.evenly("height of the nudge", "cm", 0, round(float(boxes[:, 1, 2].max() - foot), 1))
    offsets = dice.around("place across it", "%", 0, min(50 * args.scatter, 90)) / 100
    # A finger does not give way, so it moves what is on the thing as well.
    kicks, masses = [], [sum(map(geometry.mass, load_of(geometry, [each]))) for each in poked]
    for speed, yaw, height, offset in zip(speeds, yaws, heights, offsets, strict=True):
        gaps = np.maximum(boxes[:, 0, 2] - height, height - boxes[:, 1, 2]).clip(0)
        index = dice.random.choice(np.flatnonzero(gaps == gaps.min()))
        way, middle, half = actions.along(yaw), boxes[index].mean(0), np.ptp(boxes[index], axis=0) / 2
        point = np.array([*middle[:2], height]) + np.cross(actions.UP, way) * offset * half[:2].min()
        kicks.append(Kick(poked[index].id, impulse=vec3(way * speed * masses[index]), point=vec3(point)))
    return question._replace(kicks=kicks)


def _bump(context: Context, args: WhatIf, dice: Dice, targets: list[Actor], anchor: Actor | None) -> Question:
    """The target is the furniture, or else something on it."""
    geometry = context.geometry
    stack = _at_stake(context, targets, "bumped")
    under = [each for each in footing_of(geometry, stack) if geometry.role(each) == "object"]
    lowest = min((*under, *stack), key=lambda each: geometry.box(each)[0, 2])
    bumped = anchor if anchor and args.success not in PLACES else lowest
    require_free(context, bumped, "bumped")
    watched = [each for each in stack if each != bumped] or stack
    speeds, yaws = _jolts(args, dice)
    kicks = [
        Kick(bumped.id, velocity=vec3(actions.along(yaw) * speed)) for speed, yaw in zip(speeds, yaws, strict=True)
    ]
    return Question(bumped, watched, args.success or "survives", anchor, kicks, box_around(geometry, [bumped], 5))


def _push(context: Context, args: WhatIf, dice: Dice, targets: list[Actor], anchor: Actor | None) -> Question:
    geometry, (actor,) = context.geometry, targets
    require_free(context, actor, "pushed")
    holder, box, gravity = holder_of(geometry, actor), geometry.box(actor), gravity_of(geometry.snapshot) or EARTH
    goal = None if anchor == holder else anchor  # To push it off the table is not to push it towards the table.
    towards = goal.id if goal and not args.direction else None
    way = way_of(context, actor, Push(target=actor.id, anchor=towards, direction=args.direction))
    if np.linalg.norm(way[:2]) < 0.01:
        raise InvalidInput("A thing is pushed sideways. Give a level direction.")
    distance = _OPEN_PUSH
    if goal:
        distance = math.dist(geometry.box(goal).mean(0)[:2], box.mean(0)[:2])
    elif holder and geometry.role(holder) == "object":
        distance = _to_the_edge(geometry, holder, box, way)
    friction = math.sqrt(_friction(geometry, actor) * _friction(geometry, holder or actor))
    usual = math.sqrt(2 * (_ROLLING if rolls(geometry, actor) else max(friction, 0.01)) * gravity * distance)
    speeds = _speeds(args, dice, args.speed or usual, (0.2, 1.6))
    yaws = yaw_of(way) + dice.around("aim", "°", 0, 5 * args.scatter)
    kicks = [Kick(actor.id, velocity=vec3(actions.along(yaw) * speed)) for speed, yaw in zip(speeds, yaws, strict=True)]
    ends = np.vstack([box, box + way * 2.5 * distance])
    reach = np.array([ends.min(0) - 10, ends.max(0) + 10])
    return _judged(context, args, Question(actor, load_of(geometry, [actor]), "survives", anchor, kicks, reach), goal)


def _throw(context: Context, args: WhatIf, dice: Dice, targets: list[Actor], anchor: Actor | None) -> Question:
    given = args.model_dump(include={"asset", "anchor", "direction", "speed", "angle"})
    actor, velocity = wind_up(context, Throw(target=targets[0].id if targets else None, **given))
    speeds = _speeds(args, dice, float(np.linalg.norm(velocity)), (0.85, 1.15) if anchor else (0.3, 1.7))
    climb = math.degrees(math.atan2(velocity[2], math.hypot(*velocity[:2])))
    yaws = yaw_of(velocity) + dice.around("aim", "°", 0, 3 * args.scatter)
    climbs = np.radians(dice.around("angle", "°", round(climb, 1), 3 * args.scatter))
    kicks = []
    for speed, yaw, angle, spin in zip(speeds, yaws, climbs, _spins(dice, 360 * args.scatter), strict=True):
        way = actions.along(yaw) * math.cos(angle) + actions.UP * math.sin(angle)
        kicks.append(Kick(actor.id, velocity=vec3(way * speed), spin=vec3(spin)))
    reach = box_around(context.geometry, [context.draft.snapshot[(anchor or actor).id]], 30)
    return _judged(context, args, Question(actor, [actor], "upright", anchor, kicks, reach), anchor)


def _drop(context: Context, args: WhatIf, dice: Dice, targets: list[Actor], anchor: Actor | None) -> Question:
    for actor in targets:
        require_free(context, actor, "dropped")
    if not gravity_of(context.draft.snapshot):
        raise Refused("Gravity is off in this scene, so nothing falls. Turn it on with set_physics.")
    if targets and not args.height and holder_of(context.geometry, targets[0]) is None:
        actor = targets[0]  # It is in the air already.
    else:
        height = args.height or (_LONGEST_DROP if args.sweep == "height" else _USUAL_DROP)
        drop = Drop(asset=args.asset, target=[each.id for each in targets] or None, anchor=args.anchor, height=height)
        (actor_id,) = hold_up(context, drop)
        actor = context.draft.snapshot[actor_id]
    geometry = context.geometry
    fall = round(free_distance(geometry, Item.of(geometry, actor, loaded=False), DOWN, 10_000.0)[0], 1)
    if fall < 1:
        raise Refused(f"There is no room above for the {actor.label} to fall from. Name another anchor.")
    heights = dice.evenly("height", "cm", fall / 20 if args.sweep == "height" else fall, fall)
    # A hand never lets go quite still, so the miss grows with the height.
    drifts, yaws = dice.evenly("sideways drift", "cm/s", 0, 30 * args.scatter), dice.random.uniform(0, 360, dice.count)
    rows = zip(drifts, yaws, _spins(dice, 180 * args.scatter), strict=True)
    kicks = [Kick(actor.id, velocity=vec3(actions.along(yaw) * drift), spin=vec3(spin)) for drift, yaw, spin in rows]
    reach = box_around(geometry, [actor], 30) + [DOWN * fall, DOWN * 0]
    return _judged(context, args, Question(actor, [actor], "upright", anchor, kicks, reach, fall - heights), anchor)


def _judged(context: Context, args: WhatIf, question: Question, goal: Actor | None) -> Question:
    """With a goal, success is to reach it, or else it is about what becomes of the goal when it is hit."""
    geometry, success = context.geometry, args.success
    if goal is None or success in (*PLACES, "upright"):
        return question._replace(success=success or question.success)
    if success:
        return question._replace(success=success, watched=_at_stake(context, [geometry.snapshot[goal.id]], "knocked"))
    asset, is_higher = geometry.asset(goal), geometry.box(goal)[1, 2] > geometry.box(question.subject)[0, 2] + 1
    if geometry.role(goal) in ("floor", "ground", "covering"):
        return question._replace(success="on")
    if not (asset and asset.surfaces) or (args.action == "push" and is_higher):
        return question._replace(success="near")
    return question._replace(success="in" if asset.surfaces[0].inside else "on")


def _at_stake(context: Context, targets: list[Actor], verb: str) -> list[Actor]:
    if not (stack := stack_of(context.geometry, targets)):
        require_free(context, targets[0], verb)
    return stack


def _jolts(args: WhatIf, dice: Dice) -> tuple[Floats, Floats]:
    fastest = args.speed or _NUDGES[args.strength or "normal"] * (2.5 if args.action == "bump" else 1)
    fastest *= 3 if args.sweep == "speed" and not (args.speed or args.strength) else 1
    return dice.evenly("speed", "cm/s", fastest / 10, fastest), dice.evenly("direction", "°", 0, 360)


def _speeds(args: WhatIf, dice: Dice, usual: float, span: tuple[float, float]) -> Floats:
    if args.swept == "speed":
        return dice.evenly("speed", "cm/s", usual * span[0], usual * span[1])
    return dice.around("speed", "cm/s", usual, 0.05 * usual * args.scatter)


def _spins(dice: Dice, fastest: float) -> Floats:
    """About axes that point every way."""
    axes = dice.random.normal(size=(dice.count, 3))
    return np.asarray(axes * (dice.evenly("spin", "deg/s", 0, fastest) / np.linalg.norm(axes, axis=1))[:, None])


def _friction(geometry: Geometry, actor: Actor) -> float:
    """That of its main material, which is near enough to choose a range by."""
    assert actor.mesh
    own = actor.mesh.friction
    return geometry.library.material(actor.mesh.slots[0].material).friction if own is None else own


def _to_the_edge(geometry: Geometry, holder: Actor, box: Floats, way: Floats) -> float:
    """From the middle of a box to where its holder's bounds end."""
    limits = np.where(way > 0, *geometry.box(holder)[::-1]) - box.mean(0)
    return max(
        float(min(limit / part for limit, part in zip(limits[:2], way[:2], strict=True) if abs(part) > 1e-6)), 2.0
    )


def box_around(geometry: Geometry, actors: Sequence[Actor], margin: float) -> Floats:
    boxes = np.array([geometry.box(each) for each in actors])
    return np.array([boxes[:, 0].min(0) - margin, boxes[:, 1].max(0) + margin])


_ACTIONS: dict[str, Callable[[Context, WhatIf, Dice, list[Actor], Actor | None], Question]] = {
    "nudge": _nudge,
    "bump": _bump,
    "push": _push,
    "throw": _throw,
    "drop": _drop,
    "nothing": _nothing,
}
