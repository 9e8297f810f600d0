"""A scene as files for other programs: a route for each of `exporting.FORMATS`."""

import contextlib
import tempfile
from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Response

from api import downloads, exporting
from api.routes import AtRevision, SlowLane, TheService

router = APIRouter(prefix="/v1", tags=["exports"])
_Cutaway = Annotated[bool, Query(description="For GLB and USD: hide the walls and ceiling that block the saved view.")]
_Actor = Annotated[str | None, Query(max_length=200, description="For BVH: an id or label. By default the first.")]


def _add_route(path: str, kind: exporting.Format) -> None:
    @router.get(
        f"/scenes/{{id}}/{path}",
        name=kind.operation,
        description=kind.description,
        response_class=Response,
        responses={200: {"content": {kind.media_type: {}}}},
    )
    async def export(
        service: TheService,
        lane: SlowLane,
        id: str,
        revision: AtRevision = None,
        cutaway: _Cutaway = False,
        actor: _Actor = None,
    ) -> Response:
        with contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile())
            written = await run_sync(exporting.write, service, id, kind, revision, file, cutaway, actor, limiter=lane)
            on_failure.pop_all()
        headers = {
            "Content-Disposition": downloads.attachment(kind.download, written.name),
            "Scenewright-Revision": str(written.revision),
        }
        return downloads.streamed(file, kind.media_type, headers)


for _path, _kind in exporting.FORMATS.items():
    _add_route(_path, _kind)
