"""Cameras round a subject, on a ring or a dome, each with all of it in the picture and little in the way."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scenewright.capture.rigs.framing import Framing, Subject, directions, level_axes, spiral
from scenewright.core.arrays import Flags, Floats
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Refused

# Each list starts with what is preferred. The rest are for cramped places.
_FOVS = {"whole": (50.0, 65.0, 80.0, 95.0), "close": (30.0, 45.0, 65.0, 90.0), "face": (25.0, 40.0, 60.0, 90.0)}
_ELEVATIONS = {"whole": (25.0, 38.0, 12.0, 52.0, 2.0), "close": (15.0, 30.0, 3.0, 50.0), "face": (3.0, 20.0, 40.0)}
_AIR = {"whole": 1.2, "close": 1.06, "face": 1.35}  # how much larger than the subject the picture is
_SNUG = 1.03
_DOME = (3.0, 75.0)
_PROBES = 72
_LEAST_SHOWN = 0.3
_THREE_QUARTER = 25.0
_NOTABLE_GAP = 30.0  # degrees round the subject without a camera
_NARROWEST = 5.0


class Stands(NamedTuple):
    """Cameras without roll, which share a lens."""

    eyes: Floats
    forwards: Floats
    fov: float
    note: str = ""  # on the sides from which there are none


class _Try(NamedTuple):
    fov: float
    elevation: float
    radius: float

    @property
    def margin(self) -> float:
        """Between a camera and any solid."""
        return min(max(0.06 * self.radius, 2.5), 15.0)


@dataclass(frozen=True)
class Around:
    subject: Subject
    aspect: float
    cancel: CancelToken
    is_dome: bool = False
    is_smooth: bool = False  # for a video: one unbroken arc, at one distance
    framing: Framing = "whole"
    fov: float | None = None
    distance: float | None = None
    elevation: float | None = None
    azimuth: float | None = None
    arc: float = 360.0
    seed: int = 0
    # Where each stand has its cameras, (N, 2) to the right and up, and how far others may be from the nearest.
    offsets: Floats = field(default_factory=lambda: np.zeros((1, 2)))
    slack: float = 0.0

    def stands(self, count: int) -> Stands:
        chosen, shown, least = self._best_try(count == 1)
        is_free = shown >= least
        if count == 1:
            turns, heights = self._probes
            index = np.argmax(self._merits(shown, least))
            return self._placed(chosen, turns[[index]], heights[[index]], least)[0]
        start, span = self._longest_run(is_free) if self.is_smooth and not is_free.all() else (0.0, 1.0)
        total = count if span < 1 else math.ceil(count / is_free.mean())
        while total < 40 * count + 4 * _PROBES:
            turns, heights = self._pattern(total)
            if span < 1:
                turns = self._wrapped(start + span * np.linspace(0, 1, total))
            stands, shown = self._placed(chosen, turns, heights, least)
            if len(rows := np.flatnonzero(shown >= least)) >= count:
                rows = rows[np.linspace(0, len(rows), count, endpoint=False).astype(int)]
                if self.is_dome:  # To and fro in bands, so that each view is near the one before.
                    band = (heights[rows] * math.sqrt(count / 6)).astype(int)
                    rows = rows[np.lexsort((turns[rows] * (-1) ** band, band))]
                elif span == 1 and not is_free.all():  # From one end of the arc to the other.
                    rows = np.roll(rows, -int(np.diff(rows, prepend=rows[-1] - total).argmax()))
                note = self._gaps_told(chosen, is_free, start, span)
                return Stands(stands.eyes[rows], stands.forwards[rows], chosen.fov, note)
            total = max(total + 1, math.ceil(total * min(count / max(len(rows), 1), 2) * 1.002))
        raise Refused(f"There is no room for {count} views of {self.subject.name}. Ask for fewer, or use cutaway.")

    def _gaps_told(self, chosen: _Try, is_free: Flags, start: float, span: float) -> str:
        """Judged by the probes, since the gaps between a few views are no fault of the place."""
        turns, heights = self._probes
        along = self._wrapped(turns - start)
        is_used = is_free & (along >= -1e-9) & (along <= span + 1e-9)
        used = np.sort(turns[is_used])
        gaps = np.diff([*used, used[0] + 1] if self.arc == 360 else [0, *used, 1]) * self.arc
        if not (missing := float(gaps[gaps > _NOTABLE_GAP].sum())):
            return ""
        subject, axes = self.subject, self._axes(chosen.elevation, turns[~is_free], heights[~is_free])
        eyes = subject.center - axes[:, 0] * chosen.radius
        hiding = subject.others.in_the_way(eyes, subject.center)
        blocker = hiding or subject.others.in_the_way(eyes, eyes + axes[:, 0], chosen.margin + self.slack)
        cause = f": the {blocker.label} is in the way" if blocker else ""
        covered = max(round(self.arc - missing, -1), 10)
        return f"The views cover only about {covered:.0f}° of the {self.arc:g}° round {subject.name}{cause}."

    def _wrapped(self, turns: Floats) -> Floats:
        """Only a whole ring's ends meet."""
        return turns % 1 if self.arc == 360 else turns

    def _longest_run(self, is_free: Flags) -> tuple[float, float]:
        """The turn at which the longest unbroken stretch of free probes starts, and its share of the arc."""
        is_ring, count = self.arc == 360, len(is_free)
        edges = np.flatnonzero(np.diff(np.tile(is_free, 1 + is_ring), prepend=False, append=False)).reshape(-1, 2)
        first, end = edges[np.argmax(edges[:, 1] - edges[:, 0])]
        steps, origin = (count, 0.5) if is_ring else (count - 1, 0.0)
        return float(first / steps + origin), float(min(end - 1 - first, steps) / steps)

    @property
    def _probes(self) -> tuple[Floats, Floats]:
        return self._pattern(_PROBES * (3 if self.is_dome else 1))

    def _merits(self, shown: Floats, least: float) -> Floats:
        """Of each probe as the only picture, which is best taken from a little to the side of the front."""
        turns, heights = self._probes
        aside = 0.0 if self.framing == "face" or self.azimuth is not None else min(_THREE_QUARTER / self.arc, 0.5)
        return np.asarray((shown >= least) * (shown + 0.5 - 0.7 * np.abs(turns - 0.5 - aside) - 0.2 * heights))

    def _pattern(self, count: int) -> tuple[Floats, Floats]:
        """Shares of the arc, whose middle is the front, and of the dome's height."""
        if self.is_dome:
            return spiral(count)
        turns = np.linspace(0, 1, count, endpoint=self.arc < 360)
        return (turns + 0.5) % 1 if self.arc == 360 else turns, np.full(count, 0.4)

    def _axes(self, elevation: float, turns: Floats, heights: Floats) -> Floats:
        phase = np.random.default_rng(self.seed).uniform(-0.5, 0.5) if self.seed else 0.0
        yaws = self.subject.front + (self.azimuth or 0.0) + (turns - 0.5) * self.arc
        yaws += phase * (360 if self.arc == 360 and self.azimuth is None else 5)
        low, high = np.sin(np.radians(_DOME))
        ups = np.degrees(np.arcsin(low + (high - low) * heights)) if self.is_dome else elevation
        return level_axes(-directions(yaws, ups))

    def _nearest(self, axes: Floats, fov: float, air: float) -> Floats:
        slopes = math.tan(math.radians(fov) / 2) / air / np.array([1, self.aspect])
        return self.subject.nearest(axes, slopes, np.abs(self.offsets).max(0))

    def _best_try(self, is_single: bool) -> tuple[_Try, Floats, float]:
        """The lens and height that give the most of the way round; how much each probe shows; and what is enough."""
        turns, heights = self._probes
        ups = (self.elevation or 0.0,) if self.is_dome or self.elevation is not None else _ELEVATIONS[self.framing]
        tries = []
        for wider, fov in enumerate((self.fov,) if self.fov else _FOVS[self.framing]):
            for other, elevation in enumerate(ups):
                air = _AIR[self.framing if len(self.subject.marks) else "close"]
                needed = self._nearest(self._axes(elevation, turns, heights), fov, air)
                each = self._try(fov, elevation, float(needed.max()))
                shown = self._placed(each, turns, heights, _LEAST_SHOWN)[1]
                tries.append((each, shown, 0.85**wider * 0.95**other))
                if shown.min() > 0.9 and len(tries) == 1:
                    return each, shown, 0.75
        least = max(0.75 * max(float(shown.max()) for _, shown, _ in tries), _LEAST_SHOWN)

        def worth(shown: Floats) -> float:
            if is_single:
                return float(self._merits(shown, least).max()) ** 3
            is_free = shown >= least
            unbroken = self._longest_run(is_free)[1] if self.is_smooth and is_free.any() else 1.0
            return float((shown * is_free).mean()) * (unbroken + 1e-3)

        best, shown, _ = max(tries, key=lambda each: worth(each[1]) * each[2])
        if shown.max() < least:
            raise Refused(self._why_not(tries[-1][0], turns, heights))
        return best, shown, least

    def _try(self, fov: float, elevation: float, needed: float) -> _Try:
        """No camera comes within 4 cm of the subject, so a tiny one takes a longer lens to fill the picture."""
        reach = self.subject.radius
        radius = self.distance or max(needed, reach + 4)
        if radius > needed and not (self.fov or self.distance):
            slope = math.tan(math.radians(fov) / 2) * (needed + reach) / (radius + reach)
            fov = max(2 * math.degrees(math.atan(slope)), _NARROWEST)
        return _Try(fov, elevation, radius)

    def _placed(self, chosen: _Try, turns: Floats, heights: Floats, least: float) -> tuple[Stands, Floats]:
        """A camera that has no place at the rig's radius comes nearer. Also gives how much each shows, or 0."""
        subject, axes = self.subject, self._axes(chosen.elevation, turns, heights)
        nearest = self._nearest(axes, chosen.fov, _SNUG)
        eyes, shown = np.zeros((len(axes), 3)), np.zeros(len(axes))
        rows = np.flatnonzero(nearest <= chosen.radius)
        for share in (0.0,) if self.distance or self.is_smooth else (0.0, 0.5, 1.0):
            self.cancel.check()
            radii = chosen.radius + share * (np.maximum(nearest[rows], 0.5 * chosen.radius) - chosen.radius)
            places = subject.center - axes[rows, 0] * radii[:, None]
            cameras = places[:, None] + self.offsets @ axes[rows, 1:]
            is_clear = subject.everything.are_clear(cameras, chosen.margin + self.slack).all(1)
            ends = cameras[is_clear]
            seen = subject.shown(ends.reshape(-1, 3)).reshape(ends.shape[:2]).min(1)
            is_better = seen > shown[rows[is_clear]]
            better = rows[is_clear][is_better]
            eyes[better], shown[better] = places[is_clear][is_better], seen[is_better]
            rows = rows[shown[rows] < max(least, 0.75)]
        return Stands(eyes, axes[:, 0], chosen.fov), shown

    def _why_not(self, widest: _Try, turns: Floats, heights: Floats) -> str:
        subject, axes = self.subject, self._axes(widest.elevation, turns, heights)
        if (needed := float(self._nearest(axes, widest.fov, _SNUG).min())) > widest.radius:
            return f"From so near, {subject.name} does not fit in the picture. Give a distance over {needed:.0f} cm."
        blocker = subject.others.in_the_way(subject.center - axes[:, 0] * widest.radius, subject.center)
        cause = f": the {blocker.label} is in the way" if blocker else ""
        given = [name for name in ("distance", "fov", "elevation") if getattr(self, name) is not None]
        advice = f"Leave out {given[0]}" if given else "Move or open what hides it"
        return f"No camera can see {subject.name} whole{cause}. {advice}, use cutaway for walls, or give poses."
