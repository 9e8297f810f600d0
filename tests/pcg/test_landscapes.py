"""Forests, terrains and rock fields, judged by rays against the meshes that are drawn."""

import runpy
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from scenewright.core.errors import NotFound, Refused
from scenewright.pcg.graph.shapes import Area
from scenewright.pcg.land.relief import Relief
from scenewright.pcg.land.trails import route
from scenewright.pcg.registry import GENERATORS
from scenewright.render.drawlist import DrawList, place
from tests.assets.geometry import collider_triangles, first_hit, triangles_of
from tests.editor import Editor
from tests.pcg.graphing import plan_of
from tests.support import ROOT

DOWN, SKY = (0, 0, -1), 10_000.0
SMALL = {"species": "birch", "width": 7000, "undergrowth": 0}


def drawn(editor, name):
    return editor[name].transform.apply(triangles_of(editor.geometry.asset(editor[name])))


def from_above(editor, name):
    return shapely.union_all([each for each in shapely.polygons(drawn(editor, name)[..., :2]) if each.area > 0])


def heights(triangles, places):
    return SKY - first_hit(triangles, np.insert(places[:, :2], 2, SKY, axis=1), DOWN)


def places(editor, word):
    actors = [each for each in editor.snapshot if each.mesh and each.mesh.instances and word in each.label]
    return np.vstack([each.transform.apply(each.mesh.instance_array()[:, :3]) for each in actors])


def planned(plan, word):
    rows = (row for each in plan.actors if each.instances is not None and word in each.label for row in each.instances)
    return {(*row.tolist(),) for row in rows}


@pytest.fixture(scope="module")
def woods(workspace):
    editor = Editor(workspace, "empty")
    editor.add("cabin", (500, -300, 0), rotation={"Pitch": 0, "Yaw": 70, "Roll": 0})
    editor("generate", generator="forest", seed=3, params=SMALL | {"around": "the cabin", "path_to": "the lake"})
    return editor


def test_a_path_leads_from_the_door_to_a_lake_that_was_missing(woods):
    path, lake = from_above(woods, "path"), from_above(woods, "lake")
    step = shapely.Point(woods["cabin"].transform.apply(np.array([358.0, 0, 0]))[:2])
    assert path.distance(step) < 30 and path.distance(lake) < 10
    assert path.intersection(lake).area < 0.02 * path.area
    gaps = heights(drawn(woods, "path"), middles := drawn(woods, "path").mean(axis=1)[::5])
    assert 0 < (gaps - heights(drawn(woods, "hills"), middles)).min() < 4


def test_nothing_grows_in_the_water_the_path_or_the_clearing(woods):
    trees, rocks = (shapely.multipoints(places(woods, word)) for word in ("tree", "rock"))
    for name, room in (("lake", 300), ("path", 300), ("cabin", 800)):
        outline = from_above(woods, name)
        assert trees.distance(outline) > room and rocks.distance(outline) > 20


def test_trees_and_rocks_are_rooted_in_hills_that_are_level_under_the_cabin_and_the_lake(woods):
    land = drawn(woods, "hills")
    assert np.ptp(land[..., 2]) > 200
    for word in ("tree", "rock"):
        depths = heights(land, found := places(woods, word)) - found[:, 2]
        assert len(found) > 15 and depths.min() > 0 and depths.max() < 45
    for name in ("cabin", "lake"):
        assert np.abs(heights(land, drawn(woods, name)[::40, 0])).max() < 0.5


def test_paving_is_drawn_only_while_no_meadow_lies_over_it(woods):
    for names, shown in ((("ground", "meadow"), ["meadow"]), (("ground", "hills"), ["ground", "hills"])):
        things = DrawList([each for name in names for each in place(woods[name], woods.workspace.library)])
        assert [each.actor.label for each in things.placed] == shown


def test_colliders_heights_and_the_mesh_are_one_shape():
    random = np.random.default_rng(0)
    z = random.uniform(0, 90, (5, 6))
    z[:3, :3] = 0
    relief = Relief(np.array([0.0, 100, 150, 400, 500]), np.linspace(-200, 300, 6), z)
    asset, spots = relief.asset("any"), random.uniform((0, -200), (500, 300), (200, 2))
    assert heights(collider_triangles(asset), spots) == pytest.approx(relief.heights(spots), abs=0.01)
    assert heights(triangles_of(asset), spots) == pytest.approx(relief.heights(spots) + 0.4, abs=0.01)


