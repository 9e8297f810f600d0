"""How much an arm can carry, by its own model. This runs in a solver's process."""

import io
from collections.abc import Iterator

import mujoco
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.units import points_to_metres
from scenewright.physics.host import SolverHost

_WORKING_SHARE = 0.5  # of a servo's stall torque; the rest is for moving


def payload(host: SolverHost, mesh: str, hand: int, postures: Floats, points: Floats, down: Floats) -> Iterator[float]:
    """The most kilograms that it can hold in every posture (T, J), at points (T, 3) on the link of the joint `hand`.

    The points and gravity's acceleration `down` are in the asset's space.
    """
    asset = host.library.mesh(mesh)
    model = mujoco.MjSpec.from_zip(io.BytesIO(asset.mjcf)).compile()
    model.opt.gravity = points_to_metres(down)
    data, joints = mujoco.MjData(model), [model.joint(joint.name) for joint in asset.joints]
    limits = np.full(model.nv, np.inf)
    for joint, own in zip(joints, asset.joints, strict=True):
        if model.jnt_actfrclimited[joint.id]:
            limits[joint.dofadr] = np.abs(model.jnt_actfrcrange[joint.id]).min()
        if own.servo and (servo := model.actuator(own.servo)).forcelimited[0]:
            limits[joint.dofadr] = min(limits[joint.dofadr[0]], np.abs(servo.forcerange * servo.gear[0]).min())
    units = [np.pi / 180 if joint.kind == "hinge" else 0.01 for joint in asset.joints]
    most, jacobian = np.inf, np.zeros((3, model.nv))
    for posture, point in zip(postures, points_to_metres(points), strict=True):
        data.qpos[[joint.qposadr[0] for joint in joints]] = posture * units
        mujoco.mj_forward(model, data)
        mujoco.mj_jac(model, data, jacobian, None, point, joints[hand].bodyid[0])
        each_kilogram = -model.opt.gravity @ jacobian
        spare = _WORKING_SHARE * limits - data.qfrc_bias * np.sign(each_kilogram)
        most = min(most, float((spare / np.maximum(np.abs(each_kilogram), 1e-9)).min()))
    yield max(most, 0.0)
