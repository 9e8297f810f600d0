"""How long a 1080p frame takes from the SPEAR worker to the service.

The clock runs from asking for the sensor's live BGRA view to holding an RGB array that will never change. A block
of shared memory stands for the view, so no engine is needed, and rendering and read-back are not counted.

    python benchmarks/spear_frames.py [--python INTERPRETER] [--frames 300]
"""

import argparse
import collections
import contextlib
import mmap
import multiprocessing
import time
from pathlib import Path

import numpy as np

SHAPE = (1080, 1920, 4)
KEPT = 3  # frames that the service still holds, as when they wait for an encoder
WARM_UP = 10


class Sensor:
    def __init__(self):
        self._view = np.ndarray(SHAPE, np.uint8, mmap.mmap(-1, int(np.prod(SHAPE))))

    def render(self, number):
        self._view[:] = number % 251
        self._view[..., 2] = 255

    def read(self):
        return self._view

    def numpy_version(self):
        return np.__version__


def serve_pickles(pipe):
    sensor = Sensor()
    for method, *args in iter(pipe.recv, None):
        pipe.send(getattr(sensor, method)(*args))


@contextlib.contextmanager
def through_a_pipe():
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=serve_pickles, args=(theirs,), daemon=True)
    process.start()
    yield lambda *request: ours.send(request) or ours.recv()
    ours.send(None)
    process.join()


@contextlib.contextmanager
def through_a_worker(python, borrow):
    from scenewright.core.workers import Worker

    environment = {"PYTHONPATH": str(Path(__file__).parent)}
    worker = Worker("sensor", "spear_frames:Sensor", environment=environment, python=python, borrow=borrow)
    with contextlib.closing(worker):
        yield worker.call


def measure(call, frames):
    from scenewright.engines.unreal.spear.link import as_rgb  # Not at the top, since the worker imports this file.

    held, times = collections.deque(maxlen=KEPT), []
    for number in range(WARM_UP + frames):
        call("render", number)
        began = time.perf_counter()
        picture = as_rgb(call("read"))
        times.append(time.perf_counter() - began)
        held.append((number, picture))
        oldest, picture = held[0]
        assert (picture[::8, ::8] == (255, oldest % 251, oldest % 251)).all(), "A frame changed under its holder."
    return np.array(times[WARM_UP:]) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", help="the worker's interpreter; it needs only NumPy")
    parser.add_argument("--frames", type=int, default=300)
    options = parser.parse_args()
    ways = {
        "pickled through a pipe": through_a_pipe(),
        "shared memory, copied out": through_a_worker(options.python, borrow=False),
        "shared memory, borrowed (SPEAR link)": through_a_worker(options.python, borrow=True),
    }
    for name, way in ways.items():
        with way as call:
            median, slow = np.percentile(measure(call, options.frames), [50, 95])
            versions = f"NumPy {call('numpy_version')} to {np.__version__}"
        print(f"{name:38} median {median:6.2f} ms   95th percentile {slow:6.2f} ms   {versions}")


if __name__ == "__main__":
    main()
