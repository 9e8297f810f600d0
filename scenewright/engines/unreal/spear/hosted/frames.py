"""SPEAR's frame blocks, entered and left by hand so that one can stay open between calls."""

import contextlib
from typing import Any, Literal


class Frames:
    def __init__(self, instance: Any) -> None:
        self._instance = instance
        self._block: Any = None
        self.hold = False
        self.phase: Literal["free", "begin", "end", "held"] = "free"

    @property
    def open(self) -> bool:
        return self.phase in ("begin", "end")

    def begin(self) -> None:
        """Begins the next frame."""
        self.end()
        self._enter(self._instance.begin_frame())
        self.phase = "begin"

    def tick(self, hold: bool) -> None:
        if self.phase != "begin":
            self.begin()
        self._leave()
        self._enter(self._instance.end_frame(single_step=hold))
        self.phase, self.hold = "end", hold

    def end(self) -> None:
        if self.phase == "begin":
            self.tick(False)
        if self.phase == "end":
            self._leave()
            self.phase = "held" if self.hold else "free"

    def release(self) -> None:
        """Lets the engine run freely, also after a single step."""
        self.end()
        if self.phase == "held":
            self.begin()
            self.end()

    def recover(self) -> None:
        """Takes client and server out of their error state, as SPEAR's own MCP server does."""
        with contextlib.suppress(AssertionError):
            self.release()
        self.phase = "free"
        self._instance._engine_service.initialize()

    def _enter(self, block: Any) -> None:
        self.phase = "free"
        block.__enter__()
        self._block = block

    def _leave(self) -> None:
        self.phase = "free"  # SPEAR closes the frame if leaving fails.
        self._block.__exit__(None, None, None)
