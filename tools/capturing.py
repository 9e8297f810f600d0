"""The `capture` tool, which plans a data set and leaves the writing to a job."""

from typing import Any

from msgspec.structs import replace

from scenewright.capture import running
from scenewright.engines.unreal.level import Level
from scenewright.jobs.queue import Jobs
from scenewright.jobs.records import Job
from tools.capture import Capture, plan_of
from tools.context import Context
from tools.registry import Example, Outcome, tool


@tool(
    Example(
        "render 40 views of the desk with depth and normals",
        {"target": "desk", "views": 40, "passes": ["rgb", "depth", "normal"]},
    ),
    Example("record a video of the teapot", {"target": "teapot", "format": "mp4"}),
    Example("snap a photo of the piano", {"target": "piano", "quality": "photo"}),
    edits=False,
    slow=True,
)
def capture(context: Context, args: Capture) -> Outcome:
    """Writes a photograph, a video, or a data set of calibrated views with ground truth: depth, masks, boxes… coco has
    people's keypoints too.

    It changes nothing. A long one goes on as a job after the reply.
    """
    draft, jobs, level = context.draft, context.jobs, context.engine.level
    draft.require_engine()
    plan, snapshot = plan_of(context, args), draft.snapshot
    running.check(plan, draft.past.data_folder, level.link if isinstance(level, Level) else None)
    if jobs is None:
        says = f"Planned {running.title_of(plan)}. Nothing was written, since no jobs are run here."
        return Outcome({"views": len(plan.shots)}, plan.targets, says)
    revision = context.revision_later()
    result: dict[str, Any] = {"state": "It starts when this request ends, and the user is then told how it went."}

    def start() -> str:
        """After the commit, so that a request that is dropped starts no job, and one that is replayed only one."""
        kept = replace(plan, revision=revision())
        order = running.Order(kept, list(snapshot), snapshot.view, is_level=level is not None).encoded()
        title, total = running.title_of(kept), len(kept.shots)
        job = jobs.submit(running.KIND, order, scene=kept.scene, revision=kept.revision, title=title, total=total)
        result.update(running.facts(job, jobs.folder(job.id), kept))
        job = followed(context, jobs, job)
        result.update({name: value for name, value in (job.result or {}).items() if name != "summary"}, state=job.state)
        return _told(job, result)

    draft.afterwards.append(start)
    return Outcome(result, plan.targets, is_silent=True)


def followed(context: Context, jobs: Jobs, job: Job) -> Job:
    def progress(now: Job) -> None:
        context.progress(now.detail or "Waiting for an earlier job", now.done / now.total)

    return jobs.wait(job.id, context.patience, context.cancel, progress)


def _told(job: Job, result: dict[str, Any]) -> str:
    job.raise_if_stopped("capture", "views")
    if job.state == "done":
        return f"{job.detail} {'The files' if result['notes'] else 'They'} are in {result['folder']}."
    stage = "under way" if job.state == "running" else "queued"
    told = f"Capturing {job.title}. It is {stage} as job {job.id}, and can be downloaded once it is done."
    return " ".join([told, *result["notes"]])