def test_a_forest_follows_a_terrain_and_keeps_out_of_its_water_and_path(workspace):
    editor = Editor(workspace, "empty")
    editor("generate", generator="terrain", params={"width": 7000, "undergrowth": 0, "rocks": 0})
    editor("generate", generator="forest", params=SMALL | {"count": 80, "rocks": 0})
    assert [editor.geometry.kind(each) for each in editor.snapshot].count("terrain") == 1
    trees = places(editor, "tree")
    depths = heights(drawn(editor, "hills"), trees) - trees[:, 2]
    assert len(trees) == 80 and depths.min() > 0 and depths.max() < 45 and np.ptp(trees[:, 2]) > 150
    assert all(shapely.multipoints(trees).distance(from_above(editor, name)) > 250 for name in ("lake", "path"))


def test_denser_with_fewer_rocks_keeps_the_trees_and_the_ground(library):
    before = GENERATORS["forest"].plan(library, 1, SMALL)
    after = GENERATORS["forest"].plan(library, 1, SMALL | {"density": 0.8, "rocks": 0.1})
    assert planned(before, "tree") < planned(after, "tree")
    assert planned(after, "rock") < planned(before, "rock")
    assert before.actors[0].label == "hills" and before.actors[0].mesh == after.actors[0].mesh


@pytest.mark.parametrize(
    ("name", "word", "count"), [("forest", "tree", 1), ("forest", "tree", 1234), ("rocks", "rock", 77)]
)
def test_a_count_is_exact(library, name, word, count):
    params = {"count": count} | ({"species": "birch", "undergrowth": 0} if name == "forest" else {})
    assert len(planned(GENERATORS[name].plan(library, 2, params), word)) == count


def test_what_cannot_be_is_refused(library):
    with pytest.raises(Refused, match="of the 900 asked for fit"):
        GENERATORS["forest"].plan(library, 0, SMALL | {"count": 900, "width": 1000})
    with pytest.raises(NotFound, match="castle"):
        GENERATORS["forest"].plan(library, 0, {"path_to": "the castle"})


def test_a_path_takes_an_empty_area_and_a_mere_point_for_water(library):
    spot = {"spot": {"type": "sample_places", "at": [[300, 0]]}, "pool": {"type": "outline", "of": "spot"}}
    nodes = spot | {"level": {"type": "plane"}, "way": {"type": "path", "area": "land", "surface": "level"}}
    assert "would end where it starts" in plan_of(library, nodes | {"land": {"type": "footprint"}}).says
    nodes["way"]["water"] = "pool"
    assert [each.label for each in plan_of(library, nodes | {"land": {"type": "area"}}).actors] == ["path"]


def test_a_route_goes_round_a_hill_and_a_pond_and_fails_at_a_moat():
    def hill(spots):
        return 900 * np.exp(-(((spots - (-1500, 0)) / 600) ** 2).sum(axis=1))

    ends = np.array([[-4000.0, 0], [-3800, 0]]), np.array([[3800.0, 0], [4000, 0]])
    bounds, pond = np.array([[-5000, -5000], [5000, 5000]]), Area.ellipse(1500, 1500, 1500, 0)
    line = route(*ends, bounds, hill, pond, 150, 0)
    assert hill(line).max() < 150 and shapely.LineString(line).distance(pond.shape) > 75
    moat = Area(Area.ellipse(2400, 2400, 3900, 0).shape.difference(Area.ellipse(900, 900, 3900, 0).shape))
    assert route(*ends, bounds, hill, moat, 150, 0) is None


def test_the_example_grows_a_forest_that_makes_way_for_a_car(ground, tmp_path, monkeypatch):
    """Here, where its trees have been built already, and with its requests taken straight to the tools."""

    def send(path, body=None):
        return b"" if body is None else {"summary": ground(path.removeprefix("/tools/"), **body).summary}

    monkeypatch.setitem(sys.modules, "rest", SimpleNamespace(new_scene=lambda template: "", send=send))
    monkeypatch.setattr(sys, "argv", ["", "", "40 m"])
    monkeypatch.chdir(tmp_path)
    runpy.run_path(ROOT / "examples" / "06_forest.py")
    trees = shapely.multipoints(places(ground, "tree"))
    assert len(trees.geoms) > 5 and not trees.intersects(from_above(ground, "car") | from_above(ground, "cabin"))
