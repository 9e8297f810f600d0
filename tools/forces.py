"""Tools that set things moving, and then let physics have them."""

import math
from typing import Annotated, Literal

import numpy as np
from msgspec.structs import replace
from pydantic import Field, model_validator

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.physics import actions
from scenewright.physics.bodies import EARTH, gravity_of, is_free
from scenewright.physics.script import Kick, Script
from scenewright.placement.adjust import free_distance, in_the_way
from scenewright.placement.goal import Goal, focus_of
from scenewright.placement.items import Item
from scenewright.placement.patches import floor_under, patches_of
from scenewright.placement.shelves import surfaces_named
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from tools.arguments import Color, Material, Size, Target, exactly_one
from tools.context import Context
from tools.editing import set_poses, settling
from tools.goals import one_goal, point_named
from tools.playing import LONGEST_FALL, SolverChoice, play
from tools.poses import ways_of
from tools.quantities import Speed
from tools.registry import Example, Outcome, tool
from tools.spawning import Looks, blueprint_of, new_items, spawn
from tools.values import Number, Strict, Vector, Words

_HAND_HEIGHT, _THROWING_DISTANCES, _LIFT = 120.0, (200.0, 150.0, 100.0, 60.0), 25.0
_RIM = 10.0  # centimetres from a drawer's floor to its top, roughly
_STRENGTHS = {"gentle": 50.0, "normal": 130.0, "hard": 320.0}
_FALLEN, _LEANING = 40.0, 5.0  # degrees


class _Way(Strict):
    direction: Literal["left", "right", "forward", "back", "towards", "away"] | Vector | None = Field(
        None, description="As for move. Left out, it is towards the anchor, or else away from the viewer."
    )
    anchor: Words | None = None
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_way(self) -> "_Way":
        if self.direction and (self.direction in ("towards", "away")) != (self.anchor is not None):
            raise ValueError('The directions "towards" and "away" take an anchor, and no other does')
        return self


def way_of(context: Context, actor: Actor, args: _Way) -> Floats:
    if not (args.direction or args.anchor):
        return actions.along(context.view.rotation[1])
    goal = np.array(point_named(context, args.anchor, [actor])) if args.anchor else None
    return ways_of(context, Item(context.geometry, actor), args.direction or "towards", goal)[0]


def require_free(context: Context, actor: Actor, verb: str) -> None:
    if actor.locked:
        raise Refused(f"The {actor.label} is locked. Unlock it first.")
    if not is_free(context.geometry, actor):
        holder = (
            f"fixed to the {context.draft.snapshot[actor.parent].label}" if actor.parent else "not a loose, solid thing"
        )
        raise Refused(f"The {actor.label} is {holder}, so it cannot be {verb}.")


class Throw(_Way):
    asset: Words | None = Field(None, description="What to make and throw, from the viewer's side.")
    target: Words | None = Field(None, description="In place of an asset: a thing to throw from where it is.")
    anchor: Words | None = Field(None, description="What to throw it at, onto or into.")
    speed: Speed | None = Field(
        None, description='cm/s, or text such as "3 m/s". Left out, it is what reaches the anchor.'
    )
    angle: Annotated[Number, Field(ge=-89, le=89)] | None = Field(None, description="Degrees above level.")
    start: Vector | None = Field(None, description="Where its middle is let go.")
    color: Color | None = None
    material: Material | None = None

    @model_validator(mode="after")
    def _one_thing(self) -> "Throw":
        exactly_one(self, "asset", "target")
        return self


@tool(Example("toss an apple into the basket", {"asset": "apple", "anchor": "basket"}), slow=True)
def throw(context: Context, args: Throw) -> Outcome:
    """Throws something at, onto or into an anchor, or in a direction. What it hits is knocked about."""
    actor, velocity = wind_up(context, args)
    played = play(
        context,
        LONGEST_FALL,
        solver=args.solver,
        script=Script((Kick(actor.id, velocity=vec3(velocity)),)),
        until_rest=True,
    )
    speed, angle = float(np.linalg.norm(velocity)), math.degrees(math.atan2(velocity[2], math.hypot(*velocity[:2])))
    says = f"It was thrown at {speed / 100:.1f} m/s and {angle:.0f}°. {played.ending}"
    return played.outcome(context, says, [actor.id], ids=[actor.id], speed=round(speed, 1), angle=round(angle, 1))


