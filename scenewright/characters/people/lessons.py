"""The three trainings of Learned Motion Matching, with torch. Each gives batches' losses, and then plain layers."""

import itertools
from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from scenewright.assets.figure import OFFSETS, PARENTS, posed_bones
from scenewright.characters.people import poses, springs
from scenewright.characters.people.database import Database, Search
from scenewright.characters.people.networks import LATENT, STATE
from scenewright.characters.people.poses import AHEAD, AXES, FEATURES, HIPS, POSE, RATE, pairs
from scenewright.characters.weights import Layers
from scenewright.core.arrays import Floats

_WINDOW = 20  # frames of each of the Stepper's rollouts
_BONES = torch.tensor(OFFSETS, dtype=torch.float32)


def _network(*sizes: int) -> nn.Sequential:
    layers = [each for pair in itertools.pairwise(sizes) for each in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def _plain(network: nn.Sequential, scale: Tensor, shift: Tensor | float = 0.0) -> Layers:
    """With the scaling of its output folded in."""
    *hidden, (matrix, biases) = (
        (it.weight.detach().T, it.bias.detach()) for it in network if isinstance(it, nn.Linear)
    )
    return tuple(
        (it.numpy().copy(), its.numpy().copy()) for it, its in (*hidden, (matrix * scale, biases * scale + shift))
    )


def _places(pose: Tensor) -> Tensor:
    """(B, 3, N). The batch comes last, where torch is quick with such small matrices."""
    first, second = pose[:, AXES].T.reshape(-1, 2, 3, len(pose)).unbind(1)
    first = first / first.square().sum(1, keepdim=True).sqrt()
    second = second - first * (first * second).sum(1, keepdim=True)
    second = second / second.square().sum(1, keepdim=True).sqrt()
    turns = torch.stack([first, second, torch.linalg.cross(first, second, dim=1)], 2).unbind(0)
    places, axes = [pose[:, HIPS].T], [turns[0]]
    for index, parent in enumerate(PARENTS[1:], 1):
        places.append(places[parent] + _BONES[index] @ axes[parent])
        axes.append((axes[parent][:, :, None] * turns[index]).sum(1) if index in PARENTS else turns[index])
    return torch.stack(places)


def bone_places(pose: Floats) -> Floats:
    return posed_bones(pose[:, HIPS], poses.rotations_of(pose[:, AXES]))[0]


class Lesson(nn.Module, ABC):
    name: str
    steps: int  # at an effort of 1
    rate = 1e-3

    def __init__(self, database: Database) -> None:
        super().__init__()
        self._usable = torch.tensor(np.flatnonzero(database.is_usable))

    def _drawn(self, count: int) -> Tensor:
        return self._usable[torch.randint(len(self._usable), (count,))]

    @abstractmethod
    def loss(self) -> Tensor: ...

    @abstractmethod
    def layers(self) -> Layers: ...


class Decompressing(Lesson):
    """The Compressor finds what a pose has beyond its features, and the Decompressor gets the pose back."""

    name, steps, rate = "decompressor", 8_000, 2e-3

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._features, self._poses = torch.tensor(database.features), torch.tensor(database.poses)
        self._places = torch.tensor(bone_places(database.poses), dtype=torch.float32)
        inputs = torch.hstack([self._poses, self._places.flatten(1)])
        self._mean, self._spread = inputs.mean(0), inputs.std(0).clamp(min=0.02)
        self._spread[AXES.start : POSE] = self._spread[AXES.start : POSE].clamp(min=0.1)
        self._spread[POSE:] = self._spread[POSE:].clamp(min=5)
        self.compressor, self.decompressor = _network(len(self._mean), 256, 256, LATENT), _network(STATE, 512, POSE)

    def states(self, features: Tensor, pose: Tensor, places: Tensor) -> Tensor:
        return torch.hstack(
            [features, self.compressor((torch.hstack([pose, places.flatten(1)]) - self._mean) / self._spread)]
        )

    def states_of(self, database: Database) -> Tensor:
        with torch.no_grad():
            places = torch.tensor(bone_places(database.poses), dtype=torch.float32)
            return self.states(torch.tensor(database.features), torch.tensor(database.poses), places)

    def loss(self) -> Tensor:
        first = self._drawn(count := 128)
        frames = torch.cat([first, first + 1])
        wanted, places = self._poses[frames], self._places[frames]
        states = self.states(self._features[frames], wanted, places)
        # The other two networks are never exact, so it must bear some noise.
        noise = (0.06 * torch.rand(count, 1) * torch.randn(count, STATE)).repeat(2, 1)
        pose = self.decompressor(states + noise) * self._spread[:POSE] + self._mean[:POSE]
        own, world, latent = (
            (pose - wanted) / self._spread[:POSE],
            _places(pose) - places.permute(1, 2, 0),
            states[:, FEATURES:],
        )
        still = own[:, AXES].abs().mean() + 0.25 * own[:, : AXES.start].abs().mean() + 0.4 * world.abs().mean()
        moving = (
            2 * (own[count:] - own[:count]).abs().mean() + 0.8 * (world[..., count:] - world[..., :count]).abs().mean()
        )
        tidy = (
            0.02 * latent.abs().mean()
            + 0.02 * latent.square().mean()
            + 0.8 * (latent[count:] - latent[:count]).abs().mean()
        )
        return torch.as_tensor(still + moving + tidy)

    def layers(self) -> Layers:
        return _plain(self.decompressor, self._spread[:POSE], self._mean[:POSE])


class Stepping(Lesson):
    name, steps = "stepper", 9_000

    def __init__(self, database: Database, states: Tensor) -> None:
        super().__init__(database)
        self._states, self._spread = states, (states[self._usable + 1] - states[self._usable]).std(0).clamp(min=1e-3)
        self.stepper = _network(STATE, 384, 384, STATE)

    def loss(self) -> Tensor:
        wanted = self._states[self._drawn(96) + torch.arange(_WINDOW + 1)[:, None]]
        rolled = [wanted[0] + 0.15 * torch.rand(wanted.shape[1], 1) * torch.randn_like(wanted[0])]
        for _ in range(_WINDOW):
            rolled.append(rolled[-1] + self.stepper(rolled[-1]) * self._spread)
        errors = torch.stack(rolled) - wanted
        return errors[1:].abs().mean() + 4 * errors.diff(dim=0).abs().mean()

    def layers(self) -> Layers:
        return _plain(self.stepper, self._spread)


class Projecting(Lesson):
    name, steps = "projector", 24_000
    _BATCH, _FRESH, _KEPT = 384, 128, 200_000  # A search costs more than a step, so each answer is used three times.

    def __init__(self, database: Database, states: Tensor, seed: int) -> None:
        super().__init__(database)
        self._database, self._states, self._random = database, states, np.random.default_rng(seed)
        self._frames = self._usable.numpy()[::2]
        self._search = Search(database.features[self._frames])
        self._queries, self._answers = torch.zeros(self._KEPT, FEATURES), torch.zeros(self._KEPT, dtype=torch.long)
        self._count, self._spread, self._mean = 0, states.std(0).clamp(min=1e-3), states.mean(0)
        self._ask(32 * self._FRESH)
        self.projector = _network(FEATURES, 512, 512, 512, STATE)

    def loss(self) -> Tensor:
        if self._random.random() < 1 / 16:
            self._ask(16 * self._FRESH)
        chosen = torch.randint(min(self._count, self._KEPT), (self._BATCH,))
        queries, wanted = self._queries[chosen], self._states[self._answers[chosen]]
        found = self.projector(queries) * self._spread + self._mean
        near, far = ((each[:, :FEATURES] - queries).norm(dim=1) for each in (found, wanted))
        return torch.as_tensor((found - wanted).abs().mean() + 0.03 * (near - far).abs().mean())

    def layers(self) -> Layers:
        return _plain(self.projector, self._spread, self._mean)

    def _ask(self, count: int) -> None:
        """Noisy features, and most of them with a trajectory such as steering asks for."""
        random, database = self._random, self._database
        frames = random.choice(self._frames, count)
        queries = database.features[frames].copy()
        is_steered, scaling = random.random(count) < 0.7, database.scaling
        steered = (self._steering(database.poses[frames]) - scaling.mean[poses.TRAJECTORY]) / scaling.scale[
            poses.TRAJECTORY
        ]
        queries[is_steered, poses.TRAJECTORY] = steered[is_steered]
        queries += (
            np.where(is_steered, 0.2, 0.8)[:, None] * random.random((count, 1)) * random.normal(size=queries.shape)
        )
        places = (self._count + torch.arange(count)) % self._KEPT
        self._queries[places], self._answers[places] = (
            torch.tensor(queries),
            torch.tensor(self._frames[self._search.nearest(queries)]),
        )
        self._count += count

    def _steering(self, pose: Floats) -> Floats:
        random, count, seconds = self._random, len(pose), AHEAD / RATE
        velocity = np.asarray(pose[:, :1] + 1j * pose[:, 1:2], complex) * random.uniform(0.8, 1.2, (count, 1))
        turn = random.uniform(-np.pi, np.pi, (count, 1)) * random.random((count, 1)) ** 2
        speed = np.choose(
            random.integers(3, size=(count, 1)), [0, np.abs(velocity), 380 * random.random((count, 1)) ** 1.3]
        )
        delay = np.minimum(seconds, random.uniform(-0.5, 0.7, (count, 1)).clip(0))  # A route's turn may lie ahead.
        lag = random.normal(0, 5, (count, 2)) @ (1, 1j)
        path = (
            lag[:, None]
            + velocity * delay
            + springs.travelled(velocity, 0 * velocity, speed * np.exp(1j * turn), seconds - delay)
        )
        facing = turn + springs.decayed(-turn, pose[:, 2:3] * 0.5, springs.TURN_HALF_LIFE, seconds - delay)[0]
        return np.hstack([pairs(path), pairs(np.exp(1j * facing))])
