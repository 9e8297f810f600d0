"""The Idempotency-Key header of the IETF draft: a request that is sent again is answered again, and not redone."""

import contextlib
import hashlib
import json
import logging
import re
import zlib
from typing import Any

from anyio import SpooledTemporaryFile
from anyio.to_thread import run_sync
from fastapi import Response
from python_multipart.multipart import parse_options_header
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api import recovery
from api.problems import problem, problem_of
from api.reporting import EVENTS
from api.service import Service
from scenewright.core.errors import Conflict, InvalidInput, ScenewrightError, quoted
from scenewright.store import attempts
from scenewright.store.attempts import Answer, Attempt, Record

_KEY = r'^("[ !#-~]{1,255}"|[!#-~]{1,255})$'
PARAMETER: dict[str, Any] = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Unique to this request, as a UUID is. Sent again with it, the request is not carried out again.",
    "schema": {"type": "string", "pattern": _KEY},
}
_CHANGING_NOTHING = ("/v1/session", "/v1/model/list", "/photos")
_FOR_NOW = (408, 412, 413, 429)  # refusals that need not hold for the next try
_CHUNK = 1 << 20
_log = logging.getLogger(__name__)


def takes_key(method: str, path: str) -> bool:
    changes = method.upper() in ("POST", "PUT", "PATCH", "DELETE")
    return changes and path.startswith("/v1/") and not path.endswith(_CHANGING_NOTHING)


class Idempotency:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service
        self._running: dict[str, str] = {}  # each key's fingerprint

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        attempts.current.set(None)  # A connection's requests can inherit each other's context.
        is_covered = scope["type"] == "http" and takes_key(scope["method"], scope["path"])
        if not (keys := Headers(scope=scope).getlist("idempotency-key") if is_covered else []):
            return await self._app(scope, receive, send)
        if len(keys) > 1 or not re.fullmatch(_KEY, keys[0]):
            detail = "Idempotency-Key should be sent once, and be 1 to 255 ASCII characters, such as a UUID"
            return await problem(400, f"{detail}, not {quoted(', '.join(keys))}.")(scope, receive, send)
        async with SpooledTemporaryFile(_CHUNK) as body:
            try:
                fingerprint = await _read(Request(scope, receive), body)
                response = await self._once(keys[0].strip('"'), fingerprint, scope, _again(body, receive), send)
            except ClientDisconnect:
                return None
            except HTTPException as error:
                response = problem(error.status_code, error.detail, dict(error.headers or {}))
            except ScenewrightError as error:
                response = problem_of(error)
        if response:
            await response(scope, receive, send)

    async def _once(self, key: str, fingerprint: str, scope: Scope, receive: Receive, send: Send) -> Response | None:
        """The answer, unless it has been sent already."""
        if key in self._running:
            _require_same(key, self._running[key], fingerprint)
            raise Conflict(
                f"The request with the Idempotency-Key {quoted(key)} is still running. "
                "Send it again in a moment for its answer.",
                in_progress=True,
            )
        self._running[key] = fingerprint
        try:
            kept = self._service.workspace.store.attempts
            record = await run_sync(kept.get, key) or Record(fingerprint)
            _require_same(key, record.fingerprint, fingerprint)
            if record.answer:
                return _replayed(await run_sync(_response_of, record.answer))
            if record.new_scene:
                return _replayed(await run_sync(recovery.new_scene, self._service, record, scope["path"]))
            attempts.current.set(attempt := Attempt(key, record, kept))
            await self._app(scope, receive, held := _Held(send))
            response = held.response()
            if held.is_whole and self._is_final(response.status_code, attempt.record):
                await run_sync(_keep, attempt, response)
            if held.is_live:
                return None
            return _replayed(response) if record.account or record.job else response
        finally:
            del self._running[key]

    def _is_final(self, status: int, record: Record) -> bool:
        if self._service.is_stopping and not (record.account and status < 300):
            return False  # Stopping may be why it failed.
        return status < 500 and status not in _FOR_NOW


class _Held:
    """An answer, held back so that it is stored before anyone has seen it. Only a stream of events goes out live."""

    def __init__(self, send: Send) -> None:
        self._send, self._parts = send, list[bytes]()
        self._status, self._headers = 500, list[tuple[bytes, bytes]]()
        self.is_live = self.is_whole = False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._status, self._headers = message["status"], list(message.get("headers", ()))
            self.is_live = Headers(raw=self._headers).get("content-type", "").startswith(EVENTS)
        else:
            self._parts.append(message.get("body", b""))
            # A stream ends in a problem when its client leaves, which is the very case for trying again.
            self.is_whole = not (message.get("more_body") or self._parts[-1].startswith(b"event: problem"))
        if self.is_live:
            await self._send(message)

    def response(self) -> Response:
        return _response(self._status, self._headers, b"".join(self._parts))


def _require_same(key: str, first: str, now: str) -> None:
    if first != now:
        raise InvalidInput(
            f"The Idempotency-Key {quoted(key)} was used for another request. "
            "Send the same method, URL and body again, or give this request a key of its own."
        )


def _keep(attempt: Attempt, response: Response) -> None:
    try:
        attempt.note(answer=Answer(response.status_code, response.raw_headers, zlib.compress(response.body, 1)))
    except ScenewrightError as error:  # What it did is stored already, so this is no reason to withhold the answer.
        _log.warning("An answer could not be kept for its Idempotency-Key. %s", error)


def _response_of(answer: Answer) -> Response:
    return _response(answer.status, answer.headers, zlib.decompress(answer.deflated_body))


def _response(status: int, headers: list[tuple[bytes, bytes]], body: bytes) -> Response:
    response = Response(body, status)
    response.raw_headers = list(headers)
    return response


def _replayed(response: Response) -> Response:
    response.raw_headers.append((b"idempotent-replayed", b"true"))
    return response


async def _read(request: Request, into: "SpooledTemporaryFile[bytes]") -> str:
    """Keeps the body, and gives a digest of what the request means."""
    scope, headers = request.scope, request.headers
    manner = "respond-async" in ",".join(headers.getlist("prefer")).lower(), EVENTS in headers.get("accept", "")
    digest = hashlib.sha256(ascii((scope["method"], scope["path"], scope["query_string"], manner)).encode())
    # Clients draw a new boundary for each try of an upload.
    boundary = parse_options_header(headers.get("content-type"))[1].get(b"boundary", b"")
    unhashed = b""
    async for chunk in request.stream():
        await into.write(chunk)
        unhashed += chunk
        if len(unhashed) > _CHUNK:
            *parts, unhashed = unhashed.split(boundary) if boundary else [unhashed]
            whole = max(len(unhashed) - len(boundary), 0)
            digest.update(b"".join([*parts, unhashed[:whole]]))
            unhashed = unhashed[whole:]
    if boundary:
        unhashed = unhashed.replace(boundary, b"")
    elif await into.tell() <= _CHUNK:
        with contextlib.suppress(ValueError, RecursionError):
            unhashed = json.dumps(json.loads(unhashed), sort_keys=True).encode()
    digest.update(unhashed)
    await into.seek(0)
    return digest.hexdigest()


def _again(body: "SpooledTemporaryFile[bytes]", receive: Receive) -> Receive:
    is_over = False

    async def receive_again() -> Message:
        nonlocal is_over
        if is_over:
            return await receive()
        chunk = await body.read(_CHUNK)
        is_over = len(chunk) < _CHUNK
        return {"type": "http.request", "body": chunk, "more_body": not is_over}

    return receive_again
