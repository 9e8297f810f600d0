"""A stored motion as the poses of an export's nodes."""

import numpy as np
from msgspec import Struct

from scenewright.assets.library import AssetLibrary
from scenewright.assets.posing import values_of
from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_quat
from scenewright.scene.records import Transform
from scenewright.scene.transforms import relative_to
from scenewright.session.playback import Trajectory


class Tracks(Struct, frozen=True, eq=False):
    """For each actor, rows (T, 7) of location and quaternion in the parent node: its own under "", and its joints'."""

    times: Floats
    actors: dict[str, dict[str, Floats]]


def tracks_of(motion: Trajectory, library: AssetLibrary) -> Tracks:
    times, last, actors = motion.even_times(), motion.frames[-1], {}
    scenes = [motion.at(time) for time in times]
    for actor_id in {*last.ids, *last.joints}:
        states = [scene[actor_id] for scene in scenes]
        poses = [each.transform for each in states]
        if parent := states[0].parent:
            poses = [relative_to(Transform(it[parent].transform.location, it[parent].transform.rotation), pose)
                     for it, pose in zip(scenes, poses, strict=True)]  # fmt: skip
        rows = {"": np.hstack([[it.location for it in poses], rotator_to_quat([it.rotation for it in poses])])}
        if actor_id in last.joints and (mesh := states[0].mesh) and mesh.mesh:
            asset = library.mesh(mesh.mesh)
            values = np.array([values_of(asset, each.mesh.joints) for each in states if each.mesh])
            for joint, column in zip(asset.joints, values.T[..., None], strict=True):
                offset = np.subtract(
                    joint.origin, (0, 0, 0) if joint.parent is None else asset.joints[joint.parent].origin
                )
                slid, half = (column, 0 * column) if joint.kind == "slide" else (0 * column, np.radians(column) / 2)
                rows[joint.name] = np.hstack([offset + slid * joint.axis, np.sin(half) * joint.axis, np.cos(half)])
        actors[actor_id] = rows
    return Tracks(np.array(times), actors)
