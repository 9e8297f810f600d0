import contextlib
import random

import numpy as np
import pytest

from scenewright.core.errors import Ambiguous, InvalidInput, NotFound, Refused, ScenewrightError
from scenewright.scene.records import View
from tests.editor import Editor
from tests.solids import faults, hulls, met_by
from tests.tools.wandering import random_call

SNOWMAN = [
    {"name": "base", "shape": "ball", "size": 80, "material": "snow"},
    {"name": "head", "shape": "ball", "size": 40, "material": "snow", "on": "base", "sink": 5},
    {"shape": "cone", "size": 6, "height": 30, "color": "orange", "pointing": "front", "on": "head", "side": "front"},
    {"shape": "cube", "size": 10, "width": 30, "on": "base", "side": "right", "sink": 2, "mirror": True},
]


def assert_sound(editor):
    for actor in editor.snapshot:
        if editor.geometry.role(actor) == "object":
            near = editor.geometry.meshes_near(editor.box(actor.id), 1)
            assert faults(near, editor.workspace.library, actor) == []


def gap(editor, first, second):
    a, b = editor.box(first), editor.box(second)
    return np.maximum(a[0] - b[1], b[0] - a[1])[:2].max()


def test_a_table_is_laid_for_six(ground):
    ground.add("dining table")
    chairs = ground("add", asset="chair", count=6, relation="around", anchor="table", facing="table").changes.added
    plates = ground("add", asset="plate", relation="in_front_of", anchor="each chair").changes.added
    for chair, plate in zip(chairs, plates, strict=True):
        ahead = np.radians(ground.yaw(chair))
        offset = (ground.middle(plate) - ground.middle(chair))[:2]
        assert offset @ [np.cos(ahead), np.sin(ahead)] > 0.9 * np.linalg.norm(offset)
        assert ground.box(plate)[0, 2] == pytest.approx(ground.box("dining table")[1, 2], abs=0.2)
    assert_sound(ground)


@pytest.mark.parametrize("seed", range(4))
def test_two_things_come_together_and_part(ground, seed):
    rng = random.Random(seed)
    first = ground.add(rng.choice(["chair", "crate"]), (0, 0, 0))
    second = ground.add(rng.choice(["chair", "armchair"]), (rng.uniform(-20, 20), rng.uniform(150, 300), 0))
    ground("move", target=[first, second], direction="together")
    assert gap(ground, first, second) == pytest.approx(2, abs=1)
    assert ground.location(first)[1] > 20
    ground("move", target=[first, second], direction="apart", gap=60)
    assert gap(ground, first, second) == pytest.approx(60, abs=1.5)
    assert_sound(ground)


def test_things_with_a_table_between_them_still_meet(ground):
    ground.add("dining table", (0, 0, 0))
    first, second = ground.add("armchair", (-110, 0, 0)), ground.add("armchair", (110, 0, 0))
    ground("move", target="the two armchairs", direction="together")
    assert 0 < gap(ground, first, second) < 4
    assert_sound(ground)


def test_things_are_lined_up_and_evenly_spaced(ground):
    ids = [ground.add(kind, at) for kind, at in [("stool", (0, 0, 0)), ("crate", (30, 70, 0)), ("bin", (-25, 400, 0))]]
    ground("align", target=ids)
    assert np.ptp([ground.middle(each)[0] for each in ids]) < 0.01
    ends = ground.location(ids[0]), ground.location(ids[2])
    ground("distribute", target=ids)
    assert gap(ground, *ids[:2]) == pytest.approx(gap(ground, *ids[1:]), abs=0.01)
    assert np.allclose(ends, [ground.location(ids[0]), ground.location(ids[2])])
    ground("align", target=ids, edge="back")  # The viewer looks along -X.
    assert np.ptp([ground.box(each)[0, 0] for each in ids]) < 0.01
    ground.refuses(Refused, "would float", "align", target=ids, edge="top")


