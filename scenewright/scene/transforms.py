"""Combining transforms as Unreal does: scales multiply axis by axis, so nothing ever shears."""

import numpy as np

from scenewright.core.arrays import vec3
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix
from scenewright.scene.records import Transform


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
