"""Runs the service on a port, and keeps the terminal informed."""

import contextlib
import errno
import gc
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable

import uvicorn
from rich.console import Console

from api import logs, shutdown
from api.app import create_app
from api.editing import address_file
from api.service import Service
from api.settings import DEFAULT_PORT, Settings
from api.terminal import follow_model
from scenewright.core import workers
from scenewright.core.addresses import is_loopback
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import InvalidInput, Unavailable

_PORTS_TRIED = 20


def serve(settings: Settings, console: Console, guest: Callable[[str], None] | None = None) -> None:
    """Runs until it is interrupted or, given a `guest` to call with its address, until that returns.

    A guest brings its own model, so ours is loaded only if someone chats.
    """
    if not is_loopback(settings.host) and not settings.token:
        raise InvalidInput(
            f"Anyone who can reach {settings.host} could edit and read everything. Set SCENEWRIGHT_TOKEN."
        )
    logs.configure(settings)
    if settings.log_format == "json":
        console = Console(file=logs.Notices(), markup=False, highlight=False, soft_wrap=True, force_terminal=False)
    shutdown.stop_on_signals()
    _put_edits_first()
    with Service(settings) as service, _listen(settings) as listener:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        address_file(settings.data_dir).write_text(url, encoding="utf-8")
        service.stay()
        stopping = CancelToken()
        if guest is None:
            threading.Thread(target=_accompany, args=(service, console, stopping), daemon=True).start()
        config = uvicorn.Config(
            create_app(service),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws_per_message_deflate=False,  # JPEG does not compress.
            ws_max_size=1 << 20,
            timeout_graceful_shutdown=int(shutdown.CUT_AT),
        )
        console.print(f"Scenewright is at {url} (Ctrl+C stops it). Scenes are kept in {settings.data_dir}")
        if not settings.no_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        try:
            with contextlib.suppress(KeyboardInterrupt):
                server = shutdown.Server(config, service)
                if guest:
                    threading.Thread(target=_entertain, args=(server, guest, url), daemon=True).start()
                server.run([listener])
        finally:
            stopping.cancel()
            address_file(settings.data_dir).unlink(missing_ok=True)


def _put_edits_first() -> None:
    # An edit lets go of the GIL dozens of times, and beside a long computation waits this long for it each time.
    sys.setswitchinterval(0.001)
    gc.freeze()  # A full collection stops every thread, and need not go through the modules.
    workers.niceness = 5  # Without a GPU, viewers would keep every core drawing.


def _entertain(server: uvicorn.Server, guest: Callable[[str], None], url: str) -> None:
    try:
        guest(url)
    finally:
        server.should_exit = True


def _accompany(service: Service, console: Console, stopping: CancelToken) -> None:
    service.warm_up()
    with contextlib.suppress(Unavailable):
        if advice := service.workspace.renderer.info().advice:
            console.print(advice)
    follow_model(service.models.status, console, stopping)


def _listen(settings: Settings) -> socket.socket:
    """Without a port of the operator's choosing, the first free one from the default on."""
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if settings.port is None else [settings.port]
    for port in ports:
        # Naming the protocol makes asyncio turn off Nagle's delay.
        listener = socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET, proto=socket.IPPROTO_TCP)
        try:
            if sys.platform != "win32":  # There, it would share a port that is in use.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind((settings.host, port))
            listener.listen()
            return listener
        except OSError as error:
            listener.close()
            if error.errno not in (errno.EADDRINUSE, errno.EACCES) or port == ports[-1]:
                cause = f"Cannot listen on {settings.host}, port {port}: {error.strerror}."
                raise Unavailable(f"{cause} Choose another with --host or --port.") from None
    raise AssertionError("no port was tried")


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or any(name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
