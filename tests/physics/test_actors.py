"""Which actors move, and what shape the solver takes them to have."""

import itertools

import numpy as np
import pytest
from msgspec import structs

from scenewright.assets.form import Shape
from scenewright.core.rotations import rotator_to_matrix
from scenewright.physics.shapes import place
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import build_template
from tests.physics.scenes import added, floor, location, plain, point, put, with_mesh


@pytest.fixture
def cube(library):
    """Makes 20 cm cubes."""
    mesh = plain(library, "box", 20)
    return lambda actor_id, *pose, **options: put(library, actor_id, mesh, *pose, **options)


def instanced(actor, *instances):
    rows = [(*at, 0, 0, 0, 1, *scale) for at, scale in instances]
    return with_mesh(actor, instances=np.array(rows, "<f4").tobytes())


@pytest.mark.parametrize(
    ("change", "height"),
    [
        (lambda actor: actor, 20),
        (lambda actor: structs.replace(actor, hidden=True), 20),
        (lambda actor: structs.replace(actor, collision=False), 0),
        (lambda actor: with_mesh(actor, collision=False), 0),
    ],
    ids=["plain", "hidden", "actor without collision", "mesh without collision"],
)
def test_only_what_has_collision_is_in_the_way(library, settle, cube, change, height):
    frame = settle(Snapshot([floor(library), change(cube("below")), cube("above", (0, 0, 30))]))
    assert frame.ids == ("above",)
    assert location(frame, "above")[2] == pytest.approx(height, abs=0.1)


@pytest.mark.parametrize(
    "change", [{"mobility": "Static"}, {"mobility": "Stationary"}, {"collision": False}, {"gravity": False}], ids=str
)
def test_what_is_fixed_or_weightless_stays_in_the_air(library, run, cube, change):
    scene = Snapshot([floor(library), with_mesh(cube("held", (0, 0, 100)), **change), cube("free", (50, 0, 100))])
    assert run(scene, 1)[-1].ids == ("free",)


def test_only_the_named_actors_move(library, settle, cube):
    frame = settle(Snapshot([floor(library), cube("a", (0, 0, 50)), cube("b", (0, 0, 90))]), moving=["b"])
    assert frame.ids == ("b",)
    assert location(frame, "b")[2] == pytest.approx(70, abs=0.1)


@pytest.mark.parametrize(
    ("scale", "pivot"), [((2, 2, 2), 0), ((3, 1, 0.5), 0), ((-1, 2, 1.5), 0), ((1, 1, -2), 40), ((0.05,) * 3, 0)]
)
def test_a_scaled_box_has_its_scaled_height(library, settle, cube, scale, pivot):
    height = abs(scale[2]) * 20
    scaled = cube("scaled", (0, 0, pivot + 2), (0, 30, 0), scale)
    lid = put(library, "lid", plain(library, "box", (1, 1, 0.5), mass=1e-4), (0, 0, height + 3))
    frame = settle(Snapshot([floor(library), scaled, lid]))
    assert location(frame, "scaled")[2] == pytest.approx(pivot, abs=0.1)
    assert location(frame, "lid")[2] == pytest.approx(height, abs=0.1)


def test_a_stretched_ball_lies_down_on_its_side(library, settle):
    egg = put(library, "egg", plain(library, "sphere", 20), (0, 0, 20), (40, 0, 0), (1, 1, 2))
    assert point(settle(Snapshot([floor(library), egg]), 8), "egg", (0, 0, 20))[2] == pytest.approx(10, abs=1)


@pytest.mark.parametrize(("scale", "x", "y"), [((1, 1, 1), 50, 30), ((-1, 1, 1), -50, 30), ((2, -1, 1), 100, -30)])
def test_a_mirrored_shape_is_on_the_mirrored_side(library, settle, cube, scale, x, y):
    corners = np.array(list(itertools.product((40, 60), (20, 40), (0, 20))), "f4")
    lopsided = (Shape(kind="hull", center=(0.0, 0.0, 0.0), size=(20.0, 20.0, 20.0), points=corners),)
    mesh = library.add_mesh(structs.replace(library.mesh(plain(library, "box", 20)), colliders=lopsided))
    step = put(library, "step", mesh, scale=scale, mobility="Static")
    frame = settle(Snapshot([floor(library), step, cube("probe", (x, y, 25), scale=(0.5, 0.5, 0.5))]))
    assert location(frame, "probe")[2] == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize("seed", range(20))
