"""Floors from a user's level, which are often laid as many tiles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Floats, Ints
from scenewright.placement.items import box_along, level_axes
from scenewright.scene.geometry import Geometry, enclosing
from scenewright.scene.records import Actor

_SEAM = 1.0  # tiles this close together, and this near one level, are one floor


class Tiling(NamedTuple):
    """The ground plan of tiles that adjoin, along the axes of `yaw`."""

    yaw: float
    edges: tuple[Floats, Floats]
    laid: Ints  # which cells between the edges are floor, with a border of cells that are not
    box: Floats  # (2, 2)

    def covers(self, points: Floats) -> Ints:
        local = points @ level_axes(self.yaw)[:2, :2].T
        return np.asarray(self.laid[tuple(self.edges[axis].searchsorted(local[..., axis]) for axis in (0, 1))])


def is_flat_floor(geometry: Geometry, actor: Actor) -> bool:
    """Whether a foreign floor or ground is level all over its top."""
    asset = geometry.asset(actor)
    if not (asset and asset.source and asset.role in ("floor", "ground") and actor.mesh):
        return False
    if actor.mesh.instances is not None or any(
        abs((angle + 45) % 90 - 45) > 0.01 for angle in actor.transform.rotation[::2]
    ):
        return False
    if actor.transform.rotation[::2] != (0, 0) or actor.transform.scale[2] < 0:
        return len(asset.colliders) == 1
    low, high = np.array(asset.bounds)
    level_area = sum(
        each.size[0] * each.size[1]
        for each in asset.surfaces
        if (high[2] - each.center[2] + each.uneven) * actor.transform.scale[2] < _SEAM
    )
    return bool(level_area > 0.9 * (high - low)[:2].prod())


def tiling_of(geometry: Geometry, floor: Actor) -> Tiling:
    """Of a flat foreign floor and all that go on from it."""
    return geometry.of_building("tilings", lambda: _tilings(geometry))[floor.id]


def _tilings(geometry: Geometry) -> dict[str, Tiling]:
    groups: dict[tuple[float, int], list[Actor]] = {}
    for actor in geometry.with_role("floor", "ground"):
        if is_flat_floor(geometry, actor):
            yaw = round(actor.transform.rotation[1], 2) % 90
            groups.setdefault((yaw, round(geometry.box(actor)[1, 2] / _SEAM)), []).append(actor)
    found: dict[str, Tiling] = {}
    for (yaw, _), actors in groups.items():
        axes = level_axes(yaw)
        tilings = _joined(yaw, [box_along(geometry, each, axes)[:, :2] for each in actors])
        found |= {actor.id: tiling for actor, tiling in zip(actors, tilings, strict=True)}
    return found


def _joined(yaw: float, tiles: Sequence[Floats]) -> list[Tiling]:
    from scipy import ndimage

    boxes = np.array(tiles)
    grown = (boxes + np.array([[-_SEAM], [_SEAM]]) / 2).round(1)
    edges = (np.unique(grown[..., 0]), np.unique(grown[..., 1]))
    cells = np.stack([edges[axis].searchsorted(grown[..., axis]) + 1 for axis in (0, 1)], axis=-1)
    laid = np.zeros([len(each) + 1 for each in edges], bool)
    for (left, near), (right, far) in cells:
        laid[left:right, near:far] = True
    labels = ndimage.label(laid)[0]
    own = labels[tuple(cells[:, 0].T)]
    tilings = {
        label: Tiling(yaw, edges, labels == label, enclosing(boxes[own == label])) for label in set(own.tolist())
    }
    return [tilings[label] for label in own.tolist()]
