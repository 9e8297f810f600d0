"""The camera sensor with its passes, and the proxy components behind segmentation ids."""

import os
from collections import deque
from itertools import count

import numpy as np

from tests.unreal.standin.spear_engine.faults import check
from tests.unreal.standin.unreal import ENUMS, Actor, SceneComponent, ufunction
from tests.unreal.standin.unreal.components import StaticMeshComponent
from tests.unreal.standin.unreal.lighting import SceneCaptureComponent2D
from tests.unreal.standin.unreal.values import Enum

_BYTES = ["final_tone_curve_hdr", "sp_object_ids_uint8", "sp_unlit_uint8"]
_LARGE = ["diffuse_color", "lighting_only_diffuse_color"]
_LARGE += [f"{name}_post_process_input_2" for name in ("diffuse_and_specular", "diffuse_only", "lighting_only")]
_HALVES = ["sp_object_ids_float16", "sp_unlit_float16", "sp_world_position", "world_normal", "sp_view_normal", *_LARGE]
_CONSTANT = {"material_ao": 1.0, "metallic": 0.0, "roughness": 0.5, "specular_for_lighting": 0.5}
PASSES = (
    dict.fromkeys(_BYTES, ("uint8", 4))
    | dict.fromkeys(_HALVES, ("float16", 4))
    | dict.fromkeys(["sp_depth_meters", "scene_depth", *_CONSTANT], ("float16", 1))
    | {"custom_stencil": ("uint8", 1)}
)
_BUFFERING = ["SingleBuffered", "DoubleBuffered", "TripleBuffered"]
ENUMS["ESpBufferingMode"] = Enum("ESpBufferingMode", ", ".join(_BUFFERING))
_WARM_UP_FRAMES, _LARGEST_HALF = 4, 65504
_numbers = count(os.getpid() % 200 * 1000 + 70_001)  # Wide enough to need all three bytes of an id.


class Target:
    """What `Initialize` fixes: later changes of size or buffering have no effect."""

    def __init__(self, capture):
        self.dtype, channels = PASSES.get(capture.name, ("uint8", 4))
        self.shape, self.lag = (capture.Height, capture.Width, channels), _BUFFERING.index(capture.BufferingMode)
        self.region = next(_numbers) if capture.bUseSharedMemory else None
        self.managers = _managers(capture.owner.world)
        self.frame, self.copies = capture.engine.frame, deque(maxlen=self.lag + 1)
        self.latest = np.full(self.shape, [1, 1, 0, 1][:channels], "float16")  # Cleared to yellow.
        if self.dtype == "uint8":
            self.latest = np.full(self.shape, [0, 255, 255, 255][:channels], "uint8")


class SpSceneCaptureComponent2D(SceneCaptureComponent2D, module="SpUnrealTypes"):
    properties = """
        int32 Width = 512 | edit write | Width in pixels.
        int32 Height = 512 | edit write | Height in pixels.
        ESpBufferingMode BufferingMode | edit write | How many frames the pixels lag by.
        bool bUseSharedMemory = true | edit write | Whether pixels come as a view of shared memory.
    """
    target = None

    @ufunction("void Initialize()")
    def initialize(self):
        check(self.Width > 0 and self.Height > 0, "The render target has no size")
        self.target = self.target or Target(self)

    @ufunction("void Terminate()")
    def terminate(self):
        self.target = None

    @ufunction("bool IsInitialized()")
    def is_initialized(self):
        return self.target is not None


class BP_CameraSensor_C(Actor, package="/SpContent/Blueprints/BP_CameraSensor"):  # noqa: N801
    def construct(self):
        self.add(SceneComponent, "DefaultSceneRoot")
        for name in PASSES:
            capture = self.add(SpSceneCaptureComponent2D, name)
            if name in _LARGE:
                capture.Width = capture.Height = 1024


class Proxy:
    """A copy of a mesh component as it was when first seen. It belongs to the manager and hangs from its source."""

    def __init__(self, manager, source):
        engine, self.source, self.number = source.engine, source, next(_numbers)
        self.mesh = engine.get(source, "StaticMesh")
        self.material = engine.call(source, "GetMaterial", {"ElementIndex": 0})["ReturnValue"]
        name = f"__SP_PROXY_COMPONENT__{self.number}"
        self.component = manager.add(StaticMeshComponent, name, source)

    def destroy(self):
        if self.component.valid:
            self.source.engine.destroy_component(self.component)


class SpObjectIdsProxyComponentManager(Actor, module="SpUnrealTypes"):
    properties = "bool bUpdateProxyComponentsEveryTick = true | edit write | Whether to notice spawns and deletions."
    proxies = None

    def construct(self):
        self.add(SceneComponent, "DefaultSceneRoot")

    @ufunction("void Initialize()")
    def initialize(self):
        self.proxies = self.proxies or {}
        self.update()

    @ufunction("void Terminate()")
    def terminate(self):
        for proxy in (self.proxies or {}).values():
            proxy.destroy()
        self.proxies = None

    @ufunction("void Rebuild()")
    def rebuild(self):
        self.terminate()
        self.initialize()

    @ufunction("void Update()")
    def update(self):
        check(self.proxies is not None, "The manager is not initialized")
        for index in [index for index, proxy in self.proxies.items() if not proxy.source.valid]:
            self.proxies.pop(index).destroy()
        for component in [component for actor in self.world.actors for component in actor.components]:
            if component.index not in self.proxies and getattr(component, "StaticMesh", None) is not None:
                self.proxies[component.index] = Proxy(self, component)


