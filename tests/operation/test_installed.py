"""One service, started from a wheel in a user's folder, and watched as an operator would. The last test stops it."""

import contextlib
import json
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest
from hatchling.builders.wheel import WheelBuilder
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.scripted_model import ScriptedModel, call, counted, hang, say
from tests.service import Service
from tests.support import ROOT, require

TOKEN = "a token of some length"
AUTHORISED = {"Authorization": f"Bearer {TOKEN}"}
NOT_SHIPPED = ("tuning/", "tests/", "benchmarks/", "docs/", "examples/", ".ci/")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="module")
def service(tmp_path_factory, wheel, model):
    site, home = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("내 project")
    wheel.extractall(site)
    for name in ("tools", "agent", "web", "prompts", "evaluation", "numpy"):
        (home / f"{name}.py").write_text("raise SystemExit('A file of the user was imported')")
    settings = {"SCENEWRIGHT_LOG_FORMAT": "json", "SCENEWRIGHT_TOKEN": TOKEN, "OPENAI_BASE_URL": model.url}
    with contextlib.ExitStack() as stack:
        with contextlib.chdir(home):
            running = stack.enter_context(Service(home / "data", PYTHONPATH=str(site), **settings))
        yield running


@pytest.fixture(scope="module")
def scene(service):
    return service.scene("empty")


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def logged(service, **wanted):
    lines = [json.loads(line) for line in service.log().split("\n")[:-1]]
    return [line for line in lines if wanted.items() <= line.items()]


def metric(service, name, **labels):
    families = text_string_to_metric_families(service.http.get("/metrics").raise_for_status().text)
    samples = [each for family in families for each in family.samples if each.name == f"scenewright_{name}"]
    return sum(each.value for each in samples if labels.items() <= each.labels.items())


def workers(service):
    return set(psutil.Process(service.process.pid).children(recursive=True))


