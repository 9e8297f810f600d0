"""The pose in which a new robot stands."""

from typing import Any

import mujoco
import numpy as np
from scipy.optimize import least_squares

from scenewright.core.arrays import Floats
from scenewright.exchange.descriptions import some
from scenewright.exchange.robot.geoms import colliding
from scenewright.exchange.robot.loading import Loaded


def at_pose(mj: Any, qpos: Floats) -> Any:
    data = mujoco.MjData(mj)
    data.qpos[:] = qpos
    mujoco.mj_kinematics(mj, data)
    return data


def followers(mj: Any) -> dict[int, int]:
    """The equality constraint that ties a joint to another, by joint."""
    ties = np.flatnonzero((mj.eq_type == int(mujoco.mjtEq.mjEQ_JOINT)) & mj.eq_active0.astype(bool))
    return {int(mj.eq_obj1id[tie]): int(tie) for tie in ties}


def rest_pose(model: Loaded, is_floating: bool) -> Floats:
    """The home keyframe, or else the pose as built, with any joint that this puts past its limits at their middle."""
    mj, names = model.mj, [joint.name for joint in model.spec.joints]
    low, high = np.where(mj.jnt_limited[:, None], mj.jnt_range, (-np.inf, np.inf)).T
    if model.home:
        return np.asarray(np.clip([model.home.get(name, 0.0) for name in names], low, high))
    rest: Floats = mj.qpos0.copy()
    outside = (rest < low - 0.02) | (rest > high + 0.02)
    rest[outside] = mj.jnt_range[outside].mean(1)
    if outside.any():
        model.notes.append(
            f"It is built with {some([names[each] for each in np.flatnonzero(outside)])} past the limits, so it rests "
            'with those at mid-range. A keyframe named "home" chooses another pose.'
        )
        if is_floating and not outside.all():
            rest = _feet_kept(mj, rest.clip(low, high), ~outside, low, high)
    for joint, tie in [*followers(mj).items()] * 2:  # Twice, for one that follows a follower.
        lead = rest[mj.eq_obj2id[tie]] - mj.qpos0[mj.eq_obj2id[tie]] if mj.eq_obj2id[tie] >= 0 else 0.0
        rest[joint] = mj.qpos0[joint] + np.polyval(mj.eq_data[tie, 4::-1], lead)
    return np.asarray(rest.clip(low, high))


def _feet_kept(mj: Any, rest: Floats, free: Any, low: Floats, high: Floats) -> Floats:
    """With the other joints turned to bring each foot back under where it was built, so that bent legs still stand."""
    data = at_pose(mj, mj.qpos0)
    built, tips = data.geom_xpos.copy(), set(mj.body_weldid) - set(mj.body_weldid[mj.body_parentid[mj.jnt_bodyid]])
    limbs = (np.flatnonzero((mj.body_weldid[mj.geom_bodyid] == tip) & colliding(mj)) for tip in tips)
    feet = [geoms[built[geoms, 2].argmin()] for geoms in limbs if len(geoms)]

    def misses(values: Floats) -> Floats:
        data.qpos[:], data.qpos[free] = rest, values
        mujoco.mj_kinematics(mj, data)
        return np.append((data.geom_xpos - built)[feet, :2], 0.01 * mj.stat.extent * (values - rest[free]))

    solved = rest.copy()
    solved[free] = least_squares(misses, rest[free], bounds=(low[free], high[free])).x.round(3)
    return solved
