"""MuJoCo Warp against formulas and against the C engine. The first run on a machine compiles kernels for minutes."""

import numpy as np
import pytest
from msgspec import structs

from scenewright.physics.simulator import _has_nvidia_driver
from scenewright.scene.snapshot import Snapshot
from tests.physics.scenes import added, floor, location, plain, put, slope, with_mesh

pytestmark = pytest.mark.timeout(1200)


@pytest.fixture
def calm_scene(library):
    """Falling, sliding and landing, of every kind of shape, with nothing chaotic."""
    scene, _ = slope(library, 25, "box", friction=0.3)
    landing = [
        put(library, "sphere", plain(library, "sphere", 20), (0, 400, 30)),
        put(library, "cylinder", plain(library, "cylinder", 20), (100, 400, 10)),
        put(library, "hull", plain(library, "cylinder", 20), (200, 400, 5), (0, 40, 0), (1, 2, 1)),
    ]
    table = put(library, "table", plain(library, "box", (600, 200, 20)), (0, 400, -20), mobility="Static")
    return added(
        scene, table, *landing, put(library, "falling", plain(library, "box", 20), (0, -500, 600), (20, 30, 40))
    )


def assert_agrees_with_the_c_engine(frame, reference):
    assert frame.solver == "warp"
    assert frame.ids == reference.ids and len(frame.ids) == 5
    gaps = dict(zip(frame.ids, np.linalg.norm(frame.locations - reference.locations, axis=1), strict=True))
    # A block that slides fast skips along in tiny hops, which the two solvers' rounding times differently.
    assert gaps.pop("thing") < 0.01 * np.linalg.norm(location(reference, "thing"))
    assert max(gaps.values()) < 0.1
    assert frame.quats == pytest.approx(reference.quats, abs=0.005)
    assert 600 - location(frame, "falling")[2] == pytest.approx(981 / 2, rel=0.01)


def test_warp_agrees_with_the_c_engine(run, calm_scene):
    progress = []
    frames = run(calm_scene, 1, "warp", on_progress=progress.append)
    assert_agrees_with_the_c_engine(frames[-1], run(calm_scene, 1)[-1])
    assert "Warp" in progress[0]


def test_warp_makes_room_for_more_contacts_than_it_expected(library, settle):
    # A raft of 100 boxes is one body with no contacts at first, and 400 when it lands.
    rows = np.array([(x * 11, y * 11, -15, 0, 0, 0, 1, 1, 1, 1) for x in range(-5, 5) for y in range(-5, 5)], "<f4")
    box = plain(library, "box", 10, bounce=0.05)
    raft = structs.replace(with_mesh(put(library, "raft", box, (0, 0, 20)), instances=rows.tobytes()), parent="mast")
    frame = settle(Snapshot([floor(library), put(library, "mast", box, (0, 0, 20)), raft]), 1, solver="warp")
    assert location(frame, "mast") == pytest.approx((0, 0, 15), abs=0.1)


def test_auto_takes_warp_on_cuda(run, calm_scene):
    if not (_has_nvidia_driver() and pytest.importorskip("warp").is_cuda_available()):
        pytest.skip("needs an NVIDIA GPU with CUDA")
    assert_agrees_with_the_c_engine(run(calm_scene, 1, "auto")[-1], run(calm_scene, 1)[-1])
