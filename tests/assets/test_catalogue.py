"""What must hold for every kind, so that a new builder is checked by being registered."""

import collections
import csv
import itertools
import re

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from scenewright.assets import files
from scenewright.assets.catalogue import KINDS
from scenewright.assets.catalogue.architecture import Opening, pierced_wall
from tests.assets.containers import OPEN_CONTAINERS
from tests.assets.geometry import (
    collider_hulls,
    collider_triangles,
    first_hit,
    shape_points,
    triangles_of,
    triangles_of_hulls,
)
from tests.support import shared_data

every_kind = pytest.mark.parametrize("name", KINDS)
every_adjustable_kind = pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind.params])
DOWN = (0, 0, -1)


def check_meshes(asset):
    for part in asset.parts:
        mesh = part.mesh
        assert [array.dtype for array in (mesh.positions, mesh.normals, mesh.uvs)] == [np.float32] * 3
        assert mesh.triangles.dtype == np.uint32
        assert np.isfinite(mesh.positions).all() and np.isfinite(mesh.uvs).all()
        assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-4)
        a, b, c = mesh.positions[mesh.triangles.T].astype(float)
        faces = np.cross(b - a, c - a)
        areas = np.linalg.norm(faces, axis=1)
        agree = np.sum(faces * mesh.normals[mesh.triangles].sum(axis=1), axis=1) > 0
        assert areas[~agree].sum() <= 0.002 * areas.sum(), f"{part.name}: normals oppose the winding"
    corners = triangles_of(asset)
    assert np.linalg.det(corners - corners.mean(axis=(0, 1))).sum() > 0, "wound inside out"
    assert np.allclose(asset.bounds, [corners.min(axis=(0, 1)), corners.max(axis=(0, 1))], atol=1e-3)


def check_pivot_and_colliders(asset, hulls):
    low, high = np.array(asset.bounds)
    assert (high if asset.role in ("ground", "floor") else low)[2] == pytest.approx(0, abs=1e-4)
    assert asset.bolted or (np.abs(low + high)[:2] / 2 <= 0.2 * (high - low)[:2]).all(), "the pivot is off centre"
    assert 0 < len(asset.colliders) <= 40
    clouds, volumes = [hull.points for hull in hulls], [hull.volume for hull in hulls]
    assert all(len(shape.points) <= 40 for shape in asset.colliders if shape.kind == "hull")
    assert min(volumes) > 1e-3
    points = np.concatenate(clouds)
    assert (points >= low - 0.05).all() and (points <= high + 0.05).all(), "colliders leave the bounds"
    slack = max(1.2, 0.02 * (high - low).max())
    assert (points.min(axis=0) <= low + slack).all() and (points.max(axis=0) >= high - slack).all()
    if asset.mount in ("floor", "surface") and asset.role not in ("ground", "floor"):
        assert points[:, 2].min() == pytest.approx(0, abs=1e-4)
        if [shape.kind for shape in asset.colliders] != ["sphere"] and not asset.bolted:
            footing = ConvexHull(points[points[:, 2] < 1e-4, :2])
            balance = np.average([cloud.mean(axis=0)[:2] for cloud in clouds], axis=0, weights=volumes)
            assert (footing.equations @ (*balance, 1) < 0).all(), "it would topple"


def check_surfaces(asset, hulls, steps):
    visible, solid = triangles_of(asset), triangles_of_hulls(hulls)
    for surface in asset.surfaces:
        assert min(surface.size) > 0
        u, v = np.array(list(itertools.product(np.linspace(-0.98, 0.97, steps), repeat=2))).T
        if surface.round:
            u, v = u * np.sqrt(1 - v * v / 2), v * np.sqrt(1 - u * u / 2)
        above = np.c_[u * surface.size[0] / 2, v * surface.size[1] / 2, np.full_like(u, 3)] + surface.center
        assert first_hit(solid, above, DOWN) == pytest.approx(3, abs=1e-3), surface.name
        gaps = first_hit(visible, above, DOWN) - 3
        # Seams between cushions and slats dip, but most of what one sees is where things will stand.
        assert min(gaps) > -1 and np.median(np.abs(gaps)) < 1, surface.name


