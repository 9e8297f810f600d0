"""The assets that the engine and the project come with, each made when it is loaded."""

import random
import re
from functools import cache, partial
from math import cos, sin, tau

from tests.unreal.standin.unreal import assets, spatial
from tests.unreal.standin.unreal.actors import Actor
from tests.unreal.standin.unreal.components import SceneComponent, StaticMeshComponent
from tests.unreal.standin.unreal.lighting import PointLightComponent
from tests.unreal.standin.unreal.shapes import Shape, convex, hull
from tests.unreal.standin.unreal.values import linear_color, make

CROWD_MESHES = 200


def is_package_name(path):
    return bool(re.fullmatch(r"/Game(/[\w+-]+)+", path))


def solid(kind, centre, size, slot=0):
    return Shape(kind, tuple(map(float, centre)), tuple(each / 2 for each in size), slot)


box, ball, tube = (partial(solid, kind) for kind in ("box", "sphere", "cylinder"))


def legs(x, y, height, thickness, centre=(0, 0), slot=0):
    corners = [(centre[0] + a * x, centre[1] + b * y) for a in (-1, 1) for b in (-1, 1)]
    return [box((*corner, height / 2), (thickness, thickness, height), slot) for corner in corners]


def ring(radius, z, count=12):
    return [(radius * cos(tau * at / count), radius * sin(tau * at / count), z) for at in range(count)]


def _geometry(colliders):
    """Shapes as Unreal keeps them. A cylinder becomes a capsule if it is slim, and a convex hull if not."""
    spheres, boxes, capsules, hulls = [], [], [], []
    for shape in colliders:
        centre, (x, y, z) = make("FVector", *shape.centre), shape.half
        if shape.kind == "sphere":
            spheres.append(make("FKSphereElem", centre, x))
        elif shape.kind == "box":
            boxes.append(make("FKBoxElem", centre, X=2 * x, Y=2 * y, Z=2 * z))
        elif shape.kind == "cylinder" and z > 3 * x:
            capsules.append(make("FKSphylElem", centre, Radius=x, Length=2 * (z - x)))
        else:
            unit = shape.points or (*ring(1, -1), *ring(1, 1))
            points = tuple(spatial.add(centre, spatial.times(each, shape.half)) for each in unit)
            hulls.append(make("FKConvexElem", points, _triangles(unit), (*shape.box(), True)))
    return make("FKAggregateGeom", *map(tuple, (spheres, boxes, capsules, hulls)))


def _triangles(points):
    return tuple(hull(points).simplices.ravel().tolist())


def mesh(materials, parts, colliders=None, flag="CTF_UseDefault", python=assets.StaticMesh):
    def fill(asset):
        asset.parts, asset.box = tuple(parts), spatial.union(each.box() for each in parts)
        slots = [(asset.engine.load(name), name.removeprefix("M_")) for name in materials.split()]
        asset.StaticMaterials = tuple(make("FStaticMaterial", material, name, name) for material, name in slots)
        if python is assets.StaticMesh:
            state = {"AggGeom": _geometry(parts if colliders is None else colliders), "CollisionTraceFlag": flag}
            asset.BodySetup = assets.BodySetup(asset.engine, asset, "BodySetup_0", **state)

    return python, fill


def material(color, parameter=None, **scalars):
    vectors = {parameter: linear_color(color)} if parameter else {}
    return assets.Material, lambda asset: vars(asset).update(baked=linear_color(color), Vector=vectors, Scalar=scalars)


def instance(parent, parameter, color):
    def fill(asset):
        asset.Parent = asset.engine.load(parent)
        asset.override("Vector", parameter, linear_color(color))

    return assets.MaterialInstanceConstant, fill


def _prop(number):
    size = [random.Random(number * 3 + axis).randrange(20, 120, 2) for axis in range(3)]
    return mesh(("M_Wood_Pine", "M_Metal", "MI_Fabric_Blue")[number % 3], [box((0, 0, size[2] / 2), size)])


