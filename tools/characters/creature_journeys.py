"""Sends a creature along a route. Its policy and physics decide what comes of that."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.assets.creatures.bodies import skeleton_of
from scenewright.assets.creatures.luxo import BASE_RADIUS
from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.assets.form import Asset
from scenewright.characters.creatures.gaits import UPRIGHT
from scenewright.characters.creatures.policy import Policy
from scenewright.characters.creatures.shelf import Policies
from scenewright.characters.floors import Build
from scenewright.characters.routes import Blocked, Ending, floors_around, in_words, length_of, routes
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.physics.bodies import MAX_BODIES, gather, is_free
from scenewright.physics.contacts import COARSEST_STEP
from scenewright.physics.simulator import MotionFrame, Solver
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from tools.characters.training import training_of
from tools.context import Context
from tools.forces import require_free
from tools.playing import perform
from tools.registry import Outcome

_LIGHT = 0.25  # of its own mass: it pushes through what weighs less, and can budge what weighs up to its own
_THERE = 25.0
_LUXO = Build(radius=BASE_RADIUS + 12, room=95, front=62, height=135, step=3, slope=0.12)


def journey(context: Context, mover: Actor, stops: Sequence[Floats | Actor], solver: Solver) -> Outcome:
    asset = context.draft.library.mesh(mover.mesh.mesh) if mover.mesh and mover.mesh.mesh else None
    assert asset
    skeleton, policy = skeleton_of(asset.creature), _policy(context, mover, asset)
    require_free(context, mover, "sent anywhere")
    if not np.allclose(mover.transform.scale, 1, atol=1e-4):
        raise Refused(
            f"The {mover.label} has been resized, and can move only at the size it learned at. Resize it back."
        )
    if mover.transform.linear()[2, 2] < UPRIGHT:
        raise Refused(f"The {mover.label} is lying down, and cannot get up. Turn it upright first.")
    build, goal = build_of(skeleton, asset), stops[-1]
    if context.engine.level:
        context.survey([mover], vec3(context.geometry.box(goal).mean(0) if isinstance(goal, Actor) else goal))
    geometry, words = context.geometry, f"to {in_words(goal)}"
    if not geometry.supports(mover):
        raise Refused(f"The {mover.label} is not standing on anything. Put it on the floor first.")
    start = np.append(mover.transform.apply(skeleton.centre)[:2], mover.transform.location[2])
    loose = _loose(context, mover, start, stops, asset.mass)
    goals = {each.id for each in stops if isinstance(each, Actor)}
    light = [each for each in loose if geometry.mass(each) <= _LIGHT * asset.mass and each.id not in goals]
    try:
        path = _route(geometry, mover, build, start, stops, light)
    except Refused as refusal:
        raise Refused(f"The {mover.label} cannot get {words}. {refusal}") from None
    if length_of(path) < _THERE:
        return Outcome({"arrived": True, "distance": 0.0}, (mover.id,), f"The {mover.label} is there already.")
    endings: list[Ending] = []

    def frames(moving: set[str]) -> Iterator[MotionFrame]:
        world = replace(gather(context.draft.snapshot, context.draft.library, moving), timestep=COARSEST_STEP)
        task = "scenewright.characters.creatures.journey:travel"
        with contextlib.closing(
            context.simulator.task(solver, task, world, mover.id, policy, path, cancel=context.cancel)
        ) as items:
            for item in items:
                if isinstance(item, MotionFrame):
                    yield item
                elif isinstance(item, str):
                    context.progress(item, None)
                else:
                    endings.append(item)

    moving = {mover.id, *_within_reach(geometry, loose, path, build)}
    played = perform(context, moving, lambda: frames(moving), f"The {mover.label} is on its way")
    (ending,) = endings
    if ending.how != "arrived":
        raise Refused(_failure(context.geometry, mover, words, ending, path), how=ending.how)
    moved = [geometry.snapshot[each].label for each in played.last.ids if each != mover.id]
    missed_by, distance = math.dist(ending.place[:2], path[-1, :2]), length_of(path)
    outcome = played.outcome(
        context,
        f"It pushed {listed([*(f'the {label}' for label in moved[:4]), *['more'] * (len(moved) > 4)])}."
        if moved
        else "",
        [mover.id],
        arrived=True,
        distance=round(distance, 1),
        missed_by=round(missed_by, 1),
        pushed=[each for each in played.last.ids if each != mover.id],
        path=[dict(zip("XYZ", point, strict=True)) for point in np.vstack([path[:-1:5], path[-1:]]).round(1).tolist()],
    )
    verb = "walked" if skeleton.legs else "hopped"
    headline = f"The {mover.label} {verb} {distance / 100:.1f} m {words} in {ending.seconds:.1f} s."
    return dataclasses.replace(outcome, headline=headline, also_told=played.last.ids)


def build_of(skeleton: Skeleton, asset: Asset) -> Build:
    if not skeleton.legs:
        return _LUXO
    low, high = np.array(asset.bounds) - skeleton.centre * (1, 1, 0)
    leg, side = skeleton.leg_length, max(-low[1], high[1])
    room = max(math.hypot(side, high[0]), 0.7 * -low[0]) + 0.6 * leg
    return Build(side + 0.15 * leg + 2, room, high[0] + 0.3 * leg, high[2] + 0.15 * leg, 0.2 * leg, 0.3)


def _policy(context: Context, mover: Actor, asset: Asset) -> Policy:
    skeleton = skeleton_of(asset.creature)
    if policy := Policies(context.draft.library.folder).find(skeleton):
        return policy
    if context.jobs and (job := training_of(context.jobs, skeleton)):
        raise Refused(f"The {mover.label} is still learning to walk, as job {job.id}. Ask again when that is done.")
    raise Refused(f"The {mover.label} has not learned to walk yet. Train it first, which takes some minutes.")


def _route(
    geometry: Geometry, mover: Actor, build: Build, start: Floats, stops: Sequence[Floats | Actor], light: list[Actor]
) -> Floats:
    """Through the small ones of the `light` things. A bulky one can trip it, so that is pushed only if it must be."""
    supports = {each.id for each in geometry.supports(mover)}

    def through(things: list[Actor]) -> Floats:
        floors = floors_around(geometry, build, start[None], stops, {mover.id, *(it.id for it in things)}, supports)
        return routes(geometry, floors, start[None], stops)[1][0]

    small = [each for each in light if np.ptp(geometry.box(each), axis=0).max() <= build.radius]
    if len(small) < len(light):
        with contextlib.suppress(Blocked):
            return through(small)
    return through(light)


def _loose(context: Context, mover: Actor, start: Floats, stops: Sequence[Floats | Actor], mass: float) -> list[Actor]:
    """What it could budge. In a user's level, that is only what was added here."""
    geometry, level = context.geometry, context.engine.level
    ends = np.vstack([start, *(geometry.box(each) if isinstance(each, Actor) else each for each in stops)])
    ours, under = {*level.made(), *context.draft.issued} if level else None, geometry.supports(mover)
    return [
        actor
        for actor in geometry.meshes_near(np.array([ends.min(0) - (600, 600, 100), ends.max(0) + (600, 600, 250)]))
        if actor.id != mover.id and actor not in under and (ours is None or actor.id in ours)
        if geometry.role(actor) == "object" and actor.components[0].mobility == "Movable"
        if geometry.mass(actor) <= mass and not geometry.joints(actor) and is_free(geometry, actor)
    ]


