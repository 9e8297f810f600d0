"""Where things are let go, so that they fall onto an anchor."""

import dataclasses
import random
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import vec3
from scenewright.core.errors import Refused
from scenewright.placement.adjust import free_distance, in_the_way
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item, size_of
from scenewright.placement.patches import patches_of
from scenewright.placement.plan import check_goal, plan
from scenewright.scene.geometry import DOWN, Geometry

_MOST_LAYERS = 60


def release_poses(
    geometry: Geometry, items: Sequence[Item], goal: Goal, height: float, seed: int = 0
) -> Iterator[Item]:
    """Each item `height` above a free place to land or, when there are no more, in a layer above the others."""
    check_goal(items, goal)
    landings: list[Item] = []
    try:
        landings.extend(plan(geometry, items, goal))
    except Refused:
        if not (landings or goal.anchors):
            raise
    geometry = geometry.without(actor.id for item in items if not item.new for actor in item.actors)
    places = [np.array(landing.actor.transform.location) for landing in landings] or [_top(geometry, goal)]
    chance = random.Random(len(geometry.snapshot) + (seed << 20))
    for index, item in enumerate(items):
        if index < len(landings):
            landing = landings[index]
            # At slightly different heights, so that they do not land as one.
            rise, _ = free_distance(
                geometry, landing, -DOWN, height * (1 + 0.12 * (chance.uniform(0, 3) if seed else index % 4))
            )
            released = _raised(landing, np.array(landing.actor.transform.location) - DOWN * max(rise - 0.5, 0))
        else:
            released = _in_a_layer(geometry, item, places[index % len(places)] - DOWN * height, chance)
        yield released
        geometry = geometry.including(released.actors)


def _top(geometry: Geometry, goal: Goal) -> np.ndarray:
    box, patches = geometry.box(goal.anchors[0]), patches_of(geometry, goal.anchors[0])
    return np.array([*(patches[0].center if patches else box.mean(0))[:2], box[1, 2]])


def _raised(item: Item, location: np.ndarray) -> Item:
    moved = item.at(replace(item.actor.transform, location=vec3(location.round(6))))
    return dataclasses.replace(moved, actor=replace(moved.actor, parent=None))


def _in_a_layer(geometry: Geometry, item: Item, start: np.ndarray, chance: random.Random) -> Item:
    size = size_of(geometry, item.actor)
    for layer in range(_MOST_LAYERS):
        # Off centre, or they would land in a perfect tower.
        offset = size * [chance.uniform(-0.25, 0.25), chance.uniform(-0.25, 0.25), layer * 0.55]
        blockers = in_the_way(geometry, released := _raised(item, start + offset))
        if not blockers:
            return released
        if any(geometry.role(blocker) == "ceiling" for blocker in blockers):
            break
    raise Refused(f"There is no room in the air for that many of {item.in_words()}. Drop fewer at a time.")
