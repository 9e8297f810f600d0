"""A file's textures as arrays, and how each is laid on a mesh."""

import functools
import io
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from PIL import Image

from scenewright.core.arrays import Floats, Pixels
from scenewright.core.errors import quoted
from scenewright.exchange.gltf.buffers import Buffers
from scenewright.exchange.gltf.document import (
    Document,
    Extensible,
    Number,
    Sampler,
    Size,
    Texture,
    TextureUse,
    Two,
    extension,
    item,
)
from scenewright.exchange.patches import LARGEST_TEXTURE, MAX_PICTURE_PIXELS, texture_of

MAX_TEXELS = 160_000_000  # of all materials together, each of which stores its own
SOURCES = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu")
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "BMP", "GIF", "TGA")
_CLAMP, _MIRROR, _NEAREST = 33071, 33648, 9728


class _Transform(Extensible):
    offset: Two = (0.0, 0.0)
    rotation: Number = 0.0
    scale: Two = (1.0, 1.0)
    tex_coord: Size | None = None


class Layout(NamedTuple):
    """Which of a mesh's UVs a texture follows, and how they are moved first."""

    attribute: str
    offset: tuple[float, float]
    rotation: float
    scale: tuple[float, float]

    def applied(self, uvs: Floats) -> Floats:
        cos, sin = np.cos(self.rotation), np.sin(self.rotation)
        return np.asarray((uvs * self.scale) @ np.array([[cos, -sin], [sin, cos]]) + self.offset)


class Wrapping(NamedTuple):
    clamped: tuple[bool, bool]
    mirrored: tuple[bool, bool]
    pixelated: bool


def layout_of(use: TextureUse) -> Layout:
    moved = extension(use, _Transform, "KHR_texture_transform") or _Transform()
    uv_set = use.tex_coord if moved.tex_coord is None else moved.tex_coord
    return Layout(f"TEXCOORD_{uv_set}", moved.offset, moved.rotation, moved.scale)


class Pictures:
    """`uses` is how many textures the materials will hold in all."""

    def __init__(self, document: Document, buffers: Buffers, uses: int, notes: list[str]) -> None:
        self._document, self._buffers, self._notes = document, buffers, notes
        self._share = MAX_TEXELS // max(uses, 1)
        self._image = functools.cache(self._read_image)

    def of(self, use: TextureUse) -> Pixels | None:
        """(H, W, 4), or None with a note."""
        texture = item(self._document.textures, use.index, "texture")
        others = (extension(texture, Texture, name) for name in SOURCES)
        sources = [each.source for each in (texture, *others) if each and each.source >= 0]
        problems = []
        for found in map(self._image, sources):
            if not isinstance(found, str):
                return found
            problems.append(found)
        self._notes += problems[:1] or [f"Texture {use.index} has no picture, so a plain colour is used."]
        return None

    def wrapping(self, use: TextureUse) -> Wrapping:
        index = item(self._document.textures, use.index, "texture").sampler
        sampler = item(self._document.samplers, index, "sampler") if index >= 0 else Sampler()
        u, v = sampler.wrap_s, sampler.wrap_t
        return Wrapping((u == _CLAMP, v == _CLAMP), (u == _MIRROR, v == _MIRROR), sampler.mag_filter == _NEAREST)

    def _read_image(self, index: int) -> Pixels | str:
        """Its texels, or what is wrong with it."""
        image = item(self._document.images, index, "image")
        is_file = image.uri and image.uri[:5].lower() != "data:"
        name = quoted(unquote(image.uri) if image.uri and is_file else image.label or f"image {index}")
        data = self._buffers.linked(image.uri) if image.uri else bytes(self._buffers.view(image.buffer_view))
        if data is None:
            return f"{name} is missing, so a plain colour is used."
        if data.startswith(b"\xabKTX"):
            return f"{name} is KTX2 (KHR_texture_basisu), so a plain colour is used. Export it with PNG, JPEG or WebP."
        try:
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
            picture.draft(None, (LARGEST_TEXTURE, LARGEST_TEXTURE))
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            return self._fitted(picture)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            return f"{name} has more than 8,192 × 8,192 pixels, so a plain colour is used. Scale it down."
        except Exception:  # Pillow's decoders fail in many ways.
            return f"{name} cannot be read as a picture, so a plain colour is used."

    def _fitted(self, picture: Image.Image) -> Pixels:
        # Colour and alpha are scaled apart: together, Pillow would blacken what is clear.
        if picture.has_transparency_data:
            picture = picture.convert("RGBA")
        color = texture_of(picture)
        alpha = texture_of(picture.getchannel("A"), "L") if picture.mode == "RGBA" else np.full_like(color[..., 0], 255)
        while alpha.size > max(self._share, 4):
            color, alpha = (np.asarray(Image.fromarray(each).reduce(2)) for each in (color, alpha))
            self._notes.append("It has so many textures that the largest were scaled down further.")
        return np.dstack([color, alpha])
