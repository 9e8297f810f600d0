"""Describing an object and searching for assets."""

import re

from tests.unreal.standin.remote_control.messages import Refusal, fold, take
from tests.unreal.standin.remote_control.properties import PROTECTED

# Private in C++ but marked AllowPrivateAccess: they can be read and written, yet no description lists them.
UNLISTED = PROTECTED | {"bHidden", "bVisible", "RelativeLocation", "RelativeRotation", "RelativeScale3D", "StaticMesh"}
UNLISTED |= {"StaticMeshComponent", "LightComponent", "CameraComponent", "CaptureComponent2D"}


def describe(objects, request):
    fields = request.fields
    try:
        obj = objects.find(fields)
    except Refusal as refusal:
        raise Refusal(refusal.message, 404) from None
    properties = [each for name, each in objects.engine.properties(obj.cls).items() if name not in UNLISTED]
    return {
        "Name": obj.name,
        "Class": obj.cls.path,
        "Properties": [
            _entry(each.name, each.type, each.tooltip, each.clamp) for each in properties if "private" not in each.flags
        ],
        "Functions": [
            {
                "Name": function.name,
                "Description": (function.tooltip or "") if objects.engine.editor else "",
                "Arguments": [_entry(each.name, each.type) for each in function.params if _is_plain_input(each)],
            }
            for function in objects.functions(obj.cls).values()
        ],
    }


def _is_plain_input(param):
    return not (param.out or param.const_ref)


def _entry(name, kind, tooltip="", clamp=None):
    inner = kind.item if kind.kind == "array" else kind
    metadata = {"ToolTip": tooltip} if tooltip else {}
    limits = zip(("ClampMin", "ClampMax"), clamp or (), strict=False)
    metadata |= {key: str(limit) for key, limit in limits if limit is not None}
    if inner.kind == "enum":
        metadata["EnumValues"] = ", ".join(inner.members.values())
    return {
        "Name": name,
        "DisplayName": re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", re.sub(r"^b(?=[A-Z])", "", name)),
        "Description": tooltip or "",
        "Type": inner.cpp,
        "TypePath": inner.uclass.path if inner.kind == "object" else "None",
        "ContainerType": "TArray" if kind.kind == "array" else "",
        "KeyType": "",
        "Metadata": metadata,
    }


def search_assets(engine, request):
    fields = request.fields
    query, passes = take(fields, "query", "").lower(), _filter(fold(take(fields, "filter", {})))
    found = [asset for asset in engine.assets() if query in asset.name.lower() and passes(asset)]
    return {
        "Assets": [
            {"Name": asset.name, "Class": asset.uclass.path, "Path": asset.path, "Metadata": {}}
            for asset in found[: max(take(fields, "limit", 100), 1)]
        ]
    }


def _filter(fields):
    def names(key):
        return {each.lower().rstrip("/") for each in take(fields, key, []) if type(each) is str}

    packages, folders, classes = names("packagenames"), names("packagepaths"), names("classnames")
    subfolders, subclasses = take(fields, "recursivepaths", False), take(fields, "recursiveclasses", False)
    excluded = names("recursiveclassesexclusionset")
    parents = names("nativeparentclasses") if take(fields, "enableblueprintnativeclassfiltering", False) else set()
    if not (packages or folders or classes):
        folders, subfolders = {"/game"}, True
    below = tuple(f"{folder}/" for folder in folders) if subfolders else ()

    def passes(asset):
        package = asset.package.lower()
        lineage = [each.path.lower() for each in asset.uclass.lineage]  # A short class name matches nothing.
        of_class = lineage[0] in classes or (subclasses and classes & set(lineage) and not excluded & set(lineage))
        return (
            (not packages or package in packages)
            and (not folders or package.rpartition("/")[0] in folders or package.startswith(below))
            and (not classes or of_class)
            and (not parents or asset.uclass.name == "Blueprint")
        )

    return passes
