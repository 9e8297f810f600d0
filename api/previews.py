"""A request that has been carried out on a draft, and waits to be accepted or discarded."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass

from api import documents, messages
from scenewright.core.errors import Conflict, quoted
from tools.run import Run


@dataclass(frozen=True)
class Pending:
    run: Run
    document: documents.Preview
    turn: documents.Turn | None = None  # None for a tool that was called directly


def preview_of(run: Run) -> documents.Preview | None:
    if not (run.awaits_acceptance and run.receipt):
        return None
    return documents.Preview(id=secrets.token_hex(6), summary=run.receipt.summary, changes=run.receipt.changes)


class Previews:
    """A scene has at most one, since all its viewers see it."""

    def __init__(self, publish: Callable[[messages.PreviewEvent], None]) -> None:
        self._publish, self._lock = publish, threading.Lock()
        self.pending: Pending | None = None

    def offer(self, pending: Pending | None) -> None:
        """Any earlier one is discarded."""
        with self._lock:
            old, self.pending = self.pending, pending
            if old or pending:
                self._publish(messages.PreviewEvent(preview=pending.document if pending else None))
        if old:
            old.run.discard()

    def find(self, preview_id: str) -> Pending:
        if (pending := self.pending) is None or pending.document.id != preview_id:
            raise Conflict(
                f"The preview {quoted(preview_id)} is not open. It was accepted or discarded, or a later request, "
                "edit or restart ended it. Ask again."
            )
        return pending

    def take(self, preview_id: str) -> Pending:
        """The caller must then accept or discard its run."""
        with self._lock:
            pending, self.pending = self.find(preview_id), None
            self._publish(messages.PreviewEvent(preview=None))
        return pending
