"""Small scenes of plain shapes whose sizes and materials the tests choose."""

import numpy as np
from msgspec import structs

from scenewright.assets.form import Asset, Material, Shape, Slot
from scenewright.core.rotations import quat_to_matrix, rotator_to_matrix
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot


def plain(library, kind, size, *, friction=0.6, bounce=0.3, mass=1.0, **traits):
    """The pinned path of one box, sphere or cylinder, with its pivot at the centre of its base."""
    x, y, z = size = (float(size),) * 3 if np.isscalar(size) else tuple(map(float, size))
    material = library.add_material(Material(name="plain", color=(0.5, 0.5, 0.5), friction=friction, bounce=bounce))
    shapes = (Shape(kind=kind, center=(0.0, 0.0, z / 2), size=size),)
    bounds = ((-x / 2, -y / 2, 0.0), (x / 2, y / 2, z))
    slots = (Slot(material=material),)
    return library.add_mesh(
        Asset(name=kind, parts=(), slots=slots, bounds=bounds, colliders=shapes, proxy=shapes, mass=mass, **traits)
    )


def put(library, actor_id, mesh, location=(0, 0, 0), rotation=(0, 0, 0), scale=(1, 1, 1), mobility="Movable"):
    return mesh_actor(library, actor_id, actor_id, mesh, Transform(location, rotation, scale), mobility)


def floor(library, **material):
    """A slab whose top is at Z = 0."""
    return put(library, "floor", plain(library, "box", (2000, 2000, 20), role="floor", **material), (0, 0, -20))


def location(frame, actor_id):
    return frame.locations[frame.ids.index(actor_id)]


def quat(frame, actor_id):
    return frame.quats[frame.ids.index(actor_id)]


def with_mesh(actor, **changes):
    """The actor with fields of its mesh component changed."""
    return structs.replace(actor, components=(structs.replace(actor.mesh, **changes), *actor.components[1:]))


def added(scene, *actors):
    return scene.changed({actor.id: actor for actor in actors})


def point(frame, actor_id, local):
    """Where a point given in an actor's own space is in the world."""
    return location(frame, actor_id) + quat_to_matrix(quat(frame, actor_id)) @ local


def slope(library, degrees, kind, *, friction):
    """A 20 cm "thing" on a ramp that falls towards -X, and the unit vector that points down the ramp."""
    tilt = (degrees, 0, 0)
    forward, _, up = rotator_to_matrix(tilt).T
    ramp = put(library, "ramp", plain(library, "box", (2000, 400, 20), friction=friction), tuple(-20 * up), tilt)
    thing = put(library, "thing", plain(library, kind, 20, friction=friction), rotation=tilt)
    return Snapshot([with_mesh(ramp, mobility="Static"), thing]), -forward
