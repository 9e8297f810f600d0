"""Characters on a level. What the stand-in editor itself holds is the reference."""

import numpy as np
import pytest

from scenewright.scene.actors import light_pose


def places(level, name="luxo"):
    dump = level.person.dump().values()
    return {
        each["label"]: np.array([each["location"][axis] for axis in "XYZ"]) for each in dump if name in each["label"]
    }


def test_luxos_shapes_and_light_hop_with_it_and_one_undo_brings_them_back(level, monkeypatch):
    monkeypatch.setattr("tools.playing._LONGEST_JOURNEY", 0)
    level.add("floor", at=(3000, 3000, 0), width=600, depth=600)
    luxo = level.add("luxo", at=(2900, 3000, 0))
    before = places(level)
    level("go", target=luxo, location={"X": 3020, "Y": 3000, "Z": 0})
    assert all(80 < (place - before[label])[0] < 160 for label, place in places(level).items())
    level("set_joints", target=luxo, values={"base_yaw": 40, "elbow": -60})
    actor = level.fresh(luxo)
    bulb = actor.transform.apply(np.array(light_pose(level.workspace.library, actor, actor.lights[0]).location))
    assert min(np.linalg.norm(place - bulb) for place in places(level).values()) < 0.1
    level("undo", steps=2)
    assert np.array(list(places(level).values())) == pytest.approx(np.array(list(before.values())), abs=0.01)


def test_a_persons_shapes_walk_and_the_pose_outlasts_reading_back(level, monkeypatch):
    monkeypatch.setattr("tools.playing._LONGEST_JOURNEY", 0)
    level.add("floor", at=(3000, 3000, 0), width=600, depth=600)
    person = level.add("person", at=(2900, 3000, 0))
    before = places(level, "person")
    level("go", target=person, location={"X": 3020, "Y": 3000, "Z": 0})
    assert len(before) > 12 and all(
        80 < (place - before[label])[0] < 160 for label, place in places(level, "person").items()
    )
    assert level.fresh(person).mesh.joints == level[person].mesh.joints
    level("undo")
    assert np.array(list(places(level, "person").values())) == pytest.approx(np.array(list(before.values())), abs=0.01)
