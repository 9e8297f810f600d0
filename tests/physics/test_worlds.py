"""Copies of a model on the C engine, against plain MuJoCo and formulas, and every way in which one can go wrong."""

import copy

import mujoco
import numpy as np
import pytest

from scenewright.core.errors import InvalidInput, Refused
from scenewright.physics import worlds as module
from scenewright.physics.plausibility import _FreeBodies
from scenewright.physics.worlds import Stepper, chunks, finish, start_worlds

FLOOR = '<geom type="plane" size="9 9 1" friction="0"/>'
BOX = '<body pos="0 0 .05"><freejoint/><geom type="box" size=".2 .2 .05"/></body>'
SLIDER = '<body pos="5 0 1"><joint name="rail" type="slide" axis="1 0 0"/><geom size=".1" mass="2"/></body>'
MOTOR = '<actuator><motor joint="rail"/></actuator>'
FEET = "".join(f'<geom size=".02" pos="{n % 20 * 0.05} {n // 20 * 0.05} 0"/>' for n in range(400))
RAFT = f'<body pos="0 0 .03"><freejoint/>{FEET}</body>'


def model_of(*bodies, more="", sleep="enable"):
    option = f'<option cone="elliptic"><flag sleep="{sleep}"/></option>'
    return mujoco.MjModel.from_xml_string(f"<mujoco>{option}<worldbody>{''.join(bodies)}</worldbody>{more}</mujoco>")


def started(model, count=1, **options):
    return finish(start_worlds("mujoco", model, np.tile(model.qpos0, (count, 1)), **options))


@pytest.mark.parametrize("sleep", ["enable", "disable"])
def test_each_world_is_exactly_what_plain_mujoco_gives(sleep):
    model, random = model_of(FLOOR, BOX, SLIDER, more=MOTOR, sleep=sleep), np.random.default_rng(0)
    qvel, schedule = random.normal(size=(5, model.nv)), random.normal(size=(40, 5, 1))
    worlds = started(model, 5)
    worlds.set(qvel=qvel)
    finish(worlds.advance(7, schedule))
    finish(worlds.advance(30))  # The last controls hold.
    for index in range(5):
        data = mujoco.MjData(model)
        data.qvel[:] = qvel[index]
        for data.ctrl[:] in schedule[:, index]:
            mujoco.mj_step(model, data, 7)
        mujoco.mj_step(model, data, 30)
        assert (worlds.qpos[index] == data.qpos).all() and (worlds.qvel[index] == data.qvel).all()
    assert worlds.trusted.all()


def test_each_world_has_its_own_friction_and_mass():
    model, frictions, factors = model_of(FLOOR, BOX, SLIDER, more=MOTOR), np.array([0.2, 0.4]), np.array([1, 4])
    worlds = started(model, 2, friction=np.outer(frictions, [0, 1, 1]), mass=np.outer(factors, model.body_mass))
    worlds.set(qvel=np.array([1.0, 0, 0, 0, 0, 0, 0]))
    finish(worlds.advance(100, np.full((5, 1, 1), 3.0)))
    assert worlds.qpos[:, 0] == pytest.approx(1 / (2 * frictions * 9.81), rel=0.02)
    assert worlds.qvel[:, 6] == pytest.approx(3 / (2 * factors))


@pytest.mark.parametrize("schedule", [None, np.zeros((10, 1, 1))])
def test_a_world_that_mujoco_resets_is_flagged_and_spoils_no_other(schedule):
    worlds = started(model_of(FLOOR, BOX, SLIDER, more=MOTOR), 3)
    worlds.set(qvel=np.outer([1, 1e11, 2], np.eye(7)[6]))
    for _ in range(2):
        finish(worlds.advance(50 if schedule is None else 5, schedule))
    assert worlds.diverged.tolist() == [False, True, False] and not worlds.crowded.any()
    assert worlds.qpos[:, 7] == pytest.approx([0.2, 0, 0.4])


def test_a_finite_but_absurd_speed_is_flagged():
    worlds = started(model_of(SLIDER, more=MOTOR), 2)
    worlds.set(ctrl=np.array([[100.0], [10_000.0]]))
    finish(worlds.advance(50))
    assert worlds.trusted.tolist() == [True, False]


def test_a_long_fall_is_not_absurd():
    worlds = started(model_of(BOX))
    finish(worlds.advance(30_000))
    assert worlds.trusted[0] and worlds.qvel[0, 2] == pytest.approx(-9.81 * 60)


