"""USD packages, as USD itself validates and composes them."""

import io
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from scenewright.core.errors import Unavailable
from scenewright.core.rotations import rotator_to_matrix
from scenewright.physics.bodies import gather
from scenewright.scene.actors import class_actor
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot
from tests.exchange.awkward import BLUE, GREEN, LABELS, RED, assert_same_triangles, poster, tangle, triangles_in
from tests.exchange.judges import box_of, from_usd, usd_complaints
from tests.support import require

try:
    from pxr import Gf, Usd, UsdGeom, UsdLux, UsdPhysics, UsdShade

    from scenewright.exchange.export.usd import write_usd
except ImportError:
    Usd = None


@pytest.fixture
def library(workspace):
    return workspace.library


@pytest.fixture
def opened(library, tmp_path):
    require(Usd, "the usd extra is missing")

    def opened(snapshot):
        write_usd(snapshot, library, "장면", tmp_path / "scene.usdz", "usdc")
        stage = Usd.Stage.Open(str(tmp_path / "scene.usdz"))
        assert usd_complaints(stage) == []
        return stage

    return opened


def prims_of(stage, kind):
    return [kind(prim) for prim in stage.Traverse(Usd.TraverseInstanceProxies()) if prim.IsA(kind)]


def actors_of(stage):
    return {actor_id: prim for prim in stage.Traverse() if (actor_id := prim.GetCustomDataByKey("scenewright:id"))}


def world_of(prim):
    return np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(0))


def triangles_of(stage):
    found = []
    for mesh in (each for each in prims_of(stage, UsdGeom.Mesh) if each.ComputeVisibility() != "invisible"):
        corners = np.array(mesh.GetPointsAttr().Get())[np.array(mesh.GetFaceVertexIndicesAttr().Get()).reshape(-1, 3)]
        holders = [each for each in prims_of(stage, UsdGeom.PointInstancer) if mesh.GetPath().HasPrefix(each.GetPath())]
        copies = np.array(holders[0].ComputeInstanceTransformsAtTime(0, 0)) if holders else [np.eye(4)]
        for matrix in copies @ world_of(mesh):
            found.append((corners @ matrix[:3, :3] + matrix[3, :3])[:, :: -1 if np.linalg.det(matrix) > 0 else 1])
    return from_usd(np.vstack(found))


@pytest.mark.parametrize("seed", range(2))
def test_every_triangle_is_where_it_was_under_its_label(opened, library, seed):
    stage = opened(scene := tangle(library, seed))
    assert_same_triangles(triangles_of(stage), triangles_in(scene, library))
    actors = actors_of(stage)
    assert [actors[f"a{number}"].GetMetadata("displayName") for number in range(len(LABELS))] == LABELS
    assert all(actors[each.id].GetParent() == actors.get(each.parent, stage.GetDefaultPrim()) for each in scene)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1)


def test_a_room_has_our_bounds_and_bodies_also_when_it_is_referenced(opened, room, library):
    twins = [room.add("pouf", (0, y, 100)) for y in (0, 100)]
    exported, stage = opened(room.snapshot), Usd.Stage.CreateInMemory()
    stage.DefinePrim("/Elsewhere").GetReferences().AddReference(exported.GetRootLayer().identifier)
    actors, cache = actors_of(stage), UsdGeom.BBoxCache(0, ["default"])
    for actor in (each for each in room.snapshot if each.mesh and each.transform.rotation[1] % 90 == 0):
        bound = cache.ComputeWorldBound(actors[actor.id].GetChild("mesh")).ComputeAlignedRange()
        assert box_of(from_usd([bound.min, bound.max])) == pytest.approx(room.box(actor.id), abs=0.1)
    masses = {
        each: UsdPhysics.MassAPI(prim).GetMassAttr().Get()
        for each, prim in actors.items()
        if prim.HasAPI(UsdPhysics.RigidBodyAPI)
    }
    bodies = gather(room.snapshot, library).bodies
    assert masses == pytest.approx({body.id: sum(solid.mass for solid in body.solids) for body in bodies})
    first, second = (actors[each].GetChild("mesh").GetPrototype() for each in twins)
    assert first and first == second
    shown = [mesh for mesh in prims_of(stage, UsdGeom.Mesh) if mesh.ComputePurpose() == "default"]
    assert all(UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0] for mesh in shown)


