"""The PNG encoder, against Pillow's decoder."""

import io

import numpy as np
import pytest
from PIL import Image

from scenewright.capture.formats.images import png


@pytest.mark.parametrize(("channels", "dtype"), [((3,), np.uint8), ((), np.uint8), ((), np.uint16)])
def test_pillow_reads_back_every_pixel(channels, dtype):
    random = np.random.default_rng(0)
    for shape in [(1, 1), *random.integers(1, 200, (20, 2))]:
        image = random.integers(np.iinfo(dtype).max, size=(*shape, *channels), dtype=dtype, endpoint=True)
        image[random.random(shape) < random.random()] = 0
        assert np.array_equal(Image.open(io.BytesIO(png(image))), image)
