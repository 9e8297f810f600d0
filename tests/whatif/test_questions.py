"""what_if against closed forms, and apply_outcome against what it promised."""

import io
import math

import msgspec
import numpy as np
import pytest
from PIL import Image

from scenewright.core.errors import Ambiguous, Cancelled, Conflict, InvalidInput, NotFound, Refused, Unavailable
from scenewright.scene.whereabouts import whereabouts
from scenewright.whatif import archive
from tests.editor import Editor
from tests.solids import rotation_of
from tools.run import Run
from tools.whatif import asking

G = 981.0
ALONG_X = {"X": 1, "Y": 0, "Z": 0}


@pytest.fixture(autouse=True)
def blank_pictures(monkeypatch):
    """Drawing takes longer than the physics. test_service.py looks at real ones."""
    monkeypatch.setattr(asking, "picture_of", lambda *_: Image.new("RGB", (16, 9)))


def ask(editor, **arguments):
    head = editor.session.head
    editor("what_if", **arguments)
    assert editor.session.head is head and editor.session.preview is None
    return editor.step.result


def with_tower(editor, x=0, name="block"):
    for level in range(4):
        editor.add("cube", (x, 0, 6 * level), height=6, label=f"{name} {level}")


def test_a_block_topples_at_the_speed_that_mechanics_gives(ground):
    ground.add("cube", (0, 0, 0), depth=10, width=30, height=40)
    ground("set_physics", target="cube", friction=2, bounce=0)
    # Its momentum about the leading edge is kept, and must lift its middle over that edge.
    radius = math.hypot(5, 20)
    threshold = math.sqrt(2 * G * (radius - 20) * 4 / 3 * radius**2) / 20
    exact = {"direction": ALONG_X, "scatter": 0, "speed": threshold * 1.1, "sweep": "speed"}
    result = ask(ground, action="push", target="cube", worlds=36, **exact)
    assert [each["name"] for each in result["varied"]] == ["speed"]
    assert result["works"]["high"] == pytest.approx(threshold, rel=0.04) and result["works"]["share"] == 1


def test_a_tile_on_a_slope_lets_go_at_the_tangent_of_its_angle(ground):
    tilt = {"Pitch": 20, "Yaw": 0, "Roll": 0}
    ground.add("cube", (0, 0, 20), depth=100, width=50, height=2, label="ramp", rotation=tilt)
    up = rotation_of(ground["ramp"].transform.rotation).apply([0, 0, 1])
    ground.add("cube", ((0, 0, 20) + 2 * up).tolist(), depth=10, width=10, height=3, label="tile", rotation=tilt)
    ground("set_physics", target=["ramp", "tile"], friction=0.6)
    ground("lock", target="ramp")
    result = ask(ground, action="nothing", target="tile", worlds=48)
    assert result["curve"]["name"] == "friction" and result["free"] == ["tile"]
    assert result["works"]["low"] == pytest.approx(100 * math.tan(math.radians(20)) / 0.6, abs=4)


@pytest.fixture(scope="module")
def court(workspace):
    editor = Editor(workspace, "empty")
    editor.add("bin", (200, 0, 0))
    editor.add("ball", (0, 0, 0), height=5)
    editor("set_physics", target="ball", bounce=0)
    return editor


def test_the_best_throw_is_the_ballistic_one_and_every_outcome_ends_as_told(court):
    result = ask(court, action="throw", target="ball", anchor="bin", angle=60, scatter=0.2, worlds=48)
    rise = court.box("bin")[1, 2] - 27.5
    speed = 200 / math.cos(math.radians(60)) * math.sqrt(G / 2 / (200 * math.tan(math.radians(60)) - rise))
    assert result["works"]["best"] == pytest.approx(speed, rel=0.02)
    assert result["works"]["high"] - result["works"]["low"] < 0.12 * speed
    assert sum(result["curve"]["successes"]) == result["successes"]
    assert {each["success"] for each in result["outcomes"]} == {True, False}
    before = court.snapshot
    for outcome in result["outcomes"]:
        revision = court("apply_outcome", outcome=outcome["id"]).revision
        assert outcome["caption"].startswith(f"The ball ends {whereabouts(court.geometry, court['ball'])}")
        assert ("in the bin" in court("describe", target="ball").summary) == outcome["success"]
        assert len(court.session.past.motion(revision).frames) > 20
        court("undo")
        assert court.snapshot == before


def test_what_lies_against_a_bin_is_not_in_it(ground):
    ground.add("bin", (0, 0, 0))
    ground.add("ball", (12, 12, 0), height=4)
    assert whereabouts(ground.geometry, ground["ball"]) == "on the ground"


def test_an_outcome_is_refused_once_something_in_its_way_has_changed(ground):
    ground.add("bowl", (0, 0, 0))
    ask(ground, action="drop", asset="green ball", anchor="bowl", height=30, worlds=2)
    ground("paint", target="bowl", color="red")
    ground.add("chair", (300, 0, 0))
    ground.add("book", (0, 0, 35))
    ground.refuses(Conflict, r"changed .*\(the book\)", "apply_outcome", outcome=1)
    ground("undo")
    ground("set_physics", target="bowl", friction=0.1)
    ground.refuses(Conflict, r"\(the bowl\)", "apply_outcome", outcome="success")
    ground("undo")
    ground.refuses(NotFound, r"Choose w1-1 \(success\)", "apply_outcome", outcome="failure")
    assert "Added a green ball in the bowl" in ground("apply_outcome", outcome="success").summary


