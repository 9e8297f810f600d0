"""PLY, as text or binary, with normals, textures, and colours on vertices or faces."""

import posixpath
import re
import struct
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Floats, Ints
from scenewright.core.encodings import decoded
from scenewright.core.errors import InvalidInput, quoted
from scenewright.exchange.bundle import Bundle
from scenewright.exchange.draft import check_triangles
from scenewright.exchange.patches import MeshFile, Patch, material_of
from scenewright.exchange.readers.looks import Pictures, linear, top_down
from scenewright.exchange.readers.polygons import Damaged, compacted, grouped, triangulated

_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d"}
_TYPES |= dict(
    zip(("int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"), "bBhHiIfd", strict=True)
)
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_UVS = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"), ("texture_s", "texture_t"))


class _Property(NamedTuple):
    name: str
    kind: str  # as `struct` spells it
    count_kind: str | None  # of a list


class _Element:
    def __init__(self, count: int) -> None:
        self.count = count
        self.properties: list[_Property] = []
        self.values: dict[str, Floats] = {}  # those of a list, end to end
        self.lengths: dict[str, Ints] = {}

    def columns(self, *names: str) -> Floats | None:
        if not all(name in self.values and name not in self.lengths for name in names):
            return None
        return np.column_stack([self.values[name] for name in names]).astype(float)

    def colors(self) -> Floats | None:
        for names in (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), ("r", "g", "b")):
            if (colors := self.columns(*names)) is not None:
                kind = next(each.kind for each in self.properties if each.name == names[0])
                top = 1 if kind in "fd" and colors.max() <= 2 else 65535 if colors.max() > 255 else 255
                return linear(np.nan_to_num(colors) / top)
        return None

    def read(self, data: bytes, start: int, order: str) -> int:
        """Gives where the next element starts. Text has become doubles by now, whatever its header says."""
        stored = self.properties
        if order == _ORDERS["ascii"]:
            stored = [_Property(each.name, "d", each.count_kind and "d") for each in stored]
        if not self.count or not stored:
            return start
        # Most files have lists of one length, and are then a plain table.
        self._walk(data, start, order, stored, 1)
        fields: list[tuple[str, str, tuple[int, ...]]] = []
        for name, kind, count_kind in stored:
            fields += [(f"{name} count", order + count_kind, ())] if count_kind else []
            fields.append((name, order + kind, (len(self.values[name]),)))
        end = start + self.count * np.dtype(fields).itemsize
        table = np.frombuffer(data, fields, self.count, start) if end <= len(data) else None
        if table is None and not self.lengths:
            raise struct.error
        if table is None or any((table[f"{name} count"] != first).any() for name, first in self.lengths.items()):
            return self._walk(data, start, order, stored, self.count)
        self.values = {name: table[name].ravel() for name in self.values}
        self.lengths = {name: first.repeat(self.count) for name, first in self.lengths.items()}
        return end

    def _walk(self, data: bytes, at: int, order: str, stored: list[_Property], rows: int) -> int:
        values: dict[str, list[float]] = {each.name: [] for each in stored}
        lengths: dict[str, list[int]] = {each.name: [] for each in stored if each.count_kind}
        for _ in range(rows):
            for name, kind, count_kind in stored:
                length = 1
                if count_kind:
                    lengths[name].append(length := int(struct.unpack_from(order + count_kind, data, at)[0]))
                    at += struct.calcsize(order + count_kind)
                values[name] += struct.unpack_from(form := f"{order}{length}{kind}", data, at)
                at += struct.calcsize(form)
        self.values = {name: np.array(each) for name, each in values.items()}
        self.lengths = {name: np.array(each) for name, each in lengths.items()}
        return at


def _header(text: str) -> tuple[str, dict[str, _Element], list[str]]:
    order, elements, textures, element = "=", {}, [], _Element(0)
    for line in text.splitlines():
        try:
            match line.lower().split():
                case ["format", form, *_]:
                    order = _ORDERS[form]
                case ["element", name, count]:
                    element = elements[name] = _Element(max(int(count), 0))
                case ["property", "list", count_kind, kind, name]:
                    element.properties.append(_Property(name, _TYPES[kind], _TYPES[count_kind]))
                case ["property", kind, name]:
                    element.properties.append(_Property(name, _TYPES[kind], None))
                case ["comment", "texturefile", _, *_]:
                    textures.append(line.split(None, 2)[2].strip())
                case ["element" | "property", *_]:
                    raise ValueError
        except (KeyError, ValueError):
            raise Damaged(f"the line {quoted(line)} of its header is not valid") from None
    return order, elements, textures


