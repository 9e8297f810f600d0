"""Where people mean to be: points that spring towards a wanted velocity and heading, and keep out of things."""

import numpy as np
import scipy

from scenewright.characters.floors import Build, Floor
from scenewright.characters.people import springs
from scenewright.characters.people.poses import AHEAD, RATE, Points, wrapped
from scenewright.core.arrays import Floats

PACES = {"walk": 120.0, "jog": 200.0, "run": 310.0}  # cm/s, at the skeleton's own size
BUILD = Build(radius=27, room=70, front=38, height=180, step=19, slope=0.6, treads=False)
APART = 62.0  # between the middles of two people
_NEAREST = 25.0  # to anything fixed
_FASTEST_TURN = 3.0  # radians a second


class Terrain:
    """A floor, asked about at any points."""

    def __init__(self, floor: Floor) -> None:
        self.use(floor)

    def use(self, floor: Floor) -> None:
        self.floor, self._clearance = floor, np.minimum(floor.clearance, 10 * BUILD.room)
        nearest = scipy.ndimage.distance_transform_edt(
            ~np.isfinite(floor.heights), return_distances=False, return_indices=True
        )
        self._heights: Floats = floor.heights[tuple(nearest)]
        x, y = np.gradient(scipy.ndimage.gaussian_filter(self._clearance, 1))
        self._outwards: Points = x + 1j * y

    def heights(self, points: Points) -> Floats:
        return self._at(self._heights, points)

    def clearance(self, points: Points) -> Floats:
        return self._at(self._clearance, points)

    def outwards(self, points: Points) -> Points:
        """The way to more room. It is short midway between two things."""
        return np.asarray(self._at(self._outwards, points) / self.floor.cell, complex)

    def _at(self, values: Floats | Points, points: Points) -> Floats:
        cells = (np.stack([points.real, points.imag]).reshape(2, -1) - self.floor.corner[:, None]) / self.floor.cell
        return np.asarray(scipy.ndimage.map_coordinates(values, cells, order=1, mode="nearest").reshape(points.shape))


class Guides:
    def __init__(self, places: Points, headings: Floats, terrain: Terrain | None = None) -> None:
        self.places, self.headings, self.terrain = places.astype(complex), headings.astype(float), terrain
        self.velocities: Points = np.zeros(len(places), complex)
        self._pushes: Points = np.zeros(len(places), complex)
        self._spins: Floats = np.zeros(len(places))
        # Someone who was put down nearer than is allowed is not thrown clear.
        self._starts = self.places
        self._least = np.minimum(terrain.clearance(self.places), _NEAREST) if terrain else np.zeros(len(places))

    def step(self, wanted: Points, facings: Floats, seconds: float) -> None:
        """People do not walk sideways, so they slow down until they face the way."""
        turn = wrapped(facings - self.headings)
        wanted = wanted * (0.15 + 0.85 * np.cos(turn / 2) ** 4)
        before = self.places
        self.places = before + springs.travelled(self.velocities, self._pushes, wanted, seconds)
        offset, self._pushes = springs.decayed(self.velocities - wanted, self._pushes, springs.PACE_HALF_LIFE, seconds)
        self.velocities = wanted + offset
        left, spins = springs.decayed(-turn, self._spins, springs.TURN_HALF_LIFE, seconds)
        self._spins = spins.clip(-_FASTEST_TURN, _FASTEST_TURN)
        self.headings = self.headings + (turn + left).clip(-_FASTEST_TURN * seconds, _FASTEST_TURN * seconds)
        self.keep_clear(before)

    def keep_clear(self, before: Points) -> None:
        """Slides along what is in the way, or else stays where it was `before`."""
        if not self.terrain or (clearance := self.terrain.clearance(self.places)).min() >= _NEAREST:
            return
        lack, out = (self._least - clearance).clip(0), self.terrain.outwards(self.places)
        out = out / np.maximum(np.abs(out), 0.3)
        slid = self.places + out * lack
        is_held = (clearance := self.terrain.clearance(slid)) < self._least - 1.5
        self.places = np.where(is_held, before, slid)
        inwards = np.minimum((self.velocities * out.conj()).real, 0) * (lack > 0)
        self.velocities = (self.velocities - out * inwards) * ~is_held
        is_away = np.abs(self.places - self._starts) > BUILD.room + 20
        self._least = np.maximum(self._least, np.minimum(clearance, _NEAREST) * is_away)

    def foreseen(self, wanted: Points, facings: Floats) -> tuple[Points, Floats]:
        """Its places and headings (N, 4) now and ahead, if it goes on being asked for the same."""
        seconds, turn = np.append(0, AHEAD) / RATE, wrapped(facings - self.headings)[:, None]
        moves = springs.travelled(self.velocities[:, None], self._pushes[:, None], wanted[:, None], seconds)
        left = springs.decayed(-turn, self._spins[:, None], springs.TURN_HALF_LIFE, seconds)[0]
        if self.terrain:
            shares = np.linspace(0, 1, 25)[1:]
            is_open = self.terrain.clearance(self.places[:, None] + moves[:, -1:] * shares) >= self._least[:, None] - 3
            reach = np.cumprod(is_open, axis=1).mean(axis=1, keepdims=True) * np.abs(moves[:, -1:])
            moves = moves * np.minimum(reach / (np.abs(moves) + 1e-9), 1)
        return self.places[:, None] + moves, self.headings[:, None] + turn + left
