"""A body as physics and learning see it, in its asset's space with every joint at 0."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Flags, Floats, Vec3


class Muscle(NamedTuple):
    """A hinge with a position servo, in degrees, newton metres, radians and seconds."""

    name: str
    axis: Vec3
    limits: tuple[float, float]
    torque: float
    stiffness: float
    damping: float
    rest: float = 0.0
    is_active: bool = True  # or else it only springs back to rest


class Capsule(NamedTuple):
    start: Vec3
    end: Vec3
    radius: float
    is_blunt: bool = False  # a cylinder


class Link(NamedTuple):
    name: str
    parent: int | None
    origin: Vec3
    shapes: tuple[Capsule, ...]
    mass: float
    muscles: tuple[Muscle, ...] = ()
    taper: float = 1.0  # of its looks, towards the far end
    limb: str = ""


class Leg(NamedTuple):
    name: str
    links: tuple[int, ...]
    foot: Vec3  # on the last link, `radius` above the ground
    radius: float
    length: float  # from hip to foot
    beat: float  # when it steps, as a share of a stride


@dataclass(frozen=True, eq=False)
class Skeleton:
    """`fingerprint` is the same for bodies that move alike, and stays so when legs are `lost`."""

    fingerprint: str
    links: tuple[Link, ...]
    legs: tuple[Leg, ...]
    lost: frozenset[str] = frozenset()

    @cached_property
    def muscles(self) -> list[Muscle]:
        return [muscle for link in self.links for muscle in link.muscles]

    @cached_property
    def is_present(self) -> Flags:
        """For each muscle."""
        return np.array([link.limb not in self.lost for link in self.links for _ in link.muscles])

    @cached_property
    def mass(self) -> float:
        return sum(link.mass for link in self.links)

    @cached_property
    def centre(self) -> Floats:
        """The point of the first link that counts as the body's place: above the middle of its feet."""
        if not self.legs:
            return np.zeros(3)
        first = self.links[0].shapes[0]
        x, y, _ = np.mean([leg.foot for leg in self.legs], axis=0)
        return np.array([x, y, (first.start[2] + first.end[2]) / 2])

    @cached_property
    def leg_length(self) -> float:
        return float(np.mean([leg.length for leg in self.legs]))
