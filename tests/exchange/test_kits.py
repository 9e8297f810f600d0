"""Uploads that hold many models."""

import importlib.util

import numpy as np
import pytest
import trimesh

from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import Cancelled, InvalidInput
from scenewright.exchange import bundle
from scenewright.exchange.bundle import Bundle
from scenewright.exchange.choosing import model_files, models_among
from scenewright.exchange.draft import Options
from scenewright.exchange.gathering import gather
from scenewright.exchange.importer import Importer
from scenewright.exchange.kit import import_all
from tests.exchange.samples import zipped
from tests.exchange.test_import import InProcess
from tests.support import require, shared_data


def box(kind, size=(1, 1, 1)):
    data = trimesh.creation.box(size).export(file_type=kind)
    return data.encode() if isinstance(data, str) else data


@pytest.fixture
def load(tmp_path):
    importer = Importer(AssetLibrary(tmp_path / "assets"), tmp_path)
    importer._worker = InProcess()

    def load(files, progress=lambda _: None, **options):
        return import_all(importer, Bundle(dict(files).items()), Options(**options), progress)

    load.library = importer.library
    return load


def test_a_kit_as_it_is_downloaded(load):
    files = {
        "Models/GLTF format/gizmoLarge1.glb": box("glb"),
        "Models/OBJ format/gizmoLarge1.obj": box("obj", (3, 3, 3)),
        "Models/FBX format/gizmoLarge1.fbx": b"Kaydara",
        "Models/GLTF format/bowl.gltf.glb": b"damaged",
        "Models/OBJ format/bowl.OBJ": box("obj"),
        "Models/FBX format/rig.fbx": b"Kaydara",
        "Models/GLTF format/wreck.glb": b"damaged",
        "__MACOSX/Models/._wreck.glb": b"",
        "extras.zip": zipped({"old_well/scene.glb": box("glb"), "broken.zip": b"PK"}),
    }
    steps = []
    kit = load({"Props.zip": zipped(files)}, steps.append)
    assert [each.name for each in kit.members] == ["gizmo_large_1", "imported_bowl", "old_well"]
    assert set(load.library.own()) == set(load.library.kits()) == {each.name for each in kit.members}
    assert kit.members[0].size == (100, 100, 100) and "was taken instead" in kit.members[1].notes[0]
    assert {name.rpartition("/")[2] for name in kit.failures} == {"rig.fbx", "wreck.glb", "broken.zip"}
    assert "'imported_bowl'" in kit.notes[0] and (steps[-1].done, steps[-1].total) == (3, 4)


def test_namesakes_take_their_folders_names():
    names = ["kit/chairs/obj/red.obj", "kit/chairs/glTF-Binary/red.glb", "kit/tables/obj/red.obj", "kit/tables/a.stl"]
    files = Bundle((name, b"") for name in names)
    models = models_among(files, model_files(files))
    assert [(each.words, len(each.files)) for each in models] == [("a", 1), ("chairs red", 2), ("tables red", 1)]


def test_a_kit_replaces_itself_and_no_other(load):
    def kit(title, **options):
        return load({f"{title}/{name}.glb": box("glb") for name in ("gizmo", "widget")}, **options)

    kit("first")
    before = dict(load.library.own())
    assert [each.name for each in kit("second", scale=2).members] == ["second_gizmo", "second_widget"]
    assert load.library.own().items() > before.items()
    again = kit("first", scale=3)
    assert (again.members[0].name, again.members[0].size[0]) == ("gizmo", 300) and "replace" in again.notes[0]
    assert kit("first", name="My set").members[0].name == "my_set_gizmo"
    with pytest.raises(InvalidInput, match="a mass is one model's"):
        kit("first", mass=2)


def test_a_kit_has_one_unit_and_keeps_what_came_before_a_stop(load):
    files = {f"{name}.obj": box("obj", (side,) * 3) for name, side in (("p", 0.5), ("q", 2), ("r", 8))}

    def stop_at_the_third(step):
        if step.done == 2:
            raise Cancelled("Stopped.")

    with pytest.raises(Cancelled):
        load(files, stop_at_the_third)
    assert list(load.library.own()) == ["p", "q"]
    assert [each.size[0] for each in load(files).members] == [50, 200, 800]


