"""One level that is open in Unreal. It is the truth, and people edit it while we do.

Work in progress is put into it only when it must be seen or asked about. That is `shown`, and is taken out again
unless it is kept. `truth` is the level without it.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from scenewright.assets.library import AssetLibrary
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Refused, ScenewrightError, Unavailable
from scenewright.core.words import listed
from scenewright.engines.unreal.applying import Application, transaction
from scenewright.engines.unreal.generation.regrowth import Regrowth, pausing
from scenewright.engines.unreal.ledger import Intent, Ledger
from scenewright.engines.unreal.link import Busy, Host, Link, Op, Passes, call
from scenewright.engines.unreal.mirror import Mirror
from scenewright.engines.unreal.needed import LEVELS, SYSTEM, name_of
from scenewright.engines.unreal.project import Project
from scenewright.engines.unreal.recovery import account, taken_back
from scenewright.engines.unreal.rounds import required, returned
from scenewright.engines.unreal.spawning import destroying
from scenewright.engines.unreal.surveying import Surveyor
from scenewright.engines.unreal.writing import hiding, jointing, movable, root_pose
from scenewright.reflection.structs import rotator, vector
from scenewright.render.passes import Thing
from scenewright.scene.merging import posed_like, rebased, unmet
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Diff, Snapshot

_TURN_SECONDS = 90.0
_LATE_SECONDS = 60.0  # for which a write that got no answer is still looked out for


class Kept(NamedTuple):
    before: Snapshot
    after: Snapshot
    diff: Diff  # as it was read back
    notes: list[str]


class Level:
    """Thread-safe. `store` is called with the ledger whenever that must outlive a crash."""

    def __init__(
        self,
        link: Link,
        host: Host,
        library: AssetLibrary,
        new_id: Callable[[], str],
        snapshot: Snapshot | None = None,
        ledger: Ledger | None = None,
        store: Callable[[Ledger], None] = lambda ledger: None,
    ) -> None:
        self.link, self.host, self.library, self.new_id = link, host, library, new_id
        self.truth = Snapshot() if snapshot is None else snapshot
        self.ledger, self._store = ledger or Ledger(), store
        self.project = Project(link, library, host.editor)
        self.mirror = Mirror(link, host, self.project, self.ledger, self.truth, new_id)
        self.surveyor = Surveyor(link, library, self.mirror)
        self.shown, self.owner = Diff(), object()
        self.unsettled = self.ledger.intent is not None  # a write was cut short, and has not been put back yet
        self._inherited = self.ledger.intent  # from a service that was killed
        self.notice = ""  # what became of the last such write
        self._lasting, self._glided, self._late_until = False, 0.0, 0.0
        self._late: Intent | None = None
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def turn(self, seconds: float = _TURN_SECONDS) -> Generator[None, None, None]:
        if not self._lock.acquire(timeout=seconds):
            raise Busy("Unreal is taken up by another request. Try again when that is done.")
        try:
            yield
        finally:
            self._lock.release()

    def unconfirmed(self) -> list[str]:
        intent = self.ledger.intent
        return (
            sorted({*(each for diff in intent.diffs for each in diff.actors), *intent.moving})
            if intent and self.unsettled
            else []
        )

    # Reading.

    def refresh(self, whole: Iterable[str] = (), *, briefly: bool = False) -> None:
        """Brings `truth` up to date, after putting back what a fault has left."""
        with self.turn():
            if self.unsettled:
                self._recover()
            self.mirror.refresh([*whole, *self.shown.actors], briefly=briefly)
            if (
                self._late
                and time.monotonic() < self._late_until
                and taken_back(self._late, self.truth, self.mirror, self.ledger)
            ):
                self.ledger.intent = self._late
                self._recover()
            self._veil()
            now = self.mirror.snapshot
            moving = self.ledger.intent.moving if self.ledger.intent else ()
            ours = {
                key: (
                    posed_like(after, now[key]) if after and key in moving and key in now else after,
                    before,
                )
                for key, (before, after) in self.shown.actors.items()
            }
            back = rebased(Diff(ours, self.shown.inverse().view), now, skip_conflicts=True)
            self.truth = back.apply_to(now) if back else now

    def as_ours(self, passes: Passes, things: Sequence[Thing]) -> dict[str, np.ndarray]:
        """In the axes, ids and no-hit values of our own renderers."""
        images = dict(passes.images)
        if "depth" in images:
            images["depth"] = np.nan_to_num(images["depth"], posinf=0)
        if "normal" in images:
            images["normal"] = images["normal"] * np.array([1, -1, 1], np.float32)
        if "instance" in images:
            with self.turn():
                owners = self.mirror.owners()
            numbers = {thing.id: thing.instance for thing in things}
            table = np.array([numbers.get(owners.get(path, ""), 0) for path in passes.actors], np.uint32)
            images["instance"] = table[images["instance"]]
        return images

    def _veil(self) -> None:
        """The editor forgets what is hidden in its viewport when a level is closed."""
        showing = [key for key, seen in self.mirror.seen.items() if seen.removed and not seen.hidden[1]]
        if showing and self.host.editor:
            bindings = (self.ledger.bindings[each] for each in showing)
            paths = (path for binding in bindings for path in (binding.path, *binding.attendants()))
            self.link.run([op for path in paths for op in hiding(path, (True, True), True)])

    # Writing.

    def show(self, owner: object, diff: Diff, title: str | None = None, cancel: CancelToken | None = None) -> list[str]:
        """Puts a change into the level, in place of any other that is shown. With a title, it is made as if to stay."""
        with self.turn():
            self.refresh(diff.actors, briefly=True)
            target = rebased(diff, self.truth).apply_to(self.truth)
            with self._guarded(title or "a preview"), self.link.frame():
                if self.shown and (owner is not self.owner or (title is not None and not self._lasting)):
                    self._write(self.truth, None)
                self.owner, self._lasting = owner, title is not None
                return self._write(target, title, cancel)

    def keep(self, owner: object, diff: Diff, title: str, cancel: CancelToken | None = None) -> Kept:
        """Makes a change for good. Until `save_ledger` is called, a crash still takes it back."""
        with self.turn():
            notes = self.show(owner, diff, title, cancel)
            with self._guarded(title):
                self._resume_physics()
            kept = Kept(self.truth, self.mirror.snapshot, self.shown, notes)
            self.truth, self.shown, self.owner, self.ledger.intent = self.mirror.snapshot, Diff(), object(), None
            return kept

    def save_ledger(self) -> None:
        self._store(self.ledger)

    def withdraw(self, owner: object) -> None:
        """Takes out what `owner` has shown. If Unreal cannot be reached, that is done once it can."""
        with self.turn():
            if owner is not self.owner:
                return
            try:
                with self._guarded("a preview"):
                    self.refresh(briefly=True)
                    self._put_back()
            finally:
                self.owner = object()

    def glide(self, owner: object, actors: Mapping[str, Actor], moved: Sequence[str]) -> None:
        """One frame of motion, in one request and unchecked. `actors` has all that changed, `moved` or not."""
        with self.turn(), self._guarded("the simulation"):
            intent = self.ledger.intent = self.ledger.intent or Intent("the simulation")
            seen, ops = self.mirror.seen, []
            if starting := actors.keys() - set(intent.moving):
                suspended = [path for each in starting for path in seen[each].simulating]
                intent.moving += starting
                intent.suspended += suspended
                ops += [call(path, "SetSimulatePhysics", bSimulate=False) for path in suspended]
                self.save_ledger()
            for actor_id in moved:
                pose = root_pose(seen[actor_id], actors[actor_id].transform)
                place = {"NewLocation": vector(pose.location), "NewRotation": rotator(pose.rotation)}
                path = self.ledger.bindings[actor_id].path
                ops.append(call(path, "K2_SetActorLocationAndRotation", **place, bSweep=False, bTeleport=True))
            for actor_id, actor in actors.items():
                ops += jointing(self.ledger.bindings[actor_id], seen[actor_id].record, actor, self.library)
            self._lasting &= owner is self.owner  # Or keeping it would make no undo entry, and leave the level clean.
            self.owner, self._glided = owner, time.monotonic()
            self.link.post(ops)
            for actor_id, actor in actors.items():
                each = seen[actor_id]
                each.root_pose = root_pose(each, actor.transform)
                each.record = posed_like(each.record, actor)
                if (binding := self.ledger.bindings[actor_id]).proxy:
                    binding.proxy = posed_like(binding.proxy, actor)
            self.mirror.snapshot = self.mirror.snapshot.changed({each: seen[each].record for each in actors})
            self.shown = Diff.between(self.truth, self.mirror.snapshot, {*actors, *self.shown.actors})

    def act(self, ops: Sequence[Op], ids: Iterable[str]) -> tuple[list[Any], Diff]:
        """Runs calls whose effect is not known beforehand, and gives what they are seen to have changed."""
        with self.turn():
            self.refresh(ids := list(ids))
            before = self.mirror.snapshot
            results = self.link.run(ops)
            self.mirror.refresh(ids)
            self._note_shown()
            return results, Diff.between(before, self.mirror.snapshot)

    def _write(self, target: Snapshot, title: str | None, cancel: CancelToken | None = None) -> list[str]:
        """Raises, with the level as `truth` again, unless reading back shows every change."""
        diff = Diff.between(self.mirror.snapshot, target)
        notes, complaint = self._attempt(diff, title, cancel)
        if not complaint:
            return notes
        self._attempt(
            Diff.between(self.mirror.snapshot, self.truth, diff.actors.keys() | self.shown.actors.keys()), None
        )
        self._regrow()
        self._resume_physics()
        stuck = self._close_intent()
        if stuck:
            names = listed(repr(actor.label) for old, new in stuck.actors.values() if (actor := old or new))
            raise Unavailable(
                f"{complaint} Nor would it put back {names}: look at them in Unreal.", unconfirmed=list(stuck.actors)
            )
        raise Unavailable(str(complaint), unconfirmed=[]) if isinstance(complaint, Unavailable) else complaint

    def _attempt(
        self, diff: Diff, title: str | None, cancel: CancelToken | None = None
    ) -> tuple[list[str], ScenewrightError | None]:
        if not diff:
            return [], None
        application = Application(self.link, self.host, self.library, self.ledger, self.mirror, diff, title, cancel)
        intent = self.ledger.intent = self.ledger.intent or Intent()
        intent.title = title or intent.title or "a preview"
        intent.diffs.append(
            Diff.between(self.truth, diff.apply_to(self.mirror.snapshot), {*diff.actors, *self.shown.actors})
        )
        application.intend(intent)
        self._late = None
        self.save_ledger()
        application.carry_out()
        intent.in_transaction, intent.spawns, intent.mobilities = False, [], {}
        intent.generating, intent.paused = (
            [each for each in intent.generating if each not in application.generated],
            False,
        )
        self._note_shown()
        missed = [
            f"the {what} of {actor.label!r}"
            for key, (before, wanted) in diff.actors.items()
            if (actor := wanted or before)
            for what in unmet(before, wanted, self.mirror.snapshot.get(key))
        ]
        if application.failures:
            return [], Unavailable(f"Unreal refused: {application.failures[0]}")
        if application.error:
            return [], application.error
        if missed:
            return [], Unavailable(f"Unreal took the calls, but reading back shows no change to {listed(missed[:4])}.")
        return application.notes, None

    def _note_shown(self) -> None:
        self.shown = Diff.between(self.truth, self.mirror.snapshot)
        if self.shown or self.ledger.intent:
            self.ledger.intent = replace(self.ledger.intent or Intent(), diffs=[self.shown])
            self.save_ledger()

    def _put_back(self) -> None:
        with self.link.frame():
            self._write(self.truth, None)
            self._resume_physics()
        self._close_intent()

    def _regrow(self) -> None:
        """Generates what a fault may have left cleaned up, though its record is as it was."""
        assert self.ledger.intent
        regrowth, ids = Regrowth(self.link, self.host, self.mirror.parameters, None), self.ledger.intent.generating
        for actor in filter(None, map(self.truth.get, dict.fromkeys(ids))):
            if seen := self.mirror.seen.get(actor.id):
                regrowth.plan(
                    self.ledger.bindings[actor.id],
                    seen,
                    seen.record.with_pcg(actor.pcg) if actor.pcg else actor,
                    was_cut_short=True,
                )
        if regrowth:
            regrowth.run()
            self.mirror.read(regrowth.ids, self.truth.get)

    def _resume_physics(self) -> None:
        if (intent := self.ledger.intent) and intent.suspended:
            self.link.run([call(path, "SetSimulatePhysics", bSimulate=True) for path in intent.suspended])
            intent.suspended = []

    def _close_intent(self) -> Diff:
        """Gives what is still not as `truth` was. From here on, that counts as someone else's edit."""
        left = Diff(Diff.between(self.truth, self.mirror.snapshot).actors)
        self.truth, self.shown, self.ledger.intent, self.unsettled = self.mirror.snapshot, Diff(), None, False
        self.save_ledger()
        return left

    # Faults.

    @contextlib.contextmanager
    def _guarded(self, title: str) -> Generator[None, None, None]:
        """If Unreal is lost within, finds out at once what it did and puts that back, or else says what is in doubt."""
        try:
            yield
        except KeyboardInterrupt:
            if self.ledger.intent:  # The next refresh puts it back.
                self.unsettled, self.shown = True, Diff()
            raise
        except Unavailable as error:
            if (intent := self.ledger.intent) is None or "unconfirmed" in error.extra:
                raise
            intent.title, self.unsettled, self.shown, self.owner = title, True, Diff(), object()
            doubtful, self._late_until = self.unconfirmed(), time.monotonic() + _LATE_SECONDS
            try:
                self._recover()
            except ScenewrightError:
                known = (
                    self.truth.get(key)
                    or next((each.actors[key][1] for each in intent.diffs if key in each.actors), None)
                    for key in doubtful
                )
                names = listed([repr(actor.label) for actor in known if actor][:5] or ["the view"])
                raise Unavailable(
                    f"{error} It may have changed {names}. "
                    "Once Unreal answers, that is checked and put back; edits wait until then.",
                    unconfirmed=doubtful,
                ) from None
            raise Unavailable(f"{error} {self.notice}", unconfirmed=[]) from None

    def _recover(self) -> None:
        intent = self.ledger.intent
        assert intent
        self.mirror.check_open()
        ops = [movable(path, kind) for path, kind in intent.mobilities.items()]
        ops += [pausing(self.host, True)] * intent.paused
        self.link.run(ops + [call(SYSTEM, "EndTransaction")] * intent.in_transaction)
        intent.in_transaction = False
        self.mirror.refresh(self.unconfirmed())
        as_found = replace(intent, diffs=list(intent.diffs))
        back = taken_back(intent, self.truth, self.mirror, self.ledger)
        with self.link.frame():
            # Someone may have worked on it since, and saved. The editor's undo then gives that back.
            self._attempt(back, "put back what was cut short" if intent is self._inherited else None)
            self._regrow()
            self._resume_physics()
        self.notice = account(as_found.title, back, taken_back(as_found, self.truth, self.mirror, self.ledger))
        self._close_intent()
        # A spawn that lands late opens its transaction late too. A pose that changes later is a person's doing.
        opens = self.host.editor and bool(as_found.spawns)
        self._late = None if back else replace(as_found, in_transaction=opens, moving=[])

    # Housekeeping.

    @property
    def name(self) -> str:
        return name_of(self.host.world)

    @property
    def is_moving(self) -> bool:
        return bool(
            not self.unsettled
            and self.ledger.intent
            and self.ledger.intent.moving
            and self._glided > time.monotonic() - 1
        )

    def class_paths(self) -> list[str]:
        """Of the level's actors and components."""
        with self.turn():
            actors = (self.ledger.bindings[each].class_path for each in self.mirror.seen)
            return sorted(
                {*actors, *(path for seen in self.mirror.seen.values() for path in seen.components.values())} - {""}
            )

    def unsaved(self) -> Sequence[str]:
        return self.mirror.unsaved

    def removed(self) -> list[Actor]:
        return [seen.record for seen in list(self.mirror.seen.values()) if seen.removed]

    def made(self) -> list[str]:
        return [key for key, binding in list(self.ledger.bindings.items()) if binding.ours]

    def save(self) -> str:
        if not self.host.editor:
            raise Refused("A running game cannot save its level. Connect to the editor for edits that last.")
        if self.host.world.startswith("/Temp/"):
            raise Refused("This level has never been saved, so the editor must ask for its name. Save it there once.")
        with self.turn():
            self.withdraw(self.owner)
            self.refresh(briefly=True)
            (result,) = self.link.run([call(LEVELS, "SaveAllDirtyLevels")])
            self.refresh(briefly=True)
            if not returned(required(result, "save the level")) and self.name in self.unsaved():
                raise Refused(f"The editor did not save {self.name}. Its file may be read-only or not checked out.")
            rest = f" Still unsaved in the editor: {listed(self.unsaved()[:6])}." if self.unsaved() else ""
            return f"Saved {self.name}.{rest}"

    def destroy(self, ids: Iterable[str], title: str) -> None:
        """For good and unchecked, as one entry of the editor's undo history."""
        bindings = (self.ledger.bindings[each] for each in ids)
        ops = [destroying(self.host, path) for each in bindings for path in (*each.attendants(), each.path)]
        if ops and self.host.editor:
            ops = [transaction(title), *ops, call(SYSTEM, "EndTransaction")]
        self.link.run(ops)

    def purge(self) -> str:
        with self.turn():
            self.withdraw(self.owner)
            self.refresh(each.id for each in self.removed())
            if not (ghosts := self.removed()):
                return "No removed actor is left in the level."
            self.destroy((each.id for each in ghosts), "purge")
            self.refresh(briefly=True)
            if left := self.removed():
                raise Refused(f"Unreal would not delete {listed(repr(each.label) for each in left[:5])}.")
            return (
                f"Deleted {listed(repr(each.label) for each in ghosts[:5])}{' and more' * (len(ghosts) > 5)} for good."
            )
