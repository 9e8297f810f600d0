"""Motion: holding a run while it goes, and reading one back."""

from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from api import documents
from api.routes import PNG, PictureSize, RevisionNumber, SlowLane, TheService
from api.views import playback_document
from scenewright.core.rotations import quat_to_rotator
from scenewright.session.playback import Stick
from tools.characters.kinds import Pace
from tools.values import Number, Rotator, Strict, Vector

router = APIRouter(prefix="/v1", tags=["motion"])


class Pose(BaseModel):
    location: Vector
    rotation: Rotator


class MotionFrame(BaseModel):
    time: float
    poses: dict[str, Pose] = Field(description="By id, of the actors that have moved so far.")
    joints: dict[str, list[float]] = Field(description="By id, in the order of the actor's `joints`.")


class Steering(Strict):
    heading: Number | None = Field(None, description="A yaw in degrees. Left out, the person stands.")
    pace: Pace = "walk"
    end: bool = Field(False, description="Stops the person, and keeps the walk.")


@router.post("/scenes/{id}/steering", status_code=204)
def steer_person(service: TheService, id: str, steering: Steering) -> None:
    """While the steer tool runs without moves. It ends by itself after five seconds without one of these."""
    service.channel(id).session.playback.steer(None if steering.end else Stick(steering.heading, steering.pace))


@router.get("/scenes/{id}/playback")
def get_playback(service: TheService, id: str) -> documents.Playback:
    return playback_document(service.channel(id).session)


@router.post("/scenes/{id}/playback")
def control_playback(service: TheService, id: str, control: documents.PlaybackControl) -> documents.Playback:
    """Holds the physics that is running in this scene, or lets it go on. `cancel` ends it."""
    session = service.channel(id).session
    session.playback.control(control.action, control.frames)
    return playback_document(session)


@router.get("/scenes/{id}/revisions/{number}/motion")
def get_motion(service: TheService, id: str, number: RevisionNumber) -> list[MotionFrame]:
    """The frames of the physics that led to a revision."""
    return [
        MotionFrame(
            time=frame.time,
            poses={
                actor_id: Pose(location=Vector.of(location.tolist()), rotation=Rotator.of(quat_to_rotator(quat)))
                for actor_id, location, quat in zip(frame.ids, frame.locations, frame.quats, strict=True)
            },
            joints={actor_id: list(values) for actor_id, values in frame.joints.items()},
        )
        for frame in service.channel(id).session.past.motion(number).frames
    ]


@router.get("/scenes/{id}/revisions/{number}/motion/view.png", response_class=Response, responses=PNG)
async def get_motion_picture(
    service: TheService,
    lane: SlowLane,
    id: str,
    number: RevisionNumber,
    size: PictureSize,
    time: Annotated[float, Query(ge=0)] = 0,
) -> Response:
    def draw() -> bytes:
        channel = service.channel(id)
        return service.picture(channel, *size, channel.session.past.motion(number).at(time), is_past=True)

    return Response(await run_sync(draw, limiter=lane), media_type="image/png")
