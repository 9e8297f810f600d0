"""Where cameras stand."""

import random

import numpy as np
import pytest

from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.rotations import rotator_to_matrix
from tests.capture.planning import at, eyes, holds, planned, sees, touching
from tests.editor import Editor


@pytest.fixture(scope="module")
def room(workspace):
    """Shared, since planning changes nothing."""
    editor = Editor(workspace, "living_room")
    editor.add("mug", relation="on", anchor="bookshelf", surface="third shelf")
    return editor


@pytest.mark.parametrize(
    ("seed", "label"), [*enumerate(["sofa", "mug", "tv stand", "coffee table", "clock", "armchair"])]
)
def test_cameras_are_outside_all_solids_and_each_holds_and_sees_the_target(room, seed, label):
    rng, geometry, actor = random.Random(seed), room.geometry, room[label]
    rig, views = ["dome", "orbit", "grid", "stereo"][seed % 4], 2 * rng.randint(2, 9)
    size = {"width": rng.randint(200, 400), "height": rng.randint(200, 400)}
    plan = planned(room, target=actor.id, rig=rig, views=views, seed=seed, **size)
    assert len(plan.shots) == len(np.unique(eyes(plan).round(1), axis=0)) == views
    assert not touching(geometry, eyes(plan))
    assert all(holds(shot.pinhole, geometry.vertices(actor)) for shot in plan.shots)
    assert all(sees(geometry, eye, actor) for eye in eyes(plan)[::3])
    assert len({(shot.pinhole.fx, shot.pinhole.width, shot.pinhole.height) for shot in plan.shots}) == 1


def test_a_turntable_is_an_even_circle_and_a_dome_has_no_clumps(ground):
    ground.add("vase")
    middle = ground.middle("vase")
    x, y, z = (eyes(planned(ground, target="vase", format="video", views=36)) - middle).T
    assert np.degrees(np.diff(np.unwrap(np.arctan2(y, x)))) == pytest.approx(10, abs=0.1)
    assert np.ptp(z) < 1e-6 and np.ptp(np.hypot(x, y)) < 0.1
    dome = eyes(planned(ground, target="vase", views=60))
    nearest = np.sort(np.linalg.norm(dome[:, None] - dome, axis=-1))[:, 1]
    assert nearest.max() < 2 * nearest.min() and np.ptp(dome[:, 2]) > 0.7 * np.linalg.norm(dome[0] - middle)
    again, other = (eyes(planned(ground, target="vase", views=60, seed=seed)) for seed in (0, 1))
    assert (again == dome).all() and not np.allclose(other, dome)


@pytest.mark.parametrize("arc", [{}, {"arc": 270}, {"arc": 120, "azimuth": 60}])
def test_a_video_of_a_thing_against_a_wall_has_no_jump(room, arc):
    steps = np.linalg.norm(np.diff(eyes(planned(room, target="sofa", format="mp4", views=30, **arc)), axis=0), axis=1)
    assert steps.max() < 1.05 * steps.min()


