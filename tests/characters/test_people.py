"""People in a scene."""

import threading
import time

import numpy as np
import pytest
import shapely

from scenewright.assets import figure
from scenewright.core.errors import InvalidInput, Refused
from scenewright.session.playback import Stick


def at(x, y):
    return {"X": x, "Y": y, "Z": 0}


def tracks(editor):
    """Each mover's places (T, 2), in the latest motion."""
    frames = editor.session.past.motion(editor.session.head.revision).frames[1:]
    return {each: np.array([it.locations[it.ids.index(each), :2] for it in frames]) for each in frames[0].ids}


def test_a_person_walks_round_furniture_faces_the_goal_and_stands_on_the_floor(room):
    person, before = room.add("woman"), room.snapshot
    furniture = [shapely.box(*room.box(each)[:, :2].ravel()) for each in ("sofa", "coffee table", "armchair")]
    assert "walked" in room("go", target="her", anchor="the window").summary
    assert shapely.LineString(tracks(room)[person]).distance(shapely.union_all(furniture)) > 10
    x, y, _ = room.middle("window") - room.location(person)
    assert np.hypot(x, y) < 190 and np.cos(np.arctan2(y, x) - np.radians(room.yaw(person))) > 0.9
    assert room.geometry.supports(room[person]) and not list(
        room.geometry.collisions(room.geometry.body(room[person]), {person})
    )
    room("undo")
    assert room.snapshot[person] == before[person]


def test_paces_and_waypoints(ground):
    person, seconds = ground.add("person", at=(0, 0, 0)), []
    for pace in ("walk", "jog", "run"):
        ground("go", target=person, via=[at(600, 0)], location=at(600, 700), pace=pace, facing="viewer")
        seconds.append(ground.step.result["seconds"])
        assert np.linalg.norm(tracks(ground)[person] - (600, 0), axis=1).min() < 60
        assert np.linalg.norm(ground.location(person) - (600, 700, 0)) < 30
        ground("undo")
    assert seconds[0] > seconds[1] + 2 > seconds[2] + 2.5


def test_the_legs_of_one_request_are_one_motion(ground):
    person = ground.add("person", at=(0, 0, 0))
    with ground.run() as run:
        assert all(run.call("go", {"target": person, "location": each}).ok for each in (at(200, 0), at(200, 200)))
        run.commit("there and on")
    assert tracks(ground)[person][[0, -1]] == pytest.approx(np.array([(0, 0), (200, 200)]), abs=25)


def test_one_follows_another_and_a_group_gathers(ground):
    ann, bob = (ground.add("person", at=(x, 0, 0), label=name) for name, x in (("Ann", 0), ("Bob", -150)))
    assert "Bob followed" in ground("go", target="Bob", after="Ann", location=at(500, 300)).summary
    gaps = np.linalg.norm(tracks(ground)[ann] - tracks(ground)[bob], axis=1)
    assert gaps.min() > 50 and gaps.max() < 330 and gaps[-1] < 180
    ground("go", target="all people", location=at(0, 0))
    assert 45 < np.linalg.norm(ground.location(ann) - ground.location(bob)) < 120


def test_a_blocked_goal_is_reported(room, ground):
    room.add("person")
    room.refuses(
        Refused,
        "cannot get there. The place .* is taken by the sofa",
        "go",
        target="person",
        location=at(*room.middle("sofa")[:2]),
    )
    for x, y, depth, width in ((2900, 3000, 5, 200), (3100, 3000, 5, 200), (3000, 2900, 200, 5), (3000, 3100, 200, 5)):
        ground.add("cube", at=(x, y, 0), depth=depth, width=width, height=90, label="fence")
    ground.add("person", at=(2700, 3000, 0), label="Ann")
    ground.refuses(Refused, "barred by the fence", "go", target="Ann", location=at(3000, 3000))
    ground.refuses(Refused, "nothing that opens", "open", target="Ann")


@pytest.mark.parametrize(
    ("words", "least", "most"), [("big man", 180, 200), ("small woman", 145, 165), ("giant man", 480, 550)]
)
def test_a_word_for_size_gives_a_human_height(ground, words, least, most):
    assert least < np.ptp(ground.geometry.box(ground[ground.add(words)]), axis=0)[2] < most


def test_a_crowd_is_varied_keeps_apart_and_is_left_standing_by_physics(ground):
    ground.add("floor", at=(0, 0, 0), width=600, depth=600)
    ids = ground("crowd", count=12, seconds=6, anchor="floor").changes.added
    places = np.stack(list(tracks(ground).values()), 1)
    assert (np.linalg.norm(places[:, None] - places[:, :, None], axis=-1) + 1e6 * np.eye(12)).min() > 42
    assert np.abs(places).max() < 310 and np.linalg.norm(np.diff(places, axis=0), axis=-1).sum(0).min() > 150
    assert len({ground.geometry.color(ground[each]) for each in ids}) > 4
    assert np.ptp([ground.geometry.asset(ground[each]).stature for each in ids]) * figure.HEIGHT > 12
    assert not ground("simulate", seconds=0.3).changes.modified
    ground.refuses(Refused, "room there for about", "crowd", count=90, anchor="floor")
    ground.refuses(InvalidInput, "at most 100", "crowd", count=101)


def test_steering_stops_at_a_wall_and_a_live_walk_replays_the_same(ground):
    person = ground.add("person", at=(0, 0, 0))
    ground.add("cube", at=(200, 0, 0), depth=10, width=900, height=200)
    ground("steer", target=person, moves=[{"seconds": 3, "heading": 0, "pace": "run"}])
    assert 140 < tracks(ground)[person][:, 0].max() < 182

    playback = ground.session.playback

    def press():
        while playback.stick is None:
            time.sleep(0.01)
        playback.steer(Stick(90.0, "jog"))
        while not (playback.running and playback.running.duration > 1):
            time.sleep(0.01)
        playback.steer(None)

    (keys := threading.Thread(target=press)).start()
    with ground.run() as run:
        run.call_and_commit("steer", {"target": person})
        (recorded,) = run._draft.calls
    keys.join()
    ended = ground.snapshot[person]
    assert ended.transform.location[1] > 60
    ground("undo")
    ground("steer", **recorded.arguments)
    assert ground.snapshot[person] == ended
