"""A trained policy: a small network in a NumPy file, with a record of the body that it fits and of how it was made."""

import io
import itertools
import json
import zipfile
from dataclasses import dataclass
from typing import Any

import numpy as np

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.characters.creatures.gaits import gait_of
from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput

FORMAT = 1
MOST_BYTES = 8 << 20


@dataclass(frozen=True, eq=False)
class Policy:
    """`layers` are weights (in, out) and biases, with ELU between them. `record` has `body`, the fingerprint."""

    layers: tuple[tuple[Floats, Floats], ...]
    record: dict[str, Any]

    def __call__(self, observations: Floats) -> Floats:
        values: Floats = observations.astype(np.float32)
        for weights, biases in self.layers[:-1]:
            values = values @ weights + biases
            values = np.maximum(values, 0) + np.expm1(np.minimum(values, 0))
        return np.asarray(values @ self.layers[-1][0] + self.layers[-1][1], float)

    def check_fits(self, skeleton: Skeleton) -> None:
        gait = gait_of(skeleton, 1)
        sizes = len(self.layers[0][0]), len(self.layers[-1][1])
        if self.record["body"] != skeleton.fingerprint or sizes != (gait.observations, gait.actions):
            raise InvalidInput("That policy was trained for another body, and fits only that one. Train this one.")

    def encode(self) -> bytes:
        arrays = {
            f"{kind}{index}": each
            for index, pair in enumerate(self.layers)
            for kind, each in zip("wb", pair, strict=True)
        }
        arrays["record"] = np.frombuffer(json.dumps({**self.record, "format": FORMAT}).encode(), np.uint8)
        np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()


def decode(data: bytes) -> Policy:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise InvalidInput(f"A policy is at most {MOST_BYTES >> 20} MB, and that file holds more.")
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            record = json.loads(arrays["record"].tobytes())
            if record["format"] > FORMAT:
                raise InvalidInput(f"That policy has format {record['format']}. Upgrade Scenewright to use it.")
            pairs = [
                [arrays[f"{kind}{index}"].astype(np.float32) for kind in "wb"] for index in range(len(arrays) // 2)
            ]
        is_sound = (
            isinstance(record["body"], str) and pairs and all(np.isfinite(it).all() for pair in pairs for it in pair)
        )
        is_sound = is_sound and all(
            weights.ndim == 2 and weights.shape[1:] == biases.shape for weights, biases in pairs
        )
        is_sound = is_sound and all(len(before[1]) == len(after[0]) for before, after in itertools.pairwise(pairs))
    except InvalidInput:
        raise
    except Exception as error:  # NumPy and zipfile raise many kinds.
        raise InvalidInput("That is not a policy file, or it is damaged. Give an .npz that training wrote.") from error
    if not is_sound:
        raise InvalidInput("That policy's layers do not fit together, or hold numbers that are not finite.")
    return Policy(tuple((weights, biases) for weights, biases in pairs), record)