def test_energy_from_nowhere_is_flagged_though_it_is_gone_by_the_end():
    model = model_of(FLOOR, BOX)
    model.geom_solref[:] = (0.005, 1)
    qpos = np.tile(model.qpos0, (2, 1))
    qpos[:, 2] = (0.5, -0.1)  # One is dropped, and the floor fires the other out.
    data = mujoco.MjData(model)
    data.qpos[:] = qpos[1]
    mujoco.mj_step(model, data, 10)
    assert 4 < data.qvel[2] < 100
    mujoco.mj_step(model, data, 4990)
    assert not data.qvel.any() and not any(warning.number for warning in data.warning)
    worlds = finish(start_worlds("mujoco", model, qpos))
    finish(worlds.advance(5000))
    assert worlds.diverged.tolist() == [False, True]
    with pytest.raises(Refused, match="unstable"):
        Stepper(finish(start_worlds("mujoco", model, qpos[1:]))).advance(20)


def test_energies_are_mujocos_own():
    lopsided = """<body pos="1 2 3" euler="10 20 30"><freejoint/><geom type="box" size=".1 .2 .3" pos=".3 0 .1"/>
        <body pos="0 .5 0" euler="40 0 10"><geom type="capsule" size=".1 .3" pos=".1 0 0"/></body></body>"""
    model, random = model_of(lopsided, BOX, sleep="disable"), np.random.default_rng(1)
    data = mujoco.MjData(model)
    mujoco.mj_integratePos(model, data.qpos, random.normal(size=12), 1)
    data.qvel[:] = random.normal(size=12)
    for stage in (mujoco.mj_forward, mujoco.mj_energyPos, mujoco.mj_energyVel):
        stage(model, data)
    kinetic, potential = _FreeBodies(model, {}).energies(data.qpos[None], data.qvel[None])
    assert (potential.sum(), kinetic.sum()) == pytest.approx(tuple(data.energy))


@pytest.mark.parametrize("contacts", [4, 16, 40])
def test_steps_that_overflow_are_taken_again_with_more_room(contacts):
    model = model_of(FLOOR, RAFT)
    worlds, data = started(model, 2, contacts=contacts), mujoco.MjData(model)
    finish(worlds.advance(40))
    mujoco.mj_step(model, data, 40)
    assert data.ncon == 400 and worlds.contacts > contacts and worlds.trusted.all()
    assert (worlds.qpos == data.qpos).all()


def test_what_never_fits_is_flagged_or_refused(monkeypatch):
    monkeypatch.setattr(module, "MOST_CONTACTS", 32)
    model = model_of(FLOOR, RAFT)
    worlds, raised = started(model, 2), copy.copy(model.qpos0)
    raised[2] = 5
    worlds.set(qpos=np.array([model.qpos0, raised]))
    finish(worlds.advance(40))
    assert worlds.crowded.tolist() == [True, False] and not worlds.diverged.any()
    assert worlds.qpos[0, 2] == 0.03 and worlds.qpos[1, 2] < 5
    with pytest.raises(Refused, match="Too many things touch"):
        Stepper(started(model)).advance(40)


def test_more_worlds_than_fit_are_refused_or_split(monkeypatch):
    monkeypatch.setattr(module, "MEMORY", 8 << 20)
    model = model_of(FLOOR, BOX)
    with pytest.raises(Refused, match=r"holds \d+ copies of this scene, not 100"):
        started(model, 100)
    parts = finish(chunks("mujoco", model, model.qpos0, 100))
    assert len(parts) > 1 and [index for part in parts for index in range(100)[part]] == list(range(100))
    started(model, parts[0].stop)


def test_a_long_advance_reports_progress(monkeypatch):
    monkeypatch.setattr(module, "_PROGRESS_SECONDS", 1e-9)
    assert list(started(model_of(BOX), 2).advance(20))[-1] == "Stepping 2 worlds: 100%"


@pytest.mark.parametrize(
    ("match", "act"),
    [
        ("1 to 2,048", lambda model: started(model, 2049)),
        ("mass is not positive", lambda model: started(model, mass=np.zeros(2))),
        ("`friction` takes", lambda model: started(model, friction=np.ones(5))),
        ("`qvel` takes finite", lambda model: started(model).set(qvel=np.array([np.nan]))),
        (r"\(T, 2, 1\)", lambda model: finish(started(model, 2).advance(1, np.zeros((4, 3, 1))))),
    ],
)
def test_bad_input_is_named(match, act):
    with pytest.raises(InvalidInput, match=match):
        act(model_of(SLIDER, more=MOTOR))
