"""Lengths as people write them, and the one conversion between Unreal's frame and right-handed metres."""

import math
import re

import numpy as np
from numpy.typing import ArrayLike

from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput, did_you_mean, quoted

# Nothing may lie further from the origin, or be larger: 100 km.
MAX_LENGTH_CM = 1e7

_UNIT_NAMES = {
    0.1: "mm millimeter millimeters millimetre millimetres",
    1.0: "cm centimeter centimeters centimetre centimetres",
    100.0: "m meter meters metre metres",
    100_000.0: "km kilometer kilometers kilometre kilometres",
    2.54: 'in inch inches " ″ ”',
    30.48: "ft foot feet ' ′ ’",
    91.44: "yd yard yards",
}
CENTIMETRES_PER_UNIT = {name: size for size, names in _UNIT_NAMES.items() for name in names.split()}
_TERM = re.compile(r"\s*(\d[\d.,]*|\.\d+)\s*([a-z]+|[\"'″′”’])?\s*")
_MIRROR_Y: Floats = np.array([1.0, -1.0, 1.0])


def parse_length(value: float | str) -> float:
    """Centimetres from a number, or from text such as "2 m", "1,5 m" or "5 ft 3 in"."""
    length = _parse_text(value) if isinstance(value, str) else value
    if not abs(length) <= MAX_LENGTH_CM:
        raise InvalidInput(f"{quoted(value)} is not a usable length: give a finite one of at most 100 km.")
    return float(length)


def _parse_text(original: str) -> float:
    unreadable = InvalidInput(f'{quoted(original)} is not a length. Give centimetres, or text such as "2 m" or "3 ft".')
    text = original.strip().casefold().replace("−", "-")
    sign = -1.0 if text.startswith("-") else 1.0
    position = int(text.startswith(("-", "+")))
    terms: list[tuple[float, float | None]] = []
    while position < len(text):
        match = _TERM.match(text, position)
        if match is None or len(terms) == 3:
            raise unreadable
        number, unit = match.groups()
        if unit is not None and unit not in CENTIMETRES_PER_UNIT:
            hint = did_you_mean(unit, CENTIMETRES_PER_UNIT, "Use mm, cm, m, km, in, ft or yd.")
            raise InvalidInput(f"{quoted(original)} has the unknown unit {quoted(unit)}.{hint}")
        terms.append((parse_number(number, original), CENTIMETRES_PER_UNIT.get(unit or "")))
        position = match.end()
    sizes = [size for _, size in terms]
    # Several terms make sense only as "5 ft 3 in" does: each with its unit, largest first.
    if not terms or (len(terms) > 1 and sizes != sorted({size for size in sizes if size}, reverse=True)):
        raise unreadable
    return sign * math.fsum(number * (size or 1.0) for number, size in terms)


def parse_number(number: str, original: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
        raise InvalidInput(
            f"{quoted(original)} is ambiguous: the comma could mark thousands or decimals. "
            f"Write {number.replace(',', '')} or {number.replace(',', '.')}."
        )
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(,\d{3}){2,}", number):
        number = number.replace(",", "")
    elif re.fullmatch(r"\d{1,3}(\.\d{3})+,\d+", number):
        number = number.replace(".", "")
    try:
        return float(number.replace(",", "."))
    except ValueError:
        raise InvalidInput(f"{quoted(original)} does not hold a readable number.") from None


def points_to_metres(points: ArrayLike) -> Floats:
    """Unreal points (..., 3) in right-handed metres, Z up. The mirror reverses triangle winding."""
    return np.asarray(np.multiply(points, _MIRROR_Y / 100.0))


def points_from_metres(points: ArrayLike) -> Floats:
    return np.asarray(np.multiply(points, _MIRROR_Y * 100.0))


def quats_to_right_handed(quats: ArrayLike) -> Floats:
    """Unreal quaternions (X, Y, Z, W) as right-handed ones with w first, as MuJoCo has them."""
    return np.roll(np.multiply(quats, [-1.0, 1.0, -1.0, 1.0]), 1, axis=-1)


def quats_from_right_handed(quats: ArrayLike) -> Floats:
    return np.roll(np.multiply(quats, [1.0, -1.0, 1.0, -1.0]), -1, axis=-1)
