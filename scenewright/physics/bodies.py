"""Decides which actors of a scene move and which are obstacles. Nothing here loads a solver."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct

from scenewright.assets.form import Asset, Slot
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats
from scenewright.core.errors import NotFound, Refused, quoted
from scenewright.core.rotations import quat_to_matrix, rotator_to_quat
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Snapshot

MAX_BODIES = 500
MAX_SHAPES = 20_000
# A scene with too many shapes keeps only the instances and fixed actors this near to something that moves.
_REACH_CM = 2_000.0
_HANGING_GAP_CM = 5.0


class Solid(Struct, frozen=True, eq=False):
    """A mesh at one place in the world. `linear` holds its rotation and scale."""

    mesh: str
    slots: tuple[Slot, ...]
    location: Floats
    linear: Floats
    mass: float = 0.0


class Body(Struct, frozen=True, eq=False):
    """An actor that is free to move, with everything attached to it."""

    id: str
    location: Floats
    quat: Floats
    solids: tuple[Solid, ...]
    gravity: bool


class World(Struct, frozen=True, eq=False):
    """All that a solver needs to know of a scene, in Unreal's units."""

    bodies: tuple[Body, ...]
    obstacles: tuple[Solid, ...]


def gather(snapshot: Snapshot, library: AssetLibrary, moving: Collection[str] | None = None) -> World:
    """Sorts a scene into bodies and obstacles. Given `moving`, no other actor becomes a body."""
    for actor_id in moving or ():
        if actor_id not in snapshot:
            raise NotFound(f"No actor has the id {quoted(actor_id)}. Describe the scene to see its ids.")
    assets = {actor.id: asset for actor in snapshot if (asset := _colliding_asset(actor, library))}
    roots = _free_actors(snapshot, assets, None if moving is None else set(moving))
    if len(roots) > MAX_BODIES:
        raise Refused(
            f"{len(roots):,} objects would move, and physics takes at most {MAX_BODIES}. "
            "Name the ones that should move, or make the others Static."
        )
    if not roots:
        return World((), ())
    bodies = []
    spare_shapes = MAX_SHAPES
    for root in roots:
        assert root.mesh
        family = (root, *snapshot.descendants(root.id))
        members = [actor for actor in family if actor.id in assets and not _is_instanced(actor)]
        spare_shapes -= sum(len(assets[actor.id].colliders) for actor in members)
        solids = tuple(_solid(actor, assets.pop(actor.id)) for actor in members)
        location, quat = np.array(root.transform.location), rotator_to_quat(root.transform.rotation)
        bodies.append(Body(root.id, location, quat, solids, root.mesh.gravity))
    fixed = [(snapshot[actor_id], asset) for actor_id, asset in assets.items()]
    return World(tuple(bodies), _obstacles(fixed, np.array([body.location for body in bodies]), spare_shapes))


def _colliding_asset(actor: Actor, library: AssetLibrary) -> Asset | None:
    component = actor.mesh
    if not (component and component.mesh and component.collision and actor.collision):
        return None
    asset = library.mesh(component.mesh)
    return asset if asset.colliders else None


def _is_instanced(actor: Actor) -> bool:
    return actor.mesh is not None and actor.mesh.instances is not None


def _free_actors(snapshot: Snapshot, assets: dict[str, Asset], named: set[str] | None) -> list[Actor]:
    holders: dict[str, list[tuple[Floats, Floats]]] = {"wall": [], "ceiling": []}
    for actor_id, asset in assets.items():
        if asset.role in holders:
            holders[asset.role].append(_box(snapshot[actor_id], asset))

    def hangs(actor: Actor, asset: Asset) -> bool:
        if asset.mount not in holders:
            return False
        if not holders[asset.mount]:  # Rooms are often built without the ceiling that their lamp hangs from.
            return named is None
        low, high = _box(actor, asset)
        gaps = (np.maximum(start - high, low - end).max() for start, end in holders[asset.mount])
        return any(gap <= _HANGING_GAP_CM for gap in gaps)

    def is_free(actor: Actor, asset: Asset) -> bool:
        if actor.parent or actor.components[0].mobility != "Movable" or _is_instanced(actor):
            return False
        if named is None:
            return asset.role == "object" and not hangs(actor, asset)
        return actor.id in named and asset.role in ("object", "covering") and not hangs(actor, asset)

    return [snapshot[actor_id] for actor_id, asset in assets.items() if is_free(snapshot[actor_id], asset)]


def _box(actor: Actor, asset: Asset) -> tuple[Floats, Floats]:
    low, high = np.array(asset.bounds)
    centre = actor.transform.apply((low + high) / 2)
    half = np.abs(actor.transform.linear()) @ ((high - low) / 2)
    return centre - half, centre + half


def _solid(actor: Actor, asset: Asset) -> Solid:
    component, transform = actor.mesh, actor.transform
    assert component and component.mesh
    mass = asset.mass * abs(float(np.prod(transform.scale))) if component.mass is None else component.mass
    return Solid(component.mesh, component.slots or asset.slots, np.array(transform.location), transform.linear(), mass)


def _placements(actor: Actor) -> tuple[Floats, Floats]:
    """Where an actor shows its mesh: locations (N, 3) and linear maps (N, 3, 3), one for each instance."""
    assert actor.mesh
    if actor.mesh.instances is None:
        return np.array([actor.transform.location]), actor.transform.linear()[None]
    instances = actor.mesh.instance_array().astype(float)
    linears = quat_to_matrix(instances[:, 3:7]) * instances[:, None, 7:]
    return actor.transform.apply(instances[:, :3]), actor.transform.linear() @ linears


def _obstacles(fixed: list[tuple[Actor, Asset]], starts: Floats, spare_shapes: int) -> tuple[Solid, ...]:
    placed = [(actor, asset, *_placements(actor)) for actor, asset in fixed]

    def shape_count() -> int:
        return sum(len(asset.colliders) * len(locations) for _, asset, locations, _ in placed)

    if shape_count() > spare_shapes:
        low, high = starts[:, :2].min(axis=0), starts[:, :2].max(axis=0)
        for index, (actor, asset, locations, linears) in enumerate(placed):
            spans = np.abs(linears[:, :2]) @ np.abs(asset.bounds).max(axis=0)
            gaps = np.maximum(low - locations[:, :2], locations[:, :2] - high) - spans
            near = gaps.max(axis=1) <= _REACH_CM
            placed[index] = (actor, asset, locations[near], linears[near])
    if shape_count() > spare_shapes:
        raise Refused(
            f"The moving objects and their surroundings have {MAX_SHAPES - spare_shapes + shape_count():,} collision "
            f"shapes, and physics takes at most {MAX_SHAPES:,}. Turn off collision on small or scattered things."
        )
    return tuple(
        Solid(actor.mesh.mesh, actor.mesh.slots or asset.slots, location, linear)
        for actor, asset, locations, linears in placed
        if actor.mesh and actor.mesh.mesh
        for location, linear in zip(locations, linears, strict=True)
    )
