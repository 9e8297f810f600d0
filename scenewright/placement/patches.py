"""Level areas of the scene on which things can stand."""

import functools
from typing import NamedTuple

import numpy as np

from scenewright.assets.form import Surface
from scenewright.core.arrays import Floats, Ints
from scenewright.core.rotations import rotator_to_matrix
from scenewright.core.units import MAX_LENGTH_CM
from scenewright.placement.items import level_axes
from scenewright.placement.ledges import ledges
from scenewright.scene.geometry import REST, TOUCH, Body, Geometry
from scenewright.scene.records import Actor

FLOORS = ("floor", "ground")


class Patch(NamedTuple):
    owner: Actor
    name: str
    center: Floats  # (3,)
    yaw: float
    half: Floats  # (2,)
    round: bool = False
    inside: bool = False

    @property
    def level(self) -> float:
        return float(self.center[2])

    @property
    def axes(self) -> Floats:
        return level_axes(self.yaw)[:2, :2]

    def holds(self, points: Floats) -> Ints:
        """Which of the points (..., 2) lie on it."""
        reach = np.abs((points - self.center[:2]) @ self.axes.T) / (self.half + TOUCH)
        return np.asarray(np.linalg.norm(reach, axis=-1) <= 1 if self.round else (reach <= 1).all(-1))

    def clamp(self, points: Floats, footprint: Floats) -> Floats:
        """The nearest points at which a footprint (K, 2) stays within the patch's rectangle."""
        spread = footprint @ self.axes.T
        low, high = -self.half - spread.min(0), self.half - spread.max(0)
        middle = (low + high) / 2
        local = np.clip((points - self.center[:2]) @ self.axes.T, np.minimum(low, middle), np.maximum(high, middle))
        return np.asarray(local @ self.axes + self.center[:2])


def patches_of(geometry: Geometry, actor: Actor) -> list[Patch]:
    """An actor's own surfaces, the most natural first; without any, those that line traces find."""
    asset, pose = geometry.asset(actor), actor.transform
    if not (asset and actor.mesh and actor.mesh.instances is None and actor.collision and actor.mesh.collision):
        return []
    yaw = pose.rotation[1]
    if asset.surfaces and rotator_to_matrix(pose.rotation)[2, 2] > 0.9999 and pose.scale[2] > 0:
        scale = np.abs(pose.scale[:2]) / 2
        return [
            Patch(actor, each.name, pose.apply(np.array(each.center)), yaw, scale * each.size, each.round, each.inside)
            for each in asset.surfaces
        ]
    axes = level_axes(yaw)
    return [
        Patch(actor, each.name, np.array(each.center) @ axes, yaw, np.divide(each.size, 2), each.round, each.inside)
        for each in _traced(geometry.body(actor), yaw)
    ]


@functools.lru_cache(maxsize=4096)
def _traced(body: Body, yaw: float) -> list[Surface]:
    return ledges(body, level_axes(yaw))


def patches_under(geometry: Geometry, point: Floats) -> list[Patch]:
    """From the highest down to the floor. A covering counts as part of what it lies on."""
    column = np.array([[point[0], point[1], -MAX_LENGTH_CM], point])
    found = [
        patch
        for actor in geometry.meshes_near(column)
        if geometry.role(actor) in ("object", *FLOORS)
        for patch in patches_of(geometry, actor)
        if patch.level <= point[2] + REST and patch.holds(point[:2])
    ]
    found.sort(key=lambda patch: (-round(patch.level, 3), geometry.role(patch.owner) == "ground"))
    floors = [index for index, patch in enumerate(found) if is_floor(geometry, patch)]
    return found[: floors[0] + 1] if floors else found


def is_floor(geometry: Geometry, patch: Patch) -> bool:
    return geometry.role(patch.owner) in FLOORS


def floor_under(geometry: Geometry, point: Floats) -> Patch | None:
    """The floor beneath a point or, in a scene that marks none, the lowest surface there."""
    return next(reversed(patches_under(geometry, point)), None)


def with_role(geometry: Geometry, *roles: str) -> list[Actor]:
    return [actor for actor in geometry.snapshot if geometry.role(actor) in roles and not actor.hidden]
