import pytest

from scenewright.core.errors import InvalidInput, NotFound
from scenewright.engines.engine import Spawn
from scenewright.reflection.calls import invoke
from scenewright.scene.records import Transform


@pytest.fixture
def fridge(stage):
    return stage.spawn([Spawn("/Game/Meshes/fridge", "fridge", Transform())])[0]


def call(stage, actor, function, **args):
    return stage.submit([invoke("MeshPhysicsLibrary", function, Component=f"{actor}.RootComponent", **args)])[0]


def test_joints_are_set_by_name_within_their_limits(stage, fridge):
    call(stage, fridge, "SetJointValues", JointNames=["freezer drawer"], Values=[12])
    listed = [(each["Name"], each["bSlides"], each["Value"]) for each in call(stage, fridge, "GetJoints")]
    assert listed == [("door", False, 0), ("freezer drawer", True, 12)]
    with pytest.raises(InvalidInput, match="from 0° to 115°"):
        call(stage, fridge, "SetJointValues", JointNames=["freezer drawer", "door"], Values=[0, 116])
    with pytest.raises(NotFound, match="Did you mean 'door'"):
        call(stage, fridge, "GetJointValue", JointName="dor")
    assert call(stage, fridge, "GetJointValue", JointName="freezer drawer") == 12
    stage.submit([invoke(f"{fridge}.RootComponent", "SetStaticMesh", NewMesh="/Game/Meshes/laptop")])
    assert stage.snapshot()[fridge].mesh.joints == (106,)


def test_a_simulations_values_are_taken_as_they_are_or_not_at_all(stage, fridge):
    stage.write_joints({fridge: (115.4, -0.1)})
    for bad in ({fridge: (1,)}, {fridge: (1, float("nan"))}, {fridge: (1, 2), "a4": (1,)}):
        with pytest.raises(InvalidInput, match="a finite value for each"):
            stage.write_joints(bad)
    assert stage.snapshot()[fridge].mesh.joints == (115.4, -0.1)


def test_friction_and_bounce_override_the_materials(stage, fridge):
    call(stage, fridge, "SetFriction", Friction=0.1)
    call(stage, fridge, "SetBounce", Bounce=0.7)
    call(stage, fridge, "SetFriction", Friction=0.3, bOverride=False)
    assert (stage.snapshot()[fridge].mesh.friction, stage.snapshot()[fridge].mesh.bounce) == (None, 0.7)
