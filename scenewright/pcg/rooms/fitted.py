"""The furniture of kitchens and bathrooms."""

import math
from collections.abc import Sequence
from dataclasses import replace

from scenewright.pcg.rooms import groups
from scenewright.pcg.rooms.floorplan import SKIRTING, Floorplan, Side
from scenewright.pcg.rooms.pieces import Piece, Spot, Thing

_JOINT = 0.2  # between the units of a run
_RUNS_TRIED = 60


def kitchen(plan: Floorplan) -> None:
    runs = sorted((_units(plan) for _ in range(_RUNS_TRIED)), key=lambda run: _drawback(plan, run))
    units = plan.require(run for run in runs if _stove_is_safe(plan, run))
    if plan.area > 14 and plan.chance(0.55):
        _island(plan)
    if not plan.of_kind("kitchen_island") or plan.area > 24:
        _breakfast_table(plan)
    trash = plan.thing("bin", None, "steel", height=45)
    plan.offer([groups.beside(unit, trash, hand)] for unit in units for hand in (-1, 1))
    if plan.area > 13:
        plan.offer(plan.by_a_wall(plan.wooden("cabinet", "sideboard")))
    if plan.chance(0.5):
        plan.offer(plan.by_a_wall(plan.thing("cart")))
    if plan.area > 12:
        groups.greenery(plan)
    groups.fill(plan, 24)


def _units(plan: Floorplan) -> list[Piece]:
    """A run from a corner along one wall or, as an L, along two."""
    paint, index, hand = plan.palette.units, plan.random.choice((0, 0, 0, 1, 1, 1, 2, 3)), plan.hand()
    main, adjacent = plan.sides[index], plan.sides[(index - hand) % 4]

    def counter(*widths: float) -> Thing:
        return plan.thing("counter", paint, width=plan.random.choice(widths))

    sink = plan.thing("kitchen_sink", paint, label="sink", width=plan.sized(80, 100))
    washing = [sink, plan.thing("dishwasher")][: 1 + (plan.squeeze < 2 and plan.chance(0.6))][:: plan.hand()]
    first, second = [washing, [plan.thing("stove")]][:: plan.hand()]
    fridge = plan.thing("fridge", width=plan.sized(60, 70))
    if plan.chance(0.55):
        along = [counter(120, 140, 160), *first, counter(40, 60, 80, 120)]
        leg = [counter(40, 60, 80), *second, counter(40, 60, 80)]
        plan.random.choice((along, leg)).append(fridge)
        return _run(main, hand, along, 0) + _run(adjacent, -hand, leg, along[0].depth + _JOINT)
    things = [*first, counter(40, 60, 80, 120), *second]
    if plan.squeeze < 2 or plan.chance(0.5):
        things = [counter(40, 60, 80), *things, *([counter(40, 60)] if plan.chance(0.6) else [])]
    return _run(main, hand, [*things, fridge][:: plan.hand()], 0)


def _run(side: Side, hand: int, things: Sequence[Thing], start: float) -> list[Piece]:
    """From the wall's end on one hand, towards its other end."""
    pieces, along = [], side.length / 2 - SKIRTING - start
    for thing in things:
        pieces.append(thing.backed(side.middle.by(SKIRTING, hand * (along - thing.width / 2))).used())
        along -= thing.width + _JOINT
    return pieces


def _drawback(plan: Floorplan, run: list[Piece]) -> float:
    """Least for a long run that is seen, with its sink at a window."""
    sink = next(piece for piece in run if piece.thing.label == "sink")
    dark = min((math.dist(sink.back[:2], window.pivot[:2]) for window in plan.of_kind("window")), default=0)
    unseen = sum(not plan.is_seen(piece.pivot) for piece in run)
    return min(dark, 150) + 60 * unseen - 0.25 * sum(piece.thing.width for piece in run)


