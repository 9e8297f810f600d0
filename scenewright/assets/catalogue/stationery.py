"""Things to write with, and things made of paper."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    add_as_one,
    box,
    disc,
    extruded,
    hoop,
    join,
    kind,
    lathe,
    patch,
    slab,
    tube,
    vessel,
    wire,
)

_INK = "#55585e"


def _lines(x: tuple[float, float], y: tuple[float, float], z: float, step: float) -> Solid:
    """Rows of print on a page whose top is at the back."""
    rows = enumerate(np.arange(*x, step))
    ragged = (y[1] - y[0]) * 0.3
    return join(patch(step * 0.35, (y[0] + ragged * (row % 5 == 4), y[1]), (z, z + 0.03)).at(at) for row, at in rows)


@kind("ballpoint, ballpoint pen, biro, fountain pen, marker, marker pen, felt-tip", mass=0.015)
def pen(kit: Kit) -> None:
    """A ballpoint pen, lying down."""
    barrel = lathe([(0.45, 2), (0.58, 4), (0.58, 12.6), (0, 12.9)], 12)
    fittings = lathe([(0, 0), (0.45, 2)], 12) + disc(0.62, (7, 7.4)) + disc(0.26, (12.7, 14))
    clip = box((0.55, 0.8), 0.3, (8.5, 12.5), 0.08).turned(yaw=-30)
    add_as_one(kit, ("plastic", "#24478f", barrel.turned(roll=90)), ("steel", None, (fittings + clip).turned(roll=90)))


@kind("lead pencil, crayon", mass=0.007)
def pencil(kit: Kit) -> None:
    """A yellow pencil with an eraser, lying down."""
    parts = (
        ("plastic", "#eab62c", disc(0.42, (2, 16), 0, 6)),
        ("pine", None, lathe([(0.12, 0.6), (0.42, 2)], 6)),
        ("rubber", None, lathe([(0, 0), (0.12, 0.6)], 6)),
        ("steel", None, disc(0.42, (16, 17), 0, 6)),
        ("rubber", "#e58f8f", disc(0.38, (17, 17.8), 0.1, 6)),
    )
    add_as_one(kit, *((material, color, solid.turned(roll=90)) for material, color, solid in parts))


@kind("pencil holder, pen pot, pencil cup, pen cup, desk tidy", mass=0.2)
def pen_holder(kit: Kit) -> None:
    """A pot with three pencils in it, and room for more."""
    kit.add("ceramic", vessel([(4.2, 0), (4.2, 10)], 0.4, 0.6, sides=24), color="#3f6b78")
    for yaw, color in ((140, "#eab62c"), (185, "#c9463d"), (240, "#3d8a5a")):
        shaft, point = (
            solid.turned(pitch=-9).at(1.7, 0, 0.7).turned(yaw=yaw)
            for solid in (disc(0.4, 14, 0, 6), lathe([(0.4, 14), (0, 16)], 6))
        )
        kit.add("plastic", shaft.shaped_like((shaft + point).as_hull()), color=color)
        kit.add("pine", point.trim())
    kit.surface("inside", (-0.8, 3), 3.8, 0.6, round=True, inside=True)


@kind("notepad, note pad, exercise book, jotter, diary, journal, sketchbook", mass=0.25)
def notebook(kit: Kit) -> None:
    """A notebook with a wire binding."""
    covers = slab(21, 15, 0.15, 0.6, 0) + slab(21, 15, (1.15, 1.3), 0.6, 0)
    pages = patch(20.6, 14.6, (0.15, 1.15)) + patch((-6, -2), 8, (1.3, 1.34))
    coil = join(hoop(0.68, 0.06, 8).turned(pitch=90).at(x, 7.3, 0.73) for x in np.linspace(-9.5, 9.5, 12))
    add_as_one(kit, ("paper", "#2f7f79", covers), ("paper", None, pages), ("black_metal", None, coil))


@kind("file, file folder, binder, dossier, document folder", mass=0.15)
def folder(kit: Kit) -> None:
    """A card folder with papers showing."""
    back = extruded([(-16, 12), (16, 12), (16, -11), (-5, -11), (-6, -12.8), (-15, -12.8), (-16, -11)], 0.15)
    covers = back + patch(32, (-10, 12), (0.55, 0.7)) + patch(32, (11.8, 12), (0.15, 0.55))
    papers = patch(29.7, 21, (0.15, 0.5)).turned(yaw=3).at(y=-0.6) + patch((-11, -7), 11, (0.7, 0.74))
    add_as_one(kit, ("paper", "#ddb66a", covers), ("paper", "#fbfaf6", papers))


@kind("sheet of paper, piece of paper, document, page, letter, paperwork, printout", mass=0.06)
def paper(kit: Kit) -> None:
    """A few printed sheets of A4."""
    sheets = join(patch(29.7, 21, (z, z + 0.1)).turned(yaw=yaw) for z, yaw in ((0, 5), (0.1, -3), (0.2, 0)))
    print_ = _lines((-8, 12), (-8, 8), 0.3, 1.1) + patch((-12, -11), (-2, 8), (0.3, 0.33))
    add_as_one(kit, ("paper", "#fbfaf6", sheets), ("paper", _INK, print_))


@kind("gazette, tabloid, broadsheet, daily paper", mass=0.2)
def newspaper(kit: Kit) -> None:
    """A folded newspaper."""
    pages = box(28, 36, 0.6, 0.25) + box(28, 35.4, (0.5, 1.2), 0.3).at(0.3)
    title = join(patch((-12, -9), 1.5, (1.2, 1.23)).at(y=y) for y in (11, 9, 7, 3.5, 1.5, -0.5, -2.5, -4.5, -6.5, -8.5))
    columns = join(_lines((start, 13), (y, y + 7), 1.2, 0.9) for start, y in ((-3, 9), (-3, 0.7), (7, -7.6), (7, -16)))
    rules = patch((-8, -7.8), 32, (1.2, 1.23)) + patch((-6.6, -4.8), (-10, 16), (1.2, 1.23))
    photo = patch((-3.2, 5.6), (-16, -0.6), (1.2, 1.23))
    add_as_one(kit, ("paper", "#e2ded2", pages), ("paper", _INK, title + columns + rules), ("paper", "#7f9bb0", photo))


@kind("periodical, brochure, catalogue, catalog, comic, booklet", mass=0.25)
def magazine(kit: Kit) -> None:
    """A magazine with mountains on its cover."""
    covers = patch(28, 21.5, 0.08) + patch(28, 21.5, (0.52, 0.6)) + patch(28, (10.6, 10.75), (0.08, 0.52))
    title = join(patch((-12.5, -9), 2.2, (0.6, 0.63)).at(y=y) for y in np.linspace(-7.5, 7.5, 6))
    pages = patch(27.8, (-10.6, 10.6), (0.08, 0.52)) + title + _lines((-6, -1), (3, 9), 0.6, 1.3)
    peaks = extruded([(14, 10.7), (6, 10.7), (2, 6), (6, 2), (0, -4), (7, -10.7), (14, -10.7)], (0.6, 0.64))
    sun = disc(2.4, (0.6, 0.63), 0, 20).at(-4, -5)
    add_as_one(
        kit,
        ("plastic", "#d9573f", covers),
        ("paper", None, pages),
        ("plastic", "#27394f", peaks),
        ("plastic", "#f5cd62", sun),
    )


@kind("desk stapler", mass=0.25)
def stapler(kit: Kit) -> None:
    """A desk stapler."""
    arm = box((0, 15), 3.4, (0.9, 2.6), 0.7).turned(pitch=9).at(-7.5, 0, 1.8)
    steel = box((0, 14), 2, 1, 0.1).turned(pitch=7).at(-7, 0, 1.7) + patch((4.5, 7), 2.2, (1, 1.15))
    base = slab(16, 4, 1, 1.2) + box((-7.6, -4), 3, (1, 3.2))
    add_as_one(kit, ("plastic", "#c2362f", arm), ("rubber", None, base), ("steel", None, steel))


@kind("pair of scissors, shears", mass=0.07)
def scissors(kit: Kit) -> None:
    """Scissors, lying a little open."""
    blade = extruded([(-2.5, -0.3), (0, -0.7), (8, -0.5), (10.5, 0.3), (-2.5, 0.5)], (0, 0.18))
    grip = hoop(1.7, 0.45, 16).stretched(1.45).at(-6, 1.3) + wire(0.42, (-2, 0.1, 0), (-4, 0.6, 0))
    blades, grips = (half.turned(yaw=-13) + half.turned(yaw=-13).turned(roll=180) for half in (blade, grip))
    add_as_one(kit, ("plastic", "#e4722b", grips), ("steel", None, blades + disc(0.3, (-0.3, 0.3))))


@kind("straightedge, measuring stick", mass=0.03)
def ruler(kit: Kit) -> None:
    """A wooden ruler, 30 cm long."""
    ticks = join(tube([(1.6, y, 0.3), (1 if y % 5 else 0.3, y, 0.3)], 0.06, 4) for y in range(-15, 16))
    add_as_one(kit, ("pine", None, box(3.4, 31, 0.3, 0.08)), ("rubber", None, ticks))
