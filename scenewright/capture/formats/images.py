"""Arrays as PNG and EXR files, without loss."""

import io
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from zlib_ng import zlib_ng

from scenewright.core.arrays import Floats

MOST_16_BIT = 65_535


def png(image: np.ndarray) -> bytes:
    """Of 8-bit RGB, or 8- or 16-bit grey. Pillow tries every filter on every row, which is several times slower."""
    height, width = image.shape[:2]
    rows = np.ascontiguousarray(image, image.dtype.newbyteorder(">")).view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, rows.shape[1] + 1), np.uint8)
    filtered[:, 0], filtered[0, 1:] = 2, rows[0]  # Filter 2 stores each row's difference from the one above.
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBB3x", width, height, 8 * image.itemsize, 2 if image.ndim == 3 else 0)
    # The same pixels must give the same bytes. ISA-L is faster, but now and then a process gets others from it.
    chunks = (b"IHDR" + header, b"IDAT" + zlib_ng.compress(filtered.data, 2), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib_ng.crc32(chunk)) for chunk in chunks)
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])


def exr(image: np.ndarray, *, compressed: bool = True) -> bytes:
    """Of float32 or uint32. One channel is named Y, and more R, G and B, which every reader finds."""
    import OpenEXR

    planes = [("Y", image)] if image.ndim == 2 else zip("RGB", np.moveaxis(image, -1, 0), strict=False)
    compression = OpenEXR.ZIP_COMPRESSION if compressed else OpenEXR.NO_COMPRESSION
    channels = {name: np.ascontiguousarray(plane) for name, plane in planes}
    stream = io.BytesIO()
    OpenEXR.File({"compression": compression, "type": OpenEXR.scanlineimage}, channels).write(stream)
    return stream.getvalue()


def read_image(path: Path) -> np.ndarray:
    if path.suffix == ".png":
        with Image.open(path) as image:
            return np.asarray(image)
    import OpenEXR

    channels = OpenEXR.File(io.BytesIO(path.read_bytes()), separate_channels=True).channels()
    if "Y" in channels:
        return np.asarray(channels["Y"].pixels)
    return np.stack([channels[name].pixels for name in "RGB" if name in channels], axis=-1)


def depth_steps(depth: Floats, millimetres: float) -> tuple[NDArray[np.uint16], int]:
    """Depth in steps of that size, and how many pixels were out of range and so became 0, as if nothing were hit."""
    steps = np.rint(depth * np.float32(1000 / millimetres))
    steps[~((steps >= 0) & (steps <= MOST_16_BIT))] = 0
    return steps.astype(np.uint16), int(np.count_nonzero(depth) - np.count_nonzero(steps))
