"""The networks that move people: those kept in the asset folder, or else the ones that we ship."""

import functools
from pathlib import Path

from scenewright.characters.people.networks import SHIPPED, LearnedMatcher, decode
from scenewright.characters.weights import FOLDER
from scenewright.core.errors import InvalidInput, Unavailable


def own_path(asset_folder: Path) -> Path:
    return asset_folder / FOLDER / "person.npz"


def matcher_in(asset_folder: Path) -> LearnedMatcher:
    path = own if (own := own_path(asset_folder)).exists() else SHIPPED
    return _loaded(path, path.stat().st_mtime_ns)


@functools.lru_cache(maxsize=2)
def _loaded(path: Path, _changed: int) -> LearnedMatcher:
    try:
        return decode(path.read_bytes())
    except InvalidInput as error:
        raise Unavailable(f"{path} cannot be used. {error}") from None
