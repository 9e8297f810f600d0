"""Solver processes, lent to one run at a time."""

import contextlib
import threading
from collections.abc import Generator
from pathlib import Path

from scenewright.core.errors import Unavailable
from scenewright.core.workers import Worker

MAX_RUNS = 8
# No OpenGL is needed, and the arrays are too small to gain from a pool of BLAS threads.
_ENVIRONMENT = {"MUJOCO_GL": "disable", "OPENBLAS_NUM_THREADS": "1"}


class WorkerPool:
    """The processes of one solver. One is kept after use, until it has been idle for `idle_seconds`."""

    def __init__(self, folder: Path, solver: str, idle_seconds: float) -> None:
        self._arguments, self._idle_seconds = (folder, solver), idle_seconds
        # Reentrant, because the garbage collector may end an abandoned run while this thread holds the lock.
        self._lock = threading.RLock()
        self._busy: set[Worker] = set()
        self._idle: tuple[Worker, threading.Timer] | None = None

    @contextlib.contextmanager
    def lease(self) -> Generator[Worker, None, None]:
        with self._lock:
            if len(self._busy) >= MAX_RUNS:
                raise Unavailable(f"{MAX_RUNS} simulations are running already. Try again when one has finished.")
            worker = self._take_idle() or Worker(
                "physics solver", "scenewright.physics.host:SolverHost", *self._arguments, environment=_ENVIRONMENT
            )
            self._busy.add(worker)
        try:
            yield worker
        finally:
            self._give_back(worker)

    def close_idle(self) -> None:
        if worker := self._take_idle():
            worker.close()

    def close(self) -> None:
        with self._lock:
            busy, self._busy = self._busy, set()
        for worker in busy:
            worker.close()
        self.close_idle()

    def _take_idle(self) -> Worker | None:
        with self._lock:
            idle, self._idle = self._idle, None
        if idle is None:
            return None
        worker, timer = idle
        timer.cancel()
        return worker

    def _give_back(self, worker: Worker) -> None:
        with self._lock:
            keep = worker in self._busy and worker.pid is not None and self._idle is None
            self._busy.discard(worker)
            if keep:
                timer = threading.Timer(self._idle_seconds, self.close_idle)
                timer.daemon = True
                self._idle = (worker, timer)
                # A run abandoned until the interpreter exits ends when threads can no longer start.
                with contextlib.suppress(RuntimeError):
                    timer.start()
        if not keep:
            worker.close()
