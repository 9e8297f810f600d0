import random

import numpy as np
import pytest

from scenewright.core.errors import InvalidInput, Refused
from scenewright.scene.records import View
from tests.editor import Editor
from tests.solids import faults, rotation_of


def sound(editor, *names):
    found = [fault for name in names for fault in faults(editor.snapshot, editor.workspace.library, editor[name])]
    assert not found


def gap(editor, first, second):
    a, b = editor.box(first), editor.box(second)
    return np.linalg.norm(np.maximum(0, np.maximum(a[0] - b[1], b[0] - a[1]))[:2])


def over(editor, upper, lower):
    box, middle = editor.box(lower), editor.middle(upper)
    return bool((box[0, :2] < middle[:2]).all() and (middle[:2] < box[1, :2]).all())


def faces(editor, name, target):
    towards = (editor.middle(target) - editor.location(name))[:2]
    return rotation_of(editor[name].transform.rotation).apply([1, 0, 0])[:2] @ towards / np.linalg.norm(towards)


def test_on_a_table_and_on_a_seat(room):
    vase, bear = room.add("vase", relation="on", anchor="coffee table"), room.add("teddy", relation="on", anchor="sofa")
    assert over(room, vase, "coffee table") and room.box(vase)[0, 2] == pytest.approx(
        room.box("coffee table")[1, 2], abs=0.2
    )
    assert over(room, bear, "sofa") and room.box(bear)[0, 2] < room.box("sofa")[1, 2] - 25
    sound(room, vase, bear)


@pytest.mark.parametrize(
    ("container", "asset", "count"),
    [("bowl", "apple", 5), ("crate", "mug", 4), ("bookshelf", "vase", 3), ("basket", "ball", 1)],
)
def test_in(ground, container, asset, count):
    ground.add(container, rotation={"Yaw": 25})
    added = ground("add", asset=asset, count=count, relation="in", anchor=container).changes.added
    assert all(
        over(ground, each, container) and ground.box(each)[0, 2] < ground.box(container)[1, 2] - 1 for each in added
    )
    sound(ground, *added)


def test_under_and_above(room):
    ball, lamp = (
        room.add("ball", relation="under", anchor="coffee table"),
        room.add("lamp", relation="above", anchor="coffee table"),
    )
    assert over(room, ball, "coffee table") and room.box(ball)[1, 2] < room.box("coffee table")[1, 2]
    assert over(room, lamp, "coffee table") and room.box(lamp)[1, 2] == pytest.approx(
        room.box("ceiling")[0, 2], abs=0.5
    )
    spot = room.add("spotlight", relation="above", anchor="armchair")
    assert over(room, spot, "armchair") and room[spot].transform.rotation[0] < -85
    sound(room, ball, lamp)


@pytest.mark.parametrize("yaw", [0, 70, 180, -125])
def test_left_and_right_are_the_viewers_and_front_is_the_anchors(ground, yaw):
    ground.add("armchair", (0, 0, 0), rotation={"Yaw": 40})
    viewpoint = {"view": View((0, 0, 900), (-60, yaw, 0))}
    for relation, bearing in (("left_of", yaw - 90), ("right_of", yaw + 90), ("in_front_of", 40), ("behind", 220)):
        offset = ground.middle(ground.add("cube", relation=relation, anchor="armchair", viewpoint=viewpoint)) * [
            1,
            1,
            0,
        ]
        assert offset @ rotation_of((0, bearing, 0)).apply([1, 0, 0]) > 0.7 * np.linalg.norm(offset), relation
        ground("undo")


@pytest.mark.parametrize(
    ("table", "count"), [("dining table", 4), ("dining table", 6), ("round table", 5), ("dining table", 12)]
)
def test_chairs_around_a_table_face_it(ground, table, count):
    ground.add(table, (50, 80, 0), rotation={"Yaw": 30})
    chairs = ground("add", asset="chair", count=count, relation="around", anchor=table).changes.added
    bearings = np.sort([np.arctan2(*(ground.location(each) - (50, 80, 0))[1::-1]) for each in chairs])
    assert np.diff([*bearings, bearings[0] + 2 * np.pi]).max() < 2 * np.pi / count * 1.6
    assert all(faces(ground, each, table) > 0.8 for each in chairs)
    sound(ground, *chairs)


def test_between_next_to_and_a_gap(ground):
    first, second = ground.add("cube", (0, 0, 0)), ground.add("cube", (0, 200, 0))
    assert ground.middle(ground.add("ball", relation="between", anchor=[first, second]))[:2] == pytest.approx(
        (0, 100), abs=1
    )
    assert 0 < gap(ground, ground.add("cylinder", relation="next_to", anchor=first), first) < 10
    assert gap(ground, ground.add("cube", relation="next_to", anchor=second, gap="1 ft"), second) == pytest.approx(
        30.48, abs=0.1
    )


def test_against_a_wall_keeps_the_doorway_clear(room):
    desk = room.add("desk", relation="against", anchor="left wall")
    assert gap(room, desk, "left wall") < 2 and room.yaw(desk) == room.yaw("left wall")
    assert room.box(desk)[1, 0] <= room.box("door")[0, 0] + 0.1
    sound(room, desk)


