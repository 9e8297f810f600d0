"""Roads and what stands beside them."""

from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    Kit,
    box,
    curve,
    disc,
    egg,
    join,
    kind,
    lathe,
    patch,
    sheet,
    side_view,
    slab,
    smoothed,
    snug,
    tray,
    tube,
)

_WHITE, _POLE = "#f2f1ec", "#2c3432"


@kind("street, roadway, lane, highway", mass=50_000, mount="floor", role="covering")
def road(kit: Kit, width: Annotated[float, 300, 2000] = 700, depth: Annotated[float, 400, 20_000] = 2000) -> None:
    """A straight road along X, with edge lines and a dashed centre line."""
    kit.add("asphalt", box(depth, width, 1.5, 0).shaped_like(box(depth, width, 2)))
    count = max(1, round(depth / 400))
    dashes = (
        patch(depth / count / 2, 12, (1.5, 2)).at(depth * ((index + 0.5) / count - 0.5)) for index in range(count)
    )
    kit.add("plaster", *dashes, patch(depth - 1, 10, (1.5, 2)).at(y=width / 2 - 25).pair(), color=_WHITE)
    kit.surface("top", depth, width, 2)


@kind("streetlight, street light, lamp post, lamppost, light pole", mass=70, mount="floor")
def street_lamp(kit: Kit, height: Annotated[float, 250, 600] = 360) -> None:
    """A lantern on a cast-iron post."""
    neck = height - 72
    base = lathe([(0, 0), (17, 0), (17, 10), (12, 16), (10, 70), (12, 74), (6, 86), (0, 86)], 16)
    cap = lathe([(0, 52), (29, 52), (29, 54), (8, 65), (2, 67), (3, 70), (0, 72)], 4)
    cup = lathe([(4, -10), (7, -6), (5, -2), (0, -2)], 4)
    bars = (tube([(15, 0, 8), (25, 0, 52)], 1.2, 4) + tube([(4, 0, -4), (15, 0, 8)], 1.2, 4)).ring(4)
    lantern = snug((cap + cup + bars).trim().turned(yaw=45).at(z=neck))
    arm = snug(disc(1.4, (-26, 26)).turned(roll=90) + egg(2.6, 2.6, 2.6, 8).at(y=26).pair()).at(z=neck - 20)
    kit.add("plastic", base, disc(4.6, (86, neck - 8), sides=16), lantern, arm, color=_POLE)
    kit.add(
        "plastic",
        lathe([(3, -3), (14.4, 8), (24.4, 52)], 4).trim().turned(yaw=45).at(z=neck),
        color="#fff0cf",
        glows=True,
    )
    kit.light((0, 0, neck + 38), 6000)


@kind("road cone, safety cone, pylon", mass=3, mount="floor")
def traffic_cone(kit: Kit) -> None:
    """An orange cone with two white bands."""
    cone = lathe([(14, 3), (2.8, 70), (1.8, 70), (1.8, 66), (0, 66)], 28)
    kit.add("plastic", cone, slab(38, 38, 3, 4, 0.8), color="#f0601e")
    bands = (lathe([(14.15 - (z - 3) * 11.2 / 67, z) for z in band], 28).trim() for band in ((26, 36), (45, 57)))
    kit.add("plastic", *bands, color=_WHITE)


@kind("traffic signal, stoplight, stop light", mass=60, front=True, mount="floor")
def traffic_light(kit: Kit) -> None:
    """Three lamps under hoods on a pole, showing red."""
    kit.add("plastic", box((-10, 10), 30, (228, 318), 3), box((-2, 0), 46, (220, 326), 0.8), color="#25282a")
    kit.add(
        "steel", disc(5.5, 228, sides=16), lathe([(0, 0), (16, 0), (16, 3), (8, 6), (8, 60), (5, 64)]), color="#83898d"
    )
    kit.add("plastic", box((5, 13), 12, (105, 125), 1.5), color="#e5b62c")
    over = np.linspace(-1.9, 1.9, 11)
    for z, color in ((301, "#ff3020"), (273, "#8a6418"), (245, "#1c6b40")):
        rim = np.stack([0 * over + 10, 11.5 * np.sin(over), z + 11.5 * np.cos(over)], axis=1)
        hood = sheet(np.array([rim, rim + np.outer(9 + 5 * np.cos(over), (1, 0, 0))]))
        kit.add("plastic", snug(hood), color="#25282a")
        kit.add("ceramic", egg(2.5, 10, 10, 16).at(10, 0, z), color=color)


