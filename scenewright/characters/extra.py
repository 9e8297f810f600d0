"""Training needs the `learn` extra. Nothing else does."""

import importlib
import importlib.util

from scenewright.core.errors import Unavailable, how_to_install


def require_extra() -> None:
    importlib.invalidate_caches()  # It may have been installed a moment ago.
    if not all(map(importlib.util.find_spec, ("torch", "stable_baselines3"))):
        raise Unavailable(f"Training needs an extra. {how_to_install('learn')} No restart is needed.")
