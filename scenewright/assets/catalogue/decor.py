"""Ornaments and soft furnishings."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    add_as_one,
    box,
    curve,
    disc,
    egg,
    extruded,
    frame,
    grid,
    join,
    kind,
    lathe,
    pad,
    patch,
    pillow,
    rod,
    sheet,
    smoothed,
    sphere,
    tray,
    tube,
    wire,
)


def _facing_front(radius: float, x: tuple[float, float], y: float, z: float, sides: int = 32) -> Solid:
    return disc(radius, x, bevel=0, sides=sides).turned(pitch=-90).at(y=y, z=z)


@kind("urn, flower vase, jug, pitcher", mass=0.9)
def vase(kit: Kit, diameter: Annotated[float, 8, 50] = 16, height: Annotated[float, 12, 100] = 28) -> None:
    """A glazed vase with a narrow neck."""
    belly = curve((0.52, 0), (1.3, 0.25), (1.08, 0.55), (0.48, 0.74), steps=8)
    outside = np.vstack([belly, curve((0.48, 0.74), (0.24, 0.84), (0.5, 1), steps=6)])
    profile = np.vstack([(0, 0), outside, (0.44, 1), (0.31, 0.85), (0.4, 0.7), (0, 0.6)])
    kit.add("ceramic", lathe(profile * (diameter / 2 / outside[:, 0].max(), height), sides=28), color="#e9e2d2")


@kind("carpet, mat, area rug, doormat, runner", mass=7, mount="floor", role="covering")
def rug(kit: Kit, width: Annotated[float, 50, 600] = 240, depth: Annotated[float, 40, 500] = 170) -> None:
    """A wool rug with a lattice of diamonds inside a border."""
    kit.add("wool", box(depth, width, 0.9, bevel=0.4).shaped_like(box(depth, width, 1)))
    line = min(width, depth, 250) * 0.009
    x, y = depth / 2 - 7 * line, width / 2 - 7 * line
    across, along = (max(1, round(half / (line * step))) for half, step in ((x, 10), (y, 7.5)))
    zigzags = []
    for row in range(2 * across):
        # Neighbours run in opposite phase and meet at their corners.
        corners = (row + (np.arange(2 * along + 1) + row) % 2) / across - 1
        spine = np.stack([corners * x, np.linspace(-y, y, len(corners)), np.ones(len(corners))], axis=1)
        zigzags.append(grid(np.array([spine + np.array([side * line, 0, 0]) for side in (-0.6, 0.6)])))
    border = tray(2 * x + 4 * line, 2 * y + 4 * line, (0.5, 1), 2 * line, 0)
    kit.add("wool", join([*zigzags, border]).projected().trim(), color="#a08b74")
    kit.surface("top", depth, width, 1)


@kind("pillow, throw pillow, throw cushion, scatter cushion", mass=0.5, uniform=True, front=True)
def cushion(kit: Kit, width: Annotated[float, 25, 70] = 42) -> None:
    """A plump cushion that stands on its squashed lower edge."""
    plump = pillow(44, 42, 21).turned(pitch=-74).grounded(-7.5).at(-1).flattened()
    kit.add("linen", plump.as_hull().scaled(width / 42), color="#d29a45")


@kind("floor pillow, seat cushion, seat pad", mass=1.2, uniform=True)
def floor_cushion(kit: Kit, width: Annotated[float, 35, 100] = 58) -> None:
    """A large cushion, lying flat."""
    plump = pillow(58, 58, 20).grounded(-3.5).flattened()
    kit.add("linen", plump.as_hull().scaled(width / 58), color="#b9664a")


@kind("throw, throw blanket, quilt", mass=1.2)
def blanket(kit: Kit, width: Annotated[float, 30, 80] = 46, depth: Annotated[float, 24, 60] = 34) -> None:
    """A woven blanket, neatly folded."""
    layers = [
        pad((0.8 * index - depth / 2, depth / 2 - 2), width - 0.6 * index, (z, z + 3), 1.4)
        for index, z in enumerate((0, 2.5, 5))
    ]
    fold = pad((depth / 2 - 12, depth / 2), width + 0.2, (0.05, 8.05), 3.7)
    kit.add("linen", join([*layers, fold]).shaped_like(box(depth - 1.5, width - 1.5, 8)), color="#b9664a")
    kit.surface("top", depth - 8, width - 8, 8)


@kind("painting, artwork, art, poster, print, picture frame", mass=2.5, front=True, mount="wall")
def picture(kit: Kit, width: Annotated[float, 20, 220] = 110, height: Annotated[float, 20, 160] = 76) -> None:
    """A framed print of hills under a low sun."""
    kit.add("oak", frame(3, width, height, 2).as_box())
    kit.add("paper", box((-1.4, 0.2), width - 4, (2, height - 2), bevel=0).trim())
    margin = 2 + min(width, height) * 0.08
    half, low, rise = width / 2 - margin, margin, height - 2 * margin
    kit.add("paper", box((0.2, 0.3), 2 * half, (low, low + rise), bevel=0).trim(), color="#ead3b4")
    sun = _facing_front(min(rise, 2 * half) * 0.17, (0.3, 0.4), -half * 0.4, low + rise * 0.68)
    kit.add("paper", sun.trim(), color="#cf6a3c")
    across = np.linspace(-1, 1, 25)
    for layer, (color, level, phase) in enumerate(
        (("#c9a066", 0.48, 0.2), ("#7d9488", 0.32, 2.6), ("#2f4c55", 0.16, 5))
    ):
        ridge = low + rise * (level + 0.1 * np.sin(across * (2.6 + layer * 0.4) + phase))
        edges = [
            np.stack([0 * across + 0.55 + 0.15 * layer, across * half, z], axis=1) for z in (0 * ridge + low, ridge)
        ]
        kit.add("paper", sheet(np.stack(edges, axis=1)), color=color)


@kind("wall mirror, looking glass", mass=4, front=True, mount="wall")
def mirror(kit: Kit, diameter: Annotated[float, 25, 140] = 70) -> None:
    """A round mirror in a thin brass rim."""
    radius = diameter / 2
    rim = lathe([(0, -1.5), (radius, -1.5), (radius, 1.5), (radius - 1.4, 1.5), (radius - 1.4, 0)], sides=48)
    kit.add("brass", rim.turned(pitch=-90).at(z=radius))
    kit.add("chrome", _facing_front(radius - 1.3, (0, 0.6), 0, radius, sides=48).trim())


@kind("wall clock", mass=0.8, front=True, mount="wall")
def clock(kit: Kit, diameter: Annotated[float, 15, 80] = 32) -> None:
    """A round wall clock at ten past ten."""
    radius = diameter / 2
    rim = lathe([(0, -2), (radius, -2), (radius, 2), (radius * 0.9, 2), (radius * 0.9, 0)], sides=40)
    kit.add("walnut", rim.turned(pitch=-90).at(z=radius))
    kit.add("paper", _facing_front(radius * 0.91, (0, 0.6), 0, radius, sides=40).trim())
    marks = box((radius * 0.7, radius * 0.82), radius * 0.035, (0.6, 0.7), bevel=0).ring(12)
    hour = box((-radius * 0.1, radius * 0.45), radius * 0.06, (0.8, 1), bevel=0).turned(yaw=125)
    minute = box((-radius * 0.1, radius * 0.68), radius * 0.04, (1.1, 1.3), bevel=0).turned(yaw=240)
    kit.add("rubber", (marks + hour + minute).turned(pitch=-90).at(z=radius).trim())


@kind("drape, drapery, window curtain", mass=3, front=True, mount="wall")
def curtain(kit: Kit, width: Annotated[float, 140, 450] = 240, height: Annotated[float, 100, 320] = 235) -> None:
    """A pair of curtains, drawn open on a pole."""
    across, up = np.meshgrid(np.linspace(0, 1, 31), np.linspace(0, 1, 4), indexing="ij")
    folds = np.sin(across * 10 * np.pi + (1 - up) * np.sin(across * 7)) * (3.6 - 1.2 * up)
    y = width / 2 - 5 - (1 - across) * width * (0.19 - 0.01 * up)
    cloth = sheet(np.stack([folds + 1, y, up * (height - 3)], axis=-1)).grounded()
    kit.add("linen", cloth.as_box().pair(), color="#e9dfcc")
    z = height - 2
    fittings = sphere(2).at(1, width / 2 - 2, z) + rod((-6, width / 2 - 8, z), (1, width / 2 - 8, z), 0.7)
    kit.add("black_metal", rod((1, 2 - width / 2, z), (1, width / 2 - 2, z), 1.1), fittings.pair())


@kind("photo, photograph, framed photo, framed photograph", mass=0.35, front=True)
def photo_frame(kit: Kit) -> None:
    """A standing frame with a picture of a sailing boat."""
    sails = extruded([(-14.6, 0), (-9, 0), (-9, 3)], (0.3, 0.4)) + extruded(
        [(-13.6, -0.3), (-9, -0.3), (-9, -2.4)], (0.3, 0.4)
    )
    layers = (
        (None, patch((-19.6, -1.4), 13.2, (-0.6, 0.2)) + sails),
        ("#9ccbe6", patch((-17.6, -8), 9.6, (0.2, 0.3))),
        ("#2f6c94", patch((-8, -3.4), 9.6, (0.2, 0.3))),
        ("#b8433a", extruded([(-8.7, 3), (-8.7, -3), (-7.6, -2), (-7.6, 2.3)], (0.3, 0.4))),
    )
    wood = frame(1.6, 16, 21, 1.5).turned(pitch=14) + box(0.4, 5, 14).turned(pitch=-18).at(-8.6)
    add_as_one(kit, ("walnut", None, wood), *(("paper", color, layer.turned(pitch=-76)) for color, layer in layers))


@kind("sculpture, statuette, figurine, bust, ornament", mass=3.5, uniform=True, front=True)
def statue(kit: Kit, height: Annotated[float, 12, 300] = 34) -> None:
    """A bronze cat, sitting on a marble plinth."""
    spine = smoothed([(-2.2, 0, 2), (-3.4, 0, 10), (1, 0, 17), (1.4, 0, 22), (1.6, 0, 27)])
    girth = np.interp(spine[:, 2], (3, 7, 13, 19, 23, 27), (4.4, 5.4, 4.6, 3.9, 2.6, 2.2))
    ear = lathe([(1.5, 0), (1.1, 2), (0, 4.4)], 8).stretched(x=0.6).turned(roll=14).at(1.6, 1.8, 29.7)
    foreleg = tube([(4.4, 1.5, 3), (3.9, 1.6, 10), (2.4, 1.9, 19)], [0.9, 1.15, 1.8]) + egg(1.7, 1.2, 1).at(5, 1.5, 3.7)
    haunch = egg(4.6, 2.6, 4.4).at(-1.4, 3.4, 6.8) + egg(2.6, 1.2, 1).at(2, 4.2, 3.7)
    head = egg(3.5, 3.4, 3.1, 16).at(2.4, 0, 28) + egg(1.9, 1.7, 1.4).at(4.9, 0, 27)
    tail = wire(0.75, (-6, 0, 4), (-7.4, 6, 3.8), (0, 7, 3.8), (6.4, 5.4, 3.8)) + egg(0.8, 0.8, 0.8, 8).at(
        6.4, 5.4, 3.8
    )
    cat = tube(spine, girth, 16) + (ear + foreleg + haunch).pair() + head + tail
    gilding = egg(0.3, 0.6, 0.4, 8).at(5.3, 1.4, 28.8).pair() + disc(2.9, (23, 23.8)).at(1.45)
    parts = ("brass", "#8a6a44", cat), ("gold", None, gilding), ("marble", None, box(17, 16, 3))
    add_as_one(kit, *((material, color, solid.scaled(height / 34)) for material, color, solid in parts), flat_below=0)


@kind("award, prize, trophy cup", mass=1.2)
def trophy(kit: Kit) -> None:
    """A golden cup with two handles."""
    outside = smoothed([(4, 6), (1, 8), (0.9, 13), (5.6, 16), (6.4, 26), (7.2, 28)])
    handle = wire(0.45, (0, 6, 25), (0, 11.5, 26.5), (0, 10.5, 19), (0, 4.4, 16.5))
    cup = lathe([*outside, (6.7, 28), (5.4, 20), (0, 16)], 24) + handle.pair() + patch((5.5, 5.6), 7, (1.8, 4.2))
    add_as_one(kit, ("gold", None, cup), ("walnut", None, box(11, 11, 6, 0.5)))
