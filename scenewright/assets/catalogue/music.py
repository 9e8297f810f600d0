"""Musical instruments."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    add_as_one,
    box,
    disc,
    extruded,
    hoop,
    join,
    kind,
    leg,
    patch,
    smoothed,
    snug,
    wire,
)


@kind("upright piano, pianoforte", mass=210, front=True, mount="floor")
def piano(kit: Kit) -> None:
    """An upright piano with its lid open and music on the stand."""
    case = box((-30, 4), 146, 119, 0.8) + box((-31, 6), 150, (119, 122), 0.8)
    bed = box((4, 30), 146, (62, 70), 0.8) + box((4, 10), 138, (70, 80), 1.5)
    side = box((4, 30), (64, 73), (70, 78), 1.5) + box((4, 30), (65, 73), 6, 1) + leg((25, 69, 6), (25, 69, 62), 2, 3.2)
    panels = box((4, 4.8), 126, (86, 113), 0.6) + box((4, 4.8), 126, (14, 55), 0.6)
    kit.add("ceramic", case, bed, side.pair(), panels.trim(), color="#1d1b1c")
    step = 127 / 52
    whites = join(patch((10, 28.5), step - 0.2, (70, 72.2)).at(y=63.5 - step * (key + 0.5)) for key in range(52))
    sharps = (
        patch((10, 22), 1.3, (72.2, 73.3)).at(y=63.5 - step * (key + 1)) for key in range(51) if key % 7 not in (1, 4)
    )
    kit.add("plastic", whites, patch(0.3, (0.2, 21), 28).turned(pitch=8).at(9, 0, 80).pair(), color="#f6f2e6")
    kit.add("ceramic", *sharps, color="#1d1b1c")
    kit.add("brass", *(box((4, 15), 3, (3, 4.5), 0.6).at(y=y).trim() for y in (-9, 0, 9)))
    kit.surface("top", (-29, 4), 146, 122)


@kind("acoustic guitar, classical guitar", mass=2.6, front=True, mount="floor")
def guitar(kit: Kit) -> None:
    """An acoustic guitar on a stand."""

    def on_stand(solid: Solid) -> Solid:
        return solid.turned(pitch=-78).at(2, 0, 9)

    half = [(0, 13), (-12, 22), (-24, 16), (-30, 10), (-38, 16), (-49, 13)]
    outline = smoothed([*half, *((x, -y) for x, y in reversed(half))], closed=True)
    neck = box((-84, -48), 5, (7, 10), 1) + box((-100, -83), 7.4, (7.4, 9.4), 0.8)
    board = patch((-84, -39), 5, (10, 10.7)) + patch((-16, -13), 15, (10, 11)) + disc(4.4, (10, 10.4), 0, 24).at(-34)
    strings = join(wire(0.06, (-14, y * 1.3, 11.1), (-86, y, 10.9), sides=3) for y in np.linspace(-1.9, 1.9, 6))
    frets = join(patch(0.2, 5, (10.7, 10.8)).at(-19 - 65 * 0.944**fret) for fret in range(16))
    pegs = join(box(1.6, (3.7, 6), (8, 8.8)).at(x) for x in (-88, -92, -96)).pair()
    cradle = wire(0.8, (-7, 0, 42), (-3, 10, 9), (6, 11, 8), (16, 11, 9), (15, 11, 15))
    stand = (cradle + wire(0.8, (-4, 9, 14), (14, 17, 0.6))).pair() + wire(0.8, (-7, 0, 42), (-24, 0, 0.3))
    add_as_one(
        kit,
        ("pine", "#e0ac62", on_stand(extruded(outline, (9.6, 10.2)))),
        ("walnut", "#7a4326", on_stand(extruded(outline, 9.6, 0.4) + neck + hoop(5.2, 0.25, 24).at(-34, 0, 10.2))),
        ("rubber", None, on_stand(board) + snug(stand)),
        ("brass", None, on_stand(strings + frets + pegs)),
    )
