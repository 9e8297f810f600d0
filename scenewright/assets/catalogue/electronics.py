"""Screens and speakers."""

from typing import Annotated

from scenewright.assets.kit import Kit, box, join, kind, lathe, slab

_BEZEL, _SCREEN = "#26272a", "#10141a"


@kind("television, telly, tv set, flat screen, screen", mass=12, front=True)
def tv(kit: Kit, width: Annotated[float, 60, 190] = 112) -> None:
    """A flat television on two feet."""
    top = 6 + width * 9 / 16 + 1
    kit.add(
        "plastic",
        box((-1.2, 1.2), width, (6, top), 0.5),
        box((-3.5, -1.2), width * 0.6, (9, top * 0.6), 1),
        color=_BEZEL,
    )
    kit.add("plastic", box((1.2, 1.3), width - 2, (7.6, top - 1), 0).trim(), color=_SCREEN, roughness=0.12)
    kit.add("black_metal", (box(24, 2.4, 1.2) + box(2, 2, (1.2, 6.2))).at(y=width * 0.36).pair())


@kind("computer monitor, display, computer screen", mass=4.5, front=True)
def monitor(kit: Kit, width: Annotated[float, 40, 90] = 56) -> None:
    """A computer display on a stand."""
    top = 12 + width * 9 / 16
    kit.add("plastic", box((-1, 1), width, (11, top), 0.4), color=_BEZEL)
    kit.add("plastic", box((1, 1.1), width - 1.6, (12.6, top - 0.8), 0).trim(), color="#24405e", roughness=0.15)
    kit.add("steel", box(18, 22, 1, 0.4), box((-3, -1), 6, (1, top * 0.65)))


@kind("notebook computer, laptop computer", mass=1.4, uniform=True, front=True)
def laptop(kit: Kit, width: Annotated[float, 26, 40] = 32) -> None:
    """An open laptop."""
    unit = width / 32
    kit.add("steel", box(22, 32, 1.3, 0.4).scaled(unit))
    rows = (box(1.6, 1.75, (1.3, 1.42), 0).at(x, y) for x in range(-8, 0, 2) for y in range(-13, 14, 2))
    keys = join(
        [*rows, box(1.6, 12, (1.3, 1.42), 0), *(box(1.6, 3.5, (1.3, 1.42), 0).at(y=y).pair() for y in (8.1, 12.1))]
    )
    kit.add("plastic", keys.scaled(unit).trim(), color=_BEZEL)
    with kit.hinge("lid", (-10.6 * unit, 0, 1.5 * unit), (0, -1, 0), (0, 135), rest=106, stiff=True):
        kit.add("steel", box((-10.8, 10.7), 32, (1.55, 2.15), 0.25).scaled(unit))
        kit.add("plastic", box((-10.2, 10.3), 31.2, (1.5, 1.55), 0).scaled(unit).trim(), color=_BEZEL)
        kit.add("plastic", box((-9, 9.5), 29.6, (1.43, 1.5), 0).scaled(unit).trim(), color="#3f6f9e", roughness=0.15)
    kit.add("plastic", box((2.6, 9.6), 11, (1.3, 1.35), 0).scaled(unit).trim(), color="#a9abae")


@kind("smartphone, mobile phone, cell phone, mobile, telephone", mass=0.18)
def phone(kit: Kit) -> None:
    """A mobile phone, lying face up."""
    kit.add("plastic", slab(14.8, 7.2, 0.8, 1.1, 0.2), color="#55606e")
    kit.add("plastic", slab(14.2, 6.6, (0.8, 0.85), 0.8, 0).trim(), color=_SCREEN, roughness=0.1)


@kind("loudspeaker, stereo, hi-fi", mass=5, uniform=True, front=True)
def speaker(kit: Kit, height: Annotated[float, 15, 70] = 32) -> None:
    """A loudspeaker in a wooden case."""
    unit = height / 32
    kit.add("walnut", box(22, 19, 32, 0.6).scaled(unit))
    kit.add("plastic", box((11, 11.2), 17, (1, 31), 0).scaled(unit).trim(), color="#d9d4c8")
    cone = lathe([(7, 0), (6.8, 0.8), (5.9, 0.8), (2.2, 0.1), (1.4, 0.7), (0, 0.9)], sides=24)
    drivers = cone.turned(pitch=-90).at(11.2, 0, 11) + cone.scaled(0.45).turned(pitch=-90).at(11.2, 0, 25)
    kit.add("rubber", drivers.as_hull().scaled(unit))
    kit.surface("top", 20.5 * unit, 17.5 * unit, height)
