"""Kitchen and laundry machines. The large ones are hollow behind their doors."""

from typing import Annotated

from scenewright.assets.kit import (
    Kit,
    box,
    carcass,
    curve,
    dial,
    disc,
    dropping,
    frame,
    glazed,
    hoop,
    join,
    kind,
    lathe,
    oblong,
    pad,
    plaque,
    pull,
    rod,
    shelves,
    slab,
    sliding,
    swinging,
    tube,
    vessel,
)

_BLACK = "#232427"
_ENAMEL = "#f1f0ec"


def _display(kit: Kit, x: float, y: float, z: float, width: float = 9) -> None:
    """A dark panel showing four digits."""
    kit.add("plastic", plaque(x, width, (-width / 6, width / 6)).at(y=y, z=z), color=_BLACK)
    digit = plaque(x + 0.1, width / 10, (-width / 12, width / 12))
    kit.add("plastic", *(digit.at(y=y + at * width, z=z) for at in (-0.27, -0.11, 0.11, 0.27)), color="#7fe0d0")


@kind(
    "cooker, oven, range, stovetop, cooktop, hob, burner, stove burner, electric stove",
    mass=55,
    front=True,
    mount="floor",
)
def stove(kit: Kit) -> None:
    """A cooker with four burners, and an oven behind a glass door."""
    door, pane = glazed(26, 59, (20, 74), 8)
    body = (
        carcass((-31, 26), 60, (17, 76), 3)
        + box((-31, 28), 60, (76, 88.6))
        + carcass((-31, 26), 60, (4, 17), lid=False)
    )
    kit.add("plastic", body, box((-31, -27), 60, (88.6, 100), 0.8), color=_ENAMEL)
    hob = box((-27, 28), 59, (88.6, 89.3), 0.2).shaped_like(box((-27, 28), 59, (88.6, 90)))
    kit.add("steel", hob)
    kit.add("plastic", box((-29, 24), 56, 4, 0), plaque(-28, 54, (20, 73)), color=_BLACK)
    kit.add("plastic", *(dial(28, y, 82.5, 2.1, 2.2) for y in (-22, -13, 0, 13, 22)), color=_BLACK)
    with dropping(kit, "door", 28, 20):
        kit.add("plastic", door, color=_ENAMEL)
        kit.add("steel", pull(28, (-23, 70), (23, 70), 0.9))
        kit.add("glass", pane, color="#59616a")
    _display(kit, -27, 0, 95, 13)
    for number, (x, y, radius) in enumerate(
        ((14, 14.5, 10.5), (14, -14.5, 8.5), (-13, 14.5, 8.5), (-13, -14.5, 10.5)), 1
    ):
        coil = join(hoop(radius * share, 0.45, 20) for share in (0.82, 0.52))
        kit.add("black_metal", (disc(radius, (89.3, 89.6), 0).trim() + coil.at(z=89.55)).at(x, y))
        kit.surface(f"burner {number}", (x - 13.4, x + 13.4), (y - 13.4, y + 13.4), 90, round=True)
    kit.surface("top", (-26.5, 27.5), 58, 90)
    shelves(kit, "steel", (-27.8, 25), 54, (20, 40), first=2)
    with sliding(kit, "drawer", "plastic", (-28, 26), 55, (6, 15), _BLACK):
        kit.add("plastic", box((26, 28), 60, (4, 17)), color=_ENAMEL)
        kit.add("steel", pull(28, (-12, 12), (12, 12)))


@kind("refrigerator, fridge freezer, freezer, icebox", mass=75, front=True, mount="floor")
def fridge(kit: Kit, width: Annotated[float, 55, 95] = 70) -> None:
    """A tall fridge with a window in its door, above a freezer drawer."""
    y = width / 2
    door, pane = glazed(29, width, (62, 180), 9)
    kit.add("steel", carcass((-33, 29), width, (58, 180), 3), carcass((-33, 28.6), width, (4, 58), 3, lid=False))
    with swinging(kit, "door", 31, (-y, y), 115):
        kit.add("steel", door)
        kit.add("glass", pane)
        kit.add("black_metal", pull(31, (y - 4.5, 85), (y - 4.5, 150), 1))
        _display(kit, 31, 0, 175.5)
    kit.add("plastic", box((-31, 27), width - 4, 4, 0), color=_BLACK)
    lining = box((-30, 28), (y - 3.2, y - 3), (61, 177), 0).pair() + plaque(-30, width - 6, (61, 177))
    kit.add("plastic", lining.trim())
    shelves(kit, "plastic", (-29.8, 27), width - 6.4, (61, 92, 120, 145), first=3)
    kit.surface("top", (-32, 28), width - 1, 180)
    with sliding(kit, "freezer drawer", "plastic", (-28, 29), width - 8, (9, 48)):
        kit.add("steel", box((29, 31), width, (5, 61), 0.6))
        kit.add("black_metal", pull(31, (8 - y, 53), (y - 8, 53), 1))


