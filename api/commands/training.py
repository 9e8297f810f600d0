"""`scenewright train`: teaches a creature to move, or people from motion capture."""

from pathlib import Path
from typing import Annotated, Any

import typer

from api.commands.options import DataDir, Resume
from api.console import echo


def train(
    body: Annotated[
        str | None,
        typer.Argument(
            help="A creature's name, a JSON or YAML file that describes one, or a folder of BVH for people."
        ),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(help="How many actions to learn from.", show_default="some millions")
    ] = None,
    seed: Annotated[int | None, typer.Option(show_default="0")] = None,
    reward: Annotated[
        list[str] | None, typer.Option(help="A weight, such as slip=2. May be repeated.", metavar="TERM=WEIGHT")
    ] = None,
    rough: Annotated[bool, typer.Option(help="Go on to rough ground.")] = True,
    early_termination: Annotated[bool, typer.Option(help="End an episode at a fall.")] = True,
    reference: Annotated[bool, typer.Option(help="Have Luxo imitate its key-framed hop.")] = True,
    solver: Annotated[str | None, typer.Option(help="auto, warp or mujoco.", show_default="auto")] = None,
    skip: Annotated[list[str] | None, typer.Option(help="A clip to leave out. May be repeated.")] = None,
    hold_out: Annotated[list[str] | None, typer.Option(help="A clip to test on, and not to learn from.")] = None,
    mapping: Annotated[Path | None, typer.Option(help="A JSON or YAML file: the clips' joint for our bones.")] = None,
    effort: Annotated[float | None, typer.Option(help="Multiplies the steps for clips.", show_default="1")] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder or .zip, for a copy of the results.")] = None,
    resume: Resume = None,
    data_dir: DataDir = None,
) -> None:
    """Teach a creature or people to move, and print where the results are. Ctrl+C stops it, and says how to resume."""
    from api.capturing import written
    from api.settings import load_settings
    from api.training import MOTION, TRAINING, Clips, body_named, is_clip, weights_in, work_of
    from scenewright.assets.catalogue.creatures import BODIES
    from scenewright.core.errors import InvalidInput

    if not (body or resume):
        raise InvalidInput(
            "Name a creature, such as luxo or lizard, or give a file that describes one, or a folder of BVH."
        )
    settings = load_settings(data_dir=data_dir, engine="stage")
    switches = {"rough": rough, "early_termination": early_termination, "reference": reference}
    given: dict[str, Any] = {
        "steps": steps,
        "seed": seed,
        "solver": solver,
        "rewards": weights_in(reward or []) or None,
    }
    arguments = {name: value for name, value in given.items() if value is not None}
    arguments |= {name: False for name, is_on in switches.items() if not is_on}
    if resume or not body:
        return echo(written(settings, work_of(settings, resume or ""), body, arguments, resume, out))
    if (Path(body).is_dir() and body not in BODIES) or is_clip(Path(body)):
        if others := arguments.keys() - {"seed"}:
            raise InvalidInput(f"Clips have no use for {', '.join(sorted(others))}. Those are for creatures.")
        clips = Clips(Path(body), skip or [], hold_out or [], mapping, 1.0 if effort is None else effort, seed or 0)
        return echo(written(settings, MOTION, None, {}, None, out, clips))
    if skip or hold_out or mapping or effort is not None:
        raise InvalidInput(f"--skip, --hold-out, --mapping and --effort are for a folder of BVH, and {body} is none.")
    arguments["asset"], scene = body_named(settings, body)
    echo(written(settings, TRAINING, scene, arguments, None, out))
