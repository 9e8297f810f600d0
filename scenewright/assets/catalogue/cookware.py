"""What food is cooked, cut and eaten with. Utensils lie along Y, with the handle towards +Y."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    basin,
    box,
    curve,
    disc,
    hoop,
    join,
    kind,
    lathe,
    pad,
    prism,
    rod,
    slab,
    tube,
    vessel,
)


def _stem(start: float, end: float, rise: float) -> Solid:
    """The flat handle of a piece of cutlery, which leaves its head `rise` above the table and widens to its end."""
    along = np.array([0, 0.15, 0.4, 0.7, 0.9, 0.97, 1])
    heights = np.array([rise, rise + 0.25, rise * 0.8, 0.4, 0.2, 0.2, 0.2])
    path = np.stack([0 * along, start + (end - start) * along, heights], axis=1)
    radii = np.array([0.5, 0.35, 0.5, 0.85, 1, 0.7, 0.02])
    # Flattened about its own path, which squashing the whole tube would lower too.
    return tube(path * (1, 1, 5), radii, sides=8).stretched(z=0.2)


@kind("cooking pot, stockpot, casserole, saucepan, stew pot, dutch oven", mass=2.2)
def pot(kit: Kit, diameter: Annotated[float, 16, 36] = 28, height: Annotated[float, 8, 30] = 13) -> None:
    """An open cooking pot with two handles."""
    radius, z = diameter / 2, height - 2.2
    y = (radius**2 - 16) ** 0.5 - 0.1
    handle = tube(curve((-4, y, z), (-4.5, y + 5, z + 0.6), (4.5, y + 5, z + 0.6), (4, y, z)), 0.55).as_hull()
    body = vessel([(radius - 0.9, 0), (radius - 0.1, 0.7), (radius, height)], 0.35, 0.7, sides=32)
    kit.add("steel", body, hoop(radius - 0.1, 0.3, 32).at(z=height - 0.3))
    kit.add("black_metal", handle.pair())
    kit.surface("inside", diameter * 0.92 - 1.2, diameter * 0.92 - 1.2, 0.7, round=True, inside=True)


@kind("frying pan, frypan, skillet, wok, saute pan", mass=1.1)
def pan(kit: Kit) -> None:
    """A frying pan with a wooden handle."""
    body = vessel([(11.2, 0), (12.2, 0.8), (13.5, 4.6)], 0.4, 0.6, sides=32)
    kit.add("black_metal", body.at(y=-1), rod((0, 12.1, 3.7), (0, 16, 4.5), 0.7).trim())
    kit.add("oak", rod((0, 15, 4.3), (0, 27, 6.4), 1.15))
    kit.surface("inside", 21, (-11.5, 9.5), 0.6, round=True, inside=True)


@kind("baking sheet, baking pan, oven tray, roasting tin, cookie sheet", mass=0.7)
def baking_tray(kit: Kit) -> None:
    """A shallow tray for the oven."""
    kit.add("steel", basin([(2.4, 0), (3, 2.6)], 28, 40, wall=0.6, floor=0.5), color="#77797d")
    kit.surface("inside", 24, 36, 0.5, inside=True)


@kind("chopping board, bread board, chopping block, cheese board", mass=0.9)
def cutting_board(kit: Kit) -> None:
    """A wooden board with a handle."""
    kit.add("oak", slab(25, 36, 1.8, 3, 0.4).at(y=-4), slab(5, 11, (0.05, 1.75), 2.4, 0.4).at(y=17))
    kit.add("black_metal", disc(0.8, (1, 1.85), 0).at(y=20).trim())
    kit.surface("top", 22.5, (-20.5, 12.5), 1.8)


@kind("kitchen knife, chef knife, carving knife, paring knife, bread knife", mass=0.14)
def knife(kit: Kit) -> None:
    """A cook's knife."""
    edge = curve((-1.5, -12), (1.7, -9), (1.9, -3), (1.9, 2), steps=6)
    blade = prism([*edge, (-1.8, 2), (-1.8, -8)], (0.55, 0.75))
    rivets = join(disc(0.28, (1, 1.38), 0).at(-0.8, y) for y in (4.5, 7.2, 9.9))
    handle = box((-1.9, 0.3), (2, 12), 1.3, 0.45)
    kit.add("steel", (blade + rivets).shaped_like((blade + handle).as_box()))
    kit.add("plastic", handle.trim(), color="#232427")


@kind("table knife, dinner knife, spreader", mass=0.06)
def butter_knife(kit: Kit) -> None:
    """A blunt table knife."""
    edge = curve((-0.7, -9.5), (0.9, -9.8), (1.5, -6), (0.9, 0), steps=6)
    blade = prism([*edge, (-0.8, 0)], (0.25, 0.45))
    kit.add("steel", (blade + box((-0.8, 0.7), (-0.4, 9.5), 0.7, 0.3)).as_box())


