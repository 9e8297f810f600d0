"""Which walls, ceilings and floors a viewport leaves out, so that a camera outside a room sees into it."""

from typing import NamedTuple

import numpy as np

from scenewright.assets.form import Role
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, Vec3
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.walls import turns_its_back


class _Slab(NamedTuple):
    actor: Actor
    role: Role
    low: Floats
    high: Floats

    def local(self, points: Floats | Vec3) -> Floats:
        pose = self.actor.transform
        return np.asarray(np.subtract(points, pose.location) @ rotator_to_matrix(pose.rotation) / pose.scale)

    def center(self) -> Floats:
        return self.actor.transform.apply((self.low + self.high) / 2)


def cut_away(snapshot: Snapshot, library: AssetLibrary, eye: Vec3) -> set[str]:
    """Ids of the actors that stand between `eye` and a room.

    - A wall goes, with what is attached to it, when `eye` is behind it and more of a building is in front of it.
      A foreign wall has no front, and goes when its room is on the other side.
    - A ceiling goes when `eye` is above it, and with any wall, since it would otherwise hang in the air.
    - Floors and ground go when `eye` is below them all.
    """
    slabs = _slabs(snapshot, library)
    built = np.array([slab.center() for slab in slabs if slab.role != "ground"])
    ceilings = [(slab, slab.local(eye)) for slab in slabs if slab.role == "ceiling"]
    floors = [slab for slab in slabs if slab.role in ("floor", "ground")]
    geometry = Geometry(snapshot, library)
    walls = [slab.actor.id for slab in slabs if slab.role == "wall" and _hides_room(geometry, slab, eye, built)]
    # From within a room, a partition is one of the things to look at.
    if any(_is_well_under(slab, local) for slab, local in ceilings):
        walls = []
    gone = {*walls, *(child.id for wall in walls for child in snapshot.descendants(wall))}
    gone |= {slab.actor.id for slab, local in ceilings if walls or local[2] > slab.low[2]}
    if all(slab.local(eye)[2] < slab.low[2] for slab in floors):
        gone |= {slab.actor.id for slab in floors}
    return gone


def _hides_room(geometry: Geometry, wall: _Slab, eye: Vec3, built: Floats) -> bool:
    if not geometry.is_foreign(wall.actor):
        return bool(wall.local(eye)[0] < wall.high[0] < wall.local(built)[:, 0].max())
    return turns_its_back(geometry, wall.actor, eye)


def _slabs(snapshot: Snapshot, library: AssetLibrary) -> list[_Slab]:
    """An instanced mesh is in many places, so it is never cut."""
    slabs = []
    for actor in snapshot:
        mesh = actor.mesh
        if mesh and mesh.mesh and mesh.visible and mesh.instances is None and not actor.hidden:
            asset = library.mesh(mesh.mesh)
            if asset.role in ("wall", "ceiling", "floor", "ground") and all(actor.transform.scale):
                slabs.append(_Slab(actor, asset.role, *np.array(asset.bounds)))
    return slabs


def _is_well_under(ceiling: _Slab, local: Floats) -> bool:
    """Further in than the outer walls are thick."""
    margins = np.minimum(local - ceiling.low, ceiling.high - local) * np.abs(ceiling.actor.transform.scale)
    return bool(local[2] < ceiling.low[2] and margins[:2].min() > 30)
