"""Real models: one behind llama.cpp's OpenAI-compatible server, our own, and another as the local model."""

import contextlib
import threading

import psutil
import pytest

from agent.local import weights
from agent.models import Models
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Unavailable
from scenewright.core.workers import Worker
from tests.support import ROOT, require

# The base of our own, and the smallest that can follow worked examples.
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@pytest.fixture(scope="module")
def gguf(model_cache):
    try:
        list(weights.obtain(MODEL, model_cache))
    except Unavailable as error:
        require(False, str(error))
    return weights.gguf_path(MODEL, model_cache)


@contextlib.contextmanager
def running(model, cache, folder):
    models = Models(settings_file=folder / "settings.json", cache_dir=cache, base_url=None, api_key=None, model=model)
    with contextlib.closing(models), pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_THREAD_LIMIT", "1")  # Other tests have the other cores, so more threads would only wait.
        yield models


@pytest.fixture(scope="module")
def local(gguf, model_cache, tmp_path_factory):
    with running(None, model_cache, tmp_path_factory.mktemp("settings")) as models:
        yield models


def test_native_tool_calls_through_the_sdk(gguf, chat, make_models):
    hosted = ("tests.agent.llama_endpoint:LlamaEndpoint", gguf, "test-key")
    with contextlib.closing(Worker("test endpoint", *hosted, environment={"PYTHONPATH": str(ROOT)})) as server:
        url = server.call("url")
        assert "refused the key" in chat.say(make_models(url, "wrong", "any"), "remove the clock").reply
        verdict = chat.say(make_models(url, "test-key"), "remove the clock")
    assert (verdict.status, verdict.reply) == ("done", "Removed the clock.")
    assert "clock" not in chat.actors
    assert verdict.usage.counted_calls == 2 and verdict.usage.input_tokens > verdict.usage.output_tokens > 10


def test_add_drop_and_undo(local, chat):
    assert chat.say(local, "put a red vase on the coffee table").reply == "Added a red vase on the coffee table."
    assert chat.box("vase")[0, 2] == pytest.approx(chat.box("coffee table")[1, 2], abs=0.2)
    assert local.status().ready
    before = chat.actors
    chat.say(local, "Drop five balls on the sofa")
    assert [step.tool for step in chat.steps] == ["drop"]
    assert len(chat.actors) == len(before) + 5
    chat.say(local, "Undo that")
    assert chat.actors == before


def test_two_steps_are_one_revision(local, chat):
    revision = chat.session.head.revision
    verdict = chat.say(local, "remove the ottoman and paint the rug green")
    assert verdict.reply == "Removed the ottoman. Painted the rug green."
    assert chat.session.head.revision == revision + 1
    assert 0 < verdict.usage.output_tokens < verdict.usage.input_tokens < 50


def test_any_other_model_is_prompted(gguf, model_cache, tmp_path, chat):
    with running(MODEL, model_cache, tmp_path) as models:
        verdict = chat.say(models, "remove the ottoman and paint the rug green")
    assert verdict.reply == "Removed the ottoman. Painted the rug green."
    usage = verdict.usage
    assert 0 < usage.output_tokens < usage.input_tokens - usage.cached_tokens < 200 < usage.cached_tokens


@pytest.mark.parametrize("text", ["thanks, that looks great", "order me a pizza", "remove the piano", "소파를 지워줘"])
def test_what_is_no_request_changes_nothing(local, chat, text):
    chat.say(local, "remove the ottoman")
    before = chat.session.head
    assert chat.say(local, text).status == "refused"
    assert chat.session.head is before


def test_a_stop_keeps_nothing_and_the_model_goes_on(local, chat):
    cancel = CancelToken()
    text = "remove the ottoman and paint the rug green"
    assert chat.say(local, text, cancel=cancel, on_step=lambda _: cancel.cancel()).status == "failed"
    assert [step.ok for step in chat.steps] == [True]
    assert chat.say(local, text).status == "done"


def test_a_process_that_dies_in_mid_request_costs_that_request_and_is_replaced(local, chat):
    chat.say(local, "remove the ottoman")
    process = psutil.Process(local.backend()._worker.pid)

    def freeze_and_soon_kill(*_):
        process.suspend()
        threading.Timer(1.0, process.kill).start()

    verdict = chat.say(local, "remove the clock and paint the rug green", on_progress=freeze_and_soon_kill)
    assert verdict.status == "failed" and "stopped unexpectedly" in verdict.reply and "ottoman" not in chat.actors
    assert chat.say(local, "remove the clock").status == "done"
