"""Whether a person can get from the door to everything, on a grid of the places where their middle can be."""

import math
from collections.abc import Sequence

import numpy as np

from scenewright.pcg.rooms.pieces import Box, Piece

CELL = 4.0
_HEAD_HEIGHT = 185.0
_STEP_HEIGHT = 3.0
_REACH = 12.0  # how far short of a piece a person may stop


def walkable(floor: Box, pieces: Sequence[Piece], lane: float) -> bool:
    """A person is a square as wide as `lane`, who starts at the first piece that is used: a door."""
    from scipy import ndimage

    half = lane / 2
    inner = floor.grown(-half)
    free = np.ones((int((inner.x1 - inner.x0) / CELL) + 1, int((inner.y1 - inner.y0) / CELL) + 1), bool)

    def cells(box: Box) -> tuple[slice, slice]:
        x0, y0 = (max(math.ceil(value / CELL), 0) for value in (box.x0 - inner.x0, box.y0 - inner.y0))
        x1, y1 = (max(math.floor(value / CELL) + 1, 0) for value in (box.x1 - inner.x0, box.y1 - inner.y0))
        return slice(x0, x1), slice(y0, y1)

    for piece in pieces:
        if piece.thing.asset.role == "object" and piece.box.z1 > _STEP_HEIGHT and piece.box.z0 < _HEAD_HEIGHT:
            free[cells(piece.box.grown(half - 0.01))] = False
    regions = ndimage.label(free)[0]
    start, *goals = (regions[cells(_standing_room(piece, half))] for piece in pieces if piece.access)
    region = start.max(initial=0)
    return bool(region) and all((goal == region).any() for goal in goals)


def _standing_room(piece: Piece, half: float) -> Box:
    if piece.access == "any":
        return piece.box.grown(half + _REACH)
    aside = max(piece.thing.width / 2 - (half if piece.parent else 0), CELL) + (0 if piece.parent else _REACH)
    return piece.front.area((half, half + _REACH + (piece.pivot.yaw % 90 != 0) * half), (-aside, aside), (0, 1))
