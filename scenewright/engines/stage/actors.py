"""Actors: the things in a scene."""

import itertools
from typing import Annotated, Any

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import vec3
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.engines.stage import components
from scenewright.engines.stage.components import (
    ActorComponent,
    SceneComponent,
    actor_object,
    component_object,
    move_actor,
)
from scenewright.engines.stage.hits import HitResult
from scenewright.engines.stage.reflect import (
    CLASSES,
    Accessor,
    ClassName,
    Name,
    Object,
    Out,
    function,
    pure,
    record_field,
)
from scenewright.reflection import structs
from scenewright.reflection.structs import AttachmentRule, DetachmentRule, Rotator, Transform, Vector
from scenewright.scene import records
from scenewright.scene.actors import ROOT_COMPONENTS
from scenewright.scene.transforms import check_transform, compose, relative_to

MAX_COMPONENTS = 64
_IDENTITY = structs.transform(records.Transform())
_ADDABLE = {
    components.class_of(ROOT_COMPONENTS[name]): ROOT_COMPONENTS[name]
    for name in ("PointLight", "SpotLight", "RectLight", "CameraActor")
}


def _root(class_name: str) -> Accessor:
    return Accessor(class_name, "Its root component.", lambda self: self.K2_GetRootComponent())


def _by_rules(choices: dict[str, records.Transform], location: str, rotation: str, scale: str) -> records.Transform:
    return records.Transform(choices[location].location, choices[rotation].rotation, choices[scale].scale)


