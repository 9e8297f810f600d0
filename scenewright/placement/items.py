"""What is being placed: an actor, with all that travels with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from scenewright.assets.form import Asset
from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import Rotator, matrix_to_rotator, normalize_degrees, rotator_to_matrix
from scenewright.scene.geometry import Body, Geometry, enclosing, facing_of
from scenewright.scene.records import ZERO, Actor, Transform
from scenewright.scene.transforms import compose, relative_to

_BASE_HEIGHT = 0.6  # what lies this close to the bottom bears the weight
_NOUNS = {"so101": "robot arm"}  # for kinds whose name is a model number
_BARE_HALF_SIZE = 8.0  # the room given to a light or a camera


def heading(yaw: float) -> Floats:
    """The level direction (2,) of a yaw."""
    return np.array([math.cos(math.radians(yaw)), math.sin(math.radians(yaw))]).round(12)


def yaw_of(direction: Floats) -> float:
    return round(math.degrees(math.atan2(direction[1], direction[0])), 6) + 0.0


def level_axes(yaw: float) -> Floats:
    """Forward, right and up, as rows."""
    return np.asarray(rotator_to_matrix((0.0, yaw, 0.0)).T.round(12))


def box_along(geometry: Geometry, actor: Actor, axes: Floats, *, as_new: bool = False) -> Floats:
    """A box (2, 3) around an actor's meshes, measured along `axes`; `as_new`, with its joints at rest."""
    asset = geometry.asset(actor)
    is_square = actor.transform.rotation[::2] == (0, 0) or geometry.is_foreign(actor) or geometry.has_terrain
    if asset and actor.mesh and actor.mesh.instances is None and is_square:
        low, high = np.array((at_rest(asset) if as_new else asset).bounds)
        linear, center = axes @ actor.transform.linear(), axes @ actor.transform.apply((low + high) / 2)
    else:
        low, high = geometry.box(actor)
        linear, center = np.asarray(axes, float), axes @ (low + high) / 2
    half = np.abs(linear) @ ((high - low) / 2)
    return np.array([center - half, center + half])


def size_of(geometry: Geometry, actor: Actor) -> Floats:
    """Depth, width and height, along the way that an actor faces. An open door or drawer adds nothing."""
    return np.asarray(np.ptp(box_along(geometry, actor, level_axes(geometry.facing(actor)), as_new=True), axis=0))


def asset_name(asset: Asset) -> str:
    return asset.name if asset.source else _NOUNS.get(asset.name, asset.name.replace("_", " "))


def size_in_words(geometry: Geometry, actor: Actor) -> str:
    depth, width, height = size_of(geometry, actor)
    return f"{width:.0f} × {depth:.0f} × {height:.0f} cm" if height >= 1 else f"{width:.3g} × {depth:.3g} cm"


@dataclass(frozen=True)
class Outline:
    """An item at one rotation, with its pivot at the origin."""

    rotation: Rotator
    body: Body
    axes: Floats  # see `level_axes`
    box: Floats  # around all that is seen of it, along `axes`
    base: Floats  # (K, 2): the outer points that it stands on
    bottom: float

    @cached_property
    def corners(self) -> Floats:
        """(4, 2): the box from above."""
        (x0, y0, _), (x1, y1, _) = self.box
        return np.asarray(np.array([[x0, y0], [x0, y1], [x1, y0], [x1, y1]]) @ self.axes[:2, :2])

    @property
    def size(self) -> Floats:
        return np.asarray(self.box[1] - self.box[0])

    @property
    def middle(self) -> Floats:
        return np.asarray(self.corners.mean(0))

    def width_along(self, direction: Floats) -> float:
        return float(np.ptp(self.corners @ direction))


