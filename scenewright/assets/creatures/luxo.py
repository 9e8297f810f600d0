"""The one-legged lamp. Its masses, joints and height are the paper's; its lengths and servos are ours."""

import math

from scenewright.assets.creatures.skeleton import Capsule, Link, Muscle, Skeleton
from scenewright.core.arrays import Vec3

BASE_RADIUS, HEAD_RADIUS = 27.0, 16.0
HIP, ELBOW, NECK, HEAD = (6.0, 0.0, 10.0), (6.0, 0.0, 72.0), (6.0, 0.0, 126.0), (13.0, 0.0, 134.0)
_UP, _BACKWARDS = (0.0, 0.0, 1.0), (0.0, -1.0, 0.0)
_PAD = 2.0


def _spoke(turn: float) -> Capsule:
    """The base stands on the ends of these, which touch every kind of floor alike."""
    x, y = (BASE_RADIUS - _PAD) * math.cos(turn), (BASE_RADIUS - _PAD) * math.sin(turn)
    return Capsule((x, y, _PAD), (-x, -y, _PAD), _PAD)


def _arm(start: Vec3, end: Vec3) -> tuple[Capsule, ...]:
    return (Capsule(start, end, 4.5),)


_BASE = (Capsule((0, 0, 1), (0, 0, 5), BASE_RADIUS, is_blunt=True), *(_spoke(math.radians(it)) for it in (30, 90, 150)))
_HIP = (Muscle("base_yaw", _UP, (-60, 60), 80, 400, 30), Muscle("base_pitch", _BACKWARDS, (-40, 75), 200, 1200, 50, 28))
_ELBOW = (Muscle("elbow", _BACKWARDS, (-165, -10), 300, 900, 35, -92),)
_NECK = (Muscle("head_yaw", _UP, (-60, 60), 20, 60, 3), Muscle("head_pitch", _BACKWARDS, (-30, 115), 40, 100, 4, 34))
LUXO = Skeleton(
    "luxo",
    (
        Link("base", None, (0, 0, 0), _BASE, 2.0),
        Link("lower_arm", 0, HIP, _arm(HIP, ELBOW), 16.0, _HIP),
        Link("upper_arm", 1, ELBOW, _arm(ELBOW, NECK), 8.0, _ELBOW),
        Link("head", 2, NECK, (Capsule(HEAD, HEAD, HEAD_RADIUS),), 4.0, _NECK),
    ),
    legs=(),
)
