"""From a user's own disk, the files that make up a model or a kit."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from scenewright.core.encodings import decoded
from scenewright.core.errors import InvalidInput
from scenewright.exchange.bundle import (
    ARCHIVES,
    DESCRIPTIONS,
    MAX_FILES,
    MAX_UPLOAD_BYTES,
    MESHES,
    PICTURES,
    UNREAD,
    USD,
    gltf_tree,
    path_in,
    suffix_of,
)
from scenewright.exchange.descriptions import Description, is_description
from scenewright.exchange.readers.text import libraries_in, map_in, statements

# Nothing else is taken, whatever a model asks for.
_OF_MODELS = {*DESCRIPTIONS, *MESHES, *PICTURES, *UNREAD}
_OF_MODELS |= {".png", ".avif", ".ktx", ".ktx2", ".msh", ".skn", ".mtl", ".bin"}
# Folders within a model's own, or beside that.
_OF_TEXTURES = ("textures", "texture", "materials", "maps", "images", "tex")
_REFERENCES = {
    ".dae": r"<init_from>\s*(?:<ref>)?([^<]+)<",
    ".ply": r"^comment TextureFile\s+(.+)",
}


class _Disk:
    """Notes each file that is asked for. A mesh gets only what is in its `home`, or in textures beside that."""

    def __init__(self, home: Path | None) -> None:
        self._home = home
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
        usual = ("", *_OF_TEXTURES, *(f"../{folder}" for folder in _OF_TEXTURES)) if self._home else ("",)
        places += [start / folder / Path(path).name for folder in usual for start in starts]
        allowed = filter(self._allows, (Path(os.path.normpath(place)) for place in places))
        found = next((each for place in allowed for each in _spellings(place) if _is_file(each)), None)
        if found and found not in self.found:
            self.found.append(found)
        return found.as_posix() if found else None

    def _allows(self, place: Path) -> bool:
        if self._home is None:  # On Windows, even looking for a file on another computer connects to it.
            return not place.as_posix().startswith("//") or place.anchor == self.found[0].anchor
        if not place.is_relative_to(self._home.parent):
            return False
        folder = "".join(place.relative_to(self._home.parent).parts[:1])
        return place.is_relative_to(self._home) or folder.casefold() in _OF_TEXTURES


def _is_file(place: Path) -> bool:
    with contextlib.suppress(OSError):  # A name may be too long to ask for.
        return place.is_file()
    return False


def _spellings(place: Path) -> Iterator[Path]:
    """As written, and then in any case, as on the system where it may have been written."""
    yield (place := Path(os.path.normpath(place)))
    found = Path(place.anchor)
    with contextlib.suppress(OSError, ValueError, StopIteration):
        for part in map(unquote, place.parts[1:]):
            alike = (each for each in found.iterdir() if each.name.casefold() == part.casefold())
            is_plain = part != ".." and Path(part).name == part  # Escapes could hide a way out.
            found = found / part if is_plain and (found / part).exists() else next(alike)
        yield found


def _usd_references(path: Path) -> list[str]:
    """Without the extra, those of a binary layer stay unknown."""
    data = path.read_bytes()
    if not data.startswith(b"PXR-USDC"):
        return [] if data.startswith(b"PK") else re.findall(r"@([^@\n\[]+)(?:\[[^@\n]*)?@", decoded(data))
    with contextlib.suppress(ImportError, RuntimeError):
        from pxr import Sdf

        layer, specs = Sdf.Layer.OpenAsAnonymous(str(path)), list[object]()
        layer.Traverse(Sdf.Path.absoluteRootPath, specs.append)
        attributes = filter(None, map(layer.GetAttributeAtPath, specs))
        named = [each.default for each in attributes if each.typeName == Sdf.ValueTypeNames.Asset]
        return [*layer.GetCompositionAssetDependencies(), *(each.path for each in named if each)]
    return []


def _references(path: Path) -> list[str]:
    suffix = path.suffix.casefold()
    if suffix in (".gltf", ".glb"):
        with contextlib.suppress(ValueError, AttributeError, TypeError, RecursionError):  # The importer will say why.
            tree = gltf_tree(path.read_bytes())
            uris = [each.get("uri", "data:") for each in (*tree.get("buffers", ()), *tree.get("images", ()))]
            return [uri for uri in uris if not uri.startswith("data:")]
    if suffix in USD:
        return [each.replace("<UDIM>", "1001") for each in _usd_references(path)]
    if suffix == ".obj":
        lines = re.findall(r"(?i)mtllib[ \t]+((?:\\\r?\n|[^\r\n])+)", decoded(path.read_bytes()))
        return [*(each for line in lines for each in libraries_in(re.sub(r"\\\r?\n", " ", line))), f"{path.stem}.mtl"]
    if suffix == ".mtl":
        found = statements(decoded(path.read_bytes()))
        return [map_in(rest)[0] for keyword, rest in found if keyword.startswith(("map_", "bump", "norm"))]
    if suffix not in _REFERENCES:
        return []
    text = decoded(path.read_bytes().partition(b"end_header")[0])
    return re.findall(_REFERENCES[suffix], text, re.MULTILINE | re.IGNORECASE)


def _in_folder(folder: Path) -> list[Path]:
    found = []
    for place, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if not each.startswith(".") and each != "__MACOSX"]
        paths = (Path(place, name) for name in names if not name.startswith("."))
        found += [each for each in paths if each.suffix.casefold() in (*_OF_MODELS, *ARCHIVES) and each.is_file()]
        if len(found) > MAX_FILES:
            break
    # Beside a robot, a zip is its CAD source or a backup.
    described = (
        each for each in found if each.suffix.casefold() in DESCRIPTIONS and each.stat().st_size <= MAX_UPLOAD_BYTES
    )
    is_robot = any(is_description(each.name, each.read_bytes()) for each in described)
    return sorted(each for each in found if not (is_robot and each.suffix.casefold() in ARCHIVES))


def gather(path: Path) -> tuple[list[tuple[str, bytes]], str | None]:
    """Files for a `Bundle`: a folder's, or a file with those that it refers to. Also that file's name."""
    path = Path(os.path.normpath(path.absolute()))
    if not path.exists():
        raise InvalidInput(f"There is no file or folder at {path}.")
    disk = _Disk(path.parent if path.suffix.casefold() in MESHES else None)
    if path.is_dir():
        if not (found := _in_folder(path)):
            raise InvalidInput(f"{path} holds no models. Give a folder with {', '.join(MESHES)}, MJCF or URDF files.")
        disk.found = found
    else:
        disk.found = [path]
        if path.suffix.casefold() in DESCRIPTIONS:
            Description(disk, path.as_posix())
        for each in disk.found:  # It grows meanwhile.
            if each.stat().st_size <= MAX_UPLOAD_BYTES:
                for reference in dict.fromkeys(_references(each)):
                    disk.find(reference, [each.parent.as_posix()])
    wanted = {each for each in disk.found if each.suffix.casefold() not in UNREAD}
    size = sum(each.stat().st_size for each in wanted)
    if size > MAX_UPLOAD_BYTES or len(disk.found) > MAX_FILES:
        raise InvalidInput(
            f"{path} is {size >> 20} MB in {len(disk.found):,} files, and the limit is {MAX_UPLOAD_BYTES >> 20} MB "
            f"in {MAX_FILES:,}. Name one model's own file, or a folder with fewer."
        )
    top = Path(os.path.commonpath([path.parent, *(each.parent for each in disk.found)]))
    files = [(each.relative_to(top).as_posix(), each.read_bytes() if each in wanted else b"") for each in disk.found]
    return files, files[0][0] if path.is_file() and path.suffix.casefold() in (*DESCRIPTIONS, *MESHES) else None
