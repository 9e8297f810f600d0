"""Fruit, vegetables and dishes. Round things are slightly flat beneath, so that they stay where they are put."""

from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from scenewright.assets.kit import (
    Kit,
    Solid,
    box,
    curve,
    dial,
    disc,
    grid,
    hoop,
    join,
    kind,
    lathe,
    leaf,
    oblong,
    prism,
    sheet,
    slab,
    sphere,
    tube,
)


def _resting(solid: Solid, sunk: float = 0.25) -> Solid:
    return solid.grounded(-sunk).flattened().as_hull()


def _lying(profile: ArrayLike, sunk: float = 0.25) -> Solid:
    """A profile turned about Y."""
    return _resting(lathe(profile, sides=16).turned(roll=90), sunk)


def _stalk(z: float) -> Solid:
    return tube(curve((0, 0, z), (0, 0, z + 1.4), (0.3, 0.5, z + 1.9), steps=3), 0.14, sides=5).as_hull()


def _sunflower(count: int, radius: float) -> list[tuple[float, float]]:
    """Places spread evenly over a disc, in no rows."""
    reaches = radius * np.sqrt((np.arange(count) + 0.5) / count)
    return [(reach * np.cos(2.4 * index), reach * np.sin(2.4 * index)) for index, reach in enumerate(reaches)]


@kind("fruit", mass=0.18, uniform=True)
def apple(kit: Kit, diameter: Annotated[float, 5, 12] = 8) -> None:
    """A red apple with a stalk."""
    cheek = curve((1.4, 0), (4.2, 0.6), (5.3, 7), (1.9, 7.2), steps=8)
    body = lathe([(0, 0.5), *cheek, (0.9, 6.9), (0, 6.3)], sides=20).as_hull()
    kit.add("plastic", body.scaled(diameter / 8), color="#b92c26", roughness=0.3)
    kit.add("bark", _stalk(6.2).scaled(diameter / 8))


@kind("tangerine, mandarin, clementine", mass=0.17, uniform=True)
def orange(kit: Kit, diameter: Annotated[float, 5, 11] = 7.6) -> None:
    """An orange."""
    radius = diameter / 2
    kit.add("leather", sphere(radius, sides=20).at(z=radius * 0.95).flattened().as_hull(), color="#f08a1c")
    kit.add("foliage", sphere(0.4).stretched(z=0.4).at(z=radius * 1.95).trim())


@kind("plantain", mass=0.13)
def banana(kit: Kit) -> None:
    """A banana, lying on its side."""
    path = curve((-2.2, -9.5, 1.05), (3.6, -5, 1.05), (3.6, 5, 1.05), (-2.8, 9.5, 1.05), steps=10)
    radii = [0.3, 1.1, 1.55, 1.7, 1.75, 1.75, 1.7, 1.55, 1.1, 0.45, 0.4]
    halves = [tube(path[part], radii[part]).flattened().as_hull() for part in (slice(0, 6), slice(5, 11))]
    kit.add("plastic", tube(path, radii).flattened().shaped_like(join(halves)), color="#eccb3e", roughness=0.55)
    kit.add("bark", *(sphere(0.45).at(*end).trim() for end in path[[0, -1]]))


@kind("", mass=0.18)
def pear(kit: Kit) -> None:
    """A green pear, standing up."""
    belly = curve((1.4, 0), (4.4, 0.6), (4, 4.6), (2.4, 6.4), steps=6)
    neck = curve((2.4, 6.4), (1.6, 7.6), (1.9, 10), (0, 10), steps=5)
    kit.add("plastic", lathe([(0, 0), *belly, *neck], sides=20).as_hull(), color="#b4bb48", roughness=0.5)
    kit.add("bark", _stalk(9.8))


@kind("citrus", mass=0.11)
def lemon(kit: Kit) -> None:
    """A lemon."""
    side = curve((0.7, -3.7), (3.7, -2.8), (3.7, 2.8), (0.7, 3.7))
    kit.add("leather", _lying([(0, -4.2), *side, (0.4, 4.3), (0, 4.4)]), color="#f2d531")


