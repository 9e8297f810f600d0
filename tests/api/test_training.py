"""A training as a job of the real service, from REST and from a shell."""

import importlib.util
import io
import json
import subprocess
import time

import pytest
from PIL import Image

from scenewright.characters.creatures.policy import decode
from scenewright.client import Client
from scenewright.core.errors import Conflict, InvalidInput, Refused
from tests.support import require


def train(service, *arguments):
    return subprocess.run(service.command("train", *arguments), capture_output=True, text=True, env=service.environment)


def test_a_new_body_is_trained_watched_cancelled_and_resumed(service, tmp_path):
    require(importlib.util.find_spec("stable_baselines3"), "the `learn` extra is missing")
    http = service.http
    with Client(service.url) as client:
        scene = client.create()
        scene.make_creature(name="crawler", legs=4, leg_length=12)
        job = scene.start("train", target="crawler", steps=5_000_000, rewards={"slip": 2})
        while not (training := http.get(f"/v1/trainings/{job.id}").json())["curve"]:
            assert training["job"]["state"] in ("queued", "running"), training
            time.sleep(0.2)
        assert training["rewards"]["slip"] == 2 and "--reward slip=2" in training["command"]
        with pytest.raises(Conflict, match="being trained already"):
            scene.start("train", asset="crawler")
        with pytest.raises(Refused, match="still learning"):
            scene.go(target="crawler", location=(100, 0, 0))
        scene.capture(views=1, width=32, height=24)  # It does not wait behind the training.
        while (preview := http.get(f"/v1/trainings/{job.id}/preview.webp")).status_code == 404:
            time.sleep(0.2)
        assert Image.open(io.BytesIO(preview.content)).n_frames > 30
        assert job.cancel().state == "cancelled"
        assert job.gait_preview().startswith(b"RIFF")
        before = job.training().curve
        job.resume()
        while len(after := job.training().curve) <= len(before):
            time.sleep(0.2)
        assert after[0] == before[0] and after[-1].steps > before[-1].steps
        policy, characters = job.policy(), client.characters
        job.delete()

        with pytest.raises(InvalidInput, match="another body"):
            characters.use_policy("lizard", policy)
        characters.use_policy("crawler", policy)
        assert decode(characters.policy("crawler")).record == decode(policy).record
        assert {each.name: each.policy for each in characters.creatures()}["crawler"]["name"] == "crawler"
        characters.use_policy("crawler", None)
    listed = {each["name"]: each for each in http.get("/v1/creatures").json()}
    assert listed["crawler"]["policy"] is None and listed["luxo"]["policy"]["scores"]["half circle"]["reached"] >= 0.95

    (wrong := tmp_path / "내 body.json").write_text(json.dumps(listed["lizard"]["anatomy"] | {"mass": -1}))
    refusal = train(service, str(wrong))
    assert refusal.returncode and "anatomy.mass" in refusal.stderr


def test_the_command_delivers_a_policy_and_keeps_a_better_one_in_use(service, tmp_path):
    require(importlib.util.find_spec("stable_baselines3"), "the `learn` extra is missing")
    done = train(service, "luxo", "--steps", "8000", "--no-rough", "--out", str(tmp_path / "out"))
    assert done.returncode == 0 and "so it is not used" in " ".join(done.stderr.split()), done.stderr
    assert sorted(each.name for each in (tmp_path / "out").iterdir()) == ["curve.csv", "policy.npz", "strip.png"]
