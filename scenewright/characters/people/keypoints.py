"""COCO's 17 keypoints of a person, and which of them its own body hides."""

import numpy as np

from scenewright.assets import figure
from scenewright.assets.figure import INDEX
from scenewright.assets.form import Asset
from scenewright.assets.posing import values_of
from scenewright.core.arrays import Flags, Floats, Vec3
from scenewright.scene.records import Actor

_PAIRED: dict[str, tuple[str, Vec3]] = {
    "eye": ("Head", (11.2, 3, 8.4)),
    "ear": ("Head", (1.5, 7.4, 6.6)),
    **{name: (bone, (0, 0, 0)) for name, bone in (("shoulder", "Arm"), ("elbow", "ForeArm"), ("wrist", "Hand"))},
    **{name: (bone, (0, 0, 0)) for name, bone in (("hip", "UpLeg"), ("knee", "Leg"), ("ankle", "Foot"))},
}
_POINTS = {"nose": ("Head", (12.4, 0.0, 5.6))} | {
    f"{side.lower()}_{name}": (bone if bone == "Head" else side + bone, (x, sign * y, z))
    for name, (bone, (x, y, z)) in _PAIRED.items()
    for side, sign in (("Left", -1), ("Right", 1))
}
NAMES = list(_POINTS)
# COCO's own, counted from 1.
SKELETON = [[16, 14], [14, 12], [17, 15], [15, 13], [12, 13], [6, 12], [7, 13], [6, 7], [6, 8], [7, 9], [8, 10],
            [9, 11], [2, 3], [1, 2], [1, 3], [2, 4], [3, 5], [4, 6], [5, 7]]  # fmt: skip
_BONES, _OFFSETS = [INDEX[bone] for bone, _ in _POINTS.values()], np.array([offset for _, offset in _POINTS.values()])
# The body as capsules that lie within it: from bone to bone, and a radius.
_FLESH = [("Hips", "Spine3", 9.5), ("Spine3", "Neck", 7.0)] + [
    (side + start, side + end, radius)
    for side in ("Left", "Right")
    for start, end, radius in (("UpLeg", "Leg", 6.0), ("Leg", "Foot", 4.2), ("Arm", "ForeArm", 4.2))
]
_SKULL = (2.6, 0, 7.2)


def keypoints(asset: Asset, person: Actor, eye: Vec3) -> tuple[Floats, Flags]:
    """(17, 3) in the world, and whether the person's own body lies between each and the `eye`."""
    assert person.mesh
    pose = figure.pose_of(np.array(values_of(asset, person.mesh.joints)), asset.stature)
    places, axes = figure.posed_bones(*pose)
    points = places[_BONES] + np.einsum("kij,kj->ki", axes[_BONES], _OFFSETS)
    own_eye = np.linalg.solve(person.transform.linear(), np.subtract(eye, person.transform.location)) / asset.stature
    rays = (own_eye - points) / np.linalg.norm(own_eye - points, axis=1, keepdims=True)
    # A joint lies within its own limb, so only what is met some way out counts.
    samples, is_hidden = points[:, None] + rays[:, None] * np.arange(13, 70, 2.0)[:, None], np.zeros(len(points), bool)
    for start, end, radius in _FLESH:
        first, line = places[INDEX[start]], places[INDEX[end]] - places[INDEX[start]]
        nearest = first + ((samples - first) @ line / (line @ line)).clip(0, 1)[..., None] * line
        is_hidden |= (np.linalg.norm(samples - nearest, axis=2) < radius).any(1) & ~np.isin(
            _BONES, [INDEX[start], INDEX[end]]
        )
    outwards = points[:5] - places[INDEX["Head"]] - axes[INDEX["Head"]] @ _SKULL
    is_hidden[:5] |= (outwards * rays[:5]).sum(1) < -0.2 * np.linalg.norm(outwards, axis=1)
    return person.transform.apply(points * asset.stature), is_hidden
