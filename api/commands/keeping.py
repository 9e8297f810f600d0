"""`scenewright backup` and `restore`, and what `import` does with an archive."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.options import DataDir
from api.console import echo


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _check_readable(file: Path) -> None:
    from scenewright.core.errors import NotFound

    if not file.is_file():
        raise NotFound(f"There is no file {file}. Check its path.")


def _end_with(faults: list[str], heading: str) -> None:
    if faults:
        echo("\n  ".join([heading, *faults]), err=True)
        raise typer.Exit(1)


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, such as backup.zip, or a folder to put a dated one in.")],
    no_jobs: Annotated[bool, typer.Option("--no-jobs", help="Leave out captures, data sets and other jobs.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Save the data folder as one file, with no API key in it. The service may go on running."""
    import time

    from api.settings import load_settings
    from scenewright.backup import write_backup
    from scenewright.core.errors import Conflict, InvalidInput

    if not (file.suffix or file.exists()):  # Such as a disk that is not mounted.
        raise InvalidInput(f"There is no folder {file}. Make it first, or name a new file that ends in .zip.")
    file = file / time.strftime("scenewright-%Y-%m-%d-%H%M%S.zip") if file.is_dir() else file
    if file.exists():
        raise Conflict(f"{file} exists, and a backup never replaces a file. Name a new one, or a folder.")
    if not file.parent.is_dir():
        raise InvalidInput(f"Cannot save {file}. Name a file in a folder that exists.")
    made = write_backup(load_settings(data_dir=data_dir).data_dir, file, with_jobs=not no_jobs)
    jobs = "" if no_jobs else f" and {_counted(made.jobs, 'job')}"
    echo(f"Backed up {_counted(made.scenes, 'scene')}{jobs} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
    if made.unfinished:
        echo(f"Only the order is kept of {_counted(made.unfinished, 'job')} that had not finished.")
    _end_with(made.faults, "The data folder has faults, and so has the backup. Keep your earlier ones.")


def restore(
    file: Annotated[Path, typer.Argument(help="What `scenewright backup` wrote.")], data_dir: DataDir = None
) -> None:
    """Check a backup, and unpack it into a data folder that holds no scenes yet."""
    from api.settings import load_settings
    from scenewright.backup import restore_backup

    _check_readable(file)
    folder = load_settings(data_dir=data_dir).data_dir
    with file.open("rb") as source:
        report = restore_backup(source, folder)
    echo(f"Restored {_counted(report.scenes, 'scene')} with {_counted(report.revisions, 'revision')} to {folder}.")
    _end_with(report.faults, "The folder that was backed up had these faults:")


def import_archive(file: Path, name: str | None, as_json: bool, data_dir: Path | None) -> None:
    from pydantic import ValidationError

    from api import editing
    from api.routes.keeping import OpenedArchive, SceneCopy, opened
    from api.settings import load_settings
    from scenewright.client.wire import Wire, given
    from scenewright.core.errors import InvalidInput
    from scenewright.session.workspace import Workspace
    from tools.registry import explained

    _check_readable(file)
    try:
        name, settings = SceneCopy(name=name).name, load_settings(data_dir=data_dir)
    except ValidationError as error:
        raise InvalidInput(explained(error.errors())) from None
    with file.open("rb") as source:
        if url := editing.running_at(settings.data_dir):
            with Wire(url, settings.token) as wire:
                answer = wire.fetch("POST", "/v1/archives", given(name=name), [("file", ("archive", source))])
            done = OpenedArchive.model_validate_json(answer)
        else:
            with Workspace(settings.data_dir) as workspace:
                done = opened(workspace, source, name)
    if as_json:
        return echo(done.model_dump_json().encode())
    scene, known = done.scene, f" Its own assets: {', '.join(done.assets.values())}." if done.assets else ""
    echo("\n".join([f"Opened “{scene.name}” as scene {scene.id}, at revision {scene.revision}.{known}", *done.notes]))
