"""Which things move by themselves."""

from typing import Literal

from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor


def character_of(geometry: Geometry, actor: Actor) -> Literal["creature"] | None:
    mesh = actor.mesh
    if not (mesh and mesh.mesh and mesh.instances is None):
        return None
    return "creature" if geometry.library.mesh(mesh.mesh).creature else None