@kind("kiwi fruit", mass=0.08)
def kiwi(kit: Kit) -> None:
    """A kiwi fruit."""
    kit.add("wool", _resting(sphere(2.5, 16).stretched(y=1.35)), color="#8a7040")


@kind("grape, bunch of grapes", mass=0.3)
def grapes(kit: Kit) -> None:
    """A bunch of black grapes."""
    rows = ((-5.6, 1), (-3.8, 2), (-1.9, 3), (0, 4), (2, 4), (3.9, 3))
    berries = [
        sphere(1.15, 8).at((index - (count - 1) / 2) * 2.05, y + 0.5 * layer, 1 + 1.7 * layer)
        for layer in range(3)
        for y, across in rows
        if (count := across - layer) > 0
        for index in range(count)
    ]
    kit.add("plastic", join(berries).flattened().as_hull(), color="#56305f")
    kit.add("bark", tube([(0, 4, 2.4), (0.2, 5.6, 2.8), (0.8, 6.4, 2.9)], 0.2, sides=5))


@kind("melon", mass=3.5)
def watermelon(kit: Kit) -> None:
    """A striped watermelon."""
    rind = sphere(10, 32).stretched(z=1.25)
    latitudes = np.linspace(-1.5, 1.5, 15)
    turns = np.array([-0.13, 0, 0.13])[:, None] + 0.04 * (-1) ** np.arange(15)
    round_it = np.cos(latitudes) * 10.08
    stripe = grid(
        np.stack([np.cos(turns) * round_it, np.sin(turns) * round_it, 0 * turns + np.sin(latitudes) * 12.6], -1)
    )
    rind, stripes = (part.turned(roll=90).at(z=9.5).flattened() for part in (rind, stripe.ring(11)))
    kit.add("plastic", rind.as_hull(), color="#76a64c")
    kit.add("plastic", stripes, color="#27562c")


@kind("", mass=0.13)
def tomato(kit: Kit) -> None:
    """A ripe tomato."""
    cheek = curve((1.4, 0), (4.5, 0.4), (4.7, 5.8), (1.3, 5.7))
    kit.add("plastic", lathe([(0, 0), *cheek, (0, 5.3)], sides=20).as_hull(), color="#d8321f", roughness=0.2)
    kit.add("foliage", leaf(2.3, 0.8, 35, steps=3).turned(22).ring(5).at(z=5.5), disc(0.2, (5.3, 6.5), 0).trim())


@kind("spud, sweet potato", mass=0.2)
def potato(kit: Kit) -> None:
    """A potato in its skin."""
    side = curve((0, -5), (3.6, -5), (3.4, -1), (2, 1), (3.8, 4.6), (0, 5), steps=10)
    kit.add("clay", _lying(side, 0.4).stretched(x=1.15), color="#bf9a62")
    eyes = ((0.9, -2.2, 5), (-1.2, 1.4, 4.8), (2.7, 0.6, 3.6), (2.2, 3, 3.7), (2.9, -2.6, 3.1))
    kit.add("bark", *(sphere(0.2, 6).at(*eye).trim() for eye in eyes))


@kind("shallot", mass=0.15)
def onion(kit: Kit) -> None:
    """A brown onion."""
    path = curve((1.3, 0), (5.4, 1), (4.8, 5.6), (0.4, 6), (0.25, 8.4), steps=10)
    kit.add("clay", lathe([(0, 0), *path, (0, 8.4)], sides=20).as_hull(), color="#c98b47", roughness=0.35)


