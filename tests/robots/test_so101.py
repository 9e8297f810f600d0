"""The catalogue's arm against the published model."""

import io

import mujoco
import numpy as np
import pytest

from scenewright.assets.posing import link_frames, posed
from scenewright.core.units import points_from_metres
from tests.support import shared_data


@pytest.fixture(scope="module")
def asset(library):
    return library.mesh(library.build("so101"))


@pytest.fixture(scope="module")
def ours(asset):
    return mujoco.MjSpec.from_zip(io.BytesIO(asset.mjcf)).compile()


@pytest.fixture(scope="module")
def published():
    return mujoco.MjModel.from_xml_path(str(shared_data("robots/so101_menagerie/so101.xml")))


def at(model, degrees):
    data = mujoco.MjData(model)
    data.qpos[:] = np.radians(degrees)
    mujoco.mj_forward(model, data)
    return data


def seeded(asset, count):
    return np.random.default_rng(101).uniform(*np.array([joint.limits for joint in asset.joints]).T, (count, 6))


def test_the_gripper_is_within_two_millimetres_of_the_published_models(asset, published):
    def marks(data):
        """Three points that fix the hand's pose, and the tip of the jaw."""
        site = data.site("gripperframe")
        hand = site.xpos + 0.05 * np.array([[0, 0, 0], [0, 1, 0], [0, 0, 1]]) @ site.xmat.reshape(3, 3).T
        return points_from_metres([*hand, data.geom("moving_jaw_sph_tip1").xpos])

    start = np.c_[marks(at(published, np.zeros(6))), np.ones(4)]
    for values in seeded(asset, 200):
        moved = np.einsum("nij,nj->ni", link_frames(asset.joints, values)[[4, 4, 4, 5], :3], start)
        assert np.linalg.norm(moved - marks(at(published, values)), axis=1).max() < 0.2


def test_its_fingertips_joints_and_weight_are_the_published_ones(asset, ours, published):
    data = at(published, np.zeros(6))
    for link, tip in ((4, "fixed_jaw_box4"), (5, "moving_jaw_box2")):
        pad = max((asset.colliders[index] for index in asset.joints[link].colliders), key=lambda each: each.center[0])
        assert pad.center == pytest.approx(points_from_metres(data.geom(tip).xpos), abs=0.6)
    assert [joint.name for joint in asset.joints] == [published.joint(index).name for index in range(6)]
    assert ours.jnt_range == pytest.approx(published.jnt_range, abs=1e-3)
    assert ours.actuator_forcerange == pytest.approx(published.actuator_forcerange)
    for values in seeded(asset, 10):  # The published model also carries a camera mount of 12 g.
        assert at(ours, values).qfrc_bias == pytest.approx(at(published, values).qfrc_bias, abs=0.04)


def test_its_own_model_moves_as_its_meshes_do(asset, ours):
    for values in seeded(asset, 5):
        shapes = posed(asset, tuple(values)).colliders
        centres = np.array([shape.center for shape in shapes if shape.kind != "hull"])
        geoms = points_from_metres(at(ours, values).geom_xpos)
        assert np.linalg.norm(centres[:, None] - geoms, axis=2).min(1).max() < 1e-3
    assert at(ours, [joint.rest for joint in asset.joints]).ncon == 0
