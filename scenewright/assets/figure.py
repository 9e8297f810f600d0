"""The skeleton of a `person`, which all human motion is fitted to. It stands with its arms out and down."""

from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Floats, Vec3

HEIGHT = 172.0
HIPS_HEIGHT = 102.0


class Bone(NamedTuple):
    name: str
    parent: int  # -1 for the hips
    offset: Vec3
    tip: Vec3 | None = None  # of one that has no child


def _bones() -> tuple[Bone, ...]:
    """The lengths are those of the actor in Open 3D Engine's motion-matching clips, made symmetric."""
    bones = [Bone("Hips", -1, (0, 0, 0))]

    def chain(parent: int, prefix: str, side: int, *links: tuple[str, Vec3], tip: Vec3) -> None:
        for name, (x, y, z) in links:
            bones.append(Bone(prefix + name, parent, (x, side * y, z)))
            parent = len(bones) - 1
        bones[-1] = bones[-1]._replace(tip=(tip[0], side * tip[1], tip[2]))

    spine = ("Spine", (0, 0, 4.1)), ("Spine1", (0, 0, 6.16)), ("Spine2", (0, 0, 7.69)), ("Spine3", (0, 0, 8.54))
    neck = ("Neck", (-2.37, 0, 10.65)), ("Neck1", (1.19, 0, 6.05)), ("Head", (1.53, 0, 7.78))
    chain(0, "", 1, *spine, *neck, tip=(0, 0, 19))
    arm = ("Shoulder", (-5.51, 4.91, 9.39)), ("Arm", (-0.18, 10.3, -0.5)), ("ForeArm", (-3.45, 19.65, -18.42))
    leg = ("UpLeg", (0.06, 9.02, -4.37)), ("Leg", (-0.11, 1.3, -50.74)), ("Foot", (-2.23, 0.94, -36.67))
    for prefix, side in (("Left", -1), ("Right", 1)):
        chain(4, prefix, side, *arm, ("Hand", (11.11, 14.43, -13.61)), tip=(7.3, 9.5, -9))
    for prefix, side in (("Left", -1), ("Right", 1)):
        chain(0, prefix, side, *leg, ("Toe", (12.71, -0.05, -7.68)), tip=(6, 0, 0))
    return tuple(bones)


BONES = _bones()
INDEX = {bone.name: index for index, bone in enumerate(BONES)}
PARENTS = [bone.parent for bone in BONES]
OFFSETS: Floats = np.array([bone.offset for bone in BONES], float)
MIRRORED = [INDEX[it.name.replace("Left", "#").replace("Right", "Left").replace("#", "Right")] for it in BONES]
# A person's joints are three slides for the hips, and then these hinges for each bone, outermost first.
SLIDES: dict[str, Vec3] = {"forward": (1, 0, 0), "right": (0, 1, 0), "up": (0, 0, 1)}
HINGES: dict[str, Vec3] = {"yaw": (0, 0, 1), "roll": (1, 0, 0), "pitch": (0, 1, 0)}


def posed_bones(hips: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Each bone's place (..., B, 3) and axes, from the hips' place and each bone's turn on its parent."""
    places, axes = [hips], [rotations[..., 0, :, :]]
    for index, parent in enumerate(PARENTS[1:], 1):
        places.append(places[parent] + axes[parent] @ OFFSETS[index])
        axes.append(axes[parent] @ rotations[..., index, :, :])
    return np.stack(places, -2), np.stack(axes, -3)


PLACES = posed_bones(np.array([0, 0, HIPS_HEIGHT]), np.tile(np.eye(3), (len(BONES), 1, 1)))[0]


def joint_values(hips: Floats, rotations: Floats, size: Floats | float = 1.0) -> Floats:
    """(..., 75), for an asset that was built `size` times as large."""
    r = rotations
    angles = (
        np.arctan2(-r[..., 0, 1], r[..., 1, 1]),
        np.arcsin(r[..., 2, 1].clip(-1, 1)),
        np.arctan2(-r[..., 2, 0], r[..., 2, 2]),
    )
    turns = np.degrees(np.stack(angles, -1)).reshape(*hips.shape[:-1], -1)
    return np.concatenate([(hips - PLACES[0]) * np.asarray(size)[..., None], turns], -1)


def pose_of(values: Floats, size: Floats | float = 1.0) -> tuple[Floats, Floats]:
    """The inverse of `joint_values`."""
    from scipy.spatial.transform import Rotation

    rotations = Rotation.from_euler("ZXY", values[..., 3:].reshape(-1, 3), degrees=True).as_matrix()
    return values[..., :3] / np.asarray(size)[..., None] + PLACES[0], rotations.reshape(*values.shape[:-1], -1, 3, 3)
