"""Tries each part of an installation, and says what is wrong and how to mend it."""

import contextlib
import platform
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

from api.engines import link_of
from api.service import models_of
from api.settings import Settings
from scenewright.assets import synonyms
from scenewright.assets.library import AssetLibrary
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import ScenewrightError, Unavailable
from scenewright.core.meaning import MODEL, meaning
from scenewright.engines.conformance import Finding, check_stage, check_unreal
from scenewright.render.renderer import Renderer
from scenewright.session.workspace import STORE_FILE, Workspace
from scenewright.store.database import Store
from tools.run import Run

_MODEL_GIGABYTES = 6


def examine(settings: Settings) -> Iterator[Finding]:
    """Works in a folder of its own, so it can run beside the service."""
    system = f"{platform.system()} {platform.machine()}"
    yield Finding("Scenewright", "ok", f"{version('scenewright')} on Python {platform.python_version()}, {system}")
    yield _tried("Data", lambda: _data(settings.data_dir))
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder), renderer=settings.renderer) as workspace:
        yield _tried("Pictures", lambda: _pictures(workspace))
        yield _tried("Physics", lambda: _physics(workspace))
    yield _tried("Model", lambda: _model(settings))
    yield _tried("Synonyms", lambda: _synonyms(settings.cache_dir))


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
    except (ScenewrightError, OSError) as error:
        return Finding(part, "problem", str(error))
    return Finding(part, "ok" if fine else "note", text)


def _free_gigabytes(folder: Path) -> float:
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return shutil.disk_usage(folder).free / 1e9


def _data(folder: Path) -> tuple[bool, str]:
    free = _free_gigabytes(folder)
    scenes = 0
    if (folder / STORE_FILE).exists():
        with contextlib.closing(Store(folder / STORE_FILE)) as store:
            scenes = len(store.scenes())
    return free > 1, f"{folder} is writable, with {free:.0f} GB free and {scenes} scene{'s' * (scenes != 1)}"


def _pictures(workspace: Workspace) -> tuple[bool, str]:
    snapshot = workspace.create("empty").head.snapshot
    if not workspace.renderer.render(snapshot, snapshot.view, 64, 36).any():
        raise Unavailable(
            "The renderer drew only black. Update the graphics driver, or set SCENEWRIGHT_RENDERER=software."
        )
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


def _model(settings: Settings) -> tuple[bool, str]:
    cache, models = settings.cache_dir, models_of(settings)
    try:
        if models.base_url:
            offered = models.list_models(models.base_url, None)
            known = not models.model or models.model in offered
            return (
                known,
                f"{models.base_url} lists {len(offered)} models" + ("" if known else f", but no {models.model}"),
            )
        free = _free_gigabytes(cache)
        held = sum(file.stat().st_size for file in cache.rglob("*.gguf")) / 1e9
        state = f"{held:.1f} GB of models are in {cache}" if held else f"the first start downloads it to {cache}"
        return (
            held > 0 or free > _MODEL_GIGABYTES,
            f"{models.model} runs on this computer; {state} ({free:.0f} GB free)",
        )
    finally:
        models.close()


def _synonyms(cache_dir: Path) -> tuple[bool, str]:
    meaning.cache_dir = cache_dir
    if not meaning.downloaded:
        return False, f"only listed ones are understood until `serve` has downloaded {MODEL} (24 MB)"
    if not synonyms.prepare():
        raise Unavailable(f"{MODEL} cannot be loaded. Delete {meaning.folder}, and the next start fetches it again.")
    return True, f"{MODEL} runs from {meaning.folder}"
