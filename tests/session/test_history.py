import random
import sqlite3
import threading

import pytest

from scenewright.core.errors import Conflict, Unavailable
from scenewright.session.workspace import Workspace
from scenewright.store import database
from tests.editor import Editor


@pytest.mark.parametrize("seed", range(3))
def test_undo_and_redo_follow_a_list_of_states_across_restarts(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(database, "_SNAPSHOT_EVERY", 7)
    chance, folder = random.Random(seed), tmp_path / "내 장면 folder"
    editor = Editor(Workspace(folder), "tabletop")
    states, at, used = [editor.snapshot], 0, {actor.id for actor in editor.snapshot}
    for _ in range(120):
        action, revision = (
            chance.choice(["edit"] * 5 + ["undo", "undo", "redo", "redo", "restart"]),
            editor.session.head.revision,
        )
        if action == "restart":
            editor.workspace.close()
            editor.workspace = Workspace(folder)
            editor.session = editor.workspace.open(editor.session.id)
        elif action == "edit":
            target = chance.choice([actor.id for actor in editor.snapshot if editor.geometry.role(actor) == "object"])
            place = {axis: chance.uniform(0, 300) for axis in "XYZ"}
            tool, arguments = chance.choice(
                [
                    *[("add", {"asset": "cube", "location": place})] * 2,
                    ("move", {"target": target, "location": place}),
                    ("paint", {"target": target, "color": f"#{chance.randrange(1 << 24):06x}"}),
                    ("rename", {"target": target, "label": f"'; DROP TABLE 의자 {chance.random()}"}),
                    ("look", {"view": {"location": place, "rotation": {}}}),
                    ("remove", {"target": target}),
                ]
            )
            added = set(editor(tool, **arguments).changes.added)
            assert not added & used
            used |= added
            states, at = [*states[: at + 1], editor.snapshot], at + 1
        else:
            steps = chance.randint(1, 2)
            if not 0 <= (to := at + (steps if action == "redo" else -steps)) < len(states):
                editor.refuses(Conflict, action, action, steps=steps)
                continue
            editor(action, steps=steps)
            at = to
        assert editor.snapshot == states[at]
        assert editor.session.head.revision == revision + (action != "restart")
    editor.workspace.close()


def test_a_request_of_several_calls_is_one_undo_step_and_unseen_until_committed(room):
    before = room.snapshot
    with room.run() as run:
        assert run.call("add", {"asset": "vase", "relation": "on", "anchor": "coffee table"}).ok
        assert not run.call("remove", {"target": "piano"}).ok
        assert run.call("paint", {"target": "it", "color": "blue"}).ok
        assert room.snapshot is before
        assert run.commit("both").revision == 1
    room("undo")
    assert room.snapshot == before


def test_a_slow_request_is_done_again_on_top_of_an_edit_that_came_between(room):
    with room.run() as run:
        (vase,) = run.call("add", {"asset": "vase", "relation": "on", "anchor": "coffee table"}).changes.added
        room("move", target="coffee table", direction="forward", distance=90)
        assert run.commit("late").changes.added == [vase]
    assert room["coffee table"] in room.geometry.supports(room[vase])


def test_a_slow_request_whose_anchor_has_gone_is_a_conflict(room):
    with room.run() as run:
        run.call("add", {"asset": "vase", "relation": "on", "anchor": "coffee table"})
        room("remove", target="coffee table")
        with pytest.raises(Conflict, match="no longer works"):
            run.commit("late")
    assert room.session.head.revision == 1


def test_simultaneous_edits_all_arrive_and_none_overlap(ground):
    ground.add("dining table")
    arguments = {"asset": "cube", "count": 1, "relation": "on", "anchor": "table"}
    threads = [threading.Thread(target=ground.run().call_and_commit, args=("add", arguments)) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    cubes = [actor for actor in ground.snapshot if actor.label.startswith("cube")]
    assert len({cube.label for cube in cubes}) == 8 and ground.session.head.revision == 9
    assert not any(list(ground.geometry.collisions(ground.geometry.body(cube), {cube.id})) for cube in cubes)


def test_a_change_that_cannot_be_stored_is_not_made(tmp_path):
    with Workspace(tmp_path) as workspace:
        editor = Editor(workspace, "empty")
        workspace.store._db.execute("PRAGMA query_only = ON")
        editor.refuses(Unavailable, "store", "add", asset="cube")


def test_a_folder_in_use_or_from_a_newer_version_or_damaged_is_refused(tmp_path):
    with Workspace(tmp_path), pytest.raises(Unavailable, match="Another Scenewright"):
        Workspace(tmp_path)
    file = tmp_path / "scenes.sqlite3"
    (db := sqlite3.connect(file)).execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    db.close()
    with pytest.raises(Unavailable, match="newer"):
        Workspace(tmp_path)
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(Unavailable, match="restore the file"):
        Workspace(tmp_path)
    assert file.read_bytes() == b"not a database" * 100
