"""Bare triangles as a mesh that is smooth across shallow edges and sharp across the rest."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from scenewright.assets.form import Mesh
from scenewright.assets.kit.solid import face_normals, unit
from scenewright.core.arrays import Floats, Ints

_CREASE = np.cos(np.radians(33))


def _distinct_rows(rows: Floats) -> tuple[Ints, Ints]:
    """One row's number for each distinct row, and each row's place among those. Far quicker than `unique(axis=0)`."""
    packed = np.ascontiguousarray(rows + 0.0)
    _, first, inverse = np.unique(packed.view(f"V{packed[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return first, inverse


def welded(positions: Floats, triangles: Ints) -> tuple[Floats, Ints]:
    """With one vertex at each place that a triangle uses."""
    corners = positions[triangles.ravel()]
    first, inverse = _distinct_rows(corners.astype(np.float32))
    return corners[first], inverse.reshape(-1, 3)


def groups_of(count: int, first: Ints, second: Ints) -> Ints:
    """A group's number for each of `count` things, of which these pairs belong together."""
    return np.asarray(connected_components(coo_matrix((np.ones(len(first)), (first, second)), (count, count)))[1])


def shaded(positions: Floats, triangles: Ints, uvs: Floats | None = None) -> Mesh:
    """`uvs` are (M, 3, 2), for each triangle's corners. Without them, they are the centimetres that paint needs."""
    positions, triangles = welded(positions, triangles)
    weighted = face_normals(positions, triangles)
    facing, corners = unit(weighted / max(np.abs(weighted).max(), 1e-300)), np.arange(triangles.size)
    starts, following = triangles.ravel().astype(np.int64), np.roll(corners.reshape(-1, 3), -1, axis=1).ravel()
    edges, reverses = starts * len(positions) + starts[following], starts[following] * len(positions) + starts
    order = edges.argsort()
    twins = order[edges[order].searchsorted(reverses).clip(max=len(edges) - 1)]
    smooth = (edges[twins] == reverses) & (np.einsum("ij,ij->i", facing[corners // 3], facing[twins // 3]) > _CREASE)
    fans = groups_of(len(corners), corners[smooth], following[twins[smooth]])
    # Weighted by area, so that a large flat face stays flat beside its bevel.
    sums = np.column_stack([np.bincount(fans, np.repeat(column, 3)) for column in weighted.T])
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    normals = np.where(lengths > 0, sums / lengths.clip(1e-300), (0, 0, 1))
    if uvs is None:
        first, inverse = _distinct_rows(fans[:, None].astype(float))
        plane = np.array([[1, 2], [0, 2], [0, 1]])[np.abs(normals).argmax(1)]
        kept = np.take_along_axis(positions[starts[first]], plane, axis=1)
    else:
        first, inverse = _distinct_rows(np.column_stack([fans, uvs.reshape(-1, 2)]))
        kept = uvs.reshape(-1, 2)[first]
    return Mesh(
        positions=positions[starts[first]], normals=normals[fans[first]], uvs=kept, triangles=inverse.reshape(-1, 3)
    )
