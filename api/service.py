"""The service apart from HTTP: scenes, the model, and requests from any door. Its methods block."""

import dataclasses
import functools
import io
import logging
import math
import threading
import time
import weakref
from collections.abc import Callable, Collection
from typing import Any, Literal

from PIL import Image

from agent.loop import PastTurn, Verdict, answer
from agent.models import Models
from api import documents, messages, recovery, tool_jobs
from api.channel import Channel, Work
from api.engines import engine_document, link_of
from api.previews import Pending, preview_of
from api.settings import Settings
from api.views import turn_document
from scenewright.assets import synonyms
from scenewright.capture import running
from scenewright.characters.creatures import training
from scenewright.characters.creatures.records import KIND as TRAINING
from scenewright.characters.people import training as people
from scenewright.characters.people.orders import KIND as MOTION_TRAINING
from scenewright.core.errors import ScenewrightError, Stale, Unavailable
from scenewright.core.events import report
from scenewright.core.meaning import meaning
from scenewright.core.quota import Quota
from scenewright.core.redaction import shareable
from scenewright.jobs.queue import Jobs
from scenewright.jobs.task import Kind, Task
from scenewright.scene.records import View
from scenewright.scene.snapshot import Snapshot
from scenewright.session.session import Session
from scenewright.session.workspace import Workspace
from scenewright.store.database import SceneRow, TurnRow
from tools import batches
from tools.context import Viewpoint
from tools.datasets import job as datasets
from tools.exploring import running as exploring
from tools.exploring.records import KIND as EXPLORATION
from tools.run import Receipt, Run
from tools.values import Changes, Step

MAX_MESSAGES = 48  # fewer than the slow lane's threads, so that viewers are still drawn for
_REMEMBERED_TURNS = 8
_CHAT_PATIENCE = 3.0
_log = logging.getLogger(__name__)


def models_of(settings: Settings) -> Models:
    return Models(
        settings_file=settings.data_dir / "model.json",
        cache_dir=settings.cache_dir / "models",
        base_url=settings.base_url,
        api_key=settings.api_key,
        model=settings.model,
        send_pictures=settings.send_pictures,
    )


def _report_message(scene_id: str, reply: documents.Reply) -> None:
    usage = reply.usage.model_dump() if reply.usage else {}
    usage["model_seconds"] = usage.pop("seconds", None)
    report("message", scene=scene_id, status=reply.status, revision=reply.revision, **usage)


