"""The scene of a stand-in's level in this process, edited through the tools."""

from scenewright.session.workspace import STORE_FILE, Workspace
from tests.editor import Editor


class Attached(Editor):
    """`person` is at the editor, and `person.dump()` is the truth about the level."""

    def __init__(self, folder, process, make_link):
        self.folder, self.process, self.make_link = folder, process, make_link

    def __enter__(self):
        for file in self.folder.glob(f"{STORE_FILE}*"):
            file.unlink()
        return self.open()

    def __exit__(self, *_):
        self.workspace.close()

    def open(self):
        self.workspace = Workspace(self.folder, link=self.make_link())
        self.connection = self.workspace.connection
        try:
            self.session = self.connection.current()
        except BaseException:
            self.workspace.close()
            raise
        return self

    def restart(self, killed=False):
        """A service that is killed takes nothing out of the level."""
        if killed:
            self.workspace.connection = None
        self.workspace.close()
        self.open()

    @property
    def person(self):
        return self.process.control

    def fresh(self, name):
        self.session.catch_up()
        return self[name]

    def kinds(self):
        return [row.kind for row in reversed(self.workspace.store.revisions(self.session.id))]
