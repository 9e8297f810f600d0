"""Reading BVH as tools write it, and fitting it to our skeleton."""

import gzip
import re

import numpy as np
import pytest

from scenewright.assets import figure
from scenewright.characters.people import bvh, poses
from scenewright.characters.people.database import frames_of
from scenewright.characters.people.fitting import fitted
from scenewright.core.errors import InvalidInput
from tests.characters.clips import JOINTS, places_at, written
from tests.support import shared_data

PLAIN = written()
OTHER_NAMES = {
    "Hips": "pelvis",
    "Arm": "upperarm",
    "ForeArm": "lowerarm",
    "UpLeg": "thigh",
    "Leg": "calf",
    "Toe": "ball",
}


def shape(text, mapping=None):
    """Each bone's place from the hips, and how far those go, which no choice of axes changes."""
    clip = fitted(bvh.read(text if isinstance(text, bytes) else text.encode(), "walk.bvh"), "walk.bvh", mapping or {})
    features, pose = frames_of(clip._replace(hips=clip.hips[:178], rotations=clip.rotations[:178]))
    return np.hstack(
        [
            figure.posed_bones(pose[:, poses.HIPS], poses.rotations_of(pose[:, poses.AXES]))[0].reshape(178, -1),
            features[:, poses.PATH],
        ]
    )


def as_unreal(name):
    side, part = re.fullmatch("(Left|Right)?(.*)", name).groups()
    return OTHER_NAMES.get(part, part).lower() + (f"_{side[0].lower()}" if side else "")


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_joints_are_where_the_writer_had_them_in_any_rotation_order(order):
    file = bvh.read(written(order, places=order[0] == "X").encode(), "walk.bvh")
    world, expected = file.world(set(range(len(JOINTS)))), places_at(np.arange(181) / 60)
    assert max(np.abs(world[index][0] - expected[joint.name]).max() for index, joint in enumerate(file.joints)) < 1e-3


def test_a_t_pose_is_fitted_with_its_limbs_pointing_the_same_way():
    clip, theirs = fitted(bvh.read(PLAIN.encode(), "walk.bvh"), "walk.bvh", {}), places_at(np.arange(181) / 60)
    ours = figure.posed_bones(clip.hips, clip.rotations)[0]
    for start, end in (
        ("LeftArm", "LeftForeArm"),
        ("RightForeArm", "RightHand"),
        ("LeftUpLeg", "LeftLeg"),
        ("RightLeg", "RightFoot"),
    ):
        mine, (x, y, z) = ours[:, figure.INDEX[end]] - ours[:, figure.INDEX[start]], (theirs[end] - theirs[start]).T
        wanted = np.column_stack([z, -x, y])
        assert (mine * wanted).sum(1) / np.linalg.norm(mine, axis=1) / np.linalg.norm(wanted, axis=1) == pytest.approx(
            1, abs=1e-4
        )


@pytest.mark.parametrize(
    ("text", "within"),
    [
        (written(rate=120), 0.05),
        (written(rate=24), 1.0),
        (written(unit=0.01), 0.01),
        (written(unit=1 / 2.54, z_up=True), 0.01),
        (written(bone_axes=True, order="ZYX"), 9),
        (written(named=as_unreal), 1e-6),
        (written(named=lambda name: f"mixamorig:{name}"), 1e-6),
        (written(named=lambda name: "Bip01 " + name.replace("Left", "L ").replace("Right", "R ")), 1e-6),
        (written(named=lambda name: name.replace("Left", "l").replace("Right", "r").replace("Hand", "Wrist")), 1e-6),
        (PLAIN.replace("\n", "\r\n") + "\r\n\x1a", 1e-6),
        (PLAIN.replace("\n", "\r").replace("Frames: ", "Frames:\t").replace("Frame Time: ", "frame time :"), 1e-6),
        (re.sub(r"\n\t*\{", " {", PLAIN).replace(".", ","), 1e-6),
        (PLAIN.encode("utf-16"), 1e-6),
        (gzip.compress(b"\xef\xbb\xbf" + PLAIN.encode()), 1e-6),
    ],
    ids=range(14),
)
def test_the_same_walk_from_another_tool_is_the_same_walk(text, within):
    assert np.abs(shape(text) - shape(PLAIN)).max() < within


