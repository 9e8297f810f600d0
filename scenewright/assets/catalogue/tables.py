"""Tables and desks."""

from typing import Annotated

from scenewright.assets.kit import (
    RIGHTWARDS,
    Kit,
    box,
    curve,
    disc,
    kind,
    lathe,
    leg,
    ranked,
    slab,
    sliding,
    sphere,
    tray,
)


@kind("table, kitchen table, dinner table", mass=32, mount="floor")
def dining_table(
    kit: Kit,
    width: Annotated[float, 70, 320] = 160,
    depth: Annotated[float, 60, 130] = 90,
    height: Annotated[float, 65, 110] = 75,
) -> None:
    """A rectangular wooden table."""
    x, y, under = depth / 2, width / 2, height - 3
    legs = leg((x - 6, y - 6, 0), (x - 9, y - 9, under), 1.8, 3.2).four()
    apron = tray(depth - 16, width - 16, (under - 6, under), 2)
    kit.add("oak", slab(depth, width, (under, height), 3.5, 0.6), apron, legs)
    kit.surface("top", depth - 3.5, width - 3.5, height)


@kind("low table, cocktail table, centre table, center table, tea table", mass=14, mount="floor")
def coffee_table(
    kit: Kit,
    width: Annotated[float, 60, 160] = 115,
    depth: Annotated[float, 40, 100] = 60,
    height: Annotated[float, 28, 55] = 40,
) -> None:
    """A low wooden table on splayed legs."""
    x, y, under = depth / 2, width / 2, height - 3.2
    legs = leg((x - 5, y - 7, 0), (x - 10, y - 14, under), 1.5, 2.8).four()
    apron = tray(depth - 18, width - 26, (under - 4, under), 2).as_box()
    kit.add("walnut", slab(depth, width, (under, height), 8, 0.8), apron, legs)
    kit.surface("top", depth - 6.5, width - 6.5, height)


@kind("end table, small table, lamp table, accent table", mass=6, mount="floor")
def side_table(kit: Kit, diameter: Annotated[float, 30, 70] = 46, height: Annotated[float, 35, 75] = 52) -> None:
    """A small round table with a marble top."""
    radius = diameter / 2
    kit.add("marble", disc(radius, (height - 2.5, height), 0.6))
    legs = leg((radius * 0.64, radius * 0.64, 0), (radius * 0.44, radius * 0.44, height - 4), 1.0, 1.8).four()
    kit.add("walnut", disc(radius * 0.8, (height - 5, height - 2.5)), legs)
    kit.surface("top", diameter - 2, diameter - 2, height, round=True)


@kind("circular table, pedestal table, bistro table, cafe table", mass=26, mount="floor")
def round_table(kit: Kit, diameter: Annotated[float, 60, 160] = 105, height: Annotated[float, 60, 110] = 74) -> None:
    """A round table on one flared foot."""
    kit.add("marble", disc(diameter / 2, (height - 2.5, height), 0.8))
    foot = curve((diameter * 0.27, 1), (4, 3), (3.5, 8), (3.5, height / 2), steps=6)
    neck = curve((3.5, height / 2), (3.5, height - 8), (12, height - 2.5), steps=4)
    kit.add("plastic", lathe([(0, 0), (diameter * 0.27, 0), *foot, *neck]), color="#2c2c2e")
    kit.surface("top", diameter - 2, diameter - 2, height, round=True)


@kind("writing desk, work table, computer desk, office desk", mass=26, front=True, mount="floor")
def desk(
    kit: Kit,
    width: Annotated[float, 90, 220] = 130,
    depth: Annotated[float, 45, 90] = 62,
    height: Annotated[float, 68, 110] = 75,
) -> None:
    """A writing desk with two shallow drawers."""
    x, y, under = depth / 2, width / 2, height - 11
    legs = leg((x - 4, y - 4, 0), (x - 8, y - 8, under), 1.4, 2.4).four()
    rise, inner = (under, height - 2.5), (3.5 - x, x - 2)
    sides = box(depth - 4, (y - 4.9, y - 3), rise).pair() + box(inner, 0.8, (under + 0.8, rise[1]), 0)
    case = sides + box((2 - x, 3.5 - x), width - 9.8, rise) + box(inner, width - 9.8, (under, under + 0.8), 0)
    kit.add("oak", box(depth, width, (height - 2.5, height), 0.6), case, legs)
    kit.surface("top", depth - 2, width - 2, height)
    for name, span in zip(ranked("drawer", 2, RIGHTWARDS), ((0.5, y - 5), (5 - y, -0.5)), strict=True):
        with sliding(kit, name, "pine", (4 - x, x - 2.2), (span[0] + 0.2, span[1] - 0.2), (under + 1, height - 4)):
            kit.add("plastic", box((x - 2.2, x - 1.2), span, (under + 1, height - 2.8)), color="#efece4")
            kit.add("brass", sphere(1.0).at(x - 0.9, sum(span) / 2, height - 6.6).trim())
