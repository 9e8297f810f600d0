"""Where actors are: their bounds, their solids, and what touches what."""

import functools
import itertools
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from scenewright.assets.form import Asset, Joint, Shape, Slot
from scenewright.assets.labels import kind_labelled
from scenewright.assets.library import AssetLibrary, name_in
from scenewright.assets.posing import outline, posed, posed_links, unposed, values_of
from scenewright.core.arrays import Floats, Ints, Vec3, vec3
from scenewright.core.caches import Recent, forget_with_assets, per_asset
from scenewright.core.rotations import look_along, normalize_degrees, quat_to_matrix, rotator_to_matrix
from scenewright.scene import convex
from scenewright.scene.convex import Contact, Convex
from scenewright.scene.indexes import Boxes, Grouped
from scenewright.scene.records import Actor, Transform
from scenewright.scene.snapshot import Snapshot, creation_order

Measured = TypeVar("Measured")
DOWN = np.array([0.0, 0.0, -1.0])
# Centimetres. Solids may overlap by TOUCH and still only touch; a thing within REST of another's top rests on it.
TOUCH = 0.05
REST = 0.5
_BY_EYE = 2.0  # in its place for a foreign actor, which somebody may have set down by eye
_BACKED = 12.0  # this near a wall, a thing has its back to it
_ALL = slice(None)
_BACKDROP = 10_000.0  # a foreign mesh this large that does not collide, such as a sky dome, is near nothing


@dataclass(frozen=True, eq=False)
class Body:
    """The convex pieces of one thing, with the box (2, 3) of each."""

    solids: Sequence[Convex]
    boxes: Floats

    @classmethod
    def of(cls, solids: list[Convex]) -> "Body":
        return cls(solids, np.array([solid.box() for solid in solids]).reshape(-1, 2, 3))

    def box(self) -> Floats:
        return enclosing(self.boxes)

    def within(self, box: Floats) -> "Body":
        chosen = np.flatnonzero(boxes_overlap(self.boxes, box, 1))
        return Body([self.solids[index] for index in chosen.tolist()], self.boxes[chosen])

    def moved(self, offset: Floats) -> "Body":
        return Body([solid.moved(offset) for solid in self.solids], self.boxes + offset)

    def extent(self, axes: Floats) -> tuple[Floats, Floats]:
        """The least and greatest coordinate along each of (N, 3) axes."""
        spans = np.array([solid.extent(axes) for solid in self.solids])
        return spans[:, 0].min(0), spans[:, 1].max(0)

    def tops(self, places: Floats) -> Floats:
        """Its greatest height over each of the places (N, 2), or -inf."""
        tops = np.full(len(places), -np.inf)
        span = np.array([places.min(0), places.max(0)])
        near = np.flatnonzero(boxes_overlap(self.boxes[..., :2], span, TOUCH))
        if isinstance(self.solids, convex.OnDemand):
            (x0, y0), (x1, y1) = self.boxes[near, :, :2].transpose(1, 2, 0)
            x, y = places.T[..., None]
            rows, columns = np.nonzero((x0 - TOUCH <= x) & (x <= x1 + TOUCH) & (y0 - TOUCH <= y) & (y <= y1 + TOUCH))
            np.maximum.at(tops, rows, self.solids.tops(near[columns], places[rows]))
            return tops
        for index in near.tolist():
            low, high = self.boxes[index, :, :2]
            under = ((low <= places) & (places <= high)).all(1)
            tops[under] = np.maximum(tops[under], self.solids[index].heights(places[under])[1])
        return tops

    def penetration(self, other: "Body", ignore_below: float = TOUCH) -> float:
        pairs = np.argwhere(boxes_overlap(self.boxes[:, None], other.boxes, -ignore_below))
        return max((convex.penetration(self.solids[i], other.solids[j], ignore_below) for i, j in pairs), default=0.0)

    def pierces(self, other: "Body", depth: float) -> bool:
        """A quick test that finds most deep overlaps: whether a corner or the middle of one lies in the other."""
        pairs = np.argwhere(boxes_overlap(self.boxes[:, None], other.boxes, -depth))
        return any(
            second.holds(np.vstack([first.points, first.points.mean(0)]), depth)
            for i, j in pairs
            for first, second in ((self.solids[i], other.solids[j]), (other.solids[j], self.solids[i]))
        )

    def contacts(self, other: "Body", direction: Floats, start: float, end: float) -> list[Contact]:
        """Where this body, moved from `start` to `end` times `direction`, overlaps `other`."""
        pairs = np.argwhere(boxes_overlap(swept(self.boxes, direction, start, end)[:, None], other.boxes, TOUCH))
        found = (convex.sweep(self.solids[i], other.solids[j], direction, TOUCH, (start, end)) for i, j in pairs)
        return [contact for contact in found if contact and contact.enter <= end and contact.leave > start + TOUCH]


