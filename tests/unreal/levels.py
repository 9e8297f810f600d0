"""Levels built as a designer would build them, mirrored as likenesses on a Stage."""

import secrets

import numpy as np
import trimesh
from msgspec.structs import replace

from scenewright.assets.form import Material, Slot
from scenewright.engines.stage.stage import last_actor_number
from scenewright.engines.unreal.likeness import Piece, likeness, nature_of, terrain
from scenewright.scene.actors import class_actor, mesh_actor
from scenewright.scene.records import Transform, View
from scenewright.scene.snapshot import Snapshot
from tests.editor import Editor
from tests.solids import rotation_of

CUBE = Piece(((-50, -50, -50), (50, 50, 50)))
PLANE = Piece(((-50, -50, 0), (50, 50, 0)))


class Level:
    def __init__(self, workspace, origin=(0, 0, 0), yaw=0):
        self.yaw = yaw
        self.workspace, self.library, self.origin = workspace, workspace.library, np.array(origin, float)
        material = self.library.add_material(Material(name="M_Grid", color=(0.5, 0.5, 0.5), source="/Game/M_Grid"))
        self.slots = (Slot(material=material),)
        self.actors = []

    def modelled(self, kind, yaw=0, pivot=(0, 0, 0), collision=True, **params):
        """A mesh of the catalogue, exported facing `yaw` and with its pivot somewhere else."""
        asset = self.library.mesh(self.library.build(kind, **params))
        return Piece(asset.bounds, asset.colliders if collision else (), Transform(pivot, (0, yaw, 0)))

    def put(self, label, pieces, at, yaw=0, scale=(1, 1, 1), mesh=None, class_name="StaticMeshActor", **fields):
        mesh, pieces = mesh or label.rstrip("_0123456789"), pieces if isinstance(pieces, list) else [pieces]
        asset = likeness(mesh, f"/Game/{mesh}", pieces, self.slots, "object", "floor")
        role, mount = nature_of(label, mesh, class_name, tuple(np.ptp(asset.bounds, axis=0) * np.abs(scale)), True)
        return self.place(
            label, likeness(mesh, f"/Game/{mesh}", pieces, self.slots, role, mount), at, yaw, scale, **fields
        )

    def place(self, label, asset, at, yaw=0, scale=(1, 1, 1), roll=0, **fields):
        pose = Transform(self.in_world(at), (0.0, float(yaw + self.yaw), float(roll)), tuple(map(float, scale)))
        pinned = asset if isinstance(asset, str) else self.library.add_mesh(asset)
        self.actors.append(replace(mesh_actor(self.library, self._id(), label, pinned, pose, "Static"), **fields))
        return pinned

    def in_world(self, point):
        return tuple((self.origin + rotation_of((0, self.yaw, 0)).apply(point)).round(9).tolist())

    def in_plan(self, point):
        return rotation_of((0, -self.yaw, 0)).apply(point - self.origin)

    def _id(self):
        return f"a{len(self.actors) + 1}"

    def open(self, eye=(60, 60, 230), look=(-25, 40, 0)):
        for label, class_name in (("Sun", "DirectionalLight"), ("Sky", "SkyLight"), ("Empty", "StaticMeshActor")):
            self.actors.append(class_actor(self._id(), label, class_name, Transform(rotation=(-55.0, 25.0, 0.0))))
        snapshot = Snapshot(
            self.actors, View(self.in_world(eye), (float(look[0]), float(look[1] + self.yaw), 0.0), 80.0)
        )
        scene = secrets.token_hex(6)
        self.workspace.store.create(scene, "Level", "empty", snapshot, last_actor_number(snapshot))
        editor = Editor.__new__(Editor)
        editor.workspace, editor.session = self.workspace, self.workspace.open(scene)
        return editor