def _stove_is_safe(plan: Floorplan, run: list[Piece]) -> bool:
    """With wall above it for a hood."""
    stove = next(piece for piece in run if piece.thing.label == "stove")
    return plan.is_clear(replace(stove, z=70))


def _island(plan: Floorplan) -> None:
    island, stool = (
        plan.thing("kitchen_island", plan.palette.units, width=plan.sized(120, 160)),
        plan.thing("bar_stool"),
    )

    def with_stools(spot: Spot) -> list[Piece]:
        piece, count = island.at(spot).used(), int(island.width / 53)
        edges = (piece.back.by(0, (index - (count - 1) / 2) * 54, 180) for index in range(count))
        return [piece, *(groups.seated_at(edge, stool) for edge in edges)]

    units = plan.of_kind("kitchen_sink", "stove")
    aisles = [(aisle, slide) for aisle in (105, 90) for slide in (0, 30, -30, 60, -60, 90, -90)]
    spots = (unit.front.by(aisle + island.depth / 2, slide, 180) for aisle, slide in aisles for unit in units)
    plan.offer(with_stools(spot) for spot in spots)


def _breakfast_table(plan: Floorplan) -> None:
    chair, units = plan.wooden("chair"), [piece.box for piece in plan.pieces if not piece.parent]
    for table, each_side, ends in (
        (plan.wooden("dining_table", label="table", width=130, depth=80), 2, 0),
        (plan.wooden("round_table", label="table", diameter=90), 1, 2),
        (plan.wooden("round_table", label="table", diameter=70), 1, 0),
    )[plan.chance(0.4) :]:
        by_walls = [spot.by(table.width / 2, 0, 90) for spot in plan.along_walls(table.depth + 110)]
        sets = (groups.laid_table(table, chair, spot, each_side, ends) for spot in plan.in_the_open() + by_walls)
        if plan.offer(each for each in sets if not any(it.box.meets(unit, 85) for it in each for unit in units)):
            return


def bathroom(plan: Floorplan) -> None:
    tub, shower = plan.thing("bathtub", width=plan.sized(150, 170)), plan.thing("shower", width=plan.sized(80, 90))
    first, second = (shower, tub) if plan.chance(0.5 if plan.squeeze == 2 else 0.25) else (tub, shower)
    sink = plan.thing("sink", width=plan.sized(70, 90, 120))
    plan.require(plan.by_a_wall(first, corners=1.0))
    basins = (sink.backed(spot).used() for spot in plan.along_walls(sink.width, unseen=3))
    plan.require([basin] for basin in basins if plan.is_clear(replace(basin, z=80)))  # With wall above for a mirror.
    toilet = plan.thing("toilet")
    roomy = (group for group in plan.by_a_wall(toilet) if plan.is_free(group[0], 14))
    (seat,) = plan.require(group for group in roomy if _elbow_room(plan, group[0]))
    plan.offer([replace(groups.beside(seat, plan.thing("toilet_brush"), hand), access=None)] for hand in (-1, 1))
    if plan.area > 9:
        plan.offer(plan.by_a_wall(second, corners=1.0))
    if plan.area > 8 and plan.chance(0.4):
        plan.offer(plan.by_a_wall(plan.thing("washing_machine"), corners=0.5))
    mat = plan.thing("bath_mat", plan.palette.accent)
    before = (piece.front.by(mat.depth / 2 + 4) for piece in plan.of_kind("bathtub", "shower", "sink"))
    plan.offer([mat.at(spot)] for spot in before)
    plan.offer(plan.by_a_wall(plan.thing("laundry_basket"), corners=0.5))
    plan.offer(plan.by_a_wall(plan.thing("bin", diameter=22, height=28)))
    plan.offer(plan.by_a_wall(plan.wooden("stool")))
    if plan.area > 6:
        groups.greenery(plan, 1 + (plan.area > 12))


def _elbow_room(plan: Floorplan, toilet: Piece) -> bool:
    return plan.floor.covers(toilet.pivot.area((0, 0), (-38, 38), (0, 1)))
