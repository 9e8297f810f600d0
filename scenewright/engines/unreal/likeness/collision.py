"""A mesh's simple collision, read from its BodySetup."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from scenewright.assets.form import Shape
from scenewright.core.arrays import Floats, vec3
from scenewright.core.rotations import quat_to_matrix, rotator_to_matrix
from scenewright.engines.unreal.likeness.shapes import hull, points_of

Element = Mapping[str, Any]


def colliders_of(agg_geom: Mapping[str, Any]) -> tuple[Shape, ...]:
    """The shapes of an AggGeom as JSON. None at all if one is unreadable, since the rest would leave a hole."""
    try:
        return tuple(
            shape
            for name, elements in agg_geom.items()
            if name.endswith("Elems")
            for element in elements or ()
            if str(element.get("CollisionEnabled")).replace(" ", "") not in ("NoCollision", "0")
            for shape in _READERS[name](element)
        )
    except (AttributeError, LookupError, TypeError, ValueError):
        return ()


def _numbers(value: Element, *keys: str) -> Floats:
    numbers = np.array([float(value[key]) for key in keys or "XYZ"])
    if not np.isfinite(numbers).all():
        raise ValueError("not a finite number")
    return numbers


def _box(element: Element) -> list[Shape]:
    rotation = vec3(_numbers(element["Rotation"], "Pitch", "Yaw", "Roll"))
    size = vec3(np.maximum(np.abs(_numbers(element)), 1e-3))
    return [Shape(kind="box", center=vec3(_numbers(element["Center"])), size=size, rotation=rotation)]


def _ball(center: Floats, radius: float) -> Shape:
    return Shape(kind="sphere", center=vec3(center), size=vec3([max(2 * abs(radius), 1e-3)] * 3))


def _sphere(element: Element) -> list[Shape]:
    return [_ball(_numbers(element["Center"]), *_numbers(element, "Radius"))]


def _capsule(element: Element) -> list[Shape]:
    """`Length` is that of the straight part, along its own Z. `Radius0` is at the upper end."""
    center, rotation = _numbers(element["Center"]), vec3(_numbers(element["Rotation"], "Pitch", "Yaw", "Roll"))
    radii = ("Radius", "Radius") if "Radius" in element else ("Radius0", "Radius1")
    upper, lower, length = np.abs(_numbers(element, *radii, "Length"))
    half = rotator_to_matrix(rotation)[:, 2] * length / 2
    ends = [_ball(center + half, upper), _ball(center - half, lower)]
    if upper != lower:
        return [hull(np.vstack([points_of(end) for end in ends]))]
    if length < 1e-3:
        return ends[:1]
    size = vec3((*ends[0].size[:2], length))
    return [Shape(kind="cylinder", center=vec3(center), size=size, rotation=rotation), *ends]


def _convex(element: Element) -> list[Shape]:
    points = np.array([_numbers(vertex) for vertex in element["VertexData"]])
    if len(points) < 3:
        raise ValueError("too few vertices")
    if pose := element.get("Transform"):
        quat = _numbers(pose["Rotation"], *"XYZW")
        turn = quat_to_matrix(quat) if quat.any() else np.eye(3)
        points = points * _numbers(pose["Scale3D"]) @ turn.T + _numbers(pose["Translation"])
    return [hull(points)]


_READERS: dict[str, Callable[[Element], list[Shape]]] = {
    "BoxElems": _box,
    "SphereElems": _sphere,
    "SphylElems": _capsule,
    "TaperedCapsuleElems": _capsule,
    "ConvexElems": _convex,
}
