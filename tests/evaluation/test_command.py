"""`scenewright eval` from its options to its report, with a scripted endpoint for a model."""

import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from api.cli import app
from scenewright.core.errors import InvalidInput, Unavailable
from tests.scripted_model import ScriptedModel, call, say
from tests.support import ROOT

SUITE = """format: 1
part: PART
cases:
  move:
    tabletop:
    - say: apple onto the book
      calls: [move: {target: apple, relation: on, anchor: book}]
      expect: {apple: {on: book}}
  off_topic:
    tabletop:
    - {say: good morning, unchanged: true}
"""
RIGHT, HARMED = "single and two-step requests right", "impossible or off-topic that changed the scene"


@pytest.fixture
def evaluate(tmp_path):
    def run(*options, model=None, suite=SUITE, part="dev"):
        (tmp_path / "suite.yaml").write_text(suite.replace("PART", part), encoding="utf-8")
        paths = ["--suite", tmp_path / "suite.yaml", "--json", tmp_path / "out.json", "--data-dir", tmp_path / "data"]
        env = {"OPENAI_BASE_URL": model and model.url, "OPENAI_API_KEY": None, "SCENEWRIGHT_MODEL": None}
        result = CliRunner().invoke(app, ["eval", *map(str, [*paths, *options])], env=env, catch_exceptions=False)
        assert result.exit_code == 0 and not (tmp_path / "data").exists()
        return json.loads((tmp_path / "out.json").read_text(encoding="utf-8")), result.output

    return run


def test_a_model_is_scored_by_what_it_did(evaluate, tmp_path):
    moving = call("move", target="apple", relation="on", anchor="book")
    with ScriptedModel(moving, say("Done."), call("remove", target="mug"), say("Done.")) as model:
        report, output = evaluate("--pictures", tmp_path / "pictures", model=model)
    totals = report["parts"]["dev"]["totals"]
    assert (report["model"], totals[RIGHT]["rate"], totals[HARMED]["rate"]) == ("scripted", 1, 1)
    assert "mug was removed" in output
    assert [Image.open(each).size for each in (tmp_path / "pictures").iterdir()] == [(1600, 500)]


@pytest.mark.parametrize(("z", "fault"), [(78.2, ""), (76, "overlaps book")])
def test_the_baseline_gets_coordinates_and_no_solver(evaluate, z, fault):
    with ScriptedModel(say(f'move "apple" -24 52 {z} 45')) as model:
        report, _ = evaluate("--raw-coordinates", model=model)
    assert '"book" -24 52 75' in model.requests[0].body["messages"][-1]["content"]
    (case,) = report["cases"]
    assert case["status"] == "done" and bool(case["faults"]) == bool(fault) and fault in " ".join(case["faults"])


def test_held_out_cases_are_only_counted(evaluate):
    report, output = evaluate("--given-calls", suite=SUITE.replace("{on: book}", "{in: bowl}"), part="held_out")
    assert report["parts"]["held_out"]["totals"][RIGHT] == {"count": 0, "of": 1, "rate": 0}
    assert "apple" not in output + json.dumps(report)


def test_a_case_that_names_a_missing_thing_is_reported_as_broken(evaluate):
    report, _ = evaluate("--given-calls", suite=SUITE.replace("{on: book}", "{on: boook}"))
    assert "Did you mean 'book'" in report["broken"]["suite.yaml:6"]


def test_a_model_that_cannot_answer_is_an_error_and_not_a_score(evaluate):
    with ScriptedModel(models=()) as model, pytest.raises(Unavailable):
        evaluate(model=model)


@pytest.mark.parametrize("options", [("--category", "mvoe"), ("--part", "test"), ("--raw-coordinates",)])
def test_bad_options_are_refused(evaluate, options):
    with pytest.raises(InvalidInput):
        evaluate("--given-calls", *options)


def test_the_suite_in_the_manual_passes(evaluate):
    manual = (ROOT / "docs" / "evaluation.md").read_text(encoding="utf-8")
    report, _ = evaluate("--given-calls", suite=manual.split("```yaml\n")[1].split("```")[0])
    assert report["parts"]["dev"]["totals"][RIGHT] == {"count": 2, "of": 2, "rate": 1}
