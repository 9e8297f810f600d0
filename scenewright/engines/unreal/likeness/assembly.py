"""A likeness put together from what Unreal tells of each mesh: its bounds and its simple collision."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from scenewright.assets.form import Asset, Mount, Part, Role, Shape, Slot
from scenewright.assets.kit.solid import box_around
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.engines.unreal.likeness.fronts import with_front
from scenewright.engines.unreal.likeness.shapes import box_of, faces_of, hull, mesh_of, moved, points_of
from scenewright.engines.unreal.likeness.surfaces import surfaces_of
from scenewright.scene.convex import convex_of
from scenewright.scene.records import Transform

_SHEET, _SLAB = 0.1, 2.0  # the thickness given to a flat thing, and to a flat part of a building
_NEARLY = 0.1  # of a mesh's size: collision that falls short by less is meant to reach its bounds
_KG_PER_LITRE = 0.4
_MOST_STUDIED = 120


class Piece(NamedTuple):
    """One mesh of an actor. Bounds and colliders are in the mesh's space, and `transform` leads to the actor's."""

    bounds: tuple[Vec3, Vec3]
    colliders: tuple[Shape, ...] = ()
    transform: Transform = Transform()
    slot: int = 0


def likeness(
    name: str, source: str, pieces: Sequence[Piece], slots: tuple[Slot, ...], role: Role, mount: Mount
) -> Asset:
    """An asset that is drawn as its colliders and fills the true bounds. It needs at least one piece and one slot."""
    thickness = _SHEET if role in ("object", "covering") else _SLAB
    colliders: list[Shape] = []
    faces: dict[int, list[Floats]] = {}
    for piece in pieces:
        box, slot = np.sort(np.array(piece.bounds, float), axis=0), min(piece.slot, len(slots) - 1)
        shapes = _solids(piece.colliders, box, thickness)
        linear, offset = piece.transform.linear(), np.array(piece.transform.location)
        drawn = piece.transform.apply(stretched(np.vstack([faces_of(shape) for shape in shapes]), box))
        faces.setdefault(slot, []).append(drawn[:, ::-1] if np.linalg.det(linear) < 0 else drawn)
        if all(piece.transform.scale):
            in_place = piece.transform == Transform()
            colliders += [replace(each if in_place else moved(each, linear, offset), slot=slot) for each in shapes]
    parts = tuple(Part(name=f"part {slot}", mesh=mesh_of(np.vstack(each)), slot=slot) for slot, each in faces.items())
    low, high = box_of(np.vstack([each.reshape(-1, 3) for group in faces.values() for each in group]))
    asset = Asset(
        name=name,
        parts=parts,
        slots=slots,
        bounds=(vec3(low), vec3(high)),
        colliders=tuple(colliders),
        proxy=tuple(replace(each, kind="box", points=None) if each.kind == "hull" else each for each in colliders),
        mass=_mass_of(colliders),
        mount=mount,
        role=role,
        source=source,
        shape_from="collision" if all(piece.colliders for piece in pieces) else "bounds",
    )
    return studied(asset)


def studied(asset: Asset) -> Asset:
    """With the front and the surfaces that its colliders show."""
    if not 0 < len(asset.colliders) <= _MOST_STUDIED:
        return asset
    solids = [convex_of(shape) for shape in asset.colliders]
    asset = with_front(asset, solids)
    return asset if asset.role in ("wall", "ceiling") else replace(asset, surfaces=surfaces_of(asset, solids))


def stretched(faces: Floats, box: Floats) -> Floats:
    low, high = box_of(faces.reshape(-1, 3))
    return np.asarray(box[0] + (faces - low) / np.maximum(high - low, 1e-9) * (box[1] - box[0]))


def _solids(colliders: Sequence[Shape], box: Floats, thickness: float) -> list[Shape]:
    """Collision is often a little larger or smaller than its mesh, which would then seem to float or sink."""
    is_flat = np.ptp(box, axis=0) < _SHEET / 2
    if is_flat.any() or not colliders:
        return [box_around(np.array([np.where(is_flat, box[1] - thickness, box[0]), box[1]]))]
    every = [points_of(shape) for shape in colliders]
    span, size = box_of(np.vstack(every)), np.ptp(box, axis=0)
    reaches = np.abs(span - box) < _NEARLY * size
    shapes = []
    for shape, points in zip(colliders, every, strict=True):
        fitted = points.clip(*box)
        for side in (0, 1):
            fitted = np.where(reaches[side] & (np.abs(points - span[side]) < 1e-3 * size), box[side], fitted)
        is_round = shape.kind in ("sphere", "cylinder")
        if np.abs(fitted - points).max() <= (0.02 * min(shape.size) if is_round else 0.01):
            shapes.append(shape)
        elif np.ptp(fitted, axis=0).min() > 0:
            is_square = shape.kind == "box" and not any(angle % 90 for angle in shape.rotation)
            shapes.append(box_around(fitted) if is_square else hull(fitted))
    return shapes or [box_around(box)]


def _mass_of(colliders: Sequence[Shape]) -> float:
    """Larger things are hollower, so mass grows more slowly than volume, as it does in Unreal."""
    litres = sum(np.prod(shape.size) * (1 if shape.kind == "box" else 0.6) for shape in colliders) / 1000
    return max(float(_KG_PER_LITRE * min(litres, litres**0.75)), 1e-6)