def test_shelves_are_counted_from_the_bottom(ground):
    shelf = ground.add("bookshelf")
    levels = sorted(each.center[2] for each in ground.geometry.asset(ground[shelf]).surfaces if "shelf" in each.name)
    asked = {"the second shelf": 1, "top shelf of the bookcase": -1, "the 2nd shelf from the top": -2, "shelf 1": 0}
    for words, index in asked.items():
        assert ground.box(ground.add("mug", relation="on", anchor=words))[0, 2] == pytest.approx(levels[index], abs=0.2)
    assert ground.step.summary == "Added a mug called “mug 4” on shelf 1 of the bookshelf."
    ground.refuses(NotFound, "It has: ", "add", asset="mug", relation="on", anchor="eighth shelf")
    ground.add("bookshelf")
    ground.refuses(Ambiguous, "fits 2", "add", asset="mug", relation="on", anchor="the second shelf")


def test_a_pen_leans_in_a_mug_and_what_is_under_a_desk_is_not_in_it(ground):
    ground.add("desk")
    mug = ground.add("mug", relation="on", anchor="desk")
    pen = ground.add("pen", relation="in", anchor="mug")
    assert ground.step.summary == "Added a pen in the mug."
    assert ground.box(pen)[0, 2] < ground.box(mug)[0, 2] + 2 and ground.box(pen)[1, 2] > ground.box(mug)[1, 2]
    ground.add("bin", relation="under", anchor="desk")
    assert ground.step.summary == "Added a bin on the ground, under the desk."
    assert_sound(ground)


def test_would_fit_agrees_with_add_and_changes_nothing(room):
    for wall, fits in (("front wall", True), ("back wall", False)):
        arguments = {"asset": "bed", "length": "2 m", "relation": "along", "anchor": wall}
        revision = room.session.head.revision
        assert room("would_fit", **arguments).revision == revision
        assert room.step.result == {"fits": fits} and "× 200 ×" in room.step.summary
        room.add(**arguments) if fits else room.refuses(
            Refused, r"longest free stretch .* is \d+ cm", "add", **arguments
        )


def test_check_finds_what_an_independent_test_finds_and_mends_it(room):
    room("check")
    assert room.step.result["total"] == 0
    rng = random.Random(3)
    places = [(rng.uniform(-190, 60), rng.uniform(-150, 150), rng.uniform(5, 70)) for _ in range(6)]
    ids = [room.add(rng.choice(["cube", "vase", "stool"]), at) for at in places]
    library, before = room.workspace.library, room.snapshot
    overlapping = {each for each in ids if met_by(before, library, room[each], 0.3)}
    assert room("check").changes.modified == [] and 0 < len(overlapping) < len(ids)
    assert {each for pair in room.step.result["collisions"] for each in pair["ids"]} & set(ids) == overlapping
    assert {each["id"] for each in room.step.result["unsupported"]} == set(ids) - overlapping
    assert set(room("check", mend=True).changes.modified) == set(ids)
    assert room.step.result["total"] == 0
    assert_sound(room)


def test_a_copy_has_the_size_and_look_of_its_original(room):
    room("paint", target="ottoman", color="red")
    room("resize", target="ottoman", by="-8 cm", along="height")
    room("lock", target="ottoman")
    original = room["ottoman"]
    for copy in map(room.__getitem__, room("duplicate", target="ottoman", count=2).changes.added):
        assert (copy.components, copy.transform.scale) == (original.components, original.transform.scale)
        assert not copy.locked and copy.label in ("ottoman 2", "ottoman 3")
    (picture,) = room("duplicate", target="picture").changes.added
    assert room[picture].parent == room["back wall"].id
    assert_sound(room)


def test_a_replacement_takes_the_place_and_the_load(room):
    middle = room.middle("coffee table")
    changes = room("replace", target="coffee table", asset="side table").changes
    (table,) = changes.added
    assert np.allclose(room.middle(table)[:2], middle[:2], atol=1) and len(changes.removed) == 1
    assert room.box("books")[0, 2] == pytest.approx(room.box(table)[1, 2], abs=0.2)
    room.refuses(Refused, "no room", "replace", target="books", asset="car")
    assert_sound(room)


