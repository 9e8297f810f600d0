"""Vectors of the names in catalogues. Each text is embedded once, and kept on disk beside the model."""

import contextlib
import functools
import io
import threading
import zipfile
from collections.abc import Callable, Sequence

import numpy as np

from scenewright.assets.files import write_atomically
from scenewright.core.arrays import Floats
from scenewright.core.meaning import Embedder

_BETWEEN_CHECKS = 256  # texts


class _Store:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder, self._file = embedder, embedder.folder / "api-vectors.npz"
        self._lock = threading.Lock()
        self._vectors: dict[str, Floats] = {}
        missing_or_damaged = contextlib.suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile)
        with missing_or_damaged, self._file.open("rb") as file, np.load(file) as saved:
            texts = saved["texts"].tobytes().decode().split("\n")
            self._vectors = dict(zip(texts, saved["vectors"], strict=True))

    def rows(self, texts: Sequence[str], check: Callable[[], None]) -> Floats:
        """`check` may raise to stop the work, and what was done by then is kept."""
        missing = sorted({text for text in texts if text not in self._vectors}, key=lambda text: (len(text), text))
        try:
            for start in range(0, len(missing), _BETWEEN_CHECKS):
                check()
                with self._lock:
                    if batch := [text for text in missing[start:][:_BETWEEN_CHECKS] if text not in self._vectors]:
                        self._vectors.update(zip(batch, self._embedder.many(batch).astype(np.float16), strict=True))
        finally:
            if missing and self._vectors:
                self._save()
        return np.array([self._vectors[text] for text in texts], np.float32)

    def _save(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            texts = np.frombuffer("\n".join(self._vectors).encode(), np.uint8)
            np.savez(file := io.BytesIO(), texts=texts, vectors=np.array(list(self._vectors.values())))
            write_atomically(self._file, file.getvalue())


store_of = functools.lru_cache(maxsize=1)(_Store)
