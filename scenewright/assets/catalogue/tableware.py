"""What food and drink are served in."""

from typing import Annotated

from scenewright.assets.kit import Kit, curve, disc, hoop, kind, lathe, tube, vessel


@kind("fruit bowl, salad bowl, cereal bowl, soup bowl, mixing bowl", mass=0.7)
def bowl(kit: Kit, diameter: Annotated[float, 12, 60] = 28, height: Annotated[float, 5, 25] = 10) -> None:
    """A glazed bowl."""
    radius = diameter / 2
    side = curve((radius * 0.45, 0), (radius * 0.92, height * 0.25), (radius, height), steps=6)
    kit.add("ceramic", vessel(side, wall=0.8, floor=1.0, sides=32))
    kit.surface("inside", diameter * 0.43 - 1.4, diameter * 0.43 - 1.4, 1.0, round=True, inside=True)


@kind("dish, dinner plate, platter, saucer", mass=0.5)
def plate(kit: Kit, diameter: Annotated[float, 12, 40] = 26) -> None:
    """A dinner plate with a raised rim."""
    radius = diameter / 2
    kit.add("ceramic", vessel([(radius * 0.68, 0), (radius * 0.8, 0.7), (radius, 2.2)], wall=0.7, floor=0.7, sides=36))
    kit.add("ceramic", hoop(radius - 0.3, 0.4, sides=36).at(z=2.0), color="#3f5f86")
    kit.surface("top", diameter * 0.66, diameter * 0.66, 0.7, round=True)


@kind("coffee cup, coffee mug", mass=0.32)
def mug(kit: Kit, diameter: Annotated[float, 6, 12] = 8.6, height: Annotated[float, 6, 14] = 9.6) -> None:
    """A mug with a handle."""
    radius = diameter / 2
    body = vessel([(radius - 0.7, 0), (radius - 0.15, 0.4), (radius, 1.2), (radius, height)], 0.5, 0.8, sides=24)
    y, high, low = radius - 0.25, height * 0.8, height * 0.25
    handle = tube(curve((0, y, high), (0, y + 4.6, high + 1), (0, y + 4, low), (0, y, low), steps=12), 0.55).as_hull()
    kit.add("ceramic", body, handle, color="#5d8a86")
    kit.surface("inside", diameter * 0.75, diameter * 0.75, 0.8, round=True, inside=True)


@kind("drinking glass, tumbler, water glass, beaker", mass=0.25)
def glass(kit: Kit, diameter: Annotated[float, 5, 11] = 7.6, height: Annotated[float, 6, 18] = 12) -> None:
    """A plain drinking glass."""
    kit.add("glass", vessel([(diameter * 0.41, 0), (diameter / 2, height)], wall=0.3, floor=1.2, sides=24))
    kit.surface("inside", diameter * 0.66, diameter * 0.66, 1.2, round=True, inside=True)


@kind("wineglass, goblet, champagne glass", mass=0.16)
def wine_glass(kit: Kit) -> None:
    """A stemmed glass."""
    cup = curve((0.45, 9), (5.8, 10.5), (4.4, 16), (3.3, 20), steps=6)
    foot = [(0, 0), (3.6, 0), (3.6, 0.25), (1.0, 0.7), (0.4, 1.8)]
    kit.add("glass", lathe([*foot, *cup, *(cup[:0:-1] - (0.15, 0)), (0, 9.4)], sides=20))


@kind("glass bottle, water bottle, water, flask", mass=1.1, uniform=True)
def bottle(kit: Kit, height: Annotated[float, 15, 40] = 26) -> None:
    """A bottle of water with a screw cap."""
    shoulder = curve((3.8, 14), (3.8, 18), (1.6, 19), (1.4, 24), steps=5)
    unit = height / 26
    body = lathe([(0, 0), (3.4, 0), (3.8, 0.5), *shoulder, (0, 24)], sides=20)
    kit.add("ceramic", body.scaled(unit), color="#7dbba8", roughness=0.08)
    kit.add("paper", lathe([(3.85, 6), (3.85, 12)], sides=20).scaled(unit).trim())
    kit.add("steel", disc(1.6, (24, 26), 0.2).scaled(unit))


@kind("teacup, tea cup, espresso cup", mass=0.18)
def cup(kit: Kit) -> None:
    """A china cup with a gilt rim."""
    side = curve((2.6, 0), (4.4, 1), (4.7, 7), steps=6)
    handle = tube(curve((0, 4.4, 5.8), (0, 8.2, 6.8), (0, 7.2, 2.4), (0, 3.8, 2.2), steps=10), 0.38).as_hull()
    kit.add("ceramic", vessel(side, 0.35, 0.7, sides=24), handle)
    kit.add("gold", hoop(4.53, 0.22, sides=24).at(z=6.85))
    kit.surface("inside", 5.2, 5.2, 0.7, round=True, inside=True)


@kind("tea pot", mass=0.9, front=True)
def teapot(kit: Kit) -> None:
    """A round teapot, with its spout at the front."""
    belly = curve((5, 0), (10.5, 2.5), (9.5, 10.5), (4.4, 12), steps=7)
    lid = [(4.4, 12.4), (2.6, 13.2), (0.7, 13.5), (0.7, 14), (1.3, 14.7), (0.9, 15.4), (0, 15.6)]
    spout = tube(curve((7, 0, 4), (12, 0, 4), (10.5, 0, 10), (14, 0, 11.6), steps=6), [2, 1.7, 1.4, 1.2, 1, 0.85, 0.7])
    handle = tube(curve((-6.6, 0, 10), (-15, 0, 13), (-15, 0, 3), (-7.4, 0, 3.5)), 0.65)
    kit.add("ceramic", lathe([(0, 0), *belly, *lid], sides=24), spout.as_hull(), handle.as_hull(), color="#3f5f86")
