"""Combining transforms as Unreal does: scales multiply axis by axis, so nothing ever shears."""

import numpy as np

from scenewright.core.arrays import vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix
from scenewright.core.units import MAX_LENGTH_CM
from scenewright.scene.records import Transform

MIN_SCALE, MAX_SCALE = 1e-4, 1e4


def check_transform(transform: Transform) -> Transform:
    """Refuses what would break every later question about the scene."""
    for factor in transform.scale:
        if not MIN_SCALE <= abs(factor) <= MAX_SCALE:
            raise InvalidInput(f"A scale of {factor:g} is unusable. Keep each axis from {MIN_SCALE} to {MAX_SCALE:,g}.")
    x, y, z = transform.location
    if not (abs(x) <= MAX_LENGTH_CM and abs(y) <= MAX_LENGTH_CM and abs(z) <= MAX_LENGTH_CM):
        raise InvalidInput("That lies more than 100 km from the origin. Choose a nearer place.")
    return transform


def compose(parent: Transform, local: Transform) -> Transform:
    """`local`, given in `parent`'s space, in the space that `parent` is given in."""
    return Transform(
        vec3(parent.apply(np.array(local.location)).round(9)),
        matrix_to_rotator(rotator_to_matrix(parent.rotation) @ rotator_to_matrix(local.rotation)),
        vec3(np.multiply(parent.scale, local.scale).round(12)),
    )


def relative_to(parent: Transform, world: Transform) -> Transform:
    """The inverse of `compose`."""
    back = rotator_to_matrix(parent.rotation).T
    return Transform(
        vec3((back @ np.subtract(world.location, parent.location) / parent.scale).round(9)),
        matrix_to_rotator(back @ rotator_to_matrix(world.rotation)),
        vec3(np.divide(world.scale, parent.scale).round(12)),
    )
