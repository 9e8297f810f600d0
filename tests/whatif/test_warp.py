"""MuJoCo Warp compiles its kernels for minutes on a machine's first run."""

import pytest

from scenewright.scene.whereabouts import whereabouts

pytestmark = pytest.mark.timeout(1200)


def test_an_outcome_from_warp_ends_as_it_did_in_the_batch(ground):
    ground.add("cube", (0, 0, 0), height=10, label="block")
    ground.add("cube", (0, 0, 10), height=3, label="die")
    ground("what_if", action="push", target="die", scatter=0, speed=90, worlds=2, solver="warp")
    result = ground.step.result
    assert result["solver"] == "warp" and sum(each["worlds"] for each in result["outcomes"]) == 2
    ground("apply_outcome", outcome="failure")
    assert ground.step.result["solver"] == "warp"
    assert ground.step.result["caption"].endswith(whereabouts(ground.geometry, ground["die"]))
