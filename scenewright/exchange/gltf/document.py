"""The parts of glTF's JSON that an import reads, checked for type."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from scenewright.core.errors import quoted
from scenewright.exchange.bundle import gltf_tree

Size: TypeAlias = Annotated[int, Meta(ge=0, le=2**40)]
Index: TypeAlias = Annotated[int, Meta(ge=-1)]  # -1 is none, which some exporters write out
Number: TypeAlias = Annotated[float, Meta(ge=-1e30, le=1e30)]
Two: TypeAlias = tuple[Number, Number]
Three: TypeAlias = tuple[Number, Number, Number]
Four: TypeAlias = tuple[Number, Number, Number, Number]
Each = TypeVar("Each")


class Fault(Exception):
    """What is wrong with a file and what to do, as words that follow its name."""


def damaged(cause: str) -> Fault:
    return Fault(f"is damaged: {cause}. Export or download it again.")


def item(items: Sequence[Each], index: int, kind: str) -> Each:
    if not 0 <= index < len(items):
        raise damaged(f"it refers to {kind} {index}, which it does not have")
    return items[index]


def extension(owner: "Extensible", kind: type[Each], *names: str) -> Each | None:
    name = next((each for each in names if each in owner.extensions), None)
    try:
        return None if name is None else msgspec.convert(owner.extensions[name], kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(f"in {name}, {str(error)[:160]}") from None


class Extensible(Struct, rename="camel", kw_only=True):
    name: Any = None
    extensions: dict[str, Any] = {}

    @property
    def label(self) -> str:
        return "".join(filter(str.isprintable, self.name[:200])) if isinstance(self.name, str) else ""


class Buffer(Extensible):
    uri: str | None = None


class BufferView(Extensible):
    buffer: Size
    byte_length: Size
    byte_offset: Size = 0
    byte_stride: Size = 0


class SparsePart(Extensible):
    buffer_view: Size
    byte_offset: Size = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(Extensible):
    count: Size
    indices: SparsePart
    values: SparsePart


class Accessor(Extensible):
    component_type: int
    count: Size
    type: str
    buffer_view: Index = -1
    byte_offset: Size = 0
    normalized: bool = False
    min: list[float | None] = []
    max: list[float | None] = []
    sparse: Sparse | None = None


class Primitive(Extensible):
    attributes: dict[str, Index]
    indices: Index = -1
    material: Index = -1
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: list[dict[str, Index]] = []


class Mesh(Extensible):
    primitives: list[Primitive] = []
    weights: list[Number] = []


class Node(Extensible):
    children: list[Size] = []
    mesh: Index = -1
    skin: Index = -1
    matrix: Annotated[list[Number], Meta(min_length=16, max_length=16)] | None = None
    translation: Three = (0.0, 0.0, 0.0)
    rotation: Four = (0.0, 0.0, 0.0, 1.0)
    scale: Three = (1.0, 1.0, 1.0)
    weights: list[Number] = []


class Scene(Extensible):
    nodes: list[Size] = []


class Skin(Extensible):
    joints: list[Size]
    inverse_bind_matrices: Index = -1


class Image(Extensible):
    uri: str | None = None
    buffer_view: Index = -1


class Sampler(Extensible):
    mag_filter: int = 0
    wrap_s: int = 0
    wrap_t: int = 0


class Texture(Extensible):
    source: Index = -1
    sampler: Index = -1


class TextureUse(Extensible):
    index: Index = -1
    tex_coord: Size = 0
    scale: Number = 1.0  # of a normal map


class MetallicRoughness(Extensible):
    base_color_factor: Four = (1.0, 1.0, 1.0, 1.0)
    base_color_texture: TextureUse | None = None
    metallic_factor: Number = 1.0
    roughness_factor: Number = 1.0
    metallic_roughness_texture: TextureUse | None = None


class Material(Extensible):
    pbr_metallic_roughness: MetallicRoughness = field(default_factory=MetallicRoughness)
    normal_texture: TextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: Three = (0.0, 0.0, 0.0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False


class Document(Extensible):
    extensions_used: list[str] = []
    extensions_required: list[str] = []
    scene: Index = -1
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    animations: list[Any] = []


def parsed(data: bytes) -> tuple[Document, memoryview | None]:
    """Also a GLB's own buffer."""
    binary = _binary_chunk(memoryview(data)) if data.startswith(b"glTF") else None
    try:
        tree = gltf_tree(data)
    except (ValueError, RecursionError) as error:
        cause = str(error)[:100] if data else "it is empty"
        raise Fault(f"cannot be read as glTF ({cause}). Export or download it again.") from None
    about = tree.get("asset") if isinstance(tree, dict) else None
    if isinstance(about, dict) and not (version := str(about.get("version", "2"))).startswith("2"):
        raise _old_version(version)
    try:
        return msgspec.convert(tree, Document, strict=False), binary
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(str(error)[:160]) from None


def _old_version(version: str) -> Fault:
    return Fault(f"is glTF version {quoted(version)}, and only version 2 can be read. Export it as glTF 2.0.")


def _binary_chunk(data: memoryview) -> memoryview | None:
    def number(at: int) -> int:
        return int.from_bytes(data[at : at + 4], "little")

    if len(data) < 20 or len(data) < (at := 20 + number(12)):
        raise damaged(f"it is cut short at {len(data):,} bytes")
    if number(4) != 2:
        raise _old_version(str(number(4)))
    for start in (at, at + -at % 4):  # Some exporters leave the padding out of the length.
        if bytes(data[start + 4 : start + 8]) == b"BIN\0":
            return data[start + 8 : start + 8 + number(start)]
    return None
