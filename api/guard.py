"""Who may talk to the service: no other site, no rebound name, and with a token set, only those who hold it."""

import ipaddress
from urllib.parse import urlsplit

from fastapi import Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.problems import problem
from api.sessions import Sessions, cookie_of, same_secret
from api.settings import Settings
from scenewright.core.addresses import is_loopback
from scenewright.core.errors import quoted

_OPEN_PATHS = ("/", "/healthz", "/v1/session")
_POLICY = (
    "default-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # A browser then refuses to read any string as markup.
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_POLICY_VIOLATION = 1008


def is_open(path: str) -> bool:
    """Whether it needs no token. Every other path does, whatever route is added."""
    return path in _OPEN_PATHS or path.startswith("/static/")


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, sessions: Sessions) -> None:
        self._app, self._token, self._sessions = app, settings.token, sessions
        self._names = {name.casefold() for name in (*settings.allowed_hosts, settings.host)}
        self._public = not is_loopback(settings.host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = MutableHeaders(scope=scope)
        if refusal := self._as_foreign(headers):
            return await refusal(scope, receive, send_with_headers)
        if self._token and not is_open(scope["path"]) and not _bears(headers, self._token):
            if not self._sessions.holds(cookie := cookie_of(HTTPConnection(scope))):
                detail = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
                status = 403 if scope["type"] == "websocket" else 401
                return await problem(status, detail, {"WWW-Authenticate": "Bearer"})(scope, receive, send_with_headers)
            if scope["type"] == "websocket":
                return await self._while_signed_in(cookie, scope, receive, send)
        # `curl -d` labels its JSON as a form. Browsers send such posts across sites too, but with their Origin.
        if headers.get("content-type", "text/plain").startswith(("text/plain", "application/x-www-form-urlencoded")):
            headers["content-type"] = "application/json"
        await self._app(scope, receive, send_with_headers)

    async def _while_signed_in(self, cookie: str, scope: Scope, receive: Receive, send: Send) -> None:
        """Once its page has signed out, a WebSocket closes in place of its next message either way."""
        is_closed = False

        async def is_over() -> bool:
            nonlocal is_closed
            if not is_closed and not self._sessions.holds(cookie):
                is_closed = True
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION, "reason": "Signed out."})
            return is_closed

        async def receive_if_signed_in() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and await is_over():
                return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
            return message

        async def send_if_signed_in(message: Message) -> None:
            if not await is_over():
                await send(message)

        await self._app(scope, receive_if_signed_in, send_if_signed_in)

    def _as_foreign(self, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").casefold(), headers.get("origin")
        if not self._is_ours(host):
            return problem(403, f"The host {quoted(host)} is not this service's. Add it to SCENEWRIGHT_ALLOWED_HOSTS.")
        if origin is not None and origin.casefold() not in (f"http://{host}", f"https://{host}"):
            return problem(403, f"Requests from the site {quoted(origin)} are refused. Use the service's own page.")
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        # An address cannot be rebound as a name can, so a service that is open to the network takes any.
        return "@" not in host and (is_loopback(name) or name in self._names or (self._public and _is_address(name)))


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, bearer = headers.get("authorization", "").encode("latin-1").partition(b" ")  # the bytes as they came
    return scheme.lower() == b"bearer" and same_secret(bearer.strip(), token)
