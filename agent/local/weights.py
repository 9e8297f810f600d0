"""From a model's name to a GGUF file on this computer."""

import hashlib
import re
import shutil
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TypeAlias

from agent.local.trained import adapter
from scenewright.core.errors import NotFound, quoted

Progress: TypeAlias = tuple[str, float | None]


def base_of(name: str) -> str:
    """Our own model is an adapter on another."""
    return adapter.BASE if name == adapter.NAME else name


def gguf_path(name: str, cache_dir: Path) -> Path:
    """Where the model's GGUF file is, or will be once `obtain` has run."""
    name = base_of(name)
    path = Path(name).expanduser()
    if path.is_file():
        return path.resolve()
    if path.is_dir():
        stamps = [(str(file), file.stat().st_mtime_ns) for file in sorted(path.resolve().glob("*.safetensors"))]
        return cache_dir / f"folder-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}.gguf"
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*(/[\w./-]+\.gguf)?", name, re.ASCII):
        raise NotFound(
            f"There is no model at {quoted(name)}. Give the path of a GGUF file, or a name on the Hugging Face Hub "
            "such as owner/repository. For a hosted model, choose its endpoint too."
        )
    return cache_dir / f"{name.removesuffix('.gguf').replace('/', '--')}.gguf"


def obtain(name: str, cache_dir: Path) -> Iterator[Progress]:
    """Downloads and converts whatever is missing. Needs no network once it has finished."""
    name, target = base_of(name), gguf_path(name, cache_dir)
    if target.exists():
        return
    from agent.local import convert, hub

    downloads = target.with_suffix(".download")
    with (yield from locked(target)):
        if target.exists():
            return
        source = Path(name).expanduser()
        if not source.is_dir():
            source = downloads
            revision = adapter.BASE_REVISION if name == adapter.BASE else None
            for done, total in hub.download(name, downloads, revision):
                yield f"Downloading the model: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB", done / total
        if source == downloads and (ready_made := list(downloads.glob("*.gguf"))):
            ready_made[0].replace(target)
        else:
            for fraction in convert.convert(source, target):
                yield "Converting the model", fraction
        shutil.rmtree(downloads, ignore_errors=True)


def locked(path: Path) -> Generator[Progress, None, ExitStack]:
    """Waits until no other process is making `path`. Leaving the returned context lets the next one in."""
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    held = ExitStack()
    while True:
        try:
            held.enter_context(filelock.FileLock(f"{path}.lock", timeout=0.5))
            return held
        except filelock.Timeout:
            yield "Waiting for another Scenewright that is preparing the same model", None
