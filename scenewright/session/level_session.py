"""A scene that is a level in Unreal. The level is the truth, and what others do to it is stored as they did it."""

import contextlib
import functools
import time
from collections.abc import Callable, Collection, Iterable

import msgspec
from msgspec.structs import replace

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, Pixels
from scenewright.core.errors import ScenewrightError, Unavailable
from scenewright.core.words import listed
from scenewright.engines.engine import Engine
from scenewright.engines.stage.stage import Stage
from scenewright.engines.unreal.catalog import LiveCatalog
from scenewright.engines.unreal.engine import LevelEngine
from scenewright.engines.unreal.ledger import Ledger
from scenewright.engines.unreal.level import Level
from scenewright.engines.unreal.link import Host, Link
from scenewright.reflection.policy import Policy
from scenewright.scene.records import View
from scenewright.scene.snapshot import Diff, Snapshot
from scenewright.session.draft import Draft, Head
from scenewright.session.session import Carried, Commit, EngineFactory, Session
from scenewright.store.database import RevisionRow, Store

_FRESH_SECONDS = 1.0


class LevelSession(Session):
    """Until it is attached, and while Unreal is away, it can only be read: as the level was last seen."""

    def __init__(
        self, scene_id: str, store: Store, library: AssetLibrary, make_engine: EngineFactory, policy: Policy
    ) -> None:
        likeness = functools.partial(
            _Likeness, library=library, policy=policy, make_engine=make_engine, live=self._live
        )
        super().__init__(scene_id, store, library, likeness)
        self.level: Level | None = None
        self.trouble = "This scene is a level in Unreal. To edit it, start the service with --engine and open it there."
        self._catalog: LiveCatalog | None = None
        self._policy, self._refreshed = policy, 0.0
        self._look: Callable[[], None] = lambda: None

    def attach(self, link: Link, host: Host, catalog: LiveCatalog, look: Callable[[], None]) -> Level:
        """`look` has the connection find out how things stand now."""
        if self.level is None:
            stored = self.store.ledger(self.id)
            ledger = msgspec.json.decode(stored, type=Ledger) if stored else None
            self.level = Level(link, host, self.library, self._new_id, self.head.snapshot, ledger, self._store_ledger)
            self._catalog, self._look = catalog, look
        return self.level

    @property
    def is_in_use(self) -> bool:
        return super().is_in_use or self.level is not None

    def _store_ledger(self, ledger: Ledger) -> None:
        self.store.set_ledger(self.id, ledger, self._last_actor)

    @property
    def selection(self) -> tuple[str, ...]:
        return self.level.mirror.selection if self.level else ()

    def catch_up(self) -> None:
        self._look()

    def read(self, whole: Iterable[str] = (), *, briefly: bool = False) -> None:
        assert self.level
        self.level.refresh(whole, briefly=briefly)
        self._refreshed = self._refreshed if briefly else time.monotonic()

    def store_outside_edits(self, truth: Snapshot | None = None) -> None:
        """As a revision that undo passes over. The editor's camera makes none."""
        assert self.level
        with self.lock:
            head, truth = self.head, self.level.truth if truth is None else truth
            if truth is head.snapshot:
                return
            diff = Diff.between(head.snapshot, truth)
            if not diff.actors:
                if diff.view:
                    self.head = Head(head.revision, truth, head.history)
                    self._notify(None)
                return
            title = _title(diff) if head.revision else "Read the level"
            self.past.drop_motion(head.revision + 1)
            with self.store.together():
                row = RevisionRow(head.revision + 1, "outside", 0, title, time.time(), self.subjects)
                self.store.append(self.id, row, Diff(diff.actors), truth, self._last_actor)
                self.level.save_ledger()
            self.head = Head(row.number, truth, head.history)
            self._notify(Commit(self.head, diff, is_revision=True, saved_checkpoints=False, is_outside=True))

    def _engine(self, snapshot: Snapshot, new_id: Callable[[], str]) -> Engine:
        if self.trouble or not (self.level and self._catalog):
            return super()._engine(snapshot, new_id)
        return LevelEngine(self.level, self._catalog, snapshot, policy=self._policy, new_id=new_id)

    def _live(self) -> Engine | None:
        engine = self._engine(self.head.snapshot, self._new_id)
        return engine if isinstance(engine, LevelEngine) else None

    def draft(self, reuse_ids: Iterable[str] = ()) -> Draft:
        self.catch_up()
        return super().draft(reuse_ids)

    def _carry_out(self, draft: Draft, diff: Diff, title: str) -> Carried:
        if self.trouble or not (self.level and isinstance(draft.engine, LevelEngine)):
            doubtful = self.level.unconfirmed() if self.level else []
            cause = self.trouble or "Unreal was away when this request began. Ask again."
            raise Unavailable(cause, **{"unconfirmed": doubtful} if doubtful else {})
        try:
            if time.monotonic() - self._refreshed > _FRESH_SECONDS:
                self.read(diff.actors)
                self.store_outside_edits()
                self.require_revision(draft.expected)
            is_travel = draft.history is not draft.base.history
            # What has run for good cannot be made again, and undo looks for its conflicts field by field.
            if self.head.history is not draft.base.history if is_travel else not draft.engine.irreversible:
                self._check_independent(draft, diff)
            kept = draft.engine.keep(title)
        except Unavailable:
            self.catch_up()
            raise
        self.store_outside_edits(kept.before)
        return Carried(kept.diff, kept.after, kept.notes)

    def _store_with_revision(self) -> None:
        assert self.level
        self.level.save_ledger()

    def stop_showing(self, draft: Draft) -> None:
        if self.level and self.level.owner is draft.engine:
            with contextlib.suppress(ScenewrightError):  # It is then taken out when Unreal answers again.
                self.level.withdraw(draft.engine)
            self._notify(None)
        super().stop_showing(draft)


