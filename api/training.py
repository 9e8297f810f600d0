"""What `scenewright train` needs beyond following a job: its weights, and a body from a file."""

from collections.abc import Sequence
from pathlib import Path

from api import editing
from api.capturing import Work
from api.settings import Settings
from scenewright.characters.creatures import records
from scenewright.client import Scene
from scenewright.client.wire import Wire
from scenewright.core.errors import InvalidInput, NotFound, quoted
from tools.catalog import TOOLS
from tools.datasets.reading import MAX_BYTES, Document

TRAINING = Work("train", records.KIND, "a training", "steps", records.RESULTS, keeps_job=True)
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
    try:
        with path.open("rb") as file:
            described = Document(file.read(MAX_BYTES + 1)).data
    except OSError as error:
        raise NotFound(f"{path} cannot be read ({error.strerror}).") from None
    arguments = (
        {"name": path.stem} | ({"anatomy": described} if "segments" in described else described) | {"train": False}
    )
    TOOLS["make_creature"].parse(arguments)
    if url := editing.running_at(settings.data_dir):
        with Wire(url, settings.token) as wire:
            scene = Scene(wire, editing.scene_at(wire, "empty"))
            return scene.tool("make_creature", arguments).result["asset"], scene.id
    from api.service import Service

    with Service(settings) as service:
        channel = service.channel(editing.scene_here(service, "empty"))
        return service.call(channel, "make_creature", arguments)[0].result["asset"], channel.session.id
