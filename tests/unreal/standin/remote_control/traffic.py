"""What clients have asked for."""

import threading
from collections import Counter, deque

from tests.unreal.standin.remote_control.messages import take

KEPT_ITEMS = 50_000


class Traffic:
    COMMANDS = ("reset_traffic", "counts", "requests")

    def __init__(self):
        self.lock = threading.Lock()
        self.reset_traffic()

    def reset_traffic(self):
        with self.lock:
            self.totals = Counter(connections=0, requests=0, batches=0, items=0, refused=0)
            self.routes, self.functions, self.recent, self.kept = Counter(), Counter(), deque(), 0

    def connect(self):
        with self.lock:
            self.totals.update(connections=1)

    def arrive(self, request):
        parts = request.parts
        with self.lock:
            self.totals.update(requests=1, batches=int(request.path == "/remote/batch"), items=len(parts))
            self.routes.update(part.path for part in parts)
            self.functions.update(filter(None, (take(part.body or {}, "functionname", "") for part in parts)))
            self.recent.append(request)
            self.kept += len(parts)
            while self.kept > KEPT_ITEMS and len(self.recent) > 1:
                self.kept -= len(self.recent.popleft().parts)

    def answered(self, request):
        with self.lock:
            self.totals.update(refused=sum(part.status != 200 for part in request.parts))

    def counts(self):
        """`requests` are round trips; the rest count each part of a batch and each lone request."""
        with self.lock:
            return {**self.totals, "routes": dict(self.routes), "functions": dict(self.functions)}

    def requests(self):
        """The latest, oldest first. A body's own keys are in lower case, and `status` is None for what has not run."""
        with self.lock:
            return [_record(request) | {"headers": request.headers} for request in self.recent]


def _record(request):
    body = {"items": [_record(item) for item in request.items]} if request.items else {"body": request.body}
    return {"verb": request.verb, "url": request.url, "status": request.status, **body}
