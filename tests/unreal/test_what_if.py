from PIL import Image

from tools.whatif import asking


def test_what_if_leaves_the_level_alone_until_an_outcome_is_applied(level, monkeypatch):
    monkeypatch.setattr(asking, "picture_of", lambda *_: Image.new("RGB", (16, 9)))
    before = level.person.dump()
    level("what_if", action="drop", target="Crate", height=15, worlds=1)
    assert level.step.result["free"] == ["Crate"]
    assert level.person.dump() == before and not level.person.undo_stack()
    level("apply_outcome", outcome="1")
    after = level.person.dump()
    assert {after[name]["label"] for name in after if after[name] != before[name]} == {"Crate"}
    assert len(level.person.undo_stack()) == 1
    level("undo")
    assert level.person.dump() == before
