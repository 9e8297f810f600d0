"""Arrangements that several kinds of room share."""

import math
from collections.abc import Iterator, Sequence

from scenewright.pcg.rooms.floorplan import Floorplan
from scenewright.pcg.rooms.pieces import Piece, Spot, Thing

_KNEE_GAP = 2.5  # between a seat's box and its table's


def beside(piece: Piece, thing: Thing, hand: int, gap: float = 3.0) -> Piece:
    """With their backs in line."""
    return thing.backed(piece.back.by(0, hand * ((piece.thing.width + thing.width) / 2 + gap))).used()


def seated_at(edge: Spot, seat: Thing) -> Piece:
    """A seat that faces an edge, which itself faces outwards."""
    return seat.at(edge.by(seat.asset.bounds[1][0] + _KNEE_GAP, 0, 180)).used("any")


def workplace(desk: Thing, chair: Thing, spot: Spot) -> list[Piece]:
    table = desk.backed(spot).used()
    return [table, seated_at(table.front, chair)]


def laid_table(table: Thing, chair: Thing, spot: Spot, each_side: int, ends: int = 0) -> list[Piece]:
    """Chairs along the two long sides and at up to two ends. A round table has one at each point of the compass."""
    pitch = (table.width - 14) / each_side
    edges = [
        spot.by(0, 0, turn).by(table.depth / 2, (index - (each_side - 1) / 2) * pitch)
        for turn in (0, 180)
        for index in range(each_side)
    ]
    edges += [spot.by(0, 0, turn).by(table.width / 2) for turn in (90, -90)[:ends]]
    return [table.at(spot).used(), *(seated_at(edge, chair) for edge in edges)]


def rugs_under(plan: Floorplan, pieces: Sequence[Piece], margins: Sequence[float]) -> Iterator[Piece]:
    """Rugs that hold all the pieces, with each margin in turn, in sizes that are few enough to be kept built."""
    room = plan.floor.grown(-1.2)
    x0, y0 = min(piece.box.x0 for piece in pieces), min(piece.box.y0 for piece in pieces)
    x1, y1 = max(piece.box.x1 for piece in pieces), max(piece.box.y1 for piece in pieces)
    for margin in margins:
        depth, width = (20 * math.ceil((size + 2 * margin) / 20) for size in (x1 - x0, y1 - y0))
        x = min(max((x0 + x1) / 2, room.x0 + depth / 2), room.x1 - depth / 2)
        y = min(max((y0 + y1) / 2, room.y0 + width / 2), room.y1 - width / 2)
        rug = plan.thing("rug", plan.palette.rug, width=max(width, depth), depth=min(width, depth))
        yield rug.at(Spot(x, y, 0 if width >= depth else 90))


def loose_rugs(plan: Floorplan) -> Iterator[Piece]:
    """Rugs for whatever floor is bare."""
    sizes = ((400, 300), (300, 200), (240, 160), (200, 140), (160, 100), (120, 80))
    for width, depth in (size for size in sizes if 0.07 < math.prod(size) / 1e4 / min(plan.area, 50) < 0.3):
        rug = plan.thing("rug", plan.palette.rug, width=width, depth=depth)
        pieces = (rug.at(spot) for spot in [Spot(0, 0), Spot(0, 0, 90), *plan.in_the_open()])
        yield from (piece for piece in pieces if plan.is_free(piece, 8) and plan.floor.grown(-20).covers(piece.box))


def reading_corner(plan: Floorplan) -> None:
    """An armchair with a small table, and a lamp if there is room."""
    chair, hand = plan.thing("armchair", plan.palette.accent, "velvet" if plan.chance(0.5) else None), plan.hand()
    table, lamp = plan.thing("side_table", diameter=40), plan.thing("floor_lamp")

    def corner(spot: Spot, lit: bool) -> list[Piece]:
        seat = chair.backed(spot).used()
        return [seat, beside(seat, table, hand), *([beside(seat, lamp, -hand)] if lit and plan.is_seen(spot) else [])]

    plan.offer(corner(spot, lit) for lit in (True, False) for spot in plan.along_walls(chair.width + 100, unseen=1))


def greenery(plan: Floorplan, count: int = 1) -> None:
    """Plants well apart. One that would stand before the camera is a low one."""
    for _ in range(count):
        tall, low = (plan.thing("potted_plant", label="plant", height=h) for h in (plan.sized(90, 115, 135, 155), 90))
        spots = plan.along_walls(tall.width, unseen=1.2, corners=0.9)
        plants = ((tall if plan.is_seen(spot) else low).backed(spot).used() for spot in spots)
        others = plan.of_kind("potted_plant")
        plan.offer([plant] for plant in plants if not any(plant.box.meets(other.box, 150) for other in others))


def bookshelves(plan: Floorplan, count: int = 1) -> None:
    """Side by side where they can be. A low one goes where a tall one cannot, or would hide the room."""
    width = plan.sized(60, 80, 90)
    tall, low = (plan.wooden("bookshelf", width=width, height=height) for height in (180, 85))
    seen = [spot for spot in plan.along_walls(count * (width + 0.2), unseen=9) if plan.is_seen(spot)]
    for many in range(count, 0, -1):
        offsets = [(index - (many - 1) / 2) * (width + 0.2) for index in range(many)]
        if plan.offer([tall.backed(spot.by(0, offset)).used() for offset in offsets] for spot in seen):
            return
    plan.offer(plan.by_a_wall(low))


def fill(plan: Floorplan, usual_area: float) -> None:
    """More along the walls of a room that is larger than most."""
    for index in range(min(int((plan.area - usual_area) / 5), 14)):
        match index % 4:
            case 0:
                greenery(plan)
            case 1:
                plan.offer(plan.by_a_wall(plan.wooden("cabinet", width=160)))
            case 2:
                reading_corner(plan)
            case _:
                bookshelves(plan, 2)
