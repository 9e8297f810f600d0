"""Inverse kinematics, judged by MuJoCo's forward kinematics and by a closed form."""

import io

import mujoco
import numpy as np
import pytest
from msgspec.structs import replace

from scenewright.assets.form import Joint
from scenewright.core.units import points_from_metres
from scenewright.robots.arm import arm_of
from scenewright.robots.kinematics import Chain, pose_of


@pytest.fixture(scope="module")
def asset(library):
    return library.mesh(library.build("so101"))


def test_many_poses_are_solved_at_once_and_within_the_limits(asset):
    chain, (low, high) = arm_of(asset).chain, np.array([joint.limits for joint in asset.joints]).T
    wanted = chain.poses(np.random.default_rng(5).uniform(low * 0.8, high * 0.8, (200, 6)))
    found = chain.solve(wanted)
    assert ((low <= found.values) & (found.values <= high)).all()
    assert (np.abs(found.poses - wanted).max((1, 2)) < 0.02).mean() > 0.95
    model = mujoco.MjSpec.from_zip(io.BytesIO(asset.mjcf)).compile()
    data, pad = mujoco.MjData(model), chain.tool[:3, 3] * (0.01, -0.01, 0.01)
    for values, pose, miss in zip(found.values, wanted, found.misses, strict=True):
        data.qpos[:] = np.radians(values)
        mujoco.mj_kinematics(model, data)
        hand = data.body("wrist_roll_link")
        reached = points_from_metres(hand.xpos + hand.xmat.reshape(3, 3) @ pad)
        assert np.linalg.norm(reached - pose[:3, 3]) == pytest.approx(miss, abs=1e-3)


def test_a_boom_that_turns_and_slides_says_how_far_it_falls_short():
    turn = Joint(name="turn", kind="hinge", parts=(), colliders=(), origin=(0, 0, 0), axis=(0, 0, 1), limits=(-90, 90))
    slide = replace(turn, name="slide", kind="slide", axis=(1, 0, 0), limits=(0, 30), parent=0)
    chain = Chain((turn, slide), 1, pose_of(np.eye(3), np.array([20.0, 0, 0])))
    found = chain.solve(pose_of(np.eye(3), np.array([[30.0, 30, 0], [60, 0, 0]])))
    assert found.values == pytest.approx(np.array([[45, 30 * 2**0.5 - 20], [0, 30]]), abs=0.05)
    assert found.misses == pytest.approx([0, 10], abs=0.05)


def test_the_gripper_is_found_by_shape_and_not_by_name(asset):
    arm = arm_of(replace(asset, joints=tuple(replace(each, name=f"j{at}") for at, each in enumerate(asset.joints))))
    assert arm.jaw == 5 and arm.chain.indices == [0, 1, 2, 3, 4]
    assert arm.chain.tool[:3, 0] == pytest.approx((1, 0, 0)) and arm.chain.tool[2, 1] > 0.99
    assert arm_of(replace(asset, joints=asset.joints[:5])) is None
    never_shuts = replace(asset.joints[5], limits=(30.0, 100.0))
    assert arm_of(replace(asset, joints=(*asset.joints[:5], never_shuts))) is None
