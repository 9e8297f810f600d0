"""Short names for the array and vector types used throughout."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vec3: TypeAlias = tuple[float, float, float]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Pixels: TypeAlias = NDArray[np.uint8]


def vec3(values: Iterable[Any]) -> Vec3:
    """Plain floats from any three numbers, with no negative zero."""
    x, y, z = values
    return (float(x) + 0.0, float(y) + 0.0, float(z) + 0.0)
