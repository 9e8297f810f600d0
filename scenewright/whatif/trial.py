"""What differs between the worlds of a batch, and what the solver's process gives back."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.physics.script import Kick

MAX_WORLDS = 2048
LONGEST = 10.0  # seconds for which a world is given to come to rest


class Factor(NamedTuple):
    """A quantity that has another value in each world."""

    name: str
    unit: str
    low: float
    high: float
    values: Floats

    def shown(self, value: float) -> float:
        """In `shown_unit`."""
        return value / 100 if self.unit == "cm/s" else value

    @property
    def shown_unit(self) -> str:
        return "m/s" if self.unit == "cm/s" else self.unit

    def in_words(self, *values: float) -> str:
        """Such as "1.5 to 2.25 m/s"."""
        numbers = dict.fromkeys(f"{self.shown(round(each, 1 if abs(each) < 20 else None)):g}" for each in values)
        return f"{' to '.join(numbers)}{' ' * self.unit[0].isalpha()}{self.shown_unit}"


class Dice:
    """Draws a value for each world, and remembers what it drew.

    Each range is cut into as many strata as there are worlds, so that even a small batch covers it.
    """

    def __init__(self, count: int, seed: int) -> None:
        self.count, self.random = count, np.random.default_rng(seed)
        self.factors: dict[str, Factor] = {}

    def evenly(self, name: str, unit: str, low: float, high: float) -> Floats:
        return self._kept(Factor(name, unit, low, high, low + (high - low) * self._shares()))

    def around(self, name: str, unit: str, middle: float, spread: float) -> Floats:
        """Likeliest at `middle`, and ever less so up to `spread` away."""
        shares = 2 * self._shares() - 1
        values = middle + spread * np.sign(shares) * (1 - np.sqrt(1 - np.abs(shares)))
        return self._kept(Factor(name, unit, middle - spread, middle + spread, values))

    def _shares(self) -> Floats:
        return (self.random.permutation(self.count) + self.random.random(self.count)) / self.count

    def _kept(self, factor: Factor) -> Floats:
        if factor.high > factor.low:
            self.factors[factor.name] = factor
        return factor.values


class Trial(Struct, frozen=True, eq=False):
    """How one world starts."""

    kick: Kick | None
    friction: float  # times that of every surface
    masses: dict[str, float]  # by actor, times its own
    lowered: float = 0.0  # centimetres by which the kicked body starts below its place


class Endings(Struct, frozen=True, eq=False):
    """How each world ended, with a row for each."""

    solver: str
    ids: tuple[str, ...]
    locations: Floats  # (N, bodies, 3)
    quats: Floats
    steps: Ints
    at_rest: Flags
    trusted: Flags
