"""Finds, builds and stores meshes and materials.

A path such as `/Game/Meshes/sofa` names whatever the catalogue builds today. A pinned path, which ends in `@` and
a content hash, never changes its meaning, and is what records hold.
"""

import functools
from pathlib import Path

from scenewright.assets import files
from scenewright.assets.form import Asset, Material

MESHES = "/Game/Meshes/"
MATERIALS = "/Game/Materials/"


def name_in(path: str) -> str:
    """The "sofa" of "/Game/Meshes/sofa@0123…"."""
    return path.partition("@")[0].rpartition("/")[2]


class AssetLibrary:
    """The assets under one folder. Worker processes open the same folder and only read pinned paths."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.mesh = functools.lru_cache(maxsize=1024)(self._load_mesh)
        self.material = functools.lru_cache(maxsize=256)(self._load_material)

    def _load_mesh(self, pinned: str) -> Asset:
        return files.load(self.folder, pinned.partition("@")[2], Asset)

    def _load_material(self, pinned: str) -> Material:
        return files.load(self.folder, pinned.partition("@")[2], Material)

    def add_mesh(self, asset: Asset) -> str:
        """Stores an asset and returns its pinned path."""
        return f"{MESHES}{asset.name}@{files.save(self.folder, asset)}"

    def add_material(self, material: Material) -> str:
        return f"{MATERIALS}{material.name}@{files.save(self.folder, material)}"
