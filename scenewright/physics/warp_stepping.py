"""MuJoCo Warp, stepped by replaying a recorded graph, on a CUDA device if there is one and else on the CPU."""

import itertools
from collections.abc import Iterator
from typing import Any

import mujoco_warp as mjw
import numpy as np
import warp as wp

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.physics.stepping import Fields, Flags

wp.config.log_level = wp.LOG_WARNING

_TOLERANCE = 1e-9
_Overflow = mjw.OverflowType
_FULL = _Overflow.NEFC | _Overflow.NJMAX_NNZ | _Overflow.BROADPHASE | _Overflow.NARROWPHASE | _Overflow.CCD


def has_cuda() -> bool:
    return bool(wp.is_cuda_available())


class WarpSolver:
    def __init__(self, model: Any, count: int, contacts: int, fields: Fields) -> None:
        self.device = wp.get_device().name if has_cuda() else "CPU, 1 thread"
        self._model = _put_model(model, count, fields)
        self._data = mjw.make_data(model, nworld=count, nconmax=contacts, njmax=6 * contacts + 3 * model.nv)
        with wp.ScopedCapture() as capture:
            mjw.step(self._model, self._data)
        self._graph = capture.graph

    @staticmethod
    def capacity(model: Any, contacts: int, memory: int) -> int:
        return int(memory // (contacts * 8192))

    def write(self, name: str, values: Floats) -> None:
        getattr(self._data, name).assign(values.astype(np.float32))

    def read(self, name: str) -> Floats:
        return np.array(getattr(self._data, name).numpy(), float)

    def run(self, steps: int, schedule: Floats | None, worlds: Flags) -> Iterator[float]:
        rows, ctrl = 1 if schedule is None else len(schedule), self._data.ctrl
        if schedule is not None:
            controls = wp.array(np.ascontiguousarray(np.broadcast_to(schedule, (rows, *ctrl.shape)), np.float32))
        for step in range(rows * steps):
            if schedule is not None and step % steps == 0:
                wp.copy(ctrl, controls, src_offset=step // steps * ctrl.size, count=ctrl.size)
            wp.capture_launch(self._graph)
            yield (step + 1) / (rows * steps)

    def trouble(self) -> tuple[Flags, Flags]:
        overflow = self._data.overflow.numpy()
        full = overflow & int(_FULL) > 0
        return full, ~full & (overflow & int(_Overflow.BADQACC) > 0)


def _put_model(host: Any, count: int, fields: Fields) -> Any:
    names = [name for name in fields if name in mjw.Model.__dataclass_fields__ and fields[name].size]
    try:
        model = mjw.put_model(host, batch_sizes=dict.fromkeys(names, count))
    except (NotImplementedError, ValueError) as error:
        raise Refused(f"MuJoCo Warp lacks something in this scene: {error} Use the solver mujoco.") from None
    for name in names:
        getattr(model, name).assign(fields[name].astype(np.float32))
    model.opt.warn_overflow = False
    # `put_model` loosens the tolerance for single precision, which leaves sliding friction some percent out.
    model.opt.tolerance.fill_(_TOLERANCE)
    model.opt.deterministic = has_cuda()  # The CPU is so already.
    _ask_for_the_usual_kernels(model)
    return model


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
