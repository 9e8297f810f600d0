"""Opening, closing and posing."""

import math

import numpy as np
import pytest

from api.views import actor_document
from scenewright.core.errors import Ambiguous, InvalidInput, NotFound, Refused
from scenewright.physics.script import Kick, Script
from scenewright.placement.parts import parts_named
from tests.assets.geometry import shape_points


def values(editor, name):
    return {joint.name: value for joint, value in editor.geometry.joints(editor[name])}


def is_sound(editor):
    editor("check")
    return editor.step.result["total"] == 0


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("the upper drawer", [3]),
        ("Drawer_2", [1]),
        ("second drawer from the top", [2]),
        ("the last drawer", [3]),
        ("all the drawers", [0, 1, 2, 3]),
        ("fifth drawer", []),
        ("drawer 0", []),
        ("left door", []),
    ],
)
def test_words_name_parts(words, meant):
    names = ["bottom drawer", "drawer 2", "drawer 3", "top drawer"]
    assert parts_named(names, words)[0] == [names[index] for index in meant]


def test_a_drawer_takes_what_lies_in_it_and_receives_what_is_put_in(ground):
    ground.add("dresser", at=(0, 0, 0), rotation={"Yaw": 90})
    ground.add("vase", relation="on", anchor="dresser")
    ground.add("book", relation="in", anchor="the middle drawer of the dresser")
    ground.add("phone", relation="on", anchor="book")
    was = {name: ground.location(name) for name in ("vase", "book", "phone")}
    assert ground("open", target="dresser", part="middle drawer", amount="25 cm").summary.startswith(
        "Opened the middle drawer of the dresser to 25 cm. The book and the phone moved along."
    )
    moves = np.array([ground.location(name) - place for name, place in was.items()])
    assert moves == pytest.approx(np.array([[0, 0, 0], [0, 25, 0], [0, 25, 0]]))
    assert (
        "in the middle drawer of the dresser" in ground("add", asset="apple", relation="in", anchor="dresser").summary
    )
    assert "Its middle drawer is open to 25 cm." in ground("describe", target="dresser").summary
    assert is_sound(ground)
    assert ground("open", target="the drawer", close=True).summary.startswith(
        "Closed the middle drawer of the dresser."
    )
    assert ground.location("book") == pytest.approx(was["book"]) and ground["dresser"].mesh.joints == ()
    assert is_sound(ground)


def test_a_door_stops_where_it_meets_something(ground):
    ground.add("microwave", at=(0, 0, 0))
    ground.add("cube", at=(40, 37, 0), width=20, depth=20, height=20, label="block")
    summary = ground("open", target="the microwave door").summary
    # The block's side is in line with the hinges, and the handle passes beyond it.
    assert values(ground, "microwave")["door"] == pytest.approx(90, abs=0.6) and "the block is in the way" in summary
    ground.refuses(Refused, "cannot open: the block is in the way", "open", target="microwave")
    ground.refuses(Refused, "block is in the way. Use open", "set_joints", target="microwave", values={"door": 100})
    assert is_sound(ground)


def test_a_drawer_stops_at_the_gap_before_it_and_does_not_shut_on_something_tall(ground):
    ground.add("nightstand", at=(0, 0, 0))
    ground.add("cube", at=(65, 0, 0), width=60, depth=60, height=60)
    ground("open", target="nightstand")
    assert values(ground, "nightstand")["drawer"] == pytest.approx(35 - 19.5, abs=0.2)
    ground("remove", target="cube")
    ground("open", target="nightstand")
    ground.add("bottle", relation="in", anchor="nightstand")
    ground("move", target="bottle", location=dict(zip("XYZ", (35, 0, ground.location("bottle")[2]), strict=True)))
    assert "could close no further: the bottle is in the way" in ground("open", target="nightstand", close=True).summary
    assert is_sound(ground)


def test_the_drawer_is_one_that_has_room_to_open(ground):
    ground.add("dresser", at=(0, 0, 0))
    front, _, top = ground.box("dresser")[1]
    ground.add("cube", at=(front + 8, 0, top - 15), height=10)
    assert ground("open", target="dresser", part="drawer").summary.startswith("Opened the middle drawer")


def test_a_lid_does_not_lift_what_lies_on_it(ground):
    ground.add("toilet", at=(0, 0, 0))
    ground.add("towel", relation="on", anchor="toilet", surface="seat")
    ground.refuses(Refused, "the towel is in the way", "open", target="toilet")


