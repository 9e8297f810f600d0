"""Mesh and material assets, and the dynamic material that each slot of a mesh can have."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from scenewright.assets.form import Slot
from scenewright.engines.stage.reflect import Object, function, pure
from scenewright.reflection import structs
from scenewright.reflection.structs import Box, Fraction, LinearColor

DYNAMIC_PREFIX = "Material"
# Unreal ignores a parameter that does not exist; here it is an error.
_VectorParameter = Annotated[Literal["Color"], "Name"]
_ScalarParameter = Annotated[Literal["Roughness", "Metallic"], "Name"]


class StaticMesh(Object):
    """A mesh asset, such as /Game/Meshes/sofa or /Engine/BasicShapes/Cube.Cube."""

    @pure
    def GetBoundingBox(self) -> Box:
        """The mesh's size, as a box around its pivot."""
        low, high = self.world.library.mesh(self.path).bounds
        return {"Min": structs.vector(low), "Max": structs.vector(high)}


class MaterialInterface(Object):
    """What a surface is made of."""

    def slot(self) -> Slot:
        return Slot(material=self.path)


class Material(MaterialInterface):
    """A material asset, such as /Game/Materials/oak."""


class MaterialInstanceDynamic(MaterialInterface):
    """The material of one slot of one mesh, with parameters of its own: Color, Roughness and Metallic."""

    def slot(self) -> Slot:
        actor_id, _, name = self.path.split(".")
        mesh = self.world.snapshot[actor_id].mesh
        assert mesh
        return mesh.slots[int(name.removeprefix(DYNAMIC_PREFIX))]

    def update(self, **fields: Any) -> None:
        actor_id, _, name = self.path.split(".")
        actor = self.world.snapshot[actor_id]
        assert actor.mesh
        slots = list(actor.mesh.slots)
        slots[int(name.removeprefix(DYNAMIC_PREFIX))] = replace(self.slot(), **fields)
        self.world.put(
            actor_id, replace(actor, components=(replace(actor.mesh, slots=tuple(slots)), *actor.components[1:]))
        )

    @function
    def SetVectorParameterValue(self, ParameterName: _VectorParameter, Value: LinearColor) -> None:
        """Paints the surface: sets its colour."""
        self.update(color=structs.from_linear_color(Value))

    @pure
    def K2_GetVectorParameterValue(self, ParameterName: _VectorParameter) -> LinearColor:
        """The surface's colour."""
        return structs.linear_color(self.world.geometry.slot_color(self.slot()))

    @function
    def SetScalarParameterValue(self, ParameterName: _ScalarParameter, Value: Fraction) -> None:
        """Makes the surface shiny or matt (Roughness), or like metal (Metallic)."""
        self.update(**{ParameterName.lower(): Value})

    @pure
    def K2_GetScalarParameterValue(self, ParameterName: _ScalarParameter) -> float:
        """The surface's roughness, or how metallic it is."""
        slot, name = self.slot(), ParameterName.lower()
        own = getattr(slot, name)
        return float(getattr(self.world.library.material(slot.material), name) if own is None else own)
