"""A servo gives way under its load. Aimed only at where its joint is, it would sink a little further in every run."""

import copy
from collections.abc import Collection
from typing import Any

import mujoco
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.physics.linkage import Linkage

_LOCKED = 1e6  # an armature that no load can stir
_SETTLING_STEPS = 150
_STILL = 0.02  # m/s and rad/s
_MOST_GIVE = {"hinge": 2.0, "slide": 0.2}  # degrees and centimetres


def find_preloads(model: Any, qpos: Floats, ctrl: Floats, linkages: Collection[Linkage]) -> None:
    """Lets the robots stand for a moment with their joints locked, and measures what the locks bear."""
    if not (robots := [each for each in linkages if (each.servos >= 0).any()]):
        return
    mj = copy.copy(model)
    mj.dof_armature[np.concatenate([each.dofs[each.servos >= 0] for each in robots])] = _LOCKED
    data = mujoco.MjData(mj)
    data.qpos[:], data.ctrl[:] = qpos, ctrl
    try:
        mujoco.mj_step(mj, data, _SETTLING_STEPS)
    except mujoco.FatalError:
        return  # Too many contacts, which the run itself makes room for or reports.
    stiffness = np.zeros(mj.nu)
    stiffness[mj.actuator_ctrladr[mj.actuator_ctrladr >= 0]] = mj.actuator_gainprm[mj.actuator_ctrladr >= 0, 0]
    for robot in robots:
        is_still = np.abs(data.qvel[np.isin(mj.dof_treeid, mj.dof_treeid[robot.dofs])]).max() < _STILL
        if is_still and not data.warning.number.any():
            gains = np.where(robot.servos >= 0, stiffness[robot.servos], 0)
            give = np.divide(-_LOCKED * data.qacc[robot.dofs], gains, out=np.zeros(len(gains)), where=gains > 0)
            most = np.abs([_MOST_GIVE[joint.kind] for joint in robot.asset.joints] * robot.units)
            robot.preloads = give.clip(-most, most)
