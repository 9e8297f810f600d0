"""The client's frame state, and the three ways of making a call on the game thread."""

import os
from contextlib import contextmanager

from ._log import fail, log
from ._values import Future

_IN_BLOCK = ("executing_begin_frame", "executing_end_frame")
_HELD = "request_begin_next_frame"


class EngineService:
    def __init__(self, client):
        self._client, self._frame_state = client, None

    def initialize(self):
        assert self._frame_state in (None, "idle", "error")
        self._frame_state = "idle"
        self._client.call("worker", "initialize", {})

    def is_server_local(self):
        return "SPEAR_STANDIN_REMOTE" not in os.environ

    def step(self, num_frames=1, single_step=False):
        for _ in range(num_frames):
            with self.begin_frame():
                pass
            with self.end_frame(single_step=single_step):
                pass

    @contextmanager
    def begin_frame(self):
        state = self._frame_state
        if state not in ("idle", _HELD):
            if state == "executing_begin_frame":
                self._abandon("execute_frame", "end_frame")
            elif state in ("executing_frame", "executing_end_frame"):
                self._abandon("end_frame")
            fail(f"A frame cannot begin in the state {state}")
        if state == "idle":
            self._frame_state = "request_begin_frame"
            self._advance("begin_frame")
        self._frame_state = "executing_begin_frame"
        with self._closing("execute_frame", "end_frame"):
            yield
            assert self._frame_state == "executing_begin_frame"
        self._advance("execute_frame", "end_frame")
        self._frame_state = "executing_frame"

    @contextmanager
    def end_frame(self, single_step=False):
        with self._closing("end_frame"):
            assert self._frame_state == "executing_frame"
            self._frame_state = "executing_end_frame"
            yield
            assert self._frame_state == "executing_end_frame"
        self._advance("end_frame", single_step=single_step)
        self._frame_state = _HELD if single_step else "idle"

    @contextmanager
    def _closing(self, *steps):
        """Only an Exception closes the frame. If closing fails too, the state never reaches "error"."""
        try:
            yield
        except Exception as error:
            log("Exception: ", error)
            self._abandon(*steps)
            raise

    def _advance(self, step, *clean_up, **arguments):
        with self._closing(*clean_up):
            if not self._on_worker(step, **arguments):
                fail(f"The server is in its error state at {step}")

    def _abandon(self, *steps):
        for step in steps:
            self._on_worker(step)
        self._frame_state = "error"

    def _on_worker(self, name, /, **arguments):
        if self._frame_state in (None, "error", _HELD):
            fail(f"No call can be made in the state {self._frame_state}")
        return self._client.call("worker", name, arguments)

    def _on_game_thread(self, mode, name, arguments, convert=None, default=None):
        if self._frame_state not in _IN_BLOCK:
            self._abandon(*["end_frame"] * (self._frame_state == "executing_frame"))
            fail(f"{name} is only allowed in a begin_frame() or end_frame() block")

        def finish(value):
            value = default if value is ... else value
            return convert(value) if convert else value

        answer = self._client.call(mode, name, arguments)
        if mode == "async":
            return Future(lambda: finish(self._on_worker("get_future_result", future=answer)))
        return finish(answer) if mode == "sync" else None
