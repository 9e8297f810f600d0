"""The page and the service as a whole: scenes, the model, the token, and a lost connection."""

import pytest
from playwright.sync_api import Error, expect

from tests.page.tab import address_of
from tests.scripted_model import ScriptedModel, hang, say
from tests.service import Service

TOKEN = "open-sesame"


def test_a_first_visit_asks_for_the_token_and_then_opens_a_living_room(visit, tmp_path, model):
    with Service(tmp_path, OPENAI_BASE_URL=model.url, SCENEWRIGHT_TOKEN=TOKEN) as service:
        tab = visit(service.url)
        tab.allow_errors("status of 401")
        token = tab.page.get_by_label("Token", exact=True)
        token.fill("wrong")
        token.press("Enter")
        expect(tab.page.get_by_role("alert")).to_contain_text("not this service's token")
        assert service.http.get("/v1/scenes").json() == []

        token.fill(TOKEN)
        token.press("Enter")
        assert tab.ready().picture().std() > 25
        tab.page.goto(service.url)
        tab.ready()
        (scene,) = service.http.get("/v1/scenes").json()
        assert scene["template"] == "living_room" and tab.page.url.endswith(scene["id"])

        with tab.page.expect_download() as download:  # which has only the cookie
            tab.page.evaluate("path => location.assign(path)", f"/v1/scenes/{scene['id']}/script")
        assert TOKEN not in download.value.path().read_text(encoding="utf-8") + tab.page.content()
        assert TOKEN not in tab.page.evaluate("JSON.stringify([document.cookie, localStorage, sessionStorage])")
        tab.button("Sign out").click()
        expect(token).to_be_visible()
        expect(tab.row("sofa")).to_have_count(0)
        tab.page.close()


def test_the_browser_refuses_to_read_any_text_as_markup(tab, scene):
    label = "<img src=x><u>sofa</u>"
    scene.tool("rename", target="sofa", label=label)
    tab.row(label).click()
    expect(tab.page.locator("u, img[src=x]")).to_have_count(0)
    expect(tab.button("Sign out")).to_be_hidden()  # There is no token.
    tab.allow_errors("TrustedHTML")
    with pytest.raises(Error, match="TrustedHTML"):
        tab.page.evaluate("label => { document.body.innerHTML = label; }", label)


def test_the_scene_list_makes_and_opens_scenes(tab, scene):
    page, name = tab.page, "<u>작업대</u>"
    page.locator("#open-scenes").click()
    page.get_by_label("New scene’s name").fill(name)
    page.get_by_role("button", name="Tabletop A table").click()
    expect(page).to_have_title(f"{name} · Scenewright")
    expect(tab.row("apple")).to_be_visible()

    page.locator("#open-scenes").click()
    expect(page.locator("#scene-list [aria-current] b")).to_have_text(name)
    page.get_by_label(f"Rename {name}").click()
    page.keyboard.type("Bench\n")
    expect(page).to_have_title("Bench · Scenewright")
    page.get_by_label("Copy Bench").click()
    page.get_by_label("Delete Bench copy").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#toasts")).to_contain_text("Deleted “Bench copy”")
    page.locator("#open-scenes").click()
    expect(page.get_by_label("Delete Bench copy")).to_have_count(0)
    page.locator(f"#scene-list a[href$='{scene.id}']").click()
    expect(tab.row("armchair")).to_be_visible()


def test_an_unknown_scene_says_so_and_offers_a_way_on(visit, scene):
    tab = visit(f"{scene.service.url}/?scene=nothing")
    tab.page.get_by_role("link", name="Open the latest scene").click()
    expect(tab.page).to_have_url(address_of(scene))


def test_settings_choose_another_endpoint_and_only_it_gets_the_key(tab, service, model, request):
    page = tab.page
    request.addfinalizer(lambda: service.http.put("/v1/model", json={"base_url": model.url}).raise_for_status())
    tab.allow_errors("status of 4")
    expect(page.locator("#destination")).to_contain_text(model.url)
    with ScriptedModel(say("Hello."), models=("other",)) as other:
        page.locator("#open-settings").click()
        expect(page.locator("#settings-destination")).to_contain_text("So do pictures")
        page.locator("#endpoint").fill(f"{other.url}?key=1")
        tab.button("Save").click()
        expect(page.get_by_role("alert")).to_contain_text("Give the key separately")

        page.locator("#endpoint").fill(other.url)
        page.get_by_label("API key", exact=True).fill("secret-key")
        page.locator("#model").clear()
        tab.button("List models").click()
        expect(page.locator("#model")).to_have_value("other")
        tab.button("Save").click()
        expect(page.locator("#destination")).to_contain_text(other.url)
        tab.send("hello")
        tab.reply()
        assert other.requests[0].headers["authorization"] == "Bearer secret-key" and not model.requests

    page.locator("#open-settings").click()
    expect(page.get_by_label("Forget the saved key")).to_be_visible()
    expect(page.get_by_label("API key", exact=True)).to_have_value("")


def test_after_a_crash_it_reconnects_with_its_camera_selection_and_unanswered_request(tab, scene, service, model):
    tab.allow_errors("ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection")
    home = tab.settled()["view"]
    tab.row("armchair").click()
    tab.drag(80, 0)
    tab.until(lambda: tab.frames[-1]["view"] != home)
    view = tab.settled()["view"]
    model.play(hang())
    tab.send("a slow request")
    tab.until(lambda: model.requests)

    service.stop(kill=True)
    try:
        expect(tab.page.locator("#offline")).to_be_visible()
    finally:
        service.start()
    expect(tab.box).to_have_value("a slow request")
    scene.tool("rename", target="armchair", label="seat")
    tab.shows(1)
    expect(tab.selected).to_have_text(["seat"])
    assert tab.settled()["view"] == view and len(model.requests) == 1
    assert tab.messages("select")[-1]["ids"] == [scene.actor("seat")["id"]]
