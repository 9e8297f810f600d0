"""What hangs on a room's walls and from its ceiling."""

from dataclasses import replace

from msgspec import structs

from scenewright.core.colors import parse_color
from scenewright.pcg.rooms.floorplan import Floorplan, Side
from scenewright.pcg.rooms.palettes import PALETTES, PRINTS
from scenewright.pcg.rooms.pieces import Piece, Spot, Thing

_EYE_LEVEL = 155.0
_HEADROOM = 205.0
_ABOVE_WORKTOPS = 145.0


def hang(plan: Floorplan, homely: bool) -> None:
    """`homely` rooms have curtains and pictures."""
    _lights(plan, homely)
    for unit in plan.of_kind("stove"):
        _above(plan, unit, plan.thing("range_hood"), 158, gap=0)
    for index, unit in enumerate(plan.of_kind("counter", "dishwasher", "kitchen_sink")):
        cupboard = plan.thing("wall_cabinet", plan.palette.units, width=unit.thing.width)
        if not _above(plan, unit, cupboard, _ABOVE_WORKTOPS, gap=0) and index % 2:
            _above(plan, unit, plan.wooden("wall_shelf", width=40), _ABOVE_WORKTOPS)
    for sink in plan.of_kind("sink"):
        _above(plan, sink, plan.thing("mirror", diameter=60), 120)
        for hand in (-1, 1):
            _above(plan, sink, plan.thing("wall_lamp"), 145, right=hand * 50)
        _somewhere(plan, plan.thing("towel_rack"), middle=125, any_wall=True)
    for toilet in plan.of_kind("toilet"):
        holder = plan.thing("toilet_paper_holder")
        any(_above(plan, toilet, holder, 62, right=hand * 40, gap=2) for hand in (-1, 1))
        _above(plan, toilet, plan.wooden("wall_shelf", width=60), 135)
    if homely:
        for window in plan.of_kind("window"):
            _curtains(plan, window)
        for piece in plan.of_kind("bed", "sofa", "cabinet", "dresser", "desk", "fireplace"):
            _over_furniture(plan, piece)
    if not plan.of_kind("toilet"):
        _somewhere(plan, plan.thing("clock"), middle=185)
    if plan.of_kind("office_chair") and plan.chance(0.5):
        _somewhere(plan, plan.thing("whiteboard", width=120, height=80))
    for _ in range(max(0, 1 + homely + int(plan.area / 22) - len(plan.of_kind("picture")))):
        width, height = plan.random.choice(((50, 70), (40, 50), (70, 50)))
        _somewhere(plan, _picture(plan, width, height), any_wall=not plan.of_kind("picture"))


def _picture(plan: Floorplan, width: float, height: float) -> Thing:
    """The catalogue's print in other inks, which are its last slots. No two in a room are alike."""
    thing = plan.wooden("picture", width=width, height=height)
    inks = PRINTS[(PALETTES.index(plan.palette) + len(plan.of_kind("picture"))) % len(PRINTS)]
    plain, printed = thing.asset.slots[: -len(inks)], thing.asset.slots[-len(inks) :]
    slots = (structs.replace(slot, color=parse_color(ink)) for slot, ink in zip(printed, inks, strict=True))
    mesh = plan.library.add_mesh(structs.replace(thing.asset, slots=(*plain, *slots)))
    return replace(thing, mesh=mesh, asset=plan.library.mesh(mesh))


def _lights(plan: Floorplan, homely: bool) -> None:
    """Low over what is eaten at, and else clear of people's heads."""
    tables = plan.of_kind("dining_table", "round_table", "kitchen_island")
    for table in tables:
        grand = homely and table.thing.width > 180 and plan.chance(0.6)
        _overhead(plan, plan.thing("chandelier" if grand else "pendant_lamp", height=plan.height - 165), table.pivot)
    if not tables:
        drop = plan.height - _HEADROOM - 10
        lamp = (
            plan.thing("pendant_lamp", height=min(drop, 90), diameter=36) if drop >= 45 else plan.thing("ceiling_light")
        )
        any(_overhead(plan, lamp, spot) for spot in [Spot(0, 0), *plan.in_the_open()])


def _overhead(plan: Floorplan, lamp: Thing, spot: Spot) -> bool:
    piece = Piece(lamp, spot, plan.height - lamp.height, plan.ceiling)
    if free := plan.is_free(piece, 10):
        plan.pieces.append(piece)
    return free


def _on_wall(plan: Floorplan, side: Side, thing: Thing, along: float, z: float) -> Piece:
    return replace(thing.backed(side.middle.by(0, along), z), parent=plan.walls[side])


def _above(plan: Floorplan, piece: Piece, thing: Thing, z: float, *, right: float = 0, gap: float = 8) -> bool:
    side = plan.side_behind(piece)
    if side is None:
        return False
    return plan.add([_on_wall(plan, side, thing, side.middle.locate(*piece.pivot[:2])[1] + right, z)], gap)


def _over_furniture(plan: Floorplan, piece: Piece) -> None:
    kind, top = piece.thing.asset.name, piece.box.z1
    if kind == "desk":
        _above(plan, piece, plan.wooden("wall_shelf", width=100), top + 62)
    elif kind in ("bed", "sofa"):
        width, height = plan.random.choice(((120, 76), (100, 70)))
        _above(plan, piece, _picture(plan, width, height), max(top + 22, 118))
    elif kind == "dresser" or plan.chance(0.4):
        _above(plan, piece, plan.thing("mirror"), top + 48)
    else:
        _above(plan, piece, _picture(plan, 90, 62), top + (52 if top < 100 else 38))


def _somewhere(plan: Floorplan, thing: Thing, middle: float = _EYE_LEVEL, any_wall: bool = False) -> None:
    """On a bare stretch of wall, with nothing tall before it."""
    for margin in (45, 28, 10) if any_wall else (45, 28):
        for spot in plan.along_walls(thing.width + 2 * margin, unseen=2):
            side = next(side for side in plan.sides if side.middle.yaw == spot.yaw)
            piece = _on_wall(plan, side, thing, side.middle.locate(spot.x, spot.y)[1], middle - thing.height / 2)
            around = piece.box.grown(margin)._replace(z0=piece.z - 45 * (margin > 10), z1=plan.height - 50)
            bare = not any(around.meets(other.box) for other in plan.pieces)
            if bare and (side.seen or (any_wall and margin == 10)) and plan.add([piece]):
                return


def _curtains(plan: Floorplan, window: Piece) -> None:
    """To the floor, or else to the sill."""
    side = next(side for side in plan.sides if plan.walls[side] is window.parent)
    along, top = side.middle.locate(*window.pivot[:2])[1], min(window.box.z1 + 14, plan.height - 4)
    for hem in (12, window.z - 10, window.z + 2):
        for beyond in (70, 50):
            cloth = plan.thing("curtain", plan.palette.cloth, width=window.thing.width + beyond, height=top - hem)
            if plan.add([_on_wall(plan, side, cloth, along, top - cloth.height)], 0, screens=True):
                return
