"""Everyday requests, and the ways in which a solver goes wrong: tunnelling, trembling and exploding."""

import itertools

import numpy as np
import pytest

from scenewright.core.errors import Refused
from scenewright.physics.bodies import gather
from scenewright.physics.model import SceneModel
from scenewright.physics.worlds import finish, start_worlds
from scenewright.scene.geometry import Geometry
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import TEMPLATES, build_template
from tests.physics.scenes import added, floor, location, plain, point, put


def labelled(scene, label):
    return next(actor for actor in scene if actor.label == label)


def above(library, support, offset):
    """A point measured from the middle of an actor's first surface."""
    return tuple(support.transform.apply(np.add(library.mesh(support.mesh.mesh).surfaces[0].center, offset)))


@pytest.mark.parametrize("name", TEMPLATES)
def test_an_untouched_template_stays_still(library, run, name):
    frames = run(build_template(name, library), 5)
    assert frames[-1].ids == ()
    assert frames[-1].at_rest


@pytest.mark.parametrize("seed", range(3))
def test_five_balls_fall_and_settle_on_the_sofa(library, run, seed):
    room = build_template("living_room", library)
    sofa, jitter = labelled(room, "sofa"), np.random.default_rng(seed).uniform(-4, 4, (5, 3))
    starts = [above(library, sofa, jitter[n] + (8, 30 * n - 60, 40)) for n in range(5)]
    balls = [put(library, f"ball{n}", library.build("ball"), start) for n, start in enumerate(starts)]
    frames = run(added(room, *balls), 3, until_rest=True)
    low, high = Geometry(room, library).bounds(sofa)
    seat = above(library, sofa, (0, 0, 0))[2]
    assert frames[-1].at_rest and sofa.id not in frames[-1].ids
    for ball in balls:
        assert location(frames[0], ball.id)[2] > seat + 35
        centre = point(frames[-1], ball.id, (0, 0, 10))
        assert (low[:2] < centre[:2]).all() and (centre[:2] < high[:2]).all()
        assert seat + 9.5 < centre[2] < seat + 30