def wind_up(context: Context, args: Throw) -> tuple[Actor, Floats]:
    """Puts the thing where it is let go, and gives it with the velocity that it is to have."""
    goal, geometry = one_goal(context, args.anchor), context.geometry
    blueprint = (
        blueprint_of(context, args.asset, Looks(color=args.color, material=args.material), goal) if args.asset else None
    )
    item = (
        new_items(context, blueprint, 1, None)[0]
        if blueprint
        else Item.of(geometry, context.resolver.one(args.target or ""), loaded=False)
    )
    require_free(context, replace(item.actor, parent=None), "thrown")
    if item.actor in goal.anchors:
        raise InvalidInput(f"The {item.actor.label} cannot be thrown at itself. Name something else.")
    aim, is_into = (None, False) if args.direction == "away" else aim_of(geometry, goal)
    box, gravity = geometry.box(item.actor), gravity_of(geometry.snapshot)
    radius = float(np.ptp(box, axis=0).max()) / 2
    chosen: tuple[Item, Floats, float | None] | None = None
    ignore = {each.id for each in (*item.actors, *goal.anchors)}
    for start in _starts(context, item, aim, args):
        held = item.standing(start - box.mean(0) + item.actor.transform.location, item.actor.transform.rotation)
        if in_the_way(geometry, held):
            continue
        chosen = chosen or (held, start, None)
        if aim is None or args.angle is not None or gravity == 0:
            break
        if angle := actions.clear_angle(geometry, start, aim + actions.UP * radius, radius, gravity, is_into, ignore):
            chosen = held, start, angle
            break
    if chosen is None:
        raise Refused(f"There is no room to throw {item.in_words()} from. Give a start.")
    held, start, clear = chosen
    if blueprint:
        (actor_id,) = spawn(context, blueprint, [held])
    else:
        with settling(context):
            set_poses(context, [held])
        actor_id = item.actor.id
    actor = context.draft.snapshot[actor_id]
    climb = args.angle if args.angle is not None else clear or (45.0 if aim is not None else 25.0)
    if aim is None:
        way = way_of(context, actor, args)
        return actor, way * (args.speed or 400.0) if abs(way[2]) > 0.01 else _launch(
            start, start + way, climb, gravity, args.speed or 400.0
        )
    if gravity == 0 or (
        args.speed and args.angle is None and not is_into and args.speed**2 > 8 * gravity * math.dist(start, aim)
    ):
        return actor, (aim - start) / np.linalg.norm(aim - start) * (args.speed or 200.0)  # Straight at it.
    return actor, _launch(start, aim + actions.UP * radius, climb, gravity, args.speed)


def aim_of(geometry: Geometry, goal: Goal) -> tuple[Floats | None, bool]:
    """Where a throw or a pour should come down, and whether that is the mouth of a container."""
    if goal.near or not goal.anchors:
        return np.array(goal.near) if goal.near else None, False
    anchor = goal.anchors[0]
    if not (goal.surface and goal.relation == "in"):
        return actions.aim_point(geometry, anchor)
    for drawer in surfaces_named(patches_of(geometry, anchor), goal.surface):
        if travel := next((value for joint, value in geometry.joints(anchor) if joint.name == drawer.name), 0.0):
            # Only its front is out in the open.
            return drawer.center + actions.along(drawer.yaw) * (drawer.half[0] - travel / 2) + actions.UP * _RIM, True
    raise Refused(f"The {goal.surface} of the {anchor.label} is not open. Open it first.")


def _launch(start: Floats, goal: Floats, angle: float, gravity: float, speed: float | None) -> Floats:
    if (velocity := actions.launch(start, goal, angle, gravity, speed)) is None:
        raise Refused(f"No throw at {angle:g}° gets that high. Give a steeper angle, or none.")
    return velocity


def _starts(context: Context, item: Item, aim: Floats | None, args: Throw) -> list[Floats]:
    """The most natural first."""
    geometry, eye = context.geometry, np.array(context.view.location)
    if args.start:
        return [np.array(args.start.values())]
    if not item.new:
        middle = geometry.box(item.actor).mean(0)
        return [middle + actions.UP * lift for lift in (_LIFT, 3 * _LIFT, 0.1)]
    focus = aim if aim is not None else np.array([*focus_of(geometry, context.view, 0.0), _HAND_HEIGHT])
    floor = floor_under(geometry, focus + actions.UP * 10)
    level, towards = max((floor.level if floor else 0.0) + _HAND_HEIGHT, focus[2]), eye - focus
    yaw = math.degrees(math.atan2(towards[1], towards[0]))
    distances = _THROWING_DISTANCES if aim is not None else (0.0, 50.0)
    starts = (
        np.array([*(focus + actions.along(yaw + turn) * distance)[:2], level])
        for turn in (0, 35, -35, 80, -80, 180)
        for distance in distances
    )
    return [start for start in starts if floor is None or floor.holds(start[:2])] or [
        np.array([*focus[:2] + 60, level])
    ]


