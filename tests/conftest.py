import pytest

from scenewright.assets.library import AssetLibrary


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """One asset library for the whole run, in a folder with a space and Hangul in its name."""
    return AssetLibrary(tmp_path_factory.mktemp("자산 folder"))


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    from scenewright.session.workspace import Workspace

    with Workspace(tmp_path_factory.mktemp("장면 data")) as opened:
        yield opened


@pytest.fixture
def room(workspace):
    from tests.editor import Editor

    return Editor(workspace, "living_room")


@pytest.fixture
def ground(workspace):
    from tests.editor import Editor

    return Editor(workspace, "empty")
