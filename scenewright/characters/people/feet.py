"""Foot locking: a toe that is down stays where it landed, and the leg bends to reach it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from scenewright.assets.figure import INDEX, OFFSETS, PLACES
from scenewright.characters.people.poses import Points
from scenewright.core.arrays import Flags, Floats

if TYPE_CHECKING:
    from scenewright.characters.people.animator import Posture

_FIRST = INDEX["LeftUpLeg"]  # The last eight bones are the two legs.
_LEGS = OFFSETS[_FIRST:].reshape(2, 4, 3, 1).astype(np.float32)
_LENGTHS = np.linalg.norm(_LEGS[0, 1:3, :, 0], axis=1)
_THIGH, _SHIN = map(float, _LENGTHS)
_TOE_HEIGHT = float(PLACES[-1, 2])
_LET_GO = 22.0  # centimetres from its own place, at which a toe is dragged along
_FADE = 0.88  # of a foot's correction, left after a frame in the air


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-9)[..., None])


class Feet:
    def __init__(self, sizes: Floats) -> None:
        self._sizes = sizes[:, None]
        self._shifts, self._toes = np.zeros((2, len(sizes), 2), complex)
        self._lifts, self._were_down = np.zeros((len(sizes), 2)), np.zeros((len(sizes), 2), bool)

    def plant(self, posture: "Posture", are_down: Flags, ground: Callable[[Points], Floats] | None) -> None:
        """Changes the legs' rotations in `posture`."""
        legs, pelvis = posture.rotations[:, _FIRST:].reshape(-1, 2, 4, 3, 3), posture.rotations[:, :1]
        axes = np.empty((len(legs), 2, 4, 3, 3), np.float32)  # of the hips, thigh, shin and foot
        axes[:, :, 0] = pelvis
        for bone in range(3):
            np.matmul(axes[:, :, bone], legs[:, :, bone], out=axes[:, :, bone + 1])
        bones = (axes @ _LEGS)[..., 0]
        toes = bones.sum(2) + posture.hips[:, None]
        frame = np.exp(1j * posture.headings)[:, None] * self._sizes
        free = posture.places[:, None] + (toes[..., 0] + 1j * toes[..., 1]) * frame
        shifts = np.where(are_down & self._were_down, self._toes - free, self._shifts * _FADE)
        self._shifts = shifts * (_LET_GO / np.maximum(np.abs(shifts), _LET_GO))
        self._toes, self._were_down = free + self._shifts, are_down
        rise = np.maximum(_TOE_HEIGHT - toes[..., 2], 0)
        if ground:
            self._lifts += 0.3 * (
                ((ground(self._toes) - posture.levels[:, None]) / self._sizes).clip(-25, 25) - self._lifts
            )
            rise += self._lifts
        own, limbs = self._shifts / frame, bones[:, :, 1:3]
        axes[:, :, 1:3] = (
            self._bends(limbs, np.stack([own.real, own.imag, rise], -1), axes[:, :, 1, :, 0]) @ axes[:, :, 1:3]
        )
        legs[:, :, :3] = axes[:, :, :3].swapaxes(3, 4) @ axes[:, :, 1:]
        posture.rotations[:, _FIRST:] = legs.reshape(-1, 8, 3, 3)

    @staticmethod
    def _bends(limbs: Floats, shifts: Floats, forwards: Floats) -> Floats:
        """The least turns (N, 2, 2, 3, 3) of each thigh and shin that move the ankle so far."""
        reach = limbs[:, :, 0] + limbs[:, :, 1] + shifts
        length = np.sqrt(np.einsum("...i,...i", reach, reach))[..., None]
        way, length = reach / length, length.clip(_THIGH - _SHIN + 1, _THIGH + _SHIN - 0.01)
        along = (_THIGH**2 - _SHIN**2 + length**2) / (2 * length)
        knee = limbs[:, :, 0] + shifts / 2 + 2 * forwards  # A straight leg would else not know which way to bend.
        aside = _unit(knee - way * np.einsum("...i,...i", knee, way)[..., None])
        thigh = way * along + aside * np.sqrt(np.maximum(_THIGH**2 - along**2, 0))
        old = limbs / _LENGTHS[:, None]
        middle = _unit(old + np.stack([thigh, way * length - thigh], 2) / _LENGTHS[:, None])
        # Two reflections make the least turn from one direction to another.
        return np.asarray(
            (2 * middle[..., None] * middle[..., None, :] - _EYE) @ (2 * old[..., None] * old[..., None, :] - _EYE)
        )


_EYE = np.eye(3, dtype=np.float32)
