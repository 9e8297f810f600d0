"""Bathroom fixtures and furniture."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    Kit,
    basin,
    box,
    carcass,
    curve,
    dial,
    disc,
    double_doors,
    frame,
    kind,
    leg,
    oblong,
    panelled,
    plaque,
    pull,
    rod,
    sheet,
    shelves,
    slab,
    swinging,
    tap,
    tray,
    tube,
)

_WHITE = "#f7f7f5"


@kind("loo, lavatory, wc, water closet, toilet bowl, toilet tank, cistern", mass=32, front=True, mount="floor")
def toilet(kit: Kit) -> None:
    """A close-coupled toilet with its lid down."""
    foot = oblong([(0, 0), (12.5, 0), (12.5, 1.5), (11, 6), (11, 22), (0, 22)], 50, 25).at(-4)
    outside, hollow = curve((8, 15), (17, 21), (18, 39), steps=6), curve((12.5, 40), (12, 29), (5, 26), steps=4)
    bowl = oblong([(0, 15), *outside, (17, 40), *hollow, (0, 26)], 48, 36)
    bowl = bowl.shaped_like(basin([(8, 0), (17, 14), (18, 25)], 48, 36, wall=5, floor=11).at(z=15)).at(10)
    tank = oblong([(0, 38), (3, 38), (4, 40), (5, 76), (0, 76)], 19, 42).at(-24)
    neck = box((-32, -8.5), 24, (20, 39.8), 2)
    kit.add("ceramic", foot, bowl, neck, tank, slab(21, 45, (76, 79), 5, 0.8).at(-24), color=_WHITE)
    seat = [(11.5, 40.3), (17.8, 40.3), (18.5, 40.9), (18.5, 41.4), (17.6, 42), (12.3, 42), (11.5, 41.2), (11.5, 40.3)]
    kit.add("ceramic", oblong(seat, 46, 37).at(11.5).trim(), color=_WHITE)
    kit.add("ceramic", slab(21, 9, (26, 26.3), 4.4, 0).at(10).trim(), color="#a9cfdc")
    hinges = rod((-11.5, 5, 42), (-11.5, 10, 42), 1.4).pair()
    kit.add("chrome", hinges.trim(), dial(-14.8, 14, 70, 1.6, 1.6), box((-13.6, -12.8), (7, 14), (69.3, 70.7)).trim())
    kit.surface("tank", (-33, -15), 41, 79)
    lid = [(0, 42.3), (17.8, 42.3), (18.5, 42.9), (18.5, 43.6), (17.6, 44.2), (0, 44.2)]
    with kit.hinge("lid", (-10.6, 0, 43), (0, -1, 0), (0, 92)):
        kit.add("ceramic", oblong(lid, 46, 37).at(11.5), color=_WHITE)
        kit.surface("seat", (-8, 31), 31, 44.2, round=True)


@kind("bath, tub, bath tub, soaking tub", mass=60, front=True, mount="floor")
def bathtub(kit: Kit, width: Annotated[float, 140, 200] = 170) -> None:
    """A free-standing bath, with its tap at the back."""
    side = curve((28, 0), (33, 10), (38, 58), steps=5)
    kit.add("ceramic", basin(side, 78, width, wall=4.5, floor=8), color=_WHITE)
    kit.add("chrome", tap(20, 15).at(-36.6, 0, 56.5), disc(3, (8, 8.2), 0).trim())
    kit.surface("inside", 38, width - 50, 8, inside=True)


@kind(
    "washbasin, basin, bathroom sink, sink basin, hand basin, vanity, vanity unit, washstand",
    mass=38,
    front=True,
    mount="floor",
)
def sink(kit: Kit, width: Annotated[float, 70, 160] = 90) -> None:
    """A basin and tap on a wooden vanity unit."""
    y = width / 2
    kit.add("ceramic", basin(curve((7, 0), (9.4, 1), (10, 13), steps=4), 38, 52, 1.4, 1.5).at(4.5, 0, 74), color=_WHITE)
    legs = leg((19, y - 5, 0), (19, y - 5, 16), 1.5, 2.2).four()
    kit.add("oak", carcass((-25, 21.5), width - 2, (16, 71), lid=False), legs)
    kit.add("marble", box(50, width, (71, 74), 0.5))
    kit.add("chrome", tap(30, 14).at(-19.5, 0, 74), disc(2.2, (75.5, 75.7), 0).trim())
    door = panelled(21.5, (0.2, y - 1), (16, 70.7))
    double_doors(kit, 23.5, y - 1, ("oak", door), ("black_metal", pull(23.5, (3, 52), (3, 65))))
    kit.surface("basin", (-9, 18), 41, 75.5, inside=True)
    for span in ((26.5, y - 1), (1 - y, -26.5)):
        kit.surface("top", 48, span, 74)
    shelves(kit, "oak", (-23.2, 21), width - 5.6, (17.8,))


@kind("shower stall, shower cubicle, shower enclosure, shower cabin", mass=85, front=True, mount="floor")
def shower(kit: Kit, width: Annotated[float, 75, 150] = 90) -> None:
    """A glass shower cubicle with a tiled back."""
    y = width / 2
    kit.add("tiles", box((-45, -42), width, (7, 205), 0), color="#9dbfc0")
    kit.add("ceramic", box(88, width - 2, 4, 0), tray(90, width, 7, 4, 0.8), color=_WHITE)
    flank = frame(1.8, 84, (7, 200), 1.8).as_box().turned(yaw=90).at(0, y - 2).pair()
    kit.add("black_metal", flank)
    door, pane = frame((42, 43.8), (0, y - 1), (7, 200), 1.8).as_box(), plaque(42.9, (1, y - 2), (8, 199))
    kit.add("black_metal", door.mirrored())
    with swinging(kit, "door", 43.8, (y - 1, 0)):
        kit.add("black_metal", door)
        kit.add("glass", pane)
        kit.add("chrome", pull(43.8, (5, 95), (5, 120)))
    kit.add("glass", pane.mirrored(), plaque(0, 82, (8, 199)).turned(yaw=90).at(0, y - 2).pair())
    riser = tube(
        [
            (-39, 0, 105),
            (-39, 0, 180),
            *curve((-39, 0, 188), (-39, 0, 197), (-28, 0, 197), steps=4),
            (-12, 0, 197),
            (-10, 0, 194),
        ],
        1.1,
    )
    mixer = rod((-39.5, -13, 105), (-39.5, 13, 105), 2.4)
    kit.add("chrome", riser, mixer, disc(11, (192, 194)).at(-10), disc(4, (4, 4.2), 0).trim())
    kit.surface("tray", 80, width - 10, 4, inside=True)


@kind("towel rail, towel bar, towel holder, towel shelf", mass=2.2, front=True, mount="wall")
def towel_rack(kit: Kit, width: Annotated[float, 45, 100] = 60) -> None:
    """A shelf above a rail, with a towel hanging from it."""
    y = width / 2 - 2
    arm = tube([(-10, y, 44), (-3, y, 44), (3, y, 40)], 0.7) + box((-11, -10), 3, (40, 50), 0.2).at(y=y)
    kit.add("chrome", arm.pair(), rod((3, -y - 1, 40), (3, y + 1, 40), 0.8))
    kit.add("oak", box(22, width, (50, 52)))
    over = [(3 + 1.6 * np.cos(turn), 40 + 1.6 * np.sin(turn)) for turn in np.linspace(0, np.pi, 5)]
    path = [(5, 0), (5, 14), (4.8, 28), *over, (1.2, 25), (1, 8)]
    across = np.linspace(8 - y, y - 8, 13)
    cloth = np.array([[(x + 0.014 * (40 - z) * np.sin(at * 0.5), at, z) for x, z in path] for at in across])
    kit.add("wool", sheet(cloth).grounded().as_box(), color="#7fa3b8")
    kit.surface("top", 21, width - 1, 52)


@kind(
    "toilet roll holder, toilet paper hanger, toilet paper dispenser, loo roll holder",
    mass=0.6,
    front=True,
    mount="wall",
)
def toilet_paper_holder(kit: Kit) -> None:
    """A roll on an arm, beneath a ledge that holds a spare."""
    arm = tube([(-6.5, 7, 15), (0, 7, 15), (0.5, 7, 10), (0.5, 6.4, 9.4), (0.5, -6.5, 9.4)], 0.45)
    kit.add("black_metal", box(14, 17, (17, 17.8), 0.2), box((-7, -6.3), 17, (11, 17), 0.2), arm)
    roll = disc(5.2, (-5, 5), 0.3, 24).turned(roll=90).at(0.5, 0, 9)
    kit.add("paper", roll, box((5.5, 5.7), 9.6, 9, 0), color="#fbfaf6")
    kit.add("cardboard", rod((0.5, -5.08, 9), (0.5, 5.08, 9), 2).trim())
    kit.surface("top", 13.5, 16.5, 17.8)


@kind("bathroom cabinet, mirror cabinet, medicine cupboard", mass=9, front=True, mount="wall")
def medicine_cabinet(kit: Kit) -> None:
    """A shallow cabinet with a mirrored door and open shelves beside it."""
    kit.add("plastic", carcass((-9, 7.5), 64, (0, 62)), box((-7.2, 7.5), (6.4, 8), (1.8, 60.2), 0), color=_WHITE)
    with swinging(kit, "door", 9, (-32, 8), 110):
        kit.add("plastic", box((7.5, 9), (-32, 8), 62), color=_WHITE)
        kit.add("chrome", plaque(9, (-30.5, 6.5), (1.5, 60.5)))
    kit.add("plastic", box((-7.2, 7), (-30.2, 6.4), (30.8, 32), 0), color=_WHITE)
    shelves(kit, "oak", (-7.2, 7.4), (8, 30.2), (1.8, 32))
    for number, z in enumerate((1.8, 32), 1):
        kit.surface(f"shelf {number}", 13, (-29.5, 6), z, inside=True)


@kind("bathroom mat, bath rug, shower mat", mass=0.6, mount="floor", role="covering")
def bath_mat(kit: Kit, width: Annotated[float, 50, 120] = 80, depth: Annotated[float, 35, 80] = 50) -> None:
    """A soft, striped mat."""
    kit.add("wool", slab(depth, width, 1.2, 5, 0.4), color="#7fa3b8")
    kit.add("wool", *(box(depth - 2, 2.5, (1, 1.28), 0).at(y=width / 2 - at).pair().trim() for at in (8, 13)))
    kit.surface("top", depth - 4, width - 4, 1.2)


@kind("hamper, laundry hamper, laundry bin, washing basket, clothes basket", mass=1.8, mount="floor")
def laundry_basket(kit: Kit) -> None:
    """A tall wicker hamper with a linen cuff."""
    kit.add("wicker", basin([(6, 0), (9, 54)], 38, 48, wall=1.2, floor=1.5))
    cuff = oblong([(8.9, 45), (9.3, 54), (8.4, 54.6), (7.5, 54), (7.2, 47)], 38.6, 48.6)
    kit.add("linen", cuff.trim(), color="#efeadf")
    kit.add("leather", tube(curve((-6, 24.2, 47), (-6, 25, 38), (6, 25, 38), (6, 24.2, 47)), 0.6).as_box().pair())
    kit.surface("inside", 26, 36, 1.5, inside=True)


@kind("bathroom scales, weighing scale, scales", mass=1.6, front=True, mount="floor")
def bathroom_scale(kit: Kit) -> None:
    """Flat digital scales."""
    kit.add("ceramic", slab(30, 30, (0.8, 2.6), 4, 0.4), color=_WHITE)
    kit.add("rubber", disc(2, 0.8).at(11, 11).four(), box((-12, -8), 8, (2.5, 2.68), 0).trim())
    kit.add("steel", slab(17, 8, (2.4, 2.7), 3.5, 0).at(3, 7.5).pair().trim())
    kit.surface("top", 26, 26, 2.6)
