"""Small networks as NumPy files: arrays and a JSON record, and never a pickle."""

import io
import itertools
import json
import zipfile
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput

FOLDER = "policies"  # within the asset folder, for all that users have trained
MOST_BYTES = 8 << 20
Layers: TypeAlias = tuple[tuple[Floats, Floats], ...]  # weights (in, out), and biases


def named(layers: Layers, prefix: str = "", dtype: type = np.float32) -> dict[str, Floats]:
    return {
        f"{prefix}{kind}{index}": values.astype(dtype if kind == "w" else np.float32)
        for index, pair in enumerate(layers)
        for kind, values in zip("wb", pair, strict=True)
    }


def packed(arrays: Mapping[str, Any], record: Mapping[str, Any]) -> bytes:
    text = np.frombuffer(json.dumps(record).encode(), np.uint8)
    np.savez_compressed(file := io.BytesIO(), allow_pickle=False, record=text, **arrays)
    return file.getvalue()


def unpacked(
    data: bytes, what: str, newest: int, most_bytes: int = MOST_BYTES
) -> tuple[dict[str, Floats], dict[str, Any]]:
    """`what` is the kind of file, for errors, and `newest` the latest format of it that can be read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > most_bytes:
                raise InvalidInput(f"A {what} file is at most {most_bytes >> 20} MB, and that one holds more.")
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            record = json.loads(file["record"].tobytes())
            if record["format"] > newest:
                raise InvalidInput(f"That {what} file has format {record['format']}. Upgrade Scenewright to use it.")
            arrays = {name: file[name].astype(np.float32) for name in file if name != "record"}
    except InvalidInput:
        raise
    except Exception as error:  # NumPy and zipfile raise many kinds.
        raise InvalidInput(f"That is not a {what} file, or it is damaged. Give an .npz that training wrote.") from error
    if not all(np.isfinite(each).all() for each in arrays.values()):
        raise InvalidInput(f"That {what} file holds numbers that are not finite.")
    return arrays, record


def layers_in(arrays: Mapping[str, Floats], prefix: str, what: str) -> Layers:
    count = sum(f"{prefix}w{index}" in arrays for index in range(len(arrays)))
    layers = tuple(
        (arrays.get(f"{prefix}w{at}", np.zeros(0)), arrays.get(f"{prefix}b{at}", np.zeros(0))) for at in range(count)
    )
    is_sound = layers and all(matrix.ndim == 2 and matrix.shape[1:] == biases.shape for matrix, biases in layers)
    if not (is_sound and all(len(first[1]) == len(second[0]) for first, second in itertools.pairwise(layers))):
        raise InvalidInput(f"That {what} file's layers do not fit together.")
    return layers
