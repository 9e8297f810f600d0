import numpy as np
import pytest
from scipy.spatial import ConvexHull

from scenewright.scene import convex
from scenewright.scene.actors import mesh_actor
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.tracing import pick
from scenewright.scene.transforms import compose, relative_to
from tests.solids import overlap, rotation_of


def clouds(seed, count):
    chance = np.random.default_rng(seed)
    for _ in range(count):
        yield [chance.normal(size=(9, 3)) * chance.uniform(0.4, 2, 3) + chance.normal(size=3) * 1.5 for _ in range(2)]


def test_penetration_is_the_distance_to_the_minkowski_differences_surface():
    depths = []
    for a, b in clouds(1, 120):
        depths.append(max(0.0, -ConvexHull((a[:, None] - b).reshape(-1, 3)).equations[:, 3].max()))
        assert convex.penetration(convex.hull_of(a), convex.hull_of(b)) == pytest.approx(depths[-1], abs=1e-3)
    assert 20 < np.count_nonzero(depths) < 100


def test_a_sweep_begins_and_ends_where_the_hulls_touch():
    down, met = np.array([0, 0, -1.0]), 0
    for a, b in clouds(2, 40):
        if contact := convex.sweep(convex.hull_of(a), convex.hull_of(b), down):
            met += 1
            depths = [
                overlap(ConvexHull(a), ConvexHull(b), down * t)
                for t in (contact.enter - 0.01, np.mean(contact[:2]), contact.leave + 0.01)
            ]
            assert depths[0] < 0 < depths[1] and depths[2] < 0
        else:
            assert all(overlap(ConvexHull(a), ConvexHull(b), down * t) <= 1e-6 for t in range(-6, 7, 2))
    assert met > 10


def test_a_ball_meets_a_boxs_edge_where_pythagoras_says():
    ball = convex.Convex(np.array([[0.8, 0, 5]]), np.zeros((0, 3)), np.zeros((0, 3)), 0.5)
    assert convex.sweep(ball, convex.UNIT_BOX, np.array([0, 0, -1.0])).enter == pytest.approx(5 - 0.5 - 0.4, abs=1e-3)


def test_bounds_are_those_of_the_turned_vertices(library):
    chance, mesh = np.random.default_rng(3), library.build("chair")
    vertices = np.vstack([part.mesh.positions for part in library.mesh(mesh).parts])
    for _ in range(20):
        pose = Transform(*(tuple(chance.uniform(*limits, 3)) for limits in ((-99, 99), (-180, 180), (-2, 2))))
        points = rotation_of(pose.rotation).apply(vertices * pose.scale) + pose.location
        actor = mesh_actor(library, "a1", "chair", mesh, pose)
        assert np.allclose(
            Geometry(Snapshot([actor]), library).bounds(actor), [points.min(0), points.max(0)], atol=1e-3
        )


def test_relative_to_undoes_compose():
    chance = np.random.default_rng(4)
    for _ in range(50):
        parent, local = (
            Transform(*(tuple(chance.uniform(*limits, 3)) for limits in ((-99, 99), (-80, 80), (0.2, 3)))) for _ in "ab"
        )
        back = relative_to(parent, compose(parent, local))
        assert np.allclose(
            [back.location, back.rotation, back.scale], [local.location, local.rotation, local.scale], atol=1e-5
        )


def test_a_pick_sees_through_cut_away_walls(room):
    view, target = room.snapshot.view, room.middle("tv")
    ahead, right, up = rotation_of(view.rotation).inv().apply(target - view.location)
    half = np.tan(np.radians(view.fov) / 2) * ahead
    assert pick(room.geometry, view, 0.5 + right / half / 2, 0.5 - up / half * 16 / 9 / 2, 16 / 9).actor.label == "tv"
