"""Several things against each other: closer, further, in line and evenly spaced."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput, Refused
from scenewright.placement.adjust import shifted
from scenewright.placement.goal import Goal, snapped
from scenewright.placement.hanging import wall_axes, wall_of
from scenewright.placement.items import Item, heading, level_axes
from scenewright.placement.patches import patches_under
from scenewright.placement.plan import plan
from scenewright.placement.standing import Spots, stand
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.walls import fixed_to

Edge: TypeAlias = Literal["center", "left", "right", "front", "back", "top", "bottom"]
_UP = np.array([0.0, 0.0, 1.0])
_SHARES = (0.5, 1.0, 0.0, 0.25, 0.75)  # of the way that the first of a pair goes


def gathered(geometry: Geometry, view: View, items: Sequence[Item], gap: float) -> list[Item]:
    """A pair meets half way if it can. Of more, the most central stays and the rest come to it."""
    if len(items) == 2 and (
        met := _pair_moved(geometry, items[0], items[1], _travel(geometry, items[0], items[1].actor, gap))
    ):
        return met
    middle = np.mean([_middle(geometry, item.actor) for item in items], axis=0)
    order = sorted(items, key=lambda each: (not each.actor.locked, _distance(geometry, each.actor, middle)))
    placed = order[:1]
    for item in order[1:]:
        here = _middle(geometry, item.actor)
        nearest = min((each.actor for each in placed), key=lambda other: _distance(geometry, other, here))
        try:
            (moved,) = _shifted_all(geometry, [item], [_travel(geometry, item, nearest, gap)])
        except Refused:  # Something stands between them, so it goes round to a free side.
            (moved,) = plan(
                geometry, [item], Goal(view, "next_to", (nearest,), gap, rotation=item.actor.transform.rotation)
            )
        placed.append(moved)
        geometry = geometry.including(moved.actors)
    return placed


def parted(geometry: Geometry, items: Sequence[Item], distance: float, gap: float | None) -> list[Item]:
    """Further from each other by `distance`; or, for a pair, until `gap` is between them."""
    if len(items) == 2:
        first, second = items
        way = _towards(geometry, first.actor, second.actor)
        offset = -way * distance if gap is None else _travel(geometry, first, second.actor, gap)
        if moved := _pair_moved(geometry, first, second, offset):
            return moved
        return _shifted_all(geometry, items, [offset / 2, -offset / 2])  # Raises, and so says what is in the way.
    if gap is not None:
        return distributed(geometry, items, gap)
    offsets = np.array([_middle(geometry, item.actor) for item in items]) * [1, 1, 0]
    offsets -= offsets.mean(0)
    return _shifted_all(geometry, items, offsets * distance / max(np.linalg.norm(offsets, axis=1).max(), 1))


def aligned(geometry: Geometry, view: View, items: Sequence[Item], edge: Edge, anchor: Actor | None) -> list[Item]:
    """With the anchor's edge or, without one, the outermost. Centres go onto the line that they are nearest to."""
    actors = [item.actor for item in items]
    axes = _free_axes(geometry, actors, anchor)
    if edge == "center":
        middles = np.array([_middle(geometry, actor) for actor in (*actors, *filter(None, [anchor]))])
        axis = axes[np.ptp(middles @ axes.T, axis=0).argmin()]
    else:
        turns = {"left": -90, "right": 90, "front": 180, "back": 0}
        wanted = np.array([*heading(view.rotation[1] + turns[edge]), 0]) if edge in turns else _UP
        if edge in ("front", "back") and anchor and (asset := geometry.asset(anchor)) and asset.has_front:
            wanted = np.array([*heading(geometry.facing(anchor) + turns[edge] + 180), 0])
        wanted = -wanted if edge == "bottom" else wanted
        axis = axes[np.abs(axes @ wanted).argmax()]
        if abs(axis @ wanted) < 0.1:
            raise Refused(f"These cannot move towards the {edge}: they would float, or leave their wall.")
        axis = axis * np.sign(axis @ wanted)

    def place(actor: Actor) -> float:
        span = _span(geometry, actor, axis)
        return float(span.mean() if edge == "center" else span[1])

    places = np.array([place(actor) for actor in actors])
    line = place(anchor) if anchor else places.mean() if edge == "center" else places.max()
    return _shifted_all(geometry, items, np.outer(line - places, axis))


def distributed(geometry: Geometry, items: Sequence[Item], gap: float | None) -> list[Item]:
    """With equal gaps along the way that they spread. The outer two stay, unless the gap is given."""
    if gap is None and len(items) < 3:
        raise InvalidInput("Even spacing takes three or more things, or a gap.")
    axes = _free_axes(geometry, [item.actor for item in items], None)
    middles = np.array([_middle(geometry, item.actor) for item in items])
    axis = axes[np.ptp(middles @ axes.T, axis=0).argmax()]
    items = [items[index] for index in np.argsort(middles @ axis, kind="stable")]
    spans = np.array([_span(geometry, item.actor, axis) for item in items])
    sizes, whole = np.ptp(spans, axis=1), spans.max() - spans.min()
    if gap is None and (gap := float(whole - sizes.sum()) / (len(items) - 1)) < 0:
        raise Refused(f"Side by side they need {sizes.sum():.0f} cm, and they span only {whole:.0f}. Give a gap.")
    starts = np.cumsum(sizes + gap) - sizes - gap
    slack = whole - (starts[-1] + sizes[-1])
    failure = None
    for share in _SHARES[:3]:
        try:
            return _shifted_all(geometry, items, np.outer(spans.min() + slack * share + starts - spans[:, 0], axis))
        except Refused as error:
            failure = failure or error
    assert failure
    raise failure


