import pytest

from scenewright.render.renderer import Renderer
from scenewright.scene.templates import build_template
from tests.support import require


@pytest.fixture(scope="session")
def renderers(library):
    started = {"opengl": Renderer(library), "software": Renderer(library, "software")}
    yield started
    for renderer in started.values():
        renderer.close()


@pytest.fixture
def opengl(renderers):
    info = renderers["opengl"].info()
    require(info.backend == "opengl", info.advice)
    return renderers["opengl"]


@pytest.fixture(params=["opengl", "software"])
def renderer(request, renderers):
    """Each back end in turn."""
    return request.getfixturevalue("opengl") if request.param == "opengl" else renderers["software"]


@pytest.fixture(scope="session")
def living_room(library):
    return build_template("living_room", library)
