"""Plants for indoors and out, and stones."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import Kit, Solid, curve, join, kind, lathe, leaf, lump, tube
from scenewright.assets.kit.solid import unit

_GOLDEN_ANGLE = 137.5


def _pot(kit: Kit, material: str, radius: float, height: float) -> None:
    side = curve((radius * 0.72, 0), (radius, height * 0.25), (radius, height), steps=4)
    kit.add(material, lathe([(0, 0), *side, (radius * 0.9, height), (radius * 0.9, height * 0.88)]))
    kit.add("soil", lathe([(radius * 0.9, height * 0.9), (0, height * 0.92)], sides=24).projected().trim())


@kind("plant, houseplant, house plant, pot plant, indoor plant, fig, ficus, palm", mass=12, uniform=True, mount="floor")
def potted_plant(kit: Kit, height: Annotated[float, 60, 220] = 135) -> None:
    """A tall, broad-leaved plant in a pot."""
    random, scale = np.random.default_rng(4), height / 135
    crown: list[Solid] = []
    for yaw, lean, top, count in ((20, 6, 114, 14), (150, 19, 94, 11), (265, 19, 78, 10)):
        stem = curve((2, 0, 26), (2, 0, top * 0.7), (lean, 0, top), steps=6)
        stalk = tube(stem, np.linspace(0.9, 0.4, 7), sides=5).turned(yaw=yaw)
        for index, along in enumerate(np.linspace(0.36, 1, count)):
            x, z = (np.interp(along * 6, range(7), stem[:, axis]) for axis in (0, 2))
            length = random.uniform(25, 31) * (1.12 - 0.3 * along)
            blade = leaf(length, length * 0.58, random.uniform(35, 65))
            pitch = 18 + 52 * along**3 + random.uniform(-6, 10)
            crown.append(
                blade.turned(pitch, index * _GOLDEN_ANGLE, random.uniform(-18, 18)).at(x, 0, z).turned(yaw=yaw)
            )
        crown.append(stalk)
    kit.add("foliage", join(crown).as_hull().scaled(scale))
    _pot(kit, "ceramic", 17 * scale, 31 * scale)


@kind("succulent, desk plant, little plant, herb, fern, aloe", mass=1.1, uniform=True)
def small_plant(kit: Kit, height: Annotated[float, 12, 50] = 26) -> None:
    """A leafy plant in a clay pot."""
    leaves = [
        leaf(13 + 5 * along, 4.2, 85 - 55 * along, steps=4).turned(48 + 42 * along, index * _GOLDEN_ANGLE).at(z=8.5)
        for index, along in enumerate(np.linspace(0, 1, 24))
    ]
    kit.add("foliage", join(leaves).as_hull().scaled(height / 26), color="#5b9048")
    _pot(kit, "clay", height * 0.24, height * 0.38)


@kind("cacti", mass=1.5, uniform=True)
def cactus(kit: Kit, height: Annotated[float, 12, 120] = 30) -> None:
    """A cactus with two arms, in a clay pot."""
    rise = np.array([7, 12, 20, 26, 28.4, 29.6, 30])
    stems = [tube(np.outer(rise, (0, 0, 1)), [2.6, 3.1, 3.3, 3.1, 2.4, 1.3, 0], sides=36, ribs=9)]
    for side, z in ((1, 15), (-1, 18)):
        bend = curve((0, side, z), (0, side * 7, z - 1), (0, side * 6.5, z + 6), steps=5)
        path = np.vstack([bend, bend[-1] + np.outer((1.2, 1.9, 2.1), (0, 0, 1))])
        stems.append(tube(path, [1.4, 1.5, 1.7, 1.9, 2, 1.9, 1.5, 0.7, 0], sides=28, ribs=7))
    kit.add("foliage", join(stem.as_hull() for stem in stems).scaled(height / 30), color="#5f8a5c")
    _pot(kit, "clay", height * 0.21, height * 0.3)


@kind("flower, tulip, rose, bunch of flowers, vase of flowers", mass=0.9, uniform=True)
def bouquet(kit: Kit, height: Annotated[float, 20, 70] = 38) -> None:
    """Tulips in a jar."""
    bloom = lathe([*curve((0, 0), (3.1, 0.2), (2.3, 4), (1.3, 5.2), steps=4), (0, 3.8)], sides=8).trim()
    blooms, greens = [], []
    for index, lean in enumerate(np.linspace(1.5, 11, 9)):
        top, yaw = 33 - lean * 0.55, index * _GOLDEN_ANGLE
        blooms.append(bloom.turned(pitch=-lean * 3).at(lean, 0, top - 0.3).turned(yaw=yaw))
        greens.append(tube(curve((0.8, 0, 12), (1, 0, top - 9), (lean, 0, top), steps=4), 0.25, 4).turned(yaw=yaw))
        greens.append(leaf(16, 3, 55, steps=4).turned(80, yaw + 60).at(z=12))
    kit.add("wax", join(blooms).shaped_like(join(blooms + greens).as_hull()).scaled(height / 38), color="#e2566c")
    kit.add("foliage", join(greens).scaled(height / 38), color="#5b9048")
    jar = lathe([(0, 0), *curve((4.2, 0), (7, 6), (3.4, 12), (3.8, 15), steps=6), (3.3, 15), (0, 12)])
    kit.add("ceramic", jar.scaled(height / 38))


def _leaves_over(radius: float, count: int, length: float, random: np.random.Generator) -> Solid:
    """Small one-sided leaves scattered over a ball. Their normals lean outwards, so that they shade as one mass."""
    out = unit(random.normal(size=(count, 3)) + np.array([0.5, 0, 0.3]))
    facing = unit(out + random.uniform(-0.45, 0.45, (count, 3)))
    along = unit(np.cross(facing, random.normal(size=(count, 3))))
    across = np.cross(facing, along) * 0.62
    centers = out * radius * random.uniform(0.82, 1.06, (count, 1))
    positions = (centers[:, None] + np.stack([along, across, -along, -across], axis=1) * length / 2).reshape(-1, 3)
    triangles = (np.arange(count)[:, None] * 4 + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)
    return Solid(positions, np.repeat(unit(facing + out), 4, axis=0), positions[:, :2], triangles)


def _crown(radius: float, rise: float, clumps: int, leaves: int, leaf_length: float) -> Solid:
    """Leafy clumps over a dome; `leaves` is for each clump."""
    random = np.random.default_rng(clumps)
    pieces = [lump(radius * 0.62, seed=0, sides=8).projected()]
    for index, level in enumerate(np.linspace(-0.3, 0.97, clumps)):
        size = radius * random.uniform(0.33, 0.43)
        clump = lump(size * 0.84, index, sides=8).projected() + _leaves_over(size, leaves, leaf_length, random)
        reach = (radius - size) * np.sqrt(1 - level**2)
        pieces.append(
            clump.trim().turned(pitch=60 * level).at(reach, 0, rise * level).turned(yaw=index * _GOLDEN_ANGLE)
        )
    return join(pieces).trim()


@kind("oak tree, apple tree, maple tree, broadleaf tree", mass=600, uniform=True, mount="floor")
def tree(kit: Kit, height: Annotated[float, 150, 1500] = 450) -> None:
    """A round-crowned tree."""
    crown = _crown(185, 100, clumps=14, leaves=118, leaf_length=25).at(z=285)
    kit.add("foliage", crown.as_hull().scaled(height / 450), color="#5f8c40", roughness=0.85)
    trunk = lathe([(0, 0), (24, 0), (16, 16), (13, 60), (11, 180), (8, 260)], sides=12)
    boughs = tube(curve((0, 0, 140), (15, 0, 190), (70, 0, 255), steps=3), [8, 7, 5.5, 4], 6).ring(3)
    kit.add("bark", (trunk + boughs).scaled(height / 450))


@kind("conifer, fir, fir tree, spruce, evergreen, christmas tree", mass=350, uniform=True, mount="floor")
def pine_tree(kit: Kit, height: Annotated[float, 100, 2000] = 500) -> None:
    """A conifer with drooping boughs."""
    random = np.random.default_rng(7)
    boughs = [lathe([(0, 85), (80, 85), (0, 500)], sides=8)]
    for index, along in enumerate(1 - np.linspace(1, 0.01, 300) ** 0.62):
        length = (170 - 150 * along) * random.uniform(0.82, 1.08)
        bough = leaf(length, 9 + length * 0.17, 20, steps=2).turned(
            random.uniform(-30, -12), 0, random.uniform(-20, 20)
        )
        boughs.append(bough.turned(yaw=index * _GOLDEN_ANGLE).at(z=135 + 370 * along))
    kit.add("grass", join(boughs).trim().as_hull().scaled(height / 500), color="#35603f")
    kit.add("bark", lathe([(0, 0), (19, 0), (13, 18), (11, 110)], sides=12).scaled(height / 500))


@kind("shrub, hedge", mass=25, uniform=True, mount="floor")
def bush(kit: Kit, height: Annotated[float, 30, 250] = 80) -> None:
    """A rounded shrub."""
    crown = _crown(58, 34, clumps=10, leaves=150, leaf_length=8.5).at(z=24).flattened()
    kit.add("foliage", crown.as_hull().scaled(height / 80), color="#53823f", roughness=0.85)


@kind("stone, boulder, pebble", mass=110, uniform=True, mount="floor")
def rock(kit: Kit, width: Annotated[float, 5, 500] = 60, seed: Annotated[int, 0, 9999] = 0) -> None:
    """A weathered boulder; each seed gives another."""
    stone = lump(30, seed, sides=24, facets=16).stretched(0.85, 1.15, 0.8).at(z=12).flattened().projected().as_hull()
    kit.add("granite", stone.scaled(width / float(np.ptp(stone.positions[:, 1]))))
