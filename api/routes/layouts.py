"""A scene's things as a spreadsheet, out and in."""

from typing import Annotated, Literal

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Request, Response
from starlette.datastructures import UploadFile

from api import documents, layouts
from api.conditions import Expected, tag
from api.downloads import attachment
from api.routes import AtRevision, SlowLane, TheService
from scenewright.core.errors import InvalidInput

router = APIRouter(prefix="/v1", tags=["exports"])
_PATH = "/scenes/{id}/layout.csv"
_BODY = {"required": True, "content": {"text/csv": {"schema": {"type": "string", "format": "binary"}}}}


class _Query(layouts.LayoutUpload):
    preview: bool = False


@router.get(_PATH, response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_layout(
    service: TheService,
    lane: SlowLane,
    id: str,
    revision: AtRevision = None,
    decimal: Annotated[Literal["point", "comma"], Query(description="With comma, semicolons part cells.")] = "point",
) -> Response:
    """A row for each thing. The header Scenewright-Notes tells what it could not hold."""
    export, csv, notes = await run_sync(layouts.export_layout, service, id, revision, decimal == "comma", limiter=lane)
    headers = {"Content-Disposition": attachment("{}.csv", export.name), "Scenewright-Revision": str(export.revision)}
    headers |= {"Scenewright-Notes": " ".join(notes)} if notes else {}
    return Response(csv, headers=headers, media_type="text/csv")


@router.post(_PATH, openapi_extra={"requestBody": _BODY})
async def import_layout(
    service: TheService,
    lane: SlowLane,
    request: Request,
    response: Response,
    expected: Expected,
    id: str,
    query: Annotated[_Query, Query()],
) -> documents.ToolResult:
    """Adds or updates a thing for each row, as one revision. The body is the file, or a form with it as `file`."""
    data = await _file_of(request)
    done = await run_sync(layouts.import_layout, service, id, data, query, query.preview, expected, limiter=lane)
    tag(response, done.revision)
    return done


async def _file_of(request: Request) -> bytes:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return await request.body()
    async with request.form(max_files=1) as form:
        if list(form) != ["file"] or not isinstance(file := form["file"], UploadFile):
            raise InvalidInput("Send only the layout, as `curl -F file=@layout.csv` does. Options go in the query.")
        return await file.read()