def _within_reach(geometry: Geometry, loose: list[Actor], path: Floats, build: Build) -> set[str]:
    """With what rests on them, which would else be left in the air."""
    gaps = {}
    for actor in loose:
        low, high = geometry.box(actor) - [(0, 0, build.height), (0, 0, 0)]
        gaps[actor.id] = float(np.linalg.norm(path - path.clip(low, high + (0, 0, 5)), axis=1).min())
    near = sorted((each for each in loose if gaps[each.id] < build.room + 60), key=lambda each: gaps[each.id])
    loads = ([each, *geometry.carried_by(each)] for each in near[: MAX_BODIES // 5])
    return {each.id for load in loads if all(is_free(geometry, it) for it in load) for each in load}


def _failure(geometry: Geometry, mover: Actor, words: str, ending: Ending, path: Floats) -> str:
    box = geometry.box(geometry.snapshot[mover.id])
    things = [it for it, _ in geometry.obstacles(box, {mover.id}) if geometry.role(it) in ("object", "wall")]
    by = f", by the {things[0].label}" if things else ""
    what = "fell over" if ending.how == "fell" else "got stuck"
    place = f"at {in_words(np.array(ending.place))}"
    short = math.dist(ending.place[:2], path[-1, :2]) / 100
    return (
        f"The {mover.label} {what} on its way {words}: after {ending.seconds:.1f} s, {place}"
        f"{by}, {short:.1f} m short. Nothing was changed."
    )
