"""The tools `explore` and `apply_variant`."""

from typing import Any

from msgspec.structs import replace

from scenewright.core.errors import Ambiguous, Cancelled, Conflict, InvalidInput, NotFound, Refused
from scenewright.jobs.records import Job
from tools.capturing import followed
from tools.context import Context
from tools.exploring import telling
from tools.exploring.arguments import ApplyVariant, Explore
from tools.exploring.making import Specimen, call_for, owner_in
from tools.exploring.planning import study_of
from tools.exploring.records import ENCODER, KIND, Exploration, Order
from tools.registry import Example, Outcome, tool
from tools.values import View


@tool(
    Example("show me eight versions of this", {"count": 8}),
    Example("more like number 5", {"like": 5}),
    Example("vary the width from 4 to 6 m", {"vary": {"width": {"min": "4 m", "max": "6 m"}}}),
    Example("find the layout with the most free floor", {"goal": {"measure": "free_floor", "to": "max"}}),
    edits=False,
    slow=True,
)
def explore(context: Context, args: Explore) -> Outcome:
    """Shows a numbered gallery of variants of what a generator makes, each measured, from other seeds and parameters.
    It changes nothing; apply_variant takes one."""
    draft, jobs = context.draft, context.jobs
    if jobs is None and args.like:
        return Outcome(says="Nothing was made, since no jobs are run here.")
    study, snapshot = study_of(context, args), draft.snapshot
    title = telling.title_of(study)
    if jobs is None:
        return Outcome({"count": study.count}, says=f"Planned: {title}. Nothing was made, since no jobs are run here.")
    revision = context.revision_later()
    result: dict[str, Any] = {"state": "It starts when this request ends, and the user then sees the gallery."}

    def start() -> str:
        """After the commit, so that a request that is dropped starts no job."""
        kept = replace(study, revision=revision())
        order = ENCODER.encode(Order(study=kept, actors=list(snapshot), view=snapshot.view))
        job = jobs.submit(
            KIND, order, scene=kept.scene, revision=kept.revision, title=title, total=kept.count + kept.budget
        )
        job = followed(context, jobs, job)
        result.update(telling.result(job, kept, Exploration(jobs, job).found))
        return _told(job)

    draft.afterwards.append(start)
    return Outcome(result, (study.target,) if study.target else (), is_silent=True)


def _told(job: Job) -> str:
    if job.state == "cancelled":
        raise Cancelled(
            f"The exploration was stopped. What it had made is kept, and job {job.id} can be resumed.", job=job.id
        )
    if job.state == "failed":
        raise job.failure(f"The exploration failed, as job {job.id}. {job.detail}", job=job.id)
    if job.state == "done":
        return job.detail
    stage = "under way" if job.state == "running" else "queued"
    return f"{job.title}: {stage} as job {job.id}. The gallery fills as they come."


@tool(Example("take number 2", {"variant": 2}), slow=True)
def apply_variant(context: Context, args: ApplyVariant) -> Outcome:
    """Puts a variant from explore's gallery into the scene, and points the saved view as its thumbnail does."""
    draft, number = context.draft, args.variant
    if not args.exploration and any(call.tool == explore.name for call in draft.calls):
        raise Refused("The variants are made once this request ends. Let the user choose from the gallery then.")
    exploration = Exploration.of_scene(context.jobs, draft.past.scene_id, args.exploration)
    study, variant = exploration.study, exploration.variant(number)
    if variant.refused:
        raise Refused(f"Variant {number} could not be made. {variant.refused}")
    changed = f"The scene has changed since variant {number} was made (revision {study.revision})"
    owner = owner_in(draft.snapshot, exploration)
    try:
        trial = Specimen(context, study, variant.recipe, owner)
    except (Refused, InvalidInput, NotFound, Ambiguous) as error:
        raise Conflict(f"{changed}, and it can no longer be made. {error}") from None
    own, rest = trial.marks
    is_native = owner and owner.pcg and owner.pcg.native  # Only Unreal could tell what that comes to.
    if own != variant.marks[0] and not is_native:
        raise Conflict(
            f"{changed}, so it would not come out as its thumbnail shows. Explore again, or undo the change."
        )
    maker, arguments = call_for(study, variant.recipe, owner)
    calls = (maker.name, arguments), ("look", {"view": View.of(trial.view).model_dump()})
    result = {
        "variant": number,
        "exploration": exploration.job.id,
        "seed": variant.recipe.seed,
        "params": variant.values,
    }
    caveat = f" {changed}, so what is around it is not as in its thumbnail." * (rest != variant.marks[1])
    return Outcome(result, says=f"That is variant {number}.{caveat}", calls=calls)
