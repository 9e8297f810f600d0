"""Photographs of snapshots, which refine as they are traced."""

import contextlib
import math
import threading
from collections.abc import Generator, Sequence

from msgspec import Struct

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, Pixels
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import InvalidInput, Unavailable, quoted
from scenewright.core.units import MAX_LENGTH_CM
from scenewright.core.workers import Worker
from scenewright.render.pinhole import Pinhole
from scenewright.render.renderer import MAX_SIDE, MIN_SIDE
from scenewright.scene.snapshot import Snapshot

VARIANTS = ("cuda_ad_rgb", "llvm_ad_rgb", "scalar_rgb")  # Mitsuba's, the fastest first
MOST_SAMPLES = 4096
MOST_PIXELS = 3840 * 2160
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}
_PATIENCE = 1800.0  # seconds for one round of samples, which gives way to all other work


class Print(Struct, frozen=True, eq=False):
    """A photograph as far as it has come. Both arrays are (height, width, 3), with row 0 at the top."""

    rgb: Pixels  # sRGB
    hdr: Floats  # linear, float32, exposed as the viewport is
    share: float  # of the samples; 1 in the last


class Photographer:
    """Takes one photograph at a time. Safe to share between threads.

    Its worker runs the first of `variants` that draws a trial picture, and stops after `idle_seconds` without work.
    """

    def __init__(self, library: AssetLibrary, variants: Sequence[str] = VARIANTS, idle_seconds: float = 30.0) -> None:
        self._folder, self._variants, self._idle_seconds = library.folder, variants, idle_seconds
        self._turn = threading.Lock()
        self._worker: Worker | None = None
        self._rest: threading.Timer | None = None
        self.variant: str | None = None  # what traces the photographs, once one has begun

    @property
    def pid(self) -> int | None:
        return self._worker.pid if self._worker else None

    def develop(
        self,
        snapshot: Snapshot,
        pinhole: Pinhole,
        *,
        cutaway: bool = False,
        seed: int = 0,
        samples: int | None = None,
        cancel: CancelToken | None = None,
    ) -> Generator[Print, None, None]:
        """Ever cleaner prints, of which the last is final. Close the generator to give up the rest.

        `samples` is for each pixel. The same arguments give the same pixels on the same machine.
        """
        check_photograph(pinhole, samples)
        return self._prints((list(snapshot), pinhole, cutaway, seed, samples), cancel or CancelToken())

    def close(self) -> None:
        """Stops the worker. A later photograph starts another."""
        if self._rest:
            self._rest.cancel()
        if self._worker:
            self._worker.close()

    def _prints(self, order: tuple[object, ...], cancel: CancelToken) -> Generator[Print, None, None]:
        while not self._turn.acquire(timeout=0.05):
            cancel.check()
        try:
            if self._rest:
                self._rest.cancel()
            cancel.check()
            prints = self._darkroom(cancel).stream("develop", *order, timeout=_PATIENCE, cancel=cancel)
            with contextlib.closing(prints):
                for each in prints:
                    yield each
                    if each.share < 1:
                        cancel.check()
        finally:
            self._rest = threading.Timer(self._idle_seconds, self._stop_if_idle)
            self._rest.daemon = True
            self._rest.start()
            self._turn.release()

    def _stop_if_idle(self) -> None:
        if self._turn.acquire(blocking=False):
            try:
                self.close()
            finally:
                self._turn.release()

    def _darkroom(self, cancel: CancelToken) -> Worker:
        if self._worker is None:
            self.variant = next((each for each in self._variants[:-1] if _works(each, cancel)), self._variants[-1])
            darkroom = "scenewright.render.photo.darkroom:Darkroom"
            self._worker = Worker("path tracer", darkroom, self._folder, self.variant, environment=_ENVIRONMENT)
        return self._worker


def _works(variant: str, cancel: CancelToken) -> bool:
    trial = Worker(f"trial of {variant}", "scenewright.render.photo.trial:Trial", environment=_ENVIRONMENT)
    with contextlib.closing(trial):
        try:
            return bool(trial.call("draws", variant, cancel=cancel))
        except Unavailable:
            return False


def check_photograph(pinhole: Pinhole, samples: int | None = None) -> None:
    width, height, fx, fy = pinhole.width, pinhole.height, pinhole.fx, pinhole.fy
    if not all(isinstance(side, int) and MIN_SIDE <= side <= MAX_SIDE for side in (width, height)) or (
        width * height > MOST_PIXELS
    ):
        raise InvalidInput(
            f"A photograph cannot be {quoted(width)} × {quoted(height)}. Give each side as {MIN_SIDE} to {MAX_SIDE} "
            "whole pixels, and no more pixels in all than 3840 × 2160."
        )
    if samples is not None and not (isinstance(samples, int) and 1 <= samples <= MOST_SAMPLES):
        raise InvalidInput(f"A photograph cannot have {quoted(samples)} samples a pixel. Give 1 to {MOST_SAMPLES}.")
    numbers = (*pinhole.rotation, fx, fy, pinhole.cx, pinhole.cy)
    if not (all(map(math.isfinite, numbers)) and all(abs(axis) <= MAX_LENGTH_CM for axis in pinhole.location)):
        raise InvalidInput("The camera needs finite numbers, and a location within 100 km of the origin.")
    if not 0 < fx / 2 <= fy <= 2 * fx:
        raise InvalidInput("A photograph needs positive focal lengths, neither more than twice the other.")
