"""A position servo for each joint: the model's own, or one that is added."""

from typing import Any

import mujoco
import numpy as np

from scenewright.assets.form import ADDED_SERVOS
from scenewright.core.arrays import Floats
from scenewright.exchange.descriptions import some
from scenewright.exchange.robot.loading import HINGE, Loaded, unused
from scenewright.exchange.robot.resting import at_pose, followers

_GRAVITY = 9.81
# An added servo gives way by so many radians or metres under its worst load, and is at least as quick as this.
_SAG = {True: 0.02, False: 0.001}
_SLOWEST, _QUICKEST = 30.0, 150.0  # rad/s; a joint that rang any faster would be unstable at steps of 2 ms
_ACCELERATION = 40.0


def fit_servos(model: Loaded, rest: Floats, is_floating: bool) -> list[str]:
    """Each joint's servo, or "" for one that a constraint moves."""
    mj, spec = model.mj, model.spec
    data = at_pose(mj, rest)
    mujoco.mj_forward(mj, data)
    direct = np.isin(mj.actuator_trntype, [int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT)])
    motors = [np.flatnonzero(direct & (mj.actuator_trnid[:, 0] == joint)) for joint in range(mj.njnt)]
    servos = [next((mj.actuator(each).name for each in own if _is_servo(mj, int(each))), "") for own in motors]
    passive = _passive(mj, [bool(len(own)) for own in motors])
    taken, added, weak = {each.name for each in spec.actuators}, [], []
    for number, joint in enumerate(spec.joints):
        if servos[number] or number in passive:
            continue
        is_hinge, push, yielding = joint.type == HINGE, np.eye(1, mj.nv, number), np.zeros((1, mj.nv))
        mujoco.mj_solveM(mj, data, yielding, push)
        mujoco.mj_mulM(mj, data, resisting := np.zeros(mj.nv), push[0])
        inertia, load = resisting[number], _load(mj, data, number, is_hinge, is_floating)
        effort = _effort(mj, number, motors[number]) or 3 * load + _ACCELERATION * inertia
        stiffness = min(max(load / _SAG[is_hinge], inertia * _SLOWEST**2), 2 * effort / _SAG[is_hinge])
        rotor = max(stiffness / _QUICKEST**2 - 1 / yielding[0, number], 0.0)
        joint.armature += rotor
        servo = spec.add_actuator(name=unused(f"{joint.name}_servo", taken), target=joint.name, group=ADDED_SERVOS)
        # The model's defaults for its own actuators must not reach this one.
        servo.trntype, servo.gear, servo.dyntype = mujoco.mjtTrn.mjTRN_JOINT, np.eye(6)[0], mujoco.mjtDyn.mjDYN_NONE
        servo.set_to_position(kp=stiffness, kv=2 * np.sqrt(stiffness * (inertia + rotor)))
        servo.forcelimited, servo.forcerange, servo.inheritrange = 1, (-effort, effort), 0
        servo.ctrllimited, servo.ctrlrange = int(mj.jnt_limited[number]), mj.jnt_range[number]
        servos[number] = servo.name
        added.append(joint.name)
        weak += [joint.name] * bool(not is_floating and effort < abs(data.qfrc_bias[number]))
    if added:
        model.notes.append(f"Added a position servo to {some(added)}.")
    if weak:
        model.notes.append(f"The effort limit of {some(weak)} is too low to hold its load, so it will sag.")
    if idle := [spec.joints[number].name for number in sorted(passive) if not servos[number]]:
        model.notes.append(f"A constraint moves {some(idle)} in a simulation, and no servo does.")
    return servos


def _is_servo(mj: Any, motor: int) -> bool:
    """Whether its one control is the joint's target."""
    gain, (offset, spring) = mj.actuator_gainprm[motor, 0], mj.actuator_biasprm[motor, :2]
    return bool(
        mj.actuator_gaintype[motor] == int(mujoco.mjtGain.mjGAIN_FIXED)
        and mj.actuator_biastype[motor] == int(mujoco.mjtBias.mjBIAS_AFFINE)
        and mj.actuator_dyntype[motor] != int(mujoco.mjtDyn.mjDYN_INTEGRATOR)
        and mj.actuator_ctrlnum[motor] == 1
        and gain
        and not offset
        and np.isclose(gain, -spring * mj.actuator_gear[motor, 0])
    )


def _chain(mj: Any, body: int) -> set[int]:
    """The joints between a body and the world."""
    return _chain(mj, mj.body_parentid[body]) | set(np.flatnonzero(mj.jnt_bodyid == body).tolist()) if body else set()


def _passive(mj: Any, has_motor: list[bool]) -> set[int]:
    """Joints whose servo would only fight another's: those that mimic one, and the idle ones of a closed loop."""
    passive = set()
    for joint, tie in followers(mj).items():
        leader = int(mj.eq_obj2id[tie])
        passive.add(leader if leader >= 0 and has_motor[joint] and not has_motor[leader] else joint)
    closing = np.isin(mj.eq_type, [int(mujoco.mjtEq.mjEQ_CONNECT), int(mujoco.mjtEq.mjEQ_WELD)])
    for tie in np.flatnonzero(closing & mj.eq_active0.astype(bool)).tolist():
        ends = [mj.eq_obj1id[tie], mj.eq_obj2id[tie]]
        first, second = mj.site_bodyid[ends] if mj.eq_objtype[tie] == int(mujoco.mjtObj.mjOBJ_SITE) else ends
        loop = sorted(_chain(mj, first) ^ _chain(mj, second))
        passive |= set(loop) - set([joint for joint in loop if has_motor[joint]] or loop[:1])
    return passive


def _load(mj: Any, data: Any, joint: int, is_hinge: bool, is_floating: bool) -> float:
    """What it carries, held out level. A floating robot's limb may carry a quarter of the whole at its tip."""
    beyond = np.zeros(mj.nbody, bool)
    for body in range(mj.jnt_bodyid[joint], mj.nbody):
        beyond[body] = body == mj.jnt_bodyid[joint] or beyond[mj.body_parentid[body]]
    arms, tips = (np.linalg.norm(each - data.xanchor[joint], axis=1) for each in (data.xipos, data.geom_xpos))
    carried = (mj.body_mass * (arms if is_hinge else 1))[beyond].sum()
    reach = (tips + mj.geom_rbound)[beyond[mj.geom_bodyid]].max(initial=0) if is_hinge else 1.0
    return float(_GRAVITY * max(carried, is_floating * mj.body_mass.sum() * reach / 4))


def _effort(mj: Any, joint: int, motors: Any) -> float:
    """The joint's own limit, or else that of its strongest plain motor; 0 if there is neither."""
    if mj.jnt_actfrclimited[joint]:
        return float(np.abs(mj.jnt_actfrcrange[joint]).max())
    efforts = [0.0]
    for motor in motors:
        control, gear = mj.actuator_ctrladr[motor], abs(mj.actuator_gear[motor, 0])
        if mj.actuator_forcelimited[motor]:
            efforts.append(gear * np.abs(mj.actuator_forcerange[motor]).max())
        elif mj.actuator_ctrllimited[control] and mj.actuator_biastype[motor] == int(mujoco.mjtBias.mjBIAS_NONE):
            efforts.append(gear * np.abs(mj.actuator_gainprm[motor, 0] * mj.actuator_ctrlrange[control]).max())
    return float(max(efforts))
