"""The solver process's side of a simulation."""

import importlib
import itertools
import math
from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.physics.bodies import World
from scenewright.physics.frames import FRAME_RATE, MotionFrame, Tracker, stillness
from scenewright.physics.model import SceneModel
from scenewright.physics.script import Script
from scenewright.physics.worlds import Stepper, start_worlds

# What has fallen this many metres below everything else has nothing left to hit, and is left there.
_ABYSS = 50.0
_FEWEST_WARP_BODIES = 32


def _function(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(importlib.import_module(module), function)


class SolverHost:
    def __init__(self, folder: Path, solver: str) -> None:
        self.library, self.solver = AssetLibrary(folder), solver
        self.kept: Any = None  # what a task leaves for the calls that follow it

    def has_cuda(self) -> bool:
        from scenewright.physics.warp_stepping import has_cuda

        return has_cuda()

    def task(self, name: str, *args: object) -> Generator[Any, None, None]:
        """Runs the generator function "package.module:function", which is given this host and then `args`."""
        yield from _function(name)(self, *args)

    def apply(self, name: str, *args: object) -> Any:
        """The same for a plain function."""
        return _function(name)(self, *args)

    def model(self, world: World, *, padded: bool = False) -> SceneModel | None:
        """With bodies for which there is no room held where they are. None if nothing is then left to move.

        A `padded` one seldom makes Warp compile, but steps several times slower there, so it is not for batches.
        """
        while world.can_move:
            if not (model := self._model(world, padded)).wedged:
                return model
            world = world.holding(model.wedged)
        return None

    def stepper(self, model: SceneModel) -> Generator[str, None, Stepper]:
        """Yields progress messages until it is ready."""
        return Stepper((yield from start_worlds(self.solver, model.mj, model.start[None])))

    def run(self, world: World, seconds: float, script: Script) -> Generator[MotionFrame | str, None, None]:
        """Frames, after any number of progress messages."""
        if (model := self.model(world, padded=True)) is None:
            yield from stillness(seconds, self.solver)
            return
        stepper, timestep = (yield from self.stepper(model)), float(model.mj.opt.timestep)
        total = max(1, round(seconds / timestep))
        frames = {round(number / FRAME_RATE / timestep) for number in range(1, math.ceil(seconds * FRAME_RATE))} | {
            total
        }
        period = max(1, round(script.control_period / timestep))
        controls = (
            range(0, round(script.duration / timestep) + 2 * period, period)
            if script.drives or script.guides
            else range(0)
        )
        free = {body.id for body in model.world.bodies}
        kicks = [(round(kick.time / timestep), kick) for kick in script.kicks]
        stops = sorted(step for step in {0, *frames, *controls, *(step for step, _ in kicks)} if step <= total)
        tracker = Tracker(model.world.bodies, self.solver, model.joints(model.start))
        qpos, qvel, ctrl, shown = model.start, np.zeros(model.mj.nv), model.ctrl.copy(), model.start.copy()
        lost, asleep = np.zeros(len(free), bool), False
        for done, until in itertools.pairwise(stops):
            is_driven, kicked = done * timestep <= script.duration > 0 or done < len(controls) * period, None
            for drive in script.drives if done in controls else ():
                targets = [np.interp(done * timestep, drive.times, column) for column in drive.targets.T]
                model.linkages[drive.id].aim(ctrl, np.array(targets))
            for kick in (kick for step, kick in kicks if step == done):
                qvel = kicked = model.kicked(qpos, qvel, kick)
            for guide in (guide for guide in script.guides if done in controls and guide.id in free):
                qvel = kicked = model.steered(qpos, qvel, guide, done * timestep, period * timestep)
            if is_driven or not asleep:
                qpos, qvel = stepper.advance(until - done, ctrl, kicked)
                following = np.ones(len(qpos), bool)
                following[model.free_qpos[lost]] = False
                shown[following] = qpos[following]
                lost |= shown[model.free_qpos[:, 2]] < model.lowest - _ABYSS
                asleep = not np.delete(qvel, model.free_dofs[lost]).any()
            if until in frames:
                now = seconds if until == total else until * timestep
                yield tracker.frame(now, *model.poses(shown), model.joints(shown), asleep=asleep, is_driven=is_driven)

    def _model(self, world: World, padded: bool) -> SceneModel:
        count = len(world.bodies)
        # Warp compiles some kernels anew for each number of bodies, so it is only given a few round numbers.
        total = max(_FEWEST_WARP_BODIES, 1 << max(count - 1, 0).bit_length())
        return SceneModel(world, self.library, spare_bodies=total - count if padded and self.solver == "warp" else 0)
