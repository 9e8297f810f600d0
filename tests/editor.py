"""A scene in this process, edited through the tools."""

import numpy as np
import pytest

from scenewright.scene.geometry import Geometry
from tools.context import Viewpoint
from tools.run import Run


class Editor:
    def __init__(self, workspace, template):
        self.workspace, self.session = workspace, workspace.create(template)

    @property
    def snapshot(self):
        return self.session.head.snapshot

    @property
    def geometry(self):
        return Geometry(self.snapshot, self.workspace.library)

    def run(self, **viewpoint):
        return Run(self.session, self.workspace.simulator, Viewpoint(**viewpoint))

    def __call__(self, tool, /, viewpoint=None, **arguments):
        with self.run(**viewpoint or {}) as run:
            self.step, receipt = run.call_and_commit(tool, arguments)
        return receipt

    def add(self, asset, at=None, **arguments):
        """The id of one new thing."""
        location = {"location": dict(zip("XYZ", at, strict=True))} if at else {}
        (added,) = self("add", asset=asset, **location, **arguments).changes.added
        return added

    def refuses(self, error, match, tool, /, **arguments):
        """Also checks that the scene is exactly as it was."""
        head = self.session.head
        with pytest.raises(error, match=match) as caught:
            self(tool, **arguments)
        assert self.session.head is head and self.session.preview is None
        return caught.value

    def __getitem__(self, name):
        (actor,) = (each for each in self.snapshot if name in (each.id, each.label))
        return actor

    def box(self, name):
        return self.geometry.box(self[name])

    def middle(self, name):
        return self.box(name).mean(0)

    def location(self, name):
        return np.array(self[name].transform.location)

    def yaw(self, name):
        return self[name].transform.rotation[1]
