"""Who may talk to the service: no other site, no rebound name, and with a token set, only those who hold it."""

import hashlib
import hmac
import ipaddress
from urllib.parse import urlsplit

from fastapi import Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.problems import problem
from api.settings import Settings
from scenewright.core.errors import quoted
from scenewright.exchange.bundle import MAX_UPLOAD_BYTES

MAX_BODY_BYTES = 16 << 20
COOKIE = "scenewright_session"
_OPEN_PATHS = ("/", "/healthz", "/v1/session")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def same_secret(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode(errors="replace"))


def cookie_for(token: str) -> str:
    """Cookies reach every port of a host, so the token itself is kept out of them."""
    return hmac.new(token.encode(errors="replace"), b"page", hashlib.sha256).hexdigest()


def _body_limit(path: str) -> int:
    return MAX_UPLOAD_BYTES if path == "/v1/assets" else MAX_BODY_BYTES


def _too_large(limit: int) -> str:
    return f"The body is larger than the limit of {limit >> 20} MB. Send less at once."


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._token = app, settings.token
        self._names = {name.casefold() for name in (*settings.allowed_hosts, settings.host)}
        self._public = not is_loopback(settings.host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = MutableHeaders(scope=scope)
        if refusal := self._refusal(scope["path"], headers):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await refusal(scope, receive, send)
        # `curl -d` labels its JSON as a form. Browsers send such posts across sites too, but with their Origin.
        if headers.get("content-type", "text/plain").startswith(("text/plain", "application/x-www-form-urlencoded")):
            headers["content-type"] = "application/json"
        received, limit = 0, _body_limit(scope["path"])

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").casefold(), headers.get("origin")
        if not self._is_ours(host):
            return problem(403, f"The host {quoted(host)} is not this service's. Add it to SCENEWRIGHT_ALLOWED_HOSTS.")
        if origin is not None and origin.casefold() not in (f"http://{host}", f"https://{host}"):
            return problem(403, f"Requests from the site {quoted(origin)} are refused. Use the service's own page.")
        if self._token and path not in _OPEN_PATHS and not path.startswith("/static/"):
            scheme, _, bearer = headers.get("authorization", "").partition(" ")
            cookie = cookie_parser(headers.get("cookie", "")).get(COOKIE, "")
            by_header = scheme.casefold() == "bearer" and same_secret(bearer.strip(), self._token)
            if not (by_header or same_secret(cookie, cookie_for(self._token))):
                detail = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
                return problem(401, detail, {"WWW-Authenticate": "Bearer"})
        length, limit = headers.get("content-length", ""), _body_limit(path)
        return problem(413, _too_large(limit)) if length.isdecimal() and int(length[:20]) > limit else None

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        # An address cannot be rebound as a name can, so a service that is open to the network takes any.
        return "@" not in host and (is_loopback(name) or name in self._names or (self._public and _is_address(name)))
