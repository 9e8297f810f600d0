"""People. docs/people.md tells how they move."""

import contextlib
from typing import Annotated

import numpy as np
from msgspec.structs import replace

from scenewright.assets import figure
from scenewright.assets.figure import BONES, HEIGHT, INDEX, PLACES
from scenewright.assets.form import Asset, Joint
from scenewright.assets.kit import Kit, Solid, box, egg, kind, lathe, rod, sphere
from scenewright.assets.kit.limbs import limb
from scenewright.core.arrays import Vec3, vec3

LOOKS = 1000
_SHIRTS = "#3f72af #c8553d #e0a63c #4f8a5b #ece8df #7b5ea7 #2f3e55 #d98a9c #3b9aa0 #8c2f39 #9aa3ad".split()  # noqa: SIM905
_TROUSERS = "#2d3a4f #33343a #8a7a5c #4c6285 #59483b #6d7178 #3d4a3a".split()  # noqa: SIM905
_SKINS = "#d9a984 #f0c9ac #8d5a3b #c28e66 #5e3a26 #e4b994".split()  # noqa: SIM905
_HAIRS = "#3a2a20 #16130f #a8793d #6e3b22 #b5b1aa".split()  # noqa: SIM905
_SHOES = "#2a2725 #e8e6e0 #5a3d28".split()  # noqa: SIM905
# Degrees of yaw, roll and pitch at which a new one stands, on the right side.
_AT_EASE = {"Arm": (0, -37, 0), "ForeArm": (-12, -4, 14)}