def house(workspace, origin=(0, 0, 0), floor="tiles", yaw=0):
    """A room from (0, 0) to (800, 800), whose floor goes on outside it unless it is of tiles."""
    level = Level(workspace, origin, yaw)
    if floor == "tiles":
        tile = level.put("Floor_01", Piece(((0, 0, -20), (200, 200, 0))), (0, 0, 0), mesh="Floor_200x200")
        for number in range(1, 16):
            level.place(f"Floor_{number + 1:02}", tile, (number % 4 * 200, number // 4 * 200, 0))
    elif floor == "cube":
        level.put("Cube", CUBE, (400, 400, -25), scale=(30, 30, 0.5))
    else:
        level.put("Plane", PLANE, (400, 400, 0), scale=(30, 30, 30))
    # Thin along Y with the pivot at a corner, and turned so that the room is on either side.
    wall = Piece(((0, 0, 0), (400, 20, 300)))
    for number, (at, yaw) in enumerate([((0, 800, 0), 0), ((800, 820, 0), 180), ((0, -20, 0), 0), ((400, -20, 0), 0)]):
        level.put(f"SM_Wall_400x300_{number + 1}", wall, at, yaw, mesh="SM_Wall_400x300")
    level.put("Cube2", CUBE, (810, 400, 150), scale=(0.2, 8.4, 3), mesh="Cube")
    level.put("Cube3", CUBE, (-10, 400, 150), scale=(0.2, 8.4, 3), mesh="Cube")
    level.put("SM_Couch", level.modelled("sofa", 90, (30, 45, 0)), (560, 740, 0), 180)
    level.put("SM_Table_01", level.modelled("dining_table", 0, (45, 80, 0)), (350, 300, 0))
    level.put("SM_Chair_02", level.modelled("chair", -90), (640, 200, 0), 30, (1, -1, 1))
    level.put("SM_Shelf", level.modelled("bookshelf", 180), (780, 480, 0), 0, (1, 1.3, 0.9))
    level.put("SM_FloorLamp", level.modelled("floor_lamp"), (330, 750, 0))
    level.put("SM_Bowl", level.modelled("bowl"), (395, 430, level.modelled("dining_table").bounds[1][2]))
    level.put("SM_Painting", Piece(((-40, 0, -30), (40, 4, 30))), (200, 796, 160))
    level.put("SM_Wardrobe", level.modelled("wardrobe", 90, collision=False), (300, 40, 0))
    crates = [
        CUBE._replace(transform=Transform(at, scale=(0.5, 0.5, 0.5))) for at in ((0, 0, 25), (55, 0, 25), (20, 0, 75))
    ]
    level.put("BP_Crates", crates, (80, 560, 0), class_name="BP_Crates_C")
    return level


def hills(x, y):
    return 150 * np.sin(x / 900) + 120 * np.cos(y / 700)


def countryside(workspace):
    """Four kilometres of landscape, scaled by 100 as Unreal's are, and known finely around (2000, 2000) m."""
    level = Level(workspace)
    bounds = Piece(((0, 0, -2.7), (4000, 4000, 2.7)))
    asset = likeness("Landscape", "/Script/Landscape.Landscape", [bounds], level.slots, "ground", "floor")

    def cast(starts, ends):
        return np.column_stack([starts[:, :2], hills(*(starts[:, :2].T * 100 - 200_000)) / 100])

    pinned = level.place("Landscape", asset, (-200_000, -200_000, 0), scale=(100, 100, 100))
    finer = terrain(asset, cast, np.array([[1992, 1992, -3], [2008, 2008, 3]]))
    level.library.refine(pinned, level.library.add_mesh(finer))
    return level


def caster(asset):
    """Casts along the axes at an asset's own triangles, which are hit only from outside, as in Unreal."""
    triangles = np.vstack([part.mesh.positions[part.mesh.triangles] for part in asset.parts]).astype(float)
    normals = trimesh.triangles.cross(triangles)
    low, high = triangles.min(1), triangles.max(1)

    def cast(starts, ends):
        hits, ways = np.full(starts.shape, np.nan), ends - starts
        first, last = np.minimum(starts, ends), np.maximum(starts, ends)
        near = ways @ normals.T < -1e-9
        for axis in range(3):
            near &= (low[:, axis] <= last[:, None, axis]) & (first[:, None, axis] <= high[:, axis])
        ray, face = np.nonzero(near)
        share = ((triangles[face, 0] - starts[ray]) * normals[face]).sum(1) / (ways[ray] * normals[face]).sum(1)
        points = starts[ray] + ways[ray] * share[:, None]
        inside = (trimesh.triangles.points_to_barycentric(triangles[face], points) >= -1e-9).all(1)
        met = np.flatnonzero(inside & (share >= 0) & (share <= 1))
        met = met[np.argsort(-share[met])]
        hits[ray[met]] = points[met]
        return hits

    return cast
