"""A project's text files, changed so that every other byte stays as it was."""

import codecs
import difflib
import itertools
import os
import re
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from scenewright.core.errors import Conflict, Denied, InvalidInput

_LARGEST = 16 << 20
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def lines_of(text: str) -> list[str]:
    """With their endings."""
    return _LINE.findall(text)


class TextFile:
    """`text` is edited in memory until `save_all`. The file need not exist."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.found = self._read()
        data = self.found or b""
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        encoding = _MARKS.get(self._mark, "utf-8")
        self._codec = (encoding, "surrogateescape" if encoding == "utf-8" else "surrogatepass")
        try:
            self.text = self._before = data[len(self._mark) :].decode(*self._codec)
        except UnicodeDecodeError:
            raise InvalidInput(f"{path} is cut short or damaged. Mend it, or restore it.") from None
        if "\0" in self.text:
            raise InvalidInput(f"{path} is not text that Unreal can read. Save it as UTF-8.")
        ending = re.search(r"\r\n|\r|\n", self.text)
        self.newline = ending[0] if ending else os.linesep

    @property
    def changed(self) -> bool:
        return self.text != self._before

    def diff(self) -> list[str]:
        old, new = ([line.rstrip("\r\n") for line in lines_of(text)] for text in (self._before, self.text))
        lines = difflib.unified_diff(old, new, str(self.path), str(self.path), n=2, lineterm="")
        return [line.encode(errors="replace").decode() for line in lines]

    def encoded(self) -> bytes:
        return self._mark + self.text.encode(*self._codec)

    def check_writable(self) -> None:
        if self._read() != self.found:
            raise Conflict(f"{self.path} has changed meanwhile. Nothing was written; run the command again.")
        if self.found is not None and not (self.path.stat().st_mode & stat.S_IWUSR and os.access(self.path, os.W_OK)):
            raise Denied(
                f"{self.path} is read-only. Check it out of source control or make it writable. Nothing was written."
            )

    def _read(self) -> bytes | None:
        if not self.path.exists():
            return None
        if not self.path.is_file() or self.path.stat().st_size > _LARGEST:
            raise InvalidInput(f"{self.path} is not a settings file: it is a folder, or far too large.")
        return self.path.read_bytes()


def save_all(files: Sequence[TextFile]) -> list[Path]:
    """Writes all or none, and gives the backups that it made."""
    for file in files:
        file.check_writable()
    backups = [_back_up(file.path, file.found) for file in files if file.found is not None]
    written: list[TextFile] = []
    try:
        for file in files:
            _replace(file.path, file.encoded())
            written.append(file)
    except OSError as error:
        for file in written:
            file.path.unlink() if file.found is None else _replace(file.path, file.found)
        for backup in backups:
            backup.unlink()
        raise Denied(f"The project's settings cannot be written, and are as they were: {error}") from None
    return backups


def _back_up(path: Path, data: bytes) -> Path:
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
    backup = next(name for name in names if not os.path.lexists(name))
    backup.write_bytes(data)
    return backup


def _replace(path: Path, data: bytes) -> None:
    path = path.resolve()  # A link stays a link.
    path.parent.mkdir(exist_ok=True)
    unfinished = path.with_name(f"{path.name}.part")
    try:
        unfinished.write_bytes(data)
        if path.exists():
            shutil.copymode(path, unfinished)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
