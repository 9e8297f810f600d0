"""Light and shadow against what optics predicts, from both back ends."""

import numpy as np
import pytest
from msgspec import structs

from scenewright.render.photometry import blackbody
from scenewright.scene.actors import class_actor
from scenewright.scene.records import Transform, View
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import build_template
from tests.render.scenes import (
    FROM_ABOVE,
    RED,
    SIZE,
    difference,
    light,
    radiance_at,
    shape,
    slab,
    switched_off,
    with_root,
)


@pytest.fixture
def floor_under(renderer, library):
    """Draws actors over a grey floor, and returns the floor's radiance as a function of x and y."""

    def draw(*actors, quality="full"):
        size = SIZE * 2 if quality == "moving" and not renderer.info().accelerated else SIZE
        pixels = renderer.render(Snapshot([slab(library), *actors]), FROM_ABOVE, size, size, quality=quality)
        return lambda x, y: radiance_at(pixels, x, y)

    return draw


@pytest.mark.parametrize("quality", ["moving", "full"])
@pytest.mark.parametrize(("yaw", "x", "y"), [(0, 150, 0), (90, 0, 150), (-135, -106, -106)])
def test_the_suns_shadow_falls_along_its_rays(floor_under, library, yaw, x, y, quality):
    sun = light("DirectionalLight", rotation=(-45, yaw, 0))
    at = floor_under(sun, shape(library, "cube", (0, 0, 150), 40), quality=quality)
    assert at(x, y) < 0.2 * min(at(-x, -y), at(y, -x), at(-y, x), at(1.5 * x, 1.5 * y))


@pytest.mark.parametrize("class_name", ["PointLight", "SpotLight"])
@pytest.mark.parametrize(("x", "y"), [(160, 0), (-160, 0), (0, 160), (0, -160), (130, -130)])
def test_a_lamps_shadow_falls_by_similar_triangles(floor_under, library, class_name, x, y):
    lamp = light(class_name, (0, 0, 140), intensity=1500, outer_cone=80, inner_cone=70)
    at = floor_under(lamp, shape(library, "cube", (x / 2, y / 2, 70), 16))
    assert at(x, y) < 0.5 * min(at(-x, -y), at(y, -x))


def test_shadows_can_be_turned_off(floor_under, library):
    sun, cube = light("DirectionalLight", rotation=(-45, 0, 0)), shape(library, "cube", (0, 0, 150), 40)
    glass = shape(library, "cube", (0, 0, 150), 40, material="glass")
    for actors in ((with_root(sun, cast_shadows=False), cube), (sun, with_root(cube, cast_shadow=False)), (sun, glass)):
        at = floor_under(*actors)
        assert at(150, 0) == pytest.approx(at(-150, 0), rel=0.1)


@pytest.mark.parametrize("pitch", [-90, -40, -12, -3])
def test_a_lit_plane_does_not_shadow_itself(renderer, library, pitch):
    lights = (
        light("DirectionalLight", rotation=(pitch, 33, 0)),
        light("PointLight", (40, 0, -2 * pitch), intensity=4000),
    )
    shadowed, plain = (
        renderer.render(Snapshot([slab(library), *(with_root(a, cast_shadows=on) for a in lights)]), FROM_ABOVE, 96, 96)
        for on in (True, False)
    )
    assert difference(shadowed, plain).max() <= 2


def test_light_falls_off_with_the_square_of_distance(floor_under):
    def beneath(height, candelas):
        lamp = light("PointLight", (0, 0, height), intensity=candelas, units="Candelas", attenuation_radius=1e5)
        return floor_under(lamp)(0, 0)

    # The stand-in for bounced light, a fifth at most, falls off more slowly near a lamp.
    assert beneath(200, 80) == pytest.approx(beneath(100, 20), rel=0.1)
    assert beneath(300, 180) == pytest.approx(beneath(150, 45), rel=0.1)
    dark = floor_under()(0, 0)
    assert (beneath(150, 120) - dark) / (beneath(300, 120) - dark) == pytest.approx(4, rel=0.15)


