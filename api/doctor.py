"""Tries each part of an installation, and says what is wrong and how to mend it."""

import contextlib
import platform
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

from rich.console import Console

from agent.local.weights import gguf_path
from agent.loop import answer
from api.editing import running_at
from api.engines import link_of
from api.service import models_of
from api.settings import Settings
from api.terminal import show_progress
from scenewright.assets import synonyms
from scenewright.assets.library import AssetLibrary
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import ScenewrightError, Unavailable, did_you_mean
from scenewright.core.meaning import MODEL, meaning
from scenewright.core.redaction import redacted
from scenewright.engines.conformance import Finding, check_stage, check_unreal
from scenewright.render.renderer import Renderer
from scenewright.session.workspace import Workspace
from scenewright.store import integrity
from tools.run import Run

_MODEL_GIGABYTES = 2
_MOST_FAULTS = 10
_TRIAL_REQUEST = "add a cube"
_REMEDIES = {
    "Data": "Make the folder writable for this user, or choose another with --data-dir.",
    "Pictures": "Update the graphics driver, or set SCENEWRIGHT_RENDERER=software.",
    "Physics": "Reinstall mujoco. With an NVIDIA card, update its driver or set CUDA_VISIBLE_DEVICES=-1.",
    "Model": "docs/models.md tells how to choose another, and docs/installing.md how to install one offline.",
    "Synonyms": "docs/installing.md tells how to install it offline.",
}


def examine(settings: Settings, console: Console, download: bool = False) -> Iterator[Finding]:
    """Works in a folder of its own, so it can run beside the service. Only with `download` is anything fetched."""
    system = f"{platform.system()} {platform.machine()}"
    yield Finding("Scenewright", "ok", f"{version('scenewright')} on Python {platform.python_version()}, {system}")
    yield _tried("Data", lambda: _data(settings.data_dir))
    yield from _store(settings.data_dir)
    meaning.cache_dir = settings.cache_dir
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder), renderer=settings.renderer) as workspace:
        yield _tried("Pictures", lambda: _pictures(workspace))
        yield _tried("Physics", lambda: _physics(workspace))
        yield _tried("Model", lambda: _model(settings, workspace, console, download))
    yield _tried("Synonyms", lambda: _synonyms(download))


def examine_engine(settings: Settings) -> Iterator[Finding]:
    """Runs the conformance suite on the engine that the settings choose."""
    link, meaning.cache_dir = link_of(settings), settings.cache_dir
    with tempfile.TemporaryDirectory() as folder, _cancelled_by_ctrl_c() as cancel:
        library = AssetLibrary(Path(folder))
        if link:
            with contextlib.closing(link):
                yield from check_unreal(link, library, cancel)
        else:
            with contextlib.closing(Renderer(library, settings.renderer)) as renderer:
                yield from check_stage(library, renderer, cancel)


@contextlib.contextmanager
def _cancelled_by_ctrl_c() -> Iterator[CancelToken]:
    """An interruption in mid-write would leave actors that nobody knows of. A second Ctrl+C does interrupt."""
    cancel = CancelToken()

    def defer(*_: object) -> None:
        cancel.cancel()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, defer)
    try:
        yield cancel
    finally:
        signal.signal(signal.SIGINT, usual)


def _tried(part: str, check: Callable[[], tuple[bool, str]]) -> Finding:
    try:
        fine, text = check()
    except Exception as error:  # Whatever is wrong with one part, the others are still tried.
        cause = str(error) if isinstance(error, ScenewrightError) else redacted(f"{type(error).__name__}: {error}.")
        return Finding(part, "problem", f"{cause} {_REMEDIES[part]}")
    return Finding(part, "ok" if fine else "note", text)


def _free_gigabytes(folder: Path) -> float:
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return shutil.disk_usage(folder).free / 1e9


def _data(folder: Path) -> tuple[bool, str]:
    free, url = _free_gigabytes(folder), running_at(folder)
    text = f"{folder} is writable, with {free:.{int(free < 10)}f} GB free" + (f", and in use by {url}" if url else "")
    return free > 1, text + ". Free some space, or captures will be refused." * (free <= 1)


