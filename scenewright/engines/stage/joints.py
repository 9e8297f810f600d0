"""What a mesh component has here and not in Unreal: joints, and friction and bounce of its own."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from scenewright.assets import form
from scenewright.assets.posing import recorded
from scenewright.core.errors import InvalidInput, NotFound, did_you_mean, quoted
from scenewright.core.words import listed
from scenewright.engines.stage.meshes import StaticMeshComponent
from scenewright.engines.stage.reflect import Name, Object, pure, static
from scenewright.reflection.structs import Fraction, Range

UNITS = {"hinge": "°", "slide": " cm"}
MAX_FRICTION = 10.0


class JointInfo(TypedDict):
    Name: Name
    bSlides: bool
    Value: float
    Min: float
    Max: float
    bDriven: bool


def _joints(component: StaticMeshComponent) -> dict[str, tuple[form.Joint, float]]:
    return {joint.name: (joint, value) for joint, value in component.world.geometry.joints(component.actor)}


def _named(component: StaticMeshComponent, name: str) -> tuple[form.Joint, float]:
    if name not in (joints := _joints(component)):
        hint = did_you_mean(name, joints, f"It has {listed(map(repr, joints))}." if joints else "It is rigid.")
        raise NotFound(f"{component.actor.label!r} has no joint named {quoted(name)}.{hint}")
    return joints[name]


class MeshPhysicsLibrary(Object, unreal=False):
    """The joints of a mesh component, and its mass, friction and bounce. Values are in degrees or centimetres."""

    @pure
    @static
    def GetJoints(self, Component: StaticMeshComponent) -> list[JointInfo]:
        """Lists the hinges and slides of a door, a drawer or a robot, with their values and limits."""
        return [
            JointInfo(
                Name=name,
                bSlides=joint.kind == "slide",
                Value=value,
                Min=joint.limits[0],
                Max=joint.limits[1],
                bDriven=bool(joint.servo),
            )
            for name, (joint, value) in _joints(Component).items()
        ]

    @pure
    @static
    def GetJointValue(self, Component: StaticMeshComponent, JointName: Name) -> float:
        """How far one joint is turned or slid."""
        return _named(Component, JointName)[1]

    @static
    def SetJointValues(
        self, Component: StaticMeshComponent, JointNames: Sequence[Name], Values: Sequence[float]
    ) -> None:
        """Turns or slides joints to values within their limits, whatever is in the way. The others stay."""
        if len(JointNames) != len(Values):
            raise InvalidInput(f"{len(JointNames)} joint names need as many values, not {len(Values)}.")
        values = {name: value for name, (_, value) in _joints(Component).items()}
        for name, value in zip(JointNames, Values, strict=True):
            joint, _ = _named(Component, name)
            (low, high), unit = joint.limits, UNITS[joint.kind]
            if not low <= value <= high:
                raise InvalidInput(f"{name!r} goes from {low:g}{unit} to {high:g}{unit}, and not to {value:g}{unit}.")
            values[name] = value
        names = list(values)
        for name, (joint, _) in _joints(Component).items():
            if joint.follows and name not in JointNames and (leader := names[joint.follows[0]]) in JointNames:
                value = values[leader] * joint.follows[1] + joint.follows[2]
                values[name] = min(max(value, joint.limits[0]), joint.limits[1])
        Component.update(joints=recorded(list(values.values())))

    @static
    def SetMass(self, Component: StaticMeshComponent, MassInKg: Annotated[float, Range(1e-4, 1e7)]) -> None:
        """Its mass in Scenewright's simulations. On a level in Unreal this leaves Unreal's own mass alone."""
        Component.update(mass=MassInKg)

    @static
    def SetFriction(
        self,
        Component: StaticMeshComponent,
        Friction: Annotated[float, Range(0, MAX_FRICTION)],
        bOverride: bool = True,
    ) -> None:
        """Makes it slippery or grippy: its coefficient of friction. Without bOverride, that of its materials."""
        Component.update(friction=Friction if bOverride else None)

    @static
    def SetBounce(self, Component: StaticMeshComponent, Bounce: Fraction, bOverride: bool = True) -> None:
        """Makes it bouncy or dead: its coefficient of restitution. Without bOverride, that of its materials."""
        Component.update(bounce=Bounce if bOverride else None)
