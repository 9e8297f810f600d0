"""llama.cpp in a worker process: with our adapter, or with a prompt prefix that is read once and kept on disk."""

import contextlib
import hashlib
import json
import math
import os
import secrets
import sys
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from agent.local import weights
from agent.local.trained.prompt import END
from scenewright.core.errors import Unavailable

_ROOM_AFTER_PREFIX = 512
_ADAPTED_CONTEXT = 1536  # An emoji may be four tokens.
_LONGEST_REPLY, _RIVALS = 120, 4
_TOKENS_AT_ONCE = 128
_PREFIXES_KEPT = 3
_REQUEST_MARK = "@@request@@"
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


@dataclass(frozen=True)
class Token:
    text: str  # empty at the end of a reply
    probability: float  # as the model gave it, before the grammar had its say
    read: int = 0  # how many tokens of the prompt were read for it
    cached: int = 0  # and how many were held already


class Candidate(NamedTuple):
    id: int
    text: str
    probability: float


def start_llama(gguf: Path, context: int, key: str, slots: Path, adapter: Path | None = None) -> Any:
    """A server for one request at a time, on a loopback port that wants `key`."""
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(gguf)
    params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(adapter))] if adapter else []
    params.api_keys = [key]
    params.ui = False
    params.n_ctx = context
    params.n_ubatch = _TOKENS_AT_ONCE
    params.verbosity = 1
    params.warmup = False
    params.fit_params = False
    params.slot_save_path = f"{slots}{os.sep}"
    # On a CPU these three are quicker, and keep second copies of the weights and the prefix out of memory.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    params.cache_ram_mib = 0
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        raise Unavailable(
            f"llama.cpp could not load {gguf}. Check that memory is free; if the file is damaged, delete it."
        ) from None


