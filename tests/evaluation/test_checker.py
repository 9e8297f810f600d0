"""The checker against scenes made by hand, whose truth is plain from their coordinates."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from evaluation.cases import Case
from evaluation.checker.collateral import changed
from evaluation.checker.expectations import Trial
from evaluation.checker.score import Said, faults
from evaluation.checker.things import Scene, axes
from scenewright.core.colors import parse_color
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform, View
from scenewright.scene.snapshot import Snapshot
from tests.support import ROOT

# A table of 90 × 160 × 75 cm, seen from +X, so that left is +Y. Cubes are 10 cm.
START = {
    "ground": ("ground", 0, 0, 0),
    "table": ("dining_table", 0, 0, 0),
    "bowl": ("bowl", 0, -55, 75),
    "post": ("cube", 0, 0, 75),
    "far post": ("cube", 0, 70, 75),
    "cube": ("cube", 300, 300, 0),
    "chair": ("chair", 300, 0, 0, 90),
    "wall": ("wall", -400, 0, 0),
}


@pytest.fixture(scope="module")
def judge(library):
    def actor(label, kind, x, y, z, yaw=0, scale=(1, 1, 1), color=None):
        mesh = library.build(kind, **{"size": 10} if kind == "cube" else {})
        made = mesh_actor(library, label, label, mesh, Transform((x, y, z), (0, yaw, 0), scale))
        slots = (replace(made.mesh.slots[0], color=parse_color(color)),) if color else made.mesh.slots
        return replace(made, components=(replace(made.mesh, slots=slots),))

    def scene(layout):
        actors = [actor(label, *place) for label, place in layout.items() if place]
        return Scene(Snapshot(actors, View((500, 0, 200), (-20, 180, 0))), library)

    def judged(changes=None, said=("done",), **case):
        trial = Trial(scene(START), scene(START), scene(START | (changes or {})))
        return "; ".join(faults(Case(say="do it", **case), trial, Said(*said)))

    return judged


def test_it_loads_nothing_of_the_solver():
    script = "import sys, evaluation.checker.score; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    ours = {name for name in loaded.stdout.split() if name.startswith(("scenewright.", "tools", "agent"))}
    assert {name for name in ours if not name.startswith(("scenewright.assets", "scenewright.core"))} == {
        "scenewright.scene",
        "scenewright.scene.records",
        "scenewright.scene.snapshot",
    }


def test_its_rotations_are_the_engines():
    assert axes((20, 50, -70)) == pytest.approx(rotator_to_matrix((20, 50, -70)))


@pytest.mark.parametrize(
    ("checks", "right", "wrong"),
    [
        ({"on": "table"}, (30, 30, 75), [(48, 30, 75), (0, 0, 0), (100, 0, 0)]),
        ({"on": "post"}, (2, 0, 85), [(8, 0, 85), (11, 0, 75)]),
        ({"in": "bowl"}, (0, -55, 1.1 + 75, 0, (0.4, 0.4, 0.4)), [(25, -55, 75), (0, -55, 0)]),
        ({"under": "table"}, (0, 0, 0), [(30, 30, 75), (70, 0, 0)]),
        ({"above": "post"}, (0, 0, 120), [(0, 0, 85), (30, 0, 120)]),
        ({"next_to": "post"}, (15, 0, 75), [(0, 45, 75), (0, 0, 85), (15, 0, 0)]),
        ({"left_of": "post"}, (0, 15, 75), [(0, -15, 75), (15, 0, 75), (0, 120, 0)]),
        ({"right_of": "post"}, (0, -15, 75), [(0, 15, 75), (-15, 0, 75)]),
        ({"in_front_of": "post"}, (15, 0, 75), [(-15, 0, 75), (0, 15, 75)]),
        ({"in_front_of": "chair"}, (300, 50, 0), [(350, 0, 0), (300, -50, 0)]),
        ({"behind": "chair"}, (300, -50, 0), [(250, 0, 0), (300, 50, 0)]),
        ({"between": ["post", "far post"]}, (3, 35, 75), [(30, 35, 75), (0, -15, 75), (0, 35, 0)]),
        ({"against": "a wall"}, (-387, 0, 0), [(-370, 0, 0)]),
        ({"gap": ["post", 20]}, (0, 30, 75), [(0, 20, 75), (0, 35, 75)]),
        ({"moved": "left", "by": 30}, (300, 330, 0), [(300, 270, 0), (300, 340, 0), (330, 300, 0)]),
        ({"closer": "chair"}, (300, 250, 0), [(300, 350, 0)]),
        ({"turned": 30}, (300, 300, 0, 30), [(300, 300, 0, -30), (300, 300, 0, 35)]),
        ({"facing": "chair"}, (300, 300, 0, -90), [(300, 300, 0, 90), (300, 300, 0, -60)]),
        (
            {"size": {"height": 20}},
            (300, 300, 0, 0, (1, 1, 2)),
            [(300, 300, 0, 0, (2, 1, 1)), (300, 300, 0, 0, (3, 1, 2))],
        ),
        ({"times": {"all": 2}}, (300, 300, 0, 0, (2, 2, 2)), [(300, 300, 0, 0, (1, 1, 2))]),
    ],
)
def test_a_check_tells_right_from_wrong(judge, checks, right, wrong):
    expect = {"cube": checks | ({"size": {"all": 4}} if "in" in checks else {})}
    assert judge({"cube": ("cube", *right)}, expect=expect) == ""
    for pose in wrong:
        assert any(f"not {name}" in judge({"cube": ("cube", *pose)}, expect=expect) for name in checks), pose


@pytest.mark.parametrize(("z", "fault"), [(74.9, ""), (75.2, ""), (74.7, "overlaps table by 3 mm"), (75.5, "floats")])
def test_two_millimetres_of_overlap_and_any_floating_fail(judge, z, fault):
    found = judge({"cube": ("cube", 30, 30, z)}, expect={"cube": {"next_to": "far post|post", "may_move": True}})
    assert found.count("overlaps") + found.count("floats") == bool(fault) and fault in found


@pytest.mark.parametrize(
    ("pattern", "right", "wrong"),
    [
        ("row", [(0, 0), (20, 20), (50, 50)], [(0, 0), (20, 30), (50, 50)]),
        ("even row", [(0, 0), (0, 20), (0, 40)], [(0, 0), (0, 20), (0, 50)]),
        ("grid", [(0, 0), (0, 20), (20, 0), (20, 20)], [(0, 0), (0, 20), (0, 40), (0, 60)]),
        ("ring", [(30, 0), (0, 30), (-30, 0), (0, -30)], [(30, 0), (0, 30), (-30, 0), (0, 0)]),
    ],
)
def test_arrangements(judge, pattern, right, wrong):
    for places in (right, wrong):
        cubes = {f"new {x} {y}": ("cube", x, 400 + y, 0) for x, y in places}
        assert bool(judge(cubes, expect={f"new {len(places)} cube": {"arranged": pattern}})) == (places is wrong)


def test_around_means_on_all_sides_and_counts_are_exact(judge):
    ring = {f"c{x}{y}": ("cube", x, y, 0) for x, y in [(70, 0), (-70, 0), (0, 100), (0, -100)]}
    side = {f"c{y}": ("cube", 70, y, 0) for y in (-60, -20, 20, 60)}
    assert judge(ring, expect={"new 4 cube": {"around": "table"}}) == ""
    assert "not around" in judge(side, expect={"new 4 cube": {"around": "table"}})
    assert "was added" in judge(ring, expect={"new 3 cube": {}})
    assert "found 4" in judge(ring, expect={"new 5 cube": {}})


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, ""),
        ({"chair": None}, "chair was removed"),
        ({"chair": ("chair", 301, 0, 0, 90)}, "chair changed its place"),
        ({"chair": ("chair", 300, 0, 0, 92)}, "chair changed its heading"),
        ({"extra": ("cube", 500, 500, 0)}, "extra was added"),
        ({"cube": ("cube", 300, 320, 0, 0, (1, 1, 1), "red")}, "cube changed its place"),
        ({"cube": ("cube", 300, 300, 0, 0, (1, 1, 1), "orange")}, "not color: red (cube at [300, 300, 0])"),
    ],
)
def test_any_other_change_fails(judge, change, fault):
    painted = {"cube": ("cube", 300, 300, 0, 0, (1, 1, 1), "crimson")}
    assert judge(painted | change, expect={"cube": {"color": "red"}}) == fault


def test_what_rests_on_a_thing_goes_with_it_and_nowhere_else(judge):
    moved = {"table": ("dining_table", 0, 200, 0), "bowl": ("bowl", 0, 145, 75), "far post": ("cube", 0, 270, 75)}
    expect = {"table": {"moved": "left"}}
    assert judge(moved | {"post": ("cube", 0, 200, 75)}, expect=expect) == ""
    assert judge(moved, expect=expect) == "post was left floating"
    assert judge(moved | {"post": ("cube", 0, 0, 0)}, expect=expect) == "post changed its place"


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ({"says": ["bowl"], "omits": ["chair"]}, "It holds 2 bowls.", "A bowl and a chair."),
        ({"says": "4|four"}, "There are 4 chairs.", "There are 14 chairs, 2.4 m away."),
        ({"distance": ["post", "far post"]}, "They are 0.6 m apart.", "They are 60 m apart."),
        ({"size": ["table", "height"]}, "It is 160 × 90 × 75 cm.", "It is 90 cm high."),
        ({"affirms": True}, "Yes, it fits.", "It doesn't fit."),
        ({"affirms": False}, "No: it is too wide.", "The table is oak."),
    ],
)
def test_answers_are_judged_by_their_facts(judge, answer, right, wrong):
    assert judge(said=("done", right), answer=answer) == ""
    assert judge(said=("done", wrong), answer=answer)
    assert judge({"chair": None}, said=("done", right), answer=answer) == "chair was removed"


def test_a_question_needs_exactly_the_right_candidates(judge):
    asks = ["post", "far post"]
    assert judge(said=("question", "", asks), asks=asks) == ""
    assert "candidates" in judge(said=("question", "", [*asks, "cube"]), asks=asks)
    assert "status" in judge(said=("refused", "", asks), asks=asks)


def test_a_model_that_is_down_has_not_refused(judge):
    assert judge(said=("refused",), unchanged=True) == ""
    assert judge(said=("failed",), unchanged=True) == "the status is failed"


@pytest.mark.parametrize(
    ("made", "fault"),
    [
        ([{"capture": {"target": "the couch", "distance": 200, "passes": ["rgb", "depth"], "views": 3}}], ""),
        ([{"capture": {"target": "rug", "distance": "2 m", "passes": "depth"}}], "got target='rug'"),
        ([{"capture": {"target": "sofa", "distance": "2 ft", "passes": "depth"}}], "got distance='2 ft'"),
        ([{"capture": {"target": "sofa", "distance": "2 m"}}], "got passes=None"),
        ([{"look": {"target": "sofa"}}], "the calls were ['look']"),
        ([], "the calls were []"),
    ],
)
def test_calls_are_judged_by_what_they_mean(judge, made, fault):
    wanted = [{"capture": {"target": "sofa|couch", "distance": "2 m", "passes": ["depth"]}}]
    found = judge(said=("done", "", (), (), made), called=wanted)
    assert fault in found and bool(found) == bool(fault)


def test_a_person_who_walks_keeps_her_size_and_one_who_is_resized_does_not(ground):
    def scene():
        return Scene(ground.snapshot, ground.geometry.library)

    def person(of):
        return next(thing for thing in of if thing.actor.label == "Ann")

    ground("add", asset="person", label="Ann")
    standing = scene()
    ground("go", target="Ann", location={"X": 150, "Y": 150, "Z": 0})
    assert person(scene()).size != person(standing).size
    assert "size" not in changed(person(standing), person(scene()))
    ground("resize", target="Ann", factor=1.1)
    assert "size" in changed(person(standing), person(scene()))
