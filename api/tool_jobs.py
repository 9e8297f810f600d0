"""Any slow tool, or a batch of calls, as a job."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from api import documents, recovery
from scenewright.capture import running
from scenewright.core.errors import InvalidInput
from scenewright.jobs.records import Job
from scenewright.jobs.task import Task
from tools import batches
from tools.context import Viewpoint
from tools.registry import Tool

if TYPE_CHECKING:
    from api.service import Service

KIND = "tool"
_BATCH = "batch"


@dataclasses.dataclass(frozen=True)
class _Call:
    tool: str
    arguments: dict[str, Any]
    viewpoint: Viewpoint
    preview: bool
    expected: frozenset[int] | None = None


def start(
    service: "Service",
    scene: str,
    tool: Tool,
    arguments: dict[str, Any],
    at: Viewpoint,
    preview: bool,
    expected: frozenset[int] | None = None,
) -> Job:
    if tool.name in (running.KIND, "explore", "make_dataset", "train"):  # It pins the scene now, in a job of its own.
        done, _ = service.call(service.channel(scene), tool.name, arguments, at, patience=0.0, expected=expected)
        return service.jobs.get(done.result["job"])
    return _submit(service, scene, _Call(tool.name, arguments, at, preview, expected), lambda: tool.parse(arguments))


def start_batch(
    service: "Service", scene: str, batch: documents.Batch, preview: bool, expected: frozenset[int] | None
) -> Job:
    call = _Call(_BATCH, batch.model_dump(), Viewpoint(), preview, expected)
    return _submit(service, scene, call, lambda: batches.check(batch.calls))


def _submit(service: "Service", scene: str, call: _Call, check: Callable[[], object]) -> Job:
    if earlier := recovery.job(service.jobs):
        return earlier
    channel = service.channel(scene)
    check()
    channel.require_revision(call.expected)
    try:
        order, revision = msgspec.json.encode(call), channel.session.head.revision
    except UnicodeError:
        raise InvalidInput("The arguments hold half of a character. Send whole ones, in UTF-8.") from None
    return service.jobs.submit(KIND, order, scene=scene, revision=revision, title=call.tool, total=100)


def run(service: "Service", task: Task) -> dict[str, Any]:
    call = msgspec.json.decode(task.order, type=_Call)
    channel = service.channel(task.job.scene)
    # Any job that it starts is queued behind this one, and so cannot be waited for.
    terms: dict[str, Any] = {"patience": 0.0, "task": task, "expected": call.expected}
    if call.tool == _BATCH:
        return service.batch(channel, documents.Batch(**call.arguments), call.preview, **terms).model_dump(mode="json")
    done, jpeg = service.call(channel, call.tool, call.arguments, call.viewpoint, call.preview, **terms)
    return done.with_picture(jpeg).model_dump(mode="json")
