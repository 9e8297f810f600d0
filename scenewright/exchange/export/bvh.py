"""A person's motion as BVH: centimetres, Y up, facing +Z at rest, with the clips' own joints."""

from collections.abc import Iterator

import numpy as np
import scipy

from scenewright.assets import figure
from scenewright.assets.figure import BONES
from scenewright.assets.library import AssetLibrary
from scenewright.assets.posing import values_of
from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_matrix
from scenewright.session.playback import Trajectory

_TO_BVH = np.array([(0, -1.0, 0), (0, 0, 1), (1, 0, 0)])


def bvh_of(motion: Trajectory, library: AssetLibrary, actor_id: str) -> bytes:
    times = motion.even_times()
    people = [motion.at(time)[actor_id] for time in times]
    first = people[0]
    assert first.mesh and first.mesh.mesh
    asset = library.mesh(first.mesh.mesh)
    values = np.array([values_of(asset, each.mesh.joints) for each in people if each.mesh])
    hips, rotations = figure.pose_of(values, asset.stature)
    places = np.array([each.transform.apply(at * asset.stature) for each, at in zip(people, hips, strict=True)])
    rotations[:, 0] = np.array([rotator_to_matrix(each.transform.rotation) for each in people]) @ rotations[:, 0]
    turns = scipy.spatial.transform.Rotation.from_matrix((_TO_BVH @ rotations @ _TO_BVH.T).reshape(-1, 3, 3))
    angles = np.unwrap(turns.as_euler("YXZ", degrees=True).reshape(len(times), -1), period=360, axis=0)
    frames = (_numbers(row) for row in np.hstack([places @ _TO_BVH.T, angles]))
    step = (times[-1] - times[0]) / max(len(times) - 1, 1)
    header = ["HIERARCHY", *_hierarchy(0, asset.stature * first.transform.scale[0]), "MOTION"]
    return "\n".join([*header, f"Frames: {len(times)}", f"Frame Time: {step:.7f}", *frames, ""]).encode()


def _numbers(values: Floats) -> str:
    return " ".join(f"{each:.3f}" for each in values.round(3) + 0.0)


def _hierarchy(index: int, size: float) -> Iterator[str]:
    bone, places = BONES[index], "6 Xposition Yposition Zposition" if index == 0 else "3"
    inner = [f"OFFSET {_numbers(_TO_BVH @ bone.offset * size)}", f"CHANNELS {places} Yrotation Xrotation Zrotation"]
    inner += [line for child, each in enumerate(BONES) if each.parent == index for line in _hierarchy(child, size)]
    inner += ["End Site", "{", f"\tOFFSET {_numbers(_TO_BVH @ bone.tip * size)}", "}"] if bone.tip else []
    yield from (f"{'JOINT' if index else 'ROOT'} {bone.name}", "{", *(f"\t{line}" for line in inner), "}")
