"""Anatomies from a few numbers, for those who would rather not place every bone."""

import math
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from scenewright.assets.creatures.anatomy import Anatomy


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    legs: Literal[2, 4, 6, 8, 10] = 4
    leg_length: float = Field(22, ge=10, le=100, description="Centimetres from hip to foot.")
    body_length: float | None = Field(None, ge=10, le=250, description="By default it suits the legs.")
    tail_length: float = Field(0, ge=0, le=250)
    neck_length: float = Field(0, ge=0, le=100)
    stance: Literal["sprawling", "upright", "radial"] = Field(
        "sprawling", description="As a lizard, a dog or a spider stands. Two legs are always upright."
    )
    strength: float = Field(1, ge=0.3, le=3)


LIZARD = Plan(legs=4, leg_length=18, body_length=30, tail_length=48, neck_length=3)
SPIDER = Plan(legs=8, leg_length=32, body_length=14, stance="radial")
BIPED = Plan(legs=2, leg_length=40, body_length=26, tail_length=44, neck_length=18, stance="upright")


def anatomy_of(plan: Plan) -> Anatomy:
    stance, pairs = "upright" if plan.legs == 2 else plan.stance, plan.legs // 2
    length = plan.body_length or plan.leg_length * (0.45 if stance == "radial" else 0.2 + 0.62 * pairs)
    girth = plan.leg_length * (0.2 if stance == "upright" else 0.26 if stance == "sprawling" else 0.2)
    segments = _segments(plan, stance, length, girth)
    limbs = []
    for pair in range(pairs):
        at = 1 - pair / (pairs - 1) if pairs > 1 else _balance(segments)
        leg = {"sprawling": _sprawling, "upright": _upright, "radial": _radial}[stance](plan, girth, at)
        limbs.append({"name": _leg_name(pair, pairs), "on": "trunk", "at": at} | leg)
    return Anatomy.model_validate(_rounded({"segments": segments, "limbs": limbs}))


def _leg_name(pair: int, pairs: int) -> str:
    middles = ["middle"] if pairs == 3 else ["second", "third", "fourth"][: max(pairs - 2, 0)]
    return "leg" if pairs == 1 else f"{['front', *middles, 'hind'][pair]}_leg"


def _hinge(axis: str, degrees: float, strength: float) -> dict[str, Any]:
    return {"axis": axis, "range": degrees, "strength": strength}


def _segments(plan: Plan, stance: str, length: float, girth: float) -> list[dict[str, Any]]:
    segments: list[dict[str, Any]] = [{"name": "trunk", "to": [length, 0, 0], "radius": girth}]
    rise = 0.85 if stance == "upright" else 0.4
    if plan.neck_length:
        to = [plan.neck_length * math.sqrt(1 - rise**2) + girth * 0.6, 0, plan.neck_length * rise + girth * 0.1]
        segments.append({"name": "neck", "to": to, "radius": girth * 0.62, "end_radius": girth * 0.5})
    snout = girth * (1.4 if stance == "radial" else 1.5 if plan.neck_length else 2.2)
    segments.append(
        {"name": "head", "to": [snout, 0, -0.1 * girth], "radius": girth * 0.78, "end_radius": girth * 0.45}
    )
    if stance == "radial" and not plan.tail_length:
        to = [-1.9 * girth, 0, 0.5 * girth]
        segments.append({"name": "abdomen", "on": "trunk", "at": 0, "to": to, "radius": girth * 0.7})
        segments[-1]["end_radius"] = girth * 1.45
    if plan.tail_length:
        radii, piece = np.linspace(0.8 * girth, 0.1 * girth, 4).clip(0.3), max(plan.tail_length / 3, 0.6)
        for index in range(3):
            place = {"name": f"tail_{index + 1}"} | ({} if index else {"on": "trunk", "at": 0})
            shape = {"to": [-piece, 0, -min(0.04 * piece, 0.1 * girth)], "radius": radii[index]}
            segments.append(place | shape | {"end_radius": radii[index + 1], "joints": [_hinge("yaw", 35, 0)]})
    return segments


def _balance(segments: list[dict[str, Any]]) -> float:
    """Where along the trunk the weight of all the segments lies."""
    middles, volumes, end = [], [], 0.0
    for each in segments:
        start, radius = 0.0 if "on" in each else end, (each["radius"] + each.get("end_radius", each["radius"])) / 2
        end = start + each["to"][0]
        middles.append((start + end) / 2)
        volumes.append(radius**2 * (math.hypot(*each["to"]) + radius * 2 / 3))
    return float(np.clip(np.average(middles, weights=volumes) / segments[0]["to"][0], 0, 1))


def _sprawling(plan: Plan, girth: float, at: float) -> dict[str, Any]:
    size, power, lean = plan.leg_length, plan.strength, 0.3 * (at - 0.5)
    hip = [_hinge("yaw", 45, power), _hinge("lift", 40, power)]
    thigh = {"to": np.array([lean / 2, 0.56, 0.02]) * size, "radius": 0.12 * size, "end_radius": 0.085 * size}
    shin = {"to": np.array([lean, 0.16, -0.68]) * size, "radius": 0.085 * size, "end_radius": 0.06 * size}
    bones = [thigh | {"joints": hip}, shin | {"joints": [_hinge("lift", 40, power)]}]
    return {"offset": [0, 0.7 * girth, -0.1 * girth], "bones": bones}


def _radial(plan: Plan, girth: float, at: float) -> dict[str, Any]:
    size, power, bearing = plan.leg_length, plan.strength, math.radians(90 - 108 * (at - 0.5))
    out, up = np.array([math.cos(bearing), math.sin(bearing), 0]) * size, np.array([0, 0, size])
    hip = [_hinge("yaw", 24, power), _hinge("lift", 40, power)]
    thigh = {"to": 0.5 * out + 0.3 * up, "radius": 0.05 * size, "end_radius": 0.042 * size, "joints": hip}
    shin = {"to": 0.36 * out - 0.8 * up, "radius": 0.042 * size, "end_radius": 0.022 * size}
    return {"offset": 0.7 * girth * out / size, "bones": [thigh, shin | {"joints": [_hinge("lift", 40, power)]}]}


def _upright(plan: Plan, girth: float, at: float) -> dict[str, Any]:
    size, power, is_biped = plan.leg_length, plan.strength, plan.legs == 2
    knee = 0.28 * size * (1 if is_biped or at < 0.5 else -1)
    hip = [_hinge("yaw", 25, power)] * is_biped + [_hinge("roll", 20, power), _hinge("pitch", 45, power)]
    thigh = {"to": [knee, 0, -0.5 * size], "radius": 0.115 * size, "end_radius": 0.06 * size, "joints": hip}
    shin = {"to": [-knee, 0, -0.5 * size], "radius": 0.06 * size, "end_radius": 0.04 * size}
    leg: dict[str, Any] = {
        "offset": [0, 0.85 * girth, -0.3 * girth],
        "bones": [thigh, shin | {"joints": [_hinge("pitch", 50, power)]}],
    }
    if not is_biped:
        return leg
    foot = {"to": [0.26 * size, 0, 0], "radius": 0.055 * size, "joints": [_hinge("pitch", 40, power)]}
    return leg | {"bones": [*leg["bones"], foot], "sole": 0.09 * size}


def _rounded(value: Any) -> Any:
    """So that a plan has one fingerprint on every computer."""
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list | np.ndarray):
        return [_rounded(each) for each in value]
    return value if isinstance(value, str) else round(float(value) + 1e-7, 2) + 0.0
