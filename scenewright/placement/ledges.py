"""Level surfaces of a thing that declares none, found by tracing lines against its solids."""

import numpy as np

from scenewright.assets.form import Surface
from scenewright.core.arrays import Floats, vec3
from scenewright.scene.geometry import TOUCH, Body, enclosing

_SAMPLES = np.array([[x, y] for x in np.linspace(-0.8, 0.8, 5) for y in np.linspace(-0.8, 0.8, 5)])
_HEADROOM = 3.0
_LEAST_SHARE = 0.25  # of the footprint, for a surface that is not the top


def ledges(body: Body, axes: Floats) -> list[Surface]:
    """Measured along level `axes`, the most useful first: a sofa's seat before the top of its back."""
    low, high = body.extent(axes)
    boxes = np.array([solid.extent(axes) for solid in body.solids])
    found: list[tuple[tuple[bool, float], Surface]] = []
    for area, level, is_round in _level_faces(body, axes):
        middle, half = area.mean(0), np.ptp(area, axis=0) / 2
        places = (middle + _SAMPLES * half * (0.75 if is_round else 1)) @ axes[:2, :2]
        bottoms, tops = np.array([solid.heights(places) for solid in body.solids]).transpose(1, 0, 2)
        higher = tops > level + 4 * TOUCH
        exposed = ~(higher & (bottoms < level + _HEADROOM)).any(0)
        usable = float(4 * half.prod() * exposed.mean())
        if exposed.any() and (level > high[2] - 5 or usable >= _LEAST_SHARE * (high - low)[:2].prod()):
            inside = bool(higher.any(0)[exposed].mean() > 0.8) or _is_walled(boxes, middle, level)
            size = (float(2 * half[0]), float(2 * half[1]))
            name = "inside" if inside else "top"
            surface = Surface(name=name, center=vec3((*middle, level)), size=size, round=is_round, inside=inside)
            found.append(((inside, -usable), surface))
    return [surface for _, surface in sorted(found, key=lambda pair: pair[0])]


def _level_faces(body: Body, axes: Floats) -> list[tuple[Floats, float, bool]]:
    """Rectangles (2, 2) with their height. Those side by side, as the planks of a table, count as one."""
    by_level: dict[float, list[tuple[Floats, float, bool]]] = {}
    for solid in body.solids:
        level = float(solid.points[:, 2].max())
        face = (solid.points[solid.points[:, 2] > level - 4 * TOUCH] @ axes.T)[:, :2]
        if len(face) >= 4 and np.ptp(face, axis=0).min() > 2:
            by_level.setdefault(round(level, 1), []).append(
                (np.array([face.min(0), face.max(0)]), level, len(face) > 8)
            )
    faces: list[tuple[Floats, float, bool]] = []
    for group in by_level.values():
        areas = np.array([area for area, _, _ in group])
        whole = enclosing(areas)
        is_one = len(group) > 1 and np.ptp(areas, axis=1).prod(1).sum() > 0.75 * np.ptp(whole, axis=0).prod()
        faces += [(whole, group[0][1], False)] if is_one else group
    return faces


def _is_walled(boxes: Floats, middle: Floats, level: float) -> bool:
    """Whether a level line from just above a point meets something in each of four directions."""
    boxes = boxes[(boxes[:, 0, 2] < level + 1) & (level + 1 < boxes[:, 1, 2])]
    in_line = (boxes[:, 0, :2] <= middle) & (middle <= boxes[:, 1, :2])
    return all(
        (in_line[:, 1 - axis] & side).any()
        for axis in (0, 1)
        for side in (boxes[:, 0, axis] > middle[axis], boxes[:, 1, axis] < middle[axis])
    )
