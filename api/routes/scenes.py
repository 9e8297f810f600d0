"""Scenes: making, reading, drawing and talking to them."""

from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Response

from api import documents
from api.routes import SlowLane, TheService
from api.views import scene_document, turn_document
from scenewright.render.renderer import MAX_SIDE, MIN_SIDE
from scenewright.scene.templates import TEMPLATES

router = APIRouter(prefix="/v1", tags=["scenes"])
_Side = Annotated[int | None, Query(ge=MIN_SIDE, le=MAX_SIDE)]
_Limit = Annotated[int, Query(ge=1, le=10_000)]


@router.get("/templates")
async def list_templates() -> list[documents.Template]:
    return [documents.Template(name=name, description=description) for name, description in TEMPLATES.items()]


@router.get("/scenes")
def list_scenes(service: TheService) -> list[documents.SceneSummary]:
    """The most recently changed first."""
    return [documents.SceneSummary.model_validate(row._asdict()) for row in service.workspace.store.scenes()]


@router.post("/scenes", status_code=201)
def create_scene(service: TheService, response: Response, scene: documents.NewScene | None = None) -> documents.Scene:
    scene = scene or documents.NewScene()
    session = service.workspace.create(scene.template, scene.name)
    response.headers["Location"] = f"/v1/scenes/{session.id}"
    return scene_document(session, session.head)


@router.get("/scenes/{id}")
def get_scene(
    service: TheService,
    id: str,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int | None, Query(ge=0)] = None,
) -> documents.Scene:
    """All actors, unless `offset` or `limit` asks for a page of them."""
    session = service.channel(id).session
    return scene_document(session, session.head, offset, limit)


@router.get("/scenes/{id}/history")
def get_history(service: TheService, id: str, limit: _Limit = 100) -> list[documents.Revision]:
    """Revisions, the newest first."""
    session = service.channel(id).session
    with session.lock:
        standing, rows = set(session.head.history.done), service.workspace.store.revisions(id, limit)
    return [
        documents.Revision(
            revision=row.number,
            kind=row.kind,
            title=row.title,
            time=row.time,
            undone=row.kind == "edit" and row.number not in standing,
        )
        for row in rows
    ]


@router.get("/scenes/{id}/view.png", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def get_picture(
    service: TheService, lane: SlowLane, id: str, width: _Side = None, height: _Side = None
) -> Response:
    """The latest revision from the saved view: 960 × 540, or 16:9 if only one side is given."""
    width = width or (min(round(height * 16 / 9), MAX_SIDE) if height else 960)
    size = width, height or max(round(width * 9 / 16), MIN_SIDE)
    png, revision = await run_sync(lambda: service.picture(service.channel(id), *size), limiter=lane)
    return Response(png, media_type="image/png", headers={"Scenewright-Revision": str(revision)})


@router.post("/scenes/{id}/messages")
async def send_message(service: TheService, lane: SlowLane, id: str, message: documents.Message) -> documents.Reply:
    """Carries out a request in words. Only the status `done` changes the scene."""
    return (await run_sync(lambda: service.ask(service.channel(id), message), limiter=lane)).reply


@router.get("/scenes/{id}/messages")
def get_conversation(service: TheService, id: str, limit: _Limit = 100) -> list[documents.Turn]:
    """The latest turns, the oldest first."""
    return [turn_document(row) for row in service.workspace.store.turns(service.channel(id).session.id, limit)]


@router.post("/scenes/{id}/cancel")
def cancel(service: TheService, id: str) -> documents.Stopped:
    """Stops the scene's running requests and tools, which then change nothing."""
    return documents.Stopped(stopped=service.channel(id).cancel())
