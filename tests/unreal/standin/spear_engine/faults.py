"""What the engine has been asked to do, and the mishaps that a test can order. Each public method is a command.

`function` is a reflected function ("SetActorScale3D"), an SpFunction ("read_pixels"), a method of `unreal_service`
("spawn_actor") or a step of a frame ("begin_frame", "execute_frame", "end_frame"); None is any of them. `nth` counts
from when the fault was ordered.
"""

import os
import sys
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass


class EngineAssertion(Exception):
    """A failed SP_ASSERT: the server enters its error state."""


def check(condition, reason):
    if not condition:
        raise EngineAssertion(reason)


def crash(reason):
    print(f"Unhandled exception: {reason}", file=sys.stderr, flush=True)
    os._exit(139)


@dataclass
class Fault:
    function: str | None
    nth: int
    action: object
    after: bool = False
    lasting: bool = False


class Faults:
    COMMANDS = ("slow", "stall", "assert_in", "die", "recover", "pending_faults")

    def __init__(self):
        self._waiting, self._recovered = [], threading.Event()

    def slow(self, seconds, function=None, nth=1, lasting=False):
        """The call waits before it runs, and all else waits behind it. If `lasting`, so does each later one."""
        self._waiting.append(Fault(function, nth, lambda: time.sleep(seconds), lasting=lasting))

    def stall(self, function=None, nth=1):
        """Nothing is answered from that call on. After `recover`, all that was held up does run."""
        self._recovered.clear()
        self._waiting.append(Fault(function, nth, self._recovered.wait))

    def assert_in(self, function, nth=1, after=False):
        """An assertion fails before the call has any effect, or `after` it has had all of it."""
        self._waiting.append(Fault(function, nth, lambda: check(False, f"An ordered failure in {function}"), after))

    def die(self, function=None, nth=1, after=False):
        """The process ends before the call, or `after` it but without answering."""
        self._waiting.append(Fault(function, nth, lambda: os._exit(137), after))

    def recover(self):
        self._waiting = []
        self._recovered.set()

    def pending_faults(self):
        return len(self._waiting)

    def trigger(self, names, after=False):
        for fault in list(waiting := self._waiting):
            if fault.after == after and (fault.function is None or fault.function in names):
                fault.nth -= 1
                if fault.nth <= 0:
                    if not fault.lasting:
                        waiting.remove(fault)
                    fault.action()


class Journal:
    COMMANDS = ("counts", "calls", "assertions", "reset_counts")

    def __init__(self):
        self.reset_counts()

    def reset_counts(self):
        self.tally, self.ran, self.failures = Counter(), deque(maxlen=200_000), []

    def counts(self):
        """Frame transactions begun, and calls received by mode. `worker` has frame steps and futures collected."""
        return {name: self.tally[name] for name in ("frames", "sync", "async", "send", "worker")}

    def calls(self, function=None):
        """The game thread's calls, in order. `frame` is the same for both phases of one transaction."""
        fields = ("entry_point", "function", "mode", "frame", "phase")
        return [dict(zip(fields, call, strict=True)) for call in list(self.ran) if function in (None, *call[:2])]

    def assertions(self):
        """The text of each failed assertion, which a client never gets."""
        return list(self.failures)
