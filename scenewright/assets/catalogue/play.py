"""Toys and things for sport."""

import itertools

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    add_as_one,
    box,
    disc,
    egg,
    grid,
    hoop,
    join,
    kind,
    lathe,
    pad,
    patch,
    side_view,
    slab,
    smoothed,
    sphere,
    tube,
    wire,
)
from scenewright.assets.kit.solid import unit
from scenewright.core.arrays import Floats


def _panel(corners: Floats, radius: float) -> Solid:
    """The part of a ball between these corners, shaded as if it dipped into a seam."""
    center = unit(corners.mean(axis=0))
    across = np.cross(center, corners[0])
    corners = corners[np.argsort(np.arctan2(corners @ across, corners @ np.cross(across, center)))]
    edge = np.stack([corners, (corners + np.roll(corners, -1, axis=0)) / 2], axis=1).reshape(-1, 3)
    out = unit(np.array([center + (unit(np.vstack([edge, edge[0]])) - center) * part for part in (0, 0.5, 0.9, 1)]))
    normals = out.copy()
    normals[-1] += 2.5 * (out[-1] - center)
    return grid(out * radius, normals)


@kind("soccer ball, footy ball", mass=0.43)
def football(kit: Kit) -> None:
    """A black and white football."""
    golden = (1 + 5**0.5) / 2
    tips = np.array([np.roll((0, a, b * golden), shift) for a in (-1, 1) for b in (-1, 1) for shift in range(3)])
    near = np.isclose(np.linalg.norm(tips[:, None] - tips, axis=2), 2)
    faces = [face for face in itertools.combinations(range(12), 3) if near[np.ix_(face, face)].sum() == 6]
    hexagons = (np.array([2 * tips[a] + tips[b] for a, b in itertools.permutations(face, 2)]) for face in faces)
    white = join(_panel(corners, 11) for corners in hexagons)
    kit.add("rubber", white.shaped_like(sphere(11)).at(z=11), color="#f1f0ec", roughness=0.4)
    kit.add("rubber", join(_panel(2 * tip + tips[beside], 11) for tip, beside in zip(tips, near, strict=True)).at(z=11))


@kind("basket ball", mass=0.62)
def basketball(kit: Kit) -> None:
    """An orange basketball."""
    kit.add("rubber", sphere(11.92, 32).shaped_like(sphere(12)).at(z=12), color="#d4682a")
    seam = hoop(12 - 0.3 * 3**0.5 / 2, 0.3, 32)
    sides = hoop(8.5, 0.3, 32).at(z=8.2).turned(roll=90).pair()
    kit.add("rubber", (seam + seam.turned(roll=90) + seam.turned(pitch=90) + sides).at(z=12))


@kind("bat, softball bat", mass=0.9)
def baseball_bat(kit: Kit) -> None:
    """A wooden bat, lying down."""
    barrel = smoothed([(1.25, 22), (1.5, 36), (3.2, 56), (3.3, 82), (2.6, 84)])
    wood = lathe([(0, 0), (2.2, 0.2), (2.3, 1.2), (1.25, 2.4), *barrel, (0, 84)], 16)
    parts = ("pine", None, wood), ("rubber", None, disc(1.4, (2.4, 24), 0.1, 16))
    add_as_one(kit, *((material, color, solid.turned(roll=89.2)) for material, color, solid in parts))


@kind("racket, racquet, tennis racquet", mass=0.3)
def tennis_racket(kit: Kit) -> None:
    """A tennis racket, lying flat."""
    throat = wire(0.85, (0, -34, 0), (0.6, -25, 0), (4, -17, 0), (9.5, -11, 0))
    head = hoop(12.6, 0.95, 32).stretched(y=1.3) + throat + throat.turned(pitch=180)
    mains = (
        wire(0.09, (-reach, at, 0), (reach, at, 0), sides=3)
        for at in np.linspace(-11, 11, 15)
        for reach in [(12.6**2 - at**2) ** 0.5]
    )
    strings = join(mains)
    strings = (strings + strings.turned(yaw=90)).stretched(y=1.3)
    grip = disc(1.55, (33, 52), 0.3, 8).turned(roll=-90)
    add_as_one(kit, ("plastic", "#2a66b0", head), ("plastic", "#f0eecb", strings), ("rubber", None, grip))


