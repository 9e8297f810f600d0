"""Rigid-body simulation of a scene. MuJoCo and Warp load only in worker processes, started on first use."""

import contextlib
import ctypes
import sys
from collections.abc import Callable, Collection, Generator, Iterator
from typing import Any, Literal, TypeAlias, get_args

from msgspec.structs import replace

from scenewright.assets.library import AssetLibrary
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import InvalidInput, Unavailable, did_you_mean, quoted
from scenewright.core.workers import Worker
from scenewright.physics.bodies import MAX_BODIES, World, gather
from scenewright.physics.frames import FRAME_RATE, MotionFrame, stillness
from scenewright.physics.pool import WorkerPool
from scenewright.physics.script import Script
from scenewright.scene.snapshot import Snapshot

__all__ = ["FRAME_RATE", "MAX_BODIES", "MAX_SECONDS", "MotionFrame", "Simulator", "Solver"]

Solver: TypeAlias = Literal["auto", "warp", "mujoco"]
MAX_SECONDS = 600.0
# How long an unused process is kept. Warp's holds several times the memory.
_IDLE_SECONDS = {"mujoco": 600.0, "warp": 60.0}
_FRAME_TIMEOUT = 300.0


class Simulator:
    """Safe to share between threads. Each run has a process to itself, so none waits for another."""

    def __init__(self, library: AssetLibrary) -> None:
        self._library = library
        self._pools = {name: WorkerPool(library.folder, name, idle) for name, idle in _IDLE_SECONDS.items()}
        self._automatic: str | None = None

    def run(
        self,
        snapshot: Snapshot,
        seconds: float,
        *,
        solver: Solver = "auto",
        moving: Collection[str] | None = None,
        until_rest: bool = False,
        script: Script | None = None,
        gravity: float | None = None,
        timestep: float | None = None,
        cancel: CancelToken | None = None,
        on_progress: Callable[[str], None] | None = None,
    ) -> Iterator[MotionFrame]:
        """A frame for every 1/30 s, the last at `seconds` or, with `until_rest`, as soon as all has settled.

        Everything starts from rest, but for the `script`. Given `moving`, all other actors are fixed obstacles.
        Bad arguments raise at once; the solver works only as frames are asked for, and may be abandoned.
        """
        if not 0 < seconds <= MAX_SECONDS:
            raise InvalidInput(
                f"Cannot simulate {quoted(seconds)} seconds. Give more than 0 and at most {MAX_SECONDS:g}."
            )
        if solver not in get_args(Solver):
            hint = did_you_mean(str(solver), get_args(Solver), "Use auto, warp or mujoco.")
            raise InvalidInput(f"There is no solver {quoted(solver)}.{hint}")
        world = gather(snapshot, self._library, moving, script)
        world = replace(world, gravity=world.gravity if gravity is None else gravity, timestep=timestep)
        return self._frames(
            world, seconds, script or Script(), solver, until_rest, cancel or CancelToken(), on_progress
        )

    def task(self, solver: Solver, name: str, *args: object, cancel: CancelToken) -> Generator[Any, None, None]:
        """What `SolverHost.task` yields in a solver's process. By convention, text is a progress message."""
        return self._streamed(self._choose(cancel) if solver == "auto" else solver, cancel, "task", name, *args)

    @contextlib.contextmanager
    def process(self, solver: Solver, cancel: CancelToken) -> Generator[Worker, None, None]:
        """A `SolverHost` to oneself, for calls that build on one another."""
        with self._pools[self._choose(cancel) if solver == "auto" else solver].lease() as worker:
            yield worker

    def close(self) -> None:
        """Stops every solver process. Runs in flight fail; a later run starts afresh."""
        for pool in self._pools.values():
            pool.close()

    def _frames(
        self,
        world: World,
        seconds: float,
        script: Script,
        solver: Solver,
        until_rest: bool,
        cancel: CancelToken,
        on_progress: Callable[[str], None] | None,
    ) -> Iterator[MotionFrame]:
        cancel.check()
        name = self._choose(cancel) if solver == "auto" else solver
        source = (
            self._streamed(name, cancel, "run", world, seconds, script) if world.can_move else stillness(seconds, name)
        )
        with contextlib.closing(source):
            for item in source:
                if isinstance(item, str):
                    if on_progress:
                        on_progress(item)
                elif item.time == seconds or (until_rest and item.at_rest):
                    source.close()  # The process is free again even if nobody asks for a frame past the last.
                    yield item
                    return
                else:
                    yield item
                cancel.check()

    def _streamed(self, solver: str, cancel: CancelToken, method: str, *args: object) -> Generator[Any, None, None]:
        with self._pools[solver].lease() as worker:
            stepping = False
            try:
                with contextlib.closing(worker.stream(method, *args, timeout=_FRAME_TIMEOUT, cancel=cancel)) as items:
                    for item in items:
                        stepping = not isinstance(item, str)
                        yield item
            finally:
                if solver == "warp" and not stepping:  # Only stopping the process stops a compilation.
                    worker.close()

    def _choose(self, cancel: CancelToken) -> str:
        if self._automatic is None:
            cuda = False
            if _has_nvidia_driver():
                with contextlib.suppress(Unavailable), self._pools["warp"].lease() as worker:
                    cuda = worker.call("has_cuda", cancel=cancel)
            if not cuda:
                self._pools["warp"].close_idle()
            self._automatic = "warp" if cuda else "mujoco"
        return self._automatic


def _has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