def test_what_is_left_in_the_air_is_told(ground):
    ground.add("safe", at=(0, 0, 0))
    ground("open", target="safe", amount=90)
    ground.add("cube", at=(45, -12.1, 30), width=4, depth=4, height=4)  # against the inside of its door
    assert "Nothing holds up the cube now" in ground("open", target="safe").summary


def test_a_laptop_starts_open_and_keeps_its_size(ground):
    ground.add("laptop", at=(0, 0, 0))
    height = ground.box("laptop")[1, 2]
    assert ground("open", target="laptop", close=True).summary == "Closed the lid of the laptop."
    assert ground.box("laptop")[1, 2] < 2.5 and ground("open", target="laptop") and ground.box("laptop")[1, 2] == height
    ground("set_joints", target="laptop", values={"lid": f"{math.pi / 2} rad"})
    (joint,) = actor_document(ground.geometry, ground["laptop"]).joints
    assert (joint.value, joint.limits, joint.driven) == (pytest.approx(90), [0, 135], False)


def test_a_widened_door_swings_at_its_new_width(ground):
    ground.add("microwave", at=(0, 0, 0))
    ground("resize", target="microwave", factor=2, along="width")
    ground("open", target="microwave", amount=90)
    assert ground.box("microwave")[1, 0] == pytest.approx(19 + 2 * 41)
    shapes = ground.geometry.asset(ground["microwave"]).colliders
    assert max(shape_points(each)[:, 0].max() for each in shapes) == pytest.approx(19 + 2 * 41, abs=1e-3)


def test_an_open_door_stays_in_its_wall(room):
    wall, before = room["left wall"].mesh.mesh, room["door"].transform
    assert room("open", target="the door", fraction=0.5).summary == "Opened the door to 45°."
    assert (room["left wall"].mesh.mesh, room["door"].transform) == (wall, before) and is_sound(room)
    tip = room.box("door")[0] + (0, 10, 0)
    room.add("cube", at=(room.box("door")[:, 0].mean() - 48, tip[1], 0), width=20, depth=20, height=20)
    room.refuses(
        Refused, "is open, and would run into the cube", "move", target="door", direction={"X": -60, "Y": 0, "Z": 0}
    )


def test_a_pushed_door_swings_and_stops(room, workspace):
    door = room["door"].id
    script = Script(kicks=(Kick(door, joints=(120.0,)),))
    *_, last = workspace.simulator.run(room.snapshot, 6, solver="mujoco", moving=[door], script=script, until_rest=True)
    assert last.at_rest and 20 < last.joints[door][0] < 90.5


def test_named_furniture_stands_still_in_physics(ground, workspace):
    kinds = ("laptop", "stove", "dresser", "wardrobe", "toilet")
    ids = [ground.add(kind, at=(0, 300 * index, 0)) for index, kind in enumerate(kinds)]
    ground("open", target="the top drawer of the dresser")
    ground("open", target=["wardrobe", "toilet"])
    ids.append(ground.add("book", relation="in", anchor="dresser"))
    *_, last = workspace.simulator.run(ground.snapshot, 1.0, solver="mujoco", moving=ids)
    assert (last.ids, last.joints) == ((), {})


def test_what_cannot_be_opened_is_refused(ground):
    ground.add("wardrobe", at=(0, 0, 0))
    ground.add("cube", at=(0, 300, 0))
    ground.refuses(Refused, "no door, drawer or other joint", "open", target="cube")
    ground.refuses(NotFound, "It has: left door, right door", "open", target="wardrobe", part="drawer")
    ground.refuses(InvalidInput, "takes an angle", "open", target="wardrobe", amount="10 cm")
    ground.refuses(InvalidInput, "from 0° to 90°, and not to 120°", "open", target="wardrobe", amount=120)
    ground.refuses(InvalidInput, "Name one", "set_joints", target="wardrobe", values={"door": 5})
    ground.refuses(Refused, "No servo", "set_joints", target="wardrobe", values={"left door": 5}, seconds=1)
    ground.add("wardrobe", at=(0, -300, 0))
    ground("paint", target="cube", color="red")
    ground.refuses(Ambiguous, "fits 2 things", "open", target="the left door")
    ground("lock", target="wardrobe 2")
    ground.refuses(Refused, "locked", "open", target="wardrobe 2")


def test_servos_are_driven_through_physics(ground):
    arm = ground.add("so101", at=(0, 0, 0))
    name = next(iter(values(ground, arm)))
    ground("set_joints", target=arm, values={name: "-30°"}, seconds=0.5, solver="mujoco")
    assert values(ground, arm)[name] == pytest.approx(-30, abs=1) and values(ground, arm)[name] != -30
