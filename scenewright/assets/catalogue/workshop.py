"""What stands about in a garage or a warehouse."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    Kit,
    add_as_one,
    box,
    curve,
    disc,
    hoop,
    join,
    kind,
    lathe,
    patch,
    rod,
    snug,
    tray,
    tube,
    vessel,
    wire,
)


@kind("tool bench, carpentry bench", mass=60, front=True, mount="floor")
def workbench(kit: Kit, width: Annotated[float, 100, 260] = 160) -> None:
    """A heavy bench with a vice and a low shelf."""
    side = width / 2 - 12
    kit.add("oak", box(68, width, (83, 90), 0.6))
    rails = box((22, 26), 2 * side, (73, 83)).ring(2) + box(44, (side - 3, side + 1), (73, 83)).pair()
    kit.add("pine", box((21, 29), (side - 4, side + 4), 83, 0.6).four(), rails, box(54, 2 * side - 2, (17, 21)))
    jaws = box((34, 36), 20, (79, 89.5)) + box((40, 42.5), 20, (79, 89.5))
    kit.add("plastic", jaws.at(y=side - 10).as_box(), color="#35618c")
    screw = wire(1.3, (34, 0, 82), (47, 0, 82)) + wire(0.7, (46, -8, 74), (46, 6, 88))
    kit.add("steel", snug(screw.at(y=side - 10)))
    kit.surface("top", 65, width - 3, 90)
    kit.surface("shelf 1", 50, 2 * side - 12, 21, inside=True)


@kind("rack, storage rack, metal shelving, garage shelving, warehouse rack", mass=30, front=True, mount="floor")
def shelving_rack(kit: Kit, width: Annotated[float, 60, 240] = 100, height: Annotated[float, 120, 240] = 180) -> None:
    """An open steel rack with four board shelves and a top."""
    levels = np.linspace(14, height, 5).tolist()
    kit.add("plastic", box((19, 22.5), (width / 2 - 3.5, width / 2), height + 0.5, 0.2).four(), color="#3b5f8a")
    for z in levels:
        kit.add("plastic", tray(44.4, width - 0.6, (z - 5, z - 0.3), 1, 0).trim(), color="#d9772e")
        kit.add("pine", box(42.4, width - 2.6, (z - 4, z), 0))
    for index in (2, 1, 3, 0):
        kit.surface(f"shelf {index + 1}", 40, width - 9, levels[index], inside=True)
    kit.surface("top", 40, width - 9, height)


@kind("tool box, tool chest, tool tote, tool caddy", mass=3, front=True)
def toolbox(kit: Kit) -> None:
    """An open steel tool tote with a bar handle."""
    gable = box(7, (23, 24), (15, 29), 0.4)
    rim = tray(23, 48.8, (14.4, 16.2), 1.6).trim()
    kit.add("plastic", box(22, 48, 1), tray(22, 48, (1, 16), 1), rim, gable.pair(), color="#c1322b")
    kit.add("steel", rod((0, -23, 26), (0, 23, 26), 1), patch((11, 11.2), 12, (6, 10)))
    kit.add("rubber", disc(1.6, (-8, 8)).turned(roll=90).at(z=26))
    kit.surface("inside", 19, 45, 1, inside=True)


@kind("stepladder, step ladder", mass=7, front=True, mount="floor")
def ladder(kit: Kit, height: Annotated[float, 90, 260] = 160) -> None:
    """An aluminium stepladder, standing open."""
    spread, top = height * 0.28, height - 5

    upright = box(6, 2.6, top, 0.4)
    for foot, head in ((spread, 5), (-spread, -5)):
        lean = upright.positions[:, 2:] / top * (head - foot, -7, 0) + (foot, 26, 0)
        kit.add("steel", snug(replace(upright.trim(), positions=upright.positions + lean)).pair())
        kit.add("rubber", box(7.4, 3.6, 3).at(foot - np.sign(foot) * 0.3, 26).pair(), color="#d9772e")
    for part in np.linspace(0, 1, round(height / 28), endpoint=False)[1:]:
        x, across, z = spread + (5 - spread) * part, 52 - 14 * part, top * part
        kit.add("steel", box(9, across, (z - 2.4, z)).at(x), box(2, across, (z - 2.4, z)).at(-x).trim())
    kit.add("steel", patch(spread + 5, 0.6, (top / 2, top / 2 + 2)).at(y=24.2).pair())
    kit.add("rubber", box(20, 43, (top, height), 1), color="#d9772e")
    kit.surface("top", 17, 40, height)


@kind("wooden pallet, skid, shipping pallet", mass=22, mount="floor")
def pallet(kit: Kit) -> None:
    """A wooden pallet, 120 by 80 cm."""
    deck = join(box(13, 120, (12.2, 14.4)).at(x) for x in np.linspace(-33.5, 33.5, 5))
    bearers = join(box(80, 13, (10, 12.2)).at(y=y) for y in (-53.5, 0, 53.5))
    runner = box(13, 120, 2.2) + join(box(12.6, 12.6, (2.2, 10)).at(y=y) for y in (-53.5, 0, 53.5))
    kit.add("pine", (deck + bearers).as_box(), *(runner.as_box().at(x) for x in (-33.5, 0, 33.5)), color="#cfae7c")
    kit.surface("top", 78, 118, 14.4)


@kind("cask, keg, drum, wine barrel", mass=45, uniform=True, mount="floor")
def barrel(kit: Kit, height: Annotated[float, 30, 140] = 88) -> None:
    """An oak barrel with iron hoops."""
    scale, rise = height / 88, np.linspace(0, 88, 9)

    def girth(z: float) -> float:
        return 33 - 7 * (z / 44 - 1) ** 2

    outline = [(girth(z), z) for z in rise]
    stave = tube([(0, 0, z) for z in rise], [girth(z) for z in rise], 80)
    gap = [(girth(z), z) for z in rise.clip(0.5, 87.5)]
    gaps = tube([(radius - 0.1, 0, z) for radius, z in gap], 0.3, 4).ring(20)
    body = stave + lathe([(25.9, 87), (26, 88), (24, 88), (24, 87.4), (0, 87.4)], 40).projected() + disc(26, 1, 0, 40)
    hull = lathe([(0, 0), *outline[:-1], (26.2, 87.4), (0, 87.4)])
    kit.add("oak", body.shaped_like(hull).scaled(scale), color="#9c7142")
    bands = (lathe([(girth(z) + 0.45, z) for z in (low, low + 4.5)], 40).trim() for low in (2, 22, 61.5, 81.5))
    kit.add("black_metal", join([*bands, gaps]).scaled(scale))
    kit.surface("top", 42 * scale, 42 * scale, 87.4 * scale, round=True)


@kind("pail, mop bucket", mass=0.9, mount="floor")
def bucket(kit: Kit) -> None:
    """An open steel bucket with its handle down."""
    handle = tube(curve((0, -15, 24), (17, -17, 18), (24, 0, 14), (17, 17, 18), (0, 15, 24), steps=14), 0.3, 5)
    ribs = hoop(14.2, 0.55, 32).at(z=26.6) + hoop(13.2, 0.35, 32).at(z=19)
    kit.add("steel", vessel([(10.5, 0), (14.4, 27)], 0.5, 1, sides=32), ribs, handle, roughness=0.45)
    kit.add("oak", snug(disc(1, (-4.5, 4.5)).turned(roll=90).at(17.3, 0, 17.3)))
    kit.surface("inside", 19, 19, 1, round=True, inside=True)


@kind("paint tin, paint pot, tin of paint, can of paint, paint bucket", mass=3.4)
def paint_can(kit: Kit) -> None:
    """A tin of paint with drips down its label."""
    label = lathe([(8.1, 1.5), (8.1, 15.5)], 32).trim()
    drips = (
        wire(0.55, (8, 0, 17.4), (8, 0, z)).turned(yaw=yaw) for yaw, z in ((8, 11), (15, 13.5), (22, 12.4), (60, 13))
    )
    kit.add(
        "plastic", lathe([(8.2, 4), (8.2, 10)], 32).trim(), *drips, disc(3.5, (18, 18.1), 0).trim(), color="#2f86b5"
    )
    kit.add("paper", label)
    kit.add(
        "steel",
        disc(8, 18, sides=32),
        *(hoop(radius, 0.3, 32).at(z=z) for radius, z in ((8, 0.3), (8, 17.9), (6.8, 17.9))),
    )
    kit.surface("top", 12, 12, 18, round=True)


@kind("tire, car tyre, car tire, spare tyre, spare tire, wheel", mass=9, mount="floor")
def tyre(kit: Kit) -> None:
    """A car's tyre, lying on its side."""
    wall = [(20, 3), (21, 1), (25, 0), (28, 0), (30.6, 2), (31, 10), (30.6, 18), (28, 20), (25, 20), (21, 19), (20, 17)]
    casing = lathe([*wall, (26, 15), (26, 5), (20, 3)], 36)
    blocks = (patch((30, 31.7), 3.9, (z, z + 4.4)).turned(yaw=z * 1.0).ring(36) for z in (2.6, 7.8, 13))
    add_as_one(kit, ("rubber", None, join([casing, *blocks])), flat_below=0)
