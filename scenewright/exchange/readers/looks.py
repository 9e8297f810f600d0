"""The pictures and colours that mesh files name."""

import io
import posixpath
from collections.abc import Sequence

import numpy as np
from PIL import Image

from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput, quoted
from scenewright.exchange.bundle import PICTURES, Bundle
from scenewright.exchange.patches import LARGEST_TEXTURE, MAX_PICTURE_PIXELS, in_bytes

# Pillow hands some others to outside programs.
PICTURE_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "TIFF", "DDS", "GIF", "TGA")


def linear(srgb: Floats) -> Floats:
    srgb = np.clip(srgb, 0, 1)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def top_down(uvs: Floats) -> Floats:
    """From a space in which v = 0 is a picture's bottom."""
    return uvs * (1, -1) + (0, 1)


class Pictures:
    """Opens each once. One that is missing or damaged costs a note, and never the model."""

    def __init__(self, bundle: Bundle, notes: list[str]) -> None:
        self._bundle, self._notes = bundle, notes
        self._opened: dict[str, Image.Image | None] = {}

    def get(self, reference: str, folders: Sequence[str]) -> Image.Image | None:
        # Sites that offer models convert their textures, and leave the references as they were.
        spellings = [reference, *(posixpath.splitext(reference)[0] + suffix for suffix in (".png", *PICTURES))]
        try:
            name = next(filter(None, (self._bundle.find(each, folders, loosely=True) for each in spellings)), None)
        except InvalidInput as error:
            self._notes.append(str(error))
            return None
        if name is None:
            last = posixpath.basename(reference.replace("\\", "/"))
            self._notes.append(
                f"The texture {quoted(last)} is missing, so a plain colour is used. Import a folder that has it."
            )
            return None
        if name not in self._opened:
            self._opened[name] = self._open(name)
        return self._opened[name]

    def _open(self, name: str) -> Image.Image | None:
        try:
            picture = Image.open(io.BytesIO(self._bundle.read(name)), formats=PICTURE_FORMATS)
            picture.draft(None, (LARGEST_TEXTURE, LARGEST_TEXTURE))
            if picture.width * picture.height <= MAX_PICTURE_PIXELS:
                small = in_bytes(picture)
                small = small.convert("RGBA" if small.has_transparency_data else "RGB")
                small.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
                return small
            fault = "has more than 8,192 × 8,192 pixels"
        except Exception:  # A damaged picture fails in any way at all.
            fault = "cannot be read"
        self._notes.append(f"The texture {quoted(name)} {fault}, so a plain colour is used. Save it as a smaller PNG.")
        return None
