"""Furniture that holds things."""

import itertools
from typing import Annotated

import numpy as np

from scenewright.assets.kit import Kit, box, frame, join, kind, leg, rod, sphere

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
    """A sideboard with two cane doors."""
    x, y = depth / 2, width / 2
    surround = frame((x - 3, x), width, (16, height), 2.2)
    doors = frame((x - 3, x - 0.8), (0.2, y - 2.4), (18.4, height - 2.4), 5).pair()
    kit.add("oak", (box((-x, x - 3), width, (16, height)) + surround + doors).as_box())
    _on_legs(kit, "oak", width, depth, 16)
    kit.add("wicker", box((x - 3, x - 2), width - 6, (20, height - 4), 0).trim(), color="#e0c592")
    kit.add("brass", sphere(1.1).at(x - 0.1, 2.7, height / 2 + 12).trim().pair())
    kit.surface("top", depth - 1, width - 1, height)


def _drawers(kit: Kit, width: float, depth: float, height: float, rise: float, count: int) -> None:
    x = depth / 2
    kit.add("walnut", (box((-x, x - 2), width, (rise, height)) + frame((x - 2, x), width, (rise, height), 2)).as_box())
    _on_legs(kit, "walnut", width, depth, rise)
    for low, high in itertools.pairwise(np.linspace(rise + 2, height - 2, count + 1).tolist()):
        kit.add("plastic", box((x - 2, x - 0.5), width - 4.8, (low + 0.35, high - 0.35)).trim(), color=_FRONTS)
        knob = sphere(1.1).at(x - 0.1, 0, (low + high) / 2).trim()
        kit.add("brass", knob.at(y=width / 4).pair() if width > 65 else knob)
    kit.surface("top", depth - 1, width - 1, height)


@kind("chest of drawers, drawer, commode, bureau", mass=40, front=True, mount="floor")
def dresser(
    kit: Kit,
    width: Annotated[float, 50, 180] = 95,
    depth: Annotated[float, 35, 60] = 46,
    height: Annotated[float, 60, 140] = 86,
) -> None:
    """A chest of drawers."""
    _drawers(kit, width, depth, height, 15, round((height - 15) / 22))


@kind("bedside table, night stand, night table, bedside cabinet", mass=11, front=True, mount="floor")
def nightstand(kit: Kit, width: Annotated[float, 35, 65] = 46, height: Annotated[float, 42, 70] = 52) -> None:
    """A bedside table with two drawers."""
    _drawers(kit, width, 40, height, 18, 2)


@kind("closet, armoire", mass=80, front=True, mount="floor")
def wardrobe(kit: Kit, width: Annotated[float, 70, 220] = 110, height: Annotated[float, 160, 240] = 200) -> None:
    """A tall wardrobe with two panelled doors."""
    y = width / 2
    doors = frame((26, 28.6), (0.2, y - 2.5), (16.4, height - 2.6), 8).pair()
    kit.add(
        "oak", (box((-29, 26.8), width, (14, height)) + frame((26.8, 29), width, (14, height), 2.2) + doors).as_box()
    )
    _on_legs(kit, "oak", width, 58, 14, radius=3.6)
    kit.add("black_metal", box((28.6, 30), (3.5, 4.7), (92, 116)).trim().pair())
    kit.surface("top", 57, width - 1, height)


@kind("television stand, tv unit, tv cabinet, tv table, media console, media unit", mass=28, front=True, mount="floor")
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
    cupboards = (box((-x, x - 1.6), (bay, y - 0.2), inside, 0) + slats).as_box().pair()
    kit.add("walnut", boards, cupboards, box((-x, 1 - x), 2 * bay, inside, 0))
    _on_legs(kit, "walnut", width, depth, 16)
    kit.surface("top", depth - 1.5, width - 1.5, height)
    kit.surface("shelf", (2 - x, x - 1), 2 * bay - 1, inside[0], inside=True)
