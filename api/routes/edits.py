"""Edits without a model: tools, transactions, undo and redo."""

import base64
from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import APIRouter, Body, Query
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from api import documents
from api.reflection import MAX_QUERY, reflection_of
from api.routes import SlowLane, TheService
from api.service import Service
from api.views import scene_document
from tools.catalog import TOOLS, tool_named
from tools.context import Viewpoint
from tools.history import Steps

router = APIRouter(prefix="/v1", tags=["edits"])
TOOL_PATH = "/scenes/{id}/tools/{name}"


@router.get("/tools")
async def list_tools() -> list[documents.ToolDescription]:
    return [
        documents.ToolDescription(
            name=tool.name,
            description=tool.description,
            parameters=tool.schema,
            examples=[example._asdict() for example in tool.examples],
        )
        for tool in TOOLS.values()
    ]


@router.post(TOOL_PATH)
async def call_tool(
    service: TheService,
    lane: SlowLane,
    id: str,
    name: str,
    arguments: Annotated[dict[str, Any] | None, Body()] = None,
    preview: bool = False,
) -> documents.ToolResult:
    """The body is the tool's arguments. Beside them may stand `view`, `selection` and `point`, as in a message."""
    tool, arguments = tool_named(name), arguments or {}
    beside = (documents.Standpoint.model_fields.keys() - tool.schema["properties"].keys()) & arguments.keys()
    try:
        viewpoint = documents.Standpoint.model_validate({key: arguments.pop(key) for key in beside}).viewpoint()
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    done, jpeg = await run_sync(
        lambda: service.call(service.channel(id), name, arguments, viewpoint, preview),
        limiter=lane if tool.slow or service.workspace.connection else None,
    )
    if jpeg:
        done.result["picture"] = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    return done


@router.post("/scenes/{id}/transactions")
def run_transaction(service: TheService, id: str, transaction: documents.Transaction) -> documents.TransactionResult:
    """Reflected calls in one frame: all of them, or none."""
    calls = {"begin": transaction.begin, "end": transaction.end}
    done, _ = service.call(service.channel(id), "call_api", calls, Viewpoint(consent=transaction.consent))
    return documents.TransactionResult(revision=done.revision, changes=done.changes, results=done.result["results"])


@router.post("/scenes/{id}/undo")
def undo(service: TheService, id: str, steps: Steps | None = None) -> documents.Scene:
    return _travel(service, id, "undo", steps)


@router.post("/scenes/{id}/redo")
def redo(service: TheService, id: str, steps: Steps | None = None) -> documents.Scene:
    return _travel(service, id, "redo", steps)


def _travel(service: Service, scene_id: str, tool: str, steps: Steps | None) -> documents.Scene:
    channel = service.channel(scene_id)
    with channel.session.lock:
        service.call(channel, tool, (steps or Steps()).model_dump())
        head = channel.session.head
    return scene_document(channel.session, head)


@router.get("/scenes/{id}/reflection")
def get_reflection(
    service: TheService,
    id: str,
    q: Annotated[str, Query(max_length=MAX_QUERY)] = "",
    limit: Annotated[int | None, Query(ge=1)] = None,
) -> documents.Reflection:
    """Functions and properties that fit `q`, the best 50 first; without `q`, all of them."""
    session = service.channel(id).session
    return reflection_of(session.engine(session.head.snapshot).catalog, q, limit)
