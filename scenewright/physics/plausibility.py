"""Finds worlds whose numbers are finite but cannot be true: absurd speeds, and energy from nowhere."""

from typing import Any

import mujoco
import numpy as np

from scenewright.core.arrays import Flags, Floats
from scenewright.physics.stepping import Fields

_FASTEST = 100.0  # m/s, beyond what the given speeds and gravity account for
_LEVERAGE = 3.0  # A light thing struck by a heavy one leaves at up to twice its speed.
_FORGIVEN = 2.0  # J/kg that each body may gain, as from an overlap of some millimetres: 2 m/s, or 20 cm of height
_FORGIVEN_SHARE = 0.5  # of the energy that was given as speed, or has been released by falling


class Watch:
    """Judges states against the one that was last set from outside."""

    def __init__(self, model: Any, fields: Fields) -> None:
        self._lengths, self._gravity = np.array(model.dof_length), np.array(model.opt.gravity)
        self._bodies = _FreeBodies(model, fields) if _cannot_gain_energy(model) else None

    def begin(self, qpos: Floats, qvel: Floats) -> None:
        self._limit = _FASTEST + _LEVERAGE * self._fastest(qvel)
        if self._bodies:
            self._kinetic, self._potential = self._bodies.energies(qpos, qvel)
            self._released = np.zeros(len(qpos))

    def is_absurd(self, qpos: Floats, qvel: Floats, seconds: Floats) -> Flags:
        """For each world, from its states (moments, worlds, ...) at those times after `begin`."""
        with np.errstate(all="ignore"):
            limit = self._limit + _LEVERAGE * seconds[:, None] * float(np.abs(self._gravity).sum())
            is_sound = np.isfinite(qpos).all(axis=-1) & (self._fastest(qvel) <= limit)
            if self._bodies:
                kinetic, potential = self._bodies.energies(qpos, qvel)
                self._released = np.maximum(self._released, (self._potential - potential).sum(axis=-1).max(axis=0))
                gains = kinetic + potential - self._kinetic - self._potential
                unforgiven = (gains - gains.clip(0, _FORGIVEN * self._bodies.mass)).sum(axis=-1)
                is_sound &= unforgiven <= _FORGIVEN_SHARE * (self._kinetic.sum(axis=1) + self._released) + 1e-9
        return np.asarray(~is_sound.all(axis=0))

    def _fastest(self, qvel: Floats) -> Floats:
        return np.asarray((np.abs(qvel) * self._lengths).max(axis=-1, initial=0))


def _cannot_gain_energy(model: Any) -> bool:
    """Free rigid bodies, with nothing to drive them or to store energy in."""
    others = model.nu + model.ntendon + model.neq + model.nflex + model.jnt_stiffness.any() + model.opt.wind.any()
    return bool(not others and (model.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE)).all())


class _FreeBodies:
    """Each free joint's whole family as one body, in each world, with moments about the joint and along its axes."""

    def __init__(self, model: Any, fields: Fields) -> None:
        data = mujoco.MjData(model)
        mujoco.mj_kinematics(model, data)
        parts = np.flatnonzero(model.body_treeid >= 0)
        roots, firsts = model.body_rootid[parts], np.unique(model.body_treeid[parts], return_index=True)[1]
        to_root = data.xmat[roots].reshape(-1, 3, 3).transpose(0, 2, 1)
        arms = np.einsum("bij,bj->bi", to_root, data.xipos[parts] - data.xpos[roots])
        axes = to_root @ data.ximat[parts].reshape(-1, 3, 3)
        masses = fields.get("body_mass", model.body_mass[None])[:, parts]
        inertias = (axes * fields.get("body_inertia", model.body_inertia[None])[:, parts, None]) @ axes.swapaxes(1, 2)
        offsets = np.square(arms).sum(axis=1)[:, None, None] * np.eye(3) - arms[:, :, None] * arms[:, None]
        weights = masses * (1 - model.body_gravcomp[parts])

        def summed(values: Floats) -> Floats:
            return np.asarray(np.add.reduceat(values, firsts, axis=1))

        self.mass, self._moment = summed(masses), summed(masses[..., None] * arms)
        self._inertia = summed(inertias + masses[..., None, None] * offsets)
        self._weight, self._weight_moment = summed(weights), summed(weights[..., None] * arms)
        self._gravity = np.array(model.opt.gravity)

    def energies(self, qpos: Floats, qvel: Floats) -> tuple[Floats, Floats]:
        """Kinetic and potential, each (..., worlds, bodies)."""
        poses, speeds = qpos.reshape(*qpos.shape[:-1], -1, 7), qvel.reshape(*qvel.shape[:-1], -1, 6)
        quats, velocity, spin = poses[..., 3:], speeds[..., :3], speeds[..., 3:]
        kinetic = (
            self.mass * _dot(velocity, velocity) / 2
            + _dot(velocity, _turned(quats, _cross(spin, self._moment)))
            + _dot(spin, np.einsum("...ij,...j", self._inertia, spin)) / 2
        )
        centres = self._weight[..., None] * poses[..., :3] + _turned(quats, self._weight_moment)
        return kinetic, -_dot(centres, self._gravity)


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", first, second))


def _cross(first: Floats, second: Floats) -> Floats:
    """Several times quicker than `np.cross` for a few vectors."""
    ahead, behind = (1, 2, 0), (2, 0, 1)
    return np.asarray(first.take(ahead, -1) * second.take(behind, -1) - first.take(behind, -1) * second.take(ahead, -1))


def _turned(quats: Floats, vectors: Floats) -> Floats:
    twice = 2 * _cross(quats[..., 1:], vectors)
    return np.asarray(vectors + quats[..., :1] * twice + _cross(quats[..., 1:], twice))
