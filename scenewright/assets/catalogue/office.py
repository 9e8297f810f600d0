"""Office furniture and machines."""

import itertools
from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    UPWARDS,
    Kit,
    Solid,
    add_as_one,
    box,
    carcass,
    disc,
    egg,
    frame,
    grid,
    hoop,
    join,
    kind,
    lathe,
    pad,
    patch,
    ranked,
    slab,
    sliding,
    snug,
    tube,
    wire,
)
from scenewright.assets.kit.solid import unit

_DARK = "#2b2c30"


@kind("desk chair, swivel chair, computer chair, task chair, gaming chair", mass=13, front=True, mount="floor")
def office_chair(kit: Kit) -> None:
    """A padded swivel chair on five castors."""
    rest = pad(8, 45, 48, 3.6, puff=1.2).turned(pitch=8).at(-22, 0, 55)
    seat = pad((-22, 25), 48, (40, 47.5), 3.6, puff=0.7).shaped_like(box((-21, 24), 46, (40, 47)))
    kit.add("linen", seat, snug(rest), color="#4a5a6c")
    castor = snug(disc(2.8, (-2.2, 2.2), 0.6, sides=12).turned(roll=90).at(30, 0, 2.8), 0.5)
    arm = snug(wire(1.3, (0, 18, 39), (0, 29, 39), (0, 28, 50), (0, 28, 64)) + pad((-13, 13), (25, 31), (63, 66), 1.4))
    spine = wire(2, (-8, 0, 38), (-29, 0, 37), (-28, 0, 55), (-30, 0, 76))
    kit.add("plastic", castor.ring(5), arm.pair(), spine, box(24, 20, (36, 40)), disc(3.2, (8, 24)), color=_DARK)
    spoke = box((0, 32), 3.6, (-1.3, 1.3), 0.9).turned(pitch=-9).at(z=11.6)
    kit.add("steel", spoke.ring(5), disc(2, (24, 36)))
    kit.surface("seat", (-13, 21), 40, 47)


@kind("file cabinet, filing drawer", mass=32, front=True, mount="floor")
def filing_cabinet(kit: Kit, drawers: Annotated[int, 2, 4] = 3) -> None:
    """A steel cabinet of deep drawers."""
    top, floors = 6 + 32.0 * drawers, [4 + 32.0 * index for index in range(drawers)]
    kit.add(
        "plastic",
        carcass(58, 42, (2, top), 2),
        *(box((-27, 29), 38, (z - 1, z), 0) for z in floors[1:]),
        color="#7d8f8c",
    )
    kit.add("plastic", box(55, 39, 2), color=_DARK)
    kit.surface("top", 56, 40, top)
    for name, z in zip(ranked("drawer", drawers, UPWARDS), floors, strict=True):
        with sliding(kit, name, "steel", (-26.5, 29), 37.4, (z + 0.7, z + 24)):
            kit.add("plastic", box((29, 30.4), 39, (z + 0.5, z + 31.3), 0.5), color="#7d8f8c")
            kit.add("steel", box((30.4, 32.4), 15, (z + 17, z + 18.6), 0.5), patch((30.4, 30.6), 9, (z + 22, z + 27)))
            kit.add("paper", patch((30.6, 30.7), 7.6, (z + 22.7, z + 26.3)))


@kind("laser printer, inkjet printer, scanner, photocopier, copier", mass=7, front=True)
def printer(kit: Kit) -> None:
    """A desktop printer with a page in its tray."""
    kit.add("plastic", box(34, 43, 9, 1), box((-17, 8), 43, (8, 15), 0.2), box((7, 17), (14, 21.5), (8, 15)).pair())
    out = box((8, 27), 25, (9, 9.6))
    kit.add("plastic", box(34.4, 43.4, (14.6, 21), 1.2), out, patch((17, 17.1), 28, (2, 3)), color="#3a3c41")
    kit.add("paper", patch((8, 25.5), 21, (9.6, 9.9)), color="#ffffff")
    kit.add("plastic", patch((17.2, 17.3), (-18, -9), (16.2, 19.4)), color="#6fb4d8")
    kit.surface("top", 31, 40, 21)


@kind("computer keyboard, keypad", mass=0.6, front=True)
def keyboard(kit: Kit) -> None:
    """A computer keyboard with a number pad."""
    spans = [(x, y, 1.55) for x in (-4.8, -2.7, -0.8, 1.1, 3) for y in np.arange(14) * 1.9 - 5]
    spans += [(x, y, 1.55) for x in (-2.7, -0.8, 1.1, 3, 4.9) for y in np.arange(4) * 1.9 - 19.6]
    spans += [(x, y, 1.55) for x in (-4.8, -2.7, 4.9) for y in (-11.2, -9.3, -7.4)] + [(3, -9.3, 1.55)]
    spans += [(4.9, 7.35, 11), *((4.9, 7.35 + y, 1.9) for y in (-12.2, -9.6, -7, 7, 9.6, 12.2))]
    keys = join(patch(1.55, wide, (1.2, 1.8)).at(x, y) for x, y, wide in spans)
    add_as_one(kit, ("plastic", "#8d9299", slab(13.4, 43, 1.2, 1)), ("plastic", _DARK, keys))


