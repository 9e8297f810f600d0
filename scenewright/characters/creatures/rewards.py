"""What a creature is paid for. Each term is a rate, times its weight; `arrival` and `fall` are paid once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scenewright.assets.creatures.luxo import ELBOW, HEAD, HEAD_RADIUS, HIP, NECK
from scenewright.characters.creatures.bearing import Bearing, directions
from scenewright.characters.creatures.gaits import Gait, Hop, Walk
from scenewright.core.arrays import Flags, Floats

_STEP_HEIGHT = 0.22  # of a leg's length
_AHEAD, _SPIN = 0.7, 2.5  # radians, and radians a second
_AIRBORNE = 0.03  # metres
_TOUCHING = 0.04
_LEAP = 2.0  # m/s towards the goal, at which Luxo is as close as it can get


class Moment(NamedTuple):
    """The worlds after one action."""

    bearing: Bearing
    goals: Floats
    height: Floats  # of its place, above the ground
    marks: Floats  # (N, M, 3): its feet, or Luxo's head and elbow
    clearances: Floats  # (N, M): their heights above the ground
    mark_speeds: Floats  # (N, M), level
    change: Floats  # (N, actions), since the action before
    arrived: Flags


def has_fallen(gait: Gait, now: Moment) -> Flags:
    if isinstance(gait, Hop):
        is_down = (now.clearances < np.array([HEAD_RADIUS + 0.5, 6]) / 100).any(axis=1)
    else:
        is_down = now.height < 0.45 * gait.skeleton.centre[2] / 100
    return np.asarray(is_down | (now.bearing.up[:, 2] < gait.fallen))


def reward(gait: Gait, now: Moment, fallen: Flags, weights: Mapping[str, float]) -> Floats:
    if isinstance(gait, Walk):
        terms = _walking(gait, now) | {"arrival": now.arrived / gait.period, "fall": fallen / -gait.period}
    else:
        assert isinstance(gait, Hop)
        terms = _hopping(gait, now)
    return np.asarray(sum(weights[name] * term for name, term in terms.items()) * gait.period)


def lifts(gait: Walk, now: Moment) -> Floats:
    """How far each foot is off the ground, in leg lengths."""
    return np.asarray((now.clearances - [leg.radius / 100 for leg in gait.skeleton.legs]) / gait.leg)


def touching(gait: Walk, now: Moment) -> Flags:
    return np.asarray((lifts(gait, now) < _TOUCHING) & ~gait.lost)


def _walking(gait: Walk, now: Moment) -> dict[str, Floats]:
    bearing, way, is_going = now.bearing, directions(now.goals), np.asarray(now.goals.any(axis=1))
    velocity, kept = bearing.levelled(bearing.velocity) / gait.speed, ~gait.lost
    closing = (velocity[:, :2] * way).sum(axis=1)
    progress = np.where(closing > 0, (1 - np.abs(1 - closing)) * way[:, 0].clip(0, 1), closing).clip(-1)
    stillness = np.exp(-4 * np.linalg.norm(velocity, axis=1) - np.abs(bearing.spin[:, 2]) * gait.stride)
    beats = np.sin(2 * np.pi * (gait.phase[:, None] + [leg.beat for leg in gait.skeleton.legs]))
    beats = np.where(is_going[:, None], (1.5 * beats).clip(-1, 1), -1)
    raised = lifts(gait, now) / _STEP_HEIGHT
    in_time = beats * (2 * raised.clip(0, 1) ** 0.6 - 1) - (raised - 1.4).clip(0, 2)
    used = gait.felt
    sway = np.square(bearing.spin[:, :2] * gait.stride).sum(axis=1) / 4 + np.square(velocity[:, 1:]).sum(axis=1)
    sag = now.height / (gait.skeleton.centre[2] / 100) - 1
    return {
        "progress": np.where(is_going, progress, stillness),
        "facing": np.where(is_going, 1 - np.abs(np.arctan2(way[:, 1], way[:, 0])) / (np.pi / 2), 1) + 1,
        "rhythm": (in_time * kept).sum(axis=1) / kept.sum(axis=1),
        "upright": np.exp(-12 * np.square(bearing.up[:, :2]).sum(axis=1) - 10 * np.square(sag)),
        "slip": -(now.mark_speeds * touching(gait, now)).sum(axis=1) / kept.sum(axis=1) / gait.speed,
        "sway": -np.minimum(sway, 4),
        "effort": -np.square(gait.efforts * used).mean(axis=1) * np.where(is_going, 1, 4),
        "jerk": -np.square(now.change).mean(axis=1),
    }


def _hopping(gait: Hop, now: Moment) -> dict[str, Floats]:
    bearing, wanted = now.bearing, gait.reference(now.goals)
    mistakes = np.square(bearing.angles - wanted).sum(axis=1) + 3 * np.square(bearing.up[:, :2]).sum(axis=1)
    head = bearing.levelled(now.marks[:, 0] - bearing.place)
    velocity = bearing.levelled(bearing.velocity)[:, :2]
    way, pace = directions(now.goals), (np.linalg.norm(now.goals, axis=1) / gait.sight).clip(0.45, 1) * _LEAP
    turn, speed = np.arctan2(way[:, 1], way[:, 0]), np.linalg.norm(velocity, axis=1)
    leaping = 1 - np.linalg.norm(velocity / pace[:, None] - way, axis=1)
    # It is to turn on the spot first, since in a room there is no space for a wide curve.
    turning = (bearing.spin[:, 2] * np.sign(turn) / _SPIN).clip(-1, 1) - speed
    zeal, flight = (1.6 - np.abs(turn) / _AHEAD).clip(0, 1), (now.height / _AIRBORNE).clip(0, 1)
    gain = flight * (zeal * leaping + (1 - zeal) * turning) - (1 - flight) * 0.3 * speed  # Sliding gains nothing.
    shortfall = np.where(now.goals.any(axis=1), 1 - gain, 0.8 + speed)
    return {
        "imitation": np.exp(-1.5 * mistakes),
        "upright": np.exp(-20 * np.square(head - _head_of(wanted)).sum(axis=1)),
        "closeness": np.exp(-shortfall),
    }


def _head_of(poses: Floats) -> Floats:
    """Where the head is in such poses, on a level base."""
    leans = np.cumsum(poses[:, [1, 2, 4]], axis=1)
    x, _, z = np.diff([HIP, ELBOW, NECK, HEAD], axis=0).T / 100
    ahead, up = np.cos(leans) @ x - np.sin(leans) @ z, np.sin(leans) @ x + np.cos(leans) @ z
    return np.column_stack(
        [HIP[0] / 100 + ahead * np.cos(poses[:, 0]), -ahead * np.sin(poses[:, 0]), HIP[2] / 100 + up]
    )
