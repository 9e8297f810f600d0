"""COCO's instance annotations and, where there are people, their keypoints."""

import itertools
import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import ClassVar

import numpy as np

from scenewright.capture.formats import disk
from scenewright.capture.formats.keypoints import people_in, seen_in
from scenewright.capture.formats.views import NewView, Record
from scenewright.capture.formats.writer import Finishing, Writer
from scenewright.characters.people import keypoints
from scenewright.core.arrays import Ints
from scenewright.render.passes import Thing

_DIGIT_SHIFTS = np.arange(0, 35, 5)


class Coco(Writer):
    needs = ("rgb", "instance")
    bytes_a_pixel = 0.1
    conventions: ClassVar = {
        "bbox": "x, y, width and height of the visible pixels, from the picture's corner",
        "ids": "an image's id is its view's index plus 1; a category's id is the semantic number",
    }

    @cached_property
    def _people(self) -> list[Thing]:
        return people_in(self.plan, self.snapshot, self.library)

    def add(self, view: NewView) -> None:
        if self._people:
            seen = seen_in(view, self._people, self.plan, self.snapshot, self.library)
            view.put_named("keypoints", "json", disk.to_json(list(seen)))

    def finish(self, finishing: Finishing) -> None:
        categories = sorted({thing.semantic: thing.category for thing in self.plan.things}.items())
        members = {
            "info": {"description": f"Scene {self.plan.scene}, revision {self.plan.revision}"},
            "licenses": [],
            "categories": ({"id": number, "name": name, "supercategory": name} for number, name in categories),
            "images": (_image(view.record) for view in finishing.views()),
            "annotations": self._annotations(finishing),
        }
        disk.write_json(finishing.out / "annotations" / "instances.json", members)
        if self._people:
            person = {"id": self._people[0].semantic, "name": "person", "supercategory": "person"}
            members |= {
                "categories": [person | {"keypoints": keypoints.NAMES, "skeleton": keypoints.SKELETON}],
                "images": (_image(view.record) for view in finishing.views()),
                "annotations": self._keypoints(finishing),
            }
            disk.write_json(finishing.out / "annotations" / "person_keypoints.json", members)

    def _keypoints(self, finishing: Finishing) -> Iterator[dict[str, object]]:
        numbers = itertools.count(1)
        for view in finishing.views():
            masks = dict(_masks(view.image("instance")))
            for seen in json.loads((view.folder / view.record.files["keypoints"]).read_bytes()):
                ids = {"id": next(numbers), "image_id": view.record.index + 1, "category_id": self._people[0].semantic}
                yield {**ids, "iscrowd": 0, **seen, **masks[seen["instance"]]}

    def _annotations(self, finishing: Finishing) -> Iterator[dict[str, object]]:
        things, numbers = {thing.instance: thing for thing in self.plan.things}, itertools.count(1)
        for view in finishing.views():
            for instance, mask in _masks(view.image("instance")):
                if thing := things.get(instance):
                    ids = {"id": next(numbers), "image_id": view.record.index + 1, "category_id": thing.semantic}
                    yield {**ids, "iscrowd": 0, "instance": instance, "label": thing.label, **mask}


def _image(record: Record) -> dict[str, object]:
    name = PurePosixPath(record.files["rgb"]).name
    return {"id": record.index + 1, "file_name": name, "width": record.width, "height": record.height}


def _masks(ids: Ints) -> Iterator[tuple[int, dict[str, object]]]:
    """Each id's mask, area and box, from one pass down the image's columns."""
    height, flat = len(ids), ids.ravel(order="F")
    edges = np.concatenate([[0], np.flatnonzero(flat[1:] != flat[:-1]) + 1, [flat.size]])
    owners = flat[edges[:-1]]
    order = np.argsort(owners, kind="stable")
    instances, firsts = np.unique(owners[order], return_index=True)
    for instance, runs in zip(instances.tolist(), np.split(order, firsts[1:]), strict=True):
        starts, ends = edges[runs], edges[runs + 1]
        (lefts, tops), (rights, bottoms) = np.divmod(starts, height), np.divmod(ends - 1, height)
        top, bottom = (0, height - 1) if (lefts != rights).any() else (tops.min(), bottoms.max())
        counts = np.trim_zeros(np.diff(np.column_stack([starts, ends]).ravel(), prepend=0, append=flat.size), "b")
        yield (
            instance,
            {
                "bbox": [lefts[0], top, rights[-1] - lefts[0] + 1, bottom - top + 1],
                "area": (ends - starts).sum(),
                "segmentation": {"size": ids.shape, "counts": _compressed(counts)},
            },
        )


def _compressed(counts: Ints) -> str:
    """COCO's text for run lengths: each less the one two before, in signed digits of five bits, lowest first."""
    values = counts.astype(np.int64)
    values[3:] -= counts[1:-2]
    shifted = values[:, None] >> _DIGIT_SHIFTS
    goes_on = (shifted < -16) | (shifted > 15)
    used = np.column_stack([np.ones(len(values), bool), goes_on[:, :-1]])
    return bytes(((shifted & 31) + 32 * goes_on + 48)[used].astype(np.uint8)).decode()
