"""`scenewright train`: teaches a creature to move."""

from pathlib import Path
from typing import Annotated, Any

import typer

from api.commands.capturing import DataDir, Resume
from api.console import echo


def train(
    body: Annotated[
        str | None, typer.Argument(help="A creature's name, or a JSON or YAML file of make_creature's arguments.")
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
    out: Annotated[
        Path | None, typer.Option(help="A new folder or .zip, for a copy of the policy, the curve and a film strip.")
    ] = None,
    resume: Resume = None,
    data_dir: DataDir = None,
) -> None:
    """Teach a creature to move, and print where the results are. Ctrl+C stops it, and says how to resume."""
    from api.capturing import written
    from api.settings import load_settings
    from api.training import TRAINING, body_named, weights_in
    from scenewright.core.errors import InvalidInput

    if not (body or resume):
        raise InvalidInput("Name a creature, such as luxo or lizard, or give a file that describes one.")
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
    scene = None
    if body and not resume:
        arguments["asset"], scene = body_named(settings, body)
    echo(written(settings, TRAINING, scene, arguments | ({"asset": body} if body and resume else {}), resume, out))