@kind("cabbage, salad, head of lettuce, vegetable, greens", mass=0.45)
def lettuce(kit: Kit) -> None:
    """A round lettuce in its outer leaves."""
    across, up = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(0, 1, 7), indexing="ij")

    def wrapped(radius: float, reach: float, flare: float) -> Solid:
        latitude, turn = -1.2 + up * reach * (1 - 0.3 * across**2), across * 0.95
        out = radius + 0.3 * across + up**3 * (flare + 0.35 * np.cos(across * 4 * np.pi))
        level = out * np.cos(latitude)
        return sheet(np.stack([level * np.cos(turn), level * np.sin(turn), out * np.sin(latitude) + 5.6], axis=-1))

    heart = sphere(6, 16).at(z=5.6).flattened()
    inner, outer = wrapped(6.3, 2.3, 0.3).ring(4).flattened(), wrapped(6.9, 1.7, 1.2).ring(5).turned(yaw=25).flattened()
    kit.add("foliage", inner.shaped_like(join([heart, inner, outer]).as_hull()), color="#93c355")
    kit.add("foliage", heart, color="#c4dd86")
    kit.add("foliage", outer, color="#62a23f")


@kind("", mass=0.08)
def carrot(kit: Kit) -> None:
    """A carrot with its green top."""
    path = [(0, y, z) for y, z in ((-10.5, 0.1), (-9.8, 0.3), (-4, 0.9), (3, 1.35), (5.2, 1.4), (5.9, 1.4), (6, 1.4))]
    root = tube(path, [0.03, 0.45, 1.1, 1.55, 1.55, 0.9, 0.03], sides=12).flattened()
    greens = join(leaf(5.5, 1.3, 20, 3).turned(8, yaw).at(0, 5.6, 1.5) for yaw in (68, 90, 112))
    kit.add("clay", root.shaped_like((root + greens).as_hull()), color="#ec7c20")
    kit.add("foliage", greens)


@kind("courgette, zucchini", mass=0.3)
def cucumber(kit: Kit) -> None:
    """A cucumber."""
    path = [(1 - y * y / 70, y, 1.8) for y in (-12, -11.7, -10.5, -7, -3, 3, 7, 10.5, 11.7, 12)]
    body = tube(path, [0.03, 1, 1.8, 2.1, 2.1, 2.1, 2.1, 1.8, 1, 0.03], sides=12)
    kit.add("leather", _resting(body, 0.3), color="#2f6a30")


@kind("hen egg, boiled egg", mass=0.06)
def egg(kit: Kit) -> None:
    """A brown egg, on its side."""
    turns = np.linspace(0, np.pi, 13)
    side = np.stack([(2.2 * np.sin(turns) * (1 + 0.14 * np.cos(turns))).round(9), -2.9 * np.cos(turns)], axis=1)
    kit.add("wax", _lying(side, 0.2), color="#e7c49b")


@kind("loaf, loaf of bread, bread loaf", mass=0.6)
def bread(kit: Kit) -> None:
    """A crusty loaf with slashes in its top."""
    dome = curve((6.5, 2), (6.5, 6.5), (3.6, 8.6), (0.3, 8.6), steps=6)
    kit.add("clay", oblong([(0, 0), (5.4, 0), (6.2, 0.7), *dome, (0, 8.6)], 13, 25), color="#b87634")
    path = [(x, x * 0.45, 8.3 - 0.085 * x * x) for x in np.linspace(-4.4, 4.4, 7)]
    slash = tube(path, [0.05, 0.45, 0.62, 0.66, 0.62, 0.45, 0.05], sides=6)
    kit.add("clay", *(slash.at(y=y) for y in (-5.4, -1.8, 1.8, 5.4)), color="#efd9a8")


@kind("wedge of cheese, cheddar", mass=0.3)
def cheese(kit: Kit) -> None:
    """A wedge of cheese with holes."""
    kit.add("wax", prism([(0, -7.5), (4.5, 5.5), (2.4, 6.3), (0, 6.6), (-2.4, 6.3), (-4.5, 5.5)], 5), color="#f3cc55")
    top = [
        disc(radius, (4.9, 5.05), 0, 12).at(x, y) for x, y, radius in ((1.5, 3.5, 1), (-1.6, 2, 0.7), (0.2, -1.8, 0.8))
    ]
    side = join(dial(0, y, z, radius, 0.05) for y, z, radius in ((4.5, 2.4, 0.7), (8, 3.1, 1.05), (11.4, 1.6, 0.7)))
    kit.add("wax", join([*top, side.turned(yaw=-19.09).at(y=-7.5)]).trim(), color="#cf9c2e")


