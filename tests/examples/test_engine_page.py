import re

from tests.support import ROOT


def test_the_engine_pages_examples_hold(tmp_path, monkeypatch):
    """They continue one another, and assert their own results."""
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/engine.md").read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})