@kind("dinner fork, table fork, cutlery, silverware", mass=0.045)
def fork(kit: Kit) -> None:
    """A table fork."""
    tines = [
        tube([(x, -9.3, 0.8), (x, -7.4, 0.3), (x, -5, 0.15)], [0.05, 0.17, 0.2], sides=5) for x in (-1, -0.34, 0.34, 1)
    ]
    head = prism([(1.2, -5.3), (1.15, -4), (0.4, -2.4), (-0.4, -2.4), (-1.15, -4), (-1.2, -5.3)], 0.3)
    kit.add("steel", join([*tines, head, _stem(-2.8, 9.3, 0.3)]).flattened().as_box())


@kind("tablespoon, teaspoon, soup spoon, dessert spoon", mass=0.045)
def spoon(kit: Kit) -> None:
    """A table spoon."""
    scoop = vessel(curve((0.5, 0), (1.5, 0.1), (2, 0.9), steps=3), 0.15, 0.15, sides=16).stretched(y=1.5)
    kit.add("steel", (scoop.at(y=-6) + _stem(-3.2, 9, 0.75)).flattened().as_box())


@kind("soup ladle, dipper, scoop", mass=0.13)
def ladle(kit: Kit) -> None:
    """A ladle, resting on its bowl and the end of its handle."""
    cup = vessel(curve((1.8, 0), (4, 0.6), (4.3, 4), steps=4), 0.2, 0.3, sides=20).at(y=-9)
    shaft = tube(curve((0, -4.9, 3.6), (0, -2, 5), (0, 4, 2.4), steps=5), 0.35, sides=6)
    grip = rod((0, 3.5, 2.6), (0, 13.5, 0.45), 0.8).flattened()
    kit.add("steel", (cup + shaft).shaped_like((cup + shaft + grip).as_hull()))
    kit.add("walnut", grip)


@kind("turner, fish slice, flipper", mass=0.09)
def spatula(kit: Kit) -> None:
    """A slotted turner with a wooden handle."""
    bars = [box((x - 0.65, x + 0.65), (-11.6, -6), 0.25, 0) for x in (-2.85, -0.95, 0.95, 2.85)]
    heel = prism([(3.5, -6), (3, -4.6), (0.5, -3.6), (-0.5, -3.6), (-3, -4.6), (-3.5, -6)], 0.25)
    neck = tube([(0, -4.2, 0.35), (0, -1, 1.1), (0, 3, 0.8)], 0.33, sides=6)
    blade, grip = join([*bars, box(7, (-13, -11.6), 0.25, 0), heel, neck]), box(2, (2.5, 13), 1.4, 0.5)
    kit.add("black_metal", blade.shaped_like((blade + grip).as_box()))
    kit.add("oak", grip.trim())


@kind("egg beater, balloon whisk", mass=0.08)
def whisk(kit: Kit) -> None:
    """A wire whisk."""
    loop = tube(
        curve((0.5, 0, 0), (2, 0, 6), (9, 0, 19), (-9, 0, 19), (-2, 0, 6), (-0.5, 0, 0), steps=16), 0.1, sides=5
    )
    wires, grip = (part.turned(roll=-85).at(y=2).grounded() for part in (loop.ring(5), disc(1, (-10.5, 1.5))))
    kit.add("chrome", wires.as_box())
    kit.add("rubber", grip.as_box(), color="#b8382f")


@kind("pastry roller", mass=0.5)
def rolling_pin(kit: Kit) -> None:
    """A wooden rolling pin."""
    barrel = disc(2.9, (-12.5, 12.5), 0.6, 16).turned(roll=90).grounded().as_box()
    grip = lathe([(0.7, 12.5), (0.8, 14), (1.4, 18), (1.1, 20.5), (0, 21)], sides=12).turned(roll=90).at(z=2.9)
    kit.add("pine", barrel)
    kit.add("walnut", grip.as_box().pair())


@kind("dish sponge, kitchen sponge, scourer, scouring pad, bath sponge", mass=0.02)
def sponge(kit: Kit) -> None:
    """A yellow sponge with a green scouring side."""
    kit.add("wool", pad(7, 10.5, 2.8, 0.5), color="#f0cf45")
    kit.add("wool", box(6.9, 10.4, (2.8, 3.6), 0.25), color="#2f7a4c")


@kind("kitchen roll, kitchen towel, paper towel roll, kitchen paper", mass=0.5)
def paper_towel(kit: Kit) -> None:
    """A roll of kitchen paper on a wooden stand."""
    kit.add("paper", disc(5.8, (1.6, 24.5), 0.4, 24), box((5.6, 5.8), (0, 6.5), (1.9, 24.2), 0).trim(), color="#fbfaf6")
    finial = lathe([(0.9, 24.5), (0.9, 27), (1.6, 28.2), (1.2, 29.5), (0, 30)], sides=12)
    kit.add("oak", disc(7.5, 1.6, 0.4, 24), finial)
