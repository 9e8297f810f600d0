"""Long work: how far it is, and stopping, resuming or deleting it."""

from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from api.paging import Paged, descending
from api.routes import SlowLane, TheService
from scenewright.jobs.records import State

router = APIRouter(prefix="/v1", tags=["jobs"])


class Job(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    kind: str = Field(description="capture, dataset, exploration, training, motion_training, or tool for any other.")
    scene: str
    revision: int = Field(description="The scene's, when the job was made.")
    title: str
    state: State
    done: int
    total: int = Field(description="A capture's views, or a training's steps. For a tool it is 100.")
    seconds_left: float | None
    detail: str = Field(description="What it is doing, what it made, or why it stopped.")
    result: dict[str, Any] | None


@router.get("/jobs")
def list_jobs(service: TheService, page: Paged, scene: str | None = None) -> list[Job]:
    """The newest first."""
    jobs = page.of(service.jobs.listed(scene), lambda job: descending(job.queued, job.id))
    return [Job.model_validate(each) for each in jobs]


@router.get("/jobs/{id}")
async def get_job(service: TheService, lane: SlowLane, id: str, wait: Annotated[float, Query(ge=0, le=60)] = 0) -> Job:
    """With `wait`, answers once the job is over, or after so many seconds."""
    return Job.model_validate(
        await run_sync(service.jobs.wait, id, wait, limiter=lane) if wait else service.jobs.get(id)
    )


@router.post("/jobs/{id}/cancel")
def cancel_job(service: TheService, id: str) -> Job:
    """What it has made so far is kept, so that it can be resumed."""
    return Job.model_validate(service.jobs.cancel(id))


@router.post("/jobs/{id}/resume")
def resume_job(service: TheService, id: str) -> Job:
    return Job.model_validate(service.jobs.resume(id))


@router.delete("/jobs/{id}", status_code=204)
def delete_job(service: TheService, id: str) -> None:
    """Stops it, and deletes its files."""
    service.jobs.delete(id)
