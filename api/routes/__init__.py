"""The REST routes, and what they are handed."""

from typing import Annotated

from anyio import CapacityLimiter
from fastapi import Depends
from starlette.requests import HTTPConnection

from api.service import Service


async def _service(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


async def _slow_lane(connection: HTTPConnection) -> CapacityLimiter:
    limiter: CapacityLimiter = connection.app.state.slow_lane
    return limiter


TheService = Annotated[Service, Depends(_service)]
# Threads for work that waits on a model, a solver or the renderer, so that it never uses up those for quick edits.
SlowLane = Annotated[CapacityLimiter, Depends(_slow_lane)]
