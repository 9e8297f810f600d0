"""Makes a jointed asset a robot, by writing its MuJoCo model from its own joints and colliders."""

import io
import zipfile
from collections.abc import Collection, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from scenewright.assets.form import Asset, Shape
from scenewright.core.arrays import Vec3
from scenewright.core.rotations import rotator_to_quat
from scenewright.core.units import points_to_metres, quats_to_right_handed

# Stiff, since a servo presses far harder than a small thing weighs. What is held has its say in the friction too.
_GRIPPING = {"condim": 6, "friction": (1, 0.005, 0.001), "solref": (0.006, 1), "solimp": (0.95, 0.99)}


class Inertia(NamedTuple):
    mass: float  # kg
    center: Vec3
    moments: Vec3  # kg cm², about the asset's axes


class Servo(NamedTuple):
    """A geared motor that holds an angle, in newton metres, radians and seconds."""

    stall_torque: float
    stiffness: float
    braking: float
    damping: float
    friction: float
    rotor_inertia: float


def powered(asset: Asset, links: Sequence[Inertia], servo: Servo, gripping: Collection[int]) -> Asset:
    """Bolted down, with this servo at every hinge. `links` starts with the base.

    `gripping` numbers the hand's colliders.
    """
    model = Element("mujoco", model=asset.name)
    add_element(model, "compiler", angle="radian")
    meshes, world, motors = (add_element(model, tag) for tag in ("asset", "worldbody", "actuator"))
    bodies = [add_element(world, "body", name="base")]
    for joint in asset.joints:
        bodies.append(
            add_element(bodies[0 if joint.parent is None else joint.parent + 1], "body", name=f"{joint.name}_link")
        )
        limits = np.radians(joint.limits)
        add_element(
            bodies[-1],
            "joint",
            name=joint.name,
            pos=points_to_metres(joint.origin),
            axis=np.multiply(joint.axis, (-1, 1, -1)),  # The change of handedness reverses a turn.
            range=limits,
            damping=servo.damping,
            frictionloss=servo.friction,
            armature=servo.rotor_inertia,
        )
        gains, torques = {"kp": servo.stiffness, "kv": servo.braking}, (-servo.stall_torque, servo.stall_torque)
        add_element(
            motors, "position", name=joint.name, joint=joint.name, ctrlrange=limits, **gains, forcerange=torques
        )
    for body, (mass, center, moments) in zip(bodies, links, strict=True):
        add_element(body, "inertial", mass=mass, pos=points_to_metres(center), diaginertia=np.multiply(moments, 1e-4))
    # MuJoCo lets a link pass through its parent, but not if that is fixed to the world.
    add_element(add_element(model, "contact"), "exclude", body1="base", body2=bodies[1].attrib["name"])
    owners = {index: body for joint, body in zip(asset.joints, bodies[1:], strict=True) for index in joint.colliders}
    for index, shape in enumerate(asset.colliders):
        contact = _GRIPPING if index in gripping else {"solref": (0.01, 1)}
        add_element(owners.get(index, bodies[0]), "geom", **_form(shape, f"hull{index}", meshes), **contact)
    return replace(with_model(asset, model), bolted=True)


def with_model(asset: Asset, model: Element) -> Asset:
    """The model has a servo named after each of the asset's joints."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(f"{asset.name}.xml"), tostring(model))  # Undated, so its hash is always one.
    return replace(
        asset, joints=tuple(replace(joint, servo=joint.name) for joint in asset.joints), mjcf=file.getvalue()
    )


def _form(shape: Shape, name: str, meshes: Element) -> dict[str, ArrayLike]:
    pose = {"pos": points_to_metres(shape.center), "quat": quats_to_right_handed(rotator_to_quat(shape.rotation))}
    if shape.points is not None:
        add_element(meshes, "mesh", name=name, vertex=points_to_metres(shape.points))
        return {"type": "mesh", "mesh": name, **pose}
    halves = np.array(shape.size)[{"box": [0, 1, 2], "cylinder": [0, 2], "sphere": [0]}[shape.kind]] / 200
    return {"type": shape.kind, "size": halves, **pose}


def add_element(parent: Element, tag: str, **values: ArrayLike) -> Element:
    texts = {
        name: value if isinstance(value, str) else " ".join(f"{number + 0:.7g}" for number in np.ravel(value))
        for name, value in values.items()
    }
    return SubElement(parent, tag, texts)
