"""What we know of a level that Unreal does not: which actor has which id, what we made, and what is under way."""

from typing import Literal

from msgspec import Struct

from scenewright.assets.form import Slot
from scenewright.core.arrays import Vec3
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Diff

# Tags in the level itself. Records leave out every tag that starts like the first.
MADE_TAG = "Scenewright"
REMOVED_TAG = "ScenewrightRemoved"


class Tracked(Struct, frozen=True, omit_defaults=True):
    """A value beyond our records' own fields that we have set, and so read with the actor from then on."""

    component: str  # empty for the actor's own
    reader: str
    read_by: Literal["read", "call"]
    original: str  # JSON
    setter: str = ""  # without one, the property is written
    parameter: str = ""


class Binding(Struct, omit_defaults=True):
    """One id's actor in the level. It outlives the actor, which the editor's own undo can bring back."""

    path: str = ""
    class_path: str = ""
    ours: bool = False  # we spawned it
    touched: bool = False  # someone has edited it since, so that it cannot be made again from its record
    origin: str = ""  # the id of the actor that it is a copy of
    # One of our own assets is an empty actor with basic shapes and lights attached.
    proxy: Actor | None = None
    parts: list[str] = []
    lights: dict[str, str] = {}  # by component name
    hidden_before: tuple[bool, bool] | None = None  # in game and in the editor, before we removed it
    tracked: dict[str, Tracked] = {}
    mass: float | None = None  # only our simulations know these three
    friction: float | None = None
    bounce: float | None = None

    def attendants(self) -> list[str]:
        return [*self.parts, *self.lights.values()]


class Intent(Struct, omit_defaults=True):
    """Stored before anything is sent, so that whatever becomes of it can be put back."""

    title: str = ""
    diffs: list[Diff] = []  # each from the last revision; the level may hold any part of each
    in_transaction: bool = False
    spawns: list[tuple[str, Vec3]] = []  # class and location, by which those are found whose paths never came back
    mobilities: dict[str, str] = {}  # of the components that are Movable only for the while
    suspended: list[str] = []  # the components whose physics we have turned off
    moving: list[str] = []  # the ids whose poses are being streamed, and so could be anything


class Ledger(Struct, omit_defaults=True):
    bindings: dict[str, Binding] = {}
    paints: dict[str, Slot] = {}  # what each material that we made stands for, by its path
    intent: Intent | None = None
