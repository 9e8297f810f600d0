import io
import json
import random

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from PIL import Image
from tokenizers import Tokenizer

from scenewright.engines.engine import Spawn
from scenewright.scene.records import Transform
from tests.support import require


def test_a_picture_labels_what_is_in_sight_and_moves_nothing(ground):
    wardrobe = ground.add("wardrobe", (0, 0, 0))
    hidden, stool = ground.add("stool", (-70, 0, 0)), ground.add("stool", (0, 150, 0), label="걸상")
    view = {"location": {"X": 500, "Y": 0, "Z": 100}, "rotation": {"Yaw": 180}}
    head, pictures = ground.session.head, []
    for labels in (False, True):
        with ground.run() as run:
            step, _ = run.call_and_commit("see", {"view": view, "labels": labels})
            pictures.append(np.asarray(Image.open(io.BytesIO(run.picture)), float))
    assert step.result["labels"] == {wardrobe: "wardrobe", stool: "걸상"} and hidden and ground.session.head is head
    columns = np.flatnonzero((np.abs(pictures[0] - pictures[1]).max(2) > 60).any(0))
    # Looking along -X, +Y is to the left: 150 cm aside at 500 cm, in a 60° picture of 1,024 pixels.
    assert np.abs(columns - 512).min() < 5 and np.abs(columns - (512 - 150 / 500 * 887)).min() < 5


@pytest.mark.parametrize("letters", ["abcdefghijklmnopqrstuvwxyz ", "의자책상침대소파"])
@pytest.mark.parametrize("count", [55, 5000])
def test_a_scene_of_any_size_costs_under_2000_tokens(ground, letters, count):
    try:
        tokenizer = Tokenizer.from_file(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json"))
    except OSError as error:
        require(False, f"no tokenizer could be downloaded: {error}")
    rng = random.Random(0)
    labels = ["".join(rng.choices(letters, k=rng.randint(5, 60))) + "x" for _ in range(count)]
    spawns = [Spawn("/Game/Meshes/cube", label, Transform((60.0 * at, 0.0, 0.0))) for at, label in enumerate(labels)]
    with ground.run() as run:
        run.context.engine.spawn(spawns)
        page = run.call("describe", {"page": 2})
        texts = run.overview(), json.dumps([page.summary, page.result], ensure_ascii=False, separators=(",", ":"))
    assert page.result["total"] == count + 3 and page.result["actors"]
    assert max(len(tokenizer.compile().encode(text).ids) for text in texts) <= 2000
