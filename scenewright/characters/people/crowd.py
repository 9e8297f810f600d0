"""Leads guides along their paths and round one another. All is planned first, so the motion can anticipate it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scenewright.characters.people import springs
from scenewright.characters.people.guides import APART, Guides
from scenewright.characters.people.poses import AHEAD, RATE, Points
from scenewright.characters.routes import SPACING
from scenewright.core.arrays import Flags, Floats

STEP = 1 / 30
_BRAKING = 140.0  # cm/s²
_LAG = 2 / springs.stiffness(springs.PACE_HALF_LIFE)  # seconds by which a guide's velocity follows the wanted one
_THERE = 7.0
_FORESIGHT, _BERTH = 2.5, 85.0  # Those who would pass nearer than this within so many seconds give way.
_PATIENCE, _HEADWAY = 8.0, 20.0
_RESTING = 1.6  # seconds, at the end


@dataclass
class Walker:
    path: Points
    speed: float
    facing: float | complex | None = None  # at the end: a heading, or a point to face
    index: int = 0
    is_done: bool = False
    is_stuck: bool = False
    _best: float = math.inf
    _since: float = 0.0

    def follow(self, path: Points) -> None:
        self.path, self.index, self.is_done, self.is_stuck, self._best = path, 0, False, False, math.inf

    def wish(self, place: complex, pace: float, time: float) -> complex:
        """The velocity that it would like, at its present `pace`."""
        path, last = self.path, len(self.path) - 1
        self.index += int(np.abs(path[self.index : self.index + 30] - place).argmin())
        left = max((last - self.index) * SPACING, abs(path[-1] - place))
        if left < self._best - _HEADWAY:
            self._best, self._since = left, time
        self.is_done = self.is_done or left - _LAG * pace < _THERE
        self.is_stuck = not self.is_done and time > self._since + _PATIENCE
        if self.is_done or self.is_stuck:
            return 0j
        near, far = (path[min(self.index + int(each / SPACING), last)] for each in (22 + 0.5 * pace, 60 + 1.1 * pace))
        way = (near - place) / (abs(near - place) + 1e-9)
        bend = abs(np.angle((far - near) / way)) if abs(far - near) > 10 else 0.0
        cornering = 70 + (self.speed - 70) * max(1 - bend / 1.3, 0)
        return complex(way * min(self.speed, cornering, math.sqrt(2 * _BRAKING * max(left - _LAG * pace, 4))))

    def heading(self, place: complex, wanted: complex, otherwise: float) -> float:
        if abs(wanted) > 8 or not self.is_done or self.facing is None:
            return float(np.angle(wanted)) if abs(wanted) > 8 else otherwise
        return float(np.angle(self.facing - place)) if isinstance(self.facing, complex) else self.facing


@dataclass(frozen=True, eq=False)
class Tracks:
    """(T, N), one row for each `STEP`."""

    places: Points
    headings: Floats

    @property
    def seconds(self) -> float:
        return (len(self.places) - 1) * STEP

    def guidance(self, seconds: float) -> Iterator[tuple[Points, Floats]]:
        """For each frame of motion, what an `Animator` takes."""
        for frame in range(1, round(seconds * RATE) + 1):
            at = np.minimum((frame + np.append(0, AHEAD)) / (RATE * STEP), len(self.places) - 1.000001)
            row, share = at.astype(int), (at % 1)[:, None]
            places, headings = (it[row] + share * (it[row + 1] - it[row]) for it in (self.places, self.headings))
            yield np.asarray(places.T, complex), np.asarray(headings.T.real)


def planned(
    guides: Guides, walkers: Sequence[Walker], seconds: float, direct: Callable[[float], bool] = lambda _: False
) -> Tracks:
    """For so many seconds, or until all have stopped. `direct` is called before each step with the time. It may give
    walkers new paths, and tells whether it may yet do so again."""
    places, headings, facings, still = [guides.places], [guides.headings], guides.headings.copy(), 0.0
    while (time := (len(places) - 1) * STEP) < seconds and still < _RESTING:
        goes_on, now, paces = direct(time), guides.places.tolist(), np.abs(guides.velocities).tolist()
        wanted = np.array([each.wish(place, pace, time) for each, place, pace in zip(walkers, now, paces, strict=True)])
        is_going = np.array([not (each.is_done or each.is_stuck) for each in walkers])
        if len(walkers) > 1:
            _gather(walkers, guides.places, is_going)
            wanted = _giving_way(guides, wanted, is_going)
        facings = np.array([each.heading(*state) for each, *state in zip(walkers, now, wanted, facings, strict=True)])
        before = guides.places
        guides.step(wanted, facings, STEP)
        if len(walkers) > 1:
            _part(guides, before, is_going)
        places.append(guides.places)
        headings.append(guides.headings)
        still = 0.0 if goes_on or is_going.any() else still + STEP
    return Tracks(np.array(places), np.array(headings))


def _offsets(places: Points) -> Points:
    """(N, N): each from each, and from itself far away."""
    return np.asarray(places[:, None] - places + 1e6 * np.eye(len(places)))


def _gather(walkers: Sequence[Walker], places: Points, is_going: Flags) -> None:
    """One who comes up to others who stand at the same goal has arrived too."""
    ends, is_done = np.array([each.path[-1] for each in walkers]), np.array([each.is_done for each in walkers])
    is_shared = np.abs(_offsets(ends)) < 2 * APART
    is_near = np.abs(ends - places) < APART * (1 + np.sqrt(is_shared.sum(1)))
    meets = (is_shared & is_done & (np.abs(_offsets(places)) < APART + 25)).any(1)
    for index in np.flatnonzero(is_going & is_near & meets).tolist():
        walkers[index].is_done = True


def _giving_way(guides: Guides, wanted: Points, is_going: Flags) -> Points:
    """Each steps aside from where another will soon be, and to the right if they are to meet head on."""
    offsets, mixed = _offsets(guides.places), (guides.velocities + wanted) / 2
    closing = mixed[:, None] - mixed
    when = -(offsets * closing.conj()).real / (np.abs(closing) ** 2 + 1)
    misses = offsets + closing * when.clip(0, _FORESIGHT) + 12j * closing / (np.abs(closing) + 1)
    urgency = (1 - np.abs(misses) / _BERTH).clip(0) * ((when > 0) & (when < _FORESIGHT)) / (when.clip(0) + 0.5)
    crowding = (1 - np.abs(offsets) / _BERTH).clip(0)
    push = (110 * urgency * misses / (np.abs(misses) + 1e-9) + 120 * crowding * offsets / (np.abs(offsets) + 1e-9)).sum(
        1
    )
    steered = wanted + push * np.minimum(1, 0.9 * np.abs(wanted) / (np.abs(push) + 1e-9))
    return np.asarray(steered * np.minimum(1, 1.05 * np.abs(wanted) / (np.abs(steered) + 1e-9)) * is_going)


def _part(guides: Guides, before: Points, is_going: Flags) -> None:
    """Two who are too near come no nearer. One who stands is not pushed."""
    least = np.minimum(np.abs(_offsets(before)) + 1, APART)
    for _ in range(3):
        offsets = _offsets(guides.places)
        if (lack := (least - np.abs(offsets)).clip(0)).max() < 0.5:
            return
        shares = np.where(is_going[:, None], np.where(is_going, 0.5, 1), np.where(is_going, 0, 0.5))
        guides.places = guides.places + (shares * lack * offsets / (np.abs(offsets) + 1e-9)).sum(1)
        guides.keep_clear(before)