def test_a_placed_box_reaches_as_far_as_its_corners(seed):
    random = np.random.default_rng(seed)
    size, centre, at = random.uniform(5, 50, (3, 3))
    turn = tuple(random.uniform(-180, 180, 3)) if seed % 2 else (0.0, 0.0, 0.0)
    linear = rotator_to_matrix(tuple(random.uniform(-180, 180, 3))) * random.choice([-2, -1, 0.5, 3], 3)
    convex = place(Shape(kind="box", center=tuple(centre), size=tuple(size), rotation=turn), at, linear)
    unit = np.array(np.meshgrid(*[(-0.5, 0.5)] * 3)).reshape(3, -1).T
    expected = (((unit * size) @ rotator_to_matrix(turn).T + centre) @ linear.T + at) * (0.01, -0.01, 0.01)
    found = convex.centre + (unit * convex.extents if convex.points is None else convex.points) @ convex.axes.T
    directions = random.normal(size=(3, 30))
    assert (found @ directions).max(axis=0) == pytest.approx((expected @ directions).max(axis=0))
    assert np.linalg.det(convex.axes) == pytest.approx(1)


@pytest.mark.parametrize("as_instance", [False, True])
def test_an_attached_actor_is_part_of_its_parents_body(library, settle, cube, as_instance):
    child = structs.replace(cube("child", (0, 0, 50)), parent="parent")
    if as_instance:
        child = instanced(child, ((0, 0, 0), (1, 1, 1)))
    frame = settle(Snapshot([floor(library), cube("parent", (0, 0, 80)), child]))
    assert frame.ids == ("parent",)
    assert location(frame, "parent")[2] == pytest.approx(30, abs=0.1)


def test_what_is_attached_to_a_fixed_actor_stays(library, run, cube):
    child = structs.replace(cube("child", (0, 0, 50)), parent="floor")
    assert run(Snapshot([floor(library), child, cube("free", (50, 0, 50))]), 1)[-1].ids == ("free",)


def test_each_instance_is_an_obstacle(library, settle, cube):
    blocks = instanced(cube("blocks", (0, 0, 10), (0, 90, 0)), ((100, 0, 0), (1, 1, 1)), ((200, 0, 0), (2, 2, 3)))
    probes = [cube(f"probe{y}", (0, y, 75), scale=(0.5, 0.5, 0.5)) for y in (0, 100, 200)]
    frame = settle(Snapshot([floor(library), blocks, *probes]))
    assert [location(frame, probe.id)[2] for probe in probes] == pytest.approx([0, 30, 70], abs=0.1)


def test_a_vast_field_of_instances_is_trimmed_to_what_is_near(library, settle, cube):
    spots = [((x * 300, y * 300, 0), (1, 1, 1)) for x in range(-80, 80) for y in range(-80, 80)]
    frame = settle(Snapshot([instanced(cube("field"), *spots), cube("probe", (300, 0, 30))]))
    assert location(frame, "probe")[2] == pytest.approx(20, abs=0.1)


def test_a_picture_hangs_on_a_wall_and_falls_away_from_one(library, settle):
    room = build_template("living_room", library)
    picture = library.build("picture")
    hung, loose = put(library, "hung", picture, (-228.5, -130, 150)), put(library, "loose", picture, (100, 100, 30))
    assert settle(added(room, hung, loose)).ids == ("loose",)


def test_a_rug_slid_under_furniture_disturbs_nothing(library, run):
    rug, chair = (put(library, name, library.build(name)) for name in ("rug", "chair"))
    assert run(Snapshot([floor(library), rug, chair]), 1)[-1].ids == ()
