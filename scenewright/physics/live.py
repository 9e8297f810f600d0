"""The solver's side of a run that someone else's loop steps. These are tasks of a `SolverHost`."""

from collections.abc import Generator, Mapping, Sequence

import mujoco
import numpy as np

from scenewright.assets.form import ADDED_SERVOS
from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput, NotFound, Refused, did_you_mean, quoted
from scenewright.core.rotations import quat_to_matrix
from scenewright.core.units import points_from_metres
from scenewright.physics.bodies import World
from scenewright.physics.frames import LiveState, Tracker
from scenewright.physics.host import SolverHost
from scenewright.physics.model import SceneModel
from scenewright.physics.script import Kick
from scenewright.physics.worlds import Stepper


class _Live:
    def __init__(self, model: SceneModel, stepper: Stepper, solver: str) -> None:
        self.model, self.stepper, self.steps = model, stepper, 0
        self.qpos, self.qvel, self.ctrl = model.start, np.zeros(model.mj.nv), model.ctrl.copy()
        self.tracker = Tracker(model.world.bodies, solver, model.joints(model.start))

    def state(self) -> LiveState:
        model, time = self.model, self.steps * float(self.model.mj.opt.timestep)
        (locations, quats), joints, speeds = model.poses(self.qpos), model.joints(self.qpos), self.qvel[model.free_dofs]
        spins = np.einsum("nij,nj->ni", quat_to_matrix(quats), np.degrees(speeds[:, 3:]) * (-1, 1, -1))
        return LiveState(
            self.tracker.frame(time, locations, quats, joints, asleep=False, is_driven=False),
            tuple(body.id for body in model.world.bodies),
            np.hstack([locations, quats, points_from_metres(speeds[:, :3]), spins]),
            {key: np.array([joints[key], self.qvel[each.dofs] / each.units]) for key, each in model.linkages.items()},
        )


def _actuators(model: SceneModel, actor_id: str) -> dict[str, int]:
    names = (model.mj.actuator(index).name for index in range(model.mj.nu))
    prefix = model.linkages[actor_id].prefix
    return {name.removeprefix(prefix): index for index, name in enumerate(names) if name.startswith(prefix)}


def begin(
    host: SolverHost, world: World, servos: bool
) -> Generator[str | tuple[LiveState, dict[str, list[str]]], None, None]:
    """Ends with the first state, and each robot's actuators."""
    if (model := host.model(world, padded=True)) is None:
        raise Refused("Nothing in the scene is free to move. Add something loose, or a robot.")
    if not servos:
        added = model.mj.actuator_group == ADDED_SERVOS
        model.mj.actuator_gainprm[added] = model.mj.actuator_biasprm[added] = 0
        mujoco.mj_setConst(model.mj, mujoco.MjData(model.mj))
    host.kept = _Live(model, (yield from host.stepper(model)), host.solver)
    yield host.kept.state(), {each: list(_actuators(model, each)) for each in model.linkages}


def step(
    host: SolverHost,
    steps: int,
    targets: Mapping[str, Mapping[int, float]],
    controls: Mapping[str, Mapping[str, float]],
    kicks: Sequence[Kick],
) -> LiveState:
    live: _Live = host.kept
    model, ctrl = live.model, live.ctrl.copy()
    for actor_id in (*targets, *controls):
        if actor_id not in model.linkages:
            raise InvalidInput(f"{quoted(actor_id)} is no robot that moves in this run.")
    for actor_id, values in targets.items():
        linkage = model.linkages[actor_id]
        for joint, target in values.items():
            ctrl[linkage.servos[joint]] = target * linkage.units[joint]
    for actor_id, named in controls.items():
        known = _actuators(model, actor_id)
        for name, value in named.items():
            if name not in known:
                raise NotFound(f"{actor_id} has no actuator {quoted(name)}.{did_you_mean(name, known)}")
            ctrl[known[name]] = value
    qvel: Floats | None = None
    for kick in kicks:
        if all(body.id != kick.id for body in model.world.bodies):
            raise InvalidInput(f"{quoted(kick.id)} is not free to move in this run, so it cannot be kicked.")
        qvel = model.kicked(live.qpos, live.qvel if qvel is None else qvel, kick)
    live.qpos, live.qvel = live.stepper.advance(steps, ctrl, qvel)
    live.ctrl, live.steps = ctrl, live.steps + steps
    return live.state()


def end(host: SolverHost) -> None:
    host.kept = None
