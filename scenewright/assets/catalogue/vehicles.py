"""Things on wheels. They are rigid: their wheels do not turn."""

import numpy as np

from scenewright.assets.kit import (
    Kit,
    Solid,
    box,
    disc,
    egg,
    grid,
    hoop,
    join,
    kind,
    lathe,
    patch,
    side_view,
    smoothed,
    snug,
    tube,
    wire,
)

_AXLES, _TYRE = (-128.0, 132.0), 32.0


def _car_body() -> Solid:
    arches = [(x + 38 * np.cos(turn), 30 + 40 * np.sin(turn)) for x in _AXLES for turn in np.linspace(np.pi, 0, 9)]
    sill = [(-166, 20), *arches[:9], (-90, 20), (94, 20), *arches[9:], (170, 20)]
    top = smoothed(
        [(206, 22), (214, 45), (208, 78), (150, 90), (90, 95), (-150, 97), (-204, 96), (-210, 50), (-202, 24)]
    )
    return side_view([*sill, *top], 176, 7)


def _cabin(kit: Kit, paint: str) -> None:
    """Glass all round between the waist and the roof, with pillars over it."""
    waist = np.array([(108, 0, 92), (98, 76, 92), (-30, 80, 92), (-165, 76, 94), (-174, 0, 94)], dtype=float)
    eaves = np.array([(38, 0, 137), (36, 61, 138), (-36, 64, 140), (-112, 61, 138), (-118, 0, 139)], dtype=float)
    panes = join(grid(np.array([waist[at : at + 2], eaves[at : at + 2]]).transpose(1, 0, 2)) for at in range(4)).pair()
    roof = side_view(smoothed([(46, 135), (36, 144), (-35, 148), (-112, 144), (-123, 135)]), 130, 4)
    pillars = join(
        tube([waist[at] - (0, 1, 2), eaves[at] - (0, 1, 0)], size) for at, size in ((1, 4), (2, 3.5), (3, 6))
    )
    kit.add("ceramic", snug(roof + pillars.pair()), color=paint)
    kit.add("ceramic", snug(panes), color="#22303c", roughness=0.08)


@kind("automobile, auto, sedan, saloon, vehicle, motor car", mass=1300, front=True, mount="floor")
def car(kit: Kit) -> None:
    """A small saloon car."""
    paint = "#b52f2a"
    kit.add("ceramic", snug(_car_body()), snug(egg(5, 12, 6).at(84, 88, 99)).pair(), color=paint)
    _cabin(kit, paint)
    tyre = lathe([(21, -10), (_TYRE - 3, -11), (_TYRE, -7), (_TYRE, 7), (_TYRE - 3, 11), (21, 10), (20, 6), (0, 6)], 24)
    rim = hoop(20.5, 1.6, 24).at(z=9.6) + patch((0, 20), 5, (6, 10)).ring(5) + disc(5, (6, 11), 0, 12).trim()
    for x in _AXLES:
        kit.add("rubber", tyre.shaped_like(disc(_TYRE, (-11, 11))).turned(roll=90).at(x, 78, _TYRE).pair())
        kit.add("steel", rim.turned(roll=90).at(x, 78, _TYRE).pair())
    grille = (
        box((200, 211.4), 74, (54, 66), 2) + box((200, 211.6), 130, (28, 38), 2) + box((-209, -195), 150, (28, 40), 3)
    )
    seams = join(patch(0.9, 176.4, (28, 88)).at(x) for x in (84, -30))
    kit.add("rubber", grille.trim(), seams, patch((-170, 175), 130, (19, 72)))
    kit.add("steel", *(box(14, 179, (80, 83), 1).trim().at(x) for x in (-14, -100)))
    plates = patch((210, 212.6), 44, (40, 50)) + patch((-208.8, -205), 44, (56, 66))
    kit.add("ceramic", egg(9, 19, 7).at(202, 60, 66).pair(), plates, color="#f4f2e6")
    kit.add("ceramic", box((-207.5, -196), (44, 82), (72, 83), 2.5).trim().pair(), color="#6e1010")


@kind("bike, cycle, pushbike", mass=12, front=True, mount="floor")
def bicycle(kit: Kit) -> None:
    """A town bicycle on a two-legged stand."""
    rear, front, crank = (-53, 0, 34), (55, 0, 34), (-10, 0, 28)
    seat, head, crown = (-25, 0, 79), (35, 0, 85), (40, 0, 71)
    main = join(tube(ends, 1.7) for ends in ((crank, seat), (seat, head), (crank, crown), (crown, (34, 0, 88))))
    stays = join(tube([(hub[0], 5, hub[2]), to], 1) for hub, to in ((rear, seat), (rear, crank), (front, crown)))
    kit.add("ceramic", snug(main + stays.pair()), color="#2a8a94")
    spokes = tube([(0, 0, 2), (30, 3, 0)], 0.14, 3).ring(10) + tube([(0, 0, -2), (30, -6, 0)], 0.14, 3).ring(10)
    for hub in (rear, front):
        tyre = hoop(34 - 3**0.5, 2, 32).shaped_like(disc(34, (-2, 2)))
        kit.add("rubber", tyre.turned(roll=90).at(*hub))
        kit.add("steel", (hoop(30, 1.1, 32) + spokes + disc(2, (-5, 5)).trim()).turned(roll=90).at(*hub))
    bar = wire(1.1, (33, 0, 101), (34, 14, 101), (30, 25, 104), (20, 27, 104))
    posts = tube([seat, (-29, 0, 92)], 1.2) + tube([head, (33, 0, 101)], 1.2)
    cranks = join(tube([(0, 6 * side, 0), (11 * side, 8 * side, -11 * side)], 1) for side in (1, -1)).at(*crank)
    stand = snug(tube([(-18, 2, 28), (-14, 17, 0.5)], 0.9).grounded(), 1).pair()
    ring = disc(9, (4, 4.5), 0, 20).trim().turned(roll=90).at(*crank)
    kit.add("steel", snug(bar).pair(), posts, cranks, ring, stand)
    chain = wire(0.45, (-10, 4.3, 37), (-53, 4.3, 38)) + wire(0.45, (-10, 4.3, 19), (-53, 4.3, 30))
    kit.add("rubber", chain, patch(7, (8, 16), 2).at(1, 0, 16), patch(7, (-16, -8), 2).at(-21, 0, 38))
    saddle = egg(13, 4, 2.6).at(-26, 0, 94) + egg(7.5, 9, 3).at(-33, 0, 94)
    kit.add("leather", snug(saddle), snug(wire(1.7, (27, 25.8, 104), (16, 27.4, 104))).pair())
