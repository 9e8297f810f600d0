"""Plants for indoors and out, and stones."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import Kit, Solid, curve, join, kind, lathe, leaf, lump, sphere, tube

_GOLDEN_ANGLE = 137.5


def _pot(kit: Kit, material: str, radius: float, height: float) -> None:
    side = curve((radius * 0.72, 0), (radius, height * 0.25), (radius, height), steps=4)
    kit.add(material, lathe([(0, 0), *side, (radius * 0.9, height), (radius * 0.9, height * 0.88)]))
    kit.add("soil", lathe([(radius * 0.9, height * 0.9), (0, height * 0.92)], sides=24).projected().trim())


@kind("plant, houseplant, house plant, pot plant, indoor plant, fig, ficus, palm", mass=12, mount="floor")
def potted_plant(kit: Kit, height: Annotated[float, 60, 220] = 135) -> None:
    """A tall, broad-leaved plant in a pot."""
    random, unit = np.random.default_rng(4), height / 135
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
    kit.add("foliage", join(crown).as_hull().scaled(unit))
    _pot(kit, "ceramic", 17 * unit, 31 * unit)


@kind("succulent, desk plant, little plant, herb, fern, aloe", mass=1.1)
def small_plant(kit: Kit, height: Annotated[float, 12, 50] = 26) -> None:
    """A leafy plant in a clay pot."""
    leaves = [
        leaf(13 + 5 * along, 4.2, 85 - 55 * along, steps=4).turned(48 + 42 * along, index * _GOLDEN_ANGLE).at(z=8.5)
        for index, along in enumerate(np.linspace(0, 1, 24))
    ]
    kit.add("foliage", join(leaves).as_hull().scaled(height / 26), color="#5b9048")
    _pot(kit, "clay", height * 0.24, height * 0.38)


@kind("cacti", mass=1.5)
def cactus(kit: Kit, height: Annotated[float, 12, 120] = 30) -> None:
    """A cactus with two arms, in a clay pot."""
    trunk = lathe([(2.4, 7), (3, 14), *curve((3, 26), (3, 30), (0, 30), steps=4)], sides=12)
    arms = []
    for side, z in ((1, 15), (-1, 18)):
        path = curve((0, side, z), (0, side * 7, z - 1), (0, side * 6.5, z + 7), steps=5)
        arms.append((tube(path, 1.7) + sphere(1.7, 8).at(*path[-1])).as_hull())
    kit.add("foliage", join([trunk, *arms]).scaled(height / 30), color="#5f8f58")
    _pot(kit, "clay", height * 0.21, height * 0.3)


@kind("flower, tulip, rose, bunch of flowers, vase of flowers", mass=0.9)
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


def _crown(radius: float, rise: float, clumps: int, leaves: int, leaf_length: float) -> tuple[Solid, Solid]:
    """Lumps of shade over a dome, and the loose leaves that cover them; `leaves` is for each lump."""
    random, size = np.random.default_rng(clumps), radius * 0.42
    blade = leaf(leaf_length, leaf_length * 0.66, 30, steps=2)
    cores = [lump(radius * 0.7, seed=0, sides=8)]
    cover: list[Solid] = []
    for index, level in enumerate(np.linspace(-0.3, 0.97, clumps)):
        tuft = join(
            blade.turned(pitch=random.uniform(-85, -50), roll=random.uniform(-30, 30))
            .at(size * 0.8)
            .turned(np.degrees(np.arcsin(up)), turn * _GOLDEN_ANGLE)
            for turn, up in enumerate(np.linspace(-0.35, 0.98, leaves))
        )
        spot = ((radius - size) * np.sqrt(1 - level**2), 0, rise * level)
        for pieces, piece in ((cores, lump(size * 0.82, index, sides=8)), (cover, tuft)):
            pieces.append(piece.turned(pitch=-25 * (1 - level)).at(*spot).turned(yaw=index * _GOLDEN_ANGLE))
    return join(cores).projected().trim(), join(cover)


@kind("oak tree, apple tree, maple tree, broadleaf tree", mass=600, mount="floor")
def tree(kit: Kit, height: Annotated[float, 150, 1500] = 450) -> None:
    """A round-crowned tree."""
    kit.mass *= (height / 450) ** 3
    cores, leaves = _crown(180, 105, clumps=14, leaves=28, leaf_length=46)
    kit.add("foliage", leaves.shaped_like((cores + leaves).as_hull()).at(z=288).scaled(height / 450), color="#64933f")
    kit.add("foliage", cores.at(z=288).scaled(height / 450), color="#3f6a30", roughness=1)
    trunk = lathe([(0, 0), (24, 0), (16, 16), (13, 60), (11, 180), (8, 260)], sides=12)
    boughs = tube(curve((0, 0, 140), (15, 0, 190), (70, 0, 255), steps=3), [8, 7, 5.5, 4], 6).ring(3)
    kit.add("bark", (trunk + boughs).scaled(height / 450))


@kind("conifer, fir, fir tree, spruce, evergreen, christmas tree", mass=350, mount="floor")
def pine_tree(kit: Kit, height: Annotated[float, 100, 2000] = 500) -> None:
    """A conifer with tiers of drooping boughs."""
    kit.mass *= (height / 500) ** 3
    boughs = [lathe([(0, 85), (85, 85), (0, 500)], sides=8)]
    for tier, along in enumerate(np.linspace(0, 1, 11)):
        length = 175 - 140 * along
        bough = leaf(length, length * 0.52, 22, steps=3).turned(pitch=-16 - 22 * along)
        boughs.append(bough.ring(9 - tier // 3).turned(yaw=tier * 23).at(z=140 + 352 * along**0.9))
    kit.add("grass", join(boughs).trim().as_hull().scaled(height / 500), color="#35603f")
    kit.add("bark", lathe([(0, 0), (19, 0), (13, 18), (11, 110)], sides=12).scaled(height / 500))


@kind("shrub, hedge", mass=25, mount="floor")
def bush(kit: Kit, height: Annotated[float, 30, 250] = 80) -> None:
    """A rounded shrub."""
    cores, leaves = (solid.at(z=24).flattened() for solid in _crown(58, 34, clumps=10, leaves=28, leaf_length=15))
    kit.add("foliage", leaves.shaped_like((cores + leaves).as_hull()).scaled(height / 80), color="#568a40")
    kit.add("foliage", cores.scaled(height / 80), color="#335c2c", roughness=1)


@kind("stone, boulder, pebble", mass=110, mount="floor")
def rock(kit: Kit, width: Annotated[float, 5, 500] = 60, seed: Annotated[int, 0, 9999] = 0) -> None:
    """A weathered boulder; each seed gives another."""
    kit.mass *= (width / 60) ** 3
    stone = lump(30, seed, sides=24, facets=16).stretched(0.85, 1.15, 0.8).at(z=12).flattened().projected().as_hull()
    kit.add("granite", stone.scaled(width / float(np.ptp(stone.positions[:, 1]))))
