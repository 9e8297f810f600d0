"""MuJoCo Warp, stepped by replaying a recorded graph, on a CUDA device if there is one and else on the CPU."""

import itertools
from typing import Any

import mujoco
import mujoco_warp as mjw
import numpy as np
import warp as wp

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.physics.stepping import CROWDED, DIVERGED

wp.config.log_level = wp.LOG_WARNING

MOST_CONTACTS = 1 << 16
_TOLERANCE = 1e-9
_ROWS_A_CONTACT = 6
_ENTRIES_A_ROW = 12  # a contact joins at most two free bodies
_Overflow = mjw.OverflowType
_FULL = _Overflow.NEFC | _Overflow.NJMAX_NNZ | _Overflow.BROADPHASE | _Overflow.NARROWPHASE | _Overflow.CCD


def has_cuda() -> bool:
    return bool(wp.is_cuda_available())


class WarpStepper:
    """`contacts` is how many there is room for at first. Steps that overflow are taken again with more."""

    def __init__(self, model: Any, qpos: Floats, contacts: int | None = None) -> None:
        self._host_model = model
        self._model = mjw.put_model(model)
        self._model.opt.warn_overflow = False
        # `put_model` loosens the tolerance for single precision, which leaves sliding friction some percent out.
        self._model.opt.tolerance.fill_(_TOLERANCE)
        self._model.opt.deterministic = has_cuda()  # The CPU is so already.
        _ask_for_the_usual_kernels(self._model)
        self._state: tuple[Floats, Floats] = (qpos, np.zeros(model.nv))
        self._ctrl: Floats = np.zeros(model.nu)
        self.contacts = contacts or _expected_contacts(model, qpos)
        self._record()

    def advance(self, steps: int, ctrl: Floats | None = None, qvel: Floats | None = None) -> tuple[Floats, Floats]:
        self._ctrl = self._ctrl if ctrl is None else ctrl
        if qvel is not None:
            self._state = self._state[0], qvel
            self._data.qvel.assign(qvel[None].astype(np.float32))
        while (overflow := self._replay(steps)) & _FULL:
            if self.contacts >= MOST_CONTACTS:
                raise Refused(CROWDED)
            self.contacts = min(2 * self.contacts, MOST_CONTACTS)
            self._record()
        qpos, qvel = (array.numpy()[0].astype(float) for array in (self._data.qpos, self._data.qvel))
        if overflow & _Overflow.BADQACC or not np.isfinite(qpos).all():
            raise Refused(DIVERGED)
        self._state = (qpos, qvel)
        return self._state

    def _replay(self, steps: int) -> int:
        if len(self._ctrl):
            self._data.ctrl.assign(self._ctrl[None].astype(np.float32))
        for _ in range(steps):
            wp.capture_launch(self._graph)
        return int(self._data.overflow.numpy()[0])

    def _record(self) -> None:
        """Makes buffers that hold the last good state, and records one step over them."""
        rows = self.contacts * _ROWS_A_CONTACT
        self._data = data = mjw.make_data(
            self._host_model, nconmax=self.contacts, njmax=rows, njmax_nnz=rows * _ENTRIES_A_ROW
        )
        with wp.ScopedCapture() as capture:
            mjw.step(self._model, data)
        self._graph = capture.graph
        for array, values in zip((data.qpos, data.qvel), self._state, strict=True):
            array.assign(values[None].astype(np.float32))


def _expected_contacts(model: Any, qpos: Floats) -> int:
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    mujoco.mj_fwdPosition(model, data)
    return int(min(max(256, 2 * data.ncon + 16 * model.ntree), MOST_CONTACTS))


def _ask_for_the_usual_kernels(model: Any) -> None:
    """Kernels are compiled for the kinds of shape that a model has. Claiming them all lets one set serve any scene."""
    kinds = (mjw.GeomType.SPHERE, mjw.GeomType.CYLINDER, mjw.GeomType.BOX, mjw.GeomType.MESH)
    pairs = itertools.combinations_with_replacement(range(len(mjw.GeomType)), 2)
    model.geom_pair_type_count = tuple(
        max(count, 64) if first in kinds and second in kinds else count
        for (first, second), count in zip(pairs, model.geom_pair_type_count, strict=True)
    )
    model.mesh_hullvert_max = max(model.mesh_hullvert_max, 16)
    model.nmesh = max(model.nmesh, 1)
