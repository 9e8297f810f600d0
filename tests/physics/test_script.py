"""Kicks, joints and servos in a run, against closed forms and MuJoCo's own kinematics."""

import io

import mujoco
import numpy as np
import pytest
from msgspec.structs import replace

from scenewright.assets.form import Joint, Shape
from scenewright.assets.posing import posed
from scenewright.core.units import points_from_metres
from scenewright.physics.bodies import gather
from scenewright.physics.host import SolverHost
from scenewright.physics.model import SceneModel
from scenewright.physics.script import Drive, Kick, Script
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot

ARM = """<mujoco><worldbody><body>
<joint name="pan" axis="0 0 1"/><geom type="capsule" fromto="0 0 0 .3 0 0" size=".02"/>
</body></worldbody><actuator><position name="servo" joint="pan" kp="50" kv="3"/></actuator></mujoco>"""


def actor(library, pose, values=(), **changes):
    mesh = library.add_mesh(replace(library.mesh(library.build("cube")), **changes))
    made = mesh_actor(library, "a", "a", mesh, pose)
    return replace(made, components=(replace(made.mesh, joints=values),))


def last_frame(library, thing, seconds, script, gravity=0.0):
    world = replace(gather(Snapshot([thing]), library, ["a"]), gravity=gravity)
    return list(SolverHost(library.folder, "mujoco").run(world, seconds, script))[-1]


def test_a_kick_off_centre_moves_and_spins_as_it_should(library):
    cube = actor(library, Transform((0.0, 0.0, 100.0)), mass=2.0)
    frame = last_frame(library, cube, 0.3, Script((Kick("a", 0.1, impulse=(0, 20, 0), point=(10, 0, 110)),)))
    yaw = 2 * np.arctan2(*frame.quats[0, 2:])
    assert frame.locations[0] == pytest.approx((0, 2, 100), abs=0.02)
    assert yaw == pytest.approx(0.2 * 20 * 10 / (2 * 20**2 / 6), rel=0.02)


@pytest.mark.parametrize("scale", [(1.0, 1.0, 1.0), (2.0, -2.0, 2.0)])
def test_posing_agrees_with_the_model(library, scale):
    boxes = tuple(Shape(kind="box", center=(30.0 * index, 5.0, 8.0), size=(8.0, 8.0, 8.0)) for index in range(3))
    hinge = Joint(
        name="h", kind="hinge", parts=(), colliders=(1,), origin=(9, 3, 1), axis=(0, 0.6, 0.8), limits=(-90, 90)
    )
    slide = replace(hinge, name="s", kind="slide", colliders=(2,), axis=(1, 0, 0), parent=0)
    pose = Transform((5.0, 6.0, 7.0), (10.0, 40.0, -20.0), scale)
    thing = actor(library, pose, (35.0, 12.0), colliders=boxes, joints=(hinge, slide))
    model = SceneModel(gather(Snapshot([thing]), library, ["a"]), library)
    data = mujoco.MjData(model.mj)
    data.qpos[:] = model.start
    mujoco.mj_kinematics(model.mj, data)
    centres = pose.apply(
        np.array([each.center for each in posed(library.mesh(thing.mesh.mesh), (35.0, 12.0)).colliders])
    )
    assert points_from_metres(data.geom_xpos) + model.origin == pytest.approx(centres, abs=1e-4)


def test_a_robots_servo_follows_its_drive(library):
    mujoco.MjSpec.from_string(ARM).to_zip(file := io.BytesIO())
    pan = Joint(
        name="pan",
        kind="hinge",
        parts=(),
        colliders=(),
        origin=(0, 0, 0),
        axis=(0, 0, -1),
        limits=(-90, 90),
        servo="servo",
    )
    arm = actor(library, Transform(), (10.0,), joints=(pan,), mjcf=file.getvalue(), bolted=True)
    frame = last_frame(
        library, arm, 1.5, Script(drives=(Drive("a", np.array([0, 0.5]), np.array([[10.0], [60.0]])),)), 981.0
    )
    assert frame.joints["a"] == pytest.approx((60,), abs=0.2) and frame.at_rest and not frame.ids
