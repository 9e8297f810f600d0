"""`scenewright export`: a scene as a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.options import DataDir, Scene
from api.console import echo

if TYPE_CHECKING:
    from api.settings import Settings


def export(
    out: Annotated[Path, typer.Option(help="The file. Its ending chooses the format: .glb, .usdz, .csv, .mjcf.zip…")],
    scene: Scene = None,
    revision: Annotated[int | None, typer.Option(min=0, help="An earlier one.", show_default="the latest")] = None,
    decimal_comma: Annotated[bool, typer.Option("--decimal-comma", help="A .csv with 1,5 and semicolons.")] = False,
    cutaway: Annotated[bool, typer.Option("--cutaway", help="For GLB and USD: open rooms to the saved view.")] = False,
    actor: Annotated[str | None, typer.Option(help="For .bvh: whose motion.", show_default="the first")] = None,
    data_dir: DataDir = None,
) -> None:
    """Save a scene for another program. The file is written whole or not at all."""
    from api.settings import load_settings
    from scenewright.client.exports import export_for

    wanted, settings = export_for(out), load_settings(data_dir=data_dir, engine="stage")
    write_export(settings, wanted, out, scene, revision, decimal_comma, cutaway, actor)


def write_export(
    settings: "Settings",
    wanted: str,
    out: Path,
    scene: str | None,
    revision: int | None,
    decimal_comma: bool,
    cutaway: bool = False,
    actor: str | None = None,
) -> None:
    from api import editing
    from scenewright.client import exports
    from scenewright.client.scene import Scene as RemoteScene
    from scenewright.client.wire import Wire
    from scenewright.core.errors import NotFound

    is_layout, notes = wanted == "layout.csv", ""
    no_scene = NotFound(f"There is no scene in {settings.data_dir} yet. Name a template, as in --scene living_room.")
    if url := editing.running_at(settings.data_dir):
        with Wire(url, settings.token) as wire:
            if scene is None and not editing.scenes_at(wire):
                raise no_scene
            remote = RemoteScene(wire, editing.scene_at(wire, scene))
            if is_layout:
                csv, notes = remote.layout(revision, decimal="comma" if decimal_comma else None)
                exports.save(out, lambda file: file.write(csv))
            else:
                remote.export(out, revision, cutaway=cutaway, actor=actor)
    else:
        from api import exporting, layouts
        from api.service import Service

        with Service(settings) as service:
            if scene is None and not service.scenes():
                raise no_scene
            scene_id = editing.scene_here(service, scene)
            if is_layout:
                _, csv, lost = layouts.export_layout(service, scene_id, revision, decimal_comma)
                exports.save(out, lambda file: file.write(csv))
                notes = " ".join(lost)
            else:
                kind = exporting.FORMATS[wanted]
                exports.save(out, lambda file: exporting.write(service, scene_id, kind, revision, file, cutaway, actor))
    echo(out)
    if notes:
        echo(notes, err=True)
