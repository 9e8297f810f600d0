"""Which way a wall faces, and what hangs on it.

A built-in wall faces +X. One from a user's level faces across its thin axis, to whichever side is in question, and
what hangs on it is seldom attached to it.
"""

import numpy as np

from scenewright.core.arrays import Flags, Floats, Vec3, vec3
from scenewright.core.rotations import look_along
from scenewright.scene.geometry import Geometry, boxes_overlap
from scenewright.scene.records import Actor

_STEP_IN = 30.0
_ROOM_DEPTH = 1500.0
_HANGING_GAP = 5.0


def _frame(geometry: Geometry, wall: Actor) -> tuple[Floats, Floats, Floats]:
    """Its middle, level axes (3, 3) of which the first goes through it, and its half size along them."""
    asset = geometry.asset(wall)
    assert asset
    low, high = np.array(asset.bounds)
    linear = wall.transform.linear()
    lengths = np.linalg.norm(linear, axis=0)
    thin = np.where(np.abs(linear[2]) > 0.7 * lengths, np.inf, lengths * (high - low)).argmin()
    x, y = linear[:2, thin] / np.linalg.norm(linear[:2, thin])
    axes = np.array([[x, y, 0], [-y, x, 0], [0, 0, 1]])
    return wall.transform.apply((low + high) / 2), axes, np.abs(axes @ linear) @ (high - low) / 2


def yaw_towards(geometry: Geometry, wall: Actor, point: Floats | Vec3) -> float:
    """The way that a wall faces, on the side where a point is."""
    if not geometry.is_foreign(wall):
        return wall.transform.rotation[1]
    middle, axes, _ = _frame(geometry, wall)
    return round(look_along(axes[0] * (1 if (point - middle) @ axes[0] >= 0 else -1))[1], 6)


def yaw_inwards(geometry: Geometry, wall: Actor, eye: Vec3) -> float:
    """The way that a wall faces its room: where there is a floor, then where there are more walls, then the eye."""
    if not geometry.is_foreign(wall):
        return wall.transform.rotation[1]
    return yaw_towards(geometry, wall, _room_side(geometry, wall) or eye)


def turns_its_back(geometry: Geometry, wall: Actor, eye: Vec3) -> bool:
    """Whether a foreign wall has its room on one side only, and the eye on the other."""
    if (inside := _room_side(geometry, wall)) is None:
        return False
    middle, axes, _ = geometry.of_building(("frame", wall.id, wall.transform), lambda: _frame(geometry, wall))
    return bool(((eye - middle) @ axes[0]) * ((inside - middle) @ axes[0]) < 0)


def _room_side(geometry: Geometry, wall: Actor) -> Vec3 | None:
    """A point just before it, unless both sides are alike."""

    def boxes(role: str) -> Floats:
        shown = (actor for actor in geometry.with_role(role) if not actor.hidden)
        return np.array([geometry.box(actor) for actor in shown]).reshape(-1, 2, 3)

    def measure() -> Vec3 | None:
        middle, axes, half = _frame(geometry, wall)
        floors, walls = geometry.of_building("floors and walls", lambda: (boxes("floor"), boxes("wall")))
        sides = []
        for ahead in (axes[0], -axes[0]):
            point = middle + ahead * (half[0] + _STEP_IN)
            foot = point - np.array([[0, 0, half[2] + _STEP_IN], [0, 0, half[2] - _STEP_IN]])
            beyond = np.sort([point, point + ahead * _ROOM_DEPTH], axis=0)
            beside = np.sort([point + axes[1] * _ROOM_DEPTH, point - axes[1] * _ROOM_DEPTH], axis=0)
            # Boxes of slanting walls are loose, so it is their middles that must lie on this side.
            others = walls[(walls.mean(1) - point) @ ahead > 0]
            is_enclosed = any(boxes_overlap(others, line, 1).any() for line in (beyond, beside))
            sides.append(((bool(boxes_overlap(floors, foot).any()), is_enclosed), vec3(point)))
        return None if sides[0][0] == sides[1][0] else max(sides)[1]

    return geometry.of_building(("room side", wall.id, wall.transform), measure)


def parted_by_walls(geometry: Geometry, origin: Floats, points: Floats) -> Flags:
    """Which of the places (N, 2) lie beyond a foreign wall, seen level from a point (3,)."""
    parted = np.zeros(len(points), bool)
    every = np.vstack([np.insert(points, 2, origin[2], axis=1), origin])
    for wall in geometry.meshes_near(np.array([every.min(0), every.max(0)])):
        if geometry.role(wall) == "wall" and geometry.is_foreign(wall):
            middle, axes, half = _frame(geometry, wall)
            local = (every - middle) @ axes.T
            (through, along), (from_through, from_along) = local[:-1, :2].T, local[-1, :2]
            crosses = through * from_through < 0
            share = from_through / np.where(crosses, from_through - through, 1)
            parted |= crosses & (np.abs(from_along + share * (along - from_along)) <= half[1])
    return parted


def fixed_to(geometry: Geometry, actor: Actor) -> Actor | None:
    """What an actor is attached to or, if it is foreign and stands on nothing, the wall or ceiling that it touches."""
    parent, asset = geometry.snapshot.get(actor.parent or ""), geometry.asset(actor)
    if not (asset and asset.source):
        return parent
    if parent and geometry.asset(parent):
        return parent
    if asset.role != "object" or (asset.mount != "wall" and geometry.supports(actor)):
        return None
    box = geometry.box(actor)
    near = geometry.meshes_near(box, _HANGING_GAP)

    def gap(wall: Actor) -> float:
        middle, axes, half = _frame(geometry, wall)
        local = (geometry.vertices(actor) - middle) @ axes.T
        is_before = (np.abs(local.mean(0)) <= half)[1:].all()
        return float(max(local[:, 0].min(), -local[:, 0].max()) - half[0]) if is_before else np.inf

    walls = [each for each in near if geometry.role(each) == "wall" and gap(each) <= _HANGING_GAP]
    overhead = [
        each
        for each in near
        if geometry.role(each) in ("ceiling", "floor") and geometry.box(each)[0, 2] > box.mean(0)[2]
    ]
    holders = [*overhead, *walls] if asset.mount == "ceiling" else [*sorted(walls, key=gap), *overhead]
    return next(iter(holders), None)


def hung_on(geometry: Geometry, wall: Actor) -> list[Actor]:
    near = geometry.meshes_near(geometry.box(wall), _HANGING_GAP) if geometry.is_foreign(wall) else []
    loose = [each for each in near if not each.parent and fixed_to(geometry, each) is wall]
    return [*geometry.snapshot.children(wall.id), *loose]
