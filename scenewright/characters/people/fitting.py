"""Fits a file's motion to our skeleton, at 60 frames a second, in Unreal's axes, standing on Z = 0."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import scipy

from scenewright.assets.figure import BONES, INDEX, MIRRORED, OFFSETS, PARENTS, PLACES, posed_bones
from scenewright.characters.people.bvh import Bvh
from scenewright.characters.people.naming import bones_in
from scenewright.characters.people.poses import RATE
from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput

TOES = [INDEX["LeftToe"], INDEX["RightToe"]]
TOE_HEIGHT = float(PLACES[TOES[0], 2])
_LIMBS = {"Arm": "ForeArm", "ForeArm": "Hand", "UpLeg": "Leg", "Leg": "Foot"}
_ACROSS = np.array([1.0, -1.0, 1.0])


class Clip(NamedTuple):
    name: str
    hips: Floats  # (T, 3)
    rotations: Floats  # (T, B, 3, 3), each on its parent

    def mirrored(self) -> "Clip":
        return Clip(self.name, self.hips * _ACROSS, self.rotations[:, MIRRORED] * np.outer(_ACROSS, _ACROSS))


def fitted(file: Bvh, name: str, mapping: Mapping[str, str]) -> Clip:
    """The unit does not matter, since the motion is scaled by the length of the legs."""
    joint_of = bones_in(file, name, mapping)
    world = file.world(set(joint_of.values()))
    places, axes = (np.stack([world[joint_of[bone.name]][part] for bone in BONES], 1) for part in (0, 1))
    still = np.array([_rest_place(file, joint_of[bone.name]) for bone in BONES])
    if _is_left_handed(places):
        places, axes, still = places * _ACROSS, axes * np.outer(_ACROSS, _ACROSS), still * _ACROSS
    legs = [INDEX[each] for each in ("LeftUpLeg", "LeftLeg", "LeftFoot")]
    if (leg := float(np.linalg.norm(np.diff(places[:, legs], axis=1), axis=2).sum(1).mean())) < 1e-6:
        raise InvalidInput(f"{name}: its legs have no length.")
    ours, size = _our_axes(places), np.linalg.norm(OFFSETS[legs[1:]], axis=1).sum() / leg
    turns = ours @ axes @ _alignments(joint_of, still, places, axes)
    rotations = np.concatenate([turns[:, :1], turns[:, PARENTS[1:]].swapaxes(2, 3) @ turns[:, 1:]], 1)
    sockets = [INDEX["LeftUpLeg"], INDEX["RightUpLeg"]]
    hips = places[:, sockets].mean(1) @ ours.T * size - turns[:, 0] @ OFFSETS[sockets].mean(0)
    hips, rotations = _resampled(*_without_rest_pose(hips, rotations), file.frame_time)
    lowest = posed_bones(hips, rotations)[0][:, TOES, 2].min(1)
    return Clip(name, hips + (0, 0, TOE_HEIGHT - np.quantile(lowest, 0.4)), rotations)


def _is_left_handed(places: Floats) -> bool:
    """Game engines write their own axes, in which the knees would seem to bend backwards."""
    hip, knee, ankle, other = (places[:, INDEX[each]] for each in ("LeftUpLeg", "LeftLeg", "LeftFoot", "RightUpLeg"))
    return bool((np.cross(knee - hip, ankle - knee) * (other - hip)).sum() > 0)


def _our_axes(places: Floats) -> Floats:
    """Up is the axis along which the head is mostly above the hips. BVH is right-handed, so this is a mirror."""
    rise = (places[:, INDEX["Head"]] - places[:, INDEX["LeftFoot"]]).mean(0)
    up = np.eye(3)[axis := int(np.abs(rise).argmax())] * np.sign(rise[axis])
    forward = np.eye(3)[(axis + 1) % 3]
    return np.array([forward, np.cross(forward, up), up])


def _alignments(joint_of: dict[str, int], still: Floats, places: Floats, axes: Floats) -> Floats:
    """For each bone, the matrix that takes it from our rest pose to the file's."""

    def own(bone: str, vectors: Floats) -> Floats:
        return np.asarray(np.einsum("tji,tj->i", axes[:, INDEX[bone]], vectors))

    def between(start: str, end: str, at: Floats = places) -> Floats:
        return np.asarray(at[..., INDEX[end], :] - at[..., INDEX[start], :])

    rights, ups = between("LeftUpLeg", "RightUpLeg"), between("Hips", "Neck")
    up, right = between("Hips", "Head", still), between("LeftUpLeg", "RightUpLeg", still)
    is_standing = (
        _cosine(up, between("LeftFoot", "LeftUpLeg", still)) > 0.8
        and _cosine(right, between("LeftHand", "RightHand", still)) > 0.8
    )
    forwards, found = np.cross(ups, rights), list[Floats]()
    for bone in BONES:
        side = next((each for each in ("Left", "Right") if bone.name.startswith(each)), "")
        if is_standing:
            whole = _basis(np.eye(3)[int(np.abs(up).argmax())] * np.sign(up[np.abs(up).argmax()]), right, -1)
            across, ahead = whole[:, 1], whole[:, 2]
        else:  # Every bone lies along its own axis, and only the motion tells which side of it faces where.
            across, ahead = own(bone.name, rights), own(bone.name, forwards)
        child = _LIMBS.get(bone.name.removeprefix(side)) or ("Toe" if not is_standing and "Foot" in bone.name else "")
        if child and joint_of[side + child] != joint_of[bone.name]:
            theirs, mine = own(bone.name, between(bone.name, side + child)), between(bone.name, side + child, PLACES)
        elif bone.name.endswith("Hand"):
            theirs, mine = (
                own(bone.name, between(f"{side}ForeArm", bone.name)),
                between(f"{side}ForeArm", bone.name, PLACES),
            )
            if is_standing:
                found.append(found[-1])
                continue
        else:
            theirs, mine = whole[:, 0] if is_standing else own(bone.name, ups), np.array([0.0, 0.0, 1.0])
        is_arm = "Arm" in bone.name or "Hand" in bone.name
        found.append(_basis(theirs, ahead if is_arm else across, -1) @ _basis(mine, np.eye(3)[1 - is_arm], 1).T)
    return np.array(found)


