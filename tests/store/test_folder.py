"""A whole data folder: backup and restore, faults, and one that an earlier release wrote."""

import contextlib
import errno
import json
import sqlite3
import threading
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from api.cli import app
from api.recipes import _stored_scene
from api.settings import Settings
from scenewright.backup import restore_backup, write_backup
from scenewright.core.errors import Conflict, InvalidInput, Unavailable
from scenewright.jobs.records import Job, Shelf
from scenewright.session.playback import Trajectory
from scenewright.session.workspace import STORE_FILE, Workspace
from scenewright.store import integrity
from scenewright.store.requests import Request
from tests import scripted_model
from tests.api.inside import client_of
from tests.store.remembered import asset_files, everything
from tests.store.story import NAME, call
from tests.store.test_archives import members, zipped

KEY = "sk-never-in-a-backup"


@pytest.fixture
def released(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format_2.zip")) as package:
        package.extractall(tmp_path / "released")
    return tmp_path / "released"


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_a_folder_of_format_2_opens_whole(released, tmp_path):
    states = json.loads((released / "as_released.json").read_bytes())
    assert integrity.examine(released) == (1, len(states), [])
    with contextlib.closing(sqlite3.connect(released / STORE_FILE)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)  # Looking has not migrated it.
    with client_of(released) as http:
        (scene,) = http.get("/v1/scenes").json()
        path, workspace = f"/v1/scenes/{scene['id']}", http.app.state.service.workspace

        def shows(answer, number):
            then = states[number]
            return [{key: now[key] for key in then[0]} for now in answer.json()["actors"]] == then

        assert scene["name"] == NAME and shows(http.get(path), -1)
        assert http.get(f"{path}/messages").json()[0]["text"] == "되돌려"
        assert http.get(f"{path}/revisions/2/motion").json() and "zorble" in workspace.library.own()
        assert shows(http.post(f"{path}/redo"), -2) and shows(http.post(f"{path}/undo", json={"steps": 6}), 0)
        http.post(f"{path}/tools/restore", json={"name": "plan ä"}).raise_for_status()
        assert shows(http.get(path), 2)
        # Its history now holds the same instances both inline and by hash.
        again = http.post("/v1/archives", files={"file": http.get(f"{path}/archive.scenewright").content}).json()
        assert everything(workspace, again["scene"]["id"]) == everything(workspace, scene["id"])


def test_a_backup_made_during_edits_restores_whole_and_holds_no_key(released, tmp_path):
    choice = {"format": 1, "base_url": "http://localhost:1/v1", "model": "m"}
    (released / "model.json").write_text(json.dumps(choice | {"keys": {choice["base_url"]: KEY}}))
    for state in ("done", "running"):
        job = Job(id=state, kind="capture", scene="", revision=0, title="", total=1, queued=0, state=state)
        Shelf(released).add(job, b"order")
        (released / "jobs" / state / "view.png").write_bytes(b"pixels")
    with Workspace(released) as workspace:
        session = workspace.open(workspace.store.scenes()[0].id)
        has_begun, is_over = threading.Event(), threading.Event()

        def edit():
            while not is_over.wait(0.005):
                call(workspace, session, "move", target="zorble", direction="up", distance=1)
                has_begun.set()

        (editor := threading.Thread(target=edit)).start()
        has_begun.wait()
        acknowledged, made = session.head.revision, command("backup", tmp_path / "b.zip", "--data-dir", released)
        is_over.set()
        editor.join()
        original, assets = everything(workspace, session.id), asset_files(workspace, session.id)
    assert made.exit_code == 0 and "1 scene and 2 jobs" in made.output
    assert not any(KEY.encode() in data for data in members((tmp_path / "b.zip").read_bytes()).values())
    folder = tmp_path / "new"
    assert command("restore", tmp_path / "b.zip", "--data-dir", folder).exit_code == 0
    with Workspace(folder) as restored:
        found = everything(restored, session.id)
        count = len(found["snapshots"])
        assert count > acknowledged and found["snapshots"] == original["snapshots"][:count]
        assert found["requests"][-1][0] == count - 1 and found["motion"] == original["motion"]
        assert asset_files(restored, session.id) == assets and "zorble" in restored.library.own()
    assert json.loads((folder / "model.json").read_bytes()) == choice | {"keys": {}}
    assert {job.id: job.state for job in Shelf(folder).load()} == {"done": "done", "running": "cancelled"}
    assert [path.parent.name for path in folder.glob("jobs/*/view.png")] == ["done"]
    with pytest.raises(Conflict, match="never replaces"):
        command("backup", tmp_path / "b.zip", "--data-dir", folder)
    with pytest.raises(InvalidInput, match="no folder"):
        command("backup", tmp_path / "unmounted", "--data-dir", folder)


def test_restoring_never_overwrites_and_takes_nothing_damaged(released, tmp_path):
    write_backup(released, file := tmp_path / "b.zip")
    files, before = members(file.read_bytes()), (released / STORE_FILE).read_bytes()
    with file.open("rb") as source:
        with pytest.raises(Conflict, match="never overwrites"):
            restore_backup(source, released)
        assert (released / STORE_FILE).read_bytes() == before
        with Workspace(tmp_path / "busy"), pytest.raises(Unavailable, match="Another Scenewright"):
            restore_backup(source, tmp_path / "busy")
    for damaged, message in (
        (file.read_bytes()[:-1000], "cut short"),
        (zipped(files | {"assets/names.json": b"{}"}, signed=False), "altered"),
        (zipped(files | {"assets/../../outside": b""}), "no part of a data folder"),
        (zipped(files | {STORE_FILE: b"no database" * 100}), "no database that"),
    ):
        file.write_bytes(damaged)
        with file.open("rb") as source, pytest.raises(InvalidInput, match=message):
            restore_backup(source, tmp_path / "new")
        assert {path.name for path in tmp_path.glob("new/*")} <= {"scenewright.lock"}


def test_damage_is_named_and_costs_only_its_own_scene(released):
    with client_of(released) as http:
        (first,), workspace = http.get("/v1/scenes").json(), http.app.state.service.workspace
        sound, lost = workspace.copy(first["id"]).id, workspace.library.own()["zorble"].partition("@")[2]
        workspace.loaded.sweep(0)
        with workspace.store.together() as db:
            db.execute("UPDATE revisions SET diff = '{\"act' WHERE scene = ? AND number = 3", (first["id"],))
        refusal = http.get(f"/v1/scenes/{first['id']}")
        assert refusal.status_code == 503 and "from a backup" in refusal.json()["detail"]
        assert http.get(f"/v1/scenes/{sound}").status_code == 200
        (released / "assets" / f"{lost}.asset").write_bytes(b"SWASSET\1")
        scene_fault, asset_fault = integrity.examine(released).faults
        assert first["id"] in scene_fault and f"{lost}.asset is damaged" in asset_fault
        assert http.get(f"/v1/scenes/{sound}/archive.scenewright").json()["detail"] == asset_fault
        assert http.delete(f"/v1/scenes/{first['id']}").status_code == 204
    with (released / STORE_FILE).open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)
    assert "from a backup" in integrity.examine(released).faults[0]


