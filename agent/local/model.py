"""The local model as the service sees it: getting ready in the background, then answering."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent.local.decoding import Reply, choose
from agent.local.prompt import prefix
from agent.local.server import Candidate, Token
from agent.local.trained import adapter
from agent.usage import Tokens, model_call
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, ScenewrightError, Unavailable
from scenewright.core.workers import Worker

# For each step of progress. At low priority on a busy machine, one may be long.
_STEP_SECONDS = 1800
_REPLY_SECONDS = 180
# By default, OpenMP threads that wait for each other spin for milliseconds, on a core that the renderer could use.
BRIEF_SPINNING = {"GOMP_SPINCOUNT": "3000"}
_PUT_AWAY = "The local model was put away. Send the request again."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class State:
    detail: str
    progress: float | None = None
    ready: bool = False
    failed: bool = False


class LocalModel:
    """`model` is our own, a name on the Hugging Face Hub, or the path of a GGUF file or a folder of safetensors."""

    def __init__(self, model: str, cache_dir: Path) -> None:
        self.model, self._cache_dir = model, cache_dir
        self.state = State("Not started")
        self._lock = threading.Lock()
        self._closing = CancelToken()
        self._loader: threading.Thread | None = None
        self._worker: Worker | None = None

    def start(self) -> None:
        """Begins to load, unless that is under way or has succeeded."""
        with self._lock:
            if not self._closing.cancelled and (self._loader is None or self.state.failed):
                self.state = State("Loading the model")
                self._loader = threading.Thread(target=self._load, name="local model", daemon=True)
                self._loader.start()

    def wait(self, cancel: CancelToken, progress: Callable[[str, float | None], None]) -> None:
        """Returns once the model is ready. A load that had failed is tried again."""
        self.start()
        told = None
        while not (state := self.state).ready:
            if state.failed:
                raise Unavailable(state.detail)
            if state != told:
                progress(state.detail, state.progress)
                told = state
            cancel.sleep(0.1)

    def choose(self, request: str, begun: str, texts: Iterable[str], cancel: CancelToken) -> Reply:
        """Which of `texts` the model writes next, in a reply to `request` that has `begun` so."""
        worker = self._worker
        assert worker, "wait comes first"

        def next_token(written: str, grammar: str) -> Token:
            self._check_open()
            cancel.check()  # Between tokens: within one, a stop would end the process, which takes seconds to load.
            arguments = (request, begun + written, grammar)
            token: Token = worker.call("next_token", *arguments, timeout=_REPLY_SECONDS, cancel=self._closing)
            # Its steps are one answer, so the prompt that they share counts once.
            read, cached, written_before = call.tokens or Tokens(token.cached, token.cached)
            call.tokens = Tokens(read + token.read, cached, written_before + 1)
            return token

        try:
            with model_call() as call:
                return choose(texts, next_token)
        finally:
            self._check_open()

    def continuation(self, prompt: str, tokens: Sequence[int], cancel: CancelToken) -> list[list[Candidate]]:
        """Of the trained model: each token of the likeliest reply that begins with `tokens`, and then its rivals."""
        worker = self._worker
        assert worker, "wait comes first"
        self._check_open()
        cancel.check()
        try:
            with model_call() as call:
                asked = ("continuation", prompt, list(tokens))
                steps, read, cached = worker.call(*asked, timeout=_REPLY_SECONDS, cancel=self._closing)
                call.tokens = Tokens(read + cached, cached, len(steps))
                return list(steps)
        finally:
            self._check_open()

    def close(self) -> None:
        with self._lock:
            self._closing.cancel()
        if self._loader:
            self._loader.join()
        self.state = State(_PUT_AWAY, failed=True)
        if self._worker:
            self._worker.close()

    def _check_open(self) -> None:
        if self._closing.cancelled:
            if self._worker:  # A request that was waiting for its turn may have started the process again.
                self._worker.close()
            raise Unavailable(_PUT_AWAY)

    def _load(self) -> None:
        try:
            kind, given = ("Adapted", adapter.SHIPPED) if self.model == adapter.NAME else ("Llama", prefix())
            hosted = (f"agent.local.server:{kind}", self.model, self._cache_dir, given)
            worker = self._worker = Worker("local model", *hosted, environment=BRIEF_SPINNING)
            if not worker.call("load", timeout=_STEP_SECONDS, cancel=self._closing):
                self._prepare(worker)
                if not worker.call("load", timeout=_STEP_SECONDS, cancel=self._closing):
                    raise Unavailable(f"What was saved in {self._cache_dir} cannot be read back. Check its free space.")
            self.state = State("Ready", ready=True)
        except Cancelled:
            return
        except Exception as error:
            if not isinstance(error, ScenewrightError):
                _log.exception("The local model could not be loaded")
            if self._worker:
                self._worker.close()
            self.state = State(str(error), failed=True)

    def _prepare(self, worker: Worker) -> None:
        with contextlib.closing(worker):  # It ends at low priority, so a fresh process does the serving.
            for detail, fraction in worker.stream("prepare", timeout=_STEP_SECONDS, cancel=self._closing):
                self.state = State(detail, fraction)
                self._closing.check()
        self.state = State("Loading the model")