def test_places_and_materials_are_swapped(room):
    lamp, books = room.middle("table lamp"), room.middle("books")
    room("swap", target=["table lamp", "books"])
    assert np.allclose([room.middle("books")[:2], room.middle("table lamp")[:2]], [lamp[:2], books[:2]], atol=2)
    floor, table = room["floor"].mesh.slots[0], room["coffee table"].mesh.slots[0]
    room("swap", target=["coffee table", "floor"], what="material")
    assert (room["floor"].mesh.slots[0], room["coffee table"].mesh.slots[0]) == (table, floor)
    room.refuses(InvalidInput, "two things, not 1", "swap", target="sofa")
    assert_sound(room)


def test_a_group_moves_turns_and_is_copied_as_one(ground):
    ids = [ground.add("desk"), ground.add("chair", relation="in_front_of", anchor="desk")]
    apart = np.linalg.norm(ground.location(ids[0]) - ground.location(ids[1]))
    ground.add("tree", (-500, 0, 0))
    ground("group", target=ids, label="공부방")
    ground("move", target="공부방", relation="next_to", anchor="tree")
    ground("turn", target="공부방", degrees=45)
    copies = ground("duplicate", target="공부방").changes.added
    for desk, chair in (ids, copies):
        assert np.linalg.norm(ground.location(desk) - ground.location(chair)) == pytest.approx(apart, abs=0.01)
    assert {ground[each].folder for each in copies} == {"공부방 2"}
    ground("ungroup", target="공부방")
    assert ground[ids[0]].folder == ""
    assert_sound(ground)


def test_a_locked_thing_resists_every_door_but_undo(room):
    room("paint", target="books", color="red")
    room("lock", target="books")
    books = room["books"].id
    room.refuses(Refused, "locked: the books", "remove", target="books")
    room.refuses(Refused, "locked: the books", "move", target="coffee table", direction="left", distance=10)
    room.refuses(Refused, "locked", "call_api", target=books, function="SetActorLabel", args={"NewActorLabel": "x"})
    cube = room.add("cube", (100, 100, 100))
    room("lock", target=cube)
    assert cube not in room("simulate", seconds=0.3, solver="mujoco").changes.modified
    room("undo", steps=3)
    assert room("hide", target="books").changes.modified == [books] and room["books"].hidden


def test_a_composed_asset_is_built_as_told_and_kept(ground, workspace):
    (first,) = ground("compose", name="Snow Man", parts=SNOWMAN).changes.added
    low, high = np.array(ground.geometry.asset(ground[first]).bounds)
    assert np.allclose((high - low)[1:], [80 + 2 * 28, 80 + 40 - 5], atol=0.5) and low[2] == pytest.approx(0)
    solids = hulls(ground.geometry.asset(ground[first]), ground[first].transform)
    box = np.array([np.min([each.min_bound for each in solids], 0), np.max([each.max_bound for each in solids], 0)])
    assert np.allclose(box, ground.box(first), atol=0.5)
    other = Editor(workspace, "living_room")
    assert len(other("add", asset="small snowmen", count=2).changes.added) == 2
    assert_sound(other)


def test_things_go_on_the_seat_of_a_thing_that_declares_no_surfaces(ground):
    parts = [
        {"name": "seat", "shape": "cube", "width": 120, "depth": 60, "height": 40},
        {"shape": "cube", "width": 120, "depth": 12, "height": 50, "on": "seat", "offset": {"X": -24}},
    ]
    ground("compose", name="pew block", parts=parts)
    assert ground.box(ground.add("vase", relation="on", anchor="pew block"))[0, 2] == pytest.approx(40, abs=0.1)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([{"shape": "cube"}, {"shape": "ball", "offset": {"Z": 500}}], "would float apart"),
        ([{"shape": "cube"}, {"shape": "ball", "on": "cube", "offset": {"X": 500}}], "misses"),
        ([{"shape": "cube"}, {"shape": "ball", "on": "cbue"}], r"parts\[1\].*Did you mean 'cube'"),
        ([{"shape": "spotlight"}], "has no shape"),
    ],
)
def test_a_bad_composition_is_refused_and_not_kept(ground, parts, cause):
    ground.refuses(InvalidInput, cause, "compose", name="gizmo", parts=parts)
    assert "gizmo" not in ground.workspace.library.own()


