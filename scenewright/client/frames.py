"""Reflected calls written as frame blocks. They are sent together, as one transaction, when `end_frame` is left."""

from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from scenewright.client import documents
from scenewright.client.wire import Thing, plain
from scenewright.core.errors import InvalidInput

_Block = Literal["idle", "begin", "between", "end"]
_Send = Callable[[list[Any], list[Any]], documents.TransactionResult]


class _Frame:
    def __init__(self) -> None:
        self.calls: dict[str, list[Any]] = {"begin": [], "end": []}
        self.results: list[Any] | None = None
        self.error: BaseException | None = None


class Future:
    """A call's result. Within its own frame it can be a target or an argument, and `future["Name"]` is a part of it."""

    __iter__ = None

    def __init__(self, frame: _Frame, index: int, path: tuple[str | int, ...] = ()) -> None:
        self._frame, self._index, self._path = frame, index, path

    def __getitem__(self, key: str | int) -> "Future":
        return Future(self._frame, self._index, (*self._path, key))

    def get(self) -> Any:
        if self._frame.error:
            raise InvalidInput(f"This call's frame was rolled back: {self._frame.error}")
        if self._frame.results is None:
            raise InvalidInput(
                "This call has not been sent. Its result is there once the end_frame block has been left."
            )
        found = self._frame.results[self._index]
        for key in self._path:
            found = found[key]
        return found

    def _within(self, frame: _Frame) -> Any:
        return {"result": self._index, "path": list(self._path)} if frame is self._frame else self.get()


class RemoteObject:
    """`thing.Function(Name=value)` queues a call, and gives its `Future`."""

    def __init__(self, frames: "Frames", target: Thing | Future) -> None:
        self._frames, self._target = frames, target

    def __getattr__(self, function: str) -> Callable[..., Future]:
        if function.startswith("_"):
            raise AttributeError(function)
        return lambda **args: self._frames.queue({"target": self._target, "function": function, "args": args})

    def get_property(self, name: str) -> Future:
        return self._frames.queue({"target": self._target, "property": name})

    def set_property(self, name: str, value: Any) -> Future:
        return self._frames.queue({"target": self._target, "property": name, "value": value})


class Frames:
    def __init__(self, send: _Send) -> None:
        self._send, self._frame = send, _Frame()
        self._block: _Block = "idle"

    @contextmanager
    def begin(self) -> Generator[None, None, None]:
        if self._block != "idle":
            raise InvalidInput("begin_frame was called twice. Follow each begin_frame block with an end_frame block.")
        self._frame = _Frame()
        with self._entered("begin", "between"):
            yield

    @contextmanager
    def end(self) -> Generator[None, None, None]:
        if self._block != "between":
            raise InvalidInput("end_frame must directly follow a begin_frame block.")
        with self._entered("end", "idle"):
            yield
            self._frame.results = self._send(*self._frame.calls.values()).results

    def queue(self, call: dict[str, Any]) -> Future:
        if self._block not in ("begin", "end"):
            raise InvalidInput("Calls belong inside a begin_frame or end_frame block.")
        future = Future(self._frame, sum(map(len, self._frame.calls.values())))
        self._frame.calls[self._block].append(self._encoded(call, call.get("property", "")))
        return future

    def _encoded(self, value: Any, key: str) -> Any:
        if isinstance(value, RemoteObject):
            return self._encoded(value._target, key)
        if isinstance(value, Future):
            return value._within(self._frame)
        if isinstance(value, Mapping):
            return {name: self._encoded(each, key if name == "value" else name) for name, each in value.items()}
        return [self._encoded(each, key) for each in value] if isinstance(value, list) else plain(value, key)

    @contextmanager
    def _entered(self, block: _Block, following: _Block) -> Generator[None, None, None]:
        self._block = block
        try:
            yield
        except BaseException as error:
            self._block, self._frame.error = "idle", error
            raise
        self._block = following
