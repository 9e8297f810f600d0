"""How long a rendered 1080p frame takes to become a client's NumPy array, and what latency buys.

It runs the real service. The one change is that the render worker writes the time into each finished picture's first
pixels, so the clock covers every copy and message from the renderer's own array to the client's, and no rendering.
"Kept" rows have the worker answer at once with a copy of its last picture, and time the whole call: so they also
count the request, and that copy.

    python -m benchmarks.frames [--frames 40] [--width 1920] [--height 1080] [--seconds 5]
"""

import argparse
import collections
import struct
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np

from scenewright.client import Camera, Client
from scenewright.core.workers import Worker, answer_array
from scenewright.render.host import Host
from scenewright.render.passes import Frame
from scenewright.render.renderer import Shot
from tests.scripted_model import ScriptedModel
from tests.service import Service

HELD = 3  # frames that the client still holds
WARM_UP = 5
LOOP_SIZE = 640, 480


class StampingHost(Host):
    def __init__(self, folder, *others):
        self._marker, self._last = folder.parent / "keep", (None, None)
        super().__init__(folder, *others)

    def draw_changed(self, changed, request):
        if not self._marker.exists():
            answer = super().draw_changed(changed, request)
            pixels = answer if isinstance(answer, np.ndarray) else answer.images["rgb"]
        else:
            if self._last[0] != request:
                drawn = super().draw_changed(changed, request)
                self._last = request, (drawn if isinstance(request, Shot) else drawn.images["rgb"]).copy()
            pixels = answer_array(self._last[1].shape, np.uint8)
            pixels[:] = self._last[1]
            answer = pixels if isinstance(request, Shot) else Frame({"rgb": pixels})
        struct.pack_into("d", pixels, 0, time.perf_counter())  # Every process reads the same clock.
        return answer


def serve():
    from api.cli import main

    def stamping(name, target, *args, **options):
        return Worker(name, "benchmarks.frames:StampingHost", *args, **options)

    with mock.patch("scenewright.render.renderer.Worker", stamping):
        main()


class StampingService(Service):
    def command(self, *arguments):
        return [sys.executable, "-m", "benchmarks.frames", *arguments, "--data-dir", str(self.data_dir)]


def milliseconds(read, frames, whole_call):
    held, times = collections.deque(maxlen=HELD), []
    for _ in range(WARM_UP + frames):
        began = time.perf_counter()
        pixels = read()
        ended, stamp = time.perf_counter(), struct.unpack_from("d", pixels)[0]
        times.append(ended - (began if whole_call else stamp))
        held.append((stamp, pixels))
        assert struct.unpack_from("d", held[0][1])[0] == held[0][0], "A frame changed under its holder."
    return np.percentile(times[WARM_UP:], [50, 95]) * 1000


def deliveries(scene, camera, frames, keep):
    with mock.patch("scenewright.core.arena.Arena.find", return_value=None):  # as on another machine
        far = scene.feed(camera)
    with far, scene.feed(camera) as near:
        assert near.shared and not far.shared
        ways = {
            "shared memory": lambda: near.read().rgb,
            "raw bytes over the socket": lambda: far.read().rgb,
            "PNG over HTTP": lambda: scene.picture(camera.width, camera.height),
        }
        for title in ("after each render", "kept, whole call"):
            print(f"{camera.width}×{camera.height} rgb, {title}:")
            times = {name: milliseconds(read, frames, keep.exists()) for name, read in ways.items()}
            for name, (median, slow) in times.items():
                ratio = times["PNG over HTTP"][0] / median
                print(f"  {name:26} median {median:7.2f} ms   95th percentile {slow:7.2f} ms   {ratio:5.1f}× PNG")
            keep.touch()
    keep.unlink()


def rate(scene, camera, latency, work, seconds):
    with scene.feed(camera, latency=latency) as feed:
        for _ in range(WARM_UP):
            feed.read()
            work()
        began, count = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - began) < seconds:
            feed.read()
            work()
            count += 1
        feed.flush()
    return count / elapsed


def compute(seconds):
    values, end = np.ones(50_000), time.thread_time() + seconds
    while time.thread_time() < end:
        np.sqrt(values)


def rates(scene, camera, seconds):
    each = 1 / rate(scene, camera, 0, lambda: None, seconds)
    print(f"{camera.width}×{camera.height} rgb and depth take {each * 1000:.0f} ms. Frames a second with equal work:")
    for title, work in (("waiting, as for a GPU", time.sleep), ("computing on one core", compute)):
        found = [rate(scene, camera, latency, lambda work=work: work(each), seconds) for latency in range(3)]
        print(f"  {title:26}", "   ".join(f"latency {latency}: {value:5.1f}" for latency, value in enumerate(found)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--frames", type=int, default=40)
    parser.add_argument("--width", type=int, default=1920)
    parser.add_argument("--height", type=int, default=1080)
    parser.add_argument("--seconds", type=float, default=5, help="for each rate; 0 skips them")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedModel() as model,
        StampingService(folder, OPENAI_BASE_URL=model.url) as service,
        Client(service.url) as client,
    ):
        scene = client.create("living_room")
        scene.picture(64, 64)
        print(client.graphics().device)
        deliveries(scene, Camera(options.width, options.height), options.frames, Path(folder) / "keep")
        if options.seconds:
            rates(scene, Camera(*LOOP_SIZE, passes=("rgb", "depth")), options.seconds)


if __name__ == "__main__":
    serve() if sys.argv[1:2] == ["serve"] else main()
