"""Mishaps that a test can order. With `function`, one waits for a request or a batch that calls that function."""

import threading
import time
from dataclasses import dataclass


@dataclass
class Fault:
    function: str | None = None
    requests: int = 1
    busy_seconds: float | None = None
    before: float = 0
    overtaken: bool = False
    after: float = 0
    stall: bool = False
    drop: bool = False
    die_after: int | None = None


NO_FAULT = Fault()


class Faults:
    COMMANDS = ("busy", "slow", "stall", "drop", "die", "recover", "pending_faults")

    def __init__(self):
        self.lock, self.waiting, self.busy_until, self.recovered = threading.Lock(), [], 0.0, threading.Event()

    def busy(self, requests=1, seconds=0, function=None):
        """Saving or collecting garbage, for so many requests or for so long from the first. A batch counts as one."""
        self._order(Fault(function, requests, busy_seconds=seconds))

    def slow(self, before=0, after=0, overtaken=False, requests=1, function=None):
        """Waits before running, with later requests queued behind unless `overtaken`; or runs and answers late."""
        self._order(Fault(function, requests, before=before, after=after, overtaken=overtaken))

    def stall(self, function=None):
        """Answers nothing from that request on. After `recover`, all that were held up do run."""
        self.recovered.clear()
        self._order(Fault(function, stall=True))

    def drop(self, requests=1, function=None):
        """Runs the request and hangs up."""
        self._order(Fault(function, requests, drop=True))

    def die(self, after=1, function=None):
        """Ends the process after that many items of a batch, or after its last. A lone request is one item."""
        self._order(Fault(function, die_after=after))

    def recover(self):
        with self.lock:
            self.waiting, self.busy_until = [], 0.0
        self.recovered.set()

    def pending_faults(self):
        return len(self.waiting)

    def _order(self, fault):
        with self.lock:
            self.waiting.append(fault)

    def take(self, request):
        """The oldest fault that this request sets off."""
        with self.lock:
            for index, fault in enumerate(self.waiting):
                if fault.function is None or request.calls(fault.function):
                    fault.requests -= 1
                    if fault.requests <= 0:
                        del self.waiting[index]
                    if fault.busy_seconds:
                        self.busy_until = time.monotonic() + fault.busy_seconds
                    return fault
        return NO_FAULT

    def is_busy(self, fault):
        return fault.busy_seconds is not None or time.monotonic() < self.busy_until
