import pytest

from scenewright.core.errors import Ambiguous, NotFound, Refused
from scenewright.session.workspace import Workspace
from tests.editor import Editor


def test_no_the_other_one_takes_the_edit_back(room):
    start = room.snapshot
    room("resize", target="the lamp nearest the window", factor=1.2, along="height")
    room("repeat", target="the other one", instead=True)
    assert room["floor lamp"] == start[room["floor lamp"].id]
    assert room["table lamp"].transform.scale == pytest.approx((1, 1, 1.2))
    room("repeat", target="the other one", instead=True)
    assert room["table lamp"] == start[room["table lamp"].id]
    assert room["floor lamp"].transform.scale == pytest.approx((1, 1, 1.2))


def test_the_same_is_done_to_the_rest_and_only_to_them(room):
    first, *rest = room("add", asset="chair", count=3).changes.added
    room("paint", target=first, color="red")
    room("describe", target="sofa")
    assert room("repeat", target="the rest").changes.modified == rest
    assert len({room[each].mesh.slots for each in (first, *rest)}) == 1
    room("remove", target=first)
    room.refuses(Ambiguous, "fits 2", "repeat", target="the other one", instead=True)
    changes = room("repeat", target=rest[0], instead=True).changes
    assert (changes.added, changes.removed) == ([first], rest[:1])


def test_a_correction_finds_whether_the_thing_or_the_place_was_wrong(room):
    room.add("mug", relation="on", anchor="coffee table")
    room("move", target="books", relation="on", anchor="sofa")
    room("repeat", target="the armchair", instead=True)
    assert "now on the armchair" in room.step.summary
    room("repeat", target="the mug", instead=True)
    assert "Moved the mug" in room.step.summary and room.box("books")[0, 2] == pytest.approx(
        room.box("coffee table")[1, 2]
    )


def test_there_must_be_something_to_repeat(room):
    room.refuses(Refused, "no earlier edit", "repeat", target="sofa")
    room("light", time="night")
    room.refuses(Refused, "named no thing", "repeat", target="sofa")


def test_it_is_what_was_last_asked_about_and_never_an_older_thing(room):
    room("describe", target="ottoman")
    assert room("paint", target="it", color="red").changes.modified == [room["ottoman"].id]
    room("remove", target="plant")
    room.refuses(NotFound, "unclear", "paint", target="it", color="blue")


def test_a_checkpoint_outlasts_a_restart_and_restoring_is_one_undo_step(tmp_path):
    with Workspace(tmp_path) as workspace:
        editor = Editor(workspace, "tabletop")
        editor("remove", target="mug")
        saved = editor.snapshot
        assert editor("checkpoint", name="Plan 가").revision == 1
        editor.add("vase")
        editor("remove", target="table")
    with Workspace(tmp_path) as workspace:
        editor.workspace, editor.session = workspace, workspace.open(editor.session.id)
        latest = editor.snapshot
        editor.refuses(NotFound, "Did you mean 'Plan 가'", "restore", name="plan 나")
        editor.refuses(NotFound, "revisions 0 to 3", "restore", revision=9)
        assert editor("restore", name="plan 가").revision == 4 and editor.snapshot == saved
        editor("undo")
        assert editor.snapshot == latest


def test_a_checkpoint_in_a_request_names_the_scene_at_that_point(room):
    with room.run() as run:
        run.call("checkpoint", {"name": "before"})
        run.call("remove", {"target": "plant"})
        run.call("checkpoint", {"name": "after"})
        run.commit("tidy")
    assert {each.name: each.revision for each in room.session.past.checkpoints()} == {"before": 0, "after": 1}
    with room.run() as run, pytest.raises(Refused, match="between two edits"):
        run.call("remove", {"target": "rug"})
        run.call("checkpoint", {"name": "half"})
        run.call("remove", {"target": "sofa"})
        run.commit("more")
    assert room.session.head.revision == 1 == room.workspace.store.scene(room.session.id).revision


def test_what_was_removed_is_told_as_back_and_not_as_new(room):
    room("remove", target="ottoman")
    assert room("undo").summary == "Undone. Brought back the ottoman."
    room("replace", target="ottoman", asset="stool")
    summary = room("repeat", target="plant", instead=True).summary
    assert "Brought back the ottoman." in summary and summary.count("Added") == 1


def test_undoing_a_walk_does_not_list_the_joints(ground):
    person = ground.add("person", (0, 0, 0))
    assert "joints" in ground("set_joints", target=person, values={"Hips_yaw": 5}).summary
    with ground.run() as run:
        run.call("set_joints", {"target": person, "values": {"Hips_yaw": 10}})
        run.call("move", {"target": person, "location": {"X": 100, "Y": 0, "Z": 0}})
        run.commit("walk")
    assert ground("undo").summary == "Undone. Moved the person 100 cm, now on the ground."


def test_a_look_up_before_an_edit_is_not_what_is_repeated(room):
    with room.run() as run:
        run.call("find_assets", {"query": "mug"})
        run.call("add", {"asset": "mug", "relation": "on", "anchor": "coffee table"})
        run.commit("a mug")
    assert "Added a mug on the side table" in room("repeat", target="side table", instead=True).summary
