"""The smaller services of an instance and of its worlds."""

import math
import time
from types import SimpleNamespace

import numpy as np

from ._log import fail
from ._objects import get_unreal_object
from ._values import packed, to_case_insensitive, unpacked

_MANAGER_CLASS, _MANAGER_NAME = "ASpObjectIdsProxyComponentManager", "__SP_OBJECT_IDS_PROXY_COMPONENT_MANAGER__"


class Unmodelled:
    def __init__(self, name):
        self._name = name

    def __getattr__(self, attribute):
        raise NotImplementedError(f"SPEAR has {self._name}, but the stand-in does not model it")


class EngineGlobalsService:
    _QUESTIONS = ("ping", "get_current_process_id", "is_editor", "is_with_editor", "is_running_commandlet")

    def __init__(self, frames):
        for name in self._QUESTIONS:
            setattr(self, name, lambda name=name: frames._on_worker(name))


class WorldRegistryService:
    def __init__(self, frames):
        self._frames = frames

    def register_worlds(self):
        self._frames._on_game_thread("sync", "register_worlds", {})

    def unregister_world(self, world):
        self._frames._on_game_thread("sync", "unregister_world", {"world": packed(world)})

    def get_world_descs(self):
        descs = self._frames._on_worker("get_world_descs")
        return {name: SimpleNamespace(**desc | {"world": unpacked(desc["world"])}) for name, desc in descs.items()}


class WorldService:
    def __init__(self, unreal_service):
        self.unreal_service = unreal_service


class ClassDefaultObjectService(WorldService):
    def __init__(self, unreal_service):
        super().__init__(unreal_service)
        self.invalidate_cache()

    def invalidate_cache(self):
        self._known = {}

    def get(self, uclass):
        uclass = self.unreal_service.to_uclass(uclass)
        if uclass not in self._known:
            self._known[uclass] = get_unreal_object(self.unreal_service, uclass=uclass)
        return self._known[uclass]

    def __getattr__(self, name):
        if name.startswith("_") or name not in self.unreal_service.get_static_class_descs_by_name():
            raise AttributeError(name)
        return self.get(name)


class ConsoleService(WorldService):
    def execute_command(self, command):
        self.unreal_service.execute_console_command(command=command)

    def flush_output_log_messages(self):
        return self.unreal_service.flush_output_log_messages()

    def exists(self, name):
        return self.unreal_service._call("get_cvar", {"name": name}) is not None

    def get_cvar_as(self, name, as_type):
        value = self.unreal_service._call("get_cvar", {"name": name})
        assert value is not None and as_type in (bool, int, float, str)
        return as_type(value)

    def set_cvar(self, name, value, set_by_flags=None, set_with_current_priority=None):
        assert self.exists(name) and isinstance(value, int | float | str)
        self.unreal_service._call("set_cvar", {"name": name, "value": value})


class AsyncLoadingService(WorldService):
    def is_engine_idle(self):
        return self.unreal_service._call("is_engine_idle", {"world": packed(self.unreal_service.get_world())})

    def wait_for_engine_idle(self, max_time_seconds=1000.0, log_interval_seconds=1.0):
        frames, deadline, calm = self.unreal_service._frames, time.monotonic() + max_time_seconds, 0
        while calm < 4:
            with frames.begin_frame():
                calm = calm + 1 if self.is_engine_idle() else 0
            with frames.end_frame():
                pass
            if not calm and time.monotonic() > deadline:
                fail("The engine never became idle")


def _refitted(fov, ratio):
    return math.degrees(2 * math.atan(math.tan(math.radians(fov) / 2) * ratio))


