"""Small electrical things."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    add_as_one,
    box,
    disc,
    egg,
    extruded,
    hoop,
    join,
    kind,
    lathe,
    pad,
    patch,
    slab,
    smoothed,
    tube,
    wire,
)

_BLACK = "#26272a"


@kind("tablet computer, ipad, e-reader", mass=0.48)
def tablet(kit: Kit) -> None:
    """A tablet, lying face up."""
    icons = join(patch(2, 2, (0.78, 0.81)).at(x, y) for x in (-8, -4, 0, 9) for y in (-5.4, -1.8, 1.8, 5.4))
    add_as_one(
        kit,
        ("plastic", _BLACK, slab(25, 17.6, 0.7, 1.2, 0.2)),
        ("plastic", "#3f6f9e", slab(23.4, 16, (0.7, 0.78), 0.6, 0)),
        ("plastic", "#d5e4ee", icons),
    )


@kind("remote, tv remote, television remote, clicker, zapper", mass=0.12)
def remote_control(kit: Kit) -> None:
    """A television's remote control."""
    buttons = join(patch(0.8, 0.9, (1.8, 2)).at(x, y) for x in (1.6, 3, 4.4, 5.8) for y in (-1.3, 0, 1.3))
    dial = (
        hoop(1.3, 0.3, 16).at(-2.4, 0, 1.8) + disc(0.6, (1.8, 2.05), 0.1).at(-2.4) + disc(0.45, 2, 0.1).at(-6.8, -1.2)
    )
    power = disc(0.5, (1.8, 2.05), 0.1).at(-6.8, 1.2)
    add_as_one(
        kit,
        ("plastic", _BLACK, slab(17.5, 4.6, 1.8, 1.3, 0.5)),
        ("rubber", "#b4b7bc", buttons + dial),
        ("rubber", "#d23b32", power),
    )


@kind("controller, gamepad, joypad", mass=0.25)
def game_controller(kit: Kit) -> None:
    """A games console's controller."""
    half = [(-4.5, 3), (-4.5, 7), (2, 8.4), (7, 8), (6.5, 4.6), (2.4, 3.4)]
    body = extruded(smoothed([*half, *((x, -y) for x, y in reversed(half))], closed=True), 3, 0.8)
    sticks = (disc(0.5, (3, 3.8)) + disc(1, (3.7, 4.2))).at(0.8, 2.2).pair()
    cross = (patch(2.4, 0.8, (3, 3.3)) + patch(0.8, 2.4, (3, 3.3))).at(-1.4, 4.9)
    buttons = disc(0.42, (3, 3.35), 0.1).at(1.05).ring(4).at(-1.4, -4.9)
    add_as_one(kit, ("plastic", None, body), ("rubber", None, sticks + cross), ("plastic", "#3f7fd0", buttons))


@kind("compact disc, compact disk, disc, disk, dvd, blu-ray", mass=0.016)
def cd(kit: Kit) -> None:
    """A compact disc, a little thicker than life so that it shows."""
    disk = lathe([(0.75, 0), (6, 0), (6, 0.2), (0.75, 0.2), (0.75, 0)], 40)
    turns = np.radians(np.linspace(0, 26, 4))
    ray = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    gleam = extruded([*ray * 5.8, *ray[::-1] * 2.1], (0.2, 0.23)).ring(2)
    add_as_one(
        kit,
        ("plastic", "#c9ced6", disk),
        ("plastic", "#8d949e", lathe([(1.9, 0.1), (1.9, 0.23), (0.75, 0.23)], 24)),
        ("plastic", "#a6d8dc", gleam),
        ("plastic", "#d8b4dc", gleam.turned(yaw=26)),
    )


