"""Long work in a running service."""

import tempfile
import zipfile
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import msgspec

from scenewright.client import documents
from scenewright.client.wire import Wire, pixels_of
from scenewright.core.arrays import Pixels
from scenewright.core.errors import Cancelled, InvalidInput, Unavailable


class Job:
    """It goes on in the service whether or not this process does."""

    def __init__(self, wire: Wire, job_id: str) -> None:
        self.id, self._wire, self._name = job_id, wire.as_it_was(), quote(job_id, safe="")

    def status(self, wait: float = 0.0) -> documents.Job:
        """Once it is over, or after `wait` seconds, which may be 60 at most."""
        return self._wire.get(documents.Job, f"/v1/jobs/{self._name}", wait=wait)

    def wait(self, progress: Callable[[documents.Job], object] = lambda job: None) -> documents.Job:
        """Until it is done. Raises `Cancelled`, or `Unavailable` if it fails."""
        while (job := self.status(0.25)).state != "done":
            if job.state in ("failed", "cancelled"):
                raise (Unavailable if job.state == "failed" else Cancelled)(job.detail, job=self.id)
            progress(job)
        return job

    def follow(self) -> Generator[documents.Job, None, None]:
        """The job as it is, and whenever it changes, until it is over."""
        with closing(self._wire.events(f"/v1/jobs/{self._name}/events")) as events:
            for event in events:
                yield (job := msgspec.json.decode(event.data, type=documents.Job))
                if job.state not in ("queued", "running"):
                    return

    def cancel(self) -> documents.Job:
        return self._wire.send(documents.Job, f"/v1/jobs/{self._name}/cancel")

    def resume(self) -> documents.Job:
        return self._wire.send(documents.Job, f"/v1/jobs/{self._name}/resume")

    def delete(self) -> None:
        """With its files in the service's data folder."""
        self._wire.fetch("DELETE", f"/v1/jobs/{self._name}")

    # Of an exploration.

    def exploration(self, rank: str | None = None, where: Sequence[str] | None = None) -> documents.Exploration:
        """Its variants so far. `rank` ("-objects") and `where` (["free_floor>=0.6"]) give another `ranking`."""
        return self._wire.get(documents.Exploration, f"/v1/explorations/{self._name}", rank=rank, where=where)

    def thumbnail(self, number: int) -> Pixels:
        return pixels_of(self._wire.fetch("GET", f"/v1/explorations/{self._name}/variants/{number}.jpg"))

    def contact_sheet(self) -> Pixels:
        return pixels_of(self._wire.fetch("GET", f"/v1/explorations/{self._name}/sheet.png"))

    def table(self) -> str:
        """As CSV."""
        return self._wire.fetch("GET", f"/v1/explorations/{self._name}/variants.csv").decode("utf-8-sig")

    # Of a training.

    def training(self) -> documents.Training:
        """A creature's, with its reward curve so far."""
        return self._wire.get(documents.Training, f"/v1/trainings/{self._name}")

    def policy(self) -> bytes:
        """That of a creature's latest checkpoint, or people's networks once they are done."""
        return self._wire.fetch("GET", f"/v1/trainings/{self._name}/policy.npz")

    def gait_preview(self) -> bytes:
        """Three seconds of the latest checkpoint, as an animated WebP."""
        return self._wire.fetch("GET", f"/v1/trainings/{self._name}/preview.webp")

    def film_strip(self) -> Pixels:
        return pixels_of(self._wire.fetch("GET", f"/v1/trainings/{self._name}/strip.png"))

    # Of a capture.

    def capture(self) -> documents.Capture:
        return self._wire.get(documents.Capture, f"/v1/captures/{self._name}")

    def picture(self, index: int, name: str = "rgb") -> Pixels:
        """One pass of a view, in colours for people."""
        return pixels_of(self._wire.fetch("GET", f"/v1/captures/{self._name}/views/{index}/{quote(name, safe='')}"))

    def save(self, path: str | Path) -> Path:
        """Waits, and then downloads the data set as a .zip or into a new folder. Either is whole or absent."""
        path = Path(path)
        if path.exists():
            raise InvalidInput(f"{path} is there already. Name a folder or a .zip that is not.")
        self.wait()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".part", dir=path.parent) as scratch:
            made = Path(scratch, "data.zip")
            self._wire.save(f"/v1/captures/{self._name}.zip", made)
            if path.suffix.lower() != ".zip":
                with zipfile.ZipFile(made) as archive:
                    archive.extractall(made := Path(scratch, "data"))
            return made.rename(path)
