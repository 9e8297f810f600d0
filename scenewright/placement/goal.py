"""What a placement is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from scenewright.core.arrays import Floats, Vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import Rotator, normalize_degrees, rotator_to_matrix
from scenewright.placement.items import Item, Outline, heading, yaw_of
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.tracing import trace
from scenewright.scene.walls import turns_its_back, yaw_inwards, yaw_towards

Relation: TypeAlias = Literal[
    "on", "in", "under", "above", "next_to", "left_of", "right_of", "in_front_of", "behind", "around", "between",
    "against",
]  # fmt: skip
Arrangement: TypeAlias = Literal["row", "grid", "ring", "stack", "scatter"]
_BEFORE_A_WALL = 80.0


@dataclass(frozen=True)
class Goal:
    """Without a relation, things go where they belong, in sight of `view`."""

    view: View
    relation: Relation | None = None
    anchors: tuple[Actor, ...] = ()  # two for "between"; several walls mean any one; "around" encloses them all
    gap: float | None = None
    surface: str | None = None  # the name of one of the anchor's surfaces
    arrangement: Arrangement | None = None
    rotation: Rotator | None = None
    yaw: float | None = None  # the way that its front looks, unless a rotation is given
    facing: Vec3 | None = None  # a point
    near: Vec3 | None = None  # a point that is preferred
    side: float | None = None  # the yaw of the one side of the anchor that will do

    def in_words(self) -> str:
        """Such as "to the left of the sofa"."""
        if not self.relation:
            return "here"
        where = " and ".join(f"the {anchor.label}" for anchor in self.anchors)
        if self.relation != "between" and len(self.anchors) > 1:
            where = "them" if self.relation == "around" else "any wall"
        relation = self.relation.replace("_", " ")
        return f"{'to the ' * relation.endswith(('left of', 'right of'))}{relation} {where}"


@dataclass(frozen=True)
class Task:
    """One item of a goal's `count`. `geometry` holds those placed before it, and none that has yet to be."""

    geometry: Geometry
    item: Item
    goal: Goal
    index: int = 0
    count: int = 1
    peers: Sequence[Item] = ()  # all of them, this one included

    @property
    def anchor(self) -> Actor:
        return self.goal.anchors[0]

    @property
    def viewer_yaw(self) -> float:
        """The way that something faces when it faces the viewer."""
        return self.goal.view.rotation[1] + 180

    def front_yaw(self, actor: Actor) -> float:
        """The way that an actor faces or, if it has no front, its side that is most towards the viewer."""
        asset, own = self.geometry.asset(actor), actor.transform.rotation[1]
        if asset and asset.has_front:
            return self.geometry.facing(actor) if asset.source else yaw_of(actor.transform.linear()[:2, 0])
        return snapped(self.viewer_yaw, own)

    def wall_yaw(self, wall: Actor, beside: Actor | None = None) -> float:
        """The way that a wall faces: towards what is `beside` it, or else its room."""
        if beside:
            return yaw_towards(self.geometry, wall, self.geometry.box(beside).mean(0))
        return yaw_inwards(self.geometry, wall, self.goal.near or self.goal.view.location)

    def outlines(self, *yaws: float, insist: bool = False) -> list[Outline]:
        """The item at each sensible yaw. One that is being moved first tries its own, unless we `insist`."""
        if self.goal.rotation:
            return [self.item.outline(self.goal.rotation)]
        own = [] if self.item.new or insist else [self.geometry.facing(self.item.actor)]
        distinct = dict.fromkeys(normalize_degrees(round(yaw, 6)) for yaw in (*own, *yaws))
        return [self.item.facing(yaw) for yaw in distinct]

    def focus(self, level: float) -> Floats:
        """The point (2,) of a level plane that is preferred, or else in the middle of the view."""
        return np.array(self.goal.near[:2]) if self.goal.near else focus_of(self.geometry, self.goal.view, level)

    def no_room(self, cause: str = "") -> Refused:
        """The refusal when nothing fits."""
        where = self.goal.in_words()
        partly = f" Only {self.index} of {self.count} would fit." if self.index else ""
        advice = "" if cause or partly else " Move something away, make it smaller, or choose another place."
        return Refused(f"There is no room for {self.item.in_words()} {where}{cause and ': '}{cause}.{partly}{advice}")


def focus_of(geometry: Geometry, view: View, level: float) -> Floats:
    """The point (2,) of a level plane in the middle of the view, short of any foreign wall that hides it."""
    eye, ahead = np.array(view.location), rotator_to_matrix(view.rotation)[:, 0]
    # Aimed at table height, since a view of a room's middle meets the floor only far behind it.
    above = eye[2] - level
    drop = max(above - 70, above / 2)
    if ahead[2] > -0.05 or drop <= 0:
        point = np.array([*(eye[:2] + heading(view.rotation[1]) * 300), eye[2]])
    else:
        point = np.array([*(eye[:2] + ahead[:2] * drop / -ahead[2]).round(), eye[2] - drop])

    def hides(actor: Actor) -> bool:
        is_wall = geometry.role(actor) == "wall" and geometry.is_foreign(actor) and not actor.hidden
        return is_wall and not turns_its_back(geometry, actor, view.location)

    if hit := trace(geometry, eye, point, hides, triangles=False):
        point = hit.point + hit.normal * _BEFORE_A_WALL
    return np.asarray(point[:2])


def snapped(yaw: float, to: float) -> float:
    """The nearest yaw that differs from `to` by right angles."""
    return to + 90 * round((yaw - to) / 90)
