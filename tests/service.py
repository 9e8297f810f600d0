"""The real service in a process of its own, as a user starts it."""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2

from scenewright.assets.library import AssetLibrary
from scenewright.scene.templates import build_template


@functools.cache
def _living_room_assets():
    folder = tempfile.TemporaryDirectory()  # Removed when the tests end.
    build_template("living_room", AssetLibrary(Path(folder.name)))
    return folder


class Service:
    """`with Service(folder) as service:`, then `service.http` is a client and `service.url` the address.

    Give it an OPENAI_BASE_URL or a small SCENEWRIGHT_MODEL, or it downloads the default model.
    """

    def __init__(self, data_dir, port=0, **environment):
        self.data_dir, self.port = data_dir, port
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "SCENEWRIGHT_"))
        }
        self.environment = {**inherited, **environment}

    def __enter__(self):
        if not (assets := Path(self.data_dir) / "assets").exists():  # Building them takes as long as the start itself.
            shutil.copytree(_living_room_assets().name, assets)
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def command(self, *arguments):
        return [sys.executable, "-m", "api", *arguments, "--data-dir", str(self.data_dir)]

    def start(self):
        """A second start takes the same port, as a restart does."""
        self._log = tempfile.NamedTemporaryFile(delete=False)  # noqa: SIM115
        command = self.command("serve", "--no-browser", "--port", str(self.port))
        self.process = subprocess.Popen(command, stdout=self._log, stderr=subprocess.STDOUT, env=self.environment)
        deadline = time.monotonic() + 90
        while not (found := re.search(r"is at (http://\S+:(\d+))", self.log())):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.02)
        self.url, self.port = found[1], int(found[2])
        token = self.environment.get("SCENEWRIGHT_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx2.Client(base_url=self.url, headers=headers, timeout=400, trust_env=False)
        return self

    def stop(self, kill=False):
        if self.process.poll() is None:
            self.http.close()
            self.process.kill() if kill or sys.platform == "win32" else self.process.send_signal(signal.SIGINT)
            self.process.wait(30)
            self._log.close()

    def log(self):
        with open(self._log.name, encoding="utf-8", errors="replace") as file:  # noqa: PTH123
            return file.read()

    def scene(self, template="living_room"):
        return Scene(self, self.http.post("/v1/scenes", json={"template": template}).raise_for_status().json()["id"])


class Scene:
    def __init__(self, service, scene_id):
        self.service, self.id, self.path = service, scene_id, f"/v1/scenes/{scene_id}"

    @property
    def stream_url(self):
        return f"{self.service.url.replace('http', 'ws')}{self.path}/stream"

    def get(self, tail="", **params):
        return self.service.http.get(self.path + tail, params=params)

    def post(self, tail, body=None):
        """Python's own JSON, which lets a test send NaN."""
        return self.service.http.post(self.path + tail, content=None if body is None else json.dumps(body))

    def tool(self, name, /, **arguments):
        response = self.post(f"/tools/{name}", arguments)
        assert response.status_code == 200, response.text
        return response.json()

    def state(self):
        return self.get().json()

    def actor(self, label):
        (actor,) = (each for each in self.state()["actors"] if label in (each["label"], each["id"]))
        return actor