def test_cubes_land_on_the_coffee_table(library, settle):
    room = build_template("living_room", library)
    table = labelled(room, "coffee table")
    room = room.changed(dict.fromkeys(actor.id for actor in Geometry(room, library).carried_by(table)))
    cubes = [
        put(library, f"cube{n}", library.build("cube"), above(library, table, (0, 35 * n - 35, 40)), (0, 25 * n, 0))
        for n in range(3)
    ]
    frame = settle(added(room, *cubes), 2)
    assert set(frame.ids) == {cube.id for cube in cubes}
    assert frame.locations[:, 2] == pytest.approx(above(library, table, (0, 0, 0))[2], abs=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_fruit_settles_in_a_bowl(library, settle, seed):
    scene = build_template("tabletop", library)
    bowl, jitter = labelled(scene, "bowl"), np.random.default_rng(seed).uniform(-4, 4, (4, 2))
    fruit = [
        put(library, f"fruit{n}", library.build(kind), above(library, bowl, (*jitter[n], 12 + 10 * n)))
        for n, kind in enumerate(["apple", "orange", "apple", "orange"])
    ]
    frame = settle(added(scene, *fruit))
    low, high = Geometry(scene, library).bounds(bowl)
    for each in fruit:
        centre = point(frame, each.id, (0, 0, 3.5))
        assert np.linalg.norm(centre[:2] - (low + high)[:2] / 2) < (high - low)[0] / 2
        assert low[2] + 3 < centre[2] < high[2] + 6


@pytest.mark.parametrize("kind", ["cube", "ball", "cylinder", "book", "mug", "apple"])
def test_a_tumbling_thing_comes_to_rest(library, settle, kind):
    ground = build_template("empty", library)
    for rotation in np.random.default_rng(0).uniform(-180, 180, (10, 3)):
        frame = settle(added(ground, put(library, "it", library.build(kind), (0, 0, 120), tuple(rotation))), 8)
        assert -0.1 < location(frame, "it")[2] < 30
        assert np.abs(frame.locations).max() < 400


def test_a_tall_stack_stands(library, run):
    cubes = [put(library, f"cube{n}", library.build("cube"), (0, 0, 20 * n)) for n in range(12)]
    assert run(Snapshot([floor(library), *cubes]), 3)[-1].ids == ()


def test_a_heavy_thing_does_not_sink_into_a_light_one(library, settle):
    light = put(library, "light", plain(library, "box", 20, mass=0.5))
    heavy = put(library, "heavy", plain(library, "box", 20, mass=50.0), (0, 0, 21))
    assert location(settle(Snapshot([floor(library), light, heavy])), "heavy")[2] == pytest.approx(20, abs=0.5)


@pytest.mark.parametrize("height", [100, 2000])
@pytest.mark.parametrize(("kind", "size"), [("sphere", 1), ("box", (10, 10, 0.3)), ("cylinder", (2, 2, 0.2))])
def test_a_small_fast_thing_does_not_pass_through_a_thin_shelf(library, settle, kind, size, height):
    shelf = put(library, "shelf", plain(library, "box", (5000, 5000, 1)), (0, 0, -1), mobility="Static")
    thing = put(library, "thing", plain(library, kind, size, mass=0.01), (0, 0, height), (20, 0, 35))
    assert location(settle(Snapshot([shelf, thing]), 12), "thing")[2] == pytest.approx(0.5, abs=0.6)


def test_a_ball_thrown_under_an_overhang_is_not_fired_out(library):
    rug = put(library, "rug", library.build("rug"))
    bin_ = put(library, "bin", library.build("bin"), (0, 0, 1), mobility="Static")
    ball = put(library, "ball", library.build("ball"), (17, 0, 9), scale=(0.4,) * 3)
    model = SceneModel(gather(Snapshot([rug, bin_, ball]), library), library)
    starts = np.tile(model.start, (100, 1))
    starts[:, :3] += np.random.default_rng(0).uniform(0, 0.01, (100, 3))
    worlds = finish(start_worlds("mujoco", model.mj, starts))
    worlds.set(qvel=np.array([-2.4, 0, -5, 0, 0, 0]))
    finish(worlds.advance(40))
    assert worlds.trusted.all()


def test_a_thing_with_nothing_under_it_stops_at_a_bounded_depth(library, settle):
    frame = settle(Snapshot([put(library, "cube", library.build("cube"))]), 600)
    assert -6000 < location(frame, "cube")[2] < -1000
    assert frame.time < 5


@pytest.mark.parametrize("offset", [(0, 0, 0), (12, 0, 0), (19.5, 0, 0), (3, 2, 10)])
def test_overlapping_cubes_part_without_flying_off(library, run, offset):
    cube = plain(library, "box", 20)
    scene = Snapshot([floor(library), put(library, "a", cube), put(library, "b", cube, offset)])
    frames = run(scene, 3, until_rest=True)
    assert frames[-1].at_rest
    assert max(np.abs(frame.locations).max(initial=0) for frame in frames) < 23
    a, b = (location(frames[-1], n) if n in frames[-1].ids else scene[n].transform.location for n in "ab")
    assert np.abs(np.subtract(a, b)).max() > 19.9


def test_balls_made_at_one_spot_all_find_room(library, settle):
    balls = [put(library, f"ball{n}", library.build("ball"), (0, 0, 30)) for n in range(8)]
    frame = settle(Snapshot([floor(library), *balls]), 10)
    centres = [point(frame, ball.id, (0, 0, 10)) for ball in balls]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(centres, 2)) > 19.8
    assert np.abs(centres).max() < 500  # Those on top tumble off and roll a little way.


def test_hundreds_of_things_on_one_spot_are_refused(library, run):
    balls = [put(library, f"ball{n}", library.build("ball")) for n in range(200)]
    with pytest.raises(Refused, match="inside each other"):
        run(Snapshot([floor(library), *balls]), 1)


def test_a_ball_inside_the_sofa_comes_out_on_its_seat(library, settle):
    room = build_template("living_room", library)
    sofa = labelled(room, "sofa")
    frame = settle(added(room, put(library, "ball", library.build("ball"), above(library, sofa, (0, 0, -20)))))
    assert frame.ids == ("ball",)
    assert location(frame, "ball") == pytest.approx(above(library, sofa, (0, 0, 0)), abs=1)


def test_a_thing_sunk_in_the_floor_rises_to_it(library, settle):
    cube = put(library, "cube", library.build("cube"), (0, 0, -18))
    assert location(settle(Snapshot([floor(library), cube])), "cube") == pytest.approx((0, 0, 0), abs=0.1)


def test_a_thing_too_tall_for_the_room_is_held_where_it_is(library, settle):
    pillar = put(library, "pillar", plain(library, "box", (30, 30, 280)), (100, 100, 0))
    ball = put(library, "ball", library.build("ball"), (150, 100, 30))
    scene = added(build_template("living_room", library), pillar, ball)
    assert settle(scene).ids == ("ball",)
    assert settle(scene, moving=["pillar"]).ids == ()