class _Likeness(Stage):
    """Stands in for Unreal: for the past, for what is only supposed, and while it is away."""

    is_for_level = True

    def __init__(
        self,
        snapshot: Snapshot,
        *,
        new_id: Callable[[], str],
        library: AssetLibrary,
        policy: Policy,
        make_engine: EngineFactory,
        live: Callable[[], Engine | None],
    ) -> None:
        super().__init__(snapshot, library, policy=policy, new_id=new_id)
        self._plain = functools.partial(make_engine, new_id=new_id)
        self._live = live

    # A variant must come out on a fork as it will in the level. These three only ask Unreal.

    def survey(self, box: Floats) -> None:
        if live := self._live():
            live.survey(box)

    def traced_heights(self, actor_id: str, places: Floats) -> Floats:
        live = self._live()
        return live.traced_heights(actor_id, places) if live else super().traced_heights(actor_id, places)

    def project_mesh(self, words: str) -> str | None:
        return live.project_mesh(words) if (live := self._live()) else None

    def read_pixels(
        self, view: View, width: int, height: int, *, quick: bool = False, highlight: Collection[str] = ()
    ) -> Pixels:
        lit = self._plain(_in_daylight(self.snapshot()))
        return lit.read_pixels(view, width, height, quick=quick, highlight=highlight)


def _in_daylight(snapshot: Snapshot) -> Snapshot:
    """A level's usual sun of 10 lux, and its sky of 1, would be night in our physical units."""
    lit = {}
    for actor in snapshot.unordered():
        if actor.class_name in ("DirectionalLight", "SkyLight") and actor.lights and actor.lights[0].intensity < 200:
            lit[actor.id] = replace(
                actor, components=(replace(actor.lights[0], intensity=actor.lights[0].intensity * 4000),)
            )
    return snapshot.changed(lit)


def _title(diff: Diff) -> str:
    labels = [actor.label for old, new in diff.actors.values() if (actor := new or old)]
    return f"Changed in Unreal: {listed(labels) if len(labels) <= 3 else f'{len(labels):,} actors'}"[:200]
