"""Mesh files that are text, and the files that they name."""

import io
import re
from collections.abc import Iterator

_LONGEST_MAP = 1000
_MAP_OPTION = re.compile(
    r"-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+]?[\d.,]+(?:[eE][-+]?\d+)?(?=\s)){1,3})"
    r"|(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+))\s+"
)


def statements(text: str) -> Iterator[tuple[str, str]]:
    """Each keyword of an OBJ or MTL file in lower case, with the rest of its line."""
    held: list[str] = []
    for line in io.StringIO(text + "\n\n", newline=None):
        line = line.strip()
        if line[:1] == "#":
            continue
        if line[-1:] == "\\":
            held.append(line[:-1])
            continue
        if held:
            line, held = " ".join([*held, line]), []
        if words := line.split(None, 1):
            yield words[0].lower(), words[1] if len(words) > 1 else ""


def name_in(rest: str) -> str:
    """Without a comment after it. 3ds Max's "Material #25" has none."""
    return " ".join(re.split(r"(?:^|\s)#(?!\d)", rest, maxsplit=1)[0].split()).strip('"')


def libraries_in(rest: str) -> list[str]:
    """The files of an `mtllib`, whose names may hold spaces."""
    return [each.strip('" ') for each in re.split(r'(?i)(?<=\.mtl)"?\s+', name_in(rest)) if each.strip('" ')]


def map_in(rest: str) -> tuple[str, dict[str, list[str]]]:
    """The file of a statement such as `map_Kd -s 2 2 1 old wood.png`, and its options."""
    options, at, rest = {}, 0, rest[:_LONGEST_MAP]
    while found := _MAP_OPTION.match(rest, at):
        options[found[1] or found[3]], at = (found[2] or found[4]).split(), found.end()
    file = re.split(r"\s#(?![^.]*\.\w{3,4}\b)", rest[at:], maxsplit=1)[0]
    return re.split(r"\s+-(?:bm|s|o|clamp)\s", file, maxsplit=1)[0].strip().strip('"'), options