def _at(name: str, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Vec3:
    return vec3(PLACES[INDEX[name]] + (x, y, z))


def _barrel(profile: list[tuple[float, float]], depth: float, x: float) -> Solid:
    """A part of the trunk, from half widths at heights."""
    (_, low), (_, high), half = profile[0], profile[-1], max(width for width, _ in profile)
    mesh = lathe([(0, low), *profile, (0, high)], 16).trim().stretched(x=depth).at(x)
    return mesh.shaped_like(box((x - 0.85 * half * depth, x + 0.85 * half * depth), 1.8 * half, (low + 2, high - 2)))


def _trunk(name: str) -> list[tuple[str, Solid]]:
    if name == "Hips":
        return [("trousers", _barrel([(5, 88), (14, 91), (16.6, 97), (16, 103), (14, 109), (9, 112)], 0.68, -0.5))]
    if name == "Spine1":
        return [("shirt", _barrel([(14.8, 104.5), (15.6, 105.5), (14.4, 113), (14.2, 121), (11, 127)], 0.7, 0))]
    if name == "Spine3":
        profile = [(11, 115.0), (14.3, 120), (15.6, 128), (16.2, 135), (14.5, 140), (8, 143), (5, 143.5)]
        return [("shirt", _barrel(profile, 0.66, -1.8))]
    if name == "Neck":
        return [("skin", limb(_at("Neck", 0.4, 0, 1), _at("Head", 0.6, 0, 1), 4.9, 4.5, 10).trim())]
    if name != "Head":
        return []
    skull = egg(9.4, 7.5, 10.9, 24).at(*_at("Head", 2.6, 0, 7.2)).shaped_like(sphere(9.5).at(*_at("Head", 2, 0, 9.2)))
    nose, ears = (
        egg(1.7, 1.2, 2.1, 8).at(*_at("Head", 11.6, 0, 5.6)),
        egg(1.3, 0.8, 2.2, 8).at(*_at("Head", 1.5, 7.4, 6.6)),
    )
    hair = egg(10.0, 8.3, 8.6, 28).turned(pitch=28).at(*_at("Head", 0.9, 0, 10.0))
    eyes = egg(0.6, 0.85, 0.85, 8).at(*_at("Head", 11.0, 3, 8.4))
    return [("skin", skull + nose + ears.pair()), ("hair", hair + eyes.pair())]


def _right(part: str) -> list[tuple[str, Solid]]:
    def between(end: str, near: float, far: float) -> Solid:
        ends = _at("Right" + part), _at("Right" + end)
        return limb(*ends, near, far, 10).shaped_like(rod(*ends, (near + far) / 2))

    x, y, _ = _at("RightToe")
    match part:
        case "Arm":
            return [("shirt", between("ForeArm", 5.1, 4.2))]
        case "ForeArm":
            return [("skin", between("Hand", 3.5, 2.6))]
        case "Hand":
            palm = limb((0, 0, 2.5), (0, 0, 10), 3.7, 3.1, 8).trim().stretched(y=0.5)
            thumb = limb((2, 0, 3), (5, 0, 7), 1.3, 1.0, 6).trim()
            hand = (palm + thumb).shaped_like(box(7, 4, (0, 13))).turned(pitch=-151, yaw=0).turned(roll=-46.7)
            return [("skin", hand.at(*_at("RightHand")))]
        case "UpLeg":
            return [("trousers", between("Leg", 8.1, 5.6))]
        case "Leg":
            return [("trousers", between("Foot", 5.5, 3.9))]
        case "Foot":
            shoe = limb((x - 13.5, y, 4.2), (x - 1, y, 3.2), 4.6, 4.3, 10) + limb(
                (x - 12.7, y, 8), (x - 4, y, 3), 3.8, 3.4, 8
            )
            return [("shoes", shoe.flattened().shaped_like(box((x - 17.5, x), (y - 4, y + 4), 7)))]
        case "Toe":
            toe = limb((x, y, 2.6), (x + 4, y, 1.8), 4.2, 3.5, 10).flattened()
            return [("shoes", toe.shaped_like(box((x, x + 7), (y - 3.8, y + 3.8), 4)))]
    return []


def _solids(name: str) -> list[tuple[str, Solid]]:
    if name.startswith("Left"):
        return [(cloth, solid.mirrored()) for cloth, solid in _right(name.removeprefix("Left"))]
    return _right(name.removeprefix("Right")) if name.startswith("Right") else _trunk(name)


def _rest(name: str) -> tuple[float, ...]:
    yaw, roll, pitch = _AT_EASE.get(name.removeprefix("Left").removeprefix("Right"), (0, 0, 0))
    return (-yaw, -roll, pitch) if name.startswith("Left") else (yaw, roll, pitch)


def _marked(asset: Asset) -> Asset:
    """Physics leaves a person standing."""
    return replace(asset, bolted=True, stature=round(asset.joints[3].origin[2] / figure.HIPS_HEIGHT, 6))


@kind(
    "people, human, man, men, woman, women, pedestrian, mannequin, guy, lady, passerby, jogger, adult, npc",
    mass=70,
    uniform=True,
    front=True,
    mount="floor",
    finish=_marked,
)
def person(kit: Kit, height: Annotated[float, 100, 215] = HEIGHT, look: Annotated[int, 0, LOOKS - 1] = 0) -> None:
    """A mannequin that walks, jogs or runs where it is sent. `look` picks its colours."""
    size, tables = (
        height / HEIGHT,
        {"shirt": _SHIRTS, "trousers": _TROUSERS, "skin": _SKINS, "hair": _HAIRS, "shoes": _SHOES},
    )
    colors = {name: table[look % len(table)] for name, table in tables.items()}
    kit.add("plastic", color=colors["shirt"], roughness=0.85)  # It takes the paint.

    def add(index: int) -> None:
        name, origin = BONES[index].name, vec3(PLACES[index] * size)
        with contextlib.ExitStack() as joints:
            for way, axis in figure.SLIDES.items() if index == 0 else ():
                slide = Joint(
                    name=f"Hips_{way}",
                    kind="slide",
                    parts=(),
                    colliders=(),
                    origin=origin,
                    axis=axis,
                    limits=(-120, 120),
                )
                joints.enter_context(kit.jointed(slide))
            for (turn, axis), rest in zip(figure.HINGES.items(), _rest(name), strict=True):
                joints.enter_context(kit.hinge(f"{name}_{turn}", origin, axis, (-180, 180), rest))
            for cloth, solid in _solids(name):
                kit.add(
                    "plastic",
                    (solid.as_hull() if solid.colliders else solid).scaled(size),
                    color=colors[cloth],
                    roughness=0.55 if cloth == "skin" else 0.85,
                )
            for child in np.flatnonzero(np.equal(figure.PARENTS, index)):
                add(int(child))

    add(0)
