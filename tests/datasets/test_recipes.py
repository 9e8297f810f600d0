"""Reading and checking recipes, all before any sample is made."""

import contextlib
import json
from collections import Counter

import pytest

from api.recipes import RecipeFile
from api.settings import Settings
from scenewright.core.errors import InvalidInput, ScenewrightError
from scenewright.jobs.queue import Jobs
from scenewright.jobs.task import Kind
from scenewright.scene.snapshot import Snapshot
from tests.support import ROOT
from tools.datasets.calls import calls_of
from tools.datasets.chance import Dice
from tools.datasets.checking import order_of
from tools.datasets.job import KIND
from tools.datasets.reading import Document
from tools.datasets.recipe import recipe_of
from tools.run import Run

BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 9)}]\n" for before, name in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.fixture
def order_from(tmp_path, library):
    def read(text):
        (path := tmp_path / "recipe.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        file = RecipeFile(path)
        with file.blamed():
            if "file" in str(file.written) or "scene" in file.written:
                return file.order(Settings(data_dir=tmp_path / "data"), type(library)(tmp_path / "assets"), {}, False)
            return order_of(file.written, Snapshot(), library)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_usual_encoding_and_line_ending_is_read(encoding):
    data = {"count": 1000, "classes": {"의자 🪑": ["chair"]}}
    for text in ("count: 1e3\r\nclasses:\r\n  의자 🪑: [chair]\r\n", json.dumps(data, indent="\t")):
        assert Document(text.encode(encoding)).data == data


def test_words_stay_words_and_still_serve_as_flags():
    data = Document(b"settle: no\nseed: 010\nclasses: {no: [cup]}\nobjects: [{asset: cup, on: table}]\nrandomize:\n"
                    b"  noise: no\n  cameras:\n  lighting: {time: [6:30, noon]}\n").data  # fmt: skip
    recipe = recipe_of(data)
    assert (recipe.settle, recipe.seed, list(recipe.classes), recipe.objects[0].on) == (False, 10, ["no"], ["table"])
    assert recipe.randomize.cameras and not recipe.randomize.noise and recipe.randomize.lighting.time == (6.5, 12)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("count: 3\nseed: 1\ncount: 4", "line 3: 'count' is given twice, first on line 1"),
        (BOMB, "aliases written out"),
        ("a: &a [*a]", "nested more than"),
        ("a: " + "[" * 600, "nested more than"),
        ("count: !!python/object/apply:os.getpid []", "line 1: The tag"),
        ("count: [1\nseed: 2", "line 2: It is not YAML or JSON"),
        (b"count: 1\n# caf\xe9", "line 2: It is neither UTF-8"),
        ("", "must be a mapping"),
        ("version: 2\nnovelty: 1", "line 1: version: .* Upgrade"),
        ("seed: 1\ncuont: 3", "line 2: cuont: .* 'count'"),
        ("count: 0", "line 1: count: It should be greater"),
        ("count: true", "count: Give a number"),
        ("randomize:\n  lighting:\n    time: [20, 6]", "line 3: randomize.lighting.time: The range runs backwards"),
        ("randomize: [lightning]", "randomize: .* 'lighting'"),
        ("randomize:\n  lighting: {skies: [clowdy]}", "line 2: .* 'cloudy'"),
        (
            "randomize:\n  lighting: {skies: [file.hdr]}",
            r"line 2: randomize.lighting.skies\[0\]: file.hdr cannot be read",
        ),
        ("objects:\n- asset: cup\n- asset: zzqx", r"line 3: objects\[1\].asset: .*zzqx"),
        ("generator: rooom", "line 1: generator: .* 'room'"),
        ("generator:\n  name: room\n  params:\n    width: [4 m, 400 m]", "line 4: generator.params.width: .*must be"),
        ("generator:\n  graph: {version: 1, nodes: 3}", "line 2: generator.graph: "),
        ("generator: {params: {width: 400}}", "no generator of its own"),
        ("steps:\n- capture: {}", "line 2: .* not a tool for a step"),
        ("steps:\n- add: {asset: cup, count: {min: 0, max: 3}}", r"line 2: steps\[0\].add: .*count"),
        ("steps:\n- add: {asset: spotlight}\n- add: {asset: zzqx}", "line 3: .*zzqx"),
        ("rig:\n  fov: [30, 400]", "line 2: rig.fov: "),
        ("format: nerf", "format: Nerf is for views of one scene"),
        ("passes: flow", "two or more views"),
        ("classes:\n  seat: [chair]\n  other: [chairs]", "line 3: .* in the class 'seat' already"),
        ("classes: {cup: 3, mug: 3}", "Its number, 3"),
        ("classes: [zzqx]", "no kind of asset"),
        ("splits: {../up: 1}", "cannot name a folder"),
        ("splits: {train: 0.8, val: 0.1}", "add up to 0.9"),
        ("randomize: [lighting]\nsplits: {train: 0.5, val: 0.5}", "line 2: splits: Every sample has the same layout"),
        ("scene: nowhere", "line 1: scene: There is no scene"),
        ("assets:\n  part: {file: gone.obj}", "line 2: assets.part: There is no file"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_is_named_with_its_line(order_from, text, says):
    with pytest.raises(ScenewrightError, match=says):
        order_from(text)


def test_splits_keep_their_shares_at_any_count(order_from):
    order = order_from("generator: room\nsplits: {train: 70, val: 20, test: 10}")
    for count in (10, 37, 5000):
        had = Counter(map(order.split_of, range(count)))
        assert all(abs(had[name] - count * share / 100) < 1 for name, share in order.splits.items())
    alone = order_from("randomize: [lighting]")
    assert list(alone.splits) == ["train"] and "same layout" in alone.notes[0]


def test_only_what_changes_samples_changes_a_recipes_identity(order_from):
    first = order_from("generator: room\ncount: 5").identity()
    assert first == order_from("# More.\ncount: 9\nattempts: 50\ngenerator: {name: room}\nwidth: 640").identity()
    assert first != order_from("generator: room\ncount: 5\nseed: 1").identity()


def test_parameters_are_drawn_by_their_type_and_each_on_its_own():
    def drawn(index, **params):
        recipe = recipe_of({"generator": {"name": "room", "params": params}})
        return next(calls_of(recipe, Snapshot(), Dice((0, index))))[1]

    every = [drawn(index, width=["4 m", 500], windows=[1, 2], kind=["bedroom", "office"]) for index in range(30)]
    values = {name: {each["params"][name] for each in every} for name in every[0]["params"]}
    assert values["windows"] == {1, 2} and values["kind"] == {"bedroom", "office"}
    assert len(values["width"]) == len({each["seed"] for each in every}) == 30
    assert 400 <= min(values["width"]) < 420 and 480 < max(values["width"]) <= 500
    assert drawn(3, width={"min": 400, "max": 500})["params"]["width"] == every[3]["params"]["width"]


@pytest.mark.parametrize("name", ["rooms", "forest"])
def test_the_examples_are_valid(order_from, name):
    assert len(order_from((ROOT / f"examples/recipes/{name}.yaml").read_bytes()).splits) == 3


@pytest.mark.parametrize(
    "recipe",
    [
        {"assets": {"part": "part.obj"}},
        {"generator": {"file": "graph.json"}},
        {"randomize": {"lighting": {"skies": ["sky.EXR"]}}},
        {"out": "memory://elsewhere"},
        {"ray": "auto"},
        {"scene": "another"},
    ],
)
def test_the_tool_takes_no_file_address_or_other_scene(ground, recipe):
    ground.refuses(InvalidInput, "read only by|no such field|not the scene", "make_dataset", recipe=recipe)


def test_a_recipe_names_the_revision_that_its_samples_start_from(ground, tmp_path):
    with contextlib.closing(Jobs(tmp_path, {KIND: Kind(lambda _: {"summary": ""})})) as jobs:
        with Run(ground.session, ground.workspace.simulator, jobs=jobs) as run:
            step = run.call("make_dataset", {})
            run.call("add", {"asset": "cube"})
            assert run.commit("both").revision == 1
        assert step.result["recipe"]["revision"] == 0
