"""Playback, odds, joints and physical properties."""

import pytest
from playwright.sync_api import expect

from tests.page.tab import address_of
from tests.scripted_model import call, say

LEVER = b"""<mujoco model="lever"><worldbody><body><geom type="box" size=".1 .1 .02"/>
<body pos="0 0 .05"><joint name="tilt" axis="0 1 0" range="-30 50"/>
<geom size=".01" type="capsule" fromto="0 0 0 0 0 .2"/>
</body></body></worldbody></mujoco>"""


def test_an_outcome_is_applied_and_replayed_and_a_paused_run_is_stepped_and_stopped(visit, service, model):
    scene = service.scene("empty")
    scene.tool("add", asset="cube", location={"X": 0, "Y": 0, "Z": 30})
    tab = visit(address_of(scene)).ready()
    page, time, banner = tab.page, tab.page.locator("#playtime"), tab.page.locator("#looking-back")
    tab.allow_errors("status of 409")
    tab.button("Start paused").click()
    expect(tab.button("Resume")).to_be_visible()
    tab.button("Step one frame").click()
    page.keyboard.press(".")
    expect(time).to_have_text("0.07 s")
    page.get_by_role("slider", name="Time").press("Home")
    expect(banner).to_be_visible()
    tab.until(lambda: tab.frames[-1]["time"] == 0)
    tab.button("Stop the physics").click()
    expect(time).to_be_hidden()
    tab.until(lambda: tab.frames[-1]["time"] is None)
    assert scene.actor("cube")["location"]["Z"] == 30

    model.play(call("what_if", action="drop", target="cube", worlds=8, scatter=0), say(""))
    tab.send("will it land upright?")
    odds = page.get_by_role("region", name="What if")
    expect(odds).to_contain_text("100%the cube ends upright: 8 of 8 worlds95% interval 68%")
    tab.button("Apply this").click()
    tab.shows(2)
    assert scene.actor("cube")["location"]["Z"] == pytest.approx(0, abs=0.2)
    expect(tab.button("Replay")).to_be_visible()
    page.keyboard.press(",")
    tab.until(lambda: tab.frames[-1]["time"])
    tab.button("Play").click()
    expect(banner).to_be_hidden()


def test_an_imported_model_is_added_and_its_joint_and_gravity_are_set(visit, service, tmp_path):
    scene = service.scene("empty")
    tab = visit(address_of(scene)).ready()
    tab.field("Gravity").select_option("Moon")
    expect(tab.field("Gravity, as a multiple of the Earth’s")).to_have_value("0.165")
    assert scene.actor("gravity")["gravity"] == pytest.approx(162)

    (tmp_path / "props").mkdir()
    (tmp_path / "props" / "rig.fbx").write_bytes(b"Kaydara")
    tab.allow_errors("422")
    dragged = {"items": [], "files": [str(tmp_path / "props")], "dragOperationsMask": 1}
    devtools = tab.page.context.new_cdp_session(tab.page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 200, "data": dragged})
    expect(tab.page.locator("#import-problem")).to_contain_text("'props/rig.fbx' is FBX")
    tab.page.keyboard.press("Escape")

    tab.button("Add an object").click()
    tab.button("Import models…").click()
    tab.page.locator("#import-files").set_input_files({"name": "lever.xml", "mimeType": "text/xml", "buffer": LEVER})
    tab.button("Import").click()
    expect(tab.page.locator("#import-report")).to_contain_text("1 joint")
    tab.button("Add it to the scene").click()
    tab.field("Tilt slider").press("End")
    tab.shows(3)
    expect(tab.field("Tilt").last).to_have_value("50")
    assert scene.actor("lever")["joints"][0]["value"] == pytest.approx(50)
