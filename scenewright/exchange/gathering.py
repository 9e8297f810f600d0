"""From a user's own disk, the files that make up one model."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from scenewright.core.errors import InvalidInput
from scenewright.exchange.bundle import (
    DESCRIPTIONS,
    MAX_FILES,
    MAX_UPLOAD_BYTES,
    MESHES,
    PICTURES,
    gltf_tree,
    path_in,
    suffix_of,
)
from scenewright.exchange.descriptions import Description

# Nothing else is taken, whatever a model asks for.
_OF_MODELS = (*DESCRIPTIONS, *MESHES, *PICTURES, ".png", ".ktx", ".msh", ".skn", ".mtl", ".bin", ".fbx", ".3ds", ".wrl")
_REFERENCES = {
    ".obj": r"^\s*mtllib\s+([^#\r\n]+)",
    ".mtl": r"^\s*map_Kd\s+([^#\r\n]+)",
    ".dae": r"<init_from>\s*(?:<ref>)?([^<]+)<",
    ".ply": r"^comment TextureFile\s+(.+)",
}


class _Disk:
    """Notes each file that is asked for."""

    def __init__(self) -> None:
        self.found: list[Path] = []

    def read(self, name: str) -> bytes:
        return Path(name).read_bytes()

    def find(self, reference: str, folders: Iterable[str] = ("",)) -> str | None:
        if suffix_of(reference.strip()) not in _OF_MODELS:
            return None
        path, starts = path_in(reference), [Path(folder.replace("\\", "/")) for folder in folders]
        places = [start / path for start in starts]
        if package := re.match(
            r"\s*(?:package|model)://([^/]+)/", reference
        ):  # It holds the model, or lies beside that.
            above = [starts[-1], *starts[-1].parents]
            places = [each / package[1] / path for each in above] + [each / path for each in above]
        places += [start / Path(path).name for start in starts]
        found = next((each for place in places for each in _spellings(place) if each.is_file()), None)
        if found and found not in self.found:
            self.found.append(found)
        return found.as_posix() if found else None


def _spellings(place: Path) -> Iterator[Path]:
    """As written, and then in any case, as on the system where it may have been written."""
    yield (place := Path(os.path.normpath(place)))
    found = Path(place.anchor)
    with contextlib.suppress(OSError, StopIteration):
        for part in map(unquote, place.parts[1:]):
            alike = (each for each in found.iterdir() if each.name.casefold() == part.casefold())
            found = found / part if (found / part).exists() else next(alike)
        yield found


def _references(path: Path) -> list[str]:
    suffix = path.suffix.casefold()
    if suffix in (".gltf", ".glb"):
        with contextlib.suppress(ValueError, AttributeError, TypeError):  # The importer will say what is wrong.
            tree = gltf_tree(path.read_bytes())
            uris = [each.get("uri", "data:") for each in (*tree.get("buffers", ()), *tree.get("images", ()))]
            return [uri for uri in uris if not uri.startswith("data:")]
    if suffix not in _REFERENCES:
        return []
    return re.findall(_REFERENCES[suffix], path.read_text("utf-8-sig", "replace"), re.MULTILINE | re.IGNORECASE)


def gather(path: Path) -> tuple[list[tuple[str, bytes]], str | None]:
    """Files for a `Bundle`: a folder's, or a file with those that it refers to. Also that file's name."""
    path = Path(os.path.normpath(path.absolute()))
    if not path.exists():
        raise InvalidInput(f"There is no file or folder at {path}.")
    disk = _Disk()
    if path.is_dir():
        inside = (each for each in path.rglob("*") if not any(part[0] == "." for part in each.relative_to(path).parts))
        disk.found = sorted(each for each in inside if each.suffix.casefold() in _OF_MODELS and each.is_file())
    else:
        disk.found = [path]
        if path.suffix.casefold() in DESCRIPTIONS:
            Description(disk, path.as_posix())
        for each in disk.found:  # It grows meanwhile.
            for reference in _references(each):
                disk.find(reference, [each.parent.as_posix()])
    size = sum(each.stat().st_size for each in disk.found)
    if size > MAX_UPLOAD_BYTES or len(disk.found) > MAX_FILES:
        raise InvalidInput(
            f"{path} is {size >> 20} MB in {len(disk.found):,} files, and the limit is {MAX_UPLOAD_BYTES >> 20} MB "
            f"in {MAX_FILES:,}. Name the model's own file, or make its meshes smaller."
        )
    top = Path(os.path.commonpath([path if path.is_dir() else path.parent, *(each.parent for each in disk.found)]))
    files = [(each.relative_to(top).as_posix(), each.read_bytes()) for each in disk.found]
    return files, files[0][0] if path.is_file() and path.suffix.casefold() in (*DESCRIPTIONS, *MESHES) else None
