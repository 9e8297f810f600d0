"""Launches the engine and sees it out. It has a process of its own, with no client for SPEAR's watchdog to kill.

The engine inherits a worker's empty stdin, so a failed assertion throws and does not wait for a key.
"""

import contextlib
import tempfile
from pathlib import Path
from typing import Any

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.spear.hosted.options import SpearOptions, configure, import_spear

QUIT_SECONDS = 10.0


class Keeper:
    def __init__(self, options: SpearOptions) -> None:
        self._spear = import_spear()
        self._config = configure(self._spear, options)
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._process: Any = None

    def launch(self) -> None:
        self.abandon()
        config, settings = self._config, self._config.SPEAR
        game = settings.LAUNCH_MODE == "game"
        for path in [settings.GAME_EXECUTABLE] if game else [settings.EDITOR_EXECUTABLE, settings.EDITOR_UPROJECT]:
            if not path or not Path(path).exists():
                raise Unavailable(f"There is no {path!r} to launch. Check SCENEWRIGHT_SPEAR_LAUNCH and _PROJECT.")
        self._folder = tempfile.TemporaryDirectory(prefix="scenewright-", ignore_cleanup_errors=True)
        config.defrost()
        settings.LAUNCHER.TEMP_DIR = self._folder.name
        config.freeze()
        self._spear.configure_system(config=config)
        launcher = self._spear.Launcher(config=config)
        try:
            launcher.launch()
        except (AssertionError, OSError):
            raise Unavailable(
                "SPEAR cannot launch that. Set SCENEWRIGHT_SPEAR_LAUNCH to a packaged game's .exe, .app or .sh, "
                "or to UnrealEditor together with SCENEWRIGHT_SPEAR_PROJECT."
            ) from None
        self._process = launcher.process

    def running(self) -> bool:
        return not self._ends_within(0)

    def abandon(self) -> None:
        if self.running():
            with contextlib.suppress(Exception):  # It may end by itself meanwhile.
                self._process.terminate()
                if not self._ends_within(QUIT_SECONDS):
                    self._process.kill()
                    self._ends_within(QUIT_SECONDS)
        if self._folder:
            self._folder.cleanup()

    def _ends_within(self, seconds: float) -> bool:
        try:
            if self._process:
                self._process.wait(timeout=seconds)
        except Exception:  # The timeout's class is psutil's, which only SPEAR imports.
            return False
        return True