BOX_EDGES = np.array([(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit])


def corners_of(box: Floats | tuple[Vec3, Vec3]) -> Floats:
    """(8, 3), in the order that `BOX_EDGES` joins."""
    return np.array(list(itertools.product(*np.transpose(box))))


def enclosing(boxes: Floats) -> Floats:
    """The box around boxes (N, 2, 3)."""
    return np.array([boxes[:, 0].min(0), boxes[:, 1].max(0)])


def boxes_overlap(a: Floats, b: Floats, margin: float = 0.0) -> Ints:
    """Whether boxes (..., 2, 3) come within `margin` of each other. Broadcasts."""
    return np.asarray(((a[..., 0, :] < b[..., 1, :] + margin) & (b[..., 0, :] < a[..., 1, :] + margin)).all(-1))


def swept(boxes: Floats, direction: Floats, start: float, end: float) -> Floats:
    return np.asarray(boxes + np.sort([direction * start, direction * end], axis=0))


def placements(transform: Transform, instances: Floats | None) -> tuple[Floats, Floats]:
    """Linear maps (N, 3, 3) and offsets (N, 3) of an actor's mesh: one, or one for each instance."""
    if instances is None:
        return transform.linear()[None], np.array([transform.location])
    local = quat_to_matrix(instances[:, 3:7]) * instances[:, None, 7:]
    return transform.linear() @ local, transform.apply(instances[:, :3].astype(float))


def _boxes_around(asset: Asset, linears: Floats, offsets: Floats) -> Floats:
    low, high = np.array(asset.bounds)
    centers, halves = linears @ ((low + high) / 2) + offsets, np.abs(linears) @ ((high - low) / 2)
    return np.stack([centers - halves, centers + halves], axis=1)


def _boxes_of_instances(asset: Asset, transform: Transform, instances: bytes) -> tuple[Floats, Floats | None]:
    """The box of each, and of them all."""
    boxes = _boxes_around(asset, *placements(transform, np.frombuffer(instances, "<f4").reshape(-1, 10)))
    return boxes, enclosing(boxes) if len(boxes) else None


_recent_boxes = Recent(_boxes_of_instances, megabytes=128)
_instance_boxes = _recent_boxes.get
forget_with_assets(_recent_boxes.clear)


def _is_relief(asset: Asset) -> bool:
    """Land of our own that is not flat. It has thousands of colliders."""
    return asset.role == "ground" and not (asset.source or asset.surfaces) and bool(asset.colliders)


@per_asset(1024)
def _local_solids(asset: Asset) -> list[Convex]:
    """A mesh that came without colliders is as solid as its bounds."""
    if asset.colliders and (plain := unposed(asset)) is not asset:
        solids = list(_local_solids(plain))
        for link, frame in posed_links(asset):
            for index in link.colliders:
                solids[index] = solids[index].transformed(frame[:3, :3], frame[:3, 3])
        return solids
    low, high = np.array(asset.bounds)
    bounds = Shape(kind="box", center=vec3((low + high) / 2), size=vec3(np.maximum(high - low, TOUCH)))
    return [convex.convex_of(shape) for shape in asset.colliders or [bounds]]


_vertices = per_asset(512)(outline)


@per_asset(4096)
def body_of(asset: Asset, transform: Transform) -> Body:
    linear, offset = transform.linear(), np.array(transform.location)
    if _is_relief(asset):
        solids = convex.OnDemand(asset.colliders, linear, offset)
        return Body(solids, solids.boxes())
    return Body.of([solid.transformed(linear, offset) for solid in _local_solids(asset)])


@per_asset(4096)
def _turned_bounds(asset: Asset, rotation: Vec3, scale: Vec3) -> Floats:
    points = Transform(rotation=rotation, scale=scale).linear() @ _vertices(asset).T
    return np.array([points.min(1), points.max(1)])


@per_asset(1 << 15)
def bounds_of(asset: Asset, transform: Transform) -> Floats:
    """The exact world-aligned box (2, 3) of the meshes."""
    return np.asarray(_turned_bounds(asset, transform.rotation, transform.scale) + transform.location)


@functools.lru_cache(maxsize=4096)
def rests_on(upper: Body, lower: Body, slack: float) -> bool:
    """Cached by identity, which `body_of` keeps from one revision to the next."""
    return any(
        hit.enter > -2 * slack and hit.normal[2] > 0.04 for hit in upper.contacts(lower, DOWN, -2 * slack, slack)
    )


@per_asset(8)
def _measurements(building: Hashable) -> dict[Hashable, object]:
    return {}


def facing_of(asset: Asset | None, pose: Transform) -> float:
    """The yaw of an asset's front, by the asset alone."""
    if not (asset and asset.source):
        return pose.rotation[1]
    way = rotator_to_matrix(pose.rotation) * np.sign(pose.scale) @ rotator_to_matrix((0.0, asset.front, 0.0))[:, 0]
    turn = 90 * round((look_along(way)[1] - pose.rotation[1]) / 90) if abs(way[2]) < 0.9 else 0
    return normalize_degrees(pose.rotation[1] + turn)


def _mesh_path(actor: Actor) -> tuple[str, ...]:
    return (mesh.mesh,) if (mesh := actor.mesh) and mesh.mesh else ()


class Geometry:
    """Questions about one snapshot."""

    def __init__(self, snapshot: Snapshot, library: AssetLibrary) -> None:
        self.snapshot, self.library = snapshot, library

    def asset(self, actor: Actor) -> Asset | None:
        """The finest form of it that the library knows, with its joints as the actor has them."""
        if not ((mesh := actor.mesh) and mesh.mesh):
            return None
        return posed(self.library.mesh(self.library.finest(mesh.mesh)), mesh.joints, actor.transform.scale)

    def joints(self, actor: Actor) -> list[tuple[Joint, float]]:
        """Each of its joints, with its value."""
        if not (actor.mesh and actor.mesh.mesh):
            return []
        asset = self.library.mesh(actor.mesh.mesh)
        return list(zip(asset.joints, values_of(asset, actor.mesh.joints), strict=True))

    def mass(self, actor: Actor) -> float:
        """In kilograms."""
        if not (actor.mesh and (asset := self.asset(actor))):
            return 0.0
        return float(actor.mesh.mass or asset.mass * abs(math.prod(actor.transform.scale)))

    def kind(self, actor: Actor) -> str | None:
        """The name of an actor's asset."""
        return name_in(actor.mesh.mesh) if actor.mesh and actor.mesh.mesh else None

    def is_foreign(self, actor: Actor) -> bool:
        """Whether its mesh is from a user's Unreal project, and so keeps none of the catalogue's conventions."""
        return bool((asset := self.asset(actor)) and asset.source)

    def built_in(self, actor: Actor) -> str | None:
        """Its kind, unless it is foreign: a user's mesh may be named "wall" too."""
        return None if self.is_foreign(actor) else self.kind(actor)

    def sort(self, actor: Actor) -> str | None:
        """Its kind or, if it is foreign, the catalogue's kind that its names suggest."""
        if not self.is_foreign(actor):
            return self.kind(actor)
        return kind_labelled(actor.label) or kind_labelled(str(self.kind(actor)))

    def facing(self, actor: Actor) -> float:
        """The yaw of its front. Of what has none, the yaw of one of its sides."""
        asset = self.asset(actor)
        yaw = facing_of(asset, actor.transform)
        if asset and asset.front_assumed:  # A guess that looks into a wall is the wrong way round.
            way, body = rotator_to_matrix((0.0, yaw, 0.0))[:, 0], body_of(asset, actor.transform)
            ahead = swept(
                np.array([body.box().mean(0)] * 2), way, 0, float(np.ptp(body.extent(way[None]))) / 2 + _BACKED
            )
            walls = (self.body(each, ahead) for each in self.meshes_near(ahead) if self.role(each) == "wall")
            if any(
                hit.normal @ way < -0.99
                for wall in walls
                for hit in body.contacts(wall, way, -_BACKED, _BACKED)
                if abs(hit.enter) < _BACKED
            ):
                return normalize_degrees(yaw + 180)
        return yaw

    def with_role(self, *roles: str) -> list[Actor]:
        """Of the building and the ground, hidden or not, in the order in which they were made."""
        return [actor for actor, role in self._building if role in roles]

    @cached_property
    def has_terrain(self) -> bool:
        """Whether there is ground on which things stand tilted: our own hills, or any from a user's level."""
        return any(self.is_foreign(each) or self.is_relief(each) for each in self.with_role("ground"))

    def is_grown(self, actor: Actor) -> bool:
        """Whether it is attached to a generator."""
        return bool((parent := self.snapshot.get(actor.parent or "")) and parent.pcg)

    def is_relief(self, actor: Actor) -> bool:
        """Whether it is generated land, with hills."""
        return self.role(actor) == "ground" and bool((asset := self.asset(actor)) and _is_relief(asset))

    def of_building(self, key: Hashable, measure: Callable[[], Measured]) -> Measured:
        """What depends only on the building and the ground is measured once, for all snapshots that share them."""
        if key not in self._measured:
            self._measured[key] = measure()
        return cast(Measured, self._measured[key])

    @cached_property
    def _measured(self) -> dict[Hashable, object]:
        return _measurements(tuple((actor, self.asset(actor)) for actor, role in self._building if role != "covering"))

    @cached_property
    def _building(self) -> list[tuple[Actor, str]]:
        roles = {mesh: str(self.role(self._by_mesh.first(mesh))) for mesh in self._by_mesh}
        found = [(actor, role) for mesh, role in roles.items() if role != "object" for actor in self._by_mesh[mesh]]
        return sorted(found, key=lambda pair: creation_order(pair[0].id))

    @cached_property
    def _by_mesh(self) -> Grouped[str]:
        return Grouped(self.snapshot, _mesh_path)

    def role(self, actor: Actor) -> str | None:
        return self.library.mesh(self.library.finest(actor.mesh.mesh)).role if actor.mesh and actor.mesh.mesh else None

    def slot_color(self, slot: Slot) -> Vec3:
        return slot.color or self.library.material(slot.material).color

    def color(self, actor: Actor) -> Vec3 | None:
        """The main colour, in linear RGB. That of a user's material is unknown unless a parameter holds it."""
        if not (actor.mesh and actor.mesh.slots):
            return None
        material = self.library.material((slot := actor.mesh.slots[0]).material)
        return slot.color or (None if material.source and not material.color_parameter else material.color)

    def bounds(self, actor: Actor) -> Floats | None:
        if not (actor.mesh and actor.mesh.mesh):
            return None
        if actor.mesh.instances is not None:
            return _instance_boxes(self.asset(actor), actor.transform, actor.mesh.instances)[1]
        # Not of the finest form: bounds are reported and indexed, and change only with a revision.
        asset = posed(self.library.mesh(actor.mesh.mesh), actor.mesh.joints, actor.transform.scale)
        return bounds_of(asset, actor.transform)

    def box(self, actor: Actor) -> Floats:
        """The bounds, or the pivot alone for an actor that has none. A generator's is around what is attached."""
        bounds = self.bounds(actor)
        if bounds is None and actor.pcg and (parts := self.snapshot.children(actor.id)):
            return enclosing(np.array([self.box(each) for each in parts]))
        return np.array([actor.transform.location] * 2) if bounds is None else bounds

    def vertices(self, actor: Actor) -> Floats:
        """(N, 3) in the world. Of what is not one mesh, the corners of its box."""
        if (asset := self.asset(actor)) and actor.mesh and actor.mesh.instances is None:
            return actor.transform.apply(_vertices(asset))
        return corners_of(self.box(actor))

    def mesh_placements(self, actor: Actor, chosen: Ints | slice = _ALL) -> tuple[Floats, Floats]:
        mesh = actor.mesh
        rows = mesh.instance_array()[chosen] if mesh and mesh.instances is not None else None
        return placements(actor.transform, rows)

    def mesh_boxes(self, actor: Actor) -> Floats:
        """(N, 2, 3): a box around each of `mesh_placements`."""
        asset = self.asset(actor)
        assert asset
        if actor.mesh and actor.mesh.instances is not None:
            return _instance_boxes(asset, actor.transform, actor.mesh.instances)[0]
        return _boxes_around(asset, *self.mesh_placements(actor))

    def body(self, actor: Actor, near: Floats | None = None) -> Body:
        """An actor's solids in the world. Of instances and of land, only those that reach into the box `near`."""
        if (asset := self.asset(actor)) is None:
            return Body.of([])
        if actor.mesh and actor.mesh.instances is None:
            body = body_of(asset, actor.transform)
            return body.within(near) if near is not None and _is_relief(asset) else body
        chosen = _ALL if near is None else np.flatnonzero(boxes_overlap(self.mesh_boxes(actor), near, 1))
        places = zip(*self.mesh_placements(actor, chosen), strict=True)
        return Body.of([solid.transformed(*place) for place in places for solid in _local_solids(asset)])

    @cached_property
    def _index(self) -> Boxes:
        return Boxes.of(self.snapshot, self._indexed_bounds)

    def _indexed_bounds(self, actor: Actor) -> Floats | None:
        return None if (bounds := self.bounds(actor)) is None or self._is_backdrop(actor, bounds) else bounds

    def _is_backdrop(self, actor: Actor, bounds: Floats) -> bool:
        collides = actor.collision and actor.mesh and actor.mesh.collision
        return not collides and self.is_foreign(actor) and bool(np.ptp(bounds, axis=0).min() > _BACKDROP)

    def without(self, ids: Iterable[str]) -> "Geometry":
        """The same scene, as if these actors were not in it."""
        return self._changed(dict.fromkeys(ids))

    def including(self, actors: Sequence[Actor]) -> "Geometry":
        """The same scene with these actors, in place of any that have their ids."""
        return self._changed({actor.id: actor for actor in actors})

    def _changed(self, actors: dict[str, Actor | None]) -> "Geometry":
        if not actors:
            return self
        _ = self._index, self._by_mesh  # Made here, they serve the scene's later revisions too.
        return Geometry(self.snapshot.changed(actors), self.library)

    def meshes_near(self, box: Floats, margin: float = REST) -> list[Actor]:
        """In the order in which they were made."""
        return [self.snapshot[each] for each in sorted(self._index.near(box, margin), key=creation_order)]

    def obstacles(
        self, box: Floats, ignore: Collection[str] = (), *, yielding: bool = False
    ) -> Iterator[tuple[Actor, Body]]:
        """The colliding actors near a box. Those that would make way count only if `yielding` ones are asked for."""
        for actor in self.meshes_near(box):
            if actor.yields and not yielding:
                continue
            if actor.id not in ignore and actor.collision and actor.mesh and actor.mesh.collision:
                body = self.body(actor, box)
                if body.solids:
                    yield actor, body

    def collisions(self, body: Body, ignore: Collection[str] = (), deeper_than: float = TOUCH) -> Iterator[Actor]:
        for actor, other in self.obstacles(body.box(), ignore) if body.solids else ():
            if body.penetration(other, deeper_than):
                yield actor

    def contacts(
        self, body: Body, direction: Floats, start: float, end: float, ignore: Collection[str] = ()
    ) -> list[tuple[Contact, Actor]]:
        """All that a body meets while it moves from `start` to `end` times a unit `direction`, in order."""
        if not body.solids:
            return []
        found = [
            (contact, actor)
            for actor, other in self.obstacles(swept(body.box(), direction, start, end), ignore)
            for contact in body.contacts(other, direction, start, end)
        ]
        return sorted(found, key=lambda pair: pair[0].enter)

    def supports(self, actor: Actor) -> list[Actor]:
        """What an actor rests on, as geometry shows."""
        if not actor.mesh or actor.mesh.instances is not None or self.is_relief(actor):
            return []
        if not (body := self.body(actor)).solids:
            return []
        slack = _BY_EYE if self.is_foreign(actor) else REST
        near = self.obstacles(swept(body.box(), DOWN, -2 * slack, slack), {actor.id}, yielding=True)
        found = [(other, its) for other, its in near if rests_on(body, its, slack)]
        return [other for other, its in found if rests_on(body, its, REST)] or [other for other, _ in found]

    def carried_by(self, actor: Actor) -> list[Actor]:
        """What rests on an actor, directly or on top of such things, and on nothing else."""
        if self.role(actor) not in ("object", "covering"):
            return []
        carriers = [actor, *self.snapshot.descendants(actor.id)]
        carrying = {carrier.id for carrier in carriers}
        carried: list[Actor] = []
        for carrier in carriers:
            box = self.box(carrier)
            for other in self.meshes_near(box, _BY_EYE):
                if other.id in carrying or other.parent or self.role(other) not in ("object", "covering"):
                    continue
                below = self.supports(other) if self.box(other)[0, 2] > box[0, 2] else []
                if below and all(support.id in carrying for support in below):
                    carried.append(other)
                    carriers.extend(new := [other, *self.snapshot.descendants(other.id)])
                    carrying.update(each.id for each in new)
        return carried
