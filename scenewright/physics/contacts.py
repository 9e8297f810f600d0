"""How a material's friction and bounce become MuJoCo's contact parameters.

A MuJoCo contact is a damped spring. Two surfaces act in series, so the one that yields more decides the bounce:
rubber on a floor, but the cushion under a rubber ball.
"""

import math

import numpy as np
from msgspec import Struct

from scenewright.assets.form import Material
from scenewright.physics.shapes import Convex

# The springs below suit this step. A finer step stiffens them in proportion.
COARSEST_STEP = 1 / 600
# Softer at first touch, or a resting box rocks from corner to corner for ever. Near 1 just below that, so that a
# heavy thing does not sink into a light one.
IMPEDANCE = (0.7, 0.99, 0.0002, 0.5, 1.0)
# MuJoCo's friction lifts what slides. On an obstacle the force starts from nothing and takes a millimetre to build
# up, so that a thing glides there, where it would else skip along and stray. Any harder when deep, and a fast ball
# caught between the floor and an overhang is fired out, as each contact's friction presses it into the other.
OBSTACLE_IMPEDANCE = (0.0001, 0.95, 0.0018, 0.5, 1.0)

# By a material's bounce: the deadest are upholstery and the liveliest are rubber, and both yield more than wood.
_BOUNCES = (0.05, 0.2, 0.5, 0.75)
_RADIANS_A_SECOND = (90.0, 220.0, 300.0, 170.0)
_ROLLING_RESISTANCES = (1.2, 0.07, 0.05, 0.07)
_UNREAL_BOUNCE = 0.3  # A user's material does not say how hard it is, so it is as hard as Unreal's default.
_LARGEST_WHEEL = 0.1
_THINNEST_OBSTACLE = 0.01

# The rebound of a spring that can push but not pull, by its damping ratio.
_DAMPING_RATIOS = np.linspace(0.999, 0.03, 60)
_REBOUNDS = np.exp(-2 * _DAMPING_RATIOS * np.arccos(_DAMPING_RATIOS) / np.sqrt(1 - _DAMPING_RATIOS**2))


class Contact(Struct, frozen=True):
    solref: tuple[float, float]
    friction: tuple[float, float, float]  # sliding, spinning, rolling
    dimensions: int
    safe_speed: float  # m/s; any faster, and the shape could sink past the middle of a thin shelf and come out below


def contact_of(
    material: Material, convex: Convex, friction: float | None = None, bounce: float | None = None
) -> Contact:
    """A given `friction` or `bounce` takes the place of the material's."""
    if bounce is None:
        bounce = _UNREAL_BOUNCE if material.source else material.bounce
    frequency = float(np.interp(bounce, _BOUNCES, _RADIANS_A_SECOND))
    rebound = float(np.clip(bounce, _REBOUNDS[0], _REBOUNDS[-1]))
    damping_ratio = float(np.interp(rebound, _REBOUNDS, _DAMPING_RATIOS))
    thickness = float(convex.extents.min())
    radius = min(float(np.median(convex.extents)) / 2, _LARGEST_WHEEL)
    rolling = radius * float(np.interp(bounce, _BOUNCES, _ROLLING_RESISTANCES))
    # Such a spring, struck at speed v, gives way by v √rebound / frequency.
    safe_speed = (thickness + _THINNEST_OBSTACLE) / 2 * frequency / math.sqrt(rebound)
    return Contact(
        solref=(1 / (frequency * damping_ratio), damping_ratio),
        friction=(material.friction if friction is None else friction, rolling, rolling),
        dimensions=3 if convex.kind == "box" else 6,
        safe_speed=safe_speed,
    )
