"""Furniture that holds things."""

import itertools
from typing import Annotated

import numpy as np

from scenewright.assets.kit import (
    UPWARDS,
    Kit,
    box,
    carcass,
    dial,
    double_doors,
    glazed,
    hoop,
    join,
    kind,
    leg,
    panelled,
    plaque,
    ranked,
    rod,
    shelves,
    sliding,
    sphere,
    swinging,
)

_PALE_SPINE = "#e8e0cf"
_SPINES = ("#a85a40", "#2f4c55", _PALE_SPINE, "#7d9488", "#cfae72", _PALE_SPINE)
_FRONTS = "#efece4"
_HAND_HEIGHT = 120


def _on_legs(kit: Kit, material: str, width: float, depth: float, rise: float, radius: float = 2.3) -> None:
    x, y = depth / 2, width / 2
    kit.add(material, leg((x - 4, y - 5, 0), (x - 6, y - 8, rise), radius * 0.6, radius).four())


def _row_of_books(kit: Kit, front: float, y: tuple[float, float], z: float, room: float, seed: int) -> None:
    """Upright books that fill the span `y`, and collide as one block."""
    random = np.random.default_rng(seed)
    shares = random.uniform(0.6, 1.4, max(2, int((y[1] - y[0]) / 3.1)))
    edges = y[0] + (y[1] - y[0]) * np.append(0, shares.cumsum()) / shares.sum()
    tallest = min(room - 4, 26)
    block = box((front - 17, front), y, (z, z + tallest))
    for index, (left, right) in enumerate(itertools.pairwise(edges)):
        rise, spine = tallest * (random.uniform(0.74, 1) if index else 1), front - random.uniform(0.1, 1.2)
        book = box((front - 17, spine), (left, right - 0.15), (z, z + rise), bevel=0)
        kit.add(
            "paper", book.trim() if index else book.shaped_like(block), color=_SPINES[random.integers(len(_SPINES))]
        )
        if random.random() < 0.5:
            title = box((spine, spine + 0.1), (left + 0.4, right - 0.55), (z + rise * 0.66, z + rise * 0.84), bevel=0)
            kit.add("paper", title.trim(), color=_PALE_SPINE)


def _pile_of_books(kit: Kit, front: float, y: tuple[float, float], z: float) -> None:
    """Books that lie flat within the span `y`, and collide as one block."""
    block = box((front - 18, front), y, (z, z + 12))
    for index, color in enumerate(_SPINES[1:5]):
        inset, low = 0.7 * index, z + 3 * index
        book = box((front - 18, front - inset / 2), (y[0] + inset, y[1] - inset * (index % 2)), (low, low + 2.85), 0)
        kit.add("paper", book.trim() if index else book.shaped_like(block), color=color)


@kind("bookcase, book shelf, shelving, shelving unit, shelf", mass=45, front=True, mount="floor")
def bookshelf(
    kit: Kit,
    width: Annotated[float, 60, 160] = 90,
    depth: Annotated[float, 25, 45] = 32,
    height: Annotated[float, 70, 230] = 180,
) -> None:
    """An open bookcase, with some books and room for more."""
    x, y = depth / 2, width / 2 - 2.2
    levels = np.linspace(8, height, round(height / 36) + 1).tolist()
    sides = box(depth, (y, width / 2), height).pair()
    back, plinth = box((-x, 1.2 - x), 2 * y, (6, height - 2.2), 0), box((x - 4, x - 2), 2 * y, 5.8, 0)
    kit.add("oak", sides, back, plinth, *(box(depth, 2 * y, (z - 2.2, z)) for z in levels))
    places = [("top", (0.5 - x, x - 0.5), (0.5 - width / 2, width / 2 - 0.5), height)]
    for index, (z, above) in enumerate(itertools.pairwise(levels)):
        row = 2 * y * (0.3, 0.56, 0.26, 0.48, 0.62)[index % 5]
        # Shelves fill from alternate sides, with a pile beside a short row if that leaves room.
        side, pile = (-1) ** index, 25 if row < 0.7 * y and 2 * y - row > 50 else 0
        row_span, pile_span, free = (
            (min(side * (y - a), side * (y - b)), max(side * (y - a), side * (y - b)))
            for a, b in ((0, row), (row + 1, row + pile), (row + pile + 0.5, 2 * y - 0.5))
        )
        _row_of_books(kit, x - 4, row_span, z, above - z, seed=index)
        if pile:
            _pile_of_books(kit, x - 3, pile_span, z)
        places.append((f"shelf {index + 1}", (2 - x, x - 0.5), free, z))
    for name, along_x, along_y, z in sorted(places, key=lambda place: abs(place[3] - _HAND_HEIGHT)):
        kit.surface(name, along_x, along_y, z, inside=name != "top")


