"""Exports in a process of their own: a large one would slow every edit, and USD's native code can abort."""

import importlib.util
import shutil
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from typing import IO, Literal, TypeAlias

import msgspec

from scenewright.assets.library import AssetLibrary
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Unavailable, how_to_install
from scenewright.core.workers import Worker
from scenewright.exchange.export.tracks import Tracks
from scenewright.scene.records import Actor, View
from scenewright.scene.snapshot import Snapshot

Kind: TypeAlias = Literal["glb", "usdc", "usda"]  # USD comes as a package, with a layer of that kind
_SECONDS = 600.0
_processes = threading.BoundedSemaphore(2)


def export(
    kind: Kind,
    snapshot: Snapshot,
    library: AssetLibrary,
    name: str,
    file: IO[bytes],
    cancel: CancelToken,
    tracks: Tracks | None = None,
) -> None:
    """A GLB is animated by the `tracks`."""
    if kind != "glb":
        require_usd()
    scene = msgspec.msgpack.encode((list(snapshot.unordered()), snapshot.view))
    worker = Worker("exporter", f"{__name__}:ExportHost", library.folder)
    with _processes, tempfile.TemporaryDirectory() as folder, closing(worker):
        worker.call("write", kind, scene, name, path := Path(folder, "export"), tracks, timeout=_SECONDS, cancel=cancel)
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)


class ExportHost:
    def __init__(self, assets: Path) -> None:
        self._library = AssetLibrary(assets)

    def write(self, kind: Kind, scene: bytes, name: str, path: Path, tracks: Tracks | None) -> None:
        snapshot = Snapshot(*msgspec.msgpack.decode(scene, type=tuple[list[Actor], View]))
        if kind == "glb":
            from scenewright.exchange.export.glb import write_glb

            with path.open("wb") as file:
                write_glb(snapshot, self._library, name, file, tracks)
        else:
            from scenewright.exchange.export.usd import write_usd

            write_usd(snapshot, self._library, name, path, kind)


def require_usd() -> None:
    importlib.invalidate_caches()  # It may have been installed a moment ago.
    if importlib.util.find_spec("pxr") is None:
        raise Unavailable(f"USD needs an extra, which GLB does not. {how_to_install('usd')}")