def test_a_stack_is_found_by_that_word_and_the_same_seed_gives_the_same_answer(ground):
    with_tower(ground)
    ground.add("chair", (200, 0, 0))
    first, again, other = (ask(ground, target="this stack", strength="hard", worlds=4, seed=n) for n in (1, 1, 2))
    assert sorted(first["free"]) == [f"block {level}" for level in range(4)] and 0 < first["successes"] < 4

    def values(result):
        return [(each["caption"], each["value"], each["share"]) for each in result["outcomes"]]

    assert values(first) == values(again) != values(other)
    ground("apply_outcome", outcome="failure")
    assert ground.box("block 3")[0, 2] < 16
    ground("undo")
    with_tower(ground, 100, "brick")
    ground("describe", target="chair")
    ground.refuses(Ambiguous, "brick 3", "what_if", target="the tower")


def test_a_bump_moves_the_table_under_what_is_named(ground):
    ground.add("dining table", (0, 0, 0))
    ground("add", asset="cube", height=20, width=4, depth=4, relation="on", anchor="table")
    weak, strong = (ask(ground, action="bump", target="cube", speed=speed, worlds=4) for speed in (5, 300))
    assert weak["free"] == ["dining table", "cube"] and weak["successes"] == 4 > strong["successes"]
    up, summary = strong["successes"], ground.step.summary
    assert summary.startswith(f"The cube stays up in {up} of 4 worlds") and "succeeds" not in summary
    assert f"In {4 - up}, the cube topples or falls." in summary


def test_worlds_that_go_wrong_or_never_rest_are_counted(ground, monkeypatch):
    ground.add("cube", (0, 0, 0))
    task = ground.workspace.simulator.task

    def spoilt(*args, **options):
        for item in task(*args, **options):
            if hasattr(item, "trusted"):
                item = msgspec.structs.replace(item, trusted=np.arange(6) > 1, at_rest=np.arange(6) > 2)
            yield item

    monkeypatch.setattr(ground.workspace.simulator, "task", spoilt)
    result = ask(ground, target="cube", strength="gentle", worlds=6)
    assert (result["diverged"], result["unsettled"], result["successes"], result["share"]) == (2, 1, 4, 1)
    assert "In 2 more the solver became unstable" in ground.step.summary and "In 1, things" in ground.step.summary


def test_it_tells_its_progress_and_can_be_stopped(court):
    shares = []

    def on_progress(text, share):
        shares.append(share)
        if share:
            run.cancel.cancel()

    with Run(court.session, court.workspace.simulator, on_progress=on_progress) as run, pytest.raises(Cancelled):
        run.call("what_if", {"action": "throw", "target": "ball", "anchor": "bin", "worlds": 512})
    assert shares[0] == 0 < shares[-1] < 0.5


@pytest.mark.parametrize(
    ("error", "match", "arguments"),
    [
        (InvalidInput, "2048", {"target": "ball", "worlds": 10**6}),
        (InvalidInput, "throw or drop", {"asset": "ball"}),
        (InvalidInput, "needs an anchor", {"target": "ball", "success": "in"}),
        (InvalidInput, "action drop", {"target": "ball", "sweep": "height"}),
        (InvalidInput, "own anchor", {"action": "throw", "target": "ball", "anchor": "ball"}),
        (Refused, "cannot be nudged|cannot be moved", {"target": "ground"}),
        (NotFound, "stack", {"target": "the stack"}),
    ],
)
def test_what_makes_no_sense_is_refused(court, error, match, arguments):
    court.refuses(error, match, "what_if", **arguments)


def test_too_much_work_is_refused_with_the_limit(ground):
    for index in range(17):
        ground.add("cube", (30 * index, 0, 0))
    ground.refuses(Refused, "limit is 1,927 worlds", "what_if", target="all cubes", worlds=2048)


def test_old_batches_go_and_bad_files_are_named(ground, monkeypatch):
    ground.refuses(NotFound, "Run what_if first", "apply_outcome", outcome="1")
    ground.add("cube", (0, 0, 0))
    monkeypatch.setattr(archive, "KEPT", 1)
    for _ in range(2):
        with ground.run() as run:
            run.call("what_if", {"action": "nothing", "target": "cube", "worlds": 1})
    assert Image.open(io.BytesIO(run.picture)).format == "JPEG"
    ground.refuses(NotFound, "no batch", "apply_outcome", outcome="w1-1")
    (index,) = (ground.session.past.data_folder / "what-if" / ground.session.id).glob("*/*.msgpack")
    for content, match in ((msgspec.msgpack.encode({"format": 2}), "newer"), (b"\xc1", "damaged")):
        index.write_bytes(content)
        ground.refuses(Unavailable, match, "apply_outcome", outcome="w2-1")
