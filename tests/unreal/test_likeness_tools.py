"""The tools on levels that keep none of the catalogue's conventions."""

import numpy as np
import pytest

from scenewright.core.errors import Refused
from scenewright.engines.unreal.likeness import Piece, likeness, traced
from scenewright.scene.records import Transform
from tests.solids import faults, met_by, rotation_of
from tests.unreal.levels import CUBE, PLANE, Level, caster, countryside, hills, house

LAYOUTS = {"tiles": ((0, 0, 0), 0), "cube": ((200_000, -150_000, 900), 30), "plane": ((0, 0, 0), 180)}


@pytest.fixture(scope="module")
def levels(workspace):
    return {floor: house(workspace, origin, floor, yaw) for floor, (origin, yaw) in LAYOUTS.items()}


@pytest.fixture
def home(levels):
    return levels["tiles"].open()


def sound(editor, receipt):
    """The actors that a request added or moved, none of which overlaps or floats."""
    actors = [editor[each] for each in (*receipt.changes.added, *receipt.changes.modified)]
    assert actors and not [
        fault for each in actors for fault in faults(editor.snapshot, editor.workspace.library, each)
    ]
    return actors


def put(editor, asset, relation=None, anchor=None, **more):
    where = {"relation": relation, "anchor": anchor} if relation else {}
    return sound(editor, editor("add", asset=asset, **where, **more))[0]


def looks(actor, local):
    """The world direction of a direction in an actor's mesh."""
    return rotation_of(actor.transform.rotation).apply(np.sign(actor.transform.scale) * local)


@pytest.mark.parametrize("floor", LAYOUTS)
def test_things_stay_in_the_room_and_face_it(levels, floor):
    level = levels[floor]
    editor = level.open()

    def at(*request):
        actor = put(editor, *request)
        forward = rotation_of((0, -level.yaw, 0)).apply(looks(actor, (1, 0, 0)))
        return level.in_plan(editor.middle(actor.id)), forward.round(3).tolist()

    for wall, axis, face, inwards in (("Cube3", 0, 0, 1), ("SM_Wall_400x300_2", 1, 800, -1)):
        place, forward = at("picture", "on", wall)
        assert 0 < (place[axis] - face) * inwards < 4 and forward[axis] == inwards
    place, forward = at("dresser", "against", "SM_Wall_400x300_4")
    assert 20 < place[1] < 30 and forward == [0, 1, 0]
    corner = at("plant", "in", "the corner")[0][:2]
    assert ((np.abs(corner - 400) > 330) & (np.abs(corner - 400) < 400)).all()
    for request in (("bed", "on", "the floor"), ("wardrobe",), ("armchair", "behind", "the lamp")):
        try:
            assert (np.abs(at(*request)[0][:2] - 400) < 400).all()
        except Refused:
            assert request[1:2] == ("behind",)  # The floor beyond the wall is no place for it.


def test_on_in_and_under(home):
    assert home.box(put(home, "cushion", "on", "the sofa").id)[0, 2] == pytest.approx(44, abs=0.1)
    assert "in the SM_Bowl" in home("add", asset="apple", relation="in", anchor="the bowl").summary
    assert "on the floor, under the SM_Table_01" in home("add", asset="ball", relation="under", anchor="table").summary
    assert home.box(put(home, "book", "on", "the second shelf").id)[0, 2] == pytest.approx(42.4 * 0.9, abs=0.1)
    assert home.middle(put(home, "dresser", "under", "the painting").id)[:2] == pytest.approx((200, 776), abs=3)
    home.refuses(Refused, "Only the bounds", "add", asset="mug", relation="in", anchor="wardrobe")


def test_fronts_come_from_shapes_or_are_said_to_be_assumed(home):
    def aim():
        way = (home.middle("SM_Table_01") - home.middle("SM_Chair_02"))[:2]
        return looks(home["SM_Chair_02"], (0, -1, 0))[:2] @ way / np.linalg.norm(way)

    start = home.middle("SM_Chair_02")
    assert "assumed" not in home("turn", target="the chair", facing="the table").summary
    assert aim() > 0.999 and home.middle("SM_Chair_02") == pytest.approx(start, abs=0.1)
    sound(home, home("move", target="the chair", relation="around", anchor="the table"))
    assert aim() > 0.99
    assert home.middle(put(home, "coffee table", "in_front_of", "the couch").id)[:2] == pytest.approx(
        (530, 580), abs=10
    )
    assert "assumed" in home("turn", target="the wardrobe", facing="the couch").summary
    assert "assumed" in home("add", asset="stool", relation="in_front_of", anchor="the wardrobe").summary


def test_off_centre_meshes_turn_and_grow_where_they_stand(home):
    table, couch = home.middle("SM_Table_01"), home.middle("SM_Couch")
    assert len(sound(home, receipt := home("turn", target="table", degrees=90))) == 2 and "Moved" not in receipt.summary
    sound(home, home("resize", target="couch", width=150))
    assert np.ptp(home.box("SM_Couch"), axis=0)[:2] == pytest.approx((150, 95), abs=1)
    assert np.vstack([home.middle("SM_Table_01"), home.middle("SM_Couch")]) == pytest.approx(np.vstack([table, couch]))


def test_moving_copying_and_swapping(home):
    sound(home, home("move", target="the couch", relation="against", anchor="Cube3"))
    assert home.box("SM_Couch")[0, 0] == pytest.approx(1, abs=0.1) and looks(home["SM_Couch"], (0, 1, 0))[0] > 0.99
    home.refuses(Refused, "Cube3 is in the way", "move", target="couch", direction="back", distance=200)
    assert sound(home, home("duplicate", target="the chair"))[0].label == "SM_Chair_03"
    sound(home, home("swap", target=["SM_Chair_02", "the lamp"]))
    home("move", target="the painting", direction="up", distance=30)
    assert home.middle("SM_Painting") == pytest.approx((200, 798, 190))
    assert home("check").summary == "Nothing collides or floats."
    assert "SM_Bowl ended up on the floor" in home("remove", target="the table").summary


