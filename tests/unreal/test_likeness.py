"""Likenesses, judged against the meshes that they stand for."""

import numpy as np
import pytest
from msgspec.structs import replace

from scenewright.assets.form import Shape, Slot
from scenewright.engines.unreal.likeness import Piece, colliders_of, likeness, nature_of, terrain, traced
from scenewright.scene.records import Transform
from tests.solids import hulls
from tests.unreal.levels import CUBE, PLANE, caster, hills

SLOTS = (Slot(material="any"),)
NO_TURN = {"Pitch": 0, "Yaw": 0, "Roll": 0}


def xyz(x, y, z):
    return {"X": x, "Y": y, "Z": z}


def made(*pieces, name="SM_Thing", role="object"):
    return likeness(name, "/Game/Thing", pieces, SLOTS, role, "floor")


def span(asset):
    every = hulls(asset, Transform())
    return np.array([np.min([each.min_bound for each in every], 0), np.max([each.max_bound for each in every], 0)])


def drawn(asset):
    points = np.vstack([part.mesh.positions for part in asset.parts])
    return np.array([points.min(0), points.max(0)])


def tops(asset, places):
    """By Qhull's planes."""
    found = np.full(len(places), -np.inf)
    for hull in hulls(asset, Transform()):
        normals, rest = hull.equations[:, 2], -(places @ hull.equations[:, :2].T + hull.equations[:, 3])
        up, down, side = normals > 1e-9, normals < -1e-9, np.abs(normals) <= 1e-9
        top, bottom = (rest[:, up] / normals[up]).min(1), (rest[:, down] / normals[down]).max(1)
        found = np.where((bottom <= top) & (rest[:, side] >= 0).all(1), np.maximum(found, top), found)
    return found


BOX = {"Center": xyz(1, 2, 3), "Rotation": NO_TURN | {"Yaw": 90}, **xyz(10, 20, 30)}
CAPSULE = {"Center": xyz(0, 0, 0), "Rotation": NO_TURN | {"Pitch": 90}, "Radius": 5, "Length": 40}
WEDGE = {
    "VertexData": [xyz(0, 0, 0), xyz(4, 0, 0), xyz(0, 2, 0), xyz(0, 0, 1)],
    "Transform": {"Rotation": xyz(0, 0, 1) | {"W": 0}, "Translation": xyz(10, 0, 0), "Scale3D": xyz(2, 1, 1)},
}


@pytest.mark.parametrize(
    ("geometry", "box"),
    [
        ({"BoxElems": [BOX], "LevelSetElems": []}, [[-9, -3, -12], [11, 7, 18]]),
        ({"SphereElems": [{"Center": xyz(0, 0, 5), "Radius": 5}]}, [[-5, -5, 0], [5, 5, 10]]),
        ({"SphylElems": [CAPSULE]}, [[-25, -5, -5], [25, 5, 5]]),
        ({"ConvexElems": [WEDGE]}, [[2, -2, 0], [10, 0, 1]]),
    ],
)
def test_each_element_is_read(geometry, box):
    assert span(replace(made(CUBE), colliders=colliders_of(geometry))) == pytest.approx(np.array(box), abs=1e-4)


@pytest.mark.parametrize(
    "rest",
    [
        {"ConvexElems": [{"ElemBox": {}}]},
        {"ConvexElems": [{"VertexData": []}]},
        {"LevelSetElems": [{}]},
        {"SphereElems": [{"Center": xyz(0, 0, float("nan")), "Radius": 1}]},
        {"SphereElems": ["text"]},
    ],
)
def test_one_unreadable_element_spoils_all(rest):
    assert colliders_of({"BoxElems": [BOX], **rest}) == ()


def test_it_fills_the_true_bounds_whatever_its_collision():
    bounds = ((-100, -80, 0), (100, 120, 400))
    trunk = made(Piece(bounds, (Shape(kind="cylinder", center=(0, 0, 100), size=(30, 30, 210)),)))
    assert drawn(trunk) == pytest.approx(np.array(bounds)) and trunk.shape_from == "collision"
    assert span(trunk) == pytest.approx(np.array([[-15, -15, 0], [15, 15, 205]]))
    mirrored = made(CUBE, CUBE._replace(transform=Transform((200, 0, 0), (0, 90, 0), (-1, 2, 1))))
    assert span(mirrored) == pytest.approx(np.array([[-50, -50, -50], [300, 50, 50]])) == drawn(mirrored)
    assert mirrored.shape_from == "bounds"


