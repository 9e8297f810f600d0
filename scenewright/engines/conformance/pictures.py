"""Checks of pictures, against a scene whose every pixel can be worked out: a red tile before a blue wall."""

import numpy as np

from scenewright.engines.conformance.bench import (
    CUBE,
    Bench,
    Check,
    Failed,
    expect,
    expect_equal,
    expect_near,
)
from scenewright.reflection.calls import invoke
from scenewright.render.passes import Pass, Thing
from scenewright.scene.records import ZERO, View

_WIDTH, _HEIGHT, _FOV = 128, 72, 60.0
# The distance to each front face. The tile is 100 cm square and off centre, so that a flipped picture shows.
_TILE_CM, _WALL_CM, _RIGHT_CM, _UP_CM = 400.0, 450.0, 120.0, 55.0
_CANDELAS = (150, 15_000, 1_500_000)  # A level's exposure may be fixed for a room, or for daylight.
_PASSES: tuple[Pass, ...] = ("rgb", "depth", "normal", "instance")
_RENDERING = "The engine must render: start it without -nullrhi, and wait until its shaders have compiled."
_FIXES = {
    "Stage": "Run `scenewright doctor`, which tries the renderer alone.",
    "Remote Control": f"{_RENDERING} Turn off Use Less CPU when in Background, in Editor Preferences.",
}


def _scene(bench: Bench) -> tuple[str, str]:
    """Gives the tile, and the light."""
    with bench.engine.frame():
        tile = bench.spawn(CUBE, (_TILE_CM + 1, _RIGHT_CM, _UP_CM), (0.02, 1, 1))
        bench.paint(tile, (0.8, 0.0, 0.0))
        bench.paint(bench.spawn(CUBE, (_WALL_CM + 5, 0, 0), (0.1, 8, 8)), (0.0, 0.0, 0.8))
        return tile, f"{bench.spawn('PointLight')}.LightComponent0"


def _expected() -> np.ndarray:
    """Which pixels the tile covers."""
    rows, columns = np.mgrid[:_HEIGHT, :_WIDTH] + 0.5
    centimetres = _TILE_CM * np.tan(np.radians(_FOV / 2)) / (_WIDTH / 2)
    right, up = (columns - _WIDTH / 2) * centimetres, (_HEIGHT / 2 - rows) * centimetres
    return np.asarray((abs(right - _RIGHT_CM) < 50) & (abs(up - _UP_CM) < 50))


def _is_tile(mask: np.ndarray) -> bool:
    return bool((mask & _expected()).sum() > 0.75 * (mask | _expected()).sum())


def _shows_tile(image: np.ndarray) -> bool:
    """By hue alone, since brightness is up to the level's exposure."""
    expect_equal(image.shape, (_HEIGHT, _WIDTH, 3), "The picture's shape")
    red, green, blue = np.moveaxis(image.astype(int), -1, 0)
    return _is_tile(red > np.maximum(green, blue) + 12)


def _lit(bench: Bench, light: str) -> View:
    """Turns the light up until the tile shows."""
    view, seen = View(bench.site, ZERO, _FOV), []
    for candelas in _CANDELAS:
        units = invoke(light, "SetIntensityUnits", NewIntensityUnits="Candelas")
        bench.engine.submit([units, invoke(light, "SetIntensity", NewIntensity=candelas)])
        image = bench.engine.read_pixels(view, _WIDTH, _HEIGHT)
        if _shows_tile(image):
            return view
        seen.append("#" + bytes(np.median(image[_expected()], axis=0).astype(np.uint8)).hex())
    raise Failed(f"No red tile shows at the upper right. Under three lights, that place is {', '.join(seen)}.")


def _picture(bench: Bench) -> str:
    _lit(bench, _scene(bench)[1])
    return "a red tile shows in its colour, at its place and size"


def _passes(bench: Bench) -> str:
    """As a capture gets them, so Unreal's are also brought into our units and ids."""
    names = [name for name in _PASSES if name in bench.engine.capabilities.passes]
    (tile, light), on_tile = _scene(bench), _expected()
    things = [Thing(tile, "tile", "cube", instance=1, semantic=1)]
    images = bench.engine.read_passes(_lit(bench, light), _WIDTH, _HEIGHT, names, things, cutaway=False)
    for name in names:
        expect_equal(images[name].shape[:2] if name in images else None, on_tile.shape, f"The size of {name}")
    expect(_shows_tile(images["rgb"]), "The rgb pass does not show the red tile.")
    if (depth := images.get("depth")) is not None:
        for where, centimetres in ((on_tile, _TILE_CM), (~on_tile, _WALL_CM)):
            expect_near(np.median(depth[where]), centimetres / 100, "The depth in metres along the view axis", 0.03)
        is_near = (depth > 0) & (depth < (_TILE_CM + _WALL_CM) / 200)
        expect(_is_tile(is_near), "The depth pass does not show the tile at its place.")
    if (normal := images.get("normal")) is not None:
        expect_near(np.median(normal[on_tile], axis=0), (-1, 0, 0), "The tile's normal in the world", 0.1)
    if (instance := images.get("instance")) is not None:
        expect(_is_tile(instance == 1), "The instance pass does not name the tile at its place.")
    return f"{', '.join(names)} agree with the geometry"


CHECKS = (
    Check("Pictures", _picture, f"{_RENDERING} Try a level without thick fog or strong colour grading.", _FIXES),
    Check("Passes", _passes, f"{_RENDERING} Rebuild the project with SPEAR's current SpContent plugin.", _FIXES),
)
