"""Jointed things in a MuJoCo model: a robot's own model is attached whole, and furniture is built from its joints."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import mujoco
import numpy as np

from scenewright.assets.form import Asset, Shape
from scenewright.core.arrays import Floats, Ints
from scenewright.core.errors import Refused
from scenewright.core.units import points_to_metres

_MIRROR = np.diag([1.0, -1.0, 1.0])
_JOINT_TYPES = {"hinge": mujoco.mjtJoint.mjJNT_HINGE, "slide": mujoco.mjtJoint.mjJNT_SLIDE}
# Of a door's or a drawer's own weight: enough to stay where it is left, and to come to a stop.
_JOINT_FRICTION, _JOINT_DAMPING = 0.05, 0.25
_STIFF_FRICTION = 1.5
_NO_CREEP = 0.9999  # the impedance of a joint's friction; at MuJoCo's default, a light lid sinks by degrees a second


@dataclass
class Linkage:
    """One actor's joints, in its asset's order. Every name of it in the model starts with `prefix`."""

    prefix: str
    asset: Asset
    units: Floats  # radians or metres for each of our degrees or centimetres
    start: Floats
    bodies: list[Any]  # of furniture: the body of the fixed part, and then one for each joint
    qpos: Ints = field(init=False)
    dofs: Ints = field(init=False)
    servos: Ints = field(init=False)
    preloads: Floats | float = 0.0  # how far past `start` each servo must aim to stay there, in the model's units

    def bind(self, mj: Any) -> None:
        """Finds its addresses in the compiled model. A joint without a servo has -1 for one."""
        joints = [mj.joint(self.prefix + each.name) for each in self.asset.joints]
        self.qpos, self.dofs = (
            np.array([getattr(each, name)[0] for each in joints], int) for name in ("qposadr", "dofadr")
        )
        servos = [each.servo if self.asset.mjcf else "" for each in self.asset.joints]
        controls = mj.actuator_ctrladr  # An actuator may have several, or none.
        self.servos = np.array([controls[mj.actuator(self.prefix + name).id] if name else -1 for name in servos], int)
        for own, joint, body in zip(self.asset.joints, joints, self.bodies[1:], strict=False):
            arm = (
                max(float(np.linalg.norm(np.cross(mj.body_ipos[body.id] - joint.pos, joint.axis))), 0.02)
                if joint.type[0] == _JOINT_TYPES["hinge"]
                else 1.0
            )
            weight = mj.body_subtreemass[body.id] * 9.81 * arm
            friction = _STIFF_FRICTION if own.stiff else _JOINT_FRICTION
            joint.frictionloss[0], joint.damping[0] = friction * weight, _JOINT_DAMPING * weight * arm
            mj.dof_solimp[joint.dofadr[0], :2] = _NO_CREEP

    def values(self, qpos: Floats) -> Floats:
        """(..., J) in our units, from (..., nq)."""
        return np.asarray(qpos[..., self.qpos] / self.units)

    def aim(self, ctrl: Floats, targets: Floats) -> None:
        """Writes targets (..., J) in our units into `ctrl` (..., nu). One that is at the start holds it."""
        driven, holding = self.servos >= 0, np.abs(targets - self.start) < 1e-9
        ctrl[..., self.servos[driven]] = (targets * self.units + self.preloads * holding)[..., driven]


def _units(asset: Asset) -> Floats:
    return np.array([np.pi / 180 if joint.kind == "hinge" else 0.01 for joint in asset.joints])


def _start(asset: Asset, values: tuple[float, ...]) -> Floats:
    return np.array(values or [0.0] * len(asset.joints))


def attach_robot(
    spec: Any, holder: Any, prefix: str, asset: Asset, values: tuple[float, ...], location: Floats, linear: Floats
) -> Linkage:
    if not np.allclose(linear @ linear.T, np.eye(3), atol=1e-4) or np.linalg.det(linear) < 0:
        raise Refused(
            f"The {asset.name} has been resized, and a robot's model holds only at its own size. Resize it back."
        )
    quat = np.zeros(4)
    mujoco.mju_mat2Quat(quat, (_MIRROR @ linear @ _MIRROR).ravel())
    robot = mujoco.MjSpec.from_zip(io.BytesIO(asset.mjcf))
    robot.option = spec.option
    spec.attach(robot, prefix=prefix, frame=holder.add_frame(pos=points_to_metres(location), quat=quat))
    return Linkage(prefix, asset, _units(asset), _start(asset, values), [])


def build_furniture(
    spec: Any,
    holder: Any,
    prefix: str,
    asset: Asset,
    values: tuple[float, ...],
    location: Floats,
    linear: Floats,
    add_shape: Callable[[Any, Shape], None],
) -> Linkage:
    """Every link's frame is the holder's, so shapes are placed as for a rigid thing."""
    bodies, units = [holder.add_body(name=f"{prefix}fixed")], _units(asset)
    moving = {index for joint in asset.joints for index in joint.colliders}
    for index, shape in enumerate(asset.colliders):
        if index not in moving:
            add_shape(bodies[0], shape)
    for number, joint in enumerate(asset.joints):
        body = bodies[0 if joint.parent is None else joint.parent + 1].add_body(name=f"{prefix}link{number}")
        axis = _MIRROR @ linear @ joint.axis
        if joint.kind == "slide":
            units[number] *= np.linalg.norm(axis)
        else:  # A mirror turns the other way, and the change of handedness is one.
            axis *= -np.sign(np.linalg.det(linear))
        body.add_joint(
            name=prefix + joint.name,
            type=_JOINT_TYPES[joint.kind],
            pos=points_to_metres(linear @ joint.origin + location),
            axis=axis,
            range=np.multiply(joint.limits, units[number]),
            limited=True,
        )
        for index in joint.colliders:
            add_shape(body, asset.colliders[index])
        for other in bodies:  # Its own parts are kept apart by the joints' limits.
            spec.add_exclude(bodyname1=other.name, bodyname2=body.name)
        bodies.append(body)
    return Linkage(prefix, asset, units, _start(asset, values), bodies)
