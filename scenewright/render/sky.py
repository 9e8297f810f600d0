"""A procedural sky that follows the sun."""

import numpy as np
from msgspec import Struct

from scenewright.core.arrays import Floats, Vec3, vec3

# Zenith, horizon, glow around the sun, and the light that all of it sheds; each for a sky of brightness 1.
_DAY = np.array([(0.27, 0.56, 1.30), (1.22, 1.40, 1.62), (0.55, 0.48, 0.34), (0.86, 1.00, 1.24)])
_SUNSET = np.array([(0.26, 0.40, 0.98), (1.70, 1.10, 0.88), (3.20, 1.25, 0.22), (0.98, 1.02, 1.22)])
_NIGHT = np.array([(0.10, 0.20, 0.62), (0.46, 0.66, 1.30), (0.14, 0.18, 0.26), (0.66, 0.98, 1.90)])


class Sky(Struct, frozen=True):
    """Radiances as shown."""

    zenith: Vec3
    horizon: Vec3
    glow: Vec3
    backdrop: Vec3  # straight down, where there is no ground
    to_sun: Vec3

    def radiance(self, directions: Floats) -> Floats:
        """The colour along unit directions (..., 3). Below the horizon it stays as on it."""
        height = np.maximum(directions[..., 2:], 0)
        facing = (directions @ np.array(self.to_sun))[..., None] * 0.5 + 0.5
        low = np.exp(-5.5 * height)
        halo = 0.55 * facing**4 * low + 0.5 * facing**48
        return np.asarray(np.array(self.zenith) * (1 - low) + np.array(self.horizon) * low + np.array(self.glow) * halo)


def make_sky(to_sun: Floats, night: float, tint: Floats, brightness: float) -> tuple[Sky, Floats]:
    """The sky, and the colour of its light. `night` runs from 0 by day to 1."""
    palette = _SUNSET + (_DAY - _SUNSET) * np.interp(to_sun[2], (0.06, 0.24, 0.45), (0, 0.55, 1))
    zenith, horizon, glow, light = (palette + (_NIGHT - palette) * night) * tint
    colors = np.array([zenith, horizon, glow, 0.16 * light + 0.08 * zenith]) * brightness
    return Sky(*map(vec3, [*colors, to_sun])), light