def _rest_place(file: Bvh, index: int) -> Floats:
    joint = file.joints[index]
    return np.asarray(np.add(joint.offset, _rest_place(file, joint.parent) if joint.parent >= 0 else 0))


def _cosine(first: Floats, second: Floats) -> float:
    return float(first @ second / max(float(np.linalg.norm(first) * np.linalg.norm(second)), 1e-12))


def _basis(first: Floats, second: Floats, handedness: int) -> Floats:
    """Columns along the first, towards the second, and across both."""
    first = first / max(float(np.linalg.norm(first)), 1e-12)
    third = np.cross(first, second)
    third /= max(float(np.linalg.norm(third)), 1e-12)
    return np.column_stack([first, np.cross(third, first), handedness * third])


def _without_rest_pose(hips: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Many files begin with one frame of the pose that they were calibrated in."""
    steps = np.abs(np.diff(posed_bones(hips[:4], rotations[:4])[0], axis=0)).max(axis=(1, 2))
    start = int(len(steps) > 1 and steps[0] > 10 + 4 * steps[1])
    return hips[start:], rotations[start:]


def _resampled(hips: Floats, rotations: Floats, frame_time: float) -> tuple[Floats, Floats]:
    if abs(frame_time * RATE - 1) < 0.003 or len(hips) < 2:  # It is 60, with few digits.
        return hips, rotations
    at = np.arange(0, len(hips) - 1, 1 / (frame_time * RATE))
    before, share = at.astype(int), (at % 1)[:, None]
    first, second = (
        scipy.spatial.transform.Rotation.from_matrix(rotations[each].reshape(-1, 3, 3)) for each in (before, before + 1)
    )
    partly = scipy.spatial.transform.Rotation.from_rotvec(
        (first.inv() * second).as_rotvec() * np.repeat(share, len(BONES), 0)
    )
    return hips[before] + share * (hips[before + 1] - hips[before]), (first * partly).as_matrix().reshape(
        len(at), -1, 3, 3
    )
