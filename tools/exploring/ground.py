"""A generator's ground as seen from above, at a grid of places: what covers it, and where one could stand."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from scenewright.assets.form import Asset
from scenewright.core.arrays import Flags, Floats
from scenewright.core.caches import per_asset
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.convex import convex_of
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, Transform

_SIDE, _POOLED = 128, 8  # places along each side, and how many of them make one cell of a layout
_STEP_HEIGHT, _HEAD_HEIGHT = 3.0, 185.0
_BATCH = 1000  # instances
# An outline is a polygon of 16 sides that turns with its thing, so a box's is exact.
_ANGLES = np.arange(8) * math.pi / 8
_RING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES], axis=1)
_WAYS = np.vstack([_RING + 1e-3, *(_RING[::2] + [0, 0, lift] for lift in (-1, 1)), [[0, 0, 1]]])
_WAYS = np.vstack([_WAYS, -_WAYS]) / np.linalg.norm(np.vstack([_WAYS, _WAYS]), axis=1, keepdims=True)

Layout = Mapping[str, Floats]  # for each kind, how much of each cell it covers


class Ground(NamedTuple):
    coverage: float
    free: float
    layout: Layout


def likeness(first: Layout, second: Layout) -> float:
    """From 0 to 1: how much of the ground that either covers is covered in both by the same kind of thing."""
    pairs = [(first.get(kind, 0.0), second.get(kind, 0.0)) for kind in sorted({*first, *second})]
    either = sum(float(np.maximum(*pair).sum()) for pair in pairs)
    return sum(float(np.minimum(*pair).sum()) for pair in pairs) / either if either else 1.0


def surveyed(
    geometry: Geometry, origin: Transform, outputs: Sequence[Actor], size: Floats | None, tables: Sequence[Actor]
) -> Ground | None:
    """The ground is the floor that was made, or the `tables` that all is on, or `size` around the origin, or else
    the extent of the things that were made."""
    grid = _Grid(geometry, origin)
    floors = [each for each in outputs if geometry.role(each) == "floor"]
    boxes = np.array([grid.box(each) for each in floors or outputs]).reshape(-1, 2, 3)
    things = [each for each in outputs if geometry.role(each) == "object"]  # Land runs on far beyond them.
    extents = np.array([grid.box(each) for each in floors or tables or things or outputs]).reshape(-1, 2, 3)
    if size is not None and not (floors or tables):
        grid.span = size * [[-0.5], [0.5]]
    elif len(extents):
        grid.span = np.array([extents[:, 0, :2].min(0), extents[:, 1, :2].max(0)])
    else:
        return None
    level = float(boxes[:, 1, 2].min()) if floors else None
    lowest = float(boxes[:, 0, 2].min()) if len(boxes) else float(extents[:, 1, 2].max(initial=0))
    walled, blocked, kinds = grid.empty(), grid.empty(), dict[str, Flags]()
    made = {each.id for each in outputs}
    for actor in geometry.meshes_near(grid.reach()):
        asset = geometry.asset(actor)
        # What was there before counts too, but not the table on which all this stands.
        if not asset or actor.hidden or (actor.id not in made and grid.box(actor)[0, 2] < lowest - _STEP_HEIGHT):
            continue
        if asset.role == "wall":
            walled |= grid.under(actor, _outermost(asset, "bounds"))
        elif asset.role == "object" and asset.mount != "ceiling":
            kind = str(geometry.sort(actor) or geometry.kind(actor))
            kinds[kind] = kinds.get(kind, False) | grid.under(actor, _outermost(asset, "parts"))
            if asset.colliders and actor.collision and actor.mesh and actor.mesh.collision:
                blocked |= grid.under(actor, _outermost(asset, "colliders"), is_walked=True, level=level)
    if walled.all():
        return None
    covered = functools.reduce(np.logical_or, kinds.values(), grid.empty())
    cells = (_SIDE // _POOLED, _POOLED) * 2
    layout = {kind: mask.reshape(cells).mean((1, 3)) for kind, mask in kinds.items()}
    return Ground(float(covered[~walled].mean()), 1 - float(blocked[~walled].mean()), layout)


@per_asset(1024)
def _outermost(asset: Asset, of: str) -> Floats:
    """(pieces, ways, 3): each piece's farthest point along each of `_WAYS`."""
    if of == "colliders":
        pieces = [(solid.points, solid.radius) for solid in map(convex_of, asset.colliders)]
    elif of == "parts":
        pieces = [(part.mesh.positions, 0.0) for part in asset.parts if len(part.mesh.positions)]
    else:
        pieces = [(np.stack(np.meshgrid(*np.transpose(asset.bounds)), -1).reshape(-1, 3), 0.0)]
    return np.array([points[(_WAYS @ points.T).argmax(1)] + radius * _WAYS for points, radius in pieces])


