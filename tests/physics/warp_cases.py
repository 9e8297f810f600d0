"""Tasks for Warp's process. Starting Warp takes many seconds, so all of its tests share that one process."""

import copy

import mujoco
import numpy as np

from scenewright.core.errors import Refused
from scenewright.physics import worlds as module


def batch(host, world, steps, options):
    yield from _on_both_solvers(host, world, steps, **options)


def _on_both_solvers(host, world, steps, *, pushes, frictions=None, masses=None, swing=None, most=None, **options):
    """Each solver's `Worlds` as plain data, with a world for each push of the first body along X."""
    model, count, usual = host.model(world, padded=True), len(pushes), module.MOST_CONTACTS
    mj, qvel = model.mj, np.zeros((count, model.mj.nv))
    qvel[:, model.free_dofs[0, 0]] = pushes
    if frictions:
        options |= {"friction": np.outer(frictions, np.ones(mj.ngeom)), "mass": np.tile(mj.body_mass, (count, 1))}
        options["mass"][:, model.body_ids[0]] *= masses
    schedule = None if swing is None else model.ctrl + swing
    results, module.MOST_CONTACTS = {}, most or usual
    try:
        for solver in ("mujoco", "warp"):
            worlds = yield from module.start_worlds(solver, mj, np.tile(model.start, (count, 1)), **options)
            worlds.set(qvel=qvel)
            yield from worlds.advance(steps, schedule)
            results[solver] = {name: getattr(worlds, name) for name in ("qpos", "crowded", "diverged", "contacts")}
            results[solver]["moved"] = model.poses(worlds.qpos)[0] - model.poses(model.start)[0]
    finally:
        module.MOST_CONTACTS = usual
    yield results


def refusal(host, world):
    mj = copy.copy(host.model(world).mj)
    mj.opt.solver = mujoco.mjtSolver.mjSOL_PGS
    try:
        yield from module.start_worlds("warp", mj, mj.qpos0[None])
    except Refused as error:
        yield {"message": str(error)}
