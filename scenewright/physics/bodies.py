"""Decides which actors of a scene move and which are obstacles. Nothing here loads a solver."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scenewright.assets.form import Asset, Slot
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.errors import NotFound, Refused, quoted
from scenewright.core.rotations import rotator_to_quat
from scenewright.physics.script import Script
from scenewright.scene.geometry import Geometry, placements
from scenewright.scene.records import GRAVITY_SETTING, Actor
from scenewright.scene.snapshot import Snapshot

EARTH = 981.0  # cm/s²
MAX_BODIES = 500
MAX_SHAPES = 20_000
# A scene with too many shapes keeps only the instances and fixed actors this near to something that moves.
_REACH_CM = 2_000.0
_FEW_SHAPES = 500  # With more than these in instances, those out of reach are always left out.
_HANGING_GAP_CM = 5.0


class Solid(Struct, frozen=True, eq=False):
    """A mesh at one place in the world. `linear` holds its rotation and scale."""

    mesh: str
    slots: tuple[Slot, ...]
    location: Floats
    linear: Floats
    mass: float
    id: str = ""  # its actor's
    joints: tuple[float, ...] = ()
    is_jointed: bool = False  # its joints move, and are not locked at those values
    friction: float | None = None
    bounce: float | None = None

    @property
    def scale(self) -> Vec3:
        return vec3(np.linalg.norm(self.linear, axis=0))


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
    gravity: float = EARTH
    timestep: float | None = None  # seconds; by default as fine as the scene needs
    fastest: float = 0.0  # cm/s at which anything is set moving

    @property
    def jointed(self) -> list[Solid]:
        solids = (*self.obstacles, *(solid for body in self.bodies for solid in body.solids))
        return [solid for solid in solids if solid.is_jointed]

    @property
    def can_move(self) -> bool:
        return bool(self.bodies or self.jointed)

    def locked(self) -> "World":
        """This world with every joint fixed at its value."""

        def lock(solids: tuple[Solid, ...]) -> tuple[Solid, ...]:
            return tuple(replace(solid, is_jointed=False) for solid in solids)

        bodies = tuple(replace(body, solids=lock(body.solids)) for body in self.bodies)
        return replace(self, bodies=bodies, obstacles=lock(self.obstacles))

    def holding(self, indices: Collection[int]) -> "World":
        """This world with some of its bodies turned into obstacles."""
        free = tuple(body for index, body in enumerate(self.bodies) if index not in indices)
        held = tuple(solid for index in indices for solid in self.bodies[index].solids)
        return replace(self, bodies=free, obstacles=self.obstacles + held)


class _Placed(NamedTuple):
    """Where an actor shows its mesh: once, or once for each instance."""

    actor: Actor
    mesh: str  # the pinned path of `asset`, which may be finer than the actor's own
    asset: Asset
    linears: Floats
    locations: Floats


def gather(
    snapshot: Snapshot,
    library: AssetLibrary,
    moving: Collection[str] | None = None,
    script: Script | None = None,
    *,
    whole: bool = False,
) -> World:
    """Sorts a scene into bodies and obstacles. Given `moving`, no other actor becomes a body, or moves a joint.

    The world has the scene's gravity, and suits the `script`. A `whole` one has every joint, even if nothing moves.
    """
    script = script or Script()
    swung = {kick.id for kick in script.kicks if kick.joints}
    for actor_id in moving or ():
        if actor_id not in snapshot:
            raise NotFound(f"No actor has the id {quoted(actor_id)}. Describe the scene to see its ids.")
    assets = {actor.id: asset for actor in snapshot if (asset := colliding_asset(actor, library))}
    roots = _free_actors(Geometry(snapshot, library), assets, None if moving is None else set(moving))
    if len(roots) > MAX_BODIES:
        raise Refused(
            f"{len(roots):,} objects would move, and physics takes at most {MAX_BODIES}. "
            "Name the ones that should move, or make the others Static."
        )
    jointed = {
        actor_id
        for actor_id, asset in assets.items()
        if asset.joints
        and not asset.stature
        and not (snapshot[actor_id].locked or _is_instanced(snapshot[actor_id]))
        # Doors and drawers are many, and slow a run, so they move only when they are named.
        and (actor_id in moving if moving is not None else asset.mjcf or whole or actor_id in swung)
    }
    if not (roots or jointed or whole):
        return World((), ())
    placed = {actor_id: _placed(snapshot[actor_id], library) for actor_id in assets}
    families = [
        [placed.pop(actor.id) for actor in (root, *snapshot.descendants(root.id)) if actor.id in placed]
        for root in roots
    ]
    fixed = list(placed.values())
    moving_shapes = sum(map(_shape_count, families))
    fastest = max((math.hypot(*kick.velocity) for kick in script.kicks), default=0.0)
    is_crowded = moving_shapes + _shape_count(fixed) > MAX_SHAPES
    has_scatter = _shape_count([each for each in fixed if _is_instanced(each.actor)]) > _FEW_SHAPES
    if (is_crowded or has_scatter) and not whole:
        starts = np.array([root.transform.location for root in (*roots, *map(snapshot.__getitem__, jointed))])
        reach = _REACH_CM + has_scatter * fastest**2 / EARTH  # as far as a throw can carry
        fixed = [_near(each, starts, reach) if is_crowded or _is_instanced(each.actor) else each for each in fixed]
    if (shapes := moving_shapes + _shape_count(fixed)) > MAX_SHAPES:
        raise Refused(
            f"The moving objects and their surroundings have {shapes:,} collision shapes, and physics takes at most "
            f"{MAX_SHAPES:,}. Turn off collision on small or scattered things."
        )
    guided = {guide.id for guide in script.guides if not guide.is_pushed}
    bodies = (_body(*pair, jointed) for pair in zip(roots, families, strict=True))
    return World(
        tuple(_in_hand(body) if body.id in guided else body for body in bodies),
        _solids(fixed, jointed),
        gravity_of(snapshot),
        fastest=fastest,
    )


def gravity_of(snapshot: Snapshot) -> float:
    """Downwards, in cm/s²."""
    settings = (dict(actor.settings) for actor in snapshot.unordered() if actor.class_name == "WorldSettings")
    return next((-float(each[GRAVITY_SETTING]) + 0.0 for each in settings if GRAVITY_SETTING in each), EARTH)


def free_actors(snapshot: Snapshot, library: AssetLibrary) -> list[Actor]:
    """Those that physics moves when none is named."""
    assets = {actor.id: asset for actor in snapshot if (asset := colliding_asset(actor, library))}
    return _free_actors(Geometry(snapshot, library), assets, None)


def is_free(geometry: Geometry, actor: Actor) -> bool:
    """Whether physics would move it, were it named and Movable."""
    if not (actor.mesh and colliding_asset(actor, geometry.library)):
        return False
    actor = replace(actor, components=(replace(actor.mesh, mobility="Movable"),))
    near = {
        each.id: asset
        for each in (actor, *geometry.with_role("wall", "ceiling"))
        if (asset := colliding_asset(each, geometry.library))
    }
    return actor in _free_actors(geometry.including([actor]), near, {actor.id})


def _in_hand(body: Body) -> Body:
    """Weightless, and too heavy for what it carries to push it off its path."""
    return replace(
        body, gravity=False, solids=tuple(replace(solid, mass=200 * max(solid.mass, 1)) for solid in body.solids)
    )


def colliding_asset(actor: Actor, library: AssetLibrary) -> Asset | None:
    component = actor.mesh
    if not (component and component.mesh and component.collision and actor.collision):
        return None
    asset = library.mesh(library.finest(component.mesh))
    return asset if asset.colliders else None


def _is_instanced(actor: Actor) -> bool:
    return actor.mesh is not None and actor.mesh.instances is not None


def _free_actors(geometry: Geometry, assets: dict[str, Asset], named: set[str] | None) -> list[Actor]:
    snapshot = geometry.snapshot
    holders: dict[str, list[Floats]] = {"wall": [], "ceiling": []}
    for actor_id, asset in assets.items():
        if asset.role in holders:
            holders[asset.role].extend(geometry.mesh_boxes(snapshot[actor_id]))

    def hangs(actor: Actor, asset: Asset) -> bool:
        if asset.mount not in holders:
            return False
        if not holders[asset.mount]:  # Rooms are often built without the ceiling that their lamp hangs from.
            return named is None
        low, high = geometry.mesh_boxes(actor)[0]
        gaps = (np.maximum(start - high, low - end).max() for start, end in holders[asset.mount])
        return any(gap <= _HANGING_GAP_CM for gap in gaps)

    def is_free(actor: Actor, asset: Asset) -> bool:
        if (
            actor.parent
            or actor.locked
            or actor.components[0].mobility != "Movable"
            or _is_instanced(actor)
            or asset.bolted
        ):
            return False
        if named is None:
            return asset.role == "object" and not hangs(actor, asset)
        return actor.id in named and asset.role in ("object", "covering") and not hangs(actor, asset)

    return [snapshot[actor_id] for actor_id, asset in assets.items() if is_free(snapshot[actor_id], asset)]


def _placed(actor: Actor, library: AssetLibrary) -> _Placed:
    assert actor.mesh and actor.mesh.mesh
    mesh = library.finest(actor.mesh.mesh)
    instances = actor.mesh.instance_array() if _is_instanced(actor) else None
    return _Placed(actor, mesh, library.mesh(mesh), *placements(actor.transform, instances))


def _near(placed: _Placed, starts: Floats, reach: float) -> _Placed:
    """Only the placements within reach of where some body starts."""
    spans = np.abs(placed.linears[:, :2]) @ np.abs(placed.asset.bounds).max(axis=0)
    near = np.zeros(len(spans), bool)
    for start in np.unique(starts[:, :2].round(-2), axis=0):
        near |= (np.abs(placed.locations[:, :2] - start) - spans).max(axis=1) <= reach
    return placed._replace(linears=placed.linears[near], locations=placed.locations[near])


def _shape_count(everything: list[_Placed]) -> int:
    return sum(len(placed.asset.colliders) * len(placed.locations) for placed in everything)


def _solids(everything: list[_Placed], jointed: Collection[str]) -> tuple[Solid, ...]:
    solids = []
    for actor, mesh, asset, linears, locations in everything:
        component = actor.mesh
        assert component
        for linear, location, volume in zip(linears, locations, np.abs(np.linalg.det(linears)), strict=True):
            mass = asset.mass * float(volume) if component.mass is None else component.mass
            own = actor.id, component.joints, actor.id in jointed, component.friction, component.bounce
            solids.append(Solid(mesh, component.slots or asset.slots, location, linear, mass, *own))
    return tuple(solids)


def _body(root: Actor, family: list[_Placed], jointed: Collection[str]) -> Body:
    assert root.mesh
    location, quat = np.array(root.transform.location), rotator_to_quat(root.transform.rotation)
    return Body(root.id, location, quat, _solids(family, jointed), root.mesh.gravity)