@kind("microwave oven", mass=13, front=True)
def microwave(kit: Kit) -> None:
    """A microwave oven with a glass door."""
    door, pane = glazed(17, (-14, 27), (1.2, 31), 3.6)
    kit.add("steel", carcass((-20, 17), (-14, 27), (1.2, 31), 1.5), box((-20, 19), (-27, -14.2), (1.2, 31)))
    kit.add("plastic", disc(1.5, 1.2).at(15, 22).four(), color=_BLACK)
    kit.add("plastic", *(dial(19, -20.6, z, 2.7, 1.2) for z in (8, 16.5)), color=_BLACK)
    with swinging(kit, "door", 19, (27, -14), 100):
        kit.add("plastic", door, color=_BLACK)
        kit.add("glass", pane, color="#8b949b")
        kit.add("chrome", pull(19, (-12, 5), (-12, 27)))
    kit.add("plastic", disc(14, (2.7, 2.9), 0).at(0, 6.5).trim(), plaque(-18.5, (-12.5, 25.5), (2.7, 29.5)))
    _display(kit, 19, -20.6, 25.5)
    kit.surface("top", (-19.5, 16.5), (-13.5, 26.5), 31)
    kit.surface("inside", (-18, 16.5), (-12, 25), 2.7, inside=True)


@kind("dishwashing machine", mass=42, front=True, mount="floor")
def dishwasher(kit: Kit) -> None:
    """A steel dishwasher with two racks, as high as a counter."""
    kit.add("steel", carcass((-31, 26), 60, (10, 87)))
    kit.add("plastic", box((-31, 22), 60, 10, 0), color="#3a3d42")
    kit.add("plastic", box((-31, 29), 60, (87, 90), 0.5), color=_ENAMEL)
    buttons = [dial(28.5, y, 81, 1, 0.3) for y in (12, 16, 20, 24)]
    with dropping(kit, "door", 28.5, 10.3):
        kit.add("steel", box((26, 28.5), 59.4, (10.3, 75), 0.6))
        kit.add("plastic", box((26, 28.5), 59.4, (75.4, 86.6), 0.5), color="#3a3d42")
        kit.add("chrome", pull(28.5, (-22, 68), (22, 68), 0.9), dial(28.5, -21, 81, 2.6, 1.5), *buttons)
        _display(kit, 28.5, -3, 81, 12)
    kit.surface("top", (-30, 28), 58, 90)
    shelves(kit, "steel", (-29.2, 25), 56.4, (11.8, 52), first=2)


@kind("washer, clothes washer, laundry machine, tumble dryer, dryer", mass=68, front=True, mount="floor")
def washing_machine(kit: Kit) -> None:
    """A front-loading washing machine with a porthole."""
    front = frame((27, 29), 60, (12, 72), 13.5, 0) + box((27, 29), 60, (1.5, 12), 0)
    kit.add(
        "plastic",
        carcass((-29, 27), 60, (1.5, 85), 2),
        front,
        box((27, 29.6), 60, (72.3, 85), 0.6),
        color=_ENAMEL,
    )
    kit.add("steel", box((-27, 27), 56, (3.5, 26), 0), plaque(-27, 56, (26, 83)))
    rim = lathe([(16, 0.2), (23.6, 0.2), (23.6, 1.5), (22, 3), (19, 3)], sides=36)
    seal = lathe([(19, 3), (16, 1.5), (16, 0.2)], sides=36).trim()
    gasket = lathe([(23.5, 0), (23.5, 0.1), (16, 0.1), (16, -2.2)], sides=36).trim()
    kit.add("chrome", dial(29.6, 0, 78.5, 3.4, 2))
    kit.add("rubber", gasket.turned(-90).at(29, 0, 42), disc(2, 1.5).at(24, 25).four())
    with swinging(kit, "door", 30.5, (23.6, -23.6), 120):
        kit.add("chrome", rim.turned(-90).at(29, 0, 42).as_hull())
        kit.add("rubber", seal.turned(-90).at(29, 0, 42))
        kit.add("glass", dial(30, 0, 42, 16.6, 0.2), color="#7d95a6")
    kit.add("plastic", box((29.6, 30), (10, 27), (75, 82), 0.2).trim(), color="#d3d5d6")
    _display(kit, 29.6, -17, 78.5, 14)
    kit.surface("top", (-28.5, 26.5), 59, 85)
    kit.surface("drum", (-24, 25), 44, 26, inside=True)