def test_an_edit_is_acknowledged_even_if_its_turn_cannot_be_stored(released):
    lift = scripted_model.call("move", target="zorble", direction="up", distance=1)
    with (
        scripted_model.ScriptedModel(lift, scripted_model.say("Done.")) as model,
        client_of(released, OPENAI_BASE_URL=model.url) as http,
    ):
        (scene,) = http.get("/v1/scenes").json()
        with http.app.state.service.workspace.store.together() as db:
            db.execute("CREATE TRIGGER full BEFORE INSERT ON turns BEGIN SELECT RAISE(ABORT, 'no room'); END")
        reply = http.post(f"/v1/scenes/{scene['id']}/messages", json={"text": "lift it"}).json()
        assert (reply["status"], reply["revision"]) == ("done", scene["revision"] + 1) and "no room" in reply["reply"]


def test_a_full_disk_is_named_and_loses_nothing(released, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with client_of(released) as http:
        path, store = f"/v1/scenes/{http.get('/v1/scenes').json()[0]['id']}", http.app.state.service.workspace.store
        before, many = http.get(path).json(), {"asset": "zorble", "count": 10}
        with monkeypatch.context() as patch:
            patch.setattr("os.fsync", fail)
            no_asset = http.post(f"{path}/tools/add", json={"asset": "book"})
        with store.together() as db:
            db.execute("PRAGMA max_page_count = 1")
        no_revision = http.post(f"{path}/tools/add", json=many)
        assert all(each.status_code == 503 and "is full" in each.json()["detail"] for each in (no_asset, no_revision))
        assert http.get(path).json() == before and not list(released.rglob("*.part"))
        with store.together() as db:
            db.execute("PRAGMA max_page_count = 100000")
        assert http.post(f"{path}/tools/add", json=many).json()["revision"] == before["revision"] + 1
    assert not integrity.examine(released).faults


def test_a_start_clears_the_files_that_a_kill_left_and_no_others(released, monkeypatch):
    with Workspace(released) as workspace:
        kept = workspace.store.scenes()[0].id
        original, doomed = everything(workspace, kept), workspace.copy(kept).id
        # Another database may know this one, as when the folder's own has been put aside.
        (released / "motion" / "0123456789ab-1.npz").write_bytes(b"frames")
        for scene_id in (kept, doomed):
            (released / "what-if" / scene_id / "w1").mkdir(parents=True)
        (released / "motion" / "tmp1234.part").write_bytes(b"half")
        monkeypatch.setattr(workspace, "_remove_files", lambda _: None)
        workspace.delete(doomed)
    with Workspace(released) as workspace:
        assert everything(workspace, kept) == original and original["motion"]
    assert {path.name for path in released.glob("motion/*")} == {f"{kept}-2.npz", "0123456789ab-1.npz"}
    assert [path.name for path in released.glob("what-if/*")] == [kept]


def test_a_commit_that_fails_leaves_no_motion(released, monkeypatch):
    def refuse(*_):
        raise Unavailable("The disk is full.")

    with Workspace(released) as workspace:
        session, before = workspace.open(workspace.store.scenes()[0].id), list(released.glob("motion/*"))
        draft = session.draft()
        draft.step_history("undo", 1)
        draft.trajectory = Trajectory(draft.snapshot)
        monkeypatch.setattr(workspace.store, "add_request", refuse)
        with pytest.raises(Unavailable):
            session.commit(draft, Request("Fell", ()))
    assert list(released.glob("motion/*")) == before


def test_a_recipe_leaves_an_earlier_format_as_it_is(released):
    assert _stored_scene(Settings(data_dir=released), SimpleNamespace(scene=NAME, revision=5))
    with contextlib.closing(sqlite3.connect(released / STORE_FILE)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
