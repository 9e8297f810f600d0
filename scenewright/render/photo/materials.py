"""Finishes as Mitsuba's scattering functions."""

from typing import Any

import mitsuba as mi
import numpy as np

from scenewright.assets.form import Slot
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats
from scenewright.render.finishes import Finish, finish_of

_MATT_FROM = 0.8  # so rough a highlight cannot be seen, and plain diffusion is traced faster
_CLEAR_UP_TO = 0.5  # the opacity that parts glass from what is milky
_SMOOTHEST = 0.08  # below this, a lamp's highlight is too small to be found and too bright to be denoised
# Mitsuba counts both faces of a sheet at each surface, and our panes have two. This halves glass's reflection.
_SHEET_INDEX = 1.33


def rgb(color: object) -> dict[str, Any]:
    return {"type": "rgb", "value": np.asarray(color, float).tolist()}


def bitmap(values: Floats) -> dict[str, Any]:
    return {"type": "bitmap", "bitmap": mi.Bitmap(np.ascontiguousarray(values, np.float32)), "raw": True}


def matt(color: dict[str, Any]) -> Any:
    return mi.load_dict({"type": "twosided", "front": {"type": "diffuse", "reflectance": color}})


class Materials:
    """Makes each only once."""

    def __init__(self, library: AssetLibrary) -> None:
        self._library = library
        self._made: dict[tuple[Slot, bool], Any] = {}

    def of(self, slot: Slot, upright: bool) -> Any:
        """`upright` says that a normal crossed with +u points along +v, as Mitsuba's normal maps assume."""
        finish = finish_of(slot, self._library)
        key = slot, upright and finish.material.normal_texture is not None
        if key not in self._made:
            self._made[key] = mi.load_dict(_scattering(finish, upright))
        return self._made[key]


def _scattering(finish: Finish, upright: bool) -> dict[str, Any]:
    material = finish.material
    if material.opacity <= _CLEAR_UP_TO:
        tint = np.power(finish.color, 2 * material.opacity * 0.6)
        return {"type": "thindielectric", "int_ior": _SHEET_INDEX, "specular_transmittance": rgb(tint)}
    color, roughness = rgb(finish.color), max(finish.roughness, _SMOOTHEST)
    if material.color_texture is not None:
        color = bitmap(((np.arange(256) / 255) ** 2.2).astype(np.float32)[material.color_texture] * finish.color)
    surface: dict[str, Any] = {"type": "diffuse", "reflectance": color}
    if finish.metallic > 0 or roughness < _MATT_FROM:
        surface = {"type": "principled", "base_color": color, "metallic": finish.metallic, "roughness": roughness}
        if material.roughness_texture is not None:
            surface["roughness"] = bitmap(np.maximum(material.roughness_texture / 255 * roughness, _SMOOTHEST))
    if material.normal_texture is not None:
        tilt = (material.normal_texture[..., :2] - np.float32(128)) / 127 * (1, -1 if upright else 1)
        normals = np.dstack([tilt, np.sqrt(np.maximum(1 - (tilt**2).sum(axis=2), 0.01))])
        surface = {"type": "normalmap", "normalmap": bitmap(normals / 2 + 0.5), "surface": surface}
    surface = {"type": "twosided", "front": surface}
    return surface if material.opacity >= 1 else {"type": "mask", "opacity": material.opacity, "surface": surface}


def is_clear(slot: Slot, library: AssetLibrary) -> bool:
    return finish_of(slot, library).material.opacity <= _CLEAR_UP_TO
