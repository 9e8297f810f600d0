"""A scene as binary glTF 2.0."""

import functools
import math
from collections.abc import Iterator
from typing import IO

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_quat
from scenewright.core.units import points_to_metres, quats_to_right_handed
from scenewright.exchange.export.glb_parts import Y_UP, Container, Json, Meshes
from scenewright.exchange.export.models import Model
from scenewright.exchange.export.tracks import Tracks
from scenewright.exchange.export.tree import Light, Node, tree_of
from scenewright.render.photometry import light_color
from scenewright.scene.records import CameraComponent, Transform
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.transforms import compose

# Up to so many instances are nodes, which every viewer shows. More would choke it, and go into an extension.
MOST_INSTANCE_NODES = 100_000
_INSTANCING, _LIGHTS = "EXT_mesh_gpu_instancing", "KHR_lights_punctual"
_ABOUT_TURN = Transform(rotation=(0.0, 180.0, 0.0))  # Lights and cameras face -Z, and models +Z.
_RESTING = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
_NEAREST_METRES = 0.05


def write_glb(
    snapshot: Snapshot, library: AssetLibrary, name: str, file: IO[bytes], tracks: Tracks | None = None
) -> None:
    instances = sum(actor.instance_count or 0 for actor in snapshot if not actor.hidden)
    writer = _Writer(packs_instances=instances > MOST_INSTANCE_NODES)
    roots = writer.nodes(tree_of(snapshot, library, merged=True))
    if tracks:
        writer.animate(tracks)
    writer.write(file, {"name": name, "nodes": roots})


