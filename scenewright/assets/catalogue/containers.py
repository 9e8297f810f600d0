"""Open things that other things go in."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import Kit, box, curve, hoop, join, kind, tray, tube, vessel


@kind("box, carton, packing box, moving box, storage box", mass=0.6)
def cardboard_box(
    kit: Kit,
    width: Annotated[float, 12, 120] = 45,
    depth: Annotated[float, 12, 120] = 35,
    height: Annotated[float, 10, 100] = 30,
) -> None:
    """An open carton with its flaps folded down."""
    reach = min(width, depth, height) * 0.42
    flaps = [
        box(0.4, along - 1.5, (-reach, 0), 0)
        .turned(pitch=28)
        .at(out / 2 - 0.2, 0, height - 0.1)
        .turned(yaw=yaw)
        .ring(2)
        for along, out, yaw in ((width, depth, 0), (depth, width, 90))
    ]
    kit.add("cardboard", box(depth, width, 0.8, 0), tray(depth, width, (0.8, height), 0.8, 0), *flaps)
    kit.surface("inside", depth - 2, width - 2, 0.8, inside=True)


@kind("wooden crate, wooden box, toy box, chest", mass=4)
def crate(
    kit: Kit,
    width: Annotated[float, 25, 120] = 50,
    depth: Annotated[float, 20, 120] = 36,
    height: Annotated[float, 15, 80] = 30,
) -> None:
    """An open, slatted crate."""
    count = min(max(round(height / 10), 2), 5)
    pitch = (height + 1.6) / count
    slats = join(tray(depth, width, (index * pitch, (index + 1) * pitch - 1.6), 1.2) for index in range(count))
    posts = box((depth / 2 - 3.2, depth / 2 - 1.2), (width / 2 - 3.2, width / 2 - 1.2), (1.5, height - 0.3)).four()
    walls = (slats + posts).shaped_like(tray(depth, width, height, 1.2))
    kit.add("pine", walls, box(depth - 2.4, width - 2.4, 1.5, 0))
    kit.surface("inside", depth - 6.5, width - 6.5, 1.5, inside=True)


@kind("wicker basket, woven basket", mass=1)
def basket(kit: Kit, diameter: Annotated[float, 20, 70] = 40, height: Annotated[float, 12, 70] = 32) -> None:
    """A round woven basket with two handles."""
    radius = diameter / 2 - 0.4
    side = curve((radius * 0.78, 0), (radius * 0.98, height * 0.35), (radius, height - 0.6), steps=4)
    y, z = np.sqrt(radius**2 - 25) - 0.5, height - 1
    handle = tube(curve((-5, y, z), (-5, y + 1, z + 7), (5, y + 1, z + 7), (5, y, z), steps=6), 0.7).as_hull()
    kit.add(
        "wicker", vessel(side, wall=1.2, floor=1.5, sides=28), hoop(radius - 0.6, 1.1, sides=28).at(z=z), handle.pair()
    )
    kit.surface("inside", radius * 1.45 - 2.5, radius * 1.45 - 2.5, 1.5, round=True, inside=True)


@kind(
    "trash can, garbage can, rubbish bin, waste bin, wastebasket, dustbin, trash bin, trash, "
    "garbage, garbage bin, recycling bin",
    mass=1.2,
    mount="floor",
)
def bin(kit: Kit, diameter: Annotated[float, 18, 70] = 28, height: Annotated[float, 18, 100] = 34) -> None:
    """An open waste bin."""
    radius = diameter / 2 - 0.3
    kit.add(
        "plastic", vessel([(radius * 0.8, 0), (radius, height - 0.3)], wall=0.7, floor=1, sides=32), color="#56626a"
    )
    kit.add("steel", hoop(radius - 0.3, 0.65, sides=32).at(z=height - 0.6))
    kit.surface("inside", radius * 1.45 - 1.5, radius * 1.45 - 1.5, 1, round=True, inside=True)


@kind("tray, tea tray", mass=0.7)
def serving_tray(kit: Kit, width: Annotated[float, 20, 70] = 42, depth: Annotated[float, 15, 50] = 28) -> None:
    """A shallow wooden tray."""
    kit.add("oak", box(depth - 2, width - 2, 0.8, 0), tray(depth, width, 3.6, 1, 0.3))
    kit.surface("top", depth - 2.5, width - 2.5, 0.8)
