"""The `pick_and_place` tool, and the stacking benchmark's judge."""

import numpy as np
import pytest

from benchmarks import stacking
from scenewright.core.errors import Ambiguous, InvalidInput, Refused
from scenewright.physics.bodies import gather
from scenewright.physics.model import SceneModel
from tests.editor import Editor
from tests.support import shared_data

STACK = {"target": "red cube", "relation": "on", "anchor": "blue cube"}


@pytest.fixture
def table(workspace):
    return Editor(workspace, "robot_table")


def at(*point):
    return dict(zip("XYZ", point, strict=True))


def test_the_red_cube_is_stacked_on_the_blue_in_one_undo_step(table):
    before = table.snapshot
    receipt = table("pick_and_place", **STACK)
    assert table.location("red cube") - table.location("blue cube") == pytest.approx((0, 0, 4.4), abs=0.3)
    assert table["red cube"].transform.rotation[::2] == pytest.approx((0, 0), abs=0.1)
    assert table["blue cube"] == before[table["blue cube"].id] and table["red cube"].id in receipt.changes.modified
    assert table["robot arm"].mesh.joints == pytest.approx(before[table["robot arm"].id].mesh.joints, abs=0.5)
    table.refuses(Refused, "red cube rests on the blue cube", "pick_and_place", target="blue cube", anchor="bowl")
    table("undo")
    assert list(table.snapshot) == list(before)


def test_only_friction_holds_it_so_a_slippery_cube_fails_and_changes_nothing(table):
    table("set_physics", target="red cube", friction=0)
    table.refuses(Refused, "tried, but did not get the red cube on the blue cube", "pick_and_place", **STACK)


def test_a_ball_goes_over_a_wall_into_the_bowl(table):
    wall = table.add("cube", (-2, 1.5, 75), width=2, depth=10, height=9)
    before = table[wall]
    table("pick_and_place", target="ball", relation="in", anchor="bowl")
    assert table.middle("ball") == pytest.approx((*table.location("bowl")[:2], 75 + 1 + 2), abs=1.5)
    assert table[wall] == before


def test_a_bottle_is_set_down_upright_at_a_location(table):
    table("remove", target=["red cube", "blue cube", "die"])
    table.add("bottle", (8, 10, 75), height=15)
    table("pick_and_place", target="bottle", location=at(8, -5, 75))
    assert table.location("bottle") == pytest.approx((8, -5, 75), abs=0.5)


@pytest.mark.parametrize(
    ("error", "match", "arguments"),
    [
        (Refused, r"out of reach.*55 cm from the arm's axis.*to 4\d cm", {"location": at(30, 30, 75)}),
        (Refused, "149° round.*turns 110°", {"location": at(-33, 10, 75)}),
        (Refused, "in the air, 10.0 cm above the table", {"location": at(-5, 0, 85)}),
        (Refused, "taken by the blue cube", {"location": at(5, -5, 75)}),
        (Refused, r"too wide: it is 16\.\d cm.*at most 7\.5 cm", {"target": "bowl", "anchor": "blue cube"}),
        (Refused, "cannot pick itself up", {"target": "robot arm", "anchor": "bowl"}),
        (Refused, "bowl has no gripper", {"robot": "bowl", "anchor": "blue cube"}),
        (Refused, "would fall", {"relation": "above", "anchor": "bowl"}),
        (InvalidInput, "one of anchor or location", {}),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_figures(table, error, match, arguments):
    table.refuses(error, match, "pick_and_place", **{"target": "red cube"} | arguments)


def test_too_heavy_too_far_and_blocked(table):
    table("set_physics", target="red cube", mass=2)
    table.refuses(Refused, r"too heavy: it weighs 2 kg.*at most 0\.[3-6]\d* kg", "pick_and_place", **STACK)
    table.add("cube", (3, 9, 80.5), label="lid", width=12, depth=12, height=1)
    table.refuses(Refused, "fingers around the red cube: the lid is in the way", "pick_and_place", **STACK)
    table.add("apple", (-5, -18, 75))
    table.refuses(Refused, r"too wide: it is 7\.[6-9] cm", "pick_and_place", target="apple", anchor="bowl")
    table("move", target="red cube", location=at(33, 20, 75))
    table.refuses(Refused, "The red cube is out of reach.*53 cm", "pick_and_place", **STACK)


def test_an_added_arm_faces_the_things_on_the_table(table):
    table("remove", target="robot arm")
    table.refuses(Refused, "no robot in the scene", "pick_and_place", **STACK)
    arm = table[table.add("SO-101", relation="on", anchor="table")].transform
    assert table["robot arm"].transform == arm
    for name in ("red cube", "blue cube"):
        ahead, aside, _ = (table.location(name) - arm.location) @ arm.linear()
        assert ahead > 10 and np.hypot(ahead, aside) < 40
    table.add("arm", (200, 0, 0))
    table.refuses(Ambiguous, "arm", "pick_and_place", **STACK)


def test_the_published_model_stacks_too(library):
    arm = stacking.imported(library, shared_data("robots/so101_menagerie/so101.xml"))
    assert stacking.run(library, arm, 1, 7, "mujoco") == ["stacked"]


@pytest.mark.parametrize(
    ("offset", "speed", "verdict"),
    [
        ((0.5, 0, 4.4), 0, "stacked"),
        ((2, 0, 4.4), 0, "off centre or tilted"),
        ((0, 0, 4.4), 0.01, "still moving"),
        ((5, 0, 0), 0, "fell off the blue cube"),
    ],
)
def test_the_benchmark_judges_by_poses(library, offset, speed, verdict):
    places = np.array([offset, (0, 0, 0)]) + np.array([10, 10, 75])
    model = SceneModel(
        gather(stacking.scene_of(library, library.build("so101"), places, np.zeros(2)), library), library
    )
    assert stacking.verdict(model, model.start, np.full(model.mj.nv, speed), np.zeros(3)) == verdict
