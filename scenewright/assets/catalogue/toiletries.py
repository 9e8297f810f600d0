"""Things for washing and cleaning."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    box,
    curve,
    disc,
    grid,
    hoop,
    join,
    kind,
    lathe,
    oblong,
    pad,
    plaque,
    prism,
    rod,
    sheet,
    slab,
    sphere,
    tube,
    vessel,
)

_PAPER = "#fbfaf6"


def _folded(kit: Kit, depth: float, width: float, height: float, color: str) -> None:
    """Cloth in two layers, with the fold at the front and woven bands near the ends."""
    x, half = depth / 2, height / 2
    layers = [pad((-x, x - half * 0.4), width, z, half * 0.45) for z in ((0, half), (half, height))]
    fold = pad((x - 2 * height, x), width - 0.1, height, half * 0.9)
    kit.add("wool", join([*layers, fold]).as_box(), color=color)
    band = box((half * 0.5 - x, x - half), width * 0.035, (height - 0.1, height + 0.05), 0)
    kit.add("linen", *(band.at(y=width * share).pair().trim() for share in (0.3, 0.36)), color=_PAPER)
    kit.surface("top", depth - height - 1, width - height - 1, height)


def _flask(depth: float, width: float, height: float) -> Solid:
    """A flat-sided bottle with round shoulders and no neck."""
    radius = depth / 2
    shoulder = curve((radius, height - 2.5), (radius, height), (radius * 0.3, height), steps=4)
    return oblong([(0, 0), (radius - 0.4, 0), (radius, 0.5), *shoulder, (0, height)], depth, width)


@kind("bath towel, folded towel, beach towel", mass=0.5)
def towel(kit: Kit) -> None:
    """A folded bath towel."""
    _folded(kit, 26, 36, 7, "#7fa3b8")


@kind("tea towel, dish towel, guest towel, face towel", mass=0.15)
def hand_towel(kit: Kit) -> None:
    """A small folded towel."""
    _folded(kit, 15, 23, 3.6, "#d79a84")


@kind("rag, washcloth, flannel, dishcloth, cleaning cloth, duster, napkin, serviette", mass=0.05)
def cloth(kit: Kit) -> None:
    """A folded square of cloth."""
    _folded(kit, 14, 15, 1.6, "#8fb59a")


@kind("toilet roll, loo roll, toilet paper roll, roll of toilet paper, toilet tissue, bathroom tissue", mass=0.12)
def toilet_paper(kit: Kit) -> None:
    """A roll of toilet paper, standing on end."""
    roll = lathe([(2.2, 0), (5.2, 0), (5.5, 0.3), (5.5, 9.7), (5.2, 10), (2.2, 10)], sides=24)
    kit.add("paper", roll.shaped_like(disc(5.5, 10)), box((5.35, 5.5), (0, 4.5), (0.3, 9.7), 0).trim(), color=_PAPER)
    kit.add("cardboard", lathe([(2, 0), (2.2, 0), (2.2, 10), (2, 10), (2, 0)], sides=24).trim())


@kind("soap, bar of soap, bar soap", mass=0.11)
def soap_bar(kit: Kit) -> None:
    """A bar of soap."""
    edge = curve((1.3, 0), (2.5, 0.3), (2.5, 2.5), (1.3, 2.8), steps=6)
    kit.add(
        "wax",
        oblong([(0, 0), *edge, (0, 2.8)], 5.8, 9),
        hoop(1.3, 0.14, 16).stretched(y=1.8).at(z=2.78),
        color="#eab6bd",
    )


@kind(
    "soap dispenser, liquid soap, hand soap, pump bottle, lotion, dish soap, washing-up liquid", mass=0.35, front=True
)
def soap_bottle(kit: Kit) -> None:
    """A bottle of liquid soap with a pump."""
    kit.add("ceramic", _flask(6.4, 6.4, 12), color="#b56a22", roughness=0.1)
    kit.add("paper", lathe([(3.26, 2.5), (3.26, 8)], sides=16).trim())
    pump = disc(1.4, (12, 13.6)) + disc(0.4, (13.6, 16), 0) + disc(1.1, (16, 17)) + rod((0, 0, 16.5), (4, 0, 16.1), 0.4)
    kit.add("plastic", pump.as_hull(), color="#232427")


@kind("shampoo bottle, conditioner, shower gel, body wash", mass=0.4, front=True)
def shampoo(kit: Kit) -> None:
    """A bottle of shampoo with a flip cap."""
    kit.add("plastic", _flask(4.4, 7.6, 17), color="#3e9c97")
    kit.add("plastic", disc(1.7, (17, 20), 0.3, 16), plaque(2.2, 3.4, (4, 13)))
    kit.add("plastic", *(plaque(2.3, 2.4, (z, z + 0.6)) for z in (9.4, 11)), color="#3e9c97")


@kind("laundry detergent, washing liquid, bleach, fabric softener", mass=1.6, front=True)
def detergent(kit: Kit) -> None:
    """A big bottle of laundry liquid, with a handle."""
    handle = tube(curve((0, -1, 21), (0, 7.5, 23), (0, 6, 13), steps=6), 1.2).as_hull()
    kit.add("plastic", _flask(9, 16, 15), _flask(7.5, 8.6, 23).at(y=-3.3), handle, color="#ea7a2a")
    kit.add("plastic", disc(2.6, (23, 27), 0.4, 16).at(y=-3.3), plaque(4.6, 5, (6.5, 8.5)), color="#2d5fa8")
    kit.add("paper", plaque(4.5, 7, (3, 12)))


@kind("spray, sprayer, cleaner, spray cleaner, cleaning spray, window cleaner, mister", mass=0.5, front=True)
def spray_bottle(kit: Kit) -> None:
    """A bottle of cleaner with a trigger."""
    shoulder = curve((3.7, 9), (3.7, 12), (1.4, 12.5), (1.3, 16), steps=5)
    kit.add(
        "plastic", lathe([(0, 0), (3.3, 0), (3.7, 0.5), *shoulder, (0, 16)], sides=20), color="#3f93d0", roughness=0.15
    )
    head = prism([(-1.5, 17.6), (1.5, 17.6), (4.2, 19.8), (4.2, 21.5), (-1.5, 21.8), (-3.2, 19.6)], (-1.1, 1.1))
    kit.add("plastic", head.turned(roll=-90), disc(1.6, (16, 17.6)), lathe([(3.76, 2.5), (3.76, 8)], sides=20).trim())
    trigger = tube(curve((2.6, 0, 19), (2.8, 0, 16.6), (4.4, 0, 15.2), steps=4), [0.55, 0.55, 0.5, 0.4, 0.1], sides=6)
    kit.add("plastic", trigger, rod((4.2, 0, 20.6), (5.4, 0, 20.6), 0.85), color="#d2402f")


@kind("tissue, box of tissues, facial tissue", mass=0.2)
def tissue_box(kit: Kit) -> None:
    """A box of tissues, with one pulled up."""
    kit.add("paper", box(12, 22.5, 7.5, 0.2), color="#6fa9b5")
    kit.add("paper", slab(3.6, 13, (7.4, 7.58), 1.7, 0).trim(), color="#3c6670")
    across, up = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(0, 1, 4), indexing="ij")
    points = [
        np.sin(across * 6) * (0.5 + up * 0.7),
        across * (3.6 + 1.8 * up),
        7.5 + up * (5.5 - 2.6 * abs(across - 0.25)),
    ]
    kit.add("paper", sheet(np.stack(points, axis=-1)).as_hull(), color=_PAPER)
    kit.add("paper", *(box(12.1, 22.6, (z, z + 0.5), 0).trim() for z in (1.2, 2.2)), color=_PAPER)


@kind("toilet plunger, sink plunger", mass=0.45)
def plunger(kit: Kit) -> None:
    """A rubber plunger with a wooden handle."""
    dome = curve((6.5, 1), (6.3, 5.5), (1.9, 7), steps=5)
    kit.add("rubber", lathe([(0, 0), (7, 0), (7, 0.9), *dome, (1.8, 9.5), (0, 9.5)], sides=24), color="#a8382b")
    kit.add("pine", disc(1.1, (9.5, 48), 0.5, 12))


@kind("loo brush, scrub brush, scrubbing brush", mass=0.5)
def toilet_brush(kit: Kit) -> None:
    """A brush standing in its holder."""
    kit.add("ceramic", vessel([(4.8, 0), (5.3, 1), (4.8, 12)], 0.5, 1, sides=20).shaped_like(disc(5.1, 12)))
    tufts = join(rod((0, 0, z), (3.6, 0, z + 1.4), 0.5).ring(7).turned(yaw=z * 17) for z in (9.5, 11, 12.5, 14))
    kit.add("plastic", tufts.trim(), disc(1, (31, 39), 0.4), color="#3a3d42")
    kit.add("chrome", disc(0.55, (6, 31), 0))


@kind("tooth brush", mass=0.02)
def toothbrush(kit: Kit) -> None:
    """A toothbrush, lying on its back."""
    handle = box(1.3, (-2, 9.3), 0.8, 0.35) + box(0.6, (-6.6, -1.5), 0.55, 0.2) + box(1.2, (-9.3, -6.2), 0.55, 0.25)
    tufts = join(
        disc(0.24, (0.5, 1.6), 0).at(0.27, y) + disc(0.24, (0.5, 1.6), 0).at(-0.27, y)
        for y in np.linspace(-8.8, -6.7, 5)
    )
    kit.add("plastic", handle.shaped_like((handle + tufts).as_box()), color="#2f9bc1")
    kit.add("plastic", tufts.trim(), box(0.8, (0, 4), (0.6, 0.92), 0.15).trim())


@kind("tube of toothpaste, tooth paste", mass=0.12)
def toothpaste(kit: Kit) -> None:
    """A tube of toothpaste, standing on its cap."""

    def length(low: float, high: float) -> Solid:
        turns, z = np.meshgrid(np.linspace(0, 2 * np.pi, 17), np.linspace(low, high, 3), indexing="ij")
        share = (z - 2.2) / 13.8
        return grid(np.stack([1.75 * (1.02 - share) * np.cos(turns), (1.75 + share) * np.sin(turns), z], axis=-1))

    kit.add("plastic", (length(2.2, 6) + length(11, 16)).as_hull())
    kit.add("plastic", length(6, 11), disc(1.8, 2.2, 0.2, 16), color="#c9353a")


@kind("hair dryer, blow dryer, hairdrier", mass=0.5)
def hairdryer(kit: Kit) -> None:
    """A hair dryer, lying on its side."""
    barrel = (
        lathe([(0, -8), (3.2, -8), (4.2, -6), (4.2, -1), (2.8, 7), (0, 7)], sides=16).turned(roll=90).at(-5, 0, 3.8)
    )
    grip = box((-3, 10), 3.6, 3.6, 1.2).at(y=-3)
    nozzle = rod((-5, 7, 3.8), (-5, 10, 3.8), 2.3) + rod((-5, -8.3, 3.8), (-5, -7.5, 3.8), 2.8)
    kit.add("plastic", barrel.flattened().as_hull(), grip, color="#a2456f")
    kit.add("plastic", nozzle, box((2, 4.5), (-4.1, -3.1), (3.4, 3.9)).trim(), color="#232427")


@kind("rubber ducky, toy duck, bath duck", mass=0.05, front=True)
def rubber_duck(kit: Kit) -> None:
    """A yellow bath duck."""
    tail = sphere(1.5, 8).stretched(1.6, 1, 0.8).turned(-40).at(-3.9, 0, 4)
    wings = sphere(1.5, 10).stretched(1.6, 0.5, 1).at(-0.5, 2.9, 2.7).pair()
    body = join([sphere(3.2, 16).stretched(1.35, 1, 0.85).at(z=2.1), tail, wings]).flattened().as_hull()
    kit.add("plastic", body, sphere(2.2, 16).at(1.8, 0, 6), color="#f7cf24")
    kit.add("plastic", sphere(1, 10).stretched(1.3, 1.2, 0.45).at(4, 0, 5.6), color="#ee7321")
    kit.add("rubber", sphere(0.3, 8).at(3.4, 1.1, 6.8).pair().trim())