def test_a_rug_disturbs_only_what_stood_cleanly(workspace):
    level = Level(workspace)
    level.put("Plane", PLANE, (0, 0, 0), scale=(20, 20, 1))
    level.put("SM_Pillar", CUBE, (0, 70, 90), scale=(0.2, 0.2, 2))
    level.put("SM_Crate", CUBE, (0, -30, 25), scale=(0.5, 0.5, 0.5))
    level.put("SM_Statue", CUBE, (900, 0, 300))
    editor = level.open()
    receipt = editor("add", asset="rug", location={"X": 0, "Y": 0, "Z": 0})
    assert list(receipt.changes.modified) == [editor["SM_Crate"].id] and editor.box("SM_Crate")[0, 2] > 0.5
    assert list(editor("remove", target="rug").changes.modified) == [editor["SM_Crate"].id]
    assert editor.box("SM_Crate")[0, 2] == pytest.approx(0, abs=1e-3)


def test_a_foreign_wall_is_never_cut(workspace):
    level = Level(workspace)
    level.put("Plane", PLANE, (0, 0, 0), scale=(20, 20, 1))
    level.put("wall", Piece(((-6, -200, 0), (6, 200, 260))), (400, 0, 0))
    editor = level.open()
    mesh = editor["wall"].mesh
    editor.refuses(Refused, "no opening can be cut", "add", asset="door")
    editor.refuses(Refused, "no opening can be cut", "add", asset="window", relation="on", anchor="the wall")
    editor("add", asset="door", location={"X": 400, "Y": 0, "Z": 0})
    editor("move", target="wall", direction="up", distance=1)
    assert editor["wall"].mesh == mesh


def test_words(home):
    assert len(home("paint", target="the floor", color="red").changes.modified) == 16
    assert "grey" not in home("describe", target="the couch").summary
    home.refuses(Refused, "not known", "paint", target="chair", like="the couch", only="color")
    chair = home["SM_Chair_02"].mesh.mesh
    added = home("add", asset=chair, label="SM_Stool_01", relation="next_to", anchor="the table")
    assert added.summary == "Added SM_Stool_01 on the floor, near the SM_Table_01."


def test_a_level_without_a_floor(workspace):
    level = Level(workspace)
    level.put("SM_Table", level.modelled("dining_table"), (300, 300, 0))
    editor = level.open()
    editor.refuses(Refused, "no floor or ground", "add", asset="chair")
    put(editor, "mug", "on", "the table")


def test_things_lie_on_a_slope_and_trees_stand_upright(workspace):
    editor = countryside(workspace).open((-500, -300, 420), (-25, 30, 0))
    table = editor.add("table")
    editor("move", target=table, direction="right", distance=200)
    points = editor.geometry.vertices(editor[table])
    gaps, sides = points[:, 2] - hills(*points.T[:2]), np.sign(points[:, :2] - editor.middle(table)[:2]) @ (1, 2)
    assert all(-1 < gaps[sides == leg].min() < 2 for leg in (-3, -1, 1, 3))
    assert "on the dining table" in editor("add", asset="mug", relation="on", anchor=table).summary
    tree = editor[editor.add("tree", relation="next_to", anchor=table)]
    points = editor.geometry.vertices(tree)
    assert tree.transform.rotation[::2] == (0, 0) and abs((points[:, 2] - hills(*points.T[:2])).min()) < 1


def test_placement_and_physics_take_the_finer_likeness(workspace):
    level = Level(workspace)
    level.put("Plane", PLANE, (0, 0, 0), scale=(20, 20, 1))
    real = level.library.mesh(level.library.build("bowl"))
    boxed = likeness("SM_Bowl_Big", "/Game/Big", [Piece(real.bounds)], level.slots, "object", "surface")
    pinned = level.place("SM_Bowl_Big", boxed, (300, 300, 0), scale=(3, 3, 3))
    editor = level.open()
    editor.refuses(Refused, "Only the bounds", "add", asset="apple", relation="in", anchor="bowl")
    level.library.refine(pinned, level.library.add_mesh(traced(boxed, caster(real))))
    receipt = editor("drop", asset="ball", anchor="bowl", solver="mujoco")
    assert "in the SM_Bowl_Big" in receipt.summary and editor.box("ball")[0, 2] < 6
    assert editor["SM_Bowl_Big"].mesh.mesh == pinned
    assert met_by(editor.snapshot, level.library, editor["ball"], 1) == ["SM_Bowl_Big"]  # that is, in its bounds


def test_a_ball_rolls_under_a_traced_table(workspace):
    level = Level(workspace)
    level.put("Plane", PLANE, (0, 0, 0), scale=(20, 20, 1))
    level.put("SM_Ramp", CUBE._replace(transform=Transform(rotation=(-15, 0, 0), scale=(1.5, 1, 0.1))), (-150, 0, 14))
    real = level.library.mesh(level.library.build("dining_table"))
    boxed = likeness("SM_Table_Bare", "/Game/Bare", [Piece(real.bounds)], level.slots, "object", "floor")
    pinned = level.place("SM_Table_Bare", boxed, (0, 0, 0))

    def reach():
        editor = level.open()
        editor("simulate", seconds=2.5, solver="mujoco", target=editor.add("ball", (-200, 0, 40)))
        return editor.middle("ball")[0]

    assert reach() < -45
    level.library.refine(pinned, level.library.add_mesh(traced(boxed, caster(real))))
    assert reach() > 0