class Hosted:
    def __init__(self, name: str, cache_dir: Path) -> None:
        self._name, self._cache_dir = name, cache_dir
        self._gguf = weights.gguf_path(name, cache_dir)
        self._key = secrets.token_urlsafe()
        self._server: Any = None

    def prepare(self) -> Iterator[weights.Progress]:
        """The slow work of a first start. Priority cannot be raised again, so this process must not go on to serve."""
        _lower_priority()
        try:
            yield from self.obtain()
        except OSError as error:
            raise Unavailable(f"The model could not be stored in {self._cache_dir}: {error.strerror}.") from None

    def obtain(self) -> Iterator[weights.Progress]:
        return weights.obtain(self._name, self._cache_dir)

    def _post(self, route: str, **body: object) -> Any:
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = urllib.request.Request(self._server.listening_address + route, json.dumps(body).encode(), headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return json.loads(response.read().decode(errors="replace"))
        except urllib.error.HTTPError as error:
            reason = json.load(error)["error"]["message"]
            raise Unavailable(f"The local model could not answer: {reason}") from None


class Adapted(Hosted):
    """A base model with an adapter."""

    def __init__(self, name: str, cache_dir: Path, adapter: Path) -> None:
        super().__init__(name, cache_dir)
        self._adapter = adapter

    def load(self) -> bool:
        """Gets ready to serve, or says False if `prepare` must run first."""
        if self._server is None and self._gguf.exists():
            self._server = start_llama(self._gguf, _ADAPTED_CONTEXT, self._key, self._cache_dir, self._adapter)
        return self._server is not None

    def continuation(self, prompt: str, tokens: Sequence[int]) -> tuple[list[list[Candidate]], int, int]:
        """Each token of the likeliest reply that begins with `tokens`, and after it its rivals. Then how many tokens
        were read, and how many were held already."""
        if not self.load():  # This process may replace one that crashed.
            raise Unavailable(f"{self._gguf} is gone. Start Scenewright again.")
        asked = {"prompt": [prompt, *tokens], "temperature": 0, "n_predict": _LONGEST_REPLY, "n_probs": 1 + _RIVALS}
        reply = self._post("/completion", **asked)
        steps = [
            [Candidate(each["id"], each["token"] or END, math.exp(each["logprob"])) for each in step["top_logprobs"]]
            for step in reply.get("completion_probabilities", ())
        ]
        return steps, reply["timings"]["prompt_n"], reply["timings"]["cache_n"]


class Llama(Hosted):
    """Any model. `prefix` is the chat that comes before every request."""

    def __init__(self, name: str, cache_dir: Path, prefix: Sequence[dict[str, str]]) -> None:
        super().__init__(name, cache_dir)
        self._prefix = list(prefix)
        self._before = self._after = ""

    def obtain(self) -> Iterator[weights.Progress]:
        yield from super().obtain()
        saved = self._saved_prefix()
        with (yield from weights.locked(saved)):
            if not saved.exists():
                yield from self._read_prefix(saved)

    def load(self) -> bool:
        """Gets ready to serve, or says False if `prepare` must run first."""
        if not self._gguf.exists() or not (saved := self._saved_prefix()).exists():
            return False
        self._start()
        try:
            self._post("/slots/0?action=restore", filename=saved.name)
        except Unavailable:
            saved.unlink(missing_ok=True)
            return False
        with contextlib.suppress(OSError):
            saved.touch()
        return True

    def next_token(self, request: str, begun: str, grammar: str) -> Token:
        """The likeliest that `grammar` allows, in a reply to `request` that has `begun` so."""
        if self._server is None and not self.load():  # This process replaces one that crashed.
            self._start()
        prompt = self._before + request + self._after + begun
        reply = self._post("/completion", prompt=prompt, grammar=grammar, temperature=0, n_predict=1, n_probs=1)
        chosen, counts = reply.get("completion_probabilities"), reply["timings"]
        probability = math.exp(chosen[0]["logprob"]) if chosen else 0.0
        return Token(reply["content"], probability, counts["prompt_n"], counts["cache_n"])

    def _saved_prefix(self) -> Path:
        file = self._gguf.stat()
        identity = json.dumps([str(self._gguf), file.st_size, file.st_mtime_ns, version("xllamacpp"), self._prefix])
        return self._cache_dir / f"{self._gguf.stem}.{hashlib.sha256(identity.encode()).hexdigest()[:16]}.prefix"

    def _start(self) -> None:
        if self._server is not None:
            return
        # Memory is set aside before the tokenizer can be asked, so the prefix's length is estimated from above.
        estimate = sum(len(message["content"]) // 3 + 6 for message in self._prefix)
        self._server = start_llama(self._gguf, estimate + _ROOM_AFTER_PREFIX, self._key, self._cache_dir)
        chat = [*self._prefix, {"role": "user", "content": _REQUEST_MARK}]
        text = self._post("/apply-template", messages=chat, chat_template_kwargs={"enable_thinking": False})["prompt"]
        self._before, _, self._after = text.partition(_REQUEST_MARK)

    def _read_prefix(self, saved: Path) -> Iterator[weights.Progress]:
        doing = "Showing the model its tools (needed only once)"
        yield doing, 0.0
        self._start()
        tokens = self._post("/tokenize", content=self._before, add_special=True)["tokens"]
        for end in range(_TOKENS_AT_ONCE, len(tokens) + _TOKENS_AT_ONCE, _TOKENS_AT_ONCE):
            self._post("/completion", prompt=tokens[:end], n_predict=1)
            yield doing, min(end / len(tokens), 1.0)
        partial = saved.with_suffix(".part")
        self._post("/slots/0?action=save", filename=partial.name)
        partial.replace(saved)
        # Each is hundreds of megabytes, and every change to the tools makes a new one.
        others = [path for path in saved.parent.glob("*.prefix") if path.stem.startswith(f"{self._gguf.stem}.")]
        for stale in sorted(others, key=lambda path: -path.stat().st_mtime)[_PREFIXES_KEPT:]:
            with contextlib.suppress(OSError):
                stale.unlink()


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.GetCurrentProcess.restype = ctypes.c_void_p
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
