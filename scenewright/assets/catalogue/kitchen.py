"""Kitchen furniture. Units share one height and depth, so that they line up in a run."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    RIGHTWARDS,
    Kit,
    basin,
    box,
    carcass,
    dial,
    disc,
    glazed,
    hoop,
    join,
    kind,
    leg,
    pad,
    panelled,
    plaque,
    prism,
    pull,
    ranked,
    rod,
    shelves,
    slab,
    sliding,
    swinging,
    tap,
    tray,
    tube,
)

_PAINT = "#8da296"


def _bays(width: float) -> list[tuple[float, float]]:
    """The spans of a unit's doors, with a gap between them."""
    edges = np.linspace(-width / 2, width / 2, max(1, round(width / 55)) + 1).tolist()
    return [(left + 0.25, right - 0.25) for left, right in itertools.pairwise(edges)]


def _named_bays(noun: str, width: float) -> list[tuple[str, tuple[float, float]]]:
    """From the left."""
    bays = _bays(width)
    return list(zip(ranked(noun, len(bays), RIGHTWARDS), reversed(bays), strict=True))


def _doors(width: float) -> Iterator[tuple[str, tuple[float, float], tuple[float, float]]]:
    """Each door's name, its span, and that span from its hinges. They meet in pairs."""
    doors = _named_bays("door", width)
    for index, (name, bay) in enumerate(doors):
        yield name, bay, bay if (len(doors) - index) % 2 else (bay[1], bay[0])


def _near_edge(swing: tuple[float, float], inset: float) -> float:
    return swing[1] + math.copysign(inset, swing[0] - swing[1])


def _base_unit(kit: Kit, width: float) -> None:
    """A hollow unit on a plinth, with doors."""
    kit.add("plastic", carcass((-31, 26), width, (10, 86), lid=False), color=_PAINT)
    kit.add("plastic", box((-31, 21), width, 10, 0), color="#3d4541")
    for name, bay, swing in _doors(width):
        edge = _near_edge(swing, 2.8)
        with swinging(kit, name, 28, swing):
            kit.add("plastic", panelled(26, bay, (10.3, 69.5)), color=_PAINT)
            kit.add("brass", pull(28, (edge, 51), (edge, 65)).trim())


def _drawer_front(kit: Kit, bay: tuple[float, float]) -> None:
    kit.add("plastic", box((26, 28), bay, (70, 85.7)), color=_PAINT)
    kit.add("brass", pull(28, (sum(bay) / 2 - 7, 78), (sum(bay) / 2 + 7, 78)).trim())


@kind(
    "kitchen counter, countertop, worktop, work surface, kitchen unit, base cabinet, kitchen cabinet, kitchen cupboard",
    mass=55,
    front=True,
    mount="floor",
)
def counter(kit: Kit, width: Annotated[float, 30, 300] = 120) -> None:
    """A kitchen counter with a marble worktop and cupboards beneath."""
    _base_unit(kit, width)
    kit.add("marble", box(62, width, (86, 90), 0.5))
    kit.surface("top", 60.5, width - 1.5, 90)
    shelves(kit, "pine", (-29.2, 25.5), width - 3.6, (11.8, 48), first=2)
    for name, (left, right) in _named_bays("drawer", width):
        with sliding(kit, name, "pine", (-26, 26), (left + 2, right - 2), (71, 83)):
            _drawer_front(kit, (left, right))


@kind("sink unit, kitchen basin", mass=50, front=True, mount="floor")
def kitchen_sink(kit: Kit, width: Annotated[float, 80, 200] = 100) -> None:
    """A counter unit with a steel basin and a mixer tap."""
    _base_unit(kit, width)
    for bay in _bays(width):  # The basin is behind them, so these do not open.
        _drawer_front(kit, bay)
    around = box(62, (28.4, width / 2), (86, 90), 0).pair() + join(
        box(x, 56.8, (86, 90), 0) for x in ((-31, -18.4), (22.4, 31))
    )
    kit.add("marble", around.projected())
    kit.add("steel", basin([(4.4, 0), (5, 2), (5, 20.8)], 44, 60, wall=2.2, floor=1).at(2, 0, 70))
    kit.add("chrome", tap(30, 17).at(-25, 0, 90))
    kit.add("black_metal", disc(3, (71, 71.15), 0).trim())
    kit.surface("basin", (-16, 20), 52, 71, inside=True)
    for y in ((31, width / 2 - 1), (1 - width / 2, -31)):
        kit.surface("top", 60, y, 90)
    shelves(kit, "pine", (-29.2, 25.5), width - 3.6, (11.8,))


