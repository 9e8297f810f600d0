"""Colours: names and hex codes (sRGB) in, linear RGB inside."""

import colorsys
import re

from PIL import ImageColor

from scenewright.core.arrays import Vec3, vec3
from scenewright.core.errors import InvalidInput, did_you_mean, quoted

# CSS's "brown" is a red, and it lacks some names that people use for furniture.
_EVERYDAY = {
    "brown": "#7b4a26",
    "burgundy": "#800020",
    "charcoal": "#36454f",
    "cream": "#fff5dc",
    "lilac": "#c8a2c8",
    "mint": "#a8e6c1",
    "mustard": "#d9a521",
    "peach": "#ffcba4",
    "rust": "#b7410e",
    "sage": "#9caf88",
    "terracotta": "#c8643c",
}
COLOR_NAMES = sorted({*ImageColor.colormap, *_EVERYDAY})
_SHADES = {"dark": (0.0, 0.45), "deep": (0.0, 0.3), "light": (1.0, 0.5), "pale": (1.0, 0.65), "bright": (1.0, 0.0)}


def srgb_to_linear(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(value: float) -> float:
    value = min(max(value, 0.0), 1.0)
    return value * 12.92 if value <= 0.0031308 else float(1.055 * value ** (1 / 2.4) - 0.055)


def parse_color(text: str) -> Vec3:
    """Linear RGB from "#rrggbb", "#rgb", a CSS name, or a name after "dark", "light" or "pale"."""
    if (color := color_named(text)) is None:
        hint = did_you_mean(text, COLOR_NAMES, 'Use a name such as "red" or "dark green", or "#rrggbb".')
        raise InvalidInput(f"{quoted(text)} is not a colour.{hint}")
    return color


def color_named(text: str) -> Vec3 | None:
    words = text.casefold().replace("-", " ").replace("_", " ").split()
    srgb = _named("".join(words))
    if srgb is None and len(words) == 2 and words[1] == "blue" and words[0] not in _SHADES:
        srgb = _named(words[0])  # "navy blue"
    if srgb is None and len(words) > 1 and words[0] in _SHADES and (base := _named("".join(words[1:]))):
        towards, amount = _SHADES[words[0]]
        srgb = vec3(channel + (towards - channel) * amount for channel in base)
    return srgb and vec3(map(srgb_to_linear, srgb))


def _named(name: str) -> Vec3 | None:
    name = _EVERYDAY.get(name, name)
    if name in ImageColor.colormap or re.fullmatch(r"#([0-9a-f]{3}){1,2}", name):
        return vec3(channel / 255 for channel in ImageColor.getrgb(name)[:3])
    return None


def to_hex(linear: Vec3) -> str:
    return "#" + "".join(f"{round(linear_to_srgb(channel) * 255):02x}" for channel in linear)


def color_in_words(linear: Vec3) -> str:
    """The family, with "dark" or "light" where people would say so."""
    family, (_, saturation, value) = color_family(linear), colorsys.rgb_to_hsv(*map(linear_to_srgb, linear))
    if family in ("black", "white", "beige", "pink"):
        return family
    is_light = value > 0.75 and saturation < 0.55
    return (
        f"dark {family}"
        if value < (0.56 if family == "red" or family == "blue" else 0.4)
        else f"light {family}"
        if is_light
        else family
    )


def color_family(linear: Vec3) -> str:
    """The basic word that people would use for a colour, such as "red" or "grey"."""
    hue, saturation, value = colorsys.rgb_to_hsv(*map(linear_to_srgb, linear))
    degrees = hue * 360
    if value < 0.2:
        return "black"
    if saturation < 0.15:
        return "white" if value > 0.8 else "grey" if value > 0.28 else "black"
    if 15 <= degrees < 65 and saturation < 0.35 and value > 0.65:
        return "beige"
    if 12 <= degrees < 45 and (value < 0.7 or saturation < 0.55):
        return "brown"
    if degrees < 12 or degrees >= 340:
        return "pink" if saturation < 0.45 and value > 0.7 else "red"
    limits = ((39.5, "orange"), (68, "yellow"), (172, "green"), (258, "blue"), (310, "purple"), (340, "pink"))
    return next(name for limit, name in limits if degrees < limit)
