"""The editor's undo stack. An entry holds only the objects that were recorded in it, as they were at that moment."""

from contextlib import contextmanager


class History:
    def __init__(self):
        self.done, self.undone, self.depth, self.description, self.records = [], [], 0, "", {}

    def begin(self, description):
        if not self.depth:
            self.description, self.records = description, {}
        self.depth += 1
        return self.depth - 1

    def record(self, obj, existed=True):
        if self.depth and obj not in self.records:
            self.records[obj] = (existed, obj.state())

    def end(self):
        depth, self.depth = self.depth, max(self.depth - 1, 0)
        if depth == 1 and any(before != (obj.valid, obj.state()) for obj, before in self.records.items()):
            self.done.append((self.description, self.records))
            self.undone.clear()
        return depth

    def cancel(self):
        """Forgets the whole open entry, and reverts nothing."""
        self.depth = 0

    @contextmanager
    def scope(self, description, *objects):
        self.begin(description)
        try:
            for obj in objects:
                obj.modify()
            yield
        finally:
            self.end()

    def undo(self):
        return self._swap(self.done, self.undone)

    def redo(self):
        return self._swap(self.undone, self.done)

    def _swap(self, source, target):
        if self.depth or not source:
            return None
        description, records = source.pop()
        target.append((description, {obj: (obj.valid, obj.state()) for obj in records}))
        for obj, (valid, state) in records.items():
            obj.restore(state)
            obj.set_valid(valid)
            obj.package.dirty = True
        return description