@kind("alarm, bedside clock, desk clock, table clock", mass=0.3, front=True)
def alarm_clock(kit: Kit) -> None:
    """A wind-up alarm clock with two bells."""
    case = lathe([(0, -2.4), (4.8, -2.4), (5.4, -1.6), (5.4, 2.4), (4.7, 2.4), (4.7, 1.6)], 28)
    hands = patch((0, 3.6), 0.25, (2, 2.1)).turned(yaw=180) + patch((0, 2.5), 0.35, (2, 2.1)).turned(yaw=30)
    marks = patch((3.7, 4.3), 0.2, (1.8, 1.9)).ring(12)
    bell = lathe([(0, 6), (2.6, 6), (2.3, 7.2), (1.2, 8), (0, 8.2)], 16) + disc(0.25, (5, 8.7))
    metal = bell.turned(roll=32).at(z=6.4).pair() + wire(0.35, (1.2, 2.6, 2.4), (2.2, 4, 0)).four()
    handle = wire(0.18, (0, -4.4, 13.6), (0, -3, 16.4), (0, 3, 16.4), (0, 4.4, 13.6))
    case, face, hands = (solid.turned(pitch=-90).at(z=6.4) for solid in (case, disc(4.8, 1.8, 0, 28), hands + marks))
    parts = (
        ("plastic", "#c73f36", case),
        ("paper", None, face),
        ("rubber", None, hands),
        ("brass", None, metal + handle),
    )
    add_as_one(kit, *parts, flat_below=1)


@kind("wireless, transistor radio, portable radio, boombox", mass=1.4, front=True)
def radio(kit: Kit) -> None:
    """A portable radio with a dial and an aerial."""
    grille = join(patch((5.5, 5.7), (-1, 10.5), (z, z + 0.5)) for z in np.arange(3.4, 13, 1.15))
    knobs = join(disc(1.3, 1.2).turned(pitch=-90).at(5.5, y, 5) for y in (-9, -4.6))
    aerial = wire(0.18, (-3.5, 10, 15), (-3.5, -2, 32))
    handle = wire(0.55, (0, -10, 15), (0, -10, 20.5), (0, 10, 20.5), (0, 10, 15))
    add_as_one(
        kit,
        ("plastic", "#5c9c98", pad(10.6, 26, 16, 2.2)),
        ("plastic", "#efe6d0", box((5, 5.5), 23, (2, 14))),
        ("walnut", None, grille + knobs + handle + patch((5.5, 5.6), (-10.4, -3.2), (9, 12.4))),
        ("brass", None, aerial + patch((5.6, 5.7), (-6.2, -5.9), (9, 12.4))),
    )


@kind("headset, earphones, pair of headphones", mass=0.25)
def headphones(kit: Kit) -> None:
    """Headphones, lying flat."""
    arc = np.linspace(-1.75, 1.75, 17)
    band = tube(np.stack([-10 * np.cos(arc) - 1, 8.2 * np.sin(arc), 0 * arc], axis=1), 0.6).stretched(z=2.6)
    cup, cushion = (
        solid.turned(roll=90).turned(yaw=12).at(3, 5.6)
        for solid in (disc(4, 2.8, 1, 20), hoop(3, 1.25, 20).at(z=-0.6) + disc(3, (-0.4, 0), 0))
    )
    add_as_one(kit, ("plastic", "#b93a34", band + cup.pair()), ("leather", _BLACK, cushion.pair()), flat_below=3)


@kind("digital camera, dslr", mass=0.6, front=True)
def photo_camera(kit: Kit) -> None:
    """A camera with a short lens."""
    lens = disc(2.9, 4.6, 0.3, 24) + disc(3.1, (1.4, 3.2), 0.1, 24)
    top = box(4.2, 13.2, (5.8, 7.6), 0.4) + box(3.8, 3.8, (7, 9.2), 0.8) + disc(0.9, (7.6, 8.3)).at(y=4.6).pair()
    add_as_one(
        kit,
        ("leather", _BLACK, box(4, 13, 6, 0.6) + lens.turned(pitch=-90).at(2, 0, 3.5)),
        ("steel", None, top + hoop(2.4, 0.15, 24).turned(pitch=-90).at(6.6, 0, 3.5)),
        ("ceramic", "#23385c", egg(0.5, 2.2, 2.2, 16).at(6.6, 0, 3.5)),
    )
