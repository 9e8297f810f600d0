"""Requests that only the reflected API can meet, on Stage."""

import pytest

from scenewright.reflection.calls import invoke
from tests.agent.test_local import Chooser, allowed
from tests.agent.test_wishes import Willing
from tools.editing import path_of
from tools.run import Run


@pytest.fixture
def chat(chat):
    with Run(chat.session, chat.simulator) as run:
        for asset, count in (("fog", 1), ("spotlight", 1), ("stool", 2)):
            assert run.call("add", {"asset": asset, "count": count}).ok
        run.call("describe", {"target": "rug"})
        run.commit("more")
    return chat


def test_a_value_is_set_as_stated_or_from_its_own(chat):
    for text, label, field, wanted in (
        ("set the fog density to 0.1", "fog", "density", 0.1),
        ("make the fog thicker", "fog", "density", 0.2),
        ("the fog is too dense", "fog", "density", 0.1),
        ("reduce the density of the fog by 20%", "fog", "density", 0.08),
        ("set its max opacity to 50%", "fog", "max_opacity", 0.5),
        ("set the fog's start distance to 3 m", "fog", "start_distance", 300),
        ("set the spotlight's outer cone to 20 degrees", "spotlight", "outer_cone", 20),
        ("widen the spotlight's cone", "spotlight", "outer_cone", 26),
        ("make the sun's shadows softer", "sun", "source_angle", 1.071),
        ("turn off the sofa's shadow", "sofa", "cast_shadow", False),
        ("let the sofa cast shadows", "sofa", "cast_shadow", True),
    ):
        was = getattr(chat.actors[label].components[0], field)
        verdict = chat.say(Willing([]), text)
        assert getattr(chat.actors[label].components[0], field) == pytest.approx(wanted), (text, verdict.reply)
        assert isinstance(wanted, bool) or verdict.reply.endswith(f"to {wanted}. It was {was:g}.")


def test_it_neither_outbids_a_tool_nor_stands_in_for_the_impossible(chat):
    for text in (
        *("make the spotlight brighter", "make the rug thicker", "turn off the spotlight", "hide the sofa"),
        *("make the fog taller", "make the sun's shadows longer", "remove the sofa's shade", "make the sofa softer"),
        *("set the fog density to 3 m", "turn off the piano's shadow", "turn off the pool table's shadow"),
        *("is the fog thicker?", "the fog is thick", "don't make the fog thicker", "make the fog smell thicker"),
    ):
        assert not [each for each in allowed(chat, text) if each.startswith("call_api")], text


def test_the_model_may_decline_and_a_bad_number_is_refused(chat):
    assert chat.say(Chooser("refuse"), "make the fog thicker").status == "refused"
    verdict = chat.say(Chooser("call_api"), "set the spotlight's outer cone to 500")
    assert verdict.status == "refused" and "500" in verdict.reply


def test_a_static_light_is_set_through_its_property(chat):
    with Run(chat.session, chat.simulator) as run:
        target = path_of(chat.actors["spotlight"])
        run.call_and_commit("call_api", invoke(target, "SetMobility", NewMobility="Static"))
    verdict = chat.say(Willing([]), "double the spotlight's range")
    assert chat.actors["spotlight"].lights[0].attenuation_radius == 2000, verdict.reply


def test_an_unclear_thing_is_asked_about(chat):
    assert len(chat.say(Willing([]), "turn off the stool's shadow").candidates) == 2
    assert chat.say(Willing([]), "both").reply == "Turned off the shadow of 2 stools."
