"""Unreal's rotators, quaternions and transforms, on tuples. A transform is (quaternion, translation, scale)."""

from functools import lru_cache
from math import asin, atan2, copysign, cos, degrees, hypot, radians, sin

ZERO, ONE, NO_TURN = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
IDENTITY = (NO_TURN, ZERO, ONE)


def add(a, b, factor=1.0):
    return (a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor)


def times(a, b):
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])


@lru_cache(maxsize=16384)
def quaternion(rotator):
    (sp, cp), (sy, cy), (sr, cr) = ((sin(radians(each) / 2), cos(radians(each) / 2)) for each in rotator)
    return (
        cr * sp * sy - sr * cp * cy,
        -cr * sp * cy - sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


@lru_cache(maxsize=16384)
def rotator(quat):
    x, y, z, w = normalised(quat)
    lift = z * x - w * y
    if abs(lift) > 0.4999995:  # Straight up or down, where yaw takes all of the turn.
        return (copysign(90.0, lift), (copysign(2, lift) * degrees(atan2(x, w)) + 180) % 360 - 180, 0.0)
    yaw = atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    roll = atan2(-2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    return (degrees(asin(2 * lift)) + 0.0, degrees(yaw) + 0.0, degrees(roll) + 0.0)


def normalised(quat):
    size = hypot(*quat)
    return tuple(each / size for each in quat) if size > 1e-4 else NO_TURN


def product(a, b):
    """b, then a."""
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(quat):
    return (-quat[0], -quat[1], -quat[2], quat[3])


def rotate(quat, vector):
    return product(product(quat, (*vector, 0.0)), inverse(quat))[:3]


def axes(quat):
    return [rotate(quat, axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]


def compose(child, parent):
    """Scales multiply axis by axis, whatever the child's rotation: Unreal has no shear."""
    quat, origin, scale = parent
    return (product(quat, child[0]), add(origin, rotate(quat, times(scale, child[1]))), times(child[2], scale))


def relative(world, parent):
    back, shrink = inverse(parent[0]), [1 / each if abs(each) > 1e-8 else 0.0 for each in parent[2]]
    return (product(back, world[0]), times(rotate(back, add(world[1], parent[1], -1)), shrink), times(world[2], shrink))


@lru_cache(maxsize=16384)
def moved_box(box, transform):
    """The aligned (low, high) around a moved (low, high)."""
    centre, half = centre_and_extent(box)
    centre, half = compose((NO_TURN, centre, ONE), transform)[1], times(half, transform[2])
    turned = axes(transform[0])
    reach = [sum(abs(axis[at] * size) for axis, size in zip(turned, half, strict=True)) for at in range(3)]
    return add(centre, reach, -1), add(centre, reach)


def centre_and_extent(box):
    low, high = box or (ZERO, ZERO)
    return times(add(low, high), (0.5,) * 3), times(add(high, low, -1), (0.5,) * 3)


def union(boxes):
    boxes = [box for box in boxes if box]
    if len(boxes) < 2:
        return boxes[0] if boxes else None
    lows, highs = zip(*boxes, strict=True)
    return tuple(map(min, *lows)), tuple(map(max, *highs))


def overlap(a, b):
    return all(a[0][at] <= b[1][at] and b[0][at] <= a[1][at] for at in range(3))


def entry(box, start, step, margin=ZERO):
    """(fraction, axis) at which a segment enters a box grown by `margin`; the axis is None if it starts inside."""
    near, far, axis = 0.0, 1.0, None
    for at in range(3):
        low, high = box[0][at] - margin[at] - start[at], box[1][at] + margin[at] - start[at]
        if step[at]:
            first, last = sorted((low / step[at], high / step[at]))
            if first >= near:
                near, axis = first, at
            far = min(far, last)
        if near > far or not (step[at] or low <= 0 <= high):
            return None
    return near, axis
