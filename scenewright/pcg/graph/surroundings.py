"""The scene as a graph sees it, in the generator's own space: what to stand on, and what is in the way."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np
import shapely

from scenewright.assets.form import Asset
from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.core.caches import per_asset
from scenewright.core.errors import InvalidInput, quoted
from scenewright.pcg.generator import Site
from scenewright.pcg.graph.kinds import triangles_of
from scenewright.pcg.graph.points import Points
from scenewright.pcg.graph.shapes import Area
from scenewright.pcg.graph.spacing import close_pairs
from scenewright.pcg.graph.surfaces import Highest, Level, Surface, Triangles
from scenewright.scene.convex import Convex
from scenewright.scene.geometry import REST, body_of, corners_of
from scenewright.scene.records import Actor, Transform

_UNDERFOOT = 5.0  # a floor this far below a point that was not put on it still keeps that point off
_FAR = 1e9
_MOST_TRIANGLES = 2_000_000
_ROUND = np.array([(np.cos(turn), np.sin(turn), 0.0) for turn in np.arange(16) * np.pi / 8]) / np.cos(np.pi / 16)


class _Prisms:
    """Convex solids, each as its outline from above and the heights that it spans."""

    def __init__(self, clouds: Sequence[Floats]) -> None:
        self.outlines = np.array([shapely.LineString(cloud[:, :2]).convex_hull for cloud in clouds])
        self.spans = np.array([(cloud[:, 2].min(), cloud[:, 2].max()) for cloud in clouds])
        self._tree = shapely.STRtree(self.outlines)

    def met(self, places: Floats, reach: Floats) -> tuple[Ints, Floats, Floats]:
        """For each solid within a place's reach from above: the place's row, their distance, and the solid's span."""
        spots = np.asarray(shapely.points(places[:, :2]))
        rows, solids = self._tree.query(spots, "dwithin", reach + 1e-6)
        return rows, np.asarray(shapely.distance(spots[rows], self.outlines[solids])), self.spans[solids]


def _cloud(solid: Convex) -> Floats:
    if not solid.radius:
        return solid.points
    return np.asarray(solid.points[0] + solid.radius * np.vstack([_ROUND, (0, 0, 1), (0, 0, -1)]))


@per_asset(256)
def _prisms_of(asset: Asset) -> _Prisms:
    return _Prisms([_cloud(solid) for solid in body_of(asset, Transform()).solids])


