"""The editor's ongoing change: a run of edits to one thing shares one undo entry and one late post-edit step."""

import time
from contextlib import ExitStack

CHECK_SECONDS = 0.2


class OngoingChange:
    def __init__(self, engine):
        self.engine, self.key, self.fresh, self.closing = engine, None, False, ExitStack()

    def join(self, obj, member, transaction=None, post_edit=False):
        """Comes before each call or write. Whether a run makes an undo entry is settled by its first edit."""
        self.fresh = True
        if self.key == (obj, member):
            return
        self.finish()
        self.key = (obj, member)
        if post_edit:
            self.closing.callback(self._post_edit, obj, member)
        if transaction:
            self.closing.enter_context(self.engine.transaction(transaction, obj))

    def finish(self):
        self.key = None
        self.closing.close()

    def _post_edit(self, obj, name):
        if obj.valid:
            self.engine.set(obj, name, self.engine.get(obj, name), notify=True)

    def watch(self):
        while True:
            time.sleep(CHECK_SECONDS)
            with self.engine.lock:
                if not self.fresh:
                    self.finish()
                self.fresh = False
