"""Robots, and what they practise on.

The SO-101 is The Robot Studio's open design. Its joints, masses and servo figures are the published ones, in the
published frame: with every joint at 0, the upper arm stands upright and the rest points straight ahead.
"""

import contextlib
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np

from scenewright.assets.form import Asset
from scenewright.assets.kit import Kit, Solid, box, disc, extruded, join, kind, patch, side_view, snug, wire
from scenewright.assets.kit.powered import Inertia, Servo, powered
from scenewright.core.arrays import Vec3, vec3
from scenewright.core.rotations import rotator_to_matrix

_PAN, _LIFT, _ELBOW, _WRIST = (3.884, 0.0, 6.24), (6.923, 0.0, 11.66), (9.723, 0.0, 22.917), (23.213, 0.0, 23.437)
_ROLL = (29.323, 0.018, 23.437)
_TWIST = 2.79  # the hand's roll, in degrees, when its joint is at 0
_JAW = (2.34, 0.0, 2.02)  # in the hand, whose origin is the roll joint
_STS3215 = Servo(stall_torque=2.94, stiffness=998.22, braking=2.731, damping=0.6, friction=0.052, rotor_inertia=0.028)
_INERTIAS = (
    Inertia(0.147, (1.372, 0.0, 3.348), (1.147, 1.361, 1.304)),
    Inertia(0.100, (6.96, 0.0, 8.767), (0.838, 0.81, 0.24)),
    Inertia(0.103, (7.762, 0.0, 20.645), (1.473, 1.425, 0.408)),
    Inertia(0.104, (19.53, 0.0, 23.241), (0.287, 1.453, 1.598)),
    Inertia(0.079, (27.075, -0.984, 23.447), (0.254, 0.21, 0.368)),
    Inertia(0.087, (31.842, 0.0, 23.46), (0.345, 0.434, 0.275)),
    Inertia(0.012, (34.666, 0.156, 25.295), (0.019, 0.053, 0.066)),
)
_FORK = (2.15, 3.05)  # how far to each side the two prongs lie that hold a servo between them


class _Link(NamedTuple):
    """Its solids by what they are made of."""

    printed: Solid
    black: Solid
    steel: Solid
    pads: tuple[Solid, ...] = ()


def _servo(along: float) -> Solid:
    """Its shaft lies along Y through the origin, and its case reaches out at the pitch `along`."""
    case = box((-1.02, 3.52), 3.2, (-1.24, 1.24), 0.2) + patch((0.9, 3.3), 3.7, (-0.95, 0.95))
    return (case + disc(0.98, (-2.15, 2.15), 0, 12).trim().turned(roll=90)).turned(along)


def _screws(reach: float) -> Solid:
    """The four that hold each prong to its horn."""
    return disc(0.17, (-reach - 0.07, reach + 0.07), 0, 6).trim().at(0.5, 0.5).ring(4).turned(roll=90)


def _prong(length: float, y: tuple[float, float], half: float = 1.2) -> Solid:
    """From a round end about the origin, along +X."""
    turns = np.linspace(np.pi / 2, 3 * np.pi / 2, 9)
    end = np.column_stack([np.cos(turns), np.sin(turns)]) * half
    return side_view([*end, (length, -half), (length, half)], y, 0.15)


def _base() -> _Link:
    half = [(-3.1, 4.3), (-0.6, 4.3), (1.4, 5.55), (2.6, 5.55), (6.46, 3.4)]
    foot = snug(extruded([*half, *((x, -y) for x, y in half[::-1])], 1.4, 0.2))
    tower = box((-2.3, 2.0), 4.0, (1.3, 6.96)) + box((-2.7, 5.3), 4.6, (3.6, 5.6)).trim()
    board = box((-3.1, -2.5), 5.1, (2.6, 6.84), 0.15).trim()
    servo = _servo(180).turned(roll=90).at(_PAN[0], 0, 4.4)
    bolts = join(disc(0.4, (1.3, 1.65), 0, 6).trim().at(x, y) for x, y in ((-1.6, 3.2), (5.0, 3.1)))
    return _Link(foot + tower + board, servo.trim(), bolts.pair())


def _shoulder() -> _Link:
    fork = join(_prong(4.4, y).turned(roll=90).at(_PAN[0], 0, 4.4) for y in ((-2.85, -1.95), (1.95, 2.75)))
    column = box((6.1, 8.64), 4.6, (1.62, 7.3), 0.5) + box((5.13, 8.94), 5.3, (7.24, 10.04), 0.4)
    screws = _screws(2.85).turned(roll=90).at(_PAN[0], 0, 4.45)
    return _Link(fork + column, _servo(-90).at(*_LIFT), screws)


def _upper_arm() -> _Link:
    prongs = _prong(8.0, _FORK).pair().turned(90).at(*_LIFT)
    web = box((5.9, 7.95), 4.5, (16.2, 18.2)).trim() + box((5.72, 8.17), 6.1, (19.4, 24.68), 0.4).trim()
    cable = wire(0.14, (5.8, 0.6, 9.6), (4.2, 0.6, 11.5), (5.2, 0.6, 15.5), (5.7, 0.6, 17), (5.7, 0.6, 20.5))
    solid = (prongs + web).shaped_like(box((5.72, 8.12), 6.1, (10.9, 24.68)))
    return _Link(solid, _servo(180).at(*_ELBOW) + cable, _screws(_FORK[1]).at(*_LIFT))


