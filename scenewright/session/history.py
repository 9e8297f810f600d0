"""Which edits can be undone and redone."""

from dataclasses import dataclass, field

from rpds import List

from scenewright.store.database import Kind


@dataclass(frozen=True)
class History:
    """Revision numbers of edits, each stack with its top first."""

    done: "List[int]" = field(default_factory=List)
    undone: "List[int]" = field(default_factory=List)

    def after(self, kind: Kind, number: int = 0, steps: int = 1) -> "History":
        if kind == "outside":
            return self
        if kind in ("create", "edit"):
            return History(self.done.push_front(number)) if kind == "edit" else History()
        source, sink = (self.done, self.undone) if kind == "undo" else (self.undone, self.done)
        for _ in range(steps):
            source, sink = source.drop_first(), sink.push_front(next(iter(source)))
        return History(source, sink) if kind == "undo" else History(sink, source)
