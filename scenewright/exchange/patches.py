"""What every mesh reader returns: triangles with their looks, in the file's own units and right-handed axes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from PIL import Image

from scenewright.assets.form import Material
from scenewright.core.arrays import Floats, Ints, vec3
from scenewright.core.colors import srgb_to_linear
from scenewright.exchange.draft import Piece
from scenewright.exchange.shading import shaded

# Each takes a right-handed space with that axis up to one with Z up. With Y up, things face +Z.
UPRIGHT = {"x": np.eye(3)[[1, 2, 0]], "y": np.eye(3)[[2, 0, 1]], "z": np.eye(3)}
LARGEST_TEXTURE = 2048
MAX_PICTURE_PIXELS = 8192 * 8192  # before it is scaled down


class FileNode(NamedTuple):
    """A named object or group."""

    name: str
    parent: int | None = None  # an earlier node
    frame: Floats = np.eye(4)  # from its own space to the file's, not to its parent's


class Patch(NamedTuple):
    """Triangles of one material and node, with the node's frame applied.

    `uvs`, `normals` and `colors` are each (N, k), for the vertices, or (M, 3, k), for each triangle's corners.
    """

    positions: Floats
    triangles: Ints
    material: Material | None = None  # None where the file gives none
    uvs: Floats | None = None  # v = 0 is a picture's top
    normals: Floats | None = None  # as authored; without them, shallow edges are smoothed
    colors: Floats | None = None  # linear RGB in 0 to 1, which multiplies the material's colour
    node: int | None = None  # in `MeshFile.nodes`

    def moved(self, linear: Floats, offset: Floats | float = 0.0) -> "Patch":
        normals = None if self.normals is None else self.normals @ normal_turns(linear)
        patch = self._replace(positions=self.positions @ linear.T + offset, normals=normals)
        return patch.rewound() if np.linalg.det(linear) < 0 else patch

    def rewound(self) -> "Patch":
        """With each triangle's corners in the other order."""
        uvs, normals, colors = (
            each if each is None or each.ndim == 2 else each[:, ::-1] for each in (self.uvs, self.normals, self.colors)
        )
        return self._replace(triangles=self.triangles[:, ::-1], uvs=uvs, normals=normals, colors=colors)

    def piece(self, otherwise: Material, link: int = 0) -> Piece:
        material = self.material or (otherwise if self.colors is None else replace(otherwise, color=(1.0, 1.0, 1.0)))
        uvs = self.uvs if material.textures else None
        return Piece(shaded(self.positions, self.triangles, uvs, self.normals, self.colors), material, link)


class MeshFile(NamedTuple):
    patches: list[Patch]
    metres: float | None  # in one of its units, if it says
    up: str | None
    notes: list[str]
    nodes: Sequence[FileNode] = ()


def normal_turns(linear: Floats) -> Floats:
    """For maps (..., 3, 3), what rows of normals are multiplied by: the inverse but for scale, even of a flattening."""
    cofactors = np.cross(linear[..., [1, 2, 0], :], linear[..., [2, 0, 1], :])
    sizes = np.abs(cofactors).max(axis=(-2, -1)).clip(1e-300) * np.where(np.linalg.det(linear) < 0, -1, 1)
    return np.asarray(cofactors.swapaxes(-2, -1) / sizes[..., None, None])


def merged(patches: list[Patch]) -> tuple[Floats, Ints]:
    starts = np.cumsum([0, *(len(patch.positions) for patch in patches)])
    triangles = [patch.triangles + start for patch, start in zip(patches, starts, strict=False)]
    return np.vstack([patch.positions for patch in patches]), np.vstack(triangles)


def in_bytes(picture: Image.Image) -> Image.Image:
    """Pillow would clip 16 bits of grey, and not scale them."""
    return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)) if picture.mode.startswith("I;16") else picture


def texture_of(picture: Image.Image, mode: str = "RGB") -> Ints:
    """As a material holds it: "RGB", "L" for one channel, or "RGBA" to be split."""
    (picture := in_bytes(picture).convert(mode)).thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
    return np.array(picture)


def material_of(rgba: Any, picture: Image.Image | None = None, *, linear: bool = False, **finish: Any) -> Material:
    """From a colour in 0 to 1, and a picture whose top is at v = 0. `finish` holds other fields of `Material`."""
    rgba = np.clip(rgba, 0, 1).astype(float)
    fields: dict[str, Any] = {
        "name": "imported",
        "color": vec3(np.round(rgba[:3] if linear else [srgb_to_linear(each) for each in rgba[:3]], 4)),
        "opacity": max(round(float(rgba[3]), 2), 0.05),
        "color_texture": texture_of(picture) if picture else None,
        "tile": 1.0,
        "roughness": 0.5,
    }
    return Material(**fields | finish)