class _Grid:
    """In the generator's own frame. `span` is its least and greatest corner."""

    def __init__(self, geometry: Geometry, origin: Transform) -> None:
        self._geometry, self._location = geometry, np.array(origin.location)
        self._axes = rotator_to_matrix((0.0, origin.rotation[1], 0.0))
        self.span: Floats = np.zeros((2, 2))

    def empty(self) -> Flags:
        return np.zeros((_SIDE, _SIDE), bool)

    def reach(self) -> Floats:
        corners = np.array([[x, y, z] for x in self.span[:, 0] for y in self.span[:, 1] for z in (-1e5, 1e5)])
        corners = corners @ self._axes.T + self._location
        return np.array([corners.min(0), corners.max(0)])

    def box(self, actor: Actor) -> Floats:
        *_, lows, highs = self._placed(actor)
        return np.array([lows.min(0), highs.max(0)]) if len(lows) else np.zeros((2, 3))

    def _placed(self, actor: Actor) -> tuple[Floats, Floats, Floats, Floats]:
        """Of each instance: its linear map, its offset, and the corners of its box."""
        asset = self._geometry.asset(actor)
        assert asset
        linears, offsets = self._geometry.mesh_placements(actor)
        linears, offsets = self._axes.T @ linears, (offsets - self._location) @ self._axes
        low, high = np.array(asset.bounds)
        centres, halves = linears @ ((low + high) / 2) + offsets, np.abs(linears) @ ((high - low) / 2)
        return linears, offsets, centres - halves, centres + halves

    def under(self, actor: Actor, pieces: Floats, is_walked: bool = False, level: float | None = None) -> Flags:
        """The places beneath an actor's pieces. A walker meets only those between ankle and head above `level`,
        which without a floor is where each thing stands."""
        linears, offsets, lows, highs = self._placed(actor)
        cell, mask = np.maximum(np.ptp(self.span, axis=0), 1.0) / _SIDE, self.empty()
        first, end = (
            np.ceil((each[:, :2] - self.span[0]) / cell - 0.5).clip(0, _SIDE).astype(int) for each in (lows, highs)
        )
        met = np.flatnonzero((end > first).all(1))
        for start in range(0, len(met), _BATCH):
            batch = met[start : start + _BATCH]
            linear, offset, sides = linears[batch], offsets[batch], (end - first)[batch]
            counts = sides.prod(1)
            owner = np.repeat(np.arange(len(batch)), counts)
            within = np.arange(len(owner)) - np.repeat(counts.cumsum() - counts, counts)
            places = first[batch][owner] + np.stack(np.divmod(within, sides[owner, 1]), axis=1)
            angles = _ANGLES + np.arctan2(linear[:, 1, 0], linear[:, 0, 0])[:, None]
            ways = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
            along = np.einsum("pwi,pi->pw", ways[owner], self.span[0] + (places + 0.5) * cell - offset[owner, :2])
            inside = np.zeros(len(owner), bool)
            for points in pieces:
                reach = ways @ linear[:, :2] @ points.T
                hit = ((reach.min(2)[owner] <= along) & (along <= reach.max(2)[owner])).all(1)
                if is_walked:
                    heights = linear[:, 2] @ points.T + (0 if level is None else offset[:, 2:] - level)
                    hit &= ((heights.max(1) > _STEP_HEIGHT) & (heights.min(1) < _HEAD_HEIGHT))[owner]
                inside |= hit
            mask[places[inside, 0], places[inside, 1]] = True
        return mask
