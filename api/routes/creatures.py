"""Creatures' policies, and how a training is going."""

import functools
from pathlib import Path as File
from typing import Any

import msgspec
from anyio.to_thread import run_sync
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from api.downloads import attachment
from api.routes import SlowLane, TheService
from api.routes.jobs import Job
from api.service import Service
from scenewright.assets.catalogue.creatures import BODIES
from scenewright.assets.creatures.bodies import described, skeleton_of
from scenewright.assets.library import CREATURE, AssetLibrary
from scenewright.characters import stills
from scenewright.characters.creatures import policy, records, training
from scenewright.characters.creatures.course import lessons_of, weights_of
from scenewright.characters.creatures.shelf import Policies
from scenewright.characters.people import orders
from scenewright.core.errors import NotFound, did_you_mean, quoted
from scenewright.render.renderer import Renderer

router = APIRouter(prefix="/v1", tags=["creatures"])
_MOST_POINTS = 400
_PREVIEW = (336, 224)
_NPZ = "application/octet-stream"


def _gives(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


class Creature(BaseModel):
    name: str
    legs: list[str]
    anatomy: dict[str, Any] | None = Field(description="As make_creature takes it. Luxo has none.")
    rewards: dict[str, float] = Field(description="The usual weights.")
    policy: dict[str, Any] | None = Field(description="The record of the one in use: command, seed, steps, scores.")


class CurvePoint(BaseModel):
    steps: int
    seconds: float
    reward: float = Field(description="For a second of its life.")
    reached: float | None = Field(description="The share of its latest goals, while it explores and is shoved.")
    falls: float = Field(description="In a minute of its life.")
    lesson: str


class Training(BaseModel):
    job: Job
    name: str
    command: str
    rewards: dict[str, float]
    lessons: list[str]
    curve: list[CurvePoint] = Field(description=f"Thinned to {_MOST_POINTS} points.")


@router.get("/creatures")
def list_creatures(service: TheService) -> list[Creature]:
    """Every kind that can be trained: the catalogue's, and those that were made."""
    return [_document(service, name, text) for name, text in _bodies(service).items()]


@router.get("/creatures/{name}/policy", **_gives(_NPZ))
def get_policy(service: TheService, name: str) -> Response:
    if not (found := _policies(service).find(skeleton_of(_body(service, name)))):
        raise NotFound(f"The {name} has no policy yet. Train it.")
    return Response(found.encode(), media_type=_NPZ, headers={"Content-Disposition": attachment("{}.npz", name)})


@router.put("/creatures/{name}/policy", openapi_extra={"requestBody": {"content": {_NPZ: {}}, "required": True}})
async def put_policy(service: TheService, name: str, request: Request) -> Creature:
    """The body is a policy file that was trained for this creature. It is used from now on."""
    data = await request.body()

    def keep() -> Creature:
        _policies(service).keep(skeleton_of(text := _body(service, name)), policy.decode(data))
        return _document(service, name, text)

    return await run_sync(keep)


@router.delete("/creatures/{name}/policy", status_code=204)
def delete_policy(service: TheService, name: str) -> None:
    """One of the catalogue's goes back to the policy that it came with."""
    _policies(service).forget(skeleton_of(_body(service, name)))


@router.get("/trainings/{job}")
def get_training(service: TheService, job: str) -> Training:
    order, folder = _training(service, job)
    skeleton, curve = skeleton_of(order.creature), records.curve(folder)
    thinned = curve[:: -max(-(-len(curve) // _MOST_POINTS), 1)][::-1]
    return Training(
        job=Job.model_validate(service.jobs.get(job)),
        name=order.name,
        command=order.command,
        rewards=weights_of(skeleton, order.course.weights),
        lessons=[each.name for each in lessons_of(skeleton, order.course)],
        curve=[CurvePoint(**msgspec.structs.asdict(each)) for each in thinned],
    )


@router.get("/trainings/{job}/preview.webp", **_gives("image/webp"))
async def get_training_preview(service: TheService, lane: SlowLane, job: str) -> Response:
    """Three seconds of the latest checkpoint, as an animation."""

    def draw() -> bytes:
        order, folder = _training(service, job)
        if not (clip := records.clip(folder)):
            raise NotFound(f"Training {job} has made no checkpoint yet. Ask again in a few seconds.")
        return _animation(service.workspace.renderer, service.workspace.library, order.mesh, tuple(clip))

    return Response(await run_sync(draw, limiter=lane), media_type="image/webp")


@router.get("/trainings/{job}/strip.png", **_gives("image/png"))
def get_training_strip(service: TheService, job: str) -> Response:
    """A film strip of the gait, once the training is done."""
    return Response(_file(service, job, records.STRIP), media_type="image/png")


@router.get("/trainings/{job}/policy.npz", **_gives(_NPZ))
def get_training_policy(service: TheService, job: str) -> Response:
    """That of a creature's latest checkpoint, or people's networks once they are done."""
    is_motion = service.jobs.get(job).kind == orders.KIND
    return Response(
        _file(service, job, orders.WEIGHTS if is_motion else records.POLICY),
        media_type=_NPZ,
        headers={"Content-Disposition": attachment("{}.npz", "policy")},
    )


@functools.lru_cache(maxsize=2)
def _animation(renderer: Renderer, library: AssetLibrary, mesh: str, clip: tuple[stills.Still, ...]) -> bytes:
    return stills.animation(list(stills.pictures(renderer, library, mesh, clip, _PREVIEW)), clip)


def _policies(service: Service) -> Policies:
    return Policies(service.workspace.library.folder)


def _bodies(service: Service) -> dict[str, str]:
    library = service.workspace.library
    made = (name for name in library.own() if library.description(name) == CREATURE)
    return BODIES | {name: text for name in made if (text := library.mesh(library.own()[name]).creature)}


def _body(service: Service, name: str) -> str:
    if name not in (bodies := _bodies(service)):
        raise NotFound(
            f"There is no creature {quoted(name)}.{did_you_mean(name, bodies, 'List them for their names.')}"
        )
    return bodies[name]


def _document(service: Service, name: str, text: str) -> Creature:
    skeleton, anatomy = skeleton_of(text), described(text).anatomy
    found = _policies(service).find(skeleton)
    return Creature(
        name=name,
        legs=[leg.name for leg in skeleton.legs],
        anatomy=anatomy and anatomy.model_dump(exclude_defaults=True),
        rewards=weights_of(skeleton, {}),
        policy=found and found.record,
    )


def _training(service: Service, job: str) -> tuple[records.Order, File]:
    if service.jobs.get(job).kind != records.KIND:
        raise NotFound(f"Job {job} is not a training.")
    return training.order_of(service.jobs.order(job)), service.jobs.folder(job)


def _file(service: Service, job: str, name: str) -> bytes:
    try:
        return (service.jobs.folder(job) / name).read_bytes()
    except FileNotFoundError:
        raise NotFound(f"Training {job} has not written its {File(name).name} yet.") from None
