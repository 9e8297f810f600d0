"""What people carry and wear."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    add_as_one,
    box,
    curve,
    disc,
    egg,
    extruded,
    grid,
    hoop,
    join,
    kind,
    lathe,
    pad,
    patch,
    sheet,
    side_view,
    slab,
    smoothed,
    snug,
    tube,
    wire,
)

_BLACK = "#232427"


@kind("key, keychain, key chain, keyring, key ring, set of keys, bunch of keys, car key, house key", mass=0.06)
def keys(kit: Kit) -> None:
    """Two keys and a leather fob on a ring."""
    teeth = [(4.2 + 0.35 * index, -0.45 + 0.3 * (index % 2)) for index in range(8)]
    key = extruded([(3, 0.4), (3, -0.45), *teeth, (7.2, 0.1), (6.9, 0.4)], 0.2) + disc(1.2, 0.24, 0.05, 16).at(2.2)
    add_as_one(
        kit,
        ("brass", None, key.turned(yaw=75)),
        ("steel", None, key.turned(yaw=5) + hoop(1.5, 0.12, 20).at(z=0.28)),
        ("leather", "#9c3b2c", slab(4.6, 2.4, 0.5, 1, 0.1).at(3.5).turned(yaw=-110)),
    )


@kind("card, bank card, debit card, payment card, id card, key card", mass=0.005)
def credit_card(kit: Kit) -> None:
    """A bank card, a little thicker than life so that it shows."""
    digits = join(patch((0.5, 0.9), 1.4, (0.2, 0.23)).at(y=y) for y in (-2.7, -0.9, 0.9, 2.7))
    add_as_one(
        kit,
        ("plastic", "#24559c", slab(5.4, 8.56, 0.2, 0.35, 0)),
        ("plastic", None, digits + patch((1.6, 1.85), (0, 3.4), (0.2, 0.23))),
        ("gold", None, patch((-1.1, -0.1), (2.1, 3.3), (0.2, 0.23)) + disc(0.5, (0.2, 0.23), 0, 12).at(-1.6, -3)),
    )


@kind("billfold, coin purse", mass=0.1)
def wallet(kit: Kit) -> None:
    """A folded leather wallet."""
    halves = slab(9, 11, 0.8, 0.9) + slab(9, 11, (0.95, 1.8), 0.9) + pad(8.9, (4, 5.7), (0.02, 1.78), 0.8)
    strap = box(2.6, (-5.7, -2), (0.3, 2.05), 0.25)
    notes = patch((-5.2, 0), 8, (0.8, 0.95))
    stud = disc(0.5, (2, 2.2), 0.1).at(y=-3.1)
    add_as_one(kit, ("leather", "#74431f", halves + strap), ("paper", "#9db894", notes), ("brass", None, stud))


@kind("wristwatch, wrist watch, smartwatch", mass=0.07)
def watch(kit: Kit) -> None:
    """A wristwatch, lying flat."""
    case = disc(2, 0.9, 0.25, 24) + patch(0.4, (-2.3, -1.9), (0.3, 0.7)) + hoop(1, 0.12, 8).at(-9.6, 0, 0.2)
    hands = patch((0, 1.4), 0.12, (0.96, 1)).turned(yaw=240) + patch((0, 0.9), 0.16, (0.96, 1)).turned(yaw=125)
    marks = patch((1.3, 1.55), 0.09, (0.94, 0.97)).ring(12)
    add_as_one(
        kit,
        ("leather", "#6b3c20", slab(21, 1.9, 0.3, 0.7, 0.08).at(1)),
        ("brass", None, case.at(z=0.03)),
        ("paper", None, disc(1.7, (0.9, 0.96), 0, 24)),
        ("rubber", None, (hands + marks).at(z=0.03)),
    )


@kind("pair of glasses, spectacles, sunglasses, reading glasses, specs", mass=0.03, front=True)
def eyeglasses(kit: Kit) -> None:
    """Spectacles with their arms open."""
    rim, lens = (
        solid.turned(pitch=-90).stretched(1, 1.15, 0.9).at(7, 3.6, 2.3)
        for solid in (hoop(2.3, 0.22, 20), disc(2.3, (-0.05, 0.05), 0, 20).trim())
    )
    arm = wire(0.2, (7, 6.2, 3.1), (7, 7, 3.1), (5, 7, 3.1), (-4, 6.8, 2.8), (-7, 6.2, 0.2))
    bridge = wire(0.2, (7, -1.1, 2.8), (7.1, 0, 3.5), (7, 1.1, 2.8))
    add_as_one(kit, ("plastic", "#3a2820", (rim + arm).pair() + bridge), ("glass", None, lens.pair()))


@kind("rucksack, knapsack, school bag, schoolbag, daypack", mass=1.5, front=True, mount="floor")
def backpack(kit: Kit) -> None:
    """A canvas backpack with a front pocket."""
    body = pad(19, 31, 44, 7.5, puff=1.2) + pad((5, 14), 23, (4, 22), 3.6)
    flap = pad((-8.5, 10.6), 27, (29, 45), 6.5)
    straps = wire(1.2, (-7, 6, 40), (-16, 7, 38), (-16, 10, 16), (-7, 11, 6))
    straps += box((10.4, 11.2), (5, 7.4), (23, 38)) + box((8, 10.6), (5, 7.4), (23, 25))
    loop = wire(0.6, (-5, -4, 43), (-5, -3, 50), (-5, 3, 50), (-5, 4, 43))
    add_as_one(
        kit,
        ("linen", "#4f7259", body + flap),
        ("leather", None, straps.pair() + loop),
        ("brass", None, patch((11.2, 11.5), (4.6, 7.8), (27, 29.5)).pair() + patch((14, 14.15), 15, (17, 17.5))),
        flat_below=4,
    )


@kind("bag, purse, tote, tote bag, shoulder bag", mass=0.8, front=True)
def handbag(kit: Kit) -> None:
    """A leather handbag with two handles."""
    body = side_view([(-7, 0), (7, 0), (7, 6), (3, 22), (-3, 22), (-7, 6)], 32, 1.2)
    flap = box(0.6, 24, 10, 0.28).turned(pitch=14).at(5.7, 0, 12.2)
    handles = wire(0.6, (3, -8, 20), (2, -8, 35), (2, 8, 35), (3, 8, 20)).ring(2)
    clasp = box(0.8, 3.6, 3, 0.3).turned(pitch=14).at(6.4, 0, 11) + egg(1, 1, 1, 8).at(3.6, 8, 21).four()
    add_as_one(kit, ("leather", "#9e3730", body), ("leather", "#6f241f", flap + handles), ("gold", None, clasp))


@kind("luggage, travel bag, trolley case, baggage", mass=4, front=True, mount="floor")
def suitcase(kit: Kit) -> None:
    """A hard suitcase on wheels, with its handle raised."""
    ribs = join(box(25.2, 2.2, (12, 58), 0.8).at(y=y) for y in (-12, -6, 0, 6, 12))
    wheels = disc(2.6, (-1.5, 1.5), 0.5, 12).turned(roll=90).at(8, 15.5, 2.6).four()
    trim = pad(1.6, 42.4, (6, 64), 0.7) + box((-10, -7), 19, (88, 91), 1)
    add_as_one(
        kit,
        ("plastic", "#2f7b8f", pad(24, 42, (4.5, 65), 4.5) + ribs),
        ("rubber", None, wheels + trim + wire(0.9, (2, -7, 64), (2, -6, 69), (2, 6, 69), (2, 7, 64))),
        ("steel", None, disc(0.8, (63, 89)).at(-8.5, 8).pair()),
    )


@kind("shoe, pair of shoes, sneaker, trainer, footwear, running shoe", mass=0.7, front=True, mount="floor")
def shoes(kit: Kit) -> None:
    """A pair of canvas trainers."""
    stations = [(-13.4, 0, 8), (-12.6, 2.4, 8.2), (-10, 3.5, 7.4), (-5, 3.7, 7), (-2, 4, 8), (2, 4.5, 5.8)]
    stations += [(7, 4.6, 4.2), (11, 3.6, 3.5), (13, 1.8, 2.4), (13.5, 0, 0)]
    arch = np.linspace(0, np.pi, 11)
    ribs = [
        [(x, half * np.cos(turn), 2 + rise * abs(np.sin(turn)) ** 0.6) for turn in arch] for x, half, rise in stations
    ]
    edge = [(x * 1.03, half + 0.4) for x, half, _ in stations[1:-1]]
    sole = extruded([(-14, 0), *edge, (14, 0), *((x, -y) for x, y in reversed(edge))], 2.4, 0.4)
    laces = join(
        wire(0.22, (x, -2.2, z - 0.7), (x, 0, z + 0.7), (x, 2.2, z - 0.7), sides=4)
        for x, z in ((-1.4, 9.7), (0.4, 8.7), (2.2, 7.8), (4, 7.2))
    )
    collar = hoop(2.6, 0.6, 16).stretched(1.8).at(-7.6, 0, 9.5)
    parts = (
        ("linen", "#b8433a", grid(np.array(ribs)[::-1]) + collar),
        ("rubber", "#f0ede6", sole + laces),
        ("linen", _BLACK, egg(4.6, 2.6, 0.5).at(-7.6, 0, 9.5)),
    )
    add_as_one(kit, *((material, color, solid.turned(yaw=4).at(y=6).pair()) for material, color, solid in parts))


@kind("sun hat, straw hat, fedora, cap", mass=0.12)
def hat(kit: Kit) -> None:
    """A brimmed hat with a ribbon."""
    crown = smoothed([(9.4, 0.8), (8.8, 6), (8, 11.5), (4, 11), (0, 10)])
    felt = lathe([(0, 0), (13, 0), (17, 1.2), (17, 1.6), (13, 0.7), *crown], 32)
    ribbon = lathe([(9.6, 0.8), (9.25, 3.8), (8.9, 3.9)], 32)
    add_as_one(kit, ("linen", "#d6bc88", felt), ("linen", "#33302f", ribbon))


@kind("brolly", mass=0.4, mount="floor")
def umbrella(kit: Kit) -> None:
    """A furled umbrella, lying down."""
    cloth = tube([(0, y, 0) for y in (-38, -25, 0, 18, 26, 26.1)], [0.5, 1.8, 3, 3.5, 2.2, 0], 32, ribs=8)
    crook = wire(1.1, (0, 31, 0), (0, 40, 0), (0, 46, 0), (9, 46, 0), (9, 37, 0), sides=8) + egg(1.1, 1.1, 1.1, 8).at(
        9, 37
    )
    band = disc(3.3, 2, 0.1, 16).turned(roll=90).at(y=4)
    shaft = wire(0.45, (0, -45, 0), (0, 32, 0))
    add_as_one(kit, ("linen", "#27456e", cloth + band), ("walnut", None, crook), ("steel", None, shaft), flat_below=3)


@kind("clothing, laundry, shirt, t-shirt, sweater, jumper, trousers, pants, jeans, folded clothes", mass=1.1)
def clothes(kit: Kit) -> None:
    """A pile of folded clothes with a shirt on top."""
    collar = extruded([(-14, 0.2), (-14, 6), (-7, 4.2), (-10, 0.2)], (8.9, 10.2), 0.3).pair()
    shirt = pad(33, 26, (6, 9), 1.4) + patch((-10, 15), 2, (9, 9.15)) + patch((-3, 4), (-10, -4), (9, 9.15))
    buttons = join(disc(0.5, (9.15, 9.35), 0).at(x) for x in (-6, 0, 6, 12))
    add_as_one(
        kit,
        ("linen", "#9dbbd6", shirt),
        ("linen", "#f3f0e9", collar + buttons),
        ("wool", "#b9664a", pad(35, 28, (2.9, 6.2), 1.6).turned(yaw=-4)),
        ("linen", "#34496b", pad(36, 29, 3.1, 1.5).turned(yaw=3)),
    )


@kind("jacket, overcoat, raincoat, blazer", mass=1.3, mount="surface")
def coat(kit: Kit) -> None:
    """A coat, laid out flat."""
    half = [(-36, 7), (-32, 21), (-6, 19), (44, 25)]
    body = extruded([*half, *((x, -y) for x, y in reversed(half))], 3.5, 1.4)
    sleeve = extruded([(-32, 21), (-8, 35), (22, 42), (24, 31), (-6, 23), (-24, 14)], 3.8, 1.4)
    lapel = extruded([(-37, 3), (-36, 9), (-28, 13), (-26, 9), (-23, 12), (-6, 0.2)], (3, 4.6), 0.3)
    buttons = join(disc(1.1, (3.5, 4)).at(x, 4) for x in (-2, 9, 20)).pair() + patch((-6, 42), 0.4, (3.5, 3.56))
    lining = extruded([(-35, -3), (-35, 3), (-7, 0)], (3.4, 3.6))
    add_as_one(kit, ("wool", "#b58b58", body + (sleeve + lapel).pair()), ("rubber", "#3d2c20", buttons + lining))


@kind("hanger, coat hanger", mass=0.1)
def clothes_hanger(kit: Kit) -> None:
    """A wooden hanger, lying flat."""
    arm = extruded([(-3, 0), (-2, 6), (6, 21.5), (8.5, 21), (2, 7), (1, 0)], 1.2, 0.25).pair()
    hook = wire(0.2, (-3, 0, 0.6), (-7, 0, 0.6), (-8, 3, 0.6), (-13, 2, 0.6), (-12.5, -3, 0.6), (-9.5, -2.6, 0.6))
    add_as_one(kit, ("oak", None, arm + wire(0.45, (7, -20, 0.6), (7, 20, 0.6))), ("steel", None, hook))


@kind("coat stand, hat stand, hall tree, coat tree, hat rack", mass=6, mount="floor")
def coat_rack(kit: Kit) -> None:
    """A wooden stand with hooks, and a scarf on one."""
    foot = snug(
        side_view(smoothed([(0, 34), (12, 26), (18, 6), (28, 4)]).tolist() + [(28, 0), (16, 0), (0, 22)], 3, 0.4)
    )
    hook = tube(curve((1, 0, 152), (17, 0, 150), (17, 0, 172), steps=6), 1, 6) + egg(1.8, 1.8, 1.8, 8).at(17, 0, 172)
    pegs = wire(0.9, (0, 0, 125), (10, 0, 126), (12, 0, 134)).turned(yaw=45)
    kit.add("walnut", foot.ring(4), disc(2.4, (18, 176)), snug((hook + pegs).ring(4) + egg(3, 3, 3).at(z=177)))
    drape = smoothed([(-3, 88), (-3.5, 140), (-2, 157), (2, 157), (3.5, 140), (3, 102)])
    scarf = np.array([[(x + 0.02 * (x - 9) * (155 - z) * 0.5, y, z) for y, z in drape] for x in (5, 9, 13)])
    kit.add("wool", sheet(scarf), color="#b8433a")


@kind("cigarette, pack of cigarettes, packet of cigarettes, cigarette packet", mass=0.03)
def cigarette_pack(kit: Kit) -> None:
    """A flip-top packet, lying flat, with a cigarette beside it."""
    lid = box((-4.45, -2), 5.6, 2.3, 0.1) + patch((0.4, 1.4), 3.6, (2.2, 2.25))
    tip, stick = (disc(0.4, z, 0, 10).turned(pitch=-90).at(0, 4, 0.4) for z in ((-4.2, -1.8), (-1.8, 4.2)))
    add_as_one(
        kit, ("paper", None, box(8.7, 5.5, 2.2, 0.1) + stick), ("paper", "#8f2d2a", lid), ("paper", "#cf9450", tip)
    )
