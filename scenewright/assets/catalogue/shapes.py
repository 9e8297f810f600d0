"""Plain hand-sized solids."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from scenewright.assets.kit import Kit, box, disc, grid, kind, lathe, snug, sphere


@kind("block, cuboid, toy block, building block", mass=0.8)
def cube(kit: Kit, size: Annotated[float, 1, 500] = 20) -> None:
    """A plain cube."""
    kit.add("plastic", box(size, size, size, bevel=size * 0.025), color="#e0a63c")
    kit.surface("top", size * 0.95, size * 0.95, size)


@kind("sphere, orb, rubber ball", mass=0.4, uniform=True)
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


@kind("square pyramid", mass=0.35)
def pyramid(kit: Kit, size: Annotated[float, 2, 500] = 20) -> None:
    """A plain pyramid on a square base."""
    half = size / 2
    face = grid(np.array([[(half, y, 0), (0, 0, size * 0.9)] for y in (-half, half)]))
    base = grid(np.array([[(x, y, 0) for x in (-half, half)] for y in (-half, half)]))
    kit.add("plastic", snug((face.ring(4) + base).projected()), color="#d1604f")


@kind("ring, hoop", mass=0.35, uniform=True)
def torus(kit: Kit, diameter: Annotated[float, 4, 500] = 24) -> None:
    """A plain ring, lying flat, with a real hole."""
    turns = np.linspace(0, 2 * np.pi, 17)
    ring = lathe(np.stack([8.5 + 3.5 * np.sin(turns), 3.5 - 3.5 * np.cos(turns)], axis=1), 48)
    yaws = np.arctan2(ring.positions[:, 1], ring.positions[:, 0])
    twelfth = snug(replace(ring.trim(), positions=ring.positions[np.abs(yaws) < np.pi / 12 + 1e-6]))
    kit.add("plastic", ring.shaped_like(twelfth.ring(12)).scaled(diameter / 24), color="#5b8fd0")


@kind("pill", mass=0.4, uniform=True)
def capsule(kit: Kit, width: Annotated[float, 3, 500] = 28) -> None:
    """A cylinder with round ends, lying down."""
    turns = np.linspace(0, np.pi / 2, 7)
    end = np.stack([6 * np.cos(turns).round(12), 8 + 6 * np.sin(turns)], axis=1)
    shape = disc(6, (-8, 8)) + sphere(6).at(z=8) + sphere(6).at(z=-8)
    pill = lathe([*end[::-1] * (1, -1), *end], 24).shaped_like(shape).turned(roll=90).at(z=6)
    kit.add("plastic", snug(pill, 0.3).scaled(width / 28), color="#7fb05a")
