"""Which way a mesh faces. Its actor's forward vector does not say, but a backrest or an open side does."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Asset
from scenewright.assets.labels import kind_labelled
from scenewright.scene.convex import Convex

_LINES = (np.stack(np.meshgrid(np.arange(9), np.arange(13)), axis=-1).reshape(-1, 2) + 0.5) / [9, 13]
# How much deeper lines reach from the front than from behind, as a share of the depth.
_PLAIN, _PLAIN_IF_EXPECTED = 0.3, 0.12


def with_front(asset: Asset, solids: Sequence[Convex]) -> Asset:
    """A thing whose name promises a front that its shape does not show is taken to face across its length."""
    kind = KINDS.get(kind_labelled(asset.name) or "")
    if asset.role != "object" or (kind and not kind.has_front and kind.category != "shapes"):
        return asset
    openness = [_openness(asset, solids, axis) for axis in (0, 1)]
    axis = int(np.abs(openness).argmax())
    expected = bool(kind and kind.has_front) or asset.mount == "wall"
    # A picture's relief or a screen's foot says little. What hangs is only read by a hollow.
    if abs(openness[axis]) > (_PLAIN_IF_EXPECTED if expected and asset.mount == "floor" else _PLAIN):
        front = ((180.0, 0.0), (-90.0, 90.0))[axis][openness[axis] > 0]
        return replace(asset, has_front=True, front=front, front_assumed=False)
    if not expected:
        return asset
    low, high = np.array(asset.bounds)
    depth, width, _ = high - low
    is_long = kind is not None and kind.params.get("length", kind.params.get("depth", 0)) > kind.params.get(
        "width", 1e9
    )
    axis = int(max(depth, width) > 1.15 * min(depth, width) and (depth > width) != is_long)
    # A pivot at one face is at the back.
    front = ((0.0, 180.0), (90.0, -90.0))[axis][bool(high[axis] < -0.1 * low[axis])]
    return replace(asset, has_front=True, front=front, front_assumed=True)


def _openness(asset: Asset, solids: Sequence[Convex], axis: int) -> float:
    """Positive if the thing is hollower on the side to which the axis points."""
    if [shape.kind for shape in asset.colliders] == ["box"]:
        return 0.0
    upright = np.eye(3)[[1 - axis, 2, axis]]
    low, high = np.array(asset.bounds) @ upright.T
    places = low[:2] + _LINES * (high - low)[:2]
    spans = np.array([solid.transformed(upright, np.zeros(3)).heights(places) for solid in solids])
    first, last = spans[:, 0].min(0), spans[:, 1].max(0)
    met = first <= last
    if not met.any() or high[2] <= low[2]:
        return 0.0
    return float(((high[2] - last[met]) - (first[met] - low[2])).mean() / (high[2] - low[2]))
