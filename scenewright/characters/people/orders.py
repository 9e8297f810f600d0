"""What a training of people's motion is given: its clips, fitted to our skeleton, and how to learn them."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
import scipy
from msgspec import Struct

from scenewright.characters import weights
from scenewright.characters.people import bvh
from scenewright.characters.people.fitting import Clip, fitted
from scenewright.characters.people.poses import RATE
from scenewright.core.errors import InvalidInput, did_you_mean, quoted
from scenewright.core.rotations import quat_to_matrix

KIND = "motion_training"
RESULTS = "data"
WEIGHTS = f"{RESULTS}/motion.npz"
SHORTEST, MAX_MINUTES = 2 * RATE, 120  # frames of one clip, and minutes of them all
_FORMAT = 1


class Order(Struct, frozen=True):
    names: tuple[str, ...]
    held_out: tuple[str, ...]
    effort: float
    seed: int
    command: str


def clip_name(file: str) -> str:
    name = file.replace("\\", "/").rpartition("/")[2]
    return name[: name.casefold().rfind(".bvh")] if ".bvh" in name.casefold() else name


def checked_mapping(given: object) -> dict[str, str]:
    if not (isinstance(given, dict) and all(isinstance(each, str) for each in given.values())):
        raise InvalidInput('A mapping gives the files\' joint for each of our bones, as in {"Head": "skull"}.')
    return given


def clips_in(files: Iterable[tuple[str, bytes]], mapping: Mapping[str, str]) -> list[Clip]:
    clips: list[Clip] = []
    for name, data in files:
        clip = fitted(bvh.read(data, name), name, mapping)
        if len(clip.hips) < SHORTEST:
            raise InvalidInput(f"{name} lasts {len(clip.hips) / RATE:.1f} s, and a clip needs {SHORTEST / RATE:g} s.")
        clips.append(Clip(clip_name(name), clip.hips, clip.rotations.astype(np.float32)))
        if sum(len(each.hips) for each in clips) > MAX_MINUTES * 60 * RATE:
            raise InvalidInput(f"The clips are longer than the limit of {MAX_MINUTES} minutes. Give fewer.")
    return clips


def encoded(clips: Sequence[Clip], held_out: Sequence[str], effort: float, seed: int) -> bytes:
    names, held = [each.name for each in clips], tuple(map(clip_name, held_out))
    for name in set(held).difference(names):
        raise InvalidInput(f"There is no clip {quoted(name)} to hold out.{did_you_mean(name, names)}")
    if not set(names).difference(held):
        raise InvalidInput("There is no clip to learn from. Give BVH files, and do not hold them all out.")
    if not 0.001 <= effort <= 100:
        raise InvalidInput(f"The effort is from 0.001 to 100, and not {effort:g}.")
    words = ["scenewright", "train", "FOLDER", "--effort", f"{effort:g}", "--seed", str(seed)]
    order = Order(
        tuple(names), held, effort, seed, shlex.join(words + [it for name in held for it in ("--hold-out", name)])
    )
    arrays: dict[str, Any] = {}
    for index, clip in enumerate(clips):
        quats = (
            scipy.spatial.transform.Rotation.from_matrix(clip.rotations.reshape(-1, 3, 3))
            .as_quat()
            .reshape(len(clip.hips), -1, 4)
        )
        arrays |= {f"hips{index}": clip.hips.astype(np.float32), f"quats{index}": quats.astype(np.float32)}
    return weights.packed(arrays, {"format": _FORMAT, "order": msgspec.to_builtins(order)})


def decoded(data: bytes) -> tuple[Order, list[Clip]]:
    arrays, record = weights.unpacked(data, "job's order", _FORMAT, 1 << 30)
    order = msgspec.convert(record["order"], Order)
    pairs = enumerate(order.names)
    return order, [
        Clip(name, arrays[f"hips{at}"].astype(float), quat_to_matrix(arrays[f"quats{at}"])) for at, name in pairs
    ]