def continued(
    geometry: Geometry, view: View, original: Item, copies: Sequence[Item], gap: float | None
) -> list[Item] | None:
    """Copies that go on from the original in an even row, to either side of it, if there is room for that."""
    actor = original.actor
    outline, level = original.outline(actor.transform.rotation), geometry.box(actor)[0, 2]
    under = patches_under(
        geometry.without([actor.id]), np.array([*_middle(geometry, actor)[:2], level + 1 + geometry.is_foreign(actor)])
    )
    if fixed_to(geometry, actor) or original.is_covering or not under:
        return None
    pitch = outline.size[1] + (float(np.clip(outline.size[1] / 4, 2, 25)) if gap is None else gap)
    right, middle = outline.axes[1, :2], _middle(geometry, actor)
    for way in sorted([right, -right], key=lambda each: -each @ heading(view.rotation[1] + 90)):
        placed, others = [], geometry
        for step, copy in enumerate(copies, 1):
            point = np.array(actor.transform.location[:2]) + way * pitch * step
            spots = Spots(
                copy.outline(actor.transform.rotation), under[0], point[None], np.zeros(1), margin=0.0, origin=middle
            )
            if (standing := stand(others, copy, [spots])) is None:
                break
            placed.append(standing)
            others = others.including(standing.actors)
        else:
            return placed
    return None


def _free_axes(geometry: Geometry, actors: Sequence[Actor], anchor: Actor | None) -> Floats:
    """The directions (N, 3) in which all of them can move and still be held."""
    if wall := next(filter(None, (wall_of(geometry, actor) for actor in actors)), None):
        all_hang = all(wall_of(geometry, actor) for actor in (*actors, anchor or actors[0]))
        return wall_axes(geometry, wall, actors[0])[1 : 2 + all_hang]
    yaws = {round(actor.transform.rotation[1] % 90, 3) for actor in ([anchor] if anchor else actors)}
    return level_axes(snapped(0, yaws.pop()) if len(yaws) == 1 else 0)[:2]


def _span(geometry: Geometry, actor: Actor, axis: Floats) -> Floats:
    along = geometry.vertices(actor) @ axis
    return np.array([along.min(), along.max()])


def _middle(geometry: Geometry, actor: Actor) -> Floats:
    return np.asarray(geometry.box(actor).mean(0))


def _distance(geometry: Geometry, actor: Actor, point: Floats) -> float:
    return float(np.linalg.norm(_middle(geometry, actor) - point))


def _towards(geometry: Geometry, actor: Actor, other: Actor) -> Floats:
    way = (_middle(geometry, other) - _middle(geometry, actor)) * [1, 1, 0]
    if (wall := wall_of(geometry, actor)) and wall == wall_of(geometry, other):
        along = wall_axes(geometry, wall, actor)[1]
        way = along * (way @ along)
    if (length := np.linalg.norm(way)) < 0.1:
        raise Refused(f"The {actor.label} and the {other.label} are in one place, one above the other.")
    return np.asarray(way / length)


def _travel(geometry: Geometry, item: Item, other: Actor, gap: float) -> Floats:
    """The move along the line between them that leaves `gap` between their outlines, as seen from above."""
    way = _towards(geometry, item.actor, other)
    yaws = (actor.transform.rotation[1] + turn for actor in (item.actor, other) for turn in range(0, 360, 10))
    axes = np.array([[*heading(yaw), 0] for yaw in yaws])
    axes = axes[axes @ way > 0.05]
    apart = (geometry.vertices(other) @ axes.T).min(0) - (geometry.vertices(item.actor) @ axes.T).max(0)
    return np.asarray(way * ((apart - gap) / (axes @ way)).max())


def _pair_moved(geometry: Geometry, first: Item, second: Item, offset: Floats) -> list[Item] | None:
    for share in (1.0,) if second.actor.locked else (0.0,) if first.actor.locked else _SHARES:
        try:
            return _shifted_all(geometry, [first, second], [offset * share, offset * (share - 1)])
        except Refused:
            continue
    return None


def _shifted_all(geometry: Geometry, items: Sequence[Item], offsets: Sequence[Floats] | Floats) -> list[Item]:
    """All at once, so that none is in another's way where it no longer stands."""
    distances, moved = np.linalg.norm(offsets, axis=1), list(items)
    going = np.flatnonzero(distances > 0.01).tolist()
    others = geometry.without(actor.id for index in going for actor in items[index].actors)
    for index in going:
        item, distance = items[index], float(distances[index])
        moved[index] = shifted(others.including(item.actors), item, offsets[index] / distance, distance)
        others = others.including(moved[index].actors)
    return moved
