"""Which walls and ceilings a viewport leaves out, so that a camera outside a room sees into it."""

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Vec3
from scenewright.scene.snapshot import Snapshot


def cut_away(snapshot: Snapshot, library: AssetLibrary, eye: Vec3) -> set[str]:
    """Ids of the walls that `eye` is behind and the ceilings that it is above, with what is attached to them.

    A ceiling also goes with any wall, since it would otherwise hang in the air.
    """
    walls: list[str] = []
    ceilings: dict[str, bool] = {}
    for actor in snapshot:
        if not (actor.mesh and actor.mesh.mesh):
            continue
        asset = library.mesh(actor.mesh.mesh)
        if asset.role in ("wall", "ceiling"):
            local = np.linalg.solve(actor.transform.linear(), np.subtract(eye, actor.transform.location))
            if asset.role == "ceiling":
                ceilings[actor.id] = local[2] > asset.bounds[0][2]
            elif local[0] < asset.bounds[1][0]:
                walls.append(actor.id)
    gone = walls + [ceiling for ceiling, above in ceilings.items() if above or walls]
    return {*gone, *(child.id for actor_id in gone for child in snapshot.descendants(actor_id))}
