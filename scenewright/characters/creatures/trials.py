"""Measures a policy: how often it reaches a goal, and what its gait is like on the way."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.characters.creatures.course import Lesson
from scenewright.characters.creatures.episodes import SECONDS, Episodes
from scenewright.characters.creatures.gaits import Walk
from scenewright.characters.creatures.policy import Policy
from scenewright.characters.creatures.rewards import Moment, lifts, touching
from scenewright.characters.stills import Still
from scenewright.core.arrays import Flags, Floats, vec3
from scenewright.core.rotations import quat_to_rotator
from scenewright.core.units import points_from_metres, quats_from_right_handed

HALF_CIRCLE, ANY_DIRECTION = Lesson("half circle", 5, 90), Lesson("any direction", 5)
FLAT, ROUGH = Lesson("flat"), Lesson("rough", roughness=1)
_AIRBORNE = 0.015  # metres under Luxo's base


class Score(Struct, frozen=True):
    reached: float  # the share of episodes
    fell: float
    seconds: float | None  # the median, of those that reached the goal
    slip: float  # how far what is on the ground slides, over how far the body goes
    steps_a_second: float  # of each foot
    step_height: float  # centimetres, the mean of each step's highest


def usual_trials(skeleton: Skeleton) -> tuple[Lesson, ...]:
    return (FLAT, ROUGH) if skeleton.legs else (HALF_CIRCLE, ANY_DIRECTION)


def episodes_for(
    skeleton: Skeleton, policy: Policy, lesson: Lesson, count: int, seed: int, options: Mapping[str, Any] | None = None
) -> Episodes:
    policy.check_fits(skeleton)
    return Episodes(skeleton, lesson, count, seed, has_reference=policy.record.get("reference", True), options=options)


def trial(
    skeleton: Skeleton,
    policy: Policy,
    lesson: Lesson,
    count: int = 200,
    seed: int = 1_000_003,
    options: Mapping[str, Any] | None = None,
) -> Score:
    """An episode succeeds if it comes within reach of its one goal in 20 s, without a fall."""
    episodes = episodes_for(skeleton, policy, lesson, count, seed, options)
    gait, going, times, fell = episodes.gait, np.ones(count, bool), np.full(count, np.nan), np.zeros(count, bool)
    tally, start, ends = _Footfalls(), episodes.bearing.place[:, :2].copy(), episodes.bearing.place[:, :2].copy()
    for step in range(1, round(SECONDS / gait.period) + 1):
        moment, fallen, _, astray = episodes.step(policy(episodes.observe()), only=going)
        tally.add(*_feet(episodes, moment), going, gait.period)
        times[going & moment.arrived & ~fallen] = step * gait.period
        fell |= going & fallen
        ends[going] = moment.bearing.place[going, :2]
        if not (going := going & ~(moment.arrived | fallen | astray)).any():
            break
    reached, travel = np.isfinite(times), max(float(np.linalg.norm(ends - start, axis=1).sum()), 1e-9)
    return Score(
        round(float(reached.mean()), 3),
        round(float(fell.mean()), 3),
        round(float(np.median(times[reached])), 2) if reached.any() else None,
        round(tally.slid / travel, 3),
        round(tally.steps / max(tally.seconds, 1e-9), 2),
        round(100 * tally.heights / max(tally.steps, 1), 1),
    )


def _feet(episodes: Episodes, now: Moment) -> tuple[Flags, Floats, Floats]:
    """For each foot, or Luxo's base: whether it is down, its height and its level speed."""
    if isinstance(gait := episodes.gait, Walk):
        kept = ~gait.lost[0]
        return touching(gait, now)[:, kept], lifts(gait, now)[:, kept] * gait.leg, now.mark_speeds[:, kept]
    height = now.height[:, None]
    return height < _AIRBORNE, height, np.linalg.norm(now.bearing.velocity[:, None, :2], axis=-1)


class _Footfalls:
    def __init__(self) -> None:
        self.slid = self.seconds = self.heights = 0.0
        self.steps = 0
        self._peaks: Floats | None = None  # of each foot that is in the air

    def add(self, is_down: Flags, heights: Floats, speeds: Floats, going: Flags, period: float) -> None:
        if self._peaks is None:
            self._peaks = np.zeros((len(going), is_down.shape[1]))
        peaks, is_down, heights, speeds = self._peaks[going], is_down[going], heights[going], speeds[going]
        lands = is_down & (peaks > 0)
        self.slid += float((speeds * (is_down & ~lands)).mean(axis=1).sum()) * period
        self.steps, self.heights = self.steps + int(lands.sum()), self.heights + float(peaks[lands].sum())
        self.seconds += is_down.size * period
        self._peaks[going] = np.where(is_down, 0, np.maximum(peaks, heights))


def clip_of(episodes: Episodes, policy: Policy, start: float, seconds: float, count: int) -> list[Still]:
    """`count` stills of the first world, which sets off along +X."""
    period, clip = episodes.gait.period, []
    episodes.reset(np.ones(episodes.count, bool), facing=0.0)
    wanted = np.linspace(start, start + seconds, count, endpoint=False) / period
    for step in range(round(wanted[-1]) + 1):
        if step in wanted.round():
            qpos = episodes.qpos[0]
            pose = vec3(points_from_metres(qpos[:3])), quat_to_rotator(quats_from_right_handed(qpos[3:7]))
            clip.append(Still(round(step * period, 3), *pose, tuple(np.degrees(qpos[7:]).tolist())))
        episodes.step(policy(episodes.observe()))
    return clip
