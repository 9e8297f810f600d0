"""Places that choose among actors: "on the desk", "nearest the window", "in the corner"."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references.qualifiers import Ranking, boxes_of, leaders, ranking
from scenewright.scene.whereabouts import holder_of, is_inside

# Centimetres between boxes.
_BY, _ABOUT, _AGAINST, _IN_A_CORNER, _AS_NEAR = 200.0, 100.0, 30.0, 120.0, 20.0
_SIDES = ("left", "right", "front", "behind")
_MOST_HELD = 20
_MOST_PAIRS = 1 << 18


class Place(NamedTuple):
    relation: str
    anchors: Sequence[Actor]
    negated: bool = False


def by_distance(geometry: Geometry, actors: Sequence[Actor], place: Place) -> Ranking:
    """The nearest to any anchor first, or for "far" the farthest."""
    gaps = np.concatenate([some.min(1) for some in _gaps(geometry, actors, place.anchors, 3)])
    return ranking(actors, gaps if place.relation == "far" else -gaps)


def _gaps(geometry: Geometry, actors: Sequence[Actor], anchors: Sequence[Actor], axes: int) -> Iterator[Floats]:
    """The distances between their boxes, a row for each actor, a few rows at a time. Two axes ignore height."""
    own, others = boxes_of(geometry, actors)[:, None, :, :axes], boxes_of(geometry, anchors)[..., :axes]
    for some in np.array_split(own, 1 + len(own) * len(others) // _MOST_PAIRS):
        apart = np.maximum(some[..., 0, :] - others[:, 1], others[:, 0] - some[..., 1, :]).clip(0)
        yield np.sqrt(np.einsum("ijk,ijk->ij", apart, apart))


def related(geometry: Geometry, view: View, actors: Sequence[Actor], place: Place, count: int | None) -> list[Actor]:
    """Those that stand in a relation to any of the anchors. `count` is how many are asked for."""
    relation, anchors, negated = place
    if negated or relation == "without":
        opposite = Place("with" if relation == "without" else relation, anchors)
        excluded = {each.id for each in (*related(geometry, view, actors, opposite, None), *anchors)}
        return [actor for actor in actors if actor.id not in excluded]
    if relation == "corner":
        return _in_corners(geometry, actors, anchors)
    ids = {anchor.id for anchor in anchors}
    if relation == "among":
        return [actor for actor in actors if actor.id in ids]
    if not (actors := [actor for actor in actors if actor.id not in ids]):
        return []
    if relation in (*_SIDES, "near") and len(anchors) <= _MOST_HELD:
        # A table is not beside what stands on it: "on the table to the left of the cup" is about the cup.
        holders = {holder.id for anchor in anchors if (holder := holder_of(geometry, anchor))}
        if not (actors := [actor for actor in actors if actor.id not in holders or geometry.role(actor) != "object"]):
            return []
    if relation == "between":
        return _between(geometry, actors, anchors)
    if relation == "in" and any(geometry.role(anchor) in ("floor", "ground") for anchor in anchors):
        return actors
    if relation not in ("nearest", "far", "near", "against"):
        actors = _passing(geometry, view, actors, place)
        if actors and relation in ("left", "right"):
            within = {actor.id for score, actor in by_distance(geometry, actors, place) if -score <= _BY}
            actors = [actor for actor in actors if actor.id in within]
        if not (actors and count and relation in _SIDES):
            return actors
    ranks = by_distance(geometry, actors, place)
    if relation == "near":
        ranks = [pair for pair in ranks if -pair[0] <= (_BY if count else min(_BY, max(_ABOUT, -ranks[0][0])))]
        return leaders(ranks, count or len(ranks), _AS_NEAR) if ranks else []
    if relation == "against":
        return [actor for score, actor in ranks if -score <= _AGAINST]
    return leaders(ranks, count)


def _passing(geometry: Geometry, view: View, actors: Sequence[Actor], place: Place) -> list[Actor]:
    """The tests are slow, so each actor is tried only against the anchors that are over, under or nearest to it."""
    test, passing, done = _test_for(geometry, view, place.relation), set(), 0
    for gaps in _gaps(geometry, actors, place.anchors, 2):
        reach = gaps.min(1, keepdims=True) + _ABOUT if place.relation in (*_SIDES, "facing", "opposite") else _AGAINST
        for row, column in np.argwhere(gaps <= reach).tolist():
            if done + row not in passing and test(actors[done + row], place.anchors[column]):
                passing.add(done + row)
        done += len(gaps)
    return [actors[at] for at in sorted(passing)]


def _in_corners(geometry: Geometry, actors: Sequence[Actor], floors: Sequence[Actor]) -> list[Actor]:
    own, rooms = boxes_of(geometry, actors)[:, None, :, :2], boxes_of(geometry, floors)[..., :2]
    to_walls = np.minimum(np.abs(own[:, :, 0] - rooms[:, 0]), np.abs(rooms[:, 1] - own[:, :, 1]))
    ranks = ranking(actors, -np.linalg.norm(to_walls, axis=-1).min(1, initial=np.inf))
    return [actor for score, actor in ranks if -score <= min(_IN_A_CORNER, 2 * _AS_NEAR - ranks[0][0])]


def _between(geometry: Geometry, actors: Sequence[Actor], ends: Sequence[Actor]) -> list[Actor]:
    if len(ends) != 2:
        return []
    (start, end), boxes = boxes_of(geometry, ends).mean(1)[:, :2], boxes_of(geometry, actors)[..., :2]
    line, offsets = end - start, boxes.mean(1) - start
    along = offsets @ line / max(line @ line, 1e-9)
    aside = np.linalg.norm(offsets - along[:, None] * line, axis=1) - np.ptp(boxes, axis=1).min(1) / 2
    inside = (along > 0.05) & (along < 0.95) & (aside < 0.25 * np.linalg.norm(line))
    return [actor for actor, fits in zip(actors, inside, strict=True) if fits]


def _test_for(geometry: Geometry, view: View, relation: str) -> Callable[[Actor, Actor], bool]:
    def held(actor: Actor, anchor: Actor) -> bool:
        if is_inside(geometry, actor, anchor):
            return True
        holder, hops = holder_of(geometry, actor), 0
        # What is on a tray is on its table too, but what is on the table is not on the floor.
        through = "object" if geometry.role(anchor) == "object" else "covering"
        while holder and holder.id != anchor.id and geometry.role(holder) == through and (hops := hops + 1) < 20:
            holder = holder_of(geometry, holder)
        return holder is not None and holder.id == anchor.id

    def stacked(low: Actor, high: Actor) -> bool:
        return bool(geometry.box(low)[1, 2] < geometry.box(high)[1, 2])

    def lies_towards(actor: Actor, origin: Actor, yaw: float, cosine: float) -> bool:
        offset = (geometry.box(actor).mean(0) - geometry.box(origin).mean(0))[:2]
        return bool(offset @ rotator_to_matrix((0.0, yaw, 0.0))[:2, 0] > cosine * np.linalg.norm(offset))

    def front_of(actor: Actor) -> float | None:
        asset = geometry.asset(actor)
        return geometry.facing(actor) if asset and asset.has_front else None

    def beside(actor: Actor, anchor: Actor) -> bool:
        yaw, own = view.rotation[1], front_of(anchor)
        front = yaw + 180 if own is None else own
        yaws = {"left": yaw - 90, "right": yaw + 90, "front": front, "behind": front + 180}
        return lies_towards(actor, anchor, yaws[relation], 0.4)

    def faces(actor: Actor, anchor: Actor) -> bool:
        return (yaw := front_of(actor)) is not None and lies_towards(anchor, actor, yaw, 0.8)

    def opposite(actor: Actor, anchor: Actor) -> bool:
        facing = faces(actor, anchor) if front_of(anchor) is None else faces(anchor, actor)
        return facing and anchor.parent != actor.id

    tests: dict[str, Callable[[Actor, Actor], bool]] = {
        "on": held,
        "in": held,
        "under": lambda actor, anchor: stacked(actor, anchor) and (held(anchor, actor) or not held(actor, anchor)),
        "above": lambda actor, anchor: stacked(anchor, actor),
        "with": lambda actor, anchor: held(anchor, actor),
        "facing": faces,
        "opposite": opposite,
    }
    return tests.get(relation, beside)
