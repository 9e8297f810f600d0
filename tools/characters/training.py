"""The `train` tool, which leaves the learning to a job."""

import shlex
from typing import Annotated, Any

import msgspec
from pydantic import BeforeValidator, Field, model_validator

from scenewright.assets.creatures.bodies import skeleton_of, with_lost, without
from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.assets.names import own_kind, require_asset
from scenewright.characters.creatures import records, training
from scenewright.characters.creatures.course import HOPPING, WALKING, Course, usual_steps, weights_of
from scenewright.characters.extra import require_extra
from scenewright.core.errors import Conflict, InvalidInput, Refused
from scenewright.jobs.queue import Jobs
from scenewright.jobs.records import Job
from tools.arguments import exactly_one
from tools.capturing import followed
from tools.context import Context
from tools.playing import SolverChoice
from tools.quantities import Seed
from tools.registry import Example, Outcome, tool
from tools.values import Number, Strict, Words, not_boolean

MAX_STEPS = 2_000_000_000


class Train(Strict):
    target: Words | None = Field(None, description="A creature in the scene.")
    asset: Words | None = Field(None, description="In place of that, a kind of creature.")
    steps: Annotated[int, Field(ge=1000, le=MAX_STEPS), BeforeValidator(not_boolean)] | None = Field(
        None, description="By default some millions, which take minutes."
    )
    seed: Seed = 0
    rewards: dict[str, Number] = Field(
        {}, description=f"Weights to change. For legs they are {WALKING}, and for Luxo {HOPPING}."
    )
    rough: bool = Field(True, description="Goes on to rough ground.")
    early_termination: bool = Field(True, description="A fall ends an episode.")
    reference: bool = Field(True, description="Luxo imitates a key-framed hop.")
    solver: SolverChoice = "auto"

    @model_validator(mode="after")
    def _one_body(self) -> "Train":
        exactly_one(self, "target", "asset")
        return self


@tool(Example("teach the lizard to walk", {"target": "lizard"}), edits=False, slow=True)
def train(context: Context, args: Train) -> Outcome:
    """Teaches a creature to move, by reinforcement learning. It goes on as a job after the reply, and then serves
    every creature with that body. The catalogue's creatures are trained already."""
    draft, jobs = context.draft, context.jobs
    mesh, subjects = _body(context, args)
    asset = draft.library.mesh(mesh)
    name, skeleton = asset.name.replace("_", " "), skeleton_of(asset.creature)
    mesh = with_lost(draft.library, mesh, ())
    if skeleton.legs and not args.reference:
        raise InvalidInput("Only Luxo has a reference motion to leave out.")
    weights_of(skeleton, args.rewards)
    switches = {"rough": args.rough, "early_termination": args.early_termination, "reference": args.reference}
    course = Course(steps=args.steps or usual_steps(skeleton), seed=args.seed, weights=args.rewards, **switches)
    order = records.Order(
        asset.name, mesh, without(asset.creature, ()), course, args.solver, _command(asset.name, course)
    )
    if jobs is None:
        return Outcome({"steps": course.steps}, subjects, f"The {name} was not trained, since no jobs are run here.")
    require_extra()
    if running := training_of(jobs, skeleton):
        raise Conflict(f"The {name} is being trained already, as job {running.id}. Cancel that first.", job=running.id)
    result: dict[str, Any] = {"state": "It starts when this request ends, and the user is then told how it went."}
    revision_now = context.revision_later()

    def start() -> str:
        """After the commit, as a capture does."""
        scene, revision = draft.past.scene_id, revision_now()
        stored, title = msgspec.json.encode(order), f"Training the {name}"
        job = jobs.submit(records.KIND, stored, scene=scene, revision=revision, title=title, total=course.steps)
        job = followed(context, jobs, job)
        result.update({key: value for key, value in (job.result or {}).items() if key != "summary"})
        result.update(job=job.id, state=job.state, training=f"/v1/trainings/{job.id}")
        return _told(job, name)

    draft.afterwards.append(start)
    return Outcome(result, subjects, is_silent=True)


def training_of(jobs: Jobs, skeleton: Skeleton) -> Job | None:
    """The unfinished one for this body."""
    for job in (each for each in jobs.listed() if each.kind == records.KIND and not each.is_over):
        if skeleton_of(training.order_of(jobs.order(job.id)).creature).fingerprint == skeleton.fingerprint:
            return job
    return None


def _body(context: Context, args: Train) -> tuple[str, tuple[str, ...]]:
    library = context.draft.library
    subjects: tuple[str, ...] = ()
    if args.target:
        actor = context.resolver.one(args.target)
        mesh, label, subjects = actor.mesh and actor.mesh.mesh, actor.label, (actor.id,)
    else:
        own, label = library.own() | context.draft.assets, args.asset or ""
        mesh = own[found.kind] if (found := own_kind(label, own)) else library.build(require_asset(label, own).kind)
    if mesh and library.mesh(mesh).stature:
        raise Refused(
            "People walk already. To teach them other motion, run `scenewright train` on a folder of BVH files."
        )
    if not (mesh and library.mesh(mesh).creature):
        raise Refused(f"The {label} has no muscles to train. Make a creature, or name a luxo, lizard, spider or biped.")
    return mesh, subjects


def _command(name: str, course: Course) -> str:
    words = ["scenewright", "train", name, "--steps", str(course.steps), "--seed", str(course.seed)]
    words += [word for term, weight in course.weights.items() for word in ("--reward", f"{term}={weight:g}")]
    switches = (each for each in ("rough", "early_termination", "reference") if not getattr(course, each))
    return shlex.join([*words, *(f"--no-{each.replace('_', '-')}" for each in switches)])


def _told(job: Job, name: str) -> str:
    job.raise_if_stopped("training", "steps")
    if job.state == "done":
        return job.detail
    stage = "is learning" if job.state == "running" else "is waiting for its turn to learn"
    return f"The {name} {stage} to move, as job {job.id}. That takes some minutes."
