"""The materials of an OBJ file."""

import math
import posixpath
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from scenewright.assets.form import Material
from scenewright.core.arrays import Floats, vec3
from scenewright.core.encodings import decoded
from scenewright.core.errors import InvalidInput, quoted
from scenewright.exchange.bundle import Bundle, stem_of
from scenewright.exchange.patches import material_of, texture_of
from scenewright.exchange.readers.looks import Pictures, linear
from scenewright.exchange.readers.text import map_in, name_in, statements

_GREY = (0.75, 0.75, 0.73)


class Look(NamedTuple):
    material: Material
    scale: Floats  # of the UVs, as is the offset
    offset: Floats


class _Entry(NamedTuple):
    values: dict[str, str]
    folder: str
    by_blender: bool  # which writes linear colours, and has its own scale for Ns

    def numbers(self, key: str) -> list[float]:
        return _numbers(self.values.get(key, "").partition("#")[0].split())

    def share(self, key: str) -> float | None:
        return next((min(max(each, 0.0), 1.0) for each in self.numbers(key)), None)

    def color(self, key: str) -> Floats | None:
        if not (numbers := self.numbers(key)):
            return None
        color = np.array(numbers[:3] if len(numbers) > 2 else numbers[:1] * 3)
        color = color / 255 if key == "kd" and color.max() > 2 else color
        return color.clip(0, 1) if self.by_blender else linear(color)


def _numbers(words: list[str]) -> list[float]:
    try:
        numbers = [float(word.replace(",", ".")) for word in words if word not in ("-halo", "xyz")]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


class Materials:
    """Those of the libraries that one OBJ file names. What is missing costs a note."""

    def __init__(self, bundle: Bundle, obj: str, libraries: list[str], notes: list[str]) -> None:
        self._folder, self._notes, self._pictures = posixpath.dirname(obj), notes, Pictures(bundle, notes)
        self._entries: dict[str, _Entry] = {}
        self._looks: dict[tuple[str, bool], Look | None] = {}
        found = {each: self._find(bundle, each) for each in libraries}
        # People rename the pair, and the OBJ still names the old MTL.
        twin = None if any(found.values()) else self._find(bundle, stem_of(obj) + ".mtl")
        self._missing = [] if twin else [each for each, name in found.items() if name is None]
        notes += [
            f"{quoted(each)} is missing, so a plain colour is used. Import a folder that has it."
            for each in self._missing
        ]
        for name in dict.fromkeys(filter(None, (*found.values(), twin))):
            self._read(decoded(bundle.read(name)), posixpath.dirname(name))

    def look(self, name: str, has_uvs: bool) -> Look | None:
        if (name, has_uvs) not in self._looks:
            entry = self._entries.get(name) or self._entries.get(name.casefold())
            if not entry and not self._missing and name.casefold() not in ("", "none", "(null)", "default"):
                self._notes.append(f"No MTL file has the material {quoted(name)}, so a plain colour is used.")
            self._looks[name, has_uvs] = self._look(name, entry, has_uvs) if entry else None
        return self._looks[name, has_uvs]

    def _find(self, bundle: Bundle, reference: str) -> str | None:
        try:
            return bundle.find(reference, [self._folder], loosely=True)
        except InvalidInput as error:
            self._notes.append(str(error))
            return None

    def _read(self, text: str, folder: str) -> None:
        values: dict[str, str] = {}
        for keyword, rest in statements(text):
            if keyword == "newmtl":
                entry = self._entries[name_in(rest)] = _Entry(values := {}, folder, "Blender" in text[:100])
                self._entries.setdefault(name_in(rest).casefold(), entry)
            else:
                values[keyword] = rest

    def _look(self, name: str, entry: _Entry, has_uvs: bool) -> Look:
        def picture(*keys: str) -> Image.Image | None:
            file = next((map_in(entry.values[key])[0] for key in keys if key in entry.values), "")
            return self._pictures.get(file, [entry.folder, self._folder]) if file and has_uvs else None

        base, color = picture("map_kd"), entry.color("kd")
        if "map_kd" in entry.values and not has_uvs:
            self._notes.append(f"The faces of {quoted(name)} have no UVs, so its texture is left out.")
        # Beside a texture, exporters write its mean colour, a default grey or black: never a tint.
        if base or color is None or ("map_kd" in entry.values and not color.any()):
            color = np.ones(3) if base else linear(np.array(_GREY))
        finish: dict[str, Any] = {"roughness": _roughness(entry), "metallic": entry.share("pm") or 0.0}
        for key, field in (("map_pr", "roughness"), ("map_pm", "metallic")):
            if grey := picture(key):
                finish |= {field: 1.0, f"{field}_texture": texture_of(grey, "L")}
        if (bumps := picture("norm", "map_bump", "bump", "map_kn")) and _holds_normals(bumps):
            finish["normal_texture"] = texture_of(bumps)
        if holes := picture("map_d"):
            finish["alpha_texture"] = texture_of(holes.getchannel("A") if holes.mode == "RGBA" else holes, "L")
        if glow := picture("map_ke"):
            finish |= {"emissive": (1.0, 1.0, 1.0), "emissive_texture": texture_of(glow)}
        elif (emitted := entry.color("ke")) is not None:
            finish["emissive"] = vec3(emitted.round(4))
        options = map_in(entry.values.get("map_kd", ""))[1]
        finish["clamped"] = (options.get("clamp") == ["on"],) * 2
        # Exporters disagree on which end of d and Tr is clear, and nobody means a material to be invisible.
        opacity = entry.share("d") if "d" in entry.values else 1 - (entry.share("tr") or 0)
        material = material_of([*color, opacity or 1.0], base, linear=True, label=name[:200], **finish)
        scale, offset = _numbers(options.get("s", [])) + [1, 1], _numbers(options.get("o", [])) + [0, 0]
        return Look(material, np.array(scale[:2]), np.array(offset[:2]))


def _roughness(entry: _Entry) -> float:
    if (given := entry.share("pr")) is not None:
        return given
    if not (shininess := entry.numbers("ns")):
        return 0.5
    exponent = min(max(shininess[0], 0), 1000)
    return round(1 - math.sqrt(exponent / 1000) if entry.by_blender else math.pow(2 / (exponent + 2), 0.25), 3)


def _holds_normals(picture: Image.Image) -> bool:
    """`bump` names a map of heights or of normals, and only the second is blue."""
    red, green, blue = picture.convert("RGB").resize((1, 1), Image.Resampling.BOX).tobytes()
    return blue > max(red, green) + 40
