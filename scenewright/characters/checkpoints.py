"""A torch network and its optimiser as plain arrays, since torch's own files are pickles."""

from pathlib import Path
from typing import Any

import torch

from scenewright.assets.files import write_atomically
from scenewright.characters import weights

_FORMAT = 1


def save(path: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer, progress: list[Any]) -> None:
    arrays = {f"network/{name}": value.numpy() for name, value in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        arrays |= {f"adam/{index}/{name}": value.numpy() for name, value in moments.items()}
    write_atomically(path, weights.packed(arrays, {"format": _FORMAT, "progress": progress}))


def progress_in(path: Path) -> list[Any] | None:
    return _read(path)[1]["progress"] if path.exists() else None


def restore(path: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> list[Any] | None:
    """Gives the progress that was saved with them, or None if there is no such file."""
    if not path.exists():
        return None
    (arrays, record), adam = _read(path), optimiser.state_dict()
    network.load_state_dict({name: torch.tensor(arrays[f"network/{name}"]) for name in network.state_dict()})
    for key in (key for key in arrays if key.startswith("adam/")):
        _, index, name = key.split("/")
        adam["state"].setdefault(int(index), {})[name] = torch.tensor(arrays[key])
    optimiser.load_state_dict(adam)
    return list(record["progress"])


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    return weights.unpacked(path.read_bytes(), "checkpoint", _FORMAT, 1 << 28)
