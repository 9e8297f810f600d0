"""What words of place mean, as tests on two things. They are as wide as everyday speech, and no wider."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from evaluation.checker.things import UP, Scene, Thing
from scenewright.core.arrays import Floats

# Wide enough for a side that follows the room's axes when the view looks across a corner.
SIDE_DEGREES = 46


def degrees_between(first: Floats, second: Floats) -> float:
    lengths = np.linalg.norm(first) * np.linalg.norm(second)
    return float(np.degrees(np.arccos(np.clip(first @ second / lengths, -1, 1)))) if lengths > 1e-9 else 180.0


def level(vector: Floats) -> Floats:
    return np.asarray(vector * (1, 1, 0))


def _at(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    return anchor.covers(thing.centre) and scene.holds(anchor, thing)


def _on(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    if anchor.role in ("wall", "ceiling"):
        return scene.hangs_on(thing, anchor) and (anchor.role == "ceiling" or _turns_its_back(thing, anchor))
    roofed = anchor.blocks(np.array([*thing.centre[:2], thing.high[2]]), UP)
    return _at(scene, thing, anchor) and (not roofed or "shel" in anchor.kind)


def _inside(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    """Held by the anchor, which closes it in on three of five sides. On a heap, only the heap need be closed in."""
    foot, (ahead, right, _) = np.array([*thing.centre[:2], thing.low[2] + 0.5]), anchor.axes.T
    if not _at(scene, thing, anchor):
        return False
    below = (each for each in scene.supports(thing) if each is not anchor and each.low[2] < thing.low[2] - 0.1)
    sides = sum(anchor.blocks(foot, way) for way in (ahead, -ahead, right, -right, UP))
    return sides >= 3 or any(_inside(scene, each, anchor) for each in below)


def _in_line_vertically(thing: Thing, anchor: Thing) -> bool:
    """What hangs on a wall is over what stands before it."""
    for hung, other in ((thing, anchor), (anchor, thing)):
        if hung.mount == "wall":
            aside = abs((other.centre - hung.centre) @ hung.axes[:, 1])
            return bool(hung.plan_gap(other) <= 40 and aside <= max(hung.size["width"], other.size["length"]) / 2)
    return anchor.covers(thing.centre)


def _under(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    return _in_line_vertically(thing, anchor) and thing.high[2] < anchor.high[2] and not scene.holds(anchor, thing)


def _above(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    return _in_line_vertically(thing, anchor) and thing.low[2] > anchor.high[2] + 1


def _beside(scene: Scene, thing: Thing, anchor: Thing, reaches: float = 1.0) -> bool:
    """Within 20 cm for small things and 60 cm for furniture, and not on another level."""
    reach = np.clip(0.6 * max(thing.size["length"], anchor.size["length"]), 20, 60) * reaches
    abreast = anchor.mount == "wall" or (thing.low[2] <= anchor.high[2] + 5 and anchor.low[2] <= thing.high[2] + 5)
    apart = not scene.holds(anchor, thing) and not (anchor.covers(thing.centre) and thing.high[2] < anchor.centre[2])
    return bool(thing.plan_gap(anchor) <= reach and abreast and apart)


def _to_the(way: Callable[[Scene, Thing], Floats]) -> Callable[[Scene, Thing, Thing], bool]:
    def test(scene: Scene, thing: Thing, anchor: Thing) -> bool:
        # From the anchor's middle or its nearest point: either end of a bed's long side is beside it.
        offset, half = (
            level(thing.centre - anchor.centre),
            np.array([anchor.size["depth"], anchor.size["width"], 0]) / 2,
        )
        nearest = anchor.axes @ np.clip(offset @ anchor.axes, -half, half)
        angle = min(degrees_between(each, way(scene, anchor)) for each in (offset, level(offset - nearest).round(6)))
        return angle <= SIDE_DEGREES and _beside(scene, thing, anchor, 2.5)

    return test


def _turns_its_back(thing: Thing, wall: Thing) -> bool:
    return not (thing.asset and thing.asset.has_front) or degrees_between(thing.axes[:, 0], wall.axes[:, 0]) <= 10


def _against(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    squarely = anchor.role != "wall" or _turns_its_back(thing, anchor)
    return thing.plan_gap(anchor) <= 6 and squarely and _beside(scene, thing, anchor)


def points_at(thing: Thing, point: Floats) -> bool:
    way = point - thing.centre
    return degrees_between(thing.axes[:, 0], level(way) if thing.asset else way) <= 15


def _facing(scene: Scene, thing: Thing, anchor: Thing) -> bool:
    """Towards its middle; or, like a chair at a long table, squarely towards a part of it that is close."""
    ahead = thing.centre + thing.axes[:, 0] * (thing.size["depth"] / 2 + thing.plan_gap(anchor) + 15)
    return points_at(thing, anchor.centre) or (thing.asset is not None and anchor.covers(ahead))


RELATIONS: dict[str, Callable[[Scene, Thing, Thing], bool]] = {
    "on": _on,
    "inside": _inside,
    "at": _at,
    "under": _under,
    "above": _above,
    "next_to": _beside,
    "left_of": _to_the(lambda scene, _: scene.ways["left"]),
    "right_of": _to_the(lambda scene, _: scene.ways["right"]),
    "in_front_of": _to_the(Scene.front_of),
    "behind": _to_the(lambda scene, anchor: -scene.front_of(anchor)),
    "against": _against,
    "facing": _facing,
}


def is_between(scene: Scene, thing: Thing, first: Thing, second: Thing) -> bool:
    span, offset = level(second.centre - first.centre), level(thing.centre - first.centre)
    along = float(offset @ span) / max(float(span @ span), 1e-9)
    aside = np.linalg.norm(offset - along * span)
    abreast = thing.high[2] >= min(first.low[2], second.low[2]) and thing.low[2] <= max(first.high[2], second.high[2])
    held = scene.holds(first, thing) or scene.holds(second, thing)
    return bool(0.15 <= along <= 0.85 and aside <= 0.25 * np.linalg.norm(span) and abreast and not held)


def _widest_opening(things: Sequence[Thing], centre: Floats) -> float:
    bearings = sorted(np.degrees(np.arctan2(*(thing.centre - centre)[:2])) for thing in things)
    return float(np.diff([*bearings, bearings[0] + 360]).max())


def surround(scene: Scene, things: Sequence[Thing], anchor: Thing) -> bool:
    near = all(_beside(scene, thing, anchor, 2) for thing in things)
    return near and _widest_opening(things, anchor.centre) <= 360 / len(things) + 90


def in_order(things: Sequence[Thing]) -> list[Thing]:
    """Along the line that fits them best."""
    centres = np.array([thing.centre[:2] for thing in things])
    line = np.linalg.svd(centres - centres.mean(0))[2][0]
    return sorted(things, key=lambda thing: float(thing.centre[:2] @ line))


def _alike(values: Sequence[float] | Floats, tolerance: float) -> bool:
    return bool(np.ptp(values) <= tolerance)


def are_arranged(scene: Scene, things: Sequence[Thing], pattern: str) -> bool:
    if pattern == "stack":
        pile = sorted(things, key=lambda thing: float(thing.low[2]))
        return all(upper.rests_on(lower) and lower.covers(upper.centre) for lower, upper in pairwise(pile))
    if len(things) < 2 or not _alike([thing.low[2] for thing in things], 1.5):
        return False
    centres = np.array([thing.centre[:2] for thing in things])
    offsets, slack = centres - centres.mean(0), 0.15 * min(thing.size["length"] for thing in things) + 0.5
    straight = _alike(offsets @ np.linalg.svd(offsets)[2][1], slack)
    if pattern == "row":
        return straight
    if pattern == "even row":
        pairs = list(pairwise(in_order(things)))
        strides = [float(np.linalg.norm(level(first.centre - second.centre))) for first, second in pairs]
        return straight and (_alike(strides, 1) or _alike([first.plan_gap(second) for first, second in pairs], 1))
    if pattern == "ring":
        radii = np.linalg.norm(offsets, axis=1)
        spread = _widest_opening(things, np.append(centres.mean(0), 0)) <= 540 / len(things)
        return spread and _alike(radii, 0.2 * radii.mean())
    steps = centres[1:] - centres[0]
    lengths = np.linalg.norm(steps, axis=1)
    step = steps[lengths.argmin()] / max(float(lengths.min()), 1e-9)
    rows, columns = (1 + int((np.diff(np.sort(centres @ way)) > slack).sum()) for way in (step, [-step[1], step[0]]))
    return min(rows, columns) > 1 and rows * columns < len(things) + max(rows, columns)


def are_aligned(scene: Scene, things: Sequence[Thing], edge: str) -> bool:
    """Along the view's direction, or the nearest of the world's."""
    seen = scene.ways[edge]
    squared = np.where(np.abs(seen) == np.abs(seen).max(), np.sign(seen), 0)
    return any(_alike([(thing.points @ way).max() for thing in things], 1) for way in (seen, squared))
