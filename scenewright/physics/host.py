"""The solver process's side of a simulation."""

import itertools
import time
from collections.abc import Generator
from concurrent import futures
from pathlib import Path

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats
from scenewright.physics.bodies import World
from scenewright.physics.frames import MotionFrame, Tracker, stillness
from scenewright.physics.model import SceneModel
from scenewright.physics.stepping import CStepper, Stepper

# What has fallen this many metres below everything else has nothing left to hit, and is left there.
_ABYSS = 50.0
_PROGRESS_SECONDS = 2.0
_FEWEST_WARP_BODIES = 32


class SolverHost:
    def __init__(self, folder: Path, solver: str) -> None:
        self._library, self._solver = AssetLibrary(folder), solver

    def has_cuda(self) -> bool:
        from scenewright.physics.warp_stepping import has_cuda

        return has_cuda()

    def run(self, world: World, seconds: float) -> Generator[MotionFrame | str, None, None]:
        """Frames, after any number of progress messages."""
        model = self._model(world)
        while model.wedged:
            world = world.holding(model.wedged)
            if not world.bodies:
                yield from stillness(seconds, self._solver)
                return
            model = self._model(world)
        if self._solver == "warp":
            stepper = yield from _start_warp(model)
        else:
            stepper = CStepper(model.mj, model.start)
        timestep = float(model.mj.opt.timestep)
        total = max(1, round(seconds / timestep))
        tracker = Tracker(world.bodies, self._solver)
        joints = model.start.reshape(-1, 7).copy()
        lost = np.zeros(len(joints), bool)
        asleep = False
        for done, until in itertools.pairwise([*range(0, total, model.steps_a_frame), total]):
            if not asleep:
                qpos, qvel = stepper.advance(until - done)
                joints[~lost] = qpos.reshape(-1, 7)[~lost]
                lost |= joints[:, 2] < model.lowest - _ABYSS
                speeds: Floats = qvel.reshape(-1, 6)
                asleep = not speeds[~lost].any()
            yield tracker.frame(seconds if until == total else until * timestep, *model.poses(joints), asleep=asleep)

    def _model(self, world: World) -> SceneModel:
        count = len(world.bodies)
        # Warp compiles some kernels anew for each number of bodies, so it is only given a few round numbers.
        total = max(_FEWEST_WARP_BODIES, 1 << (count - 1).bit_length()) if self._solver == "warp" else count
        return SceneModel(world, self._library, spare_bodies=total - count)


def _start_warp(model: SceneModel) -> Generator[str, None, Stepper]:
    def start() -> Stepper:
        from scenewright.physics.warp_stepping import WarpStepper

        return WarpStepper(model.mj, model.start)

    yield "Starting MuJoCo Warp"
    began = time.monotonic()
    with futures.ThreadPoolExecutor(1) as pool:
        starting = pool.submit(start)
        while not futures.wait([starting], _PROGRESS_SECONDS).done:
            waited = time.monotonic() - began
            yield f"Preparing MuJoCo Warp's kernels ({waited:.0f} s). Compiling them takes minutes the first time."
        return starting.result()
