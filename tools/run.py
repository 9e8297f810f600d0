"""One request: tool calls on a draft, which become one revision or nothing at all."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, Conflict, ScenewrightError
from scenewright.physics.simulator import Simulator
from scenewright.scene.geometry import Geometry
from scenewright.scene.snapshot import Diff
from scenewright.session.session import Session
from tools.catalog import TOOLS, tool_named
from tools.context import Context, Viewpoint
from tools.describing import overview
from tools.narration import narrate
from tools.registry import Outcome
from tools.values import Changes, Step

_REPLAYS = 3


@dataclass(frozen=True)
class Receipt:
    revision: int
    changes: Changes
    summary: str


class Run:
    """Use it as a context manager. Viewers see the draft while it lasts; only `commit` makes it the scene."""

    def __init__(
        self,
        session: Session,
        simulator: Simulator,
        viewpoint: Viewpoint | None = None,
        *,
        cancel: CancelToken | None = None,
        on_step: Callable[[Step], None] | None = None,
        on_progress: Callable[[str, float | None], None] | None = None,
    ) -> None:
        self.cancel = cancel or CancelToken()
        self.steps: list[Step] = []
        self.error: ScenewrightError | None = None  # why the latest call failed
        self.receipt: Receipt | None = None  # once it is committed
        self.told_progress = False
        self._session, self._simulator, self._viewpoint = session, simulator, viewpoint or Viewpoint()
        self._on_step, self._on_progress = on_step, on_progress
        self._draft = session.draft()
        self._kept: list[Step] = []

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self._session.stop_showing(self._draft)

    @property
    def context(self) -> Context:
        """For reading the scene as the next call will find it."""
        if self._draft.base is not self._session.head and self._draft.kind() is None:
            self._draft = self._session.draft()  # A model may think for a long time; nothing is lost by catching up.
        return Context(self._draft, self._viewpoint, self._simulator, self.cancel, self.progress, self._show)

    def progress(self, text: str, fraction: float | None = None) -> None:
        self.told_progress = True
        if self._on_progress:
            self._on_progress(text, fraction)

    def overview(self) -> str:
        return overview(self.context.geometry)

    def call(self, name: str, arguments: Any) -> Step:
        """A call that fails changes nothing, and gives a step that says why. Only `Cancelled` is raised."""
        self.cancel.check()
        try:
            step = self._perform(self.context, name, arguments)
            self.error = None
            self._kept.append(step)
        except Cancelled:
            raise
        except ScenewrightError as error:
            self.error = error
            step = Step(tool=name, arguments=_storable(arguments), ok=False, summary=str(error))
        self.steps.append(step)
        if self._on_step:
            self._on_step(step)
            if self._draft.diff():
                self._show()
        return step

    def restart(self) -> None:
        """Discards every edit so far."""
        self._session.stop_showing(self._draft)
        self._draft, self._kept = self._session.draft(), []

    def commit(self, title: str) -> Receipt:
        """If another edit came between, the calls are made again on top of it."""
        for attempt in range(_REPLAYS + 1):
            self.cancel.check()
            # The last try holds the lock throughout, so that a stream of other edits cannot starve it.
            with self._session.lock if attempt == _REPLAYS else nullcontext():
                if attempt:
                    self._replay()
                try:
                    commit = self._session.commit(self._draft, title[:200])
                    break
                except Conflict:
                    if attempt == _REPLAYS or self._draft.history is not self._draft.base.history:
                        raise
        # Looking something up is only a means to an edit, so it is told of only when there was none.
        told = [step for step in self._kept if TOOLS[step.tool].edits] or self._kept
        sentences = [step.summary for step in told]
        if not commit.diff and any(step.changes != Changes() for step in told):
            sentences.append("Together, that changed nothing.")
        self.receipt = Receipt(commit.head.revision, changes_of(commit.diff), " ".join(sentences))
        return self.receipt

    def call_and_commit(self, name: str, arguments: Any) -> tuple[Step, Receipt]:
        """One call as a whole request. Raises what the tool raised."""
        quick = not tool_named(name).slow and not (isinstance(arguments, dict) and arguments.get("count"))
        with self._session.lock if quick else nullcontext():
            step = self.call(name, arguments)
            if self.error:
                raise self.error
            receipt = self.commit(step.summary)
        return self.steps[-1], receipt

    def _replay(self) -> None:
        steps, self._kept = self._kept, []
        self._session.stop_showing(self._draft)
        self._draft = self._session.draft(each for step in steps for each in step.changes.added)
        for step in steps:
            context = Context(self._draft, self._viewpoint, self._simulator, self.cancel, self.progress, lambda: False)
            try:
                again = self._perform(context, step.tool, step.arguments)
            except Cancelled:
                raise
            except ScenewrightError as error:
                raise Conflict(f"The scene was edited meanwhile, and the request no longer works: {error}") from None
            self.steps[self.steps.index(step)] = again
            self._kept.append(again)

    def _perform(self, context: Context, name: str, arguments: Any) -> Step:
        tool, draft, before = tool_named(name), context.draft, context.geometry
        args = tool.parse(arguments)
        with draft.engine.transaction() as journal:
            outcome = tool.function(context, args)
        diff = draft.engine.diff(journal)
        present = [each for each in outcome.subjects or diff.actors if each in draft.snapshot]
        draft.subjects = tuple(present) or draft.subjects
        account = self._account(context, before, diff, outcome)
        if name in ("undo", "redo"):
            account = f"{'Undone' if name == 'undo' else 'Redone'}. {account}"
        elif tool.edits and not (account or outcome.says):
            account = "Nothing changed." if name == "call_api" else "It was that way already, so nothing changed."
        return Step(
            tool=name,
            arguments=arguments,
            ok=True,
            summary=f"{account} {outcome.says}".strip(),
            result=outcome.result,
            changes=changes_of(diff),
            reflected=[call.plain() for call in journal.calls],
        )

    @staticmethod
    def _account(context: Context, before: Geometry, diff: Diff, outcome: Outcome) -> str:
        if outcome.headline and diff.actors.keys() & set(outcome.subjects):
            others = {each: pair for each, pair in diff.actors.items() if each not in outcome.subjects}
            return f"{outcome.headline} {narrate(before, context.geometry, Diff(others, diff.view), ())}".strip()
        return narrate(before, context.geometry, diff, set(outcome.subjects))

    def _show(self) -> bool:
        self._session.show(self._draft)
        return self._session.viewers > 0


def changes_of(diff: Diff) -> Changes:
    changes = diff.changes()
    return Changes(added=changes.added, removed=changes.removed, modified=changes.modified)


def _storable(arguments: Any) -> Any:
    """A failed call's arguments may hold NaN or half a character, which JSON documents cannot."""
    try:
        text = json.dumps(arguments, allow_nan=False, ensure_ascii=False)
        return arguments if len(text.encode()) < 10_000 else ascii(arguments)[:500]
    except (ValueError, TypeError, RecursionError):
        return ascii(arguments)[:500]
