"""The parity report's words and refusals. tests/physics/test_warp.py runs it on both solvers."""

import re

import pytest

from scenewright.core.errors import InvalidInput, NotFound, Refused
from scenewright.physics.parity import Gap
from tools.parity import _verdict


@pytest.mark.parametrize(
    ("gap", "told", "untold"),
    [
        ((0.002, 0.0, None, 30.0, 0.001), "agree: over 1 s they differ by at most 0.02 mm .* not chaotic.$", "part"),
        ((0.0, 0.0, None, 0.03, 0.001), "agree.*Nothing moved", "part"),
        ((12.0, 90.0, 0.4, 30.0, 8.0), "1 mm after 0.40 s, and by up to 120 mm.*is chaotic.*cube 80 mm off", "lies in"),
        ((0.3, 2.0, 0.8, 30.0, 0.001), "not chaotic. For the cube, the difference lies in the solvers", "agree"),
    ],
)
def test_the_verdict_blames_the_scene_only_if_it_is_chaotic(ground, gap, told, untold):
    gaps = [Gap(ground.add("cube"), *gap)]
    verdict = _verdict(ground.snapshot, gaps, 1)
    assert re.search(told, verdict) and untold not in verdict


@pytest.mark.parametrize(
    ("error", "match", "arguments"),
    [
        (Refused, "Nothing here is free to move", {}),
        (Refused, "cannot be nudged", {"nudge": "ground"}),
        (NotFound, "unicorn", {"target": "unicorn"}),
        (InvalidInput, "30", {"seconds": 600}),
    ],
)
def test_what_cannot_be_compared_is_refused(ground, error, match, arguments):
    ground.refuses(error, match, "parity", **arguments)
