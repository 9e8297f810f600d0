"""A WebSocket over which a client's own loop steps the physics. Each message gets one answer, then its pictures."""

import contextlib
from typing import Annotated, Any, Literal

from anyio import CancelScope, fail_after
from anyio.to_thread import run_sync
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from api import documents, messages
from api.channel import Channel
from api.routes import SlowLane, TheService
from api.service import Service
from scenewright.core.arrays import Pixels
from scenewright.core.errors import Cancelled, InvalidInput, ScenewrightError
from tools.controlling import Controlled, Eye, Setup, Shove
from tools.registry import explained
from tools.run import Run
from tools.values import Number, Strict, Words

router = APIRouter()
_IDLE_SECONDS = 600
_ByActor = Annotated[dict[Words, dict[Words, Number]], Field(max_length=500)]


class Begin(Setup):
    type: Literal["begin"]


class Look(Strict):
    type: Literal["look", "reset"]
    cameras: list[Eye] = Field([], max_length=16)
    reads: list[dict[str, Any]] = Field([], max_length=1000, description="Reflected calls that only read.")


class Advance(Strict):
    type: Literal["step"]
    frames: int = Field(1, ge=1, le=30_000)
    targets: _ByActor = Field({}, description="By robot and joint, in degrees or centimetres. They hold until changed.")
    controls: _ByActor = Field({}, description="By robot and actuator, in the units of the robot's own file.")
    kicks: list[Shove] = Field([], max_length=500)
    cameras: list[Eye] = Field([], max_length=16)
    reads: list[dict[str, Any]] = Field([], max_length=1000)


class Keep(Strict):
    type: Literal["keep"]
    title: Words = "Ran a control loop"


class State(BaseModel):
    type: Literal["state"] = "state"
    time: float
    solver: str
    bodies: dict[str, list[float]] = Field(description="Location, quaternion XYZW, velocity and spin, by id.")
    joints: dict[str, dict[str, tuple[float, float]]] = Field(description="Value and rate, by id and name.")
    actuators: dict[str, list[str]]
    results: list[Any]
    pictures: list[tuple[int, int]] = Field(description="The height and width of each RGB message that follows.")


_INCOMING: TypeAdapter[Begin | Look | Advance | Keep] = TypeAdapter(
    Annotated[Begin | Look | Advance | Keep, Field(discriminator="type")]
)


class _Loop:
    def __init__(self, service: Service, scene_id: str, stack: contextlib.ExitStack) -> None:
        self._service, self._scene, self._stack = service, scene_id, stack
        self._controlled: Controlled | None = None
        self.has_ended = False

    def answer(self, text: str | bytes) -> tuple[BaseModel, list[Pixels]]:
        try:
            return self._answer(_INCOMING.validate_json(text))
        except ValidationError as error:
            failure: ScenewrightError = InvalidInput(explained(error.errors()))
        except ScenewrightError as error:
            failure = error
        self.has_ended |= self._controlled is None or isinstance(failure, Cancelled)
        return documents.Problem(
            title="Error", status=0, detail=str(failure), error=type(failure).__name__, **failure.extra
        ), []

    def _answer(self, message: Begin | Look | Advance | Keep) -> tuple[BaseModel, list[Pixels]]:
        if isinstance(message, Begin) != (self._controlled is None):
            raise InvalidInput("The first message is `begin`, and no other is.")
        if isinstance(message, Begin):
            self._controlled = self._begin(self._service.channel(self._scene), message)
            message = Look(type="look")
        controlled = self._controlled
        assert controlled
        if isinstance(message, Keep):
            self.has_ended, kept = True, controlled.keep(message.title)
            return documents.ToolResult(
                revision=kept.revision, changes=kept.changes, result={}, summary=kept.summary
            ), []
        for eye in message.cameras:  # A step is not taken for a request that then fails.
            controlled.check(eye)
        if isinstance(message, Advance):
            controlled.step(message.frames, message.targets, message.controls, message.kicks)
        elif message.type == "reset":
            controlled.reset()
        state, pictures = controlled.state, [controlled.see(eye) for eye in message.cameras]
        return State(
            time=state.frame.time,
            solver=state.frame.solver,
            bodies=dict(zip(state.ids, state.bodies.tolist(), strict=True)),
            joints={
                key: dict(zip(controlled.joints_of(key), map(tuple, rows.T.tolist()), strict=True))
                for key, rows in state.joints.items()
            },
            actuators=controlled.actuators,
            results=controlled.read(message.reads) if message.reads else [],
            pictures=[(each.shape[0], each.shape[1]) for each in pictures],
        ), pictures

    def _begin(self, channel: Channel, setup: Setup) -> Controlled:
        def on_progress(text: str, fraction: float | None) -> None:
            channel.publish(messages.ProgressEvent(request=None, text=text, fraction=fraction))

        work = self._stack.enter_context(channel.working())
        run = Run(channel.session, self._service.workspace.simulator, cancel=work.cancel, on_progress=on_progress)
        self._stack.enter_context(run)
        self._stack.callback(on_progress, "", None)
        return self._stack.enter_context(Controlled(run, setup))


@router.websocket("/v1/scenes/{id}/control")
async def control(socket: WebSocket, service: TheService, lane: SlowLane, id: str) -> None:
    await socket.accept()
    loop = _Loop(service, id, stack := contextlib.ExitStack())
    try:
        with contextlib.suppress(WebSocketDisconnect, TimeoutError):
            while not loop.has_ended:
                with fail_after(_IDLE_SECONDS):
                    packet = await socket.receive()
                if packet["type"] == "websocket.disconnect":
                    return
                answer, pictures = await run_sync(
                    loop.answer, packet.get("text") or packet.get("bytes") or "", limiter=lane
                )
                await socket.send_text(answer.model_dump_json())
                for pixels in pictures:
                    await socket.send_bytes(pixels.tobytes())
    finally:
        with CancelScope(shield=True), contextlib.suppress(ScenewrightError):
            await run_sync(stack.close, limiter=lane)
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        await socket.close()
