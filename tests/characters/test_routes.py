"""Ways over a floor. Plain geometry on the obstacles' own outlines is the reference."""

import numpy as np
import pytest
import shapely

from scenewright.characters.floors import Build
from scenewright.characters.routes import Blocked, floors_around, length_of, routes
from scenewright.core.errors import Refused

BUILD = Build(radius=25, room=50, front=30, height=60, step=4, slope=0.3)
START = np.array([0.0, 0, 0])


def block(ground, x, y, depth, width, height=100, z=0, **more):
    return ground.add("cube", at=(x, y, z), depth=depth, width=width, height=height, **more)


def route(geometry, build, start, goal, ignore, supports=()):
    floors = floors_around(geometry, build, start[None], [goal], ignore, supports)
    return routes(geometry, floors, start[None], [goal])[1][0]


def way(ground, goal, build=BUILD):
    return route(ground.geometry, build, START, np.array(goal, float) if isinstance(goal, tuple) else ground[goal], ())


@pytest.mark.parametrize("seed", range(4))
def test_a_route_keeps_clear_of_everything_and_is_not_much_longer_than_it_must_be(ground, seed):
    random, outlines = np.random.default_rng(seed), []
    for x in (120, 260, 400):
        y, width = random.uniform(-60, 60), random.uniform(2, 160)
        block(ground, x, y, 2, width)
        outlines.append(shapely.box(x - 1, y - width / 2, x + 1, y + width / 2))
    path = way(ground, (520, 0, 0))
    assert shapely.LineString(path[:, :2]).distance(shapely.union_all(outlines)) >= BUILD.radius
    assert path[[0, -1]] == pytest.approx(np.array([START, (520, 0, 0)]), abs=0.01) and length_of(path) < 780


def test_it_goes_under_what_is_high_and_over_what_is_low(ground):
    block(ground, 100, 0, 40, 600, height=10, z=80)
    block(ground, 200, 0, 40, 600, height=3)
    assert length_of(way(ground, (300, 0, 0))) == pytest.approx(300, abs=1)
    assert length_of(way(ground, (300, 0, 0), BUILD._replace(height=90))) > 650


def test_what_bars_the_way_is_named(ground):
    for name, x, y, depth, width in (("a", 200, 0, 10, 200), ("b", 400, 0, 10, 200), ("c", 300, 100, 200, 10)):
        block(ground, x, y, depth, width, label=f"fence {name}")
    block(ground, 280, -100, 160, 10, label="gate")
    ground.add("ball", at=(220, 0, 0))
    for goal in ((300, 0, 0), "ball"):  # The ball is near the fence's other side, and yet out of reach.
        with pytest.raises(Blocked, match=r"barred by the (fence|gate).* a gap of 50 cm"):
            way(ground, goal)
    assert length_of(way(ground, (300, 0, 0), BUILD._replace(radius=10))) > 450
    with pytest.raises(Blocked, match="taken by the fence a"):
        way(ground, (200, 0, 0))
    with pytest.raises(Refused, match="500 m away"):
        way(ground, (50_000, 0, 0))


def test_it_stops_short_of_a_thing_and_beside_what_holds_one(ground):
    table = ground.add("dining table", at=(300, 0, 0))
    ground.add("mug", relation="on", anchor=table)
    outline = shapely.box(*ground.box(table)[:, :2].ravel())
    tall = BUILD._replace(height=150)
    assert 25 < outline.distance(shapely.Point(way(ground, table, tall)[-1, :2])) < 60
    assert 25 < outline.distance(shapely.Point(way(ground, "mug", tall)[-1, :2])) < 60


def test_it_does_not_walk_off_a_table(ground):
    table = block(ground, 0, 0, 200, 200, height=70)
    start = np.array([0.0, 0, 70])
    assert route(ground.geometry, BUILD, start, np.array([50.0, 50, 70]), (), [table])[-1, 2] == pytest.approx(70)
    with pytest.raises(Blocked, match="a drop"):
        route(ground.geometry, BUILD, start, np.array([300.0, 0, 0]), (), [table])
