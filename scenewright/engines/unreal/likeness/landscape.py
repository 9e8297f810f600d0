"""A landscape as upright prisms under a net of triangles."""

import numpy as np
from msgspec.structs import replace

from scenewright.assets.form import Asset, Part
from scenewright.assets.kit.solid import face_normals, hull_of
from scenewright.core.arrays import Floats, Ints
from scenewright.engines.unreal.likeness.carving import Cast
from scenewright.engines.unreal.likeness.shapes import corners_of, mesh_of

_FINE, _COARSE = 41, 9  # samples across the region, and across each wider square around it
_MOST_POINTS = 500
_TOLERANCE = 1e-4  # of the region's width
_DEPTH = 0.1


def terrain(asset: Asset, cast: Cast, region: Floats) -> Asset:
    """Fine within the box `region` (2, 3) and ever coarser beyond it, from one cast. Unchanged if nothing is hit."""
    box, near = np.array(asset.bounds), np.array(region, float)[:, :2]
    inset = np.array([[1], [-1]]) * 1e-6 * np.ptp(box[:, :2], axis=0)
    whole = box[:, :2] + inset
    half = np.clip(np.ptp(near, axis=0) / 2, 1e-5 * np.ptp(whole, axis=0), np.ptp(whole, axis=0) / 2)
    middle, width = near.mean(0).clip(whole[0] + half, whole[1] - half), float(2 * half.max())
    places = _places(middle, half, whole)
    margin = 0.01 * max(box[1, 2] - box[0, 2], width)
    hits = cast(*(np.insert(places, 2, z, axis=1) for z in (box[1, 2] + margin, box[0, 2] - margin)))
    points = np.column_stack([places, hits[:, 2]])
    # An error counts for less the farther it is from the region.
    remoteness = np.maximum(np.abs((places - middle) / half).max(1), 1)
    faces = _net(points, _TOLERANCE * width * np.where(remoteness > 1.001, 20 * remoteness**2, 1))
    if not len(faces):
        return asset
    colliders = []
    for face in faces:
        foot = face.copy()
        foot[:, 2] = face[:, 2].min() - _DEPTH * width
        colliders.append(hull_of(np.vstack([face, foot])))
    # Triangles without area, at the corners, make what is drawn span the bounds.
    drawn = mesh_of(np.vstack([faces, np.repeat(corners_of(box)[:, None], 3, axis=1)]))
    parts = (Part(name="terrain", mesh=drawn, slot=0),)
    return replace(asset, parts=parts, colliders=tuple(colliders), surfaces=(), shape_from="traces")


def _places(middle: Floats, half: Floats, whole: Floats) -> Floats:
    def grid(reach: Floats, count: int) -> Floats:
        steps = np.linspace(middle - reach, middle + reach, count)
        return np.stack(np.meshgrid(*steps.T), axis=-1).reshape(-1, 2)

    grids, reach = [grid(half, _FINE)], half
    while (middle - reach > whole[0]).any() or (middle + reach < whole[1]).any():
        wider = grid(2 * reach, _COARSE)
        grids.append(wider[(np.abs(wider - middle) > 1.001 * reach).any(1)])
        reach = 2 * reach
    return np.asarray(np.unique(np.vstack(grids).clip(*whole), axis=0))


def _net(points: Floats, tolerances: Floats) -> Floats:
    """Triangles (N, 3, 3) through as few of the points as keep the rest within tolerance. A miss leaves a hole."""
    from scipy.interpolate import LinearNDInterpolator
    from scipy.spatial import Delaunay

    places, missed = points[:, :2] - points[:, :2].mean(0), np.isnan(points[:, 2])
    if missed.all():
        return np.empty((0, 3, 3))
    heights = np.where(missed, np.nanmin(points[:, 2]) - 1e3 * tolerances.max(), points[:, 2])
    chosen: Ints = np.unique((places @ np.array([[1, 1, -1, -1], [1, -1, 1, -1]])).argmax(0))
    while True:
        net = Delaunay(places[chosen])
        errors = np.nan_to_num(np.abs(LinearNDInterpolator(net, heights[chosen])(places) - heights) / tolerances)
        errors[chosen] = 0
        wrong = np.argsort(-errors, kind="stable")[: (errors > 1).sum()]
        if not len(wrong) or len(chosen) >= _MOST_POINTS:
            break
        worst = np.sort(np.unique(net.find_simplex(places[wrong]), return_index=True)[1])  # in each triangle
        chosen = np.append(chosen, wrong[worst[: min(_MOST_POINTS - len(chosen), 4 + len(chosen) // 4)]])
    triangles = chosen[net.simplices]
    triangles = triangles[~missed[triangles].any(1)]
    areas = face_normals(points, triangles)[:, 2]
    longest = np.ptp(places[triangles], axis=1).max(1)
    upwards = np.where(areas[:, None] < 0, triangles[:, ::-1], triangles)
    return np.asarray(points[upwards[np.abs(areas) > 1e-5 * longest**2]])
