"""What a transaction has touched and sent."""

from scenewright.reflection.calls import CheckedCall
from scenewright.scene.records import Actor, View

MAX_LOGGED_CALLS = 200


class Journal:
    """The first value of everything that a transaction has changed. The engine supplies the values after."""

    def __init__(self) -> None:
        self.actors: dict[str, Actor | None] = {}
        self.view: View | None = None
        self.calls: list[CheckedCall] = []

    def log(self, calls: list[CheckedCall]) -> None:
        self.calls.extend(calls[: MAX_LOGGED_CALLS - len(self.calls)])

    def absorb(self, inner: "Journal") -> None:
        """Takes over a finished inner transaction, so that rolling this one back covers both."""
        for actor_id, before in inner.actors.items():
            self.actors.setdefault(actor_id, before)
        self.view = self.view or inner.view
        self.log(inner.calls)
