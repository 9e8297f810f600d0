import functools

import pytest

from agent.loop import PastTurn, answer
from agent.models import Models
from api.settings import load_settings
from scenewright.session.workspace import Workspace
from tools.run import Run


class Chat:
    """A conversation about a living room or a given scene, which checks that only "done" ever changes it."""

    def __init__(self, workspace, session=None):
        self.session, self.simulator = session or workspace.create("living_room"), workspace.simulator
        self.history, self.steps = [], []

    def say(self, models, text, viewpoint=None, **options):
        before = self.session.head
        with Run(self.session, self.simulator, viewpoint, **options) as run:
            verdict = answer(models, run, text, self.history)
        assert verdict.status == "done" or self.session.head is before
        self.steps = run.steps
        self.history.append(PastTurn(text, verdict.status, verdict.reply, run.steps, verdict.readings))
        return verdict

    @property
    def context(self):
        return Run(self.session, self.simulator).context

    @property
    def actors(self):
        return {actor.label: actor for actor in self.session.head.snapshot}

    def box(self, label):
        return self.context.geometry.box(self.actors[label])


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("대화 data")) as opened:
        yield opened


@pytest.fixture(scope="session")
def generated(workspace):
    """Gives a conversation about a scene with one small generator. It is shared, so change nothing."""
    small = {"room": {"kind": "bathroom"}, "forest": {"count": 5, "undergrowth": 0}, "street": {"count": 2}}
    small["warehouse"] = {"count": 1, "fill": 0, "loading": False}

    @functools.cache
    def chat_about(name):
        chat = Chat(workspace, workspace.create("empty"))
        if name:
            with Run(chat.session, chat.simulator) as run:
                run.call_and_commit("generate", {"generator": name, "params": small[name]})
        return chat

    return chat_about


@pytest.fixture(scope="session")
def model_cache():
    """The service's own, so that a model is downloaded once."""
    return load_settings().cache_dir / "models"


@pytest.fixture
def chat(workspace):
    return Chat(workspace)


@pytest.fixture
def make_models(tmp_path):
    made = []

    def make(base_url=None, api_key=None, model=None):
        files = {"settings_file": tmp_path / "settings.json", "cache_dir": tmp_path / "models"}
        made.append(Models(**files, base_url=base_url, api_key=api_key, model=model))
        return made[-1]

    yield make
    for models in made:
        models.close()
