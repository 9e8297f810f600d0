"""Wavefront OBJ, with its objects and groups, authored normals and vertex colours."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from scenewright.core.arrays import Floats, Ints
from scenewright.core.encodings import decoded
from scenewright.core.errors import InvalidInput, quoted
from scenewright.exchange.bundle import Bundle
from scenewright.exchange.draft import MAX_TRIANGLES, check_triangles
from scenewright.exchange.patches import FileNode, MeshFile, Patch
from scenewright.exchange.readers.looks import linear, top_down
from scenewright.exchange.readers.mtl import Materials
from scenewright.exchange.readers.polygons import Damaged, compacted, grouped, triangulated
from scenewright.exchange.readers.text import libraries_in, name_in, statements

Parsed = TypeVar("Parsed")
_LEFT_OUT = {"l": "lines", "p": "points", "curv": "curves", "surf": "free-form surfaces"}


class _Lines:
    """A file's statements, sorted by kind. Their numbers are still text, to be converted in bulk."""

    def __init__(self, text: str) -> None:
        self.rows: dict[str, list[str]] = {"v": [], "vt": [], "vn": [], "f": []}
        self.libraries: list[str] = []
        self.left_out: dict[str, None] = {}
        self.nodes: dict[tuple[str, int | None], int] = {}  # by name and parent
        self.styles: dict[tuple[str, int | None], int] = {}  # by material and node
        # For each run of faces: its first face, its style, and how many v, vt and vn came before it.
        self.runs: list[tuple[int, ...]] = []
        material, whole, node, is_new_run = "", None, None, True
        for keyword, rest in statements(text):
            if keyword == "f" and is_new_run:
                style = self.styles.setdefault((material, node), len(self.styles))
                self.runs.append((len(self.rows["f"]), style, *(len(self.rows[each]) for each in ("v", "vt", "vn"))))
            is_new_run = keyword != "f"
            if keyword in self.rows:
                self.rows[keyword].append(rest.partition("#")[0])
            elif keyword == "usemtl":
                material = name_in(rest)
            elif keyword == "o":
                node = whole = self._node(name_in(rest), None)
            elif keyword == "g":
                node = self._node(name_in(rest), whole)
            elif keyword == "mtllib":
                self.libraries += libraries_in(rest)
            elif keyword in _LEFT_OUT:
                self.left_out[_LEFT_OUT[keyword]] = None

    def _node(self, name: str, parent: int | None) -> int | None:
        return parent if name in ("", "default") else self.nodes.setdefault((name[:200], parent), len(self.nodes))

    def parsed(self, keyword: str, parse: Callable[[list[str]], Parsed]) -> Parsed:
        rows = self.rows[keyword]
        try:
            return parse(rows)
        except (ValueError, OverflowError):
            while len(rows) > 1:  # Halved until the faulty one is left.
                try:
                    parse(rows[: len(rows) // 2])
                    rows = rows[len(rows) // 2 :]
                except (ValueError, OverflowError):
                    rows = rows[: len(rows) // 2]
            raise Damaged(f"the line {quoted(f'{keyword} {rows[0]}'.strip())} is not valid") from None


def _table(rows: list[str], width: int, filling: str = "") -> Floats:
    """The first numbers of each row. Some exporters write them with the decimal comma of their locale."""
    if not rows:
        return np.empty((0, width))
    lines = (f"{row.replace(',', '.')} {filling}" if row.strip() else "?" for row in rows)
    return np.loadtxt(lines, usecols=range(width), ndmin=2, comments=None)


def _colors(rows: list[str]) -> Floats | None:
    """They follow a vertex's place, in 0 to 1 or 0 to 255. NaN where a vertex has none."""
    has_color = np.array([len(row.split()) > 5 for row in rows], bool)
    if not has_color.any():
        return None
    given = _table([row for row, has in zip(rows, has_color, strict=True) if has], 6)[:, 3:]
    colors = np.full((len(rows), 3), np.nan)
    colors[has_color] = linear(given / 255 if given.max() > 2 else given)
    return colors


def _normals(rows: list[str]) -> Floats:
    """Windows' C library spells NaN as "-nan(ind)" or "1.#QNAN", and the second ends its row as a comment would."""
    return _table(["nan nan nan" if "(" in row else row for row in rows], 3, filling="nan nan")


def _corners(rows: list[str]) -> tuple[Ints, Ints]:
    """Each face's number of corners, and each corner's v, vt and vn as written, with 0 for none."""
    text = " ".join(["", *rows, ""]).replace("\t", " ").replace("//", "/0/").replace("/ ", "/0 ")
    letters = np.frombuffer(text.encode("ascii"), np.uint8)
    is_start = (letters[:-1] == ord(" ")) & (letters[1:] != ord(" "))
    check_triangles(int(is_start.sum()) - 2 * len(rows))
    starts, counts = np.flatnonzero(is_start), np.array([len(row.split()) for row in rows], int)
    widths = 1 + np.diff(np.flatnonzero(letters == ord("/")).searchsorted(np.append(starts, len(letters))))
    numbers = np.fromstring(text.replace("/", " ").strip(), np.int64, sep=" ")
    if len(starts) != counts.sum() or len(numbers) != widths.sum():
        raise ValueError
    firsts = np.cumsum(widths) - widths
    columns = [np.where(widths > at, numbers.take(firsts + at, mode="clip"), 0) for at in range(3)]
    return counts, np.column_stack(columns)


def _picked(table: Floats, indices: Ints) -> Floats | None:
    """None unless every corner has a sound one."""
    if indices.min() < 0 or indices.max() >= len(table):
        return None
    return picked if np.isfinite(picked := table[indices]).all() else None


def read_obj(bundle: Bundle, name: str) -> MeshFile:
    data = bundle.read(name)
    check_triangles(data.count(b"\nf "))  # At least so many, which is known before its lines take any memory.
    if (count := data.count(b"\nv ")) > 3 * MAX_TRIANGLES:
        raise InvalidInput(
            f"{quoted(name)} has {count:,} vertices, and the limit is {3 * MAX_TRIANGLES:,}. Decimate it."
        )
    lines = _Lines(decoded(data))
    if not lines.runs:
        return MeshFile([], None, None, [])
    positions, colors = lines.parsed("v", lambda rows: _table(rows, 3)), lines.parsed("v", _colors)
    uvs = lines.parsed("vt", lambda rows: _table(rows, 2, filling="0"))
    normals = lines.parsed("vn", _normals)
    counts, written = lines.parsed("f", _corners)
    runs = np.array(lines.runs)
    by_face = np.repeat(runs[:, 1:], np.diff([*runs[:, 0], len(counts)]), axis=0)
    corners = np.where(written < 0, written + np.repeat(by_face[:, 1:], counts, axis=0), written - 1)
    places, faces = triangulated(positions, counts, corners[:, 0])
    notes = [f"Its {each} were left out." for each in lines.left_out]
    materials, styles = Materials(bundle, name, lines.libraries, notes), list(lines.styles)
    patches = []
    for style, chosen in grouped(by_face[faces, 0]):
        (material, node), (vertices, at_uvs, at_normals) = styles[style], corners[places[chosen]].transpose(2, 0, 1)
        # A few faces without UVs do not cost the others their texture.
        is_mapped = ((at_uvs >= 0) & (at_uvs < len(uvs))).all(1)
        for has_uvs, these in grouped(is_mapped):
            look = materials.look(material, bool(has_uvs))
            mapped = _picked(uvs, at_uvs[these]) if look else None
            patch = Patch(
                *compacted(positions, vertices[these]),
                material=look.material if look else None,
                uvs=top_down(mapped * look.scale + look.offset) if look and mapped is not None else None,
                normals=_picked(normals, at_normals[these]),
                colors=None if colors is None else _picked(colors, vertices[these]),
                node=node,
            )
            patches.append(_without_tint(patch))
    return MeshFile(patches, None, None, notes, [FileNode(*each) for each in lines.nodes])


def _without_tint(patch: Patch) -> Patch:
    """Scans give one set of colours twice, as vertex colours and as a texture, or beside a default grey."""
    if patch.colors is None or patch.material is None:
        return patch
    if patch.material.color_texture is not None or (patch.colors == 1).all():
        return patch._replace(colors=None)
    return patch._replace(material=None) if np.ptp(patch.material.color) == 0 else patch
