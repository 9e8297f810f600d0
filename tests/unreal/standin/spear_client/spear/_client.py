"""The connection, with the habits of SPEAR's compiled client."""

import os
import select
import socket
import threading
import time
import weakref

from ._wire import Channel

WATCHDOG_VARIABLE = "SPEAR_STANDIN_CLIENT_WATCHDOG_SECONDS"


class Client:
    def __init__(self, config):
        settings = config.SPEAR.CLIENT
        address, port = settings.RPC_SERVER_ADDRESS, config.SP_SERVICES.RPC_SERVICE.RPC_SERVER_PORT
        if not isinstance(address, str) or not isinstance(port, int):
            raise TypeError("incompatible function arguments")
        if not settings.SUPPRESS_DEFAULT_LOGGING:
            print("[SPEAR | client] Connecting", flush=True)
        self._timeout, self._number, self._stopped = int(settings.INTERNAL_TIMEOUT_SECONDS), 0, threading.Event()
        try:
            link = socket.create_connection((address, port), timeout=max(self._timeout, 0.1))
        except OSError as error:
            raise RuntimeError(f"rpc::system_error: {error}") from None
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._channel = Channel(link)
        self.terminate = weakref.finalize(self, _hang_up, link, self._stopped)

    def set_timeout(self, milliseconds):
        self._timeout = milliseconds // 1000
        self._channel.link.settimeout(self._timeout)

    def start_watchdog(self):
        patience = float(os.environ.get(WATCHDOG_VARIABLE, 2.0))
        threading.Thread(target=_watch, args=(self._channel.link, self._stopped, patience), daemon=True).start()

    def stop_watchdog(self):
        self._stopped.set()

    def call(self, mode, name, arguments):
        """A lost connection shows only as a timeout, and a call that timed out may still be carried out."""
        if not self.terminate.alive:
            raise RuntimeError("The client has been terminated")
        self._number += 1
        deadline = time.monotonic() + self._timeout
        try:
            self._channel.send([self._number, mode, name, arguments])
            while self._timeout:
                if (answer := self._channel.take()) is None:
                    self._channel.fill()
                elif answer[0] == self._number:
                    return answer[1]
        except OSError:
            time.sleep(max(0, deadline - time.monotonic()))
        raise RuntimeError(f"rpc::timeout: Timeout of {self._timeout * 1000}ms while calling 'rpc_server.call'")


def _hang_up(link, stopped):
    stopped.set()
    link.close()


def _watch(link, stopped, patience):
    while not stopped.wait(min(patience / 4, 0.5)):
        if _is_lost(link) and not stopped.wait(patience):
            os._exit(1)


def _is_lost(link):
    try:
        return bool(select.select([link], [], [], 0)[0]) and not link.recv(1, socket.MSG_PEEK)
    except (TimeoutError, BlockingIOError):  # The caller took the answer first.
        return False
    except (OSError, ValueError):
        return True
