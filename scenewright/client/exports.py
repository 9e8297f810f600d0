"""A scene's exports as files: which one a name asks for, and saving it whole or not at all."""

import secrets
import shutil
import zipfile
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from scenewright.core.errors import InvalidInput, quoted

# How a file's name ends, and the export under `/v1/scenes/{id}/` that fills it. The first that fits is taken.
ENDINGS = {
    ".animated.glb": "animated.glb",
    ".bvh": "motion.bvh",
    ".glb": "scene.glb",
    ".usdz": "scene.usdz",
    ".usdc": "scene.usdz",
    ".usd": "scene.usdz",
    ".usda": "usda.zip",
    "usda.zip": "usda.zip",
    "mjcf.zip": "mjcf.zip",
    ".csv": "layout.csv",
    ".scenewright": "archive.scenewright",
}
_WITH_TEXTURES_BESIDE = (".usd", ".usda", ".usdc")  # These come as a zip whose first member is the layer.


def export_named(name: str) -> str:
    export = next((each for ending, each in ENDINGS.items() if name.lower().endswith(ending)), None)
    if export is None:
        raise InvalidInput(f"{quoted(name)} names no format. End it in one of: {', '.join(ENDINGS)}")
    return export


def export_for(out: Path) -> str:
    export = export_named(out.name)
    if out.is_dir() or not out.parent.is_dir():
        raise InvalidInput(f"Cannot save {out}. Name a file in a folder that exists.")
    return export


def save(out: Path, write: Callable[[IO[bytes]], object]) -> None:
    """`write` gives the export that `out` asks for. If it fails, what was at `out` stays."""
    with _replacing(out) as file:
        write(file)
        if out.suffix.lower() in _WITH_TEXTURES_BESIDE:
            _unpack(file, out.parent)


def _unpack(file: IO[bytes], folder: Path) -> None:
    """Leaves the layer in `file`. Textures are named by their content, so exports can share a folder."""
    with zipfile.ZipFile(file) as package:
        first, *textures = package.namelist()
        for name in textures:
            (folder / "textures").mkdir(exist_ok=True)
            with _replacing(folder / "textures" / Path(name).name) as texture, package.open(name) as source:
                shutil.copyfileobj(source, texture)
        layer = package.read(first)
    file.seek(0)
    file.truncate()
    file.write(layer)


@contextmanager
def _replacing(path: Path) -> Generator[IO[bytes], None, None]:
    partial = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with partial.open("x+b") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise InvalidInput(
            f"Cannot save {path} ({error.strerror}). Free some space, or choose another place."
        ) from None
    finally:
        partial.unlink(missing_ok=True)
