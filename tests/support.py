"""What several test modules need from the machine."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def require(available, reason):
    """Skips for want of something that a bare machine lacks. CI installs everything, so there it fails instead."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_data(relative):
    path = ROOT.parent / "shared" / "data" / relative
    require(path.exists(), f"outside test data is missing: ../shared/data/{relative}")
    return path
