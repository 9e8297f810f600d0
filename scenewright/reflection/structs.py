"""Unreal's structs and enums as they travel in reflected calls, and their conversion to ours."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias, TypedDict

from scenewright.core.arrays import Vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import quat_to_rotator, rotator_to_quat
from scenewright.scene import records


@dataclass(frozen=True)
class Range:
    """Limits a number, as in `Annotated[float, Range(0, 1)]`."""

    minimum: float
    maximum: float


@dataclass(frozen=True)
class Default:
    """Lets a struct's field be left out."""

    value: object


Fraction: TypeAlias = Annotated[float, Range(0, 1)]
NonNegative: TypeAlias = Annotated[float, Range(0, 1e7)]
Index: TypeAlias = Annotated[int, Range(0, 2**31 - 1)]
FieldOfView: TypeAlias = Annotated[float, Range(5, 170)]
_Byte: TypeAlias = Annotated[int, Range(0, 255)]

# An enum's annotation carries its name in Unreal.
Mobility: TypeAlias = Annotated[records.Mobility, "EComponentMobility"]
LightUnits: TypeAlias = Annotated[records.LightUnits, "ELightUnits"]
AttachmentRule: TypeAlias = Annotated[Literal["KeepRelative", "KeepWorld", "SnapToTarget"], "EAttachmentRule"]
DetachmentRule: TypeAlias = Annotated[Literal["KeepRelative", "KeepWorld"], "EDetachmentRule"]
CollisionEnabled: TypeAlias = Annotated[Literal["NoCollision", "QueryAndPhysics"], "ECollisionEnabled"]
TraceType: TypeAlias = Annotated[Literal["TraceTypeQuery1", "TraceTypeQuery2"], "ETraceTypeQuery"]
DrawDebugTrace: TypeAlias = Annotated[Literal["None"], "EDrawDebugTrace"]


class Vector(TypedDict):
    X: float
    Y: float
    Z: float


class Rotator(TypedDict):
    Pitch: Annotated[float, Default(0.0)]
    Yaw: Annotated[float, Default(0.0)]
    Roll: Annotated[float, Default(0.0)]


class Quat(TypedDict):
    X: float
    Y: float
    Z: float
    W: float


class Transform(TypedDict):
    Rotation: Annotated[Quat, Default({"X": 0.0, "Y": 0.0, "Z": 0.0, "W": 1.0})]
    Translation: Annotated[Vector, Default({"X": 0.0, "Y": 0.0, "Z": 0.0})]
    Scale3D: Annotated[Vector, Default({"X": 1.0, "Y": 1.0, "Z": 1.0})]


class LinearColor(TypedDict):
    R: Fraction
    G: Fraction
    B: Fraction
    A: Annotated[Fraction, Default(1.0)]


class Color(TypedDict):
    B: _Byte
    G: _Byte
    R: _Byte
    A: Annotated[_Byte, Default(255)]


class Box(TypedDict):
    Min: Vector
    Max: Vector


def vector(values: Vec3) -> Vector:
    return {"X": values[0], "Y": values[1], "Z": values[2]}


def from_vector(value: Vector) -> Vec3:
    return (value["X"], value["Y"], value["Z"])


def rotator(values: Vec3) -> Rotator:
    return {"Pitch": values[0], "Yaw": values[1], "Roll": values[2]}


def from_rotator(value: Rotator) -> Vec3:
    return (value["Pitch"], value["Yaw"], value["Roll"])


def linear_color(values: Vec3) -> LinearColor:
    return {"R": values[0], "G": values[1], "B": values[2], "A": 1.0}


def from_linear_color(value: LinearColor) -> Vec3:
    return (value["R"], value["G"], value["B"])


def transform(value: records.Transform) -> Transform:
    x, y, z, w = rotator_to_quat(value.rotation).tolist()
    quat = Quat(X=x, Y=y, Z=z, W=w)
    return {"Rotation": quat, "Translation": vector(value.location), "Scale3D": vector(value.scale)}


def from_transform(value: Transform) -> records.Transform:
    quat = value["Rotation"]
    parts = (quat["X"], quat["Y"], quat["Z"], quat["W"])
    if math.hypot(*parts) < 1e-6:
        raise InvalidInput("A transform's Rotation is all zeros. No rotation is {X: 0, Y: 0, Z: 0, W: 1}.")
    return records.Transform(from_vector(value["Translation"]), quat_to_rotator(parts), from_vector(value["Scale3D"]))
