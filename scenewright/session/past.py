"""What a scene has been, as the store remembers it."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from pathlib import Path

from scenewright.core.errors import NotFound, did_you_mean, quoted
from scenewright.core.words import folded
from scenewright.scene.merging import rebased
from scenewright.scene.snapshot import Diff, Snapshot
from scenewright.session.history import History
from scenewright.session.playback import Trajectory
from scenewright.store.database import CheckpointRow, Store
from scenewright.store.requests import Request

MOTION_FOLDER, WHAT_IF_FOLDER = "motion", "what-if"


def motion_file(data_folder: Path, scene_id: str, revision: int) -> Path:
    return data_folder / MOTION_FOLDER / f"{scene_id}-{revision}.npz"


def motion_files(data_folder: Path, scene_id: str) -> dict[int, Path]:
    """By revision."""
    found = {path.stem.rpartition("-")[2]: path for path in (data_folder / MOTION_FOLDER).glob(f"{scene_id}-*.npz")}
    return {int(number): path for number, path in found.items() if number.isdecimal()}


class Past:
    def __init__(self, store: Store, scene_id: str) -> None:
        self._store, self._scene = store, scene_id
        self.data_folder, self.scene_id = store.folder, scene_id
        self.motion = functools.lru_cache(maxsize=2)(self._motion)

    def _motion_file(self, revision: int) -> Path:
        return motion_file(self._store.folder, self._scene, revision)

    def has_motion(self, revision: int) -> bool:
        return self._motion_file(revision).exists()

    def keep_motion(self, revision: int, trajectory: Trajectory | None, final: Snapshot) -> None:
        """For a revision that is about to be stored. The scene does not depend on it."""
        self.drop_motion(revision)
        if trajectory:
            with contextlib.suppress(OSError):
                trajectory.save(self._motion_file(revision), final)

    def drop_motion(self, revision: int) -> None:
        """What a commit of this number wrote before it failed, or was killed."""
        with contextlib.suppress(OSError):
            self._motion_file(revision).unlink()

    def _motion(self, revision: int) -> Trajectory:
        return Trajectory.load(self._motion_file(revision), self.snapshot(revision))

    def standing(self, history: History, down_to: int = 0) -> Iterator[int]:
        """The edits that undo would take back, in that order."""
        return itertools.islice(self._store.line_of(self._scene, history.tip, down_to), history.undone, None)

    def undone(self, history: History) -> Iterator[int]:
        """The edits that redo would make again, in that order."""
        return reversed(list(itertools.islice(self._store.line_of(self._scene, history.tip), history.undone)))

    def diff(self, revision: int) -> Diff:
        return self._store.diffs(self._scene, self._checked(revision), revision)[0]

    def snapshot(self, revision: int) -> Snapshot:
        return self._store.snapshot(self._scene, self._checked(revision))

    def added_with(self, actor_id: str) -> set[str]:
        """The actors that came in the same revision as this one."""
        if actor_id in (first := self.snapshot(0)):
            return {actor.id for actor in first}
        for row in reversed(self._store.revisions(self._scene)):
            if actor_id in (added := self.diff(row.number).changes().added):
                return set(added)
        return set()

    def restored(self, revision: int, head: int, now: Snapshot) -> Snapshot:
        """The scene at `revision`, but with all that others have done to it in Unreal up to `head`, which is `now`."""
        since = [row for row in self._store.revisions(self._scene) if revision < row.number <= head]
        if all(row.kind != "outside" for row in since):
            return self.snapshot(revision)
        for row in (row for row in since if row.kind != "outside"):
            now = rebased(self.diff(row.number).inverse(), now, skip_conflicts=True).apply_to(now)
        return now

    def checkpoints(self) -> list[CheckpointRow]:
        return self._store.checkpoints(self._scene)

    def checkpoint(self, name: str) -> CheckpointRow:
        rows = self.checkpoints()
        if row := next((each for each in rows if folded(each.name) == folded(name)), None):
            return row
        names = [each.name for each in rows]
        known = f"There are: {', '.join(map(quoted, names[:10]))}." if names else "None has been saved."
        raise NotFound(f"There is no checkpoint named {quoted(name)}.{did_you_mean(name, names, known)}")

    def latest_requests(self, limit: int) -> Iterator[tuple[int, Request]]:
        """The newest first, each with the revision that the scene was at after it."""
        return reversed(self._store.requests(self._scene, limit))

    def _checked(self, revision: int) -> int:
        if not 0 <= revision <= (latest := self._store.scene(self._scene).revision):
            raise NotFound(f"There is no revision {revision}. The scene has revisions 0 to {latest}.")
        return revision
