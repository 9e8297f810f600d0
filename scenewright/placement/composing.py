"""One new asset from parts. A part is placed by what it touches, as things in a scene are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from scenewright.assets.form import Asset, Emitter, Mesh, Part, Shape, Slot
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix
from scenewright.placement.ledges import ledges
from scenewright.scene.convex import convex_of
from scenewright.scene.geometry import Body, body_of, bounds_of, boxes_overlap, enclosing
from scenewright.scene.records import Transform

Side: TypeAlias = Literal["top", "bottom", "front", "back", "left", "right"]
DIRECTIONS: dict[Side, Vec3] = {
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
    "front": (1, 0, 0),
    "back": (-1, 0, 0),
    "left": (0, -1, 0),
    "right": (0, 1, 0),
}
_FURNITURE_SIZE = 60.0
_MOST_COLLIDERS = 600


@dataclass(frozen=True)
class Piece:
    name: str
    asset: Asset
    slots: tuple[Slot, ...]
    pose: Transform

    @property
    def box(self) -> Floats:
        return bounds_of(self.asset, self.pose)

    def centred_at(self, point: Floats) -> "Piece":
        location = vec3(point - self.box.mean(0) + self.pose.location)
        return Piece(self.name, self.asset, self.slots, replace(self.pose, location=location))

    def against(self, other: "Piece", side: Side, offset: Floats, sink: float | None) -> "Piece":
        """Brought up to one side of another piece, and pressed into it so that round ones join."""
        direction = np.array(DIRECTIONS[side], float)
        start = self.centred_at(other.box.mean(0) + offset - direction * (offset @ direction))
        reach = float(np.ptp(other.box, axis=0).sum() + np.ptp(self.box, axis=0).sum())
        contacts = body_of(start.asset, start.pose).contacts(
            body_of(other.asset, other.pose), -direction, -reach, reach
        )
        if not contacts:
            size = " × ".join(f"{each:.0f}" for each in np.ptp(other.box, axis=0))
            raise InvalidInput(f"With that offset, {self.name} misses {other.name}, which is {size} cm along X, Y, Z.")
        if sink is None:
            is_round = any(shape.kind == "sphere" for each in (self, other) for shape in each.asset.colliders)
            thickness = min(np.ptp(each.box @ direction) for each in (self, other))
            sink = 0.2 * thickness * is_round
        distance = sink + min(contact.enter for contact in contacts) - offset @ direction
        return start.centred_at(start.box.mean(0) - direction * distance)

    def mirrored(self) -> "Piece":
        """Its twin across Y = 0."""
        (x, y, z), (pitch, yaw, roll), (depth, width, height) = self.pose.location, self.pose.rotation, self.pose.scale
        return Piece(
            self.name, self.asset, self.slots, Transform((x, -y, z), (pitch, -yaw, -roll), (depth, -width, height))
        )


def composed(name: str, pieces: Sequence[Piece]) -> Asset:
    """It faces +X, and its pivot is the centre of its base."""
    _require_joined(pieces)
    if (count := sum(len(piece.asset.colliders) for piece in pieces)) > _MOST_COLLIDERS:
        raise InvalidInput(f"The parts have {count} collision shapes, and an asset may have {_MOST_COLLIDERS}.")
    low, high = enclosing(np.array([piece.box for piece in pieces]))
    pivot = np.array([*(low + high)[:2] / 2, low[2]])
    slots: dict[Slot, int] = {}
    parts: list[Part] = []
    colliders: list[Shape] = []
    proxy: list[Shape] = []
    emitters: list[Emitter] = []
    # The first slot takes paint, so the largest piece leads.
    for piece in sorted(pieces, key=lambda each: -np.ptp(each.box, axis=0).prod()):
        pose, asset = replace(piece.pose, location=vec3(piece.pose.location - pivot)), piece.asset
        index = [slots.setdefault(slot, len(slots)) for slot in piece.slots]
        parts += [
            replace(each, name=piece.name, mesh=_mesh_at(each.mesh, pose, asset), slot=index[each.slot], nodes=None)
            for each in asset.parts
        ]
        colliders += [replace(_shape_at(each, pose, exact=True), slot=index[each.slot]) for each in asset.colliders]
        proxy += [replace(_shape_at(each, pose, exact=False), slot=index[each.slot]) for each in asset.proxy]
        emitters += [replace(each, location=vec3(pose.apply(np.array(each.location)))) for each in asset.emitters]
    return Asset(
        name=name,
        parts=tuple(parts),
        slots=tuple(slots),
        bounds=(vec3(low - pivot), vec3(high - pivot)),
        colliders=tuple(colliders),
        proxy=tuple(proxy),
        mass=float(sum(piece.asset.mass * abs(np.prod(piece.pose.scale)) for piece in pieces)),
        surfaces=tuple(ledges(Body.of([convex_of(shape) for shape in colliders]), np.eye(3))),
        emitters=tuple(emitters),
        has_front=True,
        mount="floor" if (high - low).max() > _FURNITURE_SIZE else "surface",
    )


def _require_joined(pieces: Sequence[Piece]) -> None:
    boxes = np.array([piece.box for piece in pieces])
    touching, reached = boxes_overlap(boxes[:, None], boxes, 0.5), np.arange(len(pieces)) == 0
    for _ in pieces:
        reached = touching[reached].any(0)
    if not reached.all():
        loose = pieces[int(reached.argmin())].name
        raise InvalidInput(
            f'{loose} would float apart from {pieces[0].name}. Give it "on", or move it until they touch.'
        )


def _mesh_at(mesh: Mesh, pose: Transform, owner: Asset) -> Mesh:
    linear = pose.linear()
    stretch = 1.0 if owner.provenance else np.abs(pose.scale).mean()  # An imported texture is pinned to its mesh.
    normals = mesh.normals @ np.linalg.inv(linear)
    return Mesh(
        positions=pose.apply(mesh.positions).astype(np.float32),
        normals=(normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-9)).astype(np.float32),
        uvs=(mesh.uvs * stretch).astype(np.float32),
        triangles=np.ascontiguousarray(mesh.triangles[:, ::-1]) if np.linalg.det(linear) < 0 else mesh.triangles,
        colors=mesh.colors,
    )


def _shape_at(shape: Shape, pose: Transform, exact: bool) -> Shape:
    """Of the same kind where scaling leaves it so, or where a likeness will do; and else a hull."""
    center, axes = pose.apply(np.array(shape.center)), pose.linear() @ rotator_to_matrix(shape.rotation)
    stretch = np.linalg.norm(axes, axis=0)
    axes, size = axes / stretch, stretch * shape.size
    is_square = np.allclose(axes.T @ axes, np.eye(3), atol=1e-6)
    is_round = np.ptp(size[: {"sphere": 3, "cylinder": 2}.get(shape.kind, 1)]) < 1e-6
    if exact and not (shape.kind != "hull" and is_square and is_round):
        points = convex_of(shape).transformed(pose.linear(), np.array(pose.location)).points - center
        return Shape(
            kind="hull", center=vec3(center), size=vec3(np.ptp(points, axis=0)), points=points.astype(np.float32)
        )
    left, _, right = np.linalg.svd(axes * [1, np.sign(np.linalg.det(axes)), 1])
    return replace(shape, center=vec3(center), size=vec3(size), rotation=matrix_to_rotator(left @ right))
