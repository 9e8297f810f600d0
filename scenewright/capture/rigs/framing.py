"""What automatic rigs point at, and how far back a camera must stand to hold it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from scenewright.capture.rigs.solids import Solids, is_shown
from scenewright.core.arrays import Flags, Floats
from scenewright.core.words import listed
from scenewright.scene.geometry import Geometry, corners_of
from scenewright.scene.records import Actor

Framing: TypeAlias = Literal["whole", "close", "face"]
_OPEN_GROUND = np.array([[-150.0, -150.0, 0.0], [150.0, 150.0, 100.0]])
_MARKS = 12
_HEAD = 0.16  # the share of a figure's height that its head takes, if it shows no neck


corners = corners_of  # its released name


def box_around(points: Floats) -> Floats:
    flat = points.reshape(-1, 3)
    return np.array([flat.min(0), flat.max(0)])


def directions(yaws: Floats, elevations: Floats | float) -> Floats:
    """Unit vectors (N, 3) from degrees."""
    yaw, up = np.broadcast_arrays(np.radians(yaws), np.radians(elevations))
    return np.stack([np.cos(up) * np.cos(yaw), np.cos(up) * np.sin(yaw), np.sin(up)], axis=-1)


def level_axes(forward: Floats) -> Floats:
    """(N, 3, 3): the rows forward, right and up of cameras that have no roll."""
    yaw = np.arctan2(forward[:, 1], forward[:, 0])
    right = np.stack([-np.sin(yaw), np.cos(yaw), np.zeros(len(yaw))], axis=-1)
    return np.stack([forward, right, np.cross(forward, right)], axis=1)


def spiral(count: int) -> tuple[Floats, Floats]:
    """Points spread evenly over the unit square, by the golden ratio: the first coordinate wraps round."""
    steps = np.arange(count)
    return (steps * (math.sqrt(5) - 1) / 2 + 0.5) % 1, (steps + 0.5) / count


@dataclass(frozen=True)
class Subject:
    name: str
    hull: Floats  # (N, 3): a picture that holds these holds all of it, at every instant
    marks: Floats  # (N, 3) on its surface, by which to tell how much of it shows
    front: float  # the yaw of the side from which it is best seen
    own: Solids  # itself, and what rests on it
    others: Solids  # what can hide it
    everything: Solids  # what a camera must keep out of, at any instant

    @property
    def center(self) -> Floats:
        return np.asarray(box_around(self.hull).mean(0))

    @property
    def radius(self) -> float:
        return max(float(np.linalg.norm(self.hull - self.center, axis=1).max()), 0.5)

    def nearest(self, axes: Floats, slopes: Floats, spread: Floats) -> Floats:
        """How far from its centre each camera must be. `slopes` and `spread` are half sizes, across and up."""
        local = axes @ (self.hull - self.center).T
        needed = (np.abs(local[:, 1:]) + spread[:, None]) / slopes[:, None]
        return np.asarray((needed.max(1) - local[:, 0]).max(1))

    def shown(self, eyes: Floats) -> Floats:
        """The share of it that nothing else hides from each eye."""
        if not len(self.marks):  # It is the whole scene, which only the ground can hide.
            return np.floor(self.others.reach(eyes, np.append(self.center[:2], self.hull[:, 2].max())))
        starts, ends = np.broadcast_arrays(eyes[:, None], self.marks)
        free = self.others.reach(starts, ends)
        # What lies behind its own near side hides nothing.
        seen: Flags = (1 - free) * np.linalg.norm(ends - starts, axis=-1) < 0.2
        seen[~seen] = self.own.reach(starts[~seen], ends[~seen]) <= free[~seen]
        return np.asarray(seen.mean(1))


@dataclass(frozen=True)
class Setting:
    """A scene through all the instants of a capture."""

    geometry: Geometry  # at the first
    travels: dict[str, Floats]  # the boxes (N, 2, 3) that each moving actor has
    cutaway: bool
    viewer_yaw: float

    def solids(self, near: Floats, without: Sequence[Actor] = ()) -> Solids:
        return Solids(self.geometry, self._shown_near(near, {each.id for each in without}), near)

    def sweeps(self, near: Floats) -> Solids:
        """All solids, and all the space through which any moves."""
        return Solids(self.geometry, self._shown_near(near, set()), near, map(box_around, self.travels.values()))

    def _shown_near(self, near: Floats, without: set[str]) -> list[Actor]:
        return [each for each in self.geometry.meshes_near(near) if is_shown(each) and each.id not in without]

    def subject(self, named: Sequence[Actor], framing: Framing = "whole", reach: float = 0.0) -> Subject:
        """Of nothing named, it is all that stands on the ground."""
        geometry = self.geometry
        scenery = [each for each in geometry.snapshot if is_shown(each) and geometry.role(each) != "ground"]
        actors = list(named or (each for each in scenery if geometry.meshes_near(geometry.box(each))))
        load = [other for each in named[:20] for other in geometry.carried_by(each) if is_shown(other)]
        framed = actors if framing == "face" else [*actors, *(each for each in load if each.id not in self.travels)]
        points = [_outermost(geometry.vertices(each)) for each in framed] or [corners_of(_OPEN_GROUND)]
        points += [corners_of(box) for each in actors for box in self.travels.get(each.id, ())]
        hull, marks = _outermost(np.vstack(points)), _marks(geometry, named)
        if framing == "face":
            hull = marks = np.vstack([_head(geometry, each) for each in actors])
            marks = marks[:: math.ceil(len(marks) / _MARKS)]
        box = box_around(hull)
        near = box + np.array([[-1.0], [1.0]]) * max(30 * float(np.ptp(box, axis=0).max()), 2 * reach, 200.0)
        own = [*actors, *load]
        walls = geometry.with_role("wall", "ceiling") if self.cutaway else []
        cut = [*walls, *(child for wall in walls for child in geometry.snapshot.descendants(wall.id))]
        asset = geometry.asset(named[0]) if named else None
        return Subject(
            f"the {listed(each.label for each in named)}" if 0 < len(named) < 4 else "it all",
            hull,
            marks,
            geometry.facing(named[0]) if asset and asset.has_front else self.viewer_yaw + 180,
            Solids(geometry, own, near),
            self.solids(near, [*own, *cut]),
            self.sweeps(near),
        )


def _outermost(points: Floats) -> Floats:
    """The corners of a many-sided solid that holds the points snugly."""
    from scipy.spatial import HalfspaceIntersection

    if len(points) <= 8:
        return points
    normals = np.vstack([directions(np.arange(0.0, 360, 45), up) for up in (-45, 0, 45)] + [[(0, 0, 1), (0, 0, -1)]])
    planes = np.column_stack([normals, -(points @ normals.T).max(0) - 0.01])
    return np.unique(HalfspaceIntersection(planes, points.mean(0)).intersections.round(3), axis=0)


def _marks(geometry: Geometry, actors: Sequence[Actor]) -> Floats:
    """Spread by area."""
    middles, areas = [np.empty((0, 3))], [np.empty(0)]
    for actor in actors[:: math.ceil(len(actors) / _MARKS) or 1]:
        if (asset := geometry.asset(actor)) and actor.mesh and actor.mesh.instances is None:
            triangles = actor.transform.apply(np.vstack([p.mesh.positions[p.mesh.triangles] for p in asset.parts]))
            a, b, c = triangles.transpose(1, 0, 2)
            middles.append(triangles.mean(1))
            areas.append(np.linalg.norm(np.cross(b - a, c - a), axis=1))
    if not len(total := np.concatenate(areas).cumsum()):
        return middles[0]
    return np.asarray(np.vstack(middles)[np.searchsorted(total, spiral(_MARKS)[1] * total[-1])])


def _head(geometry: Geometry, actor: Actor) -> Floats:
    """The parts that are called a head or a face, or else what is above its neck."""
    asset, points = geometry.asset(actor), geometry.vertices(actor)
    parts = [each for each in (asset.parts if asset else ()) if each.name.casefold() in ("head", "face")]
    if parts:
        return _outermost(actor.transform.apply(np.vstack([each.mesh.positions for each in parts])))
    depths = (points[:, 2].max() - points[:, 2]) / max(float(np.ptp(points[:, 2])), 1e-6)
    layers = {at / 20: points[np.abs(depths - at / 20) <= 1 / 40, :2] for at in range(12)}
    widths = {at: float(np.linalg.norm(np.ptp(layer, axis=0))) for at, layer in layers.items() if len(layer)}
    narrowing = {at: width / max(1e-6, *(widths[up] for up in widths if up <= at)) for at, width in widths.items()}
    neck = min((at for at in narrowing if at > 0.1 and narrowing[at] < 0.9), key=narrowing.__getitem__, default=_HEAD)
    top = points[depths <= neck]
    height = points[:, 2].max() - neck * np.ptp(points[:, 2])
    return _outermost(np.vstack([top, np.insert(top[:, :2], 2, height, axis=1)]))