def test_sunlight_follows_lamberts_cosine(renderer, library):
    tiles = [
        shape(library, str(y), (0, y, 0), (100, 100, 1), (0.25,) * 3, (tilt, 0, 0))
        for y, tilt in [(-150, 0), (150, 60)]
    ]
    sunny = [light("DirectionalLight"), *tiles]
    shady = [*sunny, shape(library, "cloud", (0, 0, 1500), (600, 600, 1))]
    lit, unlit = (renderer.render(Snapshot(actors), FROM_ABOVE, SIZE, SIZE) for actors in (sunny, shady))
    level, tilted = (radiance_at(lit, 0, y) - radiance_at(unlit, 0, y) for y in (-150, 150))
    assert tilted / level == pytest.approx(0.5, abs=0.05)


def test_a_spot_lights_only_its_cone(floor_under):
    at = floor_under(light("SpotLight", (0, 0, 200), intensity=200, inner_cone=25, outer_cone=30))
    rim = 200 * np.tan(np.radians(30))
    assert at(0, 0.75 * rim) > 5 * at(0, 1.1 * rim)


def test_a_rect_light_shines_forwards(floor_under):
    at = floor_under(light("RectLight", (0, 0, 80), (0, 90, 0), intensity=600))
    assert at(0, 100) > 3 * at(0, -100)


def test_lamps_beyond_those_with_shadows_still_shine(floor_under):
    places = [(x, y) for x in (-160, 0, 160) for y in (-160, 0, 160)]
    lamps = [structs.replace(light("PointLight", (*at, 30), intensity=30), id=str(at)) for at in places]
    at = floor_under(*lamps)
    assert min(at(*place) for place in places) > 3 * at(80, 80)


def test_creases_are_darker_than_open_floor(floor_under, library):
    at = floor_under(light("SkyLight"), shape(library, "block", (0, 0, 8), (200, 20, 16)))
    assert at(0, 14) < 0.93 * at(0, 200)


def test_fog_hides_what_is_far(renderer, library):
    cubes = [shape(library, str(y), (x, x * y, 0), x / 4, RED) for x, y in [(200, -0.5), (4000, 0.5)]]
    fog = with_root(class_actor("fog", "fog", "ExponentialHeightFog", Transform()), density=0.5)
    view = View((0, 0, 0), (0, 0, 0), 90)
    clear, foggy = (renderer.render(Snapshot([light("SkyLight"), *cubes, *air]), view, 64, 64) for air in ([], [fog]))
    near, far = difference(clear, foggy)[32, [16, 48], 2]
    assert far > 2 * near > 0


@pytest.mark.parametrize(
    ("template", "kinds", "at_most"),
    [
        ("living_room", ("point", "spot"), 0.97),
        ("living_room", ("directional",), 0.85),
        ("tabletop", ("directional",), 0.85),
    ],
)
def test_turning_a_light_off_darkens_the_picture(opengl, library, template, kinds, at_most):
    scene = build_template(template, library)
    before, after = (opengl.render(each, scene.view, 160, 90).mean() for each in (scene, switched_off(scene, *kinds)))
    assert after < at_most * before


def test_the_sun_does_not_leak_into_a_closed_room(opengl, library):
    walls = [((0, 0, -5), (420, 420, 10)), ((0, 0, 255), (420, 420, 10))]
    walls += [((x, 0, 125), (10, 420, 250)) for x in (-205, 205)] + [((0, y, 125), (420, 10, 250)) for y in (-205, 205)]
    room = [shape(library, str(at), at, size) for at, size in walls]
    for pitch, yaw in [(-60, 30), (-10, 100), (-35, -135)]:
        sun = light("DirectionalLight", rotation=(pitch, yaw, 0))
        assert opengl.render(Snapshot([sun, *room]), View((0, 0, 125), (0, yaw + 20, 0), 130), 160, 120).max() < 110


@pytest.mark.parametrize(("kelvin", "xy"), [(2856, (0.4476, 0.4074)), (6504, (0.3135, 0.3237))])
def test_colour_temperatures_lie_on_the_planckian_locus(kelvin, xy):
    xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]) @ blackbody(kelvin)
    assert xyz[:2] / xyz.sum() == pytest.approx(xy, abs=0.004)