def test_colliders_fill_a_stretched_thing(opened, ground):
    table = ground.add("coffee table", (100, 200, 0))
    actor = replace(ground[table], transform=Transform((100, 200, 0), (0, 90, 0), (2.0, -1.0, 0.5)))
    stage = opened(scene := Snapshot([actor]))
    bound = UsdGeom.BBoxCache(0, ["guide"], False, True).ComputeWorldBound(stage.GetDefaultPrim())
    corners = from_usd([bound.ComputeAlignedRange().min, bound.ComputeAlignedRange().max])
    assert box_of(corners) == pytest.approx(Geometry(scene, ground.workspace.library).box(actor), abs=2)


def test_lights_and_cameras_face_as_they_did(opened, library):
    stage = opened(scene := tangle(library, 0))
    frustum = UsdGeom.Camera(stage.GetPrimAtPath("/World/Saved_view")).GetCamera(0).frustum
    forward, _, up = rotator_to_matrix(scene.view.rotation).T
    found = from_usd([frustum.position, frustum.ComputeViewDirection() / 100, frustum.ComputeUpVector() / 100])
    assert found == pytest.approx(np.array([scene.view.location, forward, up]), abs=1e-4)
    assert frustum.window.GetSize() == pytest.approx(2 * np.tan(np.radians(75 / 2)) * np.array([1, 9 / 16]), abs=1e-5)
    (sun,), (dome,) = prims_of(stage, UsdLux.DistantLight), prims_of(stage, UsdLux.DomeLight)
    assert from_usd(-world_of(sun)[2, :3]) / 100 == pytest.approx(rotator_to_matrix((-40, 70, 0))[:, 0], abs=1e-5)
    assert 2 < sun.GetIntensityAttr().Get() < 8 and world_of(dome)[1, :3] == pytest.approx((0, 0, 1), abs=1e-5)
    bulb = UsdLux.SphereLight(stage.GetPrimAtPath(actors_of(stage)["a11"].GetPath().AppendChild("light")))
    lumens = (
        bulb.GetPrim().GetCustomDataByKey("scenewright:physicalIntensity")
        * np.pi
        * 4
        * np.pi
        * bulb.GetRadiusAttr().Get() ** 2
    )
    assert lumens == pytest.approx(800, rel=1e-4)


def test_a_picture_is_upright_and_in_the_package(opened, library, tmp_path):
    sky = class_actor("a2", "sky", "SkyLight")
    sky = replace(sky, components=(replace(sky.components[0], cubemap="/Game/Skies/studio"),))
    stage = opened(poster(library).changed({"a2": sky}))
    (mesh,) = prims_of(stage, UsdGeom.Mesh)
    surface = UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    file = surface.GetInput("diffuseColor").GetConnectedSource()[0].GetInput("file").Get()
    with zipfile.ZipFile(tmp_path / "scene.usdz") as package:
        image = Image.open(io.BytesIO(package.read(file.path.removeprefix("./"))))
    corners = dict(zip(mesh.GetPointsAttr().Get(), UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").Get(), strict=True))
    # From +X, with Z up, the right is +Y.
    for corner, color in (((0, -0.5, 1), RED), ((0, 0.5, 1), GREEN), ((0, -0.5, 0), BLUE)):
        s, t = np.array(corners[Gf.Vec3f(corner)]) * 0.5 + 0.25
        assert image.getpixel((s * image.width, (1 - t) * image.height))[:3] == color
    assert prims_of(stage, UsdLux.DomeLight)[0].GetTextureFileAttr().Get().resolvedPath.endswith(".exr]")


def test_an_empty_scene_is_valid(opened):
    assert len(prims_of(opened(Snapshot()), UsdGeom.Camera)) == 1


def test_without_the_extra_no_download_is_offered(room, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(Unavailable, match=r"run\.py install usd"):
        room("download", format="usdz")
