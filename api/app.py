"""The FastAPI application: routes, the stream and the page, behind the guard."""

import importlib
import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api import documents, idempotency, metrics, problems, stream
from api.guard import Guard
from api.limits import Limits
from api.observer import Observer
from api.routes import (
    captures,
    control,
    creatures,
    edits,
    events,
    explorations,
    exports,
    feed,
    history,
    imports,
    jobs,
    keeping,
    layouts,
    motion,
    photos,
    playback,
    scenes,
    session,
    system,
    whatif,
)
from api.service import Service
from api.sessions import Sessions
from tools.catalog import TOOLS

WEB = Path(__file__).resolve().parents[1] / "web"
ROUTERS = tuple(
    each.router
    for each in (
        edits,
        events,
        scenes,
        keeping,
        history,
        photos,
        playback,
        whatif,
        control,
        feed,
        exports,
        imports,
        layouts,
        jobs,
        captures,
        explorations,
        creatures,
        motion,
        session,
        system,
        metrics,
        stream,
    )
)
_SLOW_THREADS = 64


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With a path for each tool, so that generated clients get its argument types."""
        if self.openapi_schema:
            return self.openapi_schema
        schema = super().openapi()
        schema["components"]["schemas"]["Problem"] = documents.Problem.model_json_schema()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{}, {"token": []}]
        for route, operations in schema["paths"].items():
            for operation in (each for method, each in operations.items() if idempotency.takes_key(method, route)):
                operation.setdefault("parameters", []).append(idempotency.PARAMETER)
        path = f"/v1{edits.TOOL_PATH}"
        general = schema["paths"][path]["post"]
        for tool in TOOLS.values():
            operation = {
                **general,
                "summary": tool.name,
                "description": tool.description,
                "operationId": f"tool_{tool.name}",
                "parameters": [each for each in general["parameters"] if each["name"] != "name"],
                "requestBody": {"content": {"application/json": {"schema": tool.schema}}},
            }
            schema["paths"][path.replace("{name}", tool.name)] = {"post": operation}
        return schema


class _Mcp:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes most of a second to import, which neither the start nor the event loop should wait for.
        mcp = await run_sync(importlib.import_module, "api.mcp.http")
        await mcp.handle(scope["app"].state.service, scope["app"].state.slow_lane, scope, receive, send)


def create_app(service: Service) -> FastAPI:
    failure = {
        "description": "A problem",
        "content": {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    app = _App(
        title="Scenewright",
        version=version("scenewright"),
        docs_url=None,  # FastAPI's own pages load from a CDN.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={"4XX": failure, "5XX": failure},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.slow_lane = service, CapacityLimiter(_SLOW_THREADS)
    app.state.import_lane = CapacityLimiter(1)  # An import holds all its files in memory.
    problems.install(app)
    app.state.sessions = Sessions(service.settings.token)
    app.add_middleware(idempotency.Idempotency, service=service)
    app.add_middleware(Limits)
    app.add_middleware(Guard, settings=service.settings, sessions=app.state.sessions)
    app.add_middleware(Observer)
    for router in ROUTERS:
        app.include_router(router)
    app.router.routes.append(Route("/mcp", _Mcp()))
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse the page.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=WEB))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(WEB / "index.html")

    return app
