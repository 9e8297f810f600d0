"""Learning how people move from BVH files, and the networks that are in use."""

import json
from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import APIRouter, Form, Request, Response, UploadFile

from api.downloads import attachment
from api.routes import TheService
from api.routes.jobs import Job
from scenewright.assets.files import write_atomically
from scenewright.characters.people import networks, shelf
from scenewright.core.errors import InvalidInput

router = APIRouter(prefix="/v1", tags=["people"])
_NPZ = "application/octet-stream"


@router.post("/trainings", status_code=202)
async def train_motion(
    service: TheService,
    request: Request,
    response: Response,
    file: list[UploadFile],
    mapping: Annotated[str, Form(description="JSON: the files' joint for some of our bones.")] = "{}",
    hold_out: Annotated[list[str] | None, Form(description="Clips to test on, and not to learn from.")] = None,
    effort: Annotated[float, Form(description="Multiplies the steps of training.")] = 1.0,
    seed: Annotated[int, Form(ge=0, lt=2**32)] = 0,
    scene: Annotated[str | None, Form(description="Whose page shows the job. By default the latest.")] = None,
) -> Job:
    """Learns people's motion from BVH files, which may be gzipped. The files are checked before a job is made."""

    def start() -> Job:
        from scenewright.characters.people import orders, training

        try:
            named = orders.checked_mapping(json.loads(mapping))
        except (ValueError, RecursionError):
            raise InvalidInput('The mapping is not JSON. It looks like {"Head": "skull"}.') from None
        clips = orders.clips_in(((each.filename or "", each.file.read()) for each in file), named)
        session = service.channel(scene or service.latest_scene()).session
        order = orders.encoded(clips, hold_out or (), effort, seed)
        return Job.model_validate(training.start(service.jobs, session.id, session.head.revision, order))

    job = await run_sync(start, limiter=request.app.state.import_lane)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@router.get("/motion")
def get_motion_record(service: TheService) -> dict[str, Any]:
    """How the networks in use were made, and how well they did."""
    return shelf.matcher_in(service.workspace.library.folder).record


@router.get("/motion/weights", response_class=Response, responses={200: {"content": {_NPZ: {}}}})
def get_motion_weights(service: TheService) -> Response:
    data = shelf.matcher_in(service.workspace.library.folder).encode()
    return Response(data, media_type=_NPZ, headers={"Content-Disposition": attachment("{}.npz", "motion")})


@router.put("/motion/weights", openapi_extra={"requestBody": {"content": {_NPZ: {}}, "required": True}})
async def put_motion_weights(service: TheService, request: Request) -> dict[str, Any]:
    """The body is a file that a training wrote. It moves all people from now on."""
    data = await request.body()

    def keep() -> dict[str, Any]:
        record = networks.decode(data).record
        write_atomically(shelf.own_path(service.workspace.library.folder), data)
        return record

    return await run_sync(keep)


@router.delete("/motion/weights", status_code=204)
def delete_motion_weights(service: TheService) -> None:
    """Goes back to the networks that Scenewright came with."""
    shelf.own_path(service.workspace.library.folder).unlink(missing_ok=True)
