"""What a tool works with: a draft of the scene, and the viewer's point of view."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from scenewright.core.arrays import Floats, Vec3
from scenewright.core.cancel import CancelToken
from scenewright.core.units import MAX_LENGTH_CM
from scenewright.engines.engine import Engine
from scenewright.jobs.queue import Jobs
from scenewright.physics.simulator import Simulator
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references import Resolver
from scenewright.scene.tracing import pick
from scenewright.session.draft import Draft

_REACH = 500.0
CLOSE = 100.0  # as far as placing needs true shapes; beyond, bounds keep things apart well enough


@dataclass(frozen=True)
class Viewpoint:
    """What "left", "this" and "there" refer to."""

    view: View | None = None
    selection: Sequence[str] = ()
    point: Vec3 | None = None
    consent: Sequence[str] = ()  # what the user has agreed to, though it cannot be undone


@dataclass(frozen=True)
class Context:
    draft: Draft
    viewpoint: Viewpoint
    simulator: Simulator
    cancel: CancelToken
    progress: Callable[[str, float | None], None]
    show: Callable[[], bool]  # lets viewers see the draft as it is, and tells whether there are any
    jobs: Jobs | None = None  # None where requests are only scored or replayed
    patience: float = math.inf  # the seconds for which the request waits for a job, before it leaves it running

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
        return self.resolver_in(self.geometry, self.draft.subjects)

    def resolver_in(self, geometry: Geometry, subjects: Sequence[str]) -> Resolver:
        return Resolver(geometry, self.view, subjects, self.viewpoint.selection, self.viewpoint.point)

    def revision_later(self) -> Callable[[], int]:
        """What tells, after the commit, which revision has the edits that the request has made so far."""
        draft, has_edits = self.draft, self.draft.kind() is not None
        return lambda: (draft.kept if has_edits and draft.kept else draft.base).revision

    def survey(self, actors: Sequence[Actor] = (), point: Vec3 | None = None, within: float = _REACH) -> Floats:
        """Has the engine find the true shapes around these, or else around what is looked at. Gives the box."""
        geometry, reach = self.geometry, np.array([[-within, -within, -MAX_LENGTH_CM], [within, within, _REACH]])
        boxes = [box for actor in actors if np.ptp(box := geometry.box(actor), axis=0).max() < 10 * _REACH]
        corners = [corner for box in boxes for corner in box] + ([np.array(point)] if point else [])
        box = reach + ([np.min(corners, axis=0), np.max(corners, axis=0)] if corners else self.view.location)
        if self.engine.level and not corners:
            for _ in range(2):  # A landscape's bounds say little of where the eye meets it.
                hit = pick(self.geometry, self.view, 0.5, 0.5, 1.0)
                self.engine.survey(box := reach + (hit.point if hit else self.view.location))
        self.engine.survey(box)
        return np.asarray(box)

    def actors(self, target: str | Sequence[str]) -> list[Actor]:
        resolver = self.resolver
        found = (actor for words in ([target] if isinstance(target, str) else target) for actor in resolver.many(words))
        return list({actor.id: actor for actor in found}.values())
