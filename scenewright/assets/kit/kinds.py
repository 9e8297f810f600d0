"""Turns a typed builder function into an entry of the catalogue."""

import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar, get_args

from scenewright.assets.form import Asset, Mount, Role
from scenewright.assets.kit.assembly import Kit
from scenewright.core.errors import InvalidInput, did_you_mean, quoted

Builder = TypeVar("Builder", bound=Callable[..., None])
REGISTERED: dict[str, "Kind"] = {}
# How many of a thing's three dimensions each of these parameters sets.
_DIMENSIONS = {"width": 1, "depth": 1, "height": 1, "diameter": 2, "size": 3}


@dataclass(frozen=True)
class Kind:
    name: str
    synonyms: tuple[str, ...]  # the first is the name, with spaces
    description: str
    category: str
    params: Mapping[str, float]  # defaults; an int takes only whole numbers
    limits: Mapping[str, tuple[float, float]]
    mass: float  # kg, at the default size
    uniform: bool  # its one size parameter scales the whole thing
    has_front: bool
    mount: Mount
    role: Role
    builder: Callable[..., None]
    finish: Callable[[Asset], Asset] | None = None  # adds what the kit cannot, such as a robot's model

    @property
    def gives_way(self) -> bool:
        """Whether a user's own asset may take its names, which were free in earlier releases."""
        return self.category in ("creatures", "people")

    def checked(self, params: Mapping[str, object]) -> dict[str, float]:
        """Every parameter's value, with defaults for those not given."""
        values = dict(self.params)
        for name, value in params.items():
            if name not in values:
                hint = did_you_mean(name, values, f"It takes {', '.join(values) or 'none'}.")
                raise InvalidInput(f"{self.name} has no parameter {quoted(name)}.{hint}")
            low, high = self.limits[name]
            whole = isinstance(values[name], int)
            number = isinstance(value, numbers.Real) and not isinstance(value, bool)
            if not (number and low <= value <= high) or (whole and value % 1):  # type: ignore[operator]
                wanted = f"a {'whole ' if whole else ''}number from {low:g} to {high:g}"
                raise InvalidInput(f"The {name} of {self.name} must be {wanted}, not {quoted(value)}.")
            values[name] = type(values[name])(value)  # type: ignore[arg-type]
        return values

    def build(self, pin_material: Callable[[str], str], params: Mapping[str, object]) -> Asset:
        values = self.checked(params)
        growth = math.prod(
            (values[name] / default) ** (3 if self.uniform else _DIMENSIONS[name])
            for name, default in self.params.items()
            if name in _DIMENSIONS
        )
        kit = Kit(pin_material, self.mass * growth)
        self.builder(kit, **values)
        asset = kit.finish(self.name, self.has_front, self.mount, self.role)
        return self.finish(asset) if self.finish else asset


def kind(
    synonyms: str,
    *,
    mass: float,
    uniform: bool = False,
    front: bool = False,
    mount: Mount = "surface",
    role: Role = "object",
    finish: Callable[[Asset], Asset] | None = None,
) -> Callable[[Builder], Builder]:
    """Registers `builder(kit, size: Annotated[float, low, high] = default, …)`. Synonyms are parted by commas.

    The function gives the kind its name, its docstring the description, and its module the category.
    """

    def register(builder: Builder) -> Builder:
        name = builder.__name__
        if name in REGISTERED:
            raise ValueError(f"two builders are named {name}")
        params, limits = {}, {}
        for parameter in list(inspect.signature(builder).parameters.values())[1:]:
            number, low, high = get_args(parameter.annotation)
            params[parameter.name], limits[parameter.name] = number(parameter.default), (low, high)
        phrases = (name.replace("_", " "), *filter(None, map(str.strip, synonyms.split(","))))
        description, category = (builder.__doc__ or "").partition("\n")[0], builder.__module__.rpartition(".")[2]
        REGISTERED[name] = Kind(
            name, phrases, description, category, params, limits, mass, uniform, front, mount, role, builder, finish
        )
        return builder

    return register
