"""The `Simulator`'s promises: frames, limits, stopping, and its processes."""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from msgspec import structs

from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, InvalidInput, NotFound, Refused, Unavailable
from scenewright.physics import simulator as module
from scenewright.physics.pool import MAX_RUNS
from scenewright.physics.simulator import FRAME_RATE, MAX_BODIES, MAX_SECONDS, Simulator
from scenewright.scene.snapshot import Snapshot
from tests.physics.scenes import added, floor, location, plain, put, with_mesh


@pytest.fixture
def drop(library):
    box = plain(library, "box", 20)
    return Snapshot(
        [floor(library), put(library, "box", box, (0, 0, 50), (10, 0, 20)), put(library, "still", box, (300, 0, 0))]
    )


@pytest.fixture
def own_processes(library):
    """A new simulator, and a function that lists the processes started since."""
    before = set(psutil.Process().children())
    simulator = Simulator(library)
    yield simulator, lambda: list(set(psutil.Process().children()) - before)
    simulator.close()


@pytest.mark.parametrize("seconds", [1e-9, 0.01, 0.1, 0.25, 1, 1.0001])
@pytest.mark.parametrize("moving", [None, []])
def test_frames_come_at_the_frame_rate_and_end_on_time(run, drop, seconds, moving):
    *regular, last = (frame.time for frame in run(drop, seconds, moving=moving))
    assert last == seconds
    assert regular == pytest.approx([(n + 1) / FRAME_RATE for n in range(len(regular))])
    assert 0 < last - len(regular) / FRAME_RATE < 1.1 / FRAME_RATE


def test_until_rest_stops_where_a_full_run_ends_up(run, drop):
    short, full = run(drop, 10, until_rest=True), run(drop, 10)
    assert [frame.at_rest for frame in short] == [False] * (len(short) - 1) + [True]
    assert len(short) < len(full) == 10 * FRAME_RATE
    assert short[-1].ids == full[-1].ids == ("box",)
    assert short[-1].locations == pytest.approx(full[-1].locations, abs=0.05)


def test_runs_at_the_same_time_give_identical_results(run, drop):
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(lambda _: run(drop, 2)[-1], range(3))
    assert all(np.array_equal(first.locations, f.locations) and np.array_equal(first.quats, f.quats) for f in others)


@pytest.mark.parametrize("text", ['<body name="x"/>', 'a & b\'s "c" ]]>', "의자\n\0"])
def test_labels_and_ids_are_only_text(settle, drop, text):
    scene = drop.changed({"box": None, text: structs.replace(drop["box"], id=text, label=text)})
    assert settle(scene).ids == (text,)


@pytest.mark.parametrize("seconds", [0, -1, math.nan, math.inf, MAX_SECONDS + 1])
def test_a_bad_duration_is_refused_at_once(simulator, drop, seconds):
    with pytest.raises(InvalidInput, match="at most 600"):
        simulator.run(drop, seconds)


def test_unknown_names_are_refused_at_once(simulator, drop):
    with pytest.raises(InvalidInput, match="Did you mean 'mujoco'"):
        simulator.run(drop, 1, solver="mojoco")
    with pytest.raises(NotFound, match="'nobody'"):
        simulator.run(drop, 1, moving=["nobody"])


def test_too_many_bodies_are_refused_unless_a_few_are_named(library, simulator, settle):
    box = plain(library, "box", 10)
    boxes = [put(library, f"box{n}", box, (n % 25 * 20, n // 25 * 20, 5)) for n in range(MAX_BODIES + 1)]
    scene = Snapshot([floor(library), *boxes])
    with pytest.raises(Refused, match="501 objects"):
        simulator.run(scene, 1)
    assert settle(scene, moving=["box7"]).ids == ("box7",)
    assert len(settle(scene.changed({"box7": None})).ids) == MAX_BODIES


def test_too_many_shapes_are_refused(library, simulator, drop):
    rows = np.tile(np.array([500, 0, 0, 0, 0, 0, 1, 1, 1, 1], "<f4"), 20_001)
    heap = with_mesh(put(library, "heap", plain(library, "box", 20)), instances=rows.tobytes())
    with pytest.raises(Refused, match="collision shapes"):
        simulator.run(added(drop, heap), 1)


def test_a_scene_far_from_the_origin_behaves_the_same(library, settle):
    far = np.array([1e6, -1e6, 1e5])
    ground = put(library, "floor", plain(library, "box", (200, 200, 20), role="floor"), tuple(far - (0, 0, 20)))
    box = put(library, "box", plain(library, "box", 20), tuple(far + np.array([0, 0, 30])))
    assert location(settle(Snapshot([ground, box])), "box") == pytest.approx(far, abs=0.1)


def test_cancelling_stops_a_run_and_keeps_the_process(own_processes, drop):
    simulator, processes = own_processes
    cancel = CancelToken()
    frames = simulator.run(drop, MAX_SECONDS, solver="mujoco", cancel=cancel)
    next(frames)
    started = processes()
    cancel.cancel()
    with pytest.raises(Cancelled):
        next(frames)
    assert len(list(simulator.run(drop, 1, solver="mujoco"))) == FRAME_RATE
    assert processes() == started


def test_cancelling_while_warp_starts_ends_its_process(own_processes, drop):
    simulator, processes = own_processes
    cancel = CancelToken()
    with pytest.raises(Cancelled):
        next(simulator.run(drop, 1, solver="warp", cancel=cancel, on_progress=lambda _: cancel.cancel()))
    assert processes() == []


def test_abandoned_runs_give_their_process_back(own_processes, drop):
    simulator, processes = own_processes
    for _ in range(MAX_RUNS + 1):
        next(simulator.run(drop, 10, solver="mujoco"))
    assert len(processes()) == 1
    simulator.close()
    assert processes() == []


@pytest.mark.parametrize("stop", ["crash", "close"])
def test_a_run_that_loses_its_process_fails_and_the_next_works(own_processes, drop, stop):
    simulator, processes = own_processes
    frames = simulator.run(drop, 10, solver="mujoco")
    next(frames)
    processes()[0].kill() if stop == "crash" else simulator.close()
    with pytest.raises(Unavailable, match="physics solver"):
        list(frames)
    assert list(simulator.run(drop, 1, solver="mujoco"))[-1].ids == ("box",)


def test_auto_without_cuda_takes_the_c_engine_in_a_small_process(own_processes, drop, monkeypatch):
    monkeypatch.setattr(module, "_has_nvidia_driver", lambda: False)
    simulator, processes = own_processes
    assert {frame.solver for frame in simulator.run(drop, 1)} == {"mujoco"}
    (process,) = processes()
    assert process.memory_info().rss < 150e6


@pytest.mark.parametrize(("name", "absent"), [("simulator", "mujoco"), ("simulator", "warp"), ("host", "warp")])
def test_a_solver_is_not_imported_until_it_is_used(name, absent):
    check = f"import sys, scenewright.physics.{name}; sys.exit({absent!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
