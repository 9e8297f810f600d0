"""Critically damped springs, stepped exactly."""

import math
from typing import TypeVar

import numpy as np

from scenewright.characters.people.poses import Points
from scenewright.core.arrays import Floats

Values = TypeVar("Values", Floats, Points)
PACE_HALF_LIFE, TURN_HALF_LIFE = 0.3, 0.27


def stiffness(half_life: float) -> float:
    return 2 * math.log(2) / half_life


def decayed(offset: Values, rate: Values, half_life: float, seconds: Floats | float) -> tuple[Values, Values]:
    """An offset from the spring's rest and its rate of change, so many seconds later."""
    pull = stiffness(half_life)
    kick, fade = (rate + offset * pull) * seconds, math.e ** (-pull * seconds)
    return (offset + kick) * fade, (rate - kick * pull) * fade


def travelled(velocity: Points, push: Points, wanted: Points, seconds: Floats | float) -> Points:
    """How far something goes while its velocity, changing at `push`, springs towards the `wanted` one."""
    pull, offset = stiffness(PACE_HALF_LIFE), velocity - wanted
    kick, fade = push + offset * pull, np.exp(-pull * seconds)
    return np.asarray(wanted * seconds + (offset + kick / pull) * (1 - fade) / pull - kick * seconds * fade / pull)
