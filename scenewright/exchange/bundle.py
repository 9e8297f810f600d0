"""The files of one import, in memory. What a model refers to is looked for among them, and nowhere else."""

import io
import json
import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from scenewright.core.errors import InvalidInput, quoted

MAX_UPLOAD_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 512 << 20
MAX_FILES = 5000
ARCHIVES = (".zip", ".mjz")
DESCRIPTIONS = (".xml", ".mjcf", ".urdf", ".xacro")
MESHES = (".stl", ".obj", ".ply", ".gltf", ".glb", ".dae")
PICTURES = (".jpg", ".jpeg", ".bmp", ".tga", ".webp")  # beside PNG, which MuJoCo reads itself


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].casefold()


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name.replace("\\", "/")))[0]


def path_in(reference: str) -> str:
    """A reference without its scheme, and for `package://` without the package's name."""
    return re.sub(r"^(?:(?:package|model)://[^/]*/|\w+://)", "", reference.strip().replace("\\", "/"))


def gltf_tree(data: bytes) -> Any:
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")] if data.startswith(b"glTF") else data)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", unquote(posixpath.normpath(path))).casefold()


class Bundle:
    """Files by name, which may hold folders. Zips among them are unpacked."""

    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self.files: dict[str, bytes] = {}
        self._by_last: dict[str, list[str]] = {}
        self._room = MAX_UNPACKED_BYTES
        for name, data in files:
            for each, content in self._unpacked(name, data) if suffix_of(name) in ARCHIVES else [(name, data)]:
                self._add(each, content)

    def read(self, name: str) -> bytes:
        return self.files[name]

    def find(self, reference: str, folders: Iterable[str] = ("",)) -> str | None:
        """The file meant: in one of the folders, or else the one whose path ends most like the reference.

        Models are often written on another system and in another folder, so case and the start of a path may differ.
        """
        path = path_in(reference)
        last = posixpath.basename(_folded(path))
        named = self._by_last.get(last, [])
        folders = [folder.replace("\\", "/") for folder in folders]
        for wanted in (posixpath.normpath(posixpath.join(folder, path)) for folder in folders):
            if found := [name for name in named if _folded(name) == _folded(wanted)]:
                return wanted if wanted in found else found[0]
        tail = [part for part in _folded(reference.strip().replace("\\", "/")).split("/")[::-1] if part != ".."]
        depth = len([part for part in _folded(path).split("/") if part != ".."])
        shared = {name: len(posixpath.commonprefix([tail, _folded(name).split("/")[::-1]])) for name in named}
        # A last name alone is too little where folders differ: visual/arm.stl is not collision/arm.stl.
        fitting = [name for name in named if shared[name] >= min(2, depth) or posixpath.dirname(name) in ("", *folders)]
        best = [name for name in fitting if shared[name] == max(map(shared.__getitem__, fitting))]
        if len({self.files[name] for name in best}) > 1:
            raise InvalidInput(
                f"{quoted(reference)} could be {quoted(best[0])} or {quoted(best[1])}. Send only the one that is meant."
            )
        return best[0] if best else None

    def _add(self, given: str, data: bytes) -> None:
        name = posixpath.normpath(given.replace("\\", "/"))
        if re.match(r"/|[A-Za-z]:/|\.\.?(/|$)", name) or "\0" in name:
            raise InvalidInput(f"The file name {quoted(given)} is not a path inside the upload. Give a relative one.")
        if "__MACOSX" in name.split("/") or posixpath.basename(name).startswith("._"):
            return
        if self.files.setdefault(name, data) != data:
            raise InvalidInput(f"Two different files are named {quoted(name)}. Put their folders in their names.")
        if len(self.files) > MAX_FILES:
            raise InvalidInput(f"There are more than {MAX_FILES:,} files. Send only those that the model needs.")
        self._by_last.setdefault(posixpath.basename(_folded(name)), []).append(name)

    def _unpacked(self, name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
                self._room -= sum(member.file_size for member in members)
                if self._room < 0:
                    raise InvalidInput(
                        f"{quoted(name)} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. "
                        "Send only what the model needs."
                    )
                for member in members:
                    # Only these methods stop at a given size, so only they cannot hide more than they declare.
                    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
                        raise InvalidInput(f"{quoted(name)} has a password or an unusual compression. Zip it plainly.")
                    with archive.open(member) as file:
                        yield member.filename, file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise InvalidInput(f"{quoted(name)} is not a readable zip ({error}). Zip the files again.") from None
