"""Samples' scenes, which need no renderer."""

import dataclasses

import numpy as np

from scenewright.scene.geometry import Geometry
from tests.editor import Editor
from tools.catalog import TOOLS
from tools.datasets.building import build
from tools.datasets.calls import STEP_TOOLS
from tools.datasets.chance import Dice
from tools.datasets.checking import order_of

STONES = {
    "version": 1,
    "name": "stones",
    "parameters": {"count": {"type": "count", "min": 1, "max": 9, "default": 2}},
    "nodes": {
        "land": {"type": "area", "width": 300},
        "spots": {"type": "sample_surface", "area": "land", "density": 4},
        "some": {"type": "take", "points": "spots", "count": "$count"},
        "cubes": {"type": "spawn", "points": "some", "assets": ["cube"]},
    },
}


def samples(editor, count, **written):
    order = order_of(written, editor.snapshot, editor.workspace.library)
    with editor.run() as run:
        drafts = (run.context.draft.fork(editor.snapshot) for _ in range(count))
        return [build(dataclasses.replace(run.context, draft=each), order, Dice((i,))) for i, each in enumerate(drafts)]


def test_rearranged_things_and_distractors_neither_collide_nor_float(workspace):
    table = Editor(workspace, "tabletop")
    distractors = {"count": 4, "asset": ["dice", "ball"]}
    for built in samples(table, 2, randomize={"layout": True, "distractors": distractors}):
        geometry = Geometry(built.snapshot, workspace.library)
        things = [each for each in built.snapshot if geometry.role(each) == "object"]
        assert len(built.distractors) == 4 and built.snapshot[table["mug"].id].transform != table["mug"].transform
        for each in things:
            assert [under.label for under in geometry.supports(each)] == [
                "ground" if each.label == "table" else "table"
            ]
            assert not list(geometry.collisions(geometry.body(each), {each.id}))


def test_lighting_leaves_the_layout_and_cameras_as_they_were_drawn(workspace):
    table = Editor(workspace, "tabletop")
    (plain,), (lit,) = (samples(table, 1, randomize=["layout", *more]) for more in ([], ["lighting", "materials"]))
    assert (plain.layout, plain.plan.shots) == (lit.layout, lit.plan.shots) and plain.snapshot != lit.snapshot


def test_small_objects_that_lie_far_apart_are_neither_specks_nor_the_whole_picture(ground):
    for built in samples(ground, 3, objects=[{"asset": "dice", "count": 3, "spread": 300}]):
        geometry, (shot,) = Geometry(built.snapshot, ground.workspace.library), built.plan.shots
        boxes = np.array([geometry.box(each) for each in built.snapshot if geometry.kind(each) == "dice"])
        distances = np.linalg.norm(boxes.mean(1) - shot.pinhole.location, axis=1)
        assert len(boxes) == 3 and 2.5 < distances.min() / np.ptp(boxes, axis=1).max() < 30


def test_steps_that_vary_only_the_looks_give_one_layout_and_so_one_split(ground):
    def splits(step):
        return list(order_of({"steps": [step]}, ground.snapshot, ground.workspace.library).splits)

    assert splits({"light": {"time": {"min": 8, "max": 17}}}) == ["train"]
    assert splits({"add": {"asset": {"one_of": ["mug", "bowl"]}}}) == ["train", "val", "test"]


def test_the_scenes_own_generator_runs_again_for_each_sample(ground):
    ground("generate", graph=STONES)
    every = samples(ground, 3, generator={"params": {"count": [4, 6]}})
    counts = np.array([sum(thing.category == "cube" for thing in each.plan.things) for each in every])
    assert len({each.layout for each in every}) == 3 and ((counts >= 4) & (counts <= 6)).all()
    assert len({each.layout for each in samples(ground, 2, reseed=False)}) == 1


def test_a_step_may_replace_a_thing(ground):
    ground.add("cube")
    (built,) = samples(ground, 1, steps=[{"replace": {"target": "cube", "asset": "mug"}}])
    assert {"cube", "mug"} & {each.label for each in built.snapshot} == {"mug"}
    assert set(STEP_TOOLS) <= TOOLS.keys()
