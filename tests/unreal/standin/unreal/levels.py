"""The project's levels, as a designer left them."""

import random
from functools import partial

from tests.unreal.standin.unreal import actors, content, shapes, spatial
from tests.unreal.standin.unreal.components import FoliageComponent

VIEWS = {  # The viewport's location and rotation.
    "Apartment": ((-370.0, -330.0, 210.0), (-18.0, 40.0, 0.0)),
    "Hills": ((-2500.0, 0.0, 900.0), (-18.0, 0.0, 0.0)),
    "Empty": ((-600.0, 0.0, 300.0), (-20.0, 0.0, 0.0)),
    "Crowd": ((-1500.0, -1500.0, 1200.0), (-25.0, 45.0, 0.0)),
}


def _floats(values):
    return tuple(map(float, values))


def _put(world, label, what, location=(0, 0, 0), yaw=0, scale=None, folder="None", material=None, **root):
    """`what` is an actor class or the name of a mesh; `root` goes to the root component."""
    engine = world.engine
    pose = (spatial.quaternion((0, yaw, 0)), _floats(location), _floats(scale or spatial.ONE))
    actor = engine.spawn_at(actors.StaticMeshActor if isinstance(what, str) else what, pose, world)
    actor.ActorLabel, actor.FolderPath = label, folder
    if isinstance(what, str):
        root["StaticMesh"] = engine.load(what)
    if material:
        root["OverrideMaterials"] = (engine.load(material),)
    vars(actor.root).update(root)
    return actor


def _sun(put):
    put("Sun", actors.DirectionalLight, (0, 0, 600), 25, folder="Lighting")


def _sky(put):
    _sun(put)
    put = partial(put, folder="Lighting")
    put("SkyLight", actors.SkyLight, (0, 0, 650))
    put("SkyAtmosphere", actors.SkyAtmosphere)
    put("ExponentialHeightFog", actors.Fog, (0, 0, -100))
    put("SM_SkySphere", "SM_SkySphere", scale=(400, 400, 400), collision="NoCollision", CastShadow=False)


def _apartment(put, engine):
    shell, furniture, prop = (partial(put, folder=name) for name in ("Architecture", "Furniture", "Furniture/Props"))
    for number, x in enumerate((-200, 200), 1):
        shell(f"Floor_{number:02}", "Cube", (x, 0, -10), scale=(4, 8, 0.2), material="M_Floor")
    shell("SM_Wall_400x300", "SM_Wall_400x300", (-400, 410, 0))
    shell("SM_Wall_400x300_2", "SM_Wall_400x300", (0, 410, 0))
    shell("SM_Wall_400x300_3", "SM_Wall_400x300", (-410, -400, 0), 90, (2, 1, 1))
    shell("Wall_North", "Cube", (410, 0, 150), scale=(0.2, 8, 3), material="M_Plaster")
    shell("Wall_West", "Cube", (0, -410, 150), scale=(8, 0.2, 3), material="M_Plaster")
    furniture("SM_Table_01", "SM_Table_01", (100, -100, 0)).Tags = ("Dining",)
    furniture("SM_Chair_02", "SM_Chair_02", (78, -215, 0))
    furniture("SM_Couch", "SM_Couch", (0, 345, 0), -90)
    furniture("BP_FloorLamp", content.BP_FloorLamp_C, (160, 350, 0))
    furniture("SM_Rug", "SM_Rug", (0, 190, 0), 90, collision="NoCollision")
    prop("SM_Rock", "SM_Rock", (320, 310, 0), 20)
    prop("Crate", "SM_Crate", (320, -300, 0), 15, Mobility="Movable", simulating=True)
    tray, mug = prop("Tray", "SM_Tray", (145, -90, 75), 10), prop("Mug", "SM_Mug", (150, -88, 77))
    mug.attach(tray, "None", *["KeepWorld"] * 3, False)
    prop("Vase", "SM_Vase", (360, 40, 0))
    prop("Vase", "SM_Vase", (-170, 360, 0))
    prop('Mina\'s "책" book', "SM_Book", (45, -80, 75), -20)
    put("Mannequin", actors.SkeletalMeshActor, (320, 160, 0), 90, mesh=engine.load("SKM_Mannequin"))
    _sky(put)
    bulb = {"Mobility": "Static", "Intensity": 8.0, "IntensityUnits": "Candelas"}
    put("CeilingLight", actors.PointLight, (0, 0, 270), folder="Lighting", **bulb)
    put("PostProcessVolume", actors.PostProcessVolume, folder="Lighting").bUnbound = True
    put("PlayerStart", actors.PlayerStart, (-300, -250, 92), 40)
    put("TriggerVolume", actors.TriggerVolume, (-250, 0, 100))
    tufts = tuple(
        (spatial.NO_TURN, (-370.0 + 25 * (at % 4), 370.0 - 25 * (at // 4), 0.0), spatial.ONE) for at in range(12)
    )
    grass = {"StaticMesh": engine.load("SM_Grass"), "instances": tufts, "collision": "NoCollision"}
    put("InstancedFoliageActor", actors.Foliage).add(FoliageComponent, None, Mobility="Static", **grass)


def _hills(put, engine):
    put("Landscape", actors.Landscape)
    for number, (x, y) in enumerate([(-1200, -300), (-700, 450), (200, -100), (900, 800)], 1):
        ground = 300 * shapes.hills(x / 5000, y / 5000)
        put(f"SM_Rock_{number:02}", "SM_Rock", (x, y, ground - 10), 50 * number, (1 + number / 2,) * 3, "Rocks")
    _sky(put)
    put("PlayerStart", actors.PlayerStart, (0, 0, 92))


def _empty(put, engine, size=20):
    put("Floor", "Cube", (0, 0, -10), scale=(size, size, 0.2))
    _sun(put)


def _crowd(put, engine):
    count, chance = max(engine.crowd - 2, 0), random.Random(1)
    side = int(count**0.5) + 1
    _empty(put, engine, 2 * side + 4)
    for at in range(count):
        location = (200 * (at % side - side // 2), 200 * (at // side - side // 2), 0)
        put(f"Prop_{at:04}", f"SM_Prop_{at % content.CROWD_MESHES:03}", location, chance.randrange(360), folder="Props")


def build(name, world):
    world.engine.spawn_at(actors.WorldSettings, spatial.IDENTITY, world)
    builders = {"Apartment": _apartment, "Hills": _hills, "Empty": _empty, "Crowd": _crowd}
    builders[name](partial(_put, world), world.engine)