@kind("birthday cake, gateau, sponge cake", mass=1.3)
def cake(kit: Kit) -> None:
    """An iced cake with cream and cherries, on a board."""
    kit.add("wax", disc(11, (0.6, 9), 0.8, 32), color="#6a3d29")
    swirl = lathe([(1.5, 9), (1.6, 9.7), (0.9, 10.5), (0, 10.8)], sides=8).trim()
    kit.add("wax", hoop(10.8, 0.55, 32).at(z=4.6), hoop(11, 0.7, 32).at(z=1.2), swirl.at(8.2).ring(10))
    kit.add("plastic", sphere(0.9, 8).at(8.2, 0, 11.2).ring(10).shaped_like(disc(9, (9, 12))), color="#b5162b")
    kit.add("steel", disc(13, 0.6, 0.2, 32))


@kind("", mass=0.6)
def pizza(kit: Kit) -> None:
    """A pepperoni pizza."""
    kit.add(
        "clay", (disc(14.5, 1, 0.3, 32) + hoop(14, 1.05, 32).at(z=1.05)).shaped_like(disc(14.8, 1.7)), color="#d9a35c"
    )
    kit.add("clay", disc(13.3, (0.9, 1.15), 0, 32).trim(), color="#bb3a1e")
    kit.add("clay", disc(12.2, (1, 1.3), 0, 20).trim(), color="#f3d27d")
    kit.add("clay", *(disc(1.7, (1.2, 1.5), 0, 12).at(*at).trim() for at in _sunflower(13, 10.8)), color="#bb3a1e")
    basil = [leaf(2.6, 1.5, 5, 3).turned(yaw=70 * x).at(y, x, 1.65) for x, y in _sunflower(7, 9.5)]
    kit.add("foliage", *basil)


@kind("toastie", mass=0.2)
def sandwich(kit: Kit) -> None:
    """A cheese and salad sandwich."""
    for z in (0, 2.6):
        kit.add("clay", slab(10, 10.5, (z + 0.2, z + 1.48), 1.6, 0).trim(), color="#f1dfb4")
        kit.add("clay", slab(11, 11.5, (z, z + 1.4), 2, 0.2), color="#c08845")
    kit.add("foliage", *(leaf(6.6, 5, 8, 4).turned(yaw=yaw).at(z=1.75) for yaw in range(0, 360, 45)), color="#76b044")
    kit.add("plastic", disc(2.9, (1.8, 2.3), 0.1).at(2.8, 2.9).four().trim(), color="#d8321f")
    kit.add("wax", box(9.5, 9.5, (2.3, 2.6), 0).turned(yaw=20).shaped_like(box(10, 10, (1.4, 2.6))), color="#f3cc55")


@kind("doughnut", mass=0.07)
def donut(kit: Kit) -> None:
    """A ring doughnut with pink icing and sprinkles."""
    turns = np.linspace(0, 2 * np.pi, 13)
    section = np.stack([np.sin(turns), -np.cos(turns)], axis=1)
    kit.add("clay", lathe(section * 1.65 + (3, 1.65), sides=20).shaped_like(disc(4.6, 3.3)), color="#d29a55")
    kit.add("wax", lathe(section[3:10] * 1.74 + (3, 1.65), sides=20).trim(), color="#ee8fb0")
    sprinkle = box(0.2, 0.8, (3.2, 3.45), 0)
    kit.add("wax", *(sprinkle.turned(yaw=50 * n).at(2.7 + 0.3 * (n % 3)).turned(yaw=26 * n).trim() for n in range(14)))