def _check_faces(name: str, elements: dict[str, _Element]) -> None:
    vertex, face = (elements.get(each, _Element(0)) for each in ("vertex", "face"))
    check_triangles(face.count)
    if face.count:
        return
    if "tristrips" in elements:
        raise InvalidInput(f"{quoted(name)} holds triangle strips. Save it again from MeshLab or Blender.")
    if "chunk" in elements or any(each.name in ("f_dc_0", "rot_0") for each in vertex.properties):
        raise InvalidInput(f"{quoted(name)} is a Gaussian splat, which has no surface. Export a mesh from it.")
    raise InvalidInput(
        f"{quoted(name)} is a cloud of {vertex.count:,} points, with no faces. "
        "Make a mesh of it first, as MeshLab's Poisson reconstruction does."
    )


def _elements(name: str, data: bytes) -> tuple[dict[str, _Element], list[str]]:
    if b"\0" in data[:4]:
        data = decoded(data).encode()
    # Binary data may start with the byte of a line feed, so the header ends as its first line does.
    first = re.match(rb"(?i)(?:\xef\xbb\xbf)?\s*ply[ \t]*(\r\n|\r|\n)", data)
    last = first and re.search(rb"(?i)[\r\n][ \t]*end_header[ \t]*(?:" + first[1] + rb"|\r?\n|\Z)", data)
    if not last:
        raise Damaged("it has no PLY header")
    order, elements, textures = _header(decoded(data[: last.start()]))
    _check_faces(name, elements)
    at = last.end()
    try:
        if order == _ORDERS["ascii"]:
            data, at = np.fromstring(data[at:].replace(b",", b".").strip(b"\x1a\0 \r\n"), sep=" ").tobytes(), 0
        for element in elements.values():
            at = element.read(data, at, order)
    except (struct.error, ValueError, OverflowError):
        raise Damaged("it is cut short, or does not hold what its header says") from None
    return elements, textures


def read_ply(bundle: Bundle, name: str) -> MeshFile:
    elements, textures = _elements(name, bundle.read(name))
    vertex, face = elements.get("vertex", _Element(0)), elements["face"]
    positions = vertex.columns("x", "y", "z")
    key = next((each for each in ("vertex_indices", "vertex_index") if each in face.lengths), None)
    if positions is None or key is None:
        raise Damaged("it lacks x, y and z, or vertex_indices")
    corners = face.values[key].astype(np.int64)
    places, faces = triangulated(positions, face.lengths[key], corners)
    triangles = corners[places]

    def at_corners(values: Floats | None) -> Floats | None:
        return None if values is None or not np.isfinite(values).all() else values[triangles]

    normals, colors = at_corners(vertex.columns("nx", "ny", "nz")), at_corners(vertex.colors())
    if (colors is None or (colors == 1).all()) and (flat := face.colors()) is not None:
        colors = flat[faces, None].repeat(3, axis=1)
    uvs = at_corners(next((each for names in _UVS if (each := vertex.columns(*names)) is not None), None))
    if np.array_equal(face.lengths.get("texcoord", ()), 2 * face.lengths[key]):
        uvs = np.nan_to_num(face.values["texcoord"].reshape(-1, 2)[places])
    notes: list[str] = []
    pictures, patches = Pictures(bundle, notes), []
    for number, these in grouped(face.values.get("texnumber", np.zeros(face.count))[faces].astype(int)):
        patch = Patch(*compacted(positions, triangles[these]), normals=None if normals is None else normals[these])
        is_mapped = uvs is not None and 0 <= number < len(textures)
        picture = pictures.get(textures[number], [posixpath.dirname(name)]) if is_mapped else None
        if picture and uvs is not None:
            patches.append(patch._replace(material=material_of(np.ones(4), picture), uvs=top_down(uvs[these])))
        else:
            patches.append(patch._replace(colors=None if colors is None else colors[these]))
    return MeshFile(patches, None, None, notes)
