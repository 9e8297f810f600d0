"""Likenesses of the meshes and the material in Unreal's /Engine/BasicShapes: 100 cm across, pivot at the centre."""

from collections.abc import Callable

from scenewright.assets.form import Asset, Material
from scenewright.assets.kit import Kit, Solid, box, disc, lathe, sphere

BASIC_MATERIAL = Material(name="BasicShapeMaterial", color=(0.8, 0.8, 0.8))
# Each shape's solid and mass.
BASIC_SHAPES: dict[str, tuple[Callable[[], Solid], float]] = {
    "Cube": (lambda: box(100, 100, (-50, 50), bevel=0), 100),
    "Sphere": (lambda: sphere(50, sides=32), 52),
    "Cylinder": (lambda: disc(50, (-50, 50), bevel=0, sides=32), 79),
    "Cone": (lambda: lathe([(0, -50), (50, -50), (0, 50)], sides=32), 26),
    "Plane": (lambda: box(100, 100, (-0.1, 0), bevel=0), 1),
}


def build_basic_shape(name: str, pinned_material: str) -> Asset:
    solid, mass = BASIC_SHAPES[name]
    kit = Kit(lambda _: pinned_material, mass)
    kit.add(BASIC_MATERIAL.name, solid())
    if name in ("Cube", "Cylinder", "Plane"):
        kit.surface("top", 100, 100, 0 if name == "Plane" else 50, round=name == "Cylinder")
    return kit.finish(name.lower(), has_front=False, mount="surface", role="object")
