"""How much the service takes at its door: the size and shape of a body, and how many requests of a kind at once."""

import contextlib
import json
import re

import anyio
import numpy as np
from anyio.to_thread import run_sync
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.guard import is_open
from api.problems import problem
from scenewright.core.errors import Busy, quoted
from scenewright.core.quota import Quota
from scenewright.exchange.bundle import MAX_UPLOAD_BYTES
from scenewright.session.archive.form import MAX_ARCHIVE_BYTES

MAX_BODY_BYTES = 16 << 20
MAX_OPEN_BODY_BYTES = 64 << 10  # where no token is needed
# The paths that take files, which their routes spool to disk, and the most bytes for each.
UPLOADS = {"/v1/archives": MAX_ARCHIVE_BYTES, "/v1/assets": MAX_UPLOAD_BYTES, "/v1/trainings": MAX_UPLOAD_BYTES}
MAX_NESTING, MAX_CONTAINERS, MAX_FIELDS = 100, 2_000_000, 10_000  # in JSON: levels; lists and objects; of an object
SILENCE_SECONDS = 60.0
# What each kind is called, how many may run or wait at once, and its methods and paths. The first that fits counts.
AT_ONCE = (
    ("WebSockets", 200, r"WS .*"),
    ("listeners to events", 200, r"GET .*/events"),
    ("uploads", 32, "POST (" + "|".join(map(re.escape, UPLOADS)) + ")"),
    ("photographs", 16, r"POST /v1/scenes/[^/]+/photos"),
    ("pictures", 128, r"GET /v1/(scenes|trainings)/.*\.(png|jpg|webp)"),
    ("exports", 32, r"GET /v1/scenes/[^/]+/[^/]+\.\w+"),
    ("requests", 512, r".*"),
)
MAX_LARGE_BODIES, _LARGE_BYTES = 16, 1 << 20
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}:'))


class Limits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._kinds = [(re.compile(route, re.DOTALL), Quota(name, most)) for name, most, route in AT_ONCE]
        self._large = Quota(f"requests of over {_LARGE_BYTES >> 20} MB", MAX_LARGE_BODIES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        with contextlib.ExitStack() as places:
            try:
                if not is_open(scope["path"]):  # Strangers take no one's place, and health is told under any load.
                    route = f"{scope.get('method', 'WS')} {scope['path']}"
                    places.enter_context(next(quota for each, quota in self._kinds if each.fullmatch(route)).place())
                if scope["type"] == "http":
                    receive = await self._admitted(scope, receive, places)
            except Busy as error:
                return await problem(429, str(error), error="Busy")(scope, receive, send)
            except HTTPException as error:
                return await problem(error.status_code, error.detail, error="InvalidInput")(scope, receive, send)
            except ClientDisconnect:
                return None
            await self._app(scope, receive, send)

    async def _admitted(self, scope: Scope, receive: Receive, places: contextlib.ExitStack) -> Receive:
        """An upload is measured as its route reads it. Any other body is read and checked before a route sees it."""
        headers, path = Headers(scope=scope), scope["path"]
        if (encoding := headers.get("content-encoding", "").casefold()) not in ("", "identity"):
            raise HTTPException(415, f"A body compressed as {quoted(encoding)} is not unpacked. Send it as it is.")
        is_upload = scope["method"] == "POST" and path in UPLOADS
        limit = UPLOADS[path] if is_upload else MAX_OPEN_BODY_BYTES if is_open(path) else MAX_BODY_BYTES
        if (length := headers.get("content-length", "")).isdecimal() and int(length[:20]) > limit:
            raise _too_large(limit)
        measured = _measured(receive, limit)
        if is_upload:
            return measured
        body, has_more, is_large = bytearray(), True, False
        while has_more:
            if (message := await measured())["type"] == "http.disconnect":
                raise ClientDisconnect
            body += message.get("body", b"")
            has_more = message.get("more_body", False)
            if not is_large and (is_large := len(body) > _LARGE_BYTES):
                places.enter_context(self._large.place())
        whole = [bytes(body)]
        if fault := await run_sync(json_fault, whole[0]) if is_large else json_fault(whole[0]):
            raise fault

        async def replayed() -> Message:
            return {"type": "http.request", "body": whole.pop()} if whole else await receive()

        return replayed


def _too_large(limit: int) -> HTTPException:
    size = f"{limit >> 20:,} MB" if limit >> 20 else f"{limit >> 10} kB"
    return HTTPException(413, f"The body is larger than the limit of {size}. Send less at once.")


def _too_many(what: str, limit: int) -> HTTPException:
    return HTTPException(422, f"{what} than the limit of {limit:,}. Send less at once.")


def _measured(receive: Receive, limit: int) -> Receive:
    received, has_more = 0, True

    async def within_limit() -> Message:
        nonlocal received, has_more
        with anyio.move_on_after(SILENCE_SECONDS if has_more else None):
            message = await receive()
            has_more = message.get("more_body", False)
            if (received := received + len(message.get("body", b""))) > limit:
                raise _too_large(limit)
            return message
        raise HTTPException(408, f"No more of the body came within the limit of {SILENCE_SECONDS:g} s. Send it again.")

    return within_limit


def json_fault(body: bytes) -> HTTPException | None:
    """Which limit some JSON is past, found without building it, which can take thirty times its size."""
    if len(body) <= MAX_NESTING:
        return None
    if (encoding := json.detect_encoding(body)) != "utf-8":
        body = body.decode(encoding, "replace").encode()
    if not re.match(rb"\s*[\[{]", body):
        return None
    marks = np.frombuffer(body.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE), np.uint8)
    quotes = marks == ord('"')
    marks = marks[~(np.logical_xor.accumulate(quotes) | quotes)]
    opens, colons = (marks == ord("[")) | (marks == ord("{")), marks == ord(":")
    if np.count_nonzero(opens) > MAX_CONTAINERS:
        return _too_many("The body has more lists and objects", MAX_CONTAINERS)
    depths = np.cumsum(opens.view(np.int8) - ~(opens | colons), dtype=np.int32)
    if depths.max() > MAX_NESTING:
        return HTTPException(400, f"The body is nested past the limit of {MAX_NESTING} levels. Send flatter JSON.")
    if np.count_nonzero(colons) > MAX_FIELDS:
        # Level by level, an object's colons follow its opening brace.
        kept = opens | colons
        by_level = opens[kept][np.argsort(depths[kept].clip(0).astype(np.uint8), kind="stable")]
        if np.diff(np.flatnonzero(by_level), append=len(by_level)).max() - 1 > MAX_FIELDS:
            return _too_many("An object in the body has more fields", MAX_FIELDS)
    return None
