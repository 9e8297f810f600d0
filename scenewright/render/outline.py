"""The line around selected actors."""

import numpy as np

from scenewright.core.arrays import Pixels

OUTLINE_COLOR = (255, 168, 38)


def draw_outline(pixels: Pixels, coverage: Pixels, thickness: int) -> None:
    """Paints a line just outside what `coverage` (0 to 255 for each pixel) covers."""
    grown = coverage
    for _ in range(thickness):
        around = np.pad(grown, 1)
        grown = np.maximum.reduce([grown, around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]])
    line = np.nonzero(grown != coverage)
    opacity = (grown[line] - coverage[line])[:, None] / 255
    pixels[line] = np.rint(pixels[line] * (1 - opacity) + np.array(OUTLINE_COLOR) * opacity)
