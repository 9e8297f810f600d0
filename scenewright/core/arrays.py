"""Short names for the array and vector types used throughout."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vec3: TypeAlias = tuple[float, float, float]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Pixels: TypeAlias = NDArray[np.uint8]
_NEXT, _PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])


def vec3(values: Iterable[Any]) -> Vec3:
    """Plain floats from any three numbers, with no negative zero."""
    x, y, z = values
    return (float(x) + 0.0, float(y) + 0.0, float(z) + 0.0)


def cross(a: Floats, b: Floats) -> Floats:
    """Exactly `np.cross` of (..., 3) arrays, without the checks that take most of its time on small ones."""
    product: Floats = a.take(_NEXT, -1) * b.take(_PREVIOUS, -1) - a.take(_PREVIOUS, -1) * b.take(_NEXT, -1)
    return product


def distinct_rows(rows: Floats) -> tuple[Ints, Ints]:
    """The index and inverse of `np.unique(rows, axis=0)` for finite rows, several times as fast."""
    order = np.lexsort(rows.T[::-1])
    ordered, is_first, inverse = rows[order], np.ones(len(rows), bool), np.empty_like(order)
    is_first[1:] = (ordered[1:] != ordered[:-1]).any(1)
    inverse[order] = is_first.cumsum() - 1
    return order[is_first], inverse
