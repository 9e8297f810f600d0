"""Batches over HTTP: each within a deadline, and with every fault sorted by whether the editor may have acted."""

import contextlib
import hashlib
import json
import secrets
import socket
import threading
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx2

from scenewright.core.errors import InvalidInput, Unavailable, quoted
from scenewright.engines.unreal.link import Lost
from scenewright.engines.unreal.remote_control.replies import Garbled, Reply, split_batch

SETUP = "scenewright remote-control-setup PROJECT"
REFUSED_CLIENT = (
    "Set SCENEWRIGHT_ENGINE_PASSPHRASE to one of the project's Remote Control passphrases, "
    "and check that its Range of Allowlisted Clients includes this machine."
)
PORT = 30010
_CONNECT_SECONDS = 3.0
_LARGEST_ANSWER = 512 << 20


class Item(NamedTuple):
    """One request of a batch."""

    route: str
    body: str  # JSON

    @classmethod
    def of(cls, route: str, /, **body: Any) -> "Item":
        """Raises ValueError for a number that is not finite, which would make the editor refuse the whole batch."""
        return cls(route, json.dumps(body, allow_nan=False, separators=(",", ":")))


def digest(passphrase: str) -> str:
    """The form in which the editor stores a passphrase and expects it."""
    return hashlib.md5(passphrase.encode(errors="surrogateescape"), usedforsecurity=False).hexdigest()


class Wire:
    def __init__(self, url: str, passphrase: str | None, timeout: float) -> None:
        if not 0 < timeout <= 86_400:
            raise InvalidInput(f"The engine's timeout must be more than 0 seconds and at most a day, not {timeout}.")
        self.address = _address(url)
        self.timeout = timeout
        # The editor crashes on a batch that has no Passphrase header.
        self._headers = {"Content-Type": "application/json", "Passphrase": digest(passphrase) if passphrase else "none"}

    @cached_property
    def _client(self) -> httpx2.Client:
        # A connection is used once: on one that a restart had left stale, a write's fate could not be told.
        return httpx2.Client(trust_env=False, limits=httpx2.Limits(max_keepalive_connections=0))

    def batch(self, items: Sequence[Item], seconds: float | None = None) -> list[Reply]:
        """A reply for each item. While the editor is saving, the items at the end that it put off are sent again."""
        seconds = min(seconds or self.timeout, self.timeout)
        deadline, pause = time.monotonic() + seconds, 0.02
        replies: list[Reply] = []
        try:
            while len(replies) < len(items):
                answered = self._exchange(items[len(replies) :], deadline, seconds)
                while answered and answered[-1].busy:
                    answered.pop()
                replies += answered
                if len(replies) < len(items):
                    if time.monotonic() + pause > deadline - seconds / 4:
                        raise Unavailable(
                            "The editor is still saving or collecting garbage. Try again when it is done."
                        )
                    time.sleep(pause)
                    pause = min(2 * pause, 0.5)
        except Unavailable as error:
            if any(reply.ok for reply in replies):
                raise Lost(str(error)) from None
            raise
        return replies

    def _exchange(self, items: Sequence[Item], deadline: float, seconds: float) -> list[Reply]:
        first = 10**8 + secrets.randbelow(10**9)
        ids = range(first, first + len(items))
        # The editor pairs a body with the last id that it has read.
        requests = ",".join(
            f'{{"RequestId":{number},"URL":"{item.route}","Verb":"PUT","Body":{item.body}}}'
            for number, item in zip(ids, items, strict=True)
        )
        reply = self._put(f'{{"Requests":[{requests}]}}'.encode(), deadline, seconds)
        if reply.status in (401, 403):
            raise Unavailable(f"The editor at {self.address} refused this client. {REFUSED_CLIENT}")
        if reply.status == 400 and reply.error():
            raise Unavailable(f"The editor at {self.address} refused a request: {quoted(reply.error())}")
        if reply.ok:
            with contextlib.suppress(Garbled):
                return split_batch(reply.body, ids)
        fault = Unavailable if 300 <= reply.status < 500 or reply.status == 501 else Lost
        raise fault(self._foreign(f"HTTP {reply.status}"))

    def _put(self, content: bytes, deadline: float, seconds: float) -> Reply:
        left = max(deadline - time.monotonic(), 0.01)
        sockets: list[socket.socket] = []
        overdue = threading.Event()

        def note(event: str, details: dict[str, Any]) -> None:
            if event.endswith(("connect_tcp.complete", "start_tls.complete")):
                sockets.append(details["return_value"].get_extra_info("socket"))

        def cut() -> None:
            overdue.set()
            for connection in sockets:
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

        # The client's own timeouts start again with every byte.
        watchdog = threading.Timer(left, cut)
        watchdog.daemon = True
        watchdog.start()
        try:
            with self._client.stream(
                "PUT",
                f"{self.address}/remote/batch",
                content=content,
                headers=self._headers,
                timeout=httpx2.Timeout(left, connect=min(left, _CONNECT_SECONDS)),
                extensions={"trace": note},
            ) as response:
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_ANSWER:
                        raise Lost(self._foreign("an answer without end"))
                if overdue.is_set():  # The cut looks like the end of an answer that gave no length.
                    raise httpx2.ReadTimeout("overdue")
                return Reply(response.status_code, bytes(body))
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise Unavailable(
                f"Nothing answers at {self.address} ({error or 'timed out'}). Open the project in the Unreal editor "
                f"with the Remote Control plugin on: `{SETUP}` shows what it needs, with --network for another machine."
            ) from None
        except httpx2.HTTPError as error:
            if isinstance(error, httpx2.TimeoutException) or overdue.is_set():
                raise Lost(
                    f"The editor at {self.address} did not answer within {seconds:g} s. "
                    "It may be busy, or waiting in a dialog."
                ) from None
            raise Lost(
                f"The connection to {self.address} broke before a whole answer came. Check that the editor is still "
                f"running, and that this is Remote Control's HTTP port, usually {PORT}."
            ) from None
        finally:
            watchdog.cancel()

    def _foreign(self, sign: str) -> str:
        return (
            f"What answers at {self.address} does not speak Remote Control ({sign}). "
            f"Give the editor's HTTP port, usually {PORT}."
        )


def _address(url: str) -> str:
    """The scheme and the port may be left out."""
    if "@" in url:
        raise InvalidInput("The engine's URL takes no name or password. Set SCENEWRIGHT_ENGINE_PASSPHRASE instead.")
    with contextlib.suppress(ValueError, httpx2.InvalidURL):
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        host, extra = parts.hostname or "", parts.path.strip("/") + parts.query + parts.fragment
        if parts.scheme in ("http", "https") and len(host.split()) == 1 and parts.port != 0 and not extra:
            host.encode("idna")
            # The editor listens on IPv4 only, and Windows takes seconds to give up on ::1.
            host = "127.0.0.1" if host == "localhost" else host
            port = parts.port or (PORT if parts.scheme == "http" else None)
            return str(httpx2.URL(scheme=parts.scheme, host=host, port=port))
    raise InvalidInput(f"{quoted(url)} is not the address of an editor. Give one such as http://127.0.0.1:{PORT}.")
