"""Which things move by themselves, and the variety of people."""

from typing import Literal, TypeAlias

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor

Pace: TypeAlias = Literal["walk", "jog", "run"]
TALLEST = 188
_HEIGHTS = (158, 163, 168, 172, 176, 181, TALLEST)
_LOOKS = 77  # Few enough that a large crowd builds few meshes twice.


def character_of(geometry: Geometry, actor: Actor) -> Literal["creature", "person"] | None:
    mesh = actor.mesh
    if not (mesh and mesh.mesh and mesh.instances is None):
        return None
    asset = geometry.library.mesh(mesh.mesh)
    return "creature" if asset.creature else "person" if asset.stature else None


def size_meant(kind: str | None, factor: float) -> float:
    """People vary less than things do: a tall man is no giant."""
    return float(factor**0.25) if kind == "person" and 0.6 < factor < 1.5 else factor


def someone(library: AssetLibrary, random: np.random.Generator, height: float | None = None) -> str:
    """The mesh of a person of any colours and, unless it is given, any height."""
    look = int(random.integers(_LOOKS))
    return library.build("person", height=height or _HEIGHTS[look // 11], look=look)
