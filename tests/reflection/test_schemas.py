import random

import jsonschema
import pytest

from scenewright.core.errors import InvalidInput
from scenewright.engines.stage.stage import build_catalog
from scenewright.reflection.catalog import Function
from scenewright.reflection.search import search

ODD_VALUES = [None, True, 0, 2, -1, 0.5, 3.0, 1e9, "Movable", "x" * 1001, [], [1], {}, {"X": 1, "Y": 2}]


def sample(schema, chance):
    """Mostly what a schema asks for, and now and then something else."""
    kind = schema["type"] if isinstance(schema["type"], str) else chance.choice(schema["type"])
    if chance.random() < 0.08:
        return chance.choice(ODD_VALUES)
    if kind == "object":
        fields = {name: sample(each, chance) for name, each in schema["properties"].items() if chance.random() < 0.95}
        return fields | ({"Extra": 1} if chance.random() < 0.03 else {})
    if kind == "array":
        return [sample(schema["items"], chance) for _ in range(chance.randint(0, 2))]
    if kind in ("number", "integer"):
        return chance.choice([schema["minimum"], schema["maximum"]])
    return {"string": chance.choice(schema.get("enum", ["a1"])), "boolean": True, "null": None}[kind]


def test_the_checker_agrees_with_jsonschema():
    chance, verdicts = random.Random(1), []
    for function in (member for member in build_catalog().members() if isinstance(member, Function)):
        described = function.describe()
        for schema in (described["schema"], described["result_schema"]):
            jsonschema.Draft202012Validator.check_schema(schema)
        validator = jsonschema.Draft202012Validator(described["schema"])
        for arguments in (sample(described["schema"], chance) for _ in range(25)):
            try:
                filled = function.inputs.check(arguments, function.name, lambda *_: None)
                assert validator.is_valid(filled) and filled.keys() == function.inputs.fields.keys()
                verdicts.append(True)
            except InvalidInput:
                verdicts.append(False)
            assert verdicts[-1] == validator.is_valid(arguments), (function.name, arguments)
    assert 0.1 < sum(verdicts) / len(verdicts) < 0.9


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("SetActorLocation", "K2_SetActorLocation"),
        ("fog density", "SetFogDensity"),
        ("line trace", "LineTraceSingle"),
        ("hide an actor", "SetActorHiddenInGame"),
        ("intensty", "SetIntensity"),
    ],
)
def test_search(query, name):
    assert name in [function.name for function in search(build_catalog(), query, 3)[0]]
