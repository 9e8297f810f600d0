"""The `make_dataset` tool, which makes a recipe of the scene and leaves the work to a job."""

import json
from typing import Any

from msgspec.structs import replace

from scenewright.core.errors import Refused, quoted
from scenewright.exchange.panoramas import PANORAMAS
from scenewright.jobs.records import Job
from scenewright.scene.snapshot import Snapshot, generators_in
from scenewright.scene.templates import TEMPLATES, build_template
from tools.arguments import Things
from tools.capturing import followed
from tools.context import Context
from tools.datasets.arguments import MakeDataset
from tools.datasets.calls import reseeded
from tools.datasets.checking import order_of
from tools.datasets.job import KIND, facts
from tools.datasets.reading import Document, at, fault
from tools.datasets.recipe import Recipe, recipe_of, switches
from tools.datasets.telling import previewed, title_of
from tools.growing.memory import pcg_of
from tools.registry import Example, Outcome, tool

_NO_FILES = "Files are read only by `scenewright dataset`."


@tool(
    Example(
        "make 2,000 training images with random materials and depth",
        {"count": 2000, "randomize": ["materials"], "passes": ["depth"]},
    ),
    Example(
        "preview a BOP data set of the mug with distractors",
        {"target": "mug", "randomize": ["distractors"], "format": ["bop"], "preview": True},
    ),
    edits=False,
    slow=True,
)
def make_dataset(context: Context, args: MakeDataset) -> Outcome:
    """Writes training data: many randomised samples of this scene and its generators, with ground truth and splits.

    It changes nothing, and goes on as a job. For many views of one unchanged scene, use capture.
    """
    draft, jobs = context.draft, context.jobs
    if context.engine.level or draft.trouble:
        raise Refused("Samples are drawn by our own engine, which lacks a level's meshes. Use capture for its views.")
    written = _written(context, args)
    _refuse_files(recipe := recipe_of(written))
    order = order_of(written, _scene(context, recipe), draft.library, args.preview)
    title = title_of(order)
    if jobs is None:
        return Outcome(
            {"samples": recipe.count}, says=f"Planned {title}. Nothing was written, since no jobs are run here."
        )
    kept_as = context.revision_later()
    result: dict[str, Any] = {"state": "It starts when this request ends, and the user is then told how it went."}

    def start() -> str:
        """After the commit, as a capture does."""
        scene, revision = draft.past.scene_id, kept_as()
        kept = order if recipe.scene else replace(order, written=order.written | {"scene": scene, "revision": revision})
        total = previewed(kept).recipe.count * kept.views
        job = jobs.submit(
            KIND, kept.encoded(), scene=scene, revision=revision, title=title[0].upper() + title[1:], total=total
        )
        result.update(facts(job.id, jobs.folder(job.id), kept))
        job = followed(context, jobs, job)
        result.update({name: value for name, value in (job.result or {}).items() if name != "summary"}, state=job.state)
        return _told(job, result["folder"], kept.notes)

    draft.afterwards.append(start)
    return Outcome(result, is_silent=True)


def _written(context: Context, args: MakeDataset) -> dict[str, Any]:
    """The recipe, in which the other arguments win."""
    with at("recipe"):  # A file's limits hold here too.
        written = Document(json.dumps(args.recipe or {}).encode()).data
    recipe = recipe_of(written)
    written |= args.model_dump(include={"count", "passes", "format", "width", "height", "seed"}, exclude_none=True)
    if args.randomize:
        written["randomize"] = dict.fromkeys(args.randomize, True) | switches(written.get("randomize") or {})
    if args.target:
        is_this_scene = not (recipe.scene or recipe.generator or recipe.steps or recipe.objects)
        if target := _in_every_sample(context, recipe, args.target) if is_this_scene else args.target:
            written["rig"] = recipe.rig | {"target": target}
    return written


def _in_every_sample(context: Context, recipe: Recipe, target: Things) -> Things | None:
    """What a generator makes has a new id in each sample. All that it makes is framed as the scene is."""
    snapshot, actors = context.draft.snapshot, context.actors(target)
    ids = {each.id for each in actors}
    if generators_in(snapshot) and ids not in (set(context.draft.subjects), set(context.viewpoint.selection)):
        return target
    owners = reseeded(recipe, snapshot)
    if any(each.id in ids or set(pcg_of(each).output_ids) <= ids for each in owners):
        return None
    remade = {each for owner in owners for each in pcg_of(owner).output_ids}
    return [each.label if each.id in remade else each.id for each in actors]


def _refuse_files(recipe: Recipe) -> None:
    if recipe.assets:
        raise fault(("assets",), f"{_NO_FILES} Import them at /v1/assets, and then just use their names.")
    if recipe.generator and recipe.generator.file:
        raise fault(("generator", "file"), f"{_NO_FILES} Give the graph itself.")
    lighting = recipe.randomize.lighting
    if lighting and any(each.lower().endswith(PANORAMAS) for each in lighting.skies or ()):
        raise fault(("randomize", "lighting", "skies"), f"{_NO_FILES} Import them at /v1/assets, and use their names.")


def _scene(context: Context, recipe: Recipe) -> Snapshot:
    draft = context.draft
    if recipe.scene in TEMPLATES:
        return build_template(recipe.scene or "", draft.library)
    if recipe.scene not in (None, draft.past.scene_id):
        advice = f"Leave it out, or name a template: {', '.join(TEMPLATES)}."
        raise fault(("scene",), f"{quoted(recipe.scene)} is not the scene in which this was asked. {advice}")
    return draft.snapshot.changed({}, context.view) if recipe.revision is None else draft.past.snapshot(recipe.revision)


def _told(job: Job, folder: str, notes: list[str]) -> str:
    job.raise_if_stopped("data set", "pictures")
    if job.state == "done":
        return f"{job.detail} The files are in {folder}."
    stage = "Making" if job.state == "running" else "Queued"
    return " ".join(
        [
            f"{stage} {job.title[0].lower()}{job.title[1:]}, as job {job.id}. It can be downloaded once it is done.",
            *notes,
        ]
    )
