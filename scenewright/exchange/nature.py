"""How an imported thing behaves in placement, judged by its name and its shape."""

import numpy as np
from msgspec.structs import replace

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Asset, Surface
from scenewright.assets.labels import kind_imported, words_of_label
from scenewright.core.arrays import Floats
from scenewright.engines.unreal.likeness.surfaces import surfaces_of
from scenewright.exchange.draft import mount_by_size
from scenewright.scene.convex import convex_of

_FLAT = 0.08  # a rug's thickness, at most, as a share of its length


def with_nature(asset: Asset, name: str) -> Asset:
    """Of a rigid asset: where it belongs, whether it has a front, and its tops, seats, shelves and hollows."""
    kind, words = KINDS.get(kind_imported(name) or ""), words_of_label(name)
    depth, width, height = np.ptp(asset.bounds, axis=0)
    mount = mount_by_size(max(depth, width, height))
    if kind and kind.category == "lamps" and {"wall", "ceiling"} & set(words):
        mount = "wall" if "wall" in words else "ceiling"
    elif kind and kind.role == "object" and kind.category in ("seating", "tables") and kind.mount == "floor":
        mount = "floor"  # Kits often come at half size.
    elif kind and kind.role == "object" and kind.mount in ("wall", "ceiling") and "standing" not in words:
        mount = kind.mount if kind.mount == "ceiling" or depth < width else mount
    is_rug = kind is not None and kind.role == "covering" and height < _FLAT * max(depth, width)
    asset = replace(
        asset,
        mount="floor" if is_rug else mount,
        role="covering" if is_rug else "object",
        has_front=asset.has_front or bool(kind and kind.has_front),
    )
    if is_rug or not asset.colliders or (kind and kind.category in ("lamps", "electronics")):  # A foot is no shelf.
        return replace(asset, surfaces=())
    solids = [convex_of(shape) for shape in asset.colliders]
    surfaces = surfaces_of(replace(asset, name=kind.name if kind else name), solids)
    boxes = np.array([solid.box() for solid in solids])
    return replace(asset, surfaces=tuple(_walled(each, boxes, height) for each in surfaces))


def _walled(surface: Surface, boxes: Floats, height: float) -> Surface:
    """Sounding from above misses walls as thin as cardboard."""
    point = np.add(surface.center, (0, 0, height / 3))
    spans = (boxes[:, 0] <= point) & (point <= boxes[:, 1])
    in_line = ((axis, boxes[spans[:, 1 - axis] & spans[:, 2], :, axis]) for axis in (0, 1))
    is_walled = all((ends[:, 1] < point[axis]).any() and (ends[:, 0] > point[axis]).any() for axis, ends in in_line)
    return replace(surface, name="inside", inside=True) if is_walled and surface.name == "top" else surface
