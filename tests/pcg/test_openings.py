"""Where a wall is open is found by casting rays through its triangles and its colliders."""

import numpy as np
import pytest

from scenewright.core.errors import Refused
from tests.assets.geometry import collider_triangles, first_hit, triangles_of
from tests.solids import faults


def open_at(editor, wall, point):
    actor = editor[wall]
    asset, inward = editor.geometry.asset(actor), actor.transform.linear()[:, 0]
    seen, solid = (
        first_hit(actor.transform.apply(triangles), point + 50 * inward, -inward) == np.inf
        for triangles in (triangles_of(asset), collider_triangles(asset))
    )
    assert seen == solid
    return seen


def assert_open_exactly_at(editor, wall, *fittings):
    along = np.abs(editor[wall].transform.linear()[:, 1]).argmax()
    whole, boxes = editor.box(wall), [editor.box(each) for each in fittings]
    lines = [
        [*np.linspace(*whole[:, axis], 9)[1:-1] + 0.013, *(e + d for b in boxes for e in b[:, axis] for d in (-1, 1))]
        for axis in (along, 2)
    ]
    for across in lines[0]:
        for z in (z for z in lines[1] if z > whole[0, 2]):
            point = whole.mean(0)
            point[[along, 2]] = across, z
            within = any((box[0] < point).all() and (point < box[1]).all() for box in boxes)
            assert open_at(editor, wall, point) == within, point
    for each in fittings:
        assert editor[each].parent == editor[wall].id
        assert faults(editor.snapshot, editor.workspace.library, editor[each]) == []


@pytest.fixture
def walled(ground):
    ground.add("wall", at=(0, 0, 0), width=700)
    return ground


def test_any_number_of_openings_are_cut_and_closed_and_undone(walled):
    plain = walled["wall"]
    added = [walled.add(kind, relation="on", anchor="wall") for kind in ("door", "window", "window")]
    assert_open_exactly_at(walled, "wall", *added)
    assert walled.box(added[0])[0, 2] == pytest.approx(0) and walled.box(added[1])[0, 2] > 50
    full = walled.snapshot
    walled("remove", target=added[1])
    assert_open_exactly_at(walled, "wall", added[0], added[2])
    walled("remove", target=[added[0], added[2]])
    assert walled["wall"] == plain
    walled("undo")
    walled("undo")
    assert walled.snapshot == full


def test_the_wall_keeps_its_paint_and_stays_static(room):
    room("paint", target="back wall", color="dark red", material="brick")
    before = room["back wall"].mesh
    room("remove", target="picture")
    window = room.add("window", relation="above", anchor="sofa")
    assert_open_exactly_at(room, "back wall", window)
    after = room["back wall"].mesh
    assert (after.slots, after.mobility) == (before.slots, "Static")
    assert room.box(window)[0, 2] > room.box("sofa")[1, 2]
    assert abs(room.middle(window)[1] - room.middle("sofa")[1]) < 30


def test_a_new_door_has_a_clear_doorway(room):
    door = room.add("door")
    assert room.box(door)[0, 2] == pytest.approx(0)
    step = room[door].transform.linear()[:, 0] * 70
    low, high = np.sort(np.vstack([room.box(door), room.box(door) + step]), axis=0)[[0, -1]]
    for actor in room.snapshot:
        if room.geometry.role(actor) == "object" and actor.id != door:
            box = room.box(actor.id)
            assert not ((box[0] < high).all() and (low < box[1]).all()), actor.label


def test_an_opening_follows_its_window_to_another_wall(room):
    room("move", target="window", relation="on", anchor="front wall")
    assert_open_exactly_at(room, "front wall", "window")
    assert_open_exactly_at(room, "right wall")


def test_an_opening_follows_a_slide(walled):
    window = walled.add("window", relation="on", anchor="wall")
    start = walled.location(window)
    walled("move", target=window, direction={"X": 0, "Y": 1, "Z": 0}, distance=120)
    assert walled.location(window) == pytest.approx(start + np.array([0, 120, 0]))
    assert_open_exactly_at(walled, "wall", window)


@pytest.mark.parametrize(("size", "wide"), [({"width": 220}, 220), ({"factor": 0.5}, 80), ({"factor": 1.4}, 224)])
def test_an_opening_follows_a_resize(walled, size, wide):
    window = walled.add("window", relation="on", anchor="wall")
    walled("resize", target=window, **size)
    assert np.ptp(walled.box(window), axis=0)[:2] == pytest.approx((12, wide))
    assert_open_exactly_at(walled, "wall", window)


def test_a_door_given_a_location_in_a_wall_is_set_into_it_whichever_came_first(walled):
    assert_open_exactly_at(walled, "wall", walled.add("door", at=(0, 100, 0)))
    door = walled.add("door", at=(500, 50, 0))
    assert_open_exactly_at(walled, walled.add("wall", at=(500, 0, 0)), door)
    walled("move", target=door, location={"X": 250, "Y": 0, "Z": 0})
    assert walled[door].parent is None
    assert_open_exactly_at(walled, "wall 2")


def test_a_turned_and_stretched_wall_is_cut_in_the_right_place(walled):
    walled("turn", target="wall", degrees=90)
    walled("resize", target="wall", width=500, height=300)
    assert_open_exactly_at(walled, "wall", walled.add("window", relation="on", anchor="wall"))


@pytest.mark.parametrize(
    ("place", "cause"), [((0, 340, 0), "past the edge"), ((0, 250, 30), "stand on the floor"), ((0, 20, 0), "run into")]
)
def test_an_impossible_opening_is_refused(walled, place, cause):
    walled.add("window", at=(0, 0, 90))
    walled.add("door", at=(0, 250, 0))
    walled.refuses(Refused, cause, "move", target="door", location=dict(zip("XYZ", place, strict=True)))
