"""Things to sit and lie on."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import Kit, box, curve, disc, grid, join, kind, lathe, leg, pad, pillow, rod, slab


def _upholstered(kit: Kit, material: str, color: str | None, width: float, depth: float, height: float) -> None:
    """A seat between two arms, with loose cushions, on splayed legs."""
    arm, seat, back, front = min(16, width * 0.14), 44.0, -depth / 2, depth / 2
    inner = width - 2 * arm
    count = max(1, round(inner / 88))
    places = [inner * ((index + 0.5) / count - 0.5) for index in range(count)]
    seats = join(pad((back + 14, front), inner / count, (27, seat + 0.8), 4.5, puff=1.7).at(y=y) for y in places)
    rest = pad(21, inner / count, height - seat + 2, 6, puff=4).turned(pitch=11).grounded(seat - 3)
    rests = join(rest.trim().at(back + 25, y) for y in places)
    base = pad((back + 1, front - 2), inner + 4, (15, 28), 2)
    side = pad((back, front - 1), (inner / 2, width / 2), (15, 61), 5)
    kit.add(
        material,
        (seats + base).shaped_like(box((back + 14, front), inner, (15, seat))),
        rests.as_hull(),
        pad((back, back + 14), inner + 6, (15, height - 9), 3.5),
        side.shaped_like(box((back + 1, front - 2), (inner / 2, width / 2 - 1), (15, 60.5))).pair(),
        color=color,
    )
    kit.add("walnut", leg((front - 7, width / 2 - 7, 0), (front - 10, width / 2 - 10, 15.5), 1.4, 2.4).four())
    kit.surface("seat", (back + 36, front - 4), inner - 6, seat)


@kind("couch, settee, loveseat, love seat, divan, sectional", mass=55, front=True, mount="floor")
def sofa(
    kit: Kit,
    width: Annotated[float, 130, 320] = 220,
    depth: Annotated[float, 80, 115] = 95,
    height: Annotated[float, 75, 100] = 85,
) -> None:
    """An upholstered sofa with loose cushions."""
    _upholstered(kit, "linen", "#5f8088", width, depth, height)


@kind("easy chair, lounge chair, arm chair, recliner, club chair", mass=24, front=True, mount="floor")
def armchair(
    kit: Kit,
    width: Annotated[float, 70, 110] = 84,
    depth: Annotated[float, 75, 100] = 84,
    height: Annotated[float, 75, 105] = 82,
) -> None:
    """A leather armchair."""
    _upholstered(kit, "leather", None, width, depth, height)


@kind("dining chair, kitchen chair, seat", mass=4.5, front=True, mount="floor")
def chair(kit: Kit, width: Annotated[float, 38, 55] = 44, height: Annotated[float, 72, 100] = 82) -> None:
    """A wooden chair with a spindle back."""
    side = width / 2
    sweep = np.linspace(-1, 1, 9)
    bow = np.stack([-25 + 5 * sweep**2, sweep * (side - 1), 0 * sweep], axis=1)
    section = np.array(
        [
            (1, 0, -7.5),
            (1.1, 0, -7),
            (0.3, 0, -0.5),
            (-0.7, 0, 0),
            (-1.7, 0, -0.5),
            (-0.9, 0, -7),
            (0, 0, -8),
            (1, 0, -7.5),
        ]
    )
    taper = np.array([0.0, *[1] * 9, 0])[:, None, None]
    middle = np.array([0, 0, -4.0])
    rail = grid(bow[[0, *range(9), 8]][:, None] + middle + (section - middle) * taper).projected().at(z=height)
    spindles = join(
        leg((-18.5 + 2 * t * t, t * (side - 5), 44.5), (-25 + 5 * t * t, t * (side - 1), height - 6), 1.0, 0.7).trim()
        for t in np.linspace(-0.88, 0.88, 5)
    )
    kit.add(
        "oak",
        slab(43, width, (41.5, 45), 5, 0.9),
        leg((20, side - 2, 0), (15.5, side - 6, 42), 1.2, 2.0).four(),
        rod((-17.5, side - 4, 22), (17.5, side - 4, 22), 0.9).trim().pair(),
        rod((0, 4 - side, 22), (0, side - 4, 22), 0.9).trim(),
        (rail + spindles).as_hull(),
    )
    kit.surface("seat", (-14, 19), width - 5, 45)


@kind("step stool", mass=3, mount="floor")
def stool(kit: Kit, diameter: Annotated[float, 28, 45] = 34, height: Annotated[float, 30, 85] = 46) -> None:
    """A round wooden stool."""
    foot, top = diameter * 0.37, diameter * 0.24
    brace = foot + (top - foot) * 0.4
    rungs = rod((brace, -brace, height * 0.37), (brace, brace, height * 0.37), 0.9).trim().ring(4)
    legs = leg((foot, foot, 0), (top, top, height - 3), 1.2, 1.9).four()
    kit.add("oak", disc(diameter / 2, (height - 3.5, height), bevel=1), legs, rungs)
    kit.surface("seat", diameter - 3, diameter - 3, height, round=True)


@kind("pouf, pouffe, footstool, footrest, hassock", mass=5, mount="floor")
def ottoman(kit: Kit, diameter: Annotated[float, 35, 100] = 50, height: Annotated[float, 28, 48] = 38) -> None:
    """A round upholstered footstool."""
    radius = diameter / 2
    shoulder = curve((radius, height - 6), (radius, height), (radius - 6, height), steps=4)
    body = lathe([(0, 4), (radius - 2, 4), (radius, 6), *shoulder, (0, height)], sides=32).projected()
    kit.add("wool", body.shaped_like(disc(radius, (4, height))), color="#cf9f45")
    kit.add("walnut", disc(radius - 3, 4))
    kit.surface("seat", diameter - 9, diameter - 9, height, round=True)


@kind("park bench, garden bench, pew", mass=22, front=True, mount="floor")
def bench(kit: Kit, width: Annotated[float, 90, 260] = 150) -> None:
    """A slatted bench with a back and arms."""
    seat = join(box((x, x + 10), width, (42, 45), 0.5) for x in (-19, -8, 3, 14)).as_box()
    rest = join(box(2.5, width, (z, z + 10), 0.5) for z in (0, 12, 24)).turned(pitch=12).at(-20, z=50).as_hull()
    kit.add("oak", seat, rest)
    y = width / 2 - 4
    legs = leg((21, y, 0), (19, y, 42), 1.8, 1.8) + leg((-26, y, 0), (-21, y, 42), 1.8, 1.8)
    irons = box((-21, 21), 3.6, (38.5, 42)).at(y=y).trim() + leg((-21, y, 42), (-29.5, y, 81), 1.8, 1.4)
    arm = leg((19, y, 45), (17, y, 63), 1.5, 1.3) + box((-25, 21), 4.5, (63, 65), 0.7).at(y=y)
    kit.add("black_metal", (legs + irons + arm).pair())
    kit.surface("seat", (-16, 23), width - 14, 45)


@kind("double bed, queen bed, king bed, mattress", mass=70, front=True, mount="floor")
def bed(kit: Kit, width: Annotated[float, 90, 210] = 160, depth: Annotated[float, 190, 230] = 210) -> None:
    """A made bed, with its headboard at the back."""
    head, foot, top = -depth / 2, depth / 2, 54.0
    duvet = pad((head + 62, foot - 1), width, (25, top), 7)
    kit.add("linen", duvet, color="#8497a6")
    sheets = pad((head + 6, head + 70), width - 9, (28, top - 4), 5)
    fold = pad((head + 56, head + 84), width + 3, (27, top + 2.5), 9)
    count = 1 if width < 130 else 2
    places = [width * 0.92 * ((index + 0.5) / count - 0.5) for index in range(count)]
    across = min(70, width * 0.9 / count)
    pillows = [pillow(46, across, 19).turned(pitch=-58).at(head + 20, y, top + 14) for y in places]
    kit.add("linen", sheets, fold, *pillows, color="#f3f0e9")
    shams = [pillow(32, across * 0.7, 14).turned(pitch=-52).at(head + 38, y * 0.9, top + 8) for y in places]
    runner = pad((foot - 62, foot - 12), width + 1.6, (22, top + 0.6), 7).trim()
    kit.add("wool", runner, *shams, color="#d8c4a2")
    legs = leg((foot - 9, width / 2 - 9, 0), (foot - 11, width / 2 - 11, 16), 2, 3).four()
    kit.add("oak", box((head + 5, foot), width - 2, (16, 29), 1), pad((head, head + 6), width + 4, (16, 102), 2), legs)
    kit.surface("top", (head + 86, foot - 9), width - 16, top)


@kind("twin bed, cot", mass=40, front=True, mount="floor")
def single_bed(kit: Kit) -> None:
    """A made bed for one."""
    bed(kit, width=95, depth=205)