def test_that_wall_is_the_marked_one_unless_one_is_selected(room):
    def on(wall):
        return {"point": tuple(room.middle(wall))}

    mirror = room.add("mirror", relation="on", anchor="that wall", viewpoint=on("left wall"))
    assert room[mirror].parent == room["left wall"].id
    pointing = {**on("front wall"), "selection": [room[mirror].id]}
    room("move", target="this", relation="on", anchor="that wall", viewpoint=pointing)
    assert room[mirror].parent == room["front wall"].id
    room("hide", target="that wall", viewpoint=on("back wall"))
    room("repeat", target="that wall", instead=True, viewpoint=on("right wall"))
    room("hide", target="that wall", viewpoint={**on("back wall"), "selection": [room["left wall"].id]})
    assert {actor.label for actor in room.snapshot if actor.hidden} >= {"right wall", "left wall"}
    assert not room["back wall"].hidden


def test_corners_middles_and_ends(room):
    stool = room.add("stool", relation="in", anchor="the corner")
    assert (np.abs(room.middle(stool)[:2]) > (170, 210)).all()
    room("undo")
    view = View((600.0, 0.0, 300.0), (-20.0, 180.0, 0.0))  # From here, left is +Y.
    lamp = room.add("floor lamp", relation="in", anchor="the front left corner of the room", viewpoint={"view": view})
    assert (room.middle(lamp)[:2] > (150, 150)).all()
    room("remove", target="books")
    table = room.box("coffee table")
    mug = room.add("mug", relation="on", anchor="the right end of the coffee table", viewpoint={"view": view})
    assert room.middle(mug)[1] < table[0, 1] + 15
    vase = room.add("vase", relation="in", anchor="the middle of the coffee table")
    assert np.allclose(room.middle(vase)[:2], table.mean(0)[:2], atol=1)
    assert_sound(room)


def test_a_room_is_built_by_hand_without_coordinates(ground):
    floor = ground.box(ground.add("floor", width=600, depth=500))
    walls = ground("add", asset="wall", count=4).changes.added
    boxes = np.array([ground.box(each) for each in walls])
    assert np.allclose([boxes[:, 0].min(0)[:2], boxes[:, 1].max(0)[:2]], floor[:, :2], atol=0.01)
    assert sum(np.ptp(boxes, axis=1)[:, :2].max(1)) == pytest.approx(2 * (600 + 500) - 4 * 12, abs=0.1)
    assert ground.box(ground.add("ceiling"))[0, 2] == pytest.approx(boxes[:, 1, 2].max())
    window, curtain = ground.add("window"), ground.add("curtain")
    assert ground[curtain].parent == ground[window].parent
    assert np.linalg.norm((ground.middle(curtain) - ground.middle(window))[:2]) < 15
    assert_sound(ground)


def test_a_row_runs_along_its_anchor_and_a_ring_encloses_several(ground):
    road = ground.box(ground.add("road"))
    lamps = ground("add", asset="street lamp", count=5, relation="next_to", anchor="road", arrangement="row")
    spots = np.array([ground.location(each)[:2] for each in lamps.changes.added])
    long = np.ptp(road, axis=0).argmax()
    assert np.ptp(spots[:, 1 - long]) < 1 and np.allclose(np.abs(np.diff(spots[:, long])), np.ptp(road[:, long]) / 5)
    rocks = [ground.add("rock", (x, 3000, 0)) for x in (0, 300)]
    cones = ground("add", asset="traffic cone", count=8, relation="around", anchor=rocks).changes.added
    radii = [np.linalg.norm(ground.location(each)[:2] - (150, 3000)) for each in cones]
    assert len(cones) == 8 and min(radii) > 150 and np.ptp(radii) < 20


