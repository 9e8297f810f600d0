"""The REST routes, and what they are handed."""

from typing import Annotated, Any

from anyio import CapacityLimiter
from fastapi import Depends, Path, Query
from starlette.requests import HTTPConnection

from api.service import Service
from scenewright.render.renderer import MAX_SIDE, MIN_SIDE

PNG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/png": {}}}}
RevisionNumber = Annotated[int, Path(ge=0, le=2**53)]
AtRevision = Annotated[int | None, Query(ge=0, le=2**53, description="By default the latest.")]
_Side = Annotated[int | None, Query(ge=MIN_SIDE, le=MAX_SIDE)]


async def _service(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


async def _slow_lane(connection: HTTPConnection) -> CapacityLimiter:
    limiter: CapacityLimiter = connection.app.state.slow_lane
    return limiter


async def _picture_size(width: _Side = None, height: _Side = None) -> tuple[int, int]:
    width = width or (min(round(height * 16 / 9), MAX_SIDE) if height else 960)
    return width, height or max(round(width * 9 / 16), MIN_SIDE)


PictureSize = Annotated[tuple[int, int], Depends(_picture_size)]
TheService = Annotated[Service, Depends(_service)]
# Threads for work that waits on a model, a solver or the renderer, so that it never uses up those for quick edits.
SlowLane = Annotated[CapacityLimiter, Depends(_slow_lane)]
