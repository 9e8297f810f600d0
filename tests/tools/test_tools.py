import jsonschema
import numpy as np
import pytest

from scenewright.core.colors import to_hex
from scenewright.core.errors import Ambiguous, Cancelled, Conflict, InvalidInput, NotFound, Refused
from scenewright.scene.records import View
from tests.solids import faults, rotation_of
from tests.tools import reference
from tools.catalog import TOOLS
from tools.run import Run


@pytest.mark.parametrize("tool", TOOLS.values(), ids=lambda tool: tool.name)
def test_a_tools_examples_fit_its_schema(tool):
    jsonschema.Draft202012Validator.check_schema(tool.schema)
    assert tool.description and tool.examples and "$ref" not in str(tool.schema)
    for example in tool.examples:
        jsonschema.validate(example.arguments, tool.schema)
        tool.parse(example.arguments)


def test_add_reports_what_was_read_back(room):
    receipt = room("add", asset="vase", color="red", relation="on top of", anchor="the coffee table")
    assert receipt.summary == "Added a red vase on the coffee table."
    assert (receipt.changes.added, receipt.changes.modified) == ([room["vase"].id], [])
    assert to_hex(room.geometry.color(room["vase"])) == "#ff0000"
    assert "SpawnActorFromObject" in [call["function"] for call in room.step.reflected]


def test_a_location_is_taken_as_given_and_an_overlap_is_told(room):
    inside = room.location("sofa") + (0, 0, 25)
    assert "overlaps the sofa" in room("add", asset="cube", location=dict(zip("XYZ", inside, strict=True))).summary
    assert room.location("cube") == pytest.approx(inside)


def test_add_to_size(ground):
    table, ball = (
        ground.add("dining table", (0, 0, 0), width="2 m", height=90),
        ground.add("ball", (300, 0, 0), height=50),
    )
    assert np.ptp(ground.box(table), axis=0)[1:] == pytest.approx((200, 90), abs=0.5)
    assert np.ptp(ground.box(ball), axis=0) == pytest.approx((50, 50, 50), abs=0.5)


def test_one_for_each_anchor(ground):
    ground.add("dining table")
    ground("add", asset="chair", count=4, relation="around", anchor="table")
    assert (
        ground("add", asset="plate", relation="in_front_of", anchor="each chair").summary
        == "Added 4 plates on the dining table."
    )


def test_what_rests_on_a_thing_goes_with_it(ground):
    table = ground.add("dining table", (0, 0, 0))
    ground.add("book", relation="on", anchor=table)
    mug = ground.add("mug", relation="on", anchor="book")
    ground("move", target="book", direction={"X": 0, "Y": 1, "Z": 0}, distance=40)
    before = ground.location(mug)
    assert "moved along" in ground("move", target=table, location={"X": "1 m", "Y": 0, "Z": 0}).summary
    assert ground.location(mug) == pytest.approx(before + (100, 0, 0))
    ground("turn", target=table, degrees=90)
    assert ground.location(mug) == pytest.approx((100 - before[1], before[0], before[2])) and ground.yaw(table) == 90
    ground("resize", target=table, height=100)
    assert ground.location(mug)[2] == pytest.approx(before[2] + 25, abs=0.1) and ground[mug].transform.scale == (
        1,
        1,
        1,
    )
    assert "ended up on the ground" in ground("remove", target=table).summary
    assert ground.location("book")[2] == pytest.approx(0) and not faults(
        ground.snapshot, ground.workspace.library, ground[mug]
    )


def test_left_is_the_viewers(ground):
    cube = ground.add("cube", (0, 0, 0))
    ground("move", target=cube, direction="left", distance="3ft", viewpoint={"view": View((0, 0, 500), (-40, 90, 0))})
    assert ground.location(cube) == pytest.approx((91.44, 0, 0))


def test_a_blocked_move_tells_how_far_it_could_go(room):
    room.refuses(Refused, r"only \d+ cm.*back wall", "move", target="sofa", direction="back", distance="9 m")


def test_a_static_actor_is_moved_and_stays_static(room):
    before = room.location("window")
    room("move", target="right wall", direction={"X": 0, "Y": -1, "Z": 0}, distance=5)
    assert room.location("window") == pytest.approx(before - (0, 5, 0)) and room["right wall"].mesh.mobility == "Static"


def test_turn_to_face(room):
    room("turn", target="ottoman", facing="tv")
    ahead, towards = (
        rotation_of(room["ottoman"].transform.rotation).apply([1, 0, 0]),
        room.middle("tv") - room.location("ottoman"),
    )
    assert np.cross(ahead, towards)[2] == pytest.approx(0, abs=1e-3) and ahead @ towards > 0


def test_paint_and_an_edit_that_changes_nothing(room):
    first = room("paint", target="both cushions", color="#123456", material="leather")
    assert to_hex(room.geometry.color(room["white cushion"])) == "#123456" and "leather" in first.summary
    again = room("paint", target="them", color="#123456")
    assert again.revision == first.revision and "nothing changed" in again.summary


def test_lamps_and_time_of_day(room):
    lumens = room["table lamp"].lights[0].intensity
    assert room("light", target="floor lamp", on=False).summary == "Switched the floor lamp off."
    room("light", factor=0.5, temperature="cool")
    lamp = room["table lamp"].lights[0]
    assert (lamp.intensity, lamp.temperature, room["floor lamp"].lights[0].visible) == (lumens / 2, 7000, False)
    day = room["sun"].lights[0].intensity
    assert "23:30" in room("light", time="11:30 pm").summary and room["sun"].lights[0].intensity < day / 1000


