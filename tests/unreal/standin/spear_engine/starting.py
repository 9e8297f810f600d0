"""What a test uses to get an engine: one that is running already, or executables for SPEAR to launch."""

import json
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.unreal.standin.control import HOST, ROOT, Control, StandIn

CLIENT_PATH = Path(__file__).resolve().parents[1] / "spear_client"

_BINARY = """#!{python}
import sys

sys.path.insert(0, {root!r})
from tests.unreal.standin.spear_engine.launched import main

main(**{options!r})
"""


def client_environment(watchdog=None):
    """The variables under which `import spear` works. `watchdog` replaces the client watchdog's two seconds."""
    variables = {"PYTHONPATH": os.pathsep.join(filter(None, [str(CLIENT_PATH), os.environ.get("PYTHONPATH")]))}
    return variables | ({} if watchdog is None else {"SPEAR_STANDIN_CLIENT_WATCHDOG_SECONDS": str(watchdog)})


class SpearEngine(StandIn):
    """A packaged game unless `editor`. Other options: level, actors, play, and the server's `watchdog` in seconds."""

    def __init__(self, project, editor=False, **options):
        super().__init__("tests.unreal.standin.spear_engine", project, editor=editor, **options)


class Installation:
    """A packaged game and an editor, laid out as SPEAR expects. They are scripts, which Windows cannot launch."""

    def __init__(self, folder, level="Apartment", actors=2000):
        self.folder = folder = Path(folder)
        self.uproject, self._record = folder / "Project" / "SpearSim.uproject", folder / "launched.json"
        if sys.platform == "darwin":
            self.game, self.editor = folder / "SpearSim.app", folder / "UnrealEditor.app"
            binaries = [app / "Contents" / "MacOS" / app.stem for app in (self.game, self.editor)]
        else:
            self.game, self.editor = folder / "SpearSim.sh", folder / "Engine" / "UnrealEditor"
            binaries = [folder / "SpearSim" / "Binaries" / "Linux" / "SpearSim", self.editor]
            _write(self.game, f'#!/bin/sh\nexec "{binaries[0]}" "$@"\n')
        _write(self.uproject, "{}")
        options = {"level": level, "actors": actors, "project": str(self.uproject.parent)}
        options |= {"record": str(self._record), "owner": os.getpid()}
        for binary, editor in zip(binaries, (False, True), strict=True):
            _write(binary, _BINARY.format(python=sys.executable, root=str(ROOT), options=options | {"editor": editor}))
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]

    def _latest(self, key):
        return json.loads(self._record.read_text())[key]

    pid = property(lambda self: self._latest("pid"))
    arguments = property(lambda self: self._latest("arguments"))
    control = property(lambda self: Control(self._latest("control_port")))

    def _process(self):
        with suppress(FileNotFoundError, psutil.NoSuchProcess):
            process = psutil.Process(self.pid)
            if process.status() != psutil.STATUS_ZOMBIE and process.create_time() == self._latest("created"):
                return process
        return None

    def is_running(self):
        return self._process() is not None

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            if process := self._process():
                process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
