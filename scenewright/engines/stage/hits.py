"""The result of a trace or a swept move."""

from typing import Annotated, TypedDict

from scenewright.core.arrays import Floats, vec3
from scenewright.engines.stage.reflect import Object
from scenewright.reflection.structs import Vector, vector
from scenewright.scene.records import Actor


class HitResult(TypedDict):
    bBlockingHit: bool
    Time: float
    Distance: float
    Location: Vector
    ImpactPoint: Vector
    Normal: Vector
    ImpactNormal: Vector
    Item: int
    Component: Annotated[Object | str | None, "PrimitiveComponent"]


def no_hit() -> HitResult:
    return {
        "bBlockingHit": False,
        "Time": 1.0,
        "Distance": 0.0,
        "Location": {"X": 0.0, "Y": 0.0, "Z": 0.0},
        "ImpactPoint": {"X": 0.0, "Y": 0.0, "Z": 0.0},
        "Normal": {"X": 0.0, "Y": 0.0, "Z": 0.0},
        "ImpactNormal": {"X": 0.0, "Y": 0.0, "Z": 0.0},
        "Item": 0,
        "Component": None,
    }


def hit(
    actor: Actor, distance: float, length: float, location: Floats, impact: Floats, normal: Floats, item: int = 0
) -> HitResult:
    return {
        "bBlockingHit": True,
        "Time": distance / length,
        "Distance": distance,
        "Location": vector(vec3(location)),
        "ImpactPoint": vector(vec3(impact)),
        "Normal": vector(vec3(normal)),
        "ImpactNormal": vector(vec3(normal)),
        "Item": item,
        "Component": f"{actor.id}.{actor.components[0].name}",
    }
