"""What someone meets in their first minutes with the generators."""

import numpy as np

from scenewright.core.rotations import rotator_to_matrix
from scenewright.pcg.registry import GENERATORS
from scenewright.pcg.tallies import by_family, tally
from tests.pcg.graphing import chain, instances, plan_of

BARE = {"species": "pine", "undergrowth": 0, "rocks": 0}


def in_view(view, points):
    ahead, right, up = ((points - view.location) @ rotator_to_matrix(view.rotation)).T
    half = ahead * np.tan(np.radians(view.fov) / 2)
    return (abs(right) <= half) & (abs(up) <= half * 9 / 16)


def test_a_small_forest_is_not_on_a_crag(library):
    plan = GENERATORS["forest"].plan(library, 7, BARE | {"count": 2})
    low, high = library.mesh(next(each.mesh for each in plan.actors if each.label == "hills")).bounds
    assert 0 < high[2] - low[2] < (high[0] - low[0]) / 12


def test_a_graph_paves_along_a_spline_and_its_view_holds_all_that_it_made(library):
    line = {"type": "spline", "through": [[0, 0], [4000, 0]], "width": 400}
    road = {"type": "pave", "areas": "line", "material": "asphalt"}
    cubes = (
        ("sample_grid", {"area": "yard", "spacing": 600}),
        ("spawn", {"assets": {"asset": "cube", "label": "posts"}}),
    )
    plan = plan_of(library, chain(*cubes, yard={"type": "area", "width": 4000}))
    assert in_view(plan.view, instances(plan)[:, :3]).all() and plan.summary.endswith("with 49 posts")
    (slab,) = plan_of(library, {"line": line, "road": road}).actors
    assert np.ptp(library.mesh(slab.mesh).bounds, axis=0)[1].round() == 400


def test_a_reply_counts_trees_together_and_houses_too(library):
    before, after = by_family({"pine trees": 3, "oil drums": 2}, {"pine trees": 1, "birch trees": 4})
    assert (before, after) == ({"tree": 3, "oil drums": 2}, {"tree": 5})
    assert by_family({"tall pine a": 2, "small pine a": 1}) == [{"tall pine a": 2, "small pine a": 1}]
    assert (tally(35, "thing"), tally(2, "paving")) == ("35 things", "2 paving")
    nodes = chain(("sample_places", {"at": [[0, 0], [99, 0]]}), ("spawn", {"assets": "cube", "singly": True}))
    assert plan_of(library, nodes).summary.endswith("with 2 cubes")


def test_a_forest_without_a_width_is_resized_and_keeps_its_meadow_when_copied(ground):
    ground("generate", generator="forest", params=BARE | {"count": 0, "hills": 0})
    assert "width 40 m (was 20 m)" in ground("resize", target="forest", factor=2).summary
    meadow = ground["meadow"]
    ground("duplicate", target="forest")
    assert ground["meadow"] == meadow


def test_a_cabin_moves_onto_a_steep_hill_which_is_levelled_for_it(ground):
    nodes = {
        "oval": {"type": "region", "size": 7000},
        "land": {"type": "hills", "area": "oval", "height": 3000},
        "solid": {"type": "terrain", "hills": "land"},
    }
    ground("add", asset="cabin")
    ground("generate", graph={"nodes": nodes})
    ground("move", target="cabin", direction="left", distance=1500)
    assert ground["cabin"].transform.location[2] > 100
    assert ground("check").summary == "Nothing collides or floats."
