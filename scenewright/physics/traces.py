"""The solver process's side of a parity report."""

import itertools
import math
import time
from collections.abc import Generator

import mujoco
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.physics.bodies import World
from scenewright.physics.frames import FRAME_RATE
from scenewright.physics.host import SolverHost
from scenewright.physics.model import SceneModel
from scenewright.physics.parity import Trace
from scenewright.physics.script import Kick
from scenewright.physics.worlds import start_worlds

_NAMES = {"mujoco": "MuJoCo's C engine", "warp": "MuJoCo Warp"}


def trace(
    host: SolverHost, world: World, seconds: float, kicks: tuple[Kick, ...], runs: int, jitter: float
) -> Generator[str | Trace, None, None]:
    """Progress messages, and then a `Trace` unless nothing can move. Each run starts about `jitter` cm off."""
    if (model := host.model(world, padded=True)) is None:
        return
    mj, timestep = model.mj, float(model.mj.opt.timestep)
    worlds = yield from start_worlds(host.solver, mj, _starts(model, runs, jitter))
    qvel: Floats = np.zeros(mj.nv)
    for kick in kicks:
        qvel = model.kicked(model.start, qvel, kick)
    worlds.set(qvel=qvel, ctrl=model.ctrl)
    total = max(1, round(seconds / timestep))
    stops = np.unique(np.linspace(0, total, math.ceil(seconds * FRAME_RATE) + 1).round().astype(int)).tolist()
    states, reported = [worlds.qpos], -math.inf
    for done, until in itertools.pairwise(stops):
        yield from worlds.advance(until - done)
        worlds.insist()
        states.append(worlds.qpos)
        if time.monotonic() - reported > 0.5:
            yield f"{'Testing for chaos' if jitter else f'Running {_NAMES[host.solver]}'}: {until / total:.0%}"
            reported = time.monotonic()
    owners = _owners(model)
    data, links = mujoco.MjData(mj), list(owners)
    centres, quats = (np.empty((runs, len(stops), len(links), size)) for size in (3, 4))
    for run, moment in np.ndindex(centres.shape[:2]):
        data.qpos[:] = states[moment][run]
        mujoco.mj_kinematics(mj, data)
        centres[run, moment], quats[run, moment] = 100 * data.xipos[links], data.xquat[links]
    times = np.array(stops) * timestep
    yield Trace(tuple(owners.values()), times, centres, quats, worlds.device, total, worlds.seconds)


def _starts(model: SceneModel, runs: int, jitter: float) -> Floats:
    """Moved along every degree of freedom, each by its own lever arm."""
    starts = np.tile(model.start, (runs, 1))
    if jitter:
        for start, direction in zip(starts, np.random.default_rng(0).uniform(-1, 1, (runs, model.mj.nv)), strict=True):
            mujoco.mj_integratePos(model.mj, start, direction / model.mj.dof_length, jitter / 100)
    return starts


def _owners(model: SceneModel) -> dict[int, str]:
    """The actor of each body in the model that has one."""
    mj = model.mj
    roots = {int(root): body.id for root, body in zip(model.body_ids, model.world.bodies, strict=True)}
    owners = {body: roots[root] for body, root in enumerate(mj.body_rootid.tolist()) if root in roots}
    for actor_id, linkage in model.linkages.items():
        owners |= {body: actor_id for body in range(mj.nbody) if mj.body(body).name.startswith(linkage.prefix)}
    return owners
