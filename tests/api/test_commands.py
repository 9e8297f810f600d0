import importlib.util
import os
import subprocess

import pytest
from PIL import Image

from tests.scripted_model import call, say
from tests.service import Service
from tests.support import ROOT


def run(service, *arguments, **environment):
    environment = {**service.environment, "PYTHONUTF8": "1", **environment}
    return subprocess.run(
        service.command(*arguments), env=environment, capture_output=True, encoding="utf-8", timeout=200
    )


def test_what_was_acknowledged_survives_a_kill(tmp_path, model):
    with Service(tmp_path / "내 장면 folder", OPENAI_BASE_URL=model.url) as service:
        scene = service.scene()
        first = scene.state()
        model.play(call("add", asset="vase", label="꽃병"), say("Done."))
        scene.post("/messages", {"text": "꽃병을 놓아 줘"})
        state, conversation = scene.state(), scene.get("/messages").json()
        service.stop(kill=True)
        service.start()
        assert (scene.state(), scene.get("/messages").json()) == (state, conversation) and scene.actor("꽃병")
        assert scene.post("/undo").json()["actors"] == first["actors"]


def test_edit_works_alone_and_writes_a_picture(tmp_path, model):
    stopped, out = Service(tmp_path / "data", OPENAI_BASE_URL=model.url), tmp_path / "그림 1.png"
    model.play(call("add", asset="vase", label="[red]꽃병"), say("Done."))
    result = run(stopped, "edit", "add a vase", "--scene", "empty", "--out", str(out))
    assert result.returncode == 0 and "[red]꽃병" in result.stdout and Image.open(out).size == (1280, 720)
    model.play(call("remove", target="piano"), say("No."))
    result = run(stopped, "edit", "remove the piano")
    assert result.returncode == 1 and "revision 1" in result.stderr


def test_edit_goes_through_a_running_service(service, scene, model):
    model.play(call("paint", target="sofa", color="#112233"), say("Done."))
    assert run(service, "edit", "paint the sofa", "--scene", scene.id).returncode == 0
    assert scene.actor("sofa")["color"] == "#112233"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["edit", "hello", "--scene", "livingroom"], "Did you mean"),
        (["edit", " "], "blank"),
        (["edit", "hello", "--out", "no such folder/a.png"], "folder that exists"),
        (["serve", "--no-browser"], "Another Scenewright"),
        (["serve", "--engine", "godot"], "'stage'"),
        (["serve", "--host", "0.0.0.0"], "SCENEWRIGHT_TOKEN"),
    ],
)
def test_mistakes_get_a_message(service, arguments, cause):
    result = run(service, *arguments)
    assert result.returncode == 2 and cause in result.stderr and "Traceback" not in result.stderr


def test_doctor_tries_each_part(service, model):
    result = run(service, "doctor")
    assert result.returncode == 0 and all(
        part in result.stdout for part in ("Data:", "Pictures:", "a cube fell", model.url)
    )


def test_an_evaluation_ends_with_its_table_and_no_noise(service):
    result = run(service, "eval", "--given-calls", "--part", "dev", "--category", "add", "--limit", "2")
    assert result.returncode == 0 and "2/2" in result.stdout and "leaked" not in result.stderr


def test_the_launcher_installs_once_and_again_when_requirements_change(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("launcher", ROOT / "run.py")
    spec.loader.exec_module(launcher := importlib.util.module_from_spec(spec))
    root, installs = tmp_path / "내 clone", []
    root.mkdir()
    for name in ("pyproject.toml", "constraints.txt"):
        (root / name).write_text("")
    monkeypatch.setattr(launcher, "PYTHON", root / launcher.PYTHON.relative_to(launcher.ROOT))
    monkeypatch.setattr(launcher, "ROOT", root)
    monkeypatch.setattr(launcher, "VENV", root / ".venv")

    def pip(requirement):
        installs.append(requirement)
        (next(root.glob(".venv/**/site-packages")) / "_scenewright.pth").write_text(str(root), encoding="utf-8")

    monkeypatch.setattr(launcher, "run_pip", pip)
    for extra in ("", "", "test", "test", ""):
        launcher.install(extra)
    (root / "constraints.txt").write_text("numpy==9")
    launcher.install("")
    launcher.main(["install", "usd", "ray", "usd"])
    with pytest.raises(SystemExit, match="no extra 'fbx'"):
        launcher.main(["install", "learn", "fbx"])
    assert installs == [".", ".[test]", ".", ".[usd]", ".[ray]"]
    (root / "marker.py").write_text("")
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0"}
    assert subprocess.run([launcher.PYTHON, "-c", "import marker"], env=plain, cwd=tmp_path).returncode == 0
