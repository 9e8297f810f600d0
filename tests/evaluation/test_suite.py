"""The built-in suite, and reading suites from files."""

from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from agent.verdict import Verdict
from evaluation.checker.collateral import unsound
from evaluation.checker.expectations import Trial
from evaluation.checker.score import faults
from evaluation.checker.things import Scene
from evaluation.command import Options, chosen
from evaluation.runner import given_calls
from evaluation.suite_files import load_suite
from scenewright.core.arrays import vec3
from scenewright.core.errors import InvalidInput

DEV_ONLY = {"physics", "joints", "robots", "what_if", "newcomers", "newcomers_in_vain"}  # Some of each are slow.
GOOD = """format: 1
cases:
  mine:
    tabletop:
    - say: 사과를 책 위에
      calls: [move: {target: apple, relation: on, anchor: book}]
      expect: {apple: {on: book}}
"""


@pytest.fixture(scope="module")
def sample(suite, runner):
    quick = sorted({entry.category for entry in suite.entries if entry.part == "dev"} - DEV_ONLY)
    return [runner.play(each, given_calls) for each in chosen(suite, Options(part="dev", categories=quick, limit=57))]


def test_the_parts_are_large_alike_and_distinct(suite):
    shared = [entry for entry in suite.entries if entry.category not in DEV_ONLY]
    dev, held_out = (Counter(e.category for e in shared if e.part == part) for part in ("dev", "held_out"))
    assert dev == held_out and held_out.total() >= 160 and dev["impossible"] + dev["off_topic"] >= 30
    fresh = Counter(bool(entry.case.unchanged) for entry in suite.entries if entry.part == "fresh")
    assert fresh == {False: 150, True: 50}
    assert len({entry.case.say.casefold() for entry in suite.entries}) == len(suite.entries)


def test_the_starting_scenes_are_sound(suite, runner, workspace):
    for name in suite.starts:
        scene = Scene(runner.start(name), workspace.library)
        assert list(unsound(scene, scene)) == [], name


def test_a_sample_passes_by_its_labelled_calls(sample):
    assert {each.entry.where: each.faults for each in sample if each.faults} == {}


def test_claiming_success_and_doing_nothing_fails_every_case_that_wants_something(suite, runner):
    results = [
        runner.play(entry, lambda *_: Verdict("done", "Done."))
        for entry in suite.entries
        if entry.category not in ("what_if", "newcomers", "features")  # Their earlier turns take seconds.
    ]
    assert [each.entry.where for each in results if each.trial is None] == []
    assert [each.entry.where for each in results if bool(each.faults) == bool(each.entry.case.unchanged)] == []


@pytest.mark.parametrize("shift", [(0, 0, 1), (0, 0, -1), (3000, 3000, 0)])
def test_right_results_fail_once_they_are_perturbed(sample, workspace, shift):
    tried = 0
    for result in (each for each in sample if each.entry.case.expect):
        first, before, after = result.trial.first, result.trial.before, result.trial.after
        claimed = (thing for things in result.trial.claimed.values() for thing in things)
        # What hangs may hang a little higher, and what is to stand anywhere may stand far away.
        for thing in [each for each in claimed if each.mount in ("floor", "surface")][:1]:
            pose = replace(thing.actor.transform, location=vec3(np.add(thing.location, shift)))
            wrong = Scene(after.snapshot.changed({thing.id: replace(thing.actor, transform=pose)}), workspace.library)
            assert faults(result.entry.case, Trial(first, before, wrong, result.trial.click), result.said), result.entry
            tried += 1
    assert tried >= 25


def test_a_bom_and_crlf_change_nothing(tmp_path):
    (path := tmp_path / "내 suite.yaml").write_bytes(GOOD.encode())
    plain = load_suite(path).entries
    path.write_bytes(GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_suite(tmp_path).entries == plain
    assert (plain[0].where, plain[0].case.say) == ("내 suite.yaml:5", "사과를 책 위에")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", ":1: .*format: 1"),
        (GOOD, "", ":1: .*format: 1"),
        ("tabletop", "tabeltop", ":4: .*Did you mean 'tabletop'"),
        ("{on: book}}", "{onn: book}}", ":7: .*onn: no such field"),
        ("{on: book}}", "{}}", ":7: .*nothing is expected"),
        ("{on: book}}", "{color: mauve}}", ":7: .*'red'"),
        ("      expect: {apple: {on: book}}\n", "", ":5: .*exactly one"),
        ("anchor: book}]", "anchor: book]", ":6: "),
        ("      calls", "      say: again\n      calls", ":6: 'say' is given twice"),
        ("apple, rel", "app\0le, rel", ":6: "),
        ("apple, rel", "app\udce9le, rel", ":6: .*UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, old, new, message):
    (path := tmp_path / "bad.yaml").write_bytes(GOOD.replace(old, new).encode(errors="surrogateescape"))
    with pytest.raises(InvalidInput, match=r"bad\.yaml" + message):
        load_suite(path)
