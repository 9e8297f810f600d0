"""What clients have asked for."""

from collections import Counter

from tests.unreal.standin.remote_control.messages import take


class Traffic:
    COMMANDS = ("reset_traffic", "counts", "requests")

    def __init__(self):
        self.reset_traffic()

    def reset_traffic(self):
        self.received, self.connections = [], 0

    def counts(self):
        """`requests` are round trips; `items` counts each part of a batch and each lone request."""
        received = list(self.received)
        items = [item for request in received for item in request.items or [request]]
        functions = (take(item.body or {}, "functionname", "") for item in items)
        return {
            "connections": self.connections,
            "requests": len(received),
            "batches": sum(request.path == "/remote/batch" for request in received),
            "items": len(items),
            "refused": sum(item.status not in (200, None) for item in items),
            "routes": Counter(item.path for item in items),
            "functions": Counter(filter(None, functions)),
        }

    def requests(self):
        """In order of arrival. A body's own keys are in lower case, and `status` is None for what has not run."""
        return [_record(request) | {"headers": request.headers} for request in list(self.received)]


def _record(request):
    body = {"items": [_record(item) for item in request.items]} if request.items else {"body": request.body}
    return {"verb": request.verb, "url": request.url, "status": request.status, **body}
