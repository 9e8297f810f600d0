"""A shard is one sample's files. They are written as a capture, and then named for their place in the data set."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from scenewright.capture.formats.disk import to_json
from scenewright.capture.formats.images import read_image
from tools.datasets.order import Order

PARTS = ".parts"  # what the files that describe a whole split are made from
MODELS = f"{PARTS}/models"


def record_name(order: Order, index: int) -> str:
    return f"{order.split_of(index)}/samples/{index:06}.json"


def part_name(index: int) -> str:
    return f"{PARTS}/samples/{index:06}.json"


def view_name(order: Order, index: int, view: int) -> str:
    return f"{index:06}" if order.views == 1 else f"{index:06}_{view:03}"


def bop_scene(order: Order, index: int) -> str:
    return f"bop/{order.split_of(index)}/{index:06}"


def files_of(
    folder: Path, order: Order, index: int, record: dict[str, Any], more: dict[str, bytes]
) -> dict[str, bytes]:
    """From the finished capture in `folder`. `more` are further files of the split."""

    def read(name: str) -> Any:
        return json.loads((folder / name).read_bytes())

    manifest, split, first = read("manifest.json"), order.split_of(index), index * order.views
    files = {f"{split}/{name}": content for name, content in more.items()}
    shown: list[list[int]] = []  # the instances in each view
    for view in manifest["views"]:
        if "instance" in view["files"]:
            shown.append(np.unique(read_image(folder / view["files"]["instance"])).tolist())
        files |= {f"{split}/{name}": (folder / name).read_bytes() for name in view["files"].values()}
        view["files"] |= {name.partition("/")[0]: name for name in more if Path(name).stem == view["name"]}
        view |= {"sample": index, "index": first + view["index"], "next": view["next"] and first + view["next"]}
        files[f"{split}/views/{view['index']:06}.json"] = to_json(view)
    part: dict[str, Any] = {name: manifest[name] for name in ("conventions", "passes")}
    part |= {"layout": record["layout"], "attempts": record["attempts"], "formats": manifest["formats"]}
    part["classes"] = sorted({(thing["semantic"], thing["category"]) for thing in manifest["things"]})
    classes, seen = {thing["instance"]: thing["semantic"] for thing in manifest["things"]}, set[int]().union(*shown)
    part["shown"] = [sorted({classes[each] for each in instances if each in classes}) for instances in shown]
    if "coco" in manifest["formats"]:
        coco = read("annotations/instances.json")
        part["images"] = [each | {"id": first + each["id"], "sample": index} for each in coco["images"]]
        part["annotations"] = [each | {"image_id": first + each["image_id"]} for each in coco["annotations"]]
    if bop := manifest["formats"].get("bop"):
        scene, models = folder / bop.pop("scene"), read("bop/models/models_info.json")
        for path in sorted(each for each in scene.rglob("*") if each.is_file() and each.name != "scene_gt.json"):
            files[f"{bop_scene(order, index)}/{path.relative_to(scene).as_posix()}"] = path.read_bytes()
        owners = {bop["obj_ids"].get(thing["id"]): thing for thing in manifest["things"]}
        part["scene_gt"], part["models"] = json.loads((scene / "scene_gt.json").read_bytes()), {}
        for number in sorted({pose["obj_id"] for poses in part["scene_gt"].values() for pose in poses}):
            key = hashlib.sha256(ply := (folder / f"bop/models/obj_{number:06}.ply").read_bytes()).hexdigest()[:24]
            files[f"{MODELS}/{key}.ply"] = ply
            named = {"category": owners[number]["category"], "category_id": owners[number]["semantic"]}
            part["models"][number] = [key, models[str(number)] | named]
        part["camera"] = read("bop/camera.json")
        del bop["obj_ids"], bop["not_rigid"]
    files[part_name(index)] = to_json(part)
    # Of a forest's instances, only those that are seen.
    things = [each for each in manifest["things"] if "index" not in each or each["instance"] in seen]
    record |= {"rig": manifest["rig"], "targets": manifest["targets"], "things": things}
    record |= {"views": [view["index"] for view in manifest["views"]], "files": {k: len(v) for k, v in files.items()}}
    return files | {record_name(order, index): to_json({"index": index, "split": split, **record})}
