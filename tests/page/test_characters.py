"""Sending a creature about, watching one learn, and steering a person."""

import importlib.util
import math

from playwright.sync_api import expect

from tests.page.tab import address_of
from tests.support import require


def test_a_creature_is_sent_somewhere_and_retrained_with_a_live_curve(visit, service):
    require(importlib.util.find_spec("stable_baselines3"), "the `learn` extra is missing")
    scene = service.scene("empty")
    scene.tool("add", asset="lizard", location={"X": 0, "Y": 0, "Z": 0})
    scene.tool("add", asset="cube", location={"X": 120, "Y": 0, "Z": 0})
    tab = visit(address_of(scene), height=900).ready()
    page = tab.page
    tab.row("lizard").click()
    page.get_by_role("button", name="Go", exact=True).click()
    tab.shows(3)
    assert scene.actor("lizard")["location"]["X"] > 20
    assert sum(frame["live"] for frame in tab.frames) > 3

    page.get_by_text("Training: done").click()
    page.get_by_label("Slip").fill("3")
    page.get_by_role("button", name="Train", exact=True).click()
    page.locator("label:has(#tab-captures)").click()
    card = page.get_by_role("article", name="Training the lizard")
    expect(card.get_by_role("img", name="Reward went from")).to_be_visible(timeout=90_000)
    card.get_by_role("button", name="Cancel").click()
    expect(card).to_contain_text("Cancelled")
    tab.until(lambda: card.locator(".training img").evaluate("image => image.naturalWidth") == 336)
    (job,) = service.http.get("/v1/jobs", params={"scene": scene.id}).json()
    assert service.http.get(f"/v1/trainings/{job['id']}").json()["rewards"]["slip"] == 3


def test_the_keyboard_steers_a_person_as_one_undo_step(visit, service):
    scene = service.scene("empty")
    scene.tool("add", asset="person", location={"X": 0, "Y": 0, "Z": 0})
    tab = visit(address_of(scene), height=900).ready()
    page, yaw = tab.page, math.radians(scene.state()["view"]["rotation"]["Yaw"])
    tab.allow_errors("409")  # Heartbeats from before the walk begins, and while it is being stored.
    tab.row("person").click()
    page.get_by_role("button", name="Steer").click()
    expect(page.locator("#steering")).to_be_visible()
    page.keyboard.down("d")
    tab.until(lambda: sum(frame["live"] for frame in tab.frames) > 5)
    page.wait_for_timeout(2000)  # The walk goes by the clock.
    page.keyboard.up("d")
    page.keyboard.press("Escape")
    tab.shows(2)
    expect(page.locator("#steering")).to_be_hidden()
    place = scene.actor("person")["location"]
    assert place["Y"] * math.cos(yaw) - place["X"] * math.sin(yaw) > 40