@pytest.mark.parametrize("side", [None, "front", "left", "top"])
def test_look_frames_the_whole_target(room, side):
    room("look", target="armchair", side=side)
    view, box = room.snapshot.view, room.box("armchair")
    corners = np.array([[x, y, z] for x in box[:, 0] for y in box[:, 1] for z in box[:, 2]])
    ahead, right, up = rotation_of(view.rotation).inv().apply(corners - view.location).T
    assert 0.4 < (np.maximum(np.abs(right), np.abs(up) * 16 / 9) / ahead).max() / np.tan(np.radians(view.fov) / 2) < 1


def test_five_balls_fall_and_settle_on_the_sofa_as_one_revision(room):
    heights, before = [], room.session.head.revision
    room.session.listeners.append(
        lambda _: room.session.preview and heights.append(list(room.session.preview)[-1].transform.location[2])
    )
    receipt = room("drop", asset="balls", count=5, anchor="sofa")
    assert receipt.summary.startswith("Added 5 balls on the sofa.") and room.step.result["at_rest"]
    assert receipt.revision == before + 1 and not receipt.changes.modified
    assert len(set(heights)) > 8 and heights[0] > heights[-1] + 30


def test_simulate_lets_a_floating_thing_fall_by_the_formula(ground):
    cube = ground.add("cube", (0, 0, 500))
    assert ground("simulate", seconds=0.5, solver="mujoco").changes.modified == [cube]
    assert ground.location(cube)[2] == pytest.approx(500 - 981 * 0.5**2 / 2, abs=2)


def test_a_stop_in_mid_fall_leaves_no_trace(room):
    head = room.session.head
    with Run(room.session, room.workspace.simulator) as run, pytest.raises(Cancelled):
        room.session.listeners.append(lambda _: run.cancel.cancel())
        run.call_and_commit("drop", {"asset": "ball", "anchor": "sofa"})
    assert room.session.head is head and room.session.preview is None


def test_reading_tools(room):
    assert "books" in room("describe", target="coffee table").summary
    room("describe", target="sofa", to="tv")
    assert room.step.result["between_centres"] == pytest.approx(
        np.linalg.norm(room.middle("sofa") - room.middle("tv")), abs=0.1
    )
    room("find_assets", query="couch")
    assert room.step.result["assets"][0]["name"] == "sofa"
    room("search_api", query="hide an actor")
    room("describe_api", target=room["sofa"].id, name=(name := room.step.result["functions"][0]["name"]))
    (argument,) = room.step.result["schema"]["required"]
    assert room.session.head.revision == 0
    assert room("call_api", target=room["sofa"].id, function=name, args={argument: True}).summary == "Hid the sofa."


@pytest.mark.parametrize(
    ("tool", "arguments", "error", "cause"),
    [
        ("ad", {}, NotFound, "Did you mean 'add'"),
        ("add", {"asset": "zofa"}, NotFound, "Did you mean 'sofa'"),
        ("add", {"asset": "vase", "colour": "red"}, InvalidInput, "Did you mean 'color'"),
        ("add", {"asset": "vase", "color": "reed"}, InvalidInput, "'red'"),
        ("add", {"asset": "vase", "count": 10**9}, InvalidInput, "count.*1000"),
        ("add", {"asset": "vase", "count": True}, InvalidInput, "count"),
        ("add", {"asset": "vase", "relation": "on"}, InvalidInput, "needs an anchor"),
        ("add", {"asset": "vase", "relation": "behnd", "anchor": "sofa"}, InvalidInput, "'behind'"),
        ("add", {"asset": "vase", "label": "\ud800"}, InvalidInput, "label"),
        ("add", {}, InvalidInput, "asset is required"),
        ("move", {"target": "sofa"}, InvalidInput, "Give anchor"),
        (
            "move",
            {"target": "sofa", "location": {"X": float("nan"), "Y": 0, "Z": 0}},
            InvalidInput,
            "location.X.*finite",
        ),
        ("move", {"target": "sofa", "direction": "left", "distance": "1,500 mm"}, InvalidInput, "ambiguous"),
        ("turn", {"target": "sofa", "degrees": float("inf")}, InvalidInput, "degrees"),
        ("resize", {"target": "sofa", "factor": 0}, InvalidInput, "greater than 0"),
        ("resize", {"target": "sofa", "scale": {"X": 1, "Y": 0, "Z": 1}}, InvalidInput, "scale of 0"),
        ("resize", {"target": "sofa", "factor": 5}, Refused, "no room"),
        ("paint", {"target": "sofa", "material": "marbel"}, NotFound, "'marble'"),
        ("paint", {"target": ["sofa", "sun"], "color": "red"}, Refused, "no surface"),
        ("remove", {"target": "piano"}, NotFound, "piano"),
        ("remove", {"target": "lamp"}, Ambiguous, "table lamp.*floor lamp"),
        ("light", {"target": "sofa", "on": True}, Refused, "no light"),
        ("light", {"time": 25}, InvalidInput, "24"),
        ("simulate", {"seconds": 1e9}, InvalidInput, "600"),
        ("undo", {}, Conflict, "nothing to undo"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(room, tool, arguments, error, cause):
    room.refuses(error, cause, tool, **arguments)


def test_the_tool_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run `python -m tests.tools.reference`."
