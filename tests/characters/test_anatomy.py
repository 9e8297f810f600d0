"""Bodies from descriptions. MuJoCo's own kinematics and statics are the reference."""

import copy
import io

import mujoco
import numpy as np
import pytest

from scenewright.assets.catalogue.creatures import BODIES
from scenewright.assets.creatures.anatomy import Anatomy
from scenewright.assets.creatures.bodies import skeleton_of
from scenewright.assets.creatures.growth import grown
from scenewright.assets.creatures.luxo import LUXO
from scenewright.assets.creatures.plans import LIZARD, Plan, anatomy_of
from scenewright.assets.posing import link_frames, moved
from scenewright.characters.creatures.arena import Ground, arena_model
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.units import points_from_metres, points_to_metres
from tests.support import ROOT
from tools.datasets.reading import Document

USUAL = anatomy_of(LIZARD).model_dump(exclude_defaults=True)


def changed(change):
    anatomy = copy.deepcopy(USUAL)
    change(anatomy)
    return anatomy


@pytest.mark.parametrize("name", BODIES)
def test_the_asset_bends_as_its_mujoco_model_does(library, name):
    asset, random = library.mesh(library.build(name)), np.random.default_rng(0)
    model = mujoco.MjSpec.from_zip(io.BytesIO(asset.mjcf)).compile()
    data, values = mujoco.MjData(model), [random.uniform(*joint.limits) for joint in asset.joints]
    for joint, value in zip(asset.joints, values, strict=True):
        data.joint(joint.name).qpos = np.radians(value)
    mujoco.mj_kinematics(model, data)
    frames, point = (
        dict(zip((it.name for it in asset.joints), link_frames(asset.joints, values), strict=True)),
        (9, 5, 7),
    )
    for link in (each for each in skeleton_of(asset.creature).links if each.muscles):
        body = data.body(link.name)
        there = points_from_metres(body.xpos + body.xmat.reshape(3, 3) @ points_to_metres(point))
        assert moved(np.array(point), frames[link.muscles[-1].name]) == pytest.approx(there, abs=1e-3)
    assert model.body_mass.sum() == pytest.approx(asset.mass, rel=1e-4)


def test_luxo_has_the_papers_masses_joints_and_height(library):
    asset = library.mesh(library.build("luxo"))
    model = mujoco.MjSpec.from_zip(io.BytesIO(asset.mjcf)).compile()
    assert model.body_mass[1:] == pytest.approx([2, 16, 8, 4]) and list(model.body_jntnum[1:]) == [0, 2, 1, 2]
    assert asset.bounds[1][2] == pytest.approx(150, abs=1)


@pytest.mark.parametrize("seed", range(12))
def test_any_plan_stands_by_itself(seed):
    random = np.random.default_rng(seed)
    leg = random.uniform(10, 100)
    plan = Plan(
        legs=2 * int(random.integers(1, 6)),
        leg_length=leg,
        tail_length=leg * random.choice([0, 1, 2.4]),
        neck_length=leg * random.choice([0, 0.5]),
        stance=random.choice(["sprawling", "upright", "radial"]),
    )
    skeleton = grown(anatomy_of(plan))
    data = mujoco.MjData(model := arena_model(skeleton, Ground(skeleton, 0, 0), 0.008))
    mujoco.mj_step(model, data, 400)
    assert abs(data.qpos[2]) < 0.15 * leg / 100 and data.qpos[3] > 0.99 and np.abs(data.qvel).max() < 0.2


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda it: it["limbs"][0].update(on="trunc"), "no earlier segment. Did you mean 'trunk'"),
        (lambda it: it["limbs"][0].update(name="head"), "Two parts are named 'head'"),
        (lambda it: it["limbs"][0].update(offset=[0, 40, 0]), "cm clear of the trunk"),
        (lambda it: it["limbs"].pop(), "would topple: its weight lies"),
        (lambda it: [limb.update(walks=False) for limb in it["limbs"]], "at least two limbs"),
        (lambda it: it["limbs"][0]["bones"][1].update(to=[0, 8, -2]), "above the ground"),
        (lambda it: it["limbs"][0]["bones"][0].update(joints=[]), "cannot step"),
        (lambda it: it["limbs"][0]["bones"][0]["joints"][0].update(strength=0.1), "too weak"),
        (lambda it: it["segments"][2].update(to=[5, 0, -30]), "head reaches lower than its feet"),
        (lambda it: it["segments"][0].update(joints=[{"axis": "yaw"}]), "first segment is the trunk"),
        (lambda it: it["segments"][1].update(to=[0, 0, 0]), "neck has no length"),
        (lambda it: it["limbs"].extend(it["limbs"][0] | {"name": f"n{each}"} for each in range(8)), "at most 48"),
        (lambda it: it["limbs"][0]["bones"][0].update(radius=-1), "radius should be greater"),
    ],
)
def test_an_impossible_anatomy_is_refused_with_the_reason(ground, change, reason):
    ground.refuses(InvalidInput, reason, "make_creature", name="wrong", anatomy=changed(change))
    assert "wrong" not in ground.workspace.library.own()


def test_a_policy_follows_the_body_and_not_its_name_or_colour(ground):
    ground("make_creature", name="twin", anatomy=USUAL, color="pink")
    ground(
        "go", target="twin", location={"X": ground.location("twin")[0] + 60, "Y": ground.location("twin")[1], "Z": 0}
    )
    summary = ground("make_creature", name="heavier", anatomy=USUAL | {"mass": 9}).summary
    assert summary.endswith(". It has yet to learn to walk.")
    ground.refuses(Refused, "not learned to walk", "go", target="heavier", anchor="twin")
    assert grown(Anatomy(**USUAL)).fingerprint != grown(Anatomy(**USUAL | {"mass": 9})).fingerprint


def test_a_users_own_asset_may_still_be_called_spider(tmp_path):
    from scenewright.session.workspace import Workspace
    from tests.editor import Editor

    with Workspace(tmp_path) as workspace:
        editor = Editor(workspace, "empty")
        editor("compose", name="spider", parts=[{"shape": "ball"}])
        assert not editor.geometry.asset(editor[editor.add("spider")]).creature
        assert workspace.library.pin_mesh("/Game/Meshes/spider") == workspace.library.own()["spider"]


def test_the_grounds_heights_are_those_that_mujoco_collides_with():
    skeleton = skeleton_of(BODIES["lizard"])
    data = mujoco.MjData(model := arena_model(skeleton, ground := Ground(skeleton, 1, 3), 0.008))
    mujoco.mj_forward(model, data)
    places = np.random.default_rng(0).uniform(2, 11, (50, 2))
    hits = [1 - mujoco.mj_rayHfield(model, data, 0, np.array([*each, 1]), np.array([0, 0, -1.0])) for each in places]
    assert ground.height(places) == pytest.approx(hits, abs=1e-5) and np.ptp(hits) > 0.03
    assert not Ground(LUXO, 1, 3).rise


def test_the_example_anatomy_is_sound(ground):
    ground("make_creature", **Document((ROOT / "examples" / "creatures" / "giraffe.yaml").read_bytes()).data)
    assert len(ground.step.result["legs"]) == 4 and ground.geometry.supports(ground["giraffe"])
