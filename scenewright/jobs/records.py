"""A job as it is stored: a folder with its record, what it was given, and whatever it makes."""

import logging
import shutil
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from scenewright.assets.files import write_atomically
from scenewright.core.errors import Cancelled, Refused, ScenewrightError, Unavailable

FORMAT_VERSION = 1
FOLDER = "jobs"  # within the data folder
State: TypeAlias = Literal["queued", "running", "done", "failed", "cancelled"]
RECORD, ORDER = "job.json", "order"
_log = logging.getLogger(__name__)


class Job(Struct, frozen=True, kw_only=True):
    id: str
    kind: str
    scene: str
    revision: int
    title: str
    total: int
    queued: float  # seconds since 1970, when it last joined the queue
    state: State = "queued"
    done: int = 0
    seconds_left: float | None = None
    detail: str = ""  # what it is doing, or why it stopped
    result: dict[str, Any] | None = None
    was_refused: bool = False  # when it last failed: for what was asked, and through no fault of the service's
    format: int = FORMAT_VERSION

    @property
    def failure(self) -> type[ScenewrightError]:
        """What to raise if it has failed."""
        return Refused if self.was_refused else Unavailable

    @property
    def is_over(self) -> bool:
        return self.state not in ("queued", "running")

    def raise_if_stopped(self, noun: str, units: str) -> None:
        so_far = f"{self.done:,} of {self.total:,} {units}"
        if self.state == "cancelled":
            raise Cancelled(f"The {noun} was stopped after {so_far}. Job {self.id} can be resumed.", job=self.id)
        if self.state == "failed":
            raise self.failure(f"The {noun} failed after {so_far}, as job {self.id}. {self.detail}", job=self.id)


class Shelf:
    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / FOLDER

    def folder(self, job_id: str) -> Path:
        return self._folder / job_id

    def load(self, tidy: bool = True) -> list[Job]:
        """Oldest first. One that cannot be read is left as it is. Only who holds the data folder may `tidy`."""
        jobs = []
        for folder in self._folder.glob("*/"):
            try:
                job = msgspec.json.decode((folder / RECORD).read_bytes(), type=Job)
            except FileNotFoundError:
                if tidy and (folder / ORDER).exists():  # Making or deleting it was cut short.
                    shutil.rmtree(folder, ignore_errors=True)
            except (OSError, ValueError) as error:
                _log.warning("The job in %s cannot be read (%s), and is left out.", folder, error)
            else:
                if job.format > FORMAT_VERSION:
                    _log.warning("The job in %s was written by a newer Scenewright, and is left out.", folder)
                elif job.id == folder.name:
                    jobs.append(job)
        return sorted(jobs, key=lambda job: job.queued)

    def add(self, job: Job, order: bytes) -> None:
        try:
            write_atomically(self.folder(job.id) / ORDER, order)
            self.save(job)
        except OSError:
            shutil.rmtree(self.folder(job.id), ignore_errors=True)
            raise

    def save(self, job: Job) -> None:
        write_atomically(self.folder(job.id) / RECORD, msgspec.json.encode(job))

    def order(self, job_id: str) -> bytes:
        return (self.folder(job_id) / ORDER).read_bytes()

    def remove(self, job_id: str) -> None:
        """The record goes first, so that what a kill leaves is never taken for a whole job, and the order last."""
        folder = self.folder(job_id)
        (folder / RECORD).unlink(missing_ok=True)
        for each in folder.glob("*/"):
            shutil.rmtree(each, ignore_errors=True)
        shutil.rmtree(folder, ignore_errors=True)
