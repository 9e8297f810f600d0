"""One of the engine's worlds, for as long as it is open."""

from typing import Any

from scenewright.engines.unreal.spear.hosted.camera import Camera
from scenewright.engines.unreal.spear.hosted.objects import Objects
from scenewright.engines.unreal.spear.hosted.ops import Ops
from scenewright.engines.unreal.spear.hosted.survey import Survey
from scenewright.engines.unreal.spear.hosted.wire import Wire

_SYSTEM = "/Script/Engine.Default__KismetSystemLibrary"


class World:
    """Made inside a block, and made again after a failed assertion, whose blank answers may have been cached."""

    def __init__(self, spear: Any, services: Any, editor: bool, in_editor: bool, tag: str, local: bool) -> None:
        self.services = services
        self.objects = Objects(Wire(spear, services.unreal_service), in_editor)
        self.ops = Ops(self.objects, editor)
        self.survey = Survey(self.objects, self.ops)
        self.camera = Camera(services, self.objects, self.ops, tag, local)
        self.camera.remove()
        self.version, self.project = (
            str(self.ops.one("call", _SYSTEM, name, {})["ReturnValue"])
            for name in ("GetEngineVersion", "GetProjectDirectory")
        )
        self.path = self.objects.world_path()

    def confirm(self) -> None:
        """Waits for all that is queued, and raises if any assertion has failed in this block."""
        self.camera.catch_up()
        self.path = self.objects.world_path()