@dataclass(frozen=True)
class Item:
    """`load` holds what rests on the actor or is attached to it, each after its parent."""

    geometry: Geometry
    actor: Actor
    load: tuple[Actor, ...] = ()
    new: bool = False
    _outlines: dict[Rotator, Outline] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, geometry: Geometry, actor: Actor, *, loaded: bool = True) -> "Item":
        descendants = geometry.snapshot.descendants
        carried = geometry.carried_by(actor) if loaded else []
        load = [*descendants(actor.id), *(each for top in carried for each in (top, *descendants(top.id)))]
        return cls(geometry, actor, tuple(load))

    @classmethod
    def together(cls, geometry: Geometry, actors: Sequence[Actor], *, loaded: bool = True) -> "Item":
        """Several actors as one rigid item, led by the largest of the lowest."""
        boxes = {actor.id: geometry.box(actor) for actor in actors}
        bottom = min(box[0, 2] for box in boxes.values())
        order = sorted(actors, key=lambda a: (boxes[a.id][0, 2] > bottom + 4, -np.ptp(boxes[a.id], axis=0).prod()))
        every = {each.id: each for actor in order for each in cls.of(geometry, actor, loaded=loaded).actors}
        leader, *load = every.values()
        return cls(geometry, leader, tuple(load))

    @property
    def actors(self) -> tuple[Actor, ...]:
        return (self.actor, *self.load)

    @property
    def asset(self) -> Asset | None:
        return self.geometry.asset(self.actor)

    @property
    def mount(self) -> str | None:
        return self.asset.mount if self.asset else None

    @property
    def has_front(self) -> bool:
        return bool(self.asset and self.asset.has_front)

    @property
    def middle(self) -> Floats:
        """Its pivot or, since a foreign mesh may have that anywhere, the middle of its base."""
        if not self.geometry.is_foreign(self.actor):
            return np.array(self.actor.transform.location)
        box = self.geometry.box(self.actor)
        return np.array([*box.mean(0)[:2], box[0, 2]])

    @property
    def is_covering(self) -> bool:
        return self.geometry.role(self.actor) == "covering"

    def in_words(self) -> str:
        name = asset_name(self.asset) if self.new and self.asset else self.actor.label
        return f"the {name} ({size_in_words(self.geometry, self.actor)})"

    def at(self, transform: Transform) -> "Item":
        """The same item in another pose. What rests on it keeps its own size."""
        old = self.actor.transform
        if transform == old:
            return self
        frames = {self.actor.id: (old, transform)}
        load = []
        for each in self.load:
            before, after = frames.get(each.parent or "", (old, transform))
            if (before.rotation, before.scale) == (after.rotation, after.scale):
                offset = np.subtract(after.location, before.location)
                pose = replace(each.transform, location=vec3((offset + each.transform.location).round(9)))
            else:
                pose = compose(after, relative_to(before, each.transform))
                pose = pose if each.parent else replace(pose, scale=each.transform.scale)
            frames[each.id] = (each.transform, pose)
            load.append(replace(each, transform=pose))
        return Item(self.geometry, replace(self.actor, transform=transform), tuple(load), self.new)

    def standing(self, location: Floats | Vec3, rotation: Rotator, parent: Actor | None = None) -> "Item":
        moved = self.at(Transform(vec3(np.round(location, 6)), rotation, self.actor.transform.scale))
        return Item(self.geometry, replace(moved.actor, parent=parent.id if parent else None), moved.load, self.new)

    def squared(self, rotation: Rotator) -> Rotator:
        """Upright. A foreign mesh may have been made lying on its side, and so keeps its right angles."""
        pitch, _, roll = (90.0 * round(angle / 90) * self.geometry.is_foreign(self.actor) for angle in rotation)
        return (pitch + 0.0, rotation[1], roll + 0.0)

    def rotation_facing(self, yaw: float) -> Rotator:
        """The upright rotation at which its front looks this way."""
        pitch, _, roll = self.squared(self.actor.transform.rotation)
        turn = self._facing_at((pitch, 0.0, roll))
        return (pitch, normalize_degrees(yaw - turn) if turn else yaw, roll)

    def facing(self, yaw: float) -> Outline:
        return self.outline(self.rotation_facing(yaw))

    def _facing_at(self, rotation: Rotator) -> float:
        return facing_of(self.asset, replace(self.actor.transform, rotation=rotation)) + self._reversal

    @cached_property
    def _reversal(self) -> float:
        """180 if its surroundings show that the front guessed for its mesh is the back."""
        return self.geometry.facing(self.actor) - facing_of(self.asset, self.actor.transform)

    def outline(self, rotation: Rotator) -> Outline:
        if rotation not in self._outlines:
            self._outlines[rotation] = self._trace(rotation)
        return self._outlines[rotation]

    def _trace(self, rotation: Rotator) -> Outline:
        if any(each.mesh and each.mesh.instances is not None for each in self.actors):
            raise Refused(f"The {self.actor.label} is many instances, which no relation can place. Give a location.")
        actors = self.at(Transform(ZERO, rotation, self.actor.transform.scale)).actors
        axes = level_axes(self._facing_at(rotation))
        bodies = [self.geometry.body(each) for each in actors]
        body = Body.of([solid for each in bodies for solid in each.solids])
        if not bodies[0].solids:
            box = np.array([[-_BARE_HALF_SIZE] * 3, [_BARE_HALF_SIZE] * 3])
            return Outline(rotation, Body.of([]), axes, box, np.zeros((1, 2)), -_BARE_HALF_SIZE)
        boxes = np.array([box_along(self.geometry, each, axes) for each in actors] + [np.array(body.extent(axes))])
        lowest = np.vstack([solid.points - [0, 0, solid.radius] for solid in body.solids])
        bottom = float(lowest[:, 2].min())
        feet = lowest[lowest[:, 2] < bottom + _BASE_HEIGHT, :2]
        compass = np.array([heading(rotation[1] + turn) for turn in range(0, 360, 45)])
        base = feet[np.unique((feet @ compass.T).argmax(0))]
        return Outline(rotation, body, axes, enclosing(boxes), base, bottom)


def turned(rotation: Rotator, degrees: float) -> Rotator:
    """A rotation after a further turn about the world's vertical."""
    return matrix_to_rotator(rotator_to_matrix((0.0, degrees, 0.0)) @ rotator_to_matrix(rotation))