class Surroundings:
    def __init__(self, site: Site) -> None:
        self.site, self.geometry = site, site.geometry
        self._back = np.linalg.inv(site.origin.linear())
        self._prisms = functools.cache(self._actor_prisms)
        self._skin = functools.cache(self._actor_skin)

    def local(self, places: Floats) -> Floats:
        """The world's places (..., 3) in the generator's space."""
        return np.asarray((places - self.site.origin.location) @ self._back.T)

    def meshes(self, actors: Sequence[Actor]) -> list[Actor]:
        """Those actors and what is attached to them, if they have a shape."""
        family = (each for actor in actors for each in (actor, *self.geometry.snapshot.descendants(actor.id)))
        return [each for each in {each.id: each for each in family}.values() if self.geometry.bounds(each) is not None]

    def ground(self, *, floors: bool) -> Surface:
        """Level at the generator's own height, if the scene has none."""
        roles = ("ground", "floor", "covering") if floors else ("ground",)
        actors = [each for each in self.meshes(self.geometry.with_role(*roles)) if self.geometry.role(each) in roles]
        actors = [each for each in actors if not each.hidden]
        return Highest([self._skin(each.id) for each in actors]) if actors else Level()

    def skin(self, actor: Actor) -> Surface:
        """Its true surface, as seen from above."""
        surface = Highest([self._skin(actor.id)])
        surface.extent = self.footprint([actor])
        return surface

    def top(self, actor: Actor) -> Surface:
        """Where things are put on it, such as a table's top or a chair's seat. Failing that, its true surface."""
        asset = self.geometry.asset(actor)
        assert asset and actor.mesh
        tops: list[Surface] = []
        for top in asset.surfaces if actor.mesh.instances is None else ():
            flat = (Area.ellipse if top.round else Area.rectangle)(top.size[1], top.size[0], *top.center[:2])
            edge = shapely.get_coordinates(flat.shape)
            rim = self.local(actor.transform.apply(np.column_stack([edge, np.full(len(edge), top.center[2])])))
            if not top.inside and np.ptp(rim[:, 2]) < REST and actor.transform.linear()[2, 2] > 0:
                tops.append(Level(float(rim[:, 2].max()), Area.within(rim)))
        if not tops or self.geometry.role(actor) != "object":
            return self.skin(actor)
        return Highest(tops)

    def footprint(self, actors: Sequence[Actor]) -> Area:
        """What they cover, as seen from above."""
        return Area(shapely.union_all([each for actor in self.meshes(actors) for each in self._outlines(actor)]))

    def blocked(self, points: Points, gap: float = 0.0) -> Flags:
        """Whether each one's thing would come within `gap` of something that is there."""
        blocked = np.zeros(len(points), bool)
        if not len(points):
            return blocked
        reach, (x, y) = points.radius() + gap, np.ascontiguousarray(points.xy.T)
        most = float(reach.max())
        around = itertools.product((x.min() - most, x.max() + most), (y.min() - most, y.max() + most), (0.0,))
        corners = self.site.origin.apply(np.array(list(around)))
        for actor in self.geometry.meshes_near(
            np.array([corners.min(0), corners.max(0)]) + [[0, 0, -_FAR], [0, 0, _FAR]]
        ):
            assert actor.mesh
            if actor.id in points.on or actor.hidden or self.geometry.role(actor) == "ground":
                continue
            box = self.local(corners_of(self.geometry.box(actor)))
            low, high = box.min(0) - most, box.max(0) + most
            rows = np.flatnonzero((low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]) & ~blocked)
            if len(rows):
                blocked[rows[self._met_by(actor, points[rows], gap)]] = True
        return blocked

    def _met_by(self, actor: Actor, points: Points, gap: float) -> Ints:
        assert actor.mesh
        solid, base = actor.collision and actor.mesh.collision, points.position[:, 2]
        if actor.mesh.instances is not None:
            if not solid:  # such as grass
                return np.empty(0, int)
            rows, distances, spans = self._instances_met(actor, points, gap)
        elif not solid or self.geometry.role(actor) in ("floor", "covering"):  # such as water, or a path
            ring = _ROUND[::2, :2] * (points.radius(0) + gap)[:, None, None]
            places = points.xy[:, None] + np.concatenate([ring, np.zeros((len(points), 1, 2))], axis=1)
            heights = self._skin(actor.id).at(places.reshape(-1, 2))[0].reshape(len(points), -1)
            return np.flatnonzero((heights > base[:, None] - _UNDERFOOT).any(1))
        else:
            rows, distances, spans = self._prisms(actor.id).met(points.xy, points.radius() + gap)
        bottom, top = spans.T - base[rows]
        level = (top > REST) & (bottom < np.maximum(points.height[rows], 2 * REST))
        return np.asarray(rows[level & (distances <= points.radius(top, rows) + gap)])

    def _instances_met(self, actor: Actor, points: Points, gap: float) -> tuple[Ints, Floats, Floats]:
        """Each point is taken into the space of the instances near it, so that the mesh is measured only once."""
        asset = self.geometry.asset(actor)
        assert asset
        linears, offsets = self._placements(actor)
        low, high = np.array(asset.bounds)
        middles = linears @ ((low + high) / 2) + offsets
        halves = np.abs(linears) @ ((high - low) / 2)
        reach = points.radius() + gap
        rows, items, _ = close_pairs(points.xy, reach, middles[:, :2], np.hypot(halves[:, 0], halves[:, 1]))
        scales = np.linalg.norm(linears[items], axis=1)
        upright = linears[items, 2, 2] > 0.9 * scales[:, 2]
        # One that lies on its side counts as all of its box.
        fallen = items[~upright]
        apart = np.maximum(np.abs(points.xy[rows[~upright]] - middles[fallen, :2]) - halves[fallen, :2], 0)
        boxed = rows[~upright], np.hypot(*apart.T), middles[fallen, 2:] + halves[fallen, 2:] * (-1, 1)
        rows, items, scales = rows[upright], items[upright], scales[upright]
        own = np.einsum("nji,nj->ni", linears[items], points.position[rows] - offsets[items]) / scales**2
        least = scales[:, :2].min(1)
        pairs, distances, spans = _prisms_of(asset).met(own, reach[rows] / least)
        spans = (spans - own[pairs, 2:]) * scales[pairs, 2:] + points.position[rows[pairs], 2:]
        exact = rows[pairs], distances * least[pairs], spans
        rows, distances, spans = map(np.concatenate, zip(boxed, exact, strict=True))
        return rows, distances, spans

    def _placements(self, actor: Actor) -> tuple[Floats, Floats]:
        linears, offsets = self.geometry.mesh_placements(actor)
        return self._back @ linears, self.local(offsets)

    def _outlines(self, actor: Actor) -> list[shapely.Geometry]:
        asset = self.geometry.asset(actor)
        assert asset and actor.mesh
        if actor.mesh.instances is None:
            return list(self._prisms(actor.id).outlines)
        linears, offsets = self._placements(actor)
        placed = corners_of(asset.bounds) @ linears.transpose(0, 2, 1) + offsets[:, None]
        return list(np.asarray(shapely.convex_hull(shapely.linestrings(placed[..., :2]))))

    def _actor_prisms(self, actor_id: str) -> _Prisms:
        return _Prisms(
            [self.local(_cloud(each)) for each in self.geometry.body(self.geometry.snapshot[actor_id]).solids]
        )

    def _actor_skin(self, actor_id: str) -> Surface:
        actor = self.geometry.snapshot[actor_id]
        asset = self.geometry.asset(actor)
        assert asset
        corners, (linears, offsets) = triangles_of(asset), self._placements(actor)
        if len(offsets) > 1 and len(corners) * len(offsets) > _MOST_TRIANGLES:
            raise InvalidInput(f"{quoted(actor.label)} has too many instances to stand things on. Name one thing.")
        placed = corners.reshape(-1, 3) @ linears.transpose(0, 2, 1) + offsets[:, None]
        return Triangles(placed.reshape(-1, 3, 3), actors=frozenset([actor_id]))
