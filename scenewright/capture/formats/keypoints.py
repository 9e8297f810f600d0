"""People's keypoints in a view, for COCO."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.capture.formats.views import NewView
from scenewright.capture.plan import Plan
from scenewright.characters.people.keypoints import keypoints
from scenewright.core.units import points_to_metres
from scenewright.render.passes import Thing
from scenewright.scene.snapshot import Snapshot


def people_in(plan: Plan, snapshot: Snapshot, library: AssetLibrary) -> list[Thing]:
    named = (each for each in plan.things if each.category == "person" and each.index is None and each.id in snapshot)
    return [
        each for each in named if (mesh := snapshot[each.id].mesh) and mesh.mesh and library.mesh(mesh.mesh).stature
    ]


def seen_in(
    view: NewView, people: list[Thing], plan: Plan, snapshot: Snapshot, library: AssetLibrary
) -> Iterator[dict[str, Any]]:
    """For each person of whom a pixel shows. A keypoint is 0 outside the picture, 1 hidden, and 2 in sight."""
    lens, ids, changes = view.shot.pinhole, view.frame.images["instance"], plan.instants[view.shot.instant].changes
    shown = set(np.unique(ids).tolist())
    for thing in (each for each in people if each.instance in shown):
        person = changes.actors[thing.id][1] if thing.id in changes.actors else snapshot[thing.id]
        assert person and person.mesh and person.mesh.mesh
        points, is_behind_self = keypoints(library.mesh(person.mesh.mesh), person, lens.location)
        x, y, depth = np.nan_to_num(lens.project(points)).T
        is_inside = (depth > 0) & (x >= 0) & (x < lens.width) & (y >= 0) & (y < lens.height)
        rows, columns = (np.where(is_inside, each, 0).astype(int) for each in (y, x))
        # One on the outline, such as an ear, may fall a pixel outside it.
        near = [ids[max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2] for r, c in zip(rows, columns, strict=True)]
        is_seen = np.array([(each == thing.instance).any() for each in near]) & ~is_behind_self
        flat = zip(
            (x * is_inside).round(2).tolist(),
            (y * is_inside).round(2).tolist(),
            (is_inside * (1 + is_seen)).tolist(),
            strict=True,
        )
        yield {
            "instance": thing.instance,
            "label": thing.label,
            "keypoints": [value + 0 for triple in flat for value in triple],
            "num_keypoints": int(is_inside.sum()),
            "keypoints_3d": points_to_metres(points).round(4) + 0.0,
        }
