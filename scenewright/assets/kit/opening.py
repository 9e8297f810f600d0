"""Doors and drawers that open. Left and right are those of someone who faces the front, so left is +Y."""

from collections.abc import Generator
from contextlib import AbstractContextManager, contextmanager

from scenewright.assets.kit.assembly import Kit
from scenewright.assets.kit.boxes import Span, box, ends
from scenewright.assets.kit.solid import Solid

UPWARDS, RIGHTWARDS = ("bottom", "top"), ("left", "right")
_BOARD = 0.8
_PULLS_OUT = 0.72  # of a drawer's depth


def ranked(noun: str, count: int, way: tuple[str, str]) -> list[str]:
    """Names for a row of like parts, such as "bottom drawer", "middle drawer" and "top drawer"."""
    between = [f"middle {noun}"] if count == 3 else [f"{noun} {number}" for number in range(2, count)]
    return [noun] if count == 1 else [f"{way[0]} {noun}", *between, f"{way[1]} {noun}"]


def swinging(
    kit: Kit, name: str, x: float, y: tuple[float, float], degrees: float = 90
) -> AbstractContextManager[None]:
    """A door with its face at `x`, which reaches from its hinges at `y[0]` to `y[1]`.

    It turns about its front edge, so up to 90° it stays clear of a frame or a neighbour.
    """
    return kit.hinge(name, (x, y[0], 0), (0, 0, 1 if y[0] > y[1] else -1), (0, degrees))


def dropping(kit: Kit, name: str, x: float, z: float) -> AbstractContextManager[None]:
    """A door with its face at `x`, which folds down flat about its lower edge at `z`."""
    return kit.hinge(name, (x, 0, z), (0, 1, 0), (0, 90))


def double_doors(kit: Kit, x: float, y: float, *pieces: tuple[str, Solid]) -> None:
    """The left door, of these materials and solids and hinged at `y`, and its mirror image."""
    for name, side in zip(ranked("door", 2, RIGHTWARDS), (1, -1), strict=True):
        with swinging(kit, name, x, (side * y, 0)):
            for material, solid in pieces:
                kit.add(material, solid if side > 0 else solid.mirrored())


@contextmanager
def sliding(
    kit: Kit,
    name: str,
    material: str,
    x: tuple[float, float],
    y: Span,
    z: tuple[float, float],
    color: str | None = None,
) -> Generator[None, None, None]:
    """A drawer's box, whose floor is a surface of the same name. Its front is added in this block."""
    (back, front), (left, right), floor = x, ends(y), z[0] + _BOARD
    between = (left + _BOARD, right - _BOARD)
    sides = [box(x, side, z, 0) for side in ((left, between[0]), (between[1], right))]
    boards = [box(x, between, (z[0], floor), 0), box((back, back + _BOARD), between, (floor, z[1]), 0)]
    with kit.slide(name, z[0], round((front - back) * _PULLS_OUT)):
        kit.add(material, *sides, *boards, color=color)
        kit.surface(name, (back + 1, front - 0.2), (left + 1, right - 1), floor, inside=True)
        yield
