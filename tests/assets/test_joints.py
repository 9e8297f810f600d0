"""Doors, drawers and lids, and the posing of any jointed asset."""

import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Asset, Joint, Mesh, Part
from scenewright.assets.posing import outline, posed
from scenewright.scene.geometry import body_of
from scenewright.scene.records import Transform
from tests.assets.geometry import first_hit, overlap, shape_points, triangles_of

OPENING = """cabinet counter desk dishwasher door drawer dresser dumpster filing_cabinet fridge kitchen_island
kitchen_sink laptop medicine_cabinet microwave nightstand safe shower sink stove toilet tv_stand wall_cabinet wardrobe
washing_machine""".split()  # noqa: SIM905


def only(asset, number, share):
    return posed(asset, tuple(joint.limits[1] * share * (at == number) for at, joint in enumerate(asset.joints)))


@pytest.mark.parametrize("name", OPENING)
def test_each_part_opens_outwards_and_clear_of_its_own_frame(library, name):
    asset = library.mesh(library.build(name))
    assert asset.joints and len({joint.name for joint in asset.joints}) == len(asset.joints)
    for (number, joint), share in itertools.product(enumerate(asset.joints), (0.1, 1)):
        assert joint.colliders and joint.proxy and joint.limits[0] == 0
        shut, opened = ([shape_points(each) for each in only(asset, number, at).colliders] for at in (0, share))
        travel = np.mean([opened[index].mean(0) - shut[index].mean(0) for index in joint.colliders], axis=0)
        assert travel[2 if "lid" in joint.name else 0] > 0.1, joint.name
        for own, other in itertools.product(joint.colliders, set(range(len(shut))) - set(joint.colliders)):
            a, b = opened[own], opened[other]
            if ((a.min(0) < b.max(0) - 0.3) & (b.min(0) < a.max(0) - 0.3)).all():
                assert overlap(a, b) < 0.3 + max(overlap(shut[own], b), 0), joint.name


@pytest.mark.parametrize("name", ["dresser", "desk", "counter", "fridge", "filing_cabinet"])
def test_an_open_drawer_shows_a_floor_at_its_surface(library, name):
    asset = library.mesh(library.build(name))
    for number, joint in ((number, joint) for number, joint in enumerate(asset.joints) if joint.kind == "slide"):
        opened = only(asset, number, 1)
        (surface,) = (each for each in opened.surfaces if each.name == joint.name)
        assert first_hit(triangles_of(opened), np.add(surface.center, (0, 0, 200)), (0, 0, -1)) == pytest.approx(200)


def test_rows_of_drawers_are_named_by_their_places(library):
    asset = KINDS["dresser"].build(library.build_material, {"height": 110})
    heights = {joint.name: asset.surfaces[joint.surfaces[0]].center[2] for joint in asset.joints}
    assert sorted(heights, key=heights.get) == ["bottom drawer", "drawer 2", "drawer 3", "top drawer"]


def test_a_large_link_is_measured_by_its_hull_and_moved_only_when_asked_for():
    points = np.random.default_rng(0).normal(size=(20_000, 3)).astype(np.float32)
    mesh = Mesh(positions=points, normals=points, uvs=points[:, :2], triangles=np.zeros((1, 3), np.uint32))
    joint = Joint(name="a", kind="hinge", parts=(0,), colliders=(), origin=(5, 0, 0), axis=(0, 0, 1), limits=(0, 90))
    parts, bounds = (Part(name="", mesh=mesh, slot=0),), ((0, 0, 0), (1, 1, 1))
    asset = Asset(name="", parts=parts, slots=(), bounds=bounds, colliders=(), proxy=(), mass=1, joints=(joint,))
    turned = Rotation.from_euler("z", 40, degrees=True).apply(points - (5, 0, 0)) + np.array([5, 0, 0])
    result = posed(asset, (40.0,))
    assert result.bounds == pytest.approx(np.array([turned.min(0), turned.max(0)]), abs=1e-5)
    assert len(outline(result)) < 200 and result.parts[0].mesh.positions == pytest.approx(turned, abs=1e-5)


def test_posed_solids_lie_where_the_posed_colliders_do(library):
    opened = posed(library.mesh(library.build("fridge")), (50.0, 20.0))
    for shape, box in zip(opened.colliders, body_of(opened, Transform()).boxes, strict=True):
        points = shape_points(shape)
        assert box == pytest.approx(np.array([points.min(0), points.max(0)]), abs=1e-3)
