"""Nodes that shape the land: its extent, water, hills and paths."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
import shapely

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.pcg.generator import Planned
from scenewright.pcg.graph import hashing
from scenewright.pcg.graph.definitions import node
from scenewright.pcg.graph.fields import Distance, Share, Size, Words, limited
from scenewright.pcg.graph.kinds import triangles_of
from scenewright.pcg.graph.points import Points
from scenewright.pcg.graph.running import Run
from scenewright.pcg.graph.shapes import Area, Spline
from scenewright.pcg.graph.surfaces import Level, Surface
from scenewright.pcg.land import survey
from scenewright.pcg.land.levelling import levelled
from scenewright.pcg.land.meshes import meadow_mesh, terrain_mesh
from scenewright.pcg.land.painting import COVERS
from scenewright.pcg.land.relief import Relief, eased, places_of, ticks
from scenewright.pcg.land.survey import compass, heading_of, middle_of
from scenewright.pcg.land.trails import route, trail_asset
from scenewright.scene.records import Actor, Transform
from scenewright.scene.snapshot import creation_order

Cover = Literal["grass", "woodland", "heath", "sand", "snow"]
_NOTHING = Area(shapely.Polygon())
_HORIZON = 15_000.0  # how far level land goes on beyond a terrain
_STEPPED_OVER = 50.0  # A path does not turn aside for anything smaller.
_LEEWAY = 4000.0  # A region stays where it is while what it surrounds moves about within this square.


@node()
def region(
    run: Run,
    size: Size = 9000.0,
    width: Size | None = None,
    depth: Size | None = None,
    around: Words | None = None,
    reaching: Words | None = None,
) -> Area:
    """An oval about the actors in `around`. Without a width or depth it is `size` across, or enough for `reaching`."""
    home = survey.covered(run, run.scene.meshes(run.find(around)))
    middle = (middle_of(home) / _LEEWAY).round() * _LEEWAY + 0.0
    held = shapely.get_coordinates(Area.union([home, survey.covered(run, survey.sought(run, reaching)[0])]).shape)
    needed = np.ceil(2 * np.hypot(*(held - middle).T).max(initial=0) / 2000) * 2000 + 2000
    across = width or depth or max(size, float(needed))
    return Area.ellipse(across, depth or across, *middle)


@node(makes=True)
def water(
    run: Run,
    area: Area,
    make: bool = True,
    size: Annotated[Size, limited(600, 50_000)] = 2800.0,
    beside: Words | None = None,
    sought: Words | None = None,
    own_land: bool = False,
) -> Area:
    """All lakes and ponds. If the area has none, it makes a lake in front of `beside`, when `make` is true or `sought`
    names water that is missing. Unless it has its `own_land`, it needs a level place on a terrain that is there."""
    every = survey.things(run)
    there = survey.covered(run, [each for each in every if run.scene.geometry.sort(each) in survey.WATERS])
    if not survey.sought(run, sought)[1] and (not make or there.shape.intersects(area.shape)):
        return there
    home = run.scene.meshes(run.find(beside))
    mesh = run.library.build("lake", width=round(size), depth=max(round(size * 0.72), 500), seed=run.key() % 10_000)
    edge = np.vstack([p.mesh.positions for p in run.library.mesh(mesh).parts])
    edge = edge[edge[:, 2] < 0.01]
    edge = edge[np.argsort(np.arctan2(edge[:, 1], edge[:, 0]))].astype(float)
    taken, middle = survey.covered(run, every).grown(700), middle_of(area)
    ahead = heading_of(survey.front_of(run, home)) + 8 + run.key("way") % 36
    apart = (1900 if home else 0.06 * float(np.ptp(area.box, axis=0).min())) + size * 0.36
    ground = run.scene.ground(floors=False) if not own_land and survey.has_land(run, middle) else None
    level = None if ground else 0.0 if survey.has_land(run, middle) else survey.level_at(run, middle)
    for farther in (1, 1.5, 2.2, 3.5):
        for yaw in ahead + np.array([0, 45, -45, 90, -90, 135, -135, 180]):
            place = (middle + compass(yaw) * apart * farther).round()
            shore = Transform(vec3((*place, 0)), (0.0, yaw, 0.0)).apply(edge)[:, :2]
            under = ground.at(np.vstack([shore, (shore + place) / 2, place]))[0] if ground else np.array([level])
            if np.ptp(under) < 2 and not (lake := Area.within(shore)).shape.intersects(taken.shape):
                pose = Transform(vec3((*place, under.min().round())), (0.0, float(yaw), 0.0))
                run.output(Planned(mesh, "lake", pose))
                return Area.union([there, lake])
    run.say("There is no free, level place for a lake. Give the terrain water instead.")
    return there


@node()
def hills(
    run: Run,
    area: Area,
    water: Area | None = None,
    height: Annotated[Distance, limited(0, 50_000)] = 800.0,
    size: Size = 5000.0,
    ridges: Share = 0.0,
    own_land: bool = False,
    full_at: Size | None = None,
) -> Surface:
    """Hills of about that `size`, which are level under water and things, and sink to the ground beyond the area. A
    terrain that is there already is used instead, unless `own_land` is true. On land narrower than `full_at` they are
    lower in proportion. A `terrain` node shows them."""
    middle = middle_of(area)
    if (has_land := survey.has_land(run, middle)) and not own_land:
        return run.scene.ground(floors=False)
    if run.scene.site.is_level:
        return _level_ground(run, middle, own_land)
    # Its extent goes in steps, so that a slightly larger area keeps the very same hills.
    spans = 1000 * 1.35 ** np.ceil(np.log(np.ptp(area.box, axis=0) * 1.15 / 1000) / np.log(1.35))
    xs, ys = (centre + ticks(round(span, -2)) for centre, span in zip(middle.round(), spans, strict=True))
    places, level = places_of(xs, ys).reshape(-1, 2), 0.0 if has_land else survey.level_at(run, middle)
    rolling, broad, sharp = (hashing.noise(run.key(part), places, size * part, 3) for part in (1, 3.1, 1.3))
    shape = eased((0.62 * rolling + 0.38 * broad - 0.12) / 0.8)
    shape += ridges * shape * (0.55 - 2.2 * np.abs(sharp - 0.5)).clip(-0.6)
    inland = (1 - np.hypot(*((places - middle) / (0.49 * spans)).T)) / 0.42
    height *= min(1.0, spans.min() / full_at) if full_at else 1.0
    z = level + height * shape * eased(inland)
    return levelled(run, Relief(xs, ys, z.reshape(len(xs), -1)), water or _NOTHING, level)


def _level_ground(run: Run, middle: Floats, own_land: bool) -> Surface:
    """What a level in Unreal has in place of hills, where it has no landscape."""
    if own_land:
        raise Refused("A terrain cannot be sent to Unreal. Sculpt a landscape there: forests and rocks follow it.")
    floors = run.scene.ground(floors=True)
    is_floored = not np.isnan(floors.at(middle[None])[0][0])
    run.say(
        f"Hills cannot be sent to Unreal, so it stands on {'the floor' if is_floored else 'nothing, and is level'}."
    )
    return floors if is_floored else Level()


@node(makes=True)
def terrain(
    run: Run, hills: Surface, water: Area | None = None, paths: Sequence[Spline] = (), cover: Cover = "grass"
) -> None:
    """Makes solid ground of a `hills` node, with stone on steep slopes, sand by water and worn earth along paths."""
    if not isinstance(hills, Relief):
        return
    worn = Area.union(each.area for each in paths).shape
    mesh = terrain_mesh(run.library, hills, cover, (water or _NOTHING).shape, worn, run.key() % 2**31)
    run.output(Planned(mesh, "hills", Transform(), key="hills"))
    geometry, own = run.scene.geometry, Area(shapely.box(hills.xs[0], hills.ys[0], hills.xs[-1], hills.ys[-1]))
    is_green = any(geometry.kind(each) == "meadow" and _came_first(run, each) for each in geometry.with_role("ground"))
    is_green &= not survey.has_land(run, middle_of(own))
    floors = survey.covered(run, run.scene.meshes(geometry.with_role("floor")))
    if not is_green and (floors.empty or own.shape.covers(floors.shape)):  # It would show through a floor.
        outer = own.grown(_HORIZON).shape.bounds
        meadow = meadow_mesh(run.library, outer, own.shape.bounds, float(hills.z[0, 0]), cover)
        run.output(Planned(meadow, "meadow", Transform(), key="meadow", collision=False))


def _came_first(run: Run, actor: Actor) -> bool:
    """Of two generators that could each lay the meadow, the earlier keeps it."""
    owner = run.scene.site.owner
    return not (owner and actor.parent) or creation_order(actor.parent) < creation_order(owner)


@node(makes=True)
def path(
    run: Run,
    area: Area,
    surface: Surface,
    water: Area | None = None,
    start: Words | None = None,
    to: Words | None = None,
    width: Annotated[Size, limited(40, 1000)] = 150.0,
    cover: Cover = "grass",
) -> Spline | None:
    """Lays a winding trail that avoids steep ground, water and things: from the door of `start` or the area's edge, to
    the actors in `to`, or else to the water, or else across the area."""
    water, home, (goals, lacks_water) = water or _NOTHING, run.scene.meshes(run.find(start)), survey.sought(run, to)
    if to and not goals and (water.empty or not lacks_water):
        return None  # What it led to has been removed.
    if home and home == goals:
        home = []
    source, middle, half = survey.covered(run, home), middle_of(area), np.ptp(area.box, axis=0) / 2
    near = Area(water.shape.intersection(area.grown(float(half.min())).shape))
    goal = survey.covered(run, goals) if goals else Area(near.shape.difference(source.grown(10).shape))
    door, way = survey.front_of(run, home), compass(run.key("way") % 360)
    if not goal.empty and np.hypot(*(middle_of(goal) - middle)) > 1:
        way = (middle_of(goal) - middle) / np.hypot(*(middle_of(goal) - middle))
    elif door is not None:
        way = door
    first = _approach(source, door, middle + way * half if goal.empty else middle_of(goal), width) if home else None
    first = np.array([middle - way * half] * 2) if first is None else first
    last = np.array([middle + way * half] * 2)
    if not goal.empty:
        last = _approach(goal, survey.front_of(run, goals), first[1], width)
    solid = (each for each in survey.things(run) if run.scene.geometry.role(each) != "covering")
    standing = [each for each in solid if np.ptp(survey.corners(run, each), axis=0).max() > _STEPPED_OVER]
    avoided = Area(Area.union([water, survey.covered(run, standing)]).shape.simplify(10))

    def heights(places: Floats) -> Floats:
        return np.nan_to_num(surface.at(places)[0])

    line = route(first, last[::-1], area.grown(float(half.min()) / 5).box, heights, avoided, width, run.key() % 2**31)
    if line is None:
        run.say("No path could be laid, because water or things bar every way.")
        return None
    if np.ptp(line, axis=0).max() < 1:
        run.say("No path was laid, because it would end where it starts.")
        return None
    asset = trail_asset(run.library, line, width, heights, "#" + bytes(COVERS[cover].trail).hex())
    run.output(Planned(run.library.add_mesh(asset), "path", Transform(), collision=False))
    return Spline(line, width)


@node()
def trodden(run: Run) -> Area:
    """The paths that other generators have laid."""
    geometry = run.scene.geometry
    paths = [(each, geometry.asset(each)) for each in geometry.with_role("covering") if geometry.kind(each) == "path"]
    strips = [run.scene.local(each.transform.apply(triangles_of(asset))) for each, asset in paths if asset]
    return Area.union(Area(shapely.union_all(shapely.polygons(strip[..., :2]))) for strip in strips)


def _approach(thing: Area, front: Floats | None, other: Floats, width: float) -> Floats:
    """Where a path meets a thing, at its front or else nearest the other end, and a place some steps out from there."""
    if front is not None:
        other = middle_of(thing) + front * float(np.ptp(thing.box, axis=0).sum())
        met = shapely.LineString([other, middle_of(thing)]).intersection(thing.shape)
        thing = thing if met.is_empty else Area(met)
    edge = thing.shape.boundary or thing.shape  # A point has none.
    at = shapely.get_coordinates(shapely.shortest_line(edge, shapely.Point(other)))[0]
    out = (other - at) / max(float(np.hypot(*(other - at))), 1e-6)
    return np.array([at, at + out * (width / 2 + 130)])


@node()
def fringe(run: Run, points: Points, area: Area, share: Share = 0.3) -> Points:
    """Lowers density to nothing over that outer share of an oval area, along a ragged edge. Follow it with `thin`."""
    reach = np.hypot(*((points.xy - middle_of(area)) / (np.ptp(area.box, axis=0) / 2)).T)
    bays = hashing.noise(run.key(), points.xy, max(2200.0, float(np.ptp(area.box, axis=0).min()) / 7), 2)
    return points.but(density=points.density * eased((1 - reach) / max(share, 1e-6) * 1.5 - 0.9 * bays))