@kind("die, gaming die", mass=0.008)
def dice(kit: Kit) -> None:
    """One six-sided die."""
    pairs = [(1, 1), (1, -1), (1, 0)]
    turns = {1: (0, 0), 6: (180, 0), 2: (90, 0), 5: (-90, 0), 3: (0, 90), 4: (0, -90)}
    pips = []
    for count, (pitch, roll) in turns.items():
        places = [(0, 0)] * (count % 2) + [(x * side, y * side) for x, y in pairs[: count // 2] for side in (1, -1)]
        pips += [disc(0.17, (0.9, 1.03), 0, 10).at(x / 2, y / 2).turned(pitch, 0, roll) for x, y in places]
    add_as_one(kit, ("plastic", "#f4f1e8", pad(2, 2, (-1, 1), 0.22)), ("rubber", None, join(pips)), flat_below=0.1)


@kind("model car, toy vehicle", mass=0.25, front=True)
def toy_car(kit: Kit) -> None:
    """A wooden toy car."""
    roofline = smoothed([(9, 1.4), (9, 5.2), (3.6, 5.4), (2, 9), (-5, 9), (-7, 5.4), (-9, 5), (-9, 1.4)])
    windows = side_view([(2.2, 5.7), (1, 7.9), (-1, 8.1), (-1, 5.7)], 7.1)
    windows += side_view([(-1.7, 5.7), (-1.7, 8.1), (-4, 7.9), (-5.4, 5.7)], 7.1)
    wheel, hub = (
        solid.turned(roll=90).at(5.2, 0, 2.1).four() for solid in (disc(2.1, (3.5, 4.9), 0.4, 16), disc(0.9, 5.1))
    )
    lamps = egg(0.5, 0.7, 0.7, 8).at(8.7, 2, 3.5).pair()
    add_as_one(
        kit,
        ("plastic", "#d23f34", side_view(roofline, 7, 0.5)),
        ("plastic", "#cfe6f0", windows + lamps),
        ("rubber", None, wheel),
        ("pine", None, hub),
        flat_below=0.5,
    )


@kind("skate board, longboard", mass=2.5, mount="floor")
def skateboard(kit: Kit) -> None:
    """A skateboard with kicked ends."""

    def deck(width: float, z: tuple[float, float]) -> Solid:
        kick = slab(22, width, z, width / 2 - 0.5, 0.1).at(2).turned(pitch=14).at(27.5)
        return (box(58, width, z, 0.1) + kick.ring(2)).at(z=8.6)

    wheels = disc(2.7, (6.5, 10), 0.6, 16).turned(roll=90).at(20, 0, 2.7).four()
    trucks = (tube([(20, -8, 2.7), (20, 8, 2.7)], 0.9) + box((18, 22), 5, (2.7, 8), 1)).ring(2)
    add_as_one(
        kit,
        ("plastic", "#2f8f9d", deck(20.5, (-1, 0))),
        ("rubber", "#efe3c0", wheels + patch((8, 11), 19, (8.6, 8.8))),
        ("steel", None, trucks),
        flat_below=0.5,
    )


@kind("hand weight, free weight", mass=6, mount="floor")
def dumbbell(kit: Kit) -> None:
    """A dumbbell with six-sided ends."""
    ends = disc(5.6, (7, 14.5), 0.7, 6).turned(roll=90).pair()
    add_as_one(kit, ("rubber", None, ends), ("steel", None, disc(1.5, (-7, 7)).turned(roll=90)), flat_below=0.1)
