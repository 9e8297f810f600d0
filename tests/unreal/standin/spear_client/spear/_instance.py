"""One connection to an engine, and its two worlds."""

import time
from contextlib import contextmanager

from . import _services as services
from ._config import get_config
from ._frames import EngineService
from ._launcher import Launcher
from ._log import log
from ._objects import get_unreal_object
from ._unreal_service import Snapshot, UnrealService


class World:
    def __init__(self, frames, snapshot, registry):
        self._registry = registry
        self.unreal_service = unreal = UnrealService(frames, snapshot)
        self.cdo = self.class_default_object_service = services.ClassDefaultObjectService(unreal)
        self.console_service = services.ConsoleService(unreal)
        self.async_loading_service = services.AsyncLoadingService(unreal)
        self.viewport_service = services.ViewportService(unreal)
        self.segmentation_service = services.SegmentationService(unreal)
        self.navigation_service = services.Unmodelled("navigation_service")
        self.rendering_quality_service = services.Unmodelled("rendering_quality_service")

    def get_unreal_object(self, uobject=None, uclass=None, with_sp_funcs=False):
        return get_unreal_object(self.unreal_service, uobject, uclass, with_sp_funcs)

    @contextmanager
    def invalidate(self):
        self._registry.unregister_world(self.unreal_service.get_world())
        try:
            yield
        finally:
            self.unreal_service._world = None


class Instance:
    def __init__(self, config=None):
        log("Creating an instance")
        self._config = config or get_config()
        self._launcher = Launcher(self._config)
        self._launcher.launch()
        self._client = self._launcher.connect()
        self._engine_service = frames = EngineService(self._client)
        frames.initialize()
        self.engine_globals_service = services.EngineGlobalsService(frames)
        self.world_registry_service = services.WorldRegistryService(frames)
        for name in ("debug", "enhanced_input", "input", "shared_memory", "sp_func"):
            setattr(self, f"{name}_service", services.Unmodelled(f"{name}_service"))
        self._snapshot = Snapshot()
        self._game, self._editor = (World(frames, self._snapshot, self.world_registry_service) for _ in range(2))
        self._editor.python_service = services.Unmodelled("python_service")

    def get_game(self, **waiting):
        return self._get(self._game, "game", **waiting)

    def get_editor(self, **waiting):
        assert self.engine_globals_service.is_editor()
        return self._get(self._editor, "editor", **waiting)

    def _get(
        self,
        world,
        kind,
        wait_for_world_initialized=None,
        wait_for_world_initialized_max_time_seconds=0.0,
        wait_for_world_initialized_sleep_time_seconds=0.0,
        wait_for_engine_idle=None,
        wait_for_engine_idle_max_time_seconds=0.0,
        wait_for_engine_idle_log_interval_seconds=0.0,
    ):
        """A time limit counts only beside its `wait_for_...=True`; otherwise the configuration's does."""
        with self.begin_frame():
            pass
        with self.end_frame():
            self.world_registry_service.register_worlds()
        settings = self._config.SPEAR.INSTANCE
        limit = wait_for_world_initialized_max_time_seconds if wait_for_world_initialized else 0
        if wait_for_world_initialized is None:
            limit = settings[f"GET_{kind.upper()}_WAIT_FOR_WORLD_INITIALIZED"].MAX_TIME_SECONDS
        handle = self._await_world(kind, time.monotonic() + limit)
        with self.begin_frame():
            world.unreal_service._world = handle
            if self._snapshot.classes is None:  # A second call does not refresh it.
                self._snapshot.take(self._engine_service)
            assert wait_for_engine_idle is not False or world.async_loading_service.is_engine_idle()
        with self.end_frame():
            pass
        if wait_for_engine_idle is None:
            limit = settings[f"GET_{kind.upper()}_WAIT_FOR_ENGINE_IDLE"].MAX_TIME_SECONDS
            world.async_loading_service.wait_for_engine_idle(limit)
        elif wait_for_engine_idle:
            world.async_loading_service.wait_for_engine_idle(wait_for_engine_idle_max_time_seconds)
        return world

    def _await_world(self, kind, deadline):
        while True:
            for desc in self.world_registry_service.get_world_descs().values():
                if getattr(desc, f"is_{kind}_world"):
                    return desc.world
            if time.monotonic() >= deadline:
                self._launcher.give_up(self._client, f"There is no {kind} world")
            time.sleep(0.05)

    def begin_frame(self):
        return self._engine_service.begin_frame()

    def end_frame(self, single_step=False):
        return self._engine_service.end_frame(single_step=single_step)

    def step(self, num_frames=1, single_step=False):
        self._engine_service.step(num_frames=num_frames, single_step=single_step)

    def flush(self):
        self._engine_service._on_game_thread("sync", "flush", {})

    def warm_up(self, time_seconds):
        deadline = time.monotonic() + time_seconds
        while time.monotonic() < deadline:
            self.step()

    def rebuild(self):
        with self.begin_frame():
            self._snapshot.take(self._engine_service)
            self._game.cdo.invalidate_cache()
            self._editor.cdo.invalidate_cache()
        with self.end_frame():
            pass

    def is_running(self):
        """False, too, in the error state and during a single step."""
        try:
            return self.engine_globals_service.ping() == "ping"
        except Exception:
            return False

    def close(self, force=False):
        if force:
            self._launcher.kill()
        else:
            self._launcher.terminate(self._client, self._engine_service)
        self._client.terminate()
