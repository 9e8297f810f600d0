"""Everyday things fit where people keep them, as the `add` tool finds."""

import itertools

import numpy as np
import pytest

from tests.assets.geometry import overlap, shape_points

KEPT_IN = {
    "cabinet": "plate bowl spray_bottle plunger",
    "wall_cabinet": "plate bowl mug",
    "counter": "pan pot spray_bottle",
    "kitchen_island": "pot bowl",
    "dresser": "spray_bottle book book",
    "nightstand": "book mug",
    "desk": "book",
    "wardrobe": "towel cardboard_box",
    "drawer": "spray_bottle spray_bottle knife",
    "safe": "book mug",
    "fridge": "pan lettuce wine_bottle",
    "microwave": "bowl",
    "stove": "baking_tray",
    "dishwasher": "plate pan",
    "washing_machine": "towel",
    "kitchen_sink": "pan",
    "sink": "soap_bar cloth",
    "bathtub": "towel rubber_duck",
    "laundry_basket": "hand_towel",
    "pot": "knife",
    "pan": "egg tomato",
    "cup": "egg",
    "jar": "egg",
}


def colliders(editor, actor_id):
    actor = editor[actor_id]
    shapes = editor.workspace.library.mesh(actor.mesh.mesh).colliders
    return [actor.transform.apply(shape_points(shape)) for shape in shapes]


@pytest.mark.parametrize("name", KEPT_IN)
def test_things_go_inside_without_passing_through_its_walls(ground, name):
    container = ground.add(name, at=(0, 0, 0))
    walls, (low, high) = colliders(ground, container), ground.box(container)
    for kind in KEPT_IN[name].split():
        thing = ground.add(kind, relation="in", anchor=container)
        assert (low < ground.middle(thing)).all() and (ground.middle(thing) < high).all(), kind
        # Lifted clear of what it stands on.
        pieces = [points + np.array([0, 0, 0.1]) for points in colliders(ground, thing)]
        assert max(itertools.starmap(overlap, itertools.product(pieces, walls))) < 0.2, kind


@pytest.mark.parametrize(
    ("kind", "anchor", "surface", "height"),
    [
        ("tissue_box", "toilet", None, 79),
        ("towel", "toilet", "seat", 44.2),
        ("toilet_paper", "toilet_paper_holder", None, 17.8),
        ("pan", "stove", None, 90),
        ("mug", "coffee_machine", None, 4),
        ("pot", "cart", "shelf 1", 16),
    ],
)
def test_things_stand_where_people_put_them(ground, kind, anchor, surface, height):
    thing = ground.add(kind, relation="on", anchor=ground.add(anchor, at=(0, 0, 0)), surface=surface)
    assert ground.box(thing)[0, 2] == pytest.approx(height, abs=0.1)
