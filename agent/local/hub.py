"""Fetching a model's files from the Hugging Face Hub.

`hf_hub_download` starts again from nothing once its process has been killed, so the bytes are fetched here, with the
library's addresses, credentials and session.
"""

import hashlib
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from scenewright.core.errors import NotFound, Unavailable, did_you_mean, quoted

_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_PREFERRED_GGUF = ("q4_0", "q4_k_m", "q8_0")
_ATTEMPTS = 4
_TIMEOUT = 60


def download(name: str, folder: Path, revision: str | None = None) -> Iterator[tuple[int, int]]:
    """Fills `folder` with one GGUF file or with safetensors and their descriptions, yielding bytes done and in all."""
    owner, _, rest = name.partition("/")
    repository, _, wanted = rest.partition("/")
    repository = f"{owner}/{repository}"
    try:
        info = hub.model_info(repository, revision=revision, timeout=_TIMEOUT)
        files = _needed(repository, wanted, [sibling.rfilename for sibling in info.siblings or []])
        urls = {folder / Path(file).name: hub.hf_hub_url(repository, file, revision=info.sha) for file in files}
        yield from _fetch_all(urls, folder)
    except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
        if error.response.status_code in (401, 403, 404):
            raise NotFound(
                f"The model {quoted(repository)} is not on the Hugging Face Hub, or needs a login. "
                "Check its name, or set HF_TOKEN."
            ) from None
        raise Unavailable(f"The Hugging Face Hub answered {error.response.status_code}. Try again later.") from None
    except OfflineModeIsEnabled:
        raise Unavailable(
            f"{name} is not installed, and HF_HUB_OFFLINE forbids fetching it. Copy its .gguf file to {folder.parent} "
            "from a computer that has run `scenewright doctor --download`."
        ) from None
    except (httpx2.HTTPError, ConnectionError) as error:
        raise Unavailable(
            f"{name} could not be downloaded ({type(error).__name__}). Check the network and try again: "
            "the download goes on from where it stopped."
        ) from None


def _needed(repository: str, wanted: str, files: Sequence[str]) -> list[str]:
    ggufs = [file for file in files if file.endswith(".gguf") and not re.search(r"mmproj|-of-\d+\.gguf", file)]
    if wanted:
        if wanted not in ggufs:
            raise NotFound(f"{repository} has no whole GGUF file {quoted(wanted)}.{did_you_mean(wanted, ggufs)}")
        return [wanted]
    if ggufs:
        return [next((file for kind in _PREFERRED_GGUF for file in ggufs if kind in file.casefold()), ggufs[0])]
    weights = [file for file in files if re.fullmatch(r"model[-\w]*\.safetensors", file)]
    if not weights or not set(_DESCRIPTIONS) <= set(files):
        raise NotFound(f"{repository} holds neither a GGUF file nor safetensors with a tokenizer. Name another model.")
    return [*_DESCRIPTIONS, *weights]


def _fetch_all(urls: dict[Path, str], folder: Path) -> Iterator[tuple[int, int]]:
    from agent.local.convert import describe

    folder.mkdir(parents=True, exist_ok=True)
    facts = {path: hub.get_hf_file_metadata(url, timeout=_TIMEOUT) for path, url in urls.items()}
    total, done = sum(fact.size or 0 for fact in facts.values()), 0
    # Converting needs room for about a third as much again.
    needed = total * 4 // 3 - sum(path.stat().st_size for path in folder.iterdir())
    if shutil.disk_usage(folder).free < needed:
        raise Unavailable(f"The model needs {needed / 1e9:.1f} GB free in {folder}. Make room, or use an endpoint.")
    for path, url in urls.items():
        if path.suffix == ".safetensors":
            describe(folder)  # A model that cannot be converted is refused before its gigabytes are fetched.
        size = facts[path].size or 0
        if not path.exists():
            for received in fetch(url, path, size, facts[path].etag or ""):
                yield done + received, total
        done += size


def fetch(url: str, path: Path, size: int, etag: str) -> Iterator[int]:
    """Downloads one file, yielding the bytes held so far. `path` appears only when it is whole."""
    # The tag in the name keeps one version of a file from being continued with another.
    partial = path.with_name(f"{hashlib.sha256((path.name + etag).encode()).hexdigest()[:16]}.part")
    partial.touch()
    failures = 0
    while (held := partial.stat().st_size) < size:
        try:
            yield from _append(url, partial, held)
            if partial.stat().st_size <= held:
                raise httpx2.ReadError("The server sent nothing new.")
        except httpx2.TransportError:
            failures = 0 if partial.stat().st_size > held else failures + 1
            if failures == _ATTEMPTS:
                raise
            time.sleep(failures)
    with partial.open("rb") as file:
        # The Hub's tag for a large file is its SHA-256.
        intact = held == size and (len(etag) != 64 or hashlib.file_digest(file, "sha256").hexdigest() == etag)
    if not intact:
        partial.unlink()
        raise Unavailable(f"{path.name} arrived damaged and was discarded. Try again.")
    partial.replace(path)


def _append(url: str, partial: Path, held: int) -> Iterator[int]:
    headers = {**build_hf_headers(), "Accept-Encoding": "identity", "Range": f"bytes={held}-"}
    with hub.get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in response.iter_bytes(1 << 20):
                file.write(chunk)
                file.flush()
                yield file.tell()
