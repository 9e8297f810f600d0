"""The `scenewright` command. Each subcommand imports what it needs, so that --help is instant."""

import gc
import importlib.metadata
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from api.commands.capturing import capture
from api.commands.datasets import dataset
from api.commands.exploring import explore
from api.commands.exporting import export
from api.commands.importing import import_model
from api.commands.keeping import backup, restore
from api.commands.options import DataDir, Engine, EngineUrl, Scene
from api.commands.reflect import reflect
from api.commands.remote_control import remote_control_setup
from api.commands.training import train
from api.console import Terminal
from scenewright.core import telemetry

app = typer.Typer(
    help="Edit 3D scenes in plain language.", add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)
_out, _err = Terminal(), Terminal(stderr=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        _out.print(importlib.metadata.version("scenewright"))
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def serve(
    host: Annotated[
        str | None, typer.Option(help="Any but loopback needs SCENEWRIGHT_TOKEN.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="0 takes any free one.", show_default="the first free from 8000")
    ] = None,
    data_dir: DataDir = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    engine: Engine = None,
    engine_url: EngineUrl = None,
) -> None:
    """Start the service and open its page."""
    from api import server
    from api.settings import load_settings

    options = {"host": host, "port": port, "data_dir": data_dir, "no_browser": no_browser or None}
    server.serve(load_settings(**options, engine=engine, engine_url=engine_url), _out)


@app.command()
def edit(
    text: Annotated[str, typer.Argument(help='A request, such as "put a red vase on the coffee table".')],
    scene: Scene = None,
    out: Annotated[Path | None, typer.Option(help="Save a picture of the result, such as picture.png.")] = None,
    data_dir: DataDir = None,
    engine: Engine = None,
    engine_url: EngineUrl = None,
    consent: Annotated[list[str] | None, typer.Option(help="Agree to this, though it cannot be undone.")] = None,
) -> None:
    """Carry out one request. Exits with 0 only if it was done."""
    from PIL import Image
    from pydantic import ValidationError

    from api import documents, editing
    from api.settings import load_settings
    from scenewright.core.errors import InvalidInput
    from tools.registry import explained

    try:
        message = documents.Message(text=text, consent=consent or [])
    except ValidationError as error:
        raise InvalidInput(explained(error.errors())) from None
    if out and (out.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp") or not out.parent.is_dir()):
        raise InvalidInput(f"Cannot save a picture as {out}. Name a .png, .jpg or .webp file in a folder that exists.")
    settings = load_settings(data_dir=data_dir, engine=engine, engine_url=engine_url)
    edited = editing.edit(settings, message, scene, out is not None, _err)
    _out.print(edited.reply.reply)
    if edited.reply.consent:
        _err.print(f"To agree, run it again with --consent {' --consent '.join(edited.reply.consent)}")
    _err.print(f"{edited.reply.status}: scene {edited.scene_id}, revision {edited.reply.revision}")
    if out and edited.png:
        Image.open(io.BytesIO(edited.png)).save(out)
    raise typer.Exit(edited.reply.status != "done")


@app.command()
def script(
    scene: Annotated[str | None, typer.Option(help="A scene's id or name.", show_default="the latest")] = None,
    out: Annotated[Path | None, typer.Option(help="Where to save it.", show_default="standard output")] = None,
    data_dir: DataDir = None,
) -> None:
    """Export a scene's requests as a Python script that replays them, with no model."""
    from api import editing
    from api.settings import load_settings

    text = editing.script(load_settings(data_dir=data_dir), scene).encode()
    out.write_bytes(text) if out else sys.stdout.buffer.write(text)


@app.command()
def mcp(data_dir: DataDir = None) -> None:
    """Serve the tools over MCP on stdio: through the running service, or else one that lasts as long as the client."""
    import anyio

    from api import editing, server
    from api.mcp.stdio import bridge
    from api.settings import load_settings
    from scenewright.client.wire import Wire

    settings = load_settings(data_dir=data_dir, no_browser=True)
    if url := editing.running_at(settings.data_dir):
        with Wire(url, settings.token) as wire:
            wire.fetch("GET", "/v1/templates")  # The SDK would hide that the token is wrong.
        anyio.run(bridge, url, settings.token)
    else:
        server.serve(settings, _err, lambda url: anyio.run(bridge, url, settings.token))


@app.command()
def doctor(
    data_dir: DataDir = None,
    engine: Engine = None,
    engine_url: EngineUrl = None,
    download: Annotated[bool, typer.Option("--download", help="Fetch the models that are missing.")] = False,
) -> None:
    """Check the installation: store, pictures, physics and model. With --engine, check that engine instead."""
    from api.doctor import examine, examine_engine
    from api.settings import load_settings

    healthy, settings = True, load_settings(data_dir=data_dir, engine=engine, engine_url=engine_url)
    for part, verdict, text in examine_engine(settings) if engine or engine_url else examine(settings, _err, download):
        _out.print(f"{verdict:8}", style={"ok": "green", "note": "yellow", "problem": "red"}[verdict], end="")
        _out.print(f"{part}: {text}")
        healthy &= verdict != "problem"
    raise typer.Exit(not healthy)


@app.command("eval")
def evaluate(
    suite: Annotated[Path | None, typer.Option(help="A suite's file or folder.", show_default="the built-in")] = None,
    outside: Annotated[Path | None, typer.Option(help="A file or folder of ALFRED or HuRIC sentences.")] = None,
    given_calls: Annotated[bool, typer.Option("--given-calls", help="Run the labelled calls, with no model.")] = False,
    raw: Annotated[bool, typer.Option("--raw-coordinates", help="Have the model write coordinates.")] = False,
    part: Annotated[str | None, typer.Option(help="dev, held_out or fresh.", show_default="all")] = None,
    category: Annotated[list[str] | None, typer.Option(help="May be repeated.", show_default="all")] = None,
    placements: Annotated[bool, typer.Option("--placements", help="Only the cases of --raw-coordinates.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="At most so many, drawn evenly from the categories.")] = None,
    show_held_out: Annotated[bool, typer.Option("--show-held-out", help="Give untuned cases' details too.")] = False,
    json_file: Annotated[Path | None, typer.Option("--json", help="Save the report in this file.")] = None,
    pictures: Annotated[Path | None, typer.Option(help="Draw each failure into this folder.")] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Read only for its choice of model.")] = None,
) -> None:
    """Score a model on a suite of requests, by the scenes that result. Your own scenes are not touched."""
    from api.service import models_of
    from api.settings import load_settings
    from evaluation import command, report
    from scenewright.core.errors import InvalidInput
    from scenewright.core.meaning import meaning

    if given_calls and raw:
        raise InvalidInput("Give --given-calls or --raw-coordinates, but not both.")
    options = command.Options(
        mode="given calls" if given_calls else "raw coordinates" if raw else "model",
        suite=suite,
        outside=outside,
        part=part,
        categories=category or (),
        placements=placements,
        limit=limit,
        show_held_out=show_held_out,
        json_file=json_file,
        pictures=pictures,
    )
    settings = load_settings(data_dir=data_dir)
    meaning.cache_dir = settings.cache_dir
    scores = command.evaluate(options, lambda: models_of(settings), settings.cache_dir / "models", _err)
    report.print_report(scores, _out)


app.command()(capture)
app.command()(explore)
app.command()(dataset)
app.command()(train)
app.command()(export)
app.command()(remote_control_setup)
app.command("import")(import_model)
app.command()(backup)
app.command()(restore)


app.add_typer(reflect, name="reflect")


def main() -> None:
    from scenewright.core.errors import ScenewrightError

    telemetry.switch_off()
    # Matrices here are tiny, and idle BLAS threads would spin on cores that the renderer and the model need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # At Python's 700, a start keeps searching its own imports for garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows code page cannot spell every label.
            stream.reconfigure(errors="replace")
    try:
        app()
    except (ScenewrightError, OSError) as error:
        _err.print(f"Error: {error}")
        sys.exit(2)
    finally:
        gc.freeze()  # And so does an exit.