class Actor(Object):
    """A thing in the scene, addressed by its id."""

    RootComponent = _root("SceneComponent")
    bHidden = record_field("hidden", bool, "Whether it is left out of pictures.")
    Tags = Accessor(
        list[Name],
        "Free labels.",
        lambda self: list(self.record.tags),
        lambda self, value: self.update(tags=tuple(value)),
    )

    @property
    def record(self) -> records.Actor:
        return self.world.snapshot[self.path]

    def update(self, **fields: Any) -> None:
        self.world.put(self.path, replace(self.record, **fields))

    def _move(self, sweep: bool = False, **fields: Any) -> HitResult:
        actor = self.record
        return move_actor(self.world, actor, replace(actor.transform, **fields), sweep)

    @pure
    def K2_GetActorLocation(self) -> Vector:
        """Where it is: the position of its pivot in the world."""
        return structs.vector(self.record.transform.location)

    @pure
    def K2_GetActorRotation(self) -> Rotator:
        """Which way it is turned."""
        return structs.rotator(self.record.transform.rotation)

    @pure
    def GetActorScale3D(self) -> Vector:
        """Its scale along its own axes."""
        return structs.vector(self.record.transform.scale)

    @pure
    def GetTransform(self) -> Transform:
        """Its position, rotation and scale."""
        return structs.transform(self.record.transform)

    @pure
    def GetActorForwardVector(self) -> Vector:
        """The direction that it faces."""
        return structs.vector(vec3(rotator_to_matrix(self.record.transform.rotation)[:, 0]))

    @pure
    def GetDistanceTo(self, OtherActor: "Actor") -> float:
        """How far its pivot is from another actor's, in centimetres."""
        return float(np.linalg.norm(np.subtract(self.record.transform.location, OtherActor.record.transform.location)))

    @pure
    def GetActorBounds(
        self,
        *,
        bOnlyCollidingComponents: bool = False,
        Origin: Out[Vector],
        BoxExtent: Out[Vector],
        bIncludeFromChildActors: bool = False,
    ) -> None:
        """Its size: the centre and half extents of its world-aligned box."""
        low, high = self.world.geometry.box(self.record)
        if bOnlyCollidingComponents and not (self.record.collision and self.record.mesh and self.record.mesh.collision):
            low = high = np.zeros(3)
        Origin.value, BoxExtent.value = structs.vector(vec3((low + high) / 2)), structs.vector(vec3((high - low) / 2))

    @function
    def K2_SetActorLocation(
        self, *, NewLocation: Vector, bSweep: bool = False, SweepHitResult: Out[HitResult], bTeleport: bool = False
    ) -> bool:
        """Moves it to a position. With bSweep it stops at the first thing in its way."""
        SweepHitResult.value = self._move(bSweep, location=structs.from_vector(NewLocation))
        return SweepHitResult.value["Time"] > 0

    @function
    def K2_SetActorRotation(self, NewRotation: Rotator, bTeleportPhysics: bool = False) -> bool:
        """Turns it to a rotation."""
        self._move(rotation=structs.from_rotator(NewRotation))
        return True

    @function
    def SetActorScale3D(self, NewScale3D: Vector) -> None:
        """Resizes it: makes it bigger or smaller along its own axes."""
        self._move(scale=structs.from_vector(NewScale3D))

    @function
    def K2_SetActorLocationAndRotation(
        self,
        *,
        NewLocation: Vector,
        NewRotation: Rotator,
        bSweep: bool = False,
        SweepHitResult: Out[HitResult],
        bTeleport: bool = False,
    ) -> bool:
        """Moves and turns it at once."""
        SweepHitResult.value = self._move(
            bSweep, location=structs.from_vector(NewLocation), rotation=structs.from_rotator(NewRotation)
        )
        return SweepHitResult.value["Time"] > 0

    @function
    def K2_SetActorTransform(
        self, *, NewTransform: Transform, bSweep: bool = False, SweepHitResult: Out[HitResult], bTeleport: bool = False
    ) -> bool:
        """Sets its position, rotation and scale."""
        SweepHitResult.value = move_actor(self.world, self.record, structs.from_transform(NewTransform), bSweep)
        return SweepHitResult.value["Time"] > 0

    @function
    def K2_AddActorWorldOffset(
        self, *, DeltaLocation: Vector, bSweep: bool = False, SweepHitResult: Out[HitResult], bTeleport: bool = False
    ) -> None:
        """Shifts it by a distance. With bSweep it stops at the first thing in its way."""
        location = vec3(np.add(self.record.transform.location, structs.from_vector(DeltaLocation)))
        SweepHitResult.value = self._move(bSweep, location=location)

    @pure
    def K2_GetRootComponent(self) -> SceneComponent:
        """Its first component, which gives it its place."""
        root: SceneComponent = component_object(self.world, self.record, 0)
        return root

    @pure
    def K2_GetComponentsByClass(self, ComponentClass: ClassName) -> list[ActorComponent]:
        """Its components of one class."""
        every = [component_object(self.world, self.record, index) for index in range(len(self.record.components))]
        return [component for component in every if issubclass(type(component), CLASSES[ComponentClass])]

    @pure
    def GetComponentByClass(self, ComponentClass: ClassName) -> ActorComponent | None:
        """Its first component of one class, if it has any."""
        return next(iter(self.K2_GetComponentsByClass(ComponentClass)), None)

    @function
    def AddComponentByClass(
        self,
        Class: ClassName,
        bManualAttachment: bool = False,
        RelativeTransform: Transform = _IDENTITY,
        bDeferredFinish: bool = False,
    ) -> ActorComponent:
        """Gives it a light or a camera that moves with it."""
        own = self.record.components
        if Class not in _ADDABLE:
            raise Refused(f"A {Class} cannot be added to an actor here. These can: {', '.join(_ADDABLE)}.")
        if len(own) >= MAX_COMPONENTS:
            raise Refused(f"An actor has at most {MAX_COMPONENTS} components.")
        names = (f"{Class}{number}" for number in itertools.count())
        name = next(name for name in names if all(name != component.name for component in own))
        relative = check_transform(structs.from_transform(RelativeTransform))
        self.update(components=(*own, replace(_ADDABLE[Class], name=name, relative=relative)))
        added: ActorComponent = component_object(self.world, self.record, -1)
        return added

    @function
    def SetActorHiddenInGame(self, bNewHidden: bool) -> None:
        """Hides it, or shows it again. Hidden, it is invisible but still solid."""
        self.update(hidden=bNewHidden)

    @function
    def SetActorEnableCollision(self, bNewActorEnableCollision: bool) -> None:
        """Makes it solid, or lets things and traces pass through."""
        self.update(collision=bNewActorEnableCollision)

    @pure
    def GetActorEnableCollision(self) -> bool:
        """Whether it is solid."""
        return self.record.collision

    @pure
    def ActorHasTag(self, Tag: Name) -> bool:
        """Whether it has a tag, in any case."""
        return Tag.casefold() in map(str.casefold, self.record.tags)

    @pure
    def GetActorLabel(self, bCreateIfNone: bool = True) -> str:
        """Its name in the outliner."""
        return self.record.label

    @function
    def SetActorLabel(self, NewActorLabel: str, bMarkDirty: bool = True) -> None:
        """Renames it."""
        if not NewActorLabel.strip():
            raise InvalidInput("A label cannot be blank. Give at least one character.")
        self.update(label=NewActorLabel.strip())

    @pure
    def GetFolderPath(self) -> Name:
        """Its folder in the outliner."""
        return self.record.folder

    @function
    def SetFolderPath(self, NewFolderPath: Name) -> None:
        """Files it under a folder."""
        self.update(folder=NewFolderPath)

    @function
    def K2_DestroyActor(self) -> None:
        """Deletes it: removes it from the scene."""
        self.world.destroy(self.path)

    @function
    def K2_AttachToActor(
        self,
        ParentActor: "Actor",
        SocketName: Name = "",
        LocationRule: AttachmentRule = "KeepWorld",
        RotationRule: AttachmentRule = "KeepWorld",
        ScaleRule: AttachmentRule = "KeepWorld",
        bWeldSimulatedBodies: bool = True,
    ) -> bool:
        """Fixes it to another actor, so that it follows that one."""
        actor, parent = self.record, ParentActor.record
        if parent.id == actor.id or parent in self.world.snapshot.descendants(actor.id):
            raise Refused(f"Attaching {actor.label!r} to {parent.label!r} would make a loop. Detach one first.")
        if actor.components[0].mobility == "Static" and parent.components[0].mobility != "Static":
            raise Refused(f"{actor.label!r} is Static, so it cannot follow {parent.label!r}. Make it Movable first.")
        kept = compose(parent.transform, self.K2_GetRootComponent().relative())
        choices = {"KeepWorld": actor.transform, "KeepRelative": kept, "SnapToTarget": parent.transform}
        self.world.place(actor, _by_rules(choices, LocationRule, RotationRule, ScaleRule))
        self.update(parent=parent.id)
        return True

    @function
    def K2_DetachFromActor(
        self,
        LocationRule: DetachmentRule = "KeepWorld",
        RotationRule: DetachmentRule = "KeepWorld",
        ScaleRule: DetachmentRule = "KeepWorld",
    ) -> None:
        """Frees it from the actor that it is attached to."""
        actor = self.record
        if actor.parent:
            kept = relative_to(self.world.snapshot[actor.parent].transform, actor.transform)
            choices = {"KeepWorld": actor.transform, "KeepRelative": kept}
            self.world.place(actor, _by_rules(choices, LocationRule, RotationRule, ScaleRule))
            self.update(parent=None)

    @pure
    def GetAttachParentActor(self) -> "Actor | None":
        """The actor that it is attached to."""
        return actor_object(self.world, self.record.parent) if self.record.parent else None

    @pure
    def GetAttachedActors(
        self, OutActors: Out[list["Actor"]], bResetArray: bool = True, bRecursivelyIncludeAttachedActors: bool = False
    ) -> None:
        """The actors that are attached to it."""
        find = self.world.snapshot.descendants if bRecursivelyIncludeAttachedActors else self.world.snapshot.children
        OutActors.value = [actor_object(self.world, child.id) for child in find(self.path)]