class _Writer:
    def __init__(self, packs_instances: bool) -> None:
        self._out, self._packs_instances = Container(), packs_instances
        self._meshes, self._light = Meshes(self._out), functools.cache(self._add_light)
        self._lights: list[Json] = []
        self._poses: list[tuple[Json, Transform]] = []  # They are converted all at once.
        self._actors: dict[str, int] = {}  # their nodes

    def animate(self, tracks: Tracks) -> None:
        times, samplers, channels = self._out.accessor(tracks.times, bounded=True), list[Json](), list[Json]()
        for actor_id in sorted(tracks.actors.keys() & self._actors.keys()):
            nodes = self._family(self._actors[actor_id]) | {"": self._actors[actor_id]}
            for name in (each for each in tracks.actors[actor_id] if each in nodes):
                rows = tracks.actors[actor_id][name]
                converted = _converted(np.hstack([rows, np.ones((len(rows), 3))]))
                quats = converted["rotation"]  # Neighbours on one side, so that viewers take the short way.
                quats[1:] *= np.cumprod(np.where((quats[1:] * quats[:-1]).sum(1) < 0, -1, 1))[:, None]
                for path in (each for each in ("translation", "rotation") if np.ptp(converted[each], axis=0).any()):
                    channels.append({"sampler": len(samplers), "target": {"node": nodes[name], "path": path}})
                    samplers.append({"input": times, "output": self._out.accessor(converted[path])})
        if channels:
            self._out.add("animations", {"name": "Motion", "samplers": samplers, "channels": channels})

    def _family(self, index: int) -> dict[str, int]:
        """The nodes of an actor's links, by their joints' names. Other actors may be attached among them."""
        found, nodes = dict[str, int](), self._out.tables["nodes"]
        for child in (each for each in nodes[index].get("children", ()) if "extras" not in nodes[each]):
            found |= {nodes[child].get("name", ""): child} | self._family(child)
        return found

    def write(self, file: IO[bytes], scene: Json) -> None:
        entries, poses = zip(*self._poses, strict=True)
        rows = np.array([(*pose.location, *pose.rotation, *pose.scale) for pose in poses])
        converted = _converted(np.hstack([rows[:, :3], rotator_to_quat(rows[:, 3:6]), rows[:, 6:]]))
        for entry, fields in zip(entries, _fields(converted, 9), strict=True):
            entry.update(fields)
        document: Json = {"asset": {"version": "2.0", "generator": "Scenewright"}, "scene": 0, "scenes": [scene]}
        if self._lights:
            document |= self._out.extension(_LIGHTS, {"lights": self._lights})
        self._out.write(file, document | {"extensionsRequired": list(self._out.extensions & {_INSTANCING})})

    def nodes(self, nodes: list[Node]) -> list[int]:
        """Without what is hidden, and what is then empty: glTF cannot hide."""
        added = []
        for node in nodes:
            if not node.hidden and (content := self._content(node)):
                faces_back = isinstance(node.holds, Light | CameraComponent)
                extras = {"extras": {"id": node.actor.id}} if node.actor else {}
                pose = compose(node.pose, _ABOUT_TURN) if faces_back else node.pose
                added.append(self._add(node.name, pose, content | extras))
                self._actors |= {node.actor.id: added[-1]} if node.actor else {}
        return added

    def _add(self, name: str, pose: Transform, content: Json) -> int:
        self._poses.append((entry := {"name": name, **content}, pose))
        return self._out.add("nodes", entry)

    def _content(self, node: Node) -> Json:
        held = node.holds
        if isinstance(held, Model):
            return self._model(held) if node.instances is None else self._instances(held, node.instances)
        if isinstance(held, Light):
            return {} if held.source.kind == "sky" else self._out.extension(_LIGHTS, {"light": self._light(held)})
        if held:
            return {"camera": self._out.add("cameras", {"name": node.name} | _camera(held))}
        return {"children": children} if (children := self.nodes(node.children)) else {}

    def _model(self, model: Model) -> Json:
        content: Json = {"mesh": self._meshes.of(model)} if model.surfaces else {}
        children = [self._add(each.name, each.pose, self._model(each)) for each in model.children]
        return content | ({"children": children} if children else {})

    def _instances(self, model: Model, rows: Floats) -> Json:
        if not (content := self._model(model)):
            return {}
        converted = _converted(rows)
        if self._packs_instances and (rows[:, 7:].prod(axis=1) > 0).all():  # Viewers draw mirrored ones inside out.
            attributes = {key.upper(): self._out.accessor(values) for key, values in converted.items()}
            return content | self._out.extension(_INSTANCING, {"attributes": attributes})
        return {"children": [self._out.add("nodes", content | fields) for fields in _fields(converted, 6)]}

    def _add_light(self, light: Light) -> int:
        source, color = light.source, light_color(light.source)
        peak = max(float(color.max()), 1e-9)
        entry: Json = {
            "type": "spot" if source.kind == "rect" else source.kind,
            "color": (color / peak).tolist(),
            "intensity": light.strength * peak * light.exposure,
            "extras": {"physicalIntensity": light.strength * peak},
        }
        if source.kind != "directional":
            entry["range"] = source.attenuation_radius / 100
        if entry["type"] == "spot":
            outer = math.radians(89.0 if source.kind == "rect" else min(source.outer_cone, 89.0))
            inner = 0.0 if source.kind == "rect" else min(max(math.radians(source.inner_cone), 0.0), 0.999 * outer)
            entry["spot"] = {"innerConeAngle": inner, "outerConeAngle": outer}
        self._lights.append(entry)
        return len(self._lights) - 1


def _camera(camera: CameraComponent) -> Json:
    upright = 2 * math.atan(math.tan(math.radians(camera.fov) / 2) / camera.aspect_ratio)
    lens = {"yfov": upright, "aspectRatio": camera.aspect_ratio, "znear": _NEAREST_METRES}
    return {"type": "perspective", "perspective": lens}


def _converted(rows: Floats) -> dict[str, Floats]:
    """Unreal's locations, quaternions and scales, (N, 10), as glTF's."""
    quats = quats_to_right_handed(rows[:, 3:7])[:, [*(1 + axis for axis in Y_UP), 0]]
    return {
        "translation": points_to_metres(rows[:, :3])[:, Y_UP],
        "rotation": quats / np.linalg.norm(quats, axis=1, keepdims=True),
        "scale": rows[:, 7:][:, Y_UP].astype(float),
    }


def _fields(converted: dict[str, Floats], decimals: int) -> Iterator[Json]:
    columns = [(values.round(decimals) + 0.0).tolist() for values in converted.values()]
    for row in zip(*columns, strict=True):
        yield {key: value for key, value in zip(converted, row, strict=True) if value != _RESTING[key]}
