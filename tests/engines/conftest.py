import pytest

from scenewright.engines.engine import Spawn
from scenewright.engines.stage.stage import Stage
from scenewright.scene.records import Transform
from scenewright.scene.templates import build_template


@pytest.fixture
def stage(library):
    """Ground a1, sun a2, sky a3, and cubes of 1 m, a4 and a5, standing 3 m apart along X."""
    engine = Stage(build_template("empty", library), library)
    engine.spawn([Spawn("/Engine/BasicShapes/Cube.Cube", "cube", Transform((x, 0.0, 50.0))) for x in (0.0, 300.0)])
    return engine
