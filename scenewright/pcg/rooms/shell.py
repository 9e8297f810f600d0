"""A room's floor, walls, ceiling, doors and windows."""

from dataclasses import replace
from typing import NamedTuple

from scenewright.assets.catalogue.architecture import WALL_THICKNESS, Opening, pierced_wall
from scenewright.pcg.rooms.floorplan import Floorplan, NoFitError, Side
from scenewright.pcg.rooms.pieces import Piece, Thing

FLOOR_THICKNESS = 1.0
_HALF = WALL_THICKNESS / 2
_DOOR_SWING = (95.0, 85.0, 80.0)
_DAYLIGHT_DEPTH = 70.0  # nothing above the sill stands this close to a window
_CURTAIN_ROOM = (28.0, 0.0, 0.0)
_WINDOW_HEAD = 220.0


class Glazing(NamedTuple):
    sill: float
    widths: tuple[float, ...]
    curtained: bool = True


def raise_shell(plan: Floorplan, doors: int, windows: int, glazing: Glazing, sunny: str) -> None:
    """The walls are whole until `finished_shell`, since most attempts are thrown away."""
    feature = plan.random.choice(plan.sides[:2])
    for side in plan.sides:
        length = side.length + (2 * WALL_THICKNESS if side.name in ("back", "front") else 0)
        color = plan.palette.feature if side is feature else plan.palette.wall
        wall = plan.thing("wall", color, label=f"{side.name} wall", width=length, height=plan.height)
        plan.walls[side] = wall.at(side.middle.by(-_HALF))
    plan.ceiling = _slab(plan, "ceiling").at(plan.sides[0].middle._replace(x=0), plan.height)
    door = plan.thing("door", width=plan.sized(80, 86, 92))
    for _ in range(doors):
        sides = plan.random.choices(
            plan.sides, [1 if side.seen else 1.5 + 2 * plan.squeeze for side in plan.sides], k=12
        )
        piece = _set_in(plan, door, 0, sides, at_an_end=True)
        reach = door.width / 2 + 4
        plan.kept_clear.append(piece.front.area((0, _DOOR_SWING[plan.squeeze]), (-reach, reach), (0, door.height)))
    head = min(max(_WINDOW_HEAD, plan.height - 50), plan.height - 20, glazing.sill + 260)
    crowded = windows > 3 and plan.area < 30
    window = plan.thing(
        "window", width=glazing.widths[0] if crowded else plan.sized(*glazing.widths), height=head - glazing.sill
    )
    first, second = sorted(plan.sides[:2], key=lambda side: side.name != sunny)
    for index in range(windows):
        sides = [first, second] if index % 2 == 0 else [second, first]
        if index == 1 and plan.chance(0.5):
            sides.reverse()
        others = plan.random.sample(plan.sides[2:], 2)
        sides = [first] if not index else sides + others if index < 2 or plan.chance(0.4) else others + sides
        piece = _set_in(plan, window, glazing.sill, sides, at_an_end=False)
        reach = window.width / 2 + (_CURTAIN_ROOM[plan.squeeze] if glazing.curtained else 0)
        plan.kept_clear.append(piece.front.area((0, _DAYLIGHT_DEPTH), (-reach, reach), (glazing.sill + 6, head)))


def _set_in(plan: Floorplan, thing: Thing, z: float, sides: list[Side], at_an_end: bool) -> Piece:
    for side in sides:
        reach = (side.length - thing.width) / 2 - (12 if at_an_end or plan.squeeze == 2 else 32)
        for _ in range(6 if reach >= 0 else 0):
            along = plan.random.uniform(-reach, reach)
            if at_an_end and plan.chance(0.8):
                along = plan.hand() * max(reach - plan.random.choice((0, 0, 10, 60)), 0)
            piece = Piece(thing, side.middle.by(-_HALF, round(along)), z, plan.walls[side])
            if not any(piece.box.meets(other.box, 40) for other in plan.pieces):
                plan.pieces.append(piece.used() if z == 0 else piece)
                return piece
    raise NoFitError


def _slab(plan: Floorplan, kind: str, **more: float) -> Thing:
    width, depth = 2 * (plan.floor.y1 + WALL_THICKNESS), 2 * (plan.floor.x1 + WALL_THICKNESS)
    return plan.thing(kind, None, None, "", width=width, depth=depth, **more)


def finished_shell(plan: Floorplan, tiled: bool) -> dict[Piece, Thing]:
    """The floor, the walls and the ceiling, each with what it really is: a wall has its openings."""
    assert plan.ceiling
    boards = _slab(plan, "floor", thickness=FLOOR_THICKNESS)
    floor = (
        replace(boards, material="tiles", color=plan.palette.rug)
        if tiled
        else replace(boards, color=plan.palette.floor)
    )
    shell = {floor.at(plan.ceiling.pivot): floor}
    for wall in plan.walls.values():
        holes = []
        for piece in plan.of_kind("door", "window"):
            if piece.parent is wall:
                along, half = wall.pivot.locate(*piece.pivot[:2])[1], piece.thing.width / 2
                holes.append(Opening(along - half, along + half, piece.z, piece.box.z1))
        shell[wall] = wall.thing
        if holes:
            asset = pierced_wall(plan.library.build_material, wall.thing.width, plan.height, holes)
            shell[wall] = replace(wall.thing, mesh=plan.library.add_mesh(asset), asset=asset)
    return shell | {plan.ceiling: plan.ceiling.thing}
