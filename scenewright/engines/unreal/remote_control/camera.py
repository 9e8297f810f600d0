"""The scene capture that takes our pictures: one transient, hidden actor, kept out of the person's undo history."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.link import CAMERA_TAG, Op, call, read, write
from scenewright.engines.unreal.needed import ACTORS, EDITOR, GAMEPLAY, SYSTEM
from scenewright.engines.unreal.rounds import required, returned, value
from scenewright.reflection.structs import rotator, vector
from scenewright.scene.records import View

Run: TypeAlias = Callable[[Sequence[Op]], list[Any]]

RENDERING = "/Script/Engine.Default__KismetRenderingLibrary"
_PURPOSE = "take a picture"
_BEGIN = call(SYSTEM, "BeginTransaction", Context="Scenewright", Description="Scenewright camera", PrimaryObject="")
_SELECTED = call(ACTORS, "GetSelectedLevelActors")
# A capture renders without Lumen, whatever the project uses, unless its own settings ask for it.
_LUMEN_SWITCHES = {
    "DynamicGlobalIlluminationMethod": "r.DynamicGlobalIlluminationMethod",
    "ReflectionMethod": "r.ReflectionMethod",
}
_PROMPT_EXPOSURE = {"AutoExposureSpeedUp": 100.0, "AutoExposureSpeedDown": 100.0}


class Film(NamedTuple):
    width: int
    height: int
    format: str


class Camera:
    """Not thread-safe."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.actor = self.target = ""
        self.saved_folder = ""  # the project's, as the editor's machine spells it
        self._component = self._world = ""
        self._film: Film | None = None

    def prepare(self) -> bool:
        """Makes sure that it stands in the open level, and tells whether it had to be spawned."""
        world, ours = self._look()
        if ours:
            return False
        self.actor = self.target = ""
        self._film = None
        if not world:
            raise Unavailable("The editor places no camera during Play In Editor. Stop playing to see the level.")
        self._spawn(world)
        return True

    def load(self, film: Film) -> None:
        """Only the capture's reference keeps a render target from garbage collection, so there is one at a time."""
        if film == self._film:
            return
        create = call(
            RENDERING,
            "CreateRenderTarget2D",
            WorldContextObject=self.actor,  # also its owner, which keeps it out of the saved level
            Width=film.width,
            Height=film.height,
            Format=film.format,
            ClearColor={"R": 0, "G": 0, "B": 0, "A": 1},
            bAutoGenerateMipMaps=False,
            bSupportUAVs=False,
        )
        for _ in range(3):  # It may be collected between the two requests.
            old, self.target, self._film = self.target, "", None
            release = [call(RENDERING, "ReleaseRenderTarget2D", TextureRenderTarget=old)] if old else []
            target = returned(self._ask([create, *release], needed=1)[0])
            _, held = self._ask(
                [write(self._component, "TextureTarget", target), read(self._component, "TextureTarget")]
            )
            if held and held == target:
                self.target, self._film = target, film
                return
        raise Unavailable("The editor would not make a render target. It may have been started without rendering.")

    def shoot(self, view: View, source: str, rounds: int, develop: Op) -> Any:
        """Each round is a request, so the editor ticks between them. Gives the result of `develop`, which follows."""
        aim = [
            write(self._component, "CaptureSource", source),
            write(self._component, "FOVAngle", view.fov),
            call(
                self.actor,
                "K2_SetActorLocationAndRotation",
                NewLocation=vector(view.location),
                NewRotation=rotator(view.rotation),
                bSweep=False,
                bTeleport=True,
            ),
        ]
        captures = [call(self._component, "CaptureScene")] * (1 if rounds == 1 else 4)
        for _ in range(rounds - 1):
            self._ask(aim + captures)
            aim = []
        *_, held, result = self._ask([*aim, *captures, read(self._component, "TextureTarget"), develop])
        if held != self.target:
            self._film = None
            raise Unavailable("Scenewright's camera was changed in the editor while it took a picture. Try again.")
        return result

    def remove(self, run: Run) -> None:
        actor, self.actor = self.actor, ""
        if actor and CAMERA_TAG in value(run([read(actor, "Tags")])[0], []):
            run([call(actor, "K2_DestroyActor")])

    def _look(self) -> tuple[str, bool]:
        """The open level, and whether our camera is in it. After a restart its path may name the person's own."""
        questions = [call(EDITOR, "GetEditorWorld")]
        if self.actor:
            questions += [read(self.actor, "Tags"), call(self.actor, "IsActorBeingDestroyed")]
        answer, *about = self._ask(questions, needed=1)
        world = returned(answer, "")
        ours = bool(about) and CAMERA_TAG in value(about[0], []) and not returned(about[1])
        return world, ours and bool(self._world) and world in ("", self._world)

    def _spawn(self, world: str) -> None:
        leftovers, saved, depth, _, *switches = self._ask(
            [
                call(GAMEPLAY, "GetAllActorsWithTag", WorldContextObject=world, Tag=CAMERA_TAG),
                call(SYSTEM, "GetProjectSavedDirectory"),
                _BEGIN,
                call(SYSTEM, "EndTransaction"),
                *(call(SYSTEM, "GetConsoleVariableIntValue", VariableName=name) for name in _LUMEN_SWITCHES.values()),
            ],
            needed=4,
        )
        spawn = call(
            ACTORS,
            "SpawnActorFromClass",
            ActorClass="/Script/Engine.SceneCapture2D",
            Location={"X": 0, "Y": 0, "Z": 0},
            Rotation={"Pitch": 0, "Yaw": 0, "Roll": 0},
            bTransient=True,
        )
        steps = [call(actor, "K2_DestroyActor") for actor in returned(leftovers, [], "OutActors")]
        steps += [_SELECTED, spawn, _SELECTED]
        # Placing an actor makes an undo entry. Cancelling drops it, but would drop one that is still open as well.
        if returned(depth) == 0:
            before, spawned, after = self._run([_BEGIN, *steps, call(SYSTEM, "CancelTransaction", Index=0)])[-4:-1]
        else:
            before, spawned, after = self._run(steps)[-3:]
        if not (actor := returned(required(spawned, _PURPOSE))):
            raise Unavailable("The editor would not place a camera. Unlock the current level, or stop playing.")
        self.actor, self._world, self.saved_folder = actor, "", returned(saved, "")
        reselect = [call(ACTORS, "SetSelectedLevelActors", ActorsToSelect=returned(before, []))] * (before != after)
        _, found, *_ = self._ask(
            [
                write(actor, "Tags", [CAMERA_TAG]),
                call(actor, "K2_GetComponentsByClass", ComponentClass="/Script/Engine.SceneCaptureComponent2D"),
                call(actor, "SetIsTemporarilyHiddenInEditor", bIsHidden=True),
                *reselect,
            ]
        )
        [self._component] = returned(found)
        lumen = {name: "Lumen" for name, used in zip(_LUMEN_SWITCHES, switches, strict=True) if returned(used) == 1}
        looks = lumen | _PROMPT_EXPOSURE
        settings = {
            "bCaptureEveryFrame": False,
            "bCaptureOnMovement": False,
            "bAlwaysPersistRenderingState": True,
            "PostProcessSettings": looks | {f"bOverride_{name}": True for name in looks},
        }
        self._ask([write(self._component, name, setting) for name, setting in settings.items()], needed=3)
        self._world = world

    def _ask(self, ops: Sequence[Op], needed: int | None = None) -> list[Any]:
        """Raises if one of the first `needed` fails."""
        results = self._run(ops)
        for result in results[:needed]:
            required(result, _PURPOSE)
        return results
