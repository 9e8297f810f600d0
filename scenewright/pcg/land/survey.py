"""What the scene holds that land must fit around, in the generator's own space."""

from collections.abc import Sequence

import numpy as np
import shapely

from scenewright.core.arrays import Floats
from scenewright.core.errors import NotFound
from scenewright.core.rotations import rotator_to_matrix
from scenewright.core.words import folded, singular
from scenewright.pcg.graph.running import Run
from scenewright.pcg.graph.shapes import Area
from scenewright.scene.geometry import corners_of
from scenewright.scene.records import Actor

WATERS = ("lake", "pond")
_WATER_WORDS = {*WATERS, "water", "shore", "beach", "lakeside"}


def middle_of(area: Area) -> Floats:
    return np.asarray(area.box.mean(axis=0))


def compass(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def heading_of(way: Floats | None) -> float:
    return 0.0 if way is None else float(np.degrees(np.arctan2(way[1], way[0])))


def things(run: Run) -> list[Actor]:
    """What stands on the ground by itself: neither ground, nor a path, nor scattered."""
    geometry = run.scene.geometry
    return [
        actor
        for actor in geometry.snapshot
        if actor.mesh and actor.mesh.instances is None and not actor.hidden
        if geometry.role(actor) not in (None, "ground") and geometry.kind(actor) != "path"
    ]


def corners(run: Run, actor: Actor) -> Floats:
    """(8, 3), of its own box, which turns with it."""
    asset = run.scene.geometry.asset(actor)
    assert asset
    return run.scene.local(actor.transform.apply(corners_of(asset.bounds)))


def covered(run: Run, actors: Sequence[Actor]) -> Area:
    """Water by its shore, and anything else by its box."""
    wet = [each for each in actors if run.scene.geometry.sort(each) in WATERS]
    boxes = [Area(shapely.MultiPoint(corners(run, each)[:, :2]).convex_hull) for each in actors if each not in wet]
    return Area.union([run.scene.footprint(wet).grown(1).grown(-1), *boxes])


def sought(run: Run, words: Sequence[str] | None) -> tuple[list[Actor], bool]:
    """The actors that the words mean, and whether some ask for water that has never been there."""
    found, lacks_water = [], False
    for each in words or ():
        try:
            found += run.find([each])
        except NotFound:
            if not any(singular(word) in _WATER_WORDS for word in folded(each).split()[-1:]):
                raise
            lacks_water = True
    return run.scene.meshes(found), lacks_water


def front_of(run: Run, actors: Sequence[Actor]) -> Floats | None:
    """The way (2,) in which the first of them that has a front faces."""
    geometry = run.scene.geometry
    for actor in actors:
        if (asset := geometry.asset(actor)) and asset.has_front:
            ahead = rotator_to_matrix((0.0, geometry.facing(actor), 0.0))[:, 0]
            way = np.diff(run.scene.local(np.array([0 * ahead, ahead])), axis=0)[0, :2]
            return np.asarray(way / max(float(np.linalg.norm(way)), 1e-9))
    return None


def has_land(run: Run, place: Floats) -> bool:
    """Whether a terrain, or the ground of a user's level, is there already."""
    geometry = run.scene.geometry
    lands = [each for each in geometry.with_role("ground") if geometry.is_relief(each) or geometry.is_foreign(each)]
    return any(not each.hidden and covered(run, [each]).holds(place[None])[0] for each in lands)


def level_at(run: Run, place: Floats) -> float:
    """Of the flat ground, in whole centimetres."""
    return float(np.nan_to_num(run.scene.ground(floors=False).at(place[None])[0]).round()[0]) + 0.0