class Push(_Way):
    target: Target
    strength: Literal["gentle", "normal", "hard"] = "normal"
    speed: Speed | None = Field(None, description='In place of a strength: cm/s, or text such as "2 m/s".')
    distance: Annotated[Size, Field(le=2000)] | None = Field(
        None, description="In place of a shove: a steady push, so far."
    )


@tool(
    Example("give the ball a hard shove towards the door", {"target": "ball", "anchor": "door", "strength": "hard"}),
    slow=True,
)
def push(context: Context, args: Push) -> Outcome:
    """Gives things a shove, so that they slide, roll, swing or fall, and hit others. To put one somewhere, use move."""
    actors = context.actors(args.target)
    script = Script(tuple(shove(context, actor, args) for actor in actors))
    if args.distance:
        loose = [actor for actor, kick in zip(actors, script.kicks, strict=True) if not kick.joints]
        guides = (actions.sliding(actor, way_of(context, actor, args) * args.distance) for actor in loose)
        script = Script(tuple(kick for kick in script.kicks if kick.joints), guides=tuple(guides))
    played = play(context, script.duration + LONGEST_FALL, solver=args.solver, script=script, until_rest=True)
    ids = [each.id for each in actors]
    is_still = not {*played.last.ids, *played.last.joints}.intersection(ids)
    return played.outcome(context, "The push moved nothing." if is_still else played.ending, ids)


def shove(context: Context, actor: Actor, args: Push) -> Kick:
    geometry, way = context.geometry, way_of(context, actor, args)
    asset, speed = geometry.asset(actor), args.speed or _STRENGTHS[args.strength]
    if asset and asset.joints and not asset.mjcf and not actor.locked and not is_free(geometry, actor):
        return actions.swinging(geometry, actor, way * speed)
    require_free(context, actor, "pushed")
    return Kick(actor.id, velocity=vec3(way * speed))


class Topple(_Way):
    target: Target


@tool(Example("knock the bottle over", {"target": "bottle"}), slow=True)
def topple(context: Context, args: Topple) -> Outcome:
    """Knocks things over: in a direction, or else the way in which they fall most easily. A stack goes by its foot."""
    geometry, actors = context.geometry, context.actors(args.target)
    kicks = []
    for actor in actors:
        require_free(context, actor, "knocked over")
        way = (
            way_of(context, actor, args) * [1, 1, 0] if args.direction or args.anchor else _easiest_way(context, actor)
        )
        if np.linalg.norm(way) < 0.01:
            raise InvalidInput("A thing is knocked over sideways. Give a level direction.")
        kicks.append(
            actions.toppling(geometry, actor, way / np.linalg.norm(way), gravity_of(geometry.snapshot) or EARTH)
        )
    played = play(context, LONGEST_FALL, solver=args.solver, script=Script(tuple(kicks)), until_rest=True)
    ups = (
        [rotator_to_matrix(each.transform.rotation)[:, 2] for each in (actor, context.draft.snapshot[actor.id])]
        for actor in actors
    )
    tilts = (math.degrees(math.acos(np.clip(was @ now, -1, 1))) for was, now in ups)
    standing = [(actor, tilt) for actor, tilt in zip(actors, tilts, strict=True) if tilt < _FALLEN]
    says = f"{'It' if len(actors) == 1 else 'They'} went over."
    for actor, tilt in standing[:1]:
        says = f"The {actor.label} did not go over{f', but leans by {tilt:.0f}°' if tilt > _LEANING else ''}."
    return played.outcome(context, f"{says} {played.ending}", [each.id for each in actors], fell=not standing)


def _easiest_way(context: Context, actor: Actor) -> Floats:
    """Across its narrow side, where there is room; of equals, the way that the viewer looks."""
    geometry, ahead = context.geometry, actions.along(context.view.rotation[1])
    item, height = Item.of(geometry, actor), float(np.ptp(geometry.box(actor)[:, 2]))

    def ease(way: Floats) -> float:
        room, _ = free_distance(geometry, item, way, height)
        return room / height - float(np.ptp(geometry.vertices(actor) @ way)) / height + 0.01 * float(way @ ahead)

    return max((actions.along(actor.transform.rotation[1] + turn) for turn in (0, 90, 180, 270)), key=ease)
