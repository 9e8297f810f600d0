import pytest

from scenewright.assets import synonyms
from scenewright.core.errors import Unavailable
from scenewright.core.meaning import meaning
from tests.support import require


@pytest.fixture
def word_model():
    try:
        assert synonyms.prepare()
    except Unavailable as error:
        require(False, str(error))


@pytest.fixture
def no_word_model(monkeypatch, tmp_path):
    monkeypatch.setattr(meaning, "cache_dir", tmp_path)
