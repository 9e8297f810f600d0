import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from scenewright.assets import library as library_module
from scenewright.assets.catalogue import Kind
from scenewright.assets.library import AssetLibrary, name_in
from scenewright.assets.materials import Recipe
from scenewright.core.errors import InvalidInput, NotFound


@pytest.fixture
def builds(monkeypatch):
    """The names of the kinds and materials that are really built."""
    names = []
    for owner, method in ((Kind, "build"), (Recipe, "bake")):
        real = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda self, *args, real=real: names.append(self.name) or real(self, *args))
    return names


def test_a_second_start_builds_nothing(tmp_path, builds):
    first = AssetLibrary(tmp_path).build("stool", height=60)
    assert AssetLibrary(tmp_path).build("stool", height=60.0, diameter=34) == first
    assert builds == ["stool", "oak"]
    assert AssetLibrary(tmp_path).build("stool", height=61) != first


def test_changed_source_rebuilds_and_old_pins_still_load(tmp_path, builds, monkeypatch):
    first = AssetLibrary(tmp_path).build("cube")
    monkeypatch.setattr(library_module, "_source_fingerprint", lambda: "edited")
    library = AssetLibrary(tmp_path)
    library.build("cube")
    assert builds.count("cube") == 2
    assert library.mesh(first).name == "cube"


@pytest.mark.parametrize("damage", ["notes", "assets"])
def test_a_damaged_cache_is_built_again(tmp_path, damage):
    first = AssetLibrary(tmp_path).build("cube")
    for path in list(tmp_path.glob("built/*" if damage == "notes" else "*.asset")):
        path.write_bytes(b"\xff@") if damage == "notes" else path.unlink()
    library = AssetLibrary(tmp_path)
    assert library.build("cube") == first
    assert library.material(library.mesh(first).slots[0].material).name == "plastic"


def test_threads_share_one_build(tmp_path, builds):
    library = AssetLibrary(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(library.build, ["chair"] * 16))) == 1
    assert builds == ["chair", "oak"]


def test_another_process_builds_the_same_content_without_heavy_imports(library, tmp_path):
    script = (
        "import pathlib, sys; from scenewright.assets.library import AssetLibrary;"
        "print(AssetLibrary(pathlib.Path(sys.argv[1])).build('bookshelf'), *{'scipy', 'trimesh'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert done.stdout.split() == [library.build("bookshelf")]


def test_paths_pin_to_what_is_built(library):
    sofa, oak = library.build("sofa"), library.build_material("oak")
    assert (name_in(sofa), name_in(oak)) == ("sofa", "oak")
    assert {library.pin_mesh(path) for path in ("/Game/Meshes/sofa", "/Game/Meshes/sofa.sofa", sofa)} == {sofa}
    assert library.pin_mesh(sofa.replace("sofa", "misnamed")) == sofa
    assert {library.pin_material(path) for path in ("/Game/Materials/oak", oak)} == {oak}
    basic = "/Engine/BasicShapes/BasicShapeMaterial"
    assert library.pin_material(basic) == library.pin_material(f"{basic}.BasicShapeMaterial")


@pytest.mark.parametrize("name", ["Cube", "Sphere", "Cylinder", "Cone", "Plane"])
def test_basic_shapes_are_a_metre_across_and_centred(library, name):
    asset = library.mesh(library.pin_mesh(f"/Engine/BasicShapes/{name}.{name}"))
    half = np.array([50, 50, 0 if name == "Plane" else 50])
    assert np.allclose(asset.bounds, [-half, half], atol=0.11)
    assert len(asset.colliders) == 1


@pytest.mark.parametrize(
    ("method", "argument", "hint"),
    [
        ("build", "sofaa", "'sofa'"),
        ("build_material", "wallnut", "'walnut'"),
        ("pin_mesh", "/Game/Meshes/sofaa", "'/Game/Meshes/sofa'"),
        ("pin_mesh", "/Game/Other/sofa", "'/Game/Meshes/sofa'"),
        ("pin_mesh", "/Engine/BasicShapes/Spere.Spere", "'/Engine/BasicShapes/Sphere'"),
        ("pin_mesh", "", "looks like"),
        ("pin_mesh", "/Game/Meshes/sofa@../../x", "hash"),
        ("pin_material", "/Game/Materials/marbel", "'/Game/Materials/marble'"),
    ],
)
def test_unknown_names_get_near_matches(library, method, argument, hint):
    with pytest.raises(NotFound, match=hint):
        getattr(library, method)(argument)


def test_a_mesh_is_not_a_material(library):
    with pytest.raises(NotFound):
        library.pin_material(library.build("cube"))
    with pytest.raises(NotFound):
        library.pin_mesh(library.build_material("oak"))


@pytest.mark.parametrize("value", [0, -1, 1e9, 10**400, float("nan"), float("inf"), "wide", None, True, [200]])
def test_a_bad_value_is_refused_with_its_range(library, value):
    with pytest.raises(InvalidInput, match="width of sofa must be a number from 130 to 320"):
        library.build("sofa", width=value)


def test_unknown_and_fractional_parameters_are_refused(library):
    with pytest.raises(InvalidInput, match="'width'"):
        library.build("sofa", widht=200)
    with pytest.raises(InvalidInput, match="whole number"):
        library.build("rock", seed=1.5)
