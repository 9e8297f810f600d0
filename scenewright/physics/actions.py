"""Throwing, pushing, toppling and pouring, worked out from geometry as scripts. Nothing here loads a solver."""

import itertools
import math
from collections.abc import Collection

import numpy as np

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import matrix_to_rotator, quat_to_matrix, rotator_to_matrix, rotator_to_quat
from scenewright.physics.script import Guide, Kick
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.tracing import trace

UP = np.array([0.0, 0.0, 1.0])
_ANGLES, _ANGLES_INTO = (40, 50, 30, 60, 20, 70, 10, 78), (60, 55, 66, 50, 72, 45, 40, 78, 30)
_ARC_PIECES = 12
_TOPPLING_MARGIN = 1.25
_TIPPED = 130.0  # degrees
_CARRYING_SPEED = 40.0  # cm/s
_CLEARANCE = 3.0


def along(yaw: float) -> Floats:
    return rotator_to_matrix((0.0, yaw, 0.0))[:, 0]


def aim_point(geometry: Geometry, anchor: Actor) -> tuple[Floats, bool]:
    """Where a throw at something should come down, and whether that is the mouth of a container."""
    asset, box = geometry.asset(anchor), geometry.box(anchor)
    if not (asset and asset.surfaces):
        return box.mean(0), False
    surface = asset.surfaces[0]
    point = anchor.transform.apply(np.array(surface.center))
    return (np.array([*point[:2], box[1, 2]]), True) if surface.inside else (point, False)


def launch(start: Floats, goal: Floats, angle: float, gravity: float, speed: float | None = None) -> Floats | None:
    """The velocity at `angle` degrees above level that passes through `goal`, if any does, or that has `speed`."""
    reach, rise = math.dist(start[:2], goal[:2]), float(goal[2] - start[2])
    climb = math.radians(angle)
    if speed is None:
        if gravity <= 0 or (drop := reach * math.tan(climb) - rise) <= 0:
            return None
        speed = reach / math.cos(climb) * math.sqrt(gravity / (2 * drop))
    ahead = np.array([*(goal - start)[:2], 0.0]) / max(reach, 1e-9)
    return np.asarray(speed * (ahead * math.cos(climb) + UP * math.sin(climb)))


def clear_angle(
    geometry: Geometry,
    start: Floats,
    goal: Floats,
    radius: float,
    gravity: float,
    is_into: bool,
    ignore: Collection[str],
) -> float | None:
    """An angle at which a ball of this radius arcs to `goal` and meets nothing before it."""

    def solid(actor: Actor) -> bool:
        return actor.id not in ignore and actor.collision and bool(actor.mesh and actor.mesh.collision)

    for angle in _ANGLES_INTO if is_into else _ANGLES:
        if (velocity := launch(start, goal, angle, gravity)) is None:
            continue
        times = np.linspace(0, math.dist(start[:2], goal[:2]) / math.hypot(*velocity[:2]), _ARC_PIECES + 1)[:, None]
        arc, side = start + velocity * times - UP * gravity * times**2 / 2, np.cross(UP, velocity)
        offsets = np.array([UP, -0.9 * UP, side / np.linalg.norm(side), -side / np.linalg.norm(side)]) * radius
        pieces = (
            (arc[index] + offset, arc[index + 1] + offset) for offset in offsets for index in range(_ARC_PIECES - 1)
        )
        if not any(trace(geometry, first, second, solid, triangles=False) for first, second in pieces):
            return float(angle)
    return None


def sliding(actor: Actor, offset: Floats) -> Guide:
    """A steady push, where a sudden one would tip a chair over."""
    home, seconds = np.array(actor.transform.location), float(np.linalg.norm(offset)) / _CARRYING_SPEED
    quats = np.tile(rotator_to_quat(actor.transform.rotation), (3, 1))
    return Guide(
        actor.id, np.array([0, seconds, seconds + 0.1]), np.array([home, home + offset, home + offset]), quats, True
    )


def swinging(geometry: Geometry, actor: Actor, velocity: Floats) -> Kick:
    """Gives each door or drawer the speed that moves its middle along with `velocity`."""
    asset, linear = geometry.asset(actor), actor.transform.linear()
    assert asset
    speeds = []
    for joint in asset.joints:
        middle = np.mean([asset.colliders[index].center for index in joint.colliders] or [joint.origin], axis=0)
        way = linear @ (
            joint.axis if joint.kind == "slide" else np.radians(np.cross(joint.axis, middle - joint.origin))
        )
        speeds.append(float(way @ velocity) / max(float(way @ way), 1e-9))
    return Kick(actor.id, joints=tuple(speeds))


