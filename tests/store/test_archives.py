import hashlib
import io
import json
import random
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace

from api.routes.keeping import opened
from scenewright.assets.form import Panorama
from scenewright.core.errors import InvalidInput, Refused, Unavailable
from scenewright.render.skies.store import keep_sky, own_skies
from scenewright.session.archive import checks, form
from scenewright.session.archive.writing import write_archive
from scenewright.session.workspace import Workspace
from tests.store.remembered import asset_files, everything
from tests.store.story import NAME, call, toadstool


@pytest.fixture(scope="module")
def archive(http, story):
    return http.get(f"/v1/scenes/{story}/archive.scenewright").raise_for_status().content


@pytest.fixture
def there(tmp_path):
    with Workspace(tmp_path / "another") as workspace:
        yield workspace


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as package:
        return {name: package.read(name) for name in package.namelist()}


def zipped(files, signed=True, method=zipfile.ZIP_STORED):
    """`signed` renews the manifest, as someone who meant the change would."""
    if signed:
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items() if name != "manifest.json"}
        files = files | {"manifest.json": json.dumps(json.loads(files["manifest.json"]) | {"files": hashes})}
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as package:
        for name, data in files.items():
            package.writestr(name, data)
    return file.getvalue()


def is_untouched(workspace):
    kept = [
        path for path in workspace.store.folder.rglob("*") if path.is_file() and path.parent != workspace.store.folder
    ]
    return not (workspace.store.scenes() or kept or workspace.library.own())


def test_another_installation_opens_it_whole(here, story, archive, there):
    done = opened(there, io.BytesIO(archive), None)
    assert (done.scene.name, done.assets, done.notes) == (NAME, {"zorble": "zorble"}, []) and done.scene.id != story
    original = everything(here, story)
    assert everything(there, done.scene.id) == original and original["motion"]
    assert asset_files(there, done.scene.id) == asset_files(here, story)
    assert there.library.own() == {"zorble": here.library.own()["zorble"]}
    session = there.open(done.scene.id)
    call(there, session, "redo")
    assert session.head.snapshot == original["snapshots"][-2]
    call(there, session, "undo", steps=session.head.history.done)
    assert session.head.snapshot == original["snapshots"][0]
    (added,) = call(there, session, "add", asset="zorble").changes.added
    assert not any(added in each for each in original["snapshots"])


def test_names_that_mean_something_else_there_are_kept(here, story, there):
    source = here.copy(story, "Dusk")
    for workspace, shade in ((here, 1.0), (there, 2.0)):
        radiance = np.full((8, 16, 3), shade, np.float16)
        keep_sky(workspace.library, Panorama(name="yard", radiance=radiance, to_sun=(0, 0, 1), sun=(0, 0, 0)))
    call(here, source, "light", sky="yard")
    write_archive(here.store, here.library, source.id, file := io.BytesIO())
    toadstool(there, there.create("empty", "dusk"), "green")
    mine = there.library.own() | own_skies(there.library)
    for name in ("Dusk 2", "Dusk 3"):  # A second time, it makes no further names.
        done = opened(there, file, None)
        assert (done.scene.name, done.assets, len(done.notes)) == (name, {"zorble": "zorble_2", "yard": "yard_2"}, 2)
        assert done.notes[-1].endswith("named 'zorble_2'. The same goes for 1 more.")
        theirs = {"zorble_2": here.library.own()["zorble"], "yard_2": own_skies(here.library)["yard"]}
        assert there.library.own() | own_skies(there.library) == mine | theirs
    assert asset_files(there, done.scene.id) == asset_files(here, source.id)


def test_it_can_end_at_an_earlier_revision_and_come_over_rest(http, here, story):
    earlier = http.get(f"/v1/scenes/{story}/archive.scenewright?revision=1").content
    nested = zipped({f"zipped again/{name}": data for name, data in members(earlier).items()}, signed=False)
    answer = http.post("/v1/archives", files={"file": ("x", nested)}, data={"name": "Early"})
    assert answer.status_code == 201 and http.get(answer.headers["Location"]).json()["name"] == "Early"
    found = everything(here, answer.json()["scene"]["id"])
    assert found["snapshots"] == everything(here, story)["snapshots"][:2] and len(found["requests"]) == 1
    assert not (found["checkpoints"] or found["turns"] or found["motion"])
    assert http.post("/v1/archives", files={"file": ("x", earlier[:-30])}).status_code == 422


def swapped(name, old, new):
    def change(files):
        assert old in files[name]
        return zipped(files | {name: files[name].replace(old, new)})

    return change


