"""Moves an actor's joints: how far they get, and what goes with them."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from scenewright.assets.posing import link_frames, links_of, moved
from scenewright.core.arrays import Floats, vec3
from scenewright.placement.items import Item
from scenewright.scene.geometry import REST, TOUCH, Body, Geometry, body_of, corners_of, rests_on
from scenewright.scene.records import Actor, Transform

_STEP = 1.0  # centimetres that any point moves between two looks, which is less than a door is thick
_MOST_STEPS = 400
_CLEAR = 2 * TOUCH


class Stop(NamedTuple):
    """What is in the way."""

    mover: Actor  # the actor itself, or something in its drawer
    obstacle: Actor


class Swing:
    """The way from an actor's joint values to others, measured from 0 to 1. What lies in a drawer rides along."""

    def __init__(self, geometry: Geometry, actor: Actor, goal: Sequence[float]) -> None:
        assert actor.mesh and actor.mesh.mesh
        self._geometry, self._actor = geometry, actor
        self._asset = asset = geometry.library.mesh(actor.mesh.mesh)
        self._start, self._goal = np.array([value for _, value in geometry.joints(actor)]), np.array(goal)
        self._links, self._solids = links_of(asset)[1:], body_of(asset, Transform()).solids
        self._moving: list[int] = []
        for number, joint in enumerate(asset.joints):
            if self._start[number] != self._goal[number] or joint.parent in self._moving:
                self._moving.append(number)
        self._first = self._frames(self._start)
        self._riders = self._find_riders()

    def values(self, share: float) -> tuple[float, ...]:
        between = self._start + (self._goal - self._start) * share
        return tuple(
            (self._goal if share == 1 else np.where(self._start == self._goal, self._start, between.round(2))).tolist()
        )

    def riders(self, share: float) -> list[Item]:
        frames, items = self._frames(self.values(share)), []
        for item, number in self._riders:
            pose = item.actor.transform
            items.append(item.at(replace(pose, location=vec3((self._shift(frames, number) + pose.location).round(6)))))
        return items

    def farthest(self) -> tuple[float, Stop | None]:
        """How far it gets, and what then stops it. What it overlaps already stops it only from going deeper."""
        steps = self._steps()
        for step in range(1, steps + 1):
            if stop := self.stop_at(step / steps):
                free, blocked = (step - 1) / steps, step / steps
                for _ in range(5):
                    middle = (free + blocked) / 2
                    free, blocked = (free, middle) if self.stop_at(middle) else (middle, blocked)
                return free, stop
        return 1.0, None

    def stop_at(self, share: float) -> Stop | None:
        """What it would overlap there, more than it does now."""
        frames = self._frames(self.values(share))
        for (mover, body), (_, before) in zip(self._bodies(frames), self._at_start, strict=True):
            for obstacle, its in self._obstacles(body.box()) if body.solids else ():
                # Its own links keep clear of its frame by design, and a robot's overlap where they are joined.
                depth = 0.0 if obstacle is mover else body.penetration(its, _CLEAR)
                if depth and depth > before.penetration(its, _CLEAR) + TOUCH:
                    return Stop(mover, obstacle)
        return None

    def _frames(self, values: Sequence[float] | Floats) -> Floats:
        return link_frames(self._asset.joints, values, self._actor.transform.scale)

    @cached_property
    def _at_start(self) -> list[tuple[Actor, Body]]:
        return self._bodies(self._first)

    def _obstacles(self, box: Floats) -> Iterator[tuple[Actor, Body]]:
        """A rug is never in the way."""
        aboard = {self._actor.id, *(each.id for item, _ in self._riders for each in item.actors)}
        for other, body in self._geometry.obstacles(box, aboard):
            if self._geometry.role(other) != "covering":
                yield other, body
        yield self._actor, self._still

    @cached_property
    def _still(self) -> Body:
        moving = {index for number in self._moving for index in self._links[number].colliders}
        solids = self._geometry.body(self._actor).solids
        return Body.of([solid for index, solid in enumerate(solids) if index not in moving])

    def _bodies(self, frames: Floats) -> list[tuple[Actor, Body]]:
        """All that moves and collides."""
        links = [(self._actor, self._link(frames, number)) for number in self._moving]
        riders = [
            (each, self._geometry.body(each).moved(self._shift(frames, number)))
            for item, number in self._riders
            for each in item.actors
        ]
        return [(each, body) for each, body in links + riders if each.collision and each.mesh and each.mesh.collision]

    def _link(self, frames: Floats, number: int) -> Body:
        pose, frame = self._actor.transform, frames[number]
        linear, offset = pose.linear() @ frame[:3, :3], pose.apply(frame[:3, 3])
        return Body.of([self._solids[index].transformed(linear, offset) for index in self._links[number].colliders])

    def _shift(self, frames: Floats, number: int) -> Floats:
        return np.asarray(self._actor.transform.linear() @ (frames[number, :3, 3] - self._first[number, :3, 3]))

    def _find_riders(self) -> list[tuple[Item, int]]:
        """Each with the link that it lies on, which must not turn."""
        geometry, last = self._geometry, self._frames(self._goal)
        level = [number for number in self._moving if np.allclose(last[number, :3, :3], self._first[number, :3, :3])]
        floors = {number: self._link(self._first, number) for number in level}
        riding: dict[str, int] = {}
        for other in (
            sorted(geometry.carried_by(self._actor), key=lambda each: geometry.box(each)[0, 2]) if level else ()
        ):
            bearing = [number for number, floor in floors.items() if rests_on(geometry.body(other), floor, REST)]
            if bearing := bearing or [riding[each.id] for each in geometry.supports(other) if each.id in riding]:
                riding[other.id] = bearing[0]
        return [(Item.of(geometry, geometry.snapshot[each], loaded=False), link) for each, link in riding.items()]

    def _steps(self) -> int:
        """From the length of the path that the corners of its links take."""
        path = self._frames(np.linspace(self._start, self._goal, 9))
        lengths = [0.0]
        for number in (each for each in self._moving if self._links[each].parts):
            corners = corners_of(self._links[number].box)
            places = self._actor.transform.apply(np.array([moved(corners, frame) for frame in path[:, number]]))
            lengths.append(float(np.linalg.norm(np.diff(places, axis=0), axis=2).sum(0).max()))
        return min(max(math.ceil(max(lengths) / _STEP), 1), _MOST_STEPS)
