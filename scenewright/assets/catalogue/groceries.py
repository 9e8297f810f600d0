"""Packets, jars and bottles from the larder."""

from scenewright.assets.kit import Kit, Solid, box, curve, dial, disc, hoop, join, kind, lathe, plaque, prism, vessel


def _label(radius: float, low: float, high: float) -> Solid:
    return lathe([(radius, low), (radius, high)], sides=20).trim()


def _shaker(kit: Kit, filling: str, holes: int) -> None:
    kit.add("ceramic", lathe([(0, 0), (2.1, 0), (2.4, 0.5), (2.3, 3), (1.7, 7), (0, 7)], sides=16), color=filling)
    kit.add("chrome", lathe([(0, 7), (1.85, 7), (1.85, 8.3), (1.3, 9), (0, 9)], sides=16))
    kit.add("rubber", disc(0.16, (8.9, 9.05), 0).at(0.7).ring(holes).trim())


@kind("salt, salt cellar, salt pot, shaker", mass=0.12)
def salt_shaker(kit: Kit) -> None:
    """A white shaker with a steel cap."""
    _shaker(kit, "#f6f5f1", 3)


@kind("pepper, pepper pot, pepper mill, pepper grinder", mass=0.12)
def pepper_shaker(kit: Kit) -> None:
    """A black shaker with a steel cap."""
    _shaker(kit, "#33302e", 6)


@kind("glass jar, jam jar, mason jar, storage jar, canister", mass=0.35)
def jar(kit: Kit) -> None:
    """An open glass jar with a paper label."""
    kit.add("glass", vessel([(4.6, 0), (5, 0.6), (5, 10.5), (4.3, 12), (4.3, 14)], 0.3, 0.6, sides=20))
    kit.add("brass", hoop(4.35, 0.3, 20).at(z=13.4), hoop(4.35, 0.2, 20).at(z=12.6))
    kit.add("paper", _label(5.06, 3.5, 7))
    kit.surface("inside", 8, 8, 0.6, round=True, inside=True)


@kind("tin, tin can, soda can, drink can, beer can, soda, cola", mass=0.35)
def can(kit: Kit) -> None:
    """A can of fizzy drink."""
    kit.add("ceramic", _label(3.3, 0.9, 10.4).shaped_like(disc(3.3, 11.6)), color="#c22a28")
    foot = lathe([(0, 0), (2.6, 0), (3.3, 0.9)], sides=20)
    top = lathe([(3.3, 10.4), (2.7, 11.3), (2.75, 11.7), (2.5, 11.7), (2.5, 11.3), (0, 11.3)], sides=20)
    kit.add("steel", (foot + top + hoop(0.6, 0.13, 10).at(0.7, 0, 11.45)).trim())
    kit.add("paper", _label(3.35, 4.6, 6.6), _label(3.35, 7.1, 7.4))


@kind("wine, bottle of wine, champagne bottle, champagne", mass=1.2)
def wine_bottle(kit: Kit) -> None:
    """A labelled bottle of wine."""
    shoulder = curve((3.8, 17.5), (3.8, 21), (1.5, 20.5), (1.4, 24), steps=5)
    body = lathe([(0, 0), (3.4, 0), (3.8, 0.5), *shoulder, (1.4, 29.5), (0, 29.5)], sides=20)
    kit.add("ceramic", body, color="#25482c", roughness=0.08)
    kit.add("paper", _label(3.85, 5, 14))
    kit.add("plastic", disc(1.5, (25, 30), 0.2), _label(3.9, 7, 8.5), color="#7a1f2b")


@kind("beer, bottle of beer, lager", mass=0.55)
def beer_bottle(kit: Kit) -> None:
    """A brown bottle with a crown cap."""
    shoulder = curve((3, 12), (3, 14.5), (1.6, 14.5), (1.2, 22), steps=5)
    kit.add(
        "ceramic", lathe([(0, 0), (2.7, 0), (3, 0.4), *shoulder, (0, 22)], sides=20), color="#54290f", roughness=0.08
    )
    kit.add("paper", _label(3.05, 3.5, 10.5), color="#e7cf8e")
    kit.add("paper", _label(3.1, 6, 8), color="#27503a")
    kit.add("brass", disc(1.45, (22, 22.7), 0.2))


@kind("cereal, box of cereal, cereal packet, cornflakes", mass=0.5, front=True)
def cereal_box(kit: Kit) -> None:
    """A box of breakfast cereal."""
    kit.add("paper", box(6.5, 19.5, 28, 0.15), color="#efb52f")
    kit.add("paper", plaque(3.25, 16, (20, 25.5)), color="#c3362b")
    half = curve((-6.5, 10), (-6, 3), (0, 3), (6, 3), (6.5, 10))
    dish = prism(half, (-3.45, -3.25)).turned(roll=-90).turned(yaw=-90).trim()
    kit.add("paper", dish, *(plaque(3.35, 1.7, (21.4, 24.1)).at(y=y) for y in (-5.2, -2.6, 0, 2.6, 5.2)))
    flakes = ((-4.5, 10.6), (-1.6, 11), (1.5, 10.7), (4.4, 10.8), (-2.8, 13.2), (0.1, 13.6), (3, 13.2))
    kit.add("paper", join(dial(3.25, y, z, 1.4, 0.1) for y, z in flakes), color="#b9702a")


@kind("milk, carton of milk, juice carton, juice", mass=1.05, front=True)
def milk_carton(kit: Kit) -> None:
    """A gabled litre carton."""
    gable = prism([(-3.6, 19), (3.6, 19), (0, 22.4)], (-3.6, 3.6)).turned(roll=-90)
    kit.add("paper", box(7.2, 7.2, (6, 19), 0), gable, color="#fbfaf6")
    kit.add("paper", box(7.2, 7.2, 6, 0), box(0.4, 7.3, (22.1, 23.6), 0), dial(3.6, 0, 12.5, 2.5, 0.1), color="#3b78bd")
    kit.add("paper", disc(1.3, 1.1).turned(-43).at(1.8, 0, 20.6).trim(), color="#3b78bd")
