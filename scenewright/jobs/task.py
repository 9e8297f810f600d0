"""What a kind of job is, and what it is handed while it runs."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.core.cancel import CancelToken
from scenewright.jobs.records import Job

_LONGEST_PAUSE = 1.0  # for each step, so that a busy viewer slows a job but never stops it


class Foreground:
    """The threads that are doing something for which a person waits."""

    def __init__(self) -> None:
        self._threads: set[int] = set()
        self._changed = threading.Condition()

    @contextmanager
    def __call__(self, is_busy: bool = True) -> Generator[None, None, None]:
        was_busy = self._mark(is_busy)
        try:
            yield
        finally:
            self._mark(was_busy)

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._threads <= {threading.get_ident()}, _LONGEST_PAUSE)

    def _mark(self, is_busy: bool) -> bool:
        with self._changed:
            was_busy = (thread := threading.get_ident()) in self._threads
            (self._threads.add if is_busy else self._threads.discard)(thread)
            self._changed.notify_all()
            return was_busy


class Task:
    """One run of a job. `folder` is its own, and still holds what earlier runs left there."""

    def __init__(
        self,
        job: Job,
        order: bytes,
        folder: Path,
        cancel: CancelToken,
        foreground: Foreground,
        tell: Callable[..., Job],
    ) -> None:
        self.job, self.order, self.folder, self.cancel = job, order, folder, cancel
        self._foreground, self._tell = foreground, tell
        self._first: float | None = None
        self._timed: tuple[float, float] | None = None  # when, and how much was done

    def give_way(self) -> None:
        """Call it between steps. It pauses for interactive work, and raises `Cancelled`."""
        self._foreground.wait()
        self.cancel.check()

    def report(self, done: float, detail: str) -> None:
        """`done` counts towards the job's total, and may include part of a step."""
        now, left = time.monotonic(), None
        if self._first is None:
            self._first = done
        elif self._timed is None:
            # The first step pays for starting workers, and so says little of the rest.
            self._timed = (now, done) if done > self._first else None
        elif done > self._timed[1]:
            left = round((now - self._timed[0]) / (done - self._timed[1]) * (self.job.total - done), 1)
        self._tell(done=int(done), detail=detail, seconds_left=left)


class Kind(NamedTuple):
    run: Callable[[Task], dict[str, Any]]  # gives the job's result, in which `summary` is a sentence for people
    survives_kill: bool = True  # It can tell how far it got, so running it again does nothing twice.
    is_prompt: bool = False  # A person watches it, so it runs beside the others, which give way to it.
    is_long: bool = False  # It may take hours, so it runs beside the others, and holds none of them up.
