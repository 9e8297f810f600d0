import logging

import huggingface_hub
import pytest

from scenewright.assets import synonyms
from scenewright.assets.names import kind_named, require_kind, search_kinds
from scenewright.core.errors import NotFound, Unavailable
from scenewright.core.meaning import Embedder, meaning
from tests.scene.furnished import Furnished


@pytest.fixture(scope="module")
def scene(library):
    scene = (
        Furnished(library).put("sofa").put("teddy bear", 200, color="green").put("dining table", 400).put("stool", 600)
    )
    return scene.put("potted plant", 800).put("rabbit", 1000, kind="cube").put("cat", 1200, kind="cube")


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Couches", "sofa"),
        ("a nice bottle of wine", "wine_bottle"),
        ("a glass of milk", "glass"),
        ("cup of tea", "cup"),
        ("boxes of tissues", "tissue_box"),
        ("a slice of cheese", "cheese"),
        ("a bunch of bananas", "banana"),
        ("chest of drawers", "dresser"),
        ("dining room table", "dining_table"),
        ("bedroom mirror", "mirror"),
    ],
)
def test_assets_by_name(no_word_model, words, kind):
    assert require_kind(words).kind == kind


def test_adjectives_and_mount_of_an_asset():
    assert require_kind("a big dark blue wooden chair") == ("chair", "dark blue", "oak", 1.4)
    kinds = [require_kind("lamp", mount).kind for mount in (None, "surface", "wall")]
    assert kinds == ["floor_lamp", "table_lamp", "wall_lamp"]


def test_unlisted_synonyms_and_slips(word_model, scene):
    assert not kind_named("plushie") and require_kind("a red plushie")[:2] == ("teddy_bear", "red")
    assert require_kind("chiar").kind == "chair"
    meant = [scene.meant(words) for words in ("the green plushie", "the red plushie", "the bunny", "the sifa")]
    assert meant == ["teddy bear", "-", "rabbit", "sofa"]


@pytest.mark.parametrize(
    "words", ["dog", "pool table", "piano stool", "planet", "tablecloth", "sofa cover", "painter", "box of sofas", ""]
)
def test_what_is_absent_stays_absent(word_model, scene, words):
    assert scene.meant(words) == "-"
    with pytest.raises(NotFound):
        require_kind(words)


def test_a_listed_word_is_only_suggested(word_model, scene):
    with pytest.raises(NotFound, match="Did you mean sofa"):
        scene.resolver().many("the armchair")


@pytest.mark.parametrize(
    ("wish", "kind"), [("something to sit on", "chair"), ("to tell the time", "clock"), ("for sleeping", "bed")]
)
def test_assets_by_purpose(word_model, wish, kind):
    assert kind in search_kinds(wish, 3)


def test_listed_words_never_wait_for_the_model(scene, monkeypatch):
    monkeypatch.setattr(meaning, "embedder", None)
    assert scene.meant("the top of the couch nearest the green teddy") == "sofa"
    assert require_kind("red roll of toilet paper").kind == "toilet_paper"


def test_vectors_are_kept_for_later_starts(word_model, tmp_path, monkeypatch):
    embedder = Embedder(meaning.folder)
    monkeypatch.setattr(embedder, "folder", tmp_path)
    rows = embedder.table(["sofa", "couch", "spoon"])
    assert rows[0] @ rows[1] > 0.7 > 0.4 > rows[0] @ rows[2]
    monkeypatch.setattr(embedder, "_vector", None)
    assert (embedder.table(["sofa", "couch", "spoon"]) == rows).all()


def test_a_failed_download_leaves_the_lists(no_word_model, scene, monkeypatch):
    def fail(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(Unavailable, match="only listed synonyms"):
        synonyms.prepare()
    assert [scene.meant(words) for words in ("couch", "cuoch", "plushie")] == ["sofa", "sofa", "-"]
    assert search_kinds("couch", 1) == ["sofa"]


def test_a_damaged_model_is_reported_once(no_word_model, scene, caplog):
    (meaning.folder / "onnx").mkdir(parents=True)
    for file in ("tokenizer.json", "onnx/model_quantized.onnx"):
        (meaning.folder / file).write_text("damaged")
    with caplog.at_level(logging.WARNING):
        assert [scene.meant(words) for words in ("plushie", "dog", "couch")] == ["-", "-", "sofa"]
    assert len(caplog.records) == 1 and "Delete" in caplog.text
