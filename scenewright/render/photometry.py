"""From physical units to the values that are shown: colour temperature, and an eye that partly adapts.

A shown value of 1 is a white surface that is well lit. Sunlight is a thousand times a lamp's, which no screen can
show, so daylight and lamps each get a gain of their own.
"""

import functools
import math

import numpy as np

from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.scene.records import LightComponent

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_XYZ_TO_RGB = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])
_COLOR_CAST_KEPT = 0.5  # the eye discounts the rest of a light's colour temperature

# By the daylight on open ground: how bright that ground is shown, and the lux at which lamplight is shown as 1.
_LOG_LUX = (-2.0, 0.0, 1.5, 3.0, 4.0, 5.0, 6.0)
_DAYLIGHT_SHOWN = (0.07, 0.15, 0.28, 0.62, 1.0, 1.45, 2.4)
_LAMP_WHITE_LUX = (62.0, 62.0, 70.0, 95.0, 130.0, 180.0, 240.0)
_ORDINARY_LUMENS = 2500.0


@functools.lru_cache(maxsize=256)
def blackbody(kelvin: float) -> Floats:
    """The linear RGB of a black body, with a luminance of 1, from Planck's law and a fit to the CIE 1931 observer."""
    nanometres = np.arange(380.0, 781.0, 5.0)

    def lobe(peak: float, below: float, above: float) -> Floats:
        return np.exp(-0.5 * ((nanometres - peak) / np.where(nanometres < peak, below, above)) ** 2)

    # Wyman, Sloan and Shirley's multi-lobe fit.
    x = 1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2)
    y = 0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1)
    z = 1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)
    spectrum = nanometres**-5 / np.expm1(1.4388e7 / (nanometres * min(max(kelvin, 1000.0), 40_000.0)))
    xyz = np.array([x, y, z]) @ spectrum
    return unit_luminance(np.maximum(_XYZ_TO_RGB @ xyz / xyz[1], 0.005))


def unit_luminance(color: Floats) -> Floats:
    return color / max(float(color @ LUMINANCE), 1e-12)


def light_color(light: LightComponent) -> Floats:
    color = np.maximum(light.color, 0.0)
    if light.use_temperature:
        color = color * unit_luminance((blackbody(light.temperature) / blackbody(6500.0)) ** _COLOR_CAST_KEPT)
    return np.asarray(color)


def lumens(light: LightComponent) -> float:
    cone = 2 * math.pi * (1 - math.cos(math.radians(light.outer_cone)))
    return light.candelas() * {"spot": cone, "rect": math.pi}.get(light.kind, 4 * math.pi)


def is_lamp(light: LightComponent) -> bool:
    """Whether this is a point, spot or rect light that is on."""
    shines = light.visible and light.intensity > 0 and max(light.color) > 0 and light.attenuation_radius > 0
    return shines and light.kind in ("point", "rect", "spot") and (light.kind != "spot" or light.outer_cone > 0)


def glow_of(lights: list[LightComponent]) -> Vec3:
    """How bright the shade around these lights is shown."""
    flux = sum((light_color(light) * lumens(light) for light in lights if is_lamp(light)), np.zeros(3))
    return vec3(unit_luminance(flux) * min(1.5 * math.sqrt(flux @ LUMINANCE / 800), 4.0))


def daylight_shown(lux: float) -> float:
    return float(np.interp(math.log10(max(lux, 1e-9)), _LOG_LUX, _DAYLIGHT_SHOWN))


def lamp_gain(daylight_lux: float, lamp_lumens: list[float]) -> float:
    """Shown value for each lux of lamplight. Only the few strongest lamps dazzle, so a street of them stays lit."""
    dazzle = math.sqrt(max(sum(sorted(lamp_lumens)[-4:]) / _ORDINARY_LUMENS, 1.0))
    return 1 / (float(np.interp(math.log10(max(daylight_lux, 1e-9)), _LOG_LUX, _LAMP_WHITE_LUX)) * dazzle)