@cache
def recipes(crowd):
    """{package: (class, the function that fills a new one in)}"""
    grid, origin, metre = "WorldGridMaterial", (0, 0, 0), (100, 100, 100)
    rock = [*ring(45, 0, 7), *((x + 4, y * 0.9, z) for x, y, z in ring(55, 25, 6)), *ring(25, 60, 5)]
    folders = {
        "/Engine/EngineMaterials": {grid: material("#8c8c8c")},
        "/Engine/EngineResources": {
            "DefaultTexture": (assets.Texture2D, id),
            "DefaultTextureCube": (assets.TextureCube, id),
        },
        "/Engine/EngineSky": {
            "M_Sky": material("#87b5e8"),
            "SM_SkySphere": mesh("M_Sky", [ball(origin, (8192,) * 3)], []),
        },
        "/Engine/BasicShapes": {
            "BasicShapeMaterial": material("#f3f3f3", "Color", Roughness=0.640625),
            "Cube": mesh(grid, [box(origin, metre)]),
            "Sphere": mesh(grid, [ball(origin, metre)]),
            "Cylinder": mesh(grid, [tube(origin, metre)]),
            "Cone": mesh(grid, [convex([*ring(50, -50, 16), (0, 0, 50)])]),
            "Plane": mesh(grid, [box(origin, (100, 100, 0))]),
        },
        "/Game/Materials": {
            "M_Plaster": material("#e4ddd0", "Color", Roughness=0.875),
            "M_Fabric": material("#9a9a9a", "BaseColor", Roughness=1.0),
            "M_Painted": material("#b8382e", "Tint", Roughness=0.5, Metallic=0.0),
            "MI_Fabric_Blue": instance("M_Fabric", "BaseColor", "#35589a"),
            "MI_Fabric_Ochre": instance("M_Fabric", "BaseColor", "#c99a3c"),
            "M_Floor": material("#a98963"),
            "M_Wood_Pine": material("#c9a56b"),
            "M_Wood_Walnut": material("#6b4428"),
            "M_Wood_Oak": material("#b0834f"),
            "M_Marble": material("#e9e7e2"),
            "M_Metal": material("#4b4e54"),
            "M_Rock": material("#7d7a74"),
            "M_Grass": material("#5c8a3c"),
        },
        "/Game/Architecture": {"SM_Wall_400x300": mesh("M_Plaster", [box((200, 0, 150), (400, 20, 300))])},
        "/Game/Furniture": {
            "SM_Table_01": mesh(
                "M_Wood_Walnut M_Metal", [box((0, 0, 72.5), (160, 90, 5)), *legs(72, 37, 70, 6, slot=1)]
            ),
            "SM_Chair_02": mesh(  # It faces +Y, and its pivot is at a back corner.
                "M_Painted M_Wood_Pine",
                [box((22, 22, 43), (44, 44, 4)), box((22, 2, 67.5), (44, 4, 45)), *legs(20, 20, 41, 4, (22, 22), 1)],
            ),
            "SM_Couch": mesh(
                "MI_Fabric_Blue",
                [box((0, 0, 21), (90, 200, 42)), box((-35, 0, 63), (20, 200, 42))]
                + [box((10, side * 90, 52), (70, 20, 20)) for side in (-1, 1)],
                [],
            ),
            "SM_Stool_01": mesh("M_Wood_Oak", [tube((0, 0, 43), (36, 36, 4)), *legs(10, 10, 41, 4)]),
            "SM_Bookshelf": mesh(
                "M_Wood_Oak",
                [box((-14, 0, 90), (2, 80, 180)), *(box((0, side * 39, 90), (30, 2, 180)) for side in (-1, 1))]
                + [box((0, 0, 1 + 44.5 * shelf), (30, 76, 2)) for shelf in range(5)],
            ),
            "SM_Chair_Leg": mesh("M_Wood_Pine", [box((0, 0, 20), (4, 4, 40))]),
        },
        "/Game/Props": {
            "SM_Rock": mesh("M_Rock", [convex(rock)]),
            "SM_Crate": mesh("M_Wood_Pine", [box((0, 0, 25), (50, 50, 50))]),
            "SM_Rug": mesh("MI_Fabric_Ochre", [box((0, 0, 0.5), (160, 220, 1))], []),
            "SM_Tray": mesh("M_Metal", [box((0, 0, 1), (40, 30, 2))]),
            "SM_Mug": mesh("M_Plaster", [tube((0, 0, 5), (9, 9, 10))]),
            "SM_Vase": mesh("M_Painted", [ball((0, 0, 15), (30, 30, 30)), tube((0, 0, 35), (10, 10, 20))]),
            "SM_Book": mesh("MI_Fabric_Blue", [box((0, 0, 2), (22, 15, 4))]),
            "SM_Lamp_Stand": mesh("M_Metal", [tube((0, 0, 1.5), (30, 30, 3)), tube((0, 0, 70), (4, 4, 134))]),
            "SM_Lamp_Shade": mesh("M_Plaster", [tube((0, 0, 15), (40, 40, 30))], [], "CTF_UseComplexAsSimple"),
            "SM_Grass": mesh("M_Grass", [convex([*ring(14, 0, 5), (0, 0, 40)])], []),
        },
        "/Game/Characters": {
            "SKM_Mannequin": mesh(
                "M_Fabric",
                [ball((0, 0, 168), (22, 22, 24)), box((0, 0, 120), (44, 22, 68))]
                + [tube((side * 11, 0, 43), (16, 16, 86)) for side in (-1, 1)],
                python=assets.SkeletalMesh,
            )
        },
        "/Game/Crowd": {f"SM_Prop_{number:03}": _prop(number) for number in range(CROWD_MESHES * crowd)},
    }
    return {f"{folder}/{name}": recipe for folder, named in folders.items() for name, recipe in named.items()}


class BP_FloorLamp_C(Actor, package="/Game/Blueprints/BP_FloorLamp"):  # noqa: N801
    """A standing lamp."""

    def construct(self):
        load, top = self.engine.load, (0.0, 0.0, 135.0)
        self.add(SceneComponent, "DefaultSceneRoot")
        self.add(StaticMeshComponent, "Stand", StaticMesh=load("SM_Lamp_Stand"))
        shade = self.add(StaticMeshComponent, "Shade", StaticMesh=load("SM_Lamp_Shade"), RelativeLocation=top)
        light = {"Mobility": "Movable", "Intensity": 100.0, "IntensityUnits": "Lumens", "AttenuationRadius": 500.0}
        self.add(PointLightComponent, "PointLight", shade, RelativeLocation=(0.0, 0.0, 15.0), **light)
