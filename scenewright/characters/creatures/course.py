"""What is to be learned, as plain data: the rewards' weights, and lessons from easy to hard."""

import math
from collections.abc import Mapping

from msgspec import Struct

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.core.errors import InvalidInput, did_you_mean, quoted

HOPPING = {"imitation": 20.0, "upright": 1.0, "closeness": 40.0}
WALKING = {
    "progress": 2.0,
    "facing": 1.0,
    "rhythm": 2.0,
    "upright": 1.0,
    "slip": 1.2,
    "sway": 0.25,
    "effort": 0.3,
    "jerk": 0.25,
    "arrival": 1.0,
    "fall": 2.0,
}
FEWEST_LEGS_TO_SPARE = 6
_HEAVIEST = 1000.0


class Lesson(Struct, frozen=True):
    name: str
    distance: float = 3.0  # metres to each goal
    spread: float = 180.0  # degrees to either side at which a goal may lie
    roughness: float = 0.0  # 1 is the rough ground of a trial
    lame: float = 0.0  # the share of episodes in which a leg is held up and numb
    near: float = 0.0  # the share of goals that are only a hop or two away, as the next point of a path is
    ends: float = 1.0  # the share of the training by which it is over, mastered or not


class Course(Struct, frozen=True, kw_only=True):
    steps: int  # actions, in all worlds together
    seed: int = 0
    weights: dict[str, float] = {}  # those that differ from the usual
    rough: bool = True
    early_termination: bool = True
    reference: bool = True


def usual_steps(skeleton: Skeleton) -> int:
    legs = len(skeleton.legs)
    return 5_000_000 if not legs else 7_000_000 if legs < 4 else 2_000_000 + 250_000 * legs


def weights_of(skeleton: Skeleton, changed: Mapping[str, float]) -> dict[str, float]:
    usual = WALKING if skeleton.legs else HOPPING
    for name, weight in changed.items():
        if name not in usual:
            hint = did_you_mean(name, usual, f"Its terms are {', '.join(usual)}.")
            raise InvalidInput(f"This body has no reward {quoted(name)}.{hint}")
        if not (math.isfinite(weight) and 0 <= weight <= _HEAVIEST):
            raise InvalidInput(f"The weight of {name} must be from 0 to {_HEAVIEST:g}, not {weight:g}.")
    if not any((weights := usual | dict(changed)).values()):
        raise InvalidInput("With every weight at 0 there is nothing to learn. Leave one above 0.")
    return weights


def lessons_of(skeleton: Skeleton, course: Course) -> list[Lesson]:
    if not skeleton.legs:
        return [
            Lesson("straight ahead", 5, 15, ends=0.2),
            Lesson("the half circle", 5, 90, ends=0.35),
            Lesson("any direction", 5, near=0.7),
        ]
    lame = 0.35 if len(skeleton.legs) >= FEWEST_LEGS_TO_SPARE else 0.0
    level = [Lesson("straight ahead", spread=30, ends=0.25), Lesson("any direction", lame=lame, ends=0.6)]
    rough = [
        Lesson("uneven ground", roughness=0.5, lame=lame, ends=0.8),
        Lesson("rough ground", roughness=1.1, lame=lame),
    ]
    return level + rough * course.rough
