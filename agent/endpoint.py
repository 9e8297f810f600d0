"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import concurrent.futures
import contextlib
import re
import threading
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from agent.stream import Turn
from agent.usage import model_call
from scenewright.core.addresses import is_loopback
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import InvalidInput, NotFound, Unavailable
from scenewright.core.redaction import conceal, shareable

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.chat import ChatCompletionChunk

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_MODEL = "gpt-5.4-mini"
RETRY_WAITS = (0.5, 1.0, 3.0)
# A server on a laptop may load its model and read the whole prompt before it sends a byte.
SILENCE_SECONDS = 180.0
_TURN_SECONDS = 600.0
_LISTING_SECONDS = 10.0
_LONGEST_WAIT = 30.0
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}
_OPENAI_HEADERS = {"openai-organization", "openai-project"}

_T = TypeVar("_T")


class _Passing(Unavailable):
    """A failure that may not happen again; `extra["wait"]` is the pause that the server asked for."""


def normal_url(base_url: str) -> str:
    """One spelling for each endpoint, since keys are kept by it. Errors do not echo it, as it may hold a secret."""
    try:
        parts = urlsplit(base_url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not base_url.strip().isprintable() or " " in parts.netloc:
        raise InvalidInput("The endpoint must be an http or https address, such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InvalidInput("The endpoint's address must hold no login, ? or #. Give the key separately.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


class Endpoint:
    """With no `model`, the first that the endpoint lists is taken."""

    def __init__(self, base_url: str, model: str | None, key: str | None, takes_pictures: bool = False) -> None:
        conceal(key)
        self.base_url, self._key = base_url, key
        self.takes_pictures = takes_pictures  # until it has refused one
        self.model = model or (OPENAI_MODEL if base_url == OPENAI_URL else "")
        self.problem: str | None = None
        self._asks_for_usage = True  # until it has refused to be asked
        self._on_this_computer = is_loopback(urlsplit(base_url).hostname or "")

    @property
    def destination(self) -> str:
        where = "on this computer" if self._on_this_computer else "over the network"
        if not self._on_this_computer and self.base_url.startswith("http:"):
            where += ", unencrypted"
        pictures = "So do pictures of it, when the model asks." if self.takes_pictures else "No pictures are sent."
        return f"Requests and descriptions of the scene go to {self.base_url}, {where}. {pictures}"

    def check(self, cancel: CancelToken) -> None:
        """Settles which model is used, and notes in `problem` why the endpoint cannot be."""
        try:
            listed = self.list_models(cancel)
        except NotFound:
            listed = ["default"]  # A server of one model may have no list, and then takes any name.
        except Unavailable as error:
            self.problem = str(error)
            return
        self.model = self.model or next(iter(listed), "")
        self.problem = None if self.model else f"{self.base_url} lists no models. Install one there, or name one."

    def list_models(self, cancel: CancelToken) -> list[str]:
        async def listing(client: "AsyncOpenAI") -> list[str]:
            return [
                shareable(model.id) for model in (await client.models.list()).data or [] if isinstance(model.id, str)
            ]

        return self._ask(listing, _LISTING_SECONDS, cancel)

    def turn(self, messages: list[Any], tools: list[Any], cancel: CancelToken, progress: Callable[[str], None]) -> Turn:
        """The model's next turn, whole. A broken one is thrown away and asked for again."""
        if not self.model:
            self.check(cancel)
            if self.problem:
                raise Unavailable(self.problem)

        async def streaming(client: "AsyncOpenAI") -> Turn:
            turn = Turn()
            chunks = await self._stream(client, model=self.model, messages=messages, tools=tools)
            async with chunks:
                async for chunk in chunks:
                    turn.add(chunk.to_dict(warnings=False))
            if turn.finish_reason is None:
                raise _Passing(f"The answer from {self.base_url} broke off before its end. Try again.")
            return turn

        waits = iter(RETRY_WAITS)
        while True:
            try:
                with model_call() as call:
                    turn = self._ask(streaming, _TURN_SECONDS, cancel)
                    call.tokens = turn.tokens
            except (Unavailable, NotFound) as error:
                asked = error.extra.get("wait", 0.0)
                if not isinstance(error, _Passing) or (wait := next(waits, None)) is None or asked > _LONGEST_WAIT:
                    self.problem = str(error)
                    raise Unavailable(self.problem) from None
                progress("The model did not answer; trying again")
                cancel.sleep(max(wait, asked))
            else:
                self.problem = None
                return turn

    async def _stream(self, client: "AsyncOpenAI", **request: Any) -> "AsyncStream[ChatCompletionChunk]":
        """A stream counts its tokens only if asked to, and some servers refuse the option that asks."""
        import openai

        create: Callable[..., Awaitable[AsyncStream[ChatCompletionChunk]]] = client.chat.completions.create
        try:
            if self._asks_for_usage:
                return await create(**request, stream=True, stream_options={"include_usage": True})
        except openai.APIStatusError as error:
            if error.status_code != 422 and not re.search("stream_?options|include_?usage", str(error), re.IGNORECASE):
                raise
        chunks = await create(**request, stream=True)
        self._asks_for_usage = False
        return chunks

    def _ask(self, work: Callable[["AsyncOpenAI"], Awaitable[_T]], seconds: float, cancel: CancelToken) -> _T:
        """Runs `work` on a thread and event loop of its own: only there can a stop close a silent connection."""
        outcome: concurrent.futures.Future[_T] = concurrent.futures.Future()

        async def attempt() -> None:
            try:
                async with self._client() as client, asyncio.timeout(seconds):
                    result = await work(client)
                outcome.set_result(result)
            except Exception as error:
                outcome.set_exception(self._explained(error))

        async def attempt_until_stopped() -> None:
            task = asyncio.create_task(attempt())
            while not task.done() and not cancel.cancelled:
                await asyncio.wait([task], timeout=0.05)

        threading.Thread(target=lambda: asyncio.run(attempt_until_stopped()), name="endpoint", daemon=True).start()
        while not concurrent.futures.wait([outcome], timeout=0.05).done:
            cancel.check()
        return outcome.result()

    def _client(self) -> "AsyncOpenAI":
        import httpx2
        import openai

        allowed = _PLAIN_HEADERS | (_OPENAI_HEADERS if self.base_url == OPENAI_URL else set())

        async def scope(request: httpx2.Request) -> None:
            # The SDK adds keys, an organisation and whole headers from the environment, whatever the address.
            for name in set(request.headers) - allowed:
                del request.headers[name]
            if self._key:
                request.headers["Authorization"] = f"Bearer {self._key}"

        transport = openai.DefaultAsyncHttpxClient(
            follow_redirects=False, trust_env=not self._on_this_computer, event_hooks={"request": [scope]}
        )
        timeout = httpx2.Timeout(SILENCE_SECONDS, connect=5.0)
        return openai.AsyncOpenAI(
            base_url=self.base_url, api_key="unused", http_client=transport, timeout=timeout, max_retries=0
        )

    def _explained(self, error: Exception) -> Exception:
        import httpx2
        import openai

        url, cause = self.base_url, error.__cause__
        if isinstance(error, Unavailable):
            return error
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            return Unavailable(
                f"The model at {url} cannot be reached ({self._safe(cause) or 'no answer'}). "
                "Check that it is running and that the address is right, or choose another model."
            )
        if isinstance(error, TimeoutError | openai.APITimeoutError):
            return Unavailable(f"The model at {url} took too long to answer. Try again, or choose a quicker one.")
        if isinstance(error, openai.APIConnectionError):
            return _Passing(f"The connection to {url} broke off. Try again.")
        if isinstance(error, openai.APIStatusError):
            return self._refusal(error)
        if isinstance(error, openai.APIError):
            return _Passing(f"The model at {url} failed while answering: {self._safe(error.message)}")
        # Broken JSON is also how a stream looks that was cut in the middle of a line.
        return _Passing(f"The answer from {url} is not that of an OpenAI-compatible endpoint. Check the address.")

    def _refusal(self, error: Any) -> Exception:
        code, body = error.status_code, error.body
        said = self._safe(body.get("message", body) if isinstance(body, dict) else body or "no reason given")
        start = f"{self.base_url} answered {code}"
        if code < 400:
            return Unavailable(f"{start}, a redirect, which is not followed. Give the address that it leads to.")
        if code in (401, 403):  # Its own words are left out, since they often quote part of the key.
            return Unavailable(f"{start}: {'it refused the key' if self._key else 'it needs a key'}. Give a valid one.")
        if code in (404, 405, 501):
            return NotFound(f"{start} ({said}). Check the model's name and the address, which usually ends in /v1.")
        if code in (408, 409, 429) or code >= 500:
            wait = 0.0
            with contextlib.suppress(ValueError):
                wait = float(error.response.headers.get("retry-after", 0))
            return _Passing(f"{start} ({said}). Try again later.", wait=wait)
        return Unavailable(f"{start} ({said}). Check that the model can call tools, or choose another.")

    def _safe(self, said: object) -> str:
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        return " ".join(text.split())[:300]