def test_each_zip_keeps_its_own_textures():
    files = Bundle((f"{kit}.zip", zipped({"models/a.obj": "", "maps/atlas.png": kit})) for kit in ("one", "two"))
    assert files.read(files.find("C:\\art\\atlas.png", ["two/models"], loosely=True)) == b"two"


def test_zips_within_zips_share_the_limits(monkeypatch):
    nested = zipped({"a.stl": bytes(700_000)})
    monkeypatch.setattr(bundle, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(InvalidInput, match="unpacks to more than"):
        Bundle([("a.zip", zipped({"b.zip": nested, "c.zip": nested}))])
    with pytest.raises(InvalidInput, match="within 3 other zips"):
        Bundle([("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": nested})})}))])


@pytest.mark.parametrize(("front", "tip"), [("-z", (-60, 20, 40)), ("+x", (20, 60, 40))])
def test_scale_and_front(load, front, tip):
    wedge = trimesh.convex.convex_hull([(0, 0, 0), (0.05, 0, 0), (0, 0.05, 0), (0.1, 0.2, 0.3)])
    made = load({"wedge.glb": wedge.export(file_type="glb")}, scale=2, front=front)
    points = made.asset.parts[0].mesh.positions - made.origin
    assert made.asset.has_front and points[np.argmax(points[:, 2])] == pytest.approx(tip, abs=1e-4)
    with pytest.raises(InvalidInput, match="since y is up"):
        load({"wedge.glb": box("glb")}, front="+y")


def test_a_size_that_does_not_fit_the_name_is_told(load):
    def kit(scale):
        sizes = {"loungeSofa": (2.1, 0.8, 0.9), "bedDouble": (1.6, 0.6, 2), "chairDesk": (0.6, 1, 0.6)}
        return load({f"{name}.glb": box("glb", np.multiply(size, scale)) for name, size in sizes.items()})

    assert kit(1).likely_scale is None and kit(0.5).likely_scale == pytest.approx(2, rel=0.1)
    assert "too large" in load({"red_mug.glb": box("glb")}).notes[-1]
    assert not any("too" in note for note in load({"table_bracket.glb": box("glb", (0.05,) * 3)}).notes)


def test_a_name_without_its_underscores_still_serves(load):
    made = load({"bigGizmo.glb": box("glb")})
    assert made.name == "big_gizmo" and load.library.pin_mesh("/Game/Meshes/biggizmo") == made.pinned
    load({"oldWidget.glb": box("glb")}, name="oldwidget")
    assert load({"oldWidget.glb": box("glb", (2, 2, 2))}).name == "oldwidget"
    assert load({"old_widget.glb": box("glb")}).name == "old_widget"


def test_a_sofa_that_faces_away_is_turned_round(load):
    made = load(gather(shared_data("meshes/obj/kenney"))[0])
    points = np.vstack([part.mesh.positions for part in made.asset.parts])
    assert made.name == "lounge_sofa" and points[points[:, 2] > 45, 0].max() < 0
    assert any("front was taken to be -z" in note for note in made.notes)


def test_the_layers_of_a_usd_model_are_not_models(load):
    require(importlib.util.find_spec("pxr"), "the extra `usd` is missing")
    whole = b'#usda 1.0\ndef "a" (references = @parts/geometry.usda@</g>) {}\n'
    assert load({"gizmo.usda": whole, "parts/geometry.usda": b'#usda 1.0\ndef Cube "g" {}\n'}).name == "gizmo"


def test_only_a_robots_xml_keeps_a_folders_zips_out(tmp_path):
    (tmp_path / "crate.zip").write_bytes(zipped({"crate.glb": box("glb")}))
    for xml, is_taken in (("<licence/>", True), ("<mujoco>", False)):
        (tmp_path / "about.xml").write_text(xml)
        assert any(name.endswith("crate.zip") for name, _ in gather(tmp_path)[0]) == is_taken


def test_a_gltf_files_avif_textures_are_gathered(tmp_path):
    (tmp_path / "tree.gltf").write_text('{"images": [{"uri": "bark.avif"}]}')
    (tmp_path / "bark.avif").write_bytes(b"")
    assert len(gather(tmp_path / "tree.gltf")[0]) == len(gather(tmp_path)[0]) == 2