def _managers(world):
    return [actor for actor in world.actors if isinstance(actor, SpObjectIdsProxyComponentManager)]


class Sensors:
    """Pixels are made when they are read. A read before the tick gives those of the read before."""

    def __init__(self, engine, handles, worlds, server):
        self.engine, self.of, self.worlds, self.server = engine, handles.of, worlds, server
        self._first_use, self._picture = {}, (None, None)

    def after_tick(self):
        if self.server.holding:
            for manager in _managers(self.engine.world):
                if manager.proxies is not None and manager.bUpdateProxyComponentsEveryTick:
                    manager.update()

    def get_sp_funcs(self, uobject):
        if (target := getattr(uobject, "target", None)) is None:
            return [[], None, 0]
        self._first_use.setdefault(uobject.name, target.frame)
        return [["enqueue_read_pixels", "read_pixels"], target.region, target.latest.nbytes]

    def call_sp_func(self, uobject, name):
        check((target := uobject.target) is not None, f"{name} is not registered")
        if name == "enqueue_read_pixels":
            check(target.lag, "There is nothing to enqueue when single-buffered")
            target.copies.append(self._capture(uobject))
            return {}
        if target.lag:
            check(target.copies, "read_pixels came before enqueue_read_pixels")
            pixels = target.copies[0] if len(target.copies) > target.lag else np.zeros_like(target.latest)
        else:
            pixels = self._capture(uobject) if self.server.phase == "end" else target.latest
        array = {"data": pixels.tobytes(), "dtype": target.dtype, "shape": list(target.shape), "region": target.region}
        return {"data": array}

    def _capture(self, capture):
        """A pass shows nothing until its shaders are ready, some frames after its first use."""
        target, frame = capture.target, self.engine.frame
        if frame > target.frame and frame >= self._first_use.get(capture.name, target.frame) + _WARM_UP_FRAMES:
            values = self._ids(capture) if "object_ids" in capture.name else self._shade(capture)
            values = np.clip(values, -_LARGEST_HALF, _LARGEST_HALF).reshape(*target.shape[:2], -1)
            if target.shape[2] == 4:
                opaque = np.full((*target.shape[:2], 1), 255 if target.dtype == "uint8" else 1)
                values = np.concatenate([values[..., ::-1] if target.dtype == "uint8" else values, opaque], axis=2)
            target.latest = values.astype(target.dtype)
        return target.latest

    def _render(self, capture, reuse=True):
        height, width, _ = capture.target.shape
        view = (*capture.pose(), capture.FOVAngle, width, height)
        key = (self.engine.frame, self.server.phase, repr(view))
        if not reuse:
            return self.engine.render(*view, world=capture.owner.world)
        if self._picture[0] != key:
            self._picture = key, self._render(capture, reuse=False)
        return self._picture[1]

    def _shade(self, capture):
        name, picture = capture.name, self._render(capture)
        if name in _CONSTANT or name == "custom_stencil":
            return np.full(picture.depth.shape, _CONSTANT.get(name, 0))
        if name in ("sp_depth_meters", "scene_depth"):
            return picture.depth / (100 if name == "sp_depth_meters" else 1)
        if name in ("world_normal", "sp_world_position"):
            return np.nan_to_num(picture.normal if name == "world_normal" else picture.position)
        if name in ("sp_unlit_float16", "diffuse_color"):
            return picture.base_color
        if name == "sp_unlit_uint8":
            return np.rint(np.clip(picture.base_color, 0, 1) * 255)
        if name == "sp_view_normal":
            raise NotImplementedError("The axes of sp_view_normal are not known")
        return picture.color if capture.target.dtype == "uint8" else picture.linear

    def _ids(self, capture):
        """Only the managers that existed at `Initialize` are drawn, each proxy with the mesh that it copied."""
        proxies = {k: v for m in capture.target.managers if m.valid for k, v in (m.proxies or {}).items()}
        stale = [(p, p.source.StaticMesh) for p in proxies.values() if p.source.valid]
        stale = [(proxy, mesh) for proxy, mesh in stale if mesh is not proxy.mesh]
        for proxy, _ in stale:
            self.engine.set(proxy.source, "StaticMesh", proxy.mesh)
        picture = self._render(capture, reuse=not stale)
        for proxy, mesh in stale:
            self.engine.set(proxy.source, "StaticMesh", mesh)
        known = [proxies.get(getattr(component, "index", None)) for component in picture.components]
        ids = np.array([proxy.number if proxy else 0 for proxy in known])[picture.ids]
        rgb = np.stack([ids >> 16, ids >> 8, ids], axis=2) & 255
        return rgb if capture.target.dtype == "uint8" else rgb / 255

    def get_proxy_descs(self, manager):
        def desc(number, component=None, material=None):
            actor = component and component.owner
            return {
                "ProxyId": number,
                "Actor": self.of(actor),
                "ActorStableName": self.worlds.get_stable_name_for_actor(actor) if actor else "",
                "ActorUnrealName": actor.name if actor else "",
                "NonProxyComponent": self.of(component),
                "NonProxyMaterial": self.of(material),
            }

        return [desc(0), *(desc(p.number, p.source, p.material) for p in (manager.proxies or {}).values())]
