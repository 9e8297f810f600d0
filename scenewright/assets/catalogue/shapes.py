"""Plain hand-sized solids."""

from typing import Annotated

from scenewright.assets.kit import Kit, box, disc, kind, lathe, sphere


@kind("block, cuboid, toy block, building block", mass=0.8)
def cube(kit: Kit, size: Annotated[float, 1, 500] = 20) -> None:
    """A plain cube."""
    kit.add("plastic", box(size, size, size, bevel=size * 0.025), color="#e0a63c")
    kit.surface("top", size * 0.95, size * 0.95, size)


@kind("sphere, orb, football, soccer ball, basketball, rubber ball", mass=0.4, uniform=True)
def ball(kit: Kit, diameter: Annotated[float, 1, 500] = 20) -> None:
    """A rubber ball."""
    kit.add("rubber", sphere(diameter / 2, sides=24).at(z=diameter / 2), color="#ee8230", roughness=0.42)


@kind("tube, rod", mass=0.6)
def cylinder(kit: Kit, diameter: Annotated[float, 1, 500] = 16, height: Annotated[float, 1, 500] = 20) -> None:
    """A plain upright cylinder."""
    kit.add("plastic", disc(diameter / 2, height, bevel=min(diameter, height) * 0.025, sides=32), color="#4f9a94")
    kit.surface("top", diameter * 0.94, diameter * 0.94, height, round=True)


@kind("", mass=0.3)
def cone(kit: Kit, diameter: Annotated[float, 2, 500] = 18, height: Annotated[float, 2, 500] = 22) -> None:
    """A plain cone."""
    tip = [(diameter * 0.015, height * 0.99), (0, height)]
    kit.add("plastic", lathe([(0, 0), (diameter / 2, 0), *tip], sides=48), color="#8a74b8")