@kind("mouse, wireless mouse", mass=0.09)
def computer_mouse(kit: Kit) -> None:
    """A wireless mouse."""
    body = egg(5.6, 3.2, 2.8, 20).turned(pitch=5).at(z=0.9).flattened()
    seam = (egg(5.5, 0.07, 2.84, 20).at(-0.25) + egg(0.07, 3.25, 2.86, 20)).turned(pitch=5).at(z=0.9).flattened()
    wheel = disc(0.9, (-0.3, 0.3), 0.1, 12).turned(roll=90).at(-2.4, 0, 2.55)
    add_as_one(kit, ("plastic", "#5d6672", body), ("rubber", "#17181a", wheel + seam), flat_below=0)


@kind("pc, desktop, desktop computer, computer tower, tower pc, workstation, server", mass=8, front=True)
def computer(kit: Kit) -> None:
    """A computer's tower case, with two fans in front."""
    kit.add("plastic", box(42, 20, (1.5, 44), 0.8), color="#34363b")
    kit.add("rubber", disc(1.6, 1.5).at(17, 7).four(), patch((21, 21.2), 17, (4, 36)), color="#18191b")
    for z in (12, 28):
        blades = patch((1.5, 5.8), 2, (0, 0.1)).turned(roll=14).ring(7) + disc(2, 0.6).trim()
        kit.add("plastic", hoop(6.6, 0.4, 24).turned(pitch=-90).at(21.3, 0, z), color="#4fc0e8")
        kit.add("plastic", blades.turned(pitch=-90).at(21.3, 0, z), color="#59606a")
    vents = join(patch(1, (10, 10.1), (22, 38)).at(x) for x in range(-15, 2, 2))
    kit.add("rubber", vents.pair(), color="#18191b")
    kit.add("steel", disc(1.1, 0.3).turned(pitch=-90).at(21, 0, 40).trim())
    kit.surface("top", 39, 17, 44)


@kind("dry-erase board, white board, marker board", mass=5, front=True, mount="wall")
def whiteboard(kit: Kit, width: Annotated[float, 60, 300] = 150, height: Annotated[float, 45, 150] = 100) -> None:
    """A whiteboard with a chart on it and pens on its ledge."""
    kit.add("plastic", patch((-1.4, 0.2), width - 3, (1.5, height - 1.5)), color="#fbfbfa")
    kit.add("steel", frame((-1.5, 0.8), width, height, 1.6).as_box(), box((0.8, 3.4), width * 0.4, 1))

    def stroke(*points: tuple[float, float]) -> Solid:
        path = [(0.25, -across * width, up * height) for across, up in points]
        return join(tube(ends, 0.35, 4) for ends in itertools.pairwise(path))

    axes = stroke((-0.4, 0.85), (-0.4, 0.25)) + stroke((-0.4, 0.25), (0.05, 0.25))
    notes = (stroke((0.15, 0.8 - 0.09 * row), (0.4 - 0.05 * (row % 3), 0.8 - 0.09 * row)) for row in range(5))
    trend = stroke((-0.37, 0.33), (-0.27, 0.52), (-0.18, 0.44), (-0.08, 0.66), (0.02, 0.78))
    pen = disc(0.8, (-6, 6)).trim().turned(roll=90).at(2.2, 0, 1.8)
    kit.add("plastic", axes, *notes, pen.at(y=7), color="#27508f")
    kit.add("plastic", trend, pen.at(y=-7), color="#cf3b32")


@kind("world globe, desk globe", mass=1.1)
def globe(kit: Kit) -> None:
    """A globe with rough continents, on a tilted stand."""

    def towards(latitude: np.ndarray | float, longitude: np.ndarray | float) -> np.ndarray:
        up, east = np.radians(latitude), -np.radians(longitude)
        return np.stack([np.cos(up) * np.cos(east), np.cos(up) * np.sin(east), np.sin(up)], axis=-1)

    def on_stand(solid: Solid) -> Solid:
        return solid.turned(yaw=25).turned(roll=23).at(z=23)

    lands: list[Solid] = []
    turns = np.linspace(0, 2 * np.pi, 19)
    for latitude, longitude, tall, wide in (
        *((18, 12, 15, 26), (-8, 25, 25, 13), (50, 18, 9, 24), (52, 90, 19, 52), (22, 90, 14, 20)),
        *((-25, 134, 10, 18), (48, -100, 22, 32), (-17, -60, 28, 14), (73, -40, 8, 16)),
    ):
        coast = np.outer((0, 0.33, 0.66, 1), 1 + 0.13 * np.sin(3 * turns + tall) + 0.1 * np.sin(7 * turns))
        out = unit(towards(latitude + tall * coast * np.cos(turns), longitude + wide * coast * np.sin(turns)))
        lands.append(grid(out * (13.2 + 0.01 * len(lands)), out))
    arc = np.linspace(0, np.pi, 15)
    meridian = tube(np.stack([0 * arc, 14.6 * np.sin(arc), -14.6 * np.cos(arc)], axis=1), 0.55, 6)
    meridian = (meridian + disc(0.5, (-15.3, 15.3)).trim()).turned(roll=23).at(z=23)
    add_as_one(
        kit,
        ("plastic", "#3f7fb0", on_stand(egg(13, 13, 13, 28))),
        ("plastic", "#a9bd72", on_stand(join(lands))),
        ("brass", None, meridian),
        ("walnut", None, lathe([(0, 0), (9, 0), (9, 1.4), (3, 2.8), (1.2, 4.5), (1.6, 8.2), (0, 8.2)])),
        flat_below=0,
    )
