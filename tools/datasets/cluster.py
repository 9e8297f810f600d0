"""Workers on a Ray cluster. Each is an actor that holds the same process as a local worker is."""

import contextlib
import functools
import importlib.metadata
import logging
import socket
import sys
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from scenewright.core import telemetry
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import InvalidInput, ScenewrightError, Unavailable, how_to_install, quoted
from tools.datasets.workers import Hand, Hiring, LocalHand, Parcel, Shard

_LOOK_SECONDS, _CLOSING_SECONDS, _CONNECTING_SECONDS = 0.1, 3.0, 5.0


class SampleWorker:
    """The actor. It answers with our errors as values, which Ray would otherwise wrap in its own."""

    def __init__(self, parcel: Parcel, version: str) -> None:
        if (own := importlib.metadata.version("scenewright")) != version:
            raise Unavailable(f"A node has Scenewright {own}, and this computer {version}. Install the same on all.")
        self._hand = LocalHand(parcel)

    def call(self, method: str, *args: object) -> object:
        try:
            return getattr(self._hand, method)(*args)
        except ScenewrightError as error:
            return error


class _RayHand:
    def __init__(self, ray: Any, actor_class: Any, parcel: Any) -> None:
        self._ray, self._actor = ray, actor_class.remote(parcel, importlib.metadata.version("scenewright"))

    def ready(self, cancel: CancelToken) -> None:
        self._call(cancel, "ready")

    def make(self, index: int, cancel: CancelToken) -> Shard:
        shard: Shard = self._call(cancel, "make", index)
        return shard

    def close(self) -> None:
        with contextlib.suppress(self._ray.exceptions.RayError):
            self._ray.get(self._actor.call.remote("close"), timeout=_CLOSING_SECONDS)
        self._ray.kill(self._actor)

    def _call(self, cancel: CancelToken, *call: object) -> Any:
        ray = self._ray
        try:
            promise = self._actor.call.remote(*call)
            while not ray.wait([promise], timeout=_LOOK_SECONDS)[0]:
                cancel.check()
            answer = ray.get(promise)
        except ray.exceptions.RayError as error:
            lines = str(error).strip().splitlines() or [type(error).__name__]
            advice = " Install Scenewright on every node." * ("No module named" in str(error))
            raise Unavailable(f"A worker on Ray was lost: {lines[-1][:300]}{advice}") from None
        if isinstance(answer, ScenewrightError):
            raise answer
        return answer


@contextlib.contextmanager
def connected(address: str) -> Iterator[tuple[Hiring, int]]:
    """How to get a worker, and the number of the cluster's CPUs."""
    telemetry.switch_off()
    try:
        import ray
    except ImportError:
        raise Unavailable(f"Ray is not installed. {how_to_install('ray')}") from None
    _require_listener(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:  # Ray raises many kinds: for versions, for tokens, and for want of a node.
        raise Unavailable(f"Ray at {quoted(address)} could not be joined: {error}") from None
    try:
        # The second thread takes `close` while a sample is being made.
        actor_class = ray.remote(num_cpus=1, max_concurrency=2, scheduling_strategy="SPREAD")(SampleWorker)

        def hiring(parcel: Parcel) -> Callable[[], Hand]:
            return functools.partial(_RayHand, ray, actor_class, ray.put(parcel))  # Each node fetches it once.

        with contextlib.redirect_stdout(sys.stderr):  # Ray prints its warnings, as of a worker that died.
            yield hiring, max(int(ray.cluster_resources().get("CPU", 0)), 1)
    finally:
        ray.shutdown()


def _require_listener(address: str) -> None:
    """Ray would try for many minutes. Its address "local" would start a cluster, which reports its use."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise InvalidInput(
            f"{quoted(address)} is not a Ray address. Give HOST:PORT, as `ray start` prints it, or auto."
        )
    try:
        socket.create_connection((host, port), _CONNECTING_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise Unavailable(
            f"No Ray cluster answers at {address} ({error}). Start one with `ray start --head`."
        ) from None
