"""The room generator: tries seeded layouts until a few keep every rule, and takes the best of those."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from scenewright.assets.catalogue.architecture import WALL_THICKNESS
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.pcg.generator import Generator, Plan, Planned
from scenewright.pcg.parameters import Choice, Count, Hour, Length
from scenewright.pcg.rooms import fitted, groups, living
from scenewright.pcg.rooms.dressing import dress
from scenewright.pcg.rooms.floorplan import TALL, Floorplan, NoFitError
from scenewright.pcg.rooms.hangings import hang
from scenewright.pcg.rooms.palettes import PALETTES
from scenewright.pcg.rooms.shell import FLOOR_THICKNESS, Glazing, finished_shell, raise_shell
from scenewright.scene.records import Transform, View

LEAST_OBJECTS = 12
_ATTEMPTS = (14, 24, 300)  # at each squeeze
_COMPARED = 4
_USUAL_HEIGHT = 260.0
_FOV, _ASPECT = 40.0, 16 / 9


class RoomKind(NamedTuple):
    also_called: str
    furnish: Callable[[Floorplan], None] | None
    least: tuple[float, float]  # the shorter side, and the longer
    usual: tuple[int, int]  # the range of a side that is left to the seed
    glazing: Glazing
    homely: bool = True


_WINDOWS = Glazing(88, (100, 120, 140, 170))
KINDS: Mapping[str, RoomKind] = {
    "bedroom": RoomKind("guest room, master bedroom, spare room", living.bedroom, (240, 300), (400, 500), _WINDOWS),
    "living_room": RoomKind(
        "living, lounge, sitting room, family room", living.living_room, (300, 320), (440, 560), _WINDOWS
    ),
    "kitchen": RoomKind("kitchenette", fitted.kitchen, (200, 270), (360, 480), Glazing(116, (90, 110, 140)), False),
    "dining_room": RoomKind("dining", living.dining_room, (280, 300), (420, 520), Glazing(75, _WINDOWS.widths)),
    "office": RoomKind("home office, study, workroom, work space", living.office, (200, 250), (340, 460), _WINDOWS),
    "bathroom": RoomKind(
        "bath, washroom, restroom", fitted.bathroom, (180, 220), (260, 340), Glazing(120, (60, 80, 100)), False
    ),
    "empty": RoomKind("empty room, bare, unfurnished, none", None, (150, 150), (400, 520), _WINDOWS),
}


def _room(
    library: AssetLibrary,
    seed: int,
    *,
    kind: str,
    width: float | None,
    depth: float | None,
    height: float | None,
    windows: int,
    doors: int,
    time: float | None,
) -> Plan:
    recipe, name = KINDS[kind], "empty room" if kind == "empty" else kind.replace("_", " ")
    # Each choice has a stream of its own, so that giving a size does not change the colours.
    usual = [
        random.Random(f"{seed} {kind} {side}").randrange(recipe.usual[0], recipe.usual[1] + 1, 20) for side in "xy"
    ]
    size = (float(depth or usual[0]), float(width or usual[1]), height or _USUAL_HEIGHT)
    across = f"{size[1] / 100:g} × {size[0] / 100:g} m"
    if min(size[:2]) < recipe.least[0] or max(size[:2]) < recipe.least[1]:
        least = " × ".join(f"{side / 100:g}" for side in recipe.least)
        raise Refused(f"{across} is too small for the {name}, which needs at least {least} m.")
    # The evening sun is in the west, behind the right wall. For the rest of the day it reaches the back one.
    sunny = "right" if time is not None and time >= 16 else "back"
    attempts = _layouts(library, f"{seed} {kind}", seed, recipe, size, doors, windows, sunny)
    plan = max(itertools.islice(attempts, _COMPARED), key=_merit, default=None)
    if plan is None:
        raise Refused(
            f"No layout of a {across} {name} has room for {doors} of doors and {windows} of windows as well as "
            "paths between the furniture. Make it larger, or ask for fewer."
        )
    values = {"kind": kind, "width": size[1], "depth": size[0], "height": size[2], "windows": windows, "doors": doors}
    return Plan(f"a {across} {name}", values | {"time": time}, _actors(plan, not recipe.homely), _view(size))


def _layouts(
    library: AssetLibrary,
    stream: str,
    seed: int,
    recipe: RoomKind,
    size: tuple[float, float, float],
    doors: int,
    windows: int,
    sunny: str,
) -> Iterator[Floorplan]:
    """Finished layouts, all at the least squeeze that gives any."""
    palette = PALETTES[(seed + len(recipe.also_called)) % len(PALETTES)]  # Neighbouring seeds never share one.
    for squeeze, attempts in enumerate(_ATTEMPTS):
        found = False
        for attempt in range(attempts):
            plan = Floorplan(library, size, palette, f"{stream} {squeeze} {attempt}", squeeze)
            try:
                raise_shell(plan, doors, windows, recipe.glazing, sunny)
                if recipe.furnish:
                    recipe.furnish(plan)
            except NoFitError:
                continue
            if recipe.furnish:
                if recipe.homely and not plan.of_kind("rug"):
                    plan.lay_rug(groups.loose_rugs(plan))
                hang(plan, recipe.homely)
                dress(plan)
            if not recipe.furnish or sum(not piece.parent for piece in plan.pieces) >= LEAST_OBJECTS:
                found = True
                yield plan
        if found:
            return


def _merit(plan: Floorplan) -> float:
    """Well furnished, and seen well: with its main piece on a wall that is shown, and nothing tall in the way."""
    merit = 0.0
    for piece in (each for each in plan.pieces if each.access and not each.parent):
        side, bulk = plan.side_behind(piece), min(piece.thing.width * piece.thing.depth / 5000, 2.5)
        hiding = side is not None and not side.seen
        merit += -3 * bulk - 1 if hiding and piece.box.z1 > TALL + 35 else 0.5 + (0 if hiding else bulk)
    return merit + len(plan.of_kind("rug", "curtain"))


def _actors(plan: Floorplan, tiled: bool) -> tuple[Planned, ...]:
    things = finished_shell(plan, tiled) | {piece: piece.thing for piece in plan.pieces}
    numbers = {piece: number for number, piece in enumerate(things)}
    return tuple(
        Planned(
            thing.mesh,
            thing.label,
            Transform(vec3((*piece.pivot[:2], round(piece.z + FLOOR_THICKNESS, 5))), vec3((0, piece.pivot.yaw, 0))),
            thing.color,
            thing.material,
            numbers[piece.parent] if piece.parent else None,
        )
        for piece, thing in things.items()
    )


def _view(size: tuple[float, float, float]) -> View:
    """From beyond the corner of the two walls that are cut away, just far enough to hold all that is left."""
    x, y, height = size[0] / 2 + WALL_THICKNESS, size[1] / 2 + WALL_THICKNESS, size[2]
    rotation = (-24.0, round(float(np.clip(math.degrees(math.atan2(x, y)), 35, 55)) - 184, 1), 0.0)
    corners = [(a * x, b * y, z) for a in (-1, 1) for b in (-1, 1) for z in (0, height) if min(a, b) < 0 or not z]
    axes, slope = rotator_to_matrix(rotation), math.tan(math.radians(_FOV) / 2)
    local = np.array(corners) @ axes
    eye, furthest = np.zeros(3), []
    for axis, reach in ((1, slope * 0.97), (2, slope / _ASPECT * 0.97)):
        high, low = (local[:, axis] - reach * local[:, 0]).max(), (local[:, axis] + reach * local[:, 0]).min()
        eye[axis] = (high + low) / 2
        furthest.append((low - high) / (2 * reach))
    eye[0] = min(furthest)
    return View(vec3((axes @ eye).round(1)), rotation, _FOV)


ROOM = Generator(
    "room",
    {
        "kind": Choice("What it is for.", {name: kind.also_called for name, kind in KINDS.items()}, "living_room"),
        "width": Length("Inside, from side to side:", 150, 1500),
        "depth": Length("Inside, from front to back:", 150, 1500),
        "height": Length("From floor to ceiling:", 220, 500),
        "windows": Count("How many windows.", 0, 8, 1),
        "doors": Count("How many doors.", 1, 4, 1),
        "time": Hour('Sets the sun and sky: an hour, or a word such as "morning", "evening" or "night".'),
    },
    _room,
)
