import io

import numpy as np
from PIL import Image

from scenewright.session.workspace import Workspace
from tests.editor import Editor
from tests.scripted_model import ScriptedModel
from tests.service import Scene, Service


def test_a_later_start_of_the_service_shows_and_applies_the_outcomes(tmp_path):
    label = "<b>공</b> & co"
    with Workspace(tmp_path) as workspace:
        editor = Editor(workspace, "empty")
        editor.add("bowl", (0, 0, 0))
        editor.add("ball", (100, 0, 0), height=8, color="#ff0000", label=label)
        editor("what_if", action="drop", target=label, anchor="bowl", height=20, worlds=3)
        result = editor.step.result
    (outcome,) = result["outcomes"]
    assert outcome["caption"] == f"The {label} ends in the bowl"

    with ScriptedModel() as model, Service(tmp_path, OPENAI_BASE_URL=model.url) as service:
        scene = Scene(service, editor.session.id)
        assert service.http.get(result["plot"]).headers["content-type"] == "image/svg+xml"
        pixels = np.asarray(Image.open(io.BytesIO(service.http.get(outcome["picture"]).content)), int)
        assert (pixels[..., 0] - pixels[..., 1] > 100).mean() > 0.003  # The ball is in it, and large.
        assert [scene.get(f"/what-if/{tail}").status_code for tail in ("w1/5.jpg", "w7/plot.svg")] == [404, 404]
        revision = scene.state()["revision"]
        assert scene.tool("apply_outcome", outcome=outcome["id"])["revision"] == revision + 1
        assert scene.tool("describe", target=label)["result"]["actors"][0]["place"] == "in the bowl"
