"""Stable-Baselines3's PPO over our episodes. Only this module needs the `learn` extra."""

import time
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecEnv

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.characters import checkpoints
from scenewright.characters.creatures.course import Course, lessons_of, weights_of
from scenewright.characters.creatures.episodes import Episodes
from scenewright.characters.creatures.policy import Policy
from scenewright.characters.creatures.records import Point
from scenewright.characters.creatures.rewards import reward
from scenewright.core.arrays import Floats
from scenewright.physics.stepping import usable_cores

_WORLDS = 256  # Also on a GPU: more would leave fewer updates in the same steps, and a slower, sliding gait.
_HORIZON = 32  # actions of each world between updates
_RATES = (7e-4, 5e-5)  # of learning, at the start and at the end
_MASTERED, _JUDGED = 0.9, 300  # A lesson is over when this share of that many goals were reached,
_SHORTEST = 0.5  # but not before this share of its time.
_TOTAL_WEIGHT = 6.0  # Rewards are scaled to it, so that only the ratios of the weights matter.


class _Environment(VecEnv):
    """Episodes as Stable-Baselines3 steps them."""

    def __init__(self, episodes: Episodes, weights: dict[str, float], terminates: bool) -> None:
        self.episodes, self._weights, self._terminates = episodes, weights, terminates
        self.goals: deque[bool] = deque(maxlen=_JUDGED)
        self.earned, self.falls = 0.0, 0
        self._is_down = np.zeros(episodes.count, bool)
        gait = episodes.gait
        super().__init__(episodes.count, Box(-5, 5, (gait.observations,)), Box(-4, 4, (gait.actions,)))

    def reset(self) -> Any:
        return self.episodes.observe().astype(np.float32)

    def step_async(self, actions: Floats) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        episodes = self.episodes
        moment, fallen, late, astray = episodes.step(self._actions)
        rewards = reward(episodes.gait, moment, fallen & ~self._is_down, self._weights)
        self.earned, self.falls = self.earned + float(rewards.sum()), self.falls + int((fallen & ~self._is_down).sum())
        ended = fallen & self._terminates
        self.goals.extend((moment.arrived & ~fallen)[moment.arrived | ended | late].tolist())
        over = ended | late | astray
        self._is_down = (self._is_down | fallen) & ~over
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        if (cut := over & ~ended).any():  # These could have gone on earning, which PPO estimates from where they were.
            last = self.reset()
            for index in np.flatnonzero(cut):
                infos[index] = {"terminal_observation": last[index], "TimeLimit.truncated": True}
        episodes.reset(over)
        return self.reset(), (rewards * _TOTAL_WEIGHT / sum(self._weights.values())).astype(np.float32), over, infos

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [None] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        raise NotImplementedError

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs


class Learner:
    """Goes on from the `checkpoint`, if that file is there."""

    def __init__(self, skeleton: Skeleton, course: Course, solver: str, checkpoint: Path) -> None:
        self._skeleton, self._course, self._solver, self._checkpoint = skeleton, course, solver, checkpoint
        self._lessons, self._weights = lessons_of(skeleton, course), weights_of(skeleton, course.weights)
        self.steps, self.seconds, self._lesson = 0, 0.0, 0
        torch.set_num_threads(min(usable_cores(), 4))
        if saved := checkpoints.progress_in(checkpoint):
            self.steps, self.seconds, self._lesson = saved
        self._environment = self._new_environment()
        shape = {"net_arch": [128, 128], "activation_fn": torch.nn.ELU, "log_std_init": -0.7}
        self._ppo = PPO(
            "MlpPolicy",
            self._environment,
            learning_rate=lambda _: float(np.interp(self.steps, (0, course.steps), _RATES)),
            n_steps=_HORIZON,
            batch_size=self._environment.num_envs * _HORIZON // 8,
            n_epochs=4,
            gamma=0.97 if skeleton.legs else 0.99,
            gae_lambda=0.9 if skeleton.legs else 0.95,
            clip_range=0.2,
            ent_coef=0.0 if self._skeleton.legs[2:] else 0.002,
            max_grad_norm=1.0,
            policy_kwargs=shape,
            seed=(course.seed + self.steps) % 2**32,
            device="cpu",
        )
        self._ppo.set_logger(Logger(None, []))
        checkpoints.restore(checkpoint, self._ppo.policy, self._ppo.policy.optimizer)

    @property
    def device(self) -> str:
        return self._environment.episodes.device

    def update(self) -> Point:
        began, environment = time.perf_counter(), self._environment
        count, environment.earned, environment.falls = environment.num_envs * _HORIZON, 0.0, 0
        self._ppo.learn(count, reset_num_timesteps=False)
        self.steps += count
        reached, lived = float(np.mean(environment.goals or [0])), count * environment.episodes.gait.period
        lesson = self._lessons[self._lesson]
        since = self._lessons[self._lesson - 1].ends if self._lesson else 0.0
        spent = (self.steps / self._course.steps - since) / (lesson.ends - since)
        is_mastered = reached >= _MASTERED and len(environment.goals) == _JUDGED and spent >= _SHORTEST
        if lesson is not self._lessons[-1] and (is_mastered or spent >= 1):
            self._lesson += 1
            self._environment = self._new_environment()
            self._ppo.set_env(self._environment)
        self.seconds += time.perf_counter() - began
        earned, falls = round(environment.earned / lived, 3), round(60 * environment.falls / lived, 2)
        share = round(reached, 3) if len(environment.goals) >= _JUDGED // 6 else None
        return Point(self.steps, round(self.seconds, 1), earned, share, falls, lesson.name)

    def policy(self, record: dict[str, Any]) -> Policy:
        network = self._ppo.policy
        linears = [
            it for it in (*network.mlp_extractor.policy_net, network.action_net) if isinstance(it, torch.nn.Linear)
        ]
        layers = tuple((it.weight.detach().numpy().T.copy(), it.bias.detach().numpy().copy()) for it in linears)
        return Policy(layers, record | {"body": self._skeleton.fingerprint, "reference": self._course.reference})

    def save(self) -> None:
        network = self._ppo.policy
        checkpoints.save(self._checkpoint, network, network.optimizer, [self.steps, self.seconds, self._lesson])

    def _new_environment(self) -> _Environment:
        course, lesson, worlds = self._course, self._lessons[self._lesson], _WORLDS
        seed, reference = course.seed * 7919 + self.steps, course.reference
        episodes = Episodes(self._skeleton, lesson, worlds, seed, self._solver, practice=True, has_reference=reference)
        weights = self._weights | ({} if reference else {"imitation": 0.0, "upright": 0.0})
        return _Environment(episodes, weights, course.early_termination)