@kind("island, island unit, breakfast bar", mass=95, front=True, mount="floor")
def kitchen_island(kit: Kit, width: Annotated[float, 100, 280] = 160) -> None:
    """An island with open shelves, and a wooden top that overhangs at the back for stools."""
    inner = width - 8
    body = carcass((-20, 42), inner, (8, 86), 2.4) + box((-17.6, 40), inner - 4.8, (68, 69.8), 0)
    back = join(panelled(20, bay, (8, 86), 7) for bay in _bays(inner)).as_box().turned(yaw=180)
    kit.add("plastic", body, back, box((-18, 37), inner - 4, 8, 0), color="#3b5166")
    kit.add("oak", slab(90, width, (86, 90), 2.5, 0.5))
    kit.surface("top", 87, width - 3, 90)
    shelves(kit, "oak", (-17.6, 41), inner - 4.8, (10.4, 40), first=2)
    for name, (left, right) in _named_bays("drawer", inner - 5):
        middle = (left + right) / 2
        with sliding(kit, name, "pine", (-12, 40), (left + 1, right - 1), (70.5, 81.5)):
            kit.add("plastic", box((40, 42), (left, right), (70, 83.5)), color="#3b5166")
            kit.add("brass", pull(42, (middle - 8, 77), (middle + 8, 77)).trim())


@kind("wall cupboard, upper cabinet, wall unit, overhead cabinet, hanging cabinet", mass=18, front=True, mount="wall")
def wall_cabinet(kit: Kit, width: Annotated[float, 30, 240] = 90) -> None:
    """A kitchen cupboard with glass doors, for the wall."""
    kit.add("plastic", carcass((-18, 15), width, (0, 70)), color=_PAINT)
    for name, bay, swing in _doors(width):
        door, pane = glazed(15, bay, (0.2, 69.8), 5)
        with swinging(kit, name, 17, swing):
            kit.add("plastic", door, color=_PAINT)
            kit.add("glass", pane)
            kit.add("brass", dial(17, _near_edge(swing, 2.5), 10, 1.2, 1.1))
    kit.add("pine", plaque(-16.2, width - 3.6, (1.8, 68.2)))
    shelves(kit, "pine", (-16.2, 14.5), width - 3.6, (1.8, 37))
    kit.surface("top", (-17.5, 14.5), width - 1, 70)


@kind("cooker hood, extractor hood, extractor fan, exhaust hood, hood", mass=12, front=True, mount="wall")
def range_hood(kit: Kit, width: Annotated[float, 50, 120] = 60) -> None:
    """A steel hood with a chimney, to hang above a stove."""
    side = prism([(-24, 5), (24, 5), (0, 24), (-24, 24)], (-width / 2, width / 2)).turned(roll=-90)
    kit.add("steel", box(48, width, (0.3, 5)), side, box((-24, -1), 26, (24, 72)))
    kit.add("black_metal", box(40, width - 8, 0.3, 0), *(dial(24, y, 2.6, 0.8, 0.3) for y in (-6, -2, 2, 6)))
    kit.add("black_metal", *(plaque(-1, 16, (z, z + 0.8)) for z in (62, 64, 66)))


@kind("trolley, kitchen cart, serving cart, utility cart, rolling cart, tea trolley, bar cart", mass=11, mount="floor")
def cart(kit: Kit, width: Annotated[float, 50, 110] = 70) -> None:
    """A trolley with three trays, on castors."""
    y = width / 2 - 3
    for name, z in (("top", 80), ("shelf 2", 48), ("shelf 1", 16)):
        kit.add("oak", box(40, 2 * y - 2, (z - 1.5, z), 0), tray(42, 2 * y, (z - 1.5, z + 2.5), 1))
        kit.surface(name, 38, 2 * y - 4.5, z, inside=name != "top")
    grip = tube([(-21, y, 84), (-21, y + 2, 88), (-18, y + 2, 89), (18, y + 2, 89), (21, y + 2, 88), (21, y, 84)], 1)
    kit.add("black_metal", disc(1.1, (6, 85)).at(21, y).four(), grip.as_hull().pair())
    kit.add("rubber", rod((19.8, y - 1, 3.6), (22.2, y - 1, 3.6), 3.6).grounded().as_box().four())


@kind("barstool, counter stool, kitchen stool, high stool", mass=6, front=True, mount="floor")
def bar_stool(kit: Kit, height: Annotated[float, 70, 105] = 88) -> None:
    """A tall stool with a leather seat, a low back and a footrest."""
    seat = height - 18
    kit.add("leather", pad(37, 39, (seat - 5, seat), 2.4), pad((-20, -16.5), 36, (height - 11, height), 1.7))
    posts = rod((-17, 12, seat - 4), (-18.5, 12, height - 8), 0.8).pair()
    legs = leg((19, 19, 0), (13, 13, seat - 5), 1, 1.3).four()
    kit.add("black_metal", legs, posts, hoop(17 * 2**0.5, 0.8, 28).at(z=(seat - 5) / 3).as_hull())
    kit.surface("seat", (-14, 16), 34, seat)


@kind("drying rack, dish drainer, plate rack", mass=0.9)
def dish_rack(kit: Kit) -> None:
    """A wire rack on a drip tray."""
    kit.add("plastic", basin([(2.6, 0), (3, 2.4)], 32, 42, wall=0.6, floor=0.8))
    wires = join(
        tube([(-14, y, 11), (-13, y, 1), (13, y, 1), (14, y, 11)], 0.22, sides=5) for y in np.linspace(-18, 18, 13)
    )
    kit.add("chrome", wires, tray(29, 39, (10.6, 11.4), 0.8))
    kit.surface("inside", 24, 36, 0.8, inside=True)
