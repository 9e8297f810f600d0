"""What `scenewright import` and `scenewright export` do with a spreadsheet."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from api import documents, editing, layouts
from api.commands.exporting import write_export
from api.console import echo
from api.limits import MAX_BODY_BYTES
from api.service import Service
from api.settings import Settings
from scenewright.client.wire import Wire
from scenewright.core.errors import InvalidInput, NotFound
from tools.registry import explained


def import_layout(settings: Settings, path: Path, scene: str | None, given: dict[str, Any], as_json: bool) -> None:
    try:
        options = layouts.LayoutUpload.model_validate({name: each for name, each in given.items() if each is not None})
        with path.open("rb") as file:
            data = file.read(MAX_BODY_BYTES + 1)
    except ValidationError as error:
        raise InvalidInput(f"For a layout: {explained(error.errors())}") from None
    except OSError as error:
        raise NotFound(f"Cannot read {path} ({error.strerror}). Check the path.") from None
    if len(data) > MAX_BODY_BYTES:
        raise InvalidInput(f"A layout has at most {MAX_BODY_BYTES >> 20} MB. Split it into several files.")
    if url := editing.running_at(settings.data_dir):
        with Wire(url, settings.token) as wire:
            scene_id, query = editing.scene_at(wire, scene), options.model_dump(exclude_defaults=True)
            with wire.answer("POST", f"/v1/scenes/{scene_id}/layout.csv", params=query, content=data) as answer:
                done = documents.ToolResult.model_validate_json(answer.read())
    else:
        with Service(settings) as service:
            done = layouts.import_layout(service, scene_id := editing.scene_here(service, scene), data, options)
    told = f"{done.summary}\nScene {scene_id}, revision {done.revision}."
    echo(done.model_dump_json().encode() if as_json else told)


def export_layout(settings: Settings, out: Path, scene: str | None, revision: int | None, decimal_comma: bool) -> None:
    write_export(settings, "layout.csv", out, scene, revision, decimal_comma)
