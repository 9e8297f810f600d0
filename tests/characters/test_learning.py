"""The shipped policies, their files, and the trainer."""

import importlib.util
import io
import pickle

import mujoco
import numpy as np
import pytest

from scenewright.assets.catalogue.creatures import BODIES
from scenewright.assets.creatures.bodies import skeleton_of, without
from scenewright.assets.creatures.luxo import LUXO
from scenewright.characters.creatures import trials
from scenewright.characters.creatures.course import Course, Lesson
from scenewright.characters.creatures.episodes import Episodes
from scenewright.characters.creatures.policy import Policy, decode
from scenewright.characters.creatures.shelf import SHIPPED, Policies
from scenewright.core.errors import InvalidInput
from tests.support import require

LIZARD = skeleton_of(BODIES["lizard"])


def shipped(name):
    return decode((SHIPPED / f"{name}.npz").read_bytes())


def learner(skeleton, course, path, solver="mujoco"):
    require(importlib.util.find_spec("stable_baselines3"), "the `learn` extra is missing")
    from scenewright.characters.creatures.learner import Learner

    return Learner(skeleton, course, solver, path)


@pytest.mark.parametrize("name", BODIES)
def test_a_shipped_policy_reaches_goals_with_real_steps(tmp_path, name):
    skeleton = skeleton_of(BODIES[name])
    policy, (first, second) = Policies(tmp_path).find(skeleton), trials.usual_trials(skeleton)
    assert policy.record["command"].startswith(f"scenewright train {name} ") and "--seed" in policy.record["command"]
    # Finer steps and another friction cone than it learned with.
    options = {"timestep": 0.002, "cone": mujoco.mjtCone.mjCONE_ELLIPTIC}
    score, gait = (
        trials.trial(skeleton, policy, first, 4, options=options),
        trials.episodes_for(skeleton, policy, first, 1, 0).gait,
    )
    assert score.reached == 1 and score.slip < 0.25 and score.step_height > 2.5
    assert score.steps_a_second == pytest.approx(1 / gait.stride, rel=0.25)
    assert trials.trial(skeleton, policy, second, 8).reached >= (0.5 if name == "biped" else 0.85)


@pytest.mark.parametrize("leg", ["left_front_leg", "right_third_leg"])
def test_the_spider_walks_with_a_leg_gone(leg):
    skeleton = skeleton_of(without(BODIES["spider"], [leg]))
    assert skeleton.is_present.sum() == 21 and trials.trial(skeleton, shipped("spider"), trials.FLAT, 4).reached == 1


def test_a_policy_that_does_nothing_fails_the_trial():
    still = Policy(
        tuple((0 * weights, 0 * biases) for weights, biases in shipped("lizard").layers), shipped("lizard").record
    )
    assert trials.trial(LIZARD, still, trials.FLAT, 2).reached == 0


def test_luxo_sees_the_papers_23_numbers_and_its_reference_is_the_papers_hop():
    episodes = Episodes(LUXO, Lesson("", 5, 90), 16, 0)
    for _ in range(30):
        episodes.step(np.random.default_rng(0).normal(size=(16, 5)))
    assert episodes.observe().shape == (16, 23) and np.abs(np.delete(episodes.observe(), 2, 1)).max() <= 1
    episodes.gait.phase[:3] = 0.2, 0.6, 0.8
    hold, stretch = np.pi * np.array([(0, 1 / 4, -7 / 8, 0, 1 / 2), (0, 1 / 16, -1 / 2, 0, 0)])
    ahead = np.tile((5.0, 0.0), (16, 1))
    assert episodes.gait.reference(ahead)[:3] == pytest.approx(np.array([hold, stretch, (hold + stretch) / 2]))


def saved(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def test_a_policy_file_holds_no_pickle_and_a_wrong_one_is_refused():
    data = (SHIPPED / "lizard.npz").read_bytes()
    arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
    assert len(data) < 200_000
    newer = np.frombuffer(arrays["record"].tobytes().replace(b'"format": 1', b'"format": 2'), np.uint8)
    for wrong, reason in (
        (pickle.dumps(arrays), "not a policy file"),
        (data[:-200], "not a policy file"),
        (saved(**arrays | {"w0": np.array([{}], object)}), "not a policy file"),
        (saved(**arrays | {"w1": arrays["w1"][1:]}), "do not fit together"),
        (saved(**arrays | {"b0": arrays["b0"] * np.nan}), "not finite"),
        (saved(**arrays | {"record": newer}), "Upgrade"),
        (saved(**arrays | {"w0": np.zeros((3000, 3000), np.float32)}), "at most 8 MB"),
    ):
        with pytest.raises(InvalidInput, match=reason):
            decode(wrong)
    with pytest.raises(InvalidInput, match="another body"):
        shipped("lizard").check_fits(skeleton_of(BODIES["spider"]))


def test_learning_raises_the_return_and_goes_on_from_a_checkpoint(tmp_path):
    course, path = Course(steps=3_000_000, seed=3), tmp_path / "checkpoint.npz"
    first = learner(LIZARD, course, path)
    before = [first.update() for _ in range(5)]
    first.save()
    second, seen = learner(LIZARD, course, path), np.random.default_rng(0).normal(size=(9, 53))
    assert np.array_equal(second.policy({})(seen), first.policy({})(seen))
    assert second.policy({})(seen) == pytest.approx(second._ppo.predict(seen, deterministic=True)[0], abs=1e-5)
    after = [second.update() for _ in range(6)]
    assert after[0].steps == before[-1].steps + before[0].steps
    assert np.mean([each.reward for each in after[-3:]]) > np.mean([each.reward for each in before[:3]]) + 0.15


def test_training_steps_on_cuda(tmp_path):
    from scenewright.physics.warp_stepping import has_cuda

    if not has_cuda():
        pytest.skip("there is no CUDA device")
    trainer = learner(LIZARD, Course(steps=3_000_000), tmp_path / "checkpoint.npz", "warp")
    rewards = [trainer.update().reward for _ in range(8)]
    assert rewards[-1] > rewards[0]