def check_form(asset, steps):
    hulls = collider_hulls(asset)
    check_meshes(asset)
    check_pivot_and_colliders(asset, hulls)
    check_surfaces(asset, hulls, steps)


@every_kind
def test_a_kind_is_well_formed(library, name):
    asset = library.mesh(library.build(name))
    check_form(asset, steps=5)
    assert len(triangles_of(asset)) <= 4500
    assert asset.mass > 0
    assert asset.proxy and all(shape.kind != "hull" for shape in asset.proxy)
    assert {part.slot for part in asset.parts} == set(range(len(asset.slots)))
    assert all(library.material(slot.material) for slot in asset.slots)
    assert bool(asset.emitters) == any(part.glows for part in asset.parts)
    assert asset.has_front or asset.mount != "wall"


@every_adjustable_kind
def test_a_kind_holds_at_the_ends_of_its_ranges(library, name):
    kind = KINDS[name]
    corners = list(itertools.product(*kind.limits.values()))
    for values in corners[:: 1 if len(corners) <= 8 else 3]:
        asset = kind.build(library.build_material, dict(zip(kind.limits, values, strict=True)))
        check_form(asset, steps=3)


@every_kind
def test_a_rebuild_and_a_reload_give_the_same_content(library, name, tmp_path):
    pinned = library.build(name)
    assert library.add_mesh(KINDS[name].build(library.build_material, {})) == pinned
    assert pinned.endswith(files.save(tmp_path, library.mesh(pinned)))


@every_adjustable_kind
def test_dimensions_mean_what_they_say(library, name):
    low, high = np.array(library.mesh(library.build(name)).bounds)
    # Flaps, handles and leaves may stand out from a named size.
    for param, axis in (
        ("depth", 0),
        ("diameter", 0 if KINDS[name].mount != "wall" else 1),
        ("width", 1),
        ("height", 2),
    ):
        if size := KINDS[name].params.get(param):
            assert 0.94 * size <= (high - low)[axis] <= 1.1 * size + 12, param


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind.category != "plants"])
def test_colliders_follow_the_visible_shape_from_every_side(library, name):
    asset = library.mesh(library.build(name))
    visible = triangles_of(asset).reshape(-1, 3)
    solid = np.concatenate([shape_points(shape) for shape in asset.colliders])
    directions = np.random.default_rng(0).normal(size=(3, 200))
    directions /= np.linalg.norm(directions, axis=0)
    gaps = np.abs((visible @ directions).max(axis=0) - (solid @ directions).max(axis=0))
    # A box's corner stands furthest from a rounded one.
    assert np.median(gaps) < 1.5 and gaps.max() < 5.5


