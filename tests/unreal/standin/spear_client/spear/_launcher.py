"""Starts the binary inside a packaged game or an editor. It shares the caller's stdin and stdout."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ._client import Client
from ._log import fail, log


def _binary(executable, game):
    """SPEAR never runs a game's outer script, but looks for the one binary that belongs to it."""
    assert executable.is_file() or executable.suffix == ".app"
    assert executable.suffix == {"win32": ".exe", "darwin": ".app"}.get(sys.platform, ".sh" if game else "")
    name, folder = executable.stem, executable.parent
    if sys.platform == "darwin":
        found = list((executable / "Contents" / "MacOS").glob(f"{name}*"))
    elif sys.platform == "win32":
        found = list((folder / name / "Binaries" / "Win64" if game else folder).glob(f"{name}*-Cmd.exe"))
    else:
        found = (folder / name / "Binaries" / "Linux" if game else folder).glob(f"{name}*")
        found = [path for path in found if "." not in path.name and (game or "-" not in path.name)]
    assert len(found) == 1
    return found[0].resolve()


class Launcher:
    def __init__(self, config):
        self._config, self.process = config, None

    def launch(self):
        spear, arguments = self._config.SPEAR, []
        assert spear.LAUNCH_MODE in ("none", "game", "editor")
        if spear.LAUNCH_MODE == "none":
            return
        file = Path(spear.LAUNCHER.TEMP_DIR, spear.LAUNCHER.TEMP_CONFIG_FILE).resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(self._config.dump(), encoding="utf-8")
        game = spear.LAUNCH_MODE == "game"
        if not game:
            assert spear.EDITOR_LAUNCH_MODE in ("editor", "game")
            assert Path(spear.EDITOR_UPROJECT).is_file()
            arguments = [spear.EDITOR_UPROJECT] + ["-game"] * (spear.EDITOR_LAUNCH_MODE == "game")
        binary = _binary(Path(spear.GAME_EXECUTABLE if game else spear.EDITOR_EXECUTABLE), game)
        for name, value in spear.LAUNCHER.COMMAND_LINE_ARGS.items():
            arguments.append(f"-{name}" if value is None else f"-{name}={value}")
        log("Launching ", binary)
        self.process = subprocess.Popen([binary, *arguments, f"-sp-config-file={file}"])

    def connect(self):
        """Tries once when attaching, and for as long as the process lives after a launch."""
        settings = self._config.SPEAR.CLIENT
        deadline = time.monotonic() + settings.INITIALIZE_MAX_TIME_SECONDS
        while True:
            try:
                client = Client(self._config)
                pid = client.call("worker", "get_current_process_id", {})
                break
            except (RuntimeError, TypeError) as error:
                log("Exception: ", error)
            if not self.process or self.process.poll() is not None or time.monotonic() > deadline:
                self.give_up(None, "Could not connect to the server")
            time.sleep(settings.INITIALIZE_SLEEP_TIME_SECONDS)
        if self.process and pid != self.process.pid:
            self.give_up(client, "Another engine is already listening on this port")
        client.start_watchdog()
        return client

    def give_up(self, client, reason):
        if client:
            client.terminate()
        if self.process:
            self.kill()
        fail(reason)

    def terminate(self, client, frames):
        """An engine that cannot run one more frame, as after any error, is killed once the wait is over."""
        if not self.process:
            return
        with suppress(Exception):
            frames.step()
            client.stop_watchdog()
            client.call("worker", "request_exit", {})
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(self._config.SPEAR.LAUNCHER.TERMINATE_MAX_TIME_SECONDS)
        self.kill()

    def kill(self):
        assert self.process
        self.process.kill()
        self.process.wait()
