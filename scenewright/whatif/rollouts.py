"""The solver process's side of a batch. Each task yields messages and the share that is done, and last its result."""

from collections.abc import Generator, Sequence

import numpy as np

from scenewright.core.arrays import Flags, Floats
from scenewright.core.errors import Refused
from scenewright.physics.bodies import World
from scenewright.physics.frames import FRAME_RATE, MotionFrame, Tracker
from scenewright.physics.host import SolverHost
from scenewright.physics.model import SceneModel
from scenewright.physics.worlds import Waiting, Worlds, chunks, start_worlds
from scenewright.whatif.trial import LONGEST, Endings, Trial

_FRAMES_A_CHECK = 12
_STILL = np.array([3e-4] * 3 + [1.3e-3] * 4)  # metres, and parts of a quaternion: 0.3 mm and 0.15°
_ABYSS = 5.0  # metres below everything, where a body has nothing left to hit
_C_CHUNK = 256  # The C engine gains nothing from more at once, and each world holds memory.


def run(host: SolverHost, world: World, trials: Sequence[Trial]) -> Generator[str | float | Endings, None, None]:
    """Steps every world until it is at rest. Only every twelfth frame's state is looked at."""
    model, count = _model(host, world), len(trials)
    parts = yield from chunks(host.solver, model.mj, model.start, count)
    if host.solver != "warp" and parts[0].stop > _C_CHUNK:
        parts = [slice(first, first + _C_CHUNK) for first in range(0, count, _C_CHUNK)]
    final, steps = np.empty((count, model.mj.nq)), np.zeros(count, int)
    at_rest, trusted = np.zeros(count, bool), np.ones(count, bool)
    stride, checks = _FRAMES_A_CHECK * _steps_a_frame(model), round(LONGEST * FRAME_RATE / _FRAMES_A_CHECK)
    for part in parts:
        worlds = yield from _started(host, model, trials[part])
        going = np.ones(worlds.count, bool)
        for check in range(checks):
            # A world counts as nearly done only as time passes, since most come to rest at about the same moment.
            done = (part.start + worlds.count - going.sum() * 0.75**check) / count
            before = worlds.qpos
            yield from (done for _ in worlds.advance(stride, only=going))
            final[part][going] = worlds.qpos[going]
            steps[part][going] += stride
            trusted[part][going] = worlds.trusted[going]
            at_rest[part] |= going & worlds.trusted & _is_still(model, before, worlds)
            going = trusted[part] & ~at_rest[part]
            yield done
            if not going.any():
                break
        del worlds
    ids = tuple(body.id for body in model.world.bodies)
    yield Endings(host.solver, ids, *model.poses(final), steps, at_rest, trusted)


def record(
    host: SolverHost, world: World, trials: Sequence[Trial], steps: Sequence[int]
) -> Generator[str | float | list[list[MotionFrame]], None, None]:
    """Runs a few worlds again, each for as many steps as before, and keeps every frame."""
    model = _model(host, world)
    worlds, stride = (yield from _started(host, model, trials)), _steps_a_frame(model)
    trackers = [Tracker(model.world.bodies, host.solver, {}) for _ in trials]
    films: list[list[MotionFrame]] = [[] for _ in trials]
    for done in range(stride, max(steps) + 1, stride):
        going = np.array(steps) >= done
        yield from worlds.advance(stride, only=going)
        locations, quats = model.poses(worlds.qpos)
        for index in np.flatnonzero(going):
            pose, asleep = (locations[index], quats[index]), not worlds.qvel[index].any()
            films[index].append(
                trackers[index].frame(done / stride / FRAME_RATE, *pose, {}, asleep=asleep, is_driven=False)
            )
        yield done / max(steps)
    yield films


def _model(host: SolverHost, world: World) -> SceneModel:
    model = host.model(world)
    if model is None or len(model.world.bodies) < len(world.bodies):
        raise Refused("Something that would have to move is wedged inside something else. Run check to find it.")
    return model


def _steps_a_frame(model: SceneModel) -> int:
    return max(1, round(1 / (FRAME_RATE * float(model.mj.opt.timestep))))


def _started(host: SolverHost, model: SceneModel, trials: Sequence[Trial]) -> Waiting[Worlds]:
    mj, rows = model.mj, {body.id: row for row, body in enumerate(model.world.bodies)}
    qpos, qvel = np.tile(model.start, (len(trials), 1)), np.zeros((len(trials), mj.nv))
    heavier = np.ones((len(trials), mj.nbody))  # by each tree's root
    for index, trial in enumerate(trials):
        heavier[index, model.body_ids[[rows[each] for each in trial.masses]]] = list(trial.masses.values())
        if trial.kick:
            qpos[index, model.free_qpos[rows[trial.kick.id], 2]] -= trial.lowered / 100
            qvel[index] = model.kicked(qpos[index], qvel[index], trial.kick)
    friction = np.outer([trial.friction for trial in trials], mj.geom_friction[:, 0])
    mass = heavier[:, mj.body_rootid] * mj.body_mass
    worlds = yield from start_worlds(host.solver, mj, qpos, friction=friction, mass=mass)
    worlds.set(qvel=qvel, ctrl=model.ctrl)
    return worlds


def _is_still(model: SceneModel, before: Floats, worlds: Worlds) -> Flags:
    poses = worlds.qpos[:, model.free_qpos]
    unmoved = (np.abs(poses - before[:, model.free_qpos]) < _STILL).all(axis=2)
    asleep = ~worlds.qvel[:, model.free_dofs].any(axis=2)
    return np.asarray((unmoved | asleep | (poses[..., 2] < model.lowest - _ABYSS)).all(axis=1))
