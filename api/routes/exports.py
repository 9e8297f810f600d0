"""A scene as files for other programs."""

from anyio.to_thread import run_sync
from fastapi import APIRouter, Response

from api.routes import SlowLane, TheService
from scenewright.physics.bodies import gather
from scenewright.scene.cutaway import cut_away

router = APIRouter(prefix="/v1", tags=["exports"])


@router.get("/scenes/{id}/mjcf.zip", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
async def export_mjcf(service: TheService, lane: SlowLane, id: str) -> Response:
    """`scene.xml` and its meshes, in right-handed metres."""

    def export() -> bytes:
        channel = service.channel(id)
        channel.session.catch_up()
        snapshot = channel.session.head.snapshot
        world, labels = (
            gather(snapshot, channel.session.library, whole=True),
            {each.id: each.label for each in snapshot},
        )
        aside = cut_away(snapshot, channel.session.library, snapshot.view.location)
        aside |= {each.id for each in snapshot if each.hidden}
        with channel.working() as work:
            task = "scenewright.exchange.mjcf_export:export"
            (archive,) = service.workspace.simulator.task(
                "mujoco", task, world, labels, snapshot.view, aside, cancel=work.cancel
            )
        return bytes(archive)

    headers = {"Content-Disposition": 'attachment; filename="scene_mjcf.zip"'}
    return Response(await run_sync(export, limiter=lane), media_type="application/zip", headers=headers)
