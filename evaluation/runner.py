"""Plays cases, each in a scene of its own, and has the checker score them."""

import logging
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from agent.loop import PastTurn, Verdict
from agent.verdict import verdict_of_failure
from evaluation.cases import Call, Case, Entry, Start, Turn
from evaluation.checker.expectations import Trial
from evaluation.checker.score import Said, faults
from evaluation.checker.things import Scene
from scenewright.core.errors import InvalidInput, ScenewrightError
from scenewright.core.rotations import look_along
from scenewright.engines.stage.stage import last_actor_number
from scenewright.scene.records import View
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import build_template
from scenewright.session.session import Session
from scenewright.session.workspace import Workspace
from tools.context import Viewpoint
from tools.run import Run

# Whatever carries out a request: a model, or the labelled calls.
Player: TypeAlias = Callable[[Run, Turn, Sequence[PastTurn]], Verdict]
_PICTURE_SIZE = (800, 500)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    entry: Entry
    faults: list[str]
    said: Said
    calls: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0.0
    trial: Trial | None = None  # None if the case is broken, and could not be played or scored

    @property
    def changed(self) -> bool:
        return self.trial is not None and self.trial.before.snapshot != self.trial.after.snapshot

    @property
    def added(self) -> bool:
        return self.trial is not None and not all(map(self.trial.before.same, self.trial.after))


def given_calls(run: Run, turn: Turn, history: Sequence[PastTurn] = ()) -> Verdict:
    if not turn.calls:
        return Verdict("refused", "There is nothing to call.")
    for index, call in enumerate(turn.calls):
        step = run.call(*next(iter(call.items())))
        if not step.ok:
            return verdict_of_failure(step, run.error, partly_done=index > 0)
    return Verdict("done", run.commit(turn.say).summary)


class Runner:
    """Fills its workspace with scenes, so give it one that will be thrown away."""

    def __init__(self, workspace: Workspace, starts: dict[str, Start]) -> None:
        self._workspace, self._starts = workspace, starts
        self._built: dict[str, Snapshot] = {}

    def start(self, name: str) -> Snapshot:
        if name not in self._built:
            start = self._starts[name]
            snapshot = build_template(start.template, self._workspace.library)
            if start.view:
                eye, target = start.view
                snapshot = snapshot.changed({}, View(eye, look_along(np.subtract(target, eye)), 55.0))
            self._built[name] = self._set_up(snapshot, start.setup)
        return self._built[name]

    def play(self, entry: Entry, player: Player) -> Result:
        try:
            return self._play(entry, player)
        except ScenewrightError as error:
            return Result(entry, [str(error)], Said("broken"))

    def draw(self, trial: Trial, path: Path) -> None:
        """Before and after, side by side, with what changed outlined."""
        before, after = trial.before.snapshot, trial.after.snapshot
        touched = {actor.id for actor in (*before, *after) if before.get(actor.id) != after.get(actor.id)}
        render = self._workspace.renderer.render
        halves = [render(each, each.view, *_PICTURE_SIZE, highlight=touched) for each in (before, after)]
        Image.fromarray(np.hstack(halves)).save(path)

    def _play(self, entry: Entry, player: Player) -> Result:
        case, library, simulator = entry.case, self._workspace.library, self._workspace.simulator
        first = self._set_up(self.start(entry.scene), case.setup)
        session = self._session(first)
        history = self._converse(session, case)
        before = Scene(session.head.snapshot, library)
        viewpoint = Viewpoint(selection=[before.labelled(label).id for label in case.select], point=case.click)
        began = time.perf_counter()
        with Run(session, simulator, viewpoint) as run:
            try:
                verdict = player(run, case, history)
            except Exception as error:  # As in the service, one request's crash is not the end of the others.
                _log.exception("%s crashed", entry.where)
                verdict = Verdict("failed", repr(error))
        seconds = time.perf_counter() - began
        trial = Trial(Scene(first, library), before, Scene(session.head.snapshot, library), case.click)
        worked = [{step.tool: step.arguments} for step in run.steps if step.ok]
        tools = [name for call in worked for name in call]
        said = Said(verdict.status, verdict.reply, [each["id"] for each in verdict.candidates], tools, worked)
        calls = [{step.tool: step.arguments} for step in run.steps]
        return Result(entry, faults(case, trial, said), said, calls, seconds, trial)

    def _converse(self, session: Session, case: Case) -> list[PastTurn]:
        """Earlier turns are made by their labelled calls, so that every model meets the same past."""
        history = []
        for turn in case.earlier:
            with Run(session, self._workspace.simulator) as run:
                verdict = given_calls(run, turn)
            if turn.calls and verdict.status not in ("done", "question"):
                raise InvalidInput(f"An earlier turn failed: {verdict.reply}")
            history.append(PastTurn(turn.say, verdict.status, verdict.reply, run.steps))
        return history

    def _set_up(self, snapshot: Snapshot, calls: list[Call]) -> Snapshot:
        if not calls:
            return snapshot
        session = self._session(snapshot)
        with Run(session, self._workspace.simulator) as run:
            verdict = given_calls(run, Turn(say="Setup", calls=calls))
        if verdict.status != "done":
            raise InvalidInput(f"The scene could not be set up: {verdict.reply}")
        return session.head.snapshot

    def _session(self, snapshot: Snapshot) -> Session:
        """With no history, so that "undo" and "it" cannot reach into the setup."""
        scene_id = secrets.token_hex(6)
        self._workspace.store.create(scene_id, scene_id, "empty", snapshot, last_actor_number(snapshot))
        return self._workspace.open(scene_id)