class Service:
    """Use it as a context manager, or call `close`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        meaning.cache_dir = settings.cache_dir
        self.workspace = Workspace(
            settings.data_dir,
            allow_functions=settings.allow_functions,
            renderer=settings.renderer,
            link=link_of(settings),
            cache_dir=settings.cache_dir,
        )
        try:
            self.models = models_of(settings)
        except ScenewrightError:
            self.workspace.close()
            raise
        kinds = {
            running.KIND: Kind(self._in_touch(running.run, self.workspace)),
            datasets.KIND: Kind(lambda task: datasets.run(self.workspace.library, settings.renderer, task)),
            EXPLORATION: Kind(self._in_touch(exploring.run, self.workspace), is_prompt=True),
            TRAINING: Kind(self._train, is_long=True),
            MOTION_TRAINING: Kind(
                lambda task: people.run(self.workspace.simulator, self.workspace.library.folder, task), is_long=True
            ),
            tool_jobs.KIND: Kind(self._in_touch(tool_jobs.run, self), survives_kill=False),
        }
        self.jobs = Jobs(settings.data_dir, kinds)
        self.is_stopping = False
        self.patience = math.inf  # the seconds for which a conversation waits for a job
        # A session holds its channel, as a listener, so the two are unloaded together.
        self._channels: weakref.WeakValueDictionary[str, Channel] = weakref.WeakValueDictionary()
        self._lock = threading.Lock()
        self._asking = Quota("messages", MAX_MESSAGES)
        if self.workspace.connection:
            self.workspace.connection.watch()

    def _train(self, task: Task) -> dict[str, Any]:
        return training.run(self.workspace.simulator, self.workspace.renderer, self.workspace.library, task)

    def __enter__(self) -> "Service":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.cancel_all()
        self.jobs.close()
        self.models.close()
        self.workspace.close()

    def stay(self) -> None:
        """For a service that outlasts its requests: unfinished jobs go on, and conversations leave theirs running."""
        self.patience = _CHAT_PATIENCE
        self.jobs.take_up()
        self.workspace.loaded.keep_sweeping()

    @property
    def is_working(self) -> bool:
        return any(channel.is_working for channel in self.open_channels().values())

    def wind_down(self) -> None:
        """Ends jobs, which go on at the next start, and listeners. Running requests may still finish."""
        self.is_stopping = True
        self.jobs.halt()

    def cancel_all(self) -> None:
        """For stopping the service."""
        self.wind_down()
        for channel in self.open_channels().values():
            channel.cancel(is_shutdown=True)

    def open_channels(self) -> dict[str, Channel]:
        """Those of the scenes that are loaded, by id."""
        with self._lock:
            return dict(self._channels.items())

    def warm_up(self) -> None:
        """Starts the renderer on the scene that the page will open, and only then the model, which is greedier."""
        try:
            self.workspace.renderer.info()
            for row in [] if self.workspace.connection else self.workspace.store.scenes()[:1]:
                snapshot = self.channel(row.id).session.head.snapshot
                self.workspace.renderer.render(snapshot, snapshot.view, 64, 36, quality="moving")
        except ScenewrightError as error:
            _log.warning("%s", error)
        finally:
            self.models.start()
            synonyms.prepare_in_background()

    def channel(self, scene_id: str) -> Channel:
        session = self.workspace.open(scene_id)
        with self._lock:
            if (channel := self._channels.get(scene_id)) is None:
                channel = self._channels[scene_id] = Channel(session)
            return channel

    def new_scene(self, template: str, name: str | None = None) -> Session:
        """With Unreal, the scene of the open level, which no template clears."""
        connection = self.workspace.connection
        return connection.current() if connection else self.workspace.create(template, name)

    def latest_scene(self) -> str:
        """The id of the scene that is meant where none is named."""
        stored = [] if self.workspace.connection else self.workspace.store.scenes()
        return stored[0].id if stored else self.new_scene("living_room").id

    def scenes(self) -> list[SceneRow]:
        """The level that is open in Unreal, and then the most recently changed first."""
        connection = self.workspace.connection
        if connection and not connection.session:
            connection.look(wait=60.0)
        current = connection and connection.session and connection.session.id
        return sorted(self.workspace.store.scenes(), key=lambda row: row.id != current)

    def engine_status(self) -> documents.EngineStatus:
        """As it was last seen: this never waits."""
        return engine_document(self.settings.engine, self.workspace.connection)

    def model_status(self) -> documents.ModelStatus:
        return documents.ModelStatus(**dataclasses.asdict(self.models.status()))

    def ask(
        self, channel: Channel, message: documents.Message, expected: Collection[int] | None = None
    ) -> documents.Turn:
        """Carries out a request in words. The turn is stored before it is returned.

        Here and below, `expected` has the only revisions on which that may be done, or else `Stale` is raised.
        """
        with self._asking.place():
            return self._answer(channel, message.model_copy(update={"text": shareable(message.text)}), expected)

    def _answer(self, channel: Channel, message: documents.Message, expected: Collection[int] | None) -> documents.Turn:
        session, store = channel.session, self.workspace.store
        earlier = [turn_document(row) for row in store.turns(session.id, _REMEMBERED_TURNS)]
        if done := recovery.reply(self.jobs, self.patience):
            told = (each for each in earlier if (each.text, each.reply.revision) == (message.text, done.revision))
            return next(told, None) or turn_document(session.record_turn(message.text, done.model_dump_json()))
        channel.require_revision(expected)
        history = [
            PastTurn(each.text, each.reply.status, each.reply.reply, each.reply.calls, each.reply.readings)
            for each in earlier
        ]
        channel.previews.offer(None)
        with self.jobs.foreground(), channel.working(message.text) as work:
            with self._run(channel, work, message.viewpoint(), message.preview, self.patience, expected) as run:
                try:
                    verdict = answer(self.models, run, message.text, history)
                except Exception:  # The page would otherwise wait for a reply for ever.
                    _log.exception("A request failed unexpectedly")
                    verdict = Verdict(
                        "failed", "Scenewright failed unexpectedly; its log says why. Nothing was changed."
                    )
            preview = preview_of(run)
            reply = documents.Reply(
                status="preview" if preview else verdict.status,
                reply=verdict.reply,
                revision=run.receipt.revision if run.receipt else session.head.revision,
                changes=run.receipt.changes if run.receipt else Changes(),
                calls=run.steps,
                candidates=[documents.Candidate(**each) for each in verdict.candidates],
                readings=verdict.readings,
                note=verdict.note,
                preview=preview.id if preview else None,
                consent=[] if run.receipt else list(dict.fromkeys(run.needs_consent)),
                unconfirmed=verdict.unconfirmed,
                usage=verdict.usage,
            )
            _report_message(session.id, reply)
            try:
                row = session.record_turn(message.text, reply.model_dump_json())
            except Unavailable as error:
                if preview or not run.receipt:
                    raise
                # The edit is stored, and an error would have the user make it again.
                reply.reply += f" But this turn is not in the conversation. {error}"
                row = TurnRow(-time.time_ns() // 1000, time.time(), message.text, "")
        turn = documents.Turn(id=row.id, time=row.time, text=row.text, reply=reply)
        if preview:
            channel.previews.offer(Pending(run, preview, turn))
        channel.publish(messages.ReplyEvent(request=work.id, turn=turn))
        if isinstance(run.error, Stale):
            raise run.error
        return turn

    def accept(self, channel: Channel, preview_id: str, expected: Collection[int] | None = None) -> documents.Reply:
        if done := recovery.reply(self.jobs):
            return done
        channel.require_revision(expected)
        pending = channel.previews.take(preview_id)
        pending.run.expected = expected
        recovery.prepare(pending.run)
        try:
            receipt, turn = pending.run.accept(), pending.turn
        finally:
            pending.run.discard()
        reply = documents.Reply(
            status="done",
            reply=receipt.summary,
            revision=receipt.revision,
            changes=receipt.changes,
            calls=pending.run.steps,
            note=turn.reply.note if turn else None,
            usage=turn.reply.usage if turn else None,
        )
        if turn:
            self.workspace.store.set_reply(turn.id, reply.model_dump_json())
            channel.publish(messages.ReplyEvent(request=preview_id, turn=turn.model_copy(update={"reply": reply})))
        return reply

    def call(
        self,
        channel: Channel,
        name: str,
        arguments: Any,
        viewpoint: Viewpoint | None = None,
        preview: bool = False,
        *,
        patience: float = math.inf,
        task: Task | None = None,
        expected: Collection[int] | None = None,
    ) -> tuple[documents.ToolResult, bytes | None]:
        """Calls one tool, as one revision. Also gives the JPEG that it showed, if any. `task` is the job that asks."""
        done, jpeg = self._directly(
            channel, lambda run: run.call_and_commit(name, arguments)[1], viewpoint, preview, patience, task, expected
        )
        return documents.ToolResult(**_told(done), result=done.calls[-1].result), jpeg

    def batch(
        self,
        channel: Channel,
        batch: documents.Batch,
        preview: bool = False,
        *,
        patience: float = math.inf,
        task: Task | None = None,
        expected: Collection[int] | None = None,
    ) -> documents.BatchResult:
        """Calls many tools, as one revision or not at all."""
        carry_out = functools.partial(batches.carry_out, calls=batch.calls, title=batch.title)
        done, _ = self._directly(channel, carry_out, batch.viewpoint(), preview, patience, task, expected)
        steps = [documents.BatchStep.model_validate(step, from_attributes=True) for step in done.calls]
        return documents.BatchResult(**_told(done), calls=steps)

    def _directly(
        self,
        channel: Channel,
        carry_out: Callable[[Run], Receipt],
        viewpoint: Viewpoint | None,
        preview: bool,
        patience: float,
        task: Task | None,
        expected: Collection[int] | None,
    ) -> tuple[documents.Reply, bytes | None]:
        """A request that needs no model."""
        if done := recovery.reply(self.jobs, patience):
            return done, None
        channel.require_revision(expected)
        with (
            self.jobs.foreground(),
            channel.working(cancel=task.cancel if task else None) as work,
            self._run(channel, work, viewpoint, preview, patience, expected, task) as run,
        ):
            try:
                receipt = carry_out(run)
            finally:
                if run.told_progress:
                    run.progress("")
        if offered := preview_of(run):
            channel.previews.offer(Pending(run, offered))
        reply = documents.Reply(
            status="done",
            reply=receipt.summary,
            revision=receipt.revision,
            changes=receipt.changes,
            calls=run.steps,
            preview=offered.id if offered else None,
        )
        return reply, run.picture

    def picture(
        self,
        channel: Channel,
        width: int,
        height: int,
        snapshot: Snapshot | None = None,
        view: View | None = None,
        kind: Literal["PNG", "JPEG"] = "PNG",
        is_past: bool = False,
    ) -> bytes:
        """By default of the latest revision, from its saved view."""
        snapshot, file = channel.session.head.snapshot if snapshot is None else snapshot, io.BytesIO()
        with self.jobs.foreground():
            pixels = channel.session.engine(snapshot, is_past=is_past).read_pixels(view or snapshot.view, width, height)
        Image.fromarray(pixels).save(file, kind, compress_level=3, quality=88)
        return file.getvalue()

    def _in_touch(self, run: Callable[..., dict[str, Any]], owner: object) -> Callable[[Task], dict[str, Any]]:
        """A job that is taken up at the start would otherwise find Unreal not yet connected."""

        def once_connected(task: Task) -> dict[str, Any]:
            if self.workspace.connection:
                self.workspace.connection.look(wait=60.0)
            return run(owner, task)

        return once_connected

    def _run(
        self,
        channel: Channel,
        work: Work,
        viewpoint: Viewpoint | None,
        preview: bool,
        patience: float,
        expected: Collection[int] | None,
        task: Task | None = None,
    ) -> Run:
        request = None if work.text is None else work.id

        def on_step(step: Step) -> None:
            channel.publish(messages.StepEvent(request=work.id, step=step))

        def on_progress(text: str, fraction: float | None) -> None:
            channel.publish(messages.ProgressEvent(request=request, text=text, fraction=fraction))
            if task and text:
                task.report((fraction or 0.0) * task.job.total, text)

        run = Run(
            channel.session,
            self.workspace.simulator,
            viewpoint,
            preview=preview,
            cancel=work.cancel,
            on_step=on_step if request else None,
            on_progress=on_progress,
            jobs=self.jobs,
            patience=patience,
            expected=expected,
        )
        recovery.prepare(run)
        return run


def _told(done: documents.Reply) -> dict[str, Any]:
    return {"revision": done.revision, "changes": done.changes, "summary": done.reply, "preview": done.preview}