def _forearm() -> _Link:
    prongs = _prong(9.4, _FORK).pair().at(*_ELBOW)
    web = box((14.4, 16.4), 4.5, (21.9, 23.95)).trim()
    collar = box((18.8, 21.6), 6.3, (21.42, 25.1), 0.4)
    cable = wire(0.14, (10.4, 0.6, 23.9), (12, 0.6, 25.4), (14.6, 0.6, 24.1), (17, 0.6, 24.3), (19, 0.6, 24.2))
    solid = (prongs + web).shaped_like(box((9.0, 18.8), 6.1, (21.72, 24.12)))
    return _Link(solid + collar, _servo(180).at(*_WRIST) + cable, _screws(_FORK[1]).at(*_ELBOW))


def _wrist() -> _Link:
    prongs = _prong(3.2, (2.15, 2.85)).pair().at(*_WRIST)
    cradle = box((25.4, 27.9), (-3.6, 2.85), (21.87, 25.0), 0.4).trim()
    solid = (prongs + cradle).shaped_like(box((22.6, 28.9), (-3.5, 2.85), (21.9, 25.0)))
    return _Link(solid, _servo(0).trim().turned(yaw=-90).at(27.5, 0, _ROLL[2]), _screws(2.85).at(*_WRIST))


def _finger(outline: list[tuple[float, float]], root: float, tip: float) -> Solid:
    """An outline of (x, z), as wide as `root` at its least X and narrowing to `tip`."""
    blade, (start, end) = side_view(outline, root, 0.12), np.sort(np.array(outline)[:, 0])[[0, -1]]
    blade.positions[:, 1] *= np.interp(blade.positions[:, 0], (start, end), (1, tip / root))
    return snug(blade)


def _hand() -> _Link:
    palm = box((0.2, 1.0), 4.8, (-3.4, 3.0)).trim() + box((0.2, 3.8), 4.8, (-3.55, -0.3), 0.5)
    finger = _finger([(3.6, -3.5), (10.35, -1.45), (10.35, -1.0), (3.6, -1.55)], 3.2, 1.2)
    pad = box((8.75, 10.45), 1.3, (-1.2, -0.8), 0.08)
    horn = disc(1.15, (-0.1, 0.3), 0, 12).trim().turned(-90)
    screws = join(disc(0.17, (-2.47, 2.47), 0, 6).trim().turned(roll=90).at(x, 0, -1.2) for x in (1.2, 3.0))
    return _Link(palm + finger, _servo(-90).at(*_JAW), horn + screws, (pad,))


def _jaw() -> _Link:
    yoke = _prong(2.2, (1.95, 2.45), 1.0).pair().at(*_JAW) + box((3.85, 4.75), 4.9, (1.02, 3.02))
    finger = _finger([(4.6, 1.7), (8.7, 1.45), (10.45, 1.05), (10.45, 1.4), (8.4, 2.4), (4.6, 3.0)], 2.5, 1.2)
    # Leaning, so that it faces the fixed pad squarely when the jaw is about half open.
    pad = box((-1.7, 0.0), 1.3, (0.0, 0.4), 0.08).turned(-16).at(10.35, 0, 0.7)
    return _Link(yoke + finger, patch((3.8, 4.8), 1.2, (1.6, 2.4)), _screws(2.45).at(*_JAW), (pad,))


def _at_wrist(link: _Link) -> _Link:
    printed, black, steel, *pads = (each.turned(roll=_TWIST).at(*_ROLL) for each in (*link[:3], *link.pads))
    return _Link(printed, black, steel, tuple(pads))


def _links() -> Iterator[tuple[str, Vec3, Vec3, tuple[float, float], float, _Link]]:
    """Each joint's name, origin, axis, limits and rest, with the link that it turns."""
    twist, across = rotator_to_matrix((0.0, 0.0, _TWIST)), (0.0, 1.0, 0.0)
    yield "shoulder_pan", _PAN, (0.0, 0.0, 1.0), (-110.0, 110.0), 0.0, _shoulder()
    yield "shoulder_lift", _LIFT, across, (-100.0, 100.0), -50.0, _upper_arm()
    yield "elbow_flex", _ELBOW, across, (-96.83, 96.83), 30.0, _forearm()
    yield "wrist_flex", _WRIST, across, (-95.0, 95.0), 65.0, _wrist()
    yield "wrist_roll", _ROLL, (1.0, 0.0, 0.0), (-157.21, 157.21), 0.0, _at_wrist(_hand())
    yield "gripper", vec3(twist @ _JAW + _ROLL), vec3(-twist[:, 1]), (-10.0, 100.0), 15.0, _at_wrist(_jaw())


def _add(kit: Kit, link: _Link) -> None:
    kit.add("plastic", link.printed, color="#f2b91e", roughness=0.55)
    kit.add("plastic", link.black, color="#232326")
    kit.add("steel", link.steel)
    kit.add("rubber", *link.pads)


def _with_servos(asset: Asset) -> Asset:
    in_hand = [index for joint in asset.joints[-2:] for index in joint.colliders]
    return powered(asset, _INERTIAS, _STS3215, gripping=in_hand)


@kind(
    "robot arm, arm, robotic arm, robot, manipulator, lerobot arm, so101 arm, so101 robot, so101 robot arm",
    mass=sum(link.mass for link in _INERTIAS),
    front=True,
    finish=_with_servos,
)
def so101(kit: Kit) -> None:
    """An SO-101 robot arm with five joints and a gripper."""
    _add(kit, _base())
    with contextlib.ExitStack() as chain:
        for name, origin, axis, limits, rest, link in _links():
            chain.enter_context(kit.hinge(name, origin, axis, limits, rest=rest))
            _add(kit, link)


@kind("stacking cube, stacking block, small block, little cube, little block", mass=0.04)
def small_cube(kit: Kit, size: Annotated[float, 1, 10] = 4.4) -> None:
    """A cube that fits a small robot's gripper."""
    kit.add("plastic", box(size, size, size, bevel=size * 0.025), color="#e0a63c")
    kit.surface("top", size * 0.95, size * 0.95, size)
