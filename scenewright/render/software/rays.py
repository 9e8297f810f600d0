"""What a camera's rays hit, and whether a light reaches those points. Positions are relative to the eye."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mitsuba as mi
import numpy as np

from scenewright.assets.form import Mesh, Part
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, Ints
from scenewright.render.camera import Camera
from scenewright.render.drawlist import Batch, DrawList, Mask

mi.set_variant("scalar_rgb")
PartFilter = Callable[[Batch, Part], bool]
_MOST_PARTS = 1 << 20  # a part's number travels as its albedo, of which this is the unit


@dataclass(frozen=True)
class Hits:
    """One row for each pixel."""

    numbers: Ints  # indices into `parts`, or -1
    depths: Floats
    normals: Floats
    uvs: Floats
    parts: list[tuple[Batch, Part]]


class Rays:
    def __init__(self, library: AssetLibrary, things: DrawList, camera: Camera) -> None:
        self._library, self._things, self._camera = library, things, camera
        grid = np.mgrid[: camera.height, : camera.width].reshape(2, -1).astype(np.float32) + 0.5
        through = (camera.pixel_rays().astype(np.float32) @ np.array([grid[1], grid[0], np.ones_like(grid[0])])).T
        self.directions: Floats = through / np.linalg.norm(through, axis=1, keepdims=True)

    def first_hits(self, chosen: Mask, wanted: PartFilter) -> Hits:
        shapes, parts = self._instances(chosen, wanted)
        aovs = {"type": "aov", "aovs": "part:albedo,point:position,normal:sh_normal,uv:uv"}
        values = self._trace(shapes, aovs)[:, -11:]
        numbers = np.rint(values[:, 0] * _MOST_PARTS).astype(int) - 1
        normals = values[:, 6:9] * -np.sign(np.einsum("ij,ij->i", values[:, 6:9], self.directions))[:, None]
        return Hits(numbers, np.linalg.norm(values[:, 3:6], axis=1), normals, values[:, 9:].copy(), parts)

    def reached_by(self, emitter: dict[str, Any], shown: Mask, hidden: Mask, blocks: PartFilter) -> Mask:
        """For each pixel, whether a Mitsuba emitter lights it. The `hidden` instances only cast shadows."""
        if hidden.any():
            # Camera rays can skip emitters and shadow rays cannot, so a dark emitter is an unseen blocker.
            # Mitsuba 3.9 crashes when it skips them in a scene with instances, so these are plain meshes.
            dark = {"type": "area", "radiance": {"type": "rgb", "value": 0.0}, "sampling_weight": 0.0}
            meshes = self._copies(shown, blocks, "bsdf", _matt(0.5)) + self._copies(hidden, blocks, "emitter", dark)
            shapes = {f"mesh{number}": mesh for number, mesh in enumerate(meshes)}
        else:
            shapes, _ = self._instances(shown, blocks)
        direct = {"type": "direct", "emitter_samples": 1, "bsdf_samples": 0, "hide_emitters": bool(hidden.any())}
        return np.asarray(self._trace({**shapes, "light": emitter}, direct)[:, 0] > 0)

    def _parts(self, batch: Batch, wanted: PartFilter) -> list[Part]:
        parts = map(self._library.mesh(batch.mesh).parts.__getitem__, batch.parts)
        return [part for part in parts if len(part.mesh.triangles) and wanted(batch, part)]

    def _from_eye(self, indices: Ints) -> Floats:
        matrices = np.tile(np.eye(4), (len(indices), 1, 1))
        matrices[:, :3] = self._things.matrices[indices]
        matrices[:, :3, 3] -= self._camera.eye
        return np.asarray(matrices[np.linalg.det(matrices) != 0])

    def _copies(self, chosen: Mask, wanted: PartFilter, role: str, plugin: dict[str, Any]) -> list[Any]:
        return [
            _shape(part.mesh, matrix, role, plugin)
            for batch, indices in self._things.batches(chosen)
            for part in self._parts(batch, wanted)
            for matrix in self._from_eye(indices)
        ]

    def _instances(self, chosen: Mask, wanted: PartFilter) -> tuple[dict[str, Any], list[tuple[Batch, Part]]]:
        shapes: dict[str, Any] = {}
        parts: list[tuple[Batch, Part]] = []
        for batch, indices in self._things.batches(chosen):
            members = {}
            for part in self._parts(batch, wanted):
                parts.append((batch, part))
                members[f"part{len(parts)}"] = _shape(part.mesh, np.eye(4), "bsdf", _matt(len(parts) / _MOST_PARTS))
            if members:
                group = shapes[f"group{len(shapes)}"] = mi.load_dict({"type": "shapegroup", **members})
                for matrix in self._from_eye(indices):
                    placed = {"type": "instance", "group": group, "to_world": mi.ScalarTransform4f(matrix.tolist())}
                    shapes[f"instance{len(shapes)}"] = placed
        return shapes, parts

    def _trace(self, contents: dict[str, Any], integrator: dict[str, Any]) -> Floats:
        camera = self._camera
        forward, right, up = camera.axes.T
        pose = np.eye(4)
        pose[:3, :3] = np.column_stack([-right, up, forward])  # Mitsuba's cameras have X to the left
        sensor = {
            "type": "perspective",
            "fov": math.degrees(2 * math.atan(camera.tangents[0])),
            # In a symmetrical view, rays would otherwise run exactly along the seams of triangles, and slip through.
            "principal_point_offset_x": 0.0137 / camera.width,
            "near_clip": 0.5,
            "far_clip": 1e7,
            "to_world": mi.ScalarTransform4f(pose.tolist()),
            "film": {"type": "hdrfilm", "width": camera.width, "height": camera.height, "rfilter": {"type": "box"}},
            "sampler": {"type": "stratified", "sample_count": 1, "jitter": False},  # the centre of each pixel
        }
        scene = mi.load_dict({"type": "scene", "integrator": integrator, "sensor": sensor, **contents}, optimize=False)
        return np.array(mi.render(scene), np.float32).reshape(camera.width * camera.height, -1)


def _matt(albedo: float) -> dict[str, Any]:
    return {"type": "twosided", "front": {"type": "diffuse", "reflectance": {"type": "rgb", "value": albedo}}}


def _shape(mesh: Mesh, matrix: Floats, role: str, plugin: dict[str, Any]) -> Any:
    positions = mesh.positions @ matrix[:3, :3].T + matrix[:3, 3]
    normals = mesh.normals @ np.linalg.inv(matrix[:3, :3])
    properties = mi.Properties()
    properties[role] = mi.load_dict(plugin)
    shape = mi.Mesh("part", len(positions), len(mesh.triangles), properties, True, True)
    buffers = mi.traverse(shape)
    buffers["vertex_positions"] = positions.astype(np.float32).ravel()
    buffers["faces"] = mesh.triangles.astype(np.uint32).ravel()
    buffers["vertex_texcoords"] = mesh.uvs.astype(np.float32).ravel()
    buffers.update()
    # Apart, because new positions make Mitsuba work out normals of its own.
    buffers["vertex_normals"] = normals.astype(np.float32).ravel()
    buffers.update()
    return shape
