"""`scenewright explore`: a contact sheet and a table of variants, from a shell."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from api.commands.capturing import parsed
from api.commands.options import DataDir, Engine, EngineUrl, MoreArguments, Resume, Scene
from api.console import echo


def explore(
    scene: Scene = None,
    target: Annotated[str | None, typer.Option(help="What was generated.", show_default="the latest")] = None,
    generator: Annotated[str | None, typer.Option(help="A new one. Without --scene, in an empty scene.")] = None,
    count: Annotated[int | None, typer.Option(help="How many variants.", show_default="12, or the grid")] = None,
    params: Annotated[
        list[str] | None, typer.Option("--param", "--params", help="Held fixed: kind=bedroom. May be repeated.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(help="windows=1,2,3 or width=3m:5m or width=3m:5m:4 (steps). May be repeated.")
    ] = None,
    sampling: Annotated[str | None, typer.Option(help="grid or quasi-random.")] = None,
    where: Annotated[list[str] | None, typer.Option(help="Such as 'free_floor>=0.6'. May be repeated.")] = None,
    rank: Annotated[str | None, typer.Option(help="free_floor, -objects (fewest first) or coverage=0.4.")] = None,
    goal: Annotated[str | None, typer.Option(help="As --rank, but searched for.")] = None,
    budget: Annotated[int | None, typer.Option(help="A search's tries.")] = None,
    like: Annotated[int | None, typer.Option(help="A variant of the scene's latest exploration.")] = None,
    look_at: Annotated[str | None, typer.Option(help="The thing whose visibility is measured.")] = None,
    seed: Annotated[int | None, typer.Option(help="Of the sampling.")] = None,
    more: MoreArguments = None,
    out: Annotated[
        Path | None, typer.Option(help="A new folder, or a .zip.", show_default="they stay in the data folder")
    ] = None,
    resume: Resume = None,
    data_dir: DataDir = None,
    engine: Engine = None,
    engine_url: EngineUrl = None,
) -> None:
    """Write a contact sheet and a table of a generator's variants, and print their folder. The scene is unchanged."""
    from api.capturing import Work, written
    from api.settings import load_settings
    from tools.exploring.records import GALLERY, KIND

    flags = {"target": target, "generator": generator, "count": count, "sampling": sampling, "where": where or None}
    named = {"params": _named(params, _value), "vary": _named(vary, _range), "look_at": look_at, "seed": seed}
    given = flags | named | {"rank": rank, "goal": goal, "budget": budget, "like": like}
    arguments = parsed(more) | {name: value for name, value in given.items() if value is not None}
    if scene is None and "generator" in arguments and not arguments.keys() & {"target", "like"}:
        scene = "empty"
    settings = load_settings(data_dir=data_dir, engine=engine, engine_url=engine_url)
    work = Work("explore", KIND, "an exploration", "steps", GALLERY, keeps_job=True)
    echo(written(settings, work, scene, arguments, resume, out))


def _named(options: list[str] | None, read: Any) -> dict[str, Any] | None:
    """Each is name=value, or a JSON object."""
    named: dict[str, Any] = {}
    for option in options or ():
        name, _, text = option.partition("=")
        named |= parsed(option) if option.lstrip().startswith("{") else {name.strip(): read(text.strip())}
    return named or None


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _range(text: str) -> Any:
    if not text or text.startswith(("[", "{")):
        return _value(text or "{}")
    if ":" in text and "," not in text:
        ends = zip(("min", "max", "steps"), text.split(":", 2), strict=False)
        return {end: _value(each) for end, each in ends if each}
    return [_value(each.strip()) for each in text.split(",")]
