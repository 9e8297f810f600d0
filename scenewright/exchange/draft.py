"""What is asked of an import, and what a reader hands back."""

import hashlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scenewright.assets.files import encoded
from scenewright.assets.form import Asset, Material, Mesh, Mount, Part, Shape, Slot
from scenewright.assets.kit.solid import face_normals
from scenewright.core.arrays import Floats, Ints, Vec3, vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import matrix_to_rotator
from scenewright.core.units import MAX_LENGTH_CM

MAX_TRIANGLES = 3_000_000
_FURNITURE_SIZE = 60.0
_DENSITY, _SHELL = 1e-3, 8e-4  # kg/cm³ of a solid; kg/cm² of something so large that it would be made hollow


class Options(Struct, frozen=True, kw_only=True):
    name: str | None = None
    main: str | None = None  # which of the files is the model
    base: Literal["fixed", "floating"] | None = None  # of a robot
    units: str | None = None  # of a mesh, as are the rest
    up: Literal["x", "y", "z"] | None = None
    mass: float | None = None
    scale: float | None = None  # multiplies the size that its units give
    front: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = None  # the file's axis that it faces


class Piece(NamedTuple):
    mesh: Mesh
    material: Material
    link: int = 0  # 0 is what stays fixed, and N is what joint N - 1 moves
    node: int | None = None  # in `Asset.nodes`


class Draft(NamedTuple):
    """An asset that is not stored yet: each slot's material is the one at its place in `materials`."""

    asset: Asset
    materials: list[Material]
    origin: Vec3  # where the file's own origin is in the asset's space
    notes: list[str]
    concave: tuple[Floats, Ints] | None = None  # vertices and triangles that have no collider yet


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise InvalidInput(f"The model has {count:,} triangles, and the limit is {MAX_TRIANGLES:,}. Decimate it.")


def mount_by_size(longest: float) -> Mount:
    return "floor" if longest > _FURNITURE_SIZE else "surface"


def area_of(mesh: Mesh) -> float:
    return float(np.linalg.norm(face_normals(mesh.positions.astype(float), mesh.triangles), axis=1).sum() / 2)


def likely_mass(asset: Asset, volume: float | None = None) -> float:
    """As heavy as water, or as a shell of board if that is lighter. With no volume, its walls are thin for its size."""
    area = sum(area_of(part.mesh) for part in asset.parts)
    solid = _DENSITY * (abs(volume) if volume else 0.02 * area * np.ptp(asset.bounds, axis=0).max())
    return float(f"{max(min(solid, _SHELL * area), 1e-4):.3g}")


def assembled(name: str, pieces: Sequence[Piece]) -> tuple[Asset, list[Material], list[int]]:
    """An asset that has only its looks, with one part for each link and material; those materials; each part's link."""
    check_triangles(sum(len(piece.mesh.triangles) for piece in pieces))
    groups: dict[object, list[Piece]] = {}
    looks = {each: hashlib.sha256(encoded(each)[0]).digest() for each in {piece.material for piece in pieces}}
    for piece in pieces:
        groups.setdefault(looks[piece.material], []).append(piece)
    # The first slot takes paint, so the largest leads.
    by_slot = sorted(map(_tinted, groups.values()), key=lambda group: -sum(area_of(piece.mesh) for piece in group))
    parts, links = [], []
    for slot, group in enumerate(by_slot):
        for link in sorted({piece.link for piece in group}):
            members = [piece for piece in group if piece.link == link]
            mesh = _joined([piece.mesh for piece in members])
            parts.append(Part(name=f"link {link} slot {slot}", mesh=mesh, slot=slot, nodes=_nodes_of(members)))
            links.append(link)
    points = np.vstack([part.mesh.positions for part in parts])
    if not 1e-2 <= (size := float(np.ptp(points, axis=0).max())) <= MAX_LENGTH_CM:
        raise InvalidInput(f"The model would be {size:.3g} cm across. Check its units and its scale.")
    bounds, slots = (vec3(points.min(0)), vec3(points.max(0))), (Slot(material=""),) * len(by_slot)
    asset = Asset(
        name=name,
        parts=tuple(parts),
        slots=slots,
        bounds=bounds,
        colliders=(),
        proxy=(),
        mass=1.0,
        mount=mount_by_size(size),
    )
    return asset, [group[0].material for group in by_slot], links


def _tinted(group: list[Piece]) -> list[Piece]:
    """With the tint that all their vertex colours share moved into their material, where paint can replace it."""
    colors = [np.ones((1, 3)) if piece.mesh.colors is None else piece.mesh.colors for piece in group]
    if all(piece.mesh.colors is None for piece in group):
        return group
    tint = np.max([each.max(0) for each in colors], axis=0).clip(1e-4)
    is_even = all((each > tint - 1e-3).all() for each in colors)
    material = replace(group[0].material, color=vec3((tint * group[0].material.color).round(4)))
    return [
        piece._replace(material=material, mesh=replace(piece.mesh, colors=None if is_even else own / tint))
        for piece, own in zip(group, colors, strict=True)
    ]


def _nodes_of(pieces: list[Piece]) -> Ints | None:
    nodes = np.array([-1 if piece.node is None else piece.node for piece in pieces], np.int32)
    return nodes.repeat([len(piece.mesh.triangles) for piece in pieces]) if nodes.max() >= 0 else None


def _joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    arrays = {name: np.vstack([getattr(mesh, name) for mesh in meshes]) for name in ("positions", "normals", "uvs")}
    if meshes[0].colors is not None:
        arrays["colors"] = np.vstack(
            [np.broadcast_to(each.colors, each.positions.shape) for each in meshes if each.colors is not None]
        )
    triangles = np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    return Mesh(**{name: each.astype(np.float32) for name, each in arrays.items()}, triangles=triangles.astype("u4"))


def proxy_of(shape: Shape) -> Shape:
    """A hull becomes a box: along its own main axes, if that is much the smaller."""
    if shape.points is None:
        return shape
    axes = np.linalg.eigh(np.cov(shape.points.T)).eigenvectors
    axes *= np.sign(np.linalg.det(axes))
    along = shape.points @ axes
    if np.ptp(along, axis=0).prod() > 0.7 * np.prod(shape.size):
        return replace(shape, kind="box", points=None)
    center = vec3(shape.center + axes @ (along.min(0) + along.max(0)) / 2)
    size = vec3(np.ptp(along, axis=0))
    return Shape(kind="box", center=center, size=size, rotation=matrix_to_rotator(axes), slot=shape.slot)
