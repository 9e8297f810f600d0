"""What a skeleton looks like."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scenewright.assets.creatures.luxo import BASE_RADIUS, ELBOW, HEAD, HIP, NECK
from scenewright.assets.creatures.skeleton import Capsule, Link, Skeleton
from scenewright.assets.kit import Kit, Solid, curve, disc, egg, hoop, join, lathe, rod, shade, sphere, tube
from scenewright.assets.kit.limbs import along, lean_of, limb
from scenewright.core.arrays import Vec3, vec3

_DARK, _ENAMEL = "#1d1d21", "#d9dde2"


def _jointed(kit: Kit, skeleton: Skeleton, dress: Callable[[Link], None], knuckle: Callable[[Link], None]) -> None:
    """Where a link has several hinges, a `knuckle` stands between each two."""

    def add(index: int) -> None:
        link = skeleton.links[index]
        with contextlib.ExitStack() as hinges:
            for number, muscle in enumerate(link.muscles):
                if number:
                    knuckle(link)
                hinges.enter_context(kit.hinge(muscle.name, link.origin, muscle.axis, muscle.limits, muscle.rest))
            dress(link)
            for child, each in enumerate(skeleton.links):
                if each.parent == index and each.limb not in skeleton.lost:
                    add(child)

    add(0)


def dress_creature(kit: Kit, skeleton: Skeleton, color: str, markings: str) -> None:
    feet = {skeleton.links[leg.links[-1]].name for leg in skeleton.legs}

    def skin(*solids: Solid) -> None:
        kit.add("plastic", *solids, color=color, roughness=0.5)

    def marked(*solids: Solid) -> None:
        kit.add("plastic", *solids, color=markings, roughness=0.5)

    def dress(link: Link) -> None:
        skin(*(_bone(shape, link.taper, is_body=not link.limb) for shape in link.shapes))
        first = link.shapes[0]
        if link.name in feet:
            marked(
                *(
                    sphere(shape.radius * 1.12, 8).at(*end).flattened().as_hull()
                    for shape in link.shapes
                    for end in _soles(shape)
                )
            )
        elif link.name == "head":
            _add_eyes(kit, first, link.taper)
        elif not link.limb:
            marked(_spots(first, link.taper))
        if link.limb and link.muscles and skeleton.links[link.parent or 0].limb:
            marked(sphere(_radii(first, link.taper)[0] * 1.15, 8).at(*link.origin).flattened())

    _jointed(
        kit,
        skeleton,
        dress,
        lambda link: skin(replace(sphere(link.shapes[0].radius, 6).at(*link.origin), colliders=())),
    )


def _soles(shape: Capsule) -> tuple[Vec3, ...]:
    return shape[:2] if shape.start[2] == shape.end[2] else (shape.end,)


def _radii(shape: Capsule, taper: float) -> tuple[float, float]:
    return 2 * shape.radius / (1 + taper), 2 * shape.radius * taper / (1 + taper)


def _bone(shape: Capsule, taper: float, is_body: bool) -> Solid:
    near, far = _radii(shape, taper)
    balls = [sphere(near).at(*shape.start), sphere(far).at(*shape.end)] * is_body
    likeness = join([rod(shape.start, shape.end, shape.radius), *balls])
    return limb(shape.start, shape.end, near, far, 14 if is_body else 8).flattened().shaped_like(likeness).as_hull()


def _spots(shape: Capsule, taper: float) -> Solid:
    """A row down its back."""
    (near, far), length = _radii(shape, taper), math.dist(shape.start, shape.end)
    count = int(np.clip(length / (1.4 * shape.radius), 1, 4))
    lean = lean_of(near, far, length)
    spots = []
    for share in (np.arange(count) + 0.5) / count:
        radius = near + (far - near) * share
        spot = egg(0.2 * radius, 0.42 * radius, 0.45 * radius, 8).at(-0.87 * radius)
        spots.append(spot.turned(-math.degrees(lean)).at(z=share * length))
    return along(join(spots), *shape[:2])


def _add_eyes(kit: Kit, head: Capsule, taper: float) -> None:
    radius, length = sum(_radii(head, taper)) / 2, math.dist(head.start, head.end)
    place, size = np.array([-0.62 * radius, 0.62 * radius, 0.62 * length]), 0.4 * radius
    pupil = sphere(0.6 * size, 8).at(*place + size * np.array([-0.14, 0.3, 0.4]))
    kit.add("ceramic", along(sphere(size, 10).at(*place).pair(), *head[:2]).trim(), color="#f6f1dc")
    kit.add("ceramic", along(pupil.pair(), *head[:2]).trim(), color=_DARK)


def dress_luxo(kit: Kit, skeleton: Skeleton) -> None:
    def enamel(*solids: Solid) -> None:
        kit.add("plastic", *solids, color=_ENAMEL, roughness=0.3)

    def knuckle(link: Link) -> None:
        x, _, z = link.origin
        kit.add("black_metal", disc(5.5, (5, z + 0.5), 1).at(x) if link.origin == HIP else sphere(4.4, 8).at(x, 0, z))

    def dress(link: Link) -> None:
        if link.name == "base":
            dome = curve((BASE_RADIUS, 2.6), (BASE_RADIUS - 1, 5.5), (8, 6.5), steps=4)
            enamel(lathe([(0, 0.6), (BASE_RADIUS, 0.6), *dome, (0, 6.5)], 32).shaped_like(disc(BASE_RADIUS - 0.3, 5)))
            kit.add("rubber", disc(BASE_RADIUS - 0.6, 0.8, 0, 32).trim())
        elif link.name == "head":
            _add_head(kit, enamel)
        else:
            start, end = (HIP, ELBOW) if link.name == "lower_arm" else (ELBOW, NECK)
            _add_arm(kit, enamel, start[2], end[2], 3.6 if link.name == "lower_arm" else 1.7)

    _jointed(kit, skeleton, dress, knuckle)


def _add_arm(kit: Kit, enamel: Callable[..., None], low: float, high: float, apart: float) -> None:
    x = HIP[0]
    bars = join(rod((x + ahead, apart, low), (x + ahead, apart, high), 0.95) for ahead in (-2.2, 2.2)).pair()
    enamel(bars.shaped_like(rod((x, 0, low), (x, 0, high), 4.2)))
    hubs = join(rod((x, -apart - 1.2, z), (x, apart + 1.2, z), 3.9) for z in (low, high))
    kit.add("black_metal", hubs.trim())
    turns = np.linspace(0, 8 * 2 * np.pi, 8 * 5)
    coil = np.column_stack(
        [1.3 * np.cos(turns), 1.3 * np.sin(turns), np.linspace(0.2, 0.62, len(turns)) * (high - low)]
    )
    stay = rod((0, 0, 0), (0, 0, high - low), 0.25)
    kit.add("steel", (tube(coil, 0.35, 3) + stay).at(x, apart + 2.6, low).pair().trim())


def _add_head(kit: Kit, enamel: Callable[..., None]) -> None:
    def placed(solid: Solid) -> Solid:
        return solid.turned(pitch=90).at(*HEAD)  # The opening, modelled downwards, faces forwards.

    bell = [*curve((16, -12), (14.5, 0), (6.5, 4), steps=5), (6.2, 12), (5, 14), (0.2, 14.5)]
    enamel(placed(shade(bell) + hoop(16, 0.55, 24).at(z=-12)).shaped_like(sphere(14).at(*HEAD)).as_hull())
    lining = shade(curve((15.6, -11.9), (14.1, -0.2), (6, 3.5), steps=4))
    kit.add("plastic", placed(lining + sphere(5.5, 12).at(z=-4)).trim(), color="#fff3d6", glows=True)
    kit.light(vec3(np.add(HEAD, (11, 0, 0))), 700, kelvin=3200, aim=(0, 0, 0))
