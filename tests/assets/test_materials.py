import numpy as np
import pytest

from scenewright.assets.materials import MATERIALS
from scenewright.assets.textures import Pattern


@pytest.mark.parametrize("name", [name for name, recipe in MATERIALS.items() if recipe.pattern])
def test_textures_are_light_grey_and_seamless(library, name):
    material = library.material(library.build_material(name))
    texture = material.color_texture
    assert texture.dtype == np.uint8 and texture.shape in ((256, 256, 3), (512, 512, 3))
    assert np.ptp(texture, axis=2).max() == 0
    assert ((texture / 255) ** 2.2).mean() > 0.75 and texture.std() > 1
    for image in (texture, material.normal_texture):
        for axis in (0, 1) if image is not None else ():
            steps = np.abs(image.astype(int) - np.roll(image, 1, axis)).mean(axis=(1 - axis, 2))
            assert steps[0] <= 1.25 * steps[1:].max(), "the step across the edge stands out"


def test_normal_maps_have_red_along_u_and_green_against_v():
    v, u = np.indices((8, 8), dtype=float)
    # A slope's normal leans downhill.
    assert Pattern(u, u).normal_texture()[4, 4].tolist() == [37, 128, 218]
    assert Pattern(v, v).normal_texture()[4, 4].tolist() == [128, 218, 218]


def test_each_phrase_names_one_material():
    phrases = [phrase for recipe in MATERIALS.values() for phrase in recipe.synonyms]
    assert len(phrases) == len(set(phrases))
    assert {"wood", "fabric", "stone", "metal"} <= set(phrases)
