"""Training needs the `learn` extra. Nothing else does."""

import importlib
import importlib.util

from scenewright.core.errors import Unavailable


def require_extra() -> None:
    importlib.invalidate_caches()  # It may have been installed a moment ago.
    if not all(map(importlib.util.find_spec, ("torch", "stable_baselines3"))):
        raise Unavailable(
            "Training needs an extra. In the project's folder, run `python3 run.py train --help` or "
            '`pip install -e ".[learn]"`, and ask again. No restart is needed.'
        )
