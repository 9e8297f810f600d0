"""The choice of model, and where keys go."""

import pytest

from agent.endpoint import OPENAI_URL
from agent.models import DEFAULT_LOCAL_MODEL
from scenewright.core.errors import InvalidInput
from tests.scripted_model import ScriptedModel, say, status


@pytest.fixture
def first():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def second():
    with ScriptedModel() as server:
        yield server


def heard(server):
    return str([request.headers for request in server.requests + server.listings])


def test_what_is_chosen_by_default(make_models):
    local = make_models().status()
    assert (local.kind, local.name, local.ready) == ("local", DEFAULT_LOCAL_MODEL, False)
    assert "stay on this computer" in local.destination
    hosted = make_models(api_key="test-key")  # Never started, so nothing is sent.
    assert (hosted.base_url, hosted.has_key) == (OPENAI_URL, True)
    assert f"{OPENAI_URL}, over the network" in hosted.status().destination


def test_a_key_goes_only_to_its_own_endpoint(chat, make_models, first, second, monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "secret-from-environment")
    models = make_models(first.url, "secret-first")
    chat.say(models, "hello")
    assert first.requests[0].headers["authorization"] == "Bearer secret-first"
    assert models.list_models(second.url, None) == ["scripted"]
    models.choose(second.url, "scripted", None)
    chat.say(models, "hello")
    assert second.requests
    assert not models.has_key
    assert "secret" not in heard(second)
    assert "secret-from-environment" not in heard(first)
    assert "secret" not in (tmp_path / "settings.json").read_text()


def test_a_redirect_is_not_followed(chat, make_models, first, second):
    first.play(status(307, headers={"Location": f"{second.url}/chat/completions"}))
    assert "redirect" in chat.say(make_models(first.url, "secret", "scripted"), "hello").reply
    assert not second.requests


@pytest.mark.parametrize("code", [400, 401])
def test_a_key_is_not_echoed(chat, make_models, first, code):
    first.play(status(code, "bad key secret-first"))
    assert "secret" not in chat.say(make_models(first.url, "secret-first", "scripted"), "hello").reply


def test_a_choice_and_its_key_outlive_a_restart_until_forgotten(chat, make_models, first):
    make_models().choose(first.url + "/", "mine", "secret")
    again = make_models()
    first.play(say("Hello."))
    chat.say(again, "hello")
    assert (first.requests[0].body["model"], first.requests[0].headers["authorization"]) == ("mine", "Bearer secret")
    again.choose(first.url, "mine", "")
    assert not make_models().has_key


@pytest.mark.parametrize("url", ["localhost", "ftp://127.0.0.1", "http://me:pw@127.0.0.1", "http://127.0.0.1:x"])
def test_a_bad_address_leaves_the_choice_as_it_was(make_models, url):
    models = make_models()
    with pytest.raises(InvalidInput):
        models.choose(url, None, None)
    assert models.base_url is None


def test_damaged_settings_are_ignored(make_models, tmp_path):
    (tmp_path / "settings.json").write_text('{"format": 1, "keys": [')
    assert make_models().model == DEFAULT_LOCAL_MODEL


def test_a_local_model_that_is_not_there_fails_by_name(chat, make_models, tmp_path):
    models = make_models(model=str(tmp_path / "missing.gguf"))
    verdict = chat.say(models, "add a vase")
    assert verdict.status == "failed"
    assert "There is no model at" in verdict.reply
    assert models.status().failed
