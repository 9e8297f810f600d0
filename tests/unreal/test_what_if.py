import numpy as np


def test_what_if_leaves_the_level_alone_until_an_outcome_is_applied(level, monkeypatch):
    suns = []

    def render(snapshot, view, width, height, **_):
        suns.append(snapshot[level["Sun"].id].lights[0].intensity)
        return np.zeros((height, width, 3), np.uint8)

    monkeypatch.setattr(level.workspace.renderer, "render", render)
    before = level.person.dump()
    level("what_if", action="drop", target="Crate", height=15, worlds=1)
    assert level.step.result["free"] == ["Crate"] and min(suns) > 10_000 > level["Sun"].lights[0].intensity
    assert level.person.dump() == before and not level.person.undo_stack()
    level("apply_outcome", outcome="1")
    after = level.person.dump()
    assert {after[name]["label"] for name in after if after[name] != before[name]} == {"Crate"}
    assert len(level.person.undo_stack()) == 1
    level("undo")
    assert level.person.dump() == before
