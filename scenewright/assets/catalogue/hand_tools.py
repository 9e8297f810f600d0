"""Tools, as they lie on a bench."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    add_as_one,
    box,
    disc,
    extruded,
    hoop,
    kind,
    lathe,
    pad,
    patch,
    smoothed,
    tube,
    wire,
)


@kind("claw hammer, mallet", mass=0.65)
def hammer(kit: Kit) -> None:
    """A claw hammer with a wooden handle."""
    handle = lathe([(0, 0), (1.7, 0.2), (1.5, 4), (1.7, 12), (1.1, 22), (1.2, 31.6), (0, 31.6)], 12).stretched(y=0.8)
    claw = extruded(
        [(1.6, 28), (1.6, 31.4), (-2, 31.4), (-5.4, 30), (-7.6, 27), (-4.6, 28.7), (-2, 28)], (-1.3, 1.3), 0.2
    )
    face = lathe([(1.3, 1.5), (1, 3), (1.55, 4), (1.55, 5.4), (0, 5.6)], 12).turned(pitch=-90).at(y=29.7)
    add_as_one(kit, ("oak", None, handle.turned(roll=90)), ("steel", "#8d9196", claw + face))


@kind("screw driver", mass=0.09)
def screwdriver(kit: Kit) -> None:
    """A flat-bladed screwdriver."""
    grip = tube([(0, y, 0) for y in (0, 0.2, 1, 7, 8.4, 9.6, 10)], [0, 1, 1.45, 1.45, 0.95, 1.3, 0], 24, ribs=6)
    tip = extruded([(-0.3, 18.5), (-0.5, 19.6), (-0.3, 21), (0.3, 21), (0.5, 19.6), (0.3, 18.5)], (-0.1, 0.1))
    add_as_one(kit, ("plastic", "#d2382f", grip), ("steel", None, wire(0.3, (0, 9.8, 0), (0, 19, 0), sides=8) + tip))


@kind("spanner, monkey wrench", mass=0.2)
def wrench(kit: Kit) -> None:
    """A spanner with one open end and one ring."""
    turns = np.radians(np.linspace(122, 418, 14))
    jaw = extruded(
        [*np.stack([np.cos(turns), np.sin(turns)], axis=1) * 2.2, (1, -0.2), (0, -0.7), (-1, -0.2)], 0.8, 0.1
    )
    ring = lathe([(1, 0), (1.6, 0), (1.6, 0.9), (1, 0.9), (1, 0)], 16).at(y=-9.5)
    add_as_one(kit, ("steel", None, jaw.turned(yaw=15).at(y=9) + ring + box(1.5, (-8.3, 7.6), (0.15, 0.65), 0.2)))


@kind("handsaw, hand saw, wood saw", mass=0.5)
def saw(kit: Kit) -> None:
    """A handsaw with a wooden handle."""
    teeth = [(6 - 0.05 * y + 0.7 * (index % 2), y) for index, y in enumerate(np.linspace(0, 48, 61))]
    blade = extruded([*teeth, (-2, 48), (-6, 0)], (0.9, 1.1))
    cheek = extruded(smoothed([(-6.5, -3), (-6.5, 5), (0, 7), (6, 2), (6, -3)], closed=True), 2, 0.3)
    grip = hoop(3.4, 1.1, 20).stretched(1.35).turned(yaw=-14).at(-0.6, -5.6, 1)
    screws = disc(0.5, (2, 2.1)).at(-3, 2) + disc(0.5, (2, 2.1)).at(2, 1)
    add_as_one(kit, ("walnut", "#9a5a2e", cheek + grip), ("steel", None, blade), ("brass", None, screws))


@kind("power drill, cordless drill, electric drill, power tool", mass=1.6, front=True)
def drill(kit: Kit) -> None:
    """A cordless drill, standing on its battery."""
    motor = lathe([(0, -9), (2.6, -9), (3.2, -7), (3.2, 3), (2.5, 5), (0, 5)], 16)
    chuck = lathe([(2.6, 4), (2.6, 6.6), (2, 6.8), (1.9, 9.6), (1, 11), (0, 11)], 16) + disc(2.7, (-9.6, -8.6))
    motor, chuck, bit = (solid.turned(pitch=-90).at(z=20) for solid in (motor, chuck, disc(0.3, (11, 17))))
    grip = pad(4.4, 3.6, 14, 1.7).turned(pitch=-10).at(-3.5, 0, 4.5)
    dark = (
        box((-6, 6.5), 8, 4, 0.7) + chuck + box((0, 2.2), 1.4, (13.8, 16.4), 0.5) + patch((-6, 1), 6.45, (19.4, 20.6))
    )
    body = motor + grip + box((-5.8, 5), 7, (4, 5.8), 0.8)
    add_as_one(kit, ("plastic", "#e6ae22", body), ("rubber", None, dark), ("steel", None, bit))


@kind("spade, garden spade", mass=1.9, mount="floor")
def shovel(kit: Kit) -> None:
    """A digging shovel, lying down."""
    blade = extruded(
        [(10.5, -22), *smoothed([(10.5, -24), (11, -44), (0, -54), (-11, -44), (-10.5, -24)]), (-10.5, -22)], 0.6
    )
    socket = tube([(0, -38, 0.3), (0, -22, 1.2), (0, -10, 1.8)], [0.2, 2, 2], 10)
    fork = wire(1, (0, 38, 1.8), (6, 42, 1.8), (6, 53, 1.8)) + wire(1, (0, 38, 1.8), (-6, 42, 1.8), (-6, 53, 1.8))
    wood = wire(1.7, (0, -12, 1.8), (0, 39, 1.8), sides=10) + disc(1.6, (-7, 7)).turned(pitch=90).at(0, 52, 1.8)
    add_as_one(kit, ("plastic", "#3f6350", blade + socket + fork), ("oak", None, wood))


@kind("torch, electric torch, flash light", mass=0.25)
def flashlight(kit: Kit) -> None:
    """An electric torch, switched off."""
    body = lathe([(0, 0), (1.7, 0.1), (1.7, 12), (2.6, 15), (2.6, 18), (2.2, 18), (2.2, 17.6)], 20)
    dark = disc(1.8, (2, 8), 0.1, 20) + box((1.4, 2.1), 1, (9, 11))
    parts = ("plastic", "#c9392f", body), ("rubber", None, dark), ("ceramic", None, disc(2.25, (17, 17.7), 0, 20))
    add_as_one(kit, *((material, color, solid.turned(pitch=90).turned(yaw=200)) for material, color, solid in parts))
