"""Components that show a mesh, once or many times."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from scenewright.assets.posing import rest_values
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import quat_to_rotator, rotator_to_quat
from scenewright.core.units import MAX_LENGTH_CM
from scenewright.engines.stage import materials
from scenewright.engines.stage.components import SceneComponent
from scenewright.engines.stage.materials import DYNAMIC_PREFIX, Material, MaterialInstanceDynamic, MaterialInterface
from scenewright.engines.stage.reflect import Accessor, Name, Out, function, pure, record_field
from scenewright.reflection import structs
from scenewright.reflection.structs import CollisionEnabled, Index, Range, Transform, Vector
from scenewright.scene import records
from scenewright.scene.transforms import MAX_SCALE, MIN_SCALE, compose, relative_to

MAX_INSTANCES = 1_000_000


class PrimitiveComponent(SceneComponent):
    """A component with a shape, which is drawn and collides."""

    CastShadow = record_field("cast_shadow", bool, "Whether it blocks light.")

    def _checked_slot(self, index: int) -> int:
        if index >= len(self.record.slots):
            raise InvalidInput(
                f"{self.actor.label!r} has {len(self.record.slots)} material slots, so none is number {index}."
            )
        return index

    def _dynamic(self, index: int) -> MaterialInstanceDynamic:
        return MaterialInstanceDynamic(self.world, f"{self.path}.{DYNAMIC_PREFIX}{self._checked_slot(index)}")

    @pure
    def GetNumMaterials(self) -> int:
        """How many material slots it has. Slot 0 is the main one."""
        return len(self.record.slots)

    @pure
    def GetMaterial(self, ElementIndex: Index) -> MaterialInterface:
        """The material in a slot."""
        slot = self.record.slots[self._checked_slot(ElementIndex)]
        plain = Material(self.world, slot.material)
        return plain if slot == plain.slot() else self._dynamic(ElementIndex)

    @function
    def SetMaterial(self, ElementIndex: Index, Material: MaterialInterface) -> None:
        """Changes what a slot is made of, such as wood, metal or fabric. A dynamic material is copied."""
        slots = list(self.record.slots)
        slots[self._checked_slot(ElementIndex)] = Material.slot()
        self.update(slots=tuple(slots))

    @function
    def CreateDynamicMaterialInstance(
        self, ElementIndex: Index, SourceMaterial: MaterialInterface | None = None, OptionalName: Name = ""
    ) -> MaterialInstanceDynamic:
        """A slot's own material, whose colour and roughness can then be set."""
        if SourceMaterial:
            self.SetMaterial(ElementIndex, SourceMaterial)
        return self._dynamic(ElementIndex)

    @function
    def SetCollisionEnabled(self, NewType: CollisionEnabled) -> None:
        """Makes it solid, or lets things and traces pass through."""
        self.update(collision=NewType != "NoCollision")

    @pure
    def GetCollisionEnabled(self) -> CollisionEnabled:
        """Whether it is solid."""
        return "QueryAndPhysics" if self.record.collision else "NoCollision"

    @function
    def SetCastShadow(self, NewCastShadow: bool) -> None:
        """Turns its shadow on or off."""
        self.update(cast_shadow=NewCastShadow)

    @function
    def SetEnableGravity(self, bGravityEnabled: bool) -> None:
        """Lets it fall, or float, when physics runs."""
        self.update(gravity=bGravityEnabled)

    @function
    def SetMassOverrideInKg(
        self, *, BoneName: Name = "", MassInKg: Annotated[float, Range(1e-4, 1e7)], bOverrideMass: bool = True
    ) -> None:
        """Makes it heavier or lighter: its weight in kilograms."""
        self.update(mass=MassInKg if bOverrideMass else None)

    @pure
    def GetMass(self) -> float:
        """Its weight in kilograms."""
        return self.world.geometry.mass(self.actor)


