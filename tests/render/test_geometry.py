"""Where things land in a picture, from both back ends."""

import numpy as np
import pytest
from msgspec import structs
from scipy import ndimage
from scipy.spatial.transform import Rotation

from scenewright.render.outline import OUTLINE_COLOR
from scenewright.scene.records import View
from scenewright.scene.snapshot import Snapshot
from tests.render.scenes import (
    BLUE,
    FROM_ABOVE,
    GREEN,
    RED,
    SIZE,
    centroid,
    difference,
    light,
    shape,
    showing,
    slab,
    with_root,
)

SKY = light("SkyLight")
AHEAD = View((0, 0, 0), (0, 0, 0), 90)


def test_y_is_to_the_right_and_z_is_up(renderer, library):
    right, above = shape(library, "r", (400, 200, 0), 40, RED), shape(library, "g", (400, 0, 100), 40, GREEN)
    pixels = renderer.render(Snapshot([SKY, right, above]), AHEAD, 200, 120)
    assert centroid(showing(pixels, RED)) == pytest.approx((150, 60), abs=1)
    assert centroid(showing(pixels, GREEN)) == pytest.approx((100, 35), abs=1)


@pytest.mark.parametrize("seed", range(6))
def test_points_land_where_a_pinhole_puts_them(renderer, library, seed):
    rng = np.random.default_rng(seed)
    eye, (pitch, yaw, roll), fov = (
        rng.uniform(-5e4, 5e4, 3),
        rng.uniform(-1, 1, 3) * (85, 180, 180),
        rng.uniform(20, 90),
    )
    width, height = rng.integers(120, 200, 2).tolist()
    axes = Rotation.from_euler("ZYX", [yaw, -pitch, -roll], degrees=True)
    focal = width / 2 / np.tan(np.radians(fov / 2))
    wanted = {
        color: (rng.uniform(0.2, 0.8) * width, (0.2 + 0.3 * n) * height) for n, color in enumerate([RED, GREEN, BLUE])
    }
    balls = []
    for color, (x, y) in wanted.items():
        depth = rng.uniform(100, 2000)
        point = eye + axes.apply(np.array([focal, x - width / 2, height / 2 - y]) * depth / focal)
        balls.append(shape(library, str(color), point, 14 * depth / focal, color, kind="Sphere"))
    view = View(tuple(eye.tolist()), (float(pitch), float(yaw), float(roll)), fov)
    pixels = renderer.render(Snapshot([SKY, *balls]), view, width, height)
    for color, place in wanted.items():
        assert centroid(showing(pixels, color)) == pytest.approx(place, abs=0.75)


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_nearer_face_hides_the_farther(renderer, library, mirror):
    box, inside = (
        shape(library, "a", (300, 0, 0), (200, 200 * mirror, 200), RED),
        shape(library, "b", (300, 0, 0), 50, GREEN),
    )
    pixels = renderer.render(Snapshot([SKY, box, inside]), AHEAD, 100, 100)
    assert not showing(pixels, GREEN).any()
    assert showing(pixels, RED).sum() == pytest.approx(50 * 50, rel=0.09)


def test_instances_look_like_separate_actors(renderer, library):
    poses = [((100, -120, 20), 30, 0.4), ((-90, 60, 30), -10, 0.6), ((20, 150, 25), 75, 0.5)]
    rows = [(*at, *Rotation.from_euler("z", yaw, degrees=True).as_quat(), *[scale] * 3) for at, yaw, scale in poses]
    crowd = with_root(shape(library, "crowd", (0, 0, 0), 100, RED), instances=np.array(rows, "<f4").tobytes())
    apart = [shape(library, str(at), at, 100 * scale, RED, (0, yaw, 0)) for at, yaw, scale in poses]
    stage = [SKY, light("DirectionalLight", rotation=(-45, 30, 0)), slab(library)]
    first, second = (renderer.render(Snapshot(stage + cubes), FROM_ABOVE, SIZE, SIZE) for cubes in ([crowd], apart))
    assert ndimage.label(showing(first, RED))[1] == 3
    assert difference(first, second).mean() < 0.05


def test_what_is_hidden_or_empty_leaves_no_trace(renderer, library):
    stage = [SKY, light("DirectionalLight", rotation=(-45, 0, 0)), slab(library)]
    cube = shape(library, "cube", (0, 0, 50), 100, RED)
    bare = renderer.render(Snapshot(stage), FROM_ABOVE, SIZE, SIZE)
    for absent in (structs.replace(cube, hidden=True), with_root(cube, visible=False), with_root(cube, instances=b"")):
        assert np.array_equal(renderer.render(Snapshot([*stage, absent]), FROM_ABOVE, SIZE, SIZE), bare)


def test_glass_shows_what_is_behind_it(renderer, library):
    scene = [SKY, shape(library, "behind", (400, 0, 0), 200, RED)]
    bare, glazed, covered = (
        renderer.render(Snapshot(scene + pane), AHEAD, 64, 64)[32, 32].astype(int)
        for pane in (
            [],
            *([shape(library, "pane", (200, 0, 0), (2, 200, 200), BLUE, material=m)] for m in ("glass", None)),
        )
    )
    assert bare[0] > glazed[0] > covered[0] + 30
    assert bare[2] < glazed[2] < covered[2]


def test_a_selection_is_outlined_and_nothing_else_changes(renderer, library):
    scene = Snapshot(
        [SKY, shape(library, "r", (400, 200, 0), 150, RED), shape(library, "g", (400, -200, 0), 150, GREEN)]
    )
    plain, marked = (renderer.render(scene, AHEAD, 200, 120, highlight=ids) for ids in ((), ("r", "gone")))
    line, cube = difference(marked, OUTLINE_COLOR).max(axis=2) < 60, showing(plain, RED)
    assert ndimage.binary_fill_holes(line)[cube].all()
    assert not difference(plain, marked)[~ndimage.binary_dilation(cube, iterations=5)].any()
    assert not difference(plain, marked)[ndimage.binary_erosion(cube, iterations=3)].any()


def test_a_slanted_edge_is_antialiased(renderer, library):
    scene = Snapshot([SKY, shape(library, "r", (400, 0, -300), (1, 2000, 600), RED, (0, 0, 5))])
    blue = renderer.render(scene, AHEAD, 100, 100)[38:62, :, 2].astype(int)
    between = (blue > blue[-1] + 25) & (blue < blue[0] - 25)
    assert between.any(axis=0).mean() > 0.4


@pytest.mark.parametrize(("width", "height"), [(16, 16), (17, 301), (333, 19), (101, 77)])
@pytest.mark.parametrize("quality", ["moving", "full"])
def test_odd_sizes(renderer, library, width, height, quality):
    right_half = shape(library, "r", (100, 5000, 0), (1, 10_000, 10_000), RED)
    pixels = renderer.render(Snapshot([SKY, right_half]), AHEAD, width, height, quality=quality)
    halved = quality == "moving" and not renderer.info().accelerated
    assert pixels.shape == (((height + 1) // 2, (width + 1) // 2, 3) if halved else (height, width, 3))
    red, middle = showing(pixels, RED), pixels.shape[1] // 2
    assert red[:, middle + 2 :].all() and not red[:, : middle - 1].any()