def test_the_wheel_and_the_image_get_every_file_of_the_product(wheel):
    require((ROOT / ".git").exists(), "this is not a git checkout")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8").split("\0")
    shipped = {name for name in tracked if "/" in name and not name.startswith(NOT_SHIPPED) and (ROOT / name).exists()}
    assert {"web/index.html", "prompts/local.txt"} <= shipped and not shipped - set(wheel.namelist())
    assert {f"!{name.split('/')[0]}" for name in shipped} <= set((ROOT / ".dockerignore").read_text().split())
    (entry_points,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
    assert b"scenewright = api.cli:main" in wheel.read(entry_points)


def test_a_message_is_carried_out_and_accounted_for(service, scene, model):
    assert "<title>" in service.http.get("/").text and service.http.get("/static/main.js").is_success
    model.play(counted(call("add", asset="cube", label="my secret plan"), 1000, 30), counted(say("Ok"), 1100, 5, 900))
    response = service.http.post(f"{scene.path}/messages", json={"text": "a secret"}, headers={"X-Request-ID": "r-1"})
    usage = response.json()["usage"]
    assert (response.json()["status"], response.headers["X-Request-ID"]) == ("done", "r-1")
    assert [usage[f"{kind}_tokens"] for kind in ("input", "cached", "output")] == [2100, 900, 35]
    assert scene.get("/messages").json()[-1]["reply"]["usage"] == usage

    (request,) = eventually(lambda: logged(service, request_id="r-1", event="request"))
    assert (request["route"], request["status"]) == ("/v1/scenes/{id}/messages", 200) and request["seconds"] > 0
    assert logged(service, request_id="r-1", event="tool", tool="add", status="done", scene=scene.id)
    assert logged(service, request_id="r-1", event="revision", revision=1)
    assert logged(service, request_id="r-1", event="message", input_tokens=2100, output_tokens=35)
    assert "secret" not in service.log()
    assert metric(service, "model_tokens_total", kind="output") == 35
    assert metric(service, "tool_calls_total", tool="add", status="done") == metric(service, "revisions_total") == 1
    assert metric(service, "loaded_scenes") == metric(service, "model_seconds_count") == 1


def test_strangers_words_reach_no_label_or_log(service, scene):
    assert httpx2.get(f"{service.url}/metrics", trust_env=False).status_code == 401
    for method, path in (("GET", "/zzz"), ("ZZZ", "/healthz"), ("GET", f"/v1/scenes/zzz?token={TOKEN}")):
        response = service.http.request(method, path, headers={"X-Request-ID": 'zzz "zzz'})
    scene.post("/tools/zzz")
    eventually(lambda: logged(service, request_id=response.headers["X-Request-ID"], status=404))
    assert "zzz" not in (service.http.get("/metrics").text + service.log()).lower() and TOKEN not in service.log()


@posix_only
def test_a_renderer_that_crashes_costs_one_picture_and_no_edit(service, scene):
    assert scene.get("/view.png", width=32).is_success
    (renderer,) = workers(service)
    assert metric(service, "memory_bytes", process="renderer") == pytest.approx(renderer.memory_info().rss, rel=0.2)
    renderer.suspend()
    with (
        ThreadPoolExecutor() as threads,
        connect(scene.stream_url, additional_headers=AUTHORISED, proxy=None) as viewer,
    ):
        viewer.recv()
        picture = threads.submit(scene.get, "/view.png", width=32)
        scene.tool("add", asset="ball", label="meanwhile")
        assert metric(service, "viewers") == 1
        renderer.send_signal(signal.SIGSEGV)
        renderer.resume()
        eventually(lambda: logged(service, event="worker", worker="renderer", status="crashed", exit="SIGSEGV"))
        assert picture.result().status_code in (200, 503)  # The viewer's frame may have been the one that was lost.
    assert scene.get("/view.png", width=32).is_success and scene.actor("meanwhile")
    assert metric(service, "worker_deaths_total", worker="renderer") == 1


@pytest.mark.parametrize("worker", ["physics solver", "importer"])
def test_a_worker_that_is_killed_costs_its_request(service, scene, worker):
    before, others = scene.state(), workers(service)
    triangle = {"file": ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")}
    with ThreadPoolExecutor() as threads:
        if worker == "importer":
            answer = threads.submit(service.http.post, "/v1/assets", files=triangle)
        else:
            answer = threads.submit(scene.post, "/tools/drop", {"asset": "cube", "solver": "mujoco"})
        eventually(lambda: workers(service) - others).pop().kill()
        assert f"The {worker} stopped unexpectedly" in answer.result().json()["detail"]
    assert scene.state() == before and metric(service, "worker_deaths_total", worker=worker) == 1


@posix_only
def test_sigterm_refuses_what_cannot_finish_and_leaves_nothing_behind(service, scene, model):
    revision, (renderer,) = scene.state()["revision"], workers(service)
    renderer.suspend()
    capture = {"target": "meanwhile", "views": 2, "width": 32, "height": 32}
    job = service.http.post(f"{scene.path}/tools/capture", json=capture, headers={"Prefer": "respond-async"}).json()
    model.play(call("add", asset="cube"), hang())
    with (
        ThreadPoolExecutor() as threads,
        connect(scene.stream_url, additional_headers=AUTHORISED, proxy=None) as viewer,
        service.http.stream("GET", f"{scene.path}/events") as listener,
    ):
        picture = threads.submit(scene.get, "/view.png", width=32)
        message = threads.submit(scene.post, "/messages", {"text": "half of an edit"})
        assert model.hanging.wait(120)
        service.process.terminate()
        assert service.process.wait(60) == 0
        with pytest.raises(ConnectionClosed) as closed:
            list(iter(viewer.recv, None))
        assert closed.value.rcvd.code == 1012 and b"event: scene" in listener.read()
    reply = message.result().json()
    assert (reply["status"], reply["revision"]) == ("failed", revision) and "is stopping" in reply["reply"]
    assert (picture.result().status_code, picture.result().json()["error"]) == (503, "Stopping")
    assert json.loads((service.data_dir / "jobs" / job["id"] / "job.json").read_bytes())["state"] == "queued"
    assert not renderer.is_running() and not logged(service, level="error")
    assert not {"address.txt", "scenes.sqlite3-wal"} & {path.name for path in service.data_dir.iterdir()}
