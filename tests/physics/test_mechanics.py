"""Motion against the formulas of school mechanics."""

import math

import numpy as np
import pytest

from scenewright.core.rotations import quat_to_matrix, quat_to_rotator, rotator_to_matrix
from scenewright.scene.snapshot import Snapshot
from tests.physics.scenes import floor, location, plain, point, put, quat, slope, with_mesh

G = 981.0


@pytest.mark.parametrize("mass", [0.01, 1000.0])
def test_free_fall_follows_the_formula(library, run, mass):
    ball = put(library, "ball", plain(library, "sphere", 20, mass=mass), (30, -40, 1000))
    frames = run(Snapshot([floor(library), ball]), 1)
    for frame in frames[9:]:
        x, y, z = location(frame, "ball")
        assert (x, y) == pytest.approx((30, -40), abs=1e-6)
        assert 1000 - z == pytest.approx(G * frame.time**2 / 2, rel=0.01)


@pytest.mark.parametrize("friction", [0.2, 0.6])
def test_a_block_holds_just_below_the_angle_of_friction(library, run, friction):
    scene, _ = slope(library, math.degrees(math.atan(friction)) - 1.5, "box", friction=friction)
    assert run(scene, 3)[-1].ids == ()


@pytest.mark.parametrize(("friction", "past", "tolerance"), [(0.2, 1.5, 0.05), (0.6, 1.5, 0.05), (0.3, 15, 0.01)])
def test_a_block_slides_past_the_angle_of_friction(library, run, friction, past, tolerance):
    angle = math.atan(friction) + math.radians(past)
    scene, downhill = slope(library, math.degrees(angle), "box", friction=friction)
    travelled = location(run(scene, 1.5)[-1], "thing") @ downhill
    assert travelled == pytest.approx(G * (math.sin(angle) - friction * math.cos(angle)) * 1.5**2 / 2, rel=tolerance)


def test_a_ball_rolls_without_slipping(library, run):
    scene, downhill = slope(library, 20, "sphere", friction=1.0)
    frame = run(scene, 0.3)[-1]
    start = scene["thing"].transform
    travelled = (point(frame, "thing", (0, 0, 10)) - start.apply(np.array([0, 0, 10]))) @ downhill
    # Going towards -X its top leans back, which Unreal counts as positive pitch.
    turned = quat_to_rotator(quat(frame, "thing"))[0] - 20
    assert travelled > 5
    assert math.radians(turned) * 10 == pytest.approx(travelled, rel=0.03)


@pytest.mark.parametrize(
    ("tilt", "fallen", "top"),
    [
        ((0, 0, 30), (0, 0, 90), (0, 1, 0)),  # Unreal's positive roll drops the right side, which is +Y
        ((0, 0, -30), (0, 0, -90), (0, -1, 0)),
        ((0, 90, 30), (0, 90, 90), (-1, 0, 0)),
        ((-30, 0, 0), (-90, 0, 0), (1, 0, 0)),
    ],
)
def test_a_leaning_post_falls_the_way_it_leans(library, settle, tilt, fallen, top):
    post = put(library, "post", plain(library, "box", (10, 10, 100), bounce=0.05), (0, 0, 3), tilt)
    frame = settle(Snapshot([floor(library), post]))
    assert point(frame, "post", (0, 0, 100)) @ top > 70
    assert quat_to_matrix(quat(frame, "post")) == pytest.approx(rotator_to_matrix(fallen), abs=0.05)


def test_a_turned_thing_falls_without_turning(library, run):
    box = put(library, "box", plain(library, "box", (10, 20, 30)), (0, 0, 500), (25, -130, 70))
    assert quat_to_rotator(quat(run(Snapshot([box]), 0.5)[-1], "box")) == pytest.approx((25, -130, 70), abs=1e-4)


@pytest.mark.parametrize("bounce", [0.3, 0.5, 0.7])
def test_a_ball_rebounds_by_its_materials_bounce(library, run, bounce):
    ball = put(library, "ball", plain(library, "sphere", 20, bounce=bounce), (0, 0, 100))
    frames = run(Snapshot([floor(library, bounce=bounce), ball]), 1.2)
    peak = max(location(frame, "ball")[2] for frame in frames if frame.time > math.sqrt(200 / G))
    assert math.sqrt(peak / 100) == pytest.approx(bounce, abs=0.08)


@pytest.mark.parametrize(("mass", "tips"), [(0.8, False), (1.25, True)])
def test_a_plank_tips_when_the_load_outweighs_it(library, run, mass, tips):
    # The plank's centre is 20 cm inside the table's edge, and the load 20 cm outside.
    table = put(library, "table", plain(library, "box", 100), (-50, 0, 0), mobility="Static")
    plank = put(library, "plank", plain(library, "box", (100, 20, 2), mass=1.0), (-20, 0, 100))
    load = with_mesh(put(library, "load", plain(library, "box", 8), (20, 0, 102)), mass=mass)
    assert ("plank" in run(Snapshot([floor(library), table, plank, load]), 1)[-1].ids) == tips
