"""What a generator is, and the plan that it makes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from scenewright.assets.library import AssetLibrary
from scenewright.pcg.parameters import Parameter, checked
from scenewright.scene.records import Transform, View


@dataclass(frozen=True)
class Planned:
    """One actor to be."""

    mesh: str  # a pinned path
    label: str
    transform: Transform
    color: str | None = None
    material: str | None = None
    parent: int | None = None  # the index of an earlier one


@dataclass(frozen=True)
class Plan:
    """Centred on the origin, and standing on Z = 0."""

    summary: str  # such as "a 4 × 5 m office"
    values: Mapping[str, Any]  # the parameters, with what the seed chose for those left out
    actors: tuple[Planned, ...]
    view: View


@dataclass(frozen=True)
class Generator:
    name: str
    parameters: Mapping[str, Parameter]
    build: Callable[..., Plan]  # takes a library, a seed, and each parameter by name

    def plan(self, library: AssetLibrary, seed: int, params: Mapping[str, object]) -> Plan:
        """The same for the same seed and parameters."""
        return self.build(library, seed, **checked(self.name, self.parameters, params))