class StaticMeshComponent(PrimitiveComponent):
    """Shows one mesh."""

    StaticMesh = Accessor(
        materials.StaticMesh | None,
        "The mesh that it shows.",
        lambda self: self.record.mesh,
        lambda self, value: self.SetStaticMesh(value),
    )

    @function
    def SetStaticMesh(self, NewMesh: materials.StaticMesh | None) -> bool:
        """Swaps the shape for another mesh, with its own materials and joints. False if it is the same one."""
        path = NewMesh.path if NewMesh else None
        if path == self.record.mesh:
            return False
        self.require_not_static("its mesh cannot be changed")
        asset = self.world.library.mesh(path) if path else None
        self.update(mesh=path, slots=asset.slots if asset else (), joints=rest_values(asset) if asset else ())
        return True

    @pure
    def GetLocalBounds(self, Min: Out[Vector], Max: Out[Vector]) -> None:
        """The mesh's box, before it is scaled, turned and moved."""
        asset = self.world.geometry.asset(self.actor)
        Min.value, Max.value = map(structs.vector, asset.bounds if asset else (records.ZERO, records.ZERO))


class InstancedStaticMeshComponent(StaticMeshComponent):
    """Shows many copies of one mesh cheaply."""

    def write(self, instances: Floats) -> None:
        if np.ndim(instances) != 2 or np.shape(instances)[1] != 10 or len(instances) > MAX_INSTANCES:
            raise InvalidInput(
                f"Instances are at most {MAX_INSTANCES:,} rows of 10 numbers, not {np.shape(instances)}."
            )
        rows = np.asarray(instances, "<f4")
        scales = np.abs(rows[:, 7:])
        usable = (np.abs(rows) <= MAX_LENGTH_CM).all(1) & ((scales >= MIN_SCALE) & (scales <= MAX_SCALE)).all(1)
        usable &= np.abs(rows[:, 3:7]).max(1, initial=0) > 1e-6
        if not usable.all():
            raise InvalidInput(
                f"Instance {usable.argmin()} needs a finite location, a rotation, and a scale that is not zero."
            )
        self.update(instances=rows.tobytes())

    def _row(self, value: Transform, in_world: bool) -> list[float]:
        transform = structs.from_transform(value)
        if in_world:
            transform = relative_to(self.actor.transform, transform)
        return [*transform.location, *rotator_to_quat(transform.rotation), *transform.scale]

    def _checked_index(self, index: int) -> int:
        if index >= self.GetInstanceCount():
            raise InvalidInput(
                f"{self.actor.label!r} has {self.GetInstanceCount()} instances, so none is number {index}."
            )
        return index

    @pure
    def GetInstanceCount(self) -> int:
        """How many copies there are."""
        return len(self.record.instance_array())

    @pure
    def GetInstanceTransform(
        self, InstanceIndex: Index, OutInstanceTransform: Out[Transform], bWorldSpace: bool = False
    ) -> bool:
        """Where one copy is."""
        row = self.record.instance_array()[self._checked_index(InstanceIndex)]
        local = records.Transform(vec3(row[:3]), quat_to_rotator(row[3:7]), vec3(row[7:]))
        OutInstanceTransform.value = structs.transform(compose(self.actor.transform, local) if bWorldSpace else local)
        return True

    @function
    def AddInstance(self, InstanceTransform: Transform, bWorldSpace: bool = False) -> int:
        """Adds a copy, and returns its number."""
        return self.AddInstances([InstanceTransform], True, bWorldSpace)[0]

    @function
    def AddInstances(
        self,
        InstanceTransforms: Sequence[Transform],
        bShouldReturnIndices: bool = False,
        bWorldSpace: bool = False,
        bUpdateNavigation: bool = True,
    ) -> list[int]:
        """Adds many copies at once."""
        first = self.GetInstanceCount()
        self.write(
            np.vstack([self.record.instance_array(), *(self._row(each, bWorldSpace) for each in InstanceTransforms)])
        )
        return list(range(first, self.GetInstanceCount())) if bShouldReturnIndices else []

    @function
    def UpdateInstanceTransform(
        self,
        InstanceIndex: Index,
        NewInstanceTransform: Transform,
        bWorldSpace: bool = False,
        bMarkRenderStateDirty: bool = False,
        bTeleport: bool = False,
    ) -> bool:
        """Moves one copy."""
        rows = self.record.instance_array().copy()
        rows[self._checked_index(InstanceIndex)] = self._row(NewInstanceTransform, bWorldSpace)
        self.write(rows)
        return True

    @function
    def RemoveInstance(self, InstanceIndex: Index) -> bool:
        """Removes one copy. Later ones move down by one."""
        self.write(np.delete(self.record.instance_array(), self._checked_index(InstanceIndex), axis=0))
        return True

    @function
    def ClearInstances(self) -> None:
        """Removes every copy."""
        self.update(instances=b"")
