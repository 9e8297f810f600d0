"""The flags that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Scene = Annotated[
    str | None, typer.Option(help="A scene's id or name, or a template for a new one.", show_default="the latest")
]
MoreArguments = Annotated[str | None, typer.Option("--args", help="The tool's other arguments: JSON, or a file of it.")]
Resume = Annotated[str | None, typer.Option(help="Go on with this job, in place of a new one.")]
DataDir = Annotated[Path | None, typer.Option(help="Where scenes are kept.", show_default="your user data folder")]
Engine = Annotated[str | None, typer.Option(help="stage, remote-control or spear.", show_default="stage")]
EngineUrl = Annotated[str | None, typer.Option(help="Where Unreal listens.", show_default="this computer")]
