"""World-steps a second from 1 to 2,048 worlds on each solver, and our batch against the bare solver.

MuJoCo Warp takes a CUDA device if there is one. Both sides step the same model from the same states, in the same
chunks, and are synchronised before the clock stops. Compiling and making buffers are left out. Ours includes sending
the controls, its checks, and reading the last state back; the bare solver has its controls ready and reads nothing.

    python benchmarks/worlds.py [--solvers mujoco warp] [--models stack arm] [--worlds 1 8 64 512 2048]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from mujoco.batch import Batch
from physics_scenes import stack

from scenewright.physics.bodies import gather
from scenewright.physics.host import SolverHost
from scenewright.physics.stepping import usable_cores
from scenewright.physics.worlds import chunks, finish, start_worlds
from scenewright.scene.templates import build_template

TIMESTEP, SUBSTEPS = 0.002, 10
ENOUGH_SECONDS = 5  # A size that has taken this long is not repeated.


def nudged_stack(host, count, rows, random):
    """Three cubes, of which the top one is set sliding, differently in each world."""
    model = host.model(replace(gather(stack(host.library, 3), host.library), timestep=TIMESTEP))
    qvel = np.zeros((count, model.mj.nv))
    qvel[:, model.free_dofs[2, :2]] = random.uniform(-1, 1, (count, 2))
    return model, qvel, np.zeros((rows, count, 0))


def waving_arm(host, count, rows, random):
    """The SO-101 and two cubes on a table, with new targets for its servos at 50 Hz."""
    scene = build_template("robot_table", host.library)
    moving = [actor.id for actor in scene if actor.label in ("robot arm", "red cube", "blue cube")]
    model = host.model(replace(gather(scene, host.library, moving), timestep=TIMESTEP))
    swing = np.sin(2 * np.pi * TIMESTEP * SUBSTEPS * np.arange(rows))[:, None, None]
    return model, np.zeros((count, model.mj.nv)), model.ctrl + swing * random.uniform(-0.5, 0.5, (count, model.mj.nu))


MODELS = {"stack": nudged_stack, "arm": waving_arm}


def bare_mujoco(mj, qpos, qvel, schedule, _contacts):
    batch = Batch(mj, len(qpos), min(len(qpos), usable_cores()), persistent=True)
    batch.qpos, batch.qvel = qpos, qvel
    controls = np.ascontiguousarray(schedule.repeat(SUBSTEPS, axis=0).swapaxes(0, 1))
    steps = len(schedule) * SUBSTEPS
    return (lambda: batch.rollout(steps, controls, record=())) if mj.nu else (lambda: batch.step(nstep=steps))


def bare_warp(mj, qpos, qvel, schedule, contacts):
    import mujoco_warp as mjw
    import warp as wp

    from scenewright.physics.warp_stepping import WarpSolver

    solver = WarpSolver(mj, len(qpos), contacts, {})  # Only for the same options and buffers.
    solver.write("qpos", qpos)
    solver.write("qvel", qvel)
    controls = [wp.array(row, dtype=float) if mj.nu else None for row in schedule]
    with wp.ScopedCapture() as capture:
        mjw.step(solver.model, solver.data)
    wp.synchronize()

    def run():
        for row in controls:
            if row is not None:
                wp.copy(solver.data.ctrl, row)
            for _ in range(SUBSTEPS):
                wp.capture_launch(capture.graph)
        wp.synchronize()

    return run


def measure(solver, model, qvel, schedule, clock):
    """Our seconds, the bare solver's, the device, the number of chunks, and how many worlds were not trusted."""
    parts, ours, bare, untrusted = finish(chunks(solver, model.mj, model.start, len(qvel))), 0.0, 0.0, 0
    for part in parts:
        qpos = np.tile(model.start, (len(qvel[part]), 1))
        worlds = finish(start_worlds(solver, model.mj, qpos))
        began = clock()
        worlds.set(qvel=qvel[part])
        finish(worlds.advance(SUBSTEPS, schedule[:, part]))
        ours += clock() - began
        device, contacts, untrusted = worlds.device, worlds.contacts, untrusted + int((~worlds.trusted).sum())
        del worlds
        run = (bare_warp if solver == "warp" else bare_mujoco)(model.mj, qpos, qvel[part], schedule[:, part], contacts)
        began = clock()
        run()
        bare += clock() - began
        del run
    return ours, bare, device, len(parts), untrusted


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--solvers", nargs="+", choices=["mujoco", "warp"], default=["mujoco", "warp"])
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--worlds", nargs="+", type=int, default=[1, 8, 64, 512, 2048])
    parser.add_argument("--seconds", type=float, default=1, help="simulated")
    parser.add_argument("--repeats", type=int, default=5, help="the quickest counts")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine: summed over threads, and no GPU")
    args = parser.parse_args()
    rows, clock = round(args.seconds / TIMESTEP / SUBSTEPS), time.process_time if args.cpu_time else time.perf_counter
    print(f"{'model':7}{'solver':8}{'worlds':>7}{'chunks':>7}{'ours':>12}{'bare':>12}  time (target 1.15×)  device")
    with tempfile.TemporaryDirectory() as folder:
        for name, solver, count in ((a, b, c) for a in args.models for b in args.solvers for c in args.worlds):
            case, runs = MODELS[name](SolverHost(Path(folder), solver), count, rows, np.random.default_rng(0)), []
            while len(runs) < args.repeats and sum(run[0] for run in runs) < ENOUGH_SECONDS:
                runs.append(measure(solver, *case, clock))
            (ours, bare), (device, parts, untrusted) = np.min([run[:2] for run in runs], axis=0), runs[0][2:]
            steps, note = count * rows * SUBSTEPS, f"; {untrusted} untrusted" if untrusted else ""
            rates = f"{steps / ours:12,.0f}{steps / bare:12,.0f}{ours / bare:20.2f}×"
            print(f"{name:7}{solver:8}{count:7}{parts:7}{rates}  {device}{note}", flush=True)


if __name__ == "__main__":
    main()
