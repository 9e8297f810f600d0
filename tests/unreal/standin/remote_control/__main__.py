"""The HTTP server. Its one argument is the JSON object of options that `RemoteControl` passes."""

import gc
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.unreal.standin.control import HOST, off_the_game_thread, serve
from tests.unreal.standin.remote_control import OTHER_DISK, messages
from tests.unreal.standin.remote_control.routes import Routes
from tests.unreal.standin.remote_control.settings import Settings


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 15  # An idle connection is closed.

    def handle(self):
        self.server.routes.traffic.connect()
        with suppress(ConnectionError):  # A client that gave up waiting.
            super().handle()

    def respond(self):
        headers = {name.lower(): value.strip() for name, value in self.headers.items() if value.strip()}
        length = int(headers.get("content-length", 0))
        if self.command in ("PUT", "POST") and "content-length" not in headers:  # There is no chunked encoding.
            return self.send_error(411)
        if self.command == "GET" and length:
            return self.send_error(400)
        routes = self.server.routes
        request = messages.Request(self.command, self.path, headers, messages.parse(self.rfile.read(length)))
        body = routes.serve(request)
        if body is None:
            self.close_connection = True
            return None
        self.send_response_only(request.status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", len(body))
        self.send_header("access-control-allow-origin", routes.settings.origin)
        self.end_headers()
        return self.wfile.write(body)

    do_GET = do_PUT = do_POST = do_DELETE = do_OPTIONS = respond  # noqa: N815

    def log_message(self, *_):
        pass


def start(engine, commands, options):
    disk = None if getattr(options, "shared_disk", True) else Path(options.project) / OTHER_DISK
    server = ThreadingHTTPServer((HOST, options.port), Handler)
    routes = server.routes = Routes(engine, Settings(options.project), disk)
    for owner in (routes.faults, routes.traffic):
        for name in owner.COMMANDS:
            commands[name] = off_the_game_thread(partial(getattr(owner, name)))
    commands["settle"] = routes.objects.ongoing.finish
    for loop in (server.serve_forever, routes.objects.ongoing.watch):
        threading.Thread(target=loop, daemon=True).start()
    gc.set_threshold(200_000)  # Or collections take much of a large batch's time.
    return server.server_address[1]


if __name__ == "__main__":
    serve(start)
