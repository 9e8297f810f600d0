import unicodedata

import pytest

from scenewright.core.errors import Ambiguous, NotFound
from scenewright.scene.references import Resolver
from tests.editor import Editor


@pytest.fixture(scope="module")
def scene(workspace):
    editor = Editor(workspace, "living_room")
    editor.add("chair", (60, -150, 0), color="red")
    editor.add("chair", (150, 100, 0), color="blue")
    editor.add("chair", (60, 170, 0), color="red")
    editor.add("mug", relation="on", anchor="coffee table")
    editor.add("mug", relation="on", anchor="tv stand", material="gold")
    editor.add("cube", (180, 0, 0), label="꽃병 받침")
    editor.add("cube", (120, 0, 0), label="Salt and Pepper on Toast", height=40)
    return editor


def labels(scene, words, subjects=(), selection=()):
    ids = ([scene[each].id for each in group] for group in (subjects, selection))
    return [actor.label for actor in Resolver(scene.geometry, scene.snapshot.view, *ids).many(words)]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("The SOFA", "sofa"),
        ("couch", "sofa"),
        ("cofee table", "coffee table"),
        ("television", "tv"),
        ("chair 1", "chair"),
        ("the blue chair", "chair 2"),
        ("the red chair by the window", "chair"),
        ("the red chair furthest from the window", "chair 3"),
        ("the second chair", "chair 2"),
        ("the chair on the right", "chair"),
        ("the red chairs", "chair, chair 3"),
        ("all chairs except the blue one", "chair, chair 3"),
        ("both cushions", "yellow cushion, white cushion"),
        ("the yellow and white cushions", "yellow cushion, white cushion"),
        ("the sofa and the rug", "sofa, rug"),
        ("the cup on the coffee table", "mug"),
        ("the golden mug", "mug 2"),
        ("the taller lamp", "floor lamp"),
        ("the lamp nearest the bookshelf", "table lamp"),
        ("the table with the lamp", "side table"),
        ("the lights", "table lamp, floor lamp"),
        ("everything on the coffee table", "books, mug"),
        ("the ground", "floor"),
        ("salt and pepper on toast", "Salt and Pepper on Toast"),
        (unicodedata.normalize("NFD", "꽃병 받침"), "꽃병 받침"),
    ],
)
def test_words(scene, words, meant):
    assert labels(scene, words) == meant.split(", ")


@pytest.mark.parametrize(
    ("words", "count"), [("chair", 3), ("the red chair", 2), ("the lamp", 2), ("table", 2), ("the two chairs", 3)]
)
def test_words_that_fit_several_ask(scene, words, count):
    with pytest.raises(Ambiguous) as caught:
        labels(scene, words)
    assert len({each["id"] for each in caught.value.extra["candidates"]}) == count


@pytest.mark.parametrize(
    "words", ["piano", "the green chair", "dining table", "soda", "the mug on the sofa", "it", "four chairs", "a999"]
)
def test_what_is_not_there_is_not_replaced(scene, words):
    with pytest.raises(NotFound):
        labels(scene, words)


def test_pronouns_and_the_selection(scene):
    assert labels(scene, "it", ["mug"], ["sofa"]) == ["mug"]
    assert labels(scene, "this", ["mug"], ["sofa"]) == ["sofa"]
    assert labels(scene, "the other one", ["mug"]) == ["mug 2"]
    assert labels(scene, "the rest", ["chair 2"]) == ["chair", "chair 3"]
    assert labels(scene, "the chair", selection=["chair 3"]) == ["chair 3"]


def test_a_table_is_not_beside_what_stands_on_it(room):
    for place in ("to the left of", "to the right of", "in front of", "behind", "next to"):
        room.refuses(NotFound, "Nothing in the scene fits", "remove", target=f"the coffee table {place} the books")
