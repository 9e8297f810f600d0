"""A skeleton's MuJoCo model, the same in a scene as in training."""

import itertools
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from scenewright.assets.creatures.skeleton import Capsule, Muscle, Skeleton
from scenewright.assets.kit.powered import add_element
from scenewright.core.units import points_to_metres

# With priority, its own friction and softness hold on every floor, so what it has learned does too.
_SKIN: dict[str, ArrayLike] = {
    "priority": 1,
    "friction": (1, 0.005, 0.0001),
    "solref": (0.02, 1),
    "solimp": (0.95, 0.99),
}
_ROTOR = 2e-4  # s²: a rotor's inertia over its servo's stiffness, which keeps steps of 8 ms stable


def model_of(skeleton: Skeleton) -> Element:
    """It has a body for each link that is not lost, and no free joint. Its own links pass through each other."""
    model = Element("mujoco", model="creature")
    add_element(model, "compiler", angle="radian")
    world, motors, contact = (add_element(model, tag) for tag in ("worldbody", "actuator", "contact"))
    bodies: dict[int | None, Element] = {None: world}
    links = {index: link for index, link in enumerate(skeleton.links) if link.limb not in skeleton.lost}
    for index, link in links.items():
        body = bodies[index] = add_element(bodies[link.parent], "body", name=link.name)
        for muscle in link.muscles:
            _add_muscle(body, motors, muscle, points_to_metres(link.origin))
        for shape in link.shapes:
            add_element(body, "geom", **_form(shape), mass=link.mass / len(link.shapes), **_SKIN)
    for first, second in itertools.combinations(links.values(), 2):
        add_element(contact, "exclude", body1=first.name, body2=second.name)
    return model


def _add_muscle(body: Element, motors: Element, muscle: Muscle, origin: ArrayLike) -> None:
    name, limits, axis = muscle.name, np.radians(muscle.limits), np.multiply(muscle.axis, (-1, 1, -1))
    add_element(body, "joint", name=name, pos=origin, axis=axis, range=limits, armature=_ROTOR * muscle.stiffness)
    gains, torques = {"kp": muscle.stiffness, "kv": muscle.damping}, (-muscle.torque, muscle.torque)
    add_element(motors, "position", name=name, joint=name, ctrlrange=limits, **gains, forcerange=torques)


def _form(shape: Capsule) -> dict[str, ArrayLike]:
    if shape.start == shape.end:
        return {"type": "sphere", "size": shape.radius / 100, "pos": points_to_metres(shape.start)}
    kind = "cylinder" if shape.is_blunt else "capsule"
    return {"type": kind, "size": shape.radius / 100, "fromto": points_to_metres([shape.start, shape.end])}
