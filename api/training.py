"""What `scenewright train` needs beyond following a job: its weights, a body from a file, and clips from a folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from api import editing
from api.capturing import Work
from api.service import Service
from api.settings import Settings
from scenewright.characters.creatures import records
from scenewright.characters.people import bvh, orders
from scenewright.characters.people import training as people
from scenewright.client import Scene
from scenewright.client.characters import Characters
from scenewright.client.wire import Wire
from scenewright.core.errors import InvalidInput, NotFound, did_you_mean, quoted
from scenewright.jobs.records import Shelf
from tools.catalog import TOOLS
from tools.datasets.reading import MAX_BYTES, Document

TRAINING = Work("train", records.KIND, "a training", "steps", records.RESULTS, keeps_job=True)
MOTION = Work("", orders.KIND, "a training", "thousandths", orders.RESULTS, keeps_job=True)
_FILES = (".json", ".yaml", ".yml")


def weights_in(pairs: Sequence[str]) -> dict[str, float]:
    weights = {}
    for pair in pairs:
        term, _, weight = pair.partition("=")
        try:
            weights[term.strip()] = float(weight)
        except ValueError:
            raise InvalidInput(f"--reward takes a term and a weight, such as slip=2, and not {quoted(pair)}.") from None
    return weights


def body_named(settings: Settings, body: str) -> tuple[str, str | None]:
    """The asset's name. A file's creature is first made in a new scene, whose id comes too."""
    if (path := Path(body)).suffix.lower() not in _FILES:
        return body, None
    described = _document(path)
    arguments = (
        {"name": path.stem} | ({"anatomy": described} if "segments" in described else described) | {"train": False}
    )
    TOOLS["make_creature"].parse(arguments)
    if url := editing.running_at(settings.data_dir):
        with Wire(url, settings.token) as wire:
            scene = Scene(wire, editing.scene_at(wire, "empty"))
            return scene.tool("make_creature", arguments).result["asset"], scene.id
    with Service(settings) as service:
        channel = service.channel(editing.scene_here(service, "empty"))
        return service.call(channel, "make_creature", arguments)[0].result["asset"], channel.session.id


def work_of(settings: Settings, job: str) -> Work:
    """Of the kind of a job that is to be resumed."""
    kinds = {each.id: each.kind for each in Shelf(settings.data_dir).load(tidy=False)}
    return MOTION if kinds.get(job) == orders.KIND else TRAINING


@dataclass
class Clips:
    """The BVH files in a folder, and how to learn them."""

    folder: Path
    skipped: Sequence[str]
    held_out: Sequence[str]
    mapping: Path | None
    effort: float
    seed: int

    def remote(self, wire: Wire) -> str:
        job = Characters(wire).train_motion(
            self._files(), mapping=self._mapping(), hold_out=self.held_out, effort=self.effort, seed=self.seed
        )
        return job.id

    def here(self, service: Service) -> str:
        order = orders.encoded(orders.clips_in(self._files(), self._mapping()), self.held_out, self.effort, self.seed)
        session = service.channel(service.latest_scene()).session
        return people.start(service.jobs, session.id, session.head.revision, order).id

    def _mapping(self) -> dict[str, str]:
        return orders.checked_mapping(_document(self.mapping)) if self.mapping else {}

    def _files(self) -> Iterator[tuple[str, bytes]]:
        """macOS leaves a "._" file beside each that it copies."""
        every = sorted(self.folder.rglob("*")) if self.folder.is_dir() else [self.folder]
        paths = [each for each in every if is_clip(each) and each.is_file() and not each.name.startswith("._")]
        names, skipped = [orders.clip_name(each.name) for each in paths], set(map(orders.clip_name, self.skipped))
        for name in skipped.difference(names):
            raise InvalidInput(f"There is no clip {quoted(name)} to skip.{did_you_mean(name, names)}")
        if not paths:
            raise NotFound(f"{self.folder} holds no .bvh or .bvh.gz file.")
        for path in (path for path, name in zip(paths, names, strict=True) if name not in skipped):
            yield path.name, _read(path, bvh.MAX_BYTES)


def is_clip(path: Path) -> bool:
    return path.name.casefold().endswith((".bvh", ".bvh.gz"))


def _document(path: Path) -> dict[str, Any]:
    return Document(_read(path, MAX_BYTES)).data


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise NotFound(f"{path} cannot be read ({error.strerror}).") from None
