"""The state that Stage's objects read and write: a snapshot, and nothing beside it."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import Refused
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, Transform, View
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.transforms import check_transform, compose, relative_to

MAX_ACTORS = 100_000


@dataclass
class World:
    snapshot: Snapshot
    library: AssetLibrary
    new_id: Callable[[], str]
    # Told of each value before it changes.
    touch: Callable[[str, Actor | None], None]
    touch_view: Callable[[View], None]
    frame: int = 0
    _geometry: Geometry | None = None

    @property
    def geometry(self) -> Geometry:
        if self._geometry is None or self._geometry.snapshot is not self.snapshot:
            self._geometry = Geometry(self.snapshot, self.library)
        return self._geometry

    def put(self, actor_id: str, actor: Actor | None) -> None:
        before = self.snapshot.get(actor_id)
        if before is None and len(self.snapshot) >= MAX_ACTORS:
            raise Refused(f"A scene holds at most {MAX_ACTORS:,} actors. Use an instanced mesh for more.")
        self.touch(actor_id, before)
        self.snapshot = self.snapshot.changed({actor_id: actor})

    def set_view(self, view: View) -> None:
        self.touch_view(self.snapshot.view)
        self.snapshot = self.snapshot.changed({}, view)

    def place(self, actor: Actor, transform: Transform) -> None:
        """Moves an actor, with all that is attached to it."""
        if transform == actor.transform:
            return
        if actor.components[0].mobility != "Movable":
            root = f"{actor.id}.{actor.components[0].name}"
            raise Refused(
                f"{actor.label!r} is {actor.components[0].mobility}, so it cannot be moved. "
                f'First call SetMobility on {root} with NewMobility "Movable".'
            )
        self.put(actor.id, replace(actor, transform=check_transform(transform)))
        for child in self.snapshot.descendants(actor.id):
            carried = compose(transform, relative_to(actor.transform, child.transform))
            self.put(child.id, replace(child, transform=check_transform(carried)))

    def destroy(self, actor_id: str) -> None:
        """As in Unreal, what was attached stays where it is."""
        for child in self.snapshot.children(actor_id):
            self.put(child.id, replace(child, parent=None))
        self.put(actor_id, None)
