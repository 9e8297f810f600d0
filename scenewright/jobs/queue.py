"""Runs jobs one at a time, in order. Those for which a person waits have a lane of their own, as long ones have."""

import contextlib
import errno
import functools
import logging
import math
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Busy, Cancelled, Conflict, NotFound, Refused, ScenewrightError, Unavailable, quoted
from scenewright.core.events import report
from scenewright.jobs.records import Job, Shelf
from scenewright.jobs.task import Foreground, Kind, Task
from scenewright.store import attempts

MAX_QUEUED = 1000
_SAVE_SECONDS, _LOOK_SECONDS, _STOP_SECONDS = 2.0, 0.1, 20.0
_KILLED = "The service ended while this ran. Look at the scene's history, and resume the job if it did not take effect."
_Lane = Literal["usual", "prompt", "long"]
_log = logging.getLogger(__name__)


class Jobs:
    """Thread-safe. Jobs that an earlier process left unfinished wait for `take_up` or `resume`."""

    def __init__(self, data_folder: Path, kinds: Mapping[str, Kind]) -> None:
        self.foreground = Foreground()
        self._shelf, self._kinds = Shelf(data_folder), kinds
        self._jobs = {job.id: self._as_found(job) for job in self._shelf.load() if job.kind in kinds}
        self._queue: list[str] = []
        self._running: dict[str, CancelToken] = {}
        self._changed = threading.Condition()
        self._threads: dict[_Lane, threading.Thread] = {}
        self._is_closing, self._saved = False, 0.0

    def take_up(self) -> None:
        with self._changed:
            for job in list(self._jobs.values()):
                if job.state == "queued":
                    self._enqueue(job.id)

    def submit(self, kind: str, order: bytes, *, scene: str, revision: int, title: str, total: int) -> Job:
        """`order` is all that the job needs, now or after a restart. It is on disk when this returns."""
        if len(self._queue) >= MAX_QUEUED:
            raise Busy(f"The queue is at its limit of {MAX_QUEUED:,} waiting jobs. Cancel some, or try again later.")
        job_id, now = secrets.token_hex(6), time.time()
        job = Job(id=job_id, kind=kind, scene=scene, revision=revision, title=title, total=total, queued=now)
        attempts.note_job(job.id)
        try:
            self._shelf.add(job, order)
        except OSError as error:
            raise Unavailable(f"The job could not be stored ({error.strerror}). Check the disk.") from None
        with self._changed:
            self._jobs[job.id] = job
            self._enqueue(job.id)
        return job

    def listed(self, scene: str | None = None) -> list[Job]:
        """The newest first."""
        with self._changed:
            return [job for job in reversed(self._jobs.values()) if scene in (None, job.scene)]

    def get(self, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise NotFound(f"There is no job {quoted(job_id)}. It may have been deleted; list the jobs for their ids.")
        return job

    def folder(self, job_id: str) -> Path:
        return self._shelf.folder(self.get(job_id).id)

    def order(self, job_id: str) -> bytes:
        return self._shelf.order(self.get(job_id).id)

    def wait(
        self,
        job_id: str,
        seconds: float = math.inf,
        cancel: CancelToken | None = None,
        progress: Callable[[Job], None] = lambda job: None,
    ) -> Job:
        """The job once it is over, or as it is after so long. `cancel` cancels the job itself."""
        deadline, told = time.monotonic() + seconds, None
        with self.foreground(is_busy=False):
            while not (job := self.get(job_id)).is_over and (left := deadline - time.monotonic()) > 0:
                if self._is_closing:
                    raise Unavailable(f"The service is stopping. Job {job_id} goes on when it next starts.", job=job_id)
                if cancel and cancel.cancelled:
                    with contextlib.suppress(Conflict):
                        return self.cancel(job_id)
                if job is not told:
                    progress(told := job)
                with self._changed:
                    self._changed.wait_for(lambda: self.get(job_id).is_over, min(left, _LOOK_SECONDS))
        return job

    def cancel(self, job_id: str) -> Job:
        """Waits for it to stop. What it has made is kept, for `resume`."""
        with self._changed:
            if (job := self.get(job_id)).state in ("done", "failed"):
                raise Conflict(f"Job {job_id} is over already: its state is {job.state}.")
            self._stop(job_id)
            return self.get(job_id)

    def resume(self, job_id: str) -> Job:
        """It joins the end of the queue."""
        with self._changed:
            if (job := self.get(job_id)).state == "done":
                raise Conflict(f"Job {job_id} is done, so there is nothing to resume.")
            if job.is_over:
                job = self._update(job_id, state="queued", detail="", queued=time.time())
            self._enqueue(job_id)
            return job

    def delete(self, job_id: str) -> None:
        """With all that it has made."""
        with self._changed:
            self._stop(job_id)
            if not self.get(job_id).is_over:
                raise Conflict(f"Job {job_id} is still stopping. Delete it again in a moment.")
            del self._jobs[job_id]
        self._shelf.remove(job_id)

    def halt(self) -> None:
        """Starts nothing more, and has the running job put itself back in the queue. Never waits."""
        self._is_closing = True
        for cancel in list(self._running.values()):
            cancel.cancel()

    def close(self) -> None:
        self.halt()
        for thread in list(self._threads.values()):
            thread.join(_STOP_SECONDS)

    def _as_found(self, job: Job) -> Job:
        if job.state != "running":
            return job
        if self._kinds[job.kind].survives_kill:
            return replace(job, state="queued", detail="", seconds_left=None)
        return replace(job, state="failed", detail=_KILLED, seconds_left=None)

    def _enqueue(self, job_id: str) -> None:
        if job_id not in self._queue and job_id not in self._running:
            self._queue.append(job_id)
        if (lane := self._lane(job_id)) not in self._threads:
            self._threads[lane] = threading.Thread(target=self._work, args=(lane,), name="jobs", daemon=True)
            self._threads[lane].start()

    def _lane(self, job_id: str) -> _Lane:
        kind = self._kinds[self._jobs[job_id].kind]
        return "prompt" if kind.is_prompt else "long" if kind.is_long else "usual"

    def _stop(self, job_id: str) -> None:
        if cancel := self._running.get(job_id):
            cancel.cancel()
            self._changed.wait_for(lambda: self._running.get(job_id) is not cancel, _STOP_SECONDS)
        elif not self.get(job_id).is_over:
            self._queue = [each for each in self._queue if each != job_id]
            self._update(job_id, state="cancelled", detail="Cancelled.")

    def _update(self, job_id: str, **changes: Any) -> Job:
        with self._changed:
            job = self._jobs[job_id] = replace(self._jobs[job_id], **changes)
            if "state" in changes or time.monotonic() > self._saved + _SAVE_SECONDS:
                self._saved = time.monotonic()
                try:
                    self._shelf.save(job)
                except OSError as error:  # On a full disk, the job must still be able to fail.
                    _log.warning("The state of job %s could not be stored: %s", job_id, error)
            self._changed.notify_all()
            return job

    def _work(self, lane: _Lane) -> None:
        while True:
            with self._changed:
                first = next((each for each in self._queue if self._lane(each) == lane), None)
                if self._is_closing or first is None:
                    del self._threads[lane]
                    return
                self._queue.remove(first)
                job = self._update(first, state="running")
                cancel = self._running[job.id] = CancelToken()
                if self._is_closing:  # `halt` takes no lock, and so may just have missed it.
                    cancel.cancel()
            began = time.monotonic()
            with self.foreground(is_busy=lane == "prompt"):
                ending = self._run(job, cancel)
            _report(job, ending, time.monotonic() - began)
            with self._changed:
                del self._running[job.id]
                self._update(job.id, seconds_left=None, **ending)

    def _run(self, job: Job, cancel: CancelToken) -> dict[str, Any]:
        try:
            tell = functools.partial(self._update, job.id)
            task = Task(job, self.order(job.id), self.folder(job.id), cancel, self.foreground, tell)
            result = self._kinds[job.kind].run(task)
            return {"state": "done", "done": job.total, "detail": result.get("summary", ""), "result": result}
        except Exception as error:
            if self._is_closing:  # Ctrl+C may have reached a worker before it reached us.
                return {"state": "queued", "detail": ""}
            if isinstance(error, Cancelled):
                return {"state": "cancelled", "detail": "Cancelled."}
            return {"state": "failed", "detail": _explained(error), "was_refused": isinstance(error, Refused)}


def _report(job: Job, ending: Mapping[str, Any], seconds: float) -> None:
    status = ending["state"]
    level, detail = (logging.WARNING, ending["detail"]) if status == "failed" else (logging.INFO, None)
    report("job", level, job=job.id, kind=job.kind, scene=job.scene, status=status, seconds=seconds, detail=detail)


def _explained(error: Exception) -> str:
    if isinstance(error, ScenewrightError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, and resume the job."
    if isinstance(error, OSError) and error.strerror:
        return f"A file of the job could not be used ({error.strerror}). Check the disk, and resume the job."
    _log.error("A job failed unexpectedly", exc_info=error)
    return "The job failed unexpectedly; the service's log says why."
