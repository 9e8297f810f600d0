"""Sends people along routes, by Learned Motion Matching."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from scenewright.characters.floors import Floor
from scenewright.characters.people import crowd
from scenewright.characters.people.cast import Cast
from scenewright.characters.people.guides import BUILD, PACES, Terrain
from scenewright.characters.people.poses import Points
from scenewright.characters.people.shelf import matcher_in
from scenewright.characters.routes import SPACING, Blocked, floors_around, in_words, routes, way
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.rotations import rotator_to_quat
from scenewright.core.words import listed
from scenewright.scene.geometry import DOWN
from scenewright.scene.records import Actor
from tools.context import Context
from tools.playing import Played, perform
from tools.registry import Outcome

MAX_PEOPLE = 100
MAX_PERSON_SECONDS = 2000.0  # in one call, which is what its stored motion grows with
PAST = {"walk": "walked", "jog": "jogged", "run": "ran"}
_LONGEST = 180.0
_BEHIND = 130.0  # at which one follows
_LOOK_SECONDS = 1.0  # how often a follower finds a new way


class Errand(NamedTuple):
    stops: Sequence[Floats | Actor]
    pace: str
    facing: Floats | None  # a point
    leader: Actor | None = None  # whom the others follow


def check(context: Context, people: Sequence[Actor]) -> None:
    if len(people) > MAX_PEOPLE:
        raise InvalidInput(f"At most {MAX_PEOPLE} people move in one call, and not {len(people):,}.")
    for each in people:
        faults = {
            "is locked. Unlock it": each.locked,
            "is stretched. Give it its own proportions": np.ptp(each.transform.scale) > 1e-4,
            "is not standing upright. Turn it": each.transform.linear()[2, 2] < 0.98 * each.transform.scale[2],
        }
        if fault := next((words for words, applies in faults.items() if applies), None):
            raise Refused(f"The {each.label} {fault} first.")


def stands_on(context: Context, people: Sequence[Actor]) -> set[str]:
    return {it.id for each in people for it in context.geometry.supports(each)}


def played(
    context: Context, cast: Cast, terrain: Terrain, guidance: Iterable[tuple[Points, Floats]], doing: str
) -> Played:
    """Leaves each with a foot on the ground, to the millimetre."""
    matcher = matcher_in(context.draft.library.folder)
    result = perform(context, cast.ids, lambda: cast.frames(matcher, terrain, guidance), doing)
    geometry, poses = context.geometry, []
    for person in map(context.draft.snapshot.__getitem__, cast.ids):
        hits = geometry.contacts(geometry.body(person), DOWN, -4, 4, cast.ids)
        drop = next((hit.enter for hit, _ in hits if hit.enter > -4), 0.0)
        poses.append([*(person.transform.location + DOWN * drop), *rotator_to_quat(person.transform.rotation)])
    context.engine.write_poses(cast.ids, np.array(poses)[:, :3], np.array(poses)[:, 3:])
    return result


def walk(context: Context, people: Sequence[Actor], errand: Errand) -> Outcome:
    leads = errand.leader is not None and bool(errand.stops)
    movers = [errand.leader, *people] if leads and errand.leader else list(people)
    stops: list[Floats | Actor] = list(errand.stops) or ([errand.leader] if errand.leader else [])
    check(context, movers)
    if context.engine.level:
        context.survey([*movers, *(it for it in stops if isinstance(it, Actor))], _point(context, stops[-1]))
    floor, paths = _ways(context, movers, movers[:1] if leads else movers, stops)
    cast, terrain = Cast(context.geometry, movers), Terrain(floor)
    aim = (
        errand.facing
        if errand.facing is not None
        else _point(context, stops[-1])
        if isinstance(stops[-1], Actor)
        else None
    )
    paths += [np.array([place]) for place in cast.start.places[len(paths) :]]
    walkers = [
        crowd.Walker(path, PACES[errand.pace] * math.sqrt(size), None if aim is None else complex(*aim[:2]))
        for path, size in zip(paths, cast.sizes, strict=True)
    ]
    guides, looked = cast.guides(terrain), [-_LOOK_SECONDS]

    def direct(time: float) -> bool:
        context.cancel.check()
        if not leads or time < looked[0] + _LOOK_SECONDS:
            return leads and math.isfinite(looked[0])
        looked[0] = math.inf if walkers[0].is_done or walkers[0].is_stuck else time
        for ahead, walker, place in zip(guides.places, walkers[1:], guides.places[1:], strict=False):
            walker.facing = complex(ahead)
            walker.follow(_after(context, floor, place, ahead, is_last=math.isinf(looked[0])))
        return True

    tracks = crowd.planned(guides, walkers, min(_LONGEST, MAX_PERSON_SECONDS / len(movers)), direct)
    words = f"to {in_words(stops[-1])}"
    if late := [each for each, walker in zip(movers, walkers, strict=True) if not walker.is_done]:
        cause = (
            "got stuck" if any(each.is_stuck for each in walkers) else f"would need more than {tracks.seconds:.0f} s"
        )
        raise Refused(f"{_named(late)} {cause} on the way {words}. Nothing was changed.", how="stuck")
    result = played(context, cast, terrain, tracks.guidance(tracks.seconds), f"{_named(movers)} on the way")
    distances = np.abs(np.diff(tracks.places, axis=0)).sum(0)
    missed_by = max(
        abs(complex(*at[:2]) - each.path[-1]) for at, each in zip(result.last.locations, walkers, strict=True)
    )
    facts = {"arrived": True, "distance": round(float(distances.max()), 1), "missed_by": round(float(missed_by), 1)}
    outcome = result.outcome(context, "", [each.id for each in people], **facts)
    how = f"{PAST[errand.pace]} {distances[0] / 100:.1f} m" if leads or len(movers) == 1 else PAST[errand.pace]
    headline = f"{_named(movers[:1] if leads else movers)} {how} {words} in {tracks.seconds:.1f} s."
    return dataclasses.replace(outcome, headline=headline + f" {_named(people)} followed." * leads, also_told=cast.ids)


def _named(people: Sequence[Actor]) -> str:
    names = [it.label if it.label[:1].isupper() else f"the {it.label}" for it in people]
    text = listed(names) if len(people) <= 3 else f"{len(people)} people"
    return text[0].upper() + text[1:]


def _point(context: Context, stop: Floats | Actor) -> Vec3:
    return vec3(context.geometry.box(stop).mean(0) if isinstance(stop, Actor) else stop)


def _ways(
    context: Context, movers: Sequence[Actor], routed: Sequence[Actor], stops: Sequence[Floats | Actor]
) -> tuple[Floor, list[Points]]:
    geometry, starts = context.geometry, np.array([each.transform.location for each in movers])
    floors = floors_around(geometry, BUILD, starts, stops, {it.id for it in movers}, stands_on(context, movers))
    try:
        floor, paths = routes(geometry, floors, starts[: len(routed)], stops)
    except Blocked as blocked:
        goal = stops[blocked.extra["stop"]]
        where = f"to the {goal.label}" if isinstance(goal, Actor) else "there"
        raise Refused(f"{_named([routed[blocked.extra['mover']]])} cannot get {where}. {blocked}") from None
    return floor, [path[:, :2] @ (1, 1j) for path in paths]


def _after(context: Context, floor: Floor, place: complex, ahead: complex, is_last: bool) -> Points:
    """The way to the one ahead. It stops short unless that one will have gone on by then."""
    if abs(ahead - place) > _BEHIND:
        start, goal = (np.array([each.real, each.imag, 0.0]) for each in (place, ahead))
        try:
            path = way(context.geometry, floor, start, goal)[:, :2] @ (1, 1j)
        except Blocked as blocked:
            raise Refused(f"One who was to follow cannot. {blocked}") from None
        return np.asarray(path[: max(len(path) - round(_BEHIND / SPACING) * is_last, 1)])
    return np.array([place])
