"""One request: tool calls on a draft, which become one revision or nothing at all."""

import dataclasses
import json
import math
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, Conflict, Refused, ScenewrightError
from scenewright.core.events import timed
from scenewright.core.words import listed
from scenewright.jobs.queue import Jobs
from scenewright.physics.simulator import Simulator
from scenewright.scene.geometry import Geometry
from scenewright.scene.snapshot import Diff, Snapshot
from scenewright.session.session import Session
from scenewright.store.requests import EDITIONS, Request, ToolCall
from tools.catalog import TOOLS, tool_named
from tools.context import Context, Viewpoint
from tools.describing import overview
from tools.growing.following import follow
from tools.narration import narrate
from tools.registry import Outcome
from tools.values import Changes, Step

_REPLAYS = 3
_PAST_LOCKS = ("undo", "redo", "restore")


@dataclass(frozen=True)
class Receipt:
    revision: int
    changes: Changes
    summary: str


class Run:
    """Use it as a context manager. Viewers see the draft while it lasts; only `commit` makes it the scene.

    With `preview`, `commit` only tells what would change, and `accept` then makes it so.
    """

    def __init__(
        self,
        session: Session,
        simulator: Simulator,
        viewpoint: Viewpoint | None = None,
        *,
        preview: bool = False,
        cancel: CancelToken | None = None,
        on_step: Callable[[Step], None] | None = None,
        on_progress: Callable[[str, float | None], None] | None = None,
        jobs: Jobs | None = None,
        patience: float = math.inf,
        expected: Collection[int] | None = None,
    ) -> None:
        self.expected = expected  # the only revisions on which it may be committed
        self.cancel = cancel or CancelToken()
        self.steps: list[Step] = []
        self.error: ScenewrightError | None = None  # why the latest call failed
        self.picture: bytes | None = None  # what the latest call showed
        self.receipt: Receipt | None = None  # once it is committed
        self.awaits_acceptance = False
        self.told_progress = False
        self.irreversible: list[str] = []  # functions that have run, and that nothing takes back
        self.needs_consent: list[str] = []
        self._session, self._simulator, self._viewpoint = session, simulator, viewpoint or Viewpoint()
        self._on_step, self._on_progress = on_step, on_progress
        self._jobs, self._patience = jobs, patience
        self._draft = session.draft()
        if session.selection and not self._viewpoint.selection:
            self._viewpoint = dataclasses.replace(self._viewpoint, selection=session.selection)
        self._kept: list[Step] = []
        self._preview, self._title = preview, ""

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        if not self.awaits_acceptance:
            self.discard()

    def discard(self) -> None:
        self._session.stop_showing(self._draft)

    @property
    def context(self) -> Context:
        """For reading the scene as the next call will find it."""
        old = self._draft
        # A model may think for a long time; nothing is lost by catching up.
        if old.base is not self._session.head and old.kind() is None and not (old.checkpoints or old.afterwards):
            self._session.stop_showing(old)
            self._draft = self._session.draft()
            self._draft.first_subjects = self._draft.subjects = old.subjects
        return self._context(self._show)

    def _context(self, show: Callable[[], bool]) -> Context:
        parts = self._draft, self._viewpoint, self._simulator, self.cancel, self.progress
        return Context(*parts, show, self._jobs, self._patience)

    def progress(self, text: str, fraction: float | None = None) -> None:
        self.told_progress = True
        if self._on_progress:
            self._on_progress(text, fraction)

    def overview(self) -> str:
        """The scene for a model's prompt, with what "this", "it" and "there" refer to."""
        context, point = self.context, self._viewpoint.point
        lines = [overview(context.geometry)]
        for heading, ids in (("Selected", self._viewpoint.selection), ("Last spoken of", context.draft.subjects)):
            if present := [each for each in ids if each in context.draft.snapshot]:
                lines.append(f"{heading}: {', '.join(present[:12])}{', …' * (len(present) > 12)}")
        lines += [f'Clicked point, which is the anchor "there": {[round(each) for each in point]}'] if point else []
        return "\n".join(lines)

    def call(self, name: str, arguments: Any) -> Step:
        """A call that fails changes nothing, and gives a step that says why. Only `Cancelled` is raised."""
        self.cancel.check()
        self.picture = None
        try:
            with timed("tool", tool=name if name in TOOLS else "unknown", scene=self._session.id):
                step = self._perform(self.context, name, arguments)
            self.error = None
            self._kept.append(step)
        except Cancelled:
            raise
        except ScenewrightError as error:
            self.error = error
            self.needs_consent += error.extra.get("consent", [])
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
        self._title = title[:200]
        if not (self._preview and self._draft.kind()):
            return self.accept()
        self._session.require_revision(self.expected)
        self._draft.require_engine()
        self._draft.engine.reveal()
        self.awaits_acceptance = True
        self._show()
        summary = f"Preview, not kept yet: {self._summary(self._draft.diff())}"
        self.receipt = Receipt(self._draft.base.revision, changes_of(self._draft.diff()), summary)
        return self.receipt

    def accept(self) -> Receipt:
        """If another edit came between, the calls are made again on top of it."""
        for attempt in range(_REPLAYS + 1):
            self.cancel.check()
            # The last try holds the lock throughout, so that a stream of other edits cannot starve it.
            with self._session.lock if attempt == _REPLAYS else nullcontext():
                if attempt:
                    self._start_again()
                self._draft.expected = self.expected
                try:
                    commit = self._session.commit(self._draft, self._request())
                    break
                except Conflict:
                    if attempt == _REPLAYS or self._draft.history is not self._draft.base.history or self.irreversible:
                        raise
        self.awaits_acceptance, self._draft.kept = False, commit.head
        sentences = [self._summary(commit.diff), *commit.notes]
        for finish in self._draft.afterwards:
            try:
                sentences.append(finish())
            except ScenewrightError as error:
                if not commit.is_revision:
                    raise
                sentences.append(f"But: {error}")
        self.receipt = Receipt(commit.head.revision, changes_of(commit.diff), " ".join(filter(None, sentences)))
        return self.receipt

    def receipt_for(self, revision: int, diff: Diff) -> Receipt:
        """What can be told at the moment of the commit."""
        return Receipt(revision, changes_of(diff), self._summary(diff))

    @property
    def snapshot(self) -> Snapshot:
        return self._draft.snapshot

    def replay(self, request: Request) -> Receipt:
        """Makes a recorded request's calls, and gives new actors the ids that they had."""
        self._viewpoint = Viewpoint(request.view, request.selection, request.point)
        self._draft = self._session.draft(each for call in request.calls for each in call.ids)
        self._draft.first_subjects = self._draft.subjects = request.subjects
        for call in request.calls:
            self.call(call.tool, call.arguments)
            if self.error:
                raise self.error
        return self.commit(request.title)

    def _request(self) -> Request:
        draft, at = self._draft, self._viewpoint
        return Request(self._title, tuple(draft.calls), draft.first_subjects, at.view, tuple(at.selection), at.point)

    def _summary(self, diff: Diff) -> str:
        # Looking something up is only a means to an edit, so it is told of only when there was none.
        told = [step for step in self._kept if TOOLS[step.tool].edits] or self._kept
        sentences = [step.summary for step in told]
        if not diff and any(step.changes != Changes() for step in told):
            sentences.append("Together, that changed nothing.")
        return " ".join(sentences)

    def call_and_commit(self, name: str, arguments: Any) -> tuple[Step, Receipt]:
        """One call as a whole request. Raises what the tool raised."""
        quick = not tool_named(name).slow and not (isinstance(arguments, dict) and arguments.get("count"))
        with self._session.lock if quick else nullcontext():
            step = self.call(name, arguments)
            if self.error:
                raise (
                    type(self.error)(f"{self.error} {self.for_good}", **self.error.extra)
                    if self.irreversible
                    else self.error
                )
            receipt = self.commit(step.summary)
        return self.steps[-1], receipt

    @property
    def for_good(self) -> str:
        """What must be said of a request that is not kept."""
        return (
            f"{listed(dict.fromkeys(self.irreversible))} did run, and cannot be taken back."
            if self.irreversible
            else ""
        )

    def _start_again(self) -> None:
        steps, old, self._kept = self._kept, self._draft, []
        self._session.stop_showing(old)
        self._draft = self._session.draft(each for call in old.calls for each in call.ids)
        self._draft.first_subjects = self._draft.subjects = old.first_subjects
        for step in steps:
            context = self._context(lambda: False)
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
        made, subjects, ran = len(draft.calls), draft.subjects, len(draft.engine.irreversible)
        promised, issued = len(draft.afterwards), len(draft.issued)
        draft.engine.cancel = self.cancel
        draft.engine.consent = () if self._preview else self._viewpoint.consent  # A preview must leave no trace.
        try:
            with draft.engine.transaction() as journal:
                outcome = carried_out(context, name, arguments)
        except BaseException:
            draft.calls[made:], draft.afterwards[promised:], draft.subjects = [], [], subjects
            raise
        finally:
            self.irreversible += (lasting := draft.engine.irreversible[ran:])
        diff, self.picture = draft.engine.diff(journal), outcome.picture
        went_back = any(call.tool in _PAST_LOCKS for call in draft.calls[made:])
        returned = set(diff.changes().added).difference(draft.issued[issued:]) if went_back else ()
        account = self._account(context, before, diff, outcome, returned)
        if name in _PAST_LOCKS and (account or name != "restore"):
            done = {"undo": "Undone", "redo": "Redone"}.get(name, "Restored")
            account = f"{done}. {account if diff else 'Nothing had to change.'}".strip()
        elif lasting:
            account = f"Ran {listed(dict.fromkeys(lasting))}, which cannot be undone. {account}".strip()
        elif tool.edits and not (account or outcome.says or outcome.is_silent):
            account = "Nothing changed." if name == "call_api" else "It was that way already, so nothing changed."
        step = Step(
            tool=name,
            arguments=arguments,
            ok=True,
            summary=f"{account} {outcome.says}".strip(),
            changes=changes_of(diff),
            reflected=[call.plain() for call in journal.calls],
        )
        step.result = outcome.result  # Not a copy: what is done after the commit may add to it.
        return step

    @staticmethod
    def _account(context: Context, before: Geometry, diff: Diff, outcome: Outcome, returned: Collection[str]) -> str:
        if outcome.headline and diff.actors.keys() & set(outcome.subjects):
            told = {*outcome.subjects, *outcome.also_told}
            others = {each: pair for each, pair in diff.actors.items() if each not in told}
            rest = narrate(before, context.geometry, Diff(others, diff.view), (), returned)
            return f"{outcome.headline} {rest}".strip()
        return narrate(before, context.geometry, diff, set(outcome.subjects), returned)

    def _show(self) -> bool:
        self._session.show(self._draft)
        return self._session.viewers > 0


def carried_out(context: Context, name: str, arguments: Any) -> Outcome:
    tool, draft, issued = tool_named(name), context.draft, len(context.draft.issued)
    args = tool.parse(arguments)
    with draft.engine.transaction() as journal:
        outcome = tool.function(context, args)
        if name not in _PAST_LOCKS and (followed := follow(context, draft.engine.diff(journal))):
            outcome = dataclasses.replace(outcome, says=f"{outcome.says} {followed}".strip())
    if outcome.calls:
        inner = [carried_out(context, *call) for call in outcome.calls]
        return Outcome(
            outcome.result, draft.subjects, " ".join(filter(None, (each.says for each in (*inner, outcome))))
        )
    diff = draft.engine.diff(journal)
    for old, new in diff.actors.values() if name not in _PAST_LOCKS else ():
        if old and old.locked and (new is None or new.locked):
            raise Refused(f"That would change something locked: the {old.label}. Unlock it first.")
    draft.subjects = outcome.subjects or tuple(diff.actors) or draft.subjects
    arguments = outcome.recorded or arguments
    draft.calls.append(ToolCall(name, arguments, tuple(draft.issued[issued:]), EDITIONS.get(name, 1)))
    return outcome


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