@pytest.mark.parametrize("asset", ["dresser", "washing_machine", "radiator", "wardrobe"])
def test_with_no_relation_cupboards_and_appliances_stand_at_a_wall_and_a_chair_in_the_open(room, asset):
    def from_a_wall(name):
        return min(gap(room, name, f"{side} wall") for side in ("left", "right", "front", "back"))

    fitting, chair = room.add(asset), room.add("chair")
    assert from_a_wall(fitting) < 15 and from_a_wall(chair) > 50
    sound(room, fitting, chair)


def test_pictures_hang_on_a_wall_and_leave_it_when_moved(room):
    mirror = room.add("mirror", relation="above", anchor="tv")
    assert room[mirror].parent == room["right wall"].id and room.box(mirror)[0, 2] > room.box("tv")[1, 2]
    room("move", target="clock", relation="on", anchor="coffee table")
    assert room["clock"].parent is None
    sound(room, mirror, "clock")


def test_a_rug_slides_under_and_lifts(ground):
    ground.add("dining table")
    vase = ground.add("vase", relation="on", anchor="table")
    before = ground.location(vase)
    rug = ground.add("rug", relation="under", anchor="table")
    assert ground.location(vase) == pytest.approx(before + (0, 0, ground.box(rug)[1, 2]), abs=0.1)
    sound(ground, rug, vase, "dining table")


def test_arrangements(ground):
    row = np.array(
        [
            ground.location(each)
            for each in ground("add", asset="cube", count=5, arrangement="row", gap=10).changes.added
        ]
    )
    assert np.linalg.norm(np.diff(row, axis=0), axis=1) == pytest.approx([30] * 4)
    ground("move", target="cubes", arrangement="stack")
    assert sorted(
        ground.location(each.id)[2] for each in ground.snapshot if each.label.startswith("cube")
    ) == pytest.approx([0, 20, 40, 60, 80])
    ground("move", target="cubes", arrangement="ring")
    ring = np.array([each.transform.location for each in ground.snapshot if each.label.startswith("cube")])
    assert np.ptp(np.linalg.norm(ring - ring.mean(0), axis=1)) < 0.5 and not ring[:, 2].any()


def test_what_does_not_fit_is_refused_with_sizes(room):
    room.refuses(
        Refused,
        r"sofa \(\d+ × \d+ × \d+ cm\).*only \d+ × \d+ cm",
        "add",
        asset="sofa",
        relation="on",
        anchor="side table",
    )
    room.refuses(Refused, r"Only \d+ of 200", "add", asset="cube", count=200, relation="on", anchor="coffee table")
    room.refuses(Refused, "no inside", "add", asset="cube", relation="in", anchor="coffee table")
    room.refuses(Refused, "cm beneath it", "add", asset="stool", relation="under", anchor="sofa")
    room.refuses(Refused, "own anchor", "move", target="sofa", relation="on", anchor="sofa")
    room.refuses(Refused, "move along", "move", target="coffee table", relation="next_to", anchor="books")
    room.refuses(InvalidInput, "two different", "add", asset="cube", relation="between", anchor="sofa")


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_never_collide_or_float_or_leave_the_room(workspace, seed):
    chance, room, made = random.Random(seed), Editor(workspace, "living_room"), 0
    assets = ["vase", "mug", "book", "ball", "cube", "chair", "stool", "plant", "side table", "crate", "laptop", "rug"]
    relations = [
        "on",
        "on",
        "in",
        "under",
        "next_to",
        "left_of",
        "right_of",
        "in_front_of",
        "behind",
        "around",
        "against",
    ]
    for _ in range(40):
        first, second = chance.sample(
            [each.id for each in room.snapshot if room.geometry.role(each) == "object" and not each.parent], 2
        )
        where = {"relation": chance.choice(relations), "anchor": second}
        tool, arguments = chance.choice(
            [
                ("add", {"asset": chance.choice(assets), **where}),
                ("add", {"asset": chance.choice(assets), "count": 2, "relation": "between", "anchor": [first, second]}),
                ("move", {"target": first, **where}),
                (
                    "move",
                    {
                        "target": first,
                        "direction": chance.choice(["left", "forward"]),
                        "distance": chance.uniform(5, 90),
                    },
                ),
                ("turn", {"target": first, "degrees": chance.uniform(-180, 180)}),
                ("resize", {"target": first, "factor": chance.uniform(0.6, 1.5)}),
                ("remove", {"target": first}),
            ]
        )
        try:
            changes = room(tool, **arguments).changes
        except Refused:
            continue
        made += 1
        found = [
            fault
            for name in changes.added + changes.modified
            for fault in faults(room.snapshot, workspace.library, room[name])
        ]
        assert not found, (tool, arguments)
        assert all(over(room, each, "floor") for each in changes.added + changes.modified)
    assert made > 20
    sound(room, *(each.id for each in room.snapshot if room.geometry.role(each) == "object"))
