"""The learned matcher: three networks in one NumPy file, in place of a database. A state is features and a latent."""

from pathlib import Path
from typing import Any

import numpy as np

from scenewright.characters import weights
from scenewright.characters.people.poses import FEATURES, POSE, Scaling
from scenewright.characters.weights import Layers
from scenewright.core.arrays import Flags, Floats
from scenewright.core.errors import InvalidInput

FORMAT = 1
LATENT = 32
STATE = FEATURES + LATENT
SIZES = {"decompressor": (STATE, POSE), "stepper": (STATE, STATE), "projector": (FEATURES, STATE)}
SHIPPED = Path(__file__).with_name("trained") / "locomotion.npz"
_WORTH_A_JUMP = 0.1  # The Projector is never exact, so a smaller gain than this is only its noise.
_FURTHEST = 12.0


def _run(layers: Layers, values: Floats) -> Floats:
    for matrix, biases in layers[:-1]:
        values = values @ matrix
        values += biases
        np.maximum(values, 0, out=values)
    return np.asarray(values @ layers[-1][0] + layers[-1][1])


class LearnedMatcher:
    """The networks take and give plain values: what was scaled for training is folded into their weights."""

    def __init__(self, networks: dict[str, Layers], scaling: Scaling, record: dict[str, Any]) -> None:
        self.networks, self.scaling, self.record = networks, scaling, record

    def features(self, states: Floats) -> Floats:
        return states[:, :FEATURES]

    def project(self, queries: Floats) -> Floats:
        return _run(self.networks["projector"], queries.clip(-_FURTHEST, _FURTHEST))

    def is_better(self, found: Floats, states: Floats, gain: Floats) -> Flags:
        return np.asarray(gain > _WORTH_A_JUMP)

    def step(self, states: Floats) -> Floats:
        return states + _run(self.networks["stepper"], states)

    def pose(self, states: Floats) -> Floats:
        return _run(self.networks["decompressor"], states)

    def encode(self) -> bytes:
        arrays: dict[str, Any] = {"mean": self.scaling.mean, "scale": self.scaling.scale}
        for name, layers in self.networks.items():
            arrays |= weights.named(layers, name, np.float16)
        return weights.packed(arrays, self.record | {"format": FORMAT})


def decode(data: bytes) -> LearnedMatcher:
    arrays, record = weights.unpacked(data, "motion", FORMAT)
    networks = {name: weights.layers_in(arrays, name, "motion") for name in SIZES}
    is_whole = all((len(networks[name][0][0]), len(networks[name][-1][1])) == size for name, size in SIZES.items())
    mean, scale = (arrays.get(name, np.zeros(0)) for name in ("mean", "scale"))
    if not (is_whole and mean.shape == scale.shape == (FEATURES,) and (scale > 0).all()):
        raise InvalidInput("That file's networks are not those of a person. Give an .npz that training wrote.")
    return LearnedMatcher(networks, Scaling(mean, scale), record)