def test_a_relation_is_refused_rather_than_stretched(room):
    room.refuses(
        Refused, "side table is there", "add", asset="nightstand", relation="between", anchor=["sofa", "bookshelf"]
    )
    room.refuses(Refused, "side table has no free space", "add", asset="ball", relation="left_of", anchor="table lamp")
    lamp, sofa = room.middle(room.add("floor lamp", relation="next_to", anchor="sofa")), room.box("sofa")
    assert not sofa[0, 1] < lamp[1] < sofa[1, 1]
    fridge = room.add("fridge", relation="against", anchor="front wall")
    assert room.box(room.add("bread", relation="on", anchor="fridge"))[0, 2] > room.box(fridge)[1, 2] - 1


def test_the_room_is_more_than_its_floor(room):
    assert {room[each].label[-4:] for each in room("paint", target="the room", color="blue").changes.modified} == {
        "wall"
    }
    assert room("paint", target="the floor", color="red").changes.modified == [room["floor"].id]
    room.refuses(Refused, "whole room", "resize", target="the room", factor=2)
    sofa = room.location("sofa")
    room("turn", target="the room", degrees=90)
    assert np.allclose(room.location("sofa"), (-sofa[1], sofa[0], sofa[2]))
    assert_sound(room)
    room("remove", target="the room")
    assert [each.label for each in room.snapshot] == ["sun", "sky"]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_asked_the_scene_stays_sound_and_undo_and_replay_agree(workspace, seed):
    rng = random.Random(seed)
    editor = Editor(workspace, ["living_room", "tabletop"][seed % 2])
    start = editor.snapshot
    for _ in range(25):
        tool, arguments = random_call(rng, editor)
        with contextlib.suppress(ScenewrightError):
            editor(tool, **arguments)
    assert_sound(editor)
    copy = Editor(workspace, editor.session.template)
    for _, request in workspace.store.requests(editor.session.id):
        with copy.run() as run:
            run.replay(request)
    assert copy.snapshot == editor.snapshot and editor.session.head.revision > 5
    editor("undo", steps=editor.session.head.revision)
    assert editor.snapshot == start


def test_a_classroom_is_a_grid_that_faces_the_board(ground):
    ground("generate", generator="room", params={"kind": "empty", "width": "8 m", "depth": "9 m"})
    ground.add("whiteboard", relation="on", anchor="back wall")
    desks = ground("add", asset="desk", count=12, arrangement="grid", facing="whiteboard").changes.added
    spots = np.array([ground.location(each)[:2] for each in desks]).round()
    assert sorted(len(set(axis)) for axis in spots.T) == [3, 4] and {abs(ground.yaw(each)) for each in desks} == {180}
    assert len(ground("add", asset="chair", relation="in_front_of", anchor="each desk").changes.added) == 12


def test_crates_stack_copies_make_a_row_and_books_stand(ground):
    crates = ground("add", asset="crate", count=4, arrangement="stack").changes.added
    assert np.allclose(
        np.diff([ground.box(each)[0, 2] for each in crates]), np.ptp(ground.box(crates[0])[:, 2]), atol=1
    )
    chair = ground.add("chair", (300, 0, 0))
    row = [chair, *ground("duplicate", target=chair, count=3).changes.added]
    steps = np.diff([ground.location(each) for each in row], axis=0)
    assert np.allclose(steps, steps[0]) and steps[0][0] == 0
    ground.add("bookshelf", (-300, 0, 0))
    books = ground("add", asset="book", count=5, relation="on", anchor="the second shelf").changes.added
    assert all(np.ptp(ground.box(each), axis=0).argmin() == 1 for each in books)
    assert_sound(ground)


def test_a_kettle_next_to_a_sink_stays_on_the_worktop(ground):
    sink = ground.add("kitchen sink", (0, 0, 0))
    counter = ground.add("counter", relation="next_to", anchor=sink, gap=0.5)
    kettle = ground.add("kettle", relation="next_to", anchor=sink)
    assert ground.box(kettle)[0, 2] == pytest.approx(ground.box(counter)[1, 2], abs=0.2)


def test_replacing_a_thing_and_what_is_attached_to_it(ground):
    table = ground.add("dining table", (0, 0, 0))
    mug = ground.add("mug", relation="on", anchor=table)
    ground("call_api", target=mug, function="K2_AttachToActor", args={"ParentActor": table})
    assert ground("replace", target=[table, mug], asset="crate").changes.removed == [table, mug]
