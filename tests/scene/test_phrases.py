import random
import re
import unicodedata
from pathlib import Path

import pytest

from scenewright.core.errors import Ambiguous, NotFound
from scenewright.scene.references import nouns
from tests.scene.furnished import Furnished, flat

_LINE = re.compile(r"(?:\[(?P<changed>.*?) ?/ ?(?P<selected>.*?)\] )?(?P<meant>.+?) = (?P<phrases>.+)")
_LINES = Path(__file__).with_name("phrases.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def scene(library):
    return flat(library)


@pytest.mark.parametrize("model", ["word_model", "no_word_model"])
def test_phrases(scene, model, request):
    request.getfixturevalue(model)
    wrong = []
    for case in (_LINE.fullmatch(line) for line in _LINES if line[:1] not in "#"):
        changed, selected = (case[name].split(", ") if case[name] else () for name in ("changed", "selected"))
        for words in case["phrases"].split(" | "):
            if (meant := scene.meant(words, changed, selected)) != case["meant"]:
                wrong.append(f"{words!r} gave {meant}, not {case['meant']}")
    assert not wrong, "\n".join(wrong)


@pytest.fixture(scope="module")
def level(library):
    """Labels and folders as an Unreal level has them."""
    scene = Furnished(library)
    for index, label in enumerate(
        ["SM_Couch_02", "SM_Couch_01", "SM_TVRemote_Black_A", "BP_DoorHandle_C_1", "PoolTable"]
    ):
        scene.put(label, 0, 100 * index, kind="cube")
    scene.put("고양이", 100, kind="ball", folder="Props/Reading Nook", hidden=True)
    scene.put("의자", 200, kind="chair", folder="Props").put("의자 2", 300, kind="chair", folder="식탁 세트")
    scene.put("Стол", 400, kind="desk", tags=("Locked",)).put("wall", 600, hidden=True)
    scene.put("tissue box", 0, -100).put("toilet", 0, -200).put("toilet paper", 0, -300).put("soap bar", 0, -400)
    return scene.put("keys", 0, -500).put("shoes", 0, -600).put("cabinet", 0, -800).put("kitchen sink", 0, -1000)


@pytest.mark.parametrize(
    ("phrases", "meant"),
    [
        ("SM_Couch_02 | sm couch 02 | couch 2 | sofa 2 | the second sofa", "SM_Couch_02"),
        ("the sofa", "? SM_Couch_01, SM_Couch_02"),
        ("the remote | the tv remote | the black remote control", "SM_TVRemote_Black_A"),
        ("the door handle | doorhandle | the handle", "BP_DoorHandle_C_1"),
        ("the pool table", "PoolTable"),
        ("the door | the tv | the dining table | the bathroom sink | 고양 | 강아지를 | the cardboard box", "-"),
        ("고양이 | 고양이가 | 고양이를 | reading nook | the Reading Nook group | the hidden ball", "고양이"),
        (f"{unicodedata.normalize('NFD', '의자 2를')} | 식탁 세트를 | the 식탁 세트 group", "의자 2"),
        ("의자는 | 의자에 | the chair in props | props' chair | the props chair", "의자"),
        ("의자들을", "의자, 의자 2"),
        ("Props | the props group | group props | everything in the props folder", "고양이, 의자"),
        ("hidden things | everything that is hidden | what's hidden", "wall, 고양이"),
        ("СТОЛ | locked things | the locked desk | everything locked", "Стол"),
        ("the box of tissues | a box of tissues", "tissue box"),
        ("the back of the toilet | the top of the toilet | the toilet", "toilet"),
        ("the roll of toilet paper | rolls of toilet paper", "toilet paper"),
        ("the bar of soap | a piece of soap", "soap bar"),
        ("the set of keys | the key", "keys"),
        ("the pair of shoes", "shoes"),
        ("the bathroom cabinet | the bedroom cupboard", "cabinet"),
        ("the sink | the kitchen sink", "kitchen sink"),
    ],
)
def test_labels_groups_and_states(level, phrases, meant):
    assert {words: level.meant(words) for words in phrases.split(" | ")} == dict.fromkeys(phrases.split(" | "), meant)


def test_the_group_of_what_is_selected(level):
    assert level.meant("this group", selected=["의자 2"]) == "의자 2"
    assert level.meant("the group").startswith("?")


def test_a_false_adjective_names_the_near_match(scene):
    with pytest.raises(NotFound, match=r"Did you mean vase \(red") as caught:
        scene.resolver().many("the blue vase")
    assert caught.value.extra["near"] == ["vase"]


def test_any_words_give_actors_or_a_message(scene, no_word_model):
    chance, found = random.Random(1), 0
    words = sorted({word for line in _LINES for word in line.split()} | {"의자를", "#", "'s", "0", "\ud800", "²"})
    small = ["the", "of", "one", "other", "and", "on", "chair", "all", "not", "second", "from", "that", "two", "it"]
    resolver = scene.resolver(["mug"], ["chair", "sofa"])
    for _ in range(600):
        try:
            assert resolver.many(
                " ".join(chance.choice(chance.choice([words, small])) for _ in range(chance.randint(1, 6)))
            )
            found += 1
        except (NotFound, Ambiguous) as error:
            assert str(error)
    assert found > 20


def test_a_large_scene_is_indexed_once(library, monkeypatch):
    scene = Furnished(library).put("desk", -300)
    for number in range(300):
        scene.put(f"chair {number}", 100 * number, kind="chair")
    assert scene.meant("the chair nearest the desk") == "chair 0"
    monkeypatch.setattr(nouns, "names_of", None)
    assert scene.meant("the farthest chair") == "chair 299"
