"""Joints, friction and bounce on a level. What the stand-in editor itself holds is the reference."""

import numpy as np
import pytest

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.engine import editing
from scenewright.reflection.calls import invoke

OUTSIDE = (3000, 3000, 0)


def places(level, label):
    dump = sorted((each["label"], each["location"]) for each in level.person.dump().values() if label in each["label"])
    return np.array([[place[axis] for axis in "XYZ"] for _, place in dump])


def test_shapes_follow_joints_through_edits_and_either_undo(level):
    fridge = level.add("fridge", at=OUTSIDE, rotation={"Yaw": 90})
    level("resize", target=fridge, factor=1.5, along="width")
    shut = places(level, "fridge")
    level("set_joints", target=fridge, values={"freezer drawer": 30})
    assert {tuple(each) for each in (places(level, "fridge") - shut).round(2).tolist()} == {(0, 0, 0), (0, 30, 0)}
    level("set_joints", target=fridge, values={"door": 40})
    level("set_joints", target=fridge, values={"door": 90})
    real = [each["bounds"]["max"]["Y"] for each in level.person.dump().values() if "fridge part" in each["label"]]
    assert max(real) == pytest.approx(3000 + 31 + 70 * 1.5, abs=0.1)
    level.person.undo()
    assert level.fresh(fridge).mesh.joints == pytest.approx((40, 30), abs=1e-3)
    level("open", target=fridge, close=True)
    assert places(level, "fridge") == pytest.approx(shut, abs=0.01)
    level("undo")
    level.person.mute("K2_SetActorTransform")
    level.refuses(Unavailable, "no change to the joints", "open", target=fridge)
    assert level.fresh(fridge).mesh.joints == pytest.approx((40, 30), abs=1e-3)


def test_a_frame_of_motion_is_one_request_and_is_taken_back(level):
    stand = level.add("nightstand", at=OUTSIDE)
    shut = places(level, "nightstand")
    with pytest.raises(KeyboardInterrupt), editing(level.session.level, level.connection.catalog) as engine:
        engine.write_joints({stand: (5.0,)})
        level.person.reset_traffic()
        engine.write_poses([stand], np.add([OUTSIDE], (0, 7, 0)), np.array([[0, 0, 0, 1.0]]), {stand: (20.0,)})
        moves = {tuple(each) for each in (places(level, "nightstand") - shut).round(2).tolist()}
        assert moves == {(0, 7, 0), (20, 7, 0)} and level.person.counts()["requests"] == 1
        raise KeyboardInterrupt
    assert places(level, "nightstand") == pytest.approx(shut, abs=0.01) and level.fresh(stand).mesh.joints == ()


def test_friction_and_bounce_outlast_reading_back_and_a_restart(level):
    ids = [level["Crate"].id, level.add("ball", at=OUTSIDE)]
    calls = [
        invoke("MeshPhysicsLibrary", f"Set{name}", Component=f"{each}.RootComponent", **{name: value})
        for each in ids
        for name, value in (("Friction", 0.05), ("Bounce", 0.8))
    ]
    level("call_api", begin=calls)
    level.restart()
    assert [(level.fresh(each).mesh.friction, level[each].mesh.bounce) for each in ids] == [(0.05, 0.8)] * 2
    level("undo")
    assert [level.fresh(each).mesh.friction for each in ids] == [None, None]