def test_sizes_are_like_those_of_real_things(library):
    with shared_data("furniture_sizes.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    compared = 0
    for name in (
        "armchair",
        "bed",
        "bookshelf",
        "chair",
        "desk",
        "desk_lamp",
        "sofa",
        "stool",
        "teddy_bear",
        "wardrobe",
    ):
        real = [
            [float(row[f"{axis}_cm"]) for axis in ("depth", "width", "height")]
            for row in rows
            if row["name"].lower() in KINDS[name].synonyms
        ]
        size = np.ptp(library.mesh(library.build(name)).bounds, axis=0)
        assert (size > 0.5 * np.min(real, axis=0)).all() and (size < 1.35 * np.max(real, axis=0)).all(), name
        compared += len(real)
    assert compared > 20


@pytest.mark.parametrize("name", ["cube", "ball", "cylinder", "cone", "rock", "apple", "teddy_bear", "tree"])
def test_a_solid_thing_keeps_its_density_at_any_size(library, name):
    sizes = {param: value * 1.4 for param, value in KINDS[name].params.items() if param != "seed"}
    usual, larger = (library.mesh(library.build(name, **params)) for params in ({}, sizes))
    volumes = [np.linalg.det(triangles_of(asset)).sum() for asset in (usual, larger)]
    assert larger.mass / usual.mass == pytest.approx(volumes[1] / volumes[0], rel=0.01)


@pytest.mark.parametrize(("height", "inside"), [(180, True), (90, False)])
def test_a_bookshelf_offers_a_place_within_reach_first(library, height, inside):
    first = library.mesh(library.build("bookshelf", height=height)).surfaces[0]
    assert first.inside == inside and 80 < first.center[2] < 140


def test_each_phrase_names_one_kind():
    phrases = [phrase for kind in KINDS.values() for phrase in kind.synonyms]
    assert [phrase for phrase, count in collections.Counter(phrases).items() if count > 1] == []
    assert all(re.fullmatch(r"[a-z][a-z0-9]*([ -][a-z0-9]+)*", phrase) for phrase in phrases)
    assert all(0 < len(kind.description) <= 90 for kind in KINDS.values())
    assert all(low <= kind.params[name] <= high for kind in KINDS.values() for name, (low, high) in kind.limits.items())


@pytest.mark.parametrize("name", OPEN_CONTAINERS)
def test_a_container_is_open_above_and_closed_all_round(library, name):
    asset = library.mesh(library.build(name))
    solid, floor = collider_triangles(asset), asset.surfaces[0]
    assert floor.inside
    assert first_hit(solid, np.add(floor.center, (0, 0, 0.1)), (0, 0, 1)) == np.inf
    for z, turn in itertools.product(
        np.linspace(floor.center[2] + 0.2, asset.bounds[1][2] * 0.8, 4), np.arange(17) + 0.3
    ):
        assert first_hit(solid, np.array([0, 0, z]), (np.cos(turn), np.sin(turn), 0)) < np.inf


@pytest.mark.parametrize("name", ["dining_table", "desk"])
def test_a_chair_seat_fits_under(library, name):
    solid = collider_triangles(library.mesh(library.build(name)))
    chair = library.mesh(library.build("chair"))
    for y, z in itertools.product(
        np.linspace(*np.array(chair.bounds)[:, 1], 5), (1, 25, chair.surfaces[0].center[2] + 10)
    ):
        assert first_hit(solid, np.array([200, y, z]), (-1, 0, 0)) == np.inf


def test_a_ball_is_an_exact_sphere(library):
    (shape,) = library.mesh(library.build("ball", diameter=14)).colliders
    assert (shape.kind, shape.center, shape.size) == ("sphere", (0, 0, 7), (14, 14, 14))


def test_an_opening_goes_through_its_wall(library):
    wall = pierced_wall(library.build_material, 400, 260, [Opening(10, 110, 90, 170)])
    for triangles in (triangles_of(wall), collider_triangles(wall)):
        for y, z in itertools.product((9, 11, 109, 111), (89, 91, 169, 171)):
            is_open = first_hit(triangles, np.array([50, y, z]), (-1, 0, 0)) == np.inf
            assert is_open == (10 < y < 110 and 90 < z < 170)


@every_kind
def test_no_two_finishes_fight_over_one_visible_plane(library, name):
    asset = library.mesh(library.build(name))
    corners = triangles_of(asset)
    slots = np.concatenate([np.full(len(part.mesh.triangles), part.slot) for part in asset.parts])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
    centers = corners.mean(axis=1)
    # Only triangles that face the same way can fight, so each is compared with those alone.
    _, ways = np.unique(normals.round(2) + 0.0, axis=0, return_inverse=True)
    for way in np.flatnonzero(np.bincount(np.unique(np.c_[ways, slots], axis=0)[:, 0]) > 1):
        alike = np.flatnonzero(ways == way)
        normal = normals[alike[0]]
        for slot in np.unique(slots[alike]):
            own, others = alike[slots[alike] == slot], alike[slots[alike] != slot]
            starts = centers[own] + normal * 0.025
            fighting = (starts[:, 2] > 0) & (first_hit(corners[others], starts, -normal) < 0.045)
            if fighting.any():
                seen = first_hit(corners, starts[fighting], normal) == np.inf
                assert not seen.any(), f"slot {slot} at {centers[own][fighting][seen][0]}"