def toppling(geometry: Geometry, actor: Actor, way: Floats, gravity: float) -> Kick:
    """Sets it turning about the edge of its base, a little faster than it needs to go over."""
    points = np.vstack([solid.points - UP * solid.radius for solid in geometry.body(actor).solids])
    box, bottom = geometry.box(actor), points[:, 2].min()
    centre, height = box.mean(0), float(np.ptp(box[:, 2]))
    overhang = max(float(((points[points[:, 2] < bottom + 1] - centre) @ way).max()), 0.1)
    arm = UP * height / 2 - way * overhang
    radius, depth = float(np.linalg.norm(arm)), float(np.ptp(points @ way))
    inertia = (height**2 + depth**2) / 12 + radius**2  # for each kilogram, as a box
    # Its weight may lie lower than its box's middle, and then has further to rise.
    rise = math.hypot(overhang, height / 8) - height / 8
    spin = np.cross(UP, way) * _TOPPLING_MARGIN * math.sqrt(2 * gravity * max(rise, 0.02 * height) / inertia)
    return Kick(actor.id, velocity=vec3(np.cross(spin, arm)), spin=vec3(np.degrees(spin)))


def pouring(geometry: Geometry, vessel: Actor, goal: Floats | None, way: Floats, ignore: Collection[str]) -> Guide:
    """Lifts a vessel, tips it along `way` with its lip just above `goal`, and puts it back."""
    pose, box = vessel.transform, geometry.box(vessel)
    points, home = geometry.vertices(vessel) - pose.location, np.array(pose.location)
    rim = points[points[:, 2] > points[:, 2].max() - 0.15 * np.ptp(points[:, 2])]
    lip = way * float((rim @ way).max()) + UP * points[:, 2].max()
    goal = home + lip + way * 5 - UP * np.ptp(box[:, 2]) if goal is None else goal
    corridor = goal + np.ptp(box, axis=0).max() * np.array([[-1], [1]])
    tops = [top for _, body in geometry.obstacles(corridor, ignore) if (top := body.box()[1, 2]) < goal[2] + 15]
    floor = max([goal[2], *tops]) + _CLEARANCE
    stops: list[tuple[Floats, Floats]] = []
    for degrees in np.linspace(0, _TIPPED, 27):
        half = math.radians(degrees) / 2
        turn = quat_to_matrix([*np.cross(UP, way) * math.sin(half), math.cos(half)])
        place = goal - turn @ lip - way * 1.5  # What leaves the lip flies on a little.
        place[2] = floor - (points @ turn.T)[:, 2].min()
        stops.append((place, rotator_to_quat(matrix_to_rotator(turn @ rotator_to_matrix(pose.rotation)))))
    times, poses = [0.0], [(home, stops[0][1])]
    for start, place in itertools.pairwise(_way_over(geometry, vessel, stops[0][0], ignore)):
        seconds = 0.3 + float(np.linalg.norm(place - start)) / _CARRYING_SPEED
        for share in np.linspace(0, 1, 13)[1:]:  # Eased, or what is in it would slop over.
            times.append(times[-1] + seconds / 12)
            poses.append((start + (place - start) * share**2 * (3 - 2 * share), stops[0][1]))
    for stop in stops[1:]:
        times.append(times[-1] + 0.1)
        poses.append(stop)
    out = np.array(times)
    locations, quats = (np.array([each[part] for each in (*poses, *poses[::-1])]) for part in (0, 1))
    return Guide(vessel.id, np.concatenate([out, out[-1] + 0.8 + (out[-1] - out[::-1]) / 2]), locations, quats)


def _way_over(geometry: Geometry, vessel: Actor, goal: Floats, ignore: Collection[str]) -> list[Floats]:
    """Up, across and down, no higher than it takes to clear what is between."""
    home, blocker = np.array(vessel.transform.location), vessel
    for lift in (0, 10, 25, 50, 90):
        level = max(home[2] + _CLEARANCE, goal[2]) + lift
        places = [home, np.array([*home[:2], level]), np.array([*goal[:2], level]), goal]
        met = (
            other
            for start, end in itertools.pairwise(places)
            if (length := math.dist(start, end)) > 0.01
            for contact, other in geometry.contacts(
                geometry.body(vessel).moved(start - home), (end - start) / length, 0, length, ignore
            )
            if contact.enter > 0.1
        )
        if (first := next(met, None)) is None:
            return places
        blocker = first if lift == 0 else blocker
    raise Refused(f"The {vessel.label} cannot be carried there past the {blocker.label}. Move one of them first.")
