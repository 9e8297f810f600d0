import pytest

from scenewright.assets.library import AssetLibrary


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """One asset library for the whole run, in a folder with a space and Hangul in its name."""
    return AssetLibrary(tmp_path_factory.mktemp("자산 folder"))
