"""The routes, and the one game thread on which they take turns."""

import os
import sys
import threading
import time
import traceback
from functools import partial

from tests.unreal.standin.remote_control import discovery, messages
from tests.unreal.standin.remote_control.faults import Faults
from tests.unreal.standin.remote_control.messages import Refusal
from tests.unreal.standin.remote_control.objects import Objects
from tests.unreal.standin.remote_control.properties import Properties
from tests.unreal.standin.remote_control.traffic import Traffic

ABORTED, KILLED = 134, 137  # Exit codes.
BATCH = ("PUT", "/remote/batch")


class Routes:
    def __init__(self, engine, settings, disk=None):
        self.engine, self.settings, self.objects = engine, settings, Objects(engine, settings, disk)
        self.faults, self.traffic = Faults(), Traffic()
        # Apart from the engine's lock, so that a test can still look at a stalled editor.
        self.turn = threading.Lock()
        properties = Properties(self.objects)
        self.handlers = {
            ("GET", "/remote/info"): self._info,
            ("GET", "/remote/passphrase"): lambda request: {"keyCorrect": True},  # A wrong one never gets here.
            ("OPTIONS", "/remote"): lambda request: None,
            ("PUT", "/remote/object/call"): self.objects.call,
            ("PUT", "/remote/object/property"): properties.access,
            ("PUT", "/remote/object/property/append"): properties.append,
            ("PUT", "/remote/object/property/insert"): properties.insert,
            ("PUT", "/remote/object/property/remove"): properties.remove,
            ("PUT", "/remote/object/describe"): partial(discovery.describe, self.objects),
            ("PUT", "/remote/search/assets"): partial(discovery.search_assets, engine),
        }

    def serve(self, request):
        """Sets the request's status and gives the answer's body, or None to hang up."""
        is_batch = (request.verb, request.path) == BATCH
        if is_batch and request.body:
            request.items = messages.unwrap(request)
        self.traffic.arrive(request)
        fault = self.faults.take(request)
        if fault.overtaken:
            time.sleep(fault.before)
        with self.turn:
            if fault.stall:
                self.faults.recovered.wait()
            elif fault.before and not fault.overtaken:
                time.sleep(fault.before)
            with self.engine.lock:
                self.objects.busy = self.faults.is_busy(fault)
                if fault.die_after == 0:
                    os._exit(KILLED)
                body = _answer(partial(self._admit, is_batch, fault), request)
                if fault.die_after is not None:
                    os._exit(KILLED)
                self.traffic.answered(request)
        time.sleep(fault.after)
        return None if fault.drop else body

    def _admit(self, is_batch, fault, request):
        self.settings.check_client(request.headers)
        return self._batch(request, fault) if is_batch else self._route(request)

    def _route(self, request):
        handler = self.handlers.get((request.verb, request.path))
        if handler is None:
            raise Refusal(f"Route {request.url} could not be found.", 404)
        result = handler(request)
        return b"" if result is None else messages.write(result)

    def _batch(self, request, fault):
        request.require_json()
        request.fields  # noqa: B018  A batch that cannot be read is refused before the header is missed.
        if not request.headers.get("passphrase", "").strip(","):
            print("Assertion failed: a batch came without a Passphrase header.", file=sys.stderr, flush=True)
            os._exit(ABORTED)
        return messages.wrap([(item, _answer(self._route, item)) for item in request.items[: fault.die_after]])

    def _info(self, request):
        routes = [{"Path": path, "Verb": verb.title(), "Description": ""} for verb, path in [*self.handlers, BATCH]]
        return {"HttpRoutes": routes, "ActivePreset": {"Name": "", "ID": "", "Path": ""}}


def _answer(handler, request):
    try:
        request.status, body = 200, handler(request)
    except Refusal as refusal:
        request.status, body = refusal.status, refusal.body
    except Exception as error:  # A gap in the stand-in, which must not pass for something that Unreal does.
        traceback.print_exc()
        request.status, body = 500, messages.write({"errorMessage": f"The stand-in failed: {error!r}"})
    return body
