import pytest

from tests.scripted_model import ScriptedModel
from tests.service import Service


@pytest.fixture(scope="package")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="package")
def service(tmp_path_factory, model):
    with Service(tmp_path_factory.mktemp("장면 data"), OPENAI_BASE_URL=model.url) as running:
        yield running
    assert "Traceback" not in running.log()


@pytest.fixture
def scene(service):
    return service.scene()
