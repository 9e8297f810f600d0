"""Things that give light."""

from typing import Annotated

from scenewright.assets.kit import Kit, curve, disc, egg, kind, lathe, leg, rod, shade, smoothed, snug, sphere, wire

_SHADE = "#f4ead6"


@kind("lamp, standing lamp, standard lamp, tall lamp, tripod lamp", mass=5, mount="floor")
def floor_lamp(kit: Kit, height: Annotated[float, 110, 200] = 158) -> None:
    """A drum shade on a wooden tripod."""
    hub = height - 42
    kit.add("linen", shade([(23, height - 30), (19, height)]), color=_SHADE, glows=True)
    kit.add("walnut", leg((24, 0, 0), (2.2, 0, hub), 1.1, 1.6).ring(3))
    kit.add("brass", disc(4.2, (hub - 2, hub + 2)), disc(0.9, (hub + 2, height - 22)))
    kit.add("linen", sphere(3.2).at(z=height - 18).trim(), color=_SHADE, glows=True)
    kit.light((0, 0, height - 15), 1100)


@kind("bedside lamp, small lamp, night light", mass=2, uniform=True)
def table_lamp(kit: Kit, height: Annotated[float, 30, 75] = 48) -> None:
    """A glazed base under a linen shade."""
    unit = height / 48
    belly = curve((5.5, 0), (15, 9), (7, 19), (2.2, 24), steps=7) * unit
    kit.add("ceramic", lathe([(0, 0), *belly, (0, 24 * unit)]), color="#56726b")
    kit.add("brass", disc(1.1, (24 * unit, 31 * unit)))
    bulb = sphere(2.6 * unit).at(z=33.5 * unit).trim()
    kit.add("linen", shade([(15.5 * unit, 28 * unit), (11.5 * unit, height)]), bulb, color=_SHADE, glows=True)
    kit.light((0, 0, 38 * unit), 450)


@kind("reading lamp, task lamp, work lamp, study lamp", mass=1.8, front=True)
def desk_lamp(kit: Kit, height: Annotated[float, 35, 60] = 44) -> None:
    """A jointed lamp that shines down and forwards."""
    elbow, head = (-11.0, 0.0, height * 0.58), (7.0, 0.0, height - 2)
    hood = shade([*curve((7.5, -12), (7, -4), (2.6, -3), steps=5), (2.4, 1), (0.2, 2)]).as_hull()
    kit.add("plastic", disc(9, 2, 0.7), hood.turned(pitch=25).at(*head), color="#2f5d50")
    joints = sphere(1.4).at(*elbow).trim()
    kit.add("brass", rod((-3, 0, 1.5), elbow, 0.6), rod(elbow, head, 0.6), joints)
    kit.add("plastic", sphere(2.4).at(z=-8).turned(pitch=25).at(*head).trim(), color=_SHADE, glows=True)
    kit.light((12.5, 0, height - 14), 300, aim=(-65, 0, 0))


@kind("pendant, pendant light, hanging lamp, hanging light", mass=1.5, mount="ceiling")
def pendant_lamp(kit: Kit, diameter: Annotated[float, 20, 70] = 40, height: Annotated[float, 45, 200] = 75) -> None:
    """A dome that hangs from the ceiling by its cord."""
    radius = diameter / 2
    dome = curve((radius, 0), (radius, radius * 0.9), (2.5, radius), steps=6)
    kit.add("plastic", shade(dome), color=_SHADE, glows=True)
    kit.add("brass", disc(2.8, (radius - 0.5, radius + 5)), disc(6, (height - 2.5, height)))
    kit.add("rubber", disc(0.35, (radius + 5, height - 2.5), bevel=0))
    kit.light((0, 0, radius * 0.35), 1200)


@kind("candlestick, candle holder, tea light", mass=0.35)
def candle(kit: Kit, height: Annotated[float, 8, 35] = 16) -> None:
    """A lit pillar candle on a dish."""
    top = height - 3.4
    kit.add("wax", disc(3.3, (0.8, top), 0.4))
    kit.add("brass", lathe([(0, 0), (4.6, 0), (5.6, 1.3), (5.3, 1.3), (4.3, 0.8), (0, 0.8)]))
    kit.add("rubber", disc(0.1, (top, top + 0.8), bevel=0).trim())
    flame = lathe(curve((0, top + 0.5), (1.4, top + 1), (0.3, top + 2.4), (0, height), steps=5))
    kit.add("wax", flame.as_hull(), color="#ffeab8", glows=True)
    kit.light((0, 0, height - 0.5), 13, kelvin=1900)


@kind("sconce, wall light, wall sconce", mass=1, front=True, mount="wall")
def wall_lamp(kit: Kit) -> None:
    """A small shade on a brass arm."""
    kit.add("linen", shade([(9.5, 16), (6.5, 31)]).at(2), color=_SHADE, glows=True)
    arm = wire(0.6, (-10, 0, 6), (-4, 0, 1), (2, 0, 4), (2, 0, 14)) + disc(1.3, (13, 20)).at(2)
    kit.add("brass", disc(6, 1.6, 0.5, 24).turned(pitch=-90).at(-11.5, 0, 6), snug(arm))
    kit.light((2, 0, 24), 350)


@kind("ceiling lamp, overhead light, flush light, light fixture", mass=1.4, mount="ceiling")
def ceiling_light(kit: Kit, diameter: Annotated[float, 20, 70] = 38) -> None:
    """A frosted dome that sits against the ceiling."""
    radius = diameter / 2
    dome = lathe(curve((0, 0), (radius - 2, 0), (radius - 1.5, 9), steps=6), 32)
    kit.add("plastic", snug(dome), color=_SHADE, glows=True)
    kit.add("brass", disc(radius, (9, 12), sides=32))
    kit.light((0, 0, 2), 1500)


@kind("candelabra, candelabrum", mass=7, mount="ceiling")
def chandelier(kit: Kit, height: Annotated[float, 60, 200] = 80) -> None:
    """Six shaded lamps on curved brass arms."""
    stem = lathe(smoothed([(0, 0), (2, 2), (1, 5), (8, 11), (1.5, 18), (1.5, 28), (4.5, 34), (0.6, 42)]), 12)
    arm = wire(0.7, (3, 0, 13), (12, 0, 19), (18, 0, 3), (32, 0, 5), (32, 0, 19)) + disc(1.2, (19, 30), 0).at(32)
    cup = lathe([(0, 17.5), (4.5, 20), (0, 19.5)], 12).at(32)
    kit.add(
        "brass", snug(stem), snug(arm + cup).ring(6), disc(0.6, (41, height - 3)), disc(6.5, (height - 3, height), 1)
    )
    kit.add("linen", shade([(7, 27), (4.2, 38)]).at(32).ring(6), color=_SHADE, glows=True)
    kit.add("glass", egg(1.1, 1.1, 2.4, 6).at(35.5, 0, 16.5).ring(6))
    kit.light((0, 0, 48), 2200)
