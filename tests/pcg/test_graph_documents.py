"""A graph's document: its parameters and expressions, and the errors that name the node."""

import json
import re

import pytest

from scenewright.core.errors import InvalidInput, ScenewrightError
from scenewright.pcg.graph import generator_of, reference
from scenewright.pcg.graph.expressions import resolved
from scenewright.pcg.registry import GENERATORS
from tests.pcg.graphing import chain, instances
from tests.pcg.node_table import PAGE, renewed

PARAMETERS = {
    "count": {"type": "count", "min": 0, "max": 50, "default": 5},
    "density": {"type": "number", "min": 0, "max": 5000, "default": 0.1},
    "width": {"type": "length", "min": "1 m", "max": "1 km"},
    "what": {"type": "choice", "options": {"cube": "box", "ball": ""}},
    "shown": {"type": "flag", "default": True},
    "time": {"type": "hour"},
    "tint": {"type": "text", "default": "red"},
    "around": {"type": "things"},
}


def graph(**changes):
    nodes = {
        "land": {"type": "area", "width": "default($width, 2000)"},
        "spots": {"type": "sample_surface", "area": "land", "density": "$density"},
        "apart": {"type": "prune", "points": "spots"},
        "some": {"type": "take", "points": "apart", "count": "$count * 1.5"},
        "out": {"type": "spawn", "points": "some", "assets": {"asset": "$what", "color": "$tint"}, "when": "$shown"},
    }
    return {
        "version": 1,
        "parameters": PARAMETERS,
        "nodes": {name: each | changes.get(name, {}) for name, each in nodes.items()},
    }


def test_parameters_reach_the_nodes(library):
    generator = generator_of("\ufeff" + json.dumps(graph()), library)
    plan = generator.plan(library, 0, {"count": "7", "width": "2 m", "what": "a ball", "tint": "blue"})
    assert [(each.label, each.color, len(each.instances)) for each in plan.actors] == [("ball", "blue", 10)]
    assert abs(instances(plan)[:, :2]).max() <= 100 and plan.values["width"] == 200
    assert not generator.plan(library, 0, {"shown": "no"}).actors
    assert generator_of(generator.graph).parameters == generator.parameters


@pytest.mark.parametrize("share", [0, 0.37, 1 - 1e-12])
def test_every_sample_of_a_parameter_is_allowed(share):
    for name, parameter in generator_of(graph()).parameters.items():
        assert (value := parameter.at(share)) is None or parameter.checked(name, value) == value


@pytest.mark.parametrize(
    ("node", "change", "words"),
    [
        ("apart", {"points": "some"}, "cycle: 'apart' → 'some' → 'apart'"),
        ("apart", {"points": "apart"}, "cycle"),
        ("apart", {"type": "prun"}, "Did you mean 'prune'"),
        ("apart", {"type": 3}, '"type"'),
        ("apart", {"spaceing": 3}, "Did you mean 'spacing'"),
        ("apart", {"points": "spot"}, "Did you mean 'spots'"),
        ("apart", {"points": None}, "needs 'points'"),
        ("apart", {"points": "land"}, "takes points, but 'land' gives area"),
        ("apart", {"spacing": "3 parsecs"}, "unknown unit"),
        ("apart", {"spacing": True}, "spacing cannot be True"),
        ("apart", {"when": "maybe"}, "when must be"),
        ("spots", {"count": 3}, "belongs to"),
        ("spots", {"density": -1}, "density cannot be -1"),
        ("spots", {"density": 1e9}, "less than or equal to 10000"),
        ("spots", {"density": 9000}, "impossible over 400 m²"),
        ("spots", {"density": float("nan")}, "finite"),
        ("spots", {"density": 10**400}, "finite"),
        ("spots", {"density": "$densty"}, "Did you mean 'density'"),
        ("spots", {"density": "1 / ($count - 5)"}, "division by zero"),
        ("spots", {"density": "$count ** 9 ** 9"}, "cannot be worked out"),
        ("spots", {"density": "$what * 9"}, "not a number"),
        ("spots", {"density": "$count.real"}, "not an expression"),
        ("spots", {"density": "open($tint)"}, "not an expression"),
        ("some", {"count": 2.5}, "integer"),
        ("some", {"count": 10**9}, "500000"),
        ("out", {"assets": "cubbe zzz"}, "no asset named"),
        ("out", {"assets": None}, 'needs "assets"'),
        ("out", {"assets": {"asset": "cube", "wieght": 1}}, "Did you mean 'weight'"),
        ("out", {"assets": {"asset": "cube", "color": "blurple"}}, "not a colour"),
        ("out", {"assets": {"asset": "cube", "variants": 2}}, "one shape only"),
        ("out", {"assets": {"asset": "cube", "params": {"girth": 2}}}, "no parameter 'girth'"),
        ("out", {"assets": {"asset": "cube", "scale": [2, 1]}}, "least must come first"),
    ],
)
def test_a_fault_names_its_node(library, node, change, words):
    with pytest.raises(ScenewrightError, match=f"^Node '{node}': .*{re.escape(words)}") as caught:
        generator_of(graph(**{node: change}), library)
    assert caught.value.extra["node"] == node


