"""Colours as Unreal materials. One that is to last is an asset, since a dynamic instance is lost with the session."""

import hashlib
import re
from collections.abc import Collection

import msgspec

from scenewright.assets.form import Slot
from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import Refused
from scenewright.engines.unreal.link import Link, Op, call
from scenewright.engines.unreal.needed import ASSET_TOOLS, BASIC_MATERIAL, EDITOR_ASSETS, MATERIAL_EDITING
from scenewright.engines.unreal.project import NO_MATERIAL
from scenewright.engines.unreal.rounds import Round, returned
from scenewright.reflection.structs import from_linear_color, linear_color
from scenewright.scene.merging import alike

FOLDER = "/Game/Scenewright/Materials"


class Paint:
    """How one slot is shown: as the project's material itself, or as a `parent` with a colour."""

    def __init__(self, slot: Slot, library: AssetLibrary) -> None:
        material = library.material(slot.material)
        self.slot = slot
        self.is_plain = bool(material.source) and slot == Slot(material=slot.material)
        self.loses_look = bool(material.source) and not self.is_plain and not material.color_parameter
        self.name = material.name
        self.parent = material.source if self.is_plain or material.color_parameter else BASIC_MATERIAL
        self.parameter = material.color_parameter or "Color"
        self.color = slot.color or material.color
        self.roughness = None
        if self.parent == BASIC_MATERIAL and not (material.source and slot.roughness is None):
            self.roughness = material.roughness if slot.roughness is None else slot.roughness
        if slot.metallic is not None or (slot.roughness is not None and self.roughness is None):
            raise Refused(f"In Unreal, {material.name} can be given a colour and no more. Choose another material.")
        digest = hashlib.sha256(msgspec.json.encode(slot, enc_hook=float)).hexdigest()[:10]
        name = f"MI_{re.sub(r'[^A-Za-z0-9_]', '', material.name)[:40]}_{digest}"
        self.asset = (
            ("" if material.source == NO_MATERIAL else material.source) if self.is_plain else f"{FOLDER}/{name}.{name}"
        )

    def dynamic(self, component: str, element: int) -> Op:
        return call(
            component,
            "CreateDynamicMaterialInstance",
            ElementIndex=element,
            SourceMaterial=self.parent,
            OptionalName="None",
        )

    def tinting(self, dynamic: str) -> list[Op]:
        ops = [call(dynamic, "SetVectorParameterValue", ParameterName=self.parameter, Value=linear_color(self.color))]
        if self.roughness is not None:
            ops.append(call(dynamic, "SetScalarParameterValue", ParameterName="Roughness", Value=self.roughness))
        return [*ops, call(dynamic, "K2_GetVectorParameterValue", ParameterName=self.parameter)]

    def shows(self, result: object) -> bool:
        """Setting a parameter that does not exist is silent, so the colour is read back."""
        color = returned(result)
        return bool(color) and alike(from_linear_color(color), self.color, "color")

    def reading(self) -> Op:
        return self._on_asset("GetMaterialInstanceVectorParameterValue", ParameterName=self.parameter)

    def _on_asset(self, function: str, **args: object) -> Op:
        return call(MATERIAL_EDITING, function, Instance=self.asset, **args, Association="GlobalParameter")

    def making(self) -> list[Op]:
        create = call(
            ASSET_TOOLS,
            "CreateAsset",
            AssetName=self.asset.rpartition(".")[2],
            PackagePath=FOLDER,
            AssetClass="/Script/Engine.MaterialInstanceConstant",
            Factory="",
            CallingContext="None",
        )
        ops = [create, call(MATERIAL_EDITING, "SetMaterialInstanceParent", Instance=self.asset, NewParent=self.parent)]
        ops.append(
            self._on_asset(
                "SetMaterialInstanceVectorParameterValue", ParameterName=self.parameter, Value=linear_color(self.color)
            )
        )
        if self.roughness is not None:
            ops.append(
                self._on_asset(
                    "SetMaterialInstanceScalarParameterValue", ParameterName="Roughness", Value=self.roughness
                )
            )
        ops.append(call(MATERIAL_EDITING, "UpdateMaterialInstance", Instance=self.asset))
        return [
            *ops,
            call(EDITOR_ASSETS, "SaveLoadedAsset", AssetToSave=self.asset, bOnlyIfIsDirty=False),
            self.reading(),
        ]


def assets_for(link: Link, paints: Collection[Paint], make: bool) -> set[str]:
    """Which of these paints' assets the editor has. With `make`, the missing ones are made and saved first."""
    with Round(link) as asking:
        for paint in paints:
            asking.add(paint.asset, call(EDITOR_ASSETS, "DoesAssetExist", AssetPath=paint.asset))
    present = {paint.asset for paint in paints if returned(asking[paint.asset])}
    with Round(link) as checking:
        for paint in paints:
            if paint.asset in present:
                checking.add(paint.asset, paint.reading())
            elif make and returned(asking[paint.asset]) is False:
                for op in paint.making():
                    checking.add(paint.asset, op)
    # One that someone has recoloured is theirs now, and no longer this paint.
    return {paint.asset for paint in paints if paint.shows(checking.get(paint.asset))}
