"""The sun and sky at an hour of the day.

The compass: +X is north and +Y is east. The sun rises at 6 in the east (+Y), stands highest at 12:30 in the south
(-X), and sets at 19 in the west (-Y). The moon crosses the same way by night.
"""

import math

import numpy as np
from msgspec import Struct

from scenewright.core.errors import InvalidInput, quoted
from scenewright.core.rotations import Rotator, normalize_degrees

SUNRISE, SUNSET = 6.0, 19.0
_TWILIGHT_HOURS = 0.5  # after which the moon takes the sun's place
_MOON_LUX, _MOON_KELVIN, _NIGHT_SKY = 0.5, 10_000.0, 0.08

# A clear day, by the sun's elevation in degrees.
_ELEVATIONS = (-6.0, 0.0, 3.0, 8.0, 15.0, 30.0, 58.0)
_SUN_LUX = (0.5, 900.0, 5_000.0, 20_000.0, 42_000.0, 70_000.0, 90_000.0)
_SUN_KELVIN = (2_200.0, 2_400.0, 2_900.0, 3_600.0, 4_400.0, 5_200.0, 5_700.0)
_SKY_LUMINANCE = (1.5, 160.0, 500.0, 1_500.0, 3_000.0, 5_000.0, 6_500.0)


class Daylight(Struct, frozen=True):
    sun_rotation: Rotator  # of the directional light, which shines along its +X
    sun_lux: float
    sun_kelvin: float
    sky_luminance: float  # cd/m²


def daylight(hour: float) -> Daylight:
    """The directional light and sky light at `hour`, from 0 to 24. By night the directional light is the moon."""
    if not 0 <= hour <= 24:
        raise InvalidInput(f"{quoted(hour)} is not an hour of the day. Give one from 0 to 24, such as 18.5 for 18:30.")
    if SUNRISE - _TWILIGHT_HOURS < hour < SUNSET + _TWILIGHT_HOURS:
        progress = (hour - SUNRISE) / (SUNSET - SUNRISE)
        elevation = _ELEVATIONS[-1] * math.sin(math.pi * progress)
        lux, kelvin, sky = (_at(elevation, table) for table in (_SUN_LUX, _SUN_KELVIN, _SKY_LUMINANCE))
        # The afterglow still comes from just above the horizon, so that it never lights things from below.
        return Daylight(_shining_from(progress, max(elevation, 2.0)), lux, kelvin, sky)
    progress = (hour - SUNSET) % 24 / (24 - SUNSET + SUNRISE)
    return Daylight(
        _shining_from(progress, 20 + 28 * math.sin(math.pi * progress)), _MOON_LUX, _MOON_KELVIN, _NIGHT_SKY
    )


def _at(elevation: float, table: tuple[float, ...]) -> float:
    return float(f"{np.exp(np.interp(elevation, _ELEVATIONS, np.log(table))):.3g}")


def _shining_from(progress: float, elevation: float) -> Rotator:
    bearing = 90 + 180 * progress
    return (round(-elevation, 2), round(normalize_degrees(bearing + 180), 2), 0.0)
