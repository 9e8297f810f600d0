"""A capture or an exploration from the command line: through the service that is running, or else in this process."""

import contextlib
import shutil
import signal
import tempfile
from collections.abc import Generator
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from api import editing
from api.console import Terminal
from api.settings import Settings
from scenewright.capture import running
from scenewright.client import Job, Scene, documents
from scenewright.client.wire import Wire
from scenewright.core.errors import Conflict, InvalidInput, Unavailable
from scenewright.jobs import records
from scenewright.jobs.queue import Jobs
from scenewright.jobs.zipping import zipped

if TYPE_CHECKING:
    from api.service import Service

_INTERRUPTED = 130
_LOOK_SECONDS = 0.25


class Work(NamedTuple):
    """A tool that starts a job, which writes a folder."""

    tool: str
    kind: str
    called: str
    steps: str
    folder: str  # within the job's
    keeps_job: bool = False  # Later requests refer to it, so its folder is copied and not moved.


CAPTURE = Work("capture", running.KIND, "a capture", "views", running.DATA_SET)


class Starter(Protocol):
    """Starts a job that no tool does, and gives its id."""

    def remote(self, wire: Wire) -> str: ...

    def here(self, service: "Service") -> str: ...


class _Job(Protocol):
    id: str

    def status(self, wait: float = 0.0) -> documents.Job | records.Job: ...

    def cancel(self) -> object: ...

    def resume(self) -> object: ...

    def delete(self) -> None: ...


class _JobHere:
    def __init__(self, jobs: Jobs, job_id: str) -> None:
        self.id, self._jobs = job_id, jobs

    def status(self, wait: float = 0.0) -> records.Job:
        return self._jobs.wait(self.id, wait)

    def cancel(self) -> object:
        return self._jobs.cancel(self.id)

    def resume(self) -> object:
        return self._jobs.resume(self.id)

    def delete(self) -> None:
        self._jobs.delete(self.id)


def written(
    settings: Settings,
    work: Work,
    scene: str | None,
    arguments: dict[str, Any],
    resume: str | None,
    out: Path | None,
    starter: Starter | None = None,
) -> Path:
    """Where the files are: in `out` if it is given, and else in the job's folder. A `starter` stands for the tool."""
    if resume and (arguments or scene):
        raise InvalidInput("A job resumes as it was planned. Give only --out and --data-dir with --resume.")
    if out:
        if out.exists() and (_is_zip(out) or not out.is_dir() or any(out.iterdir())):
            raise InvalidInput(f"{out} is there already. Name a new or empty folder, or a new .zip.")
        _require_writable(out)
    console = Terminal(stderr=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _job(settings, work.tool, scene, arguments, resume, starter) as job:
        advice = f"To go on, run it with --resume {job.id} in place of the scene and the other arguments."
        try:
            if (status := job.status()).kind != work.kind:
                raise InvalidInput(f"Job {job.id} is not {work.called}.")
            if resume and status.state != "done":
                job.resume()
            console.print(f"Job {job.id}: {status.title}.")
            status = _followed(job, console)
        except KeyboardInterrupt:
            with contextlib.suppress(Conflict):
                job.cancel()
            status = job.status()
            console.print(f"Stopped after {status.done:,} of {status.total:,} {work.steps}. {advice}")
            raise typer.Exit(_INTERRUPTED) from None
        if status.state != "done":
            raise Unavailable(f"{status.detail} {advice}")
        console.print(status.detail)
        folder = settings.data_dir / records.FOLDER / job.id / work.folder
        if out is None:
            return folder
        try:
            _deliver(folder, out, work.keeps_job)
        except OSError as error:
            raise Unavailable(f"{out} could not be written ({error}). The files are in {folder}. {advice}") from None
        if not work.keeps_job:
            job.delete()
        return out


@contextlib.contextmanager
def _job(
    settings: Settings,
    tool: str,
    scene: str | None,
    arguments: dict[str, Any],
    resume: str | None,
    starter: Starter | None,
) -> Generator[_Job, None, None]:
    if url := editing.running_at(settings.data_dir):
        with Wire(url, settings.token) as wire:
            resume = starter.remote(wire) if starter else resume
            yield (Job(wire, resume) if resume else Scene(wire, editing.scene_at(wire, scene)).start(tool, **arguments))
        return
    from api.service import Service
    from tools.catalog import TOOLS

    if not (resume or starter):
        TOOLS[tool].parse(arguments)  # before a scene is made for it
    with Service(settings) as service:
        if not (resume := starter.here(service) if starter else resume):
            channel = service.channel(editing.scene_here(service, scene))
            resume = service.call(channel, tool, arguments, patience=0.0)[0].result["job"]
        yield _JobHere(service.jobs, resume)


def _followed(job: _Job, console: Console) -> documents.Job | records.Job:
    """Where there is no terminal, as in a log, a line is printed for each tenth."""
    columns, tenths = (BarColumn(), TextColumn("{task.description}", markup=False)), 0
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)
        while (status := job.status(_LOOK_SECONDS)).state in ("queued", "running"):
            left = "" if status.seconds_left is None else f", {timedelta(seconds=round(status.seconds_left))} left"
            text = f"{status.detail or 'Waiting for its turn'}{left}"
            bar.update(task, description=text, completed=status.done, total=status.total)
            if not console.is_terminal and tenths < (tenths := 10 * status.done // status.total):
                console.print(text)
    return status


def _require_writable(out: Path) -> None:
    """Found out before the work, and not hours later."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryDirectory(".part", dir=out.parent).cleanup()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InvalidInput(f"Nothing can be written in {out.parent} ({cause}). Give another --out.") from None


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _deliver(folder: Path, out: Path, is_kept: bool) -> None:
    """`out` is whole or absent."""
    if not (is_kept or _is_zip(out)):
        with contextlib.suppress(OSError):  # On another disk it has to be copied.
            folder.rename(out)
            return
    with tempfile.TemporaryDirectory(".part", dir=out.parent) as scratch:
        made = Path(scratch, "data")
        if _is_zip(out):
            with made.open("wb") as file:
                file.writelines(zipped(folder))
        else:
            shutil.copytree(folder, made)
        if out.is_dir():
            out.rmdir()
        made.rename(out)
