"""`scenewright capture`: a data set from a shell."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from api.commands.options import DataDir, Engine, EngineUrl, MoreArguments, Resume, Scene
from api.console import echo


def capture(
    scene: Scene = None,
    target: Annotated[
        list[str] | None, typer.Option(help="What to frame. May be repeated.", show_default="the room")
    ] = None,
    views: Annotated[int | None, typer.Option(help="How many cameras.")] = None,
    width: Annotated[int | None, typer.Option(help="In pixels.")] = None,
    height: Annotated[int | None, typer.Option(help="In pixels.")] = None,
    passes: Annotated[list[str] | None, typer.Option(help="Such as rgb,depth,instance.", show_default="rgb")] = None,
    formats: Annotated[
        list[str] | None, typer.Option("--format", help="Such as nerf,colmap.", show_default="nerf")
    ] = None,
    rig: Annotated[str | None, typer.Option(help="Such as orbit, dome, stereo or fly_through.")] = None,
    quality: Annotated[str | None, typer.Option(help="raster or photo.", show_default="raster")] = None,
    seed: Annotated[int | None, typer.Option(show_default="0")] = None,
    more: MoreArguments = None,
    out: Annotated[
        Path | None, typer.Option(help="A new folder, or a .zip.", show_default="it stays in the data folder")
    ] = None,
    resume: Resume = None,
    data_dir: DataDir = None,
    engine: Engine = None,
    engine_url: EngineUrl = None,
) -> None:
    """Write a data set of many views, and print where it is. Ctrl+C stops it, and says how to resume."""
    from api.capturing import CAPTURE, written
    from api.settings import load_settings

    flags = {"target": target, "views": views, "width": width, "height": height, "rig": rig, "quality": quality}
    flags |= {"passes": _split(passes), "format": _split(formats)}
    if "frames" in (arguments := parsed(more)):
        from tools.capture_poses import from_transforms

        arguments = from_transforms(arguments, width, height)
    arguments |= {name: value for name, value in (flags | {"seed": seed}).items() if value is not None}
    settings = load_settings(data_dir=data_dir, engine=engine, engine_url=engine_url)
    echo(written(settings, CAPTURE, scene, arguments, resume, out))


def _split(values: list[str] | None) -> list[str] | None:
    return [word.strip() for value in values for word in value.split(",")] if values else None


def parsed(text: str | None) -> dict[str, Any]:
    from scenewright.core.errors import InvalidInput
    from scenewright.core.pasted import plain_json

    if text is None:
        return {}
    try:
        arguments = json.loads(plain_json(text if text.lstrip().startswith(("{", "[")) else Path(text).read_bytes()))
    except (OSError, ValueError) as error:
        raise InvalidInput(f"--args is neither JSON nor a file of it ({error}).") from None
    if not isinstance(arguments, dict):
        raise InvalidInput('--args must be a JSON object, such as {"elevation": 30}.')
    return arguments
