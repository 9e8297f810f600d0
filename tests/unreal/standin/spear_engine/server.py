"""SPEAR's server: one worker thread, one frame state that all clients share, and the watchdog.

Two races always fall the awkward way. A free frame passes between any two transactions, unless single-stepping. And
queued calls run only when something waits for them, or once their block has been reported sound, so that a failure
among them shows one step late; `control.keep_up(True)` runs them at once instead.
"""

import os
import selectors
import socket
import sys
import threading
import time
import traceback
from collections import deque
from functools import partial
from itertools import count

from tests.unreal.standin.control import HOST, off_the_game_thread
from tests.unreal.standin.spear_client.spear._wire import Channel
from tests.unreal.standin.spear_engine.entry_points import EntryPoints
from tests.unreal.standin.spear_engine.faults import EngineAssertion, Faults, Journal, check
from tests.unreal.standin.unreal import UnrealError

FRAME = 1 / 30
_FRAME_STEPS = ("begin_frame", "execute_frame", "end_frame")


class Server:
    def __init__(self, engine, commands, port, watchdog, **world_options):
        self.engine, self.faults, self.journal = engine, Faults(), Journal()
        self.phase, self.frame, self.error, self.holding = None, None, False, False
        self.patience, self.eager, self.since, self.logged = watchdog, False, time.monotonic(), 0
        self.queue, self.results, self.tickets = deque(), {}, count(1)
        with engine.lock:
            self.entry_points = EntryPoints(engine, self, **world_options)
        for owner, names in ((self.faults, Faults.COMMANDS), (self.journal, Journal.COMMANDS), (self, self.COMMANDS)):
            commands |= {name: off_the_game_thread(partial(getattr(owner, name))) for name in names}
        self.listener, self.selector = socket.create_server((HOST, port)), selectors.DefaultSelector()
        self.port = self.listener.getsockname()[1]
        self.selector.register(self.listener, selectors.EVENT_READ)
        threading.Thread(target=self._serve, daemon=True).start()

    COMMANDS = ("server_state", "set_watchdog", "keep_up")

    def server_state(self):
        """While `holding`, commands that need the game thread wait. `futures` were never collected."""
        state = {"error": self.error, "holding": self.holding, "frame": self.engine.frame}
        return state | {"futures": len(self.results), "clients": len(self.selector.get_map()) - 1}

    def set_watchdog(self, seconds):
        self.patience = seconds

    def keep_up(self, eager):
        self.eager = eager

    def _serve(self):
        ticked = time.monotonic()
        while True:
            for key, _ in self.selector.select(FRAME):
                self._receive(key.data) if key.data else self._accept()
            now = time.monotonic()
            if self.holding and now - self.since > self.patience:
                self._drain()
                self._fail("The watchdog released the game thread")
                self._release()
            elif not self.holding and now - max(ticked, self.since) >= FRAME:
                with self.engine.lock:
                    self._tick()
                ticked = time.monotonic()

    def _accept(self):
        link, _ = self.listener.accept()
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.selector.register(link, selectors.EVENT_READ, Channel(link))

    def _receive(self, channel):
        try:
            channel.fill()
            while (request := channel.take()) is not None:
                number, mode, name, arguments = request
                self.journal.tally[mode] += 1
                answer = self._on_worker(name, arguments) if mode == "worker" else self._enqueue(mode, name, arguments)
                if mode != "worker" or name in _FRAME_STEPS:  # A ping is not work for the game thread.
                    self.since = time.monotonic()
                channel.send([number, answer])
        except OSError:
            self.selector.unregister(channel.link)
            channel.link.close()

    def _guarded(self, names, work):
        try:
            self.faults.trigger(names)
            result = work()
            self.faults.trigger(names, after=True)
            return result
        except (EngineAssertion, UnrealError) as error:
            self._fail(f"Assertion failed in {names[-1]}: {error}")
        except Exception:
            self._fail(f"A defect of the stand-in, in {names[-1]}: {traceback.format_exc()}")
        if sys.stdin and sys.stdin.isatty():
            print("Press a key to go on", flush=True)
            os.read(sys.stdin.fileno(), 1)
        return ...

    def _fail(self, text):
        self.error = True
        self.journal.failures.append(text)
        self.engine.log.append(f"LogSpear: Error: {text}")
        print(f"[SPEAR] {text}", flush=True)

    def _enqueue(self, mode, name, arguments):
        if not self.error and not self.holding:
            self._fail(f"{name} came outside a frame")
        if self.error:
            return ...
        ticket = next(self.tickets)
        self.queue.append((ticket, mode, name, arguments))
        if mode == "sync" or self.eager:
            self._drain()
        return self.results.pop(ticket) if mode == "sync" else ticket

    def _drain(self):
        while self.queue:
            ticket, mode, name, arguments = self.queue.popleft()
            result = ...
            if not self.error:
                function = self.entry_points.function_in(name, arguments)
                self.journal.ran.append((name, function, mode, self.frame, self.phase))
                result = self._guarded((name, function), partial(self.entry_points.run, name, arguments))
            if mode != "send":
                self.results[ticket] = result

    def _on_worker(self, name, arguments):
        if name in _FRAME_STEPS:
            sound = self._guarded((name,), partial(getattr(self, f"_{name}"), **arguments)) is True
            if self.error:
                self._drain()
                self._release()
            return sound
        facts = {"ping": "ping", "get_current_process_id": os.getpid(), "is_running_commandlet": False}
        facts |= dict.fromkeys(["is_editor", "is_with_editor"], self.engine.editor)
        return facts[name] if name in facts else getattr(self, f"_{name}")(**arguments)

    def _initialize(self):
        self._drain()
        self._release()
        self.phase, self.error = None, False

    def _begin_frame(self):
        if self.error:
            return False
        check(self.phase is None, "Another transaction is open")
        self.engine.lock.acquire()
        self.holding = True
        self._tick()
        self._open()
        return True

    def _execute_frame(self):
        sound = self._leave("begin")
        if self.holding:
            self._tick()
        self.phase = "end"
        return sound

    def _end_frame(self, single_step=False):
        sound = self._leave("end")
        if single_step and sound:
            self._open()
        else:
            self.phase = None
            self._release()
        return sound

    def _leave(self, phase):
        check(self.error or self.phase == phase, f"There is no {phase} block to leave")
        sound = not self.error
        self._drain()
        return sound

    def _open(self):
        self.phase, self.frame = "begin", self.engine.frame
        self.journal.tally["frames"] += 1

    def _release(self):
        if self.holding:
            self.holding = False
            self.engine.lock.release()

    def _tick(self):
        self.engine.tick()
        self.entry_points.after_tick()

    def _get_future_result(self, future):
        self._drain()
        return self.results.pop(future, ...)

    def _get_world_descs(self):
        with self.engine.lock:
            return self.entry_points.worlds.descs()

    def _flush_output_log_messages(self):
        messages = self.engine.log[self.logged :]
        self.logged += len(messages)
        return {"messages": list(messages), "num_evicted": 0}

    def _request_exit(self):
        threading.Timer(0.05, os._exit, [0]).start()
