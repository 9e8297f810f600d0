"""Which model answers requests, the keys that go with endpoints, and how ready it is."""

import json
import logging
import os
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from agent.endpoint import OPENAI_URL, Endpoint, normal_url
from agent.local.model import LocalModel
from agent.local.trained import adapter
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, InvalidInput, NotFound, Unavailable
from scenewright.core.pasted import plain_json
from scenewright.core.redaction import conceal, shareable

DEFAULT_LOCAL_MODEL = adapter.NAME
_FORMAT = 1
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Status:
    name: str
    ready: bool
    kind: Literal["local", "endpoint"]
    destination: str
    detail: str
    progress: float | None
    failed: bool


class Models:
    """Safe to share between threads. `base_url`, `api_key` and `model`, if any is given, replace the saved choice."""

    def __init__(
        self,
        *,
        settings_file: Path,
        cache_dir: Path,
        base_url: str | None,
        api_key: str | None,
        model: str | None,
        send_pictures: bool = True,
    ) -> None:
        self._settings_file, self._cache_dir, self._send_pictures = settings_file, cache_dir, send_pictures
        self._lock = threading.RLock()
        self._closing = CancelToken()
        saved_url, saved_model, self._saved_keys = _read_settings(settings_file)
        conceal(*self._saved_keys.values())
        # A key from the environment belongs to the endpoint named beside it, and is never written down.
        self._passing_keys: dict[str, str] = {}
        url = normal_url(base_url) if base_url else OPENAI_URL if api_key else None if model else saved_url
        if url and api_key:
            self._passing_keys[url] = _checked_key(api_key)
        self._backend = self._backend_for(url, model or (saved_model if url == saved_url else None))

    @property
    def base_url(self) -> str | None:
        backend = self._backend
        return backend.base_url if isinstance(backend, Endpoint) else None

    @property
    def model(self) -> str:
        """Empty until an endpoint that was given no model has listed its own."""
        return self._backend.model

    @property
    def has_key(self) -> bool:
        return self._key_for(self.base_url) is not None

    def backend(self) -> Endpoint | LocalModel:
        return self._backend

    def start(self) -> None:
        """Returns at once, while the local model gets ready or the endpoint is tried."""
        backend = self._backend
        if isinstance(backend, LocalModel):
            backend.start()
        else:
            threading.Thread(target=self._check, args=(backend,), name="endpoint check", daemon=True).start()

    def status(self) -> Status:
        backend = self._backend
        if isinstance(backend, LocalModel):
            state = backend.state
            destination = "Text and pictures stay on this computer."
            return Status(backend.model, state.ready, "local", destination, state.detail, state.progress, state.failed)
        model, problem = backend.model, backend.problem
        detail = problem or ("Ready" if model else "Asking the endpoint for its models")
        ready = bool(model) and not problem
        name, destination = shareable(model or "unknown"), shareable(backend.destination)
        return Status(name, ready, "endpoint", destination, detail, None, bool(problem))

    def choose(self, base_url: str | None, model: str | None, api_key: str | None) -> None:
        """No `base_url` means the local model. No `api_key` keeps the endpoint's key, and an empty one forgets it."""
        url = self._meant(base_url) if base_url else None
        key = _checked_key(api_key or "")
        if key and url is None:
            raise InvalidInput(f"A key needs the endpoint that it is for, such as {OPENAI_URL}.")
        with self._lock:
            keys = dict(self._saved_keys)
            if url and api_key is not None:
                keys = {known: value for known, value in {**keys, url: key}.items() if value}
            _write_settings(self._settings_file, {"format": _FORMAT, "base_url": url, "model": model, "keys": keys})
            self._saved_keys = keys
            if url and api_key is not None:
                self._passing_keys.pop(url, None)
            old = self._backend
            if url or not isinstance(old, LocalModel) or old.model != (model or DEFAULT_LOCAL_MODEL):
                self._backend = self._backend_for(url, model)
                if isinstance(old, LocalModel):
                    old.close()
            self.start()

    def list_models(self, base_url: str | None, api_key: str | None) -> list[str]:
        """What an endpoint offers, asked with `api_key` or else its own key; or the local models to choose from."""
        if not base_url:
            return list(dict.fromkeys([DEFAULT_LOCAL_MODEL, *([] if self.base_url else [self.model])]))
        url = self._meant(base_url)
        try:
            key = self._key_for(url) if api_key is None else _checked_key(api_key)
            return Endpoint(url, None, key).list_models(self._closing)
        except (NotFound, Unavailable) as error:
            raise Unavailable(str(error)) from None

    def close(self) -> None:
        self._closing.cancel()
        with self._lock:
            if isinstance(self._backend, LocalModel):
                self._backend.close()

    def _meant(self, base_url: str) -> str:
        """A gateway may have the key in its path, and then its address is shown, and sent back, without it."""
        url, current = normal_url(base_url), self.base_url
        return current if current and url == shareable(current) else url

    def _key_for(self, url: str | None) -> str | None:
        return self._passing_keys.get(url or "") or self._saved_keys.get(url or "")

    def _backend_for(self, url: str | None, model: str | None) -> Endpoint | LocalModel:
        if url:
            return Endpoint(url, model, self._key_for(url), self._send_pictures)
        return LocalModel(model or DEFAULT_LOCAL_MODEL, self._cache_dir)

    def _check(self, endpoint: Endpoint) -> None:
        try:
            endpoint.check(self._closing)
        except Cancelled:
            return


def _checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidInput("The key holds characters that no key has. Copy it again.")
    return key


def _read_settings(path: Path) -> tuple[str | None, str | None, dict[str, str]]:
    try:
        saved = {"base_url": None, "model": None, "keys": {}} | json.loads(plain_json(path.read_bytes()))
        if saved["format"] not in (_FORMAT, str(_FORMAT)):
            raise ValueError
        keys = {url: _checked_key(key) for url, key in saved["keys"].items()}
        return saved["base_url"] and normal_url(saved["base_url"]), saved["model"] and str(saved["model"]), keys
    except FileNotFoundError:
        pass
    except (OSError, ValueError, LookupError, TypeError, AttributeError, InvalidInput):
        _log.warning("%s is damaged or from a newer version, and is ignored. Choose the model again.", path)
    return None, None, {}


def _write_settings(path: Path, settings: dict[str, object]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(dir=path.parent, suffix=".part")  # Readable by its owner alone.
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            json.dump(settings, file, indent=2)
        Path(partial).replace(path)
    except OSError as error:
        raise Unavailable(f"The choice of model could not be saved in {path}: {error.strerror}.") from None