@kind("floating shelf, ledge, hanging shelf", mass=3, front=True, mount="wall")
def wall_shelf(kit: Kit, width: Annotated[float, 30, 200] = 80, depth: Annotated[float, 14, 35] = 22) -> None:
    """A board on two brackets."""
    x, y = depth / 2, width / 2 - 8
    kit.add("oak", box(depth, width, (12, 14.5)))
    stay = rod((0.8 - x, y, 1.5), (x - 5, y, 12), 0.5).trim()
    kit.add("black_metal", (box((-x, 0.8 - x), 2.2, 12, 0.1).at(y=y) + stay).pair())
    kit.surface("top", depth - 1, width - 1, 14.5)


@kind("sideboard, cupboard, credenza, buffet, storage cabinet", mass=42, front=True, mount="floor")
def cabinet(
    kit: Kit,
    width: Annotated[float, 60, 220] = 120,
    depth: Annotated[float, 30, 60] = 42,
    height: Annotated[float, 55, 130] = 78,
) -> None:
    """A sideboard with two glass doors."""
    x, y = depth / 2, width / 2
    door, pane = glazed(x - 2.8, (0.2, y - 2.4), (14.4, height - 2.4), 4)
    kit.add("oak", carcass(depth, width, (12, height), 2.2))
    _on_legs(kit, "oak", width, depth, 12)
    knob = sphere(1.1).at(x - 0.1, 2.3, height / 2 + 12).trim()
    double_doors(kit, x - 0.8, y - 2.4, ("oak", door), ("glass", pane), ("brass", knob))
    kit.surface("top", depth - 1, width - 1, height)
    levels = np.linspace(14.2, height - 1, max(1, int((height - 15) / 28)), endpoint=False).tolist()
    # One bay has shelves, and the other is left open for tall things.
    kit.add("oak", box((2.2 - x, x - 3), 1.6, (14.2, height - 2.2), 0))
    shelves(kit, "oak", (2.2 - x, x - 3), (0.8, y - 2.2), levels, first=len(levels))
    shelves(kit, "oak", (2.2 - x, x - 3), (2.2 - y, -0.8), levels[:1])


def _drawer_front(kit: Kit, x: float, width: float, z: tuple[float, float]) -> None:
    """A front whose face is at `x`, with one knob or two."""
    kit.add("plastic", box((x - 1.5, x), width - 4.8, (z[0] + 0.35, z[1] - 0.35)), color=_FRONTS)
    knob = sphere(1.1).at(x + 0.4, 0, sum(z) / 2).trim()
    kit.add("brass", knob.at(y=width / 4).pair() if width > 65 else knob)


def _chest(kit: Kit, width: float, depth: float, z: tuple[float, float]) -> None:
    """A hollow walnut case on legs."""
    kit.add("walnut", carcass(depth, width, z, 2))
    _on_legs(kit, "walnut", width, depth, z[0])


def _drawer(kit: Kit, name: str, width: float, depth: float, z: tuple[float, float]) -> None:
    x = depth / 2
    with sliding(kit, name, "pine", (2.2 - x, x - 2), width - 5.2, (z[0] + 0.5, z[1] - 3)):
        _drawer_front(kit, x - 0.5, width, z)


@kind("chest of drawers, commode, bureau", mass=40, front=True, mount="floor")
def dresser(
    kit: Kit,
    width: Annotated[float, 50, 180] = 95,
    depth: Annotated[float, 35, 60] = 46,
    height: Annotated[float, 60, 140] = 86,
) -> None:
    """A chest of drawers."""
    _chest(kit, width, depth, (12, height))
    kit.surface("top", depth - 1, width - 1, height)
    levels = np.linspace(14, height - 2, round((height - 16) / 23) + 1).tolist()
    names = ranked("drawer", len(levels) - 1, UPWARDS)
    for name, z in reversed(list(zip(names, itertools.pairwise(levels), strict=True))):
        _drawer(kit, name, width, depth, z)


@kind("bedside table, night stand, night table, bedstand, bedside cabinet", mass=11, front=True, mount="floor")
def nightstand(kit: Kit, width: Annotated[float, 35, 65] = 46, height: Annotated[float, 42, 70] = 55) -> None:
    """A bedside table with a drawer above an open shelf."""
    _chest(kit, width, 40, (13, height))
    kit.surface("top", 39, width - 1, height)
    shelves(kit, "walnut", (-18, 19.5), width - 4, (15,))
    _drawer(kit, "drawer", width, 40, (height - 15, height - 2))