@kind("road sign, street sign, traffic sign, sign, signpost", mass=14, front=True, mount="floor")
def stop_sign(kit: Kit) -> None:
    """A red octagon on a post."""
    face, border = (
        disc(r, z, 0, 8).turned(yaw=22.5).turned(pitch=-90).at(z=212) for r, z in ((38, (4, 4.4)), (41, (3, 4)))
    )
    kit.add("plastic", face.trim(), color="#c4231f")
    strokes = (
        (-22, smoothed([(4.5, 7), (3, 11), (-5, 11), (-5, 2), (5, -2), (5, -11), (-3, -11), (-4.5, -7)])),
        (-7.5, [(-6, 10), (6, 10)]),
        (-7.5, [(0, 10), (0, -11.5)]),
        (7.5, smoothed([(0, 10.5), (5, 10.5), (5, -10.5), (-5, -10.5), (-5, 10.5), (0.5, 10.5)])),
        (22.5, [(-4, 11.5), (-4, -11.5)]),
        (22.5, smoothed([(-4, 10), (5, 10), (5, -1), (-4, -1)])),
    )
    letters = join(tube([(0, -left - across, up) for across, up in line], 1.6, 4) for left, line in strokes)
    kit.add("plastic", snug(border.trim()), letters.stretched(x=0.2).at(4.5, 0, 212), color=_WHITE)
    kit.add("steel", disc(3, 245, sides=12), disc(16, 3), color="#9a9fa3")


@kind("hydrant, fireplug", mass=70, front=True, mount="floor")
def fire_hydrant(kit: Kit) -> None:
    """A red fire hydrant."""
    dome = curve((11, 59), (11, 71), (2.5, 72), steps=5)
    barrel = [(0, 0), (15, 0), (15, 4), (10, 5), (10, 55), (14, 56), (14, 59), *dome, (2.5, 77), (0, 77)]
    outlet = disc(5, (8, 15)) + disc(6.2, (13, 16.5))
    nut = disc(2, (16.5, 20), 0.2, 6)
    sides, front = outlet.turned(roll=90).at(z=45).pair(), outlet.scaled(1.2).turned(pitch=-90).at(z=38)
    kit.add("plastic", lathe(barrel, 24), sides, front, color="#c42b24")
    bolts = disc(1.2, (4, 6), 0.2, 6).at(12.6).ring(8).trim()
    kit.add("brass", snug(nut.turned(roll=90).at(z=45)).pair(), snug(nut.scaled(1.2).turned(pitch=-90).at(z=38)), bolts)


@kind("letterbox, letter box, postbox, post box, mail box", mass=12, front=True, mount="floor")
def mailbox(kit: Kit) -> None:
    """A mailbox on a post, with its flag up."""
    arch = [(-10, 0), (10, 0), *((10 * np.cos(turn), 13 + 10 * np.sin(turn)) for turn in np.linspace(0, np.pi, 11))]
    body, door = (side_view(arch, y, 0.4).turned(yaw=-90) for y in (48, (23.5, 25)))
    kit.add("plastic", snug((body + door.stretched(1, 1.05, 1.03)).at(z=104)), color="#31507a")
    brace = box(4, 4, 30).turned(pitch=-35).at(z=77).trim()
    kit.add("oak", box(9, 9, 101, 0.6), box(42, 16, (101, 104)), brace)
    kit.add("concrete", box(28, 28, 5, 1))
    flag = patch((9, 11), (10, 10.6), (112, 138)) + patch((0, 9), (10, 10.6), (131, 138))
    kit.add("plastic", flag.as_box(), color="#d0342b")
    kit.add("steel", box((25, 27), 3, (120, 122)))


@kind("post, mooring post", mass=30, mount="floor")
def bollard(kit: Kit) -> None:
    """A cast-iron bollard with a pale band."""
    head = curve((6, 77), (12, 82), (8, 91), (0, 91), steps=6)
    post = [(0, 0), (11, 0), (11, 10), (8.5, 14), (7, 70), (9, 71), (9, 74), *head]
    kit.add("plastic", lathe(post, 24), color=_POLE)
    kit.add("plastic", lathe([(7.5, 58), (7.3, 66)], 24).trim(), color=_WHITE)


@kind("skip, commercial bin, refuse container", mass=140, front=True, mount="floor")
def dumpster(kit: Kit) -> None:
    """A steel refuse container on wheels, with its lid thrown back."""
    ribs = join(box((50, 52.5), 6, (18, 112), 1).at(y=y) for y in (-60, -20, 20, 60)).ring(2).trim()
    walls = box(100, 170, (16, 20)) + tray(100, 170, (20, 112), 3) + tray(107, 177, (112, 119), 6.5, 1)
    kit.add("plastic", walls, ribs, box(60, (85, 92), (72, 84), 1).pair(), color="#2f6b4a")
    lid = box(4, (1, 86), 104, 1.2) + join(box((-3.5, 3.5), 5, (8, 96), 1).at(y=y).trim() for y in (16, 43, 70))
    wheels = snug(disc(8, (-3, 3), 1, 16).turned(roll=90).at(40, 72, 8), 0.7).four()
    kit.add("rubber", wheels)
    shut = lid.turned(pitch=-90).at(-52, 0, 121.5).as_box()
    for name, half in (("left lid", shut), ("right lid", shut.mirrored())):
        with kit.hinge(name, (-51.5, 0, 120.5), (0, -1, 0), (0, 98), rest=98):
            kit.add("rubber", half)
    kit.add("paper", patch((50, 50.4), 26, (62, 84)))
    kit.surface("inside", 90, 160, 20, inside=True)
