"""What flows between nodes: points, each with an identity that outlasts any change of parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.pcg.graph.hashing import Ids, uniform
from scenewright.pcg.graph.kinds import BANDS, Kind

UP = (0.0, 0.0, 1.0)
_DEFAULTS: dict[str, Any] = {
    "normal": UP,
    "up": UP,
    "yaw": 0.0,
    "scale": (1.0, 1.0, 1.0),
    "sink": 0.0,
    "density": 1.0,
    "room": np.inf,
    "kind": -1,
    "outside": False,
}
_COLUMNS = ("ids", "position", "rank", *_DEFAULTS)


@dataclass(frozen=True, eq=False)
class Points:
    """Columns of equal length, in the generator's own space. They are shared, so never write into one."""

    ids: Ids
    position: Floats  # (N, 3), where it stands
    rank: Floats  # The lower wins a contested place and is taken first. A higher density only adds higher ranks.
    normal: Floats  # (N, 3), of the surface there
    up: Floats  # (N, 3), the thing's own
    yaw: Floats  # degrees about `up`
    scale: Floats  # (N, 3)
    sink: Floats  # how far below `position` the thing is drawn
    density: Floats  # from 0 to 1: its chance of passing `thin`
    room: Floats  # how far it is from its surface's edge
    kind: Ints  # an index into `kinds`, or -1
    outside: Flags  # beyond the area, and there only so that pruning does not depend on where the area ends
    kinds: tuple[Kind, ...] = ()
    on: frozenset[str] = frozenset()  # the actors that they stand on, which are not in their way
    open: bool = False  # their area grows if more are wanted
    margin: float = np.inf  # how far beyond their area the `outside` ones go, if more would matter
    layered: bool = False  # some may be above others

    @classmethod
    def at(cls, ids: Ids, position: Floats, **columns: Any) -> "Points":
        """Any other column may be given whole or as one value for all."""
        filled: dict[str, Any] = {
            name: np.broadcast_to(columns.pop(name, default), (len(ids), *np.shape(default)))
            for name, default in _DEFAULTS.items()
        }
        rank = columns.pop("rank") if "rank" in columns else uniform(0, ids)
        return cls(ids, np.asarray(position, float), rank, **filled, **columns)

    @classmethod
    def none(cls) -> "Points":
        return cls.at(np.empty(0, np.uint64), np.empty((0, 3)))

    @classmethod
    def joined(cls, several: Sequence["Points"]) -> "Points":
        if len(several) < 2:
            return several[0] if several else cls.none()
        kinds = tuple(dict.fromkeys(kind for each in several for kind in each.kinds))
        parts = [each.but(kind=np.array([*map(kinds.index, each.kinds), -1])[each.kind]) for each in several]
        return cls(
            **{name: np.concatenate([getattr(each, name) for each in parts]) for name in _COLUMNS},
            kinds=kinds,
            on=frozenset().union(*(each.on for each in several)),
            open=any(each.open for each in several),
            margin=min(each.margin for each in several),
            layered=any(each.layered for each in several),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: Flags | Ints) -> "Points":
        rows: Any = np.flatnonzero(which) if which.dtype == bool else which
        return self.but(**{name: _rows_of(getattr(self, name), rows) for name in _COLUMNS})

    def but(self, **changes: Any) -> "Points":
        return replace(self, **changes)

    @property
    def xy(self) -> Floats:
        return self.position[:, :2]

    @property
    def slope(self) -> Floats:
        """Of the surface, in degrees."""
        return np.asarray(np.degrees(np.arccos(np.clip(self.normal[:, 2], -1, 1))))

    @property
    def height(self) -> Floats:
        """Of each one's thing, or 0 while it has none."""
        return np.asarray(np.array([*(kind.height for kind in self.kinds), 0.0])[self.kind] * self.scale[:, 2])

    def radius(self, below: Floats | float = np.inf, rows: Ints | slice = slice(None)) -> Floats:
        """How far each thing reaches from its axis, up to a height above its base. At 0, that is its foot."""
        kind, scale = self.kind[rows], self.scale[rows]
        heights = np.array([*(each.height for each in self.kinds), 1.0])[kind] * scale[:, 2]
        band = np.clip(below / heights * BANDS, 0, BANDS - 1).astype(int)
        radii = np.array([*(each.radii for each in self.kinds), np.zeros(BANDS)])
        return np.asarray(radii[kind, band] * np.maximum(scale[:, 0], scale[:, 1]))


def _rows_of(column: NDArray[Any], rows: Ints) -> NDArray[Any]:
    """A column that is one value for all stays so, and costs nothing."""
    if len(column) and not column.strides[0]:
        return np.broadcast_to(column[0], (len(rows), *column.shape[1:]))
    return column.take(rows, axis=0)