class ViewportService(WorldService):
    def get_current_viewport_desc(self, only_get_pose=False):
        view = self.unreal_service._call("get_viewport", {"world": packed(self.unreal_service.get_world())}, default={})
        desc = {f"camera_{part}": to_case_insensitive(view[part]) for part in ("location", "rotation")}
        if only_get_pose:
            return desc
        (width, height), fov, aspect = view["size"], view["fov"], view["aspect_ratio"]
        return desc | {
            "viewport_size_x": width,
            "viewport_size_y": height,
            "is_perspective": True,
            "fov_x_degrees": _refitted(fov, width / height / aspect),
            "fov_y_degrees": _refitted(fov, 1 / aspect),
            "fov_degrees": fov,
            "aspect_ratio": aspect,
            "ortho_width": None,
            "post_process_volumes": self.unreal_service.find_actors_by_class(uclass="APostProcessVolume"),
        }

    def align_camera_with_viewport(
        self, camera_sensor, camera_components, viewport_desc, widths=None, heights=None, only_align_pose=False
    ):
        desc = viewport_desc
        camera_sensor.K2_SetActorLocationAndRotation(
            NewLocation=desc["camera_location"], NewRotation=desc["camera_rotation"]
        )
        if only_align_pose:
            return
        components = list(camera_components.values()) if isinstance(camera_components, dict) else camera_components
        for index, component in enumerate(components if isinstance(components, list) else [components]):
            width, height = (
                sizes[index] if isinstance(sizes, list) else sizes or desc[f"viewport_size_{axis}"]
                for sizes, axis in ((widths, "x"), (heights, "y"))
            )
            component.Width, component.Height = width, height
            component.FOVAngle = _refitted(desc["fov_degrees"], width / height / desc["aspect_ratio"])


class SegmentationService(WorldService):
    proxy_component_manager = None

    def _manager(self):
        assert self.proxy_component_manager is not None
        return self.proxy_component_manager

    def initialize(self):
        service = self.unreal_service
        if found := service.find_actors_by_class_as_dict(uclass=_MANAGER_CLASS):
            assert list(found) == [_MANAGER_NAME]
            manager = found[_MANAGER_NAME]
            manager.Terminate()
        else:
            manager = service.spawn_actor(uclass=_MANAGER_CLASS, spawn_parameters={"ObjectFlags": ["RF_Transient"]})
            service.try_set_stable_name_for_actor(actor=manager, stable_name=_MANAGER_NAME)
        self.proxy_component_manager = manager
        manager.Initialize()

    def terminate(self):
        if self.proxy_component_manager is not None:
            self._manager().Terminate()
            self.unreal_service.destroy_actor(actor=self._manager())
            self.proxy_component_manager = None

    def update(self):
        self._manager().Update()

    def rebuild(self):
        self._manager().Rebuild()

    def get_update_every_tick(self):
        return self._manager().bUpdateProxyComponentsEveryTick.get()

    def set_update_every_tick(self, update_every_tick):
        self._manager().bUpdateProxyComponentsEveryTick = update_every_tick

    def get_mesh_proxy_geometry_descs(self, include_debug_info=False, as_raw=None, as_global=None, as_visible=None):
        descs = self.unreal_service._call("get_proxy_descs", {"manager": packed(self._manager().uobject)})
        pointers = ("Actor", "NonProxyComponent", "NonProxyMaterial")
        return [desc | {key: unpacked(desc[key]) for key in pointers} for desc in descs]

    def get_segmentation_data(
        self,
        object_ids_bgra_uint8_image=None,
        object_ids_rgba_float16_image=None,
        include_debug_info=False,
        mesh_proxy_geometry_descs=None,
        as_raw=None,
        as_global=None,
        as_visible=None,
    ):
        self._manager()
        assert (object_ids_bgra_uint8_image is None) != (object_ids_rgba_float16_image is None)
        if (image := object_ids_bgra_uint8_image) is None:
            image = np.rint(object_ids_rgba_float16_image[..., [2, 1, 0, 3]] * 255.0).astype(np.uint8)
        assert image.dtype == np.uint8 and image.shape[2] == 4
        raw = image[..., :3].astype(np.uint32) @ np.array([1, 1 << 8, 1 << 16], np.uint32)
        descs = mesh_proxy_geometry_descs or self.get_mesh_proxy_geometry_descs()
        if as_raw:
            return raw, descs
        seen = set(np.unique(raw).tolist()) | {0}
        assert seen <= {desc["ProxyId"] for desc in descs}
        descs = descs if as_global else [desc for desc in descs if desc["ProxyId"] in seen]
        return np.searchsorted([desc["ProxyId"] for desc in descs], raw).astype(np.int32), descs
