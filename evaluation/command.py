"""`scenewright eval`, apart from its options."""

import contextlib
import functools
import itertools
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from rich.console import Console
from rich.progress import track

from agent.endpoint import Endpoint
from agent.loop import answer
from agent.models import Models
from evaluation.cases import Entry, Suite
from evaluation.outside.sentences import load_outside
from evaluation.raw_coordinates import RawCoordinates, is_placement
from evaluation.report import report_of
from evaluation.runner import Player, Runner, given_calls
from evaluation.suite_files import BUILT_IN, load_suite
from scenewright.assets import synonyms
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import InvalidInput, Unavailable, did_you_mean, quoted
from scenewright.session.workspace import Workspace

UNTUNED = ("held_out", "fresh")
Mode = Literal["model", "given calls", "raw coordinates"]


@dataclass(frozen=True)
class Options:
    mode: Mode = "model"
    suite: Path | None = None
    outside: Path | None = None
    part: str | None = None
    categories: Sequence[str] = ()
    placements: bool = False
    limit: int | None = None
    show_held_out: bool = False
    json_file: Path | None = None
    pictures: Path | None = None


def evaluate(options: Options, models: Callable[[], Models], cache_dir: Path, console: Console) -> dict[str, Any]:
    """The report. `models` is called only if the mode needs one, and `console` shows progress."""
    if options.suite and options.outside:
        raise InvalidInput("Give --suite or --outside, but not both.")
    if options.json_file and (options.json_file.is_dir() or not options.json_file.parent.is_dir()):
        raise InvalidInput(f"Cannot save the report as {options.json_file}. Name a file in a folder that exists.")
    suite = load_outside(options.outside) if options.outside else load_suite(options.suite or BUILT_IN)
    entries, results, shown = chosen(suite, options), [], []
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)
    try:
        synonyms.prepare()
    except Unavailable as error:
        console.print(f"{error} Scores may be lower without it.")
    with (
        tempfile.TemporaryDirectory(prefix="scenewright-eval-", ignore_cleanup_errors=True) as folder,
        Workspace(Path(folder)) as workspace,
        _player(options.mode, models, cache_dir, console) as (name, player),
    ):
        runner = Runner(workspace, suite.starts)
        for entry in track(entries, "Scoring", console=console, transient=True, disable=not console.is_terminal):
            results.append(result := runner.play(entry, player))
            if entry.part not in UNTUNED or options.show_held_out:
                shown.append(result)
        for result in shown:  # Afterwards, so that the renderer slows no request.
            if options.pictures and result.faults and result.trial:
                runner.draw(result.trial, options.pictures / (re.sub(r"\W+", "-", result.entry.where) + ".png"))
    report = report_of(results, shown, {"mode": options.mode, "model": name}, suite.skipped)
    if options.json_file:
        options.json_file.write_text(json.dumps(report, indent=1, ensure_ascii=False), encoding="utf-8")
    return report


def chosen(suite: Suite, options: Options) -> list[Entry]:
    """A limit draws on each category in turn, so that a short run is a fair sample."""
    entries = suite.entries
    for field, wanted in (("part", [options.part] if options.part else []), ("category", options.categories)):
        known = list(dict.fromkeys(getattr(entry, field) for entry in entries))
        for name in (each for each in wanted if each not in known):
            hint = did_you_mean(name, known, f"Choose from {', '.join(known)}.")
            raise InvalidInput(f"The suite has no {field} {quoted(name)}.{hint}")
        entries = [entry for entry in entries if not wanted or getattr(entry, field) in wanted]
    if options.placements or options.mode == "raw coordinates":
        entries = [entry for entry in entries if is_placement(entry.case)]
    if not entries:
        raise InvalidInput("No case is left to run. Choose another part or category.")
    counters: dict[tuple[str, str], Iterator[int]] = defaultdict(itertools.count)
    sample = {id(each) for each in sorted(entries, key=lambda e: next(counters[e.part, e.category]))[: options.limit]}
    entries = [entry for entry in entries if id(entry) in sample]
    # The baseline's prompt holds the scene, which a model then has to read only once.
    return sorted(entries, key=lambda entry: entry.scene) if options.mode == "raw coordinates" else entries


@contextlib.contextmanager
def _player(
    mode: Mode, open_models: Callable[[], Models], cache_dir: Path, console: Console
) -> Iterator[tuple[str, Player]]:
    """The model's name and the player, once it is ready: an absent model must not score as one that refuses."""
    if mode == "given calls":
        yield "no model", given_calls
        return
    with contextlib.closing(open_models()) as models:
        backend = models.backend()
        if isinstance(backend, Endpoint):
            backend.check(CancelToken())
            if backend.problem:
                raise Unavailable(backend.problem)
        console.print(f"Model: {models.model}. {models.status().destination}")
        if mode == "raw coordinates":
            with contextlib.closing(RawCoordinates(models, cache_dir)) as baseline:
                baseline.prepare()
                yield models.model, baseline
            return
        if not isinstance(backend, Endpoint):
            tell = functools.cache(console.print)  # Each stage once.
            backend.wait(CancelToken(), lambda doing, _: tell(doing))
        yield models.model, lambda run, turn, history: answer(models, run, turn.say, history)
