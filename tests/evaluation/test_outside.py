"""The rules by which outside sentences are scored. The sentences here are made up in the corpora's form."""

import json

import pytest

from agent.verdict import Verdict
from evaluation.cases import Turn
from evaluation.outside.sentences import load_outside
from evaluation.runner import Runner, given_calls
from scenewright.core.errors import InvalidInput
from tests.support import shared_data


def goal(text, thing="Apple", place="Fridge", two=False, carrier=None):
    task = "pick_two_obj_and_place" if two else "pick_and_place_simple"
    return {"text": text, "object": thing, "receptacle": place, "carrier": carrier, "task_type": task}


def load(folder, *rows):
    (folder / "rows.jsonl").write_text("\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")
    return load_outside(folder)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (goal("Stow a pear in the fridge"), "do not agree"),
        (goal("Stow an apple in the fridge", carrier="Bowl"), "inside another"),
        (goal("Stow the apple from the desk in the fridge"), "more than one"),
        (goal("Stow an apple in the left fridge"), "more than one"),
        (goal("Stow apples in the fridge", two=True), "how many"),
    ],
)
def test_a_sentence_that_cannot_be_scored_is_counted_with_its_reason(tmp_path, row, reason):
    suite = load(tmp_path, row, goal("Stow an apple in the refrigerator"))
    assert [entry.where for entry in suite.entries] == ["rows.jsonl:2"]
    assert [reason in each for each in suite.skipped] == [True]


def test_moving_and_adding_are_both_right_and_told_apart(tmp_path, workspace):
    suite = load(tmp_path, goal("Stow two green apples in the fridge", two=True))
    runner, (entry,) = Runner(workspace, suite.starts), suite.entries

    def played(**arguments):
        turn = Turn(say="add", calls=[{"add": {"asset": "apple", "anchor": "fridge", **arguments}}])
        return runner.play(entry, lambda run, *_: given_calls(run, turn))

    moved, added = runner.play(entry, given_calls), played(count=2, relation="in")
    assert (moved.faults, moved.added, added.faults, added.added) == ([], False, [], True)
    assert sum(thing.role == "object" for thing in moved.trial.before) == 2 + 1 + 15
    assert played(count=1, relation="in").faults and played(count=2, relation="on", surface="top").faults
    assert runner.play(entry, lambda *_: Verdict("done", "")).faults


def test_steps_and_robot_commands_keep_their_relation(tmp_path):
    step = {"text": "Lay the pen on the desk, behind the vase", "object": "pen", "receptacle": "desk"}
    frame = {"frame": "Placing", "roles": {"Theme": "my pen", "Goal": "under the desk"}}
    suite = load(tmp_path, step, {"text": "lay my pen under the desk", "frames": [frame]})
    checks = [entry.case.expect["any 1 pen"].given() for entry in suite.entries]
    assert checks == [{"at": "desk", "behind": "vase"}, {"under": "desk"}]


def test_a_bad_row_is_refused_with_its_line(tmp_path):
    with pytest.raises(InvalidInput, match=r"rows\.jsonl:2: "):
        load(tmp_path, goal("Stow an apple in the fridge"), {"sentence": "hello"})


def test_each_corpus_gives_cases():
    suite = load_outside(shared_data("instructions"))
    assert len({entry.part for entry in suite.entries}) == 3
    assert not [reason for reason in suite.skipped if "catalogue" in reason]
