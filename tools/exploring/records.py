"""An exploration as it is stored: what was asked, in its job's order, and what was found, in its job's folder."""

import functools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from scenewright.assets.files import write_atomically
from scenewright.core.errors import NotFound, Unavailable, quoted
from scenewright.jobs.queue import Jobs
from scenewright.jobs.records import Job
from scenewright.scene.records import Actor, View

KIND = "exploration"
FORMAT_VERSION = 1
SHEET, TABLE = "sheet.png", "variants.csv"
GALLERY = "data"  # within the job's folder: the thumbnails, the sheet and the table
SEED = "seed"
_FOUND = "found.json"
ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # The hook is for NumPy's.

Measures: TypeAlias = dict[str, int | float | None]
Stored = TypeVar("Stored", bound=Struct)


class Axis(Struct, frozen=True):
    """One thing that varies: over `options`, or else from `low` to `high`."""

    name: str
    options: tuple[Any, ...] = ()
    low: float = 0.0
    high: float = 0.0
    whole: bool = False

    def at(self, share: float) -> Any:
        if self.options:
            return self.options[min(int(share * len(self.options)), len(self.options) - 1)]
        if self.whole:
            return int(min(self.low + int(share * (self.high - self.low + 1)), self.high))
        span = self.high - self.low
        places = 2 - math.floor(math.log10(span or 1))  # A hundredth of it is fine enough.
        value = round(self.low + share * span, places)
        return min(max(value, self.low), self.high)

    def share_of(self, value: Any) -> float:
        if self.options:
            return (self.options.index(value) + 0.5) / len(self.options) if value in self.options else 0.5
        return float((value - self.low + self.whole / 2) / (self.high - self.low + self.whole or 1))


class Aim(Struct, frozen=True):
    measure: str
    to: Literal["max", "min"] | float


class Recipe(Struct, frozen=True):
    """All that a generator needs to make one variant."""

    seed: int
    params: dict[str, Any]


class Study(Struct, frozen=True, kw_only=True):
    scene: str
    revision: int
    generator: str
    parameters: dict[str, Any]  # its JSON Schema
    label: str  # what people call the thing that is explored
    target: str | None  # its actor, or the floor of a room that has none; None if it is yet to be made
    way: Literal["grid", "quasi-random", "like", "search"]
    count: int
    budget: int = 0
    seed: int  # of the sampling
    start: Recipe  # what every variant has, but for what varies
    held: tuple[str, ...] = ()  # the names that were asked to be fixed
    axes: tuple[Axis, ...] = ()
    like: int | None = None
    where: dict[str, tuple[float | None, float | None]] = {}
    aim: Aim | None = None
    look_at: str | None = None
    view: View | None = None  # of every thumbnail, or else each has its generator's own

    @property
    def needed(self) -> list[str]:
        """The measures by which variants are judged."""
        return list(dict.fromkeys([*self.where, *([self.aim.measure] if self.aim else [])]))


class Variant(Struct, frozen=True, kw_only=True):
    recipe: Recipe
    values: dict[str, Any] = {}  # the parameters, with what the seed chose
    measures: Measures = {}
    refused: str = ""  # why the generator made nothing
    marks: tuple[str, str] = ("", "")  # digests of what it made, and of the rest of the scene


class Found(Struct, kw_only=True):
    variants: list[Variant] = []  # the first is number 1
    tries: int = 0
    format: int = FORMAT_VERSION


class _Versioned(Struct, frozen=True, kw_only=True):
    format: int = FORMAT_VERSION


class _Head(_Versioned, frozen=True, kw_only=True):
    study: Study


class Order(_Head, frozen=True, kw_only=True):
    """With the scene as it was."""

    actors: list[Actor]
    view: View


def decoded(data: bytes, kind: type[Stored]) -> Stored:
    try:
        if msgspec.json.decode(data, type=_Versioned).format > FORMAT_VERSION:
            raise Unavailable("That exploration was written by a newer Scenewright. Upgrade, or explore again.")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Unavailable(f"That exploration's files are damaged ({error}). Explore again.") from None


def found_in(folder: Path) -> Found:
    try:
        return decoded((folder / _FOUND).read_bytes(), Found)
    except FileNotFoundError:
        return Found()


def keep(folder: Path, found: Found) -> None:
    write_atomically(folder / _FOUND, ENCODER.encode(found))


def thumbnail(folder: Path, number: int) -> Path:
    return folder / GALLERY / f"{number}.jpg"


def value_of(measures: Mapping[str, float | None], name: str) -> float | None:
    """A kind that is not counted is absent."""
    return measures.get(name, 0 if measures and name.startswith("count.") else None)


@functools.lru_cache(maxsize=16)
def _study(jobs: Jobs, job_id: str) -> Study:
    return decoded(jobs.order(job_id), _Head).study


class Exploration:
    """As it is at this moment."""

    def __init__(self, jobs: Jobs, job: Job) -> None:
        if job.kind != KIND:
            raise NotFound(f"Job {job.id} is not an exploration.")
        self.job, self.folder, self.study = job, jobs.folder(job.id), _study(jobs, job.id)
        self.found, self._jobs = found_in(self.folder), jobs

    @classmethod
    def of_scene(cls, jobs: Jobs | None, scene: str, job_id: str | None = None) -> "Exploration":
        """The latest, unless one is named."""
        own: Sequence[Job] = [job for job in jobs.listed(scene) if job.kind == KIND] if jobs else []
        if not (jobs and own):
            raise NotFound("This scene has no variants yet. Explore first, and then choose one by its number.")
        if not (named := [job for job in own if job_id in (None, job.id)]):
            raise NotFound(f"This scene has no exploration {quoted(job_id)}. Leave it out for the latest.")
        return cls(jobs, max(named, key=lambda job: job.queued))

    def order(self) -> Order:
        return decoded(self._jobs.order(self.job.id), Order)

    def variant(self, number: int) -> Variant:
        variants, most = self.found.variants, self.study.count
        if number <= len(variants):
            return variants[number - 1]
        if number <= most and self.job.state != "done":
            advice = "Resume its job to make it." if self.job.is_over else "Ask again in a moment."
            raise NotFound(f"Variant {number} has not been made yet: there are {len(variants)} so far. {advice}")
        known = f"Choose from 1 to {len(variants)}." if variants else "That exploration has none."
        raise NotFound(f"There is no variant {quoted(number)}. {known}")
