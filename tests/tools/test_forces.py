"""Physics by request, judged by where things end up."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from scenewright.core.errors import Cancelled, Conflict, InvalidInput, NotFound, Refused
from scenewright.physics.frames import MotionFrame
from scenewright.scene.whereabouts import whereabouts
from scenewright.session.playback import Trajectory
from tools.catalog import TOOLS


def place(scene, name):
    return whereabouts(scene.geometry, scene[name])


def test_a_throw_lands_in_the_bin_and_is_one_undo_step(room):
    room.add("bin", relation="next_to", anchor="ottoman")
    before = room.snapshot
    room("throw", asset="apple", anchor="bin")
    assert place(room, "apple") == "in the bin"
    room("undo")
    assert room.snapshot == before


def test_a_throw_flies_as_far_as_the_formula_says(ground):
    cube = ground.add("cube", at=(0, 0, 0))
    ground("set_physics", gravity="mars")
    ground(
        "throw",
        target=cube,
        direction={"X": 1, "Y": 0, "Z": 0},
        speed="10.8 km/h",
        angle=30,
        start={"X": 0, "Y": 0, "Z": 500},
    )
    x, _, z = ground.session.past.motion(ground.session.head.revision).at(1.0)[cube].transform.location
    assert (x, z) == pytest.approx((300 * np.cos(np.pi / 6), 490 + 150 - 371 / 2), rel=0.005)


def test_a_push_slides_by_the_friction_that_was_set(ground):
    cube, floor = ground.add("cube", at=(0, 0, 0)), ground["ground"].id
    ground("set_physics", target=[cube, floor], friction=0.2, mass="500 g")
    ground("push", target=cube, direction={"X": 1, "Y": 0, "Z": 0}, speed="1.5 m/s")
    assert ground.location(cube)[0] == pytest.approx(150**2 / (2 * 0.2 * 981), rel=0.02)
    assert ground[cube].mesh.mass == 0.5


@pytest.mark.parametrize("asset", ["floor lamp", "bottle", "bookshelf"])
def test_what_is_toppled_goes_over(ground, asset):
    thing = ground.add(asset, at=(0, 0, 0))
    height = np.ptp(ground.box(thing)[:, 2])
    ground("topple", target=thing)
    assert ground.step.result["fell"] and ground.box(thing)[1, 2] < 0.6 * height


def test_pouring_empties_a_bowl_and_puts_it_back(room):
    room.add("bowl", relation="on", anchor="coffee table")
    room.add("basket", relation="next_to", anchor="coffee table")
    room.refuses(Refused, "empty", "pour", target="bowl", anchor="basket")
    lemons = room("pour", asset="lemons", count=3, anchor="bowl").changes.added
    assert {place(room, each) for each in lemons} == {"in the bowl"}
    assert room("pour", target="bowl", anchor="basket").changes.modified == lemons
    assert {place(room, each) for each in lemons} == {"in the basket"}


def test_things_go_into_the_drawer_that_is_named(ground):
    ground.add("dresser", (0, 0, 0), rotation={"Yaw": 40})
    drawer = "the top drawer of the dresser"
    ground.refuses(Refused, "not open", "drop", asset="apple", anchor=drawer)
    ground("open", target=drawer)
    for tool in ("throw", "drop"):
        assert f"in {drawer}" in ground(tool, asset="apple", anchor=drawer).summary


def test_a_chair_slides_under_a_table(ground):
    ground.add("dining table", at=(0, 0, 0))
    chair = ground.add("chair", at=(ground.box("dining table")[0, 0] - 30, 0, 0))
    ground("push", target=chair, anchor="dining table", distance=30)
    assert (
        ground.box(chair)[1, 0] > ground.box("dining table")[0, 0] + 10 and abs(ground[chair].transform.rotation[0]) < 1
    )


def test_the_seed_decides_the_result(ground):
    def poses(seed):
        added = ground("drop", asset="apples", count=3, seed=seed).changes.added
        found = [ground[each].transform for each in added]
        ground("undo")
        return found

    assert poses(1) == poses(1) != poses(2)


def test_what_cannot_be_done_is_said(room):
    room.refuses(Refused, "fixed to the back wall", "push", target="picture")
    room.refuses(Refused, "not a loose", "topple", target="floor")
    room.refuses(Refused, "steeper", "throw", target="ottoman", anchor="clock", angle=0)
    room.refuses(Refused, "no liquids", "pour", asset="some water", anchor="rug")
    room.refuses(InvalidInput, "3 m/s", "push", target="ottoman", speed="quickly")
    room.refuses(InvalidInput, "gravity", "set_physics", gravity=9.81)
    with pytest.raises(InvalidInput, match="ambiguous"):
        TOOLS["set_physics"].parse({"target": "sofa", "mass": "1,500 g"})


def test_a_run_is_paused_stepped_and_cancelled(ground):
    cube, playback = ground.add("cube", at=(0, 0, 500)), ground.session.playback
    with pytest.raises(Conflict, match="nothing to pause"):
        playback.control("pause")

    def until(condition):
        while not condition():
            assert not running.done()
            time.sleep(0.01)

    with ground.run() as run, ThreadPoolExecutor(1) as pool:
        running = pool.submit(run.call, "simulate", {"paused": True})
        until(lambda: playback.state == "paused")
        playback.control("step", 6)
        until(lambda: run.snapshot[cube].transform.location[2] < 481)
        time.sleep(0.15)
        assert playback.running.duration == pytest.approx(0.2)
        assert run.snapshot[cube].transform.location[2] == pytest.approx(500 - 981 * 0.2**2 / 2, abs=0.2)
        run.cancel.cancel()
    assert isinstance(running.exception(), Cancelled) and playback.state == "idle" and ground.location(cube)[2] == 500
    with pytest.raises(NotFound, match="no physics"):
        ground.session.past.motion(1)


def test_a_long_trajectory_is_thinned_and_keeps_its_end(ground):
    trajectory = Trajectory(ground.snapshot)
    for number in range(1, 5002):
        trajectory.add(MotionFrame(number / 30, (), np.empty((0, 3)), np.empty((0, 4)), "", False))
    times = [frame.time for frame in trajectory.frames]
    assert (
        900 <= len(times) <= 1801 and times[-1] == 5001 / 30 and 0 < np.diff(times).min() <= np.diff(times).max() < 0.14
    )


def test_a_ball_that_rolls_is_not_told_as_tilted(ground):
    ball = ground.add("ball", at=(0, 0, 0))
    start = ground.middle(ball)
    summary = ground("push", target=ball, strength="gentle").summary
    assert summary.startswith(f"Moved the ball {np.linalg.norm(ground.middle(ball) - start):.0f} cm")
    assert "Tilted" not in summary and "Turned" not in summary
    assert "Turned the ball 30° to the right." in ground("turn", target=ball, degrees=30).summary
