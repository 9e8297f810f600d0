"""A trained policy: a small network in a NumPy file, with a record of the body that it fits and of how it was made."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.characters import weights
from scenewright.characters.creatures.gaits import gait_of
from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Policy:
    """`layers` have ELU between them. `record` has `body`, the fingerprint."""

    layers: weights.Layers
    record: dict[str, Any]

    def __call__(self, observations: Floats) -> Floats:
        values: Floats = observations.astype(np.float32)
        for matrix, biases in self.layers[:-1]:
            values = values @ matrix + biases
            values = np.maximum(values, 0) + np.expm1(np.minimum(values, 0))
        return np.asarray(values @ self.layers[-1][0] + self.layers[-1][1], float)

    def check_fits(self, skeleton: Skeleton) -> None:
        gait = gait_of(skeleton, 1)
        sizes = len(self.layers[0][0]), len(self.layers[-1][1])
        if self.record["body"] != skeleton.fingerprint or sizes != (gait.observations, gait.actions):
            raise InvalidInput("That policy was trained for another body, and fits only that one. Train this one.")

    def encode(self) -> bytes:
        return weights.packed(weights.named(self.layers), self.record | {"format": FORMAT})


def decode(data: bytes) -> Policy:
    arrays, record = weights.unpacked(data, "policy", FORMAT)
    if not isinstance(record.get("body"), str):
        raise InvalidInput("That is not a creature's policy. Give an .npz that training one wrote.")
    return Policy(weights.layers_in(arrays, "", "policy"), record)
