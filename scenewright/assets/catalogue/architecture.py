"""The ground, and what rooms are made of."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from scenewright.assets.form import Asset
from scenewright.assets.kit import Kit, box, frame, join, kind, rod, swinging

WALL_THICKNESS = 12.0
FITTINGS = ("door", "window")  # the kinds that are set into a wall
_JOINERY = "#f4f2ec"
_SKIRTING = 10.0
_WALL_KG_PER_CM2 = 900 / (400 * 260)


class Opening(NamedTuple):
    """A hole through a wall, along the wall's own Y and Z."""

    left: float
    right: float
    bottom: float
    top: float


@kind("terrain, land, ground plane", mass=1e6, mount="floor", role="ground")
def ground(kit: Kit, width: Annotated[float, 100, 1e6] = 20_000, depth: Annotated[float, 100, 1e6] = 20_000) -> None:
    """Level ground paved in one-metre squares, with its top at the pivot."""
    kit.add("paving", box(depth, width, (-50, 0), bevel=0))
    kit.surface("top", depth, width, 0)


@kind("flooring", mass=2000, mount="floor", role="floor")
def floor(
    kit: Kit,
    width: Annotated[float, 50, 5000] = 500,
    depth: Annotated[float, 50, 5000] = 500,
    thickness: Annotated[float, 1, 30] = 14,
) -> None:
    """A boarded floor, with its top at the pivot."""
    kit.add("floorboards", box(depth, width, (-thickness, 0), bevel=0, grain=1))
    kit.surface("top", depth, width, 0)


@kind("roof", mass=1500, mount="ceiling", role="ceiling")
def ceiling(kit: Kit, width: Annotated[float, 50, 5000] = 500, depth: Annotated[float, 50, 5000] = 500) -> None:
    """A plastered ceiling."""
    kit.add("plaster", box(depth, width, 12, bevel=0), color="#f5f3ee")


@kind("partition, room divider", mass=900, front=True, mount="floor", role="wall")
def wall(kit: Kit, width: Annotated[float, 50, 5000] = 400, height: Annotated[float, 50, 1000] = 260) -> None:
    """A plastered wall with skirting."""
    _masonry(kit, width, height, [])


def pierced_wall(pin_material: Callable[[str], str], width: float, height: float, holes: Iterable[Opening]) -> Asset:
    """A wall with any number of openings. The same openings always give the same content."""
    kit = Kit(pin_material, round(_WALL_KG_PER_CM2 * width * height, 3))
    _masonry(kit, width, height, [Opening(*(round(edge, 2) + 0.0 for edge in hole)) for hole in holes])
    return kit.finish("wall", True, "floor", "wall")


def _masonry(kit: Kit, width: float, height: float, holes: Sequence[Opening]) -> None:
    half, face = width / 2, WALL_THICKNESS / 2
    edges = sorted({-half, half, *(edge for hole in holes for edge in hole[:2] if abs(edge) < half)})
    for run in itertools.pairwise(edges):
        cuts = [(hole.bottom, hole.top) for hole in holes if hole.left < sum(run) / 2 < hole.right]
        kit.add("plaster", *(box(WALL_THICKNESS, run, rise, bevel=0, grain=1) for rise in _left_of(0.0, height, cuts)))
    skirted = _left_of(-half, half, [(hole.left, hole.right) for hole in holes if hole.bottom < _SKIRTING])
    kit.add("plastic", *(box((face, face + 0.8), run, _SKIRTING, bevel=0).trim() for run in skirted), color=_JOINERY)


def _left_of(start: float, end: float, cuts: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    """What remains of a span once these are cut from it."""
    spans = []
    for low, high in [*sorted(cuts), (end, end)]:
        if min(low, end) > start:
            spans.append((start, min(low, end)))
        start = max(start, high)
    return spans


@kind("window frame, windowpane", mass=30, front=True, mount="wall")
def window(kit: Kit, width: Annotated[float, 40, 400] = 160, height: Annotated[float, 40, 260] = 150) -> None:
    """A glazed window that fills a wall's opening of the same size."""
    panes = max(1, round(width / 58))
    mullions = [box((-4, 1), 4, (5, height - 5)).at(y=width * (index / panes - 0.5)) for index in range(1, panes)]
    transom = box((-3.5, 0.5), width - 10, (height * 0.72, height * 0.72 + 3))
    joinery = join([frame(WALL_THICKNESS, width, height, 5), transom, *mullions])
    kit.add("plastic", joinery.as_box(), color=_JOINERY)
    kit.add("glass", box((-2, -1.5), width - 10, (5, height - 5), bevel=0).trim())


@kind("doorway, entrance", mass=28, front=True, mount="wall")
def door(kit: Kit, width: Annotated[float, 60, 140] = 92, height: Annotated[float, 180, 260] = 205) -> None:
    """A panelled door that fills a wall's opening of the same size, and opens to the front."""
    half = width / 2
    casing = box(WALL_THICKNESS, (half - 5, half), height).pair() + box(
        WALL_THICKNESS, width - 10, (height - 5, height)
    )
    stiles = box(4.4, (half - 17, half - 5.3), (0.5, height - 5.3)).pair() + box(4.2, 9, (20, height - 17), 0.8)
    rails = [box(4.4, width - 34, rise, 0.8) for rise in ((0.5, 22), (86, 102), (height - 18, height - 5.3))]
    panels = [box(3.4, (8.5, half - 21), rise, 1.1).pair() for rise in ((26, 82), (106, height - 22))]
    board = box(1.2, width - 10, height - 5, bevel=0)
    kit.add("plastic", casing, color=_JOINERY)
    clear_of_rugs = box(4.4, width - 10.6, (2.5, height - 5.3)).colliders
    leaf = replace(join([stiles, *rails, *panels, board]).as_box(), colliders=clear_of_rugs)
    rose = rod((-2.8, half - 10, 96), (2.8, half - 10, 96), 2.6)
    levers = [rod((x, half - 9, 96), (x, half - 22, 96), 0.8) for x in (-5, 5)]
    with swinging(kit, "door", 2.2, (5.3 - half, half)):
        kit.add("plastic", leaf, color=_JOINERY)
        kit.add("brass", join([rod((-5, half - 10, 96), (5, half - 10, 96), 1.0), rose, *levers]).trim())