def without(prefix):
    return lambda files: zipped({name: data for name, data in files.items() if not name.startswith(prefix)})


def with_other_asset(files):
    first, second = [name for name in files if name.startswith("assets/")][:2]
    return zipped(files | {first: files[second]})


FAULTS = [
    (lambda files: b"", "no Scenewright archive"),
    (lambda files: zipped({"model.obj": b"v"}, signed=False), "no Scenewright archive"),
    (lambda files: zipped(files)[:-100], "cut short"),
    (lambda files: zipped(files | {"conversation.jsonl": b""}, signed=False), "has been altered"),
    (lambda files: zipped({"manifest.json": files["manifest.json"]}, signed=False), "is missing"),
    (lambda files: zipped(files, method=zipfile.ZIP_BZIP2), "compressed in a way"),
    (swapped("manifest.json", b'"format": 2', b'"format": 3'), "newer Scenewright"),
    (swapped("manifest.json", b'"archive"', b'"backup"'), "scenewright restore"),
    (lambda files: zipped(files | {"assets/../../model.json": b"{}"}), "no part of a scene"),
    (with_other_asset, "not what its name says"),
    (without("assets/"), "is missing"),
    (without("arrays/"), "instances of the actor .* are missing"),
    (lambda files: zipped(files | {form.REVISIONS: files[form.REVISIONS].rsplit(b"\n", 2)[0]}), "history ends"),
    (swapped(form.REVISIONS, b'"steps":1', b'"steps":9'), "out of order"),
    (swapped(form.REVISIONS, b'[null,{"id"', b'[null,{"id":"a1","was"'), "not one that the scene gave out"),
    (swapped(form.START, b'"parent":null', b'"parent":"a1"'), "attached to itself"),
    (swapped(form.SCENE, b'"last_actor": ', b'"last_actor": 1, "was": '), "not one that the scene gave out"),
    (swapped(form.SCENE, b'"zorble": ', b'"<b>": '), "scene.json"),
    (swapped(form.TURNS, b'"status":"done"', b'"status":7'), "conversation cannot be shown"),
]


@pytest.mark.parametrize(("change", "message"), FAULTS)
def test_a_faulty_one_is_refused_and_leaves_nothing(archive, there, change, message):
    with pytest.raises(InvalidInput, match=message):
        opened(there, io.BytesIO(change(members(archive))), None)
    assert is_untouched(there)


def test_no_changed_byte_goes_unnoticed(here, story, archive, there):
    chance, original = random.Random(0), everything(here, story)
    for at in [*chance.sample(range(len(archive)), 15), *chance.sample(range(len(archive) - 1200, len(archive)), 25)]:
        damaged = archive[:at] + bytes([archive[at] ^ 1 << chance.randrange(8)]) + archive[at + 1 :]
        try:
            made = opened(there, io.BytesIO(damaged), None).scene.id
        except InvalidInput:
            continue
        assert everything(there, made) == original  # It was in a date, or some other part of the zip that is not read.


@pytest.mark.parametrize("limit", [{"most_bytes": 5000}, {"most_at_once": 3000}, {"most_files": 5}])
def test_past_a_limit_it_is_neither_written_nor_opened(here, story, archive, there, monkeypatch, limit):
    monkeypatch.setattr(form, "FORM", form.FORM._replace(**limit))
    with pytest.raises(InvalidInput, match="too large"):
        opened(there, io.BytesIO(archive), None)
    with pytest.raises(Refused, match="too large"):
        write_archive(here.store, here.library, story, io.BytesIO())


def test_a_store_that_fills_up_takes_none_of_it(archive, there):
    with there.store.together() as db:
        db.execute("PRAGMA max_page_count = 1")  # It stays at the pages that there are.
    with pytest.raises(Unavailable, match=r"disk .* is full"):
        opened(there, io.BytesIO(archive), None)
    assert not (there.store.scenes() or there.library.own() or list(there.store.folder.glob("motion/*")))
    with there.store.together() as db:
        db.execute("PRAGMA max_page_count = 100000")
    assert opened(there, io.BytesIO(archive), None).scene.revision == 7


@pytest.mark.parametrize("xml", ['<include file="other.xml"/>', '<asset><texture fileup="a.png"/></asset>'])
def test_a_robot_may_not_name_files(here, xml):
    cube = here.library.mesh(here.library.build("cube"))
    checks.check_asset(replace(cube, mjcf=zipped({"model.xml": "<mujoco/>"}, signed=False)))
    with pytest.raises(ValueError, match="outside the archive"):
        checks.check_asset(replace(cube, mjcf=zipped({"model.xml": f"<mujoco>{xml}</mujoco>"}, signed=False)))
