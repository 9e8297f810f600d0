"""One section of an Unreal ini file. Its dialect, with repeated sections and signed keys, is beyond configparser."""

import re
from collections.abc import Iterator

from scenewright.engines.unreal.remote_control.settings.files import TextFile, lines_of

_SETTING = re.compile(r"\s*+(?P<sign>[-+.!]?)(?P<key>\w++)\s*+=[ \t]*+(?P<value>[^\r\n]*)")


class Section:
    def __init__(self, file: TextFile, name: str) -> None:
        self._file, self._header = file, f"[{name}]"

    def values(self, key: str) -> list[str]:
        """A bare key replaces what came before; + and . add a value, - takes one out, and ! takes out all."""
        values: list[str] = []
        for _, setting in self._settings(key):
            sign, value = setting["sign"], setting["value"].strip()
            values = [each for each in values if each != value] if sign in ("+", ".", "-") else []
            values += [] if sign in ("-", "!") else [value]
        return values

    def value(self, key: str, default: str) -> str:
        return [default, *self.values(key)][-1].strip('"')

    def flag(self, key: str, default: bool) -> bool:
        return is_true(self.value(key, str(default)))

    def set(self, key: str, value: str) -> None:
        lines = lines_of(self._file.text)
        for index, setting in self._settings(key):
            if not setting["sign"]:
                lines[index] = lines[index][: setting.start("value")] + value + lines[index][setting.end("value") :]
        self._file.text = "".join(lines)
        if self.values(key) != [value]:
            self.append(f"{key}={value}")

    def append(self, *added: str) -> None:
        """At the end of the section's last appearance, where nothing can undo them."""
        if not added:
            return
        lines, newline = lines_of(self._file.text), self._file.newline
        end = max((index + 1 for index, line in self._lines() if line.strip()[:1] not in ("", ";")), default=None)
        if end is None:
            end, added = len(lines), (*[""] * bool(lines and lines[-1].strip()), self._header, *added)
        opening = newline if end and not lines[end - 1].endswith(("\r", "\n")) else ""
        lines.insert(end, opening + "".join(line + newline for line in added))
        self._file.text = "".join(lines)

    def _lines(self) -> Iterator[tuple[int, str]]:
        inside = False
        for index, line in enumerate(lines_of(self._file.text)):
            if (bare := line.strip()).startswith("[") and bare.endswith("]"):
                inside = bare.lower() == self._header.lower()
            if inside:
                yield index, line

    def _settings(self, key: str) -> list[tuple[int, re.Match[str]]]:
        matches = ((index, _SETTING.match(line)) for index, line in self._lines())
        return [(index, match) for index, match in matches if match and match["key"].lower() == key.lower()]


def is_true(value: str) -> bool:
    return value.lower() in ("true", "yes", "on", "1")


def member(struct: str, name: str) -> str:
    """From a value such as `(Port=30010,BindAddress="any")`. Empty if it has none."""
    found = re.search(rf'\b{name}\s*+=[\s("]*+([^",()]*)', struct, re.IGNORECASE)
    return found[1].strip() if found else ""