def test_a_room_is_seen_from_inside_and_all_round(room):
    low, high = room.box("floor")
    for arguments in (
        {},
        {"target": "the room", "views": 2000},
        {"target": "everything", "format": "mp4", "views": 40},
    ):
        plan = planned(room, **arguments)
        assert len(plan.shots) == arguments.get("views", 24)
        assert ((low[:2] < eyes(plan)[:, :2]) & (eyes(plan)[:, :2] < high[:2])).all()
        assert not touching(room.geometry, eyes(plan)[:: 1 + len(plan.shots) // 50], radius=8)
        assert len({shot.pinhole.rotation[1] // 60 for shot in plan.shots}) == 6
    assert np.abs(eyes(planned(room, cutaway=True, views=4))[:, :2]).max() > high[:2].max()


def test_stereo_cameras_are_parallel_and_a_baseline_apart(room):
    left, right = (shot.pinhole for shot in planned(room, target="armchair", baseline="12 cm").shots)
    assert left.rotation == right.rotation
    assert np.subtract(right.location, left.location) @ rotator_to_matrix(left.rotation) == pytest.approx([0, 12, 0])


def test_a_face_fills_the_picture(ground):
    ground.add("statue")
    points, (shot,) = ground.geometry.vertices(ground["statue"]), planned(ground, framing="face", views=1).shots
    share = (points[:, 2] - points[:, 2].min()) / np.ptp(points[:, 2])
    assert holds(shot.pinhole, points[share > 0.8]) and not holds(shot.pinhole, points[share > 0.4])


def test_a_flight_goes_round_what_is_between_its_waypoints(ground):
    ground.add("wardrobe", at=(0, 0, 0))
    path = eyes(planned(ground, waypoints=[at(-200, 0, 100), at(200, 0, 100), at(200, 200, 150)], views=120))
    assert path[[0, -1]] == pytest.approx(np.array([(-200, 0, 100), (200, 200, 150)]))
    assert np.linalg.norm(path - (200, 0, 100), axis=1).min() < 4 and not touching(ground.geometry, path, radius=8)
    steps = np.diff(path, axis=0)
    # Straight legs would turn by more than a whole step at the second waypoint.
    assert np.linalg.norm(np.diff(steps, axis=0), axis=1).max() < 0.5 * np.linalg.norm(steps, axis=1).min()


def test_poses_are_kept_as_given_and_a_nerf_matrix_is_read(room):
    # Two metres along the files' +Y, looking back along their -Y, which is Unreal's +Y.
    matrix = [[-1, 0, 0, 0], [0, 0, 1, 2], [0, 1, 0, 1.5], [0, 0, 0, 1]]
    given = {"name": "a/b", "location": at(1, 2, "1 m"), "rotation": {"Roll": 5}, "fx": 500, "fy": 510, "cx": 300}
    first, second, third = planned(room, poses=[given, {"transform_matrix": matrix, "fov": 90}, given]).shots
    assert (first.pinhole.location, first.pinhole.rotation) == ((1, 2, 100), (0, 0, 5))
    assert (first.pinhole.fx, first.pinhole.fy, first.pinhole.cx, first.pinhole.cy) == (500, 510, 300, 240)
    assert (*second.pinhole.location, *second.pinhole.rotation) == pytest.approx((0, -200, 150, 0, 90, 0))
    assert second.pinhole.fx == pytest.approx(320) and first.camera != third.camera


def test_what_is_shut_away_cannot_be_captured(ground):
    ground.add("cube", at=(0, 0, 0))
    ground.add("dice", at=(0, 0, 5))
    with pytest.raises(Refused, match="No camera can see the dice whole: the cube is in the way"):
        planned(ground, target="dice")
    with pytest.raises(Refused, match="the ground is in the way"):
        planned(ground, elevation=-60)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"views": 10**9}, "10000"),
        ({"width": 100_000}, "4096"),
        ({"views": 10_000, "seconds": 600}, "limit is 100,000"),
        ({"passes": ["depht"]}, "Did you mean 'depth'"),
        ({"format": []}, "from 1 to"),
        ({"lighting": ["disco"]}, "three_point"),
        ({"rig": "stereo", "views": 3}, "even"),
        ({"rig": "dome", "baseline": 5}, "no use for baseline"),
        ({"rig": "poses"}, "needs poses"),
        ({"seconds": 1, "fps": 60}, "at most"),
        ({"distance": 100}, "inside a room"),
        ({"poses": [{"location": at(0, 0, 0), "fx": 1}]}, "170°"),
        ({"poses": [{"transform_matrix": [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}]}, "Pose 1.*scale"),
        ({"target": "sofa", "distance": 50}, "does not fit"),
        ({"target": "tv stand", "azimuth": 180, "elevation": 0}, "wall is in the way"),
        ({"target": "sun"}, "cannot be seen"),
        ({"cameras": "sofa"}, "no camera"),
        ({"waypoints": [at(0, 0, 150), at(-174, -8, 30)]}, "Waypoint 2 is in the sofa"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(room, arguments, message):
    with pytest.raises((InvalidInput, Refused), match=message):
        planned(room, **arguments)


def test_everyday_words_name_passes_and_formats(room):
    plan = planned(room, rig="view", passes=["Masks", "normals", "ids", "optical flow"], format="Gaussian splatting")
    assert (set(plan.passes), plan.formats) == ({"rgb", "depth", "instance", "normal", "flow"}, ("nerf",))
