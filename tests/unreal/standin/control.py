"""A stand-in's process, and the side channel through which a test plays the person at the editor and sees the truth.

A transport's module ends with `serve(start)`, where `start(engine, commands, options)` begins listening on
`options.port` in a thread of its own and returns the port. It may add to `commands`, a dict of functions over JSON
values. They run holding `engine.lock`, unless marked `@off_the_game_thread`.

    with StandIn("tests.unreal.standin.remote_control", folder, level="Apartment") as unreal:
        connect(unreal.port)
        unreal.control.move("SM_Chair_02", location={"X": 50})      # any command, by name; see unreal/person.py
        unreal.restart()
"""

import argparse
import json
import socket
import socketserver
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parents[3]


class ControlError(Exception):
    pass


def off_the_game_thread(command):
    """Marks a command that must answer even while the game thread is held."""
    command.unlocked = True
    return command


class ControlServer(socketserver.ThreadingTCPServer):
    """One line of JSON each way for each connection."""

    allow_reuse_address = daemon_threads = True

    def __init__(self, engine, port=0):
        from tests.unreal.standin.unreal.person import commands_for

        super().__init__((HOST, port), _Handler)
        self.engine, self.commands, self.port = engine, commands_for(engine), self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def run(self, name, args, kwargs):
        command = self.commands[name]
        if getattr(command, "unlocked", False):
            return command(*args, **kwargs)
        with self.engine.lock:
            return command(*args, **kwargs)


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        try:
            answer = json.dumps({"result": self.server.run(*json.loads(self.rfile.readline()))})
        except Exception as error:
            answer = json.dumps({"error": f"{type(error).__name__}: {error}"})
        self.wfile.write(answer.encode() + b"\n")


class Control:
    """Calls any command as a method."""

    def __init__(self, port):
        self.port = port

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._send, name)

    def _send(self, name, /, *args, **kwargs):
        with socket.create_connection((HOST, self.port), timeout=120) as link, link.makefile("rb") as lines:
            link.sendall(json.dumps([name, args, kwargs]).encode() + b"\n")
            answer = json.loads(lines.readline())
        if "error" in answer:
            raise ControlError(answer["error"])
        return answer["result"]


def serve(start, ticking=True):
    """The main function of a stand-in process. `ticking` runs frames freely, whenever the game thread is not held.

    `options` has level, editor, actors, port, and whatever else was given to `StandIn`.
    """
    from tests.unreal.standin.unreal import Engine

    options = argparse.Namespace(**json.loads(sys.argv[1]))
    engine = Engine(options.level, editor=options.editor, project=options.project, actors=options.actors)
    control = ControlServer(engine, options.control_port)
    port = start(engine, control.commands, options)
    if ticking:
        threading.Thread(target=_tick_forever, args=(engine,), daemon=True).start()
    print(json.dumps([port, control.port]), flush=True)
    sys.stdout = sys.stderr
    sys.stdin.read()  # Ends with the test process, however that ends.


def _tick_forever(engine):
    while True:
        time.sleep(1 / 30)
        with engine.lock:
            engine.tick()


class StandIn:
    """A running stand-in process. It keeps its ports and its project folder through a restart."""

    def __init__(self, module, project, level="Apartment", editor=True, actors=2000, **options):
        self.module, self.project, self.port, self.control = module, Path(project), 0, Control(0)
        self.options = {"project": str(project), "level": level, "editor": editor, "actors": actors, **options}
        self.start()

    def start(self, **options):
        self.options |= {"port": self.port, "control_port": self.control.port, **options}
        command = [sys.executable, "-m", self.module, json.dumps(self.options)]
        self.process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        ready = self.process.stdout.readline()
        if not ready:
            self.kill()
            raise ControlError(f"{self.module} ended before it was listening")
        self.port, self.control.port = json.loads(ready)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def restart(self, **options):
        self.kill()
        self.start(**options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


if __name__ == "__main__":
    serve(lambda engine, commands, options: 0)  # The engine with no transport.
