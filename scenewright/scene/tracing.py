"""Line traces, against colliders or against the visible triangles."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scenewright.assets.form import Asset, Part
from scenewright.assets.posing import posed_links, unposed
from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene import convex
from scenewright.scene.convex import NO_DIRECTIONS, Convex
from scenewright.scene.cutaway import cut_away
from scenewright.scene.geometry import Geometry, body_of
from scenewright.scene.records import Actor, Transform, View


class Hit(NamedTuple):
    actor: Actor
    item: int  # which instance, or 0
    distance: float
    point: Floats
    normal: Floats


def trace(
    geometry: Geometry, start: Floats, end: Floats, accept: Callable[[Actor], bool], *, triangles: bool
) -> Hit | None:
    """The first of the accepted actors that the line meets. A solid that it starts in is passed through."""
    length = float(np.linalg.norm(end - start))
    if length < 1e-9:
        return None
    direction = (end - start) / length
    best: Hit | None = None
    for actor in filter(accept, geometry.meshes_near(np.sort([start, end], axis=0))):
        asset = geometry.asset(actor)
        assert asset
        entries = _entries(geometry.mesh_boxes(actor), start, direction, length)
        items = np.flatnonzero(np.isfinite(entries))
        items = items[entries[items].argsort()]
        for item, linear, offset in zip(items, *geometry.mesh_placements(actor, items), strict=False):
            if entries[item] > length:
                break
            # In the asset's own space the direction keeps its scale, so distances stay the world's.
            inverse = np.linalg.inv(linear)
            cast = _cast_at_triangles if triangles else _cast_at_colliders
            distance, normal = cast(asset, inverse @ (start - offset), inverse @ direction)
            if distance <= length:
                length, normal = distance, normal @ inverse
                best = Hit(actor, int(item), distance, start + direction * distance, normal / np.linalg.norm(normal))
    return best


def pick(geometry: Geometry, view: View, x: float, y: float, aspect: float) -> Hit | None:
    """What a viewport shows at a point, from (0, 0) at the top left to (1, 1)."""
    half_width = math.tan(math.radians(view.fov) / 2)
    ray = rotator_to_matrix(view.rotation) @ [1.0, (2 * x - 1) * half_width, (1 - 2 * y) * half_width / aspect]
    gone = cut_away(geometry.snapshot, geometry.library, view.location)

    def shown(actor: Actor) -> bool:
        return not actor.hidden and actor.components[0].visible and actor.id not in gone

    eye = np.array(view.location)
    return trace(geometry, eye, eye + ray * 1e6, shown, triangles=True)


def _entries(boxes: Floats, start: Floats, direction: Floats, length: float) -> Floats:
    """How far along the line it enters each box, or inf."""
    padded = boxes + np.array([[-1e-3], [1e-3]])
    times = np.sort((padded - start) / np.where(np.abs(direction) < 1e-12, 1e-12, direction), axis=1)
    entries = np.maximum(times[:, 0].max(1), 0)
    return np.where(entries <= np.minimum(times[:, 1].min(1), length), entries, np.inf)


def _cast_at_colliders(asset: Asset, origin: Floats, direction: Floats) -> tuple[float, Floats]:
    speed = float(np.linalg.norm(direction))
    point = Convex(origin[None], NO_DIRECTIONS, NO_DIRECTIONS)
    body = body_of(asset, Transform())
    crossed = np.flatnonzero(np.isfinite(_entries(body.boxes, origin, direction, math.inf)))
    contacts = (convex.sweep(point, body.solids[index], direction / speed) for index in crossed.tolist())
    hits = [(contact.enter / speed, contact.normal) for contact in contacts if contact and contact.enter >= 0]
    return min(hits, key=lambda hit: hit[0], default=(math.inf, direction))


def _cast_at_triangles(asset: Asset, origin: Floats, direction: Floats) -> tuple[float, Floats]:
    """The ray is taken to each link where that lies with every joint at 0, so that no vertex has to be moved."""
    parts, hits = unposed(asset).parts, [(math.inf, direction)]
    for link, frame in posed_links(asset) if asset.joints else ():
        back = np.linalg.inv(frame[:3, :3])
        start, way = back @ (origin - frame[:3, 3]), back @ direction
        if link.parts and np.isfinite(_entries(link.box[None], start, way, math.inf)[0]):
            distance, normal = _cast_at_parts([parts[index] for index in link.parts], start, way)
            hits.append((distance, normal @ back))
    return min(hits, key=lambda hit: hit[0]) if asset.joints else _cast_at_parts(parts, origin, direction)


def _cast_at_parts(parts: Sequence[Part], origin: Floats, direction: Floats) -> tuple[float, Floats]:
    a, b, c = np.vstack([part.mesh.positions[part.mesh.triangles] for part in parts]).transpose(1, 0, 2) - origin
    normals = np.cross(b - a, c - a)
    facing = normals @ direction
    inside = facing < -1e-12
    for first, second in ((a, b), (b, c), (c, a)):
        inside &= np.cross(first, second) @ direction <= 1e-9
    distances = np.full(len(a), math.inf)
    distances[inside] = np.einsum("ij,ij->i", a[inside], normals[inside]) / facing[inside]
    distances[distances < 0] = math.inf
    nearest = int(distances.argmin())
    return float(distances[nearest]), normals[nearest]
