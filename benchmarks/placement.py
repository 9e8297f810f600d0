"""Seeded placements: how many are made, whether any overlaps or floats, whether they hold, and how long one takes.

    python -m benchmarks.placement [--count 1000] [--seed 0]

A request is feasible when a blind search, which shares no code with the solver, finds a sound pose for it.
Overlap and support are judged by `tests/solids.py`, and holding by two seconds of MuJoCo.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from scenewright.assets.catalogue import KINDS
from scenewright.core.errors import Refused
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform
from scenewright.session.workspace import Workspace
from tests.editor import Editor
from tests.solids import faults, met_by

SIDES = ["next_to", "left_of", "right_of", "in_front_of", "behind", "against", "around", "between"]
RELATIONS = ["on"] * 6 + ["in"] * 3 + ["under"] + SIDES
ROOMS = ["bedroom", "kitchen", "office", "dining_room", "bathroom"]
PER_SCENE = 20
BLIND_TRIES = 400


def new_scene(workspace, rng):
    source = rng.choice(["living_room", "tabletop", *ROOMS])
    editor = Editor(workspace, source if source not in ROOMS else "empty")
    if source in ROOMS:
        editor("generate", generator="room", seed=rng.randrange(10_000), params={"kind": source})
    return editor


def new_request(editor, rng, sizes):
    """An anchor that suits the relation, and any kind that is smaller than the place."""
    geometry, relation = editor.geometry, rng.choice(RELATIONS)
    things = [each for each in editor.snapshot if geometry.role(each) == "object" and not each.parent]
    suits = {
        "on": lambda asset: any(not surface.inside for surface in asset.surfaces),
        "in": lambda asset: any(surface.inside for surface in asset.surfaces),
        "under": lambda asset: (asset.mount == "floor" and "table" in asset.name) or asset.name == "desk",
    }.get(relation, lambda asset: True)
    anchors = [each for each in things if suits(geometry.asset(each))]
    if len(anchors) < (2 if relation == "between" else 1):
        return None
    anchors = rng.sample(anchors, 2 if relation == "between" else 1)
    is_furniture = all(geometry.asset(each).mount == "floor" for each in anchors)
    mounts = ("floor", "surface") if relation in SIDES and is_furniture else ("surface",)
    kinds = [name for name, size in sizes.items() if KINDS[name].mount in mounts and size.max() < 130]
    return relation, anchors, rng.choice(kinds)


def is_feasible(editor, relation, anchors, kind, rng):
    """Tries poses at random where the relation holds, upright and wholly on one surface."""
    library, snapshot = editor.workspace.library, editor.snapshot
    thing = mesh_actor(library, "probe", kind, library.build(kind))
    size = np.ptp(library.mesh(thing.mesh.mesh).bounds, axis=0)
    surfaces = [
        (each, surface)
        for each in (anchors if relation in ("on", "in") else snapshot)
        if each.mesh and each.mesh.mesh
        for surface in library.mesh(each.mesh.mesh).surfaces
    ]
    box = editor.box(anchors[0].id)
    if relation in ("on", "in"):
        surfaces = [pair for pair in surfaces if pair[1].inside == (relation == "in")]
    else:
        foot = min(editor.box(each.id)[0, 2] for each in anchors)
        surfaces = [pair for pair in surfaces if abs(level_of(*pair) - foot) < 2 and covers(*pair, box.mean(0)[None])]
        # The ground beyond a room's wall is no place for what belongs beside something in the room.
        surfaces = [pair for pair in surfaces if editor.geometry.role(pair[0]) != "ground"] or surfaces
    for _ in range(BLIND_TRIES if surfaces else 0):
        owner, surface = rng.choice(surfaces)
        yaw = anchors[0].transform.rotation[1] + rng.choice([0, 90])
        half = np.ptp(Transform(rotation=(0, yaw, 0)).apply(corners(size)), axis=0)[:2] / 2
        if (point := blind_point(editor, relation, anchors, owner, surface, half, rng)) is None:
            continue
        pose = Transform((*point, level_of(owner, surface)), (0.0, yaw, 0.0))
        probe = replace(thing, transform=pose)
        if covers(owner, surface, pose.apply(corners(size))) and not in_doorway(editor, point, half):
            near = editor.geometry.meshes_near(editor.geometry.box(probe), 1)
            if not met_by(near, library, probe, 0.0, (0, 0, 0.1)):
                return True
    return False


def blind_point(editor, relation, anchors, owner, surface, half, rng):
    spread = np.array([rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)])
    if relation in ("on", "in"):
        return owner.transform.apply(np.add(surface.center, (*spread * surface.size, 0)))[:2]
    box = editor.box(anchors[0].id)[:, :2]
    middle, extent = box.mean(0), np.ptp(box, axis=0)
    if relation == "under":
        return middle + spread * extent * 0.8
    if relation == "between":
        return middle + (editor.middle(anchors[1].id)[:2] - middle) * rng.uniform(0.25, 0.75) + spread * 10
    looking, asset = editor.snapshot.view.rotation[1], editor.geometry.asset(anchors[0])
    front = anchors[0].transform.rotation[1] if asset.has_front else looking + 180
    yaws = {"left_of": looking - 90, "right_of": looking + 90, "in_front_of": front, "behind": front + 180}
    yaw = np.radians(yaws.get(relation, rng.uniform(0, 360)))
    way = np.array([np.cos(yaw), np.sin(yaw)])
    gap = rng.uniform(0.5, 2) if relation == "against" else rng.uniform(2, 25)
    return middle + way * ((extent / 2 + half + gap) / np.maximum(np.abs(way), 1e-6)).min()


def corners(size):
    return np.array([[x, y, 0] for x in (-0.5, 0.5) for y in (-0.5, 0.5)]) * size


def level_of(owner, surface):
    return float(owner.transform.apply(np.array(surface.center))[2])


def covers(owner, surface, points):
    local = np.linalg.solve(owner.transform.linear(), (points - owner.transform.location).T).T
    reach = np.abs(local - surface.center)[:, :2] / np.divide(surface.size, 2)
    return bool((np.linalg.norm(reach, axis=1) if surface.round else reach).max() <= 1)


def in_doorway(editor, point, half):
    doors = (editor.box(each.id)[:, :2] for each in editor.snapshot if editor.geometry.kind(each) == "door")
    return any(((box[0] - 80 - half < point) & (point < box[1] + 80 + half)).all() for box in doors)


def drift(editor, actor_id):
    """The furthest that a corner of its box goes in two seconds."""
    before = editor.box(actor_id)
    with editor.run() as run:
        run.call("simulate", {"seconds": 2, "target": actor_id, "solver": "mujoco"})
        assert run.error is None, run.error
        return float(np.linalg.norm(run.context.geometry.box(run.snapshot[actor_id]) - before, axis=1).max())


def soundness(workspace, count, rng, verbose):
    library = workspace.library
    loose = [name for name, kind in KINDS.items() if kind.role == "object" and kind.mount in ("floor", "surface")]
    sizes = {name: np.ptp(library.mesh(library.build(name)).bounds, axis=0) for name in loose}
    tally, editor, used = Counter(), None, PER_SCENE
    while tally["feasible"] < count:
        if used >= PER_SCENE:
            editor, used = new_scene(workspace, rng), 0
        used += 1
        if not (request := new_request(editor, rng, sizes)) or not is_feasible(editor, *request, rng):
            continue
        relation, anchors, kind = request
        tally["feasible"] += 1
        name = f"{kind} {relation} {' and '.join(each.label for each in anchors)}"
        try:
            anchor = [each.id for each in anchors] if anchors[1:] else anchors[0].id
            added = editor.add(kind, relation=relation, anchor=anchor)
        except Refused as error:
            problem = str(error)
        else:
            tally["made"] += 1
            near = editor.geometry.meshes_near(editor.box(added), 1)
            if found := faults(near, library, editor[added]):
                tally["faulty"] += 1
            moved = drift(editor, added)
            tally["held"] += moved <= 1
            problem = ", ".join(found) or (f"moved {moved:.1f} cm" if moved > 1 else "")
        if problem and verbose:
            print(f"  {name}: {problem}", flush=True)
    print(f"made: {tally['made']} of {tally['feasible']} feasible placements")
    print(f"overlapping by 2 mm or floating: {tally['faulty']}")
    print(f"within 1 cm after 2 s of physics: {tally['held']} of {tally['made']}")


def speed(workspace, rng):
    """A stored `add` beside or on a thing, among 1,000 things and, as the baseline, among 10."""
    medians = []
    for tables in (2, 200):
        editor = Editor(workspace, "empty")
        ids = editor("add", asset="dining table", count=tables, arrangement="grid", gap=90).changes.added
        for kind in ("mug", "book", "vase", "bowl"):
            editor("add", asset=kind, relation="on", anchor=ids)
        times = []
        for _ in range(60):
            kind, relation = rng.choice([("apple", "on"), ("plate", "on"), ("chair", "next_to"), ("bin", "under")])
            started = time.perf_counter()
            editor("add", asset=kind, relation=relation, anchor=rng.choice(ids))
            times.append(1000 * (time.perf_counter() - started))
            editor("undo")
        medians.append(statistics.median(times))
        print(f"placing one among {5 * tables:,}: median {medians[-1]:.1f} ms, p90 {np.percentile(times, 90):.1f} ms")
    print(f"ratio: {medians[1] / medians[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="name each placement that failed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        speed(workspace, random.Random(options.seed))
        if options.count:
            soundness(workspace, options.count, random.Random(options.seed), options.verbose)


if __name__ == "__main__":
    main()