@kind("drawer unit, open drawer", mass=16, front=True, mount="floor")
def drawer(kit: Kit) -> None:
    """A small chest with its top drawer pulled open."""
    case = carcass((-32, 14), 56, (10, 66), 2) + box((-30, 14), 52, (42, 46))
    kit.add("walnut", case, leg((19, 23, 0), (17, 20, 10), 1.4, 2.3).four().at(-9))
    sides = box((-30, 12), (24, 25.2), (46.5, 60), 0.2).pair() + box((-30, -28.8), 48, (47.5, 60), 0)
    with kit.slide("top drawer", 46.5, 32.5, rest=32.5):
        kit.add("pine", sides, box((-30, 12), 48, (46.5, 47.5), 0))
        _drawer_front(kit, 13.5, 56, (46, 64))
        kit.surface("top drawer", (-18, 11.5), 47, 47.5, inside=True)
    kit.surface("top", (-31.5, 13.5), 55, 66)
    with sliding(kit, "bottom drawer", "pine", (-29.8, 12), 50.8, (12.5, 38)):
        _drawer_front(kit, 13.5, 56, (12, 42))


@kind("closet, armoire", mass=80, front=True, mount="floor")
def wardrobe(kit: Kit, width: Annotated[float, 70, 220] = 110, height: Annotated[float, 160, 240] = 200) -> None:
    """A tall wardrobe with two panelled doors."""
    door = panelled(26.6, (0.2, width / 2 - 2.4), (16.4, height - 2.4), 8)
    kit.add("oak", carcass(58, width, (14, height), 2.2))
    _on_legs(kit, "oak", width, 58, 14, radius=3.6)
    handle = box((28.6, 30), (3.5, 4.7), (92, 116)).trim()
    double_doors(kit, 28.6, width / 2 - 2.4, ("oak", door), ("black_metal", handle))
    kit.surface("top", 57, width - 1, height)
    shelves(kit, "oak", (-26.8, 26), width - 4.4, (16.2, 70, height - 45), first=2)


@kind("strongbox, vault, lockbox", mass=38, front=True, mount="floor")
def safe(kit: Kit) -> None:
    """A steel safe with a combination dial."""
    hinges = join(rod((21.4, -17.8, z), (21.4, -17.8, z + 6), 1) for z in (11, 41))
    door = box((18, 21.6), 35.4, (6.3, 51.7), 0.6)
    kit.add("plastic", carcass(42, 44, (2, 56), 4), box((14, 19), (15, 20), 2, 0).four(), color="#34463f")
    spokes = rod((0, 0, 0), (6, 0, 0), 0.5) + sphere(0.9).at(6)
    wheel = (spokes.ring(3) + hoop(3.6, 0.4)).turned(-90).at(24, 0, 21).as_box()
    kit.add("brass", hinges.trim())
    with swinging(kit, "door", 21.6, (-17.7, 17.7), 110):
        kit.add("plastic", door, color="#34463f")
        kit.add("brass", wheel, dial(21.6, 0, 21, 1.4, 3), dial(21.6, 0, 38, 5.2, 0.6))
        kit.add("black_metal", dial(22.2, 0, 38, 3.6, 1.6))
        kit.add("brass", plaque(23.8, 0.5, (38.5, 41)), plaque(21.6, 12, (46.5, 49)))
    kit.surface("top", 41, 43, 56)
    shelves(kit, "black_metal", (-17, 17.5), 36, (6, 34))


@kind(
    "television stand, tv unit, tv cabinet, tv table, media console, media unit, "
    "entertainment center, entertainment centre",
    mass=28,
    front=True,
    mount="floor",
)
def tv_stand(
    kit: Kit,
    width: Annotated[float, 100, 240] = 150,
    depth: Annotated[float, 32, 55] = 40,
    height: Annotated[float, 38, 70] = 48,
) -> None:
    """A low console with slatted doors and an open bay."""
    x, y, bay, inside = depth / 2, width / 2, width * 0.17, (18.2, height - 2.2)
    boards = box(depth, width, (16, inside[0]), 0.5) + box(depth, width, (inside[1], height), 0.5)
    slats = join(
        box((x - 1.6, x - 0.4), 2, inside, 0).at(y=at) for at in np.linspace(bay + 1, y - 1.2, int((y - bay) / 3.2))
    )
    sides = join(box((1 - x, x - 2.6), side, inside, 0) for side in ((bay, bay + 1.6), (y - 1.8, y - 0.2)))
    kit.add("walnut", boards, sides.pair(), box((-x, 1 - x), width - 0.4, inside, 0))
    door = (box((x - 2.6, x - 1.6), (bay, y - 0.2), inside, 0) + slats).as_box()
    double_doors(kit, x - 0.4, y - 0.2, ("walnut", door))
    _on_legs(kit, "walnut", width, depth, 16)
    kit.surface("top", depth - 1.5, width - 1.5, height)
    kit.surface("shelf", (2 - x, x - 1), 2 * bay - 1, inside[0], inside=True)
    for span in ((bay + 2, y - 2.2), (2.2 - y, -bay - 2)):
        kit.surface("cupboard", (2 - x, x - 3), span, inside[0], inside=True)