@kind("bread toaster, pop-up toaster", mass=1.6, front=True)
def toaster(kit: Kit) -> None:
    """A two-slice toaster."""
    shell = oblong([(0, 1.5), (5, 1.5), (5, 14), (4.4, 16.6), (3, 18), (1.5, 18.4), (0, 18.4)], 17, 28)
    kit.add("ceramic", shell, color="#b8382f")
    kit.add("chrome", slab(10.5, 20, (18, 18.7), 2).trim(), dial(8.5, 0, 7, 2, 1), box(4, (14, 16), (12, 13.2)))
    slots = box((1.1, 3.7), 16, (18.6, 18.8), 0).ring(2) + box(0.8, (13.9, 14.1), (4, 14), 0)
    kit.add("plastic", slab(16, 27, 1.5, 4.5), slots.trim(), color=_BLACK)


@kind("electric kettle, tea kettle, water boiler", mass=1.1)
def kettle(kit: Kit) -> None:
    """An electric kettle on its base."""
    side = curve((8, 2), (8.6, 9), (7, 17), (5.6, 20), steps=5)
    path = curve((0, -6, 9), (0, -10.5, 10), (0, -9.5, 17), (0, -13, 19.5), steps=5)
    spout = tube(path, [2.6, 2.2, 1.8, 1.5, 1.2, 1], sides=10).as_hull()
    kit.add("steel", lathe([(0, 2), *side, (0, 20)], sides=24), spout)
    lid = lathe([(5.6, 20), (3.5, 21.2), (1, 21.5), (1, 22.3), (1.6, 23.2), (0, 23.6)], sides=24).as_hull()
    handle = tube(curve((0, 5, 19), (0, 16, 21), (0, 15, 6), (0, 7.6, 5)), 1.1).as_hull()
    kit.add("plastic", disc(8.5, 2, 0.5, 24), lid, handle, color=_BLACK)


@kind("coffee maker, espresso machine, espresso maker, coffee brewer", mass=6, front=True)
def coffee_machine(kit: Kit) -> None:
    """An espresso machine with room for a mug beneath its spout."""
    kit.add("ceramic", box((-16, -1), 24, (4, 22), 1), pad((-16, 12), 25, (22, 34), 1.6), color="#2f5d62")
    kit.add("plastic", box(32, 25, 3.7, 0.6), rod((7, 0, 19), (16.5, 4, 18.6), 0.95), color=_BLACK)
    wand = tube(curve((6, -10, 22), (7, -13, 19), (10, -13, 10), steps=4), 0.4, sides=6)
    head = lathe([(0, 16.5), (1, 16.5), (3.2, 18), (3.4, 22), (0, 22)], sides=16).at(6)
    knobs = [dial(12, y, 28, radius, 0.9) for y, radius in ((-7.5, 1.5), (0, 3), (7.5, 1.5))]
    kit.add("chrome", box((-0.8, 15.2), 23, (3.7, 4), 0), plaque(-1, 21, (5, 21)), head, wand, *knobs)
    kit.add("paper", dial(12.9, 0, 28, 2.3, 0.1))
    kit.add("plastic", plaque(13, 0.3, (28, 30)), color=_BLACK)
    kit.surface("tray", (-0.5, 15), 22, 4, inside=True)
    kit.surface("top", (-14, 10), 21, 34)


@kind("liquidiser, smoothie maker, food processor, juicer", mass=3.2, front=True)
def blender(kit: Kit) -> None:
    """A blender with a glass jug."""
    kit.add("ceramic", oblong([(0, 0), (6, 0), (6, 2), (4, 13), (2.8, 14), (0, 14)], 18, 18), color="#e9dfc4")
    handle = tube(curve((0, 6.8, 34), (0, 13.5, 35), (0, 12, 22), (0, 5.4, 21)), 0.9).as_hull()
    kit.add("glass", vessel([(4.8, 0), (7.2, 21)], 0.5, 1, sides=20).at(z=16), handle)
    kit.add("plastic", disc(5.2, (14, 16)), disc(7.4, (37, 38.6)), disc(2.4, (38.6, 40)), color=_BLACK)
    kit.add(
        "chrome", dial(7.6, 0, 6.5, 2.3, 2), box(6, 0.8, (18, 18.3), 0).ring(3).trim(), disc(0.5, (17, 18.6)).trim()
    )
