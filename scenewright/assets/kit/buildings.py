"""Roofs, windows and doors for buildings that are seen from outside. A wall is named by the yaw that it faces."""

import math

import manifold3d
import numpy as np
from numpy.typing import ArrayLike

from scenewright.assets.kit.assembly import Kit
from scenewright.assets.kit.boxes import box, frame
from scenewright.assets.kit.forms import egg, patch, side_view, snug
from scenewright.assets.kit.solid import Solid, face_normals, join, unit

_COURSE = 42.0


def faceted(points: ArrayLike) -> Solid:
    """The convex hull of some points, with flat faces. It has no collider."""
    mesh = manifold3d.Manifold.hull_points(np.asarray(points, dtype=float)).to_mesh()
    corners = np.asarray(mesh.vert_properties, dtype=float)[np.asarray(mesh.tri_verts).ravel(), :3]
    triangles = np.arange(len(corners)).reshape(-1, 3)
    return Solid(corners, unit(face_normals(corners, triangles)).repeat(3, 0), corners[:, :2], triangles).projected()


def gabled(depth: float, width: float, z: tuple[float, float], pitch: float) -> tuple[Solid, Solid]:
    """The walls through the span `z` with their gables, and a tiled roof for them whose ridge runs along Y."""
    half, slope = depth / 2, math.radians(pitch)
    ridge = z[1] + half * math.tan(slope)
    walls = side_view([(-half, z[0]), (half, z[0]), (half, z[1]), (0, ridge), (-half, z[1])], width)
    runs = np.arange(0, half / math.cos(slope) + 25, _COURSE)
    courses = join(box(_COURSE + 4, width + 60, 9, 0).turned(pitch=5).at(run + 22) for run in runs)
    cap = box(20, width + 64, (-10, 10), 0).turned(pitch=45).at(z=ridge + 4)
    return snug(walls), snug(courses.as_box().turned(pitch=-pitch)).at(z=ridge + 2).ring(2) + cap


def hipped(depth: float, width: float, z: float, pitch: float, courses: int = 9) -> Solid:
    """A roof that slopes to all four sides, from eaves of this size at the height `z`."""
    step, slope = (min(depth, width) / 2 - 12) / courses, math.tan(math.radians(pitch))

    def ring(inset: float, level: float) -> list[tuple[float, float, float]]:
        return [(a * (depth / 2 - inset), b * (width / 2 - inset), level) for a in (-1, 1) for b in (-1, 1)]

    def course(inset: float) -> Solid:
        low = z + inset * slope
        return faceted([*ring(inset, low), *ring(inset, low + 5), *ring(inset + step + 5, low + step * slope)])

    return snug(join(course(index * step) for index in range(courses)))


def add_window(kit: Kit, yaw: float, x: float, y: float, z: float, shutters: str | None) -> None:
    """Of four panes, in a wall that is `x` from the middle. `shutters` is their colour."""

    def placed(solid: Solid) -> Solid:
        return solid.trim().at(x, y, z).turned(yaw=yaw)

    bars = patch((0, 3), 4, 120) + patch((0, 3.2), 100, (58, 62)) + patch((0, 4.5), 122, (-7, 0))
    kit.add("plaster", placed(frame((0, 4), 110, 120, 7, 0) + bars), color="#ffffff")
    kit.add("ceramic", placed(patch((0, 1.5), 100, (5, 115))), color="#3b566b")
    if shutters:
        kit.add("plastic", placed(patch((0, 3), (57, 88), 120).pair()), color=shutters)


def add_door(kit: Kit, x: float, color: str) -> None:
    """A panelled front door in the middle of the wall at `x`, above a plinth of 25 cm."""
    kit.add("plaster", frame((x, x + 5), 116, (25, 240), 9, 0).trim(), color="#ffffff")
    panels = join(box((x + 3, x + 4.5), (6, 38), z, 1).pair() for z in ((48, 115), (130, 215)))
    kit.add("plastic", (patch((x, x + 3), 100, (30, 232)) + panels).trim(), color=color)
    kit.add("brass", egg(3, 3, 3, 8).at(x + 6, -42, 122))