def _store(folder: Path) -> Iterator[Finding]:
    try:
        scenes, revisions, faults = integrity.examine(folder)
    except OSError as error:
        scenes, revisions, faults = 0, 0, [f"It cannot be read ({error}). Give this user the data folder's files."]
    yield from (Finding("Store", "problem", fault) for fault in faults[:_MOST_FAULTS])
    if len(faults) > _MOST_FAULTS:
        yield Finding("Store", "problem", f"and {len(faults) - _MOST_FAULTS:,} more. Restore a backup.")
    elif not faults:
        held = f"{scenes:,} scene{'s' * (scenes != 1)} with {revisions:,} revision{'s' * (revisions != 1)}"
        yield Finding("Store", "ok", f"{held}; each opens, and its assets are whole" if scenes else "no scenes yet")


def _pictures(workspace: Workspace) -> tuple[bool, str]:
    snapshot = workspace.create("empty").head.snapshot
    if not workspace.renderer.render(snapshot, snapshot.view, 64, 36).any():
        raise Unavailable("The renderer drew only black.")
    info = workspace.renderer.info()
    return (
        not info.advice,
        f"{info.device}, on the {'GPU' if info.accelerated else 'processor'}. {info.advice or ''}".strip(),
    )


def _physics(workspace: Workspace) -> tuple[bool, str]:
    with Run(workspace.create("empty"), workspace.simulator) as run:
        step, _ = run.call_and_commit("drop", {"asset": "cube"})
    solver = {"warp": "MuJoCo Warp on CUDA", "mujoco": "MuJoCo's C engine"}[step.result["solver"]]
    return step.result["at_rest"], f"a cube fell for {step.result['seconds']:.1f} s in {solver}"


def _model(settings: Settings, workspace: Workspace, console: Console, download: bool) -> tuple[bool, str]:
    with contextlib.closing(models_of(settings)) as models:
        if models.base_url:  # It is only asked for its list, which costs nothing.
            offered = models.list_models(models.base_url, None)
            text = f"{redacted(models.base_url)} lists {len(offered)} model{'s' * (len(offered) != 1)}"
            if models.model and models.model not in offered:
                hint = did_you_mean(models.model, offered, "Set SCENEWRIGHT_MODEL to one of them.")
                return False, f"{text}, but no {models.model}.{hint}"
            return bool(offered), text + ". Install one there." * (not offered)
        gguf, free = gguf_path(models.model, settings.cache_dir / "models"), _free_gigabytes(settings.cache_dir)
        if not (download or gguf.exists() or Path(models.model).expanduser().is_dir()):
            room = f" It needs {_MODEL_GIGABYTES} GB there, and {free:.1f} are free." * (free < _MODEL_GIGABYTES)
            return (
                False,
                f"{models.model} is not in {gguf.parent} yet. `serve` or `doctor --download` fetches it.{room}",
            )
        models.start()
        show_progress(models.status, console, CancelToken())
        if (status := models.status()).failed:
            raise Unavailable(status.detail)
        with Run(workspace.create("empty"), workspace.simulator) as run:
            verdict = answer(models, run, _TRIAL_REQUEST, [])
    if verdict.status == "failed" or not verdict.usage:
        raise Unavailable(verdict.reply)
    if verdict.status != "done":
        return False, f"{models.model} runs, but did not understand “{_TRIAL_REQUEST}”. Choose a larger model."
    return True, f"{models.model} carried out “{_TRIAL_REQUEST}” in {verdict.usage.seconds:.1f} s, from {gguf}"


def _synonyms(download: bool) -> tuple[bool, str]:
    if not (download or meaning.downloaded):
        return False, f"only listed ones are understood until `serve` or `doctor --download` fetches {MODEL} (24 MB)"
    if not synonyms.prepare():
        raise Unavailable(f"{MODEL} cannot be loaded. Delete {meaning.folder}, and the next start fetches it again.")
    return True, f"{MODEL} runs from {meaning.folder}"
