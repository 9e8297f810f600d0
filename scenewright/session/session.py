"""One open scene: hands out drafts, commits them, and tells listeners."""

import itertools
import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import Conflict, NotFound, Refused, Stale, quoted
from scenewright.engines.engine import Engine
from scenewright.scene.geometry import REST, Geometry, boxes_overlap
from scenewright.scene.snapshot import Diff, Snapshot
from scenewright.session.draft import Draft, Head
from scenewright.session.history import History
from scenewright.session.past import Past
from scenewright.session.playback import Playback
from scenewright.store import attempts
from scenewright.store.database import RevisionRow, Store, TurnRow
from scenewright.store.requests import Request


class EngineFactory(Protocol):
    def __call__(self, snapshot: Snapshot, *, new_id: Callable[[], str]) -> Engine: ...


@dataclass(frozen=True)
class Commit:
    head: Head
    diff: Diff
    is_revision: bool  # and not only a question or a checkpoint
    saved_checkpoints: bool
    is_outside: bool = False  # someone made it in Unreal
    notes: Sequence[str] = ()  # what the user should know of how it was made


class Carried(NamedTuple):
    diff: Diff
    snapshot: Snapshot
    notes: Sequence[str] = ()


class Session:
    """Thread-safe. Listeners are called in order with each commit, and with None when `preview` changes."""

    def __init__(self, scene_id: str, store: Store, library: AssetLibrary, make_engine: EngineFactory) -> None:
        row = store.scene(scene_id)
        self.id, self.name, self.template = row.id, row.name, row.template
        self.store, self.library, self.past = store, library, Past(store, scene_id)
        # Held to commit. Work that takes milliseconds may hold it throughout, and then never meets a conflict.
        self.lock = threading.RLock()
        self.listeners: list[Callable[[Commit | None], None]] = []
        self.playback = Playback()
        self.trouble = ""  # why it cannot be edited now
        self.viewers = 0  # how many are watching, for whom motion is played at its own speed
        self.is_deleted = False
        self.on_use: Callable[[Session], None] = lambda _: None
        self._make_engine = make_engine
        self._last_actor, self._id_lock = row.last_actor, threading.Lock()
        self._previews: dict[object, Snapshot] = {}
        self.head = Head(row.revision, store.snapshot(scene_id, row.revision), History(*store.tally(scene_id)))
        self.subjects = store.revisions(scene_id, 1)[0].subjects  # what the latest request was about, even a question

    @property
    def is_in_use(self) -> bool:
        """Whether it holds something that the store does not, and so must stay loaded."""
        return bool(self.viewers or self._previews)

    @property
    def last_actor(self) -> int:
        return self._last_actor

    def check_exists(self) -> None:
        if self.is_deleted:
            raise NotFound(f"The scene {quoted(self.name)} was deleted. List the scenes, or make a new one.")

    @property
    def selection(self) -> tuple[str, ...]:
        """What is selected in the engine's own editor."""
        return ()

    def catch_up(self) -> None:
        """Takes in what others have done in the engine, as far as it answers."""

    def engine(self, snapshot: Snapshot, *, is_past: bool = False) -> Engine:
        """An engine for reading or drawing a snapshot. Nothing done to it is kept. Only Stage can draw the past."""
        return self._make_engine(snapshot, new_id=self._new_id) if is_past else self._engine(snapshot, self._new_id)

    def _engine(self, snapshot: Snapshot, new_id: Callable[[], str]) -> Engine:
        return self._make_engine(snapshot, new_id=new_id)

    def draft(self, reuse_ids: Iterable[str] = ()) -> Draft:
        """`reuse_ids` are those that an abandoned draft was given, so that doing its work again gives the same ones."""
        self.check_exists()
        head, reused, issued = self.head, iter(reuse_ids), list[str]()

        def new_id() -> str:
            issued.append(next(reused, None) or self._new_id())
            return issued[-1]

        def make_stage(snapshot: Snapshot) -> Engine:
            return self._make_engine(snapshot, new_id=lambda: f"imagined{next(imagined)}")

        engine, imagined = self._engine(head.snapshot, new_id), itertools.count(1)
        draft = Draft(head, self.subjects, engine, issued, self.library, self.past, self.playback, make_stage)
        draft.trouble = self.trouble
        return draft

    def reserve_ids(self, last: int) -> None:
        """No id up to this number is given out afresh."""
        with self._id_lock:
            self._last_actor = max(self._last_actor, last)

    def commit(self, draft: Draft, request: Request) -> Commit:
        """Stores a draft as one revision. Raises `Conflict` if a later edit touched its actors or came near."""
        with self.lock:
            self.check_exists()
            self.require_revision(draft.expected)
            self.on_use(self)
            kind, diff = draft.kind(), draft.diff()
            notes: Sequence[str] = ["That is the level as it was last seen in Unreal."] if draft.trouble else []
            if kind:
                diff, snapshot, notes = self._carry_out(draft, diff, request.title)
                kind = kind if diff or kind[0] != "edit" else None  # Someone has done the very same meanwhile.
            after, number = self.head, self.head.revision + 1
            if kind:
                after = Head(number, snapshot, after.history.after(kind[0], number, kind[1]))
                self.past.keep_motion(number, draft.trajectory, snapshot)
            try:
                if draft.assets:
                    self.library.keep(draft.assets)
                if kind or draft.checkpoints:
                    with self.store.together():
                        if kind:
                            row = RevisionRow(number, *kind, request.title, time.time(), draft.subjects)
                            self.store.append(self.id, row, diff, after.snapshot, self._last_actor)
                            self._store_with_revision()
                        self.store.set_checkpoints(self.id, _checkpoint_revisions(draft, after.revision))
                        self.store.add_request(self.id, after.revision, request)
                        attempts.note_edit(after.revision, diff)
            except Exception:
                self.past.drop_motion(number)
                raise
            self.head, self.subjects = after, draft.subjects
            commit = Commit(after, diff, kind is not None, bool(draft.checkpoints), notes=notes)
            if kind or draft.checkpoints:
                self._previews.pop(draft, None)
                self._notify(commit)
            return commit

    def require_revision(self, expected: Collection[int] | None) -> None:
        if expected is not None and (now := self.head.revision) not in expected:
            raise Stale(
                f"The scene is at revision {now}, which is not the one expected. Nothing was changed. "
                "Read it again, and send the request with that revision if you still want it.",
                revision=now,
            )

    def _carry_out(self, draft: Draft, diff: Diff, title: str) -> Carried:
        """The change as the scene takes it, and the scene after it."""
        if self.head is draft.base:
            return Carried(diff, draft.snapshot)
        self._check_independent(draft, diff)
        return Carried(diff, diff.apply_to(self.head.snapshot))

    def _store_with_revision(self) -> None:
        """Whatever else must reach the disk with it, or not at all."""

    def redraw(self) -> None:
        self._notify(None)

    @property
    def preview(self) -> Snapshot | None:
        """Work in progress, which viewers see in place of the head."""
        return next(reversed(self._previews.copy().values()), None)

    def show(self, draft: Draft) -> None:
        self._previews[draft] = draft.snapshot
        self.on_use(self)
        self._notify(None)

    def stop_showing(self, draft: Draft) -> None:
        if self._previews.pop(draft, None) is not None:
            self._notify(None)

    def record_turn(self, text: str, reply: str) -> TurnRow:
        """A reply may hold the ids of work that was not kept, and those too are never given out again."""
        with self.store.together():
            self.store.scene(self.id)  # It may have been deleted meanwhile.
            return self.store.add_turn(self.id, text, reply, self._last_actor)

    def _notify(self, commit: Commit | None) -> None:
        for listener in list(self.listeners):
            listener(commit)

    def _new_id(self) -> str:
        with self._id_lock:
            self._last_actor += 1
            return f"a{self._last_actor}"

    def _check_independent(self, draft: Draft, ours: Diff) -> None:
        if draft.history is not draft.base.history:
            raise Conflict("The scene was edited meanwhile, so undo or redo would now mean something else. Try again.")
        geometry = Geometry(self.head.snapshot, self.library)
        theirs = [
            actor
            for diff in self.store.diffs(self.id, draft.base.revision + 1, self.head.revision)
            for pair in diff.actors.values()
            for actor in pair
            if actor
        ]
        their_ids = {actor.id for actor in theirs} | {actor.parent for actor in theirs}
        their_boxes = np.array([geometry.box(actor) for actor in theirs]).reshape(-1, 2, 3)
        for actor in (actor for pair in ours.actors.values() for actor in pair if actor):
            linked = actor.id in their_ids or (actor.parent is not None and actor.parent in their_ids)
            if linked or boxes_overlap(their_boxes, geometry.box(actor), REST).any():
                raise Conflict(f"Another edit has changed {actor.label!r} or its surroundings meanwhile. Try again.")


def _checkpoint_revisions(draft: Draft, made: int) -> dict[str, int]:
    revisions = {}
    for name, snapshot in draft.checkpoints.items():
        if snapshot not in (draft.base.snapshot, draft.snapshot):
            raise Refused(f"The checkpoint {quoted(name)} would lie between two edits of one request. Ask in two.")
        revisions[name] = draft.base.revision if snapshot == draft.base.snapshot else made
    return revisions