def test_a_plane_is_solid_below_its_surface():
    plane = made(PLANE, role="floor")
    assert not drawn(plane)[:, 2].any() and span(plane)[0, 2] < -1 and span(plane)[1, 2] == 0


@pytest.mark.parametrize(
    ("name", "size", "nature"),
    [
        ("SM_Wall_400x300", (400, 20, 300), ("wall", "floor")),
        ("Wall_Door_400x300", (400, 20, 300), ("wall", "floor")),
        ("Floor_01", (400, 400, 20), ("floor", "floor")),
        ("SM_FloorLamp", (40, 40, 160), ("object", "floor")),
        ("SM_WallClock", (4, 30, 30), ("object", "wall")),
        ("SM_Lamp_Wall", (20, 20, 45), ("object", "wall")),
        ("SM_Lamp_Ceiling", (90, 90, 40), ("object", "ceiling")),
        ("SM_StreetLamp", (90, 40, 400), ("object", "floor")),
        ("SM_Rug", (200, 300, 1), ("covering", "floor")),
        ("SM_Mug_02", (9, 12, 10), ("object", "surface")),
        ("Cube", (2000, 2000, 50), ("floor", "floor")),
        ("Cube", (20, 600, 300), ("wall", "floor")),
        ("Cube", (100, 100, 100), ("object", "floor")),
    ],
)
def test_nature(name, size, nature):
    assert nature_of(name, name, "StaticMeshActor", size, True) == nature


@pytest.mark.parametrize("kind", ["chair", "sofa", "bookshelf"])
@pytest.mark.parametrize("yaw", [90, 180])
def test_a_nameless_shape_shows_its_front(library, kind, yaw):
    real = library.mesh(library.build(kind))
    asset = made(Piece(real.bounds, real.colliders, Transform((30, 10, 0), (0, yaw, 0))))
    assert (asset.has_front, asset.front, asset.front_assumed) == (True, yaw, False)
    assert {round(each.center[2]) for each in asset.surfaces} == {round(each.center[2]) for each in real.surfaces}


@pytest.mark.parametrize(("kind", "tolerance"), [("sofa", 4), ("dining_table", 0.1), ("bowl", 2)])
def test_traces_follow_the_mesh(library, kind, tolerance):
    real = library.mesh(library.build(kind))
    cast, rays, boxed = caster(real), [], made(Piece(real.bounds))
    asset = traced(boxed, lambda starts, ends: rays.append(len(starts)) or cast(starts, ends))
    assert len(rays) <= 3 and sum(rays) <= 4000 and len(asset.colliders) <= 48
    assert (asset.bounds, asset.shape_from) == (boxed.bounds, "traces")
    low, high = np.array(real.bounds)
    places = np.random.default_rng(0).uniform(low[:2], high[:2], (200, 2))
    true = cast(np.insert(places, 2, high[2] + 1, 1), np.insert(places, 2, -1, 1))[:, 2]
    errors = np.abs(tops(asset, places) - true)[np.isfinite(true)]
    assert np.quantile(errors, 0.85) < tolerance
    assert asset.surfaces[0].name == real.surfaces[0].name


def test_traces_that_hit_nothing():
    def miss(starts, _):
        return np.full(starts.shape, np.nan)

    asset = made(CUBE)
    assert traced(asset, miss) is None and terrain(asset, miss, np.array(asset.bounds)) is asset


def test_terrain_is_fine_near_and_whole_afar():
    asset = made(Piece(((-1e5, -1e5, -270), (1e5, 1e5, 270))), role="ground")
    finer = terrain(asset, lambda at, _: np.column_stack([at[:, :2], hills(*at.T[:2])]), [[-500] * 3, [500] * 3])
    random = np.random.default_rng(0)
    near = random.uniform(-500, 500, (100, 2))
    assert np.abs(tops(finer, near) - hills(*near.T)).max() < 0.5
    assert np.isfinite(tops(finer, random.uniform(-9e4, 9e4, (100, 2)))).all()
    assert drawn(finer) == pytest.approx(np.array(asset.bounds), abs=0.01)
