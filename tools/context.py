"""What a tool works with: a draft of the scene, and the viewer's point of view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scenewright.core.arrays import Vec3
from scenewright.core.cancel import CancelToken
from scenewright.engines.engine import Engine
from scenewright.physics.simulator import Simulator
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references import Resolver
from scenewright.session.draft import Draft


@dataclass(frozen=True)
class Viewpoint:
    """What "left", "this" and "there" refer to."""

    view: View | None = None
    selection: Sequence[str] = ()
    point: Vec3 | None = None


@dataclass(frozen=True)
class Context:
    draft: Draft
    viewpoint: Viewpoint
    simulator: Simulator
    cancel: CancelToken
    progress: Callable[[str, float | None], None]
    show: Callable[[], bool]  # lets viewers see the draft as it is, and tells whether there are any

    @property
    def engine(self) -> Engine:
        return self.draft.engine

    @property
    def geometry(self) -> Geometry:
        return self.draft.geometry

    @property
    def view(self) -> View:
        return self.viewpoint.view or self.draft.snapshot.view

    @property
    def resolver(self) -> Resolver:
        return Resolver(self.geometry, self.view, self.draft.subjects, self.viewpoint.selection)

    def actors(self, target: str | Sequence[str]) -> list[Actor]:
        resolver = self.resolver
        found = (actor for words in ([target] if isinstance(target, str) else target) for actor in resolver.many(words))
        return list({actor.id: actor for actor in found}.values())
