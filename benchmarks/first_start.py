"""Times a newcomer's first start: a clean clone and empty caches, until an edit shows in a frame of the living room.

Run it as `python -m benchmarks.first_start`. Most of the time is pip's, so it depends on the network.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2
from websockets.sync.client import connect

from benchmarks.service import frame
from tests.support import ROOT


def start(clone: Path, environment: dict[str, str]) -> float:
    began = time.perf_counter()
    command = [sys.executable, "run.py", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=clone, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(found[1] for line in process.stdout or () if (found := re.search(r"is at (\S+)", line)))
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as http:
                http.get("/").raise_for_status()
                scenes = http.get("/v1/scenes").json() or [
                    http.post("/v1/scenes", json={"template": "living_room"}).json()
                ]
                path = f"/v1/scenes/{scenes[0]['id']}"
                revision = http.post(f"{path}/tools/add", json={"asset": "vase"}).json()["revision"]
            with connect(f"{url.replace('http', 'ws')}{path}/stream", proxy=None) as socket:
                frame(socket, lambda header: header["revision"] == revision)
            return time.perf_counter() - began
        finally:
            process.terminate()
            process.communicate()  # It still prints as it stops.


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        clone = Path(name) / "내 clone"
        subprocess.run(["git", "clone", "--quiet", str(ROOT), str(clone)], check=True)
        folders = ("PIP_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "SCENEWRIGHT_DATA_DIR", "SCENEWRIGHT_CACHE_DIR")
        environment = {**os.environ, "PYTHONUTF8": "1", **{each: str(Path(name) / each) for each in folders}}
        print(f"first start: {start(clone, environment):.0f} s")
        print(f"second start, with the model still downloading: {start(clone, environment):.1f} s")


if __name__ == "__main__":
    main()
