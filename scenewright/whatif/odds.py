"""Shares of success, how sure they are, and what they depend on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.whatif.trial import Factor

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_BY_CHANCE = 0.01


class Odds(NamedTuple):
    successes: int
    worlds: int

    @classmethod
    def of(cls, succeeded: Flags) -> "Odds":
        return cls(int(succeeded.sum()), len(succeeded))

    @property
    def share(self) -> float:
        return self.successes / self.worlds

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        middle, total = self.successes + _Z**2 / 2, self.worlds + _Z**2
        half = _Z * math.sqrt(self.successes * (1 - self.share) + _Z**2 / 4)
        return max(0.0, (middle - half) / total), min(1.0, (middle + half) / total)


class Stretch(NamedTuple):
    """The part of a factor's range in which it works."""

    low: float
    high: float
    best: float
    odds: Odds


class Curve:
    """Success against one factor, in bins of equal width."""

    def __init__(self, factor: Factor, succeeded: Flags) -> None:
        self.factor, self._succeeded = factor, succeeded
        self.edges: Floats = np.linspace(factor.low, factor.high, int(np.clip(math.sqrt(len(succeeded)), 2, 20)) + 1)
        self.worlds: Ints = np.histogram(factor.values, self.edges)[0]
        self.successes: Ints = np.histogram(factor.values[succeeded], self.edges)[0]

    @property
    def points(self) -> list[tuple[float, Odds]]:
        """The middle of each bin that has worlds in it."""
        rows = zip((self.edges[1:] + self.edges[:-1]) / 2, self.successes, self.worlds, strict=True)
        return [(float(middle), Odds(int(won), int(worlds))) for middle, won, worlds in rows if worlds]

    @property
    def chance(self) -> float:
        """That the bins would differ as much if the factor made no difference, by Pearson's test."""
        share, points = float(self._succeeded.mean()), self.points
        if share in (0, 1) or len(points) < 2:
            return 1.0
        spread = sum(odds.worlds * (odds.share - share) ** 2 for _, odds in points) / (share * (1 - share))
        from scipy.special import chdtrc  # A tenth of the service's start.

        return float(chdtrc(len(points) - 1, spread))

    @property
    def works(self) -> Stretch | None:
        """Where success is at least half as likely as at its peak. None if the factor makes no clear difference."""
        if self.chance > _BY_CHANCE:
            return None
        order = np.argsort(self.factor.values)
        values, won = self.factor.values[order], self._succeeded[order]
        peak = max(odds.share for _, odds in self.points if odds.worlds >= np.median(self.worlds))
        gains = np.concatenate([[0], np.cumsum(won - peak / 2)])
        end = int((gains - np.minimum.accumulate(gains)).argmax())
        if not end:
            return None
        start = int(gains[:end].argmin())
        bounds = [self.factor.low, *(values[1:] + values[:-1]) / 2, self.factor.high]
        best = np.median(values[start:end][won[start:end]])
        return Stretch(float(bounds[start]), float(bounds[end]), float(best), Odds.of(won[start:end]))


def most_telling(factors: Sequence[Factor], succeeded: Flags) -> Curve:
    """If none clearly matters, the first."""
    curves = [Curve(factor, succeeded) for factor in factors]
    return min(curves, key=lambda curve: min(curve.chance, _BY_CHANCE))
