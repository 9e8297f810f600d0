"""STL, as text with any number of solids, or binary with or without colours."""

import re

import numpy as np

from scenewright.core.arrays import Floats, Ints
from scenewright.core.encodings import decoded
from scenewright.exchange.bundle import Bundle
from scenewright.exchange.draft import check_triangles
from scenewright.exchange.patches import FileNode, MeshFile, Patch
from scenewright.exchange.readers.looks import linear
from scenewright.exchange.readers.polygons import Damaged

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
_SOLID = re.compile(r"(?:^|[\r\n])[ \t]*solid\b[ \t]*([^\r\n]*?(?=facet normal|[\r\n]|$))", re.IGNORECASE)
_VERTEX = re.compile(r"\svertex\s+([-+\d.,]\S*\s+\S+\s+\S+)", re.IGNORECASE)


def read_stl(bundle: Bundle, name: str) -> MeshFile:
    data = bundle.read(name)
    count = int.from_bytes(data[80:_HEADER], "little")
    # A binary file's header may start with "solid" too.
    if len(data) != _HEADER + count * _FACET.itemsize:
        start = decoded(data[:4096])
        if "\0" not in start or re.search(r"(?i)facet\s+normal.*\s+outer\s+loop", start):
            return _from_text(decoded(data))
    held = max(len(data) - _HEADER, 0) // _FACET.itemsize
    if count > held:
        raise Damaged(f"it ends after {held:,} of its {count:,} triangles")
    check_triangles(count := count or held)  # Programs that stream it leave the count at 0.
    if not count:
        return MeshFile([], None, None, [])
    facets = np.frombuffer(data, _FACET, count, _HEADER)
    return MeshFile([_patch(facets["corners"], _colors(data[:80], facets["extra"]))], None, None, [])


def _patch(corners: Floats, colors: Floats | None = None, node: int | None = None) -> Patch:
    positions = corners.reshape(-1, 3).astype(float)
    return Patch(positions, np.arange(len(positions)).reshape(-1, 3), colors=colors, node=node)


def _colors(header: bytes, extras: Ints) -> Floats | None:
    """Five bits a channel. Magics has red lowest and clears the top bit to use it, and VisCAM does the opposite."""
    channels, is_marked = (extras[:, None] >> np.array([0, 5, 10]) & 31) / 31, extras[:, None] >= 0x8000
    if magics := re.search(rb"COLOR=(...)", header, re.DOTALL):
        colors = np.where(is_marked, np.array(list(magics[1])) / 255, channels)
    else:
        colors = np.where(is_marked, channels[:, ::-1], 0.75)
    # Many programs write such a header, or set the bit, and mean nothing by it.
    if not (magics or is_marked.any()) or not colors.any() or (colors == 1).all():
        return None
    return np.repeat(linear(colors), 3, axis=0)


def _from_text(text: str) -> MeshFile:
    first, *rest = _SOLID.split(text)
    patches, nodes, total = [], list[FileNode](), 0
    for label, body in zip(["", *rest[::2]], [first, *rest[1::2]], strict=True):
        if not (vertices := _VERTEX.findall(body)):
            continue
        check_triangles(total := total + len(vertices) // 3)
        if len(vertices) != 3 * len(re.findall(r"(?i)endloop|end loop", body)):
            raise Damaged("a facet is cut short, or does not have three vertices")
        try:
            corners = np.loadtxt((" ".join(each.replace(",", ".").split()) for each in vertices), comments=None)
        except ValueError:
            raise Damaged("a vertex is not three numbers") from None
        patches.append(_patch(corners, node=len(nodes)))
        nodes.append(FileNode(label.strip()[:200] or f"solid {len(nodes) + 1}"))
    notes = [] if re.search(r"(?i)end ?solid", text[-1000:]) else ["It has no endsolid, so it may be cut short."]
    if len(patches) == 1:
        return MeshFile([patches[0]._replace(node=None)], None, None, notes)
    return MeshFile(patches, None, None, notes, nodes)