def test_a_left_handed_file_does_not_walk_backwards():
    swapped = written(named=lambda name: name.replace("Left", "#").replace("Right", "Left").replace("#", "Right"))
    assert shape(swapped)[:, -6::2] == pytest.approx(shape(PLAIN)[:, -6::2], abs=0.5)


def test_a_mapping_names_what_cannot_be_told():
    numbers = {name: f"관절{index}" for index, name in enumerate(JOINTS)}
    text = written(named=numbers.get)
    with pytest.raises(InvalidInput, match="no joint's name tells that it is the Head"):
        shape(text)
    mapping = {name: numbers[name] for name in ("Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot")}
    assert shape(text, mapping) == pytest.approx(shape(PLAIN))
    with pytest.raises(InvalidInput, match="has no joint 'skull'"):
        shape(text, mapping | {"Head": "skull"})


@pytest.mark.parametrize(
    ("line", "change", "reason"),
    [
        (1, lambda _: "<html>", "HIERARCHY should come here"),
        (4, lambda _: "OFFSET 0 zero 0", "should be a number, and not 'zero'"),
        (5, lambda it: it.replace("Xrotation", "Wrotation"), "'Wrotation' is no channel"),
        (7, lambda _: "}", r"\{ should come here"),
        (-1, lambda it: it[:40], "this frame has . numbers, and the joints have 66"),
        (-5, lambda it: "abc " + it.partition(" ")[2], "'abc' is not a number"),
        (-5, lambda it: "nan " + it.partition(" ")[2], "not finite"),
        (-182, lambda _: "Frame Time: 0", "a frame time of 0 s"),
        (-183, lambda _: "Frames: 999999999999", "promises 999,999,999,999 frames, and has 181"),
    ],
)
def test_a_broken_file_gets_its_line(line, change, reason):
    lines = PLAIN.splitlines()
    number = line if line > 0 else len(lines) + line + 1
    lines[number - 1] = change(lines[number - 1])
    with pytest.raises(InvalidInput, match=f"walk.bvh, line {number}: .*{reason}"):
        shape("\n".join(lines))


@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_header_is_read_or_refused_and_never_crashes(seed):
    random, words = np.random.default_rng(seed), re.split(r"(\s+)", written(seconds=0.1))
    for _ in range(60):
        mangled = list(words)
        for index in random.integers(0, 800, 2):
            mangled[index] = random.choice(["", "}", "{", "JOINT", "1e999", "End", "0", words[index - 2]])
        try:
            assert np.isfinite(fitted(bvh.read("".join(mangled).encode(), "x"), "x", {}).rotations).all()
        except InvalidInput as error:
            assert str(error).startswith("x")


def test_a_real_clip_keeps_its_joints_and_its_mirror_image_swaps_the_feet():
    file = bvh.read(shared_data("mocap/RunPivotTurn1.bvh.gz").read_bytes(), "run")
    clip, world = fitted(file, "run", {}), file.world(set(range(24)))
    ours = figure.posed_bones(clip.hips, clip.rotations)[0]
    for index, joint in enumerate(file.joints):
        x, y, z = world[index][0].T
        assert np.abs(ours[:, figure.INDEX[joint.name]] - np.column_stack([z, -x, y])).max() < 1
    (features, pose), (other_features, other) = frames_of(clip), frames_of(clip.mirrored())
    assert np.array_equal(pose[:, poses.CONTACTS], other[:, poses.CONTACTS][:, ::-1]) and 0.3 < pose[:, 3].mean() < 0.7
    assert other_features[:, poses.FEET] == pytest.approx(features[:, [3, 4, 5, 0, 1, 2]] * ((1, -1, 1) * 2), abs=1e-6)
