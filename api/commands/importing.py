"""`scenewright import`: models on this computer as assets."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.commands.keeping import import_archive
from api.commands.options import DataDir
from api.console import Terminal, echo

if TYPE_CHECKING:
    from api.routes.imports import ImportedAsset, ImportedKit
    from api.settings import Settings
    from scenewright.exchange.kit import Step
    from tools.values import Vector


def import_model(
    path: Annotated[Path, typer.Argument(help="A mesh, robot, sky, layout or archive, or a folder or zip of models.")],
    more: Annotated[list[Path] | None, typer.Argument(help="Others, to import as one kit.", show_default=False)] = None,
    name: Annotated[str | None, typer.Option(help="What add will know it by; for a kit, how names start.")] = None,
    main: Annotated[str | None, typer.Option(help="Which file of a folder or zip is the model.")] = None,
    base: Annotated[
        str | None, typer.Option(help="A robot's: fixed or floating.", show_default="as in its file")
    ] = None,
    units: Annotated[str | None, typer.Option(help="A mesh's: mm, cm, m, in or ft.")] = None,
    up: Annotated[str | None, typer.Option(help="A mesh's up axis: x, y or z.")] = None,
    front: Annotated[str | None, typer.Option(help="The axis that a mesh faces, such as +z or -y.")] = None,
    scale: Annotated[float | None, typer.Option(help="Multiplies a mesh's size.")] = None,
    mass: Annotated[float | None, typer.Option(help="A mesh's, in kg.", show_default="estimated")] = None,
    scene: Annotated[str | None, typer.Option(help="For a .csv layout: the scene, or a template.")] = None,
    mode: Annotated[str | None, typer.Option(help="A layout's: update, add or replace.")] = None,
    decimal: Annotated[str | None, typer.Option(help="A layout's mark: point or comma.")] = None,
    encoding: Annotated[str | None, typer.Option(help="A layout's, such as cp1250.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print what the route gives.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Import a mesh, a robot or a whole kit, with the files they refer to. Every scene can then add them by name."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    from api.settings import load_settings
    from scenewright.exchange.gathering import gather

    if any(each.suffix.lower() == ".scenewright" for each in (path, *(more or ()))):
        if any((more, main, base, units, up, front, scale, mass, scene, mode, decimal, encoding)):
            raise typer.BadParameter("An archive is opened by itself, as a new scene, and takes only --name.")
        return import_archive(path, name, as_json, data_dir)
    of_layout: dict[str, Any] = {"mode": mode, "decimal": decimal, "encoding": encoding}
    if path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods") and not more:
        from api.commands.layouts import import_layout

        unfit = {"name": name, "main": main, "base": base, "up": up, "front": front, "scale": scale, "mass": mass}
        of_layout |= {"units": units} | unfit
        return import_layout(load_settings(data_dir=data_dir), path, scene, of_layout, as_json)
    if scene or any(of_layout.values()):
        raise typer.BadParameter("--scene, --mode, --decimal and --encoding are for one .csv layout.")
    files, given = gather(path)
    if more:
        files, given = files + [file for each in more for file in gather(each)[0]], None
    options = {"name": name, "main": main or given, "base": base, "units": units, "up": up, "mass": mass}
    options |= {"scale": scale, "front": front}
    options = {field: value for field, value in options.items() if value is not None}
    console = Terminal(stderr=True)
    columns = (BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def show(step: "Step") -> None:
            bar.update(task, completed=step.done, total=step.total if step.total > 1 else None, description=step.detail)

        made = _imported(load_settings(data_dir=data_dir), files, options, show)
    if as_json:
        echo(made.model_dump_json().encode())
    else:
        echo("\n".join(_kit_lines(made.kit, made.notes) if made.kit else _lines(made)))
    for each in made.kit.failed if made.kit else ():
        echo(f"Not imported: {each.reason if each.file in each.reason else f'{each.file}: {each.reason}'}", err=True)


def _size(size: "Vector") -> str:
    return " × ".join(f"{round(each, 1):g}" for each in size.values()) + " cm"


def _lines(made: "ImportedAsset") -> Iterator[str]:
    if made.kind == "sky":
        yield " ".join([f"Imported the sky {made.asset}.", *made.notes])
        return
    bolted = ", bolted down" * made.bolted
    yield f"Imported {made.asset}: {_size(made.size)} along X, Y and Z, {made.mass:.3g} kg{bolted}."
    for joint in made.joints:
        unit = "°" if joint.kind == "hinge" else " cm"
        yield f"  {joint.name}: {joint.limits[0]:.4g} to {joint.limits[1]:.4g}{unit}, at {joint.rest:.4g}"
    yield from made.notes


def _kit_lines(kit: "ImportedKit", notes: list[str]) -> Iterator[str]:
    from scenewright.exchange.descriptions import some

    width, noted = max(len(each.asset) for each in kit.models), dict[str, list[str]]()
    for each in kit.models:
        yield f"{each.asset:<{width}}  {_size(each.size)}"
        for note in each.notes:
            noted.setdefault(note, []).append(each.asset)
    out_of = f" of {len(kit.models) + len(kit.failed):,}" * bool(kit.failed)
    yield f"Imported {len(kit.models):,}{out_of} models from {kit.name}. Sizes are along X, Y and Z."
    yield from notes
    yield from (f"{some(names)}: {note}" for note, names in noted.items())


def _imported(
    settings: "Settings", files: list[tuple[str, bytes]], options: dict[str, Any], progress: Callable[["Step"], object]
) -> "ImportedAsset":
    import httpx2

    from api import editing
    from api.reporting import EVENTS
    from api.routes.imports import ImportedAsset, import_files, options_of
    from scenewright.client.wire import Wire, error_of
    from scenewright.core.errors import Unavailable
    from scenewright.exchange.bundle import Bundle
    from scenewright.exchange.kit import Step
    from scenewright.session.workspace import Workspace

    checked = options_of(options)
    if not (url := editing.running_at(settings.data_dir)):
        with Workspace(settings.data_dir) as workspace:
            return import_files(workspace.library, settings, Bundle(files), checked, progress)
    progress(Step(0, 1, f"Sending the files to the service at {url}"))
    upload = {"data": options, "files": [("file", each) for each in files], "headers": {"Accept": EVENTS}}
    with Wire(url, settings.token) as wire, wire.answer("POST", "/v1/assets", **upload) as answer:
        for event in httpx2.EventSource(answer, max_event_size=None):
            if event.event == "result":
                return ImportedAsset.model_validate_json(event.data)
            if event.event == "problem":
                raise error_of(json.loads(event.data))
            progress(Step(**json.loads(event.data)))
    raise Unavailable(f"The service at {url} broke off the import. Its log says why.")
