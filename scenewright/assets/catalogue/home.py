"""Heating, cooling and housework."""

from typing import Annotated

import numpy as np

from scenewright.assets.catalogue.outdoors import add_fire
from scenewright.assets.kit import (
    Kit,
    add_as_one,
    box,
    disc,
    egg,
    hoop,
    join,
    kind,
    lathe,
    pad,
    patch,
    rod,
    side_view,
    slab,
    snug,
    tube,
    wire,
)


@kind("heater, central heating radiator", mass=22, front=True, mount="floor")
def radiator(kit: Kit, width: Annotated[float, 40, 160] = 90) -> None:
    """A column radiator on feet."""
    places = np.linspace(3 - width / 2, width / 2 - 3, round(width / 6.5))
    column = box((1.2, 6.5), 4.4, (8, 66), 1.8).ring(2)
    pipes = join(rod((0, 2 - width / 2, z), (0, width / 2 - 2, z), 2.6) for z in (12, 62))
    body = (join(column.at(y=y) for y in places) + pipes).as_box()
    kit.add("plastic", body, box((1.8, 6.2), 3.4, 9).at(y=width / 2 - 3).four(), color="#efece4")
    kit.add(
        "brass", (wire(1, (0, 0, 12), (0, 4, 12)) + disc(1, 14) + disc(1.8, (14, 18))).at(y=width / 2 + 2).as_hull()
    )


@kind("hearth, mantelpiece, mantel, fire place", mass=180, front=True, mount="floor")
def fireplace(kit: Kit) -> None:
    """A stone fireplace with a log fire and a mantelpiece."""
    jamb = box((-24, 12), (42, 66), (5, 80), 1) + box((-24, 14), (40, 68), (5, 17), 1).trim()
    kit.add("marble", jamb.pair(), box((-24, 13), 134, (80, 106), 1), box((-24, 16), 140, (102, 107), 1.5))
    kit.add("walnut", box((-24, 20), 150, (107, 112), 0.8))
    kit.add("granite", box((-24, 32), 146, 5, 1), color="#55524f")
    lining = box((-23.9, -19), 84, (5, 80), 0) + box((-19, 9), (39, 42), (5, 80), 0).pair()
    kit.add("brick", lining, color="#4a3029")
    add_fire(kit, (-3, 0, 5), 0.55, 300)
    kit.surface("top", (-22, 18), 146, 112)


@kind("electric fan, desk fan, table fan, ventilator", mass=2.2, front=True)
def fan(kit: Kit) -> None:
    """A desk fan in a wire cage."""
    blades = egg(6.2, 4.4, 0.25).turned(roll=22).at(7.6).ring(4)
    rib = wire(0.12, (2, 0, 4.5), (13, 0, 4.5), (16.5, 0, 0), (13, 0, -4), (4, 0, -4), sides=3)
    cage = rib.ring(20) + hoop(15.5, 0.4, 32)
    motor = egg(5, 5, 7).at(z=-6) + disc(3, (-1, 4.9), 0.6)
    blades, cage, motor = (solid.turned(pitch=-90).at(4, 0, 27) for solid in (blades, cage, motor))
    stand = lathe([(0, 0), (10.5, 0), (10.5, 1.6), (3, 4), (0, 4)]) + wire(1.8, (0, 0, 3), (-4, 0, 12), (-3, 0, 25))
    add_as_one(kit, ("plastic", "#7fb5aa", stand + motor), ("plastic", None, blades), ("steel", None, cage))


@kind("vacuum, hoover, upright vacuum", mass=6, front=True, mount="floor")
def vacuum_cleaner(kit: Kit) -> None:
    """An upright vacuum cleaner."""
    head = side_view([(-12, 1), (17, 0), (17, 4.5), (4, 9), (-12, 10)], 30, 1.2)
    body = disc(8.5, (10, 27), 3) + lathe([(8.5, 56), (8.5, 61), (5, 68), (0, 69)])
    wheels = disc(6, (14, 17.5), 1).turned(roll=90).at(-9, 0, 6).pair()
    grip = wire(1.5, (-9, 0, 95), (-9, 0, 110), (-20, 0, 109), (-19, 0, 97), (-9, 0, 96))
    hose = wire(1.6, (-6, 7, 16), (-9, 13, 22), (-9, 12, 66), (-8, 3, 72)) + box((16, 18), 31, (0.5, 3.5), 0.7)
    add_as_one(
        kit,
        ("plastic", "#b8342f", head + body.at(-3)),
        ("rubber", None, wheels + grip + hose),
        ("plastic", "#79828c", disc(8, (27, 56)).at(-3)),
        ("steel", None, disc(1.3, (55, 97)).at(-9)),
    )


@kind("sweeping brush, besom, broomstick, push broom", mass=0.7, mount="floor")
def broom(kit: Kit) -> None:
    """A broom that stands on its bristles."""
    tufts = join(
        lathe([(0, 0), (1.7, 0), (1, 9)], 6).trim().at(x, y) for x in (-2.6, 0, 2.6) for y in np.linspace(-15, 15, 12)
    )
    kit.add("plastic", slab(8, 34, (8.5, 12), 2, 0.8), disc(1.8, (12, 17)), disc(1.4, (124, 135), 0.6), color="#c2412f")
    kit.add("wicker", tufts.as_box(), color="#d9b96c")
    kit.add("pine", disc(1.15, (17, 124)))


@kind("watering pot, sprinkling can", mass=0.7, front=True)
def watering_can(kit: Kit) -> None:
    """A watering can with a brass rose."""
    body = lathe([(0, 0), (10, 0), (10, 1), (9.6, 1.4), (9, 21), (6, 24), (6, 25), (5.4, 25), (5.4, 20), (0, 20)], 28)
    spout = tube([(8, 0, 4), (25, 0, 24)], [2.2, 1.1], 10)
    handle = wire(0.9, (-9, 0, 4), (-19, 0, 10), (-18, 0, 30), (0, 0, 35), (7, 0, 22))
    kit.add("plastic", body, snug(spout), snug(handle), color="#4c8464")
    rose = lathe([(1.1, 0), (3.8, 4), (3.4, 4.7), (0, 5.2)], 16).turned(pitch=-42).at(24.6, 0, 23.5)
    kit.add("brass", snug(rose))


@kind("present, gift box, parcel, package", mass=0.6)
def gift(kit: Kit) -> None:
    """A wrapped box with a bow."""
    bands = patch(22.9, 3, (0.05, 16.1)) + patch(3, 22.9, (0.05, 16.15))
    loop = wire(0.6, (0, 0, 16.4), (6, 0, 16), (7, 0, 21), (3, 0, 20.5), (0, 0, 16.6)).stretched(y=2.2).turned(yaw=45)
    add_as_one(
        kit,
        ("paper", "#bd3a3a", box(22, 22, 13) + pad(22.7, 22.7, (12, 16), 0.3)),
        ("brass", None, bands + loop.ring(4)),
    )