def test_a_density_that_parameters_make_impossible_is_refused_before_any_work(library, monkeypatch):
    generator = generator_of(graph(apart={"spacing": "2 m"}))
    monkeypatch.setattr("scenewright.pcg.graph.building.planned", None)
    with pytest.raises(InvalidInput, match=r"Node 'spots': .*impossible.*'apart' keeps, at most 0\.29 fit"):
        generator.plan(library, 0, {"density": 50})
    with pytest.raises(InvalidInput, match=r"Node 'spots': .*limit is 2,000,000"):
        generator.plan(library, 0, {"density": 2.5, "width": "1 km"})


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"nodes": {"a": {}, "a": {}}}', "'a' twice"),
        ([], "JSON object"),
        ({"version": 2}, "version 2"),
        ({"node": {}}, "Did you mean 'nodes'"),
        ({"nodes": {"a": {"type": "area"}}}, "makes nothing"),
        ({"nodes": chain(("sample_surface", {}), *[("thin", {})] * 60)}, "Node 'n50'.*chain"),
        ({"nodes": chain(*[("thin", {})] * 300)}, "at most 200 nodes"),
        (graph() | {"parameters": {"n": {"type": "count", "min": 0}}}, "Parameter 'n'.*'max'"),
        (graph() | {"parameters": {"n": {"type": "count", "min": 0, "max": 1, "default": 2}}}, "Parameter 'n'"),
        (graph() | {"parameters": {"n": {"type": "colour"}}}, "Its type must be"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_faulty_document_is_refused(document, words):
    with pytest.raises(InvalidInput, match=words):
        generator_of(document)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-$a + 2 * 3 ** 2", 14),
        ("clamp(sqrt($a) * 10, 1, 15) // 2", 7),
        ("round($a / 3, 1) + round($a / 3)", 2.3),
        ("1 if $kind == 'oak' and not $none else 2", 1),
        ("1 < $a <= 3", False),
        ("$none * 2", None),
        ("default($none * 2, $a - 4, 9)", 0),
        ("$none or $kind", "oak"),
    ],
)
def test_expressions(text, value):
    assert resolved(text, {"a": 4, "kind": "oak", "none": None}) == value


def test_the_manual_and_the_reference_are_current_and_their_examples_are_sound(library):
    page = PAGE.read_text(encoding="utf-8")
    assert page == renewed(page), "Run python -m tests.pcg.node_table"
    built_in = (each.graph for each in GENERATORS.values() if each.graph)
    for document in (re.search(r"(?s)```json\n(.*?)```", page)[1], reference()["example"], *built_in):
        generator_of(document, library)
