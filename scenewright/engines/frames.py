"""Frames written as paired `with` blocks, as in SPEAR.

frames = Frames(engine)
lamp = frames.object("a7")
with frames.begin_frame():
    lamp.K2_SetActorLocation(NewLocation={"X": 0, "Y": 0, "Z": 80})
with frames.end_frame():
    where = lamp.call_async.K2_GetActorLocation()
print(where.get())
"""

from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

from scenewright.core.errors import InvalidInput, ScenewrightError
from scenewright.engines.engine import Engine
from scenewright.reflection.calls import Call

_State = Literal["idle", "begin", "between", "end"]
_PENDING = object()


class Future:
    """The result of an asynchronous call, which is sent with the next synchronous one or when its block ends."""

    def __init__(self, frames: "Frames") -> None:
        self._frames = frames
        self._value: Any = _PENDING
        self._error: BaseException | None = None

    def get(self) -> Any:
        if self._value is _PENDING and self._error is None:
            self._frames.flush()
        if self._error:
            raise InvalidInput(f"This call's frame was rolled back: {self._error}")
        return self._value


class Frames:
    """Drives an engine one frame at a time. An error in either block rolls back the whole frame."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._state: _State = "idle"
        self._open = ExitStack()
        self._queued: list[tuple[Call, Future]] = []
        self._futures: list[Future] = []
        self._failure: ScenewrightError | None = None

    def object(self, path: str) -> "RemoteObject":
        """An actor id, `id.Component`, class or asset path, whose functions can be called as methods."""
        return RemoteObject(self, path)

    @contextmanager
    def begin_frame(self) -> Generator[None, None, None]:
        """Calls in this block run before the tick."""
        if self._state != "idle":
            raise InvalidInput("begin_frame was called twice. Follow each begin_frame block with an end_frame block.")
        self._open.enter_context(self.engine.frame())
        with self._block("begin"):
            yield
        self._state = "between"

    @contextmanager
    def end_frame(self, single_step: bool = False) -> Generator[None, None, None]:
        """Calls in this block run after the tick, and only read. `single_step` then holds the engine."""
        if self._state != "between":
            raise InvalidInput("end_frame must directly follow a begin_frame block.")
        with self._block("end"):
            self.engine.advance(single_step=single_step)
            yield
        self._state, self._futures = "idle", []
        self._open.close()

    def step(self, num_frames: int = 1, single_step: bool = False) -> None:
        """Runs empty frames. Without `single_step` this releases a held engine."""
        for _ in range(num_frames):
            self.engine.submit([], single_step=single_step)

    def call(self, call: Call) -> Any:
        return self.call_async(call).get()

    def call_async(self, call: Call) -> Future:
        if self._state not in ("begin", "end"):
            raise InvalidInput("Calls belong inside a begin_frame or end_frame block.")
        future = Future(self)
        self._queued.append((call, future))
        self._futures.append(future)
        return future

    def flush(self) -> None:
        """Sends the queued calls. Do this before a bulk method of the engine that must see their effect."""
        if self._failure:
            raise self._failure
        queued, self._queued = self._queued, []
        if queued:
            try:
                results = self.engine.send([call for call, _ in queued])
            except ScenewrightError as error:
                self._failure = error  # Catching it does not save the frame: part of the batch may have run.
                raise
            for (_, future), result in zip(queued, results, strict=True):
                future._value = result

    @contextmanager
    def _block(self, state: _State) -> Generator[None, None, None]:
        self._state = state
        try:
            yield
            self.flush()
        except BaseException as error:
            for future in self._futures:
                future._error = error
            self._state, self._queued, self._futures, self._failure = "idle", [], [], None
            self._open.__exit__(type(error), error, error.__traceback__)
            raise


class _Caller:
    def __init__(self, path: str, send: Callable[[Call], Any]) -> None:
        self.path, self._send = path, send

    def __getattr__(self, function: str) -> Callable[..., Any]:
        if function.startswith("_"):
            raise AttributeError(function)
        return lambda **args: self._send({"target": self.path, "function": function, "args": args})

    def get_property(self, name: str) -> Any:
        return self._send({"target": self.path, "property": name})

    def set_property(self, name: str, value: Any) -> Any:
        return self._send({"target": self.path, "property": name, "value": value})


class RemoteObject(_Caller):
    """`thing.Function(Name=value)` returns the result, and `thing.call_async.Function(...)` a `Future`."""

    def __init__(self, frames: Frames, path: str) -> None:
        super().__init__(path, frames.call)
        self.call_async = _Caller(path, frames.call_async)
