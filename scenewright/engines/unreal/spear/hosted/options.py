"""The user's choices, and SPEAR's configuration made from them."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from scenewright.core.errors import InvalidInput, Unavailable, quoted

VERSION = "v1.1.0"
PYTHON_FIX = "Set SCENEWRIGHT_SPEAR_PYTHON to the python of the environment in which you built SPEAR."


@dataclass(frozen=True)
class SpearOptions:
    python: str | Path | None = None  # the interpreter that has SPEAR; ours if None
    address: str | None = None  # "host:port"; if None, the configuration's or SPEAR's own
    config: str | Path | None = None  # a SPEAR configuration file
    launch: str | Path | None = None  # a packaged game, or with `project` an editor
    project: str | Path | None = None  # a .uproject
    world: Literal["auto", "game", "editor"] = "auto"
    timeout: float = 60.0  # seconds for one call, for loading, and for a thread's turn

    def __post_init__(self) -> None:
        if self.world not in ("auto", "game", "editor"):
            raise InvalidInput(f"SPEAR has no world {quoted(self.world)}. Choose auto, game or editor.")
        if self.project and not self.launch:
            raise InvalidInput("A project needs an editor to open it. Set SCENEWRIGHT_SPEAR_LAUNCH to the editor.")
        if not self.timeout >= 1:
            raise InvalidInput(f"SPEAR's timeout is at least 1 second, not {quoted(self.timeout)}.")
        self.endpoint()

    def endpoint(self) -> tuple[str, int] | None:
        if not self.address:
            return None
        host, _, port = self.address.removeprefix("tcp://").rpartition(":")
        if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 65536:
            raise InvalidInput(
                f"SPEAR's address is a host and a port, as in 127.0.0.1:30000, not {quoted(self.address)}."
            )
        return host.strip("[]"), int(port)


def import_spear() -> Any:
    try:
        import spear
    except ImportError as error:
        raise Unavailable(f"{sys.executable} cannot import SPEAR ({error}). {PYTHON_FIX}") from None
    if not hasattr(spear, "Instance"):
        raise Unavailable(f"The `spear` in {sys.executable} is another project of that name. {PYTHON_FIX}")
    if (version := getattr(spear, "__version__", "of no version")) != VERSION:
        raise Unavailable(f"{sys.executable} has SPEAR {version}. Check out and build {VERSION}: its API differs.")
    if not getattr(spear, "__can_import_spear_ext__", False):
        raise Unavailable("SPEAR's extension is not built. Run tools/install_python_extension.py in its folder.")
    return spear


def configure(spear: Any, options: SpearOptions) -> Any:
    """Not yet frozen."""
    try:
        config = spear.get_config(user_config_files=[str(options.config)] if options.config else [])
    except Exception as error:
        cause = str(error) or "it is missing or malformed"
        raise Unavailable(f"SPEAR cannot read {options.config}: {cause}. Check SCENEWRIGHT_SPEAR_CONFIG.") from None
    config.defrost()
    settings = config.SPEAR
    settings.CLIENT.INTERNAL_TIMEOUT_SECONDS = float(options.timeout)
    if endpoint := options.endpoint():
        settings.CLIENT.RPC_SERVER_ADDRESS, config.SP_SERVICES.RPC_SERVICE.RPC_SERVER_PORT = endpoint
    if options.launch and options.project:
        settings.LAUNCH_MODE, settings.EDITOR_EXECUTABLE = "editor", str(Path(options.launch).absolute())
        settings.EDITOR_UPROJECT = str(Path(options.project).absolute())
        settings.EDITOR_LAUNCH_MODE = "game" if options.world == "game" else "editor"
    elif options.launch:
        settings.LAUNCH_MODE, settings.GAME_EXECUTABLE = "game", str(Path(options.launch).absolute())
    return config