class StaticMeshActor(Actor):
    """An actor that shows a mesh. Spawned by class, it starts Static and empty."""

    StaticMeshComponent = _root("StaticMeshComponent")

    @function
    def SetMobility(self, InMobility: structs.Mobility) -> None:
        """Makes it Movable, Stationary or Static."""
        self.K2_GetRootComponent().SetMobility(InMobility)


class InstancedMeshActor(Actor, unreal=False):
    """An actor whose root is an InstancedStaticMeshComponent. Unreal has no such class."""


class Light(Actor):
    """An actor that is a light."""

    LightComponent = _root("LightComponent")


class PointLight(Light):
    """A bare bulb."""


class SpotLight(Light):
    """A cone of light."""


class RectLight(Light):
    """A glowing panel."""


class DirectionalLight(Light):
    """The sun."""


class SkyLight(Actor):
    """The light of the sky."""

    LightComponent = _root("SkyLightComponent")


class ExponentialHeightFog(Actor):
    """Fog over the whole scene."""

    Component = _root("ExponentialHeightFogComponent")


class WorldSettings(Actor):
    """What holds for the whole scene."""

    GlobalGravityZ = Accessor(
        Annotated[float, structs.Range(-5000, 0)],
        "Gravity in cm/s², which is negative: -981 on Earth.",
        lambda self: float(dict(self.record.settings).get(records.GRAVITY_SETTING, -981)),
        lambda self, value: self.update(settings=((records.GRAVITY_SETTING, repr(value)),)),
    )


class CameraActor(Actor):
    """A saved viewpoint."""

    CameraComponent = _root("CameraComponent")
