"""Colours and lights, in the words that people have for them."""

import colorsys

import numpy as np

from evaluation.checker.things import Scene, Thing
from scenewright.core.arrays import Floats, Vec3

# Ranges of hue in degrees, saturation and value. Neighbours overlap, as they do in speech.
_COLORS = {
    "red": ((-20, 15), (0.5, 1), (0.25, 1)),
    "orange": ((14, 44), (0.5, 1), (0.6, 1)),
    "yellow": ((40, 70), (0.3, 1), (0.6, 1)),
    "green": ((70, 180), (0.18, 1), (0.12, 1)),
    "blue": ((180, 255), (0.18, 1), (0.15, 1)),
    "purple": ((255, 315), (0.18, 1), (0.2, 1)),
    "pink": ((-60, 10), (0.12, 0.7), (0.7, 1)),
    "brown": ((10, 45), (0.3, 1), (0.15, 0.72)),
    "beige": ((20, 65), (0.08, 0.4), (0.7, 1)),
    "black": ((0, 360), (0, 1), (0, 0.22)),
    "white": ((0, 360), (0, 0.12), (0.88, 1)),
    "grey": ((0, 360), (0, 0.15), (0.22, 0.88)),
}


def _srgb(linear: Vec3) -> Floats:
    values = np.clip(linear, 0, 1)
    return np.asarray(np.where(values > 0.0031308, 1.055 * values ** (1 / 2.4) - 0.055, 12.92 * values))


def color_of(scene: Scene, thing: Thing) -> Vec3:
    mesh = thing.actor.mesh
    if not (mesh and mesh.slots):
        return thing.actor.lights[0].color if thing.actor.lights else (0.0, 0.0, 0.0)
    return mesh.slots[0].color or scene.library.material(mesh.slots[0].material).color


def is_colored(linear: Vec3, name: str) -> bool:
    hue, *others = colorsys.rgb_to_hsv(*_srgb(linear))
    (first, last), *ranges = _COLORS[name]
    within = all(low <= value <= high for value, (low, high) in zip(others, ranges, strict=True))
    return within and bool((hue * 360 - first) % 360 <= last - first)


def has_shade(linear: Vec3, shade: str) -> bool:
    lightness = colorsys.rgb_to_hls(*_srgb(linear))[1]
    return bool(lightness <= 0.35 if shade == "dark" else lightness >= 0.6)


def same_color(first: Vec3, second: Vec3) -> bool:
    return bool(np.abs(_srgb(first) - _srgb(second)).max() <= 0.02)


def output(thing: Thing) -> float:
    return sum(light.intensity for light in thing.actor.lights if light.visible and not thing.actor.hidden)


def kelvin(thing: Thing) -> float:
    return next((light.temperature for light in thing.actor.lights if light.use_temperature), 6500.0)


def light_is(state: str, was: Thing, now: Thing) -> bool:
    return {
        "on": output(now) > 0,
        "off": output(now) == 0,
        "brighter": output(now) > 1.05 * output(was),
        "dimmer": 0 < output(now) < 0.95 * output(was),
        "warmer": output(now) > 0 and kelvin(now) < kelvin(was) - 100,
        "cooler": output(now) > 0 and kelvin(now) > kelvin(was) + 100,
    }[state]


def time_of_day(scene: Scene) -> str:
    suns = [thing for thing in scene if thing.kind == "DirectionalLight" and output(thing) > 50]
    height = max((float(np.degrees(np.arcsin(-sun.axes[2, 0]))) for sun in suns), default=-90.0)
    return "night" if height < -2 else "low sun" if height < 18 else "high sun" if height > 50 else "day"
