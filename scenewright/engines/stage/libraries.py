"""Functions of the whole level, called on a class: spawning, listing, tracing and the view."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.assets.library import name_in
from scenewright.core.errors import Refused
from scenewright.engines.stage import hits
from scenewright.engines.stage.actors import Actor
from scenewright.engines.stage.components import actor_object
from scenewright.engines.stage.hits import HitResult
from scenewright.engines.stage.materials import StaticMesh
from scenewright.engines.stage.reflect import CLASSES, ClassName, Name, Object, Out, pure, static
from scenewright.engines.stage.world import World
from scenewright.reflection import structs
from scenewright.reflection.structs import DrawDebugTrace, LinearColor, Rotator, TraceType, Vector
from scenewright.scene import records
from scenewright.scene.actors import ROOT_COMPONENTS, class_actor, mesh_actor
from scenewright.scene.tracing import trace
from scenewright.scene.transforms import check_transform

_NO_TURN = structs.rotator(records.ZERO)
_NO_OFFSET = structs.vector(records.ZERO)
_RED, _GREEN = structs.linear_color((1.0, 0.0, 0.0)), structs.linear_color((0.0, 1.0, 0.0))


def _every_actor(world: World) -> list[Actor]:
    return [actor_object(world, actor.id) for actor in world.snapshot]


class EditorActorSubsystem(Object):
    """Makes, copies, lists and deletes actors."""

    def _add(self, actor: records.Actor) -> Actor:
        check_transform(actor.transform)
        self.world.put(actor.id, actor)
        added: Actor = actor_object(self.world, actor.id)
        return added

    @static
    def SpawnActorFromClass(
        self,
        ActorClass: ClassName,
        Location: Vector = _NO_OFFSET,
        Rotation: Rotator = _NO_TURN,
        bTransient: bool = False,
    ) -> Actor:
        """Adds a light, fog, a camera or an empty mesh actor."""
        if ActorClass not in ROOT_COMPONENTS:
            raise Refused(f"A {ActorClass} cannot be spawned. These can: {', '.join(ROOT_COMPONENTS)}.")
        transform = records.Transform(structs.from_vector(Location), structs.from_rotator(Rotation))
        return self._add(class_actor(self.world.new_id(), ActorClass, ActorClass, transform))

    @static
    def SpawnActorFromObject(
        self,
        ObjectToUse: StaticMesh,
        Location: Vector = _NO_OFFSET,
        Rotation: Rotator = _NO_TURN,
        bTransient: bool = False,
    ) -> Actor:
        """Adds an object that shows a mesh, with the lights that come with it. It starts Static."""
        transform = records.Transform(structs.from_vector(Location), structs.from_rotator(Rotation))
        label = name_in(ObjectToUse.path).replace("_", " ")
        return self._add(
            mesh_actor(self.world.library, self.world.new_id(), label, ObjectToUse.path, transform, "Static")
        )

    @static
    def DuplicateActor(
        self, ActorToDuplicate: Actor, ToWorld: Object | None = None, Offset: Vector = _NO_OFFSET
    ) -> Actor:
        """Copies an actor."""
        original = ActorToDuplicate.record
        x, y, z = original.transform.location
        transform = replace(original.transform, location=(x + Offset["X"], y + Offset["Y"], z + Offset["Z"]))
        return self._add(replace(original, id=self.world.new_id(), transform=transform))

    @static
    def DestroyActor(self, ActorToDestroy: Actor) -> bool:
        """Deletes an actor."""
        ActorToDestroy.K2_DestroyActor()
        return True

    @static
    def SetActorTransform(self, InActor: Actor, InWorldTransform: structs.Transform) -> bool:
        """Sets an actor's position, rotation and scale."""
        self.world.place(InActor.record, structs.from_transform(InWorldTransform))
        return True

    @pure
    @static
    def GetAllLevelActors(self) -> list[Actor]:
        """Lists everything in the scene."""
        return _every_actor(self.world)


class UnrealEditorSubsystem(Object):
    """The scene's saved view."""

    @pure
    @static
    def GetLevelViewportCameraInfo(self, CameraLocation: Out[Vector], CameraRotation: Out[Rotator]) -> bool:
        """Where the saved view looks from."""
        view = self.world.snapshot.view
        CameraLocation.value, CameraRotation.value = structs.vector(view.location), structs.rotator(view.rotation)
        return True

    @static
    def SetLevelViewportCameraInfo(self, CameraLocation: Vector, CameraRotation: Rotator) -> None:
        """Moves the saved view."""
        fov = self.world.snapshot.view.fov
        self.world.set_view(
            records.View(structs.from_vector(CameraLocation), structs.from_rotator(CameraRotation), fov)
        )


class StageLibrary(Object, unreal=False):
    """What Unreal does not reflect, and Stage does."""

    @static
    def SetViewportFieldOfView(self, FieldOfView: structs.FieldOfView) -> None:
        """Zooms the saved view: its horizontal field of view, in degrees."""
        self.world.set_view(replace(self.world.snapshot.view, fov=FieldOfView))


class GameplayStatics(Object):
    """Finds actors."""

    @pure
    @static
    def GetAllActorsOfClass(
        self, *, WorldContextObject: Object | None = None, ActorClass: ClassName, OutActors: Out[list[Actor]]
    ) -> None:
        """Finds the actors of one class."""
        OutActors.value = [actor for actor in _every_actor(self.world) if isinstance(actor, CLASSES[ActorClass])]

    @pure
    @static
    def GetAllActorsWithTag(
        self, *, WorldContextObject: Object | None = None, Tag: Name, OutActors: Out[list[Actor]]
    ) -> None:
        """Finds the actors that have a tag."""
        OutActors.value = [actor for actor in _every_actor(self.world) if actor.ActorHasTag(Tag)]

    @pure
    @static
    def GetObjectClass(self, Object: Object) -> ClassName:
        """What kind of thing an object is."""
        return ClassName(type(Object).__name__)


class KismetSystemLibrary(Object):
    """Traces, and the engine's own state."""

    @pure
    @static
    def LineTraceSingle(
        self,
        *,
        WorldContextObject: Object | None = None,
        Start: Vector,
        End: Vector,
        TraceChannel: TraceType = "TraceTypeQuery1",
        bTraceComplex: bool = False,
        ActorsToIgnore: Sequence[Actor] = (),
        DrawDebugType: DrawDebugTrace = "None",
        OutHit: Out[HitResult],
        bIgnoreSelf: bool = True,
        TraceColor: LinearColor = _RED,
        TraceHitColor: LinearColor = _GREEN,
        DrawTime: float = 5.0,
    ) -> bool:
        """Casts a ray, and reports the first solid thing that it hits. bTraceComplex uses the visible triangles."""
        ignored = {actor.path for actor in ActorsToIgnore}
        if bIgnoreSelf and WorldContextObject:
            ignored.add(WorldContextObject.path)

        def solid(actor: records.Actor) -> bool:
            return actor.id not in ignored and actor.collision and bool(actor.mesh and actor.mesh.collision)

        start, end = np.array(structs.from_vector(Start)), np.array(structs.from_vector(End))
        found = trace(self.world.geometry, start, end, solid, triangles=bTraceComplex)
        OutHit.value = hits.no_hit()
        if found:
            length = float(np.linalg.norm(end - start))
            OutHit.value = hits.hit(
                found.actor, found.distance, length, found.point, found.point, found.normal, found.item
            )
        return found is not None

    @pure
    @static
    def GetFrameCount(self) -> int:
        """How many frames this engine has ticked."""
        return self.world.frame
